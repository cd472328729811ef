//! Keeping the walk down a pool's faces small, and making it no more often than need be.

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{ALWAYS, Program, Turn};
use crate::model::{Binary, Op, Operand, Reg};

/// A value with more outcomes than this is not worth a walk for each.
const MOST_GUESSES: u64 = 32;
/// With fewer faces waiting for a value, keeping their counts is cheaper than guessing it.
const FEW_FACES: usize = 4;

/// The turn of the last of these nodes.
fn last_turn(program: &Program, members: &[Reg]) -> Turn {
    members.iter().map(|&member| program[member].turn).max().unwrap_or_default()
}

/// What goes into some `outputs` before the last face of a pool; empty if no pool does. Outputs that agree in this can
/// share one walk.
pub fn walk_to(program: &Program, outputs: &[Operand]) -> Vec<Reg> {
    let mut members = program.cone(outputs);
    let last = last_turn(program, &members);
    members.retain(|&member| program[member].turn < last);
    members
}

/// A value that is known only at the end of a walk, yet is compared with the counts of earlier faces, as in "the highest
/// face in the largest set". Keeping every count until then would list the multisets. So the walk is made once for each
/// guess at the value, and keeps the outcomes that bear the guess out. Also gives each member's turn, with it known.
pub fn worth_guessing(program: &Program, members: &[Reg]) -> Option<(Reg, FxHashMap<Reg, Turn>)> {
    let mut waiting = FxHashMap::<Reg, FxHashSet<Turn>>::default();
    for &member in members.iter().filter(|&&member| program[member].turn.walk > 0) {
        let mut operands = Vec::new();
        program[member].operands(|operand| operands.push((program[operand].turn, operand)));
        operands.sort_unstable();
        if let [(early, _), .., (late, value)] = operands[..]
            && early.walk == late.walk
            && early < late
        {
            waiting.entry(value).or_default().insert(early);
        }
    }
    let can_be_guessed = |value: Reg| {
        let node = &program[value];
        node.pure().is_some()
            && node.guard == ALWAYS
            && node.range.size() <= MOST_GUESSES
            && members.binary_search(&value).is_ok()
    };
    let guessed = waiting.into_iter().filter(|(value, faces)| faces.len() >= FEW_FACES && can_be_guessed(*value));
    let guessed = guessed.map(|(value, _)| value).min()?;
    let (mut turns, mut rests_on_guess) = (FxHashMap::default(), FxHashSet::from_iter([guessed]));
    for &member in members.iter().filter(|&&member| member != guessed) {
        let (node, mut turn, mut is_guessed) = (&program[member], Turn::default(), false);
        node.dependencies(|operand| {
            turn = turn.max(turns.get(&operand).copied().unwrap_or_default());
            is_guessed |= rests_on_guess.contains(&operand);
        });
        // A wrong guess must not raise a fault, nor be rolled with.
        if is_guessed && node.pure().is_none() {
            return None;
        }
        rests_on_guess.extend(is_guessed.then_some(member));
        turns.insert(member, if node.rolls() { node.turn } else { turn });
    }
    Some((guessed, turns))
}

/// Where `guessed` is a maximum, the partial maxima that lead to it and to nothing else. Once it is guessed, all that
/// matters of one is whether it has reached the guess or passed it.
pub fn running_maxima(program: &Program, members: &[Reg], outputs: &[Operand], guessed: Reg) -> Vec<Operand> {
    let mut users = FxHashMap::<Reg, usize>::default();
    let mut note = |used: Reg| *users.entry(used).or_default() += 1;
    members.iter().for_each(|&member| program[member].dependencies(&mut note));
    outputs.iter().filter_map(|output| output.reg()).for_each(note);
    let (mut found, mut waiting) = (Vec::new(), vec![guessed]);
    while let Some(reg) = waiting.pop() {
        if let Some(Op::Binary(Binary::Max, a, b)) = program[reg].pure() {
            let parts = [a, b].into_iter().filter_map(|part| part.reg());
            let parts = parts.filter(|part| members.binary_search(part).is_ok() && users[part] == 1);
            waiting.extend(parts.clone());
            found.extend(parts.map(Operand::Reg));
        }
    }
    found
}

/// Takes from the ascending `members` of a draw what only applies a pool's result to other values, such as taking it from
/// hit points. The walk is then made once for each pool, not once for each of those values.
pub fn after_pools(program: &Program, members: &mut Vec<Reg>) -> Vec<Reg> {
    let rolls = members.iter().map(|&member| &program[member]).filter(|node| node.rolls());
    let Some(last) = rolls.map(|node| node.turn).max().filter(|last| last.walk > 0) else { return Vec::new() };
    let is_in_walk = |reg: Reg| program[reg].turn.walk > 0 && (program[reg].rolls() || program[reg].turn < last);
    let mut kept: FxHashSet<_> = members.iter().copied().filter(|&member| is_in_walk(member)).collect();
    for &member in members.iter().rev() {
        if kept.contains(&member) {
            program[member].dependencies(|operand| _ = kept.insert(operand));
        }
    }
    for &member in members.iter().filter(|&&member| program[member].turn.walk > 0) {
        let mut follows = true;
        program[member].operands(|operand| follows &= kept.contains(&operand));
        kept.extend(follows.then_some(member));
    }
    members.extract_if(.., |member| !kept.contains(member)).collect()
}
