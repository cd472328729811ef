//! A model that follows a policy: each choice becomes look-ups on its clues, so the engines need know nothing of it.
//!
//! Only the clues that settle the option are read. The situations are sorted by those, which makes a tree with a level
//! for each clue. Like branches are joined (an ordered decision diagram), and a level then costs two binary searches
//! however many situations there are. A situation that is not listed gets the option of a neighbour.

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{
    legend::Legend,
    optimise::optimise,
    sift::{Rows, needed_columns},
};
use crate::model::{
    Binary, Block, Choice, Clue, Decisions, Lifetime, Model, Op, Operand, Operand::Const, Policy, Range, Reg,
    Statement, Variable, VariableId, declare_accumulators,
};

/// For the engines.
pub fn play(model: &Model, legend: &Legend, policy: &Policy) -> Model {
    let mut played = follow(model, legend, policy, None);
    optimise(&mut played);
    declare_accumulators(&mut played);
    played
}

/// With a note at each choice, of the option taken, the [count](Policy::counted) and every clue. The notes are numbered
/// by site, from `first_note`.
pub fn play_aloud(model: &Model, legend: &Legend, policy: &Policy, first_note: usize) -> Model {
    follow(model, legend, policy, Some(first_note))
}

fn follow(model: &Model, legend: &Legend, policy: &Policy, first_note: Option<usize>) -> Model {
    let mut played = model.clone();
    let (registers, variables) = (std::mem::take(&mut played.registers), std::mem::take(&mut played.variables));
    let mut player =
        Player { model, legend, policy, first_note, registers, variables, code: Vec::new(), read: IndexSet::new() };
    played.phases_mut().for_each(|block| player.block(block));
    // The exact engine takes an element that has not been stored as 0, and the simulator as anything.
    if let Some(chain) = &mut played.chain {
        for &(variable, index) in &player.read {
            let clear = || Statement::Store { variable, index: Const(index.into()), value: Const(0) };
            chain.start.insert(0, clear());
            chain.step.splice(..0, (player.variables[variable].lifetime == Lifetime::Phase).then(clear));
        }
    }
    Model { registers: player.registers, variables: player.variables, ..played }
}

struct Player<'a> {
    model: &'a Model,
    legend: &'a Legend,
    policy: &'a Policy,
    first_note: Option<usize>,
    registers: IndexVec<Reg, Range>,
    variables: IndexVec<VariableId, Variable>,
    /// That of the choice at hand.
    code: Block,
    /// The elements that are read as clues.
    read: IndexSet<(VariableId, u32)>,
}

impl Player<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(block) {
            match &mut statement {
                Statement::Let(_, Op::Observe) => continue,
                Statement::Let(_, op) => {
                    if let Op::Choose(choice) = op {
                        let taken = self.choose(choice);
                        *op = Op::Select(Const(1), taken, taken);
                        block.append(&mut self.code);
                    }
                }
                other => other.body_mut().into_iter().for_each(|body| self.block(body)),
            }
            block.push(statement);
        }
    }

    fn choose(&mut self, choice: &Choice) -> Operand {
        let none = Decisions::default();
        let decisions = self.policy.sites.get(choice.site).unwrap_or(&none);
        let prominence = |&clue| self.legend.label(self.model, choice.site, clue).prominence;
        let mut least_first = Vec::from_iter((0..decisions.clues.len()).rev());
        least_first.sort_by_cached_key(|&column| prominence(&decisions.clues[column]));
        let rows = Rows { width: decisions.clues.len(), values: &decisions.values, labels: &decisions.taken };
        let columns = needed_columns(rows, &least_first);
        let mut node = Const(if columns.is_empty() { decisions.taken.first().map_or(0, |&it| it.into()) } else { 0 });
        for (&column, Level { values, bounds, targets }) in columns.iter().zip(levels(decisions, &columns)) {
            let (value, stride) = (self.clue(choice, decisions.clues[column]), Const(values.len() as i64));
            let rank = self.compute(Op::Bucket(values[1..].into(), value));
            let first = self.compute(Op::Binary(Binary::Multiply, node, stride));
            let code = self.compute(Op::Binary(Binary::Add, first, rank));
            let run = self.compute(Op::Bucket(bounds[1..].into(), code));
            node = self.compute(Op::Lookup(targets.into(), run));
        }
        if let Some(first_note) = self.first_note {
            let count = self.policy.counted.map_or(Const(0), |(count, _)| self.clue(choice, count));
            let clues = Vec::from_iter(decisions.clues.iter().map(|&clue| self.clue(choice, clue)));
            let values = [node, count].into_iter().chain(clues).collect();
            self.code.push(Statement::Note { note: first_note + choice.site.index(), values });
        }
        node
    }

    fn clue(&mut self, choice: &Choice, clue: Clue) -> Operand {
        match clue {
            Clue::Known(place) => choice.known[place],
            Clue::Element { variable, index, presence } => {
                let value = self.load(variable, index);
                let is_present = presence.map_or(Const(1), |presence| self.load(presence, index));
                self.compute(Op::Select(is_present, value, Const(0)))
            }
            Clue::Steps { start, period } => {
                let steps = self.compute(Op::Steps);
                let early = self.compute(Op::Binary(Binary::Min, steps, Const(start)));
                let later = self.compute(Op::Binary(Binary::Subtract, steps, early));
                let turned = self.compute(Op::Binary(Binary::Remainder, later, Const(period)));
                self.compute(Op::Binary(Binary::Add, early, turned))
            }
        }
    }

    fn load(&mut self, variable: VariableId, index: u32) -> Operand {
        self.read.insert((variable, index));
        self.variables[variable].range = self.variables[variable].range.union(Range::only(0));
        self.compute(Op::Load(variable, Const(index.into())))
    }

    fn compute(&mut self, op: Op) -> Operand {
        let of = |operand: Operand| operand.range(&self.registers.raw);
        let limit = self.model.chain.as_ref().and_then(|chain| chain.limit).and_then(|limit| limit.try_into().ok());
        let range = op.range(of, |id| self.variables[id].range, Range::new(0, limit.unwrap_or(i64::MAX)));
        if let Some(known) = range.constant().map(Const).or_else(|| op.identity(of)) {
            return known;
        }
        let reg = self.registers.push(range);
        self.code.push(Statement::Let(reg, op));
        Operand::Reg(reg)
    }
}

/// How one clue leads from a node of the diagram to a node of the next level, or at the last, to an option.
struct Level {
    /// The values that the clue has, ascending. A node and a value make the code node × their number + its place.
    values: Vec<i64>,
    /// The first code of each run of codes that lead to one node, and that node.
    bounds: Vec<i64>,
    targets: Vec<i64>,
}

/// Builds the levels from the last, so that branches which decide alike become one node.
fn levels(decisions: &Decisions, columns: &[usize]) -> Vec<Level> {
    let key = |row: usize| columns.iter().map(move |&column| decisions.values_of(row)[column]);
    // A row for each distinct beginning, and where it leads.
    let mut paths = Vec::from_iter(decisions.taken.iter().enumerate().map(|(row, &taken)| (row, i64::from(taken))));
    paths.sort_unstable_by(|&(one, _), &(other, _)| key(one).cmp(key(other)));
    let mut levels = Vec::new();
    for (depth, &column) in columns.iter().enumerate().rev() {
        let value = |row| decisions.values_of(row)[column];
        let mut values = Vec::from_iter(paths.iter().map(|&(row, _)| value(row)));
        values.sort_unstable();
        values.dedup();
        let mut nodes = IndexSet::<Vec<(usize, i64)>, FxBuildHasher>::default();
        let node = |branches: &[(usize, i64)]| {
            let ranked = |&(row, target): &(usize, i64)| (values.partition_point(|&other| other < value(row)), target);
            let mut runs = Vec::from_iter(branches.iter().map(ranked));
            runs.dedup_by_key(|&mut (_, target)| target);
            runs[0].0 = 0;
            (branches[0].0, nodes.insert_full(runs).0 as i64)
        };
        paths = paths.chunk_by(|one, other| key(one.0).take(depth).eq(key(other.0).take(depth))).map(node).collect();
        let stride = values.len();
        let runs = nodes
            .iter()
            .enumerate()
            .flat_map(|(node, runs)| runs.iter().map(move |&(rank, target)| ((node * stride + rank) as i64, target)));
        let (bounds, targets) = runs.unzip();
        levels.push(Level { values, bounds, targets });
    }
    levels.reverse();
    levels
}
