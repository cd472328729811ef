//! Questions about a pool that need no order among its dice.
//!
//! A pool is a list of faces, each with a count. Either may be a constant: a few dice are a list of rolled faces that
//! count 1 each, and many are a list of fixed faces with rolled counts. Each formula here serves both, and the builder
//! folds away the half that is constant.

use indexmap::IndexSet;

use super::{
    builder::{Builder, FALSE},
    emitter::Emitter,
};
use crate::{
    compile::value::{Fraction, Mixed, Roll, Share, Unsummable, Value},
    diagnostic::{Result, Span},
    limits,
    model::{Binary, Operand, Operand::Const, Range},
    syntax::Words,
};

/// With more faces than this, even the exact engine's pools are kept die by die.
const MOST_FACES: u64 = 400;

/// So many dice that show one face.
#[derive(Clone, Copy)]
pub struct Showing {
    pub face: Operand,
    pub count: Operand,
}

impl From<Showing> for Share {
    fn from(Showing { face, count }: Showing) -> Self {
        Self::new(Value::whole(face), count)
    }
}

impl Emitter {
    /// A pool of these parts. Without a `size`, its dice are counted.
    pub fn pool(&mut self, parts: Vec<Vec<Share>>, size: Option<Operand>, span: &Span) -> Result<Roll> {
        let size = size.unwrap_or_else(|| self.sum_by_parts(&parts, |_, share| share.count));
        let unsummable = parts.iter().flatten().find_map(|share| match share.value {
            _ if share.deck.is_some() => Some(Unsummable::Cards),
            Value::Word(_) | Value::Mixed(_) => Some(Unsummable::Words),
            _ => None,
        });
        let mut roll =
            Roll { sum: Err(Unsummable::Words), unopened: Vec::new(), parts, size, is_plain: FALSE, origin: None };
        roll.sum = match unsummable {
            Some(kind) => Err(kind),
            None => {
                let parts = self.numbers(&roll, span)?;
                let (mut sum, mut faces) = (Const(0), Range::only(0));
                for part in &parts {
                    let of_part = part.iter().fold(Const(0), |sum, die| {
                        let term = self.checked(Binary::Multiply, die.face, die.count, span);
                        self.checked(Binary::Add, sum, term, span)
                    });
                    (sum, faces) = (self.checked(Binary::Add, sum, of_part, span), faces.union(self.faces(part)));
                }
                // Ranges cannot see that the counts add up to the size.
                Ok(Fraction::whole(self.code.clamp(sum, Binary::Multiply.range(faces, self.code.range(size)))))
            }
        };
        Ok(roll)
    }

    pub fn sum_by_parts<T>(&mut self, parts: &[Vec<T>], mut term: impl FnMut(&mut Builder, &T) -> Operand) -> Operand {
        let code = &mut self.code;
        parts.iter().fold(Const(0), |sum, part| {
            let of_part = part.iter().fold(Const(0), |sum, item| {
                let term = term(code, item);
                code.binary(Binary::Add, sum, term)
            });
            code.binary(Binary::Add, sum, of_part)
        })
    }

    /// The dice of each part as numbers.
    pub fn numbers(&mut self, roll: &Roll, span: &Span) -> Result<Vec<Vec<Showing>>> {
        let mut number = |share: &Share| match share.value {
            Value::Number(Fraction { numerator: face, .. }) | Value::Truth(face) if share.deck.is_none() => {
                Ok(Showing { face, count: share.count })
            }
            Value::Never => Ok(Showing { face: Const(0), count: share.count }),
            _ => self
                .as_number(Value::Roll(roll.clone().into()), span)
                .map(|_| Showing { face: Const(0), count: Const(0) }),
        };
        roll.parts.iter().map(|part| part.iter().map(&mut number).collect()).collect()
    }

    /// Numbers that are equal just where the dice, words or cards are.
    pub fn codes(&mut self, shares: &[&Share], span: &Span) -> Result<Vec<Showing>> {
        let has_words = shares.iter().any(|share| matches!(share.value, Value::Word(_) | Value::Mixed(_)));
        let (mut known, mut decks) = (Mixed { code: Const(0), words: Words::default() }, IndexSet::new());
        let mut code = |share: &Share| {
            if has_words {
                let own = self.as_mixed(share.value.clone(), span)?;
                let ([_, code], words) = self.on_common_words(&known, &own);
                known.words = words;
                return Ok(code);
            }
            let face = self.as_count(share.value.clone(), span)?;
            let deck = share.deck.as_ref().map_or(0, |deck| decks.insert_full(deck.span().clone()).0);
            Ok(self.code.add(face, (deck * limits::TABLE_CELLS) as i64))
        };
        shares.iter().map(|share| code(share).map(|face| Showing { face, count: share.count })).collect()
    }

    /// How many of the dice have a face that is `op` to `face`, with `face` on the left.
    pub fn among(&mut self, dice: &[Showing], op: Binary, face: Operand) -> Operand {
        dice.iter().fold(Const(0), |sum, die| {
            let passes = match (face, die.face) {
                (Const(a), Const(b)) if op.apply(a, b) == 0 => return sum,
                _ => self.code.binary(op, face, die.face),
            };
            let term = self.code.select(passes, die.count, Const(0));
            self.code.binary(Binary::Add, sum, term)
        })
    }

    /// The highest die with `Max` or the lowest with `Min`, or 0 if there is none.
    pub fn extreme_die(&mut self, op: Binary, parts: &[Vec<Showing>], size: Operand) -> Operand {
        let faces = self.faces(&parts.concat());
        let (has_any, code) = (self.code.positive(size), &mut self.code);
        // Starting from the answer for no dice leaves a plain maximum, of which the exact engine can make more.
        let starts_empty = op == Binary::Max && faces.low >= 0 && has_any != Const(1);
        let worst = Const(match op {
            _ if starts_empty => 0,
            Binary::Max => faces.low,
            _ => faces.high,
        });
        let best = parts.iter().fold(worst, |best, part| {
            let of_part = part.iter().fold(worst, |best, die| {
                let is_there = code.positive(die.count);
                let face = code.select(is_there, die.face, worst);
                code.binary(op, best, face)
            });
            code.binary(op, best, of_part)
        });
        if starts_empty { best } else { code.select(has_any, best, Const(0)) }
    }

    /// The count that is left of each of `dice` when one equal die is taken away for each of `taken`.
    pub fn left_without(&mut self, dice: &[Showing], taken: &[Showing]) -> Vec<Operand> {
        let left = |(place, die): (usize, &Showing)| {
            let (so_far, lost) =
                (self.among(&dice[..=place], Binary::Equal, die.face), self.among(taken, Binary::Equal, die.face));
            let spare = self.code.binary(Binary::Subtract, so_far, lost);
            let spare = self.code.binary(Binary::Max, spare, Const(0));
            self.code.binary(Binary::Min, spare, die.count)
        };
        dice.iter().enumerate().map(left).collect()
    }

    pub(super) fn faces(&self, dice: &[Showing]) -> Range {
        dice.iter().map(|die| self.code.range(die.face)).reduce(Range::union).unwrap_or(Range::only(0))
    }

    /// Whether so many `dice` with these `faces` are better kept as a count for each face.
    pub fn is_worth_counting(&self, dice: i64, faces: Range) -> bool {
        /// Up to this many, the simulator is quicker at comparing the dice with each other.
        const FEW_DICE: i64 = 16;
        (self.counts_faces && faces.size() <= MOST_FACES)
            || (dice > FEW_DICE && faces.size() <= 2 * dice.unsigned_abs())
    }
}
