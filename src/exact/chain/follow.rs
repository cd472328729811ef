//! Answers from following a chain step by step.

use std::collections::{BTreeSet, hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{
    code::Point,
    graph::State,
    group::{Group, Questions, SEARCHED},
    march::March,
    reading::{Ending, Reading},
};
use crate::{
    exact::{
        budget::{Attempt, Declined},
        program::Kind,
        statistic::Unknown,
        weight::DEPTHS,
    },
    model::{Op, Range},
};

/// The most endings that are told apart among the trials that are still going.
const FEW_ENDINGS: usize = 64;
/// The endings that may pile up before they are read.
const UNREAD_ENDINGS: usize = 1 << 14;
/// The fewest steps between two tries at the figures.
const STEPS_PER_TRY: u64 = 8;

/// The ways in which trials have ended since the last reading.
#[derive(Default)]
struct Ended {
    /// The state, steps and chance of each.
    unread: Vec<(State, u64, f64)>,
    values: FxHashMap<u32, Vec<i64>>,
}

impl Group<'_, '_, '_> {
    /// Goes on until the limit, or until the trials that are still going can neither fail nor change `measures`.
    /// Declines if that takes more than about so many `states`.
    pub fn follow(&mut self, measures: &[usize], states: usize) -> Attempt<()> {
        let Questions { program, chain, cells, ref checks, finishes, .. } = *self.questions;
        let mut march = March::start(&mut self.machine)?;
        let mut checked = Reading::new(checks, cells);
        let mut readings: Vec<_> = measures.iter().map(|&m| (m, Reading::new(&finishes[m], cells))).collect();
        let (mut ended, mut next_try) = (Ended::default(), STEPS_PER_TRY);
        loop {
            let stopped = (chain.limit == Some(march.steps)).then_some(Point::STEP);
            let at_limit = if stopped.is_some() { march.going() } else { 0.0 };
            for point in stopped.into_iter().chain([Point::END]) {
                ended.unread.extend(march.take(point).into_iter().map(|(state, chance)| (state, march.steps, chance)));
            }
            let is_due = march.is_over() || march.steps == next_try;
            if is_due || ended.unread.len() > UNREAD_ENDINGS {
                self.read(&mut ended, readings.iter_mut().map(|(_, reading)| reading).chain([&mut checked]))?;
            }
            if is_due {
                next_try += (next_try / 2).max(STEPS_PER_TRY);
                self.machine.meter().charge(program.nodes.len() * 10)?;
                let (going, later) = (march.going(), program.ranges_after(march.steps as i64 + 1));
                let most = at_limit + going + march.lost;
                if most < self.progress.solution.unfinished[1] || march.is_over() {
                    self.progress.solution.unfinished = [at_limit, most];
                }
                self.is_complete |= march.is_over() || self.machine.graph.unexpanded == 0;
                let is_explored = self.is_complete || self.unexplored <= SEARCHED;
                let is_checked =
                    (chain.limit.is_none() && !checks.reads_steps()) || checks.cannot_fail(program, &later);
                if (is_explored && is_checked) || going <= SEARCHED {
                    self.progress.is_sound = true;
                    let endings = if going <= SEARCHED { self.ranges_by_ending(&march)? } else { None };
                    let later = endings.unwrap_or_else(|| vec![later]);
                    for (measure, reading) in &readings {
                        let unknown = |ranges: &Vec<Range>| Unknown {
                            mass: going,
                            ranges: program.measures[*measure].map(|part| part.range(ranges)),
                        };
                        let going =
                            later.iter().map(unknown).reduce(Unknown::join).map(|any| Unknown { mass: going, ..any });
                        let figure = reading.figure(*measure, march.lost, going, &mut self.machine.paths.solver)?;
                        self.progress.answer(*measure, figure);
                    }
                    readings.retain(|(measure, _)| self.progress.open.contains(measure));
                    let is_spent = chain.limit.is_none() && going <= march.lost.max(DEPTHS[DEPTHS.len() - 1]);
                    if readings.is_empty() || march.is_over() || is_spent {
                        return Ok(());
                    }
                }
            }
            if self.machine.size() > states {
                return Err(Declined::States.into());
            }
            march.step(&mut self.machine)?;
        }
    }

    /// Bounds on the nodes for each state in which the trials that are still going can end, if those are known and
    /// few. They can show that no more will meet a measure's condition.
    fn ranges_by_ending(&mut self, march: &March) -> Attempt<Option<Vec<Vec<Range>>>> {
        let Questions { program, chain, cells, ref slots, .. } = *self.questions;
        let graph = &self.machine.graph;
        if graph.unexpanded > 0 {
            return Ok(None);
        }
        let (mut reached, mut is_reached) = (march.going_states().to_vec(), vec![false; graph.len()]);
        reached.iter().for_each(|state| is_reached[state.index()] = true);
        let mut next = 0;
        while let Some(&state) = reached.get(next) {
            let unseen = |target: &&State| !std::mem::replace(&mut is_reached[target.index()], true);
            reached.extend(graph.targets(state).iter().filter(unseen));
            next += 1;
        }
        let can_end = |point: Point| point == Point::END || (point == Point::STEP && chain.limit.is_some());
        reached.retain(|&state| state != State::LOST && can_end(graph.point(state)));
        let endings = reached.into_iter().map(|state| self.machine.read_known(state, slots));
        let endings: BTreeSet<Vec<i64>> = endings.collect::<Attempt<_>>()?;
        let steps = Range::new(march.steps as i64 + 1, i64::MAX);
        let ranges = |values: &Vec<i64>| {
            program.ranges_given(|reg, node| match program.cells_read(reg) {
                read if read.len() == 1 && matches!(node.kind, Kind::Op(Op::Load(..))) => {
                    cells.binary_search(&read.start).ok().map(|place| Range::only(values[place]))
                }
                _ => node.is_steps().then_some(steps),
            })
        };
        Ok((endings.len() <= FEW_ENDINGS).then(|| endings.iter().map(ranges).collect()))
    }

    fn read<'r, 'f: 'r>(
        &mut self,
        ended: &mut Ended,
        readings: impl Iterator<Item = &'r mut Reading<'f>>,
    ) -> Attempt<()> {
        for &(state, ..) in &ended.unread {
            if let Entry::Vacant(entry) = ended.values.entry(state.0) {
                entry.insert(self.machine.read_known(state, &self.questions.slots)?);
            }
        }
        let ending = |(state, steps, chance): (State, _, _)| Ending { values: &ended.values[&state.0], steps, chance };
        let endings: Vec<Ending> = ended.unread.drain(..).map(ending).collect();
        readings.into_iter().try_for_each(|reading| reading.add(&endings, &mut self.machine.paths.solver))
    }
}
