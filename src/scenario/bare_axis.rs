//! An axis such as `damage = ["d6", "d8"]`, which replaces a rule where an attribute was probably meant.

use super::{Axis, Cell, Scenario, Stack, Trial, mentions::reached};
use crate::{
    diagnostic::{Diagnostic, Result},
    syntax::{BuiltinName, Expr, ExprKind},
};

/// Refuses an axis of values that replaces a rules file's name which reads the attribute of that name.
pub(super) fn check(scenario: &Scenario, cell: &Cell) -> Result<()> {
    let listed = scenario.controls_and_axes().filter(|axis| axis.values.is_some());
    for Axis { name, values, span, .. } in listed.chain(scenario.searched.iter().map(|(_, axis)| axis)) {
        let Some(Stack { root, replaced: Some(replaced), .. }) = cell.definitions.get(&**name) else { continue };
        let is_attribute = cell.attributes.contains_key(&**name) || cell.side_attributes.contains_key(&**name);
        let is_shared_name = replaced.parameters.is_none() && !scenario.owns(&replaced.name.span);
        if !is_attribute || !is_shared_name || !span.contains(&root.name.span) {
            continue;
        }
        let owner = reached(cell, &replaced.body, None).find_map(|part| match &part.expr.kind {
            ExprKind::Attribute(owner, read) | ExprKind::AttributeCall(owner, read, _) if read.text == *name => {
                Some(owner)
            }
            _ => None,
        });
        if let Some(owner) = owner {
            let (owner, body) = (name_for(cell, owner, name), root.body.span.text());
            let (what, section) = match values {
                None => ("search", ""),
                Some(_) if scenario.axes.iter().any(|axis| axis.span == *span) => ("axis", "vary"),
                Some(_) => ("control", "controls"),
            };
            let cause = format!("this {what} would replace the whole rule for `{name}`, with all that it adds");
            let fault = Diagnostic::meaning(&root.name.span, cause)
                .labelled(&replaced.name.span, format!("this rule, which starts from the attribute `{name}`"));
            let Some(values) = values.as_ref().map(|values| values.text()) else {
                return Err(fault.fix(format!("to vary the attribute, say whose: `along = \"{owner}.{name}\"`")));
            };
            return Err(fault.fix(format!("to vary the attribute, say whose: `{owner}.{name} = {values}`")).fix(
                format!(
                    "to replace the rule, write each case under `[{section}.{name}]`, like \
                     `{body:?} = {{ define.{name} = {body:?} }}`"
                ),
            ));
        }
    }
    Ok(())
}

/// Someone whose attribute an axis of this cell can vary.
fn name_for<'a>(cell: &Cell<'a>, owner: &Expr, attribute: &str) -> &'a str {
    match (&cell.trial, owner.name().and_then(BuiltinName::named)) {
        (Trial::Fight(fight), _) if cell.attributes.contains_key(attribute) => &fight.sides[0].entries[0][0].0.text,
        (Trial::Fight(fight), _) => &fight.sides[0].name.text,
        (_, Some(BuiltinName::Defender)) => BuiltinName::Defender.name(),
        _ => BuiltinName::Attacker.name(),
    }
}
