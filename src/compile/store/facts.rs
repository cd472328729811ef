//! What is learnt about a cell's stored values by compiling it.
//!
//! Compiling starts by supposing that nothing ever changes, so that attributes fold into constants and rules that
//! cannot fire vanish. Each store that survives teaches it otherwise. If code was written on a belief that has since
//! been revised, the cell is compiled again; the last pass revises nothing, so its beliefs hold. Ranges that keep
//! growing are widened to no bound, which keeps the passes few, and then narrowed once.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    compile::value::{Holder, Storable, Tier},
    diagnostic::Span,
    model::Range,
    syntax::Words,
};

/// Something that each holder of a tier stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// By its place among the cell's state variables.
    State(usize),
    /// By its place among the declarations for the tier.
    Attribute(Tier, usize),
    /// Whether an attribute that follows has a value of its own.
    IsSet(Tier, usize),
    /// The row that a profile's nth source picks.
    Row(Tier, usize),
    Headcount,
    Standing,
    Place,
    /// Whether a member's place is at most this.
    InFront(i64),
    /// The index of the first of a side who is not yet known to be so.
    Rear(i64),
    StandingCount,
    /// A side's or a combatant's part of this round's initiative, and for the trial, the value that has come up.
    Initiative(Tier),
    Series(Progress),
    /// Which event it is that waits.
    Deferred,
    /// The nth role of such an event.
    Role(Raisable, usize),
    /// What a role that is a number is over. It is stored only if it varies.
    Denominator(Raisable, usize),
}

/// How far fights in a row have got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Progress {
    Fights,
    /// The present fight's place in the list, from 0.
    Entry,
    Round,
    Rounds,
    /// 1 until the present fight has been opened.
    IsDue,
    IsOver,
    IsCutShort,
}

/// What `do` can raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Raisable {
    /// `attack(a)`
    Attack,
    /// `attack(a, b)`
    AimedAttack,
    /// By its place among the cell's events.
    Declared(usize),
}

impl Property {
    pub fn tier(self) -> Tier {
        match self {
            Self::State(_) | Self::Series(_) => Tier::Trial,
            Self::Deferred | Self::Role(..) | Self::Denominator(..) => Tier::Backlog,
            Self::Attribute(tier, _) | Self::IsSet(tier, _) | Self::Row(tier, _) | Self::Initiative(tier) => tier,
            Self::Headcount => Tier::Group,
            Self::Standing | Self::Place | Self::InFront(_) => Tier::Member,
            Self::StandingCount | Self::Rear(_) => Tier::Side,
        }
    }
}

/// Whose value of a property `out(c)` reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Own,
    Anyone,
}

#[derive(Default)]
pub struct Facts {
    /// The most members that each group can have; empty until the headcounts are known.
    pub room: Vec<u32>,
    pub out_reads_round: bool,
    /// Whether any rule reads `place`, which is otherwise not kept up.
    pub place_is_read: bool,
    /// For each side, the depths of the fronts that are kept up instead.
    pub fronts: [BTreeSet<i64>; 2],
    /// The sides that are to be counted, unless that proves impossible.
    pub censuses: [Option<Counted>; 2],
    /// Whether any rule reads `waiting`.
    pub waiting_is_read: bool,
    /// For each side, whether a turn depends on whose it is.
    pub turns_differ: [bool; 2],
    /// Not learnt, but asked for: a fight is written so that the exact engine can count like members.
    pub counts_members: bool,
    /// In that case, the groups in which a turn depends on whose it is.
    pub turns_differ_in: FxHashSet<usize>,
    /// What each side's turns cost in the last pass. It bears only on speed, so a change needs no further pass.
    pub cost_of_turns: [u64; 2],
    /// Whether a turn can come to anything with no enemy left.
    pub acts_unopposed: bool,
    /// The events that wait in the backlog, rather than being written out where they are raised.
    pub deferred: FxHashSet<Raisable>,
    /// For a narrative: the declared events on which some effect can fire.
    pub heard: FxHashSet<usize>,
    /// The most events that can be waiting at once.
    pub backlog_room: u32,
    pub pools: Pools,
    /// The choices of each event that has several. It is known by its first mention of one, and how many events
    /// have begun so before it.
    pub choices: FxHashMap<(Span, usize), BTreeSet<usize>>,
    initiative_denominator: Option<i64>,
    properties: FxHashMap<Property, PropertyFacts>,
    revised: bool,
    narrowed: bool,
}

/// What is known of a side that has a census.
pub struct Counted {
    /// The one thing in which its members differ.
    pub property: Property,
    /// How each state ranks as a target; empty if no pick cares.
    pub preferences: Vec<Option<usize>>,
}

/// What is asked of rolls and decks, apart from their sums.
#[derive(Clone, Debug, Default)]
pub struct Pools {
    /// The places where a roll is written whose dice are asked about. Any other is rolled only as a sum.
    pub opened: FxHashSet<Span>,
    /// For each deck, the columns that are read. Cards that agree in those are alike.
    pub columns: FxHashMap<Span, IndexSet<usize>>,
    /// Not learnt, but asked for: see `Emitter::counts_faces`.
    pub are_counted: bool,
}

impl Pools {
    pub fn has_dice(&self) -> bool {
        !self.opened.is_empty()
    }
}

#[derive(Default)]
pub struct PropertyFacts {
    pub kind: Option<Storable>,
    pub words: Option<Words>,
    pub out_reach: Option<Reach>,
    /// For a role that is a combatant or a side: its tier, and the profiles that it may have.
    pub holders: Option<(Tier, BTreeSet<usize>)>,
    /// For a role: whether dice ever go into it.
    pub is_rolled: bool,
    range: Option<Range>,
    changing: FxHashSet<usize>,
    growths: u8,
    /// In this pass, code has been written that depends on the above.
    relied_on: bool,
    stored_this_pass: Option<Range>,
}

impl PropertyFacts {
    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Some(Storable::Number | Storable::Mixed))
    }

    pub fn range(&self) -> Range {
        self.range.unwrap_or(Range::only(0))
    }
}

impl Facts {
    pub fn with_pools(pools: Pools) -> Self {
        Self { pools, ..Self::default() }
    }

    pub fn learn_opened(&mut self, roll: &Span) {
        self.revised |= self.pools.opened.insert(roll.clone());
    }

    pub fn learn_column_is_read(&mut self, deck: &Span, column: usize) {
        self.revised |= self.pools.columns.entry(deck.clone()).or_default().insert(column);
    }

    /// Whether a property's value changes, during a trial, for those with this profile.
    pub fn changes(&self, property: Property, profile: usize) -> bool {
        self.properties.get(&property).is_some_and(|facts| facts.changing.contains(&profile))
    }

    /// Whether it changes for anyone.
    pub fn ever_changes(&self, property: Property) -> bool {
        self.properties.get(&property).is_some_and(|facts| !facts.changing.is_empty())
    }

    pub fn about(&mut self, property: Property) -> &PropertyFacts {
        self.properties.entry(property).or_default()
    }

    /// The facts about a property, for code that will be wrong if they are revised.
    pub fn rely_on(&mut self, property: Property) -> &PropertyFacts {
        let facts = self.properties.entry(property).or_default();
        facts.relied_on = true;
        facts
    }

    /// Applies `change`, which says whether it changed anything.
    fn revise(&mut self, property: Property, change: impl FnOnce(&mut PropertyFacts) -> bool) {
        let facts = self.properties.entry(property).or_default();
        self.revised |= change(facts) && facts.relied_on;
    }

    pub fn learn_kind(&mut self, property: Property, kind: Storable) {
        // What is already stored would be in another code.
        self.revised |= kind == Storable::Mixed && self.about(property).kind.is_some_and(|earlier| earlier != kind);
        self.revise(property, |facts| facts.kind.replace(kind) != Some(kind));
    }

    /// `words` starts with the property's present words.
    pub fn learn_words(&mut self, property: Property, words: Words) {
        let count = words.len();
        self.revise(property, |facts| facts.words.replace(words).is_none_or(|old| old.len() != count));
    }

    pub fn learn_changing(&mut self, property: Property, profile: usize) {
        self.revise(property, |facts| facts.changing.insert(profile));
    }

    /// Makes room for `stored`. If it `may_recur`, growing from the property's own value, room is made generously.
    pub fn learn_range(&mut self, property: Property, stored: Range, may_recur: bool) {
        self.revise(property, |facts| {
            facts.stored_this_pass = Some(facts.stored_this_pass.map_or(stored, |so_far| so_far.union(stored)));
            let old = facts.range;
            let mut new = old.map_or(stored, |old| old.union(stored));
            if let Some(old) = old.filter(|&old| old != new && may_recur && facts.relied_on) {
                facts.growths = facts.growths.saturating_add(1);
                if facts.growths > 1 && new.low < old.low {
                    new.low = if new.low >= 0 { 0 } else { i64::MIN };
                }
                if facts.growths > 1 && new.high > old.high {
                    new.high = i64::MAX;
                }
            }
            facts.range = Some(new);
            old != facts.range
        });
    }

    pub fn learn_out_reads(&mut self, property: Property, reach: Reach) {
        let facts = self.properties.entry(property).or_default();
        self.revised |= facts.out_reach < Some(reach);
        facts.out_reach = facts.out_reach.max(Some(reach));
    }

    pub fn learn_out_reads_round(&mut self) {
        self.revised |= !std::mem::replace(&mut self.out_reads_round, true);
    }

    pub fn learn_place_is_read(&mut self) {
        self.revised |= !std::mem::replace(&mut self.place_is_read, true);
    }

    /// Says whether a side is to keep up a front of this depth.
    pub fn learn_front(&mut self, side: usize, depth: i64) -> bool {
        const MOST_FRONTS: usize = 4;
        self.revised |=
            !self.counts_members && self.fronts[side].len() < MOST_FRONTS && self.fronts[side].insert(depth);
        self.fronts[side].contains(&depth)
    }

    /// Asks for a census of the side that has these `groups`, if just one thing that changes can put any of them out.
    pub fn ask_for_census(&mut self, side: usize, groups: &[usize]) {
        let mut causes = self.properties.iter().filter(|(_, facts)| match facts.out_reach {
            Some(Reach::Own) => groups.iter().any(|group| facts.changing.contains(group)),
            reach => reach.is_some() && !facts.changing.is_empty(),
        });
        self.censuses[side] = match (causes.next(), causes.next()) {
            (Some((&property @ Property::Attribute(..), facts)), None) if facts.out_reach == Some(Reach::Own) => {
                Some(Counted { property, preferences: Vec::new() })
            }
            _ => None,
        };
    }

    /// A census has one order, so all the picks that care must agree on it.
    pub fn learn_preferences(&mut self, side: usize, preferences: Option<Vec<Option<usize>>>) {
        match (&mut self.censuses[side], preferences) {
            (Some(counted), Some(preferences)) if counted.preferences.is_empty() => {
                (counted.preferences, self.revised) = (preferences, true);
            }
            (Some(counted), Some(preferences)) if counted.preferences == preferences => {}
            _ => self.give_up_census(side),
        }
    }

    pub fn give_up_census(&mut self, side: usize) {
        self.revised |= self.censuses[side].take().is_some();
    }

    pub fn learn_waiting_is_read(&mut self) {
        self.revised |= !std::mem::replace(&mut self.waiting_is_read, true);
    }

    pub fn learn_turns_differ(&mut self, side: usize) {
        self.revised |= !std::mem::replace(&mut self.turns_differ[side], true);
    }

    pub fn learn_turns_differ_in(&mut self, group: usize) {
        self.revised |= self.turns_differ_in.insert(group);
    }

    pub fn learn_acts_unopposed(&mut self) {
        self.revised |= !std::mem::replace(&mut self.acts_unopposed, true);
    }

    /// An event has `made` these choices in this order, and has `mentioned` those.
    pub fn learn_choices(&mut self, event: (Span, usize), made: &[usize], mentioned: BTreeSet<usize>) {
        self.revised |= !made.iter().eq(&mentioned);
        self.choices.insert(event, mentioned);
    }

    pub fn learn_heard(&mut self, event: usize) {
        self.revised |= self.heard.insert(event);
    }

    pub fn learn_rolled(&mut self, role: Property) {
        self.revise(role, |facts| !std::mem::replace(&mut facts.is_rolled, true));
    }

    pub fn learn_deferred(&mut self, event: Raisable) {
        self.revised |= self.deferred.insert(event);
    }

    pub fn learn_backlog_room(&mut self, room: u32) {
        self.revised |= room > self.backlog_room;
        self.backlog_room = self.backlog_room.max(room);
    }

    pub fn learn_holder(&mut self, property: Property, who: &Holder) {
        self.revise(property, |facts| {
            let (_, profiles) = facts.holders.get_or_insert((who.tier, BTreeSet::new()));
            who.profiles.iter().filter(|&&profile| profiles.insert(profile)).count() > 0
        });
    }

    /// A denominator that all initiatives share, given that one has `denominator`; `None` if it overflows.
    pub fn learn_initiative_denominator(&mut self, denominator: i64) -> Option<i64> {
        let old = self.initiative_denominator.unwrap_or(denominator);
        let common = old.checked_mul(denominator / old.gcd(&denominator))?;
        self.revised |= common != old;
        Some(*self.initiative_denominator.insert(common))
    }

    /// Forgets everything about stored values, and makes the room that the groups need.
    pub fn start_again(&mut self, room: Vec<u32>) {
        *self = Self { room, counts_members: self.counts_members, ..Self::with_pools(std::mem::take(&mut self.pools)) };
    }

    /// Ends a pass, and says whether its model stands.
    pub fn settle(&mut self) -> bool {
        let narrowing = !self.revised && !std::mem::replace(&mut self.narrowed, true);
        for facts in self.properties.values_mut() {
            let stored = facts.stored_this_pass.take();
            if narrowing && facts.growths > 1 && stored.is_some_and(|stored| stored.size() < facts.range().size() / 2) {
                facts.range = stored;
                self.revised = true;
            }
            facts.relied_on = false;
        }
        !std::mem::take(&mut self.revised)
    }
}
