//! Cases that an axis of numbers does not list, but could have.

use super::{Cell, Scenario, axes::literal, case::Case};
use crate::{diagnostic::Result, syntax::decimal};

/// A case that is made as if its number had been listed on its axis.
#[derive(Debug)]
pub struct FurtherCase {
    axis: usize,
    label: String,
    case: Case,
}

impl Scenario {
    /// `None` if the axis has labelled cases, words or a table's rows, between which there is nothing.
    pub(crate) fn further_case(&self, axis: usize, number: f64) -> Option<FurtherCase> {
        let (listed, label) = (&self.axes[axis], number.to_string());
        let number = decimal(&label)?;
        let (label, value) = literal(label, Some(number), &listed.span);
        Some(FurtherCase { axis, label, case: listed.target.as_ref()?.case(value, None).ok()? })
    }

    /// The cell that has `further`, and the given case of each other axis.
    pub(crate) fn further_cell<'a>(&'a self, cases: &[usize], further: &'a FurtherCase) -> Result<Cell<'a>> {
        let chosen =
            self.axes.iter().zip(cases).enumerate().map(|(place, (axis, &case))| match place == further.axis {
                true => (further.label.as_str(), &further.case),
                false => (axis.labels[case].as_str(), &axis.cases[case]),
            });
        let (labels, cases) = chosen.unzip();
        self.merge(labels, cases)
    }
}
