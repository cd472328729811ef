//! Finding the axes and controls that change no figure, which is most often a slip.

use super::{Analysis, stencils::make};
use crate::{
    compile::Compiled,
    model::Model,
    results::{Answer, Engine, Figure, Results},
};

/// The most cells that are compiled to judge one control. Past that it is tried only at its first and last other value.
const MOST_TRIED: usize = 1_000;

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

    /// The controls whose other values give every cell the same program. One that matters is seldom tried twice.
    pub(super) fn idle_controls(&self) -> Vec<&str> {
        let (scenario, cells) = (self.scenario, self.scenario.cell_count());
        let is_idle = |control: usize, others: &[usize]| {
            let ends = Vec::from_iter([others.last(), others.first()].into_iter().flatten().copied());
            let tried = if others.len() * cells <= MOST_TRIED { others } else { &ends };
            (0..cells).all(|index| {
                let Ok((own, limit)) = scenario.cell(index).and_then(|cell| make(&cell)) else { return false };
                tried.iter().all(|&value| {
                    let other = scenario.cell_if(index, control, value).and_then(|cell| make(&cell));
                    !self.cancel.is_cancelled()
                        && other.is_ok_and(|other| same_cell(&own, &other.0) && limit == other.1)
                })
            })
        };
        let all = scenario.other_values().enumerate().filter(|_| cells <= MOST_TRIED);
        all.filter(|(control, (_, others))| is_idle(*control, others)).map(|(_, (name, _))| name).collect()
    }

    /// Estimates differ by their dice alone, so simulated cells are alike only if they are the same program.
    fn are_alike(&self, results: &Results, cells: [usize; 2]) -> bool {
        let [one, other] = cells.map(|index| &results.cells[index]);
        if one.iter().chain(other).all(|answer| answer.engine == Engine::Exact) {
            return one.iter().zip(other).all(|(one, other)| same_figures(one, other));
        }
        let [Ok(one), Ok(other)] = cells.map(|index| self.compile(index)) else { return false };
        same_cell(&one, &other)
    }
}

/// One program can stand for different words, and go into different arithmetic.
fn same_cell(one: &Compiled, other: &Compiled) -> bool {
    same_program(&one.model, &other.model) && one.readings == other.readings && one.constants == other.constants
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
