//! Events, within which a name has one value, and the scopes of the expressions in them.

use std::mem::{replace, take};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Lowerer, names::NamedValue};
use crate::{
    compile::{
        builder::Opening,
        mentions::Layer,
        script::Role,
        slips::NamedRoll,
        value::{Tier, Value, Who},
    },
    diagnostic::{Result, Span},
    model::Operand,
};

/// What an event provides and allows.
#[derive(Clone, Default)]
pub struct Setting {
    /// What `self` means.
    pub subject: Option<Who>,
    pub attack: Option<Attack>,
    pub dice: DiceRule,
}

impl Setting {
    pub fn about(subject: Who) -> Self {
        Self { subject: Some(subject), ..Self::default() }
    }

    pub fn with_dice(dice: DiceRule) -> Self {
        Self { dice, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Attack {
    pub attacker: Who,
    pub defender: Who,
    pub number: Operand,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum DiceRule {
    #[default]
    Allowed,
    /// The measures of a repeat or fight: a name's roll there would not be the one that the user means.
    NotInNames,
    NotInUntil,
    NotInOut,
    NotInFollows,
    NotInAtStart,
}

#[derive(Default)]
pub struct Event<'a> {
    pub setting: Setting,
    /// How many blocks are open, up to the one that runs ahead of the event's effects.
    pub prologue: usize,
    pub names: FxHashMap<NameKey, NamedValue<'a>>,
    /// For each name that rolls and reads `self`: those for whom it has been rolled.
    pub rolled_for: FxHashMap<Layer, Vec<Who>>,
}

/// A name, and the `self` that it reads, if any. Its value holds only where `self` has one of those profiles.
pub type NameKey = (Layer, Option<(Tier, Operand, SmallVec<[usize; 4]>)>);

#[derive(Clone, Default)]
pub struct Scope<'a> {
    pub parameters: Vec<(&'a str, Argument<'a>)>,
    pub subject: Option<Who>,
    /// What `base` means.
    pub beneath: Option<Layer>,
    /// Inside `max_roll`.
    pub maximised: bool,
    /// Worked out only to be compared with what overrides it.
    pub is_shadow: bool,
}

#[derive(Clone)]
pub struct Argument<'a> {
    pub value: Value<'a>,
    pub rolled: bool,
    pub named_rolls: Vec<NamedRoll<'a>>,
}

/// What an expression turned out to depend on.
#[derive(Clone, Copy, Default)]
pub struct Dependence<'a> {
    /// It has dice that are rolled at each mention.
    pub fresh_dice: bool,
    /// It has dice that are rolled in this event, afresh or for a name.
    pub rolls: bool,
    /// A mention of something that holds an earlier roll.
    pub held_roll: Option<&'a Span>,
}

impl Dependence<'_> {
    pub fn random(&self) -> bool {
        self.rolls || self.held_roll.is_some()
    }
}

impl<'a> Lowerer<'a> {
    /// Runs `lower` as an event of its own. Its traps have sprung by the end.
    pub fn event<T>(&mut self, setting: Setting, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let waiting = take(&mut self.traps.pending);
        let scope = replace(&mut self.scope, Scope { subject: setting.subject.clone(), ..Scope::default() });
        let (dependence, earlier_rolls) = (take(&mut self.dependence), self.slips.rolls.len());
        self.code.open(Opening::Straight);
        let outer = replace(&mut self.event, Event { setting, prologue: self.code.depth(), ..Event::default() });
        self.code.open(Opening::Straight);
        self.announce(Role::Boundary, Vec::new);
        let result = lower(self)?;
        self.spring_traps();
        self.slips.end_event(earlier_rolls);
        self.code.close_in_place();
        self.code.close_in_place();
        (self.event, self.scope, self.dependence, self.traps.pending) = (outer, scope, dependence, waiting);
        Ok(result)
    }

    /// Runs `lower` within an expression, but with names of its own. Its traps still wait.
    pub(super) fn aside<T>(&mut self, setting: Setting, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.code.open(Opening::Straight);
        let outer = replace(&mut self.event, Event { setting, prologue: self.code.depth(), ..Event::default() });
        self.code.open(Opening::Straight);
        let result = lower(self)?;
        self.code.close_in_place();
        self.code.close_in_place();
        self.event = outer;
        Ok(result)
    }

    /// Runs `lower`, and also says what it alone depended on.
    pub(super) fn tracking<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Dependence<'a>)> {
        let outer = take(&mut self.dependence);
        let result = lower(self)?;
        let inner = self.dependence;
        self.dependence = Dependence {
            fresh_dice: outer.fresh_dice || inner.fresh_dice,
            rolls: outer.rolls || inner.rolls,
            held_roll: outer.held_roll.or(inner.held_roll),
        };
        Ok((result, inner))
    }

    /// Runs `lower` with another meaning for `self`.
    pub(super) fn as_subject<T>(&mut self, subject: Who, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.scope.subject.replace(subject);
        lower(self).inspect(|_| self.scope.subject = outer)
    }
}
