//! Everything that the analysis defines must be used, or it is probably a misspelt override.

use rustc_hash::FxHashSet;

use super::{
    expressions::{all_givens, all_parts, defaults, rows, unscoped},
    vocabulary::Vocabulary,
};
use crate::{
    diagnostic::{Diagnostic, Result, closest},
    scenario::{Event, Names, Noun, Owner, Scenario, attributes::OneOf, case::Case, headings::is_top_level},
    syntax::{ExprKind, FightFunction, Ident},
};

/// What the expressions of all layers mention.
#[derive(Default)]
struct Mentioned<'a> {
    names: FxHashSet<&'a str>,
    attributes: FxHashSet<&'a str>,
    tables: FxHashSet<&'a str>,
}

pub(super) fn check(scenario: &Scenario, vocabulary: &Vocabulary) -> Result<()> {
    let mut mentioned = Mentioned::in_any_cell(scenario);
    if scenario.has_fight() {
        check_fight_functions(scenario, &mentioned)?;
        mentioned.names.extend(FightFunction::names());
    }
    let effects = scenario.all_layers().flat_map(|layer| &layer.effects).filter_map(|effect| effect.rule.as_ref());
    if effects.flat_map(|effect| &effect.raises).any(|raise| raise.event.text == Event::Attack.name()) {
        mentioned.names.insert(FightFunction::CanAct.name());
    }
    check_tables(scenario, &mentioned)?;
    let unused = scenario.own_cases().find_map(|case| mentioned.first_unused(case));
    unused.map_or(Ok(()), |name| Err(never_used(name, &mentioned.names, vocabulary)))
}

impl<'a> Mentioned<'a> {
    fn in_any_cell(scenario: &'a Scenario) -> Self {
        let givens = all_givens(scenario).flat_map(|(_, given)| &given.expr).map(unscoped);
        let mut mentioned = Self::default();
        for part in all_parts(scenario, givens) {
            match &part.kind {
                ExprKind::Attribute(_, name) | ExprKind::AttributeCall(_, name, _) => {
                    mentioned.attributes.insert(&name.text);
                }
                ExprKind::Lookup(lookup) => {
                    mentioned.tables.insert(&lookup.row.table.text);
                }
                _ => mentioned.names.extend(part.name()),
            }
        }
        for declaration in scenario.all_layers().flat_map(|layer| layer.declarations()) {
            if let Some(OneOf::Keys(keys)) = &declaration.one_of {
                mentioned.tables.insert(&keys.table.text);
            }
        }
        mentioned.tables.extend(scenario.all_layers().flat_map(rows).map(|row| row.table.text.as_str()));
        mentioned
            .tables
            .extend(scenario.controls_and_axes().filter_map(|axis| Some(axis.rows.as_ref()?.name.text.as_str())));
        mentioned
    }

    fn first_unused<'case>(&self, Case { layer, .. }: &'case Case) -> Option<&'case Ident> {
        // A spare choice is only mentioned in the summary, unless it looks like a slip for some other name.
        let is_slip = |name: &str| closest(name, self.names.iter().copied()).is_some();
        let definitions = layer.definitions.iter().filter(|it| it.choice.is_none() || is_slip(&it.name.text));
        let definitions = definitions.map(|defined| &defined.name);
        let definitions = definitions.filter(|name| !name.text.starts_with('_'));
        // Unused state and attributes are harmless, unless they are settings that slid under a heading.
        let attributes = defaults(layer).map(|(name, _)| name).filter(|name| !self.attributes.contains(&*name.text));
        let stored = layer.state.iter().map(|(name, _)| name).chain(attributes);
        let settings = stored.filter(|name| is_top_level(&name.text));
        definitions.chain(settings).find(|name| !self.names.contains(&*name.text))
    }
}

/// A spare table is harmless, unless it was meant to replace one from a rules file.
fn check_tables(scenario: &Scenario, mentioned: &Mentioned) -> Result<()> {
    let inherited = || scenario.rules.iter().flat_map(|file| &file.layer.tables).map(|(name, _)| name.text.as_str());
    for (name, _) in scenario.own_cases().flat_map(|case| &case.layer.tables) {
        if !mentioned.tables.contains(&*name.text)
            && let Some(meant) = closest(&name.text, inherited()).filter(|&meant| meant != name.text)
        {
            let fault = Diagnostic::meaning(&name.span, format!("nothing uses the table `{}`", name.text));
            return Err(fault.fix(format!("did you mean `{meant}`?")));
        }
    }
    Ok(())
}

fn never_used(name: &Ident, mentioned: &FxHashSet<&str>, vocabulary: &Vocabulary) -> Diagnostic {
    let text = name.text.as_str();
    let fault = Diagnostic::meaning(&name.span, format!("nothing uses `{text}`, so it would change nothing"));
    let used = vocabulary
        .all(Noun::Definition)
        .into_iter()
        .chain(FightFunction::names())
        .filter(|name| mentioned.contains(name));
    if is_top_level(text) {
        fault
    } else if vocabulary.has(Noun::Attribute(Owner::Combatant), text) {
        fault.fix(format!("to set the attribute, say whose, as in `attacker.{text}`"))
    } else if vocabulary.has(Noun::Combatant, text) {
        fault.fix(format!("for how many there are, write `{text} = \"number\"` in their side, and vary `number`"))
    } else if let Some(meant) = closest(text, used) {
        fault.fix(format!("did you mean `{meant}`?"))
    } else if FightFunction::named(text).is_some() {
        fault.fix("only a fight calls it, and this analysis has no [fight]")
    } else {
        fault.fix(format!("use it or remove it; to keep it unused, call it `_{text}`"))
    }
}

/// A definition of another shape is the user's own, if it may hide the fight's function and something uses it.
fn check_fight_functions(scenario: &Scenario, mentioned: &Mentioned) -> Result<()> {
    for definition in scenario.all_layers().flat_map(|layer| &layer.definitions) {
        let Some(function) = FightFunction::named(&definition.name.text) else { continue };
        let is_own = function.can_be_hidden()
            && (mentioned.names.contains(function.name()) || !scenario.owns(&definition.name.span));
        if !is_own && definition.parameters.as_ref().map(Vec::len) != Some(function.parameters().len()) {
            let signature = function.signature();
            let fault = Diagnostic::meaning(&definition.name.span, format!("a fight calls this as `{signature}`"));
            return Err(fault.fix(format!(
                "write its key as `\"{signature}\"`, or give it another name if it means something else"
            )));
        }
    }
    Ok(())
}
