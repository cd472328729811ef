//! Running an event's effects.

use crate::{
    compile::{
        builder::TRUE,
        facts::{Reach, Slot},
        lower::{Attack, Lowerer, Phrase},
        script::Role,
        value::{Tier, Who},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand, VariableId},
    scenario::{Assignment, Effect, Trigger},
};

/// The ways in which an event may have put someone out.
#[derive(Default)]
pub struct Aftermath {
    /// Each combatant whose own reasons for being out may have changed, and where they may have.
    pub touched: Vec<(Who, Operand)>,
    /// Something that anyone's `out` may read has changed wherever the flag for checking everyone is set.
    pub flagged: bool,
}

/// Runs the effects of the present event. In a fight, `check_everyone` is the flag to set.
pub fn run_effects(lowerer: &mut Lowerer, trigger: Trigger, check_everyone: Option<VariableId>) -> Result<Aftermath> {
    let mut aftermath = Aftermath::default();
    for effect in lowerer.cell.effects.iter().filter(|effect| effect.on == trigger) {
        let fires = effect.when.as_ref().map_or(Ok(TRUE), |when| lowerer.truth(when))?;
        let mut touched = Vec::new();
        lowerer.when(fires, |lowerer| {
            lowerer.audit_effect(&effect.name.span);
            for change in apply(lowerer, effect)? {
                match (lowerer.facts.about(change.slot).out_reach, check_everyone) {
                    (Some(Reach::Own), _) if change.who.picked_from.is_none() => touched.push(change.who),
                    (Some(_), Some(flag)) => {
                        let changed = lowerer.code.binary(Binary::NotEqual, change.old, change.new);
                        aftermath.flagged = true;
                        lowerer.when(changed, |lowerer| {
                            lowerer.code.store(flag, Operand::Const(0), TRUE);
                            Ok(())
                        })?;
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        for who in touched {
            match aftermath.touched.iter_mut().find(|(known, _)| known.index == who.index) {
                Some((_, anywhere)) => *anywhere = lowerer.code.or(*anywhere, fires),
                None => aftermath.touched.push((who, fires)),
            }
        }
    }
    Ok(aftermath)
}

pub fn announce_attack(lowerer: &mut Lowerer, attack: &Attack) {
    lowerer.announce(Role::Action, || {
        vec![(&attack.attacker).into(), Phrase::text(" attacks "), (&attack.defender).into()]
    });
}

struct Change {
    slot: Slot,
    who: Who,
    old: Operand,
    new: Operand,
}

/// Makes an effect's assignments, which happen together.
fn apply<'a>(lowerer: &mut Lowerer<'a>, effect: &'a Effect) -> Result<Vec<Change>> {
    let mut changes: Vec<(Change, &Span)> = Vec::new();
    let mut before = Vec::new();
    for assignment in &effect.assignments {
        let Some((slot, who)) = target(lowerer, assignment)? else { continue };
        let span = &assignment.value.span;
        let value = lowerer.value(&assignment.value)?;
        let new = lowerer.prepare(slot, &who, value, span)?;
        let (variable, _) = lowerer.variable_for(slot, &who.profiles, span)?;
        let compared = lowerer.facts.about(slot).out_reach.is_some();
        let old = if compared { lowerer.load(slot, variable, who.index) } else { new };
        for (earlier, other) in changes.iter().filter(|(earlier, _)| earlier.slot == slot) {
            let same_holder = lowerer.code.binary(Binary::Equal, earlier.who.index, who.index);
            let differ = lowerer.code.binary(Binary::NotEqual, earlier.new, new);
            let (clash, other) = (lowerer.code.and(same_holder, differ), Span::clone(other));
            lowerer.trap(clash, span, &[], move |span, _| {
                Diagnostic::trial(span, "one effect sets the same thing to two different values")
                    .labelled(&other, "and this")
                    .fix("an effect's assignments happen together, so put one of them in a later effect")
            });
        }
        if let Some(flag) = lowerer.flag_of(slot) {
            let (variable, _) = lowerer.variable_for(flag, &who.profiles, span)?;
            let old = lowerer.load(flag, variable, who.index);
            changes.push((Change { slot: flag, who: who.clone(), old, new: TRUE }, span));
        }
        if lowerer.narrating() {
            before.push(lowerer.silently(|lowerer| lowerer.current(slot, &who, span))?);
        }
        changes.push((Change { slot, who, old, new }, span));
    }
    lowerer.spring_traps();
    lowerer.announce(Role::Change, || vec![Phrase::text(format!("effect {} fires", effect.name.text))]);
    let mut before = before.into_iter();
    for (Change { slot, who, new, .. }, span) in &changes {
        lowerer.write(*slot, who, *new, None, span)?;
        if !matches!(slot, Slot::IsSet(..))
            && let Some(old) = before.next()
        {
            let mut phrases = lowerer.describe_slot(*slot, who);
            phrases.extend([Phrase::text(" "), old.into(), Phrase::text(" → "), lowerer.decode(*slot, *new).into()]);
            lowerer.announce(Role::Change, || phrases);
        }
    }
    Ok(changes.into_iter().map(|(change, _)| change).collect())
}

fn target<'a>(
    lowerer: &mut Lowerer<'a>,
    Assignment { owner, name, .. }: &'a Assignment,
) -> Result<Option<(Slot, Who)>> {
    if let Some(owner) = owner {
        let Some(who) = lowerer.owner(owner)? else { return Ok(None) };
        return Ok(Some((lowerer.stored_attribute(&who, name)?, who)));
    }
    let (cell, text) = (lowerer.cell, name.text.as_str());
    let Some(state) = cell.state.get_index_of(text) else {
        let error = Diagnostic::meaning(&name.span, format!("there is no state variable `{text}` to set"));
        return Err(if cell.attributes.contains_key(text) {
            error.fix(format!("it is an attribute, so say whose: `set.defender.{text}`"))
        } else {
            error
                .suggest(text, cell.state.keys().copied())
                .fix(format!("give it a starting value under `[state]`, as in `{text} = 0`"))
        });
    };
    Ok(Some((Slot::State(state), Who::fixed(Tier::Trial, 0))))
}
