//! The measures, which are one event.

use num_rational::Rational64;

use crate::{
    compile::{
        emit::{Emits, FALSE, Phrase, TRUE},
        evaluate::{Context, DiceRule, Evaluator, Moment},
        script::LineKind,
        slips::{check_deals, check_given},
        store::Progress,
        value::{Fraction, Holder, Value},
    },
    diagnostic::{Diagnostic, Result},
    model::{Binary, Faces, Measure, Operand, Operand::Const, Pool, Statistic},
    scenario::{self, Constant, Trial},
    syntax::{MeasureExpr, Words, not_a_measure},
};

/// What a measure's values stand for.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Numbers,
    /// 0 is false and 1 is true.
    Truths,
    /// Each value is a place among these words.
    Words(Words),
    /// Each value is the code of a number, or of a place among these words.
    Mixed(Words),
}

pub fn measure_all(ev: &mut Evaluator) -> Result<Vec<(Measure, Reading)>> {
    let (heading, dice) = match ev.cell.trial {
        Trial::Roll => ("The roll", DiceRule::Allowed),
        Trial::Repeat(_) | Trial::Fight(_) => ("The end", DiceRule::NotInNames),
    };
    let cx = Context { dice, is_settled: true, ..Context::at(Moment::End) };
    ev.announce(cx, LineKind::Heading, || vec![Phrase::text(heading)]);
    if ev.narrating(cx) {
        announce_ending(ev, cx)?;
    }
    ev.event(cx, |ev| {
        let measures = ev.cell.measures.iter().map(|entry| measure(ev, cx, entry)).collect::<Result<_>>()?;
        for entry in ev.cell.constants {
            let value = constant(ev, Context { dice: DiceRule::Allowed, ..cx.silent() }, entry)?;
            ev.constants.push(value);
        }
        Ok(measures)
    })
}

/// A constant's value, if it is needed. That it has none is a fault only once the facts have settled.
fn constant(ev: &mut Evaluator, cx: Context, entry: &Constant) -> Result<Result<Option<Rational64>>> {
    let is_taken = |(condition, truth): (usize, bool)| matches!(ev.constants[condition], Ok(Some(value)) if value == i64::from(truth).into());
    let (is_present, member) = match &entry.member {
        _ if !entry.needed_if.is_none_or(is_taken) => (FALSE, None),
        Some((side, combatant)) => any_member(ev, cx, side, combatant)?,
        None => (TRUE, None),
    };
    let (cx, expr) = (Context { subject: member.as_ref(), ..cx }, &entry.expr);
    let value = ev.guarded(is_present, |ev| match entry.is_condition {
        true => ev.truth(cx, expr).map(Fraction::whole),
        false => ev.number(cx, expr),
    })?;
    Ok(match (value, &entry.bare_line) {
        (None, _) => Ok(None),
        (Some(Fraction { numerator: Const(a), denominator: Const(b) }), _) => Ok(Some(Rational64::new(a, b))),
        (_, Some(line)) => Err(not_a_measure(line, None)),
        _ => {
            let text = expr.span.text();
            Err(Diagnostic::meaning(
                &expr.span,
                format!("`{text}` holds a roll, or can differ from one trial to the next"),
            )
            .note("outside `chance(…)`, `mean(…)` and the rest, there can be only measures and fixed numbers")
            .fix(format!(
                "write `mean({text})` for a number or `chance({text})` for a condition, or move it inside the brackets"
            )))
        }
    })
}

fn measure(ev: &mut Evaluator, cx: Context, entry: &scenario::Measure) -> Result<(Measure, Reading)> {
    let MeasureExpr { statistic, value: ref expr, ref given, ref side, ref span } = entry.expr;
    let (is_present, member) = match side.as_ref().zip(entry.member.as_ref()) {
        Some((side, member)) => any_member(ev, cx, &side.text, &member.combatant)?,
        None => (TRUE, None),
    };
    let cx = Context { subject: member.as_ref(), ..cx };
    let condition_from = ev.slips.trace.end();
    let holds = ev.guarded(is_present, |ev| given.as_ref().map_or(Ok(TRUE), |given| ev.truth(cx, given)))?;
    let given = ev.emit.code.and(is_present, holds.unwrap_or(FALSE));
    let value_from = ev.slips.trace.end();
    let observed = ev.guarded(given, |ev| {
        let value = ev.value(cx, expr)?;
        let value = match statistic {
            Statistic::Chance => Value::Truth(ev.emit.as_truth(value, &expr.span)?),
            Statistic::Distribution => ev.emit.resolve_entry(value, None)?,
            _ => Value::Number(ev.emit.as_number(value, &expr.span)?),
        };
        let said = format!("measure {}: {} is ", entry.name.text, expr.span.text());
        ev.narrate(cx, LineKind::Action, || vec![Phrase::text(said), value.clone().into()]);
        Ok(match value {
            Value::Word(word) => (Fraction::whole(word.index), Reading::Words(word.words)),
            Value::Mixed(mixed) => (Fraction::whole(mixed.code), Reading::Mixed(mixed.words)),
            Value::Truth(truth) => (Fraction::whole(truth), Reading::Truths),
            value => (ev.emit.as_number(value, &expr.span)?, Reading::Numbers),
        })
    })?;
    let (in_condition, in_value) = ev.slips.trace.since(condition_from).split_at(value_from - condition_from);
    check_given(ev.cell, &entry.expr, in_value, in_condition)?;
    check_deals(&ev.slips.trace.dependence(condition_from).deals)?;
    let passed_over = ev.emit.code.not(given);
    ev.when(passed_over, |ev| {
        ev.announce(cx, LineKind::Action, || {
            vec![Phrase::text(format!("measure {}: its condition does not hold", entry.name.text))]
        });
        Ok(())
    })?;
    let (Fraction { numerator, denominator }, reading) = observed.unwrap_or((Fraction::ZERO, Reading::Numbers));
    let (partners, span) = (entry.partners.clone(), span.clone());
    Ok((Measure { statistic, numerator, denominator, given, partners, span }, reading))
}

/// One of a side's combatants of one kind, picked at random, and whether there is any. A trial so gives one
/// observation however many there are, which keeps observations independent and the members alike.
fn any_member(ev: &mut Evaluator, cx: Context, side: &str, kind: &str) -> Result<(Operand, Option<Holder>)> {
    let (roster, is_fight) = (&ev.store.roster, matches!(ev.cell.trial, Trial::Fight(_)));
    let mut groups = roster.groups_named(kind);
    groups.retain(|&mut it| {
        is_fight && !roster.groups[it].members.is_empty() && roster.sides[roster.groups[it].side].name == side
    });
    let Some(&first) = groups.first() else { return Ok((FALSE, None)) };
    let counts = groups.iter().map(|&group| ev.headcount(cx, group)).collect::<Result<Vec<_>>>()?;
    let (code, roster) = (&mut ev.emit.code, &ev.store.roster);
    let total = counts.iter().fold(Const(0), |sum, &count| code.binary(Binary::Add, sum, count));
    let sides = code.binary(Binary::Max, total, Const(1));
    let roll = if sides == Const(1) { sides } else { code.roll(Pool::plain(Const(1), Faces::Numbered(sides))) };
    // `place` counts from the start of each group in turn. The last group that it reaches has the member.
    let mut place = code.binary(Binary::Subtract, roll, Const(1));
    let mut index = Const(roster.groups[first].members.start.into());
    for (&group, count) in groups.iter().zip(counts) {
        let members = &roster.groups[group].members;
        let at_least_first = code.binary(Binary::Max, place, Const(0));
        let within = code.binary(Binary::Min, at_least_first, Const(members.len() as i64 - 1));
        let candidate = code.binary(Binary::Add, within, Const(members.start.into()));
        let is_reached = code.binary(Binary::AtMost, Const(0), place);
        index = code.select(is_reached, candidate, index);
        place = code.binary(Binary::Subtract, place, count);
    }
    Ok((code.binary(Binary::Less, Const(0), total), Some(Holder::member(index, groups))))
}

fn announce_ending(ev: &mut Evaluator, cx: Context) -> Result<()> {
    let (ended, mut steps) = (ev.ended(cx.silent())?, ev.steps(cx));
    let mut endings = vec![(ev.emit.code.not(ended), "the limit is reached, with the trial unfinished".to_owned())];
    let unit = match &ev.cell.trial {
        Trial::Roll => return Ok(()),
        Trial::Repeat(_) => {
            endings.push((ended, "the `until` condition holds".into()));
            "; steps: "
        }
        Trial::Fight(fight) => {
            if fight.listed.is_some() {
                steps = ev.progress(cx, Progress::Rounds, fight.span)?;
            }
            for side in 0..2 {
                endings.push((
                    ev.wins(cx, side, fight.span)?,
                    format!("the winner is {}", ev.store.roster.sides[side].name),
                ));
            }
            endings.push((ev.drawn(cx, fight.span)?, "a draw: nobody is standing".into()));
            "; rounds: "
        }
    };
    endings.into_iter().try_for_each(|(condition, ending)| {
        ev.when(condition, |ev| {
            ev.announce(cx, LineKind::Action, || vec![Phrase::text(ending + unit), steps.into()]);
            Ok(())
        })
    })
}
