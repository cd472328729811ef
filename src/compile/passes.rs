//! Compiling a cell again and again, until what the code supposed about its stored values holds.

use std::sync::Arc;

use indexmap::IndexSet;
use num_rational::Rational64;
use rustc_hash::FxHashMap;

use super::{
    emit::{Builder, Emitter, Narration, certain_failure},
    evaluate::{Evaluator, Sharing},
    hasten::{census, hastened},
    legend::{Label, Legend},
    optimise::{across_choices, settle, tidy},
    script::Script,
    slips::{Doubt, WordComparison},
    store::{Facts, Pools, Roster, Store},
    trial::{Phases, Reading, lay_out},
    usage::Usage,
    value::Tier,
};
use crate::{
    diagnostic::{Kind, Result, Span},
    limits,
    model::{Model, Op, Range, Reg, Statement, declare_accumulators, verify, walk},
    scenario::{Cell, Trial},
};

/// How to build a model. The choice changes no distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Options<'a> {
    /// For the engines.
    #[default]
    Optimised,
    /// As written, to check the optimiser against.
    Plain,
    /// With a note of everything that happens.
    Narrated,
    /// With mark `n` wherever the `n`th of these effects or overrides makes a difference.
    Audited(&'a IndexSet<&'a Span>),
}

/// A cell's model, and what is needed to read its answers.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub model: Model,
    /// The same, if the exact engine wants it otherwise: with pools as counts of faces, with like combatants ready to be
    /// counted, or not [`hastened`].
    counted: Option<Model>,
    /// How that model is to be made, if it has been put off.
    to_count: Option<Counting>,
    /// How to read each measure's values.
    pub readings: Vec<Reading>,
    /// The value of each of the cell's constants, unless it is not needed or is of a member who is not there.
    pub constants: Vec<Option<Rational64>>,
    /// For [`check_words`].
    pub word_comparisons: Vec<WordComparison>,
    /// Empty unless the model is narrated.
    pub script: Script,
    pub usage: Usage,
    pub doubts: Vec<Doubt>,
    /// Set if the model has choices, which a policy must take the place of.
    pub legend: Option<Legend>,
}

/// What the exact engine's own model of a cell counts.
#[derive(Clone, Debug)]
struct Counting {
    pools: Pools,
    members: bool,
}

impl Counting {
    /// `None` if the `first` model must serve, since this is too large or comes to list a measure's words differently.
    fn compile(self, cell: &Cell, options: Options, first: &Compiled) -> Option<Compiled> {
        let mut facts = Facts::with_pools(Pools { are_counted: true, ..self.pools });
        facts.counts_members = self.members;
        Some(compile_with(cell, options, facts).ok()?.0).filter(|other| other.readings == first.readings)
    }
}

impl Compiled {
    /// Whether [`Self::with_model_to_solve`] has anything to do. For a brief look, only pools are worth it.
    pub fn lacks_model_to_solve(&self, is_brief: bool) -> bool {
        self.to_count.as_ref().is_some_and(|counting| !is_brief || counting.pools.has_dice())
    }

    /// Does what [`compile_to_simulate`] put off.
    pub fn with_model_to_solve(mut self, cell: &Cell) -> Self {
        let other = self.to_count.take().and_then(|counting| counting.compile(cell, Options::Optimised, &self));
        Self { counted: other.map(|other| other.model).or(self.counted), ..self }
    }

    /// The model that suits the exact engine.
    pub fn to_solve(&self) -> &Model {
        self.counted.as_ref().unwrap_or(&self.model)
    }

    /// About how much memory it takes, in operations.
    pub fn size(&self) -> usize {
        /// What a model takes besides its operations.
        const OVERHEAD: usize = 16;
        /// The entries of a look-up that take the room of one operation.
        const ENTRIES: usize = 16;
        let mut own_entries = 0;
        let chain = self.model.chain.iter().flat_map(|chain| [&chain.start, &chain.stop, &chain.step]);
        for block in chain.chain([&self.model.finish]) {
            walk(block, &mut |statement| {
                if let Statement::Let(_, Op::Lookup(entries, _) | Op::Bucket(entries, _)) = statement {
                    // One that only a table's memo shares will soon be this model's alone.
                    own_entries += if Arc::strong_count(entries) > 2 { 0 } else { entries.len() };
                }
            });
        }
        self.model.registers.len().max(self.to_solve().registers.len()) + own_entries / ENTRIES + OVERHEAD
    }

    /// A copy with these numbers in its blanks.
    pub fn filled(&self, numbers: &[i64]) -> Self {
        let mut copy = self.clone();
        copy.counted.iter_mut().chain([&mut copy.model]).for_each(|model| model.blanks.numbers = numbers.into());
        copy
    }
}

/// Compiles one cell.
pub fn compile(cell: &Cell, options: Options) -> Result<Compiled> {
    Ok(compile_to_simulate(cell, options)?.with_model_to_solve(cell))
}

/// The same, but puts off a model that only the exact engine would use. It finds all the same faults.
pub fn compile_to_simulate(cell: &Cell, options: Options) -> Result<Compiled> {
    let (mut compiled, facts) = compile_with(cell, options, Facts::default())?;
    let pools = facts.pools.clone();
    if matches!(options, Options::Optimised | Options::Audited(_)) && compiled.legend.is_none() {
        take_censuses(cell, options, &mut compiled, facts);
    }
    let is_solved = options == Options::Optimised || (options == Options::Narrated && compiled.legend.is_some());
    let counts_members = compiled.legend.is_none() && has_like_members(&compiled.model);
    if is_solved && (pools.has_dice() || counts_members) {
        let counting = Counting { pools, members: counts_members };
        // A policy fits only the model that it was found for.
        if compiled.legend.is_some() {
            return Ok(counting.compile(cell, options, &compiled).unwrap_or(compiled));
        }
        compiled.to_count = Some(counting);
    }
    Ok(compiled)
}

/// Gives the simulator a model in which sides are counted, if any can be.
fn take_censuses(cell: &Cell, options: Options, compiled: &mut Compiled, mut facts: Facts) {
    let roster = Roster::new(cell, &facts.room);
    let members = |side: usize| &roster.sides[side].members;
    if matches!(&cell.trial, Trial::Fight(fight) if fight.listed.is_none()) {
        let sides = (0..2).filter(|&side| census::may_be_counted(compiled.to_solve(), members(side)));
        sides.for_each(|side| facts.ask_for_census(side, &roster.groups_on(side)));
    }
    while facts.censuses.iter().any(Option::is_some) {
        let Ok((other, learnt)) = compile_with(cell, options, facts) else { return };
        facts = learnt;
        let mut counted = (0..2).filter(|&side| facts.censuses[side].is_some()).peekable();
        if counted.peek().is_none() || other.readings != compiled.readings {
            return;
        }
        let Some(side) = counted.find(|&side| !census::are_left_alone(&other.model, members(side))) else {
            compiled.counted.get_or_insert(std::mem::replace(&mut compiled.model, other.model));
            return;
        };
        facts.censuses[side] = None;
    }
}

/// Whether some group has several members, and the groups are few enough for counting those to be of any use.
fn has_like_members(model: &Model) -> bool {
    census::has_few_groups(model) && model.families.iter().any(|family| family.members.len() > 1)
}

fn compile_with(cell: &Cell, options: Options, mut facts: Facts) -> Result<(Compiled, Facts)> {
    let mut sharing = if options == Options::Narrated { Sharing::Spellings } else { Sharing::Patterns };
    let mut error_when_shared = None;
    let (mut compiled, facts, starts) = loop {
        let watched = if let Options::Audited(watched) = options { Some(watched) } else { None };
        let store = Store::new(cell, facts);
        let mut evaluator = Evaluator::new(emitter(&store, options), store, watched);
        evaluator.alike.sharing = sharing;
        let (phases, needed) = match lay_out(&mut evaluator) {
            // It may point at the wrong kind of combatant, or be no error once each kind's numbers are fixed.
            Err(error) if evaluator.alike.is_relied_on => {
                (sharing, error_when_shared, facts) = (Sharing::Nothing, Some(error), evaluator.store.facts);
                facts.start_again(Vec::new());
                continue;
            }
            Err(error) if error.kind() == Kind::Limit => return Err(error_when_shared.unwrap_or(error)),
            result => result?,
        };
        let Store { facts: learnt, roster, .. } = &mut evaluator.store;
        let is_settled = phases.is_none() || learnt.settle();
        match phases {
            _ if is_settled && needed != roster.room() => learnt.start_again(needed),
            Some(phases) if is_settled => break finish(evaluator, phases)?,
            _ => {}
        }
        facts = evaluator.store.facts;
    };
    debug_assert_eq!(verify(&compiled.model), Ok(()));
    let mut to_simulate = None;
    if matches!(options, Options::Optimised | Options::Audited(_)) {
        tidy(&mut compiled.model);
        let is_for_solving = facts.counts_members || facts.pools.are_counted;
        to_simulate = (!is_for_solving).then(|| hastened(&compiled.model)).flatten();
        settle(&mut compiled.model);
    } else {
        across_choices(&mut compiled.model);
    }
    compiled.legend.iter_mut().for_each(|legend| legend.complete(&compiled.model, &starts));
    declare_accumulators(&mut compiled.model);
    refuse_hopeless(&compiled.model)?;
    compiled.counted = to_simulate.map(|model| std::mem::replace(&mut compiled.model, model));
    Ok((compiled, facts))
}

fn emitter(store @ Store { cell, facts, .. }: &Store, options: Options) -> Emitter {
    /// More steps than any engine will take.
    const UNLIMITED: u64 = 1 << 48;
    let limit = match &cell.trial {
        Trial::Roll => Some(0),
        Trial::Repeat(repeat) => repeat.limit,
        Trial::Fight(fight) => fight.limit.filter(|_| fight.listed.is_none()),
    };
    let steps = Range::new(0, limit.unwrap_or(UNLIMITED).min(UNLIMITED) as i64);
    let narration = (options == Options::Narrated).then(|| Narration {
        script: Script::new(),
        members: store.holder_names(Tier::Member),
        sides: store.holder_names(Tier::Side),
    });
    Emitter::new(Builder::new(options != Options::Plain, steps), narration, facts.pools.are_counted)
}

/// Ends a pass whose facts stand.
fn finish(evaluator: Evaluator, phases: Phases) -> Result<(Compiled, Facts, FxHashMap<Reg, Label>)> {
    evaluator.check_choices_in_starts()?;
    let Evaluator { cell, emit, mut store, slips, usage, watched, choosing, constants, .. } = evaluator;
    let constants = constants.into_iter().collect::<Result<_>>()?;
    let (doubts, word_comparisons) = if watched.is_none() { slips.check(&store)? } else { Default::default() };
    let ((registers, mut variables), (measures, readings)) =
        (emit.code.into_parts(), phases.measures.into_iter().unzip());
    store.memberships().for_each(|(variable, membership)| variables[variable].membership = Some(membership));
    let best = cell.best.filter(|_| !choosing.sites.is_empty());
    let goal = best.and_then(|best| Some((best.goal(cell.measures)?, best.measure.span.clone())));
    let starts = if goal.is_some() { store.labels_of_starts() } else { FxHashMap::default() };
    let legend = goal.map(|goal| Legend::new(cell, goal, choosing.sites, store.labels(), &mut variables));
    let (families, faults, marks) = (store.families(), emit.traps.faults, watched.map_or(0, IndexSet::len));
    let model = Model {
        registers,
        variables,
        families,
        faults,
        marks,
        chain: phases.chain,
        finish: phases.finish,
        measures,
        blanks: Default::default(),
    };
    let script = emit.narration.map(|narration| narration.script).unwrap_or_default();
    Ok((
        Compiled {
            model,
            counted: None,
            to_count: None,
            readings,
            constants,
            word_comparisons,
            script,
            usage,
            doubts,
            legend,
        },
        store.facts,
        starts,
    ))
}

/// Reports at once what every trial would run into.
fn refuse_hopeless(model: &Model) -> Result<()> {
    let opening = model.chain.as_ref().map_or(&model.finish, |chain| &chain.start);
    certain_failure(opening, &model.faults)?;
    let phases = model.chain.iter().flat_map(|chain| [&chain.start, &chain.step]).chain([&model.finish]);
    if phases.map(|block| least_work(block, model)).any(|work| work > limits::TRIAL_WORK) {
        return Err(model.too_much_work());
    }
    Ok(())
}

fn least_work(block: &[Statement], model: &Model) -> u64 {
    let least = |count| model.range(count).low.max(0) as u64;
    let work = |statement: &Statement| match statement {
        Statement::Let(_, Op::Roll(pool)) => least(pool.count),
        Statement::For { count, body, .. } | Statement::Times { count, body, .. } => {
            least(*count).saturating_mul(least_work(body, model).saturating_add(1))
        }
        _ => 1,
    };
    block.iter().map(work).fold(0, u64::saturating_add)
}
