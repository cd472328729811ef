//! How each mark looks: whether it is highlighted or muted, its place in its group, and its colour, shape and type.

use super::{ChartContent, Panel};
use crate::{
    presentation::ChartKind,
    report::{
        chart::ink::{canvas::Marker, space::Label, text::Font, theme::Colour},
        grid::Band,
    },
};

impl ChartContent<'_> {
    /// Whether something else is highlighted.
    pub fn is_muted(&self, panel: &Panel, at: [usize; 2]) -> bool {
        self.highlight.as_ref().is_some_and(|chosen| !chosen.has(self.index(panel, at)))
    }

    /// Whether a figure is highlighted, and not merely as one of a whole series.
    pub fn is_singled_out(&self, panel: &Panel, at: [usize; 2]) -> bool {
        self.is_stressed(&self.x, at[1]) && !self.is_muted(panel, at)
    }

    /// Whether the highlight names an entry of a band.
    pub fn is_stressed(&self, band: &Band, place: usize) -> bool {
        self.highlight.as_ref().and_then(|chosen| chosen.has_entry(band, &band.entries[place])) == Some(true)
    }

    /// Whether it names others of that band instead.
    pub fn is_passed_over(&self, band: &Band, place: usize) -> bool {
        self.highlight.as_ref().and_then(|chosen| chosen.has_entry(band, &band.entries[place])) == Some(false)
    }

    /// The colour of a bar or a point.
    pub fn colour(&self, panel: &Panel, at: [usize; 2]) -> Colour {
        let own = self.colours.of_cases.as_ref().map_or(self.colours.of_series[at[0]], |colours| colours[at[1]]);
        match self.is_muted(panel, at) && !self.is_passed_over(&self.series, at[0]) {
            true if self.series.len() == 1 => self.palette.muted,
            // A faded grey would be another series' grey; bold type is left to mark the highlight.
            true if self.palette.has_hues() => self.palette.faded(own),
            _ => own,
        }
    }

    /// Which kind a series is of, where they are related; otherwise all are of the first.
    pub fn kind_of(&self, series: usize) -> usize {
        self.colours.kin.as_ref().map_or(0, |kin| kin[series][0])
    }

    /// How many bars or lines of dots a series stands from the first in its group. Related series stand apart by kind.
    pub fn place_in_group(&self, series: usize) -> f64 {
        match self.kind {
            ChartKind::Stacked => 0.0,
            ChartKind::Bar => series as f64 + 0.25 * self.kind_of(series) as f64,
            _ => self.kind_of(series) as f64,
        }
    }

    /// The breadth of a group, in the same units.
    pub fn abreast(&self) -> f64 {
        self.place_in_group(self.series.len() - 1) + 1.0
    }

    /// The shape of a series' points. They differ where a few colours are not enough.
    pub fn marker(&self, series: usize) -> Marker {
        let is_plain = self.series.len() <= 3 || (self.colours.kin.is_some() && self.kind != ChartKind::Scatter);
        Marker::Series(if self.palette.has_hues() && is_plain { 0 } else { series })
    }

    /// Words about one figure, in type that is as loud as its mark.
    pub fn styled(&self, text: String, panel: &Panel, at: [usize; 2]) -> Label {
        let is_muted = self.is_muted(panel, at);
        let font = Font::SMALL.bold_if(self.highlight.is_some() && !is_muted);
        Label::new(text, font, if is_muted { self.palette.soft } else { self.palette.ink })
    }
}
