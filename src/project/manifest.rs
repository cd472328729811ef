//! The list, kept in each output folder, of the files there that oddsmith wrote.
//!
//! Each line stands alone and unknown lines are passed over, so a list that git left half merged still works.

use std::{collections::BTreeSet, fmt, path::Path};

/// Where an analysis lies, seen from its output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Route(String),
    /// Format 1: a path from the folder that holds the output folder, or from whichever was then the current one.
    Loose(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    /// The analysis that the files came from.
    pub origin: Option<Origin>,
    /// Each file's name and fingerprint. While a file is being replaced, it has two.
    pub files: BTreeSet<(String, u32)>,
}

impl Manifest {
    pub const NAME: &str = ".oddsmith";

    pub fn parse(text: &str) -> Self {
        let after = |key: &str| text.lines().find_map(|line| line.strip_prefix(key)).map(str::to_owned);
        let origin = after("analysis ").map(Origin::Route).or_else(|| after("from ").map(Origin::Loose));
        let file = |line: &str| {
            let (print, name) = line.strip_prefix("file ")?.split_once(' ')?;
            // Anyone can edit the list, and it must not lead out of the folder.
            let is_plain = Path::new(name).file_name() == Some(name.as_ref()) && !name.starts_with('.');
            Some((is_plain.then(|| name.to_owned())?, u32::from_str_radix(print, 16).ok()?))
        };
        Self { origin, files: text.lines().filter_map(file).collect() }
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert((name.into(), fingerprint(bytes)));
    }

    /// This list with the files of another.
    pub fn joined(&self, other: &Self) -> Self {
        Self { origin: self.origin.clone(), files: &self.files | &other.files }
    }

    pub fn names(&self) -> BTreeSet<&str> {
        self.files.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// Whether oddsmith wrote these very bytes under this name, in any case.
    pub fn vouches_for(&self, name: &str, bytes: &[u8]) -> bool {
        let (name, print) = (name.to_lowercase(), fingerprint(bytes));
        self.files.iter().any(|(own, own_print)| *own_print == print && own.to_lowercase() == name)
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# The files here that oddsmith wrote. It replaces and removes no others.")?;
        if let Some(Origin::Route(route)) = &self.origin {
            writeln!(f, "analysis {route}")?;
        }
        self.files.iter().try_for_each(|(name, print)| writeln!(f, "file {print:08x} {name}"))
    }
}

/// A checksum that stays the same if git changes the line ends.
fn fingerprint(bytes: &[u8]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    for line in lines(bytes) {
        sum.update(line);
        sum.update(b"\n");
    }
    sum.finalize()
}

/// Each line, without its ending.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}
