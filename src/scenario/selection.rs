//! The cases that make up a cell, and what it has in common with cells that differ from it only in their numbers.

use num_rational::Rational64;

use super::{Axis, Cell, Scenario, attributes::AttributeValue, case::Case};
use crate::{
    diagnostic::Result,
    syntax::{Blank, Expr, ExprKind, Word},
};

/// The tops of the bands of numbers that share a blank. They are narrow, since a side has room for the highest.
const BANDS: [i64; 5] = [1, 12, 64, 256, 1000];

/// One case of one axis, listed or not.
pub(super) struct Selected<'a> {
    pub axis: &'a Axis,
    pub label: &'a str,
    pub case: &'a Case,
}

/// A cell that has not been merged yet.
pub struct Selection<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) chosen: Vec<Selected<'a>>,
}

/// The same for two cells just when they are the same with blanks for their numbers.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Shape(Vec<(String, Part)>);

#[derive(Debug, PartialEq, Eq, Hash)]
enum Part {
    Label(String),
    Blank(Blank),
}

impl Scenario {
    /// The cell that has the given case of each axis.
    pub(crate) fn selection(&self, cases: &[usize]) -> Selection<'_> {
        let chosen = self.axes.iter().zip(cases);
        let chosen = chosen.map(|(axis, &case)| Selected { axis, label: &axis.labels[case], case: &axis.cases[case] });
        Selection { scenario: self, chosen: chosen.collect() }
    }
}

impl<'a> Selection<'a> {
    pub fn labels(&self) -> Vec<&'a str> {
        self.chosen.iter().map(|selected| selected.label).collect()
    }

    pub fn cell(&self) -> Result<Cell<'a>> {
        self.scenario.merge(self.labels(), self.chosen.iter().map(|selected| selected.case).collect())
    }

    pub fn shape(&self) -> Shape {
        let part = |(Selected { axis, label, .. }, blank): (&Selected, Option<(Blank, _)>)| {
            (axis.name.clone(), blank.map_or_else(|| Part::Label((*label).into()), |(blank, _)| Part::Blank(blank)))
        };
        Shape(self.chosen.iter().zip(self.blanks()).map(part).collect())
    }

    /// What goes in each blank, by its place.
    pub fn numbers(&self) -> Vec<i64> {
        self.blanks().map(|blank| blank.map_or(0, |(_, number)| number)).collect()
    }

    /// Gives `read` the cell with blanks for its numbers.
    pub fn with_blanks<T>(&self, read: impl FnOnce(&Cell) -> Result<T>) -> Result<T> {
        let blanked = |(Selected { axis, .. }, blank): (&Selected, Option<(Blank, _)>)| {
            let (target, (blank, _)) = axis.target.as_ref().zip(blank)?;
            let expr = Ok(Expr { kind: ExprKind::Blank(blank), span: axis.span.clone() });
            Some(target.case(AttributeValue { word: Word::new(""), expr, span: axis.span.clone() }, None))
        };
        let blanked = self.chosen.iter().zip(self.blanks()).map(blanked).map(Option::transpose);
        let blanked = blanked.collect::<Result<Vec<_>>>()?;
        let cases =
            self.chosen.iter().zip(&blanked).map(|(selected, blanked)| blanked.as_ref().unwrap_or(selected.case));
        read(&self.scenario.merge(self.labels(), cases.collect())?)
    }

    fn blanks(&self) -> impl Iterator<Item = Option<(Blank, i64)>> {
        self.chosen.iter().enumerate().map(|(place, selected)| blank_for(place, selected.case.number?))
    }
}

/// The blank that takes `number`, if it is in a band or is 1 over one that is, and what goes in it.
fn blank_for(place: usize, number: Rational64) -> Option<(Blank, i64)> {
    let is_divisor = !number.is_integer();
    let whole = Some(if is_divisor { number.recip() } else { number }).filter(Rational64::is_integer)?.to_integer();
    let band = BANDS.windows(2).find(|band| (band[0]..=band[1]).contains(&whole))?;
    let low = if band[0] == 1 && !is_divisor { 1 } else { band[0] + 1 };
    Some((Blank { place, low, high: band[1], is_divisor }, whole))
}
