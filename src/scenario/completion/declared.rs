//! The names that a file and the rules that it lists declare, read from texts that need not be valid.

use std::{cell::RefCell, collections::VecDeque, path::Path, sync::Arc};

use rustc_hash::FxHashSet;

use super::offer::{Completion, CompletionKind};
use crate::{
    diagnostic::Excerpt,
    document::{Piece, Role, Section, pieces},
    scenario::{
        Files, Table,
        case::CaseKeys,
        loader::{Loader, Location},
    },
    syntax::Word,
};

/// The most characters of a declaration that are shown.
const SHOWN: usize = 120;

/// The sections whose entries may be labelled cases.
pub(super) const OF_CASES: [&str; 2] = ["vary", "controls"];

pub(super) struct Declarations<'a> {
    loader: RefCell<Loader<'a>>,
    /// The file that is being edited comes first, and each other after one that lists it.
    texts: Vec<Scanned>,
}

struct Scanned {
    location: Location,
    text: String,
    pieces: Vec<Piece>,
}

/// An entry of a section, such as an attribute.
pub(super) struct Declared<'a> {
    /// As written, such as `saves(c, threat)`.
    pub key: &'a str,
    /// Whether it is in the file that is being edited.
    pub is_own: bool,
    line: &'a str,
}

impl<'a> Declarations<'a> {
    /// What is being typed at `cursor` declares nothing yet.
    pub fn gather(analysis: &Path, file: &Path, text: &str, cursor: usize, files: &'a dyn Files) -> Self {
        let mut loader = Loader::new(analysis, files);
        let mut edited = Scanned::new(Location::on_disk(file), text);
        edited.pieces.retain(|piece| !(piece.bytes.start..=piece.bytes.end).contains(&cursor));
        let mut pending = VecDeque::from([edited]);
        let mut seen = FxHashSet::from_iter([Location::on_disk(file)]);
        // A house rule builds on the system that its analysis lists.
        let root = Location::on_disk(analysis);
        if let Some(source) = seen.insert(root.clone()).then(|| loader.source(&root, None).ok()).flatten() {
            pending.push_back(Scanned::new(root, source.text()));
        }
        let mut texts = Vec::new();
        while let Some(scanned) = pending.pop_front() {
            for listed in scanned.values(|path| path == ["rules"]) {
                let found = loader.find_rules(&Excerpt::whole("", &listed.text), &scanned.location).ok();
                let new = found.filter(|(location, _)| seen.insert(location.tidied()));
                pending.extend(new.map(|(location, source)| Scanned::new(location, source.text())));
            }
            texts.push(scanned);
        }
        Self { loader: loader.into(), texts }
    }

    /// The entries of a section of the format, in every file and case.
    pub fn under(&self, section: &str) -> impl Iterator<Item = Declared<'_>> {
        self.texts.iter().enumerate().flat_map(move |(file, Scanned { text, pieces, .. })| {
            let keys = pieces.iter().filter(move |it| it.is_key() && within_case(&it.path) == [section]);
            keys.map(move |key| Declared { key: &key.text, is_own: file == 0, line: &text[key.bytes.end..] })
        })
    }

    /// The same, as names.
    pub fn offers(&self, section: &str, kind: CompletionKind) -> Vec<Completion> {
        self.under(section).map(|declared| declared.offer(kind)).collect()
    }

    pub fn has(&self, section: &str, name: &str) -> bool {
        self.under(section).any(|declared| declared.name() == name)
    }

    /// The words that an attribute may hold.
    pub fn words_of(&self, attribute: &str) -> Vec<String> {
        let is_its = |path: &[String], wanted: &str| matches!(path, [section, name, key] if section.ends_with("attributes") && name == attribute && key == wanted);
        let lists = self.texts.iter().map(|it| (it, Vec::from_iter(it.values(|path| is_its(path, "one_of")))));
        match lists.into_iter().find(|(_, words)| !words.is_empty()) {
            Some((scanned, words)) if words.len() == 1 && self.has("tables", &words[0].text) => {
                let column = scanned.values(|path| is_its(path, "column")).next();
                self.keys_of(&words[0].text, column.map(|column| column.text.as_str()))
            }
            listed => listed.into_iter().flat_map(|(_, words)| words).map(|word| word.text.clone()).collect(),
        }
    }

    /// The texts in a table's named column, or in its first.
    pub fn keys_of(&self, table: &str, column: Option<&str>) -> Vec<String> {
        let Some(table) = self.table(table) else { return Vec::new() };
        let column = column.map_or(Some(0), |name| table.column_named(name).ok());
        column.into_iter().flat_map(|column| table.words(column).iter()).map(Word::to_string).collect()
    }

    pub fn table(&self, name: &str) -> Option<Arc<Table>> {
        self.texts.iter().find_map(|scanned| {
            let written = scanned.values(|path| path == ["tables", name]).next()?;
            self.loader.borrow_mut().table(&Excerpt::whole("", &written.text), &scanned.location).ok()
        })
    }
}

impl Scanned {
    fn new(location: Location, text: &str) -> Self {
        Self { location, text: text.into(), pieces: pieces(text) }
    }

    fn values(&self, is_wanted: impl Fn(&[String]) -> bool) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(move |piece| piece.role == Role::Value && is_wanted(within_case(&piece.path)))
    }
}

/// A path from the labelled case that it lies in, if it leads to a section that a case may hold.
fn within_case(path: &[String]) -> &[String] {
    match path {
        [section, _, _, inner, ..]
            if OF_CASES.contains(&section.as_str()) && CaseKeys::names().any(|it| it == inner) =>
        {
            &path[3..]
        }
        _ => path,
    }
}

impl Declared<'_> {
    pub fn name(&self) -> &str {
        self.key.split('(').next().unwrap_or_default().trim()
    }

    /// As an expression has it: a function comes with its bracket.
    pub fn offer(&self, kind: CompletionKind) -> Completion {
        let (name, about) = (self.name(), self.about());
        match self.key.split_once('(') {
            None => Completion::new(kind, name, &about),
            Some((_, parameters)) => {
                let kind = if kind == CompletionKind::Name { CompletionKind::Function } else { kind };
                let brackets = if parameters.trim() == ")" { "()" } else { "(" };
                Completion::new(kind, name, &format!("{} {about}", self.key)).written(format!("{name}{brackets}"))
            }
        }
    }

    /// The remark after it, and its value; or in plain words, what an attribute may hold.
    pub fn about(&self) -> String {
        let Some(value) = self.line.trim_start_matches([' ', '\t']).strip_prefix('=') else { return String::new() };
        let value = value.trim_start();
        let (line, is_long) = value.strip_prefix("\"\"\"").map_or((value, false), |text| (text.trim_start(), true));
        let line = String::from_iter(line.chars().take_while(|&c| c != '\n').take(4 * SHOWN));
        let entry = format!("_={line}");
        let parts = if is_long { Vec::new() } else { pieces(&entry) };
        let under = |key: &str| {
            let values = parts.iter().filter(|it| it.role == Role::Value && it.path == ["_", key]);
            Vec::from_iter(values.map(|it| it.text.as_str()))
        };
        let remark = parts.last().filter(|last| last.role == Role::Remark);
        let held = match (under("one_of"), under("follows")) {
            (words, _) if !words.is_empty() => format!("one of {}", words.join(", ")),
            (_, rule) if !rule.is_empty() => "worked out, unless you give it".into(),
            _ => format!("= {}", entry[2..remark.map_or(entry.len(), |it| it.bytes.start)].trim()),
        };
        let mut about = match remark {
            Some(remark) => format!("{} ({held})", remark.text.trim_start_matches('#').trim()),
            None => held,
        };
        if let Some((end, _)) = about.char_indices().nth(SHOWN) {
            about.replace_range(end.., "…");
        }
        about
    }
}
