//! Forgetting the fields of absent members, so that hit points of -3 and of -5 make one state.
//!
//! Rules may still read them, and a member may return, so this is checked as it is used. A forgotten value is replaced by poison, which spreads
//! through whatever is computed from it. If poison ever decides anything, the chain is solved again with that variable
//! remembered.

use index_vec::IndexVec;

use super::{
    code::Code,
    layout::{KeyLayout, KeySlot},
};
use crate::{
    exact::{
        answer::{Attempt, Halt},
        markov::Stage,
        program::{Program, Slot},
    },
    model::{Binary, Membership, Op, Operand, Variable, VariableId},
};

/// The poison of the first variable. A true value that is mistaken for poison only causes a second try.
const FIRST_POISON: i64 = i64::MIN + 0x0dd5_3117_0000_0000;
/// In a duel a fall all but ends the trial, so forgetting is worth the risk only for a field with more values than this.
const FEW_VALUES: u64 = 64;

/// Fields whose elements are taken not to matter while the same element of `presence` is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forgetting {
    presence: Option<VariableId>,
    variables: Vec<VariableId>,
}

impl Forgetting {
    /// Forgets every field that is worth it, unless the `ending` reads it.
    pub fn new(program: &Program, ending: &[Slot]) -> Self {
        let presence = program.variables.position(|variable| variable.membership == Some(Membership::Presence));
        let is_forgettable = |&(id, field): &(VariableId, &Variable)| {
            field.membership == Some(Membership::Field)
                && (field.len > 2 || field.range.size() > FEW_VALUES)
                && !ending.iter().any(|slot| program.slots(id).contains(slot))
        };
        let fields = program.variables.iter_enumerated().filter(|_| presence.is_some()).filter(is_forgettable);
        Self { presence, variables: fields.map(|(id, _)| id).collect() }
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.variables.iter().all(|variable| other.variables.contains(variable))
    }

    /// Learns that `variable` was needed. If it was never forgotten, a true value looked like poison, so none can be.
    pub fn remember(&mut self, variable: VariableId) {
        match self.variables.binary_search(&variable) {
            Ok(place) => drop(self.variables.remove(place)),
            Err(_) => self.variables.clear(),
        }
    }

    pub fn poison(&self) -> Poison {
        Poison(self.variables.last().map_or(0, |variable| variable.index() as u64 + 1))
    }

    /// For each stage, its live slots, and which of them may be forgotten. A `reward` always is, and restarts at 0.
    pub fn layouts(&self, program: &Program, code: &Code, reward: Option<Slot>) -> IndexVec<Stage, KeyLayout> {
        let forgettable = |slot: Slot| {
            let variable = *self.variables.iter().find(|&&variable| program.slots(variable).contains(&slot))?;
            let presence = program.first_slots[self.presence?] + slot - program.first_slots[variable];
            Some(KeySlot { slot, presence, poison: FIRST_POISON + variable.index() as i64 })
        };
        let layout = |(stage, live): (Stage, &Vec<Slot>)| {
            // While the trial starts, a member that is not present yet has not left.
            let has_started = code.entries[stage] >= code.entries[Stage::STEP];
            let key_slot = |&slot: &Slot| {
                let field =
                    forgettable(slot).filter(|field| has_started && live.binary_search(&field.presence).is_ok());
                let presence = if Some(slot) == reward { program.false_slot() } else { program.true_slot() };
                field.unwrap_or(KeySlot { slot, presence, poison: 0 })
            };
            KeyLayout::new(stage, live.iter().map(key_slot).collect(), program.true_slot())
        };
        code.live.iter_enumerated().map(layout).collect()
    }
}

/// Tells poison from true values: it is this many values from [`FIRST_POISON`], one for each variable.
#[derive(Clone, Copy)]
pub struct Poison(u64);

impl Poison {
    #[inline]
    fn is_poison(self, value: i64) -> bool {
        (value.wrapping_sub(FIRST_POISON) as u64) < self.0
    }

    /// A value that is about to decide something.
    #[inline]
    pub fn known(self, value: i64) -> Attempt<i64> {
        if self.is_poison(value) {
            Err(Halt::Forgot(VariableId::from_usize((value - FIRST_POISON) as usize)))
        } else {
            Ok(value)
        }
    }

    /// The result of a pure operation, which is poison if it depends on any.
    #[inline]
    pub fn evaluate(self, op: &Op, value: impl Fn(Operand) -> i64) -> i64 {
        let (op, a, b) = match *op {
            Op::Binary(op, a, b) => (op, value(a), value(b)),
            Op::Select(key, ..) | Op::Lookup(_, key) | Op::Bucket(_, key) if self.is_poison(value(key)) => {
                return value(key);
            }
            _ => return op.evaluate(value).unwrap_or_default(),
        };
        let (poison, other) = match (self.is_poison(a), self.is_poison(b)) {
            (false, false) => return op.apply(a, b),
            (true, _) => (a, b),
            (_, true) => (b, a),
        };
        if matches!((op, other), (Binary::And | Binary::Multiply, 0) | (Binary::Or, 1)) { other } else { poison }
    }
}
