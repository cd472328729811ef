//! A project's files, held in memory.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Read},
    path::{Path, PathBuf},
};

use oddsmith::{
    Diagnostic, Files, Scenario,
    internals::{
        project::{attachments, names_a_folder},
        report::attachments::Attachment,
        scenario::{Recorder, tidied},
    },
};

use crate::{
    records::{Completion, Completions},
    request::Listing,
};

pub struct Project {
    pub name: String,
    files: BTreeMap<PathBuf, Vec<u8>>,
    set: Vec<(String, String)>,
}

impl Project {
    pub fn new(Listing { name, paths, set }: Listing, contents: Vec<Vec<u8>>) -> Self {
        Self { name, files: paths.iter().map(|path| tidied(path.as_ref())).zip(contents).collect(), set }
    }

    fn analysis(&self) -> PathBuf {
        format!("{}.toml", self.name).into()
    }

    /// The scenario, and the paths that it asked for.
    pub fn load(&self) -> Result<(Scenario, BTreeSet<PathBuf>), Diagnostic> {
        let (path, files) = (self.analysis(), Recorder::new(self));
        names_a_folder(&self.name, &path)?;
        Ok((Scenario::load_with(&path, &files, &self.set)?, files.into_paths()))
    }

    /// The paths of the files that loading reads.
    pub fn inputs(&self) -> Result<BTreeSet<PathBuf>, Diagnostic> {
        Ok(self.load()?.1.iter().map(|path| tidied(path)).filter(|path| self.files.contains_key(path)).collect())
    }

    /// What its page carries.
    pub fn attachments(&self, scenario: &Scenario, inputs: &BTreeSet<PathBuf>) -> Vec<Attachment> {
        attachments(self, &self.analysis(), &self.name, scenario, inputs)
    }

    /// Offsets are in UTF-16 units, as an editor has them.
    pub fn complete(&self, path: &str, offset: usize) -> Completions {
        let text =
            self.files.get(&tidied(path.as_ref())).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        let mut units = 0;
        let before = text.chars().take_while(|c| {
            units += c.len_utf16();
            units <= offset
        });
        let offset = before.map(char::len_utf8).sum();
        let found = oddsmith::Completions::at(&self.analysis(), path.as_ref(), &text, offset, self);
        let option = |oddsmith::Completion { label, kind, detail, insert }| Completion { label, kind, detail, insert };
        Completions {
            from: text[..found.from].encode_utf16().count(),
            options: found.options.into_iter().map(option).collect(),
        }
    }
}

impl Files for Project {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.files.get(&tidied(path)).ok_or(io::ErrorKind::NotFound)?[..]))
    }
}
