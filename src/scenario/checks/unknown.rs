//! Everything that the analysis mentions must exist, even in a branch that is never taken.

use indexmap::IndexSet;

use super::{
    expressions::{Scoped, defaults, in_fight, in_layer, in_trial, rows, unscoped, values},
    groups,
    vocabulary::Vocabulary,
};
use crate::{
    diagnostic::{Diagnostic, Result, closest},
    scenario::{
        Action, Assignment, Axis, Event, Names, Noun, Owner, Reported, Scenario, TARGET, attributes::AttributeValue,
        case::Case, layer::Layer, values::words_hint,
    },
    syntax::{BuiltinFunction, DIE, Expr, ExprKind, Ident, call_of, not_a_measure, statistic_meant},
};

pub(super) fn check(scenario: &Scenario, vocabulary: &Vocabulary) -> Result<()> {
    scenario.controls_and_axes().try_for_each(|axis| check_bare_words(axis, vocabulary))?;
    check_events(scenario)?;
    for case @ Case { layer, .. } in scenario.own_cases() {
        for effect in layer.new_effects() {
            check_rule(&effect.assignments, effect.expressions(), scenario, vocabulary)
                .map_err(|fault| with_roles(fault, &effect.on, scenario))?;
        }
        for action in layer.new_actions() {
            check_has_target(action, vocabulary)?;
            action.spends.iter().try_for_each(|spent| check_spent(spent, vocabulary))?;
            check_rule(&action.assignments, action.expressions(), scenario, vocabulary)?;
        }
        in_layer(layer).chain(in_fight(case)).try_for_each(|scoped| check_expression(scoped, vocabulary))?;
        rows(layer).try_for_each(|row| vocabulary.check_row(row, None))?;
        for (attribute, given) in defaults(layer).chain(values(layer)) {
            check_value(attribute, given, vocabulary)?;
        }
    }
    scenario.constants.iter().try_for_each(|constant| check_beside_measures(&constant.expr, scenario, vocabulary))?;
    in_trial(scenario).try_for_each(|scoped| check_expression(scoped, vocabulary))
}

/// In arithmetic on measures, an unknown name is most likely a slip for a measure, and a function for a statistic.
fn check_beside_measures(expr: &Expr, scenario: &Scenario, vocabulary: &Vocabulary) -> Result<()> {
    let (Some(name), Err(fault)) = (expr.name(), vocabulary.check_part(expr, &[])) else { return Ok(()) };
    if let ExprKind::Call(..) = expr.kind {
        return Err(statistic_meant(name).map_or(fault, |meant| not_a_measure(&expr.span, Some(meant))));
    }
    let whole_name = |it: &'_ Reported| it.member.as_ref().map_or(&it.name.text, |member| &member.measure).clone();
    let measures: IndexSet<_> = scenario.reported.iter().map(whole_name).collect();
    Err(match closest(name, measures.iter().map(String::as_str)) {
        _ if measures.contains(name) => {
            Diagnostic::meaning(&expr.span, format!("the measure `{name}` depends on itself"))
                .fix("work it out from the trials, with `chance(…)` or `mean(…)`, or from other measures")
        }
        Some(meant) => Diagnostic::meaning(&expr.span, format!("nothing is called `{name}`"))
            .fix(format!("did you mean the measure `{meant}`?")),
        None => fault,
    })
}

/// Each effect, in rules files too, must be on an event that some cell has.
fn check_events(scenario: &Scenario) -> Result<()> {
    let declared = scenario.all_layers().flat_map(|layer| &layer.events).map(|event| &event.name);
    let actions = scenario.all_layers().flat_map(Layer::new_actions).map(|action| &action.name);
    let named = declared.chain(actions).map(|name| name.text.as_str());
    let known: IndexSet<_> = Event::BUILTIN.map(Event::name).into_iter().chain(named).collect();
    let mut events = scenario.all_layers().flat_map(Layer::new_effects).map(|effect| &effect.on);
    events.find(|on| !known.contains(on.text.as_str())).map_or(Ok(()), |Ident { text, span }| {
        let fault = Diagnostic::meaning(span, format!("there is no event or action called `{text}`"));
        Err(fault.offer(text, "`on` takes", known.iter().copied()))
    })
}

fn check_rule<'a>(
    assignments: &[Assignment],
    mut expressions: impl Iterator<Item = &'a Expr>,
    scenario: &Scenario,
    vocabulary: &Vocabulary,
) -> Result<()> {
    assignments.iter().try_for_each(|assignment| groups::check_owner(assignment, scenario, vocabulary))?;
    expressions.try_for_each(|expr| check_expression(unscoped(expr), vocabulary))?;
    assignments.iter().try_for_each(|Assignment { owner, name, .. }| match owner {
        Some(_) => vocabulary.check_attribute(name),
        None => vocabulary.state_variable(name).map(drop),
    })
}

/// Adds the roles of the event `on`, if that is a declared one.
fn with_roles(fault: Diagnostic, on: &Ident, scenario: &Scenario) -> Diagnostic {
    let declared = scenario.all_layers().flat_map(|layer| &layer.events).filter(|event| event.name.text == on.text);
    match declared.last() {
        Some(event) => {
            fault.note(format!("this effect's event and its roles are `{}`", call_of(&on.text, &event.roles)))
        }
        None => fault,
    }
}

fn check_has_target(action: &Action, vocabulary: &Vocabulary) -> Result<()> {
    if action.targets.is_some() || vocabulary.meanings(TARGET).next().is_some() {
        return Ok(());
    }
    action.expressions().flat_map(Expr::parts).find(|part| part.name() == Some(TARGET)).map_or(Ok(()), |mention| {
        Err(Diagnostic::meaning(&mention.span, format!("the action `{}` picks no target", action.name.text))
            .fix("add `targets = \"enemy\"`, or `\"enemies\"`, `\"ally\"` or `\"allies\"`; whoever acts is `self`"))
    })
}

fn check_spent(
    Assignment { owner, name: Ident { text, span }, .. }: &Assignment,
    vocabulary: &Vocabulary,
) -> Result<()> {
    if owner.is_some() || vocabulary.has(Noun::State, text) {
        return Ok(());
    }
    let fault = Diagnostic::meaning(span, format!("`{text}` is not under [state], so an action cannot spend it"));
    Err(match [Owner::Combatant, Owner::Side].map(|owner| vocabulary.has(Noun::Attribute(owner), text)) {
        [true, _] => fault.fix(format!("it is an attribute, so say whose: `self.{text}`")),
        [_, true] => fault.fix(format!("it is a side's attribute, so say whose: `self.side.{text}`")),
        _ => (fault.suggest(text, vocabulary.all(Noun::State)))
            .fix(format!("for each to have their own, put `{text} = 0` under [attributes], and write `self.{text}`")),
    })
}

fn check_expression((expr, parameters): Scoped, vocabulary: &Vocabulary) -> Result<()> {
    let (mut decks, mut has_die) = (Vec::new(), false);
    // A call comes before its arguments.
    expr.parts().try_for_each(|part| match &part.kind {
        ExprKind::Name(name) if has_die && name == DIE => Ok(()),
        ExprKind::Name(name) if decks.contains(&&part.span) && vocabulary.has(Noun::Table, name) => Ok(()),
        ExprKind::Attribute(owner, column) if vocabulary.may_be_column_of_hand(owner, column) => Ok(()),
        kind => {
            if let ExprKind::Call(name, arguments) = kind {
                match BuiltinFunction::named(&name.text) {
                    Some(BuiltinFunction::Each) => has_die = true,
                    Some(BuiltinFunction::Deal | BuiltinFunction::Pick | BuiltinFunction::Without) => {
                        decks.extend(arguments.iter().map(|argument| &argument.span));
                    }
                    _ => {}
                }
            }
            vocabulary.check_part(part, parameters)
        }
    })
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

fn check_value(attribute: &Ident, given: &AttributeValue, vocabulary: &Vocabulary) -> Result<()> {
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
