//! What a chart has in it, as read back by the library that draws its PNG.

use std::sync::LazyLock;

use resvg::{
    tiny_skia::PathSegment,
    usvg::{self, FontdbResolver, Node, Paint, Rect, fontdb::Database},
};

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        fonts.load_font_data(dejavu::sans_condensed::regular().to_vec());
        fonts.load_font_data(dejavu::sans_condensed::bold().to_vec());
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    })
});

fn parse(svg: &str) -> usvg::Tree {
    usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers { font: &*FONTS, ..Default::default() })
        .unwrap()
}

fn leaves(group: &usvg::Group) -> Vec<&Node> {
    let nodes = group.children().iter();
    nodes.flat_map(|node| if let Node::Group(inner) = node { leaves(inner) } else { vec![node] }).collect()
}

pub type Point = (f32, f32);

/// Everything on a chart, in display pixels.
pub struct Ink {
    pub size: Point,
    pub texts: Vec<Text>,
    pub shapes: Vec<Shape>,
}

#[derive(Debug)]
pub struct Text {
    pub words: String,
    /// The box around its ink.
    pub bounds: Rect,
    pub size: f32,
    pub colour: [u8; 3],
}

#[derive(Debug)]
pub struct Shape {
    /// Those of its straight parts, so none for a circle.
    pub corners: Vec<Point>,
    pub bounds: Rect,
    pub colour: [u8; 3],
    pub is_filled: bool,
    /// Of its stroke.
    pub thickness: f32,
}

pub fn middle(rect: Rect) -> Point {
    (rect.left() + rect.width() / 2.0, rect.top() + rect.height() / 2.0)
}

impl Ink {
    pub fn of(svg: &str) -> Self {
        let tree = parse(svg);
        let mut ink = Self { size: (tree.size().width(), tree.size().height()), texts: Vec::new(), shapes: Vec::new() };
        let rgb = |paint: &Paint| {
            if let Paint::Color(it) = paint { [it.red, it.green, it.blue] } else { panic!("{paint:?}") }
        };
        for node in leaves(tree.root()) {
            let to_page = node.abs_transform();
            let zoom = to_page.sx.hypot(to_page.ky);
            match node {
                Node::Text(text) => {
                    let (chunk, bounds) = (&text.chunks()[0], text.abs_stroke_bounding_box());
                    let (size, colour) =
                        (chunk.spans()[0].font_size().get() * zoom, rgb(chunk.spans()[0].fill().unwrap().paint()));
                    ink.texts.push(Text { words: chunk.text().into(), bounds, size, colour });
                }
                Node::Path(path) => {
                    let corner = |segment| match segment {
                        PathSegment::MoveTo(it) | PathSegment::LineTo(it) => {
                            Some(Some((it.x * to_page.sx, it.y * to_page.sy)))
                        }
                        PathSegment::Close => None,
                        _ => Some(None),
                    };
                    let corners = path.data().segments().filter_map(corner).collect::<Option<_>>().unwrap_or_default();
                    let paint = path.fill().map(usvg::Fill::paint).or(path.stroke().map(usvg::Stroke::paint));
                    let thickness = path.stroke().map_or(0.0, |stroke| stroke.width().get() * zoom);
                    let (bounds, is_filled) = (node.abs_bounding_box().unwrap(), path.fill().is_some());
                    ink.shapes.push(Shape { corners, bounds, colour: rgb(paint.unwrap()), is_filled, thickness });
                }
                _ => panic!("a chart has only text and shapes"),
            }
        }
        ink
    }

    pub fn words(&self) -> Vec<&str> {
        self.texts.iter().map(|text| text.words.as_str()).collect()
    }

    /// Whether it says something, though perhaps over several lines.
    pub fn says(&self, words: &str) -> bool {
        self.words().join(" ").contains(words)
    }

    #[track_caller]
    pub fn text(&self, words: &str) -> &Text {
        self.texts
            .iter()
            .find(|text| text.words == words)
            .unwrap_or_else(|| panic!("no {words:?} in {:?}", self.words()))
    }

    /// The filled boxes, other than the page.
    pub fn blocks(&self) -> impl Iterator<Item = &Shape> {
        let is_square =
            |shape: &&Shape| shape.corners.windows(2).all(|pair| pair[0].0 == pair[1].0 || pair[0].1 == pair[1].1);
        self.shapes[1..].iter().filter(|shape| shape.is_filled && shape.corners.len() == 4).filter(is_square)
    }

    /// The lines of series, which are thicker than any other.
    pub fn lines(&self) -> Vec<&Shape> {
        self.shapes.iter().filter(|shape| shape.thickness > 1.9 && !shape.corners.is_empty()).collect()
    }

    pub fn circles(&self, is_filled: bool) -> Vec<&Shape> {
        self.shapes.iter().filter(|shape| shape.corners.is_empty() && shape.is_filled == is_filled).collect()
    }
}

/// Asserts that no text is lost or cut off, touches another, is struck through, or lies across the edge of a bar.
#[track_caller]
pub fn assert_legible(name: &str, svg: &str) -> Ink {
    let ink = Ink::of(svg);
    assert_eq!(ink.texts.len(), svg.matches("<text ").count(), "{name}");
    let is_faint =
        |shape: &Shape| shape.colour.iter().zip(ink.shapes[0].colour).all(|(own, page)| own.abs_diff(page) < 20);
    let bars: Vec<_> = ink.blocks().filter(|shape| !is_faint(shape)).collect();
    for (place, Text { words, bounds, .. }) in ink.texts.iter().enumerate() {
        let is_inside =
            bounds.left() > 0.0 && bounds.top() > 0.0 && bounds.right() < ink.size.0 && bounds.bottom() < ink.size.1;
        assert!(is_inside, "{name}: {words:?} is cut off at {bounds:?}");
        assert!(!words.contains("NaN") && !words.contains("inf"), "{name}: {words}");
        let other = ink.texts[..place].iter().find(|other| other.bounds.intersect(bounds).is_some());
        assert!(other.is_none(), "{name}: {words:?} at {bounds:?} touches {other:?}");
        let Some(core) = bounds.inset(0.4, 0.4) else { continue };
        let mut strokes = ink.shapes.iter().filter(|shape| !shape.is_filled && shape.bounds.intersect(&core).is_some());
        let line = strokes.find(|shape| shape.corners.windows(2).any(|pair| crosses(pair[0], pair[1], core)));
        assert!(line.is_none(), "{name}: {words:?} at {bounds:?} is struck through by {line:?}");
        let is_astride = |part: Rect| part.width() < core.width() - 0.01 || part.height() < core.height() - 0.01;
        let bar = bars.iter().find(|bar| bar.bounds.intersect(&core).is_some_and(is_astride));
        assert!(bar.is_none(), "{name}: {words:?} at {bounds:?} lies across the edge of {bar:?}");
    }
    ink
}

/// Asserts that too, and that no text is under 12 pixels at 600 wide or, in a narrow layout, under 11 at 360.
#[track_caller]
pub fn assert_fit_to_print(name: &str, svg: &str) -> Ink {
    let ink = assert_legible(name, svg);
    let (width, least) = if name.ends_with(".narrow.svg") { (360.0, 11.0) } else { (600.0, 12.0) };
    for Text { words, size, .. } in &ink.texts {
        assert!(size * width / ink.size.0 >= least, "{name}: {words:?} has {} pixels", size * width / ink.size.0);
    }
    ink
}

fn crosses(a: Point, b: Point, rect: Rect) -> bool {
    let is_near = a.0.min(b.0) < rect.right()
        && a.0.max(b.0) > rect.left()
        && a.1.min(b.1) < rect.bottom()
        && a.1.max(b.1) > rect.top();
    let side = |x: f32, y: f32| (b.0 - a.0) * (y - a.1) > (b.1 - a.1) * (x - a.0);
    let sides = [rect.left(), rect.right()].map(|x| [side(x, rect.top()), side(x, rect.bottom())]).concat();
    is_near && sides.contains(&true) && sides.contains(&false)
}
