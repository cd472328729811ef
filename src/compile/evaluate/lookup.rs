//! Finding a table's row and column.
//!
//! The values that a key can take are cut into classes that match the same rows. Every combination of classes is
//! looked up now, so a trial does only arithmetic on an index, and a fixed key costs nothing. Where there are many, the
//! table remembers what was found, for other cells.

use std::sync::Arc;

use num_rational::Rational64;

use super::{
    classes::{Keys, breaks, keys_of, search_all},
    context::Context,
    entries::{Found, Places, combinations},
    evaluator::Evaluator,
    search::{Search, Sought, Target},
};
use crate::{
    compile::{
        emit::Emits,
        value::{EntryChoice, Fraction, Position, Storable, Value, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Op, Operand, Operand::Const, Range},
    scenario::{Content, Table},
    syntax::{ColumnChoice, Expr, ExprKind, Lookup, RowChoice, Word},
};

/// A key with no more values than this gets a class for each, which saves sorting it into one.
const FEW_VALUES: u64 = 64;

/// The class that a key falls in, and a key that stands for each class.
struct Classes {
    index: Operand,
    keys: Keys,
    /// The key itself, if it is a number.
    number: Option<Operand>,
}

impl Evaluator<'_> {
    pub(super) fn look_up(&mut self, cx: Context, lookup: &Lookup, span: &Span) -> Result<Value> {
        let (rows, columns) = self.find_entry(cx, lookup)?;
        self.entry_at(cx, self.cell.table(&lookup.row.table)?, &rows, &columns, span)
    }

    /// Whether `sought` is one of `others`, if it is a look-up and they include `''`, which an empty entry equals.
    pub(super) fn is_empty_or(&mut self, cx: Context, sought: &Expr, others: &[Expr]) -> Result<Option<Operand>> {
        let is_empty = |expr: &Expr| matches!(&expr.kind, ExprKind::Word(word) if word.as_str().is_empty());
        let (ExprKind::Lookup(lookup), true) = (&sought.kind, others.iter().any(is_empty)) else { return Ok(None) };
        let (table, (rows, columns)) = (self.cell.table(&lookup.row.table)?, self.find_entry(cx, lookup)?);
        combinations([rows.places.len(), columns.places.len()], &sought.span)?;
        let places = rows.places.iter().flat_map(|row| columns.places.iter().map(|&column| row.zip(column)));
        let empties = places.map(|place| place.is_some_and(|(row, column)| table.word(row, column).is_none()));
        let index = self.combine(rows.index, columns.index, columns.places.len());
        let empty = self.emit.code.lookup(empties.map(i64::from).collect::<Vec<_>>(), index);
        if others.iter().all(is_empty) {
            return Ok(Some(empty));
        }
        let is_another = |this: &mut Self| {
            let entry = this.entry_at(cx, table, &rows, &columns, &sought.span)?;
            this.is_among(cx, (entry, sought), others.iter().filter(|other| !is_empty(other)))
        };
        self.or_else(empty, is_another).map(Some)
    }

    /// The rows and the columns that a look-up may reach.
    fn find_entry(&mut self, cx: Context, lookup: &Lookup) -> Result<(Found, Found)> {
        let table = self.cell.table(&lookup.row.table)?;
        let from = self.slips.trace.end();
        let (rows, search) = self.find_row(cx, &lookup.row)?;
        let keyed_by = self.slips.trace.rolls(from);
        let columns = match &lookup.column {
            ColumnChoice::Named(name) => Found::only(table.column(&lookup.row.table, name)?),
            ColumnChoice::Keyed(key) => {
                let classes = self.classes(cx, key, table, None)?;
                self.find(vec![classes], &Search { target: Target::Column, ..search }, &key.span)?
            }
        };
        self.slips.trace.looked_up(keyed_by, &lookup.row, &columns.places);
        Ok((rows, columns))
    }

    /// The number of the row that `from` picks.
    pub(super) fn row_number(&mut self, cx: Context, row: &RowChoice) -> Result<Operand> {
        let from = self.slips.trace.end();
        let (Found { index, places }, _) = self.find_row(cx, row)?;
        self.slips.trace.looked_up(self.slips.trace.rolls(from), row, &[None]);
        self.usage.rows.entry(row.table.text.clone()).or_default().extend(places.iter().flatten());
        let any = places.iter().flatten().next().copied().unwrap_or(0);
        Ok(self.emit.code.lookup(places.iter().map(|place| place.unwrap_or(any) as i64), index))
    }

    pub(super) fn rows_numbered(&mut self, table: &Table, number: Operand) -> Found {
        let place = |row: i64| Some(row as usize).filter(|&row| row < table.row_count());
        // The rows between those that are picked must not count towards the cost, or the kind of value.
        if let Some(rows) = self.emit.code.sparse_values(number) {
            let index = self.emit.code.compute(Op::Bucket(rows[1..].into(), number));
            return Found { index, places: Places::new(rows.into_iter().map(place).collect()) };
        }
        let range = self.emit.code.range(number);
        let rows = || Places::new((range.low..=range.high).map(place).collect());
        let places = table.memo.recall(range.size() as usize, range, rows);
        Found { index: self.emit.code.add(number, -range.low), places }
    }

    fn find_row(&mut self, cx: Context, row: &RowChoice) -> Result<(Found, Search)> {
        let table = self.cell.table(&row.table)?;
        self.usage.used.insert(table.span().clone());
        let (mut columns, mut classes) = (Vec::new(), Vec::new());
        for (place, key) in row.keys.iter().enumerate() {
            let column = key.column.as_ref().map_or(Ok(place), |name| table.column(&row.table, name))?;
            if column >= table.headers().len() {
                return Err(Diagnostic::meaning(
                    &key.value.span,
                    format!("`{}` has no column for this key", row.table.text),
                )
                .labelled(table.span(), "its columns")
                .fix("give fewer keys"));
            }
            classes.push(self.classes(cx, &key.value, table, Some(column))?);
            columns.push(column);
        }
        let search =
            Search { table: table.clone(), name: row.table.clone(), key_columns: columns, target: Target::Row };
        Ok((self.find(classes, &search, &row.span)?, search))
    }

    fn classes(&mut self, cx: Context, key: &Expr, table: &Table, column: Option<usize>) -> Result<Classes> {
        let value = self.value(cx, key)?;
        if let Value::Entry(choice) = &value
            && let Some(keys) = keys_with_fractions(choice)
        {
            return Ok(Classes { index: choice.index, keys: Keys::Listed(keys), number: None });
        }
        let value = match value {
            Value::Number(Fraction { numerator: Const(above), denominator: Const(below) }) if above % below != 0 => {
                let keys = Keys::Listed(vec![Sought::Fraction(Rational64::new(above, below))]);
                return Ok(Classes { index: Const(0), keys, number: None });
            }
            Value::Entry(choice) if choice.kind() >= Some(Storable::Word) => {
                self.emit.resolve_entry(Value::Entry(choice), None)?
            }
            Value::Roll(_) => self.emit.resolve_entry(value, None)?,
            value => value,
        };
        Ok(match value {
            Value::Word(word) => self.word_classes(&word),
            Value::Mixed(mixed) => {
                let (is_word, word, number) = self.emit.parts(&mixed);
                let (words, mut all) = (self.word_classes(&word), self.number_classes(number, table, column));
                let after_numbers = self.emit.code.add(words.index, all.keys.len() as i64);
                all.index = self.emit.code.select(is_word, after_numbers, all.index);
                let each = [&all.keys, &words.keys].map(|keys| (0..keys.len()).map(|class| keys.get(table, class)));
                all.keys = Keys::Listed(each.into_iter().flatten().collect());
                all
            }
            value => {
                let number = self.emit.as_count(value, &key.span)?;
                self.number_classes(number, table, column)
            }
        })
    }

    fn word_classes(&mut self, word: &WordChoice) -> Classes {
        let range = self.emit.code.range(word.index).clamp(Range::new(0, word.words.len() as i64 - 1));
        let keys = Keys::Words(word.words.clone(), range.low as usize..range.high as usize + 1);
        Classes { index: self.emit.code.add(word.index, -range.low), keys, number: None }
    }

    fn number_classes(&mut self, number: Operand, table: &Table, column: Option<usize>) -> Classes {
        let (range, breaks) = (self.emit.code.range(number), breaks(table, column));
        let keys = if range.size() <= FEW_VALUES {
            Keys::Listed((range.low..=range.high).map(Sought::Number).collect())
        } else {
            let [from, to] = [range.low, range.high].map(|end| breaks.partition_point(|&start| start <= end));
            Keys::Breaks(range.low, column, from..to)
        };
        let index = match &keys {
            Keys::Breaks(.., passed) if (keys.len() as u64) < range.size() => {
                let bounds = table.memo.recall(passed.len(), keys.clone(), || Arc::from(&breaks[passed.clone()]));
                self.emit.code.compute(Op::Bucket(bounds, number))
            }
            _ => self.emit.code.binary(Binary::Subtract, number, Const(range.low)),
        };
        Classes { index, keys, number: Some(number) }
    }

    /// Searches for every combination of classes, and traps those that have no answer.
    fn find(&mut self, classes: Vec<Classes>, search: &Search, span: &Span) -> Result<Found> {
        combinations(classes.iter().map(|key| key.keys.len()), span)?;
        let index = classes.iter().fold(Const(0), |so_far, key| self.combine(so_far, key.index, key.keys.len()));
        let (keys, numbers): (Vec<_>, Vec<_>) = classes.into_iter().map(|key| (key.keys, key.number)).unzip();
        let (places, missed) = search_all(search, &keys);
        if let Some(missed) = missed {
            let missed = self.emit.code.shared_lookup(missed, index);
            let values: Vec<_> = numbers.iter().map(|number| number.unwrap_or(index)).chain([index]).collect();
            let search = search.clone();
            self.emit.trap(missed, span, &values, move |span, values| {
                // A class of numbers has one that stands for it, but the message gives the number itself.
                let standing_for = keys_of(&search.table, &keys, values[keys.len()] as usize);
                let sought: Vec<_> = (standing_for.into_iter().zip(values).zip(&numbers))
                    .map(|((key, &value), number)| match (key, number) {
                        (Sought::Number(_), Some(_)) => Sought::Number(value),
                        (key, _) => key,
                    })
                    .collect();
                search.failure(&sought, span)
            });
        }
        Ok(Found { index, places })
    }

    /// One index for two, of which `minor` has `size` values.
    pub(super) fn combine(&mut self, major: Operand, minor: Operand, size: usize) -> Operand {
        let scaled = self.emit.code.binary(Binary::Multiply, major, Const(size as i64));
        self.emit.code.binary(Binary::Add, scaled, minor)
    }
}

/// The key that each of some entries is, if one of them is a fraction such as `1/2`, and none is dice.
fn keys_with_fractions(choice: &EntryChoice) -> Option<Vec<Sought>> {
    let is_fraction = |content: &Content| matches!(content, Content::Number(number) if !number.is_integer());
    let key = |(position, content): (&Option<Position>, &Content)| match (content, position) {
        (Content::Number(number), _) if number.is_integer() => Some(Sought::Number(number.to_integer())),
        (Content::Number(number), _) => Some(Sought::Fraction(*number)),
        (Content::Dice(_), _) => None,
        (_, Some(place)) => choice.table.word(place.row, place.column).cloned().map(Sought::Word),
        (_, None) => Some(Sought::Word(Word::new(""))),
    };
    let has_fraction = choice.recall("has fractions", || choice.contents().any(is_fraction));
    has_fraction.then(|| choice.positions().iter().zip(choice.contents()).map(key).collect())?
}
