//! Events that raise others.
//!
//! Raised events run depth first, in the order raised. Each is written out where it is raised, so that its roles
//! are ordinary values, unless it can lead back to itself or is raised by an `out` effect. Then it is deferred: it
//! goes on the backlog, as does all that must come after it, and one loop at the end of the cause runs what waits there.

use super::{
    backlog::{Backlog, Raised},
    effects::{Aftermath, Lines, run_effects},
};
use crate::{
    compile::{
        emit::{Emits, Phrase, Scratch},
        evaluate::{Binding, Context, Evaluator},
        script::LineKind,
        slips::NamedRoll,
        store::Raisable,
        value::{Holder, Value},
    },
    diagnostic::{Result, Span},
    model::{Operand, Operand::Const},
    scenario::{DeclaredEvent, Each, Event},
    syntax::BuiltinName,
};

/// The most events that are written out in place for one cause. Further ones are deferred, which bounds the code.
const MOST_IN_PLACE: usize = 64;

/// Writes one attack, by the first on the second.
pub type Attack<'w> = &'w mut dyn FnMut(&mut Evaluator, &Holder, &Holder) -> Result<()>;

/// What events do differently in a repeat and in a fight.
pub trait Arena {
    fn context(&self) -> Context<'static>;

    /// The flag to set when anyone at all may be out.
    fn check_everyone(&self) -> Option<Scratch> {
        None
    }

    /// Takes out whoever is out after an event. One combatant may be known to have been standing.
    fn settle(&self, _: &mut Evaluator, _: &mut Backlog, _: &Aftermath, _standing: Option<&Holder>) -> Result<()> {
        Ok(())
    }

    /// Makes the attack that is raised at `span`, where it can be made.
    fn aim(
        &self,
        ev: &mut Evaluator,
        attacker: &Holder,
        defender: Option<&Holder>,
        span: &Span,
        attack: Attack,
    ) -> Result<()>;
}

/// One event that is about to run.
#[derive(Clone, Copy)]
pub struct Occasion<'o> {
    pub cx: Context<'o>,
    /// An action's own lines, which come before the effects.
    pub lines: Option<&'o Lines<'o>>,
    pub on: Option<(Event<'o>, Each)>,
    /// One who is known to be standing.
    pub standing: Option<&'o Holder>,
}

impl<'o> Occasion<'o> {
    pub fn of(cx: Context<'o>, event: Event<'o>, each: Each) -> Self {
        Self { cx, lines: None, on: Some((event, each)), standing: None }
    }

    /// Runs it as a cause of its own, and gives the rolled names that its `lines` read.
    pub fn run(self, arena: &dyn Arena, ev: &mut Evaluator) -> Result<Vec<NamedRoll>> {
        Cause::run(arena, ev, |ev, cause| cause.happen(ev, self))
    }
}

/// An event that nothing raised, with all that it leads to.
pub struct Cause<'c> {
    arena: &'c dyn Arena,
    pub backlog: Backlog,
    /// The raised events that are being written out, outermost first.
    path: Vec<Raisable>,
    in_place: usize,
}

impl<'c> Cause<'c> {
    pub fn run<T>(
        arena: &'c dyn Arena,
        ev: &mut Evaluator,
        write: impl FnOnce(&mut Evaluator, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut cause = Self { arena, backlog: Backlog::new(ev), path: Vec::new(), in_place: 0 };
        let result = write(ev, &mut cause)?;
        cause.drain(ev)?;
        Ok(result)
    }

    pub fn attack(&mut self, ev: &mut Evaluator, attacker: &Holder, defender: &Holder, number: Operand) -> Result<()> {
        let cx = self.arena.context();
        ev.announce(cx, LineKind::Action, || vec![attacker.into(), Phrase::text(" attacks "), defender.into()]);
        let roles = &[
            Binding::builtin(BuiltinName::Attacker.name(), Value::Holder(attacker.clone())),
            Binding::builtin(BuiltinName::Defender.name(), Value::Holder(defender.clone())),
            Binding::builtin(BuiltinName::AttackNumber.name(), Value::whole(number)),
        ];
        let occasion = Occasion::of(Context { roles, ..cx }, Event::Attack, Each::Once);
        self.happen(ev, Occasion { standing: Some(defender), ..occasion }).map(drop)
    }

    fn happen(&mut self, ev: &mut Evaluator, Occasion { cx, lines, on, standing }: Occasion) -> Result<Vec<NamedRoll>> {
        let arena = self.arena;
        let Aftermath { raised, rolls_of_lines, .. } = ev.event(cx, |ev| {
            let aftermath = run_effects(ev, cx, lines, on, arena.check_everyone())?;
            self.backlog.in_order(ev, |ev, backlog| arena.settle(ev, backlog, &aftermath, standing))?;
            Ok(aftermath)
        })?;
        let is_deferred = |raised: &Raised| {
            ev.store.facts.deferred.contains(&raised.event)
                || self.path.contains(&raised.event)
                || self.in_place > MOST_IN_PLACE
        };
        let (in_place, deferred) = raised.split_at(raised.iter().position(is_deferred).unwrap_or(raised.len()));
        self.backlog.defer(ev, deferred)?;
        for (place, next) in in_place.iter().enumerate() {
            let before = self.backlog.additions;
            self.in_place += 1;
            let is_ahead_of_rolls = raised[place + 1..].iter().flat_map(|later| &later.arguments).any(|it| it.1);
            ev.when(next.condition, |ev| self.perform_ahead(ev, next, is_ahead_of_rolls))?;
            // What was raised after it would run ahead of what it deferred, so the next pass defers it too.
            if self.backlog.additions > before {
                ev.store.facts.learn_deferred(next.event);
            }
        }
        Ok(rolls_of_lines)
    }

    /// Performs an event ahead of others, which may hold rolls that a choice then knows.
    fn perform_ahead(&mut self, ev: &mut Evaluator, raised: &Raised, of_rolls: bool) -> Result<()> {
        let outer = ev.choosing.sees_waiting_rolls;
        ev.choosing.sees_waiting_rolls |= of_rolls;
        self.perform(ev, raised)?;
        ev.choosing.sees_waiting_rolls = outer;
        Ok(())
    }

    fn perform(&mut self, ev: &mut Evaluator, Raised { event, arguments, span, .. }: &Raised) -> Result<()> {
        let (arena, cx) = (self.arena, self.arena.context());
        self.path.push(*event);
        if let Raisable::Declared(event) = *event {
            let DeclaredEvent { name, roles } = ev.cell.events[event];
            let bind = |(role, (value, rolled)): (_, &(Value, bool))| Binding {
                rolled: *rolled,
                ..Binding::new(role, value.clone())
            };
            let roles = &Vec::from_iter(roles.iter().zip(arguments).map(bind));
            // A story leaves out an event on which no effect can fire.
            let (told, fired) = (Context { silent: !ev.store.facts.heard.contains(&event), ..cx }, ev.effects_written);
            ev.announce(told, LineKind::Action, || {
                let each = roles.iter().enumerate().flat_map(|(place, role)| {
                    [
                        Phrase::text(format!("{} {} ", if place == 0 { ":" } else { "," }, role.name)),
                        role.value.clone().into(),
                    ]
                });
                [Phrase::text(&name.text)].into_iter().chain(each).collect()
            });
            self.happen(ev, Occasion::of(Context { roles, ..cx }, Event::Named(&name.text), Each::Once))?;
            if ev.narrating(cx) && ev.effects_written > fired {
                ev.store.facts.learn_heard(event);
            }
        } else if let [(Value::Holder(attacker), _), others @ ..] = &arguments[..] {
            let defender = if let [(Value::Holder(defender), _)] = others { Some(defender) } else { None };
            // An argument that is no combatant has already failed.
            if defender.is_some() || others.is_empty() {
                arena.aim(ev, attacker, defender, span, &mut |ev, a, b| self.attack(ev, a, b, Const(0)))?;
            }
        }
        self.path.pop();
        Ok(())
    }

    /// Runs what waits in the backlog, until nothing does.
    fn drain(&mut self, ev: &mut Evaluator) -> Result<()> {
        let Some(draining) = self.backlog.start_draining(ev) else { return Ok(()) };
        ev.repeat_while(draining.goes_on, |ev| {
            let top = self.backlog.pop(ev, draining);
            // Running one kind of event may show that another can be waiting too.
            let mut kind = 0;
            while let Some((condition, event)) = self.backlog.is_kind(ev, top, kind) {
                ev.when(condition, |ev| {
                    let raised = self.backlog.take(ev, top, event);
                    let of_rolls = self.backlog.may_keep_rolls(ev);
                    self.perform_ahead(ev, &raised, of_rolls)
                })?;
                kind += 1;
            }
            self.backlog.note_whether_any_wait(ev, draining);
            Ok(())
        })
    }
}
