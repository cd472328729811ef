//! Running the cells that break-evens need and no axis lists.

use std::{borrow::Cow, cell::OnceCell};

use super::{Analysis, CellName, Method, unfinished::Unfinished};
use crate::{
    compile::Compiled,
    derived::{Further, FurtherCell, Run},
    diagnostic::Result,
    ledger::{Topic, recall},
    presentation::Along,
    results::Limit,
    scenario::Selection,
    simulate::Effort,
};

pub(super) struct FurtherCells<'a> {
    pub analysis: &'a Analysis<'a>,
    pub method: &'a Method,
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Further for FurtherCells<'_> {
    fn trials(&self) -> u64 {
        self.method.trials()
    }

    fn progress(&self, share: f64) {
        (self.progress)(share);
    }

    fn cell(&self, cases: &[usize], along: &Along, number: f64) -> Result<FurtherCell<'_>> {
        self.method.cancel.check()?;
        let Analysis { scenario, outline, stencils, .. } = self.analysis;
        let further = scenario.further_case(along, number)?;
        let (selection, name) = (scenario.further_selection(cases, &further), further.axis.name.clone());
        let labels: Vec<_> = selection.labels().into_iter().map(String::from).collect();
        let names = outline.axes.iter().map(|axis| axis.name.clone()).chain([name.clone()]);
        let cell = CellName(names.zip(labels.clone()).collect());
        let blame = move |fault| {
            cell.blame(fault).note(format!("a break-even's search tried this `{name}`; `between` sets its bounds"))
        };
        // What another worker has run is never compiled here.
        let (cases, along, made) = (cases.to_vec(), along.clone(), OnceCell::new());
        Ok(Box::new(move |trials, progress| {
            let along = match &along {
                Along::Axis(axis) => Ok(*axis),
                Along::Name { name, .. } => Err(name.as_str()),
            };
            recall(self.method.ledger.as_deref(), Topic::Further { cases: &cases, along, number, trials }, || {
                let selection = scenario.further_selection(&cases, &further);
                let made = made.get_or_init(|| stencils.compile(&selection));
                let (compiled, limit) = made.as_ref().map_err(|fault| blame(fault.clone()))?;
                self.run(&selection, compiled, *limit, &labels, trials, progress).map_err(&blame)
            })
        }))
    }
}

impl FurtherCells<'_> {
    fn run(
        &self,
        selection: &Selection,
        compiled: &Compiled,
        limit: Option<Limit>,
        labels: &[String],
        trials: Option<u64>,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Run> {
        let effort = trials.map_or(self.method.effort, Effort::Trials);
        let method = Method {
            effort,
            cross_check: false,
            is_brief: trials.is_some(),
            describes_play: false,
            ..self.method.clone()
        };
        // A brief look steers the next, so the two must not share dice.
        let own_dice = trials.map(|trials| format!("a look of {trials} trials"));
        let labels: Vec<_> = labels.iter().chain(&own_dice).map(String::as_str).collect();
        let compiled = &*method.prepare(Cow::Borrowed(compiled), || selection.cell())?;
        let evidence = method.gather(compiled, &labels, self.analysis.kept.len(), progress)?;
        let answers = self.analysis.reported(evidence.measured(&compiled.readings), compiled, &evidence);
        Ok(Run { answers, cut: Unfinished::new(limit, &evidence).cut() })
    }
}
