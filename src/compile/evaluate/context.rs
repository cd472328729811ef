//! All that an expression's meaning depends on, besides the cell. It is passed down, and never changed.

use crate::{
    compile::{
        slips::NamedRoll,
        store::Property,
        value::{Holder, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::Operand,
    scenario::DefinitionId,
    syntax::Ident,
};

#[derive(Clone, Copy, Default)]
pub struct Context<'c> {
    pub moment: Moment,
    /// What the event is about, such as `attacker`.
    pub roles: &'c [Binding<'c>],
    pub dice: DiceRule,
    /// What `self` means.
    pub subject: Option<&'c Holder>,
    pub parameters: &'c [Binding<'c>],
    /// What `base` means.
    pub beneath: Option<DefinitionId>,
    /// The innermost definition that is being compiled.
    pub visit: Option<&'c Visit<'c>>,
    /// The combatant of whom the fight is asking `out`.
    pub checking_out: Option<Operand>,
    /// It is settled who has won the fight.
    pub is_settled: bool,
    /// A `place` is wanted only to put a side in order.
    pub place_is_order: bool,
    /// Inside `max_roll`.
    pub maximised: bool,
    /// Inside `at_start`.
    pub looking_back: bool,
    /// Left out of a narrative, for being asked too often to be worth hearing.
    pub silent: bool,
    /// Worked out only to be compared with what overrides it.
    pub is_shadow: bool,
}

/// The part of a trial that code is being written for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Moment {
    #[default]
    StartingValues,
    /// Those of a listed side, which is made for each fight.
    Entering,
    /// After the starting values, before the first step or round.
    Opening,
    Step,
    /// The measures.
    End,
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
    /// Names may roll, since it is their rolls that are known.
    NotInKnowing,
}

impl DiceRule {
    /// What this part of the rules is called, if no choice can be made there.
    pub fn forbids_choices(self) -> Option<&'static str> {
        Some(match self {
            Self::Allowed | Self::NotInKnowing => return None,
            Self::NotInNames => "a measure of a repeat or fight",
            Self::NotInUntil => "`until`",
            Self::NotInOut => "`out`",
            Self::NotInFollows => "an attribute that `follows`",
            Self::NotInAtStart => "`at_start`",
        })
    }
}

/// The value of a parameter or a role.
#[derive(Clone)]
pub struct Binding<'c> {
    pub name: &'c str,
    pub value: Value,
    /// Whether dice went into it.
    pub rolled: bool,
    pub named_rolls: Vec<NamedRoll>,
    /// It was worked out from starting values.
    pub is_from_start: bool,
    /// No user gave it its name.
    pub is_builtin: bool,
}

impl<'c> Binding<'c> {
    pub fn builtin(name: &'c str, value: Value) -> Self {
        Self { name, value, rolled: false, named_rolls: Vec::new(), is_from_start: false, is_builtin: true }
    }

    pub fn new(name: &'c Ident, value: Value) -> Self {
        Self { is_builtin: name.span.source().is_builtin(), ..Self::builtin(&name.text, value) }
    }
}

/// A definition that is being compiled, and the mention that led to it.
pub struct Visit<'c> {
    pub what: Visited,
    name: &'c str,
    pub span: &'c Span,
    outer: Option<&'c Visit<'c>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visited {
    /// With the `self` that it is worked out for.
    Definition(DefinitionId, Option<Operand>),
    /// An attribute that is a function, with the profile that it is worked out for.
    Attribute(Property, usize),
    /// An attribute that follows, with its owner, and whether it is read under `at_start`.
    Followed(Property, Operand, bool),
    /// A starting value, with its profile.
    Start(Property, usize),
}

impl<'c> Context<'c> {
    pub fn at(moment: Moment) -> Self {
        Self { moment, ..Self::default() }
    }

    pub fn about(self, subject: &'c Holder) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub fn silent(self) -> Self {
        Self { silent: true, ..self }
    }

    /// For the body of a name, which is the same wherever in the event it is mentioned.
    pub fn in_name(self, subject: Option<&'c Holder>) -> Self {
        let dice = if self.dice == DiceRule::NotInKnowing { DiceRule::Allowed } else { self.dice };
        Self { subject, dice, parameters: &[], beneath: None, maximised: false, is_shadow: false, ..self }
    }

    pub fn role(self, name: &str) -> Option<&'c Binding<'c>> {
        self.roles.iter().find(|role| role.name == name)
    }

    /// The definitions that are being compiled, innermost first.
    pub fn visits(self) -> impl Iterator<Item = &'c Visit<'c>> {
        std::iter::successors(self.visit, |visit| visit.outer)
    }

    /// Those of [`Self::visits`] since the innermost starting value, which is an event of its own.
    pub fn visits_in_event(self) -> impl Iterator<Item = &'c Visit<'c>> {
        self.visits().take_while(|visit| !matches!(visit.what, Visited::Start(..)))
    }

    /// Shows where the outermost definition was mentioned.
    pub fn traced(self, error: Diagnostic) -> Diagnostic {
        self.visits().last().into_iter().fold(error, |error, visit| error.labelled(visit.span, "reached from here"))
    }

    /// A further visit, unless that would be a cycle or too deep.
    pub fn enter(self, what: Visited, name: &'c str, span: &'c Span) -> Result<Visit<'c>> {
        let visit = Visit { what, name, span, outer: self.visit };
        // A starting value is free to use the definitions that led to it.
        let earlier = match what {
            Visited::Start(..) => self.visits().position(|other| other.what == what),
            _ => self.visits_in_event().position(|other| other.what == what),
        };
        if let Some(earlier) = earlier {
            return Err(cycle(&Vec::from_iter(self.visits().take(earlier + 1)), &visit));
        }
        if self.visits().count() >= limits::DEPTH {
            let cause = format!("definitions use each other past the limit of {} deep", limits::DEPTH);
            return Err(Diagnostic::limit(span, cause).fix("merge some of them, or put the cases in a table"));
        }
        Ok(visit)
    }
}

/// The fault when `again` is reached from within `visits`, of which the last and outermost is the same thing.
fn cycle(visits: &[&Visit], again: &Visit) -> Diagnostic {
    let mut names: Vec<_> = visits.iter().rev().map(|step| step.name).collect();
    names.dedup();
    // The step to give up is one that the user wrote.
    let mut steps = visits.iter().copied().zip([again].into_iter().chain(visits.iter().copied()));
    let (reader, read) = steps.find(|(_, read)| !read.span.source().is_builtin()).unwrap_or((again, again));
    let fix = match again.what {
        _ if reader.name != read.name => {
            format!("`{}` is worked out from `{}`, so `{1}` cannot use it: leave it out", read.name, reader.name)
        }
        Visited::Definition(..) => "to build on an earlier definition of the same name, write `base`; \
                                    to change a value over time, use `[state]`"
            .into(),
        _ => "build it on another attribute or a definition; to change it over time, use an effect".into(),
    };
    Diagnostic::meaning(read.span, format!("`{}` depends on itself", read.name))
        .note(format!("the cycle is {} → {}", names.join(" → "), again.name))
        .fix(fix)
}
