//! Notes for a narrated model.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    builder::TRUE,
    emitter::{Emitter, Narration},
    traps::Sprung,
};
use crate::{
    compile::{
        script::{Line, LineKind, Part},
        value::{Holder, Roll, Tier, Value},
    },
    model::{Operand, Reg},
    scenario::Table,
};

pub enum Phrase {
    Text(String),
    Value(Value),
    Dice(Reg),
}

impl Phrase {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }
}

impl From<Value> for Phrase {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<&Holder> for Phrase {
    fn from(who: &Holder) -> Self {
        Self::Value(Value::Holder(who.clone()))
    }
}

impl From<Operand> for Phrase {
    fn from(number: Operand) -> Self {
        Self::Value(Value::whole(number))
    }
}

impl Emitter {
    /// Tells of something if the value being computed turns out to be used.
    pub fn narrate(&mut self, kind: LineKind, phrases: Vec<Phrase>) {
        let Some(mut narration) = self.narration.take() else { return };
        let mut values = Vec::new();
        let parts = phrases.into_iter().map(|phrase| self.part(phrase, &narration, &mut values)).collect();
        self.traps.add(TRUE, Sprung::Note(narration.script.len()), values);
        narration.script.push(Line { kind, parts });
        self.narration = Some(narration);
    }

    /// A pool's sum, if it has one, and its dice.
    fn pool_part(&mut self, roll: &Roll, narration: &Narration, values: &mut Vec<Operand>) -> Part {
        let sum =
            roll.sum.ok().map(|sum| [self.part(Value::Number(sum).into(), narration, values), Part::Text(" ".into())]);
        let mut cards = FxHashMap::default();
        let shares = roll.shares().map(|share| {
            let part = match &share.deck {
                Some(deck) => {
                    values.push(share.row());
                    Part::Name(Arc::clone(cards.entry(deck.span()).or_insert_with(|| card_names(deck))))
                }
                None => self.part(share.value.clone().into(), narration, values),
            };
            values.push(share.count);
            part
        });
        Part::Sequence(sum.into_iter().flatten().chain([Part::Pool(shares.collect())]).collect())
    }

    fn part(&mut self, phrase: Phrase, narration: &Narration, values: &mut Vec<Operand>) -> Part {
        let mut value = match phrase {
            Phrase::Text(text) => return Part::Text(text),
            Phrase::Dice(reg) => return Part::Dice(reg),
            Phrase::Value(Value::Roll(roll)) if roll.unopened.is_empty() => {
                return self.pool_part(&roll, narration, values);
            }
            // Showing a cell is not a use of it, so it sets no traps.
            Phrase::Value(value) => {
                let waiting = std::mem::take(&mut self.traps.pending);
                let shown = self.resolve_entry(value, None).unwrap_or(Value::Never);
                self.traps.pending = waiting;
                shown
            }
        };
        values.extend(value.operands_mut().into_iter().map(|operand| *operand));
        match value {
            Value::Number(_) => Part::Number,
            Value::Truth(_) => Part::Truth,
            Value::Word(word) => Part::Word(word.words),
            Value::Mixed(mixed) => Part::Mixed(mixed.words),
            Value::Holder(Holder { tier: Tier::Side, .. }) => Part::Name(narration.sides.clone()),
            Value::Holder(_) => Part::Name(narration.members.clone()),
            Value::Entry(_) | Value::Roll(_) | Value::Never => Part::Text("nothing".into()),
        }
    }
}

/// Each row's first few entries, which is all that tells cards apart in a table with no key.
pub fn card_names(deck: &Table) -> Arc<[String]> {
    const SHOWN: usize = 3;
    let columns = || (0..deck.headers().len()).filter(|&column| deck.copies_column() != Some(column)).take(SHOWN);
    let name = |row| Vec::from_iter(columns().map(|column| deck.entry(row, column).span.text())).join("/");
    (0..deck.row_count()).map(name).collect()
}
