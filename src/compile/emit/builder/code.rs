//! The builder itself: registers, variables, operations and blocks.

use std::sync::Arc;

use index_vec::IndexVec;

use super::open_block::{BlockKind, OpenBlock};
use crate::model::{
    Binary, Block, Faces, Fold, Lifetime, Membership, Op, Operand, Pool, Range, Reduction, Reg, Statement, Variable,
    VariableId, walk,
};

pub const FALSE: Operand = Operand::Const(0);
pub const TRUE: Operand = Operand::Const(1);

pub struct Builder {
    pub(super) simplify: bool,
    steps: Range,
    pub(super) ranges: Vec<Range>,
    pub(super) registers: IndexVec<Reg, Register>,
    variables: IndexVec<VariableId, Variable>,
    pub(super) frames: Vec<OpenBlock>,
    /// How many of the lowest blocks collect starting values.
    pub(super) starts: usize,
}

/// What is known of how a register is computed.
#[derive(Default)]
pub struct Register {
    binary: Option<(Binary, Operand, Operand)>,
    pub tabulated: Option<Tabulated>,
}

#[derive(Clone)]
pub struct Tabulated {
    pub source: Reg,
    /// The result for each value of `source`, from its lowest.
    pub values: Arc<[i64]>,
    /// What it takes to compute from `source`, in additions.
    pub cost: u32,
}

/// A variable of one element, which lasts only for a phase.
#[derive(Clone, Copy)]
pub struct Scratch(pub VariableId);

/// Blocks that wait while code is written ahead of them.
pub struct Suspended(Vec<OpenBlock>);

impl Builder {
    /// Starts with one open phase.
    pub fn new(simplify: bool, steps: Range) -> Self {
        Self {
            simplify,
            steps,
            ranges: vec![],
            registers: IndexVec::new(),
            variables: IndexVec::new(),
            frames: vec![OpenBlock::new(BlockKind::Phase)],
            starts: 1,
        }
    }

    /// The range of each register, and the variables.
    pub fn into_parts(self) -> (IndexVec<Reg, Range>, IndexVec<VariableId, Variable>) {
        (self.ranges.into(), self.variables)
    }

    pub fn node_count(&self) -> usize {
        self.registers.len()
    }

    /// The code so far of the phase that the builder started with.
    pub fn first_phase(&self) -> &Block {
        &self.frames[0].block
    }

    /// Whether the top block's code may depend on `operand`. A constant leaves no trace, so it always may.
    pub fn block_may_depend_on(&mut self, operand: Operand) -> bool {
        let mut used = operand.reg().is_none();
        walk(&self.top().block, &mut |statement| statement.operands(|each| used |= each == operand));
        used
    }

    /// Whether the top block rolls dice.
    pub fn block_rolls(&mut self) -> bool {
        let mut rolls = false;
        walk(&self.top().block, &mut |statement| rolls |= matches!(statement, Statement::Let(_, Op::Roll(_))));
        rolls
    }

    /// What has been written in the top block.
    pub fn block(&self) -> &[Statement] {
        self.frames.last().map_or(&[], |top| &top.block)
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn range(&self, operand: Operand) -> Range {
        operand.range(&self.ranges)
    }

    /// A register that the caller's own statement assigns.
    pub fn register(&mut self, range: Range) -> Reg {
        self.ranges.push(range);
        self.registers.push(Register::default())
    }

    pub fn variable(&mut self, len: u32, range: Range, lifetime: Lifetime) -> VariableId {
        self.variables.push(Variable::new(len.max(1), range, lifetime))
    }

    pub fn declare(&mut self, variable: VariableId, membership: Membership) {
        self.variables[variable].membership = Some(membership);
    }

    pub fn stack(&mut self, len: u32, range: Range) -> VariableId {
        self.variables.push(Variable { is_stack: true, ..Variable::new(len.max(1), range, Lifetime::Phase) })
    }

    pub fn declare_ranking(&mut self, variable: VariableId, unranked: i64) {
        self.variables[variable].unranked = Some(unranked);
    }

    pub fn scratch(&mut self, range: Range) -> Scratch {
        Scratch(self.variable(1, range, Lifetime::Phase))
    }

    /// A scratch that holds `first` from here on.
    pub fn scratch_from(&mut self, first: i64, range: Range) -> Scratch {
        let scratch = self.scratch(range);
        self.set(scratch, Operand::Const(first));
        scratch
    }

    /// A scratch that counts from 0 here, and seldom gets near its `limit`.
    pub fn small_count(&mut self, limit: i64) -> Scratch {
        let count = self.scratch_from(0, Range::new(0, limit));
        self.variables[count.0].is_seldom_large = true;
        count
    }

    pub fn get(&mut self, scratch: Scratch) -> Operand {
        self.load(scratch.0, Operand::Const(0))
    }

    pub fn set(&mut self, scratch: Scratch, value: Operand) {
        self.store(scratch.0, Operand::Const(0), value);
    }

    /// Sets a scratch to `op` of what it holds and `term`.
    pub fn fold(&mut self, scratch: Scratch, op: Binary, term: Operand) {
        let so_far = self.get(scratch);
        let next = self.binary(op, so_far, term);
        self.set(scratch, next);
    }

    /// Stores a value in a variable whose range grows to hold it. Nothing may have been loaded from it yet.
    pub fn store_widening(&mut self, variable: VariableId, index: Operand, value: Operand) {
        self.set_variable_range(variable, self.variable_range(variable).union(self.range(value)));
        self.store(variable, index, value);
    }

    pub fn variable_range(&self, variable: VariableId) -> Range {
        self.variables[variable].range
    }

    pub fn set_variable_range(&mut self, variable: VariableId, range: Range) {
        self.variables[variable].range = range;
    }

    pub fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Op::Binary(op, a, b))
    }

    pub fn add(&mut self, a: Operand, constant: i64) -> Operand {
        self.binary(Binary::Add, a, Operand::Const(constant))
    }

    pub fn equals(&mut self, a: Operand, constant: i64) -> Operand {
        self.binary(Binary::Equal, a, Operand::Const(constant))
    }

    pub fn positive(&mut self, a: Operand) -> Operand {
        self.binary(Binary::Less, Operand::Const(0), a)
    }

    pub fn and(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Binary::And, a, b)
    }

    pub fn or(&mut self, a: Operand, b: Operand) -> Operand {
        self.binary(Binary::Or, a, b)
    }

    pub fn not(&mut self, a: Operand) -> Operand {
        self.equals(a, 0)
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.compute(Op::Select(condition, then, otherwise))
    }

    pub fn clamp(&mut self, value: Operand, bounds: Range) -> Operand {
        let raised = self.binary(Binary::Max, value, Operand::Const(bounds.low));
        self.binary(Binary::Min, raised, Operand::Const(bounds.high))
    }

    /// The `index`th of `entries`, of which there is at least one.
    pub fn lookup(&mut self, entries: impl IntoIterator<Item = i64>, index: Operand) -> Operand {
        match index {
            Operand::Const(index) => {
                Operand::Const(entries.into_iter().take(index.max(0) as usize + 1).last().unwrap_or_default())
            }
            Operand::Reg(_) => self.compute(Op::Lookup(entries.into_iter().collect(), index)),
        }
    }

    /// Like [`Self::lookup`], with entries that other models may share.
    pub fn shared_lookup(&mut self, entries: Arc<[i64]>, index: Operand) -> Operand {
        self.compute(Op::Lookup(entries, index))
    }

    /// Writes an operation that depends only on its operands, or on the number of steps.
    pub fn compute(&mut self, op: Op) -> Operand {
        let op = self.with_known_truths(op);
        if let Some(value) = op.folded() {
            return value;
        }
        let range = self.result_range(&op);
        if let Some(value) = range.constant().filter(|_| self.simplify) {
            return Operand::Const(value);
        }
        if let Some(simpler) = self.identity(&op) {
            return simpler;
        }
        match self.simplify.then(|| self.tabulate(&op)).flatten() {
            Some(table) => self.write_tabulated(op, table),
            None => self.share(op, range),
        }
    }

    pub fn roll(&mut self, pool: Pool<Operand>) -> Operand {
        let op = Op::Roll(Box::new(pool));
        let range = self.result_range(&op);
        range.constant().filter(|_| self.simplify).map_or_else(|| self.write(op, range), Operand::Const)
    }

    /// A number from 1 to `count`, each as likely; 1 if that is 0.
    pub fn one_of(&mut self, count: Operand) -> Operand {
        let sides = self.binary(Binary::Max, count, Operand::Const(1));
        self.roll(Pool::plain(Operand::Const(1), Faces::Numbered(sides)))
    }

    /// A fair coin.
    pub fn toss(&mut self) -> Operand {
        let side = self.one_of(Operand::Const(2));
        self.equals(side, 1)
    }

    /// Writes an operation that [searches](Op::searched) a variable.
    pub fn search(&mut self, op: Op) -> Operand {
        let range = self.result_range(&op);
        self.write(op, range)
    }

    pub fn load(&mut self, variable: VariableId, index: Operand) -> Operand {
        self.load_within(variable, index, Range::ALL)
    }

    /// Loads an element that the caller knows to lie within `bounds`.
    pub fn load_within(&mut self, variable: VariableId, index: Operand, bounds: Range) -> Operand {
        if let Some(value) = self.simplify.then(|| self.recall(variable, index)).flatten() {
            return value;
        }
        let range = self.variable_range(variable).clamp(bounds);
        if let Some(value) = range.constant().filter(|_| self.simplify) {
            return Operand::Const(value);
        }
        let value = self.write(Op::Load(variable, index), range);
        self.assume(variable, index, value);
        value
    }

    pub fn store(&mut self, variable: VariableId, index: Operand, value: Operand) {
        let indices = self.range(index);
        self.forget(variable, indices);
        self.assume(variable, index, value);
        self.push(Statement::Store { variable, index, value });
    }

    pub fn sort(&mut self, variable: VariableId, within: std::ops::Range<u32>) {
        self.forget(variable, Range::ALL);
        self.push(Statement::Sort { variable, within });
    }

    pub fn push(&mut self, statement: Statement) {
        self.top().push(statement);
    }

    pub fn open(&mut self, kind: BlockKind) {
        self.frames.push(OpenBlock::new(kind));
    }

    /// Opens a second block for starting values, above the first.
    pub fn open_starts(&mut self) {
        self.open(BlockKind::Phase);
        self.starts += 1;
    }

    /// Closes the top block and hands over its code.
    pub fn close(&mut self) -> Block {
        let frame = self.pop();
        if let Some(outer) = self.frames.last_mut().filter(|_| frame.kind != BlockKind::Phase) {
            outer.forget_writes(&frame, &self.ranges);
        }
        frame.block
    }

    /// Closes the top block, leaving its code in the one beneath.
    pub fn close_in_place(&mut self) {
        let frame = self.pop();
        let outer = self.frames.last_mut().expect("a phase is open");
        outer.forget_writes(&frame, &self.ranges);
        outer.absorb(frame);
    }

    /// Closes a [`BlockKind::Straight`] block as the body of a [`Statement::Times`]. Returns each term, reduced.
    pub fn close_times(&mut self, count: Operand, terms: &[(Reduction, Operand)]) -> Vec<Operand> {
        let body = self.close();
        let mut folds = Vec::new();
        for &(reduction, term) in terms {
            let result = self.register(reduction.range(self.range(count), self.range(term)));
            folds.push(Fold { result, reduction, term });
        }
        let results = folds.iter().map(|fold| Operand::Reg(fold.result)).collect();
        self.push(Statement::Times { count, body, folds });
        results
    }

    /// Sets aside the blocks above the lowest `depth`, so that code is written ahead of them.
    pub fn suspend(&mut self, depth: usize) -> Suspended {
        Suspended(self.frames.split_off(depth))
    }

    pub fn resume(&mut self, suspended: Suspended) {
        self.frames.extend(suspended.0);
    }

    pub(super) fn result_range(&self, op: &Op) -> Range {
        op.range(|operand| self.range(operand), |variable| self.variable_range(variable), self.steps)
    }

    pub(super) fn share(&mut self, op: Op, range: Range) -> Operand {
        if !self.simplify {
            return self.write(op, range);
        }
        if let Some(&result) = self.visible().find_map(|frame| frame.computed.get(&op)) {
            return result;
        }
        let result = self.write(op.clone(), range);
        self.top().computed.insert(op, result);
        result
    }

    pub(super) fn write(&mut self, op: Op, range: Range) -> Operand {
        let reg = self.register(range);
        if let Op::Binary(op, a, b) = op {
            self.registers[reg].binary = Some((op, a, b));
        }
        self.push(Statement::Let(reg, op));
        Operand::Reg(reg)
    }

    pub(super) fn binary_behind(&self, operand: Operand) -> Option<(Binary, Operand, Operand)> {
        self.registers[operand.reg()?].binary
    }

    pub(super) fn top(&mut self) -> &mut OpenBlock {
        self.frames.last_mut().expect("a phase is open")
    }

    pub(super) fn pop(&mut self) -> OpenBlock {
        self.frames.pop().expect("each block is closed once")
    }
}
