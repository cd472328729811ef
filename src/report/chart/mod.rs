//! Charts. Text is measured and everything placed here; plotters writes the SVG, and resvg turns that into the PNG.
//!
//! A chart is laid out from its width inwards, and the plots take what height is left. If a chosen size leaves them
//! too little, the chart is laid out larger and shown reduced, so text may get small but never collides.

mod arrange;
mod bars;
mod canvas;
mod captions;
mod content;
mod geometry;
mod heatmap;
mod legend;
mod lines;
mod panels;
mod plot;
#[cfg(feature = "png")]
mod raster;
mod ruler;
mod scale;
mod text;
mod theme;

use bars::Bars;
use canvas::{Anchor, Canvas};
use captions::Captions;
use content::ChartContent;
use geometry::Rect;
use heatmap::Heatmap;
use legend::Swatch;
use lines::Lines;
use panels::Panels;
use plot::{Plot, reference_stroke};
use serde::{Deserialize, Serialize};
use text::Font;

use super::{About, File};
use crate::{
    derived::Figures,
    diagnostic::Result,
    presentation::{ChartKind, ChartPlan},
};

const DEFAULT_WIDTH: u32 = 720;
/// A chart that would be taller is reduced to this.
const TALLEST: f64 = 6000.0;
const MARGIN: f64 = 20.0;

/// A finished chart.
#[derive(Serialize, Deserialize)]
pub struct Drawing {
    pub name: String,
    /// It is saved as a file of its own.
    #[serde(skip)]
    pub svg: String,
    /// As displayed.
    pub size: [u32; 2],
    pub alt: String,
}

impl Drawing {
    /// The endings of the formats that it comes in.
    pub const FORMATS: &[&str] = if cfg!(feature = "png") { &["png", "svg"] } else { &["svg"] };

    /// Its file in one of those formats.
    pub fn file(&self, format: &str) -> File {
        let bytes = match format {
            #[cfg(feature = "png")]
            "png" => raster::png(&self.svg, self.size),
            _ => self.svg.clone().into_bytes(),
        };
        File::new(&self.name, format, bytes)
    }
}

pub fn draw(figures: &Figures, plan: &ChartPlan, about: &About) -> Result<Drawing> {
    let content = ChartContent::new(figures, plan)?;
    let captions = Captions::new(&content, &plan.wording, about);
    let (width, height) =
        plan.look.size.map_or((DEFAULT_WIDTH, None), |[width, height]| (width, Some(f64::from(height))));
    let mut enlargement = 1.0;
    let (canvas, extent) = loop {
        let width = f64::from(width) * enlargement;
        match lay_out(&content, &captions, width, height.map(|height| height * enlargement)) {
            Some((canvas, height)) => break (canvas, (width, height)),
            None => enlargement *= 1.1,
        }
    };
    let reduction = enlargement.max(extent.1 / TALLEST);
    let size = [extent.0, extent.1].map(|length| (length / reduction).round() as u32);
    Ok(Drawing { name: plan.name.clone(), svg: canvas.svg(extent, size, &captions.alt), size, alt: captions.alt })
}

/// The chart and its height; `None` if it does not fit the size given.
fn lay_out(content: &ChartContent, captions: &Captions, width: f64, height: Option<f64>) -> Option<(Canvas, f64)> {
    let (inner, palette) = (width - 2.0 * MARGIN, content.palette);
    let (plot, [side_label, bottom_label], has_figures_below) = choose_plot(content, captions, inner);
    let panels = Panels::new(content, &*plot, has_figures_below, inner);
    let mut canvas = Canvas::new(palette);

    let mut top = MARGIN - 4.0;
    for (text, font, colour) in [
        (&captions.title, Font::TITLE, palette.ink),
        (&captions.subtitles[usize::from(has_figures_below)], Font::SUBTITLE, palette.soft),
    ] {
        let lines = font.wrap(text, inner, 4);
        canvas.paragraph(&lines, (MARGIN, top), Anchor::Start, font, colour);
        top += lines.len() as f64 * font.leading() + if lines.is_empty() { 0.0 } else { 4.0 };
    }
    let mut legend = plot.legend(inner);
    if !captions.reference.is_empty() && content.kind != ChartKind::Heatmap {
        legend.add(Swatch::Line(reference_stroke(palette), None), &captions.reference, inner);
    }
    legend.draw(&mut canvas, (MARGIN, top + 6.0));
    top += legend.height() + if legend.height() > 0.0 { 14.0 } else { 10.0 };
    let side_label = Font::LABEL.wrap(side_label, inner, 2);
    canvas.paragraph(&side_label, (MARGIN, top), Anchor::Start, Font::LABEL, palette.soft);
    top += side_label.len() as f64 * Font::LABEL.leading() + if content.panels.len() > 1 { 10.0 } else { 4.0 };

    let bottom_label = Font::LABEL.wrap(bottom_label, 2.0 * panels.middle().min(inner - panels.middle()), 2);
    let foot = Font::SMALL.wrap(&captions.foot, inner, 8);
    let block = |lines: &[String], font: Font, gap: f64| {
        if lines.is_empty() { 0.0 } else { gap + lines.len() as f64 * font.leading() }
    };
    let (label_height, foot_height) = (block(&bottom_label, Font::LABEL, 6.0), block(&foot, Font::SMALL, 12.0));
    let below = label_height + foot_height + MARGIN - 6.0;
    let [least, best] = panels.heights();
    let height = height.unwrap_or((top + best + below).ceil());
    let bottom = height - below;
    if bottom - top < least - 0.01 || !panels.has_room() {
        return None;
    }
    panels.draw(&mut canvas, Rect { left: MARGIN, top, right: width - MARGIN, bottom });
    let middle = (MARGIN + panels.middle(), bottom + 6.0);
    canvas.paragraph(&bottom_label, middle, Anchor::Middle, Font::LABEL, palette.soft);
    canvas.paragraph(&foot, (MARGIN, bottom + label_height + 12.0), Anchor::Start, Font::SMALL, palette.soft);
    Some((canvas, height))
}

/// The marks, the words for their left and bottom edges, and whether the bottom edge is the scale of figures.
fn choose_plot<'a>(
    content: &'a ChartContent<'a>,
    captions: &'a Captions,
    width: f64,
) -> (Box<dyn Plot + 'a>, [&'a str; 2], bool) {
    let Captions { x_label, quantity, rows_label, .. } = captions;
    match content.kind {
        ChartKind::Line => (Box::new(Lines::new(content, width)), [quantity, x_label], false),
        ChartKind::Heatmap => (Box::new(Heatmap { content, quantity }), [rows_label, x_label], false),
        ChartKind::Bar | ChartKind::Stacked => {
            let bars = Bars::new(content, width / panels::columns(content.panels.len(), width) as f64 - 45.0);
            let is_horizontal = bars.is_horizontal;
            (Box::new(bars), if is_horizontal { [x_label, quantity] } else { [quantity, x_label] }, is_horizontal)
        }
    }
}
