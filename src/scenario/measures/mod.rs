//! The lines of `[measure]`, taken apart into the statistics that the engines work out and the arithmetic on those.
//!
//! A line that is asked `for each member of` a side becomes one measure for each kind of combatant on it, and so does a
//! line that uses such a one. All cells share their measures, so a side's kinds are those that it has in any cell.

mod lower;
mod names;
mod order;
mod parts;

use indexmap::{IndexMap, IndexSet};
use lower::{Done, Lowering};
pub(super) use names::explain_name;
pub(super) use order::Line;
use order::{Lines, outer_parts};
use parts::Parts;

use super::{Reported, Scenario, Working, attributes::distinct};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Result},
    results::{Member, Quantity},
    syntax::{ExprKind, Ident, not_a_measure, statistic_meant},
};

/// Gives a scenario the measures of these lines.
pub(super) fn with_measures(scenario: Scenario, lines: &[Line]) -> Result<Scenario> {
    let mut kinds = IndexMap::<&str, IndexSet<&str>>::new();
    for lineup in scenario.lineups() {
        kinds.entry(&lineup.name.text).or_default().extend(lineup.members().map(|(name, _)| name.text.as_str()));
    }
    let (lines, mut parts) = (Lines::new(lines), Parts::default());
    let mut order = lines.in_order()?;
    check_has_statistic(&lines)?;
    // Plain statistics come first and as written, so that arithmetic can share them.
    let is_plain = |line: usize| matches!(lines.all[line].text.expr.kind, ExprKind::Statistic(_));
    order.arrange_by_key(|&line| if is_plain(line) { line } else { usize::MAX });
    let mut done = vec![Done::default(); lines.all.len()];
    for place in order {
        let (Line { name, text }, side) = (&lines.all[place], side_of(&lines, place, &done)?);
        let combatants = side.map_or(Ok(vec![None]), |Ident { text: side, span }| {
            kinds.get(side.as_str()).map(|kinds| kinds.iter().copied().map(Some).collect()).ok_or_else(|| {
                let fault = Diagnostic::meaning(span, format!("no fight has a side called `{side}`"));
                fault.offer(side, "the sides are", kinds.keys().copied())
            })
        })?;
        let mut measures = IndexMap::new();
        for combatant in combatants {
            let member = combatant.map(|it| Member { measure: name.text.clone(), combatant: it.into() });
            let whole = combatant.map_or_else(|| name.text.clone(), |it| format!("{} ({it})", name.text));
            let name = Ident { text: whole, span: name.span.clone() };
            let (kind, working) = if let ExprKind::Statistic(statistic) = &text.expr.kind {
                let measure = parts.named(name.clone(), statistic, text.side.as_ref().zip(member.as_ref()))?;
                (Quantity::Statistic(statistic.statistic), Working::Measured(measure))
            } else {
                Lowering::new(&lines, place, &done, member.as_ref(), &mut parts).line()?
            };
            measures.insert(combatant, Reported { name, kind, member, working });
        }
        done[place] = Done { side, measures };
    }
    let reported: Vec<_> = done.into_iter().flat_map(|line| line.measures.into_values()).collect();
    distinct(reported.iter().map(|measure| &measure.name))?;
    let (measures, constants) = parts.finish();
    Ok(Scenario { reported, measures, constants, ..scenario })
}

/// With no statistic anywhere, there is nothing for arithmetic to be about.
fn check_has_statistic(lines: &Lines) -> Result<()> {
    let mut parts = lines.all.iter().flat_map(|line| outer_parts(&line.text.expr));
    let bare = (0..lines.all.len()).find(|&line| lines.mentions(line).is_empty());
    let Some(expr) = bare.map(|line| &lines.all[line].text.expr) else { return Ok(()) };
    if parts.any(|part| matches!(part.kind, ExprKind::Statistic(_))) {
        return Ok(());
    }
    let meant = if let ExprKind::Call(function, _) = &expr.kind { statistic_meant(&function.text) } else { None };
    Err(not_a_measure(&expr.span, meant))
}

/// The side for each of whose members a line is asked: its own, or that of the lines that it uses whole.
fn side_of<'a>(lines: &Lines<'a>, place: usize, done: &[Done<'a>]) -> Result<Option<&'a Ident>> {
    let mut side = lines.all[place].text.side.as_ref();
    for mention in lines.mentions(place).into_iter().filter(|mention| mention.member.is_none()) {
        let Some(other) = done[mention.line].side else { continue };
        let first = *side.get_or_insert(other);
        if first.text != other.text {
            let name = &lines.all[mention.line].name.text;
            let cause =
                format!("`{name}` is asked of each member of `{}`, and this measure of `{}`", other.text, first.text);
            let example = done[mention.line].measures.keys().flatten().next().unwrap_or(&"NAME");
            return Err(Diagnostic::meaning(mention.span, cause).fix(format!("say which member: `{name}({example})`")));
        }
    }
    Ok(side)
}
