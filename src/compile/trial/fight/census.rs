//! Counting a side's members by state, for the simulator, where they differ only in their group and in one number.
//!
//! Each state has a slot that holds how many are standing in it. A pick draws a slot, and puts one of that state in
//! hand; once an event has changed them, they are moved to their new slot. The slots are in order of preference, so that
//! the first that is not empty has the best targets. Either step costs the number of slots, however large the side.
//!
//! Any other code reaches the members' ordinary variables, which are out of date by then. `compile/hasten/census.rs`
//! looks for that in the finished model, and gives the census up if there is any.

use super::{
    members::Probe,
    ratings::Pick,
    referee::Referee,
    slots::{Census, MOST_SLOTS, hand},
};
use crate::{
    compile::{
        emit::{Builder, Emits, TRUE},
        evaluate::{Evaluator, Moment},
        value::{Fraction, Holder},
    },
    diagnostic::Result,
    model::{Binary, Lifetime, Op, Operand, Operand::Const, Range, Statement},
};

impl Referee<'_> {
    /// A census of a side, if one was asked for and is worth its slots.
    pub(super) fn census(&self, ev: &mut Evaluator, side: usize) -> Result<Option<Census>> {
        let Some(property) = ev.store.facts.censuses[side].as_ref().map(|asked| asked.property) else {
            return Ok(None);
        };
        let (groups, members) = (ev.store.roster.groups_on(side), ev.store.roster.sides[side].members.clone());
        let anyone = Holder::member(Const(members.start.into()), groups.clone());
        let (_, starting) = ev.variable_for(self.cx, property.of(&anyone, self.span))?;
        let (mut values, mut bounds, any) = (starting, starting, ev.store.facts.rely_on(property).range());
        let are_out = |ev: &mut Evaluator, values: Range| {
            let out = Probe::over(ev, &groups, |ev, who| {
                let value = Operand::Reg(ev.emit.code.register(values));
                ev.store.hands[side] = Some(hand(&mut ev.emit.code, who.index, (property, values), [value, Const(0)]));
                self.at(Moment::Step).is_out(ev, who).map(Fraction::whole)
            });
            out.map(|out| out.answer.numerator == TRUE)
        };
        if let Some(steps) =
            first_step(|steps| are_out(ev, Range::new(any.low, starting.low.saturating_sub(steps + 1).max(any.low))))?
        {
            (values.low, bounds.low) = (starting.low.saturating_sub(steps), any.low);
        }
        if let Some(steps) = first_step(|steps| {
            are_out(ev, Range::new(starting.high.saturating_add(steps + 1).min(any.high), any.high))
        })? {
            (values.high, bounds.high) = (starting.high.saturating_add(steps), any.high);
        }
        ev.store.hands[side] = None;
        let slots = values.size().saturating_mul(groups.len() as u64);
        if slots > MOST_SLOTS as u64 {
            ev.store.facts.give_up_census(side);
            return Ok(None);
        }
        ev.store.census_bounds[side] = Some((property, bounds));
        let mut counts = || ev.emit.code.variable(slots as u32, Range::new(0, members.len() as i64), Lifetime::Trial);
        Ok(Some(Census { side, property, values, bounds, counts: counts(), totals: counts() }))
    }

    /// Counts those who are standing as the first round is about to begin.
    pub(super) fn take_census(&self, ev: &mut Evaluator, census: Census) -> Result<()> {
        let layout = census.layout(ev);
        for variable in [census.counts, census.totals] {
            ev.for_each(0..layout.states.len() as u32, |ev, slot| {
                ev.emit.code.store(variable, slot, Const(0));
                Ok(())
            })?;
        }
        for (place, &group) in layout.groups.iter().enumerate() {
            ev.for_each(ev.store.roster.groups[group].members.clone(), |ev, index| {
                let who = Holder::member(index, [group]);
                let standing = self.standing(ev, &who)?;
                ev.when(standing, |ev| {
                    let value = ev.load(self.cx, census.property.of(&who, self.span))?;
                    let slot = census.slot(&mut ev.emit.code, &layout, Const(place as i64), value);
                    census.add(&mut ev.emit.code, &layout, slot, Const(1));
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    /// [`Self::with_picked`] for a side that has a census.
    pub(super) fn with_counted(
        &self,
        ev: &mut Evaluator,
        census: Census,
        pick: Pick,
        write: impl FnOnce(&mut Evaluator, &Holder) -> Result<()>,
    ) -> Result<()> {
        let has_preference = pick.preference(ev)?.is_some();
        if has_preference {
            let preferences = census.preferences(ev, pick)?;
            ev.store.facts.learn_preferences(census.side, preferences);
        }
        if census.has_too_many_slots(ev) {
            ev.store.facts.give_up_census(census.side);
        }
        let (layout, standing) = (census.layout(ev), ev.standing_count(self.cx, census.side, self.span)?);
        let (within, code) = (0..layout.states.len() as u32, &mut ev.emit.code);
        let among =
            |code: &mut Builder, variable, rank| code.search(Op::Among { variable, within: within.clone(), rank });
        let (mut anyone, mut best) = (code.positive(standing), None);
        if has_preference {
            let first = among(code, if layout.has_ties() { census.totals } else { census.counts }, Const(1));
            let can_be_picked = code.binary(Binary::Less, first, Const(layout.levels() as i64));
            (anyone, best) = (code.and(anyone, can_be_picked), Some(first));
        }
        ev.when(anyone, |ev| {
            let code = &mut ev.emit.code;
            let slot = match best {
                Some(slot) if !layout.has_ties() => slot,
                _ => {
                    let tied = best.map_or(standing, |best| code.load(census.totals, best));
                    let rank = code.one_of(tied);
                    among(code, census.counts, rank)
                }
            };
            let value = code.lookup(layout.states.iter().map(|&state| census.value(state)), slot);
            let first_member =
                |state: &usize| ev.store.roster.groups[layout.groups[state / census.width()]].members.start;
            let member = code.lookup(layout.states.iter().map(first_member).map(i64::from), slot);
            let index =
                code.register(Range::of_indices(&ev.store.roster.sides[census.side].members).unwrap_or(Range::ALL));
            code.push(Statement::Let(index, Op::Select(TRUE, member, member)));
            let index = Operand::Reg(index);
            ev.store.hands[census.side] = Some(hand(code, index, (census.property, census.bounds), [value, slot]));
            write(ev, &Holder::member(index, layout.groups))
        })
    }

    /// Moves one who may have changed, if they are in hand, to the slot for what they now are.
    pub(super) fn count_again(&self, ev: &mut Evaluator, who: &Holder, stands: Operand) -> Result<()> {
        let Some((side, hand)) = ev.store.hand_of(who) else { return Ok(()) };
        let Some(census) = self.censuses[side] else { return Ok(()) };
        let (layout, code) = (census.layout(ev), &mut ev.emit.code);
        let (old, value) = (code.get(hand.slot), code.get(hand.value));
        let old = code.clamp(old, Range::new(0, layout.states.len() as i64 - 1));
        let group = code.lookup(layout.states.iter().map(|state| (state / census.width()) as i64), old);
        let new = census.slot(code, &layout, group, value);
        census.add(code, &layout, old, Const(-1));
        census.add(code, &layout, new, stands);
        code.set(hand.slot, new);
        Ok(())
    }
}

/// The fewest steps, up to the most slots, for which a test holds that then goes on holding.
fn first_step(mut holds: impl FnMut(i64) -> Result<bool>) -> Result<Option<i64>> {
    let mut found = None;
    for steps in [0, MOST_SLOTS as i64].into_iter().chain((1..MOST_SLOTS as i64).rev()) {
        match (holds(steps)?, steps) {
            (true, 0) => return Ok(Some(0)),
            (true, _) => found = Some(steps),
            (false, 0) => {}
            (false, _) => break,
        }
    }
    Ok(found)
}
