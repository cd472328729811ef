//! Running an event's effects.

use crate::{
    compile::{
        emit::{Emits, Phrase, Scratch, TRUE},
        evaluate::{Context, Evaluator},
        script::LineKind,
        store::{Property, Reach},
        value::{Holder, Tier},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand},
    scenario::{Assignment, Each, Effect, Event, Names},
};

/// The ways in which an event may have put someone out.
#[derive(Default)]
pub struct Aftermath {
    /// Each combatant whose own reasons for being out may have changed, and where they may have.
    pub touched: Vec<(Holder, Operand)>,
    /// Something that anyone's `out` may read has changed wherever the flag for checking everyone is set.
    pub flagged: bool,
}

/// Runs the effects of the present event. In a fight, `check_everyone` is the flag to set.
pub fn run_effects(
    ev: &mut Evaluator,
    cx: Context,
    (event, each): (Event, Each),
    check_everyone: Option<Scratch>,
) -> Result<Aftermath> {
    let mut aftermath = Aftermath::default();
    for effect in ev.cell.effects_on(event, each) {
        let fires = effect.when.as_ref().map_or(Ok(TRUE), |when| ev.truth(cx, when))?;
        let mut touched = Vec::new();
        ev.when(fires, |ev| {
            ev.audit_effect(&effect.name.span);
            for change in apply(ev, cx, effect)? {
                match (ev.store.facts.about(change.property).out_reach, check_everyone) {
                    (Some(Reach::Own), _) if change.who.picked_from.is_none() => touched.push(change.who),
                    (Some(_), Some(flag)) => {
                        let changed = ev.emit.code.binary(Binary::NotEqual, change.old, change.new);
                        aftermath.flagged = true;
                        ev.set_where(changed, flag, |_| TRUE)?;
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        for who in touched {
            match aftermath.touched.iter_mut().find(|(known, _)| known.index == who.index) {
                Some((_, anywhere)) => *anywhere = ev.emit.code.or(*anywhere, fires),
                None => aftermath.touched.push((who, fires)),
            }
        }
    }
    Ok(aftermath)
}

pub fn announce_attack(ev: &mut Evaluator, cx: Context, attacker: &Holder, defender: &Holder) {
    ev.announce(cx, LineKind::Action, || vec![attacker.into(), Phrase::text(" attacks "), defender.into()]);
}

struct Change {
    property: Property,
    who: Holder,
    old: Operand,
    new: Operand,
}

/// Makes an effect's assignments, which happen together.
fn apply(ev: &mut Evaluator, cx: Context, effect: &Effect) -> Result<Vec<Change>> {
    let mut changes: Vec<(Change, &Span)> = Vec::new();
    let mut before = Vec::new();
    for assignment in &effect.assignments {
        let Some((property, who)) = target(ev, cx, assignment)? else { continue };
        let span = &assignment.value.span;
        let value = ev.value(cx, &assignment.value)?;
        let new = ev.prepare(cx, property.of(&who, span), value)?;
        let compared = ev.store.facts.about(property).out_reach.is_some();
        let old = if compared { ev.load(cx, property.of(&who, span))? } else { new };
        for (earlier, other) in changes.iter().filter(|(earlier, _)| earlier.property == property) {
            let same_holder = ev.emit.code.binary(Binary::Equal, earlier.who.index, who.index);
            let differ = ev.emit.code.binary(Binary::NotEqual, earlier.new, new);
            let (clash, other) = (ev.emit.code.and(same_holder, differ), Span::clone(other));
            ev.emit.trap(clash, span, &[], move |span, _| {
                Diagnostic::trial(span, "one effect sets the same thing to two different values")
                    .labelled(&other, "and this")
                    .fix("an effect's assignments happen together, so put one of them in a later effect")
            });
        }
        if let Some(flag) = ev.store.flag_of(property) {
            let old = ev.load(cx, flag.of(&who, span))?;
            changes.push((Change { property: flag, who: who.clone(), old, new: TRUE }, span));
        }
        if ev.narrating(cx) {
            before.push(ev.current(cx.silent(), property.of(&who, span))?);
        }
        changes.push((Change { property, who, old, new }, span));
    }
    ev.emit.spring_traps();
    ev.announce(cx, LineKind::Change, || vec![Phrase::text(format!("effect {} fires", effect.name.text))]);
    let mut before = before.into_iter();
    for (Change { property, who, new, .. }, span) in &changes {
        ev.write(cx, property.of(who, span), *new, None)?;
        if !matches!(property, Property::IsSet(..))
            && let Some(old) = before.next()
        {
            let mut phrases = ev.store.describe(*property, who);
            phrases.extend([
                Phrase::text(" "),
                old.into(),
                Phrase::text(" → "),
                ev.store.decode(*property, *new).into(),
            ]);
            ev.announce(cx, LineKind::Change, || phrases);
        }
    }
    Ok(changes.into_iter().map(|(change, _)| change).collect())
}

fn target(
    ev: &mut Evaluator,
    cx: Context,
    Assignment { owner, name, .. }: &Assignment,
) -> Result<Option<(Property, Holder)>> {
    let Some(owner) = owner else {
        return Ok(Some((Property::State(ev.cell.state_variable(name)?), Holder::fixed(Tier::Trial, 0))));
    };
    ev.owner(cx, owner)?.map(|who| Ok((ev.stored_attribute(&who, name)?, who))).transpose()
}
