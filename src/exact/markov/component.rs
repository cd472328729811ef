//! The expected visits to the states of one strongly connected component, given how often each is entered.
//!
//! States are eliminated in order: the paths through one become edges between the rest. A state's chance of moving on
//! is taken as the sum of its remaining edges, never as 1 less its chance of staying (the method of Grassmann, Taksar
//! and Heyman, 1985), so a stay of a billion steps loses no digits. The cost is states × the square of the length that
//! their rows grow to. In a large component, sweeping the mass round (Gauss and Seidel's method) is tried first,
//! which is quick if it soon leaves.

use std::{mem, ops::Range};

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::graph::{Graph, Stage, State};
use crate::exact::{
    answer::Declined,
    cost::{Meter, Work, price},
};

/// A component of no more states than this is eliminated at once, in any order.
pub const FEW_STATES: usize = 64;
/// Sweeping is given up when its progress shows that it would need more sweeps than this.
const MOST_SWEEPS: f64 = 1_000.0;
/// Sweeping stops when no state gains more than this share of its visits.
const SETTLED: f64 = 1e-19;

#[derive(Default)]
pub struct Component {
    /// Its states, and the row of each. The set is small enough to stay in the processor's cache.
    members: FixedBitSet,
    places: IndexVec<State, u32>,
    rows: Vec<Row>,
    /// How many of its states are between steps.
    between_steps: usize,
    /// The edges within the component, and after them those that elimination makes.
    entries: Vec<(u32, f64)>,
    is_eliminated: bool,
    /// The row that is being eliminated, and a bit for each place in it that is set. Otherwise all 0.
    dense: Vec<f64>,
    present: Vec<u64>,
}

struct Row {
    /// The chance of leaving the component, and of going to any other state.
    exit: f64,
    onward: f64,
    /// Its edges to other states of the component. Elimination leaves only those to later ones.
    edges: Range<usize>,
    /// Its edges to earlier states, each as it was when that one was eliminated.
    back: Range<usize>,
}

impl Component {
    pub fn new(states: usize) -> Self {
        Self { members: FixedBitSet::with_capacity(states), places: index_vec![0; states], ..Self::default() }
    }

    /// Returns whether the component has a way out.
    pub fn load(&mut self, graph: &Graph, states: &[State]) -> bool {
        self.rows.clear();
        self.entries.clear();
        self.is_eliminated = states.len() == 1;
        self.between_steps = states.iter().filter(|&&state| graph.stage(state) == Stage::STEP).count();
        (0..).zip(states).for_each(|(place, &state)| self.places[state] = place);
        states.iter().for_each(|state| self.members.insert(state.index()));
        for &state in states {
            let (start, mut exit, mut stays) = (self.entries.len(), 0.0, 0.0);
            for (target, weight) in graph.edges(state) {
                if !self.members[target.index()] {
                    exit += weight;
                } else if target != state {
                    stays += weight;
                    self.entries.push((self.places[target], weight));
                }
            }
            self.rows.push(Row { exit, onward: exit + stays, edges: start..self.entries.len(), back: 0..0 });
        }
        states.iter().for_each(|state| self.members.remove(state.index()));
        self.rows.iter().any(|row| row.exit > 0.0)
    }

    /// Turns how often each state is entered from outside into its visits, by a forward and a backward substitution.
    pub fn solve(&mut self, visits: &mut [f64], meter: &Meter) -> Result<(), Declined> {
        if !self.is_eliminated {
            if self.rows.len() > FEW_STATES {
                let forecast = price::elimination(self.between_steps, self.entries.len()).units();
                if self.sweep(visits, forecast, meter)? {
                    return Ok(());
                }
                meter.grant(forecast, price::ELIMINATION_MARGIN);
            }
            self.eliminate(meter)?;
        }
        meter.charge(price::FOLLOWED_EDGE * self.entries.len())?;
        for (place, row) in self.rows.iter().enumerate() {
            self.pass_on(visits[place] / row.onward, &row.edges, visits);
        }
        for (place, row) in self.rows.iter().enumerate().rev() {
            visits[place] /= row.onward;
            self.pass_on(visits[place], &row.back, visits);
        }
        Ok(())
    }

    /// Turns what each state gains on its next edge into what it gains before the component is left. This is the same
    /// system as for the visits, transposed. Returns whether every state does leave.
    pub fn solve_backward(&mut self, gains: &mut [f64], meter: &Meter) -> Result<bool, Declined> {
        if !self.is_eliminated {
            let rival = price::elimination(self.between_steps, self.entries.len()).units();
            if self.rows.len() > FEW_STATES && self.sweep_backward(gains, rival, meter)? {
                return Ok(true);
            }
            self.eliminate(meter)?;
        }
        if !self.rows.iter().all(|row| row.onward > 0.0) {
            return Ok(false);
        }
        meter.charge(price::FOLLOWED_EDGE * self.entries.len())?;
        for (place, row) in self.rows.iter().enumerate() {
            gains[place] = (gains[place] + self.gather(&row.back, gains)) / row.onward;
        }
        for (place, row) in self.rows.iter().enumerate().rev() {
            gains[place] += self.gather(&row.edges, gains) / row.onward;
        }
        Ok(true)
    }

    /// As [`Self::sweep`]. The chance of not having left yet is swept too, since it bounds what is missing.
    fn sweep_backward(&self, gains: &mut [f64], rival: f64, meter: &Meter) -> Result<bool, Declined> {
        let work = price::sweep(self.rows.len(), self.entries.len()) * 2;
        let most = (rival / work.units()).min(MOST_SWEEPS);
        let (mut totals, mut staying) = (vec![0.0; gains.len()], vec![1.0; gains.len()]);
        for _ in 0..most as usize {
            meter.charge(work)?;
            for (place, row) in self.rows.iter().enumerate() {
                totals[place] = (gains[place] + self.gather(&row.edges, &totals)) / row.onward;
                staying[place] = self.gather(&row.edges, &staying) / row.onward;
            }
            if staying.iter().all(|&chance| chance <= SETTLED) {
                gains.copy_from_slice(&totals);
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn gather(&self, entries: &Range<usize>, from: &[f64]) -> f64 {
        self.entries[entries.clone()].iter().map(|&(place, weight)| weight * from[place as usize]).sum()
    }

    #[inline]
    fn pass_on(&self, mass: f64, entries: &Range<usize>, to: &mut [f64]) {
        self.entries[entries.clone()].iter().for_each(|&(place, weight)| to[place as usize] += mass * weight);
    }

    /// Returns whether the mass settled for less than the `rival` work. If not, `visits` is as it was.
    fn sweep(&self, visits: &mut [f64], rival: f64, meter: &Meter) -> Result<bool, Declined> {
        const BATCH: usize = 32;
        let work = price::sweep(self.rows.len(), self.entries.len());
        let most = (rival / work.units()).min(MOST_SWEEPS);
        let (mut waiting, mut totals) = (visits.to_vec(), vec![0.0; visits.len()]);
        for batch in (0..).take_while(|batch| (((batch + 1) * BATCH) as f64) < most) {
            let before: f64 = waiting.iter().sum();
            meter.grant((work * BATCH).units(), price::SWEEP_MARGIN);
            meter.charge(work * BATCH)?;
            for _ in 0..BATCH {
                let mut is_settled = true;
                for (place, row) in self.rows.iter().enumerate().rev() {
                    let gained = mem::take(&mut waiting[place]) / row.onward;
                    totals[place] += gained;
                    is_settled &= gained <= SETTLED * totals[place];
                    self.pass_on(gained, &row.edges, &mut waiting);
                }
                if is_settled {
                    visits.copy_from_slice(&totals);
                    return Ok(true);
                }
            }
            // The waiting mass shrinks geometrically, so this batch shows what the rest would leave.
            let kept = waiting.iter().sum::<f64>() / before;
            if batch > 0 && libm::pow(kept, most / BATCH as f64) > SETTLED {
                break;
            }
        }
        Ok(false)
    }

    /// Rewrites each row i in turn so that it leads only to later ones: an edge to an earlier k becomes
    /// p(i, j) += p(i, k) × p(k, j) / onward(k), for each j that k leads to.
    fn eliminate(&mut self, meter: &Meter) -> Result<(), Declined> {
        let Self { rows, entries, dense, present, .. } = self;
        dense.resize(rows.len(), 0.0);
        present.resize(rows.len().div_ceil(64), 0);
        for place in 0..rows.len() {
            let (start, mut back_end, mut exit, mut stays) = (entries.len(), entries.len(), rows[place].exit, 0.0);
            let mut work =
                price::OPERATION * present.len() + add_edges(1.0, &entries[rows[place].edges.clone()], dense, present);
            for word in 0..present.len() {
                while present[word] != 0 {
                    let other = word * 64 + present[word].trailing_zeros() as usize;
                    present[word] &= present[word] - 1;
                    let weight = mem::take(&mut dense[other]);
                    if other != place {
                        entries.push((other as u32, weight));
                    }
                    if other < place {
                        let share = weight / rows[other].onward;
                        (back_end, exit) = (entries.len(), exit + share * rows[other].exit);
                        work += add_edges(share, &entries[rows[other].edges.clone()], dense, present);
                    } else if other > place {
                        stays += weight;
                    }
                }
            }
            rows[place] = Row { exit, onward: exit + stays, edges: back_end..entries.len(), back: start..back_end };
            meter.charge(work)?;
            meter.hold(entries.len() / price::VALUES_PER_STATE)?;
        }
        self.is_eliminated = true;
        Ok(())
    }
}

/// Adds a `share` of some edges to a dense row, and returns the work that it took.
#[inline]
fn add_edges(share: f64, edges: &[(u32, f64)], dense: &mut [f64], present: &mut [u64]) -> Work {
    for &(place, weight) in edges {
        let entry = &mut dense[place as usize];
        if *entry == 0.0 {
            present[place as usize / 64] |= 1 << (place % 64);
        }
        *entry += share * weight;
    }
    price::added_row(edges.len())
}
