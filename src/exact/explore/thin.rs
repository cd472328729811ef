//! Drops the merges that would cost more states than they save edges.
//!
//! Merging keeps the outcomes of one draw from multiplying those of the next, and keeps each run of the code to a
//! little of the state, so that it can be cached. Neither is at stake where the code up to the next merge draws nothing
//! and reads almost nothing.

use rustc_hash::FxHashSet;

use super::code::{Code, Instruction};
use crate::exact::{markov::Stage, program::Program};

/// The most combinations of values that a run may read for want of a merge.
const FEW_COMBINATIONS: u64 = 16;
/// No more instructions than this are looked at, so that the time is in proportion to the code.
const SHORT_RUN: usize = 100;

/// The most merges in a row that are dropped because a member has been picked.
const JOINED_MERGES: usize = 3;

/// Drops the merges between picking a counted member and being done with it. There would be a state for each kind of
/// member that can be picked, and the whole is cached for each class of the family in any case.
pub fn join_picks(code: &mut Code) {
    let (loop_tops, mut joined) = (loop_tops(code), 0);
    for (place, instruction) in code.instructions.iter_mut().enumerate() {
        if let Instruction::Merge(stage) = *instruction {
            let has_pick = code.references[stage].iter().any(|family| !family.picked.is_empty());
            joined = if has_pick && joined < JOINED_MERGES && !loop_tops.contains(&place) { joined + 1 } else { 0 };
            if joined > 0 {
                *instruction = Instruction::Pass(stage);
            }
        }
    }
}

fn loop_tops(code: &Code) -> FxHashSet<usize> {
    code.loops.iter().map(|&(stage, _)| code.entries[stage] - 1).collect()
}

pub fn thin_merges(code: &mut Code, program: &Program) {
    let loop_tops = loop_tops(code);
    for place in (0..code.instructions.len()).rev() {
        match code.instructions[place] {
            Instruction::Merge(stage) if stage > Stage::STEP && !loop_tops.contains(&place) => {
                if is_slight(code, program, place + 1) {
                    code.instructions[place] = Instruction::Pass(stage);
                } else if let Instruction::Draw(draw) = code.instructions[place + 1]
                    && is_slight(code, program, place + 2)
                {
                    code.instructions[place] = Instruction::MergeIfWide(stage, draw);
                }
            }
            _ => {}
        }
    }
}

/// Whether all ways from `start` come to a merge with no draw, and between them read only a few truth values or the like.
fn is_slight(code: &Code, program: &Program, start: usize) -> bool {
    let (mut waiting, mut seen, mut read) = (vec![start], FxHashSet::default(), FxHashSet::default());
    let mut combinations = 1_u64;
    while let Some(place) = waiting.pop() {
        if !seen.insert(place) {
            continue;
        }
        let values = match code.instructions[place] {
            Instruction::Merge(_) | Instruction::Stop(_) => continue,
            Instruction::Jump(to) => {
                waiting.push(to);
                continue;
            }
            Instruction::Skip { to, .. } => {
                waiting.push(to);
                1
            }
            Instruction::Load(reg, ref from, _) if from.slots.len() == 1 => match read.insert(from.slots.start) {
                true => program[reg].range.size(),
                false => 1,
            },
            Instruction::Tick => code.cycle.end.unsigned_abs(),
            Instruction::Compute(..) | Instruction::Store(..) | Instruction::Check(_) | Instruction::Pass(_) => 1,
            _ => return false,
        };
        combinations = combinations.saturating_mul(values);
        if combinations > FEW_COMBINATIONS || seen.len() > SHORT_RUN {
            return false;
        }
        waiting.push(place + 1);
    }
    true
}
