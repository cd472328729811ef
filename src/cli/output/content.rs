//! When two versions of a file count as the same.

use std::io::Cursor;

use crate::project::lines;

/// Whether the files differ in nothing but their line ends, or in how the same pixels were compressed.
pub fn are_alike(one: &[u8], other: &[u8]) -> bool {
    if one == other {
        return true;
    }
    match (pixels(one), pixels(other)) {
        (None, None) => lines(one).eq(lines(other)),
        (one, other) => one == other,
    }
}

/// The width of a PNG, and each pixel's red, green, blue and opacity.
fn pixels(bytes: &[u8]) -> Option<(u32, Vec<u8>)> {
    const MOST_BYTES: usize = 1 << 29;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().ok()?;
    let mut samples = vec![0; reader.output_buffer_size().filter(|&size| size <= MOST_BYTES)?];
    let frame = reader.next_frame(&mut samples).ok()?;
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        samples = samples.chunks_exact(2).flat_map(|pixel| [pixel[0], pixel[0], pixel[0], pixel[1]]).collect();
    }
    Some((frame.width, samples))
}
