//! Starting values that go stale, or that take their parts from different rows of a table.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{
    rolls::Doubt,
    trace::{Dependence, NamedRoll, Reliance},
};
use crate::{
    arrange::Arrange,
    compile::store::{Property, Store},
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Cell, Event, Setting, Trial, mentions_dice},
    syntax::{Expr, ExprKind},
};

/// What went into one of the user's starting values for one profile.
pub struct StartRecord {
    pub property: Property,
    pub profile: usize,
    pub relied_on: Vec<Reliance>,
    pub rolls: Vec<NamedRoll>,
}

pub fn check_starts(store: &Store, starts: &[StartRecord]) -> Result<Vec<Doubt>> {
    let (mut first_keyed, mut first_rolled, mut doubts) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    for record in starts {
        let Some(written @ (span, _)) = store.written(record.property, record.profile) else { continue };
        let (name, name_of) = (store.property_name(record.property), |stack| store.cell.definitions.keys()[stack]);
        record.check_fresh(store, written)?;
        for ((key, table), columns) in record.columns() {
            let (other, other_columns) = first_keyed.entry((key, table)).or_insert((span, columns.clone()));
            if *other_columns != columns {
                return Err(two_rows(store.cell, name_of(key), table, [other, span]));
            }
        }
        for roll in record.rolls.iter().map(|roll| name_of(roll.definition.stack)) {
            let (other, other_span) =
                *first_rolled.entry((record.property.tier(), record.profile, roll)).or_insert((name, span));
            if other_span.text() != span.text() {
                doubts.push(Doubt::SeparateRolls { values: [other.into(), name.into()], name: roll.into() });
            }
        }
    }
    Ok(doubts)
}

impl StartRecord {
    /// For each rolled name and the table that it is a key to, the columns read.
    fn columns(&self) -> IndexMap<(usize, &str), BTreeSet<Option<usize>>> {
        let mut all = IndexMap::<_, BTreeSet<_>>::new();
        for reliance in &self.relied_on {
            if let Reliance::Keyed { name, table, columns } = reliance {
                all.entry((*name, table.as_str())).or_default().extend(columns.iter().copied());
            }
        }
        all
    }

    fn check_fresh(&self, store: &Store, (span, expr): (&Span, Option<&Expr>)) -> Result<()> {
        let (cell, name, text) = (store.cell, store.property_name(self.property), span.text());
        // Who is standing, and where, is plainly meant as it is at the start.
        let stale = self.relied_on.iter().filter_map(|reliance| match reliance {
            Reliance::Stored {
                property: property @ (Property::State(_) | Property::Attribute(..) | Property::IsSet(..)),
                profile,
                mention,
            } => store.facts.changes(*property, *profile).then_some(mention),
            _ => None,
        });
        let mut stale: Vec<_> = stale.collect();
        let is_meant = |expr| is_copy(cell, expr) || mentions_dice(cell, expr) || self.is_set_by_an_effect(cell, name);
        if stale.is_empty()
            || self.property == Property::Headcount
            || Dependence::of(&self.relied_on).rolls
            || expr.is_some_and(is_meant)
        {
            return Ok(());
        }
        stale.arrange_by_key(|mention| (mention.bytes().start, std::cmp::Reverse(mention.bytes().end)));
        let kept = span.rewritten(stale.iter().map(|&mention| (mention, format!("at_start({})", mention.text()))));
        let follow = match self.property {
            Property::Attribute(tier, place) => {
                let declared = &store.declarations(tier)[place];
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
            Property::State(_) => format!("move it to [define] as `\"{name}()\"`, and read it as `{name}()`"),
            _ => "look each value up in an attribute that `follows`".into(),
        };
        let cause = format!("`{name}` is worked out once, at the start, but `{}` can change", stale[0].text());
        Err(Diagnostic::meaning(stale[0], cause)
            .fix(format!("to follow the change, {follow}"))
            .fix(format!("to keep the first value, write `{kept}`")))
    }

    fn is_set_by_an_effect(&self, cell: &Cell, name: &str) -> bool {
        let runs = |on: Event| match &cell.trial {
            Trial::Repeat(repeat) => on == repeat.each || matches!(on, Event::Named(_)),
            _ => on != Event::Step,
        };
        let of_actions = cell.actions.iter().flat_map(|action| action.assignments.iter().chain(&action.spends));
        let of_effects =
            cell.effects.iter().filter(|effect| runs(effect.event())).flat_map(|effect| &effect.assignments);
        let mut assignments = of_effects.chain(of_actions);
        assignments
            .any(|set| set.name.text == name && set.owner.is_none() == matches!(self.property, Property::State(_)))
    }
}

fn is_copy(cell: &Cell, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name(name) => cell.state.contains_key(name.as_str()),
        kind => matches!(kind, ExprKind::Attribute(..)),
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
