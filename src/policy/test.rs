//! The tests that a line of a short policy can make, and finding the one that gains most.

use super::table::{BLANK, Column, Table};
use crate::{arrange::Arrange, compile::Prominence};

/// With more columns of numbers than this, they are not compared with each other.
const FEW_NUMBERS: usize = 6;
/// A test of two columns must gain this many times as much as a test of one.
const PAIR_HANDICAP: f64 = 1.03;

/// Something that a player can look at: one column, or the difference or sum of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    One(usize),
    Difference(usize, usize),
    Sum(usize, usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    AtLeast,
    Is,
    IsNot,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Test {
    term: Term,
    relation: Relation,
    value: i64,
}

impl Term {
    fn value(self, table: &Table, row: usize) -> i64 {
        let of = |column: usize| table.columns[column].values[row];
        match self {
            Self::One(column) => of(column),
            Self::Difference(one, other) => of(one).saturating_sub(of(other)),
            Self::Sum(one, other) => of(one).saturating_add(of(other)),
        }
    }
}

impl Test {
    pub fn holds(self, table: &Table, row: usize) -> bool {
        let value = self.term.value(table, row);
        match self.relation {
            Relation::AtMost => value <= self.value,
            Relation::AtLeast => value >= self.value,
            Relation::Is => value == self.value,
            Relation::IsNot => value != self.value,
        }
    }

    /// The same tests, with `x <= 3` and `x >= 3` as one.
    pub fn joined(tests: &[Self]) -> impl Iterator<Item = Self> {
        let has = |test: Self, relation| tests.contains(&Self { relation, ..test });
        tests.iter().filter_map(move |&test| match test.relation {
            Relation::AtMost if has(test, Relation::AtLeast) => Some(Self { relation: Relation::Is, ..test }),
            Relation::AtLeast if has(test, Relation::AtMost) => None,
            _ => Some(test),
        })
    }

    /// What it costs a reader, where a test of one column costs 1.
    pub fn weight(self) -> f64 {
        match self.term {
            Term::One(_) => 1.0,
            Term::Difference(..) => 1.3,
            Term::Sum(..) => 2.5,
        }
    }

    /// As a rule would have it.
    pub fn worded(self, table: &Table) -> String {
        let name = |column: usize| &table.columns[column].label.name;
        let sign = ["<=", ">=", "==", "!="][self.relation as usize];
        match self.term {
            Term::One(place) => match (table.columns[place].text(self.value).as_str(), self.relation) {
                ("true", Relation::Is) | ("false", Relation::IsNot) => name(place).clone(),
                ("true" | "false", _) => format!("not {}", name(place)),
                (value, _) => format!("{} {sign} {value}", name(place)),
            },
            Term::Sum(one, other) => format!("{} + {} {sign} {}", name(one), name(other), self.value),
            Term::Difference(one, other) => match (self.relation, self.value) {
                (Relation::AtLeast, 1) => format!("{} > {}", name(one), name(other)),
                (Relation::AtMost, -1) => format!("{} < {}", name(one), name(other)),
                _ if self.value == 0 => format!("{} {sign} {}", name(one), name(other)),
                _ if self.value < 0 => format!("{} {sign} {} - {}", name(one), name(other), self.value.unsigned_abs()),
                _ => format!("{} {sign} {} + {}", name(one), name(other), self.value),
            },
        }
    }
}

/// A term's values in the rows that are learnt from.
struct Ranked {
    term: Term,
    is_number: bool,
    /// Ascending.
    values: Vec<i64>,
    /// For each of those rows, the place of its value.
    places: Vec<u32>,
}

pub struct Tests(Vec<Ranked>);

impl Tests {
    /// Those that mean something wherever the choice matters. They are to be tried on these `rows`.
    pub fn new(table: &Table, rows: &[usize]) -> Self {
        let is_fit = |Column { label, values, .. }: &Column| {
            label.prominence > Prominence::Nameless
                && (0..table.len()).all(|row| values[row] != BLANK || !table.matters(row))
        };
        let ranked = |term: Term| {
            let mut values = Vec::from_iter(rows.iter().map(|&row| term.value(table, row)));
            values.sort_unstable();
            values.dedup();
            let place = |&row: &usize| values.partition_point(|&other| other < term.value(table, row)) as u32;
            let is_number = !matches!(term, Term::One(column) if !table.columns[column].words.is_empty());
            Ranked { term, is_number, places: rows.iter().map(place).collect(), values }
        };
        let mut columns = Vec::from_iter((0..table.columns.len()).filter(|&column| is_fit(&table.columns[column])));
        columns.arrange_by_key(|&column| std::cmp::Reverse(table.columns[column].label.prominence));
        let mut all = Vec::from_iter(columns.iter().map(|&column| ranked(Term::One(column))));
        let is_plain = |&(&column, it): &(&usize, &Ranked)| {
            let label = &table.columns[column].label;
            it.is_number && it.values.len() > 2 && (label.offset, label.over) == (0, 1)
        };
        let numbers = Vec::from_iter(columns.iter().zip(&all).filter(is_plain).map(|(&column, _)| column));
        for (place, &one) in numbers.iter().enumerate().filter(|_| numbers.len() <= FEW_NUMBERS) {
            let pairs =
                numbers[place + 1..].iter().flat_map(|&other| [Term::Difference(one, other), Term::Sum(one, other)]);
            all.extend(pairs.map(ranked));
        }
        Self(all)
    }

    /// The test whose rows have the highest sum of `gains`, each of which is a place among the rows and an amount. Only
    /// tests that pass some rows and fail others count. Of equal ones, the first is taken.
    pub fn best(&self, gains: &[(usize, f64)]) -> Option<Test> {
        let (mut best, total) = (None::<(Test, f64)>, gains.iter().map(|&(_, gain)| gain).sum::<f64>());
        for Ranked { term, is_number, values, places } in &self.0 {
            let mut sums = vec![None; values.len()];
            gains.iter().for_each(|&(row, gain)| *sums[places[row] as usize].get_or_insert(0.0) += gain);
            let sums = Vec::from_iter(values.iter().zip(sums).filter_map(|(&value, sum)| Some((value, sum?))));
            let handicap = if matches!(term, Term::One(_)) { 1.0 } else { PAIR_HANDICAP };
            let mut consider = |relation, value, gain: f64| {
                let gain = if gain > 0.0 { gain / handicap } else { gain * handicap };
                if best.is_none_or(|(_, most)| gain > most + 1e-9 * most.abs()) {
                    best = Some((Test { term: *term, relation, value }, gain));
                }
            };
            let mut below = 0.0;
            for pair in sums.windows(2).filter(|_| *is_number) {
                below += pair[0].1;
                let is_none = pair[0].0 == 0 && values[0] == 0 && matches!(term, Term::One(_));
                consider(if is_none { Relation::Is } else { Relation::AtMost }, pair[0].0, below);
                consider(Relation::AtLeast, pair[1].0, total - below);
            }
            if sums.len() > 1 && !is_number {
                sums.iter().for_each(|&(value, gain)| consider(Relation::Is, value, gain));
                sums.iter().for_each(|&(value, gain)| consider(Relation::IsNot, value, total - gain));
            }
        }
        best.map(|(test, _)| test)
    }
}
