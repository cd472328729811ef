//! Keeping running totals out of draws.
//!
//! A draw is solved once for each combination of its inputs. If it took its result from the hit points, it would be solved
//! again for each number of those, and for each pair where both sides lose some. So what only applies a result to such
//! a total is left to plain instructions, provided that the result has few outcomes to follow.

use rustc_hash::FxHashSet;

use crate::{
    exact::program::Program,
    model::{Binary, Op, Operand, Reg},
};

/// An input with no more values than this costs few solutions.
const FEW_VALUES: u64 = 6;
/// The most combinations of numbers that a draw may show in place of the totals.
const FEW_OUTCOMES: u64 = 40;

/// Takes from the ascending `members` of a draw those that add its result to a total, and all that follows from them.
pub fn after_dice(program: &Program, members: &mut Vec<Reg>, is_output: impl Fn(Reg) -> bool) -> Vec<Reg> {
    let is_member = |reg: Reg| members.binary_search(&reg).is_ok();
    let terms = |reg: Reg| {
        let terms = match program[reg].pure() {
            Some(
                &Op::Binary(
                    Binary::Add
                    | Binary::Subtract
                    | Binary::Min
                    | Binary::Max
                    | Binary::AddOverflows
                    | Binary::SubtractOverflows,
                    a,
                    b,
                )
                | &Op::Select(_, a, b),
            ) => [a, b],
            _ => [Operand::Const(0); 2],
        };
        terms.into_iter().filter_map(Operand::reg)
    };
    let mut totals = FxHashSet::default();
    for &member in members.iter() {
        let is_total =
            |term: Reg| totals.contains(&term) || (!is_member(term) && program[term].range.size() > FEW_VALUES);
        totals.extend(terms(member).any(is_total).then_some(member));
    }
    let is_overflow = |reg: Reg| {
        matches!(program[reg].pure(), Some(Op::Binary(Binary::AddOverflows | Binary::SubtractOverflows, ..)))
    };
    let mut later: FxHashSet<Reg> =
        members.iter().copied().filter(|it| totals.contains(it) && (is_output(*it) || is_overflow(*it))).collect();
    for &member in members.iter().rev() {
        if later.contains(&member) {
            later.extend(terms(member).filter(|term| totals.contains(term)));
        }
    }
    let mut shown = FxHashSet::default();
    for &member in members.iter() {
        let mut follows = later.contains(&member);
        program[member].dependencies(|operand| follows |= later.contains(&operand));
        if follows {
            later.insert(member);
            program[member].operands(|it| shown.extend((is_member(it) && !later.contains(&it)).then_some(it)));
        }
    }
    let numbers = Vec::from_iter(shown.iter().map(|&reg| program[reg].range.size()).filter(|&size| size > 2));
    let is_few =
        numbers.len() < 2 || numbers.iter().fold(1, |all: u64, &size| all.saturating_mul(size)) <= FEW_OUTCOMES;
    let can_wait = |reg: &Reg| program[*reg].pure().is_some() || program[*reg].checked().is_some();
    if is_few && later.iter().all(can_wait) {
        members.extract_if(.., |it| later.contains(it)).collect()
    } else {
        Vec::new()
    }
}
