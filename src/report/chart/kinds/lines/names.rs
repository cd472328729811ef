//! Naming lines where they are: at their ends, or along them.

use crate::{
    arrange::Arrange,
    report::chart::ink::{
        canvas::{Anchor, Canvas, Stroke},
        geometry::{Point, Rect, distance, points_between},
        space::{COMPASS, Label, Space},
        text::Font,
        theme::Colour,
    },
};

/// How names stand at the ends of lines.
#[derive(Clone, Copy, PartialEq)]
pub struct Ends {
    /// From the plot to the names.
    pub gap: f64,
    /// The widest that a name may be, and the furthest from its line.
    pub width: f64,
    pub slack: f64,
}

/// A line as it is drawn, and what it is called.
pub struct NamedLine<'a> {
    pub names: &'a [String],
    pub font: Font,
    pub colour: Colour,
    pub paths: Vec<Vec<Point>>,
    /// Whether no earlier panel has named it.
    pub is_new: bool,
}

/// The lines of text for a line's names, each of which starts one.
pub fn stacked(names: &[String], font: Font, width: f64) -> Vec<String> {
    names.iter().flat_map(|name| font.wrap(name, width, 5)).collect()
}

/// The height that a name at the end of a line takes.
pub fn height(lines: &[String]) -> f64 {
    Font::LABEL.height(lines) + 2.0
}

/// Puts names to the right of a plot, each as near to its line's end as the others let it be.
/// `None` if any would be too far from it or, unless any distance will do, if two of one colour end together.
pub fn at_ends(
    canvas: &mut Canvas,
    space: &mut Space,
    lines: &[NamedLine],
    plot: Rect,
    Ends { gap, width, slack }: Ends,
) -> Option<()> {
    let end = |line: &NamedLine| line.paths.last().and_then(|path| path.last()).copied();
    let mut names: Vec<_> =
        lines.iter().filter_map(|line| Some((line, end(line)?, stacked(line.names, line.font, width)))).collect();
    // Lines that end together are named in the order in which they came in.
    let heights = |line: &NamedLine| {
        Vec::from_iter(line.paths.iter().flatten().rev().map(|point| (point.1 / 1.5).round() as i32))
    };
    names.sort_by_cached_key(|(line, ..)| heights(line));
    let is_unclear = names.windows(2).any(|it| it[0].0.colour == it[1].0.colour && distance(it[0].1, it[1].1) < 3.0);
    (!is_unclear || slack.is_infinite()).then_some(())?;
    let wishes: Vec<_> = names.iter().map(|(_, end, text)| (end.1, height(text))).collect();
    for ((line, end, text), middle) in names.iter().zip(spread(&wishes, [plot.top - 9.0, plot.bottom + 7.0])) {
        let (key, reach) = ((plot.right + gap - 3.0, middle), Font::LABEL.height(text) / 2.0);
        let away = ((end.1 - middle).abs() - reach + 8.0).max(plot.right - end.0);
        (away <= slack).then_some(())?;
        if away > 5.0 {
            let leader = [(end.0 + 4.0, end.1), (plot.right + 4.0, end.1), key];
            let dashes = (plot.right - end.0 > 5.0).then_some([1.0, 3.0]);
            canvas.line(&leader, Stroke { colour: line.colour, width: 0.85, dashes });
            space.take_path(&leader);
        }
        let corner = (plot.right + gap, middle - reach);
        canvas.paragraph(text, corner, Anchor::Start, line.font, line.colour);
        space.take_text(Rect::between(corner, (corner.0 + width, middle + reach)));
    }
    Some(())
}

/// The middle of each of some boxes, given in order by their wished-for middles and their heights, once none overlaps.
///
/// Boxes that touch are pooled and centred on the mean of their wishes, which moves them least (isotonic regression).
fn spread(wishes: &[(f64, f64)], [top, bottom]: [f64; 2]) -> Vec<f64> {
    let total: f64 = wishes.iter().map(|&(_, height)| height).sum();
    // Each box's middle if all were stacked from zero; and for each pool, the sum and count of its shifts from that.
    let (mut stacked, mut pools, mut above) = (Vec::new(), Vec::<(f64, f64)>::new(), 0.0);
    for &(wish, height) in wishes {
        stacked.push(above + height / 2.0);
        let mut pool = (wish - above - height / 2.0, 1.0);
        while let Some(last) = pools.pop_if(|last| last.0 / last.1 > pool.0 / pool.1) {
            pool = (pool.0 + last.0, pool.1 + last.1);
        }
        pools.push(pool);
        above += height;
    }
    let shifts = pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count, count as usize));
    stacked.into_iter().zip(shifts).map(|(middle, shift)| middle + shift.min(bottom - total).max(top)).collect()
}

/// Puts each name beside its line where no other line is near, or else on a short leader. `None` if a new one has no room.
pub fn along(canvas: &mut Canvas, space: &mut Space, lines: &[NamedLine], reference: &[Point]) -> Option<()> {
    let others = |own: usize| {
        let mut others = Space::new(space.area);
        others.take_path(reference);
        let rest = lines.iter().enumerate().filter(|&(place, _)| place != own);
        rest.flat_map(|(_, line)| &line.paths).for_each(|path| others.take_path(path));
        others
    };
    let mut waiting: Vec<_> =
        lines.iter().enumerate().map(|(place, line)| (line, others(place), points_of(line))).collect();
    // A line that is hemmed in has the fewest places, so it chooses first.
    for (_, others, points) in &mut waiting {
        points.retain(|&point| !others.has_mark_in(Rect::around(point, 7.0, 7.0)));
    }
    waiting.arrange_by_key(|(line, _, points)| (!line.is_new, points.len()));
    for (line, others, points) in waiting {
        let labels = shapes(line, space.area.width());
        // Without colours, nearness alone says which line a name belongs to.
        let clearances: &[f64] = if canvas.palette.has_hues() { &[16.0, 11.0, 7.0] } else { &[22.0, 15.0] };
        let is_beside = clearances.iter().any(|&clearance| {
            labels.iter().any(|label| {
                let places = points.iter().flat_map(|&point| COMPASS.map(|way| label.beside(point, way, 4.5)));
                space
                    .put(canvas, label, places.filter(|rect| !others.has_mark_in(rect.grown(clearance, clearance))))
                    .is_some()
            })
        });
        if !is_beside && line.is_new {
            space.call_out(canvas, &labels, &points, [3.0, 45.0], false)?;
        }
    }
    Some(())
}

/// Points along a line, from its right end.
fn points_of(line: &NamedLine) -> Vec<Point> {
    let pairs = line.paths.iter().flat_map(|path| path.windows(2));
    let mut points: Vec<_> = line
        .paths
        .iter()
        .map(|path| path[0])
        .chain(pairs.flat_map(|pair| points_between(pair[0], pair[1], 7.0)))
        .collect();
    points.reverse();
    points.dedup_by(|next, last| (next.0 - last.0).abs() + (next.1 - last.1).abs() < 4.0);
    points
}

/// A line's names in each shape that they can take in a plot so wide.
fn shapes(line: &NamedLine, width: f64) -> Vec<Label> {
    let wrapped =
        |width: f64| line.names.iter().map(|name| line.font.wrap_whole(name, width)).collect::<Option<Vec<_>>>();
    let mut shapes: Vec<_> =
        [0.75 * width, 110.0].into_iter().filter_map(wrapped).map(|lines| lines.concat()).collect();
    shapes.dedup();
    shapes.retain(|lines| lines.len() <= line.names.len() + 1);
    shapes.into_iter().map(|lines| Label { lines, font: line.font, colour: line.colour }).collect()
}
