//! The fixed starting values of many profiles, as one look-up by a holder's index.

use std::sync::Arc;

use super::roster::Roster;
use crate::{
    arrange::Arrange,
    compile::{
        emit::{Builder, gaps_filled},
        value::{Tier, Value, WordChoice},
    },
    model::{Operand, Operand::Const},
    syntax::Words,
};

pub struct Tabled {
    /// Any of the values, for its kind.
    like: Value,
    codes: Arc<[i64]>,
}

impl Tabled {
    /// `None` unless all are constants, and either whole numbers and truth values, or words.
    pub fn new(roster: &Roster, tier: Tier, values: &[(usize, Value)]) -> Option<Self> {
        let is_read = |(profile, value): &&(usize, Value)| {
            !matches!(value, Value::Never) && !roster.elements(tier, *profile).is_empty()
        };
        let values = Vec::from_iter(values.iter().filter(is_read));
        let like = match values.first()?.1 {
            Value::Word(_) => Value::Word(all_words(values.iter().map(|(_, value)| value))?),
            _ if values.iter().all(|(_, value)| matches!(value, Value::Truth(_))) => Value::Truth(Const(0)),
            _ => Value::whole(Const(0)),
        };
        let code = |value: &Value| match (value, &like) {
            (Value::Word(word), Value::Word(all)) => Some(all.words.get_index_of(word.fixed()?)? as i64),
            (Value::Number(number), _) if number.is_whole() => number.numerator.constant(),
            (Value::Truth(truth), _) => truth.constant(),
            _ => None,
        };
        let codes = values.iter().map(|(profile, value)| Some((*profile, code(value)?))).collect::<Option<Vec<_>>>()?;
        let mut codes = gaps_filled(roster.by_element(tier, codes));
        if codes.iter().all(|&code| code == codes[0]) {
            codes.truncate(1);
        }
        Some(Self { like, codes: codes.into() })
    }

    pub fn at(&self, code: &mut Builder, index: Operand) -> Value {
        let mut value = self.like.clone();
        *value.operands_mut()[0] = match *self.codes {
            [only] => Const(only),
            _ => code.shared_lookup(self.codes.clone(), index),
        };
        value
    }
}

/// A list that has all their words, in the order that merging them would give; `None` unless all are words.
fn all_words<'v>(values: impl DoubleEndedIterator<Item = &'v Value>) -> Option<WordChoice> {
    let word = |value: &'v Value| if let Value::Word(word) = value { Some(word) } else { None };
    let mut choices = values.rev().map(word).collect::<Option<Vec<_>>>()?;
    choices.arrange_by_key(|choice| !choice.listed);
    choices.dedup_by(|one, other| Words::ptr_eq(&one.words, &other.words));
    let words = match *choices {
        [only] => only.words.clone(),
        _ => Words::new(choices.iter().flat_map(|choice| choice.words.iter().cloned()).collect()),
    };
    Some(WordChoice { index: Const(0), words, listed: choices.first()?.listed })
}
