//! Running an event's effects.

use super::backlog::Raised;
use crate::{
    compile::{
        emit::{Emits, Phrase, Scratch, TRUE},
        evaluate::{Context, Evaluator},
        script::LineKind,
        slips::NamedRoll,
        store::{Property, Raisable, Reach},
        value::{Holder, Tier, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand, Operand::Const},
    scenario::{Assignment, Cell, Each, Event, Names, Raise},
    syntax::{Expr, Ident},
};

/// What one effect does, or the part of an action that runs in one event.
pub struct Lines<'l> {
    /// The effect's name. An action is announced by whoever takes it.
    pub effect: Option<&'l Ident>,
    pub spends: Option<&'l Assignment>,
    pub assignments: Vec<&'l Assignment>,
    pub raises: Vec<&'l Raise>,
}

/// What follows from an event's effects.
#[derive(Default)]
pub struct Aftermath {
    /// Each combatant whose own reasons for being out may have changed, and where they may have.
    pub touched: Vec<(Holder, Operand)>,
    /// Something that anyone's `out` may read has changed wherever the flag for checking everyone is set.
    pub flagged: bool,
    pub raised: Vec<Raised>,
    /// The rolled names that an action's own lines read.
    pub rolls_of_lines: Vec<NamedRoll>,
}

/// Runs an action's `lines`, and then the effects `on` an event. In a fight, `check_everyone` is the flag to set.
pub fn run_effects(
    ev: &mut Evaluator,
    cx: Context,
    lines: Option<&Lines>,
    on: Option<(Event, Each)>,
    check_everyone: Option<Scratch>,
) -> Result<Aftermath> {
    let (mut aftermath, cell, from) = (Aftermath::default(), ev.cell, ev.slips.trace.end());
    if let Some(lines) = lines {
        aftermath.run(ev, cx, TRUE, lines, check_everyone)?;
        aftermath.rolls_of_lines = ev.slips.trace.rolls(from);
    }
    for effect in on.into_iter().flat_map(|(event, each)| cell.effects_on(event, each)) {
        let fires = effect.when.as_ref().map_or(Ok(TRUE), |when| ev.truth(cx, when))?;
        let (assignments, raises) = (effect.assignments.iter().collect(), effect.raises.iter().collect());
        let lines = Lines { effect: Some(&effect.name), spends: None, assignments, raises };
        aftermath.run(ev, cx, fires, &lines, check_everyone)?;
    }
    Ok(aftermath)
}

impl Aftermath {
    fn run(
        &mut self,
        ev: &mut Evaluator,
        cx: Context,
        fires: Operand,
        lines: &Lines,
        flag: Option<Scratch>,
    ) -> Result<()> {
        let (cell, mut touched) = (ev.cell, Vec::new());
        ev.when(fires, |ev| {
            lines.effect.iter().for_each(|name| ev.audit_effect(&name.span));
            for raise in lines.raises.iter().filter(|raise| is_heard(cell, raise)) {
                self.raised.push(raised(ev, cx, fires, raise)?);
            }
            for change in apply(ev, cx, lines)? {
                match (ev.store.facts.about(change.property).out_reach, flag) {
                    (Some(Reach::Own), _) if change.who.picked_from.is_none() => touched.push(change.who),
                    (Some(_), Some(flag)) => {
                        let changed = ev.emit.code.binary(Binary::NotEqual, change.old, change.new);
                        self.flagged = true;
                        ev.set_where(changed, flag, |_| TRUE)?;
                    }
                    _ => {}
                }
            }
            Ok(())
        })?;
        for who in touched {
            match self.touched.iter_mut().find(|(known, _)| known.index == who.index) {
                Some((_, anywhere)) => *anywhere = ev.emit.code.or(*anywhere, fires),
                None => self.touched.push((who, fires)),
            }
        }
        Ok(())
    }
}

/// Whether a raised event can come to anything.
fn is_heard(cell: &Cell, Raise { event, .. }: &Raise) -> bool {
    cell.effects.iter().any(|effect| effect.on.text == event.text)
}

fn raised(
    ev: &mut Evaluator,
    cx: Context,
    condition: Operand,
    Raise { event, arguments, span }: &Raise,
) -> Result<Raised> {
    let event = match ev.cell.events.get_index_of(event.text.as_str()) {
        Some(place) => Raisable::Declared(place),
        None if arguments.len() == 1 => Raisable::Attack,
        None => Raisable::AimedAttack,
    };
    let argument = |expr: &Expr| match ev.role_value(cx, expr, false)? {
        fitting @ (Value::Holder(Holder { tier: Tier::Member, .. }) | Value::Never, _) => Ok(fitting),
        any if matches!(event, Raisable::Declared(_)) => Ok(any),
        (value, _) => Err(Diagnostic::meaning(
            &expr.span,
            format!("`attack` takes combatants, but this is {}", value.described()),
        )
        .fix("write it like `attack(attacker)` or `attack(defender, attacker)`")),
    };
    Ok(Raised {
        condition,
        event,
        arguments: arguments.iter().map(argument).collect::<Result<_>>()?,
        span: span.clone(),
    })
}

struct Change {
    property: Property,
    who: Holder,
    old: Operand,
    new: Operand,
}

/// Makes the assignments, which happen together.
fn apply(ev: &mut Evaluator, cx: Context, lines: &Lines) -> Result<Vec<Change>> {
    let mut changes: Vec<(Change, &Span)> = Vec::new();
    let mut before = Vec::new();
    let spent = lines.spends.into_iter().map(|spends| (spends, true));
    for (assignment, is_spent) in spent.chain(lines.assignments.iter().map(|&set| (set, false))) {
        let Some((property, who)) = target(ev, cx, assignment)? else { continue };
        let span = &assignment.value.span;
        let mut value = ev.value(cx, &assignment.value)?;
        if is_spent {
            // It is above 0, but only `max` tells the ranges so.
            let held = ev.emit.as_count(value, span)?;
            let held = ev.emit.code.binary(Binary::Max, held, Const(1));
            value = Value::whole(ev.emit.code.add(held, -1));
        }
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
    if let Some(name) = lines.effect {
        ev.announce(cx, LineKind::Change, || vec![Phrase::text(format!("effect {} fires", name.text))]);
    }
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

pub fn has_effects(ev: &Evaluator, on: Event) -> bool {
    ev.cell.effects.iter().any(|effect| effect.event() == on)
}
