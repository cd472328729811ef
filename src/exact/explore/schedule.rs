//! From a slice to code: which rolls are drawn together, and where states merge.
//!
//! Values that depend on no dice are computed in their turn. Rolls, the values that depend on them and stores all
//! wait until something cannot do without them, and then each connected group of waiting values becomes one draw.
//! A draw is solved once for each set of inputs, and shows only the values that are read outside it: an attack has
//! as many outcomes as it has different results, however many dice go into it.
//!
//! The code is laid out as `start; test: stop; if done jump to end; merge STEP; step; tick; jump to test; end: merge END`.

use std::{mem, ops::Range};

use index_vec::{IndexVec, index_vec};

use super::{
    code::{Code, Draw, Elements, Fork, Instruction},
    cycle::find_cycle,
    liveness::find_live,
    references::find_references,
    slice::Slice,
    thin::{join_picks, thin_merges},
    totals::after_dice,
};
use crate::{
    exact::{
        answer::Declined,
        cost::{Meter, price},
        markov::Stage,
        plan::JoinPlan,
        pools::after_pools,
        program::{ALWAYS, Command, NodeKind, Program, Slot},
    },
    model::{Choice, Lifetime, Op, Operand, Reg, VariableId},
};

/// The most draws in a row whose outcomes are followed without merging, so long as they have changed nothing.
const UNMERGED_DRAWS: usize = 3;

/// The code of a slice, whose `ending` is read when a trial ends.
pub fn schedule(program: &Program, slice: &Slice, ending: &[Slot], meter: &Meter) -> Result<Code, Declined> {
    let work = price::SCHEDULED_NODE * program.nodes.len();
    meter.grant(work.units(), price::PLAN_MARGIN);
    meter.charge(work)?;
    let mut scheduler = Scheduler {
        program,
        slice,
        code: Code { entries: index_vec![0; Stage::STEP.index() + 1], ..Code::default() },
        status: index_vec![Placement::Ahead; program.nodes.len()],
        users: index_vec![Vec::new(); program.nodes.len()],
        acted_on: index_vec![false; program.nodes.len()],
        waiting: Vec::new(),
        unmerged: 0,
        block_end: 0,
        reached: Reg::from_usize(0),
        observed: (Stage::START, 0),
    };
    program.done.reg().into_iter().for_each(|reg| scheduler.acted_on[reg] = true);
    [&program.start, &program.stop, &program.step].into_iter().for_each(|block| scheduler.find_uses(block));

    let every_node = program.nodes.len();
    scheduler.block(&program.start, every_node);
    let test = scheduler.code.instructions.len();
    scheduler.block(&program.stop, every_node);
    let skip = scheduler.skip(program.done, &(0..0));
    let leave = scheduler.push(Instruction::Jump(0));
    scheduler.land(skip);
    scheduler.code.entries[Stage::STEP] = scheduler.push(Instruction::Merge(Stage::STEP)) + 1;
    scheduler.unmerged = 0;
    scheduler.block(&program.step, every_node);
    scheduler.push(Instruction::Tick);
    scheduler.push(Instruction::Jump(test));
    scheduler.land(leave);
    scheduler.push(Instruction::Merge(Stage::END));
    find_live(&mut scheduler.code, program, ending, meter)?;
    let mut code = Code { cycle: find_cycle(program, &scheduler.code), ..scheduler.code };
    code.references = find_references(program, &code, meter)?;
    join_picks(&mut code);
    thin_merges(&mut code, program);
    Ok(code)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Placement {
    Ahead,
    Waiting,
    /// In the draw that is being put together.
    Drawn,
    Done,
}

struct Scheduler<'a> {
    program: &'a Program<'a>,
    slice: &'a Slice,
    code: Code,
    status: IndexVec<Reg, Placement>,
    /// The nodes of the slice that have each node as an operand or guard.
    users: IndexVec<Reg, Vec<Reg>>,
    /// Whether each node is an operand of a command of the slice.
    acted_on: IndexVec<Reg, bool>,
    /// In order. Some of the nodes among them may have been drawn since.
    waiting: Vec<&'a Command>,
    /// The draws since the last merge, or [`UNMERGED_DRAWS`] to have the next draw merge first, as when the state has changed.
    unmerged: usize,
    /// The first node after the block at hand.
    block_end: Slot,
    /// The last node that the code has come to.
    reached: Reg,
    /// The start of the last event with a choice, and how many draws came before it.
    observed: (Stage, usize),
}

impl<'a> Scheduler<'a> {
    fn kept(&self, block: &'a [Command]) -> impl Iterator<Item = &'a Command> + use<'a> {
        let (program, slice) = (self.program, self.slice);
        block.iter().filter(move |command| slice.keeps(program, command))
    }

    fn find_uses(&mut self, block: &'a [Command]) {
        for command in self.kept(block) {
            command.operands(|operand| operand.reg().into_iter().for_each(|reg| self.acted_on[reg] = true));
            match command {
                Command::Let(reg) => self.program[*reg].dependencies(|operand| self.users[operand].push(*reg)),
                Command::Branch { head, body, .. } => head.iter().chain([body]).for_each(|block| self.find_uses(block)),
                _ => {}
            }
        }
    }

    fn push(&mut self, instruction: Instruction) -> usize {
        self.code.instructions.push(instruction);
        self.code.instructions.len() - 1
    }

    fn skip(&mut self, condition: Operand, nodes: &Range<Slot>) -> usize {
        self.push(Instruction::Skip { condition, to: 0, passes: nodes.clone(), still_read: Vec::new() })
    }

    /// Makes an earlier jump come here.
    fn land(&mut self, jump: usize) {
        let here = self.code.instructions.len();
        if let Instruction::Skip { to, .. } | Instruction::Jump(to) = &mut self.code.instructions[jump] {
            *to = here;
        }
    }

    fn merge_if_due(&mut self) {
        if self.unmerged >= UNMERGED_DRAWS {
            self.stage(Instruction::Merge);
            self.unmerged = 0;
        }
    }

    fn stage(&mut self, instruction: fn(Stage) -> Instruction) -> Stage {
        let place = self.push(instruction(self.code.entries.next_idx()));
        self.code.entries.push(place + 1)
    }

    /// All that came before is settled, since the chooser knows it.
    fn observe(&mut self, reg: Reg) {
        self.flush();
        self.status[reg] = Placement::Done;
        self.observed = (self.stage(Instruction::Pass), self.code.draws.len());
    }

    /// Rolls that the chooser does not know go on waiting, unless they go into one that it does.
    fn choose(&mut self, reg: Reg, choice: &Choice) {
        choice.known.iter().for_each(|&clue| self.demand(clue));
        let (observed, draws) = self.observed;
        if self.code.draws.len() > draws {
            self.code.instructions[self.code.entries[observed] - 1] = Instruction::Stop(observed);
        }
        let stage = self.stage(Instruction::Stop);
        self.push(Instruction::Choose(self.code.forks.len()));
        self.code.forks.push(Fork { reg, choice: choice.clone(), stage, observed });
        self.stage(Instruction::Stop);
        (self.status[reg], self.unmerged) = (Placement::Done, 0);
    }

    fn block(&mut self, block: &'a [Command], end: Slot) {
        let outer_end = mem::replace(&mut self.block_end, end);
        for command in self.kept(block) {
            match command {
                Command::Let(reg) => self.node(*reg, command),
                Command::Store { .. } => self.waiting.push(command),
                Command::Sort(..) => {
                    self.flush();
                    self.push(Instruction::Sort(self.program.slots_written(command)));
                }
                Command::Branch { head, condition, body, nodes } => {
                    self.branch(head.as_deref(), *condition, body, nodes)
                }
            }
        }
        self.flush();
        self.block_end = outer_end;
    }

    fn branch(&mut self, head: Option<&'a [Command]>, condition: Operand, body: &'a [Command], nodes: &Range<Slot>) {
        self.flush();
        let rolls = nodes
            .clone()
            .map(Reg::from_usize)
            .any(|reg| self.slice.has(reg) && (self.program[reg].rolls() || self.program[reg].picks()));
        // No path may go round a loop with dice unmerged: it would overwrite values that its siblings still need.
        let merges_each_pass = rolls && head.is_some();
        if rolls && !merges_each_pass {
            self.merge_if_due();
        }
        let top = self.code.instructions.len();
        head.into_iter().for_each(|head| self.block(head, nodes.end));
        let skip = self.skip(condition, nodes);
        // After the test, so that there are no states for a loop that is over. The body reads none of the head's values.
        if merges_each_pass {
            let stage = self.stage(Instruction::Merge);
            self.code.loops.push((stage, top));
            self.unmerged = 0;
        }
        self.block(body, nodes.end);
        if head.is_some() {
            self.push(Instruction::Jump(top));
        }
        self.land(skip);
        if rolls {
            self.unmerged = UNMERGED_DRAWS;
        }
    }

    fn node(&mut self, reg: Reg, command: &'a Command) {
        self.reached = reg;
        if self.status[reg] == Placement::Done {
            return;
        }
        let node = &self.program[reg];
        match &node.kind {
            NodeKind::Op(Op::Observe) => return self.observe(reg),
            NodeKind::Op(Op::Choose(choice)) => return self.choose(reg, choice),
            _ => {}
        }
        let mut waits = node.rolls();
        node.operands(|operand| waits |= self.status[operand] == Placement::Waiting);
        if waits && !node.reads_state() {
            self.status[reg] = Placement::Waiting;
            return self.waiting.push(command);
        }
        let read = self.program.slots_read(reg);
        let overlaps = |written: Range<Slot>| written.start < read.end && read.start < written.end;
        if !read.is_empty() && self.waiting.iter().any(|command| overlaps(self.program.slots_written(command))) {
            self.flush_stores();
        }
        node.operands(|operand| self.demand(Operand::Reg(operand)));
        self.compute(reg);
    }

    /// Works out a node that rolls nothing, and whose operands are known.
    fn compute(&mut self, reg: Reg) {
        let read = self.program.slots_read(reg);
        self.status[reg] = Placement::Done;
        let instruction = match self.program[reg].kind {
            NodeKind::Pick { variable, equal, count, .. } => {
                self.merge_if_due();
                self.unmerged += 1;
                Instruction::Pick(reg, self.elements(variable, read), [equal, count], self.stage(Instruction::Pass))
            }
            NodeKind::Op(Op::Load(variable, index)) => Instruction::Load(reg, self.elements(variable, read), index),
            NodeKind::Op(Op::Nth { variable, equal, rank, .. }) => {
                Instruction::Nth(reg, self.elements(variable, read), [equal, rank])
            }
            NodeKind::Op(Op::Steps) => Instruction::Load(reg, Elements { slots: read, first: 0 }, ALWAYS),
            NodeKind::Op(ref op) => Instruction::Compute(reg, op.clone()),
            _ => Instruction::Check(reg),
        };
        self.push(instruction);
    }

    fn elements(&self, variable: VariableId, slots: Range<Slot>) -> Elements {
        Elements { first: (slots.start - self.program.first_slots[variable]) as i64, slots }
    }

    /// Carries out the stores that are waiting.
    fn flush_stores(&mut self) {
        for command in mem::take(&mut self.waiting) {
            command.operands(|operand| self.demand(operand));
            let Command::Store { variable, index, value } = *command else {
                self.waiting.push(command);
                continue;
            };
            self.push(Instruction::Store(self.elements(variable, self.program.slots_written(command)), [index, value]));
            if self.unmerged > 0 && self.program.variables[variable].lifetime == Lifetime::Trial {
                self.unmerged = UNMERGED_DRAWS;
            }
        }
    }

    fn flush(&mut self) {
        self.flush_stores();
        for command in mem::take(&mut self.waiting) {
            if let Command::Let(reg) = command {
                self.demand(Operand::Reg(*reg));
            }
        }
    }

    /// If the operand is waiting, draws it with all that it is connected to.
    fn demand(&mut self, operand: Operand) {
        while let Some(first) = operand.reg().filter(|&reg| self.status[reg] == Placement::Waiting) {
            let mut members = self.connected(first);
            let later = after_pools(self.program, &mut members);
            for &reg in &later {
                self.status[reg] = if reg <= self.reached { Placement::Waiting } else { Placement::Ahead };
            }
            if members.iter().any(|&member| self.program[member].rolls()) {
                let is_output = |member| self.is_read_outside(member);
                let totals =
                    if later.is_empty() { after_dice(self.program, &mut members, is_output) } else { Vec::new() };
                totals.iter().for_each(|&reg| self.status[reg] = Placement::Waiting);
                self.draw(&members);
                members = totals;
            }
            members.into_iter().for_each(|member| self.compute(member));
        }
    }

    /// The nodes that can be drawn with `first`, ascending.
    fn connected(&mut self, first: Reg) -> Vec<Reg> {
        let (mut members, mut next) = (vec![first], 0);
        self.status[first] = Placement::Drawn;
        while let Some(&member) = members.get(next) {
            let mut neighbours = self.users[member].clone();
            self.program[member].dependencies(|operand| neighbours.push(operand));
            for reg in neighbours {
                if self.status[reg] == Placement::Waiting || self.can_be_early(reg) {
                    self.status[reg] = Placement::Drawn;
                    members.push(reg);
                }
            }
            next += 1;
        }
        members.sort_unstable();
        members
    }

    /// Whether a member of the draw that is being put together is one of its outputs.
    fn is_read_outside(&self, member: Reg) -> bool {
        let reads = |user: Reg| {
            let mut reads = self.program[user].rolls();
            self.program[user].operands(|operand| reads |= operand == member);
            reads && self.status[user] != Placement::Drawn
        };
        self.acted_on[member] || self.users[member].iter().copied().any(reads)
    }

    fn draw(&mut self, members: &[Reg]) {
        let outputs: Vec<Reg> = members.iter().copied().filter(|&member| self.is_read_outside(member)).collect();
        let plan = JoinPlan::new(self.program, members, &outputs.iter().copied().map(Operand::Reg).collect::<Vec<_>>());
        members.iter().for_each(|&member| self.status[member] = Placement::Done);
        self.merge_if_due();
        self.push(Instruction::Draw(self.code.draws.len()));
        self.code.draws.push(Draw { plan, outputs });
        self.unmerged += 1;
    }

    /// Whether a later node of this block can join the draw, so that only its coarser value need be carried to it.
    fn can_be_early(&self, reg: Reg) -> bool {
        let node = &self.program[reg];
        let mut is_ready =
            self.status[reg] == Placement::Ahead && reg.index() < self.block_end && node.pure().is_some();
        let mut is_drawn = false;
        node.operands(|operand| {
            is_ready &= matches!(self.status[operand], Placement::Drawn | Placement::Done);
            is_drawn |= self.status[operand] == Placement::Drawn;
        });
        is_ready && is_drawn
    }
}
