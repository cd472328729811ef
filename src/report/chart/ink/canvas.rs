//! The shapes and text of a chart, and their way through plotters to SVG.

use plotters::{
    coord::Shift,
    element::{Circle, DashedPathElement, PathElement, Polygon, Rectangle},
    prelude::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea, SVGBackend},
    style::{
        Color, FontDesc, FontFamily, FontStyle, FontTransform,
        text_anchor::{HPos, Pos, VPos},
    },
};

use super::{
    geometry::{Point, Rect},
    text::{FAMILY, Font},
    theme::{Colour, Palette},
};
use crate::{arrange::Arrange, report::escape};

/// Plotters takes whole coordinates, so it is given this many to a display pixel.
const FINENESS: f64 = 4.0;
/// What plotters divides a font's size by on its way to SVG.
const PLOTTERS_EM: f64 = 1.24;
/// How far the baseline is below the middle of capitals and digits, in ems.
const HALF_CAPITAL: f64 = 0.36;

/// Which point of a text is put at the place given. In each case it is halfway up the capitals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The start and the end of a text that is turned to read upwards.
    UprightStart,
    UprightEnd,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    /// The length of a dash and of a gap.
    pub dashes: Option<[f64; 2]>,
}

impl Stroke {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: None }
    }
}

/// The shape of a point. Shapes tell series apart where colour cannot.
#[derive(Clone, Copy)]
pub enum Marker {
    Series(usize),
    /// For a figure that lies somewhere that way.
    Arrow(Point),
}

/// Something that is drawn once the size of the page is known.
type Shape = Box<dyn FnOnce(&DrawingArea<SVGBackend, Shift>) -> Result<(), DrawingAreaErrorKind<std::io::Error>>>;

/// A chart in the making. From the bottom up it has washes, rules, shapes, guides and text.
pub struct Canvas {
    pub palette: &'static Palette,
    pen: Pen,
    washes: Vec<Shape>,
    rules: Vec<([Point; 2], Stroke)>,
    shapes: Vec<Shape>,
    guides: Vec<([Point; 2], Stroke)>,
    texts: Vec<Shape>,
    /// Where rules and guides break off, so as not to strike through a text.
    clearings: Vec<Rect>,
    /// What found no room on a plot, and has to be said at the foot.
    pub footnotes: Vec<String>,
}

impl Canvas {
    /// `zoom` is how many display pixels a unit of the layout has.
    pub fn new(palette: &'static Palette, zoom: f64) -> Self {
        let [washes, shapes, texts] = Default::default();
        let [rules, guides] = Default::default();
        Self {
            palette,
            // A chart that is shown much reduced keeps its places as fine as any other.
            pen: Pen { zoom: zoom.max(0.9) },
            washes,
            rules,
            shapes,
            guides,
            texts,
            clearings: Vec::new(),
            footnotes: Vec::new(),
        }
    }

    /// A faint ground.
    pub fn wash(&mut self, rect: Rect) {
        self.washes.push(self.pen.block(rect, self.palette.wash));
    }

    /// A level or upright line under the marks.
    pub fn rule(&mut self, ends: [Point; 2], stroke: Stroke) {
        self.rules.push((ends, stroke));
    }

    /// A level or upright line over the marks.
    pub fn guide(&mut self, ends: [Point; 2], stroke: Stroke) {
        self.guides.push((ends, stroke));
    }

    pub fn block(&mut self, rect: Rect, colour: Colour) {
        self.shapes.push(self.pen.block(rect, colour));
    }

    /// A level or upright line among the marks.
    pub fn straight(&mut self, ends: [Point; 2], stroke: Stroke) {
        self.line(&ends.map(|end| self.pen.sharp(end)), stroke);
    }

    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.shapes.push(self.pen.line(points, stroke));
    }

    pub fn area(&mut self, outline: &[Point], colour: Colour, opacity: f64) {
        let area =
            Polygon::new(Vec::from_iter(outline.iter().map(|&it| self.pen.fine(it))), colour.mix(opacity).filled());
        self.shapes.push(Box::new(move |page| page.draw(&area)));
    }

    pub fn dot(&mut self, centre: Point, radius: f64, colour: Colour) {
        let (centre, radius) = (self.pen.fine(centre), self.pen.length(radius));
        self.shapes.push(Box::new(move |page| page.draw(&Circle::new(centre, radius, colour.filled()))));
    }

    pub fn ring(&mut self, centre: Point, radius: f64, stroke: Stroke) {
        let style = stroke.colour.stroke_width(self.pen.length(stroke.width));
        let (centre, radius) = (self.pen.fine(centre), self.pen.length(radius));
        self.shapes.push(Box::new(move |page| page.draw(&Circle::new(centre, radius, style))));
    }

    /// A marker with about the area of a dot of this radius.
    pub fn mark(&mut self, marker: Marker, (x, y): Point, radius: f64, colour: Colour) {
        let arrow = |(right, down): Point| {
            vec![
                (1.4 * right, 1.4 * down),
                (1.3 * down - right, 1.3 * right - down),
                (-1.3 * down - right, -1.3 * right - down),
            ]
        };
        let outline = match marker {
            Marker::Arrow(way) => arrow(way),
            Marker::Series(place) => match place % 5 {
                0 => return self.dot((x, y), radius, colour),
                1 => vec![(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
                2 => vec![(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
                3 => arrow((0.0, -1.0)),
                _ => arrow((0.0, 1.0)),
            },
        };
        self.area(
            &Vec::from_iter(outline.iter().map(|(right, down)| (x + radius * right, y + radius * down))),
            colour,
            1.0,
        );
    }

    pub fn text(&mut self, text: &str, (x, y): Point, anchor: Anchor, font: Font, colour: Colour) {
        if text.is_empty() {
            return;
        }
        let (text, drop) = (escape::plain(text).into_owned(), HALF_CAPITAL * font.size);
        let (side, turn, baseline) = match anchor {
            Anchor::Start => (HPos::Left, FontTransform::None, (x, y + drop)),
            Anchor::Middle => (HPos::Center, FontTransform::None, (x, y + drop)),
            Anchor::End => (HPos::Right, FontTransform::None, (x, y + drop)),
            Anchor::UprightStart => (HPos::Left, FontTransform::Rotate270, (x + drop, y)),
            Anchor::UprightEnd => (HPos::Right, FontTransform::Rotate270, (x + drop, y)),
        };
        if matches!(turn, FontTransform::None) {
            let width = font.width(&text);
            let way = f64::from(i8::from(anchor == Anchor::Start) - i8::from(anchor == Anchor::End));
            self.clearings.push(Rect::around((x + way * width / 2.0, y + 0.5), width + 4.0, 1.25 * font.size));
        }
        let weight = if font.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        // Rounding up keeps the least size of type.
        let size = (font.size * self.pen.zoom * FINENESS * 4.0).ceil() / 4.0;
        let face = FontDesc::new(FontFamily::Name(""), size * PLOTTERS_EM, weight).transform(turn);
        let (style, place) =
            (face.color(&colour).pos(Pos::new(side, VPos::Top)), self.pen.fine(self.pen.sharp(baseline)));
        self.texts.push(Box::new(move |page| page.draw_text(&text, &style, place)));
    }

    /// Lines of text, the first of which starts at `top`.
    pub fn paragraph(&mut self, lines: &[String], (x, top): Point, anchor: Anchor, font: Font, colour: Colour) {
        for (place, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (place as f64 + 0.5) * font.leading()), anchor, font, colour);
        }
    }

    /// The SVG of a chart that was laid out at `extent` and is to be shown at `size`.
    pub fn svg(self, extent: Point, size: [u32; 2], alt: &str) -> String {
        let (pen, clearings) = (self.pen, &self.clearings);
        let (width, height) = pen.fine(extent);
        let mut markup = String::new();
        let root = SVGBackend::with_string(&mut markup, (width as u32, height as u32)).into_drawing_area();
        let broken = |(ends, stroke)| {
            parts(ends, clearings).into_iter().map(move |part| pen.line(&part.map(|end| pen.sharp(end)), stroke))
        };
        let [rules, guides] = [self.rules, self.guides].map(|lines| lines.into_iter().flat_map(broken).collect());
        let ground = vec![pen.block(Rect::between((0.0, 0.0), extent), self.palette.page)];
        let mut shapes = [ground, self.washes, rules, self.shapes, guides, self.texts].into_iter().flatten();
        shapes.try_for_each(|shape| shape(&root)).and_then(|()| root.present()).expect("memory can be written to");
        drop(root);
        // Plotters repeats defaults on each element, and has no way to set the size on show, a title or a list of fonts.
        let body = markup
            .split_once('\n')
            .map_or("", |(_, body)| body)
            .replace("\">\n", "\">")
            .replace("\n</text>", "</text>");
        let needless =
            [" opacity=\"1\"", " stroke=\"none\"", " dy=\"0.76em\"", " font-family=\"\"", " text-anchor=\"start\""];
        let body = needless.iter().fold(body, |body, attribute| body.replace(attribute, ""));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
             preserveAspectRatio=\"none\" role=\"img\" font-family=\"'{FAMILY}', Arial, Helvetica, sans-serif\" \
             stroke-linejoin=\"round\">\n<title>{}</title>\n{body}",
            size[0],
            size[1],
            maud::html!((escape::plain(alt))).0
        )
    }
}

/// The parts of a level or upright line that are outside every clearing.
fn parts([from, to]: [Point; 2], clearings: &[Rect]) -> Vec<[Point; 2]> {
    const SHORTEST: f64 = 3.0;
    let line = Rect::between(from, to);
    let is_level = line.width() > line.height();
    let span = |rect: &Rect| if is_level { [rect.left, rect.right] } else { [rect.top, rect.bottom] };
    let point = |along: f64| if is_level { (along, line.top) } else { (line.left, along) };
    let mut gaps: Vec<_> = clearings.iter().filter(|clearing| clearing.overlaps(line)).map(span).collect();
    gaps.arrange_by(|a, b| a[0].total_cmp(&b[0]));
    let ([mut start, end], mut parts) = (span(&line), Vec::new());
    for [gap_start, gap_end] in gaps.into_iter().chain([[end; 2]]) {
        parts.extend((gap_start - start >= SHORTEST).then(|| [start, gap_start].map(point)));
        start = start.max(gap_end);
    }
    parts
}

/// Takes shapes from the units of the layout to those of plotters.
#[derive(Clone, Copy)]
struct Pen {
    zoom: f64,
}

impl Pen {
    fn block(self, rect: Rect, colour: Colour) -> Shape {
        let corners = [(rect.left, rect.top), (rect.right, rect.bottom)].map(|corner| self.fine(self.sharp(corner)));
        Box::new(move |page| page.draw(&Rectangle::new(corners, colour.filled())))
    }

    fn line(self, points: &[Point], stroke: Stroke) -> Shape {
        let points = Vec::from_iter(points.iter().map(|&point| self.fine(point)));
        // A whole number of the PNG's pixels.
        let style = stroke.colour.stroke_width((self.length(stroke.width) / 2 * 2).max(2));
        Box::new(move |page| match stroke.dashes {
            Some([dash, gap]) => page.draw(&DashedPathElement::new(points, self.length(dash), self.length(gap), style)),
            None => page.draw(&PathElement::new(points, style)),
        })
    }

    fn length(self, length: f64) -> u32 {
        (length * self.zoom * FINENESS).round() as u32
    }

    /// The nearest corner of a pixel of the PNG, at which edges are not blurred.
    fn sharp(self, (x, y): Point) -> Point {
        [x, y].map(|length| (length * self.zoom * 2.0).round() / (self.zoom * 2.0)).into()
    }

    fn fine(self, (x, y): Point) -> (i32, i32) {
        [x, y].map(|length| (length * self.zoom * FINENESS).round() as i32).into()
    }
}
