//! Finding the axes that change no figure, which is most often a slip.

use super::{Analysis, stencils::make};
use crate::{
    model::Model,
    results::{Answer, Engine, Figure, Results},
};

impl Analysis<'_> {
    /// The axes along which every cell is like its neighbour. An axis that matters is seldom followed past one pair.
    pub(super) fn idle_axes(&self, results: &Results) -> Vec<String> {
        let (mut stride, mut idle) = (results.cells.len(), Vec::new());
        for axis in &self.outline.axes {
            let cases = axis.labels.len();
            stride /= cases;
            let mut later_cases = (0..results.cells.len()).filter(|index| index / stride % cases > 0);
            if cases > 1
                && later_cases
                    .all(|index| !self.cancel.is_cancelled() && self.are_alike(results, [index - stride, index]))
            {
                idle.push(axis.name.clone());
            }
        }
        idle
    }

    /// Estimates differ by their dice alone, so simulated cells are alike only if they are the same program.
    fn are_alike(&self, results: &Results, cells: [usize; 2]) -> bool {
        let [one, other] = cells.map(|index| &results.cells[index]);
        if one.iter().chain(other).all(|answer| answer.engine == Engine::Exact) {
            return one.iter().zip(other).all(|(one, other)| same_figures(one, other));
        }
        // Not from a stencil, which is one program for numbers that differ.
        let own_model = |index| make(&self.scenario.cell(index)?);
        let [Ok((one, _)), Ok((other, _))] = cells.map(own_model) else { return false };
        // One program can stand for different words, and go into different arithmetic.
        same_program(&one.model, &other.model) && one.readings == other.readings && one.constants == other.constants
    }
}

fn same_figures(one: &Answer, other: &Answer) -> bool {
    let same = |(one, other): (&Figure, &Figure)| {
        one.outcome == other.outcome && (one.value - other.value).abs() <= 1e-12 * one.value.abs()
    };
    one.figures.len() == other.figures.len() && one.figures.iter().zip(&other.figures).all(same)
}

fn same_program<'a>(one: &'a Model, other: &'a Model) -> bool {
    let chain = |model: &'a Model| model.chain.as_ref().map(|it| (&it.start, &it.stop, it.done, &it.step, it.limit));
    let measured = |model: &'a Model| model.measures.iter().map(|it| (it.numerator, it.denominator, it.given));
    one.finish == other.finish && chain(one) == chain(other) && measured(one).eq(measured(other))
}
