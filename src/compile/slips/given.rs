//! A condition on another roll of the dice that are measured.

use rustc_hash::FxHashMap;

use super::{advice::free_name, trace::Reliance};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Cell, Trial},
    syntax::MeasureExpr,
};

/// Refuses a roll that is in the traces of both sides of `given`. Each has what is inside a call before the call.
pub fn check_given(cell: &Cell, measure: &MeasureExpr, in_value: &[Reliance], in_condition: &[Reliance]) -> Result<()> {
    fn in_place(reliance: &Reliance) -> Option<(&str, &Span)> {
        if let Reliance::InPlace(span, spelling) = reliance { Some((spelling, span)) } else { None }
    }
    let conditions: FxHashMap<_, _> = in_condition.iter().filter_map(in_place).collect();
    let mut rolls = in_value.iter().rev().filter_map(in_place);
    let Some((measured, tested)) = rolls.find_map(|(spelling, span)| Some((span, *conditions.get(spelling)?))) else {
        return Ok(());
    };
    let (text, name) = (measured.text(), free_name(cell, "roll"));
    let named = measure.span.rewritten([(measured, name.clone()), (tested, name.clone())]);
    let (one, other) = match cell.trial {
        Trial::Roll => {
            (format!("put `{name} = \"{text}\"` under [define]"), "give each a name of its own under [define]")
        }
        _ => (
            format!("put `{name} = 0` under [state], have an effect `set.{name} = \"{text}\"`"),
            "keep each in a name of its own under [state]",
        ),
    };
    Err(Diagnostic::meaning(tested, format!("`{text}` is rolled twice, so the condition is about another roll"))
        .labelled(measured, "rolled here too")
        .fix(format!("for one roll, {one}, and write `{named}`"))
        .fix(format!("for two rolls, {other}")))
}
