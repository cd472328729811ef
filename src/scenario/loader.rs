//! Finding, decoding and keeping the rules files and tables that an analysis names.

use std::{
    borrow::Cow,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    Files, Table,
    files::{BuiltinFiles, builtin_names, tidied},
    headings::explain_heading,
    layer::{Layer, RuleKeys, RulesFileId},
    settings::About,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Kind, Result, Source, Span},
    document::{self, Node, Section, keys},
    limits,
};

keys! {
    pub(super) struct RulesFileKeys: "a rules file" {
        about: About,
        /// In a rules file: load this before all house rules.
        system: Option<bool>,
        rules: RuleKeys,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Location {
    path: PathBuf,
    is_builtin: bool,
}

pub(super) type RulesFiles = IndexVec<RulesFileId, RulesFile>;

#[derive(Debug)]
pub(super) struct RulesFile {
    pub about: About,
    /// Where it was first listed.
    pub listed: Excerpt,
    pub system: bool,
    pub layer: Layer,
    /// The files to load for it, in order: all that it builds on, and then itself.
    pub with_bases: Vec<RulesFileId>,
}

/// The files that one analysis has named so far.
pub(super) struct Loader<'a> {
    files: &'a dyn Files,
    /// The `rules` folder beside the analysis.
    rules_folder: PathBuf,
    pub rules: RulesFiles,
    loaded: FxHashMap<Location, RulesFileId>,
    sources: FxHashMap<Location, Arc<Source>>,
    /// The rules files being read, outermost first.
    open: Vec<(Location, Excerpt)>,
    tables: FxHashMap<Location, Arc<Table>>,
}

impl Location {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_builtin: false }
    }

    pub fn builtin(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_builtin: true }
    }

    /// The file that `written` names from within this one.
    fn sibling(&self, written: &str) -> Self {
        let path = self.path.parent().unwrap_or(&self.path).join(written.trim().replace('\\', "/"));
        if self.is_builtin { Self::builtin(path).tidied() } else { Self::on_disk(path) }
    }

    pub fn tidied(&self) -> Self {
        Self { path: tidied(&self.path), ..*self }
    }

    fn name(&self) -> String {
        match self.tidied().path.display().to_string() {
            path if self.is_builtin => format!("built-in/{path}"),
            path if path.is_empty() => ".".into(),
            path => path,
        }
    }
}

impl<'a> Loader<'a> {
    pub fn new(analysis: &Path, files: &'a dyn Files) -> Self {
        let (rules, loaded, sources, open, tables) = Default::default();
        Self { files, rules_folder: analysis.with_file_name("rules"), rules, loaded, sources, open, tables }
    }

    /// The text of a file that must exist. `named` is where the user asked for it.
    pub fn source(&self, location: &Location, named: Option<&Span>) -> Result<Arc<Source>> {
        self.source_if_found(location, named)?.ok_or_else(|| {
            let fault = Diagnostic::new(Kind::Unreadable, format!("there is no file `{}`", location.name()));
            match named {
                Some(span) => fault.at(span).note("a path starts from the folder of the file that it is written in"),
                None => fault,
            }
        })
    }

    fn source_if_found(&self, location: &Location, named: Option<&Span>) -> Result<Option<Arc<Source>>> {
        let name = location.name();
        let fault = |kind, cause: String| named.into_iter().fold(Diagnostic::new(kind, cause), Diagnostic::at);
        let opened = if location.is_builtin { &BuiltinFiles } else { self.files }.open(&location.path);
        let mut bytes = Vec::new();
        match opened.and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Err(error) => return Err(fault(Kind::Unreadable, format!("cannot read `{name}`: {error}"))),
            Ok(size) if size > limits::FILE_BYTES => {
                let cause = format!("`{name}` is past the limit of {} MB for a file", limits::FILE_BYTES >> 20);
                return Err(fault(Kind::Limit, cause));
            }
            Ok(_) => {}
        }
        let text = decode(&name, &bytes).map_err(|fault| named.into_iter().fold(fault, Diagnostic::at))?;
        Ok(Some(source_of(name, &text, location.is_builtin)))
    }

    /// The whole of the file that `written` names from within `from`.
    pub fn contents(&self, written: &str, span: &Span, from: &Location) -> Result<Excerpt> {
        let source = self.source(&locate(written, span, from)?, Some(span))?;
        Ok(Excerpt::new(source.text(), Span::new(&source, 0..source.text().len()), Vec::new()))
    }

    /// A table that is written in place, or whose path is.
    pub fn table(&mut self, written: &Excerpt, from: &Location) -> Result<Arc<Table>> {
        if written.text().contains('\n') && !is_windows_path(written.span()) {
            return Table::read(written).map(Arc::new);
        }
        let location = locate(written.text(), written.span(), from)?.tidied();
        if let Some(table) = self.tables.get(&location) {
            return Ok(table.clone());
        }
        let table = Arc::new(Table::read(&self.contents(written.text(), written.span(), from)?)?);
        self.tables.insert(location, table.clone());
        Ok(table)
    }

    /// Loads an entry of `rules`, with the files that it lists.
    pub fn rules_file(&mut self, entry: &Excerpt, from: &Location) -> Result<RulesFileId> {
        let (location, source) = self.find_rules(entry, from)?;
        self.known(&location, entry).unwrap_or_else(|| self.read_rules(location, &source, entry))
    }

    /// The file that an entry of `rules` names. Each is read from `files` only once.
    pub fn find_rules(&mut self, entry: &Excerpt, from: &Location) -> Result<(Location, Arc<Source>)> {
        let (name, span) = (entry.text().trim(), entry.span());
        if name.to_lowercase().ends_with(".toml") {
            let location = locate(name, span, from)?;
            let source = self.rules_source(&location, span)?.map_or_else(|| self.source(&location, Some(span)), Ok)?;
            return Ok((location, source));
        }
        let file = format!("{name}.toml");
        let beside = Location::on_disk(self.rules_folder.join(&file));
        for location in [beside.clone(), Location::builtin(file)] {
            if let Some(source) = self.rules_source(&location, span)? {
                return Ok((location, source));
            }
        }
        Err(Diagnostic::new(Kind::Unreadable, format!("there are no rules called `{name}`"))
            .at(span)
            .note(format!("they are not built in, and there is no file `{}`", beside.name()))
            .suggest(name, builtin_names())
            .fix("`oddsmith rules` lists the built-in rules"))
    }

    fn rules_source(&mut self, location: &Location, named: &Span) -> Result<Option<Arc<Source>>> {
        if let Some(source) = self.sources.get(&location.tidied()) {
            return Ok(Some(source.clone()));
        }
        let source = self.source_if_found(location, Some(named))?;
        self.sources.extend(source.clone().map(|source| (location.tidied(), source)));
        Ok(source)
    }

    /// The outcome for a file that has been met before.
    fn known(&self, location: &Location, entry: &Excerpt) -> Option<Result<RulesFileId>> {
        let location = location.tidied();
        if let Some(&file) = self.loaded.get(&location) {
            return Some(Ok(file));
        }
        let circle = &self.open[self.open.iter().position(|(open, _)| *open == location)?..];
        let names: Vec<_> = circle.iter().map(|(_, entry)| entry).chain([entry]).map(Excerpt::text).collect();
        let fault = Diagnostic::meaning(entry.span(), format!("rules files list each other: {}", names.join(" → ")));
        Some(Err(fault.fix(match circle.len() {
            1 => "a file cannot list itself; to build on built-in rules, give your file a name of its own",
            _ => "move what they share into a file that each of them lists",
        })))
    }

    fn read_rules(&mut self, location: Location, source: &Arc<Source>, entry: &Excerpt) -> Result<RulesFileId> {
        if self.open.len() >= limits::DEPTH {
            let cause = format!("rules files list one another past the limit of {} deep", limits::DEPTH);
            return Err(Diagnostic::limit(entry.span(), cause));
        }
        let root = document::parse(source)?;
        self.open.push((location.tidied(), entry.clone()));
        let file = self.read_sections(&root, &location, entry);
        self.open.pop();
        let mut file = file.map_err(|fault| explain_heading(fault, &root))?;
        file.with_bases = in_loading_order(&self.rules, file.layer.rules.iter().copied());
        file.with_bases.push(self.rules.next_idx());
        self.loaded.insert(location.tidied(), self.rules.next_idx());
        Ok(self.rules.push(file))
    }

    fn read_sections(&mut self, root: &Node, location: &Location, entry: &Excerpt) -> Result<RulesFile> {
        let RulesFileKeys { about, system, rules } = RulesFileKeys::whole(root)?;
        let (about, system, layer) = (about.trimmed(), system == Some(true), self.layer(rules, location)?);
        Ok(RulesFile { about, listed: entry.clone(), system, layer, with_bases: Vec::new() })
    }

    /// The rule sections of the file at `here`, with the files that they name.
    pub fn layer(&mut self, keys: RuleKeys, here: &Location) -> Result<Layer> {
        let listed = keys.rules.iter().flat_map(|listed| &listed.0);
        let rules = listed.map(|name| self.rules_file(name, here)).collect::<Result<_>>()?;
        let tables = keys.tables.iter().map(|(name, written)| Ok((name.clone(), self.table(written, here)?)));
        let tables = tables.collect::<Result<_>>()?;
        Layer::new(keys, rules, tables)
    }
}

/// Each of `listed` after the files that it builds on, none of them twice.
pub(super) fn in_loading_order(files: &RulesFiles, listed: impl Iterator<Item = RulesFileId>) -> Vec<RulesFileId> {
    let mut seen = vec![false; files.len()];
    let all = listed.flat_map(|file| &files[file].with_bases).copied();
    all.filter(|&file| !std::mem::replace(&mut seen[file.index()], true)).collect()
}

/// The text of a file that has this `name`.
pub fn decode<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        return Err(Diagnostic::new(Kind::Unreadable, format!("`{name}` is not UTF-8 text"))
            .fix("in a spreadsheet, choose Save As and then \"CSV UTF-8\"")
            .fix("in a text editor, choose Save As and set the encoding to UTF-8"));
    }
    Ok(text)
}

/// A source with plain line ends, so that nothing later need know of the others.
pub(super) fn source_of(name: impl Into<String>, text: &str, is_builtin: bool) -> Arc<Source> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_builtin { Source::builtin(name, text) } else { Source::new(name, text) }
}

fn locate(written: &str, span: &Span, from: &Location) -> Result<Location> {
    // In "data\new.csv" TOML has already read `\n` as a line break.
    if is_windows_path(span) && written.contains(char::is_control) {
        let fault = Diagnostic::syntax(span, "a backslash in quotes starts an escape, so a path needs forward slashes");
        return Err(fault.fix(format!("write `\"{}\"`", span.text().trim_matches('"').replace('\\', "/"))));
    }
    Ok(from.sibling(written))
}

fn is_windows_path(span: &Span) -> bool {
    let written = span.text().trim_matches('"').to_lowercase();
    let has_extension = [".csv", ".tsv", ".txt", ".toml"].iter().any(|extension| written.ends_with(extension));
    has_extension && written.contains('\\') && !written.contains(['\n', ','])
}
