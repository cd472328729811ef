//! Removes what can affect no measure, error or mark, including variables that only feed themselves.
//!
//! A backward sweep marks what is needed. Loops and steps carry needs backwards only through variables,
//! so sweeps repeat until no further variable is found to be needed.

use crate::model::{Block, Membership, Model, Operand, Statement};

pub fn remove_unused(model: &mut Model) {
    let mut needs = Needs {
        registers: vec![false; model.registers.len()],
        variables: model.variables.iter().map(|it| it.membership == Some(Membership::Headcount)).collect(),
        found_variable: false,
        removing: false,
    };
    model.results().into_iter().for_each(|operand| needs.operand(operand));
    loop {
        model.phases_mut().for_each(|block| _ = needs.sweep(block));
        if needs.removing {
            return;
        }
        needs.removing = !std::mem::take(&mut needs.found_variable);
    }
}

struct Needs {
    registers: Vec<bool>,
    variables: Vec<bool>,
    found_variable: bool,
    removing: bool,
}

impl Needs {
    fn operand(&mut self, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.registers[reg.index()] = true;
        }
    }

    /// Returns whether anything in the block is needed.
    fn sweep(&mut self, block: &mut Block) -> bool {
        let mut needed: Vec<bool> = block.iter_mut().rev().map(|statement| self.statement(statement)).collect();
        let any = needed.contains(&true);
        if self.removing {
            block.retain(|_| needed.pop() == Some(true));
        }
        any
    }

    fn statement(&mut self, statement: &mut Statement) -> bool {
        let needed = match statement {
            Statement::Let(reg, _) => self.registers[reg.index()],
            Statement::Store { variable, .. } | Statement::Sort { variable, .. } => self.variables[variable.index()],
            Statement::When { body, .. } | Statement::For { body, .. } | Statement::While { body, .. } => {
                self.sweep(body)
            }
            Statement::Times { body, folds, .. } => {
                let wanted: Vec<_> = folds.iter().copied().filter(|fold| self.registers[fold.result.index()]).collect();
                wanted.iter().for_each(|fold| self.operand(fold.term));
                self.sweep(body);
                let any = !wanted.is_empty();
                if self.removing {
                    *folds = wanted;
                }
                any
            }
            Statement::Fail { .. } | Statement::Mark(_) | Statement::Note { .. } => true,
        };
        if needed {
            match statement {
                Statement::Times { count, .. } => self.operand(*count),
                _ => statement.operands(|operand| self.operand(operand)),
            }
            if let Some(variable) = statement.read() {
                self.found_variable |= !std::mem::replace(&mut self.variables[variable.index()], true);
            }
        }
        needed
    }
}
