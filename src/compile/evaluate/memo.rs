//! The names that an event has worked out so far.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::choosing::EventChoices;
use crate::{
    compile::{
        emit::Pending,
        slips::{Dependence, NamedRoll},
        value::{Holder, Tier, Value},
    },
    model::Operand,
    scenario::DefinitionId,
};

#[derive(Default)]
pub struct Memo {
    /// How many blocks are open, up to the one that runs ahead of the event's effects.
    pub prologue: usize,
    names: FxHashMap<Mention, NamedValue>,
    /// For each name that rolls and reads `self`: those for whom it has been rolled.
    pub rolled_for: FxHashMap<DefinitionId, Vec<Holder>>,
    pub choices: EventChoices,
}

/// A name, and the `self` that it reads, if any. Its value holds only where `self` has one of those profiles.
type Mention = (DefinitionId, Option<(Tier, Operand, SmallVec<[usize; 4]>)>);

/// A name's value, and what each mention of it brings along.
#[derive(Clone)]
pub struct NamedValue {
    pub value: Value,
    pub traps: Pending,
    pub dependence: Dependence,
    pub rolls: Vec<NamedRoll>,
}

impl Memo {
    pub fn new(prologue: usize) -> Self {
        Self { prologue, ..Self::default() }
    }

    pub fn get(&self, name: DefinitionId, subject: Option<&Holder>) -> Option<NamedValue> {
        self.names.get(&key(name, subject)).cloned()
    }

    pub fn insert(&mut self, name: DefinitionId, subject: Option<&Holder>, named: NamedValue) {
        self.names.insert(key(name, subject), named);
    }
}

fn key(name: DefinitionId, subject: Option<&Holder>) -> Mention {
    (name, subject.map(|who| (who.tier, who.index, who.profiles.clone())))
}
