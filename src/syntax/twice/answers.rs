//! The ways in which one roll could answer several tests.

use indexmap::IndexSet;

use super::{
    decision::Meeting,
    test::{DiceTest, plain_number},
};
use crate::{
    arrange::Arrange,
    syntax::{Arithmetic, BuiltinFunction, Dice, Explosion, Expr, ExprKind, FaceTest, Faces, Keep, describe},
};

pub(super) enum Answers {
    /// Each has an answer for each test.
    Ways(IndexSet<Vec<bool>>),
    /// The tests depend on different things that are not known, as those of two people's rolls would.
    Unrelated,
    /// A large pool can fall in too many ways to try, so the writer is asked.
    TooMany,
}

impl Answers {
    /// Whether no test is pointless or impossible.
    pub fn makes_sense_of(&self, meeting: &Meeting) -> bool {
        let Self::Ways(ways) = self else { return matches!(self, Self::TooMany) };
        let mut decided_by = vec![[false; 2]; meeting.tests.len()];
        for answers in ways {
            for (test, decides) in meeting.deciding(answers).into_iter().enumerate() {
                decided_by[test][usize::from(answers[test])] |= decides;
            }
        }
        decided_by.iter().all(|&[failing, passing]| failing && passing)
    }
}

pub(super) fn of_one_roll(tests: &[&DiceTest]) -> Answers {
    if counts(tests).len() > 1 { of_counts(tests) } else { of_total(tests) }
}

/// Each different count among `tests`, and its dice.
pub(super) fn counts<'a>(tests: &[&DiceTest<'a>]) -> indexmap::IndexMap<String, &'a Dice> {
    tests.iter().filter_map(|test| Some((describe(test.roll), test.counted()?))).collect()
}

fn of_total(tests: &[&DiceTest]) -> Answers {
    let (shifted, bare): (Vec<&DiceTest>, Vec<_>) = tests.iter().partition(|test| !test.unknown.is_empty());
    let is_related = shifted.iter().all(|test| test.unknown == shifted[0].unknown)
        && (shifted.is_empty() || bare.iter().all(|test| test.names_rolls()));
    if !is_related {
        return Answers::Unrelated;
    }
    // An unknown bonus is taken to be the one that puts its tests in the middle of the rolls.
    let (range, edges) = (Extent::of(tests[0].roll), Extent::around(shifted.iter().flat_map(|test| test.edges())));
    let middle = if range.high.is_finite() { (range.low + range.high) / 2.0 } else { range.low + edges.width() + 2.0 };
    let bonus =
        Some(((edges.low + edges.high) / 2.0 - middle).floor()).filter(|bonus| bonus.is_finite()).unwrap_or(0.0);
    let bonus_of = |test: &DiceTest| if test.unknown.is_empty() { 0.0 } else { bonus };
    let edges = tests.iter().flat_map(|test| test.edges().into_iter().map(|edge| edge - bonus_of(test)));
    let answers = |roll| tests.iter().map(|test| test.passes(roll + bonus_of(test))).collect();
    Answers::Ways(range.samples(edges).into_iter().map(answers).collect())
}

/// Sorts the faces into kinds by the counts that they add to, and deals the dice among the kinds in every way.
fn of_counts(tests: &[&DiceTest]) -> Answers {
    const MOST_WORK: f64 = 1e6;
    let counts = counts(tests);
    let conditions: Vec<_> = counts.values().filter_map(|dice| dice.successes.as_ref()).collect();
    let faces = conditions.iter().map(|condition| plain_number(condition.face()));
    if faces.clone().filter(Option::is_none).count() > 1 || tests.iter().any(|test| !test.unknown.is_empty()) {
        return Answers::Unrelated;
    }
    let range = Extent::of_die(counts[0]);
    let usual_target = if range.width().is_finite() { (range.low + range.width() * 0.7).round() } else { 5.0 };
    let faces: Vec<_> = faces.map(|face| face.unwrap_or(usual_target)).collect();
    let kind = |shown: f64| -> Vec<bool> {
        let meets = |(condition, &face): (&&FaceTest, &f64)| match condition {
            FaceTest::Equal(_) => shown == face,
            FaceTest::AtMost(_) => shown <= face,
            FaceTest::AtLeast(_) => shown >= face,
        };
        conditions.iter().zip(&faces).map(meets).collect()
    };
    let kinds: IndexSet<_> = range.samples(faces.iter().copied()).into_iter().map(kind).collect();

    // More dice than can pass every test at once allow no new answers.
    let enough: f64 = tests.iter().map(|test| Extent::around(test.edges()).high.max(0.0) + 1.0).sum();
    let dice = if counts[0].explode.is_some() { enough } else { Extent::of_kept(counts[0]).high.clamp(0.0, enough) };
    let deals: f64 = (1..kinds.len()).map(|kind| (dice + kind as f64) / kind as f64).product();
    if deals * (tests.len() * kinds.len()) as f64 > MOST_WORK {
        return Answers::TooMany;
    }
    let count_of: Vec<_> = tests.iter().filter_map(|test| counts.get_index_of(&describe(test.roll))).collect();
    let (mut pending, mut ways) = (vec![(0, dice as u64, vec![0; tests.len()])], IndexSet::new());
    while let Some((kind, left, totals)) = pending.pop() {
        let Some(adds) = kinds.get_index(kind) else {
            ways.insert(tests.iter().zip(totals).map(|(test, total)| test.passes(total as f64)).collect());
            continue;
        };
        for dealt in if kind + 1 == kinds.len() { left } else { 0 }..=left {
            let totals = totals.iter().zip(&count_of).map(|(total, &count)| total + dealt * u64::from(adds[count]));
            pending.push((kind + 1, left - dealt, totals.collect()));
        }
    }
    Answers::Ways(ways)
}

/// Bounds on a value, which are infinite where the text does not give them or the value may be a fraction.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: f64,
    pub high: f64,
}

impl Extent {
    const ANY: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub fn of(expr: &Expr) -> Self {
        if let Some(number) = plain_number(expr) {
            return if number.fract() == 0.0 { Self::around([number]) } else { Self::ANY };
        }
        match &expr.kind {
            ExprKind::Dice(dice) => Self::of_dice(dice),
            ExprKind::Arithmetic(Arithmetic::Add, a, b) => Self::of(a).with(Self::of(b), |a, b| a + b),
            ExprKind::Arithmetic(Arithmetic::Subtract, a, b) => Self::of(a).with(Self::of(b), |a, b| a - b),
            ExprKind::Arithmetic(Arithmetic::Multiply, a, b) => Self::of(a).with(Self::of(b), product),
            ExprKind::Call(name, arguments) => {
                let combine = match BuiltinFunction::named(&name.text) {
                    Some(BuiltinFunction::Min) => f64::min,
                    Some(BuiltinFunction::Max) => f64::max,
                    Some(BuiltinFunction::Times) => product,
                    _ => return Self::ANY,
                };
                arguments.iter().map(Self::of).reduce(|a, b| a.with(b, combine)).unwrap_or(Self::ANY)
            }
            _ => Self::ANY,
        }
    }

    fn of_dice(dice: &Dice) -> Self {
        let mut count = Self::of_kept(dice);
        if dice.explode.is_some() {
            count.high = f64::INFINITY;
        }
        let each = if dice.successes.is_some() { Self::around([0.0, 1.0]) } else { Self::of_die(dice) };
        count.with(each, product)
    }

    /// How many of the dice count, apart from extra ones.
    fn of_kept(dice: &Dice) -> Self {
        let counted = |expr| Self::of(expr).clamped(0.0, f64::INFINITY);
        let rolled = counted(&dice.count);
        let kept = match &dice.keep {
            None => rolled,
            Some((Keep::Highest | Keep::Lowest, kept)) => {
                let kept = counted(kept);
                Self { low: rolled.low.min(kept.low), high: rolled.high.min(kept.high) }
            }
            Some((Keep::DropHighest | Keep::DropLowest, dropped)) => rolled.with(counted(dropped), |a, b| a - b),
        };
        dice.trim
            .iter()
            .fold(kept, |kept, (_, dropped)| kept.with(counted(dropped), |a, b| a - b))
            .clamped(0.0, f64::INFINITY)
    }

    /// What one of the dice shows.
    fn of_die(dice: &Dice) -> Self {
        let mut shown = match &dice.faces {
            Faces::Numbered(sides) => Self { low: 1.0, high: Self::of(sides).high.max(1.0) },
            Faces::Listed(faces) => Self::around(faces.iter().map(|&face| face as f64)),
        };
        if matches!(dice.explode, Some((Explosion::Compound, _))) {
            shown.high = f64::INFINITY;
        }
        let raised = dice.min.iter().fold(shown, |shown, least| shown.with(Self::of(least), f64::max));
        dice.max.iter().fold(raised, |shown, most| shown.with(Self::of(most), f64::min))
    }

    fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let empty = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
        values.into_iter().fold(empty, |range, value| Self { low: range.low.min(value), high: range.high.max(value) })
    }

    /// The bounds of an operation whose extremes lie at the corners.
    fn with(self, other: Self, combine: fn(f64, f64) -> f64) -> Self {
        if [self, other].iter().any(|range| range.low == f64::NEG_INFINITY) {
            return Self::ANY;
        }
        Self::around([self.low, self.high].into_iter().flat_map(|a| [other.low, other.high].map(|b| combine(a, b))))
    }

    fn clamped(self, low: f64, high: f64) -> Self {
        Self { low: self.low.clamp(low, high), high: self.high.clamp(low, high) }
    }

    fn width(self) -> f64 {
        self.high - self.low
    }

    /// Its finite ends, and the whole numbers within it that are at or next to an edge; ascending.
    pub fn samples(self, edges: impl Iterator<Item = f64>) -> Vec<f64> {
        let near = edges.flat_map(|edge| [edge - 1.0, edge, edge + 1.0]).chain([self.low, self.high]);
        let mut samples: Vec<_> =
            near.filter(|sample| sample.is_finite() && (self.low..=self.high).contains(sample)).collect();
        samples.arrange_by(f64::total_cmp);
        samples.dedup();
        samples
    }
}

/// No dice total 0, however many sides they have.
fn product(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}
