//! Errors that wait until a value is used.
//!
//! A name is computed once, ahead of the branches that may or may not need it, yet "only the branch taken can fail".
//! So an expression never fails on the spot: it yields harmless values and a list of traps, each with the condition
//! under which it springs. Branches narrow those conditions, and the statement that uses the value writes them out.
//! A narrative's notes and an audit's marks travel the same way, so that they tell only of values that were used.

use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::builder::{Builder, FALSE, TRUE};
use crate::{
    diagnostic::{Result, Span},
    model::{Fault, FaultId, Operand, Operand::Const, Reduction, Statement},
};

/// The condition of each trap, in order of evaluation.
pub type Pending = IndexMap<usize, Operand, FxBuildHasher>;

#[derive(Default)]
pub struct Traps {
    pub faults: IndexVec<FaultId, Fault>,
    pub pending: Pending,
    /// What each trap does, and with which values.
    all: Vec<(Sprung, Vec<Operand>)>,
}

#[derive(Clone, Copy)]
pub enum Sprung {
    Fault(FaultId),
    Note(usize),
    Mark(usize),
}

impl Traps {
    pub fn add(&mut self, condition: Operand, sprung: Sprung, values: Vec<Operand>) {
        self.pending.insert(self.all.len(), condition);
        self.all.push((sprung, values));
    }

    pub fn add_fault(&mut self, condition: Operand, fault: Fault, values: &[Operand]) {
        let fault = self.faults.push(fault);
        self.add(condition, Sprung::Fault(fault), values.to_vec());
    }

    /// Has each fault from the `first`th on show what led to it, unless it does already.
    pub fn reached_from(&mut self, first: usize, span: &Span) {
        for fault in &mut self.faults.raw[first..] {
            let (plain, span, kind) = (fault.clone(), span.clone(), fault.kind);
            *fault = Fault::new(move |values| plain.describe(values).reached_from(&span));
            fault.kind = kind;
        }
    }

    pub fn set(&mut self, code: &mut Builder, guard: Operand, traps: &Pending) {
        for (&trap, &condition) in traps {
            let mut condition = code.and(guard, condition);
            if let Some(&earlier) = self.pending.get(&trap) {
                condition = code.or(earlier, condition);
            }
            if condition != FALSE {
                self.pending.insert(trap, condition);
            }
        }
    }

    pub fn spring(&mut self, code: &mut Builder) {
        for (trap, condition) in std::mem::take(&mut self.pending) {
            let ((sprung, values), condition) = (self.all[trap].clone(), code.known(condition));
            let guarded = |told| if condition == TRUE { told } else { Statement::When { condition, body: vec![told] } };
            code.push(match sprung {
                _ if condition == FALSE => continue,
                Sprung::Fault(fault) => Statement::Fail { condition, fault, values },
                Sprung::Note(note) => guarded(Statement::Note { note, values }),
                Sprung::Mark(mark) => guarded(Statement::Mark(mark)),
            });
        }
    }

    /// Closes the top block as `count` passes, and gives each of the `terms`, reduced. The `traps` set in it leave the
    /// loop as further results: whether each sprang, and its values when it last did.
    pub fn close_times(
        &mut self,
        code: &mut Builder,
        count: Operand,
        mut terms: Vec<(Reduction, Operand)>,
        traps: &Pending,
    ) -> Vec<Operand> {
        let traps = traps.iter().map(|(&trap, &condition)| (condition, self.all[trap].clone()));
        let traps: Vec<_> = traps.filter(|(_, (sprung, _))| !matches!(sprung, Sprung::Note(_))).collect();
        let wanted = terms.len();
        for (condition, (_, values)) in &traps {
            let values = values.iter().map(|&value| code.select(*condition, value, Const(0)));
            terms.extend([*condition].into_iter().chain(values).map(|term| (Reduction::LastNonZero, term)));
        }
        let mut results = code.close_times(count, &terms).into_iter();
        let reduced = results.by_ref().take(wanted).collect();
        for (_, (sprung, values)) in traps {
            self.add(results.next().unwrap_or(FALSE), sprung, results.by_ref().take(values.len()).collect());
        }
        reduced
    }
}

/// Reports the first failure that is reached, with known values, whenever `block` is run.
pub fn certain_failure(block: &[Statement], faults: &IndexVec<FaultId, Fault>) -> Result<()> {
    for statement in block {
        if let Statement::Fail { condition, fault, values } = statement {
            let values: Option<Vec<_>> = values.iter().map(|value| value.constant()).collect();
            // A later failure might only be a consequence of this one.
            let Some(values) = values.filter(|_| *condition == TRUE) else { break };
            return Err(faults[*fault].describe(&values));
        }
    }
    Ok(())
}
