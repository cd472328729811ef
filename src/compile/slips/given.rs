//! A condition on another roll of the dice that are measured.

use super::{Slips, free_name, rewritten};
use crate::{
    diagnostic::{Diagnostic, Result},
    scenario::{Cell, Trial},
    syntax::{Expr, ExprKind, MeasureExpr, describe},
};

impl<'a> Slips<'a> {
    /// Notes an expression of a measure that rolled afresh, and read the rolled names from `earlier_rolls` on.
    pub fn rolled_in_place(&mut self, expr: &'a Expr, earlier_rolls: usize) {
        let stands_alone = match expr.kind {
            ExprKind::Dice(_) => true,
            ExprKind::Call(..) | ExprKind::AttributeCall(..) | ExprKind::Lookup(_) => self.rolls.len() == earlier_rolls,
            _ => false,
        };
        self.written_rolls.iter_mut().filter(|_| stands_alone).for_each(|rolls| rolls.push(expr));
    }
}

/// Refuses a roll that is on both sides of `given`. Each list has what is inside a call before the call.
pub fn check_given(cell: &Cell, measure: &MeasureExpr, in_value: &[&Expr], in_condition: &[&Expr]) -> Result<()> {
    let spelling = |expr: &Expr| describe(expr).split_whitespace().collect::<String>();
    let conditions: rustc_hash::FxHashMap<_, _> = in_condition.iter().map(|&roll| (spelling(roll), roll)).collect();
    let twice = in_value.iter().rev().find_map(|&roll| Some((roll, *conditions.get(&spelling(roll))?)));
    let Some((measured, tested)) = twice else { return Ok(()) };
    let (text, name) = (measured.span.text(), free_name(cell, "roll"));
    let named = rewritten(&measure.span, [(&measured.span, name.clone()), (&tested.span, name.clone())]);
    let (one, other) = match cell.trial {
        Trial::Roll => {
            (format!("put `{name} = \"{text}\"` under [define]"), "give each a name of its own under [define]")
        }
        _ => (
            format!("put `{name} = 0` under [state], have an effect `set.{name} = \"{text}\"`"),
            "keep each in a name of its own under [state]",
        ),
    };
    Err(Diagnostic::meaning(&tested.span, format!("`{text}` is rolled twice, so the condition is about another roll"))
        .labelled(&measured.span, "rolled here too")
        .fix(format!("for one roll, {one}, and write `{named}`"))
        .fix(format!("for two rolls, {other}")))
}
