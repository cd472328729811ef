//! Questions about a pool's dice in descending order. Each is one pass from the top, which carries a few running values.

use std::collections::BTreeSet;

use super::{
    builder::{Builder, FALSE, TRUE},
    emitter::Emitter,
    pools::Showing,
};
use crate::model::{Binary, Operand, Operand::Const, Range, sorting_network};

impl Emitter {
    /// The dice from the highest down, with equal faces side by side.
    pub fn sorted(&mut self, dice: &[Showing]) -> Vec<Showing> {
        if let Some(counted) = self.by_face(dice) {
            return counted;
        }
        // Dice that may be missing sink to the end under a face that no other has, so that only the faces need sorting.
        let faces = self.faces(dice);
        if faces.low > i64::MIN && dice.iter().all(|die| self.code.range(die.count).within(Range::TRUTH)) {
            let (size, missing) = (self.sum_by_parts(&[dice.to_vec()], |_, die| die.count), Const(faces.low - 1));
            let mut sorted = Vec::from_iter(dice.iter().map(|die| self.code.select(die.count, die.face, missing)));
            // Taking the dice one at a time needs more comparisons, but leaves the exact engine less to remember.
            let insertions = || (0..dice.len()).flat_map(|new| (0..new).map(move |kept| [kept, new])).collect();
            for [upper, lower] in if self.counts_faces { insertions() } else { sorting_network(dice.len()) } {
                [sorted[upper], sorted[lower]] =
                    [Binary::Max, Binary::Min].map(|op| self.code.binary(op, sorted[upper], sorted[lower]));
            }
            let die = |(rank, face)| Showing {
                face: self.code.binary(Binary::Max, face, Const(faces.low)),
                count: self.code.binary(Binary::Less, Const(rank), size),
            };
            return (0..).zip(sorted).map(die).collect();
        }
        let mut sorted: Vec<Showing> = Vec::new();
        for mut sinking in dice.iter().copied() {
            for kept in &mut sorted {
                let rises = self.code.binary(Binary::Less, kept.face, sinking.face);
                let mut pick = |a: Showing, b: Showing| Showing {
                    face: self.code.select(rises, a.face, b.face),
                    count: self.code.select(rises, a.count, b.count),
                };
                (*kept, sinking) = (pick(sinking, *kept), pick(*kept, sinking));
            }
            sorted.push(sinking);
        }
        sorted
    }

    /// A count for each face from the highest down, if the faces are fixed or few.
    pub fn by_face(&mut self, dice: &[Showing]) -> Option<Vec<Showing>> {
        let (fixed, range) =
            (dice.iter().map(|die| die.face.constant()).collect::<Option<BTreeSet<_>>>(), self.faces(dice));
        let faces = fixed
            .or_else(|| self.is_worth_counting(dice.len() as i64, range).then(|| (range.low..=range.high).collect()))?;
        Some(
            faces
                .into_iter()
                .rev()
                .map(|face| Showing { face: Const(face), count: self.among(dice, Binary::Equal, Const(face)) })
                .collect(),
        )
    }

    /// Those of the `sorted` dice that have at least `from` above them, but fewer than `to`.
    pub fn ranked(&mut self, sorted: &[Showing], from: Operand, to: Operand) -> Vec<Showing> {
        let mut above = Const(0);
        let within =
            |die: &Showing| Showing { count: overlap(&mut self.code, &mut above, die.count, [from, to]), ..*die };
        sorted.iter().map(within).filter(|die| die.count != Const(0)).collect()
    }

    /// The sizes of the sets of equal dice, in which equal faces are side by side.
    pub fn sets(&mut self, grouped: &[Showing]) -> Vec<Showing> {
        let sizes = self.sizes_at_ends(grouped).into_iter();
        sizes
            .map(|size| Showing {
                face: self.code.binary(Binary::Max, size, Const(1)),
                count: self.code.positive(size),
            })
            .collect()
    }

    /// The length of the longest run of consecutive faces.
    pub fn straight(&mut self, sorted: &[Showing]) -> Operand {
        let (sizes, code, mut run, mut longest) = (self.sizes_at_ends(sorted), &mut self.code, Const(0), Const(0));
        for (place, die) in sorted.iter().enumerate() {
            let above = code.add(sorted[place.saturating_sub(1)].face, -1);
            let (adjoins, is_there) = (code.binary(Binary::AtMost, above, die.face), code.positive(sizes[place]));
            let is_last = sorted.get(place + 1).map_or(TRUE, |next| code.binary(Binary::NotEqual, die.face, next.face));
            let is_gap = code.binary(Binary::Less, is_there, is_last);
            let goes_on = code.binary(Binary::Less, is_gap, adjoins);
            let so_far = code.select(goes_on, run, Const(0));
            run = code.binary(Binary::Add, so_far, is_there);
            longest = code.binary(Binary::Max, longest, run);
        }
        longest
    }

    /// In how many pairs of equal rank the die of `sorted` is higher than that of `others`, who are so many.
    pub fn beats(&mut self, sorted: &[Showing], others: &[Showing], size: Operand) -> Operand {
        let mut above = Const(0);
        sorted.iter().fold(Const(0), |won, die| {
            // It wins at just those ranks where the other side has a die, and has run out of dice as good.
            let as_good = self.among(others, Binary::AtMost, die.face);
            let wins = overlap(&mut self.code, &mut above, die.count, [as_good, size]);
            self.code.binary(Binary::Add, won, wins)
        })
    }

    /// For each place, the number of dice with its face if it is the last that has that face, and otherwise 0.
    fn sizes_at_ends(&mut self, grouped: &[Showing]) -> Vec<Operand> {
        let (code, mut carried) = (&mut self.code, Const(0));
        let size = |(place, die): (usize, &Showing)| {
            let so_far = code.binary(Binary::Add, carried, die.count);
            let goes_on = grouped.get(place + 1).map_or(FALSE, |next| code.binary(Binary::Equal, die.face, next.face));
            carried = code.select(goes_on, so_far, Const(0));
            code.select(goes_on, Const(0), so_far)
        };
        grouped.iter().enumerate().map(size).collect()
    }
}

/// How many of the next `count` ranks after `above` lie within `from..to`. It moves `above` past them.
fn overlap(code: &mut Builder, above: &mut Operand, count: Operand, [from, to]: [Operand; 2]) -> Operand {
    let first = code.binary(Binary::Max, *above, from);
    *above = code.binary(Binary::Add, *above, count);
    let last = code.binary(Binary::Min, *above, to);
    let within = code.binary(Binary::Subtract, last, first);
    code.clamp(within, Range::new(0, code.range(count).high))
}
