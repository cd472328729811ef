//! Finding a table's row and column.
//!
//! The values that a key can take are cut into classes that match the same rows. Every combination of classes is
//! looked up now, so a trial does only arithmetic on an index, and a fixed key costs nothing.

use std::sync::Arc;

use super::{
    Lowerer,
    search::{Search, Sought, Target, column_named},
};
use crate::{
    compile::value::{Storable, Value, WordChoice},
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Op, Operand, Operand::Const, Range},
    scenario::{Content, Miss, Table},
    syntax::{ColumnChoice, Expr, Ident, Lookup, RowChoice},
};

/// A key with no more values than this gets a class for each, which saves sorting it into one.
const FEW_VALUES: u64 = 64;

/// One of several rows, or columns; `None` where the look-up fails.
pub struct Pick {
    pub index: Operand,
    pub places: Vec<Option<usize>>,
}

impl Pick {
    fn only(place: usize) -> Self {
        Self { index: Const(0), places: vec![Some(place)] }
    }
}

/// The class that a key falls in, and a key that stands for each class.
struct Classes {
    index: Operand,
    keys: Vec<Sought>,
    /// The key itself, if it is a number.
    number: Option<Operand>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn look_up(&mut self, lookup: &'a Lookup, span: &'a Span) -> Result<Value<'a>> {
        let table = self.table(&lookup.row.table)?;
        let earlier_rolls = self.slips.rolls.len();
        let (rows, search) = self.pick_row(&lookup.row)?;
        let keyed_by = earlier_rolls..self.slips.rolls.len();
        let columns = match &lookup.column {
            ColumnChoice::Named(name) => Pick::only(column_named(table, name)?),
            ColumnChoice::Keyed(key) => {
                let classes = self.classes(key, table.column_breaks())?;
                self.pick(vec![classes], &Search { target: Target::Column, ..search }, &key.span)?
            }
        };
        self.slips.looked_up(keyed_by, &lookup.row, &columns.places);
        self.cell_at(table, &rows, &columns, span)
    }

    /// The number of the row that `from` picks.
    pub(super) fn row_number(&mut self, row: &'a RowChoice) -> Result<Operand> {
        self.slips.written_as(&row.span, None);
        let earlier_rolls = self.slips.rolls.len();
        let (Pick { index, places }, _) = self.pick_row(row)?;
        self.slips.looked_up(earlier_rolls..self.slips.rolls.len(), row, &[None]);
        let any = places.iter().flatten().next().copied().unwrap_or(0);
        Ok(self.code.lookup(places.iter().map(|place| place.unwrap_or(any) as i64), index))
    }

    pub(super) fn column_for_attribute(&self, row: &RowChoice, name: &Ident) -> Result<Option<usize>> {
        let table = self.table(&row.table)?;
        let rules = || self.cell.columns.values();
        let is_renamed = |column| {
            let rules = rules().filter(|rule| table.column_named(&rule.header.text).is_ok_and(|own| own == column));
            rules.filter_map(|rule| rule.column_in(table)).next().is_some()
        };
        match table.column_named(&name.text) {
            Err(Miss::Several(..)) => column_named(table, name).map(Some),
            Ok(column) if !is_renamed(column) => Ok(Some(column)),
            _ => Ok(rules().filter(|rule| rule.fills.text == name.text).find_map(|rule| rule.column_in(table))),
        }
    }

    /// Whether a column has anything in the row of this number.
    pub(super) fn is_filled(&mut self, row: &RowChoice, number: Operand, column: usize) -> Result<Operand> {
        let table = self.table(&row.table)?;
        let Pick { index, places } = self.rows_numbered(table, number);
        let filled = |row: usize| !matches!(table.entry(row, column).content, Content::Empty);
        Ok(self.code.lookup(places.into_iter().map(|row| i64::from(row.is_some_and(filled))), index))
    }

    pub(super) fn cell_in_row(
        &mut self,
        row: &'a RowChoice,
        number: Operand,
        column: usize,
    ) -> Result<(Value<'a>, &'a Span)> {
        let table = self.table(&row.table)?;
        let rows = self.rows_numbered(table, number);
        let span = match *rows.places {
            [Some(only)] => &table.entry(only, column).span,
            _ => table.header_span(column),
        };
        Ok((self.cell_at(table, &rows, &Pick::only(column), &row.span)?, span))
    }

    fn rows_numbered(&mut self, table: &Table, number: Operand) -> Pick {
        let range = self.code.range(number);
        let places = (range.low..=range.high).map(|row| Some(row as usize).filter(|&row| row < table.row_count()));
        Pick { index: self.code.add(number, -range.low), places: places.collect() }
    }

    fn table(&self, name: &Ident) -> Result<&'a Arc<Table>> {
        self.cell.tables.get(name.text.as_str()).copied().ok_or_else(|| {
            Diagnostic::meaning(&name.span, format!("there is no table `{}` here", name.text))
                .suggest(&name.text, self.cell.tables.keys().copied())
                .fix(format!("add it under `[tables]`, as in `{0} = \"{0}.csv\"`", name.text))
        })
    }

    fn pick_row(&mut self, row: &'a RowChoice) -> Result<(Pick, Search)> {
        let table = self.table(&row.table)?;
        self.usage.used.insert(table.span().clone());
        let (mut columns, mut classes) = (Vec::new(), Vec::new());
        for (place, key) in row.keys.iter().enumerate() {
            let column = key.column.as_ref().map_or(Ok(place), |name| column_named(table, name))?;
            if column >= table.headers().len() {
                return Err(Diagnostic::meaning(
                    &key.value.span,
                    format!("`{}` has no column for this key", row.table.text),
                )
                .labelled(table.span(), "its columns")
                .fix("give fewer keys"));
            }
            classes.push(self.classes(&key.value, table.row_breaks(column))?);
            columns.push(column);
        }
        let search =
            Search { table: table.clone(), name: row.table.clone(), key_columns: columns, target: Target::Row };
        Ok((self.pick(classes, &search, &row.span)?, search))
    }

    fn classes(&mut self, key: &'a Expr, breaks: &[i64]) -> Result<Classes> {
        let value = self.value(key)?;
        let value = match value {
            Value::Cell(choice) if choice.kind() >= Some(Storable::Word) => {
                self.resolve_cell(Value::Cell(choice), None)?
            }
            value => value,
        };
        Ok(match value {
            Value::Word(word) => self.word_classes(&word),
            Value::Mixed(mixed) => {
                let (is_word, word, number) = self.parts(&mixed);
                let (words, mut all) = (self.word_classes(&word), self.number_classes(number, breaks));
                let after_numbers = self.code.add(words.index, all.keys.len() as i64);
                all.index = self.code.select(is_word, after_numbers, all.index);
                all.keys.extend(words.keys);
                all
            }
            value => {
                let number = self.as_number(value, &key.span)?;
                let number = self.as_whole(number, &key.span);
                self.number_classes(number, breaks)
            }
        })
    }

    fn word_classes(&mut self, word: &WordChoice) -> Classes {
        let range = self.code.range(word.index).clamp(Range::new(0, word.words.len() as i64 - 1));
        let keys = (range.low..=range.high).map(|place| Sought::Word(word.words[place as usize].clone())).collect();
        Classes { index: self.code.add(word.index, -range.low), keys, number: None }
    }

    fn number_classes(&mut self, number: Operand, breaks: &[i64]) -> Classes {
        let range = self.code.range(number);
        let (index, starts): (_, Vec<_>) = if range.size() <= FEW_VALUES {
            (self.code.binary(Binary::Subtract, number, Const(range.low)), (range.low..=range.high).collect())
        } else {
            let [from, to] = [range.low, range.high].map(|end| breaks.partition_point(|&start| start <= end));
            let bounds = &breaks[from..to];
            (self.code.compute(Op::Bucket(bounds.into(), number)), [range.low].iter().chain(bounds).copied().collect())
        };
        Classes { index, keys: starts.into_iter().map(Sought::Number).collect(), number: Some(number) }
    }

    /// Searches for every combination of classes, and traps those that have no answer.
    fn pick(&mut self, classes: Vec<Classes>, search: &Search, span: &Span) -> Result<Pick> {
        let combinations = combinations(classes.iter().map(|key| key.keys.len()), span)?;
        let index = classes.iter().fold(Const(0), |so_far, key| self.combine(so_far, key.index, key.keys.len()));
        let places: Vec<_> =
            (0..combinations).map(|combination| search.find(&keys_of(&classes, combination)).ok()).collect();
        if places.contains(&None) {
            let missed = self.code.lookup(places.iter().map(|place| i64::from(place.is_none())), index);
            let values: Vec<_> = classes.iter().map(|key| key.number.unwrap_or(index)).chain([index]).collect();
            let search = search.clone();
            self.trap(missed, span, &values, move |span, values| {
                // A class of numbers has one that stands for it, but the message gives the number itself.
                let standing_for = keys_of(&classes, values[classes.len()] as usize);
                let sought: Vec<_> = (standing_for.into_iter().zip(values))
                    .map(|(key, &value)| if let Sought::Number(_) = key { Sought::Number(value) } else { key.clone() })
                    .collect();
                let sought: Vec<_> = sought.iter().collect();
                search.failure(&sought, span)
            });
        }
        Ok(Pick { index, places })
    }

    /// One index for two, of which `minor` has `size` values.
    pub(super) fn combine(&mut self, major: Operand, minor: Operand, size: usize) -> Operand {
        let scaled = self.code.binary(Binary::Multiply, major, Const(size as i64));
        self.code.binary(Binary::Add, scaled, minor)
    }
}

/// The number of ways to choose one of each.
pub fn combinations(sizes: impl IntoIterator<Item = usize>, span: &Span) -> Result<usize> {
    let product = sizes.into_iter().try_fold(1_usize, |product, size| product.checked_mul(size));
    product.filter(|&product| product <= limits::OUTCOMES).ok_or_else(|| {
        Diagnostic::limit(
            span,
            format!("the keys of this look-up combine in more than the limit of {} ways", limits::OUTCOMES),
        )
        .fix("split it into look-ups with fewer varying keys")
    })
}

fn keys_of(classes: &[Classes], mut combination: usize) -> Vec<&Sought> {
    let mut keys = Vec::with_capacity(classes.len());
    for key in classes.iter().rev() {
        keys.push(&key.keys[combination % key.keys.len()]);
        combination /= key.keys.len();
    }
    keys.reverse();
    keys
}
