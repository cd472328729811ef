//! What a run says about an analysis besides its figures.

use super::{Analysis, Method, arithmetic::is_unbounded, idle::Idle, leftovers::Leftovers};
use crate::{
    compile::Doubt,
    limits,
    report::{
        number::{self, counted},
        rows_left_out,
    },
    results::{Engine, Results},
    scenario::{RequestKind, Trial},
};

impl Analysis<'_> {
    /// Where the figures came from, and what in the analysis had no bearing on them.
    pub(super) fn notes(
        &self,
        results: &Results,
        short_of_time: usize,
        method: &Method,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Vec<String> {
        let mut notes = vec![provenance(results)];
        let has_search = self.plan.subjects.iter().filter_map(|it| it.break_even()).any(|it| it.search.is_some());
        notes.extend(
            has_search.then(|| "That leaves out the cells that searches ran; their tables mark any estimates.".into()),
        );
        notes.extend(more_time(short_of_time, results.cells.len()));
        notes.extend(unbounded(results));
        notes.extend(deck_sizes(&Vec::from_iter(&self.decks)));
        let is_roll = self.scenario.cell(0).is_ok_and(|cell| matches!(cell.trial, Trial::Roll));
        let unused_here = idle(&self.requests.idle(&self.uses, method, progress), is_roll, self.scenario.has_fight());
        // A search runs cells of its own, in which any of these may matter.
        let scope = if has_search { "Searches aside: " } else { "" };
        let unused_here = unused_here.into_iter().chain(unreached(self.scenario.own_choices(), results));
        notes.extend(unused_here.map(|line| format!("{scope}{line}")));
        let idle_axes = if has_search { Vec::new() } else { self.idle_axes(results) };
        if !idle_axes.is_empty() {
            notes.push(format!("Axes that change no figure: {}.", idle_axes.join(", ")));
        }
        let idle_controls = if has_search { Vec::new() } else { self.idle_controls() };
        if !idle_controls.is_empty() {
            notes.push(format!("Controls that change no figure: {}.", idle_controls.join(", ")));
        }
        if self.scenario.presentation.has_dropped_checks {
            notes
                .push("Expectations and published tables were not checked: they are about the original values.".into());
        }
        notes.extend(self.leftovers.iter().flat_map(|(table, leftovers)| unused(table, leftovers)));
        notes.extend((self.plan.undrawn > 0).then(|| {
            let (drawn, more) = (number::grouped(limits::DEFAULT_CHARTS), number::grouped(self.plan.undrawn));
            format!("Only {drawn} charts are drawn unasked. For any of the other {more}, add a [[chart]].")
        }));
        notes.extend(rows_left_out(results));
        notes.extend(self.doubts.iter().map(doubt));
        notes
    }
}

fn unreached<'a>(choices: impl Iterator<Item = &'a str>, results: &Results) -> Option<String> {
    let made = || results.plays.iter().flat_map(|plays| &plays.cells).flatten().flat_map(|play| &play.choices);
    let names = indexmap::IndexSet::<_>::from_iter(choices.filter(|&name| made().all(|choice| choice.name != name)));
    (!names.is_empty()).then(|| format!("Choices that no cell reaches: {}.", Vec::from_iter(names).join(", ")))
}

pub(super) fn provenance(results: &Results) -> String {
    let answers = || results.cells.iter().flatten();
    let cells = counted(results.cells.len(), "cell");
    let Some(trials) = number::fewest_to_most(answers().filter_map(|answer| answer.trials)) else {
        return format!("{cells}, solved exactly.");
    };
    let trials = counted(trials, "trial") + if results.cells.len() == 1 { "" } else { " each" };
    match answers().filter(|answer| answer.engine == Engine::Exact).count() {
        0 => format!("{cells}, estimated from {trials}."),
        exact if exact == answers().count() => format!("{cells}, solved exactly and confirmed by {trials}."),
        exact => format!("{cells}, with {trials}; {exact} of the {} answers are exact.", answers().count()),
    }
}

/// For `some` of an analysis's `cells`, in which the exact engine stopped only to keep pace with the simulation.
fn more_time(some: usize, cells: usize) -> Option<String> {
    let place = if some == cells { String::new() } else { format!(" in {}", counted(some, "cell")) };
    (some > 0).then(|| format!("With more time, `engine = \"exact\"` can probably solve what is estimated{place}."))
}

/// More trials would fill these in, unlike other empty figures.
fn unbounded(results: &Results) -> impl Iterator<Item = String> {
    results.outline.measures.iter().enumerate().filter_map(|(place, measure)| {
        let cells = results.cells.iter().filter(|answers| is_unbounded(&answers[place])).count();
        (cells > 0).then(|| {
            let (name, cells) = (&measure.name, counted(cells, "cell"));
            format!("`{name}` is empty in {cells}, where the trials cannot tell what it divides by from 0. More `trials` may.")
        })
    })
}

fn unused(table: &str, leftovers: &Leftovers) -> impl Iterator<Item = String> {
    const MOST_ROWS: usize = 10;
    const MOST_ABILITIES: usize = 20;
    let Leftovers { columns, abilities, empty_cells, absent } = leftovers;
    let columns =
        (!columns.is_empty()).then(|| format!("Columns of `{table}` that `from` did not use: {}.", columns.join(", ")));
    let counts: Vec<_> = abilities.iter().take(MOST_ABILITIES).map(|(name, rows)| format!("{name} ({rows})")).collect();
    let others = Some(abilities.len() - counts.len()).filter(|&others| others > 0).map(|it| format!(" and {it} more"));
    let abilities = (!counts.is_empty()).then(|| {
        format!(
            "Abilities in `{table}` that no rule used, with their rows: {}{}.",
            counts.join(", "),
            others.unwrap_or_default()
        )
    });
    let empty = empty_cells.iter().map(|(heading, rows)| {
        let named = Vec::from_iter(rows.iter().take(MOST_ROWS).map(String::as_str)).join(", ");
        let others =
            if rows.len() > MOST_ROWS { format!(" and {} more", rows.len() - MOST_ROWS) } else { String::new() };
        format!("Rows of `{table}` with nothing under `{heading}`, which keep the default: {named}{others}.")
    });
    let absent =
        absent.iter().map(|[attribute, fix]| format!("Every row of `{table}` keeps the default `{attribute}`: {fix}."));
    Vec::from_iter(columns.into_iter().chain(abilities).chain(empty).chain(absent)).into_iter()
}

/// A slip in `copies` changes every figure, and shows nowhere else.
fn deck_sizes(decks: &[&(String, i64)]) -> Option<String> {
    let deck = |sizes: &[&(String, i64)]| {
        let range = number::fewest_to_most(sizes.iter().map(|(_, size)| size.unsigned_abs())).unwrap_or_default();
        format!("`{}` has {}", sizes[0].0, counted(range, "card"))
    };
    let decks: Vec<_> = decks.chunk_by(|one, other| one.0 == other.0).map(deck).collect();
    (!decks.is_empty()).then(|| format!("Decks: {}.", decks.join(", ")))
}

/// A line for each kind of thing that made no difference, and each place in which it made none.
fn idle(all: &[Idle], is_roll: bool, has_fight: bool) -> Vec<String> {
    const MOST_NAMES: usize = 12;
    let mut lines: indexmap::IndexMap<String, Vec<&str>> = Default::default();
    for Idle { kind, name, cases, trials } in all {
        let what = match kind {
            RequestKind::Effect if is_roll => "Effects that never fired, as none do in a single roll",
            RequestKind::Effect => "Effects that never fired",
            RequestKind::Action if !has_fight => "Actions that were never taken, as only a fight has turns",
            RequestKind::Action => "Actions that were never taken",
            RequestKind::Attribute => "Attributes that nothing reads",
            RequestKind::RulesFile { .. } => "Rules files that changed nothing",
            RequestKind::Definition | RequestKind::SharedDefinition => "Definitions that changed nothing",
        };
        let place = cases.as_ref().map(|axis| format!(" where {} is {}", axis.name, axis.labels.join(" or ")));
        let trials = trials.map(|trials| format!(" in {}", counted(trials, "trial")));
        lines
            .entry(format!("{what}{}{}", trials.unwrap_or_default(), place.unwrap_or_default()))
            .or_default()
            .push(name);
    }
    let line = |(heading, names): (&String, &Vec<&str>)| match names.split_at_checked(MOST_NAMES) {
        Some((shown, others @ [_, ..])) => format!("{heading}: {} and {} more.", shown.join(", "), others.len()),
        _ => format!("{heading}: {}.", names.join(", ")),
    };
    lines.iter().map(line).collect()
}

fn doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::SeparatePools { names: [one, other], dice } => {
            format!(
                "`{one}` and `{other}` each roll their own {dice}. To ask both of one pool, name it, `roll = \"{dice}\"`, and use `count(roll, 6)`, `highest(1, roll)` and the like."
            )
        }
        Doubt::RolledOnce { attribute, table } => format!(
            "`{attribute}` has dice in `{table}`, which are rolled only once for each combatant. To roll them at each use, declare it as `\"{attribute}()\"`."
        ),
        Doubt::SeparateRolls { values: [one, other], name } => format!(
            "`{one}` and `{other}` each start from their own roll of `{name}`. For one roll, have one read the other."
        ),
    }
}
