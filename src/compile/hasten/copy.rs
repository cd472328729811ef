//! Writes statements again with registers of their own, and folds what has become constant.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::model::{Binary, Block, Fold, Op, Operand, Range, Reg, Statement, walk};

pub type Registers = IndexVec<Reg, Range>;

pub struct Copier<'a> {
    /// The ranges of the registers that are copied.
    source: &'a Registers,
    pub registers: &'a mut Registers,
    /// What each of those has become. Any other stays as it is.
    pub renamed: FxHashMap<Reg, Operand>,
    /// Loads whose results are at hand.
    pub known: FxHashMap<Op, Operand>,
    pub code: Block,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Registers, registers: &'a mut Registers) -> Self {
        Self { source, registers, renamed: FxHashMap::default(), known: FxHashMap::default(), code: Vec::new() }
    }

    pub fn operand(&self, operand: Operand) -> Operand {
        operand.reg().and_then(|reg| self.renamed.get(&reg).copied()).unwrap_or(operand)
    }

    /// Writes a new operation, whose result lies `within` a range.
    pub fn compute(&mut self, op: Op, within: Range) -> Operand {
        let range = |operand: Operand| operand.range(&self.registers.raw);
        let within = op.range(range, |_| within, within).clamp(within);
        let known = op.variable().and_then(|_| self.known.get(&op).copied());
        known
            .or_else(|| op.folded())
            .or_else(|| op.identity(range))
            .or(within.constant().map(Operand::Const))
            .unwrap_or_else(|| {
                let reg = self.registers.push(within);
                self.code.push(Statement::Let(reg, op));
                Operand::Reg(reg)
            })
    }

    pub fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Op::Binary(op, a, b), Range::ALL)
    }

    /// The code that `write` writes, as a block of its own.
    pub fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let outer = std::mem::take(&mut self.code);
        let result = write(self);
        (std::mem::replace(&mut self.code, outer), result)
    }

    pub fn when<T>(&mut self, condition: Operand, write: impl FnOnce(&mut Self) -> T) -> T {
        let (body, result) = self.apart(write);
        match condition {
            Operand::Const(1) => self.code.extend(body),
            _ => self.code.push(Statement::When { condition, body }),
        }
        result
    }

    /// Copies statements that have no loops but [`Statement::Times`].
    pub fn copy(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Let(reg, op) => {
                    let value = self.compute(op.map(|operand| self.operand(operand)), self.source[*reg]);
                    self.renamed.insert(*reg, value);
                }
                Statement::When { condition, body } => match self.operand(*condition) {
                    Operand::Const(0) => walk(body, &mut |skipped| {
                        let meaningless = |reg: Reg| (reg, Operand::Const(self.source[reg].low));
                        self.renamed.extend(skipped.results().into_iter().map(meaningless));
                    }),
                    condition => self.when(condition, |this| this.copy(body)),
                },
                Statement::Times { count, body, folds } => {
                    let (body, ()) = self.apart(|this| this.copy(body));
                    let copied = folds.iter().map(|fold| {
                        let result = self.registers.push(self.source[fold.result]);
                        self.renamed.insert(fold.result, Operand::Reg(result));
                        Fold { result, term: self.operand(fold.term), ..*fold }
                    });
                    let folds = copied.collect();
                    self.code.push(Statement::Times { count: self.operand(*count), body, folds });
                }
                other => {
                    let mut copy = other.clone();
                    copy.map_operands(|operand| self.operand(operand));
                    self.code.push(copy);
                }
            }
        }
    }
}
