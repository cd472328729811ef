//! Checks that a model keeps the rules which the engines rely on.
//!
//! Both engines run whatever the compiler wrote, so their agreement cannot show that it wrote something too early.
//! One pass in program order does: every register is set once, before it is read and within reach, and some store
//! can have filled an element before it is loaded.

use index_vec::{IndexVec, index_vec};

use super::{Block, Lifetime, Membership, Model, Op, Operand, Range, Reg, Statement, VariableId};

/// A way in which a model is malformed. It is a fault in the compiler, never in the user's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("{0:?} is read where it has not been set")]
    Unset(Reg),
    #[error("{0:?} is set twice")]
    SetTwice(Reg),
    #[error("{0:?} is loaded before it is stored")]
    Unstored(VariableId),
    #[error("{0:?} is stored where nothing may change")]
    MisplacedStore(VariableId),
    #[error("{0:?} does not fit the families")]
    Misdeclared(VariableId),
}

/// The first flaw in a model, if it has any.
pub fn verify(model: &Model) -> Result<(), Flaw> {
    memberships(model)?;
    let mut verifier = Verifier {
        model,
        registers: index_vec![RegisterState::Unset; model.registers.len()],
        in_reach: Vec::new(),
        stored: model.variables.iter().map(|variable| vec![false; variable.len as usize]).collect(),
    };
    if let Some(chain) = &model.chain {
        verifier.phase(&chain.start, Stores::Allowed, &[])?;
        verifier.phase(&chain.stop, Stores::Forbidden, &[chain.done, chain.gives_up])?;
        verifier.phase(&chain.step, Stores::Allowed, &[])?;
    }
    let measured: Vec<_> = model.measures.iter().flat_map(|it| [it.numerator, it.denominator, it.given]).collect();
    verifier.phase(&model.finish, Stores::Forbidden, &measured)
}

fn memberships(model: &Model) -> Result<(), Flaw> {
    let (members, mut has_presence) = (model.families.iter().map(|family| family.members.len()).sum(), false);
    for (id, variable) in model.variables.iter_enumerated().filter(|(_, variable)| variable.membership.is_some()) {
        let is_second = variable.membership == Some(Membership::Presence) && std::mem::replace(&mut has_presence, true);
        let len = if variable.membership == Some(Membership::Headcount) { model.families.len() } else { members };
        if is_second || variable.len as usize != usize::max(len, 1) {
            return Err(Flaw::Misdeclared(id));
        }
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RegisterState {
    Unset,
    InReach,
    /// Its loop or phase is over.
    Ended,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stores {
    Allowed,
    Forbidden,
}

struct Verifier<'a> {
    model: &'a Model,
    registers: IndexVec<Reg, RegisterState>,
    /// In the order in which they were set.
    in_reach: Vec<Reg>,
    /// For each element of each variable, whether a store so far can have reached it.
    stored: IndexVec<VariableId, Vec<bool>>,
}

impl Verifier<'_> {
    fn phase(&mut self, block: &Block, stores: Stores, results: &[Operand]) -> Result<(), Flaw> {
        self.block(block, stores)?;
        results.iter().try_for_each(|&result| self.read(result))?;
        self.end_registers(0);
        for (stored, variable) in self.stored.iter_mut().zip(&self.model.variables) {
            if variable.lifetime == Lifetime::Phase {
                stored.fill(false);
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, stores: Stores) -> Result<(), Flaw> {
        block.iter().try_for_each(|statement| self.statement(statement, stores))
    }

    fn statement(&mut self, statement: &Statement, stores: Stores) -> Result<(), Flaw> {
        let mut operands = Vec::new();
        match statement {
            Statement::Times { count, .. } => operands.push(*count),
            _ => statement.operands(|operand| operands.push(operand)),
        }
        operands.into_iter().try_for_each(|operand| self.read(operand))?;
        if let Some(variable) = statement.read() {
            let indices = match statement {
                // Putting a stack in order moves whole places, with the roles that other kinds of event would have.
                _ if self.model.variables[variable].is_stack => Range::ALL,
                Statement::Let(_, Op::Load(_, index)) => self.model.range(*index),
                Statement::Let(_, op) => op.searched().and_then(|it| Range::of_indices(it.1)).unwrap_or(Range::ALL),
                _ => Range::ALL,
            };
            if !self.elements(variable, indices).contains(&true) {
                return Err(Flaw::Unstored(variable));
            }
        }
        if let Some(variable) = statement.written().filter(|_| stores == Stores::Forbidden) {
            return Err(Flaw::MisplacedStore(variable));
        }
        let outside = self.in_reach.len();
        match statement {
            Statement::Let(reg, _) => self.set(*reg)?,
            Statement::Store { variable, index, .. } => self.elements(*variable, self.model.range(*index)).fill(true),
            Statement::When { body, .. } => self.block(body, stores)?,
            Statement::For { counter, body, .. } => {
                self.set(*counter)?;
                self.block(body, stores)?;
                self.end_registers(outside);
            }
            Statement::While { body, .. } => {
                self.block(body, stores)?;
                self.end_registers(outside);
            }
            Statement::Times { body, folds, .. } => {
                self.block(body, Stores::Forbidden)?;
                folds.iter().try_for_each(|fold| self.read(fold.term))?;
                self.end_registers(outside);
                folds.iter().try_for_each(|fold| self.set(fold.result))?;
            }
            Statement::Sort { .. } | Statement::Fail { .. } | Statement::Mark(_) | Statement::Note { .. } => {}
        }
        Ok(())
    }

    fn read(&self, operand: Operand) -> Result<(), Flaw> {
        match operand {
            Operand::Reg(reg) if self.registers[reg] != RegisterState::InReach => Err(Flaw::Unset(reg)),
            _ => Ok(()),
        }
    }

    fn set(&mut self, reg: Reg) -> Result<(), Flaw> {
        self.in_reach.push(reg);
        match std::mem::replace(&mut self.registers[reg], RegisterState::InReach) {
            RegisterState::Unset => Ok(()),
            _ => Err(Flaw::SetTwice(reg)),
        }
    }

    fn end_registers(&mut self, kept: usize) {
        for reg in self.in_reach.drain(kept..) {
            self.registers[reg] = RegisterState::Ended;
        }
    }

    fn elements(&mut self, variable: VariableId, indices: Range) -> &mut [bool] {
        let elements = &mut self.stored[variable];
        let Range { low, high } = indices.clamp(Range::new(0, elements.len() as i64 - 1));
        &mut elements[low as usize..=high as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        diagnostic::{Source, Span},
        model::{Chain, Operand::Const, Variable},
    };

    const HP: VariableId = VariableId::from_raw_unchecked(0);

    fn verified(start: Block, step: Block) -> Result<(), Flaw> {
        let span = Span::new(&Source::new("", ""), 0..0);
        verify(&Model {
            registers: index_vec![Range::TRUTH; 2],
            variables: index_vec![Variable::new(2, Range::TRUTH, Lifetime::Trial)],
            chain: Some(Chain { start, stop: vec![], done: Const(0), gives_up: Const(0), step, limit: Some(1), span }),
            ..Model::default()
        })
    }

    fn store(index: i64, value: Operand) -> Statement {
        Statement::Store { variable: HP, index: Const(index), value }
    }

    fn load(reg: usize, index: i64) -> Statement {
        Statement::Let(Reg::new(reg), Op::Load(HP, Const(index)))
    }

    #[test]
    fn an_element_is_stored_before_it_is_loaded() {
        assert_eq!(verified(vec![store(0, Const(1)), store(1, Const(1))], vec![load(0, 1)]), Ok(()));
        let too_early = vec![store(0, Const(1)), load(0, 1), store(1, Const(1))];
        assert_eq!(verified(too_early, vec![]), Err(Flaw::Unstored(HP)));
    }

    #[test]
    fn a_register_is_set_once_before_it_is_read_and_within_reach() {
        let (first, copy) = (|| store(0, Const(1)), || store(1, Operand::Reg(Reg::new(0))));
        let guarded = Statement::When { condition: Const(1), body: vec![load(0, 0)] };
        let looped = Statement::For { counter: Reg::new(1), first: 0, count: Const(2), body: vec![load(0, 0)] };
        assert_eq!(verified(vec![first(), guarded, copy()], vec![]), Ok(()));
        assert_eq!(verified(vec![first(), copy(), load(0, 0)], vec![]), Err(Flaw::Unset(Reg::new(0))));
        assert_eq!(verified(vec![first(), looped, copy()], vec![]), Err(Flaw::Unset(Reg::new(0))));
        assert_eq!(verified(vec![first(), load(0, 0)], vec![copy()]), Err(Flaw::Unset(Reg::new(0))));
        assert_eq!(verified(vec![first(), load(0, 0), load(0, 0)], vec![]), Err(Flaw::SetTwice(Reg::new(0))));
    }
}
