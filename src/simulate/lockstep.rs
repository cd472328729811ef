//! Runs trials that take steps.
//!
//! They take their steps in lockstep, one to a lane. A lane whose trial has ended idles until the work wasted on such
//! lanes equals the cost of a changeover; then they are all finished and given new trials. Once every trial has started,
//! a changeover packs the survivors into fewer lanes instead. Every trial that starts is finished, so long trials are
//! not under-counted.

use super::{
    assume::Unbounded,
    block::{Interruption, TrialBlock},
    cost,
    lanes::{GROUP, Lane, by_width, mask},
    machine::Frame,
    program::{Array, Program},
    random::Thrower,
};
use crate::{
    limits,
    model::{self, Chain, Lifetime},
};

/// Work past which a trial may be heading for a limit. A copy of it is then run alone, by the interpreter, which
/// reaches the limit much sooner than a full set of lanes would.
pub const SUSPICIOUS_WORK: u64 = 1 << 22;

/// Lanes also sit through each other's branches, so their work overstates a trial's. This much of it is allowed.
const LANE_WORK: u64 = 8 * limits::TRIAL_WORK;

/// Runs a block's trials, and says how many the limit stopped.
pub fn run(block: &TrialBlock, chain: &Chain, frame: &mut Frame) -> Result<u64, Interruption> {
    let wave = if cost::runs_in_waves(block.model) { block.program.lanes as u64 } else { block.trials };
    let sizes = (0..block.trials.div_ceil(wave)).map(|waves| wave.min(block.trials - waves * wave));
    let mut suspicious = SUSPICIOUS_WORK;
    sizes.map(|size| Lockstep::new(block, chain, frame, size, &mut suspicious).run()).sum()
}

/// One wave of trials. Between phases, the program's mask holds the lanes that are going.
struct Lockstep<'a> {
    block: &'a TrialBlock<'a>,
    chain: &'a Chain,
    frame: &'a mut Frame,
    unstarted: u64,
    /// The lanes whose trials have started and are not yet tallied.
    occupied: Vec<i8>,
    /// Holds the lanes that are going while the mask is used for others.
    saved: Vec<i8>,
    going: usize,
    /// The trials that the limit has stopped.
    unfinished: u64,
    /// What the latest changeover cost, and what has been spent on idle lanes since.
    changeover: u64,
    wasted: u64,
    /// No trial that is going has taken more steps.
    oldest: u64,
    /// The work at which the next trial is copied and run alone.
    suspicious: &'a mut u64,
}

impl<'a> Lockstep<'a> {
    fn new(
        block: &'a TrialBlock,
        chain: &'a Chain,
        frame: &'a mut Frame,
        unstarted: u64,
        suspicious: &'a mut u64,
    ) -> Self {
        frame.columns.use_lanes(unstarted.min(block.program.lanes as u64) as usize);
        frame.columns.write::<i8>(block.program.mask).0.fill(0);
        let (occupied, saved) = (vec![0; frame.columns.lanes()], vec![0; frame.columns.lanes()]);
        Self {
            block,
            chain,
            frame,
            unstarted,
            occupied,
            saved,
            going: 0,
            unfinished: 0,
            changeover: 0,
            wasted: 0,
            oldest: 0,
            suspicious,
        }
    }

    fn run(&mut self) -> Result<u64, Interruption> {
        let (mut work, mut steps) = (0, 0);
        loop {
            while self.is_changeover_due() {
                self.change_over()?;
                if self.going == 0 && self.unstarted == 0 && !self.occupied.contains(&1) {
                    return Ok(self.unfinished);
                }
            }
            self.watch_oldest(work / steps.max(1))?;
            let going = self.going;
            let spent = self.block.phase(&self.block.program.step, self.frame)? + self.stop()?;
            self.block.advance(going.saturating_sub(self.going), spent);
            self.wasted += spent * (self.frame.columns.lanes() - self.going) as u64;
            (work, steps, self.oldest) = (work + spent, steps + 1, self.oldest + 1);
            if (self.block.is_abandoned)() {
                return Err(Interruption::Abandoned);
            }
        }
    }

    fn is_changeover_due(&self) -> bool {
        let lanes = self.frame.columns.lanes();
        let helps = self.unstarted > 0 || self.going + GROUP <= lanes;
        self.going == 0 || (helps && self.wasted > self.changeover * lanes as u64)
    }

    /// Narrows the mask to the lanes that are to take another step.
    fn stop(&mut self) -> Result<u64, Interruption> {
        let Program { stop, mask, going, undone, .. } = self.block.program;
        let work = self.block.phase(stop, self.frame)?;
        let undone = undone.map(|undone| mask::count(self.frame.columns.read().column(undone)));
        let (lanes, rest) = self.frame.columns.write::<i8>(*mask);
        if going != mask {
            lanes.copy_from_slice(rest.column(*going));
        }
        self.going = self.block.cpu.run(
            #[inline(always)]
            || mask::count(lanes),
        );
        self.unfinished += undone.map_or(0, |undone| undone - self.going) as u64;
        Ok(work)
    }

    fn change_over(&mut self) -> Result<(), Interruption> {
        let program = self.block.program;
        let (lanes, _) = self.frame.columns.write::<i8>(program.mask);
        self.saved.copy_from_slice(lanes);
        lanes.iter_mut().zip(&self.occupied).for_each(|(going, occupied)| *going ^= occupied);
        (self.changeover, self.wasted) = (8, 0);
        if mask::any(lanes) {
            self.changeover += self.block.phase(&program.finish, self.frame)?;
            self.block.check_in(self.frame)?;
        }
        if self.unstarted == 0 {
            self.pack();
            return Ok(());
        }
        let (fresh, _) = self.frame.columns.write::<i8>(program.mask);
        fresh.iter_mut().zip(&self.saved).for_each(|(fresh, going)| *fresh = going ^ 1);
        let free = (fresh.len() - self.going) as u64;
        if free > self.unstarted {
            fresh.iter_mut().filter(|fresh| **fresh == 1).skip(self.unstarted as usize).for_each(|fresh| *fresh = 0);
        }
        self.unstarted -= free.min(self.unstarted);
        self.changeover += self.block.phase(&program.start, self.frame)?;
        let (lanes, _) = self.frame.columns.write::<i8>(program.mask);
        lanes.iter_mut().zip(&self.saved).for_each(|(fresh, going)| *fresh |= going);
        self.occupied.copy_from_slice(lanes);
        self.changeover += self.stop()?;
        Ok(())
    }

    /// Moves the trials that are going into as few groups of lanes as will hold them.
    fn pack(&mut self) {
        let (program, lanes) = (self.block.program, self.going.next_multiple_of(GROUP));
        let holes = (0..lanes).filter(|&lane| self.saved[lane] == 0);
        let moves: Vec<_> = (lanes..self.saved.len()).filter(|&lane| self.saved[lane] == 1).zip(holes).collect();
        let lasting = program.variables.iter().zip(&self.block.model.variables);
        let lasting = lasting.filter(|(_, variable)| variable.lifetime == Lifetime::Trial).map(|(array, _)| array);
        for array @ Array { at, .. } in lasting.chain([&program.steps]) {
            by_width!(array.width(), T => {
                let (all, _) = self.frame.columns.write_array::<T>(at.slot, at.layout);
                if let Some(ladder) = array.ladder() {
                    moves.iter().for_each(|&(from, to)| ladder.copy_lane(all, from, to));
                    continue;
                }
                for column in all.chunks_exact_mut(at.layout.pitch::<T>()) {
                    moves.iter().for_each(|&(from, to)| column[to] = column[from]);
                }
            });
        }
        moves.iter().for_each(|&(_, to)| self.saved[to] = 1);
        self.saved.truncate(lanes);
        self.occupied.clone_from(&self.saved);
        self.frame.columns.use_lanes(lanes);
        self.frame.columns.write(program.mask).0.copy_from_slice(&self.saved);
        self.changeover += cost::state(self.block.model) as u64;
    }

    /// One lane's elements of an array.
    fn elements(&self, array: Array, lane: usize) -> Vec<i64> {
        let Array { at, .. } = array;
        by_width!(array.width(), T => {
            let all = self.frame.columns.read().array::<T>(at.slot, at.layout);
            match array.ladder() {
                Some(ladder) => ladder.elements(all, lane).collect(),
                None => all[lane..].iter().step_by(at.layout.pitch::<T>()).map(|value| value.widen()).collect(),
            }
        })
    }

    /// Before a step, looks at the oldest trial; steps have cost `step_work` each so far. Past the room for its count of
    /// steps, it is too long or has outgrown a guess. Past `suspicious` work, a copy is run alone and the bar is raised
    /// fourfold, until that reaches [`LANE_WORK`].
    fn watch_oldest(&mut self, step_work: u64) -> Result<(), Interruption> {
        let TrialBlock { model, program, .. } = self.block;
        let (room, suspicious) = (program.steps.range.high as u64, (*self.suspicious).min(LANE_WORK));
        if self.oldest < room && self.oldest.saturating_mul(step_work) < suspicious {
            return Ok(());
        }
        let columns = self.frame.columns.read();
        let going = columns.column::<i8>(program.mask);
        let lane = by_width!(program.steps.width(), T => {
            let steps = columns.column::<T>(program.steps.at.slot);
            let age = |(&steps, &going): (&T, &i8)| if going == 1 { steps } else { -1 };
            let oldest = self.block.cpu.run(#[inline(always)] || steps.iter().zip(going).map(age).fold(0, T::max));
            self.oldest = oldest.widen() as u64;
            (self.oldest.saturating_mul(step_work) >= suspicious)
                .then(|| steps.iter().zip(going).map(age).position(|age| age == oldest))
                .flatten()
        });
        if self.oldest >= room {
            return Err(match self.chain.limit {
                None if self.oldest >= limits::SIMULATED_STEPS => Interruption::Failed(self.chain.too_long()),
                _ => Interruption::Outgrown(Unbounded::Steps),
            });
        }
        let Some(lane) = lane else { return Ok(()) };
        if *self.suspicious >= LANE_WORK {
            return Err(Interruption::Failed(model.too_much_work()));
        }
        *self.suspicious *= 4;
        let variables = program.variables.iter().map(|&array| self.elements(array, lane)).collect();
        let mut dice = Thrower::new(self.block.seed.with(*self.suspicious));
        model::resume(model, variables, self.oldest, &mut dice).map(drop).map_err(Interruption::Failed)
    }
}
