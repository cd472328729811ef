//! What each piece of the engine's work costs, and how memory is counted. The prices decide what is solved within a
//! budget, but never a figure.

use std::ops::{Add, AddAssign, Mul};

/// A number of units, each about one arithmetic operation. It saturates, and is as wide on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub u64);

impl Work {
    pub fn units(self) -> f64 {
        self.0 as f64
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<usize> for Work {
    type Output = Self;

    fn mul(self, count: usize) -> Self {
        Self(self.0.saturating_mul(count as u64))
    }
}

/// Memory is counted in states, each of which may take this much.
pub const STATE_BYTES: usize = 128;
/// Values that take about as much memory as one state.
pub const VALUES_PER_STATE: usize = 6;
/// Entries of a dense row that count as one state.
pub const DENSE_PER_STATE: usize = 4;
/// Beside a simulation, a fight with more members than this who cannot be counted is not worth a try.
pub const MOST_LISTED: usize = 64;
/// A stack that is deeper than this has too many states even if each element has only two values.
pub const DEEPEST_STACK: u32 = 32;

// How many times its forecast each kind of work may take.
pub const PLAN_MARGIN: f64 = 4.0;
pub const ELIMINATION_MARGIN: f64 = 3.0;
pub const CHAIN_MARGIN: f64 = 2.5;
pub const SWEEP_MARGIN: f64 = 2.0;
pub const WALK_MARGIN: f64 = 1.5;

pub const OPERATION: Work = Work(1);
/// Finding a short key among many.
pub const LOOKUP: Work = Work(20);

// Preparing a model.

/// Enough to lower any model as it is written, and a moderate one with its loops unrolled.
pub const LOWERING: Work = Work(20_000_000);
pub const LOWERED_STATEMENT: Work = Work(40);
pub const SCHEDULED_NODE: Work = Work(60);
pub const BOUNDED_NODE: Work = Work(10);

/// Making the set of live slots for the target of a jump.
pub fn live_set(slots: usize) -> Work {
    Work(16) * slots.div_ceil(64)
}

pub fn liveness_pass(instructions: usize, stages: usize, slots: usize) -> Work {
    Work(8) * instructions + (Work(200) + OPERATION * slots.div_ceil(64)) * stages
}

// Rolls.

pub const LISTED_OUTCOME: Work = Work(8);
pub const SORTED_OUTCOME: Work = Work(32);
pub const SUMMARISED_ROW: Work = Work(30);
/// Computing a node, or folding a value, for one row.
pub const COMPUTED_VALUE: Work = Work(4);
/// Setting up a join, however few its rows.
pub const JOIN: Work = Work(200);
/// Multiplications along a dense row that cost one unit.
pub const DENSE_SPEED: u64 = 2;
/// In fractions, arithmetic is most of the work, and one such multiplication costs nearly as much as a row of a join.
pub const DENSE_FRACTION: usize = 30;

/// Making a row of a join from this many columns, nodes and factors.
pub fn joined_row(parts: usize) -> Work {
    LOOKUP + Work(3) * parts
}

/// Adding `copies` of a dense row.
pub fn dense_rows(copies: usize, length: usize) -> Work {
    Work(((OPERATION * length + Work(8)) * copies).0 / DENSE_SPEED)
}

/// Keeping some of `count` dice, whose scores differ by up to `span` strides. For each face, each of `kept` rows is
/// added to each later one, which is Σ span × n × (kept − n) = span × kept³ / 6 entries, half of them in use on
/// average; and each row needs a binomial distribution.
pub fn kept_dice(faces: f64, span: f64, count: f64, kept: f64) -> f64 {
    let rows = span * kept * kept * (kept / 12.0 / DENSE_SPEED as f64 + 0.5);
    faces * (rows + kept * (count + kept) * LISTED_OUTCOME.units())
}

// Exploring a chain.

pub const INSTRUCTION: Work = Work(6);

/// Running the code from a state of so many `slots` and caching the result, apart from its instructions.
pub fn run(slots: usize) -> Work {
    Work(600) + Work(6) * slots
}

/// Finding what a path has done to each of the `slots` of a state.
pub fn arrival(slots: usize) -> Work {
    LOOKUP * 5 + Work(8) * slots
}

/// Sorting and counting members who have so many `values` between them.
pub fn census(values: usize) -> Work {
    LOOKUP * 4 + Work(5) * values
}

/// Making the `edges` of a state, which lead to so many `rows`, where keys have these `words`. Among many `states`, few
/// are in the processor's cache.
pub fn expansion(rows: usize, edges: usize, words: usize, states: usize) -> Work {
    let row = if states < 1 << 17 { Work(25) } else { Work(45) };
    Work(40) + (row + Work(4) * words) * rows + Work(4) * edges
}

// Solving a graph.

pub const FOLLOWED_EDGE: Work = Work(2);
/// Passing on a state's mass, apart from its edges.
pub const EMPTIED_STATE: Work = Work(8);
/// Putting a state of a large component in order.
pub const RANKED_STATE: Work = Work(200);

/// Finding a graph's components, and carrying some `moments` from each to the next.
pub fn absorption(states: usize, edges: usize, moments: usize) -> Work {
    Work(30) * states + (Work(4) + Work(3) * moments) * edges
}

pub fn sweep(states: usize, edges: usize) -> Work {
    FOLLOWED_EDGE * (edges + 2 * states)
}

/// Adding one row of a component to another.
pub fn added_row(entries: usize) -> Work {
    Work(4) + OPERATION * entries
}

/// A forecast for eliminating a component, as for a square grid of its states between steps: each of n rows grows to
/// a few times √n entries, and costs the square of that.
pub fn elimination(between_steps: usize, edges: usize) -> Work {
    Work(40) * between_steps * between_steps + Work(40) * edges
}

/// Following one step through this many stages, apart from its states.
pub fn followed_step(stages: usize) -> Work {
    Work(64) + OPERATION * stages
}
