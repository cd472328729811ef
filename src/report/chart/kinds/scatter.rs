//! One figure against another, with as many of the points named as have room.

use rustc_hash::FxHashMap;

use crate::{
    arrange::Arrange,
    report::{
        chart::{
            content::{ChartContent, Panel, across::Across, captions::Captions},
            ink::{
                canvas::{Canvas, Marker, Stroke},
                geometry::{Point, Rect, distance, points_between},
                space::{COMPASS, Space},
                theme::mix,
            },
            layout::{
                frame::{Frame, RING, draw_note, draw_ring, name_line},
                legend::Legend,
                plot::{Cell, Heads, Plot, PlotArea, reference_stroke},
                ruler::Ruler,
            },
        },
        words,
    },
};

/// A plot has no room for more names than this.
const MOST_NAMED: usize = 150;
/// Among more points than this, a muted name could be that of any.
const CROWD: usize = 600;

pub struct Scatter<'a> {
    content: &'a ChartContent<'a>,
    across: &'a Across<'a>,
    frame: Frame<'a>,
}

struct Dot {
    at: [usize; 2],
    centre: Point,
    marker: Marker,
    is_muted: bool,
}

impl<'a> Scatter<'a> {
    pub fn new(content: &'a ChartContent<'a>) -> Option<Self> {
        let across = content.across.as_ref()?;
        let mut frame = Frame::new(content, Ruler::figures(&across.scale, false), true);
        frame.margins =
            Rect { left: frame.margins.left.max(6.0), top: 20.0, right: frame.margins.right.max(12.0), bottom: 0.0 };
        Some(Self { content, across, frame })
    }

    /// Draws the points and their intervals, the muted ones first.
    fn draw_points(&self, canvas: &mut Canvas, space: &mut Space, panel: &Panel, field: PlotArea) -> Vec<Dot> {
        let (content, mut dots) = (self.content, Vec::new());
        let place = |x: f64, y: f64| field.point(self.across.scale.share(x) * field.length(), y);
        let sideways = PlotArea { scale: &self.across.scale, is_horizontal: true, ..field };
        for at in content.places() {
            let Some(x) = self.across.at(content.index(panel, at)) else { continue };
            let (y, marker) = match (panel.values[at[0]][at[1]], content.outside(panel, at)) {
                (Some(y), _) if field.scale.has(y.value) => {
                    let stroke = Stroke::solid(mix(content.colour(panel, at), canvas.palette.page, 0.45), 1.25);
                    let upright = field.shows_doubt(&y).then(|| y.bounds().map(|end| place(x.value, end)));
                    let level = sideways.shows_doubt(&x).then(|| x.bounds().map(|end| place(end, y.value)));
                    for ends in upright.into_iter().chain(level) {
                        canvas.straight(ends, stroke);
                        space.take(Rect::between(ends[0], ends[1]));
                    }
                    (y.value, self.content.marker(at[0]))
                }
                (_, Some((side, bound))) => (bound, field.arrow(side)),
                _ => continue,
            };
            dots.push(Dot { at, centre: place(x.value, y), marker, is_muted: content.is_muted(panel, at) });
        }
        dots.arrange_by_key(|dot| !dot.is_muted);
        let radius = radius(dots.len());
        for dot in &dots {
            let is_stressed = content.highlight.is_some() && !dot.is_muted;
            canvas.mark(
                dot.marker,
                dot.centre,
                if is_stressed { radius.max(3.5) } else { radius },
                content.colour(panel, dot.at),
            );
            space.take(Rect::around(dot.centre, 2.0 * radius, 2.0 * radius));
        }
        dots
    }

    /// Draws the line on which the two figures are equal, and gives its points from the top.
    fn draw_diagonal(&self, canvas: &mut Canvas, space: &mut Space, field: PlotArea) -> Vec<Point> {
        let ([a, b], scale) = ([self.across.scale.ends(), field.scale.ends()], &self.across.scale);
        let [low, high] = [a[0].max(b[0]), a[1].min(b[1])];
        if !self.across.has_diagonal || low >= high {
            return Vec::new();
        }
        // It is curved if only one scale is by ratios.
        let parts = if scale.is_log == field.scale.is_log { 1 } else { 60 };
        let value = |part: i32| {
            if parts == 1 { [high, low][part as usize] } else { high * libm::pow(low / high, f64::from(part) / 60.0) }
        };
        let path: Vec<_> = (0..=parts).map(value).map(|it| field.point(scale.share(it) * field.length(), it)).collect();
        canvas.line(&path, reference_stroke(canvas.palette));
        space.take_path(&path);
        path.windows(2).flat_map(|pair| points_between(pair[0], pair[1], 8.0)).collect()
    }

    /// Each place that has points, with those points: the highlighted first, and then the loneliest and furthest from the diagonal.
    fn by_priority<'s>(&self, dots: &'s [Dot], diagonal: &[Point]) -> Vec<Vec<&'s Dot>> {
        let square = |(x, y): Point, side: f64| ((x / side).round() as i32, (y / side).round() as i32);
        let mut places = indexmap::IndexMap::<_, Vec<_>>::new();
        dots.iter()
            .rev()
            .for_each(|dot| places.entry((square(dot.centre, 2.0), dot.is_muted)).or_default().insert(0, dot));
        let mut counts = FxHashMap::<_, usize>::default();
        dots.iter().for_each(|dot| *counts.entry(square(dot.centre, 24.0)).or_default() += 1);
        let mut places: Vec<_> = places.into_values().collect();
        places.sort_by_cached_key(|dots| {
            let (column, row) = square(dots[0].centre, 24.0);
            let around = (-1..=1).flat_map(|right| (-1..=1).map(move |down| (column + right, row + down)));
            let crowd = around.filter_map(|square| counts.get(&square)).sum::<usize>() as f64;
            let away = diagonal.iter().map(|&point| distance(point, dots[0].centre)).reduce(f64::min).unwrap_or(0.0);
            (dots[0].is_muted, (6.0 * crowd - away) as i64)
        });
        places
    }

    /// Names a place's points beside it, where the name cannot be taken for another's, or else on a leader.
    fn draw_name(&self, canvas: &mut Canvas, space: &mut Space, panel: &Panel, own: &[&Dot], all: &[Dot]) {
        let (content, centre) = (self.content, own[0].centre);
        let mut names: Vec<_> = own.iter().map(|dot| content.x.named(&content.x.entries[dot.at[1]])).collect();
        names.dedup();
        let text = words::some_listed(names, 2);
        let mut label = content.styled(String::new(), panel, own[0].at);
        let is_long = own.len() > 1 && label.font.width(&text) > 130.0;
        label.lines = label.font.wrap(&if is_long { text.replacen(" and ", "\nand ", 1) } else { text }, 150.0, 2);
        let gap = if panel.notes.iter().any(|note| note.at == own[0].at) { RING + 1.0 } else { radius(all.len()) };
        let is_plain =
            |rect: &Rect| all.iter().all(|it| distance(it.centre, centre) < 3.0 || rect.gap_to(it.centre) > gap + 5.0);
        let places = COMPASS.map(|way| label.beside(centre, way, gap + if way.0 * way.1 == 0.0 { 2.5 } else { 4.0 }));
        let place = places.into_iter().find(|rect| space.is_free(*rect) && is_plain(rect));
        if space.put(canvas, &label, place).is_some() {
            return;
        }
        let labels = [label];
        let mut call_out = |space: &mut Space, longest, may_cross| {
            space.call_out(canvas, &labels, &[centre], [gap + 1.0, longest], may_cross)
        };
        if content.highlight.is_none() || own[0].is_muted {
            call_out(space, if all.len() <= 60 { 30.0 } else { 0.0 }, false);
        } else if call_out(space, 70.0, false).or_else(|| call_out(space, 70.0, true)).is_none() {
            // In a crowd, a highlighted name covers muted points rather than be lost.
            let mut over_muted = space.without_marks();
            all.iter().filter(|dot| !dot.is_muted).for_each(|dot| over_muted.take(Rect::around(dot.centre, 7.0, 7.0)));
            let Some(rect) = call_out(&mut over_muted, 120.0, true) else { return };
            canvas.block(rect.grown(1.5, 1.0), canvas.palette.page);
            space.take_text(rect);
        }
    }
}

fn radius(count: usize) -> f64 {
    match count {
        ..=100 => 3.75,
        101..=CROWD => 2.75,
        _ => 1.75,
    }
}

impl Plot for Scatter<'_> {
    fn gutter(&self) -> f64 {
        self.frame.gutter()
    }

    fn has_own_gutters(&self) -> bool {
        self.frame.has_own_gutters()
    }

    fn narrowest(&self) -> f64 {
        if self.content.panels.len() > 4 { 150.0 } else { 230.0 }
    }

    fn heights(&self, width: f64) -> Option<[f64; 2]> {
        self.frame.heights(width, 0.0, 1.55)
    }

    fn legend(&self, _: &Captions, width: f64) -> Legend {
        Legend::points(self.content, width)
    }

    fn heads(&self, captions: &Captions) -> Heads {
        self.frame.heads(captions)
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell) -> Option<()> {
        let (plot, mut space) = self.frame.draw(canvas, panel, cell);
        let (field, space) = (PlotArea { plot, scale: &panel.scale, is_horizontal: false }, &mut space);
        PlotArea { scale: &self.across.scale, is_horizontal: true, ..field }.draw_rules(canvas);
        let diagonal = self.draw_diagonal(canvas, space, field);
        let dots = self.draw_points(canvas, space, panel, field);
        let reference = self.frame.draw_reference(canvas, space, panel, field);
        let point_of = |at| dots.iter().find(|dot| dot.at == at).map(|dot| dot.centre);
        panel.notes.iter().filter_map(|note| point_of(note.at)).for_each(|point| draw_ring(canvas, space, point));
        for note in &panel.notes {
            draw_note(canvas, space, &note.named(), point_of(note.at), RING);
        }
        let mut places = self.by_priority(&dots, &diagonal);
        places.retain(|own| {
            self.content.look.value_labels != Some(false)
                && !(own.len() == 1 && panel.notes.iter().any(|note| note.at == own[0].at))
        });
        let stressed = places.iter().filter(|own| self.content.highlight.is_some() && !own[0].is_muted).count();
        let (first, rest) = places.split_at(stressed.min(MOST_NAMED));
        first.iter().for_each(|own| self.draw_name(canvas, space, panel, own, &dots));
        if panel.place == 0 && !diagonal.is_empty() {
            let name = self.content.reference_name.as_deref().filter(|_| reference.is_none()).unwrap_or("Equal");
            name_line(canvas, space, name, &diagonal);
        }
        self.frame.name_reference(canvas, space, panel, reference);
        if stressed > 0 && dots.len() > CROWD {
            return Some(());
        }
        // Names on a few of the loneliest points say more than one in every gap.
        let room_for_each = if stressed > 0 || dots.len() > MOST_NAMED { 6000.0 } else { 3500.0 };
        let most = (plot.width() * plot.height() / room_for_each) as usize;
        rest.iter().take(most).for_each(|own| self.draw_name(canvas, space, panel, own, &dots));
        Some(())
    }
}
