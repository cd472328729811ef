//! Starting values that go stale, or that take their parts from different rows of a table.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Doubt, NamedRoll, Slips, rewritten, rolls::distinct};
use crate::{
    compile::{
        facts::{Facts, Slot},
        mentions::mentions_dice,
        value::Tier,
    },
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Cell, Setting, Trial, Trigger},
    syntax::{Expr, ExprKind, RowChoice},
};

/// What went into one starting value for one profile.
pub struct StartRecord<'a> {
    slot: Slot,
    profile: usize,
    name: &'a str,
    /// How many definitions were being compiled when it began.
    pub depth: usize,
    /// Where it is written, and its expression unless it is a `from`.
    written: Option<(&'a Span, Option<&'a Expr>)>,
    pub reads: Vec<StoredRead<'a>>,
    rolls_dice: bool,
    named_rolls: Vec<NamedRoll<'a>>,
    /// For each rolled name and the table that it is a key to, the columns read; `None` is the whole row.
    columns: IndexMap<(&'a str, &'a str), BTreeSet<Option<usize>>>,
}

/// A stored value that a starting value reads, outside `at_start`.
pub struct StoredRead<'a> {
    pub slot: Slot,
    pub profile: usize,
    /// The part of the starting value's own text that leads to it.
    pub mention: &'a Span,
}

impl<'a> StartRecord<'a> {
    pub fn new(slot: Slot, profile: usize, name: &'a str, depth: usize) -> Self {
        let (written, reads, rolls_dice, named_rolls, columns) = Default::default();
        Self { slot, profile, name, depth, written, reads, rolls_dice, named_rolls, columns }
    }

    fn check_fresh(&self, cell: &Cell, facts: &Facts, (span, expr): (&Span, Option<&Expr>)) -> Result<()> {
        // Who is standing, and where, is plainly meant as it is at the start.
        let is_users = |slot| matches!(slot, Slot::State(_) | Slot::Attribute(..) | Slot::IsSet(..));
        let mut stale: Vec<_> = self
            .reads
            .iter()
            .filter(|read| is_users(read.slot) && facts.changes(read.slot, read.profile))
            .map(|read| read.mention)
            .collect();
        let is_meant = |expr| is_copy(cell, expr) || mentions_dice(cell, expr) || self.is_set_by_an_effect(cell);
        if stale.is_empty() || self.slot == Slot::Headcount || self.rolls_dice || expr.is_some_and(is_meant) {
            return Ok(());
        }
        stale.sort_by_key(|mention| (mention.bytes().start, std::cmp::Reverse(mention.bytes().end)));
        let kept = rewritten(span, stale.iter().map(|&mention| (mention, format!("at_start({})", mention.text()))));
        let (name, text) = (self.name, span.text());
        let follow = match self.slot {
            Slot::Attribute(tier, place) => {
                let declared = if tier == Tier::Side { &cell.side_attributes } else { &cell.attributes };
                let declared = &declared[place];
                if matches!(declared.default, Setting::Expr(default) if default.span == *span) {
                    format!(
                        "declare it with `follows = \"{text}\"` in braces, or as `\"{name}()\"` and read it as `{name}()`"
                    )
                } else if declared.name.span.source().is_builtin() || declared.follows {
                    format!("add an effect that sets `{name}` again, after the one that makes the change")
                } else {
                    format!("declare it as `\"{name}()\"`, and read it as `{name}()`")
                }
            }
            Slot::State(_) => format!("move it to [define] as `\"{name}()\"`, and read it as `{name}()`"),
            _ => "look each value up in an attribute that `follows`".into(),
        };
        let cause = format!("`{name}` is worked out once, at the start, but `{}` can change", stale[0].text());
        Err(Diagnostic::meaning(stale[0], cause)
            .fix(format!("to follow the change, {follow}"))
            .fix(format!("to keep the first value, write `{kept}`")))
    }

    fn is_set_by_an_effect(&self, cell: &Cell) -> bool {
        let runs = |on: Trigger| match &cell.trial {
            Trial::Repeat(repeat) => on == repeat.each,
            _ => on != Trigger::Step,
        };
        let mut assignments =
            cell.effects.iter().filter(|effect| runs(effect.on)).flat_map(|effect| &effect.assignments);
        assignments.any(|set| set.name.text == self.name && set.owner.is_none() == matches!(self.slot, Slot::State(_)))
    }
}

fn is_copy(cell: &Cell, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => cell.state.contains_key(name.as_str()),
        kind => matches!(kind, ExprKind::Attribute(..)),
    }
}

impl<'a> Slips<'a> {
    /// Notes the text of the starting value, if it is the first that is met.
    pub fn written_as(&mut self, span: &'a Span, expr: Option<&'a Expr>) {
        self.starting.iter_mut().for_each(|record| _ = record.written.get_or_insert((span, expr)));
    }

    /// Notes a look-up whose keys read these of the `rolls`.
    pub fn looked_up(&mut self, keyed_by: std::ops::Range<usize>, row: &'a RowChoice, columns: &[Option<usize>]) {
        let Some(record) = &mut self.starting else { return };
        for roll in &self.rolls[keyed_by] {
            record.columns.entry((roll.name(), &row.table.text)).or_default().extend(columns);
        }
    }

    /// Files the present record, and goes back to the `outer` one.
    pub fn end_start(&mut self, outer: Option<StartRecord<'a>>, earlier_rolls: usize, rolls_dice: bool) {
        let named_rolls = distinct(self.rolls[earlier_rolls..].iter().copied());
        let record = std::mem::replace(&mut self.starting, outer);
        self.starts.extend(record.map(|record| StartRecord { rolls_dice, named_rolls, ..record }));
    }

    pub(super) fn check_starts(&mut self, cell: &Cell, facts: &Facts) -> Result<()> {
        let (mut first_keyed, mut first_rolled) = (FxHashMap::default(), FxHashMap::default());
        for record in &self.starts {
            let Some(written @ (span, _)) = record.written.filter(|(span, _)| !span.source().is_builtin()) else {
                continue;
            };
            record.check_fresh(cell, facts, written)?;
            for (&(name, table), columns) in &record.columns {
                let (other, other_columns) = *first_keyed.entry((name, table)).or_insert((span, columns));
                if other_columns != columns {
                    return Err(two_rows(cell, name, table, [other, span]));
                }
            }
            for roll in &record.named_rolls {
                let holder = (record.slot.tier(), record.profile, roll.name());
                let (other, other_span) = *first_rolled.entry(holder).or_insert((record.name, span));
                if other_span.text() != span.text() {
                    let values = [other.into(), record.name.into()];
                    self.doubts.push(Doubt::SeparateRolls { values, name: roll.name().into() });
                }
            }
        }
        Ok(())
    }
}

fn two_rows(cell: &Cell, name: &str, table: &str, [first, second]: [&Span; 2]) -> Diagnostic {
    let dice = cell.definitions[name].root.body.span.text();
    let cause =
        format!("each starting value rolls `{name}` afresh, so these two come from different rows of `{table}`");
    Diagnostic::meaning(second, cause)
        .labelled(first, "the other one")
        .fix(format!("for one row, move `{name}` from [define] to [state], which holds one roll for the whole trial"))
        .fix(format!("for a row for each combatant, make it an attribute, and read it as `self.{name}`"))
        .fix(format!("for different rows, write `{dice}` in place of `{name}`"))
}
