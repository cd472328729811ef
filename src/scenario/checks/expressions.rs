//! Where an analysis's expressions are to be found.

use crate::{
    scenario::{Action, Effect, Scenario, attributes::AttributeValue, case::Case, layer::Layer, trial::Lineup},
    syntax::{Expr, ExprKind, Ident, RowChoice},
};

/// An expression, with the parameters that it can see.
pub(super) type Scoped<'a> = (&'a Expr, &'a [Ident]);

pub(super) fn unscoped(expr: &Expr) -> Scoped<'_> {
    (expr, &[])
}

/// A layer's expressions, other than the values of attributes.
pub(super) fn in_layer(layer: &Layer) -> impl Iterator<Item = Scoped<'_>> {
    let definitions = layer.definitions.iter();
    let bodies = definitions.map(|defined| (&defined.body, defined.parameters.as_deref().unwrap_or_default()));
    let rules =
        layer.new_effects().flat_map(Effect::expressions).chain(layer.new_actions().flat_map(Action::expressions));
    let keys = rows(layer).flat_map(|row| &row.keys).map(|key| &key.value);
    let choices = layer.definitions.iter().flat_map(|defined| &defined.choice);
    let rules = rules.chain(choices.flat_map(|choice| choice.options.iter().chain(&choice.knowing)));
    bodies.chain(layer.state.iter().map(|(_, value)| value).chain(rules).chain(keys).map(unscoped))
}

/// The headcounts, and the fight's `until`.
pub(super) fn in_fight(case: &Case) -> impl Iterator<Item = Scoped<'_>> {
    let members = case.fight.iter().flat_map(|fight| &fight.sides).flat_map(Lineup::members);
    members.map(|(_, count)| count).chain(case.fight.iter().flat_map(|fight| &fight.until)).map(unscoped)
}

/// The repeat's `until`, and the measures.
pub(super) fn in_trial(scenario: &Scenario) -> impl Iterator<Item = Scoped<'_>> {
    let measures = scenario.measures.iter().map(|measure| &measure.expr);
    let measures = measures.flat_map(|measure| [&measure.value].into_iter().chain(&measure.given));
    let constants = scenario.constants.iter().map(|constant| &constant.expr);
    scenario.repeat.iter().flat_map(|repeat| &repeat.until).chain(measures).chain(constants).map(unscoped)
}

pub(super) fn rows(layer: &Layer) -> impl Iterator<Item = &RowChoice> {
    layer.descriptions.iter().flat_map(|description| &description.from)
}

/// Each attribute that a layer declares, and its default.
pub(super) fn defaults(layer: &Layer) -> impl Iterator<Item = (&Ident, &AttributeValue)> {
    layer.declarations().map(|declared| (&declared.signature.name, &declared.default))
}

/// Each attribute that a combatant or side is given, and its value.
pub(super) fn values(layer: &Layer) -> impl Iterator<Item = (&Ident, &AttributeValue)> {
    layer.descriptions.iter().flat_map(|described| &described.values).map(|(signature, given)| (&signature.name, given))
}

/// Every value given to an attribute, and every default.
pub(super) fn all_givens(scenario: &Scenario) -> impl Iterator<Item = (&Ident, &AttributeValue)> {
    scenario.all_layers().flat_map(|layer| defaults(layer).chain(values(layer)))
}

/// The parts of `givens` and of every other expression, apart from mentions of parameters.
pub(super) fn all_parts<'a>(
    scenario: &'a Scenario,
    givens: impl Iterator<Item = Scoped<'a>>,
) -> impl Iterator<Item = &'a Expr> {
    let written = scenario.all_layers().flat_map(in_layer).chain(scenario.own_cases().flat_map(in_fight));
    written.chain(givens).chain(in_trial(scenario)).flat_map(|(expr, parameters)| {
        let is_parameter = |name: &str| parameters.iter().any(|parameter| parameter.text == name);
        expr.parts().filter(move |part| !matches!(&part.kind, ExprKind::Name(name) if is_parameter(name)))
    })
}
