//! From expressions to model code.
//!
//! [`Lowerer`] holds one pass over one cell. Its methods are grouped by subject in the files beside this one.

mod arithmetic;
mod attributes;
mod audit;
mod cells;
mod coerce;
mod compare;
mod control;
mod dice;
mod event;
mod expression;
mod following;
mod functions;
mod lookup;
mod mixed;
mod names;
mod narration;
mod progress;
mod resolve;
mod search;
mod starting;
mod storage;
mod traps;
mod words;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

pub use self::{
    event::{Attack, DiceRule, Setting},
    narration::Phrase,
    traps::certain_failure,
    words::{WordComparison, check_words},
};
use self::{
    event::{Dependence, Event, Scope},
    names::Visit,
    narration::Narration,
    storage::Storage,
    traps::Traps,
};
use super::{
    Compiled, Options,
    builder::Builder,
    facts::{Facts, Slot},
    roster::{Group, Roster},
    slips::Slips,
    trial::Phases,
    usage::Usage,
    value::{Tier, Who},
};
use crate::{
    diagnostic::{Result, Span},
    model::{Family, Membership, Model, Range},
    scenario::{Cell, Each, Trial, Trigger},
    syntax::FightFunction,
};

pub struct Lowerer<'a> {
    pub cell: &'a Cell<'a>,
    pub slips: Slips<'a>,
    pub usage: Usage,
    watched: Option<&'a IndexSet<&'a Span>>,
    pub roster: Roster<'a>,
    pub facts: Facts,
    pub code: Builder,
    pub moment: Moment,
    /// The combatant for whom `out` is being compiled.
    pub checking_out: Option<Who>,
    storage: FxHashMap<Slot, Storage<'a>>,
    traps: Traps,
    event: Event<'a>,
    scope: Scope<'a>,
    dependence: Dependence<'a>,
    /// The definitions being compiled, outermost first.
    visits: Vec<Visit<'a>>,
    expressions_visited: usize,
    word_comparisons: Vec<WordComparison>,
    narration: Option<Narration>,
    silent: bool,
    /// Inside `at_start`.
    looking_back: bool,
}

/// The part of a trial that code is being written for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    StartingValues,
    /// After the starting values, before the first step.
    Opening,
    Step,
    /// The measures.
    End,
}

impl<'a> Lowerer<'a> {
    pub fn new(cell: &'a Cell<'a>, facts: Facts, options: Options<'a>) -> Self {
        /// More steps than any engine will take.
        const UNLIMITED: i64 = 1 << 48;
        let limit = match &cell.trial {
            Trial::Roll => Some(0),
            Trial::Repeat(repeat) => repeat.limit,
            Trial::Fight(fight) => fight.limit,
        };
        let steps = Range::new(0, limit.map_or(UNLIMITED, |limit| limit.min(UNLIMITED as u64) as i64));
        let roster = Roster::new(cell, &facts.room);
        Self {
            cell,
            slips: Slips::default(),
            usage: Usage::default(),
            watched: if let Options::Audited(watched) = options { Some(watched) } else { None },
            narration: (options == Options::Narrated).then(|| Narration::new(&roster)),
            silent: false,
            looking_back: false,
            roster,
            facts,
            code: Builder::new(options != Options::Plain, steps),
            moment: Moment::Opening,
            checking_out: None,
            storage: FxHashMap::default(),
            traps: Traps::default(),
            event: Event::default(),
            scope: Scope::default(),
            dependence: Dependence::default(),
            visits: Vec::new(),
            expressions_visited: 0,
            word_comparisons: Vec::new(),
        }
    }

    /// Ends a pass whose facts stand.
    pub fn finish(self, phases: Phases) -> Result<Compiled> {
        let families = self.families();
        let doubts = if self.watched.is_none() { self.slips.check(self.cell, &self.facts)? } else { Vec::new() };
        let (measures, readings) = phases.measures.into_iter().unzip();
        let (registers, mut variables) = self.code.into_parts();
        for (&slot, storage) in self.storage.iter().filter(|(slot, _)| slot.tier() == Tier::Member) {
            let membership = if slot == Slot::Standing { Membership::Presence } else { Membership::Field };
            storage.variable.iter().for_each(|id| variables[id.0 as usize].membership = Some(membership));
            storage.originals.iter().for_each(|(id, _)| variables[id.0 as usize].membership = Some(Membership::Field));
        }
        let (registers, variables, faults) = (registers.into(), variables.into(), self.traps.faults.into());
        let (marks, chain, finish) = (self.watched.map_or(0, IndexSet::len), phases.chain, phases.finish);
        Ok(Compiled {
            model: Model { registers, variables, families, faults, marks, chain, finish, measures },
            readings,
            word_comparisons: self.word_comparisons,
            script: self.narration.map(|narration| narration.script).unwrap_or_default(),
            usage: self.usage,
            doubts,
        })
    }

    /// One for each group. Their order can show through `place`, and through whatever is done member by member.
    fn families(&self) -> Vec<Family> {
        let goes_by_member =
            |on| matches!(on, Trigger::Out | Trigger::RoundStart(Each::Combatant) | Trigger::RoundEnd(Each::Combatant));
        let is_ordered = self.facts.place_is_read
            || self.cell.definitions.contains_key(FightFunction::Initiative.name())
            || self.cell.effects.iter().any(|effect| goes_by_member(effect.on));
        let family = |group: &Group| {
            let turns_are_alike =
                || self.roster.groups_on(group.side).len() == 1 && !self.facts.turns_differ[group.side];
            Family {
                members: group.members.clone(),
                is_exchangeable: group.members.len() < 2 || (turns_are_alike() && !is_ordered),
            }
        };
        self.roster.groups.iter().map(family).collect()
    }

    fn in_fight(&self) -> bool {
        matches!(self.cell.trial, Trial::Fight(_))
    }
}
