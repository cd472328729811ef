//! The built-in rules are embedded by a macro, which cannot tell cargo to watch their folder.

fn main() {
    println!("cargo::rerun-if-changed=analyses/rules");
    #[cfg(feature = "browser")]
    for (name, face) in [("regular", dejavu::sans_condensed::regular()), ("bold", dejavu::sans_condensed::bold())] {
        let path = std::path::Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets it")).join(name);
        std::fs::write(path, measurements(face)).expect("cargo's folder can be written to");
    }
}

/// A TrueType font with only the tables that measure text, which are a tenth of it.
#[cfg(feature = "browser")]
fn measurements(font: &[u8]) -> Vec<u8> {
    const KEPT: [&[u8]; 5] = [b"cmap", b"hhea", b"hmtx", b"kern", b"maxp"];
    let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte));
    let mut slim = font[..12 + 16 * number(&font[4..6])].to_vec();
    // Each record of the directory has a table's tag, checksum, offset and length.
    for start in (12..slim.len()).step_by(16) {
        let record = &font[start..start + 16];
        let length = if KEPT.contains(&&record[..4]) { number(&record[12..]) } else { 0 };
        let place = [slim.len(), length].map(|number| (number as u32).to_be_bytes());
        slim[start + 8..start + 16].copy_from_slice(place.as_flattened());
        slim.extend(&font[number(&record[8..12])..][..length]);
        slim.resize(slim.len().next_multiple_of(4), 0);
    }
    slim
}
