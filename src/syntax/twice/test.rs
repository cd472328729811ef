//! Dice written in place and compared with plain numbers.

use crate::{
    arrange::Arrange,
    syntax::{Arithmetic, BuiltinFunction, Comparison, Dice, Expr, ExprKind, describe},
};

/// `scale * roll + constant + unknown`, compared with numbers. Floats cannot overflow, and no result depends on them.
pub(super) struct DiceTest<'a> {
    /// The smallest part that holds all the dice.
    pub roll: &'a Expr,
    /// Describes what is added that is neither dice nor a plain number, such as `bonus`; empty if nothing is.
    pub unknown: String,
    scale: f64,
    constant: f64,
    wanted: Wanted,
}

enum Wanted {
    Compared(Comparison, f64),
    /// Ascending.
    Listed(Vec<f64>),
    Between([(Comparison, f64); 2]),
}

impl<'a> DiceTest<'a> {
    pub fn read(whole: &'a Expr) -> Option<Self> {
        let (subject, wanted) = match &whole.kind {
            ExprKind::Compare(comparison, left, right) => match plain_number(right) {
                Some(number) => (left, Wanted::Compared(*comparison, number)),
                None => (right, Wanted::Compared(comparison.mirrored(), plain_number(left)?)),
            },
            ExprKind::InList(value, items) => {
                let mut numbers: Vec<_> = items.iter().map(plain_number).collect::<Option<_>>()?;
                numbers.arrange_by(f64::total_cmp);
                (value, Wanted::Listed(numbers))
            }
            ExprKind::InRange(value, low, high) => {
                let [low, high] = [low, high].map(|end| Some((end.comparison, plain_number(&end.limit)?)));
                (value, Wanted::Between([low?, high?]))
            }
            _ => return None,
        };
        let mut test = Self { roll: subject, unknown: String::new(), scale: 1.0, constant: 0.0, wanted };
        rolls_in_place(subject).then_some(())?;
        while let Some(inner) = test.peel() {
            test.roll = inner;
        }
        if !test.unknown.is_empty() {
            test.unknown += &format!("beside {}", test.scale);
        }
        test.scale.is_normal().then_some(test)
    }

    /// Takes in the outermost step of arithmetic on the roll, and returns what it worked on.
    fn peel(&mut self) -> Option<&'a Expr> {
        let (arithmetic, left, right) = match &self.roll.kind {
            ExprKind::Arithmetic(arithmetic, left, right) => (arithmetic, left, right),
            ExprKind::Negate(inner) => {
                self.scale = -self.scale;
                return Some(inner);
            }
            _ => return None,
        };
        let is_left = !rolls_in_place(right);
        if !is_left && rolls_in_place(left) {
            return None;
        }
        let (inner, other) = if is_left { (left, right) } else { (right, left) };
        match arithmetic {
            Arithmetic::Add | Arithmetic::Subtract => {
                let subtracts = *arithmetic == Arithmetic::Subtract;
                let weight = if subtracts && is_left { -self.scale } else { self.scale };
                match plain_number(other) {
                    Some(number) => self.constant += weight * number,
                    None => self.unknown += &format!("{weight} of ({}), ", describe(other)),
                }
                if subtracts && !is_left {
                    self.scale = -self.scale;
                }
            }
            Arithmetic::Multiply => self.scale *= plain_number(other)?,
            Arithmetic::Divide if is_left => self.scale /= plain_number(other)?,
            _ => return None,
        }
        Some(inner)
    }

    /// The same for all spellings of the same dice, and for all counts of one pool.
    pub fn dice_key(&self) -> String {
        let Some(dice) = self.counted() else { return describe(self.roll) };
        let pool = ExprKind::Dice(Dice { successes: None, ..dice.clone() }.into());
        format!("a count among {}", describe(&Expr { kind: pool, span: self.roll.span.clone() }))
    }

    /// The dice, if the roll counts their successes.
    pub fn counted(&self) -> Option<&'a Dice> {
        match &self.roll.kind {
            ExprKind::Dice(dice) if dice.successes.is_some() => Some(dice),
            _ => None,
        }
    }

    /// Whether it passes on this roll, with nothing unknown added.
    pub fn passes(&self, roll: f64) -> bool {
        const ROUNDING: f64 = 1e-9;
        let value = self.scale * roll + self.constant;
        let is = |comparison, number: f64| {
            let (below, above) = (value < number - ROUNDING, value > number + ROUNDING);
            match comparison {
                Comparison::Equal => !below && !above,
                Comparison::NotEqual => below || above,
                Comparison::Less => below,
                Comparison::AtMost => !above,
                Comparison::Greater => above,
                Comparison::AtLeast => !below,
            }
        };
        match self.wanted {
            Wanted::Compared(comparison, number) => is(comparison, number),
            Wanted::Listed(ref numbers) => {
                let nearest = numbers.get(numbers.partition_point(|&number| is(Comparison::Greater, number)));
                nearest.is_some_and(|&number| is(Comparison::Equal, number))
            }
            Wanted::Between(ends) => ends.into_iter().all(|(comparison, number)| is(comparison, number)),
        }
    }

    /// The whole rolls next to which its answer may change.
    pub fn edges(&self) -> Vec<f64> {
        let numbers = match self.wanted {
            Wanted::Compared(_, number) => vec![number],
            Wanted::Listed(ref numbers) => numbers.clone(),
            Wanted::Between([(_, low), (_, high)]) => vec![low, high],
        };
        numbers.into_iter().map(|number| ((number - self.constant) / self.scale).round()).collect()
    }

    /// Whether it picks out single numbers, as a test for a natural 20 does.
    pub fn names_rolls(&self) -> bool {
        matches!(self.wanted, Wanted::Compared(Comparison::Equal | Comparison::NotEqual, _) | Wanted::Listed(_))
    }
}

/// The value of arithmetic on written numbers alone.
pub(super) fn plain_number(expr: &Expr) -> Option<f64> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number.numer() as f64 / *number.denom() as f64),
        ExprKind::Negate(inner) => plain_number(inner).map(|number| -number),
        ExprKind::Arithmetic(arithmetic, left, right) => {
            let (right, left) = (plain_number(right)?, plain_number(left)?);
            let value = match arithmetic {
                Arithmetic::Add => left + right,
                Arithmetic::Subtract => left - right,
                Arithmetic::Multiply => left * right,
                Arithmetic::Divide => left / right,
                Arithmetic::FloorDivide | Arithmetic::Remainder => return None,
            };
            value.is_finite().then_some(value)
        }
        _ => None,
    }
}

/// Whether it is arithmetic on dice. A call of the user's own function is a way to say "roll again", so it is not.
fn rolls_in_place(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Dice(_) => true,
        ExprKind::Negate(inner) => rolls_in_place(inner),
        ExprKind::Arithmetic(_, left, right) => rolls_in_place(right) || rolls_in_place(left),
        ExprKind::Call(name, arguments) => {
            BuiltinFunction::named(&name.text).is_some_and(|function| function != BuiltinFunction::MaxRoll)
                && arguments.iter().any(rolls_in_place)
        }
        _ => false,
    }
}
