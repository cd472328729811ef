//! The order of the passes.

use super::{rankings, volleys};
use crate::{
    compile::optimise::optimise,
    model::{Model, Statement, verify, walk},
};

/// A [tidied](crate::compile::optimise::tidy) model, rearranged and optimised; `None` if there is nothing to gain.
pub fn hastened(model: &Model) -> Option<Model> {
    let (step, mut has_loop) = (&model.chain.as_ref()?.step, false);
    walk(step, &mut |statement| has_loop |= matches!(statement, Statement::For { .. }));
    if !has_loop || step.iter().any(Statement::has_barrier) {
        return None;
    }
    let mut model = model.clone();
    let caches = rankings::keep_between_picks(&mut model);
    debug_assert_eq!(verify(&model), Ok(()));
    (volleys::count_hits_first(&mut model, &caches) || !caches.is_empty()).then(|| {
        optimise(&mut model);
        model
    })
}
