//! Running the cells that break-evens need and no axis lists.

use super::{Analysis, CellName, Method, unfinished::Unfinished};
use crate::{
    derived::{Further, FurtherCell},
    diagnostic::Result,
    presentation::Along,
    scenario::FurtherCase,
    simulate::Effort,
};

pub(super) struct FurtherCells<'a> {
    pub analysis: &'a Analysis<'a>,
    pub method: &'a Method,
}

impl Further for FurtherCells<'_> {
    fn trials(&self) -> u64 {
        self.method.trials()
    }

    fn cell(&self, cases: &[usize], along: &Along, number: f64, trials: Option<u64>) -> Result<FurtherCell> {
        self.method.cancel.check()?;
        let further = self.analysis.scenario.further_case(along, number)?;
        self.run(cases, &further, trials).map_err(|fault| {
            let axes = self.analysis.outline.axes.iter().zip(cases).filter(|(axis, _)| axis.name != further.axis.name);
            let mut name: Vec<_> = axes.map(|(axis, &case)| (axis.name.clone(), axis.labels[case].clone())).collect();
            name.push((further.axis.name.clone(), further.label.clone()));
            CellName(name)
                .blame(fault)
                .note(format!("a break-even's search tried this `{}`; `between` sets its bounds", further.axis.name))
        })
    }
}

impl FurtherCells<'_> {
    fn run(&self, cases: &[usize], further: &FurtherCase, trials: Option<u64>) -> Result<FurtherCell> {
        let selection = self.analysis.scenario.further_selection(cases, further);
        let (compiled, limit) = self.analysis.stencils.compile(&selection)?;
        let effort = trials.map_or(self.method.effort, Effort::Trials);
        let method = Method { effort, cross_check: false, is_brief: trials.is_some(), ..self.method.clone() };
        // A brief look steers the next, so the two must not share dice.
        let own_dice = trials.map(|trials| format!("a look of {trials} trials"));
        let labels: Vec<_> = selection.labels().into_iter().chain(own_dice.as_deref()).collect();
        let evidence = method.gather(&compiled, &labels, self.analysis.kept.len(), &|_| ())?;
        let cut = Unfinished::new(limit, &evidence).cut();
        let answers = self.analysis.reported(evidence.measured(&compiled.readings), &compiled, &evidence);
        Ok(FurtherCell { answers, cut })
    }
}
