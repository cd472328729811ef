//! An analysis once it is loaded.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    About, Axis, Best, Constant, Measure, Repeat, Reported, Settings, case::Case, cast::Description,
    columns::ReadTables, controls::Knob, layer::Layer, loader::RulesFiles, trial::Lineup,
};
use crate::{
    diagnostic::{Source, Span},
    presentation::Presentation,
    results::LeftOut,
};

/// An analysis with every file that it names, read and checked.
#[derive(Debug, Default)]
pub struct Scenario {
    pub(super) source: Arc<Source>,
    pub(crate) about: About,
    pub(crate) subject: Option<String>,
    pub(super) settings: Settings,
    pub(crate) presentation: Presentation,
    /// Every rules file of any cell.
    pub(super) rules: RulesFiles,
    /// The analysis's own sections.
    pub(super) own: Case,
    /// Its controls.
    pub(super) knobs: Vec<Knob>,
    #[doc(hidden)]
    pub axes: Vec<Axis>,
    /// For each search along what has a value of its own and no axis: its `along`, and an axis that no cell has.
    pub(super) searched: Vec<(String, Axis)>,
    pub(super) repeat: Option<Repeat>,
    pub(crate) best: Option<Best>,
    /// Its measures as the user sees them.
    pub(crate) reported: Vec<Reported>,
    /// What those are made of.
    pub(crate) measures: Vec<Measure>,
    pub(super) constants: Vec<Constant>,
    pub(super) read_tables: ReadTables,
    /// The rows of tables that axes leave out.
    pub(crate) left_out: Vec<LeftOut>,
    /// The combatants of rules files that nothing uses. No cell has them, so they need not suit its rules.
    pub(super) spare: FxHashSet<String>,
}

impl Scenario {
    /// The analysis file as it was written, but with plain line ends.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// How it asks to be run.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// How many combinations of cases it has; at least 1.
    pub fn cell_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.labels.len()).product()
    }

    /// The case that cell `index` takes from each axis. The last axis changes fastest.
    pub(crate) fn cases_of(&self, mut index: usize) -> Vec<usize> {
        let mut cases = vec![0; self.axes.len()];
        for (case, axis) in cases.iter_mut().zip(&self.axes).rev() {
            (index, *case) = (index / axis.labels.len(), index % axis.labels.len());
        }
        cases
    }

    /// Whether `span` lies in the analysis file itself.
    pub(crate) fn owns(&self, span: &Span) -> bool {
        Arc::ptr_eq(span.source(), &self.source)
    }

    /// Every axis that a cell takes a case from, those of the controls first.
    pub(super) fn controls_and_axes(&self) -> impl Iterator<Item = &Axis> + Clone {
        self.knobs.iter().map(|knob| &knob.axis).chain(&self.axes)
    }

    /// The analysis's own sections, and every case, with those that a reader may pick.
    pub(super) fn own_cases(&self) -> impl Iterator<Item = &Case> + Clone {
        let axes = self.controls_and_axes().chain(self.searched.iter().map(|(_, axis)| axis));
        std::iter::once(&self.own).chain(axes.flat_map(|axis| &axis.cases))
    }

    pub(super) fn all_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.rules.iter().map(|file| &file.layer).chain(self.own_cases().map(|case| &case.layer))
    }

    pub(super) fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.all_layers().flat_map(|layer| &layer.descriptions)
    }

    /// Those outside rules files.
    pub(super) fn own_descriptions(&self) -> impl Iterator<Item = &Description> {
        self.own_cases().flat_map(|case| &case.layer.descriptions)
    }

    /// Each side of each fight.
    pub(super) fn lineups(&self) -> impl Iterator<Item = &Lineup> {
        self.own_cases().flat_map(|case| &case.fight).flat_map(|fight| &fight.sides)
    }

    /// The combatants on every side of every fight.
    pub(super) fn fighters(&self) -> impl Iterator<Item = &str> {
        self.lineups().flat_map(Lineup::members).map(|(name, _)| name.text.as_str())
    }

    /// The choices that the analysis itself has, in any cell.
    pub(crate) fn own_choices(&self) -> impl Iterator<Item = &str> {
        let definitions = self.own_cases().flat_map(|case| &case.layer.definitions);
        definitions.filter(|defined| defined.choice.is_some()).map(|defined| defined.name.text.as_str())
    }

    pub(crate) fn has_fight(&self) -> bool {
        self.own_cases().any(|case| case.fight.is_some())
    }
}
