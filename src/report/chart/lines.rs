//! Lines, named at their ends where there is room and otherwise in a legend.

use super::{
    canvas::{Anchor, Canvas, Pen, Stroke},
    content::{ChartContent, Panel},
    geometry::{Point, Rect},
    legend::{Legend, Swatch},
    plot::{Plot, PlotArea, upright_height},
    ruler::Ruler,
    text::Font,
    theme::Colour,
};
use crate::derived::Amount;

/// Past this many points a line has no markers, and past this many in a panel, no labels unless they are asked for.
const MOST_MARKED: usize = 24;
/// From the plot to the names at the lines' ends.
const NAME_GAP: f64 = 22.0;

pub struct Lines<'a> {
    content: &'a ChartContent<'a>,
    /// Each `x` from left to right, and its place.
    places: Vec<(usize, f64)>,
    /// The lines of each series' name; empty if there is a legend instead.
    names: Vec<Vec<String>>,
}

impl<'a> Lines<'a> {
    pub fn new(content: &'a ChartContent<'a>, width: f64) -> Self {
        let mut places: Vec<_> = Ruler::spaced(&content.x).places().into_iter().enumerate().collect();
        places.sort_by(|a, b| a.1.total_cmp(&b.1));
        let wrap =
            |entry| Font::LABEL.wrap_whole(&content.series.named(entry), width * 0.22).filter(|lines| lines.len() <= 2);
        let names = content.series.entries.iter().map(wrap).collect::<Option<_>>().unwrap_or_default();
        let mut lines = Self { content, places, names };
        // Names that would have to move far from their lines, as where lines converge, are clearer in a legend.
        let trial = Rect { bottom: upright_height(width), ..Rect::default() };
        let is_clear = |ends: Vec<(usize, f64, f64)>| ends.iter().all(|(_, end, place)| (end - place).abs() < 24.0);
        if content.panels.len() > 1
            || content.series.len() < 2
            || !lines.name_places(&content.panels[0], trial).is_some_and(is_clear)
        {
            lines.names.clear();
        }
        lines
    }

    /// How many points apart markers are. A crowded line has a few, and only where its colour may not be enough.
    fn marker_spacing(&self) -> Option<usize> {
        let hues = if self.content.palette.has_hues() { 6 } else { 2 };
        match self.places.len() * self.content.panels.len().min(2) {
            ..=MOST_MARKED => Some(1),
            _ => (self.content.series.len() > hues).then(|| self.places.len().div_ceil(5)),
        }
    }

    fn pen(&self, series: usize) -> Pen {
        const DASHES: [Option<[f64; 2]>; 3] = [None, Some([9.0, 4.0]), Some([3.0, 3.0])];
        let dashes = if self.content.palette.has_hues() { None } else { DASHES[series / 2 % DASHES.len()] };
        let width = if self.content.series.len() > 6 { 1.75 } else { 2.25 };
        Pen { stroke: Stroke { colour: self.content.colours[series], width, dashes }, shape: series }
    }

    /// The unbroken runs of a series: how far along each figure is, and the figure.
    fn runs(&self, row: &[Option<Amount>], field: PlotArea) -> Vec<Vec<(f64, Amount)>> {
        let figure = |&(x, place): &(usize, f64)| {
            row[x].filter(|it| field.scale.has(it.value)).map(|it| (place * field.length(), it))
        };
        let figures: Vec<_> = self.places.iter().map(figure).collect();
        figures
            .split(Option::is_none)
            .filter(|run| !run.is_empty())
            .map(|run| run.iter().flatten().copied().collect())
            .collect()
    }

    fn name_height(&self, series: usize) -> f64 {
        self.names[series].len() as f64 * Font::LABEL.leading() + 1.0
    }

    /// Each series, the height at which its line ends, and the nearest at which its name is clear of the others.
    fn name_places(&self, panel: &Panel, plot: Rect) -> Option<Vec<(usize, f64, f64)>> {
        let last = self.places.last().filter(|_| !self.names.is_empty())?.0;
        let end = |series: usize| {
            let value = panel.values[series][last].filter(|it| panel.scale.has(it.value))?;
            let end = plot.down(1.0 - panel.scale.share(value.value));
            Some((series, end, end))
        };
        let mut ends: Vec<_> = (0..self.names.len()).map(end).collect::<Option<_>>()?;
        ends.sort_by(|a, b| a.1.total_cmp(&b.1));
        let spacing = |a: usize, b: usize| (self.name_height(a) + self.name_height(b)) / 2.0;
        // Pushing down from the top and up from the bottom each clears the names, so the mean of the two does too.
        let mut pushed = [ends.clone(), ends.iter().rev().copied().collect()];
        for (ends, way) in pushed.iter_mut().zip([1.0, -1.0]) {
            for next in 1..ends.len() {
                let least = way * ends[next - 1].2 + spacing(ends[next - 1].0, ends[next].0);
                ends[next].2 = way * (way * ends[next].2).max(least);
            }
        }
        let (mut above, mut below) = (0.0, (0..ends.len()).map(|series| self.name_height(series)).sum::<f64>());
        for (end, (down, up)) in ends.iter_mut().zip(pushed[0].iter().zip(pushed[1].iter().rev())) {
            let half = self.name_height(end.0) / 2.0;
            end.2 = ((down.2 + up.2) / 2.0).max(plot.top - 8.0 + above + half).min(plot.bottom + 6.0 - below + half);
            (above, below) = (above + 2.0 * half, below - 2.0 * half);
        }
        Some(ends)
    }

    fn draw_names(&self, canvas: &mut Canvas, panel: &Panel, plot: Rect) {
        let start = plot.across(self.places[self.places.len() - 1].1);
        for (series, end, place) in self.name_places(panel, plot).into_iter().flatten() {
            let (pen, key) = (self.pen(series), (plot.right + NAME_GAP - 9.0, place));
            canvas.line(
                vec![(start, end), (start.max(plot.right - 12.0), end), key],
                Stroke::solid(pen.stroke.colour, 0.5),
            );
            pen.mark(canvas, key);
            let top = place - self.name_height(series) / 2.0;
            canvas.paragraph(
                &self.names[series],
                (plot.right + NAME_GAP, top),
                Anchor::Start,
                Font::LABEL,
                canvas.palette.ink,
            );
        }
    }

    /// Puts each figure above or below its point, clear of every line and label.
    fn draw_labels(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, runs: &[(usize, Vec<(f64, Amount)>)]) {
        let (font, is_wanted) = (Font::SMALL, self.content.look.value_labels);
        let count: usize = runs.iter().map(|(_, run)| run.len()).sum();
        if !is_wanted.unwrap_or(count <= MOST_MARKED && self.content.panels.len() == 1) || count > 50 * MOST_MARKED {
            return;
        }
        let paths: Vec<Vec<_>> =
            runs.iter().map(|(_, run)| run.iter().map(|(along, it)| field.point(*along, it.value)).collect()).collect();
        let mut taken: Vec<_> = paths.iter().flatten().map(|&point| Rect::around(point, 7.0, 7.0)).collect();
        let (room, mut labels) = (field.plot.grown(2.0, 0.0), Vec::new());
        let room = Rect { top: room.top - self.margins(panel).top, ..room };
        for (&(_, value), &(x, y)) in runs.iter().flat_map(|(_, run)| run).zip(paths.iter().flatten()) {
            let text = self.content.figure(panel, value, true);
            let (width, aside) = (font.width(&text), font.width(&text) / 2.0 + 2.0);
            let shifts = [(0.0, -12.0), (0.0, 12.0), (-aside, -11.0), (aside, -11.0), (aside, 11.0), (-aside, 11.0)];
            let is_clear = |rect: &Rect| {
                let is_crossed = paths
                    .iter()
                    .flat_map(|path| path.windows(2))
                    .any(|pair| rect.grown(1.0, 1.0).is_crossed_by(pair[0], pair[1]));
                room.holds(*rect) && !is_crossed && !taken.iter().any(|other| other.overlaps(rect.grown(2.0, 1.0)))
            };
            match shifts
                .map(|(right, down)| Rect::around((x + right, y + down), width, font.size * 0.9))
                .into_iter()
                .find(is_clear)
            {
                Some(rect) => {
                    taken.push(rect);
                    labels.push((text, rect));
                }
                None if is_wanted.is_none() => return,
                None => {}
            }
        }
        labels.iter().for_each(|(text, rect)| canvas.label(text, *rect, font, canvas.palette.ink));
    }
}

/// Shades a run's intervals, if they are wide enough to see.
fn draw_band(canvas: &mut Canvas, field: PlotArea, run: &[(f64, Amount)], colour: Colour) {
    if !run.iter().any(|(_, value)| field.shows_doubt(value)) {
        return;
    }
    if let [(along, value)] = run {
        return field.draw_whisker(canvas, *along, 12.0, value.bounds());
    }
    let edge = |end: usize| run.iter().map(move |(along, value)| field.point(*along, value.bounds()[end]));
    canvas.area(edge(1).chain(edge(0).rev()).collect(), colour, 0.2);
}

impl Plot for Lines<'_> {
    fn rulers(&self, panel: &Panel) -> [Ruler; 2] {
        [Ruler::figures(&panel.scale, true), Ruler::spaced(&self.content.x)]
    }

    fn margins(&self, _: &Panel) -> Rect {
        let names = self.names.iter().flatten().map(|line| Font::LABEL.width(line) + NAME_GAP);
        Rect {
            top: if self.content.panels.len() == 1 { 17.0 } else { 11.0 },
            right: names.fold(0.0, f64::max),
            ..Rect::default()
        }
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        [
            (0..self.names.len()).map(|series| self.name_height(series)).sum::<f64>().max(80.0),
            upright_height(width) * 1.1,
        ]
    }

    fn legend(&self, width: f64) -> Legend {
        if !self.names.is_empty() {
            return Legend::default();
        }
        Legend::series(self.content, width, |series| {
            Swatch::Line(self.pen(series).stroke, self.marker_spacing().map(|_| self.pen(series)))
        })
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, plot: Rect) {
        let field = PlotArea { plot, scale: &panel.scale, is_horizontal: false };
        let rows = panel.values.iter().enumerate();
        let runs: Vec<_> =
            rows.flat_map(|(series, row)| self.runs(row, field).into_iter().map(move |run| (series, run))).collect();
        field.draw_rules(canvas);
        field.draw_zero(canvas);
        field.reference(self.content, panel).into_iter().for_each(|(ends, stroke)| canvas.rule(ends, stroke));
        runs.iter().for_each(|(series, run)| draw_band(canvas, field, run, self.content.colours[*series]));
        self.draw_names(canvas, panel, plot);
        let points = |run: &[(f64, Amount)]| {
            run.iter().map(|(along, value)| field.point(*along, value.value)).collect::<Vec<_>>()
        };
        for (place, (series, run)) in runs.iter().enumerate().filter(|(_, (_, run))| run.len() > 1) {
            // A line that later ones would hide is drawn wider, so that it shows at their edges.
            let (path, stroke) = (points(run), self.pen(*series).stroke);
            let is_hidden_by = |other: &[Point]| {
                other.len() == path.len() && other.iter().zip(&path).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1.5)
            };
            let hiders = runs[place + 1..].iter().filter(|(_, other)| is_hidden_by(&points(other))).count().min(3);
            canvas.line(path, Stroke { width: stroke.width + 3.0 * hiders as f64, ..stroke });
        }
        for (series, run) in &runs {
            let Some(spacing) = (run.len() == 1).then_some(1).or(self.marker_spacing()) else { continue };
            let marked = points(run).into_iter().skip(series * spacing / panel.values.len()).step_by(spacing);
            marked.for_each(|point| self.pen(*series).mark(canvas, point));
        }
        self.draw_labels(canvas, panel, field, &runs);
    }
}
