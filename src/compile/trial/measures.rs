//! The measures, which are one event.

use crate::{
    compile::{
        builder::TRUE,
        lower::{DiceRule, Lowerer, Phrase, Setting},
        script::Role,
        slips::check_given,
        value::{Number, Value},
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

pub fn measure_all(lowerer: &mut Lowerer) -> Result<Vec<(Measure, Reading)>> {
    let (heading, dice) = match lowerer.cell.trial {
        Trial::Roll => ("The roll", DiceRule::Allowed),
        Trial::Repeat(_) | Trial::Fight(_) => ("The end", DiceRule::NotInNames),
    };
    lowerer.announce(Role::Heading, || vec![Phrase::text(heading)]);
    if lowerer.narrating() {
        announce_ending(lowerer)?;
    }
    lowerer.event(Setting::with_dice(dice), |lowerer| {
        lowerer.cell.measures.iter().map(|entry| measure(lowerer, entry)).collect()
    })
}

fn measure<'a>(lowerer: &mut Lowerer<'a>, entry: &'a scenario::Measure) -> Result<(Measure, Reading)> {
    let MeasureExpr { statistic, value: expr, given, span } = &entry.expr;
    let statistic = *statistic;
    lowerer.slips.written_rolls = Some(Vec::new());
    let given = given.as_ref().map_or(Ok(TRUE), |given| lowerer.truth(given))?;
    let in_condition = lowerer.slips.written_rolls.replace(Vec::new()).unwrap_or_default();
    let observed = lowerer.guarded(given, |lowerer| {
        let value = lowerer.value(expr)?;
        let value = match statistic {
            Statistic::Chance => Value::Truth(lowerer.as_truth(value, &expr.span)?),
            Statistic::Distribution => lowerer.resolve_cell(value, None)?,
            _ => Value::Number(lowerer.as_number(value, &expr.span)?),
        };
        let said = format!("measure {}: {} is ", entry.name.text, expr.span.text());
        lowerer.narrate(Role::Action, || vec![Phrase::text(said), value.clone().into()]);
        Ok(match value {
            Value::Word(word) => (Number::whole(word.index), Reading::Words(word.words)),
            Value::Mixed(mixed) => (Number::whole(mixed.code), Reading::Mixed(mixed.words)),
            Value::Truth(truth) => (Number::whole(truth), Reading::Truths),
            value => (lowerer.as_number(value, &expr.span)?, Reading::Numbers),
        })
    })?;
    let in_value = lowerer.slips.written_rolls.take().unwrap_or_default();
    check_given(lowerer.cell, &entry.expr, &in_value, &in_condition)?;
    let passed_over = lowerer.code.not(given);
    lowerer.when(passed_over, |lowerer| {
        lowerer.announce(Role::Action, || {
            vec![Phrase::text(format!("measure {}: its condition does not hold", entry.name.text))]
        });
        Ok(())
    })?;
    let (Number { top, bottom }, reading) = observed.unwrap_or((Number::ZERO, Reading::Numbers));
    Ok((Measure { statistic, numerator: top, denominator: bottom, given, span: span.clone() }, reading))
}

fn announce_ending(lowerer: &mut Lowerer) -> Result<()> {
    let (ended, steps) = (lowerer.silently(Lowerer::ended)?, lowerer.steps());
    let mut endings = vec![(lowerer.code.not(ended), "the limit is reached, with the trial unfinished".to_owned())];
    let unit = match &lowerer.cell.trial {
        Trial::Roll => return Ok(()),
        Trial::Repeat(_) => {
            endings.push((ended, "the `until` condition holds".into()));
            "; steps: "
        }
        Trial::Fight(fight) => {
            for side in 0..2 {
                endings.push((
                    lowerer.wins(side, fight.span)?,
                    format!("the winner is {}", lowerer.roster.sides[side].name),
                ));
            }
            endings.push((lowerer.drawn(fight.span)?, "a draw: nobody is standing".into()));
            "; rounds: "
        }
    };
    endings.into_iter().try_for_each(|(condition, ending)| {
        lowerer.when(condition, |lowerer| {
            lowerer.announce(Role::Action, || vec![Phrase::text(ending + unit), steps.into()]);
            Ok(())
        })
    })
}
