//! The sizes past which input is refused.

/// Bytes in a TOML or CSV file.
pub const FILE_BYTES: usize = 16 << 20;
/// Rows times columns of a table.
pub const TABLE_CELLS: usize = 5_000_000;
/// Nesting of an expression, and depth of calls.
pub const DEPTH: usize = 200;
/// Operators applied one after another in an expression, as in a long sum.
pub const CHAIN: usize = 1_000;
/// Parameters of a function, and roles of an event.
pub const PARAMETERS: usize = 100;
/// Operations in one cell's model.
pub const MODEL_NODES: usize = 200_000;
/// Statistics that one measure does arithmetic on.
pub const FORMULA_PARTS: usize = 50;
/// Cells in an analysis.
pub const CELLS: usize = 100_000;
/// Controls of an analysis.
pub const CONTROLS: usize = 100;
/// Values that an analysis's controls offer, in all.
pub const CONTROL_VALUES: usize = 10_000;
/// Figures in an analysis's results: its cells, times its measures or their outcomes.
pub const FIGURES: usize = 5_000_000;
/// Charts that are drawn for an analysis that asks for none.
pub const DEFAULT_CHARTS: usize = 100;
/// Trials of one cell.
pub const TRIALS: u64 = 1_000_000_000_000_000;
/// Digits in a number that a search tries.
pub const SEARCH_DIGITS: u32 = 12;
/// Threads.
pub const THREADS: usize = 1_024;
/// Operations carried out in one trial.
pub const TRIAL_WORK: u64 = 100_000_000;
/// Dice in a pool, and the count of `times`.
pub const POOL_DICE: i64 = 10_000;
/// Sides of a die.
pub const DIE_SIDES: i64 = 1_000_000_000;
/// Combatants on a side.
pub const SIDE_MEMBERS: i64 = 1_000;
/// Entries of a side that is a list.
pub const SIDE_ENTRIES: usize = 1_000;
/// Attacks in a turn.
pub const TURN_ATTACKS: i64 = 1_000;
/// Events that one cause raises, itself or through others.
pub const RAISED_EVENTS: i64 = 1_000;
/// Options of a choice.
pub const OPTIONS: usize = 1_000;
/// Rows of an analysis's table of best play, which its cells share.
pub const PLAY_ROWS: usize = 1_000_000;
/// Outcomes of a distribution.
pub const OUTCOMES: usize = 1_000_000;
/// Steps or rounds that the simulator follows when there is no `limit`.
pub const SIMULATED_STEPS: u64 = 100_000;
/// States of an exact solution beside a simulation.
pub const EXACT_STATES_BESIDE: usize = 200_000;
/// States of an exact solution alone.
pub const EXACT_STATES_ALONE: usize = 5_000_000;
/// Units of work, each about one arithmetic operation, in an exact solution beside a simulation.
pub const EXACT_WORK_BESIDE: u64 = 400_000_000;
/// Units of work in an exact solution alone.
pub const EXACT_WORK_ALONE: u64 = 20_000_000_000;
/// Digits in the denominator of a figure that is worked out as a fraction, or of any number on the way to it.
pub const FRACTION_DIGITS: usize = 100;
/// Units of work for a measure's fractions, which the cells of a file share.
pub const FRACTION_WORK: u64 = 60_000_000;
/// What each cell has for them, however many cells there are.
pub const FRACTION_WORK_EACH: u64 = 500_000;
