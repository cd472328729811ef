//! Values that are a word in some trials and a number in others.

use super::{builder::FALSE, control::Emits, emitter::Emitter, words::joined};
use crate::{
    compile::value::{EntryChoice, Mixed, Value, WordChoice, is_count},
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand, Operand::Const, Range},
    scenario::Content,
    syntax::{Word, Words},
};

impl Emitter {
    pub fn as_mixed(&mut self, value: Value, span: &Span) -> Result<Mixed> {
        Ok(match value {
            Value::Mixed(mixed) => mixed,
            Value::Word(word) => Mixed { code: self.word_code(word.index), words: word.words },
            Value::Entry(choice) => self.entry_as_mixed(&choice)?,
            value => {
                let number = self.as_count(value, span)?;
                Mixed { code: self.checked(Binary::Multiply, number, Const(2), span), words: Words::default() }
            }
        })
    }

    pub fn entry_as_mixed(&mut self, choice: &EntryChoice) -> Result<Mixed> {
        let is_number = self.by_content(choice, "is a count", |content| i64::from(is_count(content)));
        let number = self.failing_if(is_number, |this| this.as_mixed(Value::Number(choice.number), &choice.span))?;
        let text = self.entry_as_word(choice);
        // Dice are rolled, so their spelling is no word that this can be.
        let words: Words = choice.recall("words but dice", || {
            let entries = choice.positions().iter().flatten().map(|&place| choice.entry(place));
            let dice = entries.filter(|entry| matches!(entry.content, Content::Dice(_)));
            let dice: rustc_hash::FxHashSet<_> = dice.map(|entry| Word::new(entry.span.text())).collect();
            Words::new(text.words.iter().filter(|word| !dice.contains(word)).cloned().collect())
        });
        let place = self.place_in(&words, &text);
        let word = self.word_code(place);
        Ok(Mixed { code: self.code.select(is_number, number.code, word), words })
    }

    /// Whether it is a word, and what it is if so and if not.
    pub fn parts(&mut self, mixed: &Mixed) -> (Operand, WordChoice, Operand) {
        let is_word = self.code.binary(Binary::Remainder, mixed.code, Const(2));
        let half = self.code.binary(Binary::Divide, mixed.code, Const(2));
        let index = self.code.clamp(half, Range::new(0, (mixed.words.len() as i64 - 1).max(0)));
        let word = if mixed.words.is_empty() {
            WordChoice::only(&Word::new(""))
        } else {
            WordChoice::listed(index, mixed.words.clone())
        };
        (is_word, word, half)
    }

    /// Both codes, by one list of words.
    pub fn on_common_words(&mut self, a: &Mixed, b: &Mixed) -> ([Operand; 2], Words) {
        let words = joined(&a.words, &b.words);
        let (is_word, word, _) = self.parts(b);
        let place = self.place_in(&words, &word);
        let moved = self.word_code(place);
        ([a.code, self.code.select(is_word, moved, b.code)], words)
    }

    pub fn mixed_as_number(&mut self, mixed: &Mixed, span: &Span) -> Operand {
        let (is_word, word, number) = self.parts(mixed);
        self.trap(is_word, span, &[word.index], move |span, values| {
            let word = &word.words[values[0] as usize];
            Diagnostic::trial(span, format!("a number is needed, but this came to the word '{word}'"))
                .fix(format!("test for the word first, as in `if {0} == '{word}' then 0 else {0}`", span.text()))
        });
        number
    }

    /// Its place among `words`, where a number is the word that spells it; negative if it is not there.
    pub fn mixed_place_in(&mut self, words: &Words, mixed: &Mixed) -> Operand {
        let (is_word, word, number) = self.parts(mixed);
        let spelt = (0..).zip(words.iter()).filter_map(|(place, word)| Some((place, word.as_str().parse().ok()?)));
        let as_number = spelt.fold(Const(-1), |otherwise, (place, spelt)| {
            let matches = self.code.equals(number, spelt);
            self.code.select(matches, Const(place), otherwise)
        });
        let as_word = if is_word == FALSE { as_number } else { self.place_in(words, &word) };
        self.code.select(is_word, as_word, as_number)
    }

    fn word_code(&mut self, place: Operand) -> Operand {
        let doubled = self.code.binary(Binary::Multiply, place, Const(2));
        self.code.add(doubled, 1)
    }
}
