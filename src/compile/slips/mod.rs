//! Ways of writing a rule that run, but almost never mean what they do.
//!
//! The compiler notes here what each event and starting value reads. What is wrong in itself is refused, with both
//! meanings spelt out; what may well be meant is only mentioned.

mod given;
mod rolls;
mod starting;

pub use given::check_given;
pub use rolls::{NamedRoll, Route};
use rustc_hash::FxHashSet;
pub use starting::{StartRecord, StoredRead};

use super::facts::Facts;
use crate::{
    diagnostic::{Result, Span},
    scenario::Cell,
    syntax::Expr,
};

/// Two rolls that are easily taken for one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Two names ask different questions of like dice.
    SeparatePools { names: [String; 2], dice: String },
    /// Two starting values read one rolled name in different ways.
    SeparateRolls { values: [String; 2], name: String },
}

/// What one pass over a cell has noted.
#[derive(Default)]
pub struct Slips<'a> {
    /// The rolled names that the open events have read, in order.
    pub rolls: Vec<NamedRoll<'a>>,
    /// The starting value that is being compiled.
    pub starting: Option<StartRecord<'a>>,
    /// While one side of a measure is compiled: its dice and calls that are rolled in place.
    pub written_rolls: Option<Vec<&'a Expr>>,
    read_outside_times: FxHashSet<&'a str>,
    /// Each name that a call under `times` reads, with the call and the `times`.
    read_under_times: Vec<(NamedRoll<'a>, &'a Span, &'a Span)>,
    starts: Vec<StartRecord<'a>>,
    doubts: Vec<Doubt>,
}

impl Slips<'_> {
    /// Judges a pass whose facts stand.
    pub fn check(mut self, cell: &Cell, facts: &Facts) -> Result<Vec<Doubt>> {
        self.check_shared_rolls(cell)?;
        self.check_starts(cell, facts)?;
        Ok(self.doubts)
    }
}

/// The text of `whole` with some of its parts, which are in order, rewritten.
fn rewritten<'a>(whole: &Span, parts: impl IntoIterator<Item = (&'a Span, String)>) -> String {
    let (source, mut done, mut text) = (whole.source().text(), whole.bytes().start, String::new());
    for (part, replacement) in parts {
        if whole.contains(part) && part.bytes().start >= done {
            text.extend([&source[done..part.bytes().start], &replacement]);
            done = part.bytes().end;
        }
    }
    text + &source[done..whole.bytes().end]
}

/// `wanted`, with a number after it if the cell already has that name.
fn free_name(cell: &Cell, wanted: &str) -> String {
    let is_taken = |name: &str| cell.definitions.contains_key(name) || cell.state.contains_key(name);
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
