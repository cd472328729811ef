//! Errors that wait until a value is used.
//!
//! A name is computed once, ahead of the branches that may or may not need it, yet "only the branch taken can fail".
//! So an expression never fails on the spot: it yields harmless values and a list of traps, each with the condition
//! under which it springs. Branches narrow those conditions, and the statement that uses the value writes them out.
//! A narrative's notes travel the same way, so that it tells only of values that were used.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Lowerer;
use crate::{
    compile::builder::{FALSE, TRUE},
    diagnostic::{Diagnostic, Result, Span},
    model::{Fault, FaultId, Operand, Statement},
};

/// The condition of each site, in order of evaluation.
pub type Pending = IndexMap<usize, Operand, FxBuildHasher>;

#[derive(Default)]
pub struct Traps {
    pub faults: Vec<Fault>,
    pub pending: Pending,
    pub sites: Vec<Site>,
}

#[derive(Clone)]
pub struct Site {
    pub sprung: Sprung,
    pub values: Vec<Operand>,
}

#[derive(Clone, Copy)]
pub enum Sprung {
    Fault(FaultId),
    Note(usize),
    Mark(usize),
}

impl Lowerer<'_> {
    /// Fails the trial where `condition` holds. `describe` is given `span` and what `values` came to.
    pub fn trap(
        &mut self,
        condition: Operand,
        span: &Span,
        values: &[Operand],
        describe: impl Fn(&Span, &[i64]) -> Diagnostic + Send + Sync + 'static,
    ) {
        if self.code.known(condition) != FALSE {
            let (span, outermost) = (span.clone(), self.visits.first().map_or(span, |first| first.span).clone());
            self.traps.faults.push(Fault::new(move |values| describe(&span, values).reached_from(&outermost)));
            let sprung = Sprung::Fault(FaultId(self.traps.faults.len() as u32 - 1));
            self.add_site(condition, Site { sprung, values: values.to_vec() });
        }
    }

    pub(super) fn add_site(&mut self, condition: Operand, site: Site) {
        self.traps.pending.insert(self.traps.sites.len(), condition);
        self.traps.sites.push(site);
    }

    /// Runs `lower`, and keeps the traps that it sets apart.
    pub(super) fn collecting<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Pending)> {
        let outer = std::mem::take(&mut self.traps.pending);
        let result = lower(self)?;
        Ok((result, std::mem::replace(&mut self.traps.pending, outer)))
    }

    /// Sets traps that spring only where `guard` holds too.
    pub(super) fn set_traps(&mut self, guard: Operand, traps: &Pending) {
        for (&site, &condition) in traps {
            let mut condition = self.code.and(guard, condition);
            if let Some(&earlier) = self.traps.pending.get(&site) {
                condition = self.code.or(earlier, condition);
            }
            if condition != FALSE {
                self.traps.pending.insert(site, condition);
            }
        }
    }

    /// Reports a failure that the code so far is sure to reach.
    pub fn check_certain_failure(&self) -> Result<()> {
        certain_failure(self.code.first_phase(), &self.traps.faults)
    }

    /// Writes out the waiting traps: the values computed so far are about to be used.
    pub fn spring_traps(&mut self) {
        for (site, condition) in std::mem::take(&mut self.traps.pending) {
            let Site { sprung, values } = self.traps.sites[site].clone();
            let condition = self.code.known(condition);
            let told = match sprung {
                _ if condition == FALSE => continue,
                Sprung::Fault(fault) => {
                    self.code.push(Statement::Fail { condition, fault, values });
                    continue;
                }
                Sprung::Note(note) => Statement::Note { note, values },
                Sprung::Mark(mark) => Statement::Mark(mark),
            };
            self.code.push(if condition == TRUE { told } else { Statement::When { condition, body: vec![told] } });
        }
    }
}

/// Reports the first failure that is reached, with known values, whenever `block` is run.
pub fn certain_failure(block: &[Statement], faults: &[Fault]) -> Result<()> {
    for statement in block {
        if let Statement::Fail { condition, fault, values } = statement {
            let values: Option<Vec<_>> = values.iter().map(|value| value.constant()).collect();
            // A later failure might only be a consequence of this one.
            let Some(values) = values.filter(|_| *condition == TRUE) else { break };
            return Err(faults[fault.0 as usize].describe(&values));
        }
    }
    Ok(())
}
