//! From a model with choices to its best policy.

use index_vec::{IndexVec, index_vec};

use super::{
    score::{STEPS, Scored, restatements},
    situations::{self, Situations},
};
use crate::{
    cancel::Cancel,
    diagnostic::{Diagnostic, Kind, Result, Span},
    exact::{
        answer::{Attempt, Declined, Halt},
        cost::{Budget, Meter, chain},
        eliminate::Eliminator,
        explore::{self, Code, Explorer, Forgetting, Fork, Slice},
        lower::lower,
        markov::{self, Process, Stage, Stakes, State},
        program::Slot,
        statistic::{NEGLIGIBLE, net},
        weight::{CUTOFFS, LONGEST_CHAINS, Sum},
    },
    model::{Clue, Decisions, Goal, Model, Policy, Site, Statistic},
};

/// The worth of a stalemate where it has none, so that it outweighs all else.
const ENDLESS: f64 = 1e200;
/// Any worth past this has a chance of such a stalemate in it.
const TAINTED: f64 = 1e100;

/// How often a trial comes to each situation, on average.
type Visits = IndexVec<Site, Vec<f64>>;

/// The best policy, and the means to try others.
pub struct BestPlay {
    pub policy: Policy,
    /// What the measure comes to.
    pub value: f64,
    pub visits: Visits,
    trial: Trial,
}

/// A solved process, with the state of each situation.
struct Trial {
    process: Process,
    states: IndexVec<Site, Vec<State>>,
    /// Each ending, and the measure there apart from its count.
    endings: Vec<(State, f64)>,
    rate: f64,
}

/// Finds the best policy for a `goal` that is named at `span`. The result depends on nothing but the arguments.
///
/// # Errors
/// If the states are too many, if no policy is best, or if any way of playing can reach a fault.
pub fn best_play(model: &Model, goal: Goal, span: &Span, cancel: &Cancel) -> Result<BestPlay> {
    let meter = Meter::new(Budget::ALONE, cancel.clone());
    let search = |scored| Search { original: model, goal, span, scored, meter: &meter }.solve().transpose();
    let found = restatements(model, goal).find_map(search).unwrap_or(Err(Declined::States.into()));
    let found = meter.conclude(found)?;
    cancel.check()?;
    found.map_err(|reason| {
        let cause = format!("finding the best play is past the limit of the exact engine: {reason}");
        let error = Diagnostic::new(Kind::Limit, cause).at(span);
        let error = match model.chain.as_ref().map(|chain| chain.limit) {
            None => error
                .fix("give the choice fewer options, or let it know less, such as a pool's sum in place of its dice"),
            Some(None) => error,
            Some(Some(_)) => {
                error.fix("lower the `limit` or take it out, since play is found afresh for every step up to it")
            }
        };
        let rule = if model.chain.is_some() { "self.hp <= threshold" } else { "first <= threshold" };
        error
            .fix(
                "cap any count that grows without end where it is set, as in `set.points = \"min(points + die, 100)\"`",
            )
            .fix(format!("or play by a rule such as `{rule}`, sweep `threshold` under [vary], and take the best case"))
    })
}

impl BestPlay {
    /// What the measure and the visits would come to with the option that is `taken` in each situation; `None` if a
    /// trial might then never end.
    pub fn play_with(&mut self, taken: impl Fn(Site, usize) -> u32, cancel: &Cancel) -> Option<(f64, Visits)> {
        for (site, states) in self.trial.states.iter_enumerated() {
            for (situation, &state) in states.iter().enumerate() {
                self.trial.process.take(state, taken(site, situation) as usize);
            }
        }
        let visits = self.trial.process.visits(&Meter::new(Budget::ALONE, cancel.clone())).ok()??;
        Some((self.trial.value(&visits), self.trial.visits(&visits)))
    }
}

impl Trial {
    fn visits(&self, visits: &markov::Visits) -> Visits {
        self.states.iter().map(|states| states.iter().map(|&state| visits.at(state)[0]).collect()).collect()
    }

    fn value(&self, visits: &markov::Visits) -> f64 {
        let [mut gains, mut losses] = [Sum::default(); 2];
        for &(state, score) in &self.endings {
            for term in [score * visits.at(state)[0], self.rate * visits.at(state)[1]] {
                if term > 0.0 { gains.add(term) } else { losses.add(-term) }
            }
        }
        net(gains.total(), losses.total())
    }
}

struct Search<'a> {
    original: &'a Model,
    goal: Goal,
    span: &'a Span,
    scored: Scored,
    meter: &'a Meter,
}

impl Search<'_> {
    /// `None` if the rules read the count that was to be left out. It starts again for as long as remembering a
    /// variable, or following explosions and chains of events further, is needed.
    fn solve(&self) -> Attempt<Option<BestPlay>> {
        let (program, meter) = (&lower(&self.scored.model, self.meter)?, self.meter);
        let reward = match self.scored.counted {
            Some((Clue::Element { variable, index, .. }, _)) => Some(program.first_slots[variable] + index as usize),
            _ => None,
        };
        let score = self.scored.score.map(|variable| program.first_slots[variable]);
        let ending = Vec::from_iter(reward.into_iter().chain(score));
        let code = explore::schedule(program, &Slice::new(program, &ending), &ending, meter)?;
        if reward.is_some_and(|slot| !explore::can_be_reward(program, &code, slot)) {
            return Ok(None);
        }
        let (mut forgetting, mut depth) = (Forgetting::new(program, &ending), 0);
        while let Some(&chain) = LONGEST_CHAINS.get(depth) {
            let eliminator = Eliminator::new(program, meter, CUTOFFS[depth.min(CUTOFFS.len() - 1)]);
            let mut explorer = Explorer::new(eliminator, &code, &forgetting, reward);
            explorer.paths.longest_chain = chain;
            match self.attempt(&mut explorer, score) {
                Err(Halt::Forgot(variable)) => forgetting.remember(variable),
                Err(Halt::Declined(Declined::Tail)) => depth += 1,
                done => return done.map(Some),
            }
        }
        Err(Declined::Tail.into())
    }

    fn attempt(&self, explorer: &mut Explorer, score: [Slot; 2]) -> Attempt<BestPlay> {
        explorer.explore(chain::SMALL)?;
        if explorer.graph.unexpanded() > 0 {
            explore::forecast(explorer, None, false)?;
            explorer.explore(usize::MAX)?;
        }
        let mut endings = Vec::new();
        for state in explorer.graph.states().filter(|&state| state != State::LOST) {
            if explorer.graph.stage(state) == Stage::END {
                let parts = explorer.read_known(state, &score)?;
                endings.push((state, parts[0] as f64 / parts[1] as f64));
            }
        }
        let mut all = situations::find(explorer, self.original.variables.len())?;
        let (code, mut graph) = (explorer.code, std::mem::take(&mut explorer.graph));
        situations::join(&mut graph, code, &mut all);
        let (stakes, mut chooses) = (self.stakes(&endings, graph.len()), index_vec![false; code.entries.len()]);
        code.forks.iter().for_each(|fork| chooses[fork.stage] = true);
        let rank = |stage, state| explorer.rank(stage, state);
        let process = Process::solve(graph, |stage: Stage| chooses[stage], stakes, rank, self.meter)?;
        let process = process.ok_or_else(|| Halt::Fault(self.unbounded()))?;
        let visits = process.visits(self.meter)?.ok_or_else(|| Halt::Fault(self.endless()))?;

        let sites = code.forks.iter().map(|fork| fork.choice.site.index() + 1).max().unwrap_or(0);
        let mut policy = Policy { sites: index_vec![Decisions::default(); sites], counted: self.scored.counted };
        let mut states = index_vec![Vec::new(); sites];
        for (fork, situations) in code.forks.iter().zip(all) {
            policy.sites[fork.choice.site] = self.decisions(&process, &situations, fork, code);
            states[fork.choice.site] = situations.states;
        }
        let trial = Trial { process, states, endings, rate: self.scored.counted.map_or(0.0, |(_, rate)| rate) };
        let (value, range) =
            (trial.value(&visits), self.original.range(self.original.measures[self.goal.measure].numerator));
        let reach = (range.high as f64).abs().max((range.low as f64).abs());
        if visits.at(State::LOST)[0] * reach > NEGLIGIBLE * value.abs().max(NEGLIGIBLE) {
            return Err(Declined::Tail.into());
        }
        Ok(BestPlay { policy, value, visits: trial.visits(&visits), trial })
    }

    fn stakes(&self, endings: &[(State, f64)], states: usize) -> Stakes {
        let (sign, mut worths) = (self.goal.sign(), index_vec![0.0; states]);
        endings.iter().for_each(|&(state, score)| worths[state] = sign * score);
        let rate = sign * self.scored.counted.map_or(0.0, |(_, rate)| rate);
        let stalemate = match self.original.measures[self.goal.measure].statistic {
            // Nothing comes of it, and of two equal options the one that ends is taken.
            Statistic::Chance => -1.0 / ENDLESS,
            _ if rate > 0.0 && self.scored.counted.is_some_and(|(count, _)| count == STEPS) => ENDLESS,
            _ => -ENDLESS,
        };
        Stakes { endings: worths, rate, stalemate }
    }

    fn decisions(
        &self,
        process: &Process,
        Situations { clues, rows, states, .. }: &Situations,
        fork: &Fork,
        code: &Code,
    ) -> Decisions {
        // The step that is under way has had its reward, but is not among those finished.
        let is_in_step = code.entries[fork.stage] > code.entries[Stage::STEP];
        let this_step = self.scored.counted.filter(|&(count, _)| is_in_step && count == STEPS).map_or(0.0, |it| it.1);
        let shown = |worth: f64| match worth.abs() {
            size if size > TAINTED => f64::NAN,
            size if size < 1.0 / TAINTED => this_step,
            _ => self.goal.sign() * worth + this_step,
        };
        // Where the option has no bearing on what follows, all of them share one edge.
        let worths = states
            .iter()
            .flat_map(|&state| process.worths(state).cycle().take(fork.choice.options as usize).map(shown));
        Decisions {
            clues: clues.clone(),
            values: (0..rows.len()).flat_map(|row| rows.key(row)).copied().collect(),
            taken: states.iter().map(|&state| process.taken(state) as u32).collect(),
            worths: worths.collect(),
        }
    }

    fn unbounded(&self) -> Diagnostic {
        Diagnostic::new(Kind::Trial, "no play is best, since going on for longer always does better")
            .at(self.span)
            .fix("set a `limit`, such as `limit = 100`, or cap what is gained in `until`")
    }

    fn endless(&self) -> Diagnostic {
        Diagnostic::new(Kind::Trial, "with best play, a trial can reach a point from which it never ends")
            .at(self.span)
            .fix("set a `limit`, such as `limit = 100`, and measure `chance(unfinished)`")
    }
}
