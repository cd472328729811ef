//! Runs code from one state, down every outcome of its draws, to the next stages at which states merge.
//!
//! It is a depth-first search over one set of values, with a trail of what was overwritten for backing up. Each draw
//! is solved once for each combination of its inputs.

use std::{mem, rc::Rc};

use smallvec::SmallVec;

use super::{
    census::Census,
    code::{Code, Elements, Fork, Instruction},
    forget::{Forgetting, KeySlot, Poison},
    layout::Layout,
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

/// Indices of members, with their chances.
type Picks = SmallVec<[(i64, f64); 16]>;

/// Where the paths from a state lead.
#[derive(Default)]
pub struct Arrivals {
    /// The slots that decided them, in the order in which they were first read.
    pub read: Vec<Slot>,
    /// Each row has the bits of the key that are kept, then those that are set, then the reward.
    pub changes: FactorBuilder,
    /// Whether they are those of a choice, and so must stay in their order.
    pub are_options: bool,
    /// A bound on the chance of the explosions that were not followed.
    pub lost: f64,
}

/// The outcomes of each draw, for each combination of inputs that has come up.
#[derive(Default)]
struct SolvedDraws {
    /// Each draw's number, followed by its inputs.
    keys: Interner,
    outcomes: Vec<DrawOutcomes>,
    bytes: usize,
}

pub struct Paths<'a> {
    pub eliminator: Eliminator<'a>,
    /// By slot.
    pub values: Vec<i64>,
    pub layout: Layout,
    /// For each counted family.
    pub censuses: Vec<Census>,
    pub poison: Poison,
    /// The slot of an accumulator that is 0 in every state, and whose gains are the rewards of the edges.
    pub reward: Option<Slot>,
    /// A path that raises more events than this from one cause is not followed.
    pub longest_chain: i64,
    /// The fault that such a path was heading for.
    pub runaway: Option<FaultId>,
    /// Whether a path was left because too many events were waiting, which says nothing of that fault's chance.
    pub has_overflowed: bool,
    code: &'a Code,
    /// For each slot, the one that stands for it in keys: itself, or the class of its family.
    pub holders: Vec<Slot>,
    /// The stage and key of the state at hand.
    origin: (Stage, Vec<i64>),
    /// The slots that have been overwritten on the present path, and what they held.
    trail: Vec<(Slot, i64)>,
    /// How often each holder is on the trail.
    writes: Vec<u32>,
    /// Whether each holder is a part of the state that has yet to be read.
    is_unread: Vec<bool>,
    arrivals: Arrivals,
    solved: SolvedDraws,
    row: Vec<i64>,
    moved: Vec<(Slot, i64)>,
}

impl<'a> Paths<'a> {
    pub fn new(eliminator: Eliminator<'a>, code: &'a Code, forgetting: &Forgetting, reward: Option<Slot>) -> Self {
        let (program, slots) = (eliminator.program, eliminator.program.slot_count());
        let censuses = Vec::from_iter((0..program.counted.len()).map(|it| Census::new(program, code, forgetting, it)));
        let mut holders = Vec::from_iter(0..slots);
        censuses.iter().for_each(|census| census.slots().for_each(|slot| holders[slot] = census.class));
        let held = |(stage, live): (Stage, &Vec<Slot>)| {
            let own = live.iter().copied().filter(|&slot| holders[slot] == slot && Some(slot) != reward);
            let classes = censuses.iter().filter(|it| !it.views[stage].is_empty()).map(|census| census.class);
            own.chain(classes)
                .filter(|_| code.has_states(stage))
                .map(|slot| forgetting.key_slot(program, code, stage, slot))
                .collect()
        };
        let (trail, arrivals, solved, row, moved) = Default::default();
        Self {
            eliminator,
            values: vec![0; slots],
            layout: Layout::new(program, code.live.iter_enumerated().map(held).collect()),
            censuses,
            poison: forgetting.poison(),
            reward,
            longest_chain: 0,
            runaway: None,
            has_overflowed: false,
            code,
            holders,
            origin: (Stage::START, Vec::new()),
            trail,
            writes: vec![0; slots],
            is_unread: vec![false; slots],
            arrivals,
            solved,
            row,
            moved,
        }
    }

    /// In bytes.
    pub fn memory(&self) -> usize {
        self.solved.bytes + self.layout.bytes() + self.censuses.iter().map(Census::bytes).sum::<usize>()
    }

    /// Sets the values to those of a state, short of listing counted members.
    pub fn restore(&mut self, stage: Stage, key: &[i64]) {
        self.values[self.eliminator.program.true_slot()] = 1;
        let classes = self.censuses.iter().map(|census| census.class);
        classes.chain(self.reward).for_each(|slot| self.values[slot] = 0);
        self.layout.slots[stage].iter().for_each(|part| self.values[part.slot] = self.layout.value(part.slot, key));
    }

    /// Follows every path from a state.
    pub fn from(&mut self, stage: Stage, key: &[i64]) -> Attempt<Arrivals> {
        let program = self.eliminator.program;
        self.eliminator.meter.charge(price::run(self.layout.slots[stage].len()))?;
        if stage == Stage::START {
            self.values.fill(0);
        } else if stage == Stage::STEP {
            program.scratch_slots().for_each(|slot| self.values[slot] = 0);
        }
        self.restore(stage, key);
        self.origin.0 = stage;
        key.clone_into(&mut self.origin.1);
        let held = self.layout.slots[stage].iter().map(|part| part.slot);
        self.arrivals = Arrivals::default();
        self.arrivals.read.extend(held.clone().take_while(|&slot| slot < program.nodes.len()));
        let classes = self.censuses.iter().map(|census| census.class);
        held.chain(classes).for_each(|slot| self.is_unread[slot] = slot >= program.nodes.len());
        let outcome = self.follow(self.code.entries[stage], None);
        self.back_up(0);
        self.layout.slots[stage].iter().for_each(|part| self.is_unread[part.slot] = false);
        outcome.map(|()| mem::take(&mut self.arrivals))
    }

    /// Notes what the path does to the key.
    fn arrive(&mut self, stage: Stage, weight: f64) -> Attempt<()> {
        let (program, words, before) = (self.eliminator.program, self.layout.words, self.trail.len());
        self.eliminator.meter.charge(price::arrival(self.layout.slots[stage].len()))?;
        (0..self.censuses.len()).try_for_each(|family| self.recount(family, stage))?;
        self.row.clear();
        self.row.resize(2 * words, 0);
        self.row[words + self.layout.stage.word as usize] = self.layout.stage.placed(stage.raw());
        let (has_started, mut earlier) = (self.code.has_started(self.origin.0), 0);
        for place in 0..self.layout.slots[stage].len() {
            let KeySlot { slot, presence, poison } = self.layout.slots[stage][place];
            let (field, held) = (self.layout.fields[slot], &self.layout.slots[self.origin.0]);
            earlier += held[earlier..].iter().take_while(|part| part.slot < slot).count();
            let was_held = held.get(earlier).is_some_and(|part| part.slot == slot);
            let is_written = slot < program.nodes.len() || self.writes[slot] > 0;
            let may_have_left =
                presence != program.true_slot() && (is_written || self.writes[presence] > 0 || !has_started);
            let value = match may_have_left && self.read(presence) == 0 {
                true => Some(poison),
                // Scratch that no path has filled is 0.
                false => is_written.then(|| self.values[slot]).or((!was_held).then_some(0)),
            };
            let code = value.map(|value| self.layout.encode(field, value)).transpose()?;
            match code.filter(|&code| !was_held || self.is_unread[slot] || code != field.code(&self.origin.1)) {
                Some(code) => self.row[words + field.word as usize] |= field.placed(code),
                None => self.row[field.word as usize] |= field.mask(),
            }
        }
        let reward = self.reward.filter(|slot| self.code.live[stage].binary_search(slot).is_ok());
        self.row.push(reward.map_or(0, |slot| self.values[slot]));
        self.back_up(before);
        Ok(self.arrivals.changes.add(&self.row, weight, self.eliminator.meter)?)
    }

    /// Sets a family's class at `stage`, unless it can only be what it was.
    fn recount(&mut self, family: usize, stage: Stage) -> Attempt<()> {
        let (Census { class, views, .. }, nodes) = (&self.censuses[family], self.eliminator.program.nodes.len());
        let (class, is_changed) = (*class, |slot: Slot| slot < nodes || self.writes[slot] > 0);
        if views[stage].is_empty()
            || !(is_changed(class) || views[stage] != views[self.origin.0] || views[stage].inputs().any(is_changed))
        {
            return Ok(());
        }
        self.read_family(family, stage)?;
        let mut moved = mem::take(&mut self.moved);
        let number = self.censuses[family].count(stage, &self.values, &mut moved);
        moved.drain(..).chain([(class, number as i64)]).for_each(|(slot, value)| self.overwrite(slot, value));
        self.moved = moved;
        Ok(())
    }

    /// Reads all that tells a family's members apart at `stage`.
    fn read_family(&mut self, family: usize, stage: Stage) -> Attempt<()> {
        let census = &self.censuses[family];
        self.eliminator.meter.charge(price::census(census.size()))?;
        let inputs = SmallVec::<[Slot; 8]>::from_iter(census.views[stage].inputs().chain([census.class]));
        inputs.into_iter().for_each(|slot| _ = self.read(slot));
        Ok(())
    }

    #[inline]
    fn read(&mut self, slot: Slot) -> i64 {
        if self.is_unread[self.holders[slot]] {
            self.read_first(self.holders[slot]);
        }
        self.values[slot]
    }

    fn read_first(&mut self, holder: Slot) {
        self.is_unread[holder] = false;
        let census = self.censuses.iter().find(|census| census.class == holder);
        census.inspect(|census| census.list(&mut self.values));
        self.arrivals.read.extend(census.is_none_or(|it| !it.views[self.origin.0].is_empty()).then_some(holder));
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
        if self.holders[slot] != slot {
            self.read(slot);
        }
        self.writes[self.holders[slot]] += 1;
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
                Instruction::Pick(reg, ref elements, operands, stage) => {
                    self.eliminator.meter.charge(mem::take(&mut work))?;
                    match self.picks(elements, operands, stage)?[..] {
                        [(index, _)] => self.values[reg.index()] = index,
                        ref picks => {
                            let outcomes = picks.iter().map(|(index, weight)| (std::slice::from_ref(index), *weight));
                            return self.part(&[reg], outcomes, place, chance.unwrap_or(1.0));
                        }
                    }
                }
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
                    let ((factor, lost), outputs) = (&*self.solve(draw)?, &code.draws[draw].outputs);
                    if *lost > 0.0 {
                        self.arrivals.lost += product(chance.unwrap_or(1.0), *lost);
                    }
                    if factor.len() > 1 || *lost > 0.0 {
                        return self.part(outputs, factor.rows(), place, chance.unwrap_or(1.0));
                    }
                    self.set_outputs(outputs, &factor.values);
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

    /// Follows each of the `outcomes` of some `outputs` from `place`.
    fn part<'r>(
        &mut self,
        outputs: &[Reg],
        outcomes: impl Iterator<Item = (&'r [i64], f64)>,
        place: usize,
        chance: f64,
    ) -> Attempt<()> {
        let before = self.trail.len();
        for (row, weight) in outcomes {
            self.set_outputs(outputs, row);
            self.follow(place, Some(product(chance, weight)))?;
            self.back_up(before);
        }
        Ok(())
    }

    /// The members that can be picked, each standing for all that are like it at `stage`, with their chances.
    fn picks(&mut self, from: &Elements, [equal, count]: [Operand; 2], stage: Stage) -> Attempt<Picks> {
        let (equal, count) = (self.known(equal)?, self.known(count)?.max(1));
        let (mut picks, mut left, mut index) = (Picks::new(), count, from.first);
        while index < from.first + from.slots.len() as i64 && left > 0 {
            let mut lengths = SmallVec::<[usize; 16]>::new();
            match self.censuses.iter().position(|census| i64::from(census.members.start) == index) {
                Some(family) => {
                    self.read_family(family, stage)?;
                    lengths.extend(self.censuses[family].runs(stage, &self.values).iter().map(|run| run.members.len()));
                }
                None => lengths.push(1),
            }
            for length in lengths {
                let (value, taken) = (self.read(from.slot(index)), left.min(length as i64));
                if taken > 0 && self.poison.known(value)? == equal {
                    picks.push((index, taken as f64 / count as f64));
                    left -= taken;
                }
                index += length as i64;
            }
        }
        picks.extend((left > 0).then_some((from.first, left as f64 / count as f64)));
        Ok(picks)
    }

    /// Undoes all but the first so many entries of the trail.
    fn back_up(&mut self, kept: usize) {
        for (slot, value) in self.trail.drain(kept..).rev() {
            self.values[slot] = value;
            self.writes[self.holders[slot]] -= 1;
        }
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
        self.arrivals.are_options = true;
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

    fn set_outputs(&mut self, outputs: &[Reg], row: &[i64]) {
        outputs.iter().zip(row).for_each(|(reg, &value)| self.values[reg.index()] = value);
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
        self.solved.bytes += 200 + 8 * (self.row.len() + joint.factor.values.len() + joint.factor.len());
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
        let is_too_deep = self.value(values[1]) > price::DEEPEST_STACK.into();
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
