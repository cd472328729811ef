//! The measure `unfinished`, which joins the results where a `limit` cuts trials short.
//!
//! Both engines keep count as they go. It is no part of the model, so it cannot change a cell's dice or its budget.

use super::{Analysis, Error, Method, answer::Evidence, parallel, played::Played};
use crate::{
    compile::{self, Compiled, Options},
    diagnostic::{Excerpt, Result},
    model::{Measured, Model},
    results::{self, Answer, Cut, Limit, Quantity, Results, Statistic, UNFINISHED},
    scenario::{Cell, Measure, Trial},
    statistics::Count,
    syntax::{ExprKind, Ident, parse_measure},
};

/// What is known of the chance that a cell's trials are cut short.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Unfinished {
    pub limit: Option<Limit>,
    /// The least and most that it can be, if the exact engine solved anything.
    pub bounds: Option<[f64; 2]>,
    pub count: Option<Count>,
}

/// A cell's limit, unless it has none or is a repeat that only ever ends there.
pub(super) fn limit_of(cell: &Cell) -> Option<Limit> {
    match &cell.trial {
        Trial::Fight(fight) => fight.limit.map(Limit::Rounds),
        Trial::Repeat(repeat) => repeat.until.as_ref().and(repeat.limit).map(Limit::Steps),
        Trial::Roll => None,
    }
}

impl Unfinished {
    pub fn new(limit: Option<Limit>, evidence: &Evidence) -> Self {
        let solution = evidence.solution.as_ref().filter(|solution| solution.figures.iter().any(Result::is_ok));
        let bounds = solution.map(|solution| if limit.is_some() { solution.unfinished } else { [0.0; 2] });
        Self { limit, bounds, count: evidence.simulation.as_ref().map(|simulation| simulation.unfinished()) }
    }

    pub fn exact(&self) -> Option<f64> {
        self.bounds.filter(|[least, most]| most - least <= 1e-14 * least).map(|[least, _]| least)
    }

    /// What the limit is known to do, with no further work.
    pub fn cut(&self) -> Option<Cut> {
        let chance = self.exact().or(self.count.map(Count::share)).or(self.bounds.map(|[least, _]| least));
        Some(Cut { limit: self.limit?, chance: chance? })
    }

    pub fn may_matter(&self) -> bool {
        let most = self.bounds.map_or(1.0, |[_, most]| most);
        let seen = self.exact().or(self.count.map(Count::share));
        self.limit.is_some() && Cut::matters(most) && seen.is_none_or(Cut::matters)
    }
}

impl Analysis<'_> {
    /// Tells `results` of the cells' limits, if any of them matters.
    pub(super) fn add_unfinished(
        &self,
        results: &mut Results,
        cells: &[Unfinished],
        method: &Method,
    ) -> Result<(), Error> {
        if !cells.iter().any(Unfinished::may_matter) {
            return Ok(());
        }
        let answers = parallel::try_map(cells.len(), |index| {
            self.unfinished(index, cells[index], method).map_err(|fault| Error::in_cell(&self.outline, index, fault))
        })?;
        let cut =
            |(cell, answer): (&Unfinished, &Answer)| Some(Cut { limit: cell.limit?, chance: answer.figures[0].value });
        let cuts: Vec<_> = cells.iter().zip(&answers).map(cut).collect();
        if !cuts.iter().flatten().any(|cut| Cut::matters(cut.chance)) {
            return Ok(());
        }
        results.cuts = cuts;
        if results.outline.measures.iter().all(|measure| measure.name != UNFINISHED) {
            results.outline.measures.push(results::Measure {
                name: UNFINISHED.into(),
                kind: Quantity::Statistic(Statistic::Chance),
                member: None,
            });
            results.cells.iter_mut().zip(answers).for_each(|(cell, answer)| cell.push(answer));
        }
        Ok(())
    }

    /// The exact engine stops once its measures are settled, which can be before the limit. It is then asked again.
    fn unfinished(&self, index: usize, known: Unfinished, method: &Method) -> Result<Answer> {
        let exact = known.exact().or_else(|| known.bounds.and_then(|_| self.solve_unfinished(index, method)));
        if exact.is_some() || known.count.is_some() {
            return Ok(Answer::chance(exact, known.count));
        }
        let (model, labels) = (self.as_played(self.compile(index)?)?, self.outline.cell_labels(index));
        Ok(Answer::chance(None, Some(method.simulate(&model, &labels, method.effort, &|_| ())?.unfinished())))
    }

    /// `None` if it is declined, or the analysis has its own meaning for the name, which is then ambiguous.
    fn solve_unfinished(&self, index: usize, method: &Method) -> Option<f64> {
        let text = Excerpt::whole("built-in", &format!("chance({UNFINISHED})"));
        let name = Ident { text: UNFINISHED.into(), span: text.span().clone() };
        let ExprKind::Statistic(expr) = parse_measure(&text).ok()?.expr.kind else { return None };
        // The policy must be the same, and so be for the same measure.
        let goal = self.scenario.best.as_ref().and_then(|best| best.goal(&self.scenario.measures));
        let goal = goal.map(|goal| Measure { partners: Vec::new(), ..self.scenario.measures[goal.measure].clone() });
        let measures = &Vec::from_iter(goal.into_iter().chain([Measure {
            name,
            expr: *expr,
            member: None,
            partners: Vec::new(),
        }]));
        let cell = Cell { measures, constants: &[], ..self.scenario.cell(index).ok()? };
        let compiled = compile::compile(&cell, Options::Optimised).ok()?;
        let solution = match compiled.legend {
            Some(_) => self.as_played(compiled).and_then(|played| method.solve(&played, &played, self.kept.len())),
            None => method.solve(compiled.to_solve(), &compiled.model, self.kept.len()),
        };
        let solution = solution.ok()??;
        if let Ok(Measured::Single(chance)) = solution.figures[measures.len() - 1] { Some(chance) } else { None }
    }

    fn as_played(&self, Compiled { model, legend, .. }: Compiled) -> Result<Model> {
        match legend {
            Some(legend) => Ok(Played::new(&model, &legend, &self.cancel)?.model),
            None => Ok(model),
        }
    }
}
