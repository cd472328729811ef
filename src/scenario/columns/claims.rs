//! What the columns of a table give each attribute in each row, and which of them prevails.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{
    faults::Faults,
    plan::{Rank, Rules},
};
use crate::{
    diagnostic::Diagnostic,
    scenario::{Content, Table, table::Filling},
    syntax::{BuiltinName, Word},
};

#[derive(Clone)]
pub(super) struct Claim {
    pub rank: Rank,
    pub column: usize,
    pub filling: Filling,
}

impl Claim {
    pub fn incidental(column: usize, filling: Filling) -> Self {
        Self { rank: Rank::Incidental, column, filling }
    }

    /// Anything beats nothing; then rank decides; and a fault is not hidden by its equal.
    fn strength(&self) -> (u8, Rank, bool) {
        match self.filling {
            Filling::Empty => (0, Rank::Incidental, false),
            Filling::Missing(_) => (1, self.rank, false),
            _ => (2, self.rank, matches!(self.filling, Filling::Refused(_))),
        }
    }

    fn value(&self, table: &Table, row: usize) -> Option<Word> {
        match (&self.filling, &table.entry(row, self.column).content) {
            (Filling::Kept, Content::Number(number)) => Some(Word::new(&number.to_string())),
            (Filling::Kept, _) => table.word(row, self.column).cloned(),
            (Filling::Value(text) | Filling::Expression(text), _) => Some(Word::new(text)),
            _ => None,
        }
    }
}

/// What takes `values` in turn, by the number of the attack.
pub(super) fn by_attack(values: &[String]) -> Filling {
    let (mut text, mut earlier) = (String::new(), 0);
    let runs: Vec<_> = values.chunk_by(|one, other| one == other).collect();
    let [first @ .., last] = &runs[..] else { return Filling::Empty };
    for run in first {
        earlier += run.len();
        let number = BuiltinName::AttackNumber.name();
        text += &format!("if ({number} - 1) % {} < {earlier} then {} else ", values.len(), run[0]);
    }
    if first.is_empty() { Filling::Value(last[0].clone()) } else { Filling::Expression(text + &last[0]) }
}

pub(super) struct Claims<'a> {
    rules: &'a Rules<'a>,
    /// For each attribute, the strongest claim in each row.
    strongest: IndexMap<&'a str, Vec<Option<Claim>>, FxBuildHasher>,
}

impl<'a> Claims<'a> {
    pub fn new(rules: &'a Rules<'a>) -> Self {
        Self { rules, strongest: IndexMap::default() }
    }

    /// The attributes that have any claim, in the order of the columns of [`Self::table`].
    pub fn attributes(&self) -> impl Iterator<Item = &'a str> {
        self.strongest.keys().copied()
    }

    /// Whether a column is about this attribute.
    pub fn has_column_for(&self, attribute: &str) -> bool {
        self.strongest.get(attribute).into_iter().flatten().flatten().any(|claim| claim.rank > Rank::Incidental)
    }

    /// Whether this row has a value or a fault for the attribute.
    pub fn settles(&self, attribute: &str, row: usize) -> bool {
        self.claim(attribute, row).is_some_and(|claim| !matches!(claim.filling, Filling::Empty))
    }

    pub fn is_zero(&self, attribute: &str, row: usize) -> bool {
        self.claim(attribute, row).and_then(|it| it.value(self.rules.table, row)).is_some_and(|it| it.as_str() == "0")
    }

    /// The fault that every row has for this attribute, or at least the first and the last.
    pub fn refusal_of_column(&self, attribute: &str) -> Option<&Diagnostic> {
        match [0, self.rules.table.row_count() - 1].map(|row| self.claim(attribute, row).map(|it| &it.filling)) {
            [Some(Filling::Refused(first)), Some(Filling::Refused(last))] if Arc::ptr_eq(first, last) => Some(first),
            _ => None,
        }
    }

    fn claim(&self, attribute: &str, row: usize) -> Option<&Claim> {
        self.strongest.get(attribute)?[row].as_ref()
    }

    /// The column of an earlier claim of the same rank that gives another value.
    pub fn rival(&self, attribute: &str, row: usize, claim: &Claim) -> Option<usize> {
        let earlier = self.strongest.get(attribute)?[row].as_ref().filter(|earlier| earlier.rank == claim.rank)?;
        (earlier.value(self.rules.table, row)? != claim.value(self.rules.table, row)?).then_some(earlier.column)
    }

    /// A claim on an attribute that these rules do not have is dropped.
    pub fn add(&mut self, attribute: &str, row: usize, mut claim: Claim) {
        let Some((&attribute, declared)) = self.rules.attributes.get_key_value(attribute) else { return };
        let (table, faults) = (self.rules.table, Faults { table: self.rules.table });
        if let Some(other) = self.rival(attribute, row, &claim) {
            claim.filling = Filling::Refused(faults.disagreement(row, [other, claim.column], attribute));
        } else if matches!(claim.filling, Filling::Expression(_)) && declared.parameters.is_none() {
            claim.filling = Filling::Refused(faults.no_function(row, claim.column, attribute));
        }
        let slot = &mut self.strongest.entry(attribute).or_insert_with(|| vec![None; table.row_count()])[row];
        if slot.as_ref().is_none_or(|earlier| earlier.strength() < claim.strength()) {
            *slot = Some(claim);
        }
    }

    pub fn add_to_every_row(&mut self, attribute: &str, claim: &Claim) {
        (0..self.rules.table.row_count()).for_each(|row| self.add(attribute, row, claim.clone()));
    }

    /// The same rows, with a column for each attribute. A row that has a fault among `asides` gives only that.
    pub fn table(&self, asides: &[Option<Arc<Diagnostic>>]) -> Table {
        let table = self.rules.table;
        let column = |claims: &Vec<Option<Claim>>| {
            let heading = claims.iter().flatten().max_by_key(|claim| claim.rank).map_or(0, |claim| claim.column);
            let entries = claims.iter().enumerate().map(|(row, claim)| match (claim, &asides[row]) {
                (_, Some(refusal)) => (heading, Filling::Refused(refusal.clone())),
                (Some(claim), _) => (claim.column, claim.filling.clone()),
                (None, _) => (heading, Filling::Empty),
            });
            (heading, entries.collect())
        };
        table.refilled(self.strongest.values().map(column).collect())
    }
}
