//! A cell with choices, once its best policy has taken their place.

use crate::{
    cancel::Cancel,
    compile::{self, Legend},
    diagnostic::Result,
    exact::{self, BestPlay, Solution},
    model::{Measured, Model},
};

pub(super) struct Played {
    pub model: Model,
    pub best: BestPlay,
    /// The measure that it is best for.
    measure: usize,
}

impl Played {
    pub fn new(model: &Model, legend: &Legend, cancel: &Cancel) -> Result<Self> {
        let best = exact::best_play(model, legend.goal, &legend.span, cancel)?;
        Ok(Self { model: compile::play(model, legend, &best.policy), best, measure: legend.goal.measure })
    }

    /// Has `solve` work out the other measures, if it works out any. Finding the policy has already given its own.
    pub fn solve(&self, solve: impl Fn(&Model) -> Result<Option<Solution>>) -> Result<Option<Solution>> {
        let mut others = self.model.clone();
        others.measures.remove(self.measure);
        others.measures.iter_mut().for_each(|measure| measure.partners.clear());
        if others.measures.is_empty() {
            (others.chain, others.finish) = Default::default();
        }
        let has_limit = self.model.chain.as_ref().is_some_and(|chain| chain.limit.is_some());
        Ok(solve(&others)?.map(|mut solution| {
            solution.figures.insert(self.measure, Ok(Measured::Single(self.best.value)));
            if has_limit && others.chain.is_none() {
                solution.unfinished = [0.0, 1.0];
            }
            solution
        }))
    }
}
