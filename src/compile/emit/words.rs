//! Words, held as places in a list.

use super::emitter::Emitter;
use crate::{
    compile::value::{Mixed, Value, WordChoice},
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand},
    syntax::{Word, Words},
};

/// The place of a word that a list does not have.
const ABSENT: i64 = -1;

impl Emitter {
    pub fn equal_words(&mut self, a: &WordChoice, b: &WordChoice) -> Operand {
        let (kept, moved) = if a.fixed().is_some() { (b, a) } else { (a, b) };
        let place = self.place_in(&kept.words, moved);
        self.code.binary(Binary::Equal, kept.index, place)
    }

    pub fn select_word(&mut self, condition: Operand, a: WordChoice, b: &WordChoice) -> WordChoice {
        // A table's or list's order is kept, with any other words after it.
        let words = if b.listed && !a.listed { joined(&b.words, &a.words) } else { joined(&a.words, &b.words) };
        let [then, otherwise] = [&a, b].map(|choice| self.place_in(&words, choice));
        WordChoice { index: self.code.select(condition, then, otherwise), words, listed: a.listed || b.listed }
    }

    /// The place of `choice` among `words`; negative if it is not there.
    pub fn place_in(&mut self, words: &Words, choice: &WordChoice) -> Operand {
        let place = |word: &Word| words.get_index_of(word).map_or(ABSENT, |place| place as i64);
        match choice.fixed() {
            _ if Words::ptr_eq(words, &choice.words) => choice.index,
            Some(word) => Operand::Const(place(word)),
            None => self.code.lookup(choice.words.iter().map(place), choice.index),
        }
    }

    /// Takes `value` as one of an attribute's `words`, failing the trial if it is not.
    pub fn one_of(&mut self, words: &Words, value: Value, attribute: &str, span: &Span) -> Result<WordChoice> {
        let (place, given) = match value {
            Value::Mixed(mixed) => (self.mixed_place_in(words, &mixed), mixed),
            value => {
                let word = self.as_word(value, span)?;
                (self.place_in(words, &word), self.as_mixed(Value::Word(word), span)?)
            }
        };
        let absent = self.code.equals(place, ABSENT);
        let (allowed, attribute) = (words.clone(), attribute.to_owned());
        self.trap(absent, span, &[given.code], move |span, values| {
            let word = Mixed::decode(values[0])
                .map_or_else(|number| Word::new(&number.to_string()), |place| given.words[place].clone());
            Diagnostic::trial(span, format!("`{attribute}` cannot be '{word}'")).offer(
                word.as_str(),
                "it can be",
                allowed.iter().map(Word::as_str),
            )
        });
        Ok(WordChoice::listed(self.code.binary(Binary::Max, place, Operand::Const(0)), words.clone()))
    }
}

/// The words of `first`, in their places, and then any others of `second`.
pub fn joined(first: &Words, second: &Words) -> Words {
    if Words::ptr_eq(first, second) || second.is_subset(first) {
        return first.clone();
    }
    Words::new(first.union(second).cloned().collect())
}
