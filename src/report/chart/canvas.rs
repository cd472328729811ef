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
use crate::report::escape;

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
    /// The end of a text that is turned to read upwards.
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

/// How one series is drawn.
#[derive(Clone, Copy)]
pub struct Pen {
    pub stroke: Stroke,
    /// Shapes tell series apart where colour cannot.
    pub shape: usize,
}

impl Pen {
    pub fn mark(self, canvas: &mut Canvas, (x, y): Point) {
        let outline: &[Point] = match self.shape % 5 {
            0 => return canvas.dot((x, y), 3.25, self.stroke.colour),
            1 => &[(-3.0, -3.0), (3.0, -3.0), (3.0, 3.0), (-3.0, 3.0)],
            2 => &[(0.0, -4.5), (4.25, 3.25), (-4.25, 3.25)],
            3 => &[(0.0, -4.25), (4.25, 0.0), (0.0, 4.25), (-4.25, 0.0)],
            _ => &[(0.0, 4.5), (4.25, -3.25), (-4.25, -3.25)],
        };
        canvas.area(outline.iter().map(|(right, down)| (x + right, y + down)).collect(), self.stroke.colour, 1.0);
    }
}

/// Something that is drawn once the size of the page is known.
type Shape = Box<dyn FnOnce(&DrawingArea<SVGBackend, Shift>) -> Result<(), DrawingAreaErrorKind<std::io::Error>>>;

/// A chart in the making. Rules lie under all other shapes, and text over them.
pub struct Canvas {
    pub palette: &'static Palette,
    rules: Vec<([Point; 2], Stroke)>,
    /// Where rules are left out, so as not to strike through a label.
    clearings: Vec<Rect>,
    shapes: Vec<Shape>,
    texts: Vec<Shape>,
}

impl Canvas {
    pub fn new(palette: &'static Palette) -> Self {
        Self { palette, rules: Vec::new(), clearings: Vec::new(), shapes: Vec::new(), texts: Vec::new() }
    }

    pub fn rule(&mut self, ends: [Point; 2], stroke: Stroke) {
        self.rules.push((ends.map(sharp), stroke));
    }

    pub fn block(&mut self, rect: Rect, colour: Colour) {
        self.shapes.push(block(Rect::between(sharp((rect.left, rect.top)), sharp((rect.right, rect.bottom))), colour));
    }

    /// A level or upright line.
    pub fn straight(&mut self, ends: [Point; 2], stroke: Stroke) {
        self.line(ends.map(sharp).to_vec(), stroke);
    }

    pub fn line(&mut self, points: Vec<Point>, stroke: Stroke) {
        self.shapes.push(line(&points, stroke));
    }

    pub fn area(&mut self, outline: Vec<Point>, colour: Colour, opacity: f64) {
        let area = Polygon::new(Vec::from_iter(outline.into_iter().map(fine)), colour.mix(opacity).filled());
        self.shapes.push(Box::new(move |page| page.draw(&area)));
    }

    pub fn dot(&mut self, centre: Point, radius: f64, colour: Colour) {
        self.shapes.push(Box::new(move |page| page.draw(&Circle::new(fine(centre), length(radius), colour.filled()))));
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
            Anchor::UprightEnd => (HPos::Right, FontTransform::Rotate270, (x + drop, y)),
        };
        let weight = if font.is_bold { FontStyle::Bold } else { FontStyle::Normal };
        let face = FontDesc::new(FontFamily::Name(""), font.size * FINENESS * PLOTTERS_EM, weight).transform(turn);
        let style = face.color(&colour).pos(Pos::new(side, VPos::Top));
        self.texts.push(Box::new(move |page| page.draw_text(&text, &style, fine(sharp(baseline)))));
    }

    /// Lines of text, the first of which starts at `top`.
    pub fn paragraph(&mut self, lines: &[String], (x, top): Point, anchor: Anchor, font: Font, colour: Colour) {
        for (place, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (place as f64 + 0.5) * font.leading()), anchor, font, colour);
        }
    }

    /// Text in the middle of `rect`, which no rule crosses.
    pub fn label(&mut self, text: &str, rect: Rect, font: Font, colour: Colour) {
        let clearing = rect.grown(1.0, 1.0);
        if self.rules.iter().any(|([from, to], _)| Rect::between(*from, *to).overlaps(clearing)) {
            self.clearings.push(clearing);
        }
        self.text(text, rect.centre(), Anchor::Middle, font, colour);
    }

    /// The SVG of a chart that was laid out at `extent` and is to be shown at `size`.
    pub fn svg(self, extent: Point, size: [u32; 2], alt: &str) -> String {
        let (width, height) = fine(extent);
        let mut markup = String::new();
        let root = SVGBackend::with_string(&mut markup, (width as u32, height as u32)).into_drawing_area();
        let rules = self.rules.into_iter().map(|(ends, stroke)| line(&ends, stroke));
        let clearings = self.clearings.into_iter().map(|rect| block(rect, self.palette.page));
        let ground = block(Rect::between((0.0, 0.0), extent), self.palette.page);
        let mut shapes = [ground].into_iter().chain(rules).chain(clearings).chain(self.shapes).chain(self.texts);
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

fn block(rect: Rect, colour: Colour) -> Shape {
    let corners = [(rect.left, rect.top), (rect.right, rect.bottom)].map(fine);
    Box::new(move |page| page.draw(&Rectangle::new(corners, colour.filled())))
}

fn line(points: &[Point], stroke: Stroke) -> Shape {
    let (points, style) =
        (Vec::from_iter(points.iter().copied().map(fine)), stroke.colour.stroke_width(length(stroke.width)));
    Box::new(move |page| match stroke.dashes {
        Some([dash, gap]) => page.draw(&DashedPathElement::new(points, length(dash), length(gap), style)),
        None => page.draw(&PathElement::new(points, style)),
    })
}

fn length(pixels: f64) -> u32 {
    (pixels * FINENESS).round() as u32
}

/// The nearest corner of a pixel of the PNG, at which edges are not blurred.
fn sharp((x, y): Point) -> Point {
    ((x * 2.0).round() / 2.0, (y * 2.0).round() / 2.0)
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * FINENESS).round() as i32, (y * FINENESS).round() as i32)
}
