//! Finding what the user asked for that makes no difference.
//!
//! Compiling a cell shows what is never read. An effect that may fire, or an override that is worked out, is then
//! watched in a few trials of a model that marks where it matters, and in more if it has not mattered yet. Most rules
//! matter at once, or leave no mark in that model, so this usually costs one compilation and one block of trials.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Method;
use crate::{
    compile::{Options, Usage, compile},
    diagnostic::{Result, Span},
    model::{Statement, walk},
    results::Axis,
    scenario::{Cell, Request, RequestKind, Scenario, Trial},
    simulate::Effort,
};

/// The most trials of a cell in the first look.
const GLANCE: u64 = 1_000;
/// The second look has a tenth of the run's own trials, within these bounds.
const STARE: [u64; 2] = [10_000, 100_000];
/// The most trials of all cells in one look.
const ALL_TRIALS: u64 = 10_000_000;
/// An axis with more cases is a sweep, whose cases are not judged one by one.
const MOST_CASES: usize = 32;

/// Something that the user asked for, and that made no difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Idle {
    pub kind: RequestKind,
    pub name: String,
    /// The cases in which it made none, if it does in others.
    pub cases: Option<Axis>,
    /// How many trials of each cell were watched, unless the rules alone show it.
    pub trials: Option<u64>,
}

/// What a cell's model does with a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    Unused,
    /// Only trials can tell.
    Possible,
    Certain,
}

/// An analysis's requests, with ways to find those that a cell has.
#[derive(Debug)]
pub(super) struct Requests<'a> {
    scenario: &'a Scenario,
    all: Vec<Request>,
    by_part: FxHashMap<Span, usize>,
    by_case: FxHashMap<Option<(usize, usize)>, Vec<usize>>,
}

/// What is known of one request.
#[derive(Default)]
struct Sightings {
    /// The cases of the cells that have it, and of those in which it matters. `None` stands for all cells.
    present: FxHashSet<Option<(usize, usize)>>,
    matters: FxHashSet<Option<(usize, usize)>>,
    trials: Option<u64>,
}

impl<'a> Requests<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let (all, mut by_part, mut by_case) =
            (scenario.requests(), FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (id, request) in all.iter().enumerate() {
            request.asked_by.iter().for_each(|&case| by_case.entry(case).or_default().push(id));
            if request.asked_by.is_empty() {
                by_part.extend(request.parts.iter().map(|part| (part.clone(), id)));
            }
        }
        Self { scenario, all, by_part, by_case }
    }

    /// The requests that the cell at `index` has, and what its model does with each.
    pub fn uses(&self, index: usize, cell: &Cell, usage: &Usage) -> Vec<(usize, Use)> {
        let use_of = |part: &Span| match (usage.used.contains(part), usage.reached.contains(part)) {
            (true, _) => Use::Certain,
            (_, true) => Use::Possible,
            _ => Use::Unused,
        };
        let cases = self.scenario.cases_of(index).into_iter().enumerate().map(Some).chain([None]);
        let asked = cases.filter_map(|case| self.by_case.get(&case)).flatten().map(|&id| {
            let Request { parts, name, .. } = &self.all[id];
            let unlisted = if usage.given.contains(name) { Use::Certain } else { Use::Unused };
            (id, parts.iter().map(use_of).max().unwrap_or(unlisted))
        });
        let overrides = cell
            .definitions
            .values()
            .flat_map(|stack| stack.replaced.map(|_| &stack.root).into_iter().chain(&stack.wrappers));
        let rules = cell.effects.iter().map(|it| &it.name).chain(cell.actions.iter().map(|it| &it.name));
        let names = overrides.map(|definition| &definition.name).chain(rules);
        let written = names.filter_map(|name| {
            let (id, used) = (*self.by_part.get(&name.span)?, use_of(&name.span));
            let is_spare = match self.all[id].kind {
                RequestKind::Effect => matches!(cell.trial, Trial::Roll) && !self.scenario.owns(&name.span),
                RequestKind::Action => !matches!(cell.trial, Trial::Fight(_)) && !self.scenario.owns(&name.span),
                kind => kind == RequestKind::SharedDefinition && used == Use::Unused,
            };
            (!is_spare).then_some((id, used))
        });
        asked.chain(written).collect()
    }

    /// The requests that make no difference, given each cell's [`Self::uses`], in no more trials than `method` has.
    pub fn idle(&self, uses: &[Vec<(usize, Use)>], method: &Method, progress: &(dyn Fn(f64) + Sync)) -> Vec<Idle> {
        let mut sightings: Vec<_> = self.all.iter().map(|_| Sightings::default()).collect();
        for (index, uses) in uses.iter().enumerate() {
            for &(id, used) in uses {
                sightings[id].present.extend(self.places(id, index));
                sightings[id].matters.extend(self.places(id, index).filter(|_| used == Use::Certain));
            }
        }
        let looks = [GLANCE, (method.trials() / 10).clamp(STARE[0], STARE[1])];
        let mut looks =
            looks.map(|most| most.min(method.trials()).min((ALL_TRIALS / uses.len() as u64).max(1))).to_vec();
        looks.dedup();
        let share = 1.0 / (looks.len() * uses.len()) as f64;
        let possible =
            |uses: &Vec<(usize, Use)>| uses.iter().filter(|it| it.1 == Use::Possible).map(|it| it.0).collect();
        let mut undecided: Vec<Vec<usize>> = uses.iter().map(possible).collect();
        for trials in looks {
            sightings.iter_mut().for_each(|seen| seen.trials = None);
            for (index, open) in undecided.iter_mut().enumerate() {
                open.retain(|&id| self.places(id, index).any(|place| !sightings[id].matters.contains(&place)));
                // A cell that cannot be watched is given the benefit of the doubt.
                let found = self.watch(index, open, trials, method).unwrap_or_else(|_| vec![Use::Certain; open.len()]);
                for (id, used) in std::mem::take(open).into_iter().zip(found) {
                    match used {
                        Use::Certain => sightings[id].matters.extend(self.places(id, index)),
                        Use::Possible => {
                            sightings[id].trials = Some(trials);
                            open.push(id);
                        }
                        Use::Unused => {}
                    }
                }
                progress(share);
            }
        }
        let verdicts = self.all.iter().zip(&sightings);
        let idle: Vec<_> =
            verdicts.filter_map(|(request, seen)| Some((request, self.verdict(request, seen)?))).collect();
        // A whole file is named in place of its parts.
        let is_file = |request: &Request| matches!(request.kind, RequestKind::RulesFile { .. });
        let files = idle.iter().filter(|(request, idle)| is_file(request) && idle.cases.is_none());
        let named: FxHashSet<_> = files.flat_map(|(request, _)| &request.parts).collect();
        let is_news = |request: &Request| is_file(request) || !request.parts.iter().any(|part| named.contains(part));
        idle.iter().filter(|(request, _)| is_news(request)).map(|(_, idle)| idle.clone()).collect()
    }

    /// The places in which a request is judged, of those that hold the cell at `index`.
    fn places(&self, id: usize, index: usize) -> impl Iterator<Item = Option<(usize, usize)>> {
        let Request { kind, asked_by, .. } = &self.all[id];
        let is_judged = move |&(axis, case): &(usize, usize)| {
            self.scenario.axes[axis].labels.len() <= MOST_CASES
                && match kind {
                    RequestKind::Effect | RequestKind::Action | RequestKind::RulesFile { has_effects: true } => true,
                    RequestKind::RulesFile { .. } => asked_by.contains(&Some((axis, case))),
                    _ => false,
                }
        };
        self.scenario.cases_of(index).into_iter().enumerate().filter(is_judged).map(Some).chain([None])
    }

    /// What a cell is seen to do with each of the `open` requests.
    fn watch(&self, index: usize, open: &[usize], trials: u64, method: &Method) -> Result<Vec<Use>> {
        if open.is_empty() {
            return Ok(Vec::new());
        }
        method.cancel.check()?;
        let parts = |id: usize| self.all[id].parts.iter();
        let (cell, watched): (_, indexmap::IndexSet<_>) =
            (self.scenario.cell(index)?, open.iter().flat_map(|&id| parts(id)).collect());
        let model = compile(&cell, Options::Audited(&watched))?.model;
        let mut marks = vec![Use::Unused; watched.len()];
        for phase in model.phases() {
            walk(phase, &mut |statement| {
                if let Statement::Mark(mark) = *statement {
                    marks[mark] = Use::Possible;
                }
            });
        }
        if marks.contains(&Use::Possible) {
            let simulation = method.simulate(&model, &cell.labels, Effort::Trials(trials), &|_| ())?;
            (0..marks.len()).filter(|&mark| simulation.fired(mark)).for_each(|mark| marks[mark] = Use::Certain);
        }
        let use_of = |part| watched.get_index_of(part).map(|mark| marks[mark]);
        Ok(open.iter().map(|&id| parts(id).filter_map(use_of).max().unwrap_or(Use::Unused)).collect())
    }

    fn verdict(&self, Request { kind, name, .. }: &Request, seen: &Sightings) -> Option<Idle> {
        let is_idle = |place| seen.present.contains(&place) && !seen.matters.contains(&place);
        let idle_cases = |(place, axis): (usize, &crate::scenario::Axis)| {
            let idle = axis.labels.iter().enumerate().filter(|&(case, _)| is_idle(Some((place, case))));
            let labels: Vec<_> = idle.map(|(_, label)| label.clone()).collect();
            (!labels.is_empty()).then(|| Axis { name: axis.name.clone(), labels })
        };
        let mut axes = self.scenario.axes.iter().enumerate().filter(|(_, axis)| axis.labels.len() <= MOST_CASES);
        let cases = if is_idle(None) { None } else { Some(axes.find_map(idle_cases)?) };
        Some(Idle { kind: *kind, name: name.clone(), cases, trials: seen.trials })
    }
}
