//! Bringing up the next in line when one of a side's first few falls.
//!
//! All who are listed before a front's `Rear` are in it. That only moves on, so a whole fight costs one pass over the side.

use super::referee::Referee;
use crate::{
    compile::{
        emit::{Emits, TRUE},
        evaluate::Evaluator,
        store::Property,
        value::{Holder, Tier},
    },
    diagnostic::Result,
    model::{Binary, Operand, Operand::Const, Range},
};

impl Referee<'_> {
    pub(super) fn close_ranks(&self, ev: &mut Evaluator, fallen: &Holder, side: usize) -> Result<()> {
        let Some(members) = Range::of_indices(&ev.store.roster.sides[side].members) else { return Ok(()) };
        let (whole_side, groups) = (Holder::fixed(Tier::Side, side), ev.store.roster.groups_on(side));
        for depth in ev.store.facts.fronts[side].clone() {
            let (in_front, rear) = (Property::InFront(depth), Property::Rear(depth).of(&whole_side, self.span));
            let (has_gap, reserves) =
                (ev.emit.code.scratch(Range::TRUTH), Range::new(members.low + depth, members.high));
            let note_gap = |ev: &mut Evaluator, is_open: Operand| {
                let next = ev.read_operand(self.cx, rear)?;
                let any_is_left = ev.emit.code.binary(Binary::AtMost, next, Const(members.high));
                let can_be_filled = ev.emit.code.and(is_open, any_is_left);
                ev.emit.code.set(has_gap, can_be_filled);
                Ok(())
            };
            let was_in_front = ev.read_operand(self.cx, in_front.of(fallen, self.span))?;
            note_gap(ev, was_in_front)?;
            ev.repeat_while(has_gap, |ev| {
                let index = ev.read_operand(self.cx, rear)?;
                let next = Holder::member(ev.emit.code.clamp(index, reserves), groups.clone());
                let (was_there, stands) =
                    (ev.read_operand(self.cx, in_front.of(&next, self.span))?, self.standing(ev, &next)?);
                ev.write(self.cx, in_front.of(&next, self.span), TRUE, None)?;
                let after = ev.emit.code.add(next.index, 1);
                ev.write(self.cx, rear, after, Some(Range::new(reserves.low, members.high + 1)))?;
                let is_still_open = ev.emit.code.binary(Binary::AtMost, stands, was_there);
                note_gap(ev, is_still_open)
            })?;
        }
        Ok(())
    }
}
