//! The `[repeat]` and `[fight]` sections.

use super::{Event, Repeat};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    document::{AtLeast, ByName, Item, Read, Section, ValueKind, choice, keys},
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
    struct FightKeys {
        /// Stop after this many rounds.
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
    pub limit: Option<u64>,
    pub span: Span,
}

/// A side's members and their headcounts.
#[derive(Debug)]
pub(super) struct Lineup {
    pub name: Ident,
    pub members: ByName<(Ident, Expr)>,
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
    const KIND: ValueKind = ValueKind::Section(FightKeys::KEYS, Some(&ValueKind::ByName(&Expr::KIND)));

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.section()?;
        let limit = FightKeys::pick(&item.node)?.limit.map(|limit| limit.0);
        let sides = FightKeys::others(&item.node).map(lineup).collect::<Result<_>>()?;
        Ok(Self { sides, limit, span: item.node.span.clone() })
    }
}

fn lineup(item: &Item) -> Result<Lineup> {
    let name = parse_name(&item.key)?;
    if item.node.items().is_empty() {
        let cause = format!("the side `{}` needs combatants and their numbers", name.text);
        return Err(Diagnostic::meaning(&item.node.span, cause)
            .suggest(&name.text, FightKeys::names())
            .fix(format!("write a side like `{} = {{ orc = 3 }}`", name.text)));
    }
    Ok(Lineup { name, members: ByName::read(item, "3")? })
}
