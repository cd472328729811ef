//! Which values may still matter at each stage, and so make up its states.
//!
//! This is the usual backward analysis: a slot is live where some path reads it before writing it. Passes over the
//! code are repeated until no jump's target has changed, which takes one more for each level of loop.

use std::mem;

use fixedbitset::FixedBitSet;
use index_vec::index_vec;

use super::code::{Code, Fork, Instruction};
use crate::{
    exact::{
        answer::Declined,
        cost::{Meter, price},
        markov::Stage,
        program::{Program, Slot},
    },
    model::Operand,
};

/// Fills in `live` and `still_read`. The `ending` is read at the end, which with a limit may come in place of any step.
pub fn find_live(code: &mut Code, program: &Program, ending: &[Slot], meter: &Meter) -> Result<(), Declined> {
    let none = FixedBitSet::with_capacity(program.slot_count());
    let mut targets = vec![None; code.instructions.len()];
    for instruction in &code.instructions {
        if let Instruction::Skip { to, .. } | Instruction::Jump(to) = instruction {
            meter.charge(price::live_set(none.len()))?;
            targets[*to] = Some(none.clone());
        }
    }
    code.live = index_vec![Vec::new(); code.entries.len()];
    let headcounts = headcounts(code, program);
    let mut changed = true;
    while mem::take(&mut changed) {
        meter.charge(price::liveness_pass(code.instructions.len(), code.entries.len(), none.len()))?;
        let observed = |code: &Code| code.forks.iter().map(|fork| code.live[fork.observed].len()).sum::<usize>();
        let (mut live, observed_before) = (none.clone(), observed(code));
        for place in (0..code.instructions.len()).rev() {
            live.extend(headcounts.iter().filter(|&&(_, until)| place < until).map(|&(slot, _)| slot));
            pass_back(code, place, &mut live, &targets, program, ending);
            if let Some(target) = targets[place].as_mut().filter(|target| **target != live) {
                (*target, changed) = (live.clone(), true);
            }
        }
        meter.charge(price::OPERATION * code.live.iter().map(Vec::len).sum())?;
        changed |= observed(code) != observed_before;
    }
    Ok(())
}

/// The headcount of each counted family, and the instruction until which members must be kept on their own side of it.
/// A register may hold a copy wherever the code has touched it.
fn headcounts(code: &Code, program: &Program) -> Vec<(Slot, usize)> {
    let (step, end) = (code.entries[Stage::STEP] - 1, code.instructions.len() - 1);
    let until = |slot: Slot| {
        let touches = |instruction: &Instruction| match instruction {
            Instruction::Load(_, elements, _) | Instruction::Store(elements, _) => elements.slots.contains(&slot),
            _ => false,
        };
        (slot, if code.instructions[step..].iter().any(touches) { end } else { step })
    };
    program.counted.iter().filter_map(|family| family.headcount).map(until).collect()
}

/// Turns what is `live` after an instruction into what is live before it.
fn pass_back(
    code: &mut Code,
    place: usize,
    live: &mut FixedBitSet,
    targets: &[Option<FixedBitSet>],
    program: &Program,
    ending: &[Slot],
) {
    let slot = |operand: Operand| operand.reg().map(|reg| reg.index());
    match code.instructions[place] {
        Instruction::Compute(reg, _)
        | Instruction::Check(reg)
        | Instruction::Load(reg, ..)
        | Instruction::Pick(reg, ..)
        | Instruction::Nth(reg, ..) => {
            live.remove(reg.index());
            program[reg].operands(|operand| live.insert(operand.index()));
            live.insert_range(program.slots_read(reg));
        }
        Instruction::Store(ref elements, operands) => {
            if elements.slots.len() == 1 {
                live.remove(elements.slots.start);
            }
            live.extend(operands.into_iter().filter_map(slot));
        }
        Instruction::Sort(ref slots) => live.insert_range(slots.clone()),
        Instruction::Skip { condition, to, ref passes, ref mut still_read } => {
            still_read.clear();
            for slot in targets[to].iter().flat_map(FixedBitSet::ones) {
                if passes.contains(&slot) { still_read.push(slot) } else { live.insert(slot) }
            }
            live.extend(slot(condition));
        }
        Instruction::Jump(to) => targets[to].iter().for_each(|target| live.clone_from(target)),
        Instruction::Draw(draw) => {
            code.draws[draw].outputs.iter().for_each(|output| live.remove(output.index()));
            live.extend(code.draws[draw].plan.inputs.iter().map(|input| input.index()));
        }
        Instruction::Tick => {}
        // Whatever mattered as the event began is a clue to the rolls that the chooser has not seen.
        Instruction::Choose(fork) => {
            let Fork { reg, ref choice, observed, .. } = code.forks[fork];
            live.remove(reg.index());
            live.extend(choice.known.iter().copied().filter_map(slot));
            live.extend(code.live[observed].iter().copied().filter(|&slot| slot >= program.nodes.len()));
        }
        Instruction::Merge(stage)
        | Instruction::MergeIfWide(stage, _)
        | Instruction::Stop(stage)
        | Instruction::Pass(stage) => {
            let has_limit = program.model.chain.as_ref().is_some_and(|chain| chain.limit.is_some());
            if stage == Stage::STEP {
                program.scratch_slots().for_each(|slot| live.remove(slot));
            }
            if stage == Stage::END || (stage == Stage::STEP && has_limit) {
                live.extend(ending.iter().copied());
            }
            code.live[stage] = live.ones().collect();
        }
    }
}
