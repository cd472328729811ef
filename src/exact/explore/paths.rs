//! Runs code from one state, down every outcome of its draws, to the next stages at which states merge.
//!
//! It is a depth-first search over one set of values, with a trail of what was overwritten for backing up. Each draw
//! is solved once for each combination of its inputs.

use std::{mem, rc::Rc};

use index_vec::IndexVec;

use super::{
    code::{Code, Elements, Fork, Instruction},
    forget::Poison,
    layout::KeyLayout,
};
use crate::{
    exact::{
        answer::Attempt,
        cost::{Work, price},
        eliminate::Eliminator,
        factor::{Factor, FactorBuilder, Interner},
        markov::Stage,
        program::{NodeKind, Slot},
        weight::product,
    },
    model::{FaultId, FaultKind, Operand, Reg},
};

/// A draw's outcomes, and a bound on the chance of those that were not followed.
type DrawOutcomes = Rc<(Factor, f64)>;

/// Where the paths from a state lead.
#[derive(Default)]
pub struct Arrivals {
    /// The slots that decided them, in the order in which they were first read.
    pub read: Vec<Slot>,
    /// Each row is a stage, and then each slot that has changed on the way there, followed by its value.
    pub changes: FactorBuilder,
    /// A bound on the chance of the explosions that were not followed.
    pub lost: f64,
}

/// The outcomes of each draw, for each combination of inputs that has come up.
#[derive(Default)]
struct SolvedDraws {
    /// Each draw's number, followed by its inputs.
    keys: Interner,
    outcomes: Vec<DrawOutcomes>,
    /// Their memory, counted in values.
    size: usize,
}

pub struct Paths<'a> {
    pub eliminator: Eliminator<'a>,
    /// By slot.
    pub values: Vec<i64>,
    pub layouts: IndexVec<Stage, KeyLayout>,
    pub poison: Poison,
    /// A path that raises more events than this from one cause is not followed.
    pub longest_chain: i64,
    /// The fault that such a path was heading for.
    pub runaway: Option<FaultId>,
    /// Whether a path was left because too many events were waiting, which says nothing of that fault's chance.
    pub has_overflowed: bool,
    code: &'a Code,
    /// The slots that have been overwritten on the present path, and what they held.
    trail: Vec<(Slot, i64)>,
    /// Whether each slot is a part of the state that has yet to be read.
    is_unread: Vec<bool>,
    arrivals: Arrivals,
    solved: SolvedDraws,
    row: Vec<i64>,
}

impl<'a> Paths<'a> {
    pub fn new(
        eliminator: Eliminator<'a>,
        code: &'a Code,
        layouts: IndexVec<Stage, KeyLayout>,
        poison: Poison,
    ) -> Self {
        let (slots, (trail, arrivals, solved, row)) = (eliminator.program.slot_count(), Default::default());
        let (values, is_unread) = (vec![0; slots], vec![false; slots]);
        Self {
            eliminator,
            values,
            layouts,
            poison,
            longest_chain: 0,
            runaway: None,
            has_overflowed: false,
            code,
            trail,
            is_unread,
            arrivals,
            solved,
            row,
        }
    }

    /// Its memory, counted in values.
    pub fn size(&self) -> usize {
        self.solved.size
    }

    /// Follows every path from `stage`, with the values at hand, which it may leave changed.
    pub fn from(&mut self, stage: Stage) -> Attempt<Arrivals> {
        let live = &self.code.live[stage];
        let (nodes, elements) = live.split_at(live.partition_point(|&slot| slot < self.eliminator.program.nodes.len()));
        elements.iter().for_each(|&slot| self.is_unread[slot] = true);
        self.arrivals = Arrivals { read: nodes.to_vec(), ..Arrivals::default() };
        self.trail.clear();
        let outcome = self.follow(self.code.entries[stage], None);
        elements.iter().for_each(|&slot| self.is_unread[slot] = false);
        outcome.map(|()| mem::take(&mut self.arrivals))
    }

    /// Notes what the path has changed, apart from the values of members that have left on it.
    fn arrive(&mut self, stage: Stage, weight: f64) -> Attempt<()> {
        let (slots, nodes) = (&self.layouts[stage].slots, self.eliminator.program.nodes.len());
        self.eliminator.meter.charge(price::arrival(slots.len(), self.trail.len()))?;
        let is_written = |slot: Slot| self.trail.iter().any(|&(written, _)| written == slot);
        self.row.clear();
        self.row.push(stage.raw().into());
        for part in slots {
            let has_left = self.values[part.presence] == 0 && is_written(part.presence);
            if !has_left && (part.slot < nodes || is_written(part.slot)) {
                self.row.extend([part.slot as i64, self.values[part.slot]]);
            }
        }
        Ok(self.arrivals.changes.add(&self.row, weight, self.eliminator.meter)?)
    }

    #[inline]
    fn read(&mut self, slot: Slot) -> i64 {
        if mem::take(&mut self.is_unread[slot]) {
            self.arrivals.read.push(slot);
        }
        self.values[slot]
    }

    #[inline]
    fn value(&self, operand: Operand) -> i64 {
        operand.value(&self.values)
    }

    #[inline]
    fn known(&self, operand: Operand) -> Attempt<i64> {
        self.poison.known(self.value(operand))
    }

    #[inline]
    fn overwrite(&mut self, slot: Slot, value: i64) {
        self.trail.push((slot, mem::replace(&mut self.values[slot], value)));
    }

    /// Follows one path. `chance` is `None` until it has parted from others.
    fn follow(&mut self, mut place: usize, chance: Option<f64>) -> Attempt<()> {
        let (code, mut work) = (self.code, Work(0));
        loop {
            let instruction = &code.instructions[place];
            (place, work) = (place + 1, work + price::INSTRUCTION);
            match *instruction {
                Instruction::Compute(reg, ref op) => {
                    self.values[reg.index()] = self.poison.evaluate(op, |operand| self.value(operand));
                }
                Instruction::Load(reg, ref elements, index) => {
                    let index = self.value(index);
                    self.values[reg.index()] =
                        self.poison.known(index).map_or(index, |at| self.read(elements.slot(at)));
                }
                Instruction::Nth(reg, ref elements, [equal, rank]) => self.nth(reg, elements, equal, rank)?,
                Instruction::Store(ref elements, [index, value]) => {
                    self.overwrite(elements.slot(self.known(index)?), self.value(value));
                }
                Instruction::Sort(ref slots) => {
                    for slot in slots.clone() {
                        let value = self.read(slot);
                        self.overwrite(slot, self.poison.known(value)?);
                    }
                    self.values[slots.clone()].sort_unstable_by(|a, b| b.cmp(a));
                }
                Instruction::Check(reg) if self.runs_away(reg) => {
                    self.arrivals.lost += chance.unwrap_or(1.0);
                    return Ok(self.eliminator.meter.charge(work)?);
                }
                Instruction::Check(reg) => self.check(reg)?,
                Instruction::Skip { condition, to, ref still_read, .. } => {
                    if self.known(condition)? == 0 {
                        still_read.iter().for_each(|&slot| self.overwrite(slot, 0));
                        place = to;
                    }
                }
                Instruction::Jump(to) => {
                    self.eliminator.meter.charge(mem::take(&mut work))?;
                    place = to;
                }
                Instruction::Tick => {
                    let slot = self.eliminator.program.steps_slot();
                    let count = self.read(slot);
                    self.overwrite(slot, if count + 1 == code.cycle.end { code.cycle.start } else { count + 1 });
                }
                Instruction::Draw(draw) => {
                    self.eliminator.meter.charge(mem::take(&mut work) + price::LOOKUP)?;
                    let solved = self.solve(draw)?;
                    if solved.0.len() > 1 || solved.1 > 0.0 {
                        return self.part(draw, &solved, place, chance.unwrap_or(1.0));
                    }
                    self.set_outputs(draw, &solved.0.values);
                }
                Instruction::Merge(stage) if chance.is_none() && stage > Stage::STEP => {}
                Instruction::MergeIfWide(_, draw) if chance.is_none() || self.solve(draw)?.0.len() <= 2 => {}
                Instruction::Merge(stage) | Instruction::MergeIfWide(stage, _) | Instruction::Stop(stage) => {
                    self.eliminator.meter.charge(work)?;
                    return self.arrive(stage, chance.unwrap_or(1.0));
                }
                Instruction::Choose(fork) => return self.offer(&code.forks[fork], place),
                Instruction::Pass(_) => {}
            }
        }
    }

    /// Follows each outcome of a draw from `place`.
    fn part(&mut self, draw: usize, (factor, lost): &(Factor, f64), place: usize, chance: f64) -> Attempt<()> {
        let before = self.trail.len();
        for (row, weight) in factor.rows() {
            self.set_outputs(draw, row);
            self.follow(place, Some(product(chance, weight)))?;
            self.back_up(before);
        }
        if *lost > 0.0 {
            self.arrivals.lost += product(chance, *lost);
        }
        Ok(())
    }

    /// Undoes all but the first so many entries of the trail.
    fn back_up(&mut self, kept: usize) {
        self.trail.drain(kept..).rev().for_each(|(slot, value)| self.values[slot] = value);
    }

    /// Follows each option from `place`, or only the first if all of them lead to the same.
    fn offer(&mut self, fork: &Fork, place: usize) -> Attempt<()> {
        let (first, mut options) = (self.foresee(fork, 0)?, 1);
        for other in 1..fork.choice.options {
            let (changes, lost) = self.foresee(fork, other)?;
            if !changes.rows().eq(first.0.rows()) || lost != first.1 {
                options = fork.choice.options;
                break;
            }
        }
        (0..options).try_for_each(|option| {
            self.values[fork.reg.index()] = option.into();
            self.follow(place, Some(1.0 / f64::from(options)))
        })
    }

    /// The changes that an option leads to, and the chance that is lost. Only what was read is added to the arrivals.
    fn foresee(&mut self, fork: &Fork, option: u32) -> Attempt<(FactorBuilder, f64)> {
        let before = self.trail.len();
        self.values[fork.reg.index()] = option.into();
        // The path may go round a loop and overwrite nodes, which are not on the trail.
        let live = Vec::from_iter(self.code.live[fork.stage + 1].iter().map(|&slot| (slot, self.values[slot])));
        self.follow(self.code.entries[fork.stage + 1], None)?;
        self.back_up(before);
        live.into_iter().for_each(|(slot, value)| self.values[slot] = value);
        Ok((mem::take(&mut self.arrivals.changes), mem::take(&mut self.arrivals.lost)))
    }

    fn set_outputs(&mut self, draw: usize, row: &[i64]) {
        self.code.draws[draw].outputs.iter().zip(row).for_each(|(reg, &value)| self.values[reg.index()] = value);
    }

    fn solve(&mut self, draw: usize) -> Attempt<DrawOutcomes> {
        let plan = &self.code.draws[draw].plan;
        self.row.clear();
        self.row.push(draw as i64);
        for input in &plan.inputs {
            self.row.push(self.poison.known(self.values[input.index()])?);
        }
        if let Some(number) = self.solved.keys.find(&self.row) {
            return Ok(self.solved.outcomes[number].clone());
        }
        let joint = self.eliminator.solve(plan, &self.row[1..])?;
        self.solved.size += price::CACHED_PER_STATE + joint.factor.values.len() + joint.factor.len();
        let lost = joint.lost();
        self.solved.outcomes.push(Rc::new((joint.factor, lost)));
        Ok(self.solved.outcomes[self.solved.keys.number(&self.row)].clone())
    }

    fn nth(&mut self, reg: Reg, elements: &Elements, equal: Operand, rank: Operand) -> Attempt<()> {
        let (equal, mut rank, mut found) = (self.known(equal)?, self.known(rank)?.max(1), elements.first);
        for (index, slot) in (elements.first..).zip(elements.slots.clone()) {
            let value = self.read(slot);
            rank -= i64::from(self.poison.known(value)? == equal);
            if rank == 0 {
                found = index;
                break;
            }
        }
        self.values[reg.index()] = found;
        Ok(())
    }

    /// Whether this checks a chain of events, which has gone further than is followed or has outgrown its stack.
    fn runs_away(&mut self, reg: Reg) -> bool {
        let program = self.eliminator.program;
        let NodeKind::Check { fault, ref values, .. } = program[reg].kind else { return false };
        if program.model.faults[fault].kind != FaultKind::Runaway {
            return false;
        }
        let is_too_long = self.value(values[0]) > self.longest_chain;
        self.runaway = self.runaway.or(is_too_long.then_some(fault));
        let is_too_deep = self.value(values[1]) > price::MOST_ELEMENTS.into();
        self.has_overflowed |= is_too_deep;
        is_too_long || is_too_deep
    }

    fn check(&self, reg: Reg) -> Attempt<()> {
        let program = self.eliminator.program;
        match &program[reg].kind {
            NodeKind::Check { condition, fault, values, .. } if self.known(*condition)? != 0 => {
                let values: Vec<i64> = values.iter().map(|&value| self.known(value)).collect::<Attempt<_>>()?;
                Err(program.fault(*fault, &values))
            }
            _ => Ok(()),
        }
    }
}
