//! Setting an analysis's controls.

use super::{Cell, Control, Scenario, controls::Knob};
use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    presentation::{axis_called, find},
    results::Change,
};

impl Scenario {
    /// What a reader may change, in the order of the file.
    pub fn controls(&self) -> Vec<Control> {
        self.knobs.iter().map(Knob::control).collect()
    }

    /// The controls that stand at other values than the analysis was written for.
    pub(crate) fn changes(&self) -> Vec<Change> {
        self.knobs.iter().filter_map(Knob::change).collect()
    }

    /// Gives each named control the value beside its name.
    pub(crate) fn with_set(mut self, set: &[(String, String)]) -> Result<Self> {
        let mut earlier = vec![None; self.knobs.len()];
        for (name, value) in set {
            let control = self.control_called(name.trim())?;
            let knob = &mut self.knobs[control];
            knob.chosen = knob.place_of(value.trim())?;
            if earlier[control].replace(knob.chosen).is_some_and(|earlier| earlier != knob.chosen) {
                let name = &knob.axis.name;
                return Err(Diagnostic::new(Kind::Meaning, format!("`{name}` is set to two values"))
                    .fix("keep one of them; to compare them, move it from [controls] to [vary]"));
            }
        }
        if !self.changes().is_empty() {
            self.presentation.drop_claims();
        }
        Ok(self)
    }

    fn control_called(&self, name: &str) -> Result<usize> {
        let names = Vec::from_iter(self.knobs.iter().map(|knob| knob.axis.name.as_str()));
        let labels = Vec::from_iter(self.knobs.iter().map(|knob| &knob.label));
        let axes = Vec::from_iter(self.axes.iter().map(|axis| axis.name.as_str()));
        let is_axis = find(name, &axes).is_some();
        let loosely = || axis_called(name, &names).or_else(|| find(name, &labels)).filter(|_| !is_axis);
        find(name, &names).or_else(loosely).ok_or_else(|| {
            let fault =
                Diagnostic::new(Kind::Meaning, format!("`{}` has no control called `{name}`", self.source.name()));
            let fault = if is_axis { fault.note("that is an axis, each of whose cases is worked out") } else { fault };
            match names[..] {
                [] => fault.fix("name what may be changed under [controls], as in `level = \"1..10\"`"),
                _ => fault.offer(name, "its controls are", names),
            }
        })
    }

    /// Refuses a control that an axis of its name would override in every cell.
    pub(super) fn check_control_names(&self) -> Result<()> {
        let namesake = |knob: &'_ Knob| {
            let axis = self.axes.iter().find(|axis| axis.name == knob.axis.name)?;
            let fault = Diagnostic::meaning(&knob.axis.span, format!("`{}` is both a control and an axis", axis.name));
            Some(
                fault
                    .labelled(&axis.span, "the axis")
                    .fix("keep one: a control has one value at a time, and an axis all of them"),
            )
        };
        self.knobs.iter().find_map(namesake).map_or(Ok(()), Err)
    }

    /// Refuses a slip in a value that no cell has yet, such as a misspelt word, before a reader comes upon it.
    pub(crate) fn check_other_values(&self) -> Result<()> {
        // What the author could not have seen must not stop a reader.
        if !self.changes().is_empty() {
            return Ok(());
        }
        for (control, knob) in self.knobs.iter().enumerate().filter(|(_, knob)| knob.is_written_out()) {
            for (value, label) in knob.axis.labels.iter().enumerate() {
                let blame =
                    |fault: Diagnostic| fault.note(format!("with the control `{}` at `{label}`", knob.axis.name));
                self.cell_if(0, control, value).map_err(blame)?;
            }
        }
        Ok(())
    }

    /// The name of each control, and the places of the values that it does not stand at.
    pub(crate) fn other_values(&self) -> impl Iterator<Item = (&str, Vec<usize>)> {
        let others = |knob: &Knob| (0..knob.axis.cases.len()).filter(|&value| value != knob.chosen).collect();
        self.knobs.iter().map(move |knob| (knob.axis.name.as_str(), others(knob)))
    }

    /// The cell at `index`, as it would be with one control at another value.
    pub(crate) fn cell_if(&self, index: usize, control: usize, value: usize) -> Result<Cell<'_>> {
        let mut set = Vec::from_iter(self.knobs.iter().map(Knob::case));
        set[control] = &self.knobs[control].axis.cases[value];
        let selection = self.selection(&self.cases_of(index));
        self.merge_with(selection.labels(), set, selection.chosen.iter().map(|selected| selected.case).collect())
    }
}
