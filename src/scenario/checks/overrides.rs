//! Changes that would quietly have no effect, or more than was meant.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::Vocabulary;
use crate::{
    diagnostic::{Diagnostic, Result, closest},
    document::Section,
    scenario::{
        Names, Noun, Owner, Scenario,
        case::{Case, CaseKeys},
        cast::{Description, OriginKeys, Whose},
        loader::in_loading_order,
        order::{Layered, Rule},
    },
    syntax::{BuiltinName, Ident},
};

pub(super) fn check_trial(scenario: &Scenario) -> Result<()> {
    match (&scenario.repeat, scenario.own_cases().flat_map(|case| &case.fight).next()) {
        (Some(repeat), Some(fight)) => {
            Err(Diagnostic::meaning(&repeat.span, "a trial is a repeat or a fight, not both")
                .labelled(&fight.span, "the fight")
                .fix("remove one of them; to stop a fight early, give it a `limit`"))
        }
        _ => Ok(()),
    }
}

/// Everyone who is described must exist, and have the attributes that they are given.
pub(super) fn check_descriptions(
    scenario: &Scenario,
    vocabulary: &Vocabulary,
    spare: &FxHashSet<String>,
) -> Result<()> {
    let liked = scenario.descriptions().flat_map(|description| &description.like).map(|like| like.text.as_str());
    let (liked, fighters): (FxHashSet<_>, IndexSet<_>) = (liked.collect(), scenario.fighters().collect());
    for Description { name, whose, values, .. } in scenario.descriptions().filter(|it| !spare.contains(&it.name.text)) {
        let text = name.text.as_str();
        let is_combatant = *whose != Whose::Side && vocabulary.has(Noun::Combatant, text);
        let is_side =
            *whose != Whose::Combatant && (vocabulary.has(Noun::Side, text) || !is_combatant && liked.contains(text));
        let is_event_role = matches!(BuiltinName::named(text), Some(BuiltinName::Attacker | BuiltinName::Defender));
        if is_event_role
            && scenario.owns(&name.span)
            && scenario.own.fight.is_some()
            && !is_side
            && !fighters.contains(text)
            && !liked.contains(text)
        {
            let fault = Diagnostic::meaning(
                &name.span,
                format!("in a fight everyone is the `{text}` in turn, so this changes nobody"),
            );
            return Err(fault.offer("", "name one of those who fight:", fighters));
        }
        if !is_combatant && !is_side {
            return Err(nobody(name, *whose, vocabulary));
        }
        let owners = [is_combatant.then_some(Owner::Combatant), is_side.then_some(Owner::Side)];
        let owners = Vec::from_iter(owners.into_iter().flatten());
        for attribute in values.iter().map(|(signature, _)| &signature.name) {
            match owners.iter().filter(|&&owner| vocabulary.has(Noun::Attribute(owner), &attribute.text)).count() {
                0 => return Err(vocabulary.no_attribute(attribute, &owners, &Vec::from_iter(OriginKeys::names()))),
                1 => {}
                _ => {
                    let cause = format!("`{text}` is both a combatant and a side, and both have `{}`", attribute.text);
                    return Err(Diagnostic::meaning(&name.span, cause).fix("give the side another name"));
                }
            }
        }
    }
    Ok(())
}

fn nobody(name: &Ident, whose: Whose, vocabulary: &Vocabulary) -> Diagnostic {
    let (text, sides) = (name.text.as_str(), vocabulary.all(Noun::Side));
    if whose == Whose::Side {
        return Diagnostic::meaning(&name.span, format!("no fight has a side called `{text}`")).offer(
            text,
            "the sides are",
            sides,
        );
    }
    let fault = Diagnostic::meaning(&name.span, format!("there is no combatant or side called `{text}`"));
    match closest(text, CaseKeys::names()) {
        Some(section) => fault.fix(format!("did you mean `{section}`?")),
        None => fault.offer(text, "the choices are", [vocabulary.all(Noun::Combatant), sides].concat()),
    }
}

/// An effect or action that is switched off, moved, or named by `before` must exist.
pub(super) fn check_layered<'a, R: Rule + 'a>(all: impl Iterator<Item = &'a Layered<R>> + Clone) -> Result<()> {
    let known: IndexSet<_> = all.clone().filter(|it| it.rule.is_some()).map(|it| it.name.text.as_str()).collect();
    let mut named = all.flat_map(|layered| layered.before.iter().chain([&layered.name]));
    named.find(|name| !known.contains(name.text.as_str())).map_or(Ok(()), |name| {
        let fault = Diagnostic::meaning(&name.span, format!("there is no {} called `{}`", R::NOUN, name.text));
        Err(fault.offer(&name.text, &format!("the {}s are", R::NOUN), known.iter().copied()))
    })
}

/// Refuses a definition in the analysis that is written as a default for the cases whose rules lack that name. It comes
/// after all rules files, so it would also replace the definition in the cases that have one.
pub(super) fn check_masked_roots(scenario: &Scenario) -> Result<()> {
    let files = |case: &Case| in_loading_order(&scenario.rules, case.layer.rules.iter().copied());
    let roots_of_files: Vec<FxHashMap<_, _>> = scenario.rules.iter().map(|file| file.layer.roots().collect()).collect();
    let root_from = |case: &Case, name: &str| {
        files(case).into_iter().find_map(|file| roots_of_files[file.index()].get(name).copied())
    };
    for (name, replacement) in scenario.own.layer.roots() {
        if !roots_of_files.iter().any(|roots| roots.contains_key(name)) || root_from(&scenario.own, name).is_some() {
            continue;
        }
        let leaves_it = |case: &&Case| case.layer.roots().all(|(other, _)| other != name);
        let is_only_root_somewhere = scenario
            .controls_and_axes()
            .all(|axis| axis.cases.iter().filter(leaves_it).any(|case| root_from(case, name).is_none()));
        let mut cases = scenario.controls_and_axes().flat_map(|axis| &axis.cases).filter(leaves_it);
        if let Some(masked) = cases.find_map(|case| root_from(case, name)).filter(|_| is_only_root_somewhere) {
            return Err(Diagnostic::meaning(
                &replacement.span,
                format!("this `{name}` would hide the one in a case's rules file"),
            )
            .labelled(&masked.span, "this would never be used")
            .note("the analysis's own definitions come after all rules files")
            .fix("move it into the cases that need it, or into a rules file listed at the top"));
        }
    }
    Ok(())
}
