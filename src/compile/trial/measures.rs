//! The measures, which are one event.

use crate::{
    compile::{
        emit::{Emits, Phrase, TRUE},
        evaluate::{Context, DiceRule, Evaluator, Moment},
        script::LineKind,
        slips::check_given,
        value::{Fraction, Value},
    },
    diagnostic::Result,
    model::{Measure, Statistic},
    scenario::{self, Trial},
    syntax::{MeasureExpr, Words},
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
    let cx = Context { dice, ..Context::at(Moment::End) };
    ev.announce(cx, LineKind::Heading, || vec![Phrase::text(heading)]);
    if ev.narrating(cx) {
        announce_ending(ev, cx)?;
    }
    ev.event(cx, |ev| ev.cell.measures.iter().map(|entry| measure(ev, cx, entry)).collect())
}

fn measure(ev: &mut Evaluator, cx: Context, entry: &scenario::Measure) -> Result<(Measure, Reading)> {
    let MeasureExpr { statistic, value: ref expr, ref given, ref span } = entry.expr;
    let condition_from = ev.slips.trace.end();
    let given = given.as_ref().map_or(Ok(TRUE), |given| ev.truth(cx, given))?;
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
    let passed_over = ev.emit.code.not(given);
    ev.when(passed_over, |ev| {
        ev.announce(cx, LineKind::Action, || {
            vec![Phrase::text(format!("measure {}: its condition does not hold", entry.name.text))]
        });
        Ok(())
    })?;
    let (Fraction { numerator, denominator }, reading) = observed.unwrap_or((Fraction::ZERO, Reading::Numbers));
    Ok((Measure { statistic, numerator: numerator, denominator: denominator, given, span: span.clone() }, reading))
}

fn announce_ending(ev: &mut Evaluator, cx: Context) -> Result<()> {
    let (ended, steps) = (ev.ended(cx.silent())?, ev.steps(cx));
    let mut endings = vec![(ev.emit.code.not(ended), "the limit is reached, with the trial unfinished".to_owned())];
    let unit = match &ev.cell.trial {
        Trial::Roll => return Ok(()),
        Trial::Repeat(_) => {
            endings.push((ended, "the `until` condition holds".into()));
            "; steps: "
        }
        Trial::Fight(fight) => {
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
