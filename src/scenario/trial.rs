//! The `[repeat]` and `[fight]` sections.

use super::{Event, Repeat};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    document::{AtLeast, ByName, Item, Node, Read, Section, Toml, ValueKind, choice, keys},
    limits,
    syntax::{Expr, Ident, parse_name},
};

keys! {
    struct RepeatKeys: "[repeat]" {
        /// What a step is.
        each: Option<Step>,
        /// The condition that ends the trial, checked before each step.
        until: Option<Expr>,
        /// Stop after this many steps.
        limit: Option<StepLimit> = 100,
    }
}

keys! {
    pub(super) struct FightKeys {
        /// Go on to the next fight, and round the list, until this holds.
        until: Option<Expr>,
        /// Stop after this many rounds of one fight.
        limit: Option<AtLeast<1>> = 50,
    }
}

choice!(
    enum Step {
        Plain = "step",
        Attack = "attack",
    }
);

struct StepLimit(u64);

/// What the analysis or a case says of the fight.
#[derive(Debug)]
pub(super) struct FightSection {
    pub sides: Vec<Lineup>,
    pub until: Option<Expr>,
    pub limit: Option<u64>,
    pub span: Span,
}

/// A side's members and their headcounts.
#[derive(Debug)]
pub(super) struct Lineup {
    pub name: Ident,
    /// One for each fight; never empty.
    pub entries: Vec<ByName<(Ident, Expr)>>,
    pub is_list: bool,
}

impl Lineup {
    pub fn members(&self) -> impl Iterator<Item = &(Ident, Expr)> {
        self.entries.iter().flatten()
    }
}

impl Read for Repeat {
    const KIND: ValueKind = RepeatKeys::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let (RepeatKeys { each, until, limit }, span) = (RepeatKeys::read(item, example)?, item.node.span.clone());
        if until.is_none() && limit.is_none() {
            return Err(Diagnostic::meaning(&span, "this repeat does not say when to stop")
                .fix("add a condition like `until = \"attacker.broken\"`, or a number of steps like `limit = 10`"));
        }
        let each = if each == Some(Step::Attack) { Event::Attack } else { Event::Step };
        Ok(Self { each, until, limit: limit.map(|limit| limit.0), span })
    }
}

impl Read for StepLimit {
    const KIND: ValueKind = AtLeast::<0>::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let fix = "for a number of steps that varies, write `until = \"steps >= n\"`";
        AtLeast::<0>::read(item, example).map(|count| Self(count.0)).map_err(|fault| fault.fix(fix))
    }
}

impl Read for FightSection {
    const KIND: ValueKind = {
        const ENTRY: ValueKind = ValueKind::ByName(&Expr::KIND);
        ValueKind::Section(FightKeys::KEYS, Some(&ValueKind::AnyOf(&[ENTRY, ValueKind::List(&ENTRY)])))
    };

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.section()?;
        let FightKeys { until, limit } = FightKeys::pick(&item.node)?;
        let sides = FightKeys::others(&item.node).map(lineup).collect::<Result<_>>()?;
        Ok(Self { sides, until, limit: limit.map(|limit| limit.0), span: item.node.span.clone() })
    }
}

fn lineup(item: &Item) -> Result<Lineup> {
    let (name, written) = (parse_name(&item.key)?, item.node.one_or_more());
    let (side, is_list) = (&name.text, matches!(item.node.value, Toml::List(_)));
    if written.len() > limits::SIDE_ENTRIES {
        let cause = format!("this list is past the limit of {} fights", limits::SIDE_ENTRIES);
        return Err(Diagnostic::limit(&name.span, cause).fix("to go round a shorter list, add `until`"));
    }
    if let Some(empty) =
        written.iter().find(|entry| entry.items().is_empty()).or(written.is_empty().then_some(&item.node))
    {
        let fault = Diagnostic::meaning(&empty.span, format!("the side `{side}` needs combatants and their numbers"))
            .suggest(side, FightKeys::names())
            .fix(format!("write a side like `{side} = {{ orc = 3 }}`"));
        let in_turn = format!("for one fight after another, write `{side} = [{{ orc = 3 }}, {{ ogre = 1 }}]`");
        return Err(if is_list { fault.fix(in_turn) } else { fault });
    }
    let entry = |entry: &Node| entry.items().iter().map(|member| Read::read(member, "3")).collect();
    Ok(Lineup { name, entries: written.iter().map(entry).collect::<Result<_>>()?, is_list })
}
