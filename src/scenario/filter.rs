//! Leaving rows out of the axes that run through tables.

use std::sync::Arc;

use super::{
    Axis, Fills, Scenario,
    rows::{Reason, Rows},
};
use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    results::LeftOut,
};

const SKIP_FAULTY: &str = "to leave out all such rows, add `skip_faulty = true` to the axis";

impl Scenario {
    /// Applies each axis's filters, by the rules of the first cell, and refuses any broken row that is still in.
    pub(super) fn filter_rows(&mut self) -> Result<()> {
        for control in 0..self.knobs.len() {
            let Some(rows) = &self.knobs[control].axis.rows else { continue };
            let kept = Vec::from_iter(self.reasons(rows)?.iter().map(Option::is_none));
            self.knobs[control].keep(&kept)?;
        }
        for axis in 0..self.axes.len() {
            let Some(rows) = &self.axes[axis].rows else { continue };
            let reasons = self.reasons(rows)?;
            if reasons.iter().all(Option::is_some) {
                let cause = format!("this axis leaves out every row of `{}`", rows.name.text);
                return Err(Diagnostic::meaning(&rows.name.span, cause).fix("loosen `where` or `unless`"));
            }
            self.leave_out(axis, reasons);
        }
        for (_, table) in self.all_layers().flat_map(|layer| &layer.tables) {
            let axes = || {
                self.controls_and_axes()
                    .filter_map(|axis| axis.rows.as_ref())
                    .filter(|it| Arc::ptr_eq(&it.table, table))
            };
            let mut broken = table.broken_rows().iter();
            if let Some((_, fault)) = broken.find(|(row, _)| !axes().any(|rows| rows.leaves_out_broken(*row))) {
                return Err(axes().take(1).fold(Diagnostic::clone(fault), |fault, _| fault.fix(SKIP_FAULTY)));
            }
        }
        Ok(())
    }

    fn reasons(&self, rows: &Rows) -> Result<Vec<Option<Reason>>> {
        let cell = rows.has_tests().then(|| self.cell(0)).transpose()?;
        let is_same = |fills: &&Arc<Fills>| fills.table.span() == rows.table.span();
        let fills = cell.and_then(|cell| cell.fills.get(rows.name.text.as_str()).filter(is_same).cloned());
        rows.reasons(fills.as_deref())
    }

    /// Drops each case of an axis that has a reason to go.
    pub(crate) fn leave_out(&mut self, axis: usize, reasons: Vec<Option<Reason>>) {
        let Axis { name, labels, cases, .. } = &mut self.axes[axis];
        let all = std::mem::take(labels).into_iter().zip(std::mem::take(cases));
        for ((label, case), reason) in all.zip(reasons) {
            match reason {
                Some(Reason { text, is_faulty }) => {
                    self.left_out.push(LeftOut { axis: name.clone(), label, reason: text, is_faulty })
                }
                None => {
                    labels.push(label);
                    cases.push(case);
                }
            }
        }
    }

    /// The axes that leave out the rows whose cells fail.
    pub(crate) fn axes_that_skip(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&axis| self.axes[axis].rows.as_ref().is_some_and(|it| it.skips_faulty)).collect()
    }

    /// Adds the way to leave out the row of a cell that has this `fault`, if an axis picks a combatant's row.
    pub(crate) fn offer_to_leave_out(&self, cell: usize, fault: Diagnostic) -> Diagnostic {
        let is_read =
            |rows: &Rows| self.descriptions().flat_map(|it| &it.from).any(|from| from.table.text == rows.name.text);
        let mut axes = self.axes.iter().zip(self.cases_of(cell));
        let found = axes.find_map(|(axis, case)| Some((axis, case, axis.rows.as_ref().filter(|it| is_read(it))?)));
        let Some((axis, case, rows)) = found.filter(|(axis, ..)| axis.labels.len() > 1 && fault.kind() == Kind::Trial)
        else {
            return fault;
        };
        // A fault of a whole column is in its heading, or names the row that is to blame.
        let is_in_heading =
            (0..rows.table.headers().len()).any(|column| Some(rows.table.header_span(column)) == fault.span());
        if is_in_heading || fault.fixes().iter().any(|fix| fix.contains("leave_out = ")) {
            return fault;
        }
        let (key, name) = (&axis.labels[case], &axis.name);
        let for_all = if rows.skips_faulty { "" } else { "; for all such rows, `skip_faulty = true`" };
        fault.fix(format!("to leave this row out, add `leave_out = [{key:?}]` to the axis `{name}`{for_all}"))
    }
}
