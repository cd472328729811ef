//! Searches of an array, and the stores that keep a ladder ready for them.

use super::builder::{Array, Builder, Opcode, Vector};
use crate::{
    model::{Lifetime, Range, Variable},
    simulate::{
        lanes::{Slot, Width, by_index_width, by_width},
        machine::{
            ladders::{self, Ladder},
            searches::{self, Ranks},
        },
    },
};

/// A ranking that lasts is laid out as a ladder if a lane's elements take more bytes than this.
const SWEPT: usize = 127;

impl Array {
    pub fn ladder(self) -> Option<Ladder> {
        Some(Ladder { at: self.at, rungs: self.rungs?, ranks: self.ranks? })
    }
}

impl Builder {
    /// The array for a variable whose values are `assumed` to lie in a range.
    pub fn array_for(&mut self, variable: &Variable, assumed: Range) -> Array {
        let len = variable.len as usize;
        let Some(unranked) = variable.unranked else { return self.new_array(len, assumed) };
        let range = assumed.union(Range::only(unranked));
        let is_ladder = variable.lifetime == Lifetime::Trial && len * Width::of(range).bytes() > SWEPT;
        let (rungs, columns) = is_ladder.then(|| Ladder::size(len)).unzip();
        let ranks = Some(Ranks { unranked, lowest: variable.lowest_rank(range) });
        Array { ranks, rungs, ..self.new_array(columns.unwrap_or(len), range) }
    }

    pub fn highest(&mut self, array: Array, within: std::ops::Range<usize>) -> Vector {
        let (out, ranks) = (self.new_column(array.width()), array.ranks.expect("only a ranking has a highest"));
        let (within, ranks) =
            array.rungs.map_or((within, ranks), |rungs| (0..rungs, Ranks { unranked: ranks.lowest, ..ranks }));
        let kernel = by_width!(array.width(), T => searches::highest::<T>(self.cpu, array.at, within, ranks, out));
        self.compute(&[out, array.at.slot], array.range, kernel)
    }

    pub fn count(&mut self, array: Array, within: std::ops::Range<usize>, equal: Vector) -> Vector {
        let (cpu, range) = (self.cpu, Range::new(0, within.len() as i64));
        let width = if array.rungs.is_some() { Width::I16 } else { Width::of_index(range) };
        let slots = [self.new_column(width), self.input(equal, array.width())];
        let kernel = by_width!(array.width(), T => match array.ladder() {
            Some(ladder) => ladders::count::<T>(cpu, ladder, slots),
            None => by_index_width!(width, I => searches::count::<T, I>(cpu, array.at, within, slots)),
        });
        self.compute(&[slots[0], slots[1], array.at.slot], range, kernel)
    }

    pub fn nth(&mut self, array: Array, within: std::ops::Range<usize>, equal: Vector, rank: Vector) -> Vector {
        let (cpu, range) = (self.cpu, Range::new(within.start as i64, within.end as i64 - 1));
        if let Some(ladder) = array.ladder() {
            let (out, [list, count]) = (self.new_column(Width::I16), self.active_lanes());
            let slots = [out, self.column(equal, array.width()), self.column(rank, Width::I16), list, count];
            let kernel = by_width!(array.width(), T => ladders::nth::<T>(cpu, ladder, slots));
            return self.compute(&[&slots[..4], &[array.at.slot]].concat(), range, kernel);
        }
        let width = Width::of_index(range.union(Range::only(within.len() as i64)));
        let slots = [self.new_column(width), self.input(equal, array.width()), self.column(rank, width)];
        let kernel = by_width!(array.width(), T => {
            by_index_width!(width, I => searches::nth::<T, I>(cpu, array.at, within, slots))
        });
        self.compute(&[slots[0], slots[1], slots[2], array.at.slot], range, kernel)
    }

    pub fn among(&mut self, array: Array, within: std::ops::Range<usize>, rank: Vector) -> Vector {
        let range = Range::new(within.start as i64, within.end as i64 - 1);
        let slots = [self.new_column(array.width()), self.input(rank, array.width())];
        let kernel = by_width!(array.width(), T => searches::among::<T>(self.cpu, array.at, within, slots));
        self.compute(&[slots[0], slots[1], array.at.slot], range, kernel)
    }

    pub fn store_in_ladder(&mut self, array: Array, ladder: Ladder, index: Vector, value: Vector) {
        let [list, count] = self.active_lanes();
        let slots: [Slot; 4] = [self.column(index, Width::I16), self.column(value, array.width()), list, count];
        let kernel = by_width!(array.width(), T => ladders::store::<T>(self.cpu, ladder, slots));
        self.emit(Opcode::Write(array.at.slot, None, kernel), &slots[..3]);
    }
}
