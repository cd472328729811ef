//! Everything that the analysis mentions must exist, even in a branch that is never taken.

use super::{
    groups,
    mentions::{Scoped, defaults, in_cast, in_layer, in_trial, rows, values},
    vocabulary::Vocabulary,
};
use crate::{
    diagnostic::Result,
    scenario::{Axis, Names, Scenario, attributes::Given, axes::words_hint},
    syntax::{ExprKind, Ident},
};

pub(super) fn check(scenario: &Scenario, vocabulary: &Vocabulary) -> Result<()> {
    scenario.axes.iter().try_for_each(|axis| check_bare_words(axis, vocabulary))?;
    for case in scenario.own_cases() {
        case.layer.columns.iter().try_for_each(|rule| vocabulary.check_attribute(&rule.fills))?;
        let effects = case.layer.effects.iter().flat_map(|rule| &rule.effect);
        let assignments = effects.flat_map(|effect| &effect.assignments);
        assignments.clone().try_for_each(|assignment| groups::check_owner(assignment, scenario, vocabulary))?;
        in_layer(&case.layer).chain(in_cast(case)).try_for_each(|scoped| check_expression(scoped, vocabulary))?;
        rows(case).try_for_each(|row| vocabulary.check_row(row, None))?;
        for (attribute, given) in defaults(&case.layer).chain(values(case)) {
            check_value(attribute, given, vocabulary)?;
        }
        for assignment in assignments {
            match assignment.owner {
                Some(_) => vocabulary.check_attribute(&assignment.name)?,
                None => drop(vocabulary.state_variable(&assignment.name)?),
            }
        }
    }
    in_trial(scenario).try_for_each(|scoped| check_expression(scoped, vocabulary))
}

fn check_expression((expr, parameters): Scoped, vocabulary: &Vocabulary) -> Result<()> {
    expr.parts().try_for_each(|part| vocabulary.check_part(part, parameters))
}

/// In `threat = ["poison", "breath"]` the values are read as names.
fn check_bare_words(axis: &Axis, vocabulary: &Vocabulary) -> Result<()> {
    let definitions = axis.cases.iter().flat_map(|case| &case.layer.definitions);
    for value in definitions.filter(|value| value.name.text == axis.name && value.parameters.is_none()) {
        if let ExprKind::Name(_) = value.body.kind {
            vocabulary.check_part(&value.body, &[]).map_err(|fault| fault.fix(words_hint(&axis.name)))?;
        }
    }
    Ok(())
}

fn check_value(attribute: &Ident, given: &Given, vocabulary: &Vocabulary) -> Result<()> {
    let declared = vocabulary.declared(&attribute.text);
    let (mut lists, parameters) =
        (declared.clone().flat_map(|declared| &declared.words), declared.flat_map(|declared| declared.parameters));
    let takes_words = lists.clone().next().is_some();
    // What could be a misspelt word is left to each cell, which knows the words to offer.
    if takes_words && (!given.is_worked_out() || lists.any(|words| words.contains(&given.word))) {
        return Ok(());
    }
    let expr = given.expr.as_ref().map_err(Clone::clone)?;
    check_expression((expr, &parameters.cloned().collect::<Vec<_>>()), vocabulary).map_err(|fault| match &expr.kind {
        ExprKind::Name(word) if !["yes", "no"].contains(&word.as_str()) => fault.fix(format!(
            "an attribute of words is declared like `{} = {{ one_of = [\"{word}\", ...], default = \"{word}\" }}`",
            attribute.text
        )),
        _ => fault,
    })
}
