//! SVG to a small PNG.

use std::sync::LazyLock;

use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{self, FontData, FontKey, FontResolver, FontdbResolver, fontdb::Database},
};
use rustc_hash::FxHashMap;

use super::ink::text::FACES;
use crate::arrange::Arrange;

/// Pixels of the PNG to a display pixel, each way.
const DENSITY: u32 = 2;

/// Has the built-in faces first, under the same keys as [`Fonts`] gives them. It is loaded only when they lack a character.
static SYSTEM_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        FACES.iter().for_each(|face| fonts.load_font_data(face().to_vec()));
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.load_system_fonts();
        fonts
    })
});

struct Fonts;

impl FontResolver for Fonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(u64::from(font.weight() > 400)))
    }

    fn select_fallback(&self, c: char, font: &usvg::Font, used: &[FontKey]) -> Option<FontKey> {
        SYSTEM_FONTS.select_fallback(c, font, used)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        FACES.get(key.0 as usize).map(|face| FontData::new(face(), 0)).or_else(|| SYSTEM_FONTS.load(key))
    }
}

pub fn png(svg: &str, size: [u32; 2]) -> Vec<u8> {
    let resolvers = usvg::Resolvers { font: &Fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).expect("charts are valid SVG");
    let [width, height] = size.map(|length| length * DENSITY);
    let mut pixmap = Pixmap::new(width, height).expect("charts have a size");
    resvg::render(&tree, Transform::from_scale(DENSITY as f32, DENSITY as f32), &mut pixmap.as_mut());
    let (palette, indexes) = indexed(pixmap.data().as_chunks().0);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.concat());
    encoder.set_deflate_compression(png::DeflateCompression::Level(6));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().expect("memory can be written to");
    writer.write_image_data(&indexes).and_then(|()| writer.finish()).expect("memory can be written to");
    bytes
}

/// A palette for opaque pixels, and each one's place in it.
///
/// A chart is a few flat colours and the blends at their edges. Taking colours from the commonest down, and passing
/// over any near one already taken, keeps the flat ones exact, as general-purpose quantisers do not.
fn indexed(pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    const MOST_COLOURS: usize = 256;
    const ALWAYS_KEPT: usize = 48;
    let runs: Vec<_> =
        pixels.chunk_by(|a, b| a == b).map(|run| ([run[0][0], run[0][1], run[0][2]], run.len())).collect();
    let mut counts = FxHashMap::<[u8; 3], usize>::default();
    runs.iter().for_each(|&(colour, length)| *counts.entry(colour).or_default() += length);
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.arrange_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    let distance =
        |a: &[u8; 3], b: &[u8; 3]| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>();
    let choose = |nearness: u32| {
        let mut palette = Vec::new();
        for colour in &colours {
            if palette.len() < ALWAYS_KEPT || palette.iter().all(|taken| distance(taken, colour) > nearness) {
                palette.push(*colour);
            }
            if palette.len() > MOST_COLOURS {
                return None;
            }
        }
        Some(palette)
    };
    let palette = (6..).find_map(|doublings| choose(1 << doublings)).expect("in the end all colours are near");
    let nearest = |colour| (0..palette.len()).min_by_key(|&place| distance(&palette[place], colour)).unwrap_or(0) as u8;
    let places: FxHashMap<_, _> = colours.iter().map(|colour| (*colour, nearest(colour))).collect();
    let mut indexes = Vec::with_capacity(pixels.len());
    runs.iter().for_each(|(colour, length)| indexes.resize(indexes.len() + length, places[colour]));
    (palette, indexes)
}
