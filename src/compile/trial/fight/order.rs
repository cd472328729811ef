//! Initiative, and the order of turns when each side acts as one.
//!
//! Trials run side by side, and differ in who leads. Three passes cover both orders: the lighter side where it
//! leads, the heavier side, and the lighter where it follows.

use super::{
    members::{Probe, Specialise, for_members, scratch_for_members},
    queue::Queue,
    referee::Referee,
    weights::{lighter_side, weighing},
};
use crate::{
    compile::{
        emit::{Emits, Emitter, FALSE, Phrase, TRUE},
        evaluate::Evaluator,
        script::LineKind,
        value::{Fraction, Holder, Tier, Value},
    },
    diagnostic::Result,
    model::{Binary, Operand, Operand::Const, Range, VariableId},
    syntax::{Arithmetic, FightFunction},
};

/// The ranks that have come up before either side acts, and when nobody is left waiting.
const BEFORE_BOTH: Operand = Const(2);
const AFTER_BOTH: Operand = Const(0);

pub enum Order {
    /// When each side acts.
    BySide([Fraction; 2]),
    ByCombatant(Queue),
}

impl Referee<'_> {
    pub(super) fn roll_initiative(&self, ev: &mut Evaluator) -> Result<Order> {
        let (mut values, mut shared) = ([Fraction::ZERO; 2], true);
        for (side, value) in values.iter_mut().enumerate() {
            *value = self.initiative(ev, FightFunction::SideInitiative, &Holder::fixed(Tier::Side, side))?;
            let groups = ev.store.roster.groups_on(side);
            if ev.store.roster.sides[side].members.len() > 1 {
                let ask = |ev: &mut Evaluator, who: &Holder| self.ask_initiative(ev, FightFunction::Initiative, who);
                shared &= Probe::over(ev, &groups, ask)?.constant().is_some();
            }
        }
        if !shared {
            return Ok(Order::ByCombatant(self.queue_up(ev, values)?));
        }
        for (side, value) in values.iter_mut().enumerate() {
            let Some(&group) = ev.store.roster.groups_on(side).first() else { continue };
            let first = ev.store.roster.first_member(group);
            let own = match ev.store.roster.alone_on(side) {
                Some(alone) => self.own_initiative(ev, &alone)?,
                None => self.ask_initiative(ev, FightFunction::Initiative, &first)?,
            };
            *value = ev.emit.arithmetic(Arithmetic::Add, *value, own, self.span);
        }
        if ev.store.facts.waiting_is_read {
            for side in 0..2 {
                let rank = self.rank(ev, values, side);
                self.note_initiative(ev, Some(&Holder::fixed(Tier::Side, side)), rank)?;
            }
            self.note_initiative(ev, None, BEFORE_BOTH)?;
        }
        Ok(Order::BySide(values))
    }

    /// A combatant's own part of their initiative; 0 if they are not standing.
    pub(super) fn own_initiative(&self, ev: &mut Evaluator, who: &Holder) -> Result<Fraction> {
        let standing = self.standing(ev, who)?;
        let rolled = ev.guarded(standing, |ev| self.initiative(ev, FightFunction::Initiative, who))?;
        ev.emit.select_number(standing, rolled.unwrap_or(Fraction::ZERO), Fraction::ZERO, self.span)
    }

    fn ask_initiative(&self, ev: &mut Evaluator, function: FightFunction, who: &Holder) -> Result<Fraction> {
        ev.ask(self.cx, function, &[who], Emitter::as_number)
    }

    fn initiative(&self, ev: &mut Evaluator, function: FightFunction, who: &Holder) -> Result<Fraction> {
        let value = self.ask_initiative(ev, function, who)?;
        if value != Fraction::ZERO || (who.tier == Tier::Side && ev.cell.definitions.contains_key(function.name())) {
            ev.announce(self.cx, LineKind::Action, || {
                vec![Phrase::text("initiative of "), who.into(), Phrase::text(": "), Value::Number(value).into()]
            });
        }
        Ok(value)
    }

    pub(super) fn take_turns(&self, ev: &mut Evaluator, order: Order) -> Result<()> {
        match order {
            Order::BySide(values) => self.turns_by_side(ev, values),
            Order::ByCombatant(queue) => self.turns_from_queue(ev, &queue),
        }
    }

    /// What a chooser knows of the order of play before any tie is tossed for.
    pub(super) fn lead_so_far(&self, ev: &mut Evaluator, order: &Order) -> Vec<(String, Value)> {
        let &Order::BySide([first, second]) = order else { return Vec::new() };
        let leads = ev.emit.compare_numbers(Binary::Less, second, first, self.span);
        let tied = ev.emit.compare_numbers(Binary::Equal, second, first, self.span);
        order_of_play(ev, leads, tied)
    }

    fn turns_by_side(&self, ev: &mut Evaluator, values: [Fraction; 2]) -> Result<()> {
        let light = lighter_side(ev);
        let heavy = 1 - light;
        let ahead = ev.emit.compare_numbers(Binary::Less, values[heavy], values[light], self.span);
        let tied = ev.emit.compare_numbers(Binary::Equal, values[heavy], values[light], self.span);
        let wins_toss = ev.and_then(tied, |ev| Ok(ev.emit.code.toss()))?;
        let leads = ev.emit.code.or(ahead, wins_toss);
        let begin = |ev: &mut Evaluator, side| {
            if !ev.store.facts.waiting_is_read {
                return Ok(());
            }
            let rank = self.rank(ev, values, side);
            self.note_initiative(ev, None, rank)
        };
        if ev.store.facts.counts_members || (0..2).any(|side| self.has_like_groups(ev, side)) {
            self.turns_by_tally(ev, (light, leads, tied), begin)?;
            return self.note_initiative(ev, None, AFTER_BOTH);
        }
        let (follows, untied) = (ev.emit.code.not(leads), ev.emit.code.not(tied));
        // Those who act on a tie are those who were standing before either side did.
        let flags = scratch_for_members(ev, Range::TRUTH);
        let mut counts = [Const(0); 2];
        for side in [light, heavy].into_iter().filter(|&side| side == light || tied != FALSE) {
            counts[side] = self.note_who_is_ready(ev, flags, side)?;
        }
        let at_first = self.turns_go_on(ev)?;
        // `afresh`: the side has a number of its own, so who is ready is noted again. On a tie, the earlier note holds.
        for (side, acts, afresh) in [(light, leads, FALSE), (heavy, TRUE, untied), (light, follows, untied)] {
            let by_now = self.turns_go_on(ev)?;
            let goes_on = ev.emit.code.select(afresh, by_now, at_first);
            let acts = ev.emit.code.and(acts, goes_on);
            ev.when(acts, |ev| {
                let count = ev.guarded(afresh, |ev| self.note_who_is_ready(ev, flags, side))?;
                let count = ev.emit.code.select(afresh, count.unwrap_or(counts[side]), counts[side]);
                begin(ev, side)?;
                let known = |ev: &mut Evaluator| {
                    let first_leads = ev.emit.code.known(if light == 0 { leads } else { follows });
                    order_of_play(ev, first_leads, tied)
                };
                ev.in_situation(known, |ev| weighing(ev, side, |ev| self.turns_of_side(ev, side, flags, count)))
            })?;
        }
        self.note_initiative(ev, None, AFTER_BOTH)
    }

    /// What is kept of a side's initiative: 0 if it follows, and otherwise 1.
    fn rank(&self, ev: &mut Evaluator, values: [Fraction; 2], side: usize) -> Operand {
        ev.emit.compare_numbers(Binary::AtMost, values[1 - side], values[side], self.span)
    }

    /// Flags those of a side who are standing, and gives their number.
    fn note_who_is_ready(&self, ev: &mut Evaluator, flags: VariableId, side: usize) -> Result<Operand> {
        if !interchangeable(ev, side) {
            for_members(ev, &ev.store.roster.groups_on(side), Specialise::Sparingly, |ev, who| {
                let standing = self.standing(ev, who)?;
                ev.emit.code.store(flags, who.index, standing);
                Ok(())
            })?;
        }
        ev.standing_count(self.cx, side, self.span)
    }

    fn turns_of_side(&self, ev: &mut Evaluator, side: usize, flags: VariableId, count: Operand) -> Result<()> {
        let groups = ev.store.roster.groups_on(side);
        if !interchangeable(ev, side) {
            return for_members(ev, &groups, Specialise::Freely, |ev, who| {
                let acts = ev.emit.code.load(flags, who.index);
                ev.when(acts, |ev| self.turn(ev, who, side))
            });
        }
        let members = ev.store.roster.sides[side].members.clone();
        let count = ev.emit.code.binary(Binary::Min, count, Const(members.len() as i64));
        ev.repeat(members.start.into(), count, |ev, index| {
            self.turn(ev, &Holder::member(index, groups), side)?;
            if ev.emit.code.block_may_depend_on(index) {
                ev.store.facts.learn_turns_differ(side);
            }
            Ok(())
        })
    }
}

/// Whether the first side `leads`, and whether the two are `tied`, with their names.
fn order_of_play(ev: &Evaluator, leads: Operand, tied: Operand) -> Vec<(String, Value)> {
    let first = ev.store.roster.sides[0].name;
    vec![(format!("{first} acting first"), Value::Truth(leads)), ("initiative tied".into(), Value::Truth(tied))]
}

/// Whether a side's turns are all alike, so that it matters only how many are ready to act.
fn interchangeable(ev: &Evaluator, side: usize) -> bool {
    let many_of_a_kind = ev.store.roster.groups_on(side).len() == 1 && ev.store.roster.alone_on(side).is_none();
    many_of_a_kind && !ev.store.facts.turns_differ[side]
}
