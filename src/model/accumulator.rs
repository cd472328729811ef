//! Proves which variables are accumulators.
//!
//! One pass in program order for each unbounded variable follows how every register depends on it. Only data is
//! followed: whether the variable decides what runs depends on which rules a measure needs, and is the engine's to ask.

use index_vec::{IndexVec, index_vec};

use super::{Binary, Model, Op, Operand, Range, Reg, Statement, VariableId};

/// How a value depends on the variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Contribution {
    None,
    /// It is the element at `index`, plus at least this much that does not depend on the variable.
    Sum {
        index: Operand,
        least: i64,
    },
    Other,
}

/// Sets [`Variable::is_accumulator`](super::Variable::is_accumulator) in a model whose code is final.
pub fn declare_accumulators(model: &mut Model) {
    let Some(chain) = &model.chain else { return };
    for variable in model.variables.indices() {
        model.variables[variable].is_accumulator = model.variables[variable].range.is_unbounded() && {
            let registers = index_vec![Contribution::None; model.registers.len()];
            let mut proof = Proof { model, variable, registers, started: Vec::new() };
            let starts_well = proof.holds_in(&chain.start);
            proof.started = vec![Range::ALL];
            starts_well && proof.holds_in(&chain.step)
        };
    }
}

struct Proof<'a> {
    model: &'a Model,
    variable: VariableId,
    registers: IndexVec<Reg, Contribution>,
    /// The indices that may have a value already.
    started: Vec<Range>,
}

impl Proof<'_> {
    fn of(&self, operand: Operand) -> Contribution {
        operand.reg().map_or(Contribution::None, |reg| self.registers[reg])
    }

    fn holds_in(&mut self, block: &[Statement]) -> bool {
        block.iter().all(|statement| {
            let holds_inside = statement.body().is_none_or(|body| self.holds_in(body));
            let mut depends = statement.read() == Some(self.variable);
            statement.operands(|operand| depends |= self.of(operand) != Contribution::None);
            match *statement {
                Statement::Let(reg, ref op) if depends => self.registers[reg] = self.of_result(op),
                Statement::Times { ref folds, .. } if depends => {
                    folds.iter().for_each(|fold| self.registers[fold.result] = Contribution::Other);
                }
                Statement::Store { variable, index, value } if variable == self.variable => {
                    return self.allows(index, value);
                }
                _ => {}
            }
            holds_inside && statement.written() != Some(self.variable)
        })
    }

    /// For an operation that depends on the variable.
    fn of_result(&self, op: &Op) -> Contribution {
        use Contribution::{None, Other, Sum};
        let range = |operand| self.model.range(operand);
        match *op {
            Op::Load(variable, index) if variable == self.variable => Sum { index, least: 0 },
            Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b) => match (self.of(a), self.of(b)) {
                (Sum { index, least }, None) => Sum { index, least: op.range(Range::only(least), range(b)).low },
                (None, Sum { index, least }) if op == Binary::Add => {
                    Sum { index, least: op.apply(least, range(a).low) }
                }
                _ => Other,
            },
            Op::Select(condition, a, b) => match [condition, a, b].map(|operand| self.of(operand)) {
                [None, Sum { index, least: a }, Sum { index: other, least: b }] if index == other => {
                    Sum { index, least: a.min(b) }
                }
                _ => Other,
            },
            _ => Other,
        }
    }

    /// Whether a store adds to its element, or gives it its first value.
    fn allows(&mut self, index: Operand, value: Operand) -> bool {
        let indices = self.model.range(index);
        let is_first = !self.started.iter().any(|started| started.overlaps(indices));
        self.started.extend(is_first.then_some(indices));
        match self.of(value) {
            Contribution::None => is_first && self.model.range(value).low >= 0,
            Contribution::Sum { index: loaded, least } => loaded == index && least >= 0,
            Contribution::Other => false,
        }
    }
}
