//! Reading a table's entry as the kind of value that is needed. It may hold anything until it is reached and used.

use std::sync::Arc;

use num_integer::Integer;
use num_rational::Rational64;

use super::{emitter::Emitter, words::joined};
use crate::{
    compile::value::{EntryChoice, Fraction, Position, WordChoice},
    diagnostic::{Diagnostic, Span},
    model::{Operand, Operand::Const},
    scenario::{Content, Entry, Table},
    syntax::{Word, Words},
};

impl Emitter {
    pub fn entry_as_number(&mut self, choice: &EntryChoice) -> Fraction {
        self.trap_entries(choice, Need::Number);
        choice.number
    }

    pub fn entry_as_truth(&mut self, choice: &EntryChoice) -> Operand {
        self.trap_entries(choice, Need::Truth);
        self.by_content(choice, "is true", |content| i64::from(matches!(content, Content::Truth(true))))
    }

    /// The `answer` to a `question` about what the entry holds.
    pub fn by_content(
        &mut self,
        choice: &EntryChoice,
        question: &'static str,
        answer: impl Fn(&Content) -> i64,
    ) -> Operand {
        self.code.shared_lookup(choice.recall(question, || choice.contents().map(answer).collect()), choice.index)
    }

    pub fn entry_as_word(&mut self, choice: &EntryChoice) -> WordChoice {
        match choice.recall("words", || words_of(choice)) {
            Some((words, places)) => WordChoice::listed(self.code.shared_lookup(places, choice.index), words),
            None => WordChoice::only(&Word::new("")),
        }
    }

    /// Fails the trial if it reaches an entry that does not meet the need, and says whether it may.
    pub fn trap_entries(&mut self, choice: &EntryChoice, need: Need) -> bool {
        let question = match need {
            Need::Anything => "is unusable",
            Need::Number => "is no number",
            Need::Truth => "is no truth",
        };
        let is_unusable = |place: &Option<Position>| place.is_some_and(|place| !need.is_met_by(choice.entry(place)));
        let each = || choice.positions().iter().map(is_unusable);
        let unusable = choice.recall(question, || each().any(|it| it).then(|| each().map(i64::from).collect()));
        let Some(unusable) = unusable else { return false };
        let reached = self.code.shared_lookup(unusable, choice.index);
        let (table, reach) = (choice.table.clone(), choice.reach.clone());
        let outer = self.stand_ins.len();
        self.stand_ins.extend(choice.stand_in.clone());
        self.trap(reached, &choice.span, &[choice.index], move |span, values| {
            need.failure(&table, reach.positions[values[0] as usize].unwrap_or(Position { row: 0, column: 0 }), span)
        });
        self.stand_ins.truncate(outer);
        true
    }

    /// The entries that hold plain numbers, with 0 for the others.
    pub fn written_numbers(&mut self, choice: &EntryChoice) -> Fraction {
        let (numerators, denominators) = choice.recall("numbers", || numbers_of(choice));
        let [numerator, denominator] = [numerators, denominators].map(|list| match *list {
            [only] => Const(only),
            _ => self.code.shared_lookup(list, choice.index),
        });
        Fraction { numerator, denominator }
    }
}

/// The words of the entries' columns, and the place of each entry's among them.
fn words_of(choice: &EntryChoice) -> Option<(Words, Arc<[i64]>)> {
    let mut columns: Vec<_> = choice.positions().iter().flatten().map(|place| place.column).collect();
    columns.sort_unstable();
    columns.dedup();
    let each = columns.iter().map(|&column| choice.table.words(column).clone());
    let words = each.reduce(|all, more| joined(&all, &more))?;
    let word_at = |place: Position| match (columns.len(), choice.entry(place).word) {
        (1, word) => word,
        (_, word) => words.get_index_of(&choice.table.words(place.column)[word]).unwrap_or(0),
    };
    let any = choice.positions().iter().find_map(|position| position.map(word_at)).unwrap_or(0);
    let places = choice.positions().iter().map(|position| position.map_or(any, word_at) as i64).collect();
    Some((words, places))
}

/// Each entry's numerator, and either its denominator or one that is common to all.
fn numbers_of(choice: &EntryChoice) -> (Arc<[i64]>, Arc<[i64]>) {
    let number = |content: &Content| match *content {
        Content::Number(number) => Some(number),
        Content::Truth(truth) => Some(i64::from(truth).into()),
        Content::Dice(_) => Some(0.into()),
        Content::Empty | Content::Word => None,
    };
    // Entries that cannot be used as numbers borrow one that can, which keeps the range tight.
    let any = choice.contents().find_map(number).unwrap_or_default();
    let numbers: Vec<Rational64> = choice.contents().map(|content| number(content).unwrap_or(any)).collect();
    let mut denominators = numbers.iter().map(Rational64::denom).filter(|&&denominator| denominator != 1);
    let common = denominators.try_fold(1_i64, |common, other| common.checked_mul(other / common.gcd(other)));
    let numerators = || numbers.iter().map(|n| *n.numer()).collect();
    let scaled = |common: i64| match common {
        1 => Some(numerators()),
        _ => numbers.iter().map(|n| n.numer().checked_mul(common / n.denom())).collect(),
    };
    (common.and_then(|common| Some((scaled(common)?, [common].into()))))
        .unwrap_or_else(|| (numerators(), numbers.iter().map(|n| *n.denom()).collect()))
}

#[derive(Clone, Copy)]
pub enum Need {
    Anything,
    Number,
    Truth,
}

impl Need {
    pub fn is_met_by(self, Entry { content, is_ambiguous, refusal, .. }: &Entry) -> bool {
        match self {
            Self::Anything => !matches!(content, Content::Empty) && !is_ambiguous && refusal.is_none(),
            Self::Number => !matches!(content, Content::Word),
            Self::Truth => matches!(content, Content::Truth(_)),
        }
    }

    fn failure(self, table: &Table, Position { row, column }: Position, span: &Span) -> Diagnostic {
        if let Some(refusal) = &table.entry(row, column).refusal {
            return Diagnostic::clone(refusal);
        }
        let entry = &table.entry(row, column).span;
        let error = |cause| {
            Diagnostic::trial(span, cause).labelled(entry, format!("this cell, under `{}`", table.headers()[column]))
        };
        match self {
            Self::Anything if table.entry(row, column).is_ambiguous => {
                table.explain_word(error(format!("the slash in `{}` may not mean division", entry.text())), row, column)
            }
            Self::Anything => error("this look-up reached an empty cell".into())
                .fix("fill the cell in, or test for it first with `== ''`")
                .fix("to give every empty cell of the column a value, write `empty = 0` for it under [columns]"),
            Self::Number => table
                .explain_word(
                    error(format!("a number is needed, but the cell holds the word `{}`", entry.text())),
                    row,
                    column,
                )
                .fix("write a number or dice in the cell, or test for the word first"),
            Self::Truth => error(format!("true or false is needed, but the cell holds `{}`", entry.text()))
                .fix("write `yes` or `no` in the cell, or compare it with a value"),
        }
    }
}
