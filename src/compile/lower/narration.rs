//! Notes for a narrated model. In any other, these do nothing.

use std::sync::Arc;

use super::{
    Lowerer,
    traps::{Site, Sprung},
};
use crate::{
    compile::{
        builder::TRUE,
        facts::Slot,
        roster::Roster,
        script::{Line, Part, Role, Script},
        value::{Number, Tier, Value, Who},
    },
    diagnostic::Result,
    model::{Operand, Reg},
};

pub struct Narration {
    pub script: Script,
    members: Arc<[String]>,
    sides: Arc<[String]>,
}

impl Narration {
    pub fn new(roster: &Roster) -> Self {
        let sides = roster.sides.iter().map(|side| side.name.to_owned()).collect();
        Self { script: Script::new(), members: roster.member_names().into(), sides }
    }
}

pub enum Phrase<'a> {
    Text(String),
    Value(Value<'a>),
    Dice(Reg),
}

impl Phrase<'_> {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<Value<'a>> for Phrase<'a> {
    fn from(value: Value<'a>) -> Self {
        Self::Value(value)
    }
}

impl From<&Who> for Phrase<'_> {
    fn from(who: &Who) -> Self {
        Self::Value(Value::Holder(who.clone()))
    }
}

impl From<Operand> for Phrase<'_> {
    fn from(number: Operand) -> Self {
        Self::Value(Value::Number(Number::whole(number)))
    }
}

impl<'a> Lowerer<'a> {
    pub fn narrating(&self) -> bool {
        self.narration.is_some() && !self.silent
    }

    /// Tells of something if the value being computed turns out to be used.
    pub fn narrate(&mut self, role: Role, phrases: impl FnOnce() -> Vec<Phrase<'a>>) {
        let Some(mut narration) = self.narration.take_if(|_| !self.silent) else { return };
        let mut values = Vec::new();
        let parts = phrases().into_iter().map(|phrase| self.part(phrase, &narration, &mut values)).collect();
        self.add_site(TRUE, Site { sprung: Sprung::Note(narration.script.len()), values });
        narration.script.push(Line { role, parts });
        self.narration = Some(narration);
    }

    /// Tells of something that happens at this point.
    pub fn announce(&mut self, role: Role, phrases: impl FnOnce() -> Vec<Phrase<'a>>) {
        if self.narrating() {
            self.narrate(role, phrases);
            self.spring_traps();
        }
    }

    /// Runs `lower` without telling of it: for questions that are asked too often to be worth hearing.
    pub fn silently<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.with_silence(true, lower)
    }

    pub(super) fn with_silence<T>(&mut self, silent: bool, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.silent, silent);
        lower(self).inspect(|_| self.silent = outer)
    }

    /// Names one holder's stored value.
    pub fn describe_slot(&self, slot: Slot, who: &Who) -> Vec<Phrase<'a>> {
        let name = self.slot_name(slot);
        match who.tier {
            _ if !self.narrating() => Vec::new(),
            Tier::Trial => vec![Phrase::text(name)],
            Tier::Group => vec![Phrase::text(format!("the {name} of {}", self.roster.groups[who.profiles[0]].name))],
            Tier::Side | Tier::Member => vec![who.into(), Phrase::text(format!(": {name}"))],
        }
    }

    fn part(&mut self, phrase: Phrase<'a>, narration: &Narration, values: &mut Vec<Operand>) -> Part {
        let value = match phrase {
            Phrase::Text(text) => return Part::Text(text),
            Phrase::Dice(reg) => return Part::Dice(reg),
            // Showing a cell is not a use of it, so it sets no traps.
            Phrase::Value(value) => {
                self.collecting(|this| this.resolve_cell(value, None)).map_or(Value::Never, |(value, _)| value)
            }
        };
        let (part, operands) = match value {
            Value::Number(number) => (Part::Number, vec![number.top, number.bottom]),
            Value::Truth(truth) => (Part::Truth, vec![truth]),
            Value::Word(word) => (Part::Word(word.words), vec![word.index]),
            Value::Mixed(mixed) => (Part::Mixed(mixed.words), vec![mixed.code]),
            Value::Holder(Who { tier: Tier::Side, index, .. }) => (Part::Name(narration.sides.clone()), vec![index]),
            Value::Holder(Who { index, .. }) => (Part::Name(narration.members.clone()), vec![index]),
            Value::Cell(_) | Value::Never => (Part::Text("nothing".into()), vec![]),
        };
        values.extend(operands);
        part
    }
}
