//! Refuses choices and goals that have no best play.

use super::{Best, Cell, Event, Scenario, Working, mentions_name};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    statistics::Statistic,
    syntax::{Expr, Ident},
};

/// Refuses a `[best]` that has nothing to choose, or no fit measure.
pub(super) fn check_best(scenario: &Scenario) -> Result<()> {
    let Some(best @ Best { measure: Ident { text, span }, .. }) = &scenario.best else { return Ok(()) };
    if scenario.all_layers().flat_map(|layer| &layer.definitions).all(|defined| defined.choice.is_none()) {
        return Err(Diagnostic::meaning(span, "[best] finds the best way to make choices, but there are none")
            .fix("add one, such as `[choices.drink]` with `options = [false, true]`, and use `drink` in a rule")
            .fix("for the best case of an axis, write `[best_case.NAME]` with `along = \"AXIS\"` instead"));
    }
    let measures = &scenario.measures;
    let Some(reported) = scenario.reported.iter().find(|measure| measure.name.text == *text) else {
        let mut members = scenario.reported.iter().flat_map(|measure| &measure.member);
        let names = scenario.reported.iter().map(|measure| measure.name.text.as_str());
        return Err(match members.any(|member| member.measure == *text) {
            true => unfit(span, text, "is a figure for each member").fix("sum them up with `total(side, ...)`"),
            false => Diagnostic::meaning(span, format!("there is no measure called `{text}`")).offer(
                text,
                "the measures are",
                names,
            ),
        });
    };
    let Some(goal) = best.goal(measures).filter(|_| matches!(reported.working, Working::Measured(_))) else {
        return Err(unfit(span, text, "is arithmetic on measures")
            .fix("write it as one mean, such as `mean(heroes.wins - foes.wins)`"));
    };
    let expr = &measures[goal.measure].expr;
    if !matches!(expr.statistic, Statistic::Chance | Statistic::Mean) {
        Err(unfit(span, text, "is neither a chance nor a mean").fix("name a measure like `chance(...)` or `mean(...)`"))
    } else if expr.given.is_some() || expr.side.is_some() {
        Err(unfit(span, text, "counts only some trials").fix("move its condition inside, as in `chance(a and b)`"))
    } else {
        Ok(())
    }
}

fn unfit(span: &Span, measure: &str, flaw: &str) -> Diagnostic {
    Diagnostic::meaning(span, format!("play cannot be made best for `{measure}`, which {flaw}"))
}

/// Refuses an action that would make one choice twice.
pub(super) fn check_actions(cell: &Cell) -> Result<()> {
    for (action, when) in cell.actions.iter().filter_map(|action| Some((action, action.when.as_ref()?))) {
        let effects = cell.effects.iter().filter(|effect| effect.event() == Event::Named(&action.name.text));
        let lines = Vec::from_iter(action.expressions().chain(effects.flat_map(|effect| effect.expressions())));
        for name in cell.choices.iter().map(|&stack| &cell.definitions[stack].root.name.text) {
            let reads = |expr: &Expr| mentions_name(cell, expr, name);
            if let Some(line) = lines.iter().find(|&&line| !std::ptr::eq(line, when) && reads(when) && reads(line)) {
                return Err(Diagnostic::meaning(&line.span, format!("`{name}` would be chosen a second time here"))
                    .labelled(&when.span, "it is first chosen here")
                    .note("an action's `when` is an event of its own, and a choice is made afresh in each event")
                    .fix("use one choice for whether to act and another for how, or write an action for each option"));
            }
        }
    }
    Ok(())
}
