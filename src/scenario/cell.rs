//! One cell of an analysis, with its layers merged: all that the compiler reads.

use std::sync::Arc;

use super::{Action, Best, DeclaredEvent, Each, Effect, Event, Fills, Table};
use crate::{
    diagnostic::Span,
    results::Member,
    syntax::{Expr, FightFunction, Ident, MeasureExpr, RowChoice, Words},
};

/// Entries by name, in the order of the files.
pub type Named<'a, T> = indexmap::IndexMap<&'a str, T, rustc_hash::FxBuildHasher>;

#[derive(Clone, Debug)]
pub struct Cell<'a> {
    /// The label of its case on each axis.
    pub labels: Vec<&'a str>,
    pub tables: Named<'a, Arc<Table>>,
    /// For each table that a `from` reads.
    pub fills: Named<'a, Arc<Fills>>,
    pub definitions: Named<'a, Stack<'a>>,
    /// The places among the definitions of those that are choices, in the order in which they are made.
    pub choices: Vec<usize>,
    pub best: Option<&'a Best>,
    /// The starting value of each state variable.
    pub state: Named<'a, &'a Expr>,
    pub attributes: Named<'a, Attribute<'a>>,
    pub side_attributes: Named<'a, Attribute<'a>>,
    pub events: Named<'a, &'a DeclaredEvent>,
    /// The effects that are switched on and whose event the cell has, in running order.
    pub effects: Vec<&'a Effect>,
    /// The actions that are switched on, in the order in which they are considered.
    pub actions: Vec<&'a Action>,
    /// Outside fights, this includes `attacker` and `defender`.
    pub combatants: Named<'a, Profile<'a>>,
    pub trial: Trial<'a>,
    /// The statistics for the engines: those that have names of their own, and those within arithmetic.
    pub measures: &'a [Measure],
    pub constants: &'a [Constant],
    pub fight_roots: &'a [Definition],
}

impl<'a> Cell<'a> {
    /// What one of a fight's functions is where nothing defines it.
    pub fn fight_root(&self, function: FightFunction) -> Option<&'a Definition> {
        self.fight_roots.iter().find(|root| root.name.text == function.name())
    }

    /// In running order.
    pub fn effects_on(&self, event: Event, each: Each) -> impl Iterator<Item = &'a Effect> {
        self.effects.iter().copied().filter(move |effect| effect.event() == event && effect.each == each)
    }
}

/// A name or function: its root and then its wrappers, innermost first.
#[derive(Clone, Debug)]
pub struct Stack<'a> {
    pub root: &'a Definition,
    pub wrappers: Vec<&'a Definition>,
    /// What the root took the place of.
    pub replaced: Option<&'a Definition>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Ident,
    /// `None` for a name. Every layer of a stack takes as many as its root.
    pub parameters: Option<Vec<Ident>>,
    pub body: Expr,
    /// It mentions `base`, so it builds on the others of its name rather than replacing them.
    pub wraps: bool,
    /// For an axis of words or rows: all of that axis's words, of which the body is one.
    pub words: Option<Words>,
    /// Set if it is a choice, whose first option is then the body.
    pub choice: Option<Arc<Choice>>,
}

/// An entry of `[choices]`.
#[derive(Debug)]
pub struct Choice {
    /// Each option as it is written.
    pub labels: Vec<String>,
    pub options: Vec<Expr>,
    pub knowing: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    pub name: &'a Ident,
    /// `None` for a starting value; otherwise it is worked out at each call.
    pub parameters: Option<&'a [Ident]>,
    /// What `one_of` allows.
    pub words: Option<Words>,
    pub default: Setting<'a>,
    /// The default is worked out at each read, for an owner that was given no value and has had none set.
    pub follows: bool,
}

/// The value given to an attribute.
#[derive(Clone, Copy, Debug)]
pub enum Setting<'a> {
    /// A place among the attribute's words.
    Word(usize),
    Expr(&'a Expr),
}

/// Where a combatant or side gets its attributes: from the first source that has each, else the default.
/// `like` has been followed, and cases applied.
#[derive(Clone, Debug, Default)]
pub struct Profile<'a> {
    pub sources: Vec<ProfileSource<'a>>,
}

#[derive(Clone, Debug)]
pub enum ProfileSource<'a> {
    /// Only attributes that the cell declares.
    Keys(Named<'a, Setting<'a>>),
    /// `from`
    Row(&'a RowChoice),
}

#[derive(Clone, Debug)]
pub enum Trial<'a> {
    Roll,
    Repeat(&'a Repeat),
    Fight(Box<Fight<'a>>),
}

#[derive(Clone, Debug)]
pub struct Repeat {
    /// `Attack` or `Step`; the cell has an effect for it.
    pub each: Event<'static>,
    pub until: Option<Expr>,
    pub limit: Option<u64>,
    /// The heading.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Fight<'a> {
    pub sides: [Side<'a>; 2],
    /// The side that starts afresh for each fight, unless there is only ever one fight.
    pub listed: Option<usize>,
    pub until: Option<&'a Expr>,
    pub limit: Option<u64>,
    /// The heading.
    pub span: &'a Span,
}

#[derive(Clone, Debug)]
pub struct Side<'a> {
    pub name: &'a Ident,
    /// For each fight in turn, its combatants and their headcounts. A side that is no list has one entry.
    pub entries: Vec<Vec<(&'a Ident, &'a Expr)>>,
    pub profile: Profile<'a>,
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: Ident,
    pub expr: MeasureExpr,
    /// If it has a side, the kind of combatant that `self` is.
    pub member: Option<Member>,
    /// The earlier measures with which some arithmetic puts it together.
    pub partners: Vec<usize>,
}

/// Something in arithmetic on measures that is no measure, and so must be the same in every trial of a cell.
#[derive(Clone, Debug)]
pub struct Constant {
    pub expr: Expr,
    pub is_condition: bool,
    /// Its whole line, if that has no measure in it.
    pub bare_line: Option<Span>,
    /// The side and the kind of combatant that `self` is.
    pub member: Option<(String, String)>,
    /// It is only worked out where this earlier constant has this truth.
    pub needed_if: Option<(usize, bool)>,
}
