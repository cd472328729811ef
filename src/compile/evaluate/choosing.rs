//! What is kept track of while choices are compiled.

use std::collections::BTreeSet;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::{
    compile::{
        legend::{Label, SiteLegend},
        store::Property,
        value::{Holder, Value},
    },
    diagnostic::Span,
    model::{Operand, Site},
};

/// For a whole pass. Each choice is known by its place among the cell's.
#[derive(Default)]
pub struct Choosing {
    pub sites: IndexVec<Site, SiteLegend>,
    /// The side whose turn is being written.
    pub turn_of: Option<usize>,
    /// What the fight's own course adds to every choice here, with its name. A later one hides an earlier of that name.
    pub situation: Vec<(String, Value)>,
    /// Whether combatants have initiatives of their own, so that it matters who is `waiting`.
    pub is_queued: bool,
    /// Whether raised events that hold rolls are waiting for the one that is being written. They count as stored.
    pub sees_waiting_rolls: bool,
    /// For each choice, and whether in turns or in events about someone: the side that it was first reached for, and where.
    pub(super) sides: FxHashMap<(usize, bool), (usize, Span)>,
    /// How many events have had each mention as their first.
    pub(super) openings: FxHashMap<Span, usize>,
    /// Each mention within a starting value, and whose that is.
    pub(super) in_starts: Vec<(Span, (Property, usize))>,
}

/// For one event.
#[derive(Default)]
pub struct EventChoices {
    /// Its `self` and its roles, as it began.
    pub subject: Option<Holder>,
    pub roles: Vec<(String, Value)>,
    /// The side that it is about, if it is about one.
    pub side: Option<usize>,
    /// Its start, and the key to what is learnt of it, once it has mentioned a choice.
    pub opened: Option<(Operand, (Span, usize))>,
    pub mentioned: BTreeSet<usize>,
    pub made: Vec<usize>,
    /// The choice that is being compiled.
    pub making: Option<usize>,
    /// What the choices so far knew and chose.
    pub known: Vec<(Operand, Label)>,
    /// What they knew of rolls, as a summary would say it.
    pub seen: Vec<String>,
}
