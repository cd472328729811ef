//! Pools of dice, and what each modifier means.

use std::sync::Arc;

/// The sum of the kept dice. `T` is an operand in a model, and `i64` once a trial has supplied the numbers.
///
/// The compiler keeps the numbers valid even where the result is not used: `count` and `sides` are within
/// their limits, `keep` is between 0 and `count`, and some face stops each reroll and explosion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pool<T> {
    pub count: T,
    pub die: Die<T>,
    /// Never beside an explosion that makes extra dice.
    pub keep: Option<(Keep, T)>,
    /// Each kept die adds 1 if it passes, instead of its value.
    pub successes: Option<Test<T>>,
    /// No side comes up twice, as no card does. Only for plain numbered dice, no more than their sides, of which those
    /// up to some number are successes.
    pub is_dealt: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Die<T> {
    pub faces: Faces<T>,
    /// Applies to the first roll only, not to those of an explosion.
    pub reroll: Option<(Reroll, Test<T>)>,
    pub explode: Option<(Explosion, Test<T>)>,
    /// Raises each die (a compounded one as a whole) to this, and then `max` lowers it.
    pub min: Option<T>,
    pub max: Option<T>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Faces<T> {
    /// 1 to this many.
    Numbered(T),
    /// Equally likely; ascending and never empty.
    Listed(Arc<[i64]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test<T> {
    Equal(T),
    AtMost(T),
    AtLeast(T),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reroll {
    Once,
    Repeatedly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Explosion {
    /// Each further roll is a die of its own.
    Extra,
    /// Further rolls are added into the same die.
    Compound,
    /// Each further roll is a die of its own, worth 1 less than its face.
    Penetrate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    Highest,
    Lowest,
}

impl<T: Copy> Test<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Test<U> {
        match self {
            Self::Equal(n) => Test::Equal(convert(n)),
            Self::AtMost(n) => Test::AtMost(convert(n)),
            Self::AtLeast(n) => Test::AtLeast(convert(n)),
        }
    }
}

impl Test<i64> {
    #[inline]
    pub fn passes(self, face: i64) -> bool {
        match self {
            Self::Equal(n) => face == n,
            Self::AtMost(n) => face <= n,
            Self::AtLeast(n) => face >= n,
        }
    }
}

impl<T: Copy> Pool<T> {
    /// `count` dice with no modifiers.
    pub fn plain(count: T, faces: Faces<T>) -> Self {
        let die = Die { faces, reroll: None, explode: None, min: None, max: None };
        Self { count, die, keep: None, successes: None, is_dealt: false }
    }

    /// The same pool with each of its numbers converted.
    pub fn map<U>(&self, mut convert: impl FnMut(T) -> U) -> Pool<U> {
        let die = &self.die;
        Pool {
            count: convert(self.count),
            die: Die {
                faces: match &die.faces {
                    Faces::Numbered(sides) => Faces::Numbered(convert(*sides)),
                    Faces::Listed(faces) => Faces::Listed(faces.clone()),
                },
                reroll: die.reroll.map(|(how, test)| (how, test.map(&mut convert))),
                explode: die.explode.map(|(how, test)| (how, test.map(&mut convert))),
                min: die.min.map(&mut convert),
                max: die.max.map(&mut convert),
            },
            keep: self.keep.map(|(end, n)| (end, convert(n))),
            successes: self.successes.map(|test| test.map(&mut convert)),
            is_dealt: self.is_dealt,
        }
    }
}

impl Faces<i64> {
    pub fn sides(&self) -> i64 {
        match self {
            Self::Numbered(sides) => *sides,
            Self::Listed(faces) => faces.len() as i64,
        }
    }

    /// The face on the `side`th side, from 1.
    pub fn face(&self, side: i64) -> i64 {
        match self {
            Self::Numbered(_) => side,
            Self::Listed(faces) => faces[side as usize - 1],
        }
    }
}

impl Pool<i64> {
    /// What a kept die that came to `value` adds to the result. A higher value never scores lower,
    /// except in a count of successes.
    #[inline]
    pub fn score(&self, value: i64) -> i64 {
        let value = self.clamp(value);
        self.successes.map_or(value, |test| i64::from(test.passes(value)))
    }

    #[inline]
    fn clamp(&self, value: i64) -> i64 {
        value.max(self.die.min.unwrap_or(i64::MIN)).min(self.die.max.unwrap_or(i64::MAX))
    }

    /// Rolls the pool one die at a time, `throw(n)` giving 1 to `n`. Returns the result and every die's value.
    pub fn roll(&self, mut throw: impl FnMut(i64) -> i64) -> (i64, Vec<i64>) {
        let die = &self.die;
        if let (true, Some(Test::AtMost(wanted))) = (self.is_dealt, self.successes) {
            let found = (0..self.count)
                .fold(0, |found, dealt| found + i64::from(throw(die.faces.sides() - dealt) <= wanted - found));
            return (found, Vec::new());
        }
        let mut next_face = || die.faces.face(throw(die.faces.sides()));
        let mut values = Vec::new();
        for _ in 0..self.count {
            let mut face = next_face();
            match die.reroll {
                Some((Reroll::Once, test)) if test.passes(face) => face = next_face(),
                Some((Reroll::Repeatedly, test)) => {
                    while test.passes(face) {
                        face = next_face();
                    }
                }
                _ => {}
            }
            let mut value = face;
            while let Some((how, _)) = die.explode.filter(|(_, test)| test.passes(face)) {
                face = next_face();
                match how {
                    Explosion::Compound => value = value.saturating_add(face),
                    Explosion::Extra => values.push(std::mem::replace(&mut value, face)),
                    Explosion::Penetrate => values.push(std::mem::replace(&mut value, face - 1)),
                }
            }
            values.push(value);
        }
        let mut kept = values.clone();
        if let Some((end, count)) = self.keep {
            kept.sort_unstable();
            if end == Keep::Highest {
                kept.reverse();
            }
            kept.truncate(count as usize);
        }
        (kept.into_iter().fold(0, |sum: i64, value| sum.saturating_add(self.score(value))), values)
    }
}
