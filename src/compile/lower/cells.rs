//! The contents of a table's cells. A cell may hold anything until it is reached and used.

use std::{rc::Rc, sync::Arc};

use indexmap::IndexMap;
use num_integer::Integer;
use num_rational::Rational64;
use rustc_hash::FxBuildHasher;

use super::{
    Lowerer,
    lookup::{Pick, combinations},
    words::joined,
};
use crate::{
    compile::value::{CellChoice, Number, Place, Value, WordChoice},
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Faces, Operand, Operand::Const, Pool},
    scenario::{Content, Entry, Table},
    syntax::{self, Arithmetic, Dice, Expr, ExprKind, Word},
};

impl<'a> Lowerer<'a> {
    pub(super) fn cell_at(
        &mut self,
        table: &'a Arc<Table>,
        rows: &Pick,
        columns: &Pick,
        span: &'a Span,
    ) -> Result<Value<'a>> {
        combinations([rows.places.len(), columns.places.len()], span)?;
        let in_row =
            |row: Option<usize>| columns.places.iter().map(move |&column| Some(Place { row: row?, column: column? }));
        let cells = rows.places.iter().copied().flat_map(in_row).collect();
        let index = self.combine(rows.index, columns.index, columns.places.len());
        let mut choice = CellChoice { table, index, cells, number: Number::ZERO, span };
        self.trap_cells(&choice, Need::Anything);
        for cell in &mut choice.cells {
            cell.take_if(|place| !Need::Anything.is_met_by(table.entry(place.row, place.column)));
        }
        let written = self.written_numbers(&choice);
        choice.number = self.with_dice_cells(&choice, written)?;
        Ok(Value::Cell(Rc::new(choice)))
    }

    pub(super) fn cell_as_number(&mut self, choice: &CellChoice<'a>) -> Number {
        self.trap_cells(choice, Need::Number);
        choice.number
    }

    pub(super) fn cell_as_truth(&mut self, choice: &CellChoice<'a>) -> Operand {
        self.trap_cells(choice, Need::Truth);
        self.code
            .lookup(choice.contents().map(|content| i64::from(matches!(content, Content::Truth(true)))), choice.index)
    }

    pub(super) fn cell_as_word(&mut self, choice: &CellChoice<'a>) -> WordChoice {
        let mut columns: Vec<_> = choice.cells.iter().flatten().map(|place| place.column).collect();
        columns.sort_unstable();
        columns.dedup();
        let all =
            columns.iter().map(|&column| choice.table.words(column).clone()).reduce(|all, more| joined(&all, &more));
        let Some(words) = all else { return WordChoice::only(&Word::new("")) };
        let word_at = |place: Place| match (columns.len(), choice.entry(place).word) {
            (1, word) => word,
            (_, word) => words.get_index_of(&choice.table.words(place.column)[word]).unwrap_or(0),
        };
        let any = choice.cells.iter().find_map(|cell| cell.map(word_at)).unwrap_or(0);
        let index = self.code.lookup(choice.cells.iter().map(|cell| cell.map_or(any, word_at) as i64), choice.index);
        WordChoice { index, words, listed: true }
    }

    /// Fails the trial if it reaches a cell that does not meet the need.
    fn trap_cells(&mut self, choice: &CellChoice<'a>, need: Need) {
        let unusable = |cell: &Option<Place>| cell.is_some_and(|place| !need.is_met_by(choice.entry(place)));
        if choice.cells.iter().any(unusable) {
            let reached = self.code.lookup(choice.cells.iter().map(|cell| i64::from(unusable(cell))), choice.index);
            let (table, cells) = (choice.table.clone(), choice.cells.clone());
            self.trap(reached, choice.span, &[choice.index], move |span, values| {
                need.failure(&table, cells[values[0] as usize].unwrap_or(Place { row: 0, column: 0 }), span)
            });
        }
    }

    /// The cells that hold plain numbers, with 0 for the others.
    fn written_numbers(&mut self, choice: &CellChoice<'a>) -> Number {
        let number = |content: &Content| match *content {
            Content::Number(number) => Some(number),
            Content::Truth(truth) => Some(i64::from(truth).into()),
            Content::Dice(_) => Some(0.into()),
            Content::Empty | Content::Word => None,
        };
        // Cells that cannot be used as numbers borrow one that can, which keeps the range tight.
        let any = choice.contents().find_map(number).unwrap_or_default();
        let numbers: Vec<Rational64> = choice.contents().map(|content| number(content).unwrap_or(any)).collect();
        let common = numbers.iter().try_fold(1_i64, |common, n| common.checked_mul(n.denom() / common.gcd(n.denom())));
        let scaled =
            |common: i64| numbers.iter().map(|n| n.numer().checked_mul(common / n.denom())).collect::<Option<Vec<_>>>();
        match common.and_then(|common| Some((scaled(common)?, common))) {
            Some((tops, common)) => Number { top: self.code.lookup(tops, choice.index), bottom: Const(common) },
            None => Number {
                top: self.code.lookup(numbers.iter().map(|n| *n.numer()), choice.index),
                bottom: self.code.lookup(numbers.iter().map(|n| *n.denom()), choice.index),
            },
        }
    }

    fn with_dice_cells(&mut self, choice: &CellChoice<'a>, mut number: Number) -> Result<Number> {
        /// With more kinds of plain dice than this, one pool of looked-up size is cheaper than a roll for each.
        const FEW_KINDS: usize = 2;
        let dice = |content: &'a Content| if let Content::Dice(expr) = content { Some(&**expr) } else { None };
        let mut kinds: IndexMap<_, _, FxBuildHasher> =
            choice.contents().filter_map(dice).map(|expr| (expr.span.text(), expr)).collect();
        if kinds.values().filter(|expr| PlainDice::of(expr).is_some()).count() > FEW_KINDS {
            kinds.retain(|_, expr| PlainDice::of(expr).is_none());
            let plain: Vec<_> = choice.contents().map(|content| dice(content).and_then(PlainDice::of)).collect();
            let rolled = self.plain_dice_cells(&plain, choice)?;
            number = self.arithmetic(Arithmetic::Add, number, Number::whole(rolled), choice.span);
        }
        let kind_of = |content| {
            dice(content).and_then(|expr| kinds.get_index_of(expr.span.text())).map_or(-1, |kind| kind as i64)
        };
        let kind = self.code.lookup(choice.contents().map(kind_of), choice.index);
        for (place, &expr) in kinds.values().enumerate() {
            let reached = self.code.equals(kind, place as i64);
            if let Some(rolled) = self.guarded(reached, |this| this.number(expr))? {
                number = self.select_number(reached, rolled, number, choice.span)?;
            }
        }
        Ok(number)
    }

    fn plain_dice_cells(&mut self, cells: &[Option<PlainDice>], choice: &CellChoice<'a>) -> Result<Operand> {
        let any = cells.iter().flatten().next().copied().unwrap_or_default();
        let none = PlainDice { count: 0, plus: 0, ..any };
        let mut column = |part: fn(PlainDice) -> i64| {
            self.code.lookup(cells.iter().map(|cell| part(cell.unwrap_or(none))), choice.index)
        };
        let (count, sides) = (column(|dice| dice.count), column(|dice| dice.sides));
        let (times, plus) = (column(|dice| dice.times), column(|dice| dice.plus));
        let rolled = self.roll(Pool::plain(count, Faces::Numbered(sides)), choice.span)?;
        let scaled = self.checked(Binary::Multiply, rolled, times, choice.span);
        Ok(self.checked(Binary::Add, scaled, plus, choice.span))
    }
}

#[derive(Clone, Copy)]
enum Need {
    Anything,
    Number,
    Truth,
}

impl Need {
    fn is_met_by(self, Entry { content, is_ambiguous, .. }: &Entry) -> bool {
        match self {
            Self::Anything => !matches!(content, Content::Empty) && !is_ambiguous,
            Self::Number => !matches!(content, Content::Word),
            Self::Truth => matches!(content, Content::Truth(_)),
        }
    }

    fn failure(self, table: &Table, Place { row, column }: Place, span: &Span) -> Diagnostic {
        let cell = &table.entry(row, column).span;
        let error = |cause| {
            Diagnostic::trial(span, cause).labelled(cell, format!("this cell, under `{}`", table.headers()[column]))
        };
        match self {
            Self::Anything if table.entry(row, column).is_ambiguous => {
                table.explain_word(error(format!("the slash in `{}` may not mean division", cell.text())), row, column)
            }
            Self::Anything => error("this look-up reached an empty cell".into())
                .fix("fill the cell in, or keep the look-up away from it"),
            Self::Number => table
                .explain_word(
                    error(format!("a number is needed, but the cell holds the word `{}`", cell.text())),
                    row,
                    column,
                )
                .fix("write a number or dice in the cell, or test for the word first"),
            Self::Truth => error(format!("true or false is needed, but the cell holds `{}`", cell.text()))
                .fix("write `yes` or `no` in the cell, or compare it with a value"),
        }
    }
}

/// A cell of the form `3d6 × 10 + 2`.
#[derive(Clone, Copy, Default)]
struct PlainDice {
    count: i64,
    sides: i64,
    times: i64,
    plus: i64,
}

impl PlainDice {
    fn of(expr: &Expr) -> Option<Self> {
        let literal = |expr: &Expr| match expr.kind {
            ExprKind::Number(number) if number.is_integer() => Some(number.to_integer()),
            _ => None,
        };
        match &expr.kind {
            ExprKind::Dice(dice) => match &**dice {
                Dice {
                    count,
                    faces: syntax::Faces::Numbered(sides),
                    reroll: None,
                    explode: None,
                    min: None,
                    max: None,
                    keep: None,
                    successes: None,
                } => Some(Self {
                    count: literal(count).filter(|count| (0..=limits::POOL_DICE).contains(count))?,
                    sides: literal(sides).filter(|sides| (1..=limits::DIE_SIDES).contains(sides))?,
                    times: 1,
                    plus: 0,
                }),
                _ => None,
            },
            ExprKind::Arithmetic(op, dice, number) => {
                let (number, dice) = (literal(number)?, Self::of(dice)?);
                Some(match op {
                    Arithmetic::Add => Self { plus: dice.plus.checked_add(number)?, ..dice },
                    Arithmetic::Subtract => Self { plus: dice.plus.checked_sub(number)?, ..dice },
                    Arithmetic::Multiply => {
                        Self { times: dice.times.checked_mul(number)?, plus: dice.plus.checked_mul(number)?, ..dice }
                    }
                    _ => return None,
                })
            }
            _ => None,
        }
    }
}
