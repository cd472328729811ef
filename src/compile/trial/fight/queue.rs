//! The order of turns when combatants have initiatives of their own.
//!
//! Each side is sorted by a key that packs a combatant's initiative above their place in the list. The two sorted
//! queues are then merged one turn at a time, so a round costs a sort and as many steps as there are combatants,
//! however many initiative values there may be.

use super::{
    members::{Specialise, for_members, scratch_for_members},
    referee::{Clock, Referee},
};
use crate::{
    compile::{
        emit::{Builder, Emits, FALSE, TRUE},
        evaluate::Evaluator,
        value::{Fraction, Holder, Tier},
    },
    diagnostic::{Diagnostic, Result},
    model::{Binary, Operand, Operand::Const, Range, VariableId},
    syntax::Arithmetic,
};

/// In a longer queue it pays to leave out the fallen.
const SHORT: u32 = 24;

pub struct Queue {
    /// Each side's elements hold its keys, highest first.
    keys: VariableId,
    /// What the initiative is multiplied by in a key: a power of two, so that unpacking is cheap.
    stride: i64,
    /// How many of each side's keys count.
    lengths: [Operand; 2],
}

/// The next in one side's queue.
struct Head {
    waiting: Operand,
    position: Operand,
    key: Operand,
    initiative: Operand,
}

impl Referee<'_> {
    pub(super) fn queue_up(&self, ev: &mut Evaluator, side_values: [Fraction; 2]) -> Result<Queue> {
        let stride = i64::from(ev.store.roster.len(Tier::Member).next_power_of_two());
        let (keys, mut range) = (scratch_for_members(ev, Range::only(0)), None::<Range>);
        for (side, &side_value) in side_values.iter().enumerate() {
            for_members(ev, &ev.store.roster.groups_on(side), Specialise::Freely, |ev, who| {
                let own = self.own_initiative(ev, who)?;
                let Fraction { numerator, denominator } =
                    ev.emit.arithmetic(Arithmetic::Add, side_value, own, self.span);
                // Fractions are all put over one denominator, and then only their numerators matter.
                let common = denominator.constant().and_then(|denominator| {
                    Some(ev.store.facts.learn_initiative_denominator(denominator)? / denominator)
                });
                let scale = common.and_then(|common| common.checked_mul(stride)).ok_or_else(|| {
                    Diagnostic::meaning(
                        self.span,
                        "combatants cannot be put in order by fractions whose divisor varies",
                    )
                    .fix("have `initiative` give a whole number, as in `round(100 * a / b)`")
                })?;
                let scaled = ev.emit.checked(Binary::Multiply, numerator, Const(scale), self.span);
                let earliness = ev.emit.code.binary(Binary::Subtract, Const(stride - 1), who.index);
                let key = ev.emit.code.binary(Binary::Add, scaled, earliness);
                let bounds = ev.emit.code.range(key);
                range = Some(range.map_or(bounds, |range| range.union(bounds)));
                ev.emit.spring_traps();
                ev.emit.code.store(keys, who.index, key);
                let initiative = ev.emit.code.binary(Binary::Divide, key, Const(stride));
                self.note_initiative(ev, Some(who), initiative)
            })?;
        }
        ev.emit.code.set_variable_range(keys, range.unwrap_or(Range::only(0)));
        self.note_initiative(
            ev,
            None,
            Const(range.map_or(0, |range| range.high.div_euclid(stride)).saturating_add(1)),
        )?;
        let is_long = ev.store.roster.len(Tier::Member) > SHORT && !ev.store.facts.counts_members;
        let mut lengths = [0, 1].map(|side| Const(ev.store.roster.sides[side].members.len() as i64));
        for (side, length) in lengths.iter_mut().enumerate() {
            let members = ev.store.roster.sides[side].members.clone();
            if let Some(range) = range.filter(|range| is_long && !range.is_unbounded()) {
                for_members(ev, &ev.store.roster.groups_on(side), Specialise::Sparingly, |ev, who| {
                    let standing = self.standing(ev, who)?;
                    let has_fallen = ev.emit.code.not(standing);
                    ev.when(has_fallen, |ev| {
                        ev.emit.code.store(keys, who.index, Const(range.low));
                        Ok(())
                    })
                })?;
                let standing = ev.standing_count(self.cx, side, self.span)?;
                *length = ev.emit.code.binary(Binary::Min, standing, *length);
            }
            if members.len() > 1 {
                ev.emit.code.sort(keys, members);
            }
        }
        Ok(Queue { keys, stride, lengths })
    }

    pub(super) fn turns_from_queue(&self, ev: &mut Evaluator, queue: &Queue) -> Result<()> {
        let turns = i64::from(ev.store.roster.len(Tier::Member));
        let times = Range::new(0, turns);
        let acts_until = scratch_for_members(ev, times);
        for_members(ev, &ev.store.roster.all_groups(), Specialise::Sparingly, |ev, who| {
            let standing = self.standing(ev, who)?;
            let until = ev.emit.code.select(standing, Const(turns), Const(0));
            ev.emit.code.store(acts_until, who.index, until);
            Ok(())
        })?;
        let initiatives = Binary::Divide.range(ev.emit.code.variable_range(queue.keys), Range::only(queue.stride));
        let first_side = ev.store.roster.sides[0].members.len() as i64;
        let [taken, time, resolving, first_side_first, went_on] =
            [Range::new(0, first_side), times, initiatives.union(Range::only(0)), Range::TRUTH, Range::TRUTH]
                .map(|range| ev.emit.code.scratch_from(0, range));
        let length = ev.emit.code.binary(Binary::Add, queue.lengths[0], queue.lengths[1]);
        ev.repeat(1, length, |ev, turn| {
            // Every turn is taken from one queue or the other, so one count places both heads.
            let from_first = ev.emit.code.get(taken);
            let earlier_turns = ev.emit.code.add(turn, first_side - 1);
            let in_second = ev.emit.code.binary(Binary::Subtract, earlier_turns, from_first);
            let [a, b] = [head(ev, queue, 0, from_first), head(ev, queue, 1, in_second)];
            let code = &mut ev.emit.code;
            let (both, level) =
                (code.and(a.waiting, b.waiting), code.binary(Binary::Equal, a.initiative, b.initiative));
            let (tied, higher) = (code.and(both, level), code.binary(Binary::Less, b.initiative, a.initiative));
            let ahead = code.select(both, higher, a.waiting);
            let value = code.select(ahead, a.initiative, b.initiative);
            let (previous, then) = (code.get(resolving), code.get(time));
            let (differs, opening) = (code.binary(Binary::NotEqual, value, previous), code.equals(turn, 1));
            let new_value = code.or(differs, opening);
            let now = code.select(new_value, turn, then);
            code.set(resolving, value);
            code.set(time, now);
            let new_tie = code.and(new_value, tied);
            ev.set_where(new_tie, first_side_first, Builder::toss)?;
            self.note_initiative(ev, None, value)?;
            let coin = ev.emit.code.get(first_side_first);
            let first_acts = ev.emit.code.select(tied, coin, ahead);
            let advanced = ev.emit.code.binary(Binary::Add, a.position, first_acts);
            ev.emit.code.set(taken, advanced);
            let mut goes_on = self.turns_go_on(ev)?;
            if goes_on != TRUE {
                let before = ev.emit.code.get(went_on);
                goes_on = ev.emit.code.select(new_value, goes_on, before);
                ev.emit.code.set(went_on, goes_on);
            }
            let timed = Referee { clock: Some(Clock { now, acts_until }), ..*self };
            for (side, head, acts) in [(0, a, first_acts), (1, b, ev.emit.code.not(first_acts))] {
                ev.when(acts, |ev| {
                    let Some(who) = member_keyed(ev, queue, side, head.key) else { return Ok(()) };
                    let until = ev.emit.code.load(acts_until, who.index);
                    let in_time = ev.emit.code.binary(Binary::AtMost, now, until);
                    let in_time = ev.emit.code.and(in_time, goes_on);
                    ev.when(in_time, |ev| timed.turn(ev, &who, side))
                })?;
            }
            Ok(())
        })?;
        self.note_initiative(ev, None, Const(initiatives.low.min(0)))
    }
}

fn head(ev: &mut Evaluator, queue: &Queue, side: usize, position: Operand) -> Head {
    let members = ev.store.roster.sides[side].members.clone();
    let Some(within) = Range::of_indices(&members) else {
        return Head { waiting: FALSE, position, key: TRUE, initiative: Const(0) };
    };
    let last = ev.emit.code.add(queue.lengths[side], within.low - 1);
    let waiting = ev.emit.code.binary(Binary::AtMost, position, last);
    let index = ev.emit.code.clamp(position, within);
    let key = ev.emit.code.load(queue.keys, index);
    Head { waiting, position, key, initiative: ev.emit.code.binary(Binary::Divide, key, Const(queue.stride)) }
}

fn member_keyed(ev: &mut Evaluator, queue: &Queue, side: usize, key: Operand) -> Option<Holder> {
    let within = Range::of_indices(&ev.store.roster.sides[side].members)?;
    let earliness = ev.emit.code.binary(Binary::Remainder, key, Const(queue.stride));
    let index = ev.emit.code.binary(Binary::Subtract, Const(queue.stride - 1), earliness);
    Some(Holder::member(ev.emit.code.clamp(index, within), ev.store.roster.groups_on(side)))
}
