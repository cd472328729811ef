//! Exact arithmetic on fractions, in whole numbers. Denominators are nearly always constants, and cost nothing.

use num_integer::Integer;
use num_rational::Rational64;

use super::Lowerer;
use crate::{
    compile::value::Number,
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, FaultKind, Operand, Operand::Const},
    syntax::Arithmetic,
};

/// A varying denominator is reduced once it may pass this, so that chains of fractions do not overflow.
const LARGE_DENOMINATOR: i64 = 1 << 16;

impl From<Rational64> for Number {
    fn from(number: Rational64) -> Self {
        Self { top: Const(*number.numer()), bottom: Const(*number.denom()) }
    }
}

impl Lowerer<'_> {
    pub fn arithmetic(&mut self, op: Arithmetic, a: Number, b: Number, span: &Span) -> Number {
        match op {
            Arithmetic::Add => self.on_tops(Binary::Add, a, b, span),
            Arithmetic::Subtract => self.on_tops(Binary::Subtract, a, b, span),
            Arithmetic::Multiply => self.multiply(a, b, span),
            Arithmetic::Divide => {
                let inverse = self.invert(b, span);
                self.multiply(a, inverse, span)
            }
            Arithmetic::FloorDivide => {
                let quotient = self.arithmetic(Arithmetic::Divide, a, b, span);
                Number::whole(self.floor(quotient))
            }
            Arithmetic::Remainder => {
                self.refuse_zero(b, span);
                self.on_tops(Binary::Remainder, a, b, span)
            }
        }
    }

    /// Applies an operator to the numerators, over a common denominator.
    pub(super) fn on_tops(&mut self, op: Binary, a: Number, b: Number, span: &Span) -> Number {
        let ([a, b], bottom) = self.over_common_bottom(a, b, span);
        let top = self.checked(op, a, b, span);
        self.reduced(top, bottom)
    }

    /// Compares two numbers with `op`.
    pub fn compare_numbers(&mut self, op: Binary, a: Number, b: Number, span: &Span) -> Operand {
        let ([scale_a, scale_b], _) = self.scales(a, b);
        let a = self.checked(Binary::Multiply, a.top, scale_a, span);
        let b = self.checked(Binary::Multiply, b.top, scale_b, span);
        self.code.binary(op, a, b)
    }

    pub fn select_number(&mut self, condition: Operand, a: Number, b: Number, span: &Span) -> Result<Number> {
        // Constant denominators are brought together, so that the result has a constant one too.
        let (scales, common) = self.scales(a, b);
        let Some(bottom) = common else {
            let top = self.code.select(condition, a.top, b.top);
            return Ok(Number { top, bottom: self.code.select(condition, a.bottom, b.bottom) });
        };
        let fails = self.code.not(condition);
        let a = self.failing_if(condition, |this| Ok(this.checked(Binary::Multiply, a.top, scales[0], span)))?;
        let b = self.failing_if(fails, |this| Ok(this.checked(Binary::Multiply, b.top, scales[1], span)))?;
        Ok(Number { top: self.code.select(condition, a, b), bottom: Const(bottom) })
    }

    pub(super) fn negate(&mut self, number: Number, span: &Span) -> Number {
        Number { top: self.checked(Binary::Subtract, Const(0), number.top, span), ..number }
    }

    pub(super) fn floor(&mut self, number: Number) -> Operand {
        self.code.binary(Binary::Divide, number.top, number.bottom)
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
            let (fault, kind) = (self.traps.faults.len(), FaultKind::of_overflow(op, a, b, |x| self.code.range(x)));
            self.trap_overflow(overflows, span);
            self.traps.faults[fault..].iter_mut().for_each(|fault| fault.kind = kind);
        }
        self.code.binary(op, a, b)
    }

    pub(super) fn trap_overflow(&mut self, overflows: Operand, span: &Span) {
        self.trap(overflows, span, &[], |span, _| {
            Diagnostic::trial(span, "overflow: this needs a whole number beyond ±9,223,372,036,854,775,807")
                .fix("count in larger units, round fractions sooner, or cap the value with `min` or `max`")
        });
    }

    fn multiply(&mut self, a: Number, b: Number, span: &Span) -> Number {
        // Cancelling constants first keeps `x * 2 / 2` whole.
        let (left, right) = (self.reduced(a.top, b.bottom), self.reduced(b.top, a.bottom));
        let top = self.checked(Binary::Multiply, left.top, right.top, span);
        let bottom = self.checked(Binary::Multiply, left.bottom, right.bottom, span);
        self.reduced(top, bottom)
    }

    fn invert(&mut self, number: Number, span: &Span) -> Number {
        self.refuse_zero(number, span);
        let negative = self.code.binary(Binary::Less, number.top, Const(0));
        let sign = self.code.select(negative, Const(-1), Const(1));
        let size = self.checked(Binary::Multiply, number.top, sign, span);
        let top = self.code.binary(Binary::Multiply, number.bottom, sign);
        Number { top, bottom: self.code.binary(Binary::Max, size, Const(1)) }
    }

    fn refuse_zero(&mut self, divisor: Number, span: &Span) {
        let zero = self.code.equals(divisor.top, 0);
        self.trap(zero, span, &[], |span, _| {
            Diagnostic::trial(span, "division by zero")
                .fix("say what happens then, as in `if b == 0 then 0 else a / b`")
        });
    }

    fn over_common_bottom(&mut self, a: Number, b: Number, span: &Span) -> ([Operand; 2], Operand) {
        let ([scale_a, scale_b], _) = self.scales(a, b);
        let tops =
            [(a.top, scale_a), (b.top, scale_b)].map(|(top, scale)| self.checked(Binary::Multiply, top, scale, span));
        (tops, self.checked(Binary::Multiply, a.bottom, scale_a, span))
    }

    /// What to multiply each by to give them one denominator, and that denominator if it is a constant.
    fn scales(&self, a: Number, b: Number) -> ([Operand; 2], Option<i64>) {
        match (a.bottom, b.bottom) {
            (Const(a), Const(b)) => {
                let shared = a.gcd(&b);
                ([Const(b / shared), Const(a / shared)], a.checked_mul(b / shared))
            }
            (a, b) if a == b => ([Const(1); 2], None),
            (a, b) => ([b, a], None),
        }
    }

    fn reduced(&mut self, top: Operand, bottom: Operand) -> Number {
        let worthwhile = match (top, bottom) {
            (_, Const(1)) | (Operand::Reg(_), Const(_)) => false,
            (Const(_), Const(_)) => true,
            (_, Operand::Reg(_)) => self.code.range(bottom).high > LARGE_DENOMINATOR,
        };
        if !worthwhile {
            return Number { top, bottom };
        }
        let shared = self.code.binary(Binary::Gcd, top, bottom);
        let [top, bottom] = [top, bottom].map(|part| self.code.binary(Binary::Divide, part, shared));
        // Ranges cannot see that a number over its own divisor is at least 1.
        Number { top, bottom: self.code.binary(Binary::Max, bottom, Const(1)) }
    }
}
