//! One step of a repeat.

use super::events::{Arena, Attack, Cause, Occasion};
use crate::{
    compile::{
        emit::{Emits, Emitter, Phrase},
        evaluate::{Context, Evaluator, Moment},
        script::LineKind,
        value::Holder,
    },
    diagnostic::{Diagnostic, Result, Span},
    model::Operand::Const,
    scenario::{Each, Event, Repeat},
    syntax::{BuiltinName, FightFunction},
};

/// Nobody is ever out, and there are no sides to pick a target from.
struct Repeating;

impl Arena for Repeating {
    fn context(&self) -> Context<'static> {
        Context::at(Moment::Step)
    }

    fn aim(
        &self,
        ev: &mut Evaluator,
        attacker: &Holder,
        defender: Option<&Holder>,
        span: &Span,
        attack: Attack,
    ) -> Result<()> {
        let unaimed = || {
            Diagnostic::meaning(span, "only in a `[fight]` does an attacker pick a target")
                .fix("say whom it attacks, as in `attack(attacker, defender)`")
        };
        let defender = defender.ok_or_else(unaimed)?;
        let can_act = ev.ask(self.context(), FightFunction::CanAct, &[attacker], Emitter::as_truth)?;
        ev.when(can_act, |ev| attack(ev, attacker, defender))
    }
}

pub fn step(ev: &mut Evaluator, repeat: &Repeat) -> Result<()> {
    let cx = Repeating.context();
    let number = ev.round(cx, &repeat.span)?;
    ev.announce(cx, LineKind::Heading, || vec![Phrase::text("Step "), number.into()]);
    let named =
        |name: BuiltinName| ev.store.roster.group_named(name.name()).map(|group| ev.store.roster.first_member(group));
    match (repeat.each, named(BuiltinName::Attacker), named(BuiltinName::Defender)) {
        (Event::Attack, Some(attacker), Some(defender)) => {
            Cause::run(&Repeating, ev, |ev, cause| cause.attack(ev, &attacker, &defender, Const(1)))
        }
        _ => Occasion::of(cx, repeat.each, Each::Once).run(&Repeating, ev).map(drop),
    }
}
