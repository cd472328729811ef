//! Lines. They are named where they are, unless there are so many panels, or so little room, that a key serves better.

mod names;
mod strands;
mod words;

use self::{
    names::Ends,
    strands::{Run, Strand},
};
use crate::{
    arrange::Arrange,
    report::chart::{
        content::{ChartContent, Panel, captions::Captions},
        ink::{
            canvas::{Canvas, Marker, Stroke},
            geometry::Rect,
            space::{COMPASS, Label, Space},
            text::Font,
            theme::mix,
        },
        layout::{
            frame::{Frame, RING, draw_note, draw_ring},
            legend::{Legend, Swatch},
            plot::{Cell, Heads, NARROWEST, Plot, PlotArea, Room},
            ruler::Ruler,
        },
    },
};

/// Past this many points a line has no markers, and past this many in a chart, no figures unless they are asked for.
const MOST_MARKED: usize = 15;
/// How far towards the page a line fades that gives way, but must keep its hue.
const DIM: f64 = 0.4;

pub struct Lines<'a> {
    content: &'a ChartContent<'a>,
    frame: Frame<'a>,
    /// Each `x` from left to right, and its share of the width.
    places: Vec<(usize, f64)>,
    /// Of each panel.
    strands: Vec<Vec<Strand>>,
    naming: Naming,
}

#[derive(Clone, Copy, PartialEq)]
enum Naming {
    AtEnds(Ends),
    Along,
    /// The same in a taller plot, which has more room between its lines.
    AlongTaller,
    InKey,
}

/// The ways to draw a chart's lines, from the best.
pub fn ways<'a>(content: &'a ChartContent<'a>, room: Room) -> Vec<Lines<'a>> {
    let (panels, series) = (content.panels.len(), &content.series);
    let is_short = |width: f64| {
        series
            .entries
            .iter()
            .all(|it| Font::LABEL.wrap_whole(&series.named(it), width).is_some_and(|lines| lines.len() <= 2))
    };
    let [snug, loose] = if room.is_narrow { [0.2, 0.3] } else { [0.24, 0.27] }.map(|share| share * room.width);
    let near = Ends { gap: 15.0, width: snug, slack: 21.0 };
    let (gap, slack) = if room.is_narrow { (19.0, 45.0) } else { (24.0, 120.0) };
    let far = Ends { gap, width: loose, slack };
    let mut namings = match panels {
        _ if series.dimensions.is_empty() => vec![],
        1 if series.len() > 8 => vec![Naming::AtEnds(Ends { slack: f64::INFINITY, ..far })],
        1 if is_short(snug) => vec![Naming::AtEnds(near), Naming::Along, Naming::AlongTaller, Naming::AtEnds(far)],
        2..=4 if series.len() > 6 => vec![],
        1..=4 => vec![Naming::Along, Naming::AlongTaller, Naming::AtEnds(far)],
        _ => vec![],
    };
    let is_long = series.entries.iter().any(|it| names::stacked(&[series.named(it)], Font::LABEL, loose).len() > 3);
    namings.retain(|&naming| !is_long || naming != Naming::AtEnds(far));
    namings.push(Naming::InKey);
    namings.into_iter().map(|naming| Lines::new(content, naming)).collect()
}

impl<'a> Lines<'a> {
    fn new(content: &'a ChartContent<'a>, naming: Naming) -> Self {
        let ruler = Ruler::spaced(&content.x);
        let mut places: Vec<_> = ruler.places().into_iter().enumerate().collect();
        places.arrange_by(|a, b| a.1.total_cmp(&b.1));
        let order: Vec<_> = places.iter().map(|&(x, _)| x).collect();
        let strands = content.panels.iter().map(|panel| Strand::all(content, panel, &order)).collect();
        let mut lines = Self { content, frame: Frame::new(content, ruler, true), places, strands, naming };
        let names = lines.strands.iter().flatten().map(|it| lines.font(it).widest(&lines.end_name(it)));
        let right = if let Naming::AtEnds(ends) = naming { names.fold(0.0, f64::max) + ends.gap } else { RING + 1.0 };
        let margins = &mut lines.frame.margins;
        (margins.left, margins.right) = (margins.left.max(RING + 1.0), margins.right.max(right));
        margins.top = if naming == Naming::InKey && content.panels.len() > 1 { 10.0 } else { 20.0 };
        lines
    }

    fn font(&self, strand: &Strand) -> Font {
        Font::LABEL.bold_if(self.content.is_stressed(&self.content.series, strand.members[0]))
    }

    fn end_name(&self, strand: &Strand) -> Vec<String> {
        let Naming::AtEnds(Ends { width, .. }) = self.naming else { return Vec::new() };
        names::stacked(&strand.names, self.font(strand), width)
    }

    /// Each set of series that is drawn as one line in some panel.
    fn merged(&self) -> indexmap::IndexMap<&[usize], &Strand> {
        self.strands.iter().flatten().filter(|it| it.members.len() > 1).map(|it| (&it.members[..], it)).collect()
    }

    fn stroke(&self, members: &[usize], is_muted: bool) -> Stroke {
        const DASHES: [Option<[f64; 2]>; 3] = [None, Some([9.0, 4.0]), Some([3.0, 3.0])];
        let (palette, is_keyed) = (self.content.palette, self.naming == Naming::InKey && self.content.series.len() > 1);
        let (colour, width) =
            (self.content.colours.of_series[members[0]], if self.content.series.len() > 6 { 1.75 } else { 2.25 });
        // Without hues, the highlighted lines take the boldest strokes.
        let is_stressed = |series: &usize| self.content.is_stressed(&self.content.series, *series);
        let turn = if is_stressed(&members[0]) { (0..members[0]).filter(is_stressed).count() } else { members[0] };
        let (colour, dashes) = match palette.has_hues() {
            true => (colour, None),
            false => (self.content.colours.of_series[turn], DASHES[turn / 2 % DASHES.len()]),
        };
        match self.merged().get_index_of(members).filter(|_| is_keyed) {
            // The key would give the colour of its first series another meaning.
            Some(place) => Stroke { colour: palette.ink, width, dashes: Some([2.0 + 5.0 * place as f64, 2.5]) },
            None if is_muted && is_keyed => Stroke { colour: mix(colour, palette.page, DIM), width: 1.5, dashes },
            None if is_muted => Stroke { colour: palette.muted, width: 1.75, dashes: None },
            None => Stroke { colour, width: width + if is_stressed(&members[0]) { 0.75 } else { 0.0 }, dashes },
        }
    }

    /// The shape of a line's markers, and how many points apart they are. They show where the figures of a short line
    /// lie; a long one has a few, where a key's colours may not be enough.
    fn markers(&self, series: usize) -> Option<(Marker, usize)> {
        let hues = if self.content.palette.has_hues() { 6 } else { 2 };
        let needs_shapes = self.content.series.len() > hues && (self.naming == Naming::InKey || hues == 2);
        let marker = Marker::Series(if needs_shapes { series } else { 0 });
        match self.places.len() * self.content.panels.len().min(2) {
            ..=MOST_MARKED if self.content.series.len() <= 4 || needs_shapes => Some((marker, 1)),
            _ => needs_shapes.then(|| (marker, self.places.len().div_ceil(5))),
        }
    }

    /// Shades the stretches of `x` that are highlighted.
    fn draw_washes(&self, canvas: &mut Canvas, plot: Rect) {
        let is_stressed = |&(x, _): &(usize, f64)| self.content.is_stressed(&self.content.x, x);
        for stretch in self.places.chunk_by(|a, b| is_stressed(a) == is_stressed(b)).filter(|it| is_stressed(&it[0])) {
            let [left, right] = [stretch[0], stretch[stretch.len() - 1]].map(|(_, place)| plot.across(place));
            canvas.wash(Rect { left, right, ..plot }.grown(RING + 1.0, 0.0));
        }
    }

    fn draw_run(&self, canvas: &mut Canvas, space: &mut Space, panel: &Panel, strand: &Strand, run: &Run) {
        let (series, stroke) = (strand.members[0], self.stroke(&strand.members, strand.is_muted));
        let is_muted = |x: usize| self.content.is_muted(panel, [series, x]);
        // A line gives way only to a stretch of itself; for single points, it would all be pale.
        let has_stretch = run.points.windows(2).any(|pair| !is_muted(pair[0].0) && !is_muted(pair[1].0));
        let is_dim = |x: usize| has_stretch && is_muted(x);
        let dim = mix(stroke.colour, canvas.palette.page, DIM);
        if run.points.iter().any(|&(x, ..)| is_dim(x)) {
            canvas.line(&run.path(), Stroke { colour: dim, width: 1.75, ..stroke });
        }
        for part in run.points.chunk_by(|a, b| !is_dim(a.0) && !is_dim(b.0)).filter(|part| part.len() > 1) {
            canvas.line(&run.through(part.iter().map(|&(.., point)| point)), stroke);
        }
        space.take_path(&run.path());
        let is_level = run.points.iter().all(|it| it.2.1 == run.points[0].2.1);
        let is_bare = strand.is_muted || strand.is_stepped() || is_level;
        let markers = self.markers(series).filter(|_| !is_bare || self.naming == Naming::InKey);
        for (place, &(x, _, point)) in run.points.iter().enumerate() {
            let is_due = markers.is_some_and(|(_, spacing)| place % spacing == series * spacing / panel.values.len());
            // A last step has no tread to show its height.
            let is_last_step = strand.is_stepped() && place + 1 == run.points.len() && !strand.is_muted;
            if is_due || is_last_step || run.points.len() == 1 || self.content.is_singled_out(panel, [series, x]) {
                let marker = markers.map_or(Marker::Series(0), |(marker, _)| marker);
                canvas.mark(marker, point, 3.0, if is_dim(x) { dim } else { stroke.colour });
                space.take(Rect::around(point, 5.0, 5.0));
            }
        }
    }

    /// Marks the bound of each break-even that lies outside its axis.
    fn draw_arrows(&self, canvas: &mut Canvas, space: &mut Space, panel: &Panel, field: PlotArea) {
        for (series, &(x, place)) in
            (0..panel.values.len()).flat_map(|series| self.places.iter().map(move |it| (series, it)))
        {
            let Some((side, bound)) = self.content.outside(panel, [series, x]) else { continue };
            let point = field.point(place * field.length(), bound);
            canvas.mark(field.arrow(side), point, 3.25, self.content.colour(panel, [series, x]));
            space.take(Rect::around(point, 9.0, 9.0));
        }
    }

    /// Shades a run's intervals, if they are wide enough to see.
    fn draw_band(&self, canvas: &mut Canvas, field: PlotArea, strand: &Strand, run: &Run) {
        let colour = self.stroke(&strand.members, strand.is_muted).colour;
        let edge = |end: usize| {
            run.through(run.points.iter().map(|&(_, value, (x, _))| (x, field.point(0.0, value.bounds()[end]).1)))
        };
        if run.points.iter().any(|(_, value, _)| field.shows_doubt(value)) {
            let outline: Vec<_> = edge(1).into_iter().chain(edge(0).into_iter().rev()).collect();
            if run.points.len() == 1 {
                canvas.line(&outline, Stroke::solid(colour, 1.25))
            } else {
                canvas.area(&outline, colour, 0.2)
            }
        }
    }
}

impl Plot for Lines<'_> {
    fn gutter(&self) -> f64 {
        self.frame.gutter()
    }

    fn has_own_gutters(&self) -> bool {
        self.frame.has_own_gutters()
    }

    fn narrowest(&self) -> f64 {
        match self.naming {
            Naming::AtEnds(_) => 170.0 + self.frame.margins.right,
            Naming::Along | Naming::AlongTaller => 160.0,
            Naming::InKey => NARROWEST,
        }
    }

    fn heights(&self, width: f64) -> Option<[f64; 2]> {
        let names = self.strands.iter().map(|strands| strands.iter().map(|it| names::height(&self.end_name(it))).sum());
        let stretch = match self.naming {
            Naming::AlongTaller => 1.5,
            _ if self.content.series.len() > 3 => 1.2,
            _ => 1.05,
        };
        self.frame.heights(width, names.fold(0.0, f64::max), stretch)
    }

    fn legend(&self, _: &Captions, width: f64) -> Legend {
        if self.naming != Naming::InKey {
            return Legend::default();
        }
        let mut legend = Legend::series(self.content, width, |series| {
            let stroke = self.stroke(&[series], self.content.is_passed_over(&self.content.series, series));
            Swatch::Line(stroke, self.markers(series).map(|(marker, _)| marker))
        });
        for (members, strand) in self.merged() {
            legend.add(Swatch::Line(self.stroke(members, false), None), &strand.names.join(" "), width);
        }
        legend
    }

    fn heads(&self, captions: &Captions) -> Heads {
        self.frame.heads(captions)
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell) -> Option<()> {
        let (plot, mut space) = self.frame.draw(canvas, panel, cell);
        let (field, space) = (PlotArea { plot, scale: &panel.scale, is_horizontal: false }, &mut space);
        let strands = &self.strands[panel.place];
        let runs: Vec<_> = strands.iter().map(|strand| strand.runs(panel, field, &self.places)).collect();
        let each = || strands.iter().zip(&runs).flat_map(|(strand, runs)| runs.iter().map(move |run| (strand, run)));
        self.draw_washes(canvas, plot);
        if panel.scale.ticks.iter().any(|&(tick, _)| tick == 0.0) {
            space.take_path(&field.level(0.0));
        }
        each().for_each(|(strand, run)| self.draw_band(canvas, field, strand, run));
        each().for_each(|(strand, run)| self.draw_run(canvas, space, panel, strand, run));
        self.draw_arrows(canvas, space, panel, field);
        if strands.is_empty() && self.content.grid.outside.is_empty() {
            let label = Label::new("No figures", Font::LABEL, canvas.palette.soft);
            space.put(canvas, &label, [label.beside(plot.centre(), (0.0, 0.0), 0.0)]);
        }
        let reference = self.frame.draw_reference(canvas, space, panel, field);
        let point_of = |[series, x]: [usize; 2]| {
            let runs = each().filter(|(strand, _)| strand.members.contains(&series));
            runs.flat_map(|(_, run)| &run.points).find(|it| it.0 == x).map(|&(.., point)| point)
        };
        panel
            .notes
            .iter()
            .filter(|note| note.is_of_one)
            .filter_map(|note| point_of(note.at))
            .for_each(|it| draw_ring(canvas, space, it));
        let milestones = self.draw_milestones(canvas, space, panel, field, &runs);
        let is_at_ends = matches!(self.naming, Naming::AtEnds(_));
        if is_at_ends {
            self.draw_names(canvas, space, panel, field, &runs)?;
        }
        for (point, label) in milestones {
            if space.put(canvas, &label, COMPASS.map(|way| label.beside(point, way, RING + 2.5))).is_none() {
                space.call_out(canvas, &[label], &[point], [RING, 50.0], true);
            }
        }
        panel.notes.iter().for_each(|note| {
            draw_note(canvas, space, note, point_of(note.at), if note.is_of_one { RING } else { 3.0 })
        });
        if !is_at_ends {
            self.draw_names(canvas, space, panel, field, &runs)?;
        }
        self.frame.name_reference(canvas, space, panel, reference);
        self.draw_figures(canvas, space, panel, &runs);
        Some(())
    }
}
