//! The figures along the foot of a scatter.

use super::scale::{Scale, extent};
use crate::{
    derived::Amount,
    diagnostic::{Diagnostic, Result},
    presentation::{self, Against, AgainstSource, Dimension},
    report::{
        chart::ink::text::raised,
        grid::{Grid, Purpose},
        notation::{Medium, Notation},
    },
};

pub struct Across<'a> {
    pub title: String,
    /// `None` for numbers that are no results.
    pub grid: Option<Grid<'a>>,
    pub notation: Notation,
    /// One for each figure of the chart's own grid.
    values: Vec<Option<Amount>>,
    pub scale: Scale,
    pub has_diagonal: bool,
}

impl<'a> Across<'a> {
    pub fn new(own: &Grid<'a>, against: &'a Against) -> Result<Self> {
        let indexes = 0..own.values.len();
        let (grid, values): (_, Vec<_>) = match &against.source {
            AgainstSource::Numbers(axis, numbers) => {
                let (facet, cases) = (own.facet(Dimension::Axis(*axis)), &own.view.cases[*axis]);
                (None, indexes.map(|index| numbers[cases[facet.place_of(index)]].map(Amount::exact)).collect())
            }
            AgainstSource::Figures(view) => {
                let other = Grid::new(own.figures, view, Purpose::Scale)?;
                let values = matching(own, &other, against)?;
                (Some(other), values)
            }
        };
        let notation = grid.as_ref().map_or(Notation::PLAIN, |grid| Notation::for_grid(grid, Medium::Chart)[0]);
        let mut reached: Vec<_> =
            values.iter().flatten().flat_map(|it| it.bounds()).filter(|it| it.is_finite()).collect();
        let scale = if against.scale == presentation::Scale::Log && reached.iter().any(|&value| value > 0.0) {
            reached.retain(|&value| value > 0.0);
            Scale::log(extent(&reached), 7, &notation)
        } else {
            Scale::linear(extent(&reached), 6, &notation)
        };
        Ok(Self { title: raised(&against.title), grid, notation, values, scale, has_diagonal: against.has_diagonal })
    }

    /// The figure that goes with the one at a place in the chart's grid, if it can be drawn.
    pub fn at(&self, index: usize) -> Option<Amount> {
        self.values[index].filter(|it| self.scale.has(it.value))
    }
}

/// For each figure of `own`, that of `other` in the same cases. It must not depend on an axis that `own` lacks.
fn matching(own: &Grid, other: &Grid, against: &Against) -> Result<Vec<Option<Amount>>> {
    let mut offsets = vec![Some(0); own.values.len()];
    for facet in &other.facets {
        let Dimension::Axis(axis) = facet.dimension else { continue };
        if own.view.cases[axis].is_empty() {
            let differs = |index: usize| match (
                other.values[index],
                other.values[index - facet.place_of(index) * facet.stride],
            ) {
                // Among many estimates of one figure, some intervals fail to meet by luck.
                (Some(a), Some(b)) => a.differs_from(b) && (a.value - b.value).abs() > 2.0 * (a.margin() + b.margin()),
                (a, b) => a.is_some() != b.is_some(),
            };
            if (0..other.values.len()).any(differs) {
                let name = &own.figures.results.outline.axes[axis].name;
                let cause = format!("this changes with `{name}`, so it has no one figure to go with each point");
                return Err(Diagnostic::meaning(&against.span, cause).fix("choose a measure or column that does not"));
            }
            continue;
        }
        let places: rustc_hash::FxHashMap<_, _> =
            other.view.cases[axis].iter().enumerate().map(|(place, case)| (case, place)).collect();
        let own_facet = own.facet(facet.dimension);
        for (index, offset) in offsets.iter_mut().enumerate() {
            let place = places.get(&own.view.cases[axis][own_facet.place_of(index)]);
            *offset = offset.zip(place).map(|(offset, place)| offset + place * facet.stride);
        }
    }
    Ok(offsets.into_iter().map(|offset| other.values[offset?]).collect())
}
