//! What happens in a trial: events, the effects that run on them, and the actions that combatants take.

use crate::{
    diagnostic::Span,
    syntax::{Expr, Ident},
};

/// The role of each one whom an action picks.
pub const TARGET: &str = "target";

/// Something that happens in a trial, and on which effects run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event<'a> {
    Attack,
    Step,
    RoundStart,
    RoundEnd,
    FightStart,
    FightEnd,
    Out,
    /// A declared event, or an action.
    Named(&'a str),
}

/// How often the start or end of a round or fight runs an effect. Any other event has only `Once`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Each {
    Once,
    /// With the side as `self`.
    Side,
    /// With the combatant as `self`.
    Combatant,
}

/// An entry of `[events]`.
#[derive(Clone, Debug)]
pub struct DeclaredEvent {
    pub name: Ident,
    pub roles: Vec<Ident>,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub name: Ident,
    /// A built-in event has its usual spelling here, however it was typed.
    pub on: Ident,
    pub each: Each,
    pub when: Option<Expr>,
    pub assignments: Vec<Assignment>,
    pub raises: Vec<Raise>,
}

/// `set.attacker.side.morale = value` has the owner `attacker.side` and the name `morale`.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// `None` for a state variable.
    pub owner: Option<Expr>,
    pub name: Ident,
    pub value: Expr,
}

/// One entry of `do`. In a cell it is `attack` with one or two arguments, or a declared event with one for each role.
#[derive(Clone, Debug)]
pub struct Raise {
    pub event: Ident,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: Ident,
    pub when: Option<Expr>,
    /// What is lowered. Its value is the expression as written, which reads the same thing.
    pub spends: Option<Assignment>,
    pub targets: Option<Targets>,
    /// `where`
    pub filter: Option<Expr>,
    pub priority: Option<Expr>,
    pub count: Option<Expr>,
    pub budget: Option<Expr>,
    pub cost: Option<Expr>,
    pub once: Vec<(Ident, Expr)>,
    pub assignments: Vec<Assignment>,
    pub raises: Vec<Raise>,
    pub is_free: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Targets {
    pub are_enemies: bool,
    pub are_many: bool,
}

impl<'a> Event<'a> {
    pub const BUILTIN: [Event<'static>; 7] = [
        Event::Attack,
        Event::Step,
        Event::RoundStart,
        Event::RoundEnd,
        Event::FightStart,
        Event::FightEnd,
        Event::Out,
    ];

    pub fn named(name: &'a str) -> Self {
        Self::BUILTIN.into_iter().find(|event| event.name() == name).unwrap_or(Self::Named(name))
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Attack => "attack",
            Self::Step => "step",
            Self::RoundStart => "round_start",
            Self::RoundEnd => "round_end",
            Self::FightStart => "fight_start",
            Self::FightEnd => "fight_end",
            Self::Out => "out",
            Self::Named(name) => name,
        }
    }
}

impl Effect {
    pub fn event(&self) -> Event<'_> {
        Event::named(&self.on.text)
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.when.iter().chain(in_lines(&self.assignments, &self.raises))
    }
}

impl Action {
    /// The names that it gives a value to, besides `self`.
    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.targets.map(|_| TARGET).into_iter().chain(self.once.iter().map(|(name, _)| name.text.as_str()))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let keys = [&self.when, &self.filter, &self.priority, &self.count, &self.budget, &self.cost];
        (keys.into_iter().flatten())
            .chain(self.spends.iter().map(|spent| &spent.value))
            .chain(self.once.iter().map(|(_, value)| value))
            .chain(in_lines(&self.assignments, &self.raises))
    }
}

fn in_lines<'a>(assignments: &'a [Assignment], raises: &'a [Raise]) -> impl Iterator<Item = &'a Expr> {
    let assignments = assignments.iter().flat_map(|set| set.owner.iter().chain([&set.value]));
    assignments.chain(raises.iter().flat_map(|raise| &raise.arguments))
}
