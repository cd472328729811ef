//! Leaves nothing in a register from before an event with a choice, so that the variables are all there is to know.
//!
//! The starts of such events divide a phase into spans. A register that is read in a later span than its own is stored
//! as soon as it is set, and loaded wherever it is read there. A choice's own clues are left as they are. A roll can
//! have no variables, so its registers become further clues instead, as do the counters of the loops around a choice.

use index_vec::{IndexVec, index_vec};

use crate::model::{Block, Lifetime, Model, Op, Operand, Range, Reg, Statement, Variable, VariableId};

pub fn across_choices(model: &mut Model) {
    if !model.phases().flatten().any(Statement::has_barrier) {
        return;
    }
    let (mut registers, mut variables) = (std::mem::take(&mut model.registers), std::mem::take(&mut model.variables));
    let (is_roll, results) = (model.chain.is_none(), model.results());
    for block in model.phases_mut() {
        let mut spans = Spans { now: 0, of: index_vec![0; registers.len()], crossing: Vec::new() };
        spans.find(block);
        if is_roll {
            results.iter().for_each(|&result| spans.read(result));
        }
        spans.crossing.sort_unstable();
        spans.crossing.dedup();
        let mut homes = index_vec![None; registers.len()];
        for &reg in spans.crossing.iter().filter(|_| !is_roll) {
            homes[reg] = Some(variables.push(Variable::new(1, registers[reg].union(Range::only(0)), Lifetime::Phase)));
        }
        let spans = Spans { now: 0, ..spans };
        Spilling { spans, homes, registers: &mut registers, is_roll, clues: Vec::new() }.block(block);
    }
    (model.registers, model.variables) = (registers, variables);
}

struct Spans {
    now: usize,
    /// The span in which each register is set.
    of: IndexVec<Reg, usize>,
    /// The registers that are read in a later one.
    crossing: Vec<Reg>,
}

/// Whether a new span begins with a statement's body. The second pass of a loop comes after the events of its first.
fn body_begins_span(statement: &Statement) -> bool {
    matches!(statement, Statement::For { .. } | Statement::While { .. }) && statement.has_barrier()
}

impl Spans {
    fn is_earlier(&self, operand: Operand) -> Option<Reg> {
        operand.reg().filter(|&reg| self.of[reg] < self.now)
    }

    fn read(&mut self, operand: Operand) {
        self.crossing.extend(self.is_earlier(operand));
    }

    fn find(&mut self, block: &Block) {
        for statement in block {
            match statement {
                Statement::Let(_, Op::Observe) => self.now += 1,
                Statement::Let(_, Op::Choose(_)) | Statement::Times { .. } => {}
                _ => statement.operands(|operand| self.read(operand)),
            }
            self.now += usize::from(body_begins_span(statement));
            if let Statement::For { counter, .. } = *statement {
                self.of[counter] = self.now;
            }
            statement.body().into_iter().for_each(|body| self.find(body));
            if let Statement::Times { .. } = statement {
                statement.operands(|operand| self.read(operand));
            }
            statement.results().into_iter().for_each(|reg| self.of[reg] = self.now);
        }
    }
}

struct Spilling<'a> {
    spans: Spans,
    homes: IndexVec<Reg, Option<VariableId>>,
    registers: &'a mut IndexVec<Reg, Range>,
    is_roll: bool,
    /// What every choice here is to know as well.
    clues: Vec<Operand>,
}

impl Spilling<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            let outer_clues = self.clues.len();
            if let Statement::For { counter, count, .. } = statement {
                self.clues.extend([Operand::Reg(counter), count]);
            }
            match &mut statement {
                Statement::Let(_, Op::Observe) => self.spans.now += 1,
                Statement::Let(_, Op::Choose(choice)) => {
                    let earlier = self.spans.crossing.iter().map(|&reg| Operand::Reg(reg));
                    let earlier = earlier.filter(|&reg| self.is_roll && self.spans.is_earlier(reg).is_some());
                    choice.known.extend(self.clues.iter().copied().chain(earlier));
                }
                _ => statement.map_operands(|operand| self.reload(operand, block)),
            }
            self.spans.now += usize::from(body_begins_span(&statement));
            statement.body_mut().into_iter().for_each(|body| self.block(body));
            if let Statement::For { counter, body, .. } = &mut statement {
                body.splice(..0, self.store(*counter));
            }
            self.clues.truncate(outer_clues);
            let stores = Vec::from_iter(statement.results().into_iter().filter_map(|reg| self.store(reg)));
            block.extend([statement].into_iter().chain(stores));
        }
    }

    fn store(&self, reg: Reg) -> Option<Statement> {
        Some(Statement::Store { variable: self.homes[reg]?, index: Operand::Const(0), value: Operand::Reg(reg) })
    }

    fn reload(&mut self, operand: Operand, block: &mut Block) -> Operand {
        let Some((reg, home)) = self.spans.is_earlier(operand).and_then(|reg| Some((reg, self.homes[reg]?))) else {
            return operand;
        };
        let copy = self.registers.push(self.registers[reg]);
        block.push(Statement::Let(copy, Op::Load(home, Operand::Const(0))));
        Operand::Reg(copy)
    }
}
