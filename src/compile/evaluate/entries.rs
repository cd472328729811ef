//! The entry that a look-up has found, with its dice rolled.

use std::{rc::Rc, sync::Arc};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::{Emits, Need, TRUE},
        value::{EntryChoice, Fraction, Position, Roll, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Faces, Operand, Operand::Const, Pool},
    scenario::{Content, Table},
    syntax::{self, Arithmetic, Dice, Expr, ExprKind},
};

impl Evaluator<'_> {
    pub fn entry_at(
        &mut self,
        cx: Context,
        table: &Arc<Table>,
        rows: &Found,
        columns: &Found,
        span: &Span,
    ) -> Result<Value> {
        combinations([rows.places.len(), columns.places.len()], span)?;
        let in_row = |row: Option<usize>| {
            columns.places.iter().map(move |&column| Some(Position { row: row?, column: column? }))
        };
        let positions = rows.places.iter().copied().flat_map(in_row).collect();
        let index = self.combine(rows.index, columns.index, columns.places.len());
        let mut choice = EntryChoice {
            table: table.clone(),
            index,
            positions,
            number: Fraction::ZERO,
            roll: None,
            span: span.clone(),
        };
        self.emit.trap_entries(&choice, Need::Anything);
        for position in &mut choice.positions {
            position.take_if(|place| !Need::Anything.is_met_by(table.entry(place.row, place.column)));
        }
        let written = self.emit.written_numbers(&choice);
        let is_only_dice = |content: &Content| matches!(content, Content::Dice(expr) if !matches!(expr.kind, ExprKind::Arithmetic(..)));
        let (has_dice, is_opened) = (choice.contents().any(is_only_dice), self.store.facts.pools.opened.contains(span));
        let value = self.with_dice_entries(cx, &choice, written, is_opened)?;
        choice.number = self.emit.as_number(value.clone(), span)?;
        choice.roll =
            if is_opened { value.roll().cloned() } else { has_dice.then(|| Roll::unopened(choice.number, span)) };
        Ok(Value::Entry(Rc::new(choice)))
    }

    fn with_dice_entries(
        &mut self,
        cx: Context,
        choice: &EntryChoice,
        mut number: Fraction,
        keeps_dice: bool,
    ) -> Result<Value> {
        /// With more kinds of plain dice than this, one pool of looked-up size is cheaper than a roll for each.
        const FEW_KINDS: usize = 2;
        fn dice(content: &Content) -> Option<&Expr> {
            if let Content::Dice(expr) = content { Some(expr) } else { None }
        }
        let mut kinds: IndexMap<_, _, FxBuildHasher> =
            choice.contents().filter_map(dice).map(|expr| (expr.span.text(), expr)).collect();
        if !keeps_dice && kinds.values().filter(|expr| PlainDice::of(expr).is_some()).count() > FEW_KINDS {
            kinds.retain(|_, expr| PlainDice::of(expr).is_none());
            let plain: Vec<_> = choice.contents().map(|content| dice(content).and_then(PlainDice::of)).collect();
            let rolled = self.plain_dice_entries(cx, &plain, choice)?;
            number = self.emit.arithmetic(Arithmetic::Add, number, Fraction::whole(rolled), &choice.span);
        }
        let kind_of = |content| {
            dice(content).and_then(|expr| kinds.get_index_of(expr.span.text())).map_or(-1, |kind| kind as i64)
        };
        let kind = self.emit.code.lookup(choice.contents().map(kind_of), choice.index);
        let mut value = Value::Number(number);
        for (place, &expr) in kinds.values().enumerate() {
            let reached = self.emit.code.equals(kind, place as i64);
            if let Some(mut rolled) = self.guarded(reached, |this| this.value(cx, expr))? {
                if !keeps_dice {
                    rolled = Value::Number(self.emit.as_number(rolled, &expr.span)?);
                }
                value = if reached == TRUE { rolled } else { self.emit.merge(reached, rolled, value, &choice.span)? };
            }
        }
        Ok(value)
    }

    fn plain_dice_entries(
        &mut self,
        cx: Context,
        positions: &[Option<PlainDice>],
        choice: &EntryChoice,
    ) -> Result<Operand> {
        let any = positions.iter().flatten().next().copied().unwrap_or_default();
        let none = PlainDice { count: 0, plus: 0, ..any };
        let mut column = |part: fn(PlainDice) -> i64| {
            self.emit.code.lookup(positions.iter().map(|position| part(position.unwrap_or(none))), choice.index)
        };
        let (count, sides) = (column(|dice| dice.count), column(|dice| dice.sides));
        let (times, plus) = (column(|dice| dice.times), column(|dice| dice.plus));
        let rolled = self.roll(cx, Pool::plain(count, Faces::Numbered(sides)), &choice.span)?;
        let scaled = self.emit.checked(Binary::Multiply, rolled, times, &choice.span);
        Ok(self.emit.checked(Binary::Add, scaled, plus, &choice.span))
    }
}

/// An entry of the form `3d6 × 10 + 2`.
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
                    trim: None,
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

/// One of several rows, or columns; `None` where the look-up fails.
pub struct Found {
    pub index: Operand,
    pub places: Vec<Option<usize>>,
}

impl Found {
    pub fn only(place: usize) -> Self {
        Self { index: Const(0), places: vec![Some(place)] }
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
