//! One control: the values that it offers, and the one that it stands at.

use num_traits::CheckedSub;
use serde::Serialize;

use crate::{
    diagnostic::{Diagnostic, Kind, Result, listed},
    presentation::{find, title_of},
    results::Change,
    scenario::{Axis, case::Case},
    statistics::to_float,
    syntax::{count, label_number},
};

/// The spellings of each answer to a yes-or-no control, the usual one first.
const ANSWERS: [[&str; 3]; 2] = [["yes", "true", "on"], ["no", "false", "off"]];

/// Something that an analysis lets its reader change.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Control {
    /// What [`Scenario::load_with`](crate::Scenario::load_with) and `--set` call it.
    pub name: String,
    /// The words for a reader.
    pub label: String,
    /// The value that it stands at.
    pub value: String,
    /// The value that the analysis was written for.
    pub default: String,
    #[serde(flatten)]
    pub kind: ControlKind,
}

/// The values that a [`Control`] offers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ControlKind {
    /// `min`, and each further `step` up to `max`.
    Number { min: f64, max: f64, step: f64 },
    /// Words, a table's rows, labelled cases, or any other list.
    Choice { options: Vec<String> },
    /// `yes` and `no`.
    YesNo,
}

/// A control as a scenario keeps it.
#[derive(Debug)]
pub(in crate::scenario) struct Knob {
    /// Its labels are its values as a reader gives them.
    pub axis: Axis,
    pub label: String,
    form: Form,
    default: usize,
    pub chosen: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Range,
    List,
    YesNo,
}

impl Knob {
    pub(super) fn new(mut axis: Axis, label: Option<&str>, is_range: bool) -> Self {
        let is_yes_no =
            axis.target.is_some() && [["true", "false"], ["false", "true"]].iter().any(|it| axis.labels == it);
        for label in axis.labels.iter_mut().filter(|_| axis.target.is_some()) {
            *label = if is_yes_no { answer(label) } else { unquoted(label) }.into();
        }
        let label = label.map(str::trim).filter(|label| !label.is_empty());
        let label = label.map_or_else(|| title_of(&axis.name), Into::into);
        let form = match (is_range, is_yes_no) {
            (true, _) => Form::Range,
            (_, true) => Form::YesNo,
            _ => Form::List,
        };
        Self { axis, label, form, default: 0, chosen: 0 }
    }

    pub(super) fn start_at(&mut self, place: usize) {
        (self.default, self.chosen) = (place, place);
    }

    pub fn case(&self) -> &Case {
        &self.axis.cases[self.chosen]
    }

    /// Whether the author wrote out each of its values, so that any may be a slip.
    pub fn is_written_out(&self) -> bool {
        self.form != Form::Range && self.axis.rows.is_none()
    }

    /// The place of the value that `typed` spells.
    pub fn place_of(&self, typed: &str) -> Result<usize> {
        let Axis { name, labels, .. } = &self.axis;
        let meant = if self.form == Form::YesNo { answer(typed) } else { unquoted(typed) };
        let grouped = || find(&count(typed)?.to_string(), labels);
        find(typed, labels).or_else(|| find(meant, labels)).or_else(grouped).ok_or_else(|| {
            let fault = Diagnostic::new(Kind::Meaning, format!("the control `{name}` does not offer `{typed}`"));
            let offered = labels.iter().map(String::as_str);
            match self.kind() {
                ControlKind::Number { min, max, step } => {
                    fault.fix(format!("it takes numbers from {min} to {max}, in steps of {step}"))
                }
                // Every small number is one slip away from every other.
                _ if label_number(typed).is_some() => fault.fix(format!("it offers {}", listed(offered))),
                _ => fault.offer(typed, "it offers", offered),
            }
        })
    }

    /// Its first value, as TOML.
    pub(super) fn example(&self) -> String {
        match (&self.axis.labels[0], self.form) {
            (_, Form::YesNo) => "false".into(),
            (first, _) if self.axis.cases[0].number.is_some() => first.clone(),
            (first, _) => format!("{first:?}"),
        }
    }

    /// Drops the rows of its table that are not `kept`.
    pub fn keep(&mut self, kept: &[bool]) -> Result<()> {
        let Axis { name, labels, cases, span, .. } = &mut self.axis;
        if !kept[self.default] {
            let cause = format!("the control `{name}` starts at `{}`, a row that it leaves out", labels[self.default]);
            return Err(Diagnostic::meaning(span, cause).fix("start it at another row"));
        }
        let all = std::mem::take(labels).into_iter().zip(std::mem::take(cases));
        (*labels, *cases) = all.zip(kept).filter_map(|(row, &is_kept)| is_kept.then_some(row)).unzip();
        self.start_at(kept[..self.default].iter().filter(|&&is_kept| is_kept).count());
        Ok(())
    }

    pub fn control(&self) -> Control {
        let Change { name, label, value, default } = self.standing();
        Control { name, label, value, default, kind: self.kind() }
    }

    pub fn change(&self) -> Option<Change> {
        (self.chosen != self.default).then(|| self.standing())
    }

    fn standing(&self) -> Change {
        let [value, default] = [self.chosen, self.default].map(|place| self.axis.labels[place].clone());
        Change { name: self.axis.name.clone(), label: self.label.clone(), value, default }
    }

    fn kind(&self) -> ControlKind {
        let cases = &self.axis.cases;
        match (self.form, [0, 1, cases.len() - 1].map(|place| cases.get(place)?.number)) {
            (Form::Range, [Some(first), Some(second), Some(last)]) => {
                let step = second.checked_sub(&first).map_or_else(|| to_float(second) - to_float(first), to_float);
                ControlKind::Number { min: to_float(first.min(last)), max: to_float(first.max(last)), step: step.abs() }
            }
            (Form::YesNo, _) => ControlKind::YesNo,
            _ => ControlKind::Choice { options: self.axis.labels.clone() },
        }
    }
}

/// `yes` or `no`, if `typed` means either.
fn answer(typed: &str) -> &str {
    ANSWERS.iter().find(|spellings| find(typed, &spellings[..]).is_some()).map_or(typed, |spellings| spellings[0])
}

/// A word without the quotes that it has in an expression.
fn unquoted(text: &str) -> &str {
    let inside = text.trim().strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    inside.filter(|word| !word.contains('\'')).unwrap_or(text)
}
