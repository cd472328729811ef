//! The same dice written twice where one roll was probably meant, as in `2d6 >= 7 and 2d6 <= 9`.
//!
//! A *decision* is a tree of `and`, `or`, `not` and `if`, and a *test* compares dice written in place with plain
//! numbers. Where tests of the same dice meet in a decision, it is tried on each way in which one roll could answer
//! them. If every test then sometimes decides the outcome by passing and sometimes by failing, the writer may well have
//! meant one roll, and must say which. Otherwise, as in `d6 >= 3 and d6 >= 5`, only separate rolls make sense.

mod advice;
mod answers;
mod decision;
mod test;

use decision::DecisionTree;
use indexmap::IndexMap;

use super::Expr;
use crate::diagnostic::Result;

/// Refuses the first such decision anywhere in `expr`.
pub(super) fn refuse(expr: &Expr) -> Result<()> {
    let mut pending = vec![expr];
    while let Some(expr) = pending.pop() {
        match DecisionTree::read(expr) {
            Some(decision) => {
                refuse_in(&decision)?;
                decision.leaves().for_each(|leaf| leaf.push_children(&mut pending));
            }
            None => expr.push_children(&mut pending),
        }
    }
    Ok(())
}

fn refuse_in(decision: &DecisionTree) -> Result<()> {
    let mut by_dice = IndexMap::<_, Vec<_>>::new();
    for (node, test) in decision.tests() {
        by_dice.entry(test.dice_key()).or_default().push(node);
    }
    for nodes in by_dice.values().filter(|nodes| nodes.len() > 1) {
        for meeting in decision.meetings(nodes) {
            if answers::of_one_roll(&meeting.tests).makes_sense_of(&meeting) {
                return Err(advice::fault(&meeting));
            }
        }
    }
    Ok(())
}
