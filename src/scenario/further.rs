//! Cases that no axis lists, which break-evens run.

use num_rational::Rational64;

use super::{
    Axis, Scenario,
    axes::Varied,
    case::Case,
    selection::{Selected, Selection},
    values::literal,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, Span},
    limits,
    presentation::{Along, axis_called},
    syntax::decimal,
};

/// A case that is made as if its number had been listed on an axis.
#[derive(Debug)]
pub struct FurtherCase<'a> {
    pub(crate) axis: &'a Axis,
    /// The place of the axis whose case it replaces. With none, it comes after them all.
    place: Option<usize>,
    pub(crate) label: String,
    case: Case,
}

impl Scenario {
    /// Gives each search something to vary. A name that has no value otherwise becomes an axis, with the search's first
    /// number as its one case, so that there are cells to compile and to explain.
    pub(super) fn with_searches(mut self) -> Result<Self> {
        let mut valueless: Option<Span> = None;
        for (along, first) in self.presentation.searches()? {
            let names: Vec<_> = self.axes.iter().map(|axis| axis.name.as_str()).collect();
            if let Some(axis) = axis_called(along.text(), &names) {
                self.axes[axis]
                    .target()
                    .map_err(|fault| fault.labelled(along.span(), "searched along here").fix("take out `between`"))?;
                continue;
            }
            let axis = searched_axis(&along, first)?;
            let is_defined = self.all_layers().flat_map(|layer| layer.roots()).any(|(name, _)| name == axis.name);
            if is_defined || axis.target()?.owner.is_some() {
                self.searched.push((along.text().into(), axis));
            } else if let Some(other) = valueless.replace(axis.span.clone()) {
                let cause = format!("`{}` has no value while another name is searched along", axis.name);
                return Err(Diagnostic::meaning(&axis.span, cause)
                    .labelled(&other, "this has none either")
                    .fix("give each of them a value under [define]"));
            } else {
                axis.check_name(&mut Default::default())?;
                self.axes.push(axis);
            }
        }
        Ok(self)
    }

    /// It fails if the axis has labelled cases, words or a table's rows, between which there is nothing.
    pub(crate) fn further_case(&self, along: &Along, number: f64) -> Result<FurtherCase<'_>> {
        let axis = match along {
            Along::Axis(axis) => &self.axes[*axis],
            Along::Name { name, .. } => {
                &self.searched.iter().find(|(own, _)| own == name).expect("each search has what it varies").1
            }
        };
        let (label, case) = numbered(axis.target()?, number, &axis.span)?;
        Ok(FurtherCase { axis, place: along.axis(), label, case })
    }

    /// The cell that has `further`, and the given case of each other axis.
    pub(crate) fn further_selection<'a>(&'a self, cases: &[usize], further: &'a FurtherCase) -> Selection<'a> {
        let (mut selection, FurtherCase { axis, label, case, .. }) = (self.selection(cases), further);
        match further.place {
            Some(place) => selection.chosen[place] = Selected { axis, label, case },
            None => selection.chosen.push(Selected { axis, label, case }),
        }
        selection
    }
}

impl Axis {
    fn target(&self) -> Result<&Varied> {
        self.target.as_ref().ok_or_else(|| {
            let cause = format!("`{}` is not a list or range of numbers, so a search cannot try others", self.name);
            Diagnostic::meaning(&self.span, cause)
        })
    }
}

fn searched_axis(along: &Excerpt, first: f64) -> Result<Axis> {
    let (target, span) = (Varied::named(None, along)?, along.span().clone());
    let (label, case) = numbered(&target, first, &span)?;
    let (name, labels, cases) = (target.name(), vec![label], vec![case]);
    Ok(Axis { name, labels, cases, rows: None, target: Some(target), values: None, span })
}

/// The case that gives `target` this number, after its label.
fn numbered(target: &Varied, number: f64, span: &Span) -> Result<(String, Case)> {
    let (label, under) = (number.to_string(), number.recip().round());
    // No decimal that a break-even tries is this long, so it is odds such as 1/3.
    let is_odds =
        (2.0..1e15).contains(&under) && under.recip() == number && label.len() > limits::SEARCH_DIGITS as usize + 2;
    let exact = if is_odds { Some(Rational64::new(1, under as i64)) } else { decimal(&label) };
    let number = exact.ok_or_else(|| Diagnostic::limit(span, format!("{label} has too many digits")))?;
    let label = if is_odds { number.to_string() } else { label };
    let (label, value) = literal(label, Some(number), span);
    Ok((label, target.case(value, None)?))
}
