//! Exact arithmetic on fractions, in whole numbers. Denominators are nearly always constants, and cost nothing.

use num_integer::Integer;

use super::{control::Emits, emitter::Emitter};
use crate::{
    compile::value::Fraction,
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, FaultKind, Operand, Operand::Const},
    syntax::Arithmetic,
};

/// A varying denominator is reduced once it may pass this, so that chains of fractions do not overflow.
const LARGE_DENOMINATOR: i64 = 1 << 16;

impl Emitter {
    pub fn arithmetic(&mut self, op: Arithmetic, a: Fraction, b: Fraction, span: &Span) -> Fraction {
        match op {
            Arithmetic::Add => self.on_numerators(Binary::Add, a, b, span),
            Arithmetic::Subtract => self.on_numerators(Binary::Subtract, a, b, span),
            Arithmetic::Multiply => self.multiply(a, b, span),
            Arithmetic::Divide => {
                let inverse = self.invert(b, span);
                self.multiply(a, inverse, span)
            }
            Arithmetic::FloorDivide => {
                let quotient = self.arithmetic(Arithmetic::Divide, a, b, span);
                Fraction::whole(self.floor(quotient))
            }
            Arithmetic::Remainder => {
                self.refuse_zero(b, span);
                self.on_numerators(Binary::Remainder, a, b, span)
            }
        }
    }

    /// Applies an operator to the numerators, over a common denominator.
    pub fn on_numerators(&mut self, op: Binary, a: Fraction, b: Fraction, span: &Span) -> Fraction {
        let ([a, b], denominator) = self.over_common_denominator(a, b, span);
        let numerator = self.checked(op, a, b, span);
        self.reduced(numerator, denominator)
    }

    /// Compares two numbers with `op`.
    pub fn compare_numbers(&mut self, op: Binary, a: Fraction, b: Fraction, span: &Span) -> Operand {
        let ([scale_a, scale_b], _) = self.scales(a, b);
        let a = self.checked(Binary::Multiply, a.numerator, scale_a, span);
        let b = self.checked(Binary::Multiply, b.numerator, scale_b, span);
        self.code.binary(op, a, b)
    }

    pub fn select_number(&mut self, condition: Operand, a: Fraction, b: Fraction, span: &Span) -> Result<Fraction> {
        // Constant denominators are brought together, so that the result has a constant one too.
        let (scales, common) = self.scales(a, b);
        let Some(denominator) = common else {
            let numerator = self.code.select(condition, a.numerator, b.numerator);
            return Ok(Fraction { numerator, denominator: self.code.select(condition, a.denominator, b.denominator) });
        };
        let fails = self.code.not(condition);
        let a = self.failing_if(condition, |this| Ok(this.checked(Binary::Multiply, a.numerator, scales[0], span)))?;
        let b = self.failing_if(fails, |this| Ok(this.checked(Binary::Multiply, b.numerator, scales[1], span)))?;
        Ok(Fraction { numerator: self.code.select(condition, a, b), denominator: Const(denominator) })
    }

    pub fn negate(&mut self, number: Fraction, span: &Span) -> Fraction {
        Fraction { numerator: self.checked(Binary::Subtract, Const(0), number.numerator, span), ..number }
    }

    /// The numerator that a number has over `denominator`, which must be a multiple of its own.
    pub fn over(&mut self, number: Fraction, denominator: Operand, span: &Span) -> Operand {
        let scaled = self.multiply(number, Fraction::whole(denominator), span);
        self.floor(scaled)
    }

    pub fn floor(&mut self, number: Fraction) -> Operand {
        self.code.binary(Binary::Divide, number.numerator, number.denominator)
    }

    /// Applies an operator, failing the trial if it overflows.
    pub fn checked(&mut self, op: Binary, a: Operand, b: Operand, span: &Span) -> Operand {
        let test = match op {
            Binary::Add => Some(Binary::AddOverflows),
            Binary::Subtract => Some(Binary::SubtractOverflows),
            Binary::Multiply if a != Const(1) && b != Const(1) => Some(Binary::MultiplyOverflows),
            _ => None,
        };
        if let Some(test) = test {
            let overflows = self.code.binary(test, a, b);
            let kind = FaultKind::of_overflow(op, a, b, |x| self.code.range(x));
            self.of_kind(kind, |this| this.trap_overflow(overflows, span));
        }
        self.code.binary(op, a, b)
    }

    pub fn trap_overflow(&mut self, overflows: Operand, span: &Span) {
        self.trap(overflows, span, &[], |span, _| {
            Diagnostic::trial(span, "overflow: this needs a whole number beyond ±9,223,372,036,854,775,807")
                .fix("count in larger units, round fractions sooner, or cap the value with `min` or `max`")
        });
    }

    fn multiply(&mut self, a: Fraction, b: Fraction, span: &Span) -> Fraction {
        // Cancelling constants first keeps `x * 2 / 2` whole.
        let (left, right) = (self.reduced(a.numerator, b.denominator), self.reduced(b.numerator, a.denominator));
        let numerator = self.checked(Binary::Multiply, left.numerator, right.numerator, span);
        let denominator = self.checked(Binary::Multiply, left.denominator, right.denominator, span);
        self.reduced(numerator, denominator)
    }

    fn invert(&mut self, number: Fraction, span: &Span) -> Fraction {
        self.refuse_zero(number, span);
        let negative = self.code.binary(Binary::Less, number.numerator, Const(0));
        let sign = self.code.select(negative, Const(-1), Const(1));
        let size = self.checked(Binary::Multiply, number.numerator, sign, span);
        let numerator = self.code.binary(Binary::Multiply, number.denominator, sign);
        Fraction { numerator, denominator: self.code.binary(Binary::Max, size, Const(1)) }
    }

    fn refuse_zero(&mut self, divisor: Fraction, span: &Span) {
        let zero = self.code.equals(divisor.numerator, 0);
        self.trap(zero, span, &[], |span, _| {
            Diagnostic::trial(span, "division by zero")
                .fix("say what happens then, as in `if b == 0 then 0 else a / b`")
        });
    }

    fn over_common_denominator(&mut self, a: Fraction, b: Fraction, span: &Span) -> ([Operand; 2], Operand) {
        let ([scale_a, scale_b], _) = self.scales(a, b);
        let numerators = [(a.numerator, scale_a), (b.numerator, scale_b)]
            .map(|(numerator, scale)| self.checked(Binary::Multiply, numerator, scale, span));
        (numerators, self.checked(Binary::Multiply, a.denominator, scale_a, span))
    }

    /// What to multiply each by to give them one denominator, and that denominator if it is a constant.
    fn scales(&self, a: Fraction, b: Fraction) -> ([Operand; 2], Option<i64>) {
        match (a.denominator, b.denominator) {
            (Const(a), Const(b)) => {
                let shared = a.gcd(&b);
                ([Const(b / shared), Const(a / shared)], a.checked_mul(b / shared))
            }
            (a, b) if a == b => ([Const(1); 2], None),
            (a, b) => ([b, a], None),
        }
    }

    fn reduced(&mut self, numerator: Operand, denominator: Operand) -> Fraction {
        let worthwhile = match (numerator, denominator) {
            (_, Const(1)) | (Operand::Reg(_), Const(_)) => false,
            (Const(_), Const(_)) => true,
            (_, Operand::Reg(_)) => self.code.range(denominator).high > LARGE_DENOMINATOR,
        };
        if !worthwhile {
            return Fraction { numerator, denominator };
        }
        let shared = self.code.binary(Binary::Gcd, numerator, denominator);
        let [numerator, denominator] =
            [numerator, denominator].map(|part| self.code.binary(Binary::Divide, part, shared));
        // Ranges cannot see that a number over its own divisor is at least 1.
        Fraction { numerator, denominator: self.code.binary(Binary::Max, denominator, Const(1)) }
    }
}
