//! The slots of a census: one for each state that a standing member can be in, in order of preference as a target.

use std::collections::BTreeSet;

use num_rational::Rational64;

use super::{members::Probe, ratings::Pick};
use crate::{
    arrange::Arrange,
    compile::{
        emit::{Builder, FALSE},
        evaluate::Evaluator,
        store::{Hand, Property},
        value::Fraction,
    },
    diagnostic::Result,
    model::{Binary, Operand, Operand::Const, Range, VariableId},
};

pub const MOST_SLOTS: usize = 64;

#[derive(Clone, Copy)]
pub struct Census {
    pub side: usize,
    pub property: Property,
    /// The values of those who are standing, and of anyone.
    pub values: Range,
    pub bounds: Range,
    pub counts: VariableId,
    /// How many there are of each preference.
    pub totals: VariableId,
}

/// The states, each known by its group's place on the side times the number of values, plus its value's place.
pub struct Layout {
    pub groups: Vec<usize>,
    /// The state in each slot.
    pub states: Vec<usize>,
    /// For each state, how many preferences come before its own; `None` if it cannot be picked.
    preferences: Vec<Option<usize>>,
}

/// Puts in hand one who is standing.
pub fn hand(code: &mut Builder, index: Operand, (property, bounds): (Property, Range), first: [Operand; 2]) -> Hand {
    let [value, slot] = [bounds, Range::new(0, MOST_SLOTS as i64 - 1)].map(|range| code.scratch(range));
    [value, slot].into_iter().zip(first).for_each(|(scratch, first)| code.set(scratch, first));
    Hand { index, property, value, standing: code.scratch_from(1, Range::TRUTH), slot }
}

impl Census {
    pub fn width(self) -> usize {
        self.values.size() as usize
    }

    /// Whether going through the members would be quicker than going through the slots.
    pub fn has_too_many_slots(self, ev: &Evaluator) -> bool {
        let has_order = ev.store.facts.censuses[self.side].as_ref().is_some_and(|it| !it.preferences.is_empty());
        let for_each_member = if has_order { 3 } else { 1 };
        self.layout(ev).states.len() > for_each_member * ev.store.roster.sides[self.side].members.len()
    }

    pub fn value(self, state: usize) -> i64 {
        self.values.low + (state % self.width()) as i64
    }

    pub fn layout(self, ev: &Evaluator) -> Layout {
        let groups = ev.store.roster.groups_on(self.side);
        let mut states = Vec::from_iter(0..groups.len() * self.width());
        let learnt = ev.store.facts.censuses[self.side].as_ref().map(|census| &census.preferences);
        let preferences = learnt.filter(|it| it.len() == states.len()).cloned().unwrap_or(vec![Some(0); states.len()]);
        states.arrange_by_key(|&state| preferences[state].unwrap_or(usize::MAX));
        Layout { groups, states, preferences }
    }

    /// [`Layout::preferences`] for a pick, if they are the same whenever it is made.
    pub fn preferences(self, ev: &mut Evaluator, pick: Pick) -> Result<Option<Vec<Option<usize>>>> {
        let (groups, mut scores) = (ev.store.roster.groups_on(self.side), Vec::new());
        for state in 0..groups.len() * self.width() {
            let mut passes = FALSE;
            let score = Probe::over(ev, &[groups[state / self.width()]], |ev, who| {
                let first = [Const(self.value(state)), Const(0)];
                ev.store.hands[self.side] =
                    Some(hand(&mut ev.emit.code, who.index, (self.property, self.bounds), first));
                passes = (pick.filter)(ev, who)?;
                if passes == FALSE { Ok(Fraction::ZERO) } else { (pick.score)(ev, who) }
            })?;
            let score = score.constant().and_then(|it| it.numerator.constant().zip(it.denominator.constant()));
            let Some(((numerator, denominator), passes)) = score.zip(passes.constant()) else { return Ok(None) };
            scores.push((passes == 1).then(|| Rational64::new(numerator, denominator)));
        }
        let levels = BTreeSet::from_iter(scores.iter().flatten());
        Ok(Some(
            scores.iter().map(|score| score.map(|own| levels.iter().filter(|&&&other| other > own).count())).collect(),
        ))
    }

    /// The slot of one in the side's `group`th group.
    pub fn slot(self, code: &mut Builder, layout: &Layout, group: Operand, value: Operand) -> Operand {
        let value = code.clamp(value, self.values);
        let (earlier, place) = (
            code.binary(Binary::Multiply, group, Const(self.width() as i64)),
            code.binary(Binary::Subtract, value, Const(self.values.low)),
        );
        let state = code.binary(Binary::Add, earlier, place);
        let slot_of = |state| layout.states.iter().position(|&other| other == state).unwrap_or(0) as i64;
        code.lookup((0..layout.states.len()).map(slot_of), state)
    }

    pub fn add(self, code: &mut Builder, layout: &Layout, slot: Operand, amount: Operand) {
        let levels = layout.states.iter().map(|&state| layout.preferences[state].unwrap_or(layout.levels()) as i64);
        let level = code.lookup(levels, slot);
        for (variable, index) in [(self.counts, slot), (self.totals, level)] {
            let before = code.load(variable, index);
            let after = code.binary(Binary::Add, before, amount);
            code.store(variable, index, after);
        }
    }

    /// How many of a group are standing.
    pub fn standing_in(self, ev: &mut Evaluator, group: usize) -> Operand {
        let (layout, code) = (self.layout(ev), &mut ev.emit.code);
        let slots = (0..).zip(&layout.states).filter(|(_, state)| layout.groups[*state / self.width()] == group);
        let room = Range::new(0, ev.store.roster.groups[group].members.len() as i64);
        slots.fold(Const(0), |sum, (slot, _)| {
            let count = code.load(self.counts, Const(slot));
            let sum = code.binary(Binary::Add, sum, count);
            code.clamp(sum, room)
        })
    }
}

impl Layout {
    /// The number of preferences.
    pub fn levels(&self) -> usize {
        self.preferences.iter().flatten().max().map_or(0, |last| last + 1)
    }

    pub fn has_ties(&self) -> bool {
        self.levels() < self.preferences.iter().flatten().count()
    }
}
