//! Reading an analysis's top level.

use std::{path::Path, sync::Arc};

use super::{
    About, Best, Files, Repeat, Scenario, axes,
    case::{Case, CaseKeys},
    checks, controls,
    headings::explain_heading,
    loader::{Loader, Location, RulesFileKeys, source_of},
    measures::{Line, explain_name, with_measures},
    play,
    settings::SettingKeys,
    table::read_printed,
};
use crate::{
    diagnostic::{Diagnostic, Kind, Result, Source},
    document::{self, At, ByName, Item, Node, Read, Section, ValueKind, keys},
    presentation::{OutputKeys, Presentation},
    syntax::{Ident, parse_measure},
};

pub(super) static NO_FILES: Vec<(&str, &str)> = Vec::new();

keys! {
    /// The root of the key tables.
    pub(super) struct AnalysisKeys: "an analysis" {
        about: About,
        /// The heading that this analysis goes under in the gallery.
        subject: Option<String> = "Magic weapons",
        settings: SettingKeys,
        own: CaseKeys,
        /// Take steps until a condition holds.
        repeat: Option<Repeat>,
        /// The measure that the choices are made for.
        best: Option<Best>,
        /// The axes: each case of one is tried with each case of the others.
        vary: ByName<axes::RawAxis>,
        /// What a reader may change: a number in a range, a word from a list, or a row of a table.
        controls: ByName<controls::RawControl>,
        /// What to work out: chance, mean, sd, median, quantile or distribution, or arithmetic on those, perhaps for each member of a side.
        measure: Option<At<ByName<Line>>> = "mean(3d6)",
        output: OutputKeys,
    }
}

/// The JSON Schema of analyses and rules files.
pub fn json_schema() -> String {
    document::json_schema("An oddsmith analysis or rules file.", &[AnalysisKeys::KEYS, RulesFileKeys::KEYS])
}

impl Scenario {
    pub(crate) fn read_file(path: &Path, files: &dyn Files) -> Result<Self> {
        let (loader, here) = (Loader::new(path, files), Location::on_disk(path));
        Self::read(&loader.source(&here, None)?, loader, &here)
    }

    pub(crate) fn read_text(name: &str, text: &str) -> Result<Self> {
        Self::read(&source_of(name, text, false), Loader::new(Path::new(name), &NO_FILES), &Location::on_disk(name))
    }

    fn read(source: &Arc<Source>, loader: Loader, here: &Location) -> Result<Self> {
        let root = document::parse(source)?;
        check_keys(source, &root)?;
        Self::from_keys(&root, loader, here).map_err(|fault| explain_name(explain_heading(fault, &root), &root))
    }

    fn from_keys(root: &Node, mut loader: Loader, here: &Location) -> Result<Self> {
        let AnalysisKeys { about, subject, settings, own, repeat, best, vary, controls, measure, output } =
            AnalysisKeys::pick(root)?;
        if let Some(heading) = measure.as_ref().filter(|measures| measures.is_empty()) {
            let fault = heading.fault("there is nothing under [measure]");
            return Err(fault.fix("add a line like `hit = \"chance(d20 >= 12)\"`"));
        }
        let presentation = Presentation::new(output, |path, span| read_printed(&loader.contents(path, span, here)?))?;
        let (settings, own) = (settings.checked()?, Case::new(own, Vec::new(), &mut loader, here)?);
        let axes = axes::read(&vary, &own.layer, &mut loader, here)?;
        let knobs = controls::read(&controls, root, &own.layer, &mut loader, here)?;
        let (about, rules, lines) = (about.trimmed(), loader.rules, measure.map_or_else(Vec::new, |all| all.value));
        let subject = subject.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        let source = root.span.source().clone();
        let scenario = Self {
            source,
            about,
            subject,
            settings,
            presentation,
            rules,
            own,
            knobs,
            axes,
            repeat,
            best,
            ..Self::default()
        };
        scenario.check_control_names()?;
        let mut scenario = checks::checked(with_measures(scenario, &lines)?.with_searches()?)?;
        play::check_best(&scenario)?;
        scenario.filter_rows().map(|()| scenario)
    }
}

fn check_keys(source: &Source, root: &Node) -> Result<()> {
    if let Some(item) = AnalysisKeys::others(root).find(|item| item.name() != "system") {
        let fault = AnalysisKeys::unknown(item);
        return Err(if item.node.is_value() { fault.note("names of your own go under [define]") } else { fault });
    }
    if root.get("measure").is_none() {
        let cause = format!("`{}` has no [measure], so there is nothing to work out", source.name());
        return Err(Diagnostic::new(Kind::Meaning, cause)
            .fix("add the heading `[measure]` and a line like `hit = \"chance(d20 >= 12)\"`")
            .fix("if it is a rules file, put it in a `rules` folder and list it in an analysis's `rules`"));
    }
    root.get("system").map_or(Ok(()), |item| {
        let fault = Diagnostic::meaning(item.key.span(), "`system` is a key of rules files, not of an analysis");
        Err(fault.fix("to use a system, list it, as in `rules = [\"odnd\"]`"))
    })
}

impl Read for Line {
    const KIND: ValueKind = ValueKind::Text;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok(Self { name: Ident::any(&item.key), text: parse_measure(item.text(example)?)? })
    }
}
