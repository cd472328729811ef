//! Reading an analysis's top level.

use std::{path::Path, sync::Arc};

use super::{
    About, Files, Measure, Repeat, Scenario, Settings, axes,
    case::{CAST_SECTIONS, Case},
    checks,
    document::{self, Item},
    effects::label,
    layer::RULE_SECTIONS,
    library::{Library, Location, source_of},
    merge::fight_roots,
    slips,
    table::read_printed,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Kind, Result, Source},
    presentation::{Keys, Presentation},
    syntax::{Ident, MeasureExpr, Statistic, parse_expression, parse_measure},
};

const NO_FILES: Vec<(&str, &str)> = Vec::new();

/// Every top-level key of an analysis.
fn analysis_keys<'a>() -> impl Iterator<Item = &'a str> {
    let own = About::KEYS.into_iter().chain(Settings::KEYS).chain(RULE_SECTIONS).chain(CAST_SECTIONS);
    own.chain(["repeat", "vary", "measure"]).chain(Keys::NAMES.iter().copied())
}

impl Scenario {
    /// Reads the analysis at `path`.
    pub fn load(path: &Path, files: &dyn Files) -> Result<Self> {
        let (library, here) = (Library::new(path, files), Location::Disk(path.into()));
        Self::read(&library.source(&here, None)?, library, &here)
    }

    /// Reads an analysis that names no files other than the built-in rules. Messages call it `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::read(
            &source_of(name, text, false),
            Library::new(Path::new(name), &NO_FILES),
            &Location::Disk(name.into()),
        )
    }

    /// One cell that measures `expression` in each of these ways, given as the measure's name and statistic.
    pub fn from_expression(expression: &str, measures: &[(&str, Statistic)]) -> Result<Self> {
        let excerpt = Excerpt::whole("expression", expression);
        let (value, span) = (parse_expression(&excerpt)?, excerpt.span());
        let measure = |&(name, statistic): &(&str, _)| Measure {
            name: Ident { text: name.into(), span: span.clone() },
            expr: MeasureExpr { statistic, value: value.clone(), given: None, span: span.clone() },
        };
        let presentation = Presentation::read(span.source(), &Default::default(), |_, _| read_printed(&excerpt))?;
        let scenario =
            Self { measures: measures.iter().map(measure).collect(), ..Self::empty(span.source(), presentation)? };
        checks::check(&scenario)?;
        Ok(scenario)
    }

    fn empty(source: &Arc<Source>, presentation: Presentation) -> Result<Self> {
        Ok(Self {
            source: source.clone(),
            about: About::default(),
            settings: Settings::default(),
            presentation,
            rules: Vec::new(),
            own: Case::default(),
            axes: Vec::new(),
            repeat: None,
            measures: Vec::new(),
            fight_roots: fight_roots()?,
            unused_columns: Vec::new(),
        })
    }

    fn read(source: &Arc<Source>, library: Library, here: &Location) -> Result<Self> {
        let root = document::parse(source)?;
        let items = document::items(source, &root);
        check_keys(source, &items)?;
        let presentation =
            Presentation::read(source, &root, |path, span| read_printed(&library.contents(path, span, here)?));
        drop(root);
        let scenario = presentation
            .and_then(|presentation| Self::empty(source, presentation)?.with_sections(&items, library, here));
        scenario.map_err(|fault| slips::explain_heading(fault, &items, source))
    }

    fn with_sections(mut self, items: &[Item], mut library: Library, here: &Location) -> Result<Self> {
        for item in items {
            match item.name() {
                "repeat" => self.repeat = Some(Repeat::read(item)?),
                "measure" => self.measures = measures(item)?,
                _ if self.about.read(item)? || self.settings.read(item)? => {}
                _ => drop(self.own.read_section(item, &mut library, here)?),
            }
        }
        if let Some(vary) = items.iter().find(|item| item.name() == "vary") {
            self.axes = axes::read(vary, &self.own.layer, &mut library, here)?;
        }
        self.rules = library.rules;
        self.unused_columns = checks::check(&self)?;
        Ok(self)
    }
}

fn check_keys(source: &Source, items: &[Item]) -> Result<()> {
    let unknown = items.iter().find(|item| item.name() != "system" && analysis_keys().all(|key| key != item.name()));
    if let Some(item) = unknown {
        let fault = item.unknown("an analysis", analysis_keys());
        return Err(if item.node.is_value() { fault.note("names of your own go under [define]") } else { fault });
    }
    if items.iter().all(|item| item.name() != "measure") {
        return Err(Diagnostic::new(
            Kind::Meaning,
            format!("`{}` has no [measure], so there is nothing to work out", source.name()),
        )
        .fix("add the heading `[measure]` and a line like `hit = \"chance(d20 >= 12)\"`")
        .fix("if it is a rules file, put it in a `rules` folder and list it in an analysis's `rules`"));
    }
    items.iter().find(|item| item.name() == "system").map_or(Ok(()), |item| {
        let fault = Diagnostic::meaning(item.key.span(), "`system` is a key of rules files, not of an analysis");
        Err(fault.fix("to use a system, list it, as in `rules = [\"odnd\"]`"))
    })
}

fn measures(item: &Item) -> Result<Vec<Measure>> {
    let entries = item.section("[measure]")?;
    if entries.is_empty() {
        let fault = Diagnostic::meaning(&item.node.span, "there is nothing under [measure]");
        return Err(fault.fix("add a line like `hit = \"chance(d20 >= 12)\"`"));
    }
    let measure =
        |entry: &Item| Ok(Measure { name: label(&entry.key), expr: parse_measure(entry.text("mean(3d6)")?)? });
    entries.iter().map(measure).collect()
}
