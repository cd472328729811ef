//! What a model's parts cost. It is counted on the model, not on a program, so that no guess can change a decision
//! that affects the dice. Changing any number here can change which dice a seed gives, though never their fairness.

use super::lanes::{GROUP, MOST_LANES};
use crate::model::{Model, Op, Operand, Pool, Range, Statement, operations, walk};

/// Whether a pool is written out die by die, rather than as a loop.
pub fn is_unrolled(model: &Model, pool: &Pool<Operand>) -> bool {
    let most = model.range(pool.count).high;
    let Some((_, kept)) = pool.keep else { return most <= 6 && pool.count.constant().is_some() };
    // Only the dice that are kept need ranking, or else those that are dropped.
    let ranked = pool.count.constant().and(kept.constant()).map(|kept| kept.min(most - kept));
    most <= 24 || (most <= 200 && ranked.is_some_and(|ranked| ranked <= 8))
}

/// The operations in one pass over `block`, leaving out its loops, which count their own passes.
pub fn straight(model: &Model, block: &[Statement]) -> u64 {
    let each = block.iter().map(|statement| match statement {
        Statement::When { body, .. } => straight(model, body),
        Statement::Let(_, Op::Roll(pool)) if is_unrolled(model, pool) => 1 + model.range(pool.count).high.max(0) as u64,
        _ => 1,
    });
    1 + each.sum::<u64>()
}

/// The operations in `block`, if each loop makes the `passes` that its count suggests.
fn looped(block: &[Statement], passes: &impl Fn(Operand) -> u64) -> u64 {
    operations(block, &|statement| match statement {
        Statement::For { count, .. } | Statement::Times { count, .. } => passes(*count),
        Statement::Let(_, Op::Roll(pool)) => passes(pool.count) + if pool.die.explode.is_some() { 8 } else { 1 },
        _ => 1,
    })
}

/// The operations that `block` is likely to take. A count's range may be far wider than its values.
pub fn likely(model: &Model, block: &[Statement]) -> u64 {
    looped(block, &|count| match model.range(count) {
        Range { high: high @ ..=32, .. } => high.max(0) as u64,
        Range { low, high } => high.min(low.max(state(model).max(32) as i64)) as u64,
    })
}

/// The operations in a trial of `steps` steps, given those in each phase.
fn trial(model: &Model, steps: u64, phase: impl Fn(&[Statement]) -> u64) -> u64 {
    let chain = model.chain.iter().flat_map(|chain| [(&chain.start, 1), (&chain.stop, steps), (&chain.step, steps)]);
    let phases = chain.chain([(&model.finish, 1)]);
    phases.map(|(block, times)| phase(block).saturating_mul(times)).fold(0, u64::saturating_add)
}

/// The most operations that a trial of one step could take.
pub fn worst_step(model: &Model) -> u64 {
    trial(model, 1, |block| looped(block, &|count| model.range(count).high.max(0) as u64))
}

/// The columns that hold a trial's variables.
pub fn state(model: &Model) -> usize {
    model.variables.iter().map(|variable| variable.len as usize).sum()
}

/// How many trials to keep in flight: enough to hide the cost of starting a step, and few enough to stay in cache.
pub fn lanes(model: &Model) -> usize {
    match state(model) {
        0..=600 => MOST_LANES,
        601..=4_000 => 4 * GROUP,
        4_001..=16_000 => 2 * GROUP,
        _ => GROUP,
    }
}

/// Whether trials should start in waves, each when the last has ended. A long loop runs until the lane that needs most
/// passes is done, so it shortens as a fight goes on only if no lane is starting afresh. So does a loop that draws
/// several targets, which most fights need only early on.
pub fn runs_in_waves(model: &Model) -> bool {
    const LONG: i64 = 24;
    let mut has_long_loop = false;
    if let Some(chain) = &model.chain {
        walk(&chain.step, &mut |statement| {
            if let Statement::For { count: count @ Operand::Reg(_), .. } = *statement {
                has_long_loop |= (LONG..=state(model) as i64).contains(&model.range(count).high);
            }
            if let Statement::While { body, .. } = statement {
                walk(body, &mut |inner| has_long_loop |= matches!(inner, Statement::Let(_, Op::Nth { .. })));
            }
        });
    }
    has_long_loop
}

/// How many of `trials` to put in a block: few enough to share among threads, and enough to hide its start and end.
pub fn block(model: &Model, trials: u64) -> u64 {
    const BLOCKS: u64 = 64;
    const LEAST_WORK: u64 = 1 << 22;
    const LIKELY_STEPS: u64 = 8;
    const FILLS: u64 = 12;
    let likely = trial(model, LIKELY_STEPS, |block| likely(model, block));
    // Nothing says how long a trial with steps may be, so any number that fills the lanes twice is shared.
    let lanes = lanes(model) as u64;
    let most = if model.chain.is_some() { (trials / 2).clamp(lanes, 1 << 17) } else { 1 << 23 };
    // Lanes empty as a block ends, which costs about as much as filling them once more.
    let refilled = if model.chain.is_some() && !runs_in_waves(model) { (FILLS * lanes).min(trials / 8) } else { 0 };
    let least = (LEAST_WORK / likely).max(refilled).max(lanes.min(trials / 4)).max(GROUP as u64);
    let size = (trials / BLOCKS).max(least).min(most);
    // An even number of equal blocks suits two threads, and any number suits many.
    let blocks = trials.div_ceil(size).max(1);
    trials.div_ceil(if blocks > 1 { blocks.next_multiple_of(2) } else { 1 }).max(1).next_multiple_of(GROUP as u64)
}
