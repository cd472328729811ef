//! Where an analysis's expressions are to be found.

use crate::{
    scenario::{Scenario, attributes::Given, case::Case, layer::Layer},
    syntax::{Expr, ExprKind, Ident, RowChoice},
};

/// An expression, with the parameters that it can see.
pub(super) type Scoped<'a> = (&'a Expr, &'a [Ident]);

pub(super) fn unscoped(expr: &Expr) -> Scoped<'_> {
    (expr, &[])
}

/// A layer's expressions, other than its attributes' defaults.
pub(super) fn in_layer(layer: &Layer) -> impl Iterator<Item = Scoped<'_>> {
    let definitions = layer.definitions.iter();
    let bodies = definitions.map(|defined| (&defined.body, defined.parameters.as_deref().unwrap_or_default()));
    let effects = layer.effects.iter().flat_map(|rule| &rule.effect).flat_map(|effect| {
        let assignments = effect.assignments.iter().flat_map(|set| set.owner.iter().chain([&set.value]));
        effect.when.iter().chain(assignments)
    });
    bodies.chain(layer.state.iter().map(|(_, value)| value).chain(effects).map(unscoped))
}

/// The keys of each `from`, and the headcounts.
pub(super) fn in_cast(case: &Case) -> impl Iterator<Item = Scoped<'_>> {
    let keys = rows(case).flat_map(|row| &row.keys).map(|key| &key.value);
    let members = case.fight.iter().flat_map(|fight| &fight.sides).flat_map(|side| &side.members);
    keys.chain(members.map(|(_, count)| count)).map(unscoped)
}

/// `until`, and the measures.
pub(super) fn in_trial(scenario: &Scenario) -> impl Iterator<Item = Scoped<'_>> {
    let measures = scenario.measures.iter().map(|measure| &measure.expr);
    let measures = measures.flat_map(|measure| [&measure.value].into_iter().chain(&measure.given));
    scenario.repeat.iter().flat_map(|repeat| &repeat.until).chain(measures).map(unscoped)
}

pub(super) fn rows(case: &Case) -> impl Iterator<Item = &RowChoice> {
    case.descriptions.iter().flat_map(|description| &description.from)
}

/// Each attribute that a layer declares, and its default.
pub(super) fn defaults(layer: &Layer) -> impl Iterator<Item = (&Ident, &Given)> {
    layer.declarations().map(|declared| (&declared.signature.name, &declared.default))
}

/// Each attribute that a combatant or side is given, and its value.
pub(super) fn values(case: &Case) -> impl Iterator<Item = (&Ident, &Given)> {
    case.descriptions.iter().flat_map(|described| &described.values).map(|(signature, given)| (&signature.name, given))
}

/// Every value given to an attribute, and every default.
pub(super) fn all_givens(scenario: &Scenario) -> impl Iterator<Item = (&Ident, &Given)> {
    scenario.all_layers().flat_map(defaults).chain(scenario.own_cases().flat_map(values))
}

/// The parts of `givens` and of every other expression, apart from mentions of parameters.
pub(super) fn all_parts<'a>(
    scenario: &'a Scenario,
    givens: impl Iterator<Item = Scoped<'a>>,
) -> impl Iterator<Item = &'a Expr> {
    let written = scenario.all_layers().flat_map(in_layer).chain(scenario.own_cases().flat_map(in_cast));
    written.chain(givens).chain(in_trial(scenario)).flat_map(|(expr, parameters)| {
        let is_parameter = |name: &str| parameters.iter().any(|parameter| parameter.text == name);
        expr.parts().filter(move |part| !matches!(&part.kind, ExprKind::Name(name) if is_parameter(name)))
    })
}
