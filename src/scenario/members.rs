//! A measure `for each member of` a side becomes one measure for each kind of combatant on it.

use indexmap::{IndexMap, IndexSet};

use super::{Measure, Scenario, attributes::distinct};
use crate::{
    diagnostic::{Diagnostic, Result},
    limits,
    results::Member,
    syntax::Ident,
};

/// All cells share their measures, so a side's kinds are those that it has in any cell.
pub(super) fn expanded(scenario: &Scenario) -> Result<Vec<Measure>> {
    let mut kinds = IndexMap::<&str, IndexSet<&str>>::new();
    for lineup in scenario.lineups() {
        kinds.entry(&lineup.name.text).or_default().extend(lineup.members().map(|(name, _)| name.text.as_str()));
    }
    let (mut measures, mut size) = (Vec::new(), 0);
    for measure @ Measure { name, expr, .. } in &scenario.measures {
        let Some(Ident { text: side, span }) = &expr.side else {
            measures.push(measure.clone());
            continue;
        };
        let combatants = kinds.get(side.as_str()).ok_or_else(|| {
            let fault = Diagnostic::meaning(span, format!("no fight has a side called `{side}`"));
            fault.offer(side, "the sides are", kinds.keys().copied())
        })?;
        size += combatants.len() * expr.given.iter().chain([&expr.value]).flat_map(|it| it.parts()).count();
        if size > limits::MODEL_NODES {
            let cause =
                format!("for each member, these measures are past the limit of {} operations", limits::MODEL_NODES);
            return Err(Diagnostic::limit(span, cause).fix("split the analysis in two"));
        }
        measures.extend(combatants.iter().map(|&combatant| Measure {
            name: Ident { text: format!("{} ({combatant})", name.text), span: name.span.clone() },
            expr: expr.clone(),
            member: Some(Member { measure: name.text.clone(), combatant: combatant.into() }),
        }));
    }
    distinct(measures.iter().map(|measure| &measure.name))?;
    Ok(measures)
}
