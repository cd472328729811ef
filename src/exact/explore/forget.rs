//! Forgetting the fields of absent members, so that hit points of -3 and of -5 make one state.
//!
//! Rules may still read them, and a member may return, so this is checked as it is used. A forgotten value is replaced by poison, which spreads
//! through whatever is computed from it. If poison ever decides anything, the chain is solved again with that variable
//! remembered.

use super::code::Code;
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
    /// Those of their elements that are remembered all the same, ascending.
    kept: Vec<Slot>,
}

impl Forgetting {
    /// Forgets every field that is worth it, apart from the elements that the ascending `ending` reads.
    pub fn new(program: &Program, ending: &[Slot]) -> Self {
        let presence = program.variables.position(|variable| variable.membership == Some(Membership::Presence));
        let is_forgettable = |&(id, field): &(VariableId, &Variable)| {
            field.membership == Some(Membership::Field)
                && (field.len > 2 || field.range.size() > FEW_VALUES)
                && !program.slots(id).all(|slot| ending.binary_search(&slot).is_ok())
        };
        let fields = program.variables.iter_enumerated().filter(|_| presence.is_some()).filter(is_forgettable);
        let variables: Vec<_> = fields.map(|(id, _)| id).collect();
        let kept = ending.iter().copied().filter(|slot| variables.iter().any(|&id| program.slots(id).contains(slot)));
        Self { presence, kept: kept.collect(), variables }
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.variables.iter().all(|variable| other.variables.contains(variable))
            && other.kept.iter().all(|slot| self.kept.binary_search(slot).is_ok())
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

    pub fn presence(&self) -> Option<VariableId> {
        self.presence
    }

    /// A slot that is live at `stage`, and whether it may be forgotten there.
    pub fn key_slot(&self, program: &Program, code: &Code, stage: Stage, slot: Slot) -> KeySlot {
        let forgettable = || {
            let variable = *self.variables.iter().find(|&&variable| program.slots(variable).contains(&slot))?;
            let presence = program.first_slots[self.presence?] + slot - program.first_slots[variable];
            let is_known = code.has_started(stage) && code.live[stage].binary_search(&presence).is_ok();
            (is_known && self.kept.binary_search(&slot).is_err()).then_some(KeySlot {
                slot,
                presence,
                poison: FIRST_POISON + variable.index() as i64,
            })
        };
        forgettable().unwrap_or(KeySlot { slot, presence: program.true_slot(), poison: 0 })
    }
}

/// A value that a state holds.
#[derive(Clone, Copy)]
pub struct KeySlot {
    pub slot: Slot,
    /// Where this slot holds 0, the value is forgotten, and `poison` takes its place.
    pub presence: Slot,
    pub poison: i64,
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
