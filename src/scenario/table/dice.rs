//! An entry that is rolled.

use std::sync::OnceLock;

use crate::{
    diagnostic::{Excerpt, Span},
    limits,
    syntax::{self, Arithmetic, Dice, Expr, ExprKind, parse_expression},
};

/// An expression takes ten times the memory of its text, so that of plain dice is kept only once it is asked for.
#[derive(Debug)]
pub struct DiceEntry {
    pub plain: Option<PlainDice>,
    /// Whether it does arithmetic on its dice.
    pub is_arithmetic: bool,
    /// Where the expression is.
    span: Span,
    expr: OnceLock<Box<Expr>>,
}

impl DiceEntry {
    pub(super) fn new(expr: Expr, text: &str) -> Self {
        let (plain, span) = (PlainDice::of(&expr), expr.span.clone());
        let is_arithmetic = matches!(expr.kind, ExprKind::Arithmetic(..));
        let can_be_read_again = plain.is_some() && span.text() == text;
        let expr = if can_be_read_again { OnceLock::new() } else { OnceLock::from(Box::new(expr)) };
        Self { plain, is_arithmetic, span, expr }
    }

    pub fn text(&self) -> &str {
        self.span.text()
    }

    pub fn expr(&self) -> &Expr {
        let read = || parse_expression(&Excerpt::new(self.text(), self.span.clone(), Vec::new()));
        self.expr.get_or_init(|| read().expect("it has been read once").into())
    }
}

/// An entry of the form `3d6 × 10 + 2`.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainDice {
    pub count: i64,
    pub sides: i64,
    pub times: i64,
    pub plus: i64,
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
