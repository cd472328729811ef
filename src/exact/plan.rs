//! The order in which the values of a graph are joined and summed out.
//!
//! Nodes are placed in their [`Turn`], and within that in the order in which they were written,
//! which for dice is nearly always a good one. Each joins
//! the factors that hold its operands, and a column is dropped as soon as its last use is placed.

use std::mem;

use super::{
    pools::{running_maxima, worth_guessing},
    program::{ALWAYS, NodeKind, Program, Turn},
};
use crate::{
    arrange::Arrange,
    model::{Binary, Faces, Fold, Op, Operand, Pool, Reg},
};

/// A value with more users than this has them computed in their turn, since all at once they would make wide rows.
const EAGER_USERS: usize = 8;
/// A die with more sides than this is worth rolling only as finely as it is compared.
const FINE_SIDES: i64 = 30;

/// How to find the joint distribution of some outputs, once the inputs are known.
pub struct JoinPlan {
    pub inputs: Vec<Reg>,
    /// The nodes that depend on the inputs alone.
    pub fixed: Vec<Reg>,
    /// Each makes a factor, and the last makes the outputs.
    pub joins: Vec<Join>,
    /// A node for each of whose values the joins are run. The last then has its operands after this many outputs.
    pub guessed: Option<(Reg, usize)>,
}

/// Makes a factor from each combination of rows of earlier, independent factors, which it uses up.
pub struct Join {
    pub sources: Vec<JoinSource>,
    /// Where it is 0, the lead is not worked out. It is fixed, or in the first source.
    pub guard: Operand,
    pub lead: Lead,
    /// The pure nodes that can be computed as soon as the lead is.
    pub followers: Vec<Reg>,
    /// The values that are still needed.
    pub columns: Vec<Operand>,
    /// The places of the columns that are running maxima, each with the guessed value that it leads to.
    pub maxima: Vec<(usize, Reg)>,
}

/// The factor that an earlier join made.
pub struct JoinSource {
    pub join: usize,
    /// Whether only the lead needs this factor, so that it can be passed over where the lead does not.
    pub spent: bool,
    /// The lead is a `Select` that needs this factor only where that condition, which is known by then, is as given.
    pub chosen_by: Option<(Operand, bool)>,
}

/// What a join works out first, and may add rows for.
pub enum Lead {
    /// A pure node or a check.
    Compute(Reg),
    Roll(Reg),
    /// One plain die that is only compared with `cuts`, so one face can stand for all between two of them.
    Coarse {
        reg: Reg,
        sides: Operand,
        cuts: Vec<Operand>,
    },
    Times {
        reg: Reg,
        count: Operand,
        body: Box<JoinPlan>,
        folds: Vec<Fold>,
    },
    /// With the plan of one of the dice.
    Share(Reg, Box<JoinPlan>),
    /// An operation on two factors of one column each.
    Pair(Reg, Binary),
    /// Nothing: the last join only gathers the outputs.
    Gather,
}

impl JoinPlan {
    /// Plans `outputs` from everything that goes into them.
    pub fn of(program: &Program, outputs: &[Operand]) -> Self {
        Self::new(program, &program.cone(outputs), outputs)
    }

    /// Plans `outputs` from the ascending `members`. What else they need is an input.
    pub fn new(program: &Program, members: &[Reg], outputs: &[Operand]) -> Self {
        let Some((guessed, turns)) = worth_guessing(program, members) else {
            return Self::in_turns(program, members, outputs, |member| program[member].turn);
        };
        let (others, mut shown) =
            (Vec::from_iter(members.iter().copied().filter(|&it| it != guessed)), outputs.to_vec());
        program[guessed].operands(|operand| shown.push(Operand::Reg(operand)));
        let mut plan = Self::in_turns(program, &others, &shown, |member| turns[&member]);
        let maxima = running_maxima(program, members, outputs, guessed);
        for join in &mut plan.joins {
            let places = (0..join.columns.len()).filter(|&place| maxima.contains(&join.columns[place]));
            join.maxima = places.map(|place| (place, guessed)).collect();
        }
        Self { inputs: program.inputs(members, outputs), guessed: Some((guessed, outputs.len())), ..plan }
    }

    fn in_turns(program: &Program, members: &[Reg], outputs: &[Operand], turn: impl Fn(Reg) -> Turn) -> Self {
        let usage = members.iter().map(|_| NodeUses::default()).collect();
        let mut planner = JoinPlanner { program, members, usage, joins: Vec::new() };
        let fixed = planner.count_uses(outputs);
        let mut order: Vec<_> = members.iter().copied().enumerate().collect();
        order.arrange_by_key(|&(_, member)| turn(member));
        for (place, member) in order {
            if !planner.usage[place].placed {
                planner.place(member);
            }
        }
        let sources = planner.factors(outputs.iter().filter_map(|output| output.reg()));
        let sources = sources.into_iter().map(|join| JoinSource { join, spent: false, chosen_by: None }).collect();
        let gather = Join {
            sources,
            guard: ALWAYS,
            lead: Lead::Gather,
            followers: Vec::new(),
            columns: outputs.to_vec(),
            maxima: Vec::new(),
        };
        planner.joins.push(gather);
        Self { inputs: program.inputs(members, outputs), fixed, joins: planner.joins, guessed: None }
    }

    /// The nodes that it computes one at a time, which include all its checks.
    pub fn computed(&self) -> impl Iterator<Item = Reg> {
        self.joins.iter().filter_map(|join| if let Lead::Compute(reg) = join.lead { Some(reg) } else { None })
    }
}

impl Join {
    /// How many columns, nodes and factors go into each row.
    pub fn parts(&self) -> usize {
        self.columns.len() + self.followers.len() + self.sources.len()
    }
}

/// Whether `op` of two independent numbers can be had much more quickly than by trying each pair.
fn is_pairable(op: Binary) -> bool {
    use Binary::*;
    matches!(op, Add | Subtract | Min | Max | Equal | NotEqual | Less | AtMost)
}

/// What the planner knows of a node.
#[derive(Default)]
struct NodeUses {
    users: Vec<Reg>,
    /// Mentions, as an operand, guard or output, that are still to be placed.
    uses: usize,
    placed: bool,
    /// The join whose factor holds it.
    factor: Option<usize>,
}

struct JoinPlanner<'a> {
    program: &'a Program<'a>,
    members: &'a [Reg],
    usage: Vec<NodeUses>,
    joins: Vec<Join>,
}

impl JoinPlanner<'_> {
    fn usage(&self, reg: Reg) -> Option<&NodeUses> {
        self.members.binary_search(&reg).ok().map(|place| &self.usage[place])
    }

    fn update(&mut self, reg: Reg, change: impl FnOnce(&mut NodeUses)) {
        if let Ok(place) = self.members.binary_search(&reg) {
            change(&mut self.usage[place]);
        }
    }

    fn is_placed(&self, reg: Reg) -> bool {
        self.usage(reg).is_none_or(|usage| usage.placed)
    }

    fn factor(&self, operand: Operand) -> Option<usize> {
        self.usage(operand.reg()?)?.factor
    }

    fn is_needed(&self, operand: Operand) -> bool {
        operand.reg().and_then(|reg| self.usage(reg)).is_some_and(|usage| usage.uses > 0)
    }

    /// The distinct factors that hold `regs`, in order of mention.
    fn factors(&self, regs: impl IntoIterator<Item = Reg>) -> Vec<usize> {
        let factors = regs.into_iter().filter_map(|reg| self.factor(Operand::Reg(reg)));
        factors.fold(Vec::new(), |mut distinct, factor| {
            if !distinct.contains(&factor) {
                distinct.push(factor);
            }
            distinct
        })
    }

    /// Returns the members that no dice affect.
    fn count_uses(&mut self, outputs: &[Operand]) -> Vec<Reg> {
        let mut fixed = Vec::new();
        for (place, &member) in self.members.iter().enumerate() {
            let node = &self.program[member];
            let mut is_fixed = node.pure().is_some();
            node.operands(|operand| is_fixed &= self.is_placed(operand));
            if is_fixed {
                self.usage[place].placed = true;
                fixed.push(member);
            } else {
                node.operands(|operand| self.update(operand, |usage| usage.users.push(member)));
                node.dependencies(|operand| self.update(operand, |usage| usage.uses += 1));
            }
        }
        outputs.iter().filter_map(|output| output.reg()).for_each(|reg| self.update(reg, |usage| usage.uses += 1));
        fixed
    }

    /// Notes that `reg` is computed by the join being planned.
    fn settle(&mut self, reg: Reg) {
        let join = self.joins.len();
        self.update(reg, |usage| (usage.placed, usage.factor) = (true, Some(join)));
        self.program[reg].dependencies(|operand| self.update(operand, |usage| usage.uses -= 1));
    }

    fn place(&mut self, reg: Reg) {
        let node = &self.program[reg];
        let mut lead = self.lead(reg);
        let mut operands = Vec::new();
        node.operands(|operand| operands.push(operand));
        let mut made = vec![reg];
        match &lead {
            Lead::Coarse { cuts, .. } => operands.extend(cuts.iter().filter_map(|cut| cut.reg())),
            Lead::Times { folds, .. } => made.extend(folds.iter().map(|fold| fold.result)),
            _ => {}
        }
        let mut factors = self.factors(operands.iter().copied());
        made.iter().for_each(|&reg| self.settle(reg));

        let is_spent = |factor: usize| !self.joins[factor].columns.iter().any(|&column| self.is_needed(column));
        let is_shared = !factors.iter().all(|&factor| is_spent(factor));
        if let (NodeKind::Op(Op::Binary(op, ..)), [a, b]) = (&node.kind, &factors[..])
            && is_pairable(*op)
            && !is_shared
            && [a, b].iter().all(|&&factor| self.joins[factor].columns.len() == 1)
        {
            lead = Lead::Pair(reg, *op);
        }
        // A guard lets rows pass the lead by. One that is in a factor costs a join, which pays only where the branches of
        // an `if` would otherwise multiply the rows of a factor that they share. One that is in none is free, if it has a
        // value when the plan runs: it is a fixed member, or is an input because it guards a roll.
        let is_known = node.guard.reg().is_some_and(|guard| node.rolls() || self.usage(guard).is_some());
        let guard = match self.factor(node.guard) {
            Some(factor) if is_shared && (node.rolls() || factors.len() > 1) => {
                factors.retain(|&other| other != factor);
                factors.insert(0, factor);
                node.guard
            }
            None if is_known && !matches!(lead, Lead::Pair(..)) => node.guard,
            _ => ALWAYS,
        };
        let source = |(place, &join): (usize, &usize)| {
            let spent = is_spent(join) && self.factor(guard) != Some(join);
            JoinSource { join, spent, chosen_by: self.chosen_by(reg, join, &factors[..place]).filter(|_| spent) }
        };
        let sources = factors.iter().enumerate().map(source).collect();

        let mut columns: Vec<Operand> = factors.iter().flat_map(|&join| self.joins[join].columns.clone()).collect();
        let join = self.joins.len();
        columns.iter().filter_map(|column| column.reg()).for_each(|reg| self.update(reg, |f| f.factor = Some(join)));
        let followers = self.followers(&made);
        columns.extend(made.iter().chain(&followers).map(|&reg| Operand::Reg(reg)));
        columns.retain(|&column| self.is_needed(column));
        self.joins.push(Join { sources, guard, lead, followers, columns, maxima: Vec::new() });
    }

    fn lead(&self, reg: Reg) -> Lead {
        match &self.program[reg].kind {
            NodeKind::Op(Op::Roll(pool)) => self.coarse(reg, pool).unwrap_or(Lead::Roll(reg)),
            NodeKind::Times { count, first, folds, .. } => {
                let folds: Vec<Fold> = folds.iter().filter(|fold| self.usage(fold.result).is_some()).copied().collect();
                let terms: Vec<Operand> = folds.iter().map(|fold| fold.term).collect();
                let body = Box::new(JoinPlan::new(self.program, &self.program.cone_from(*first, &terms), &terms));
                Lead::Times { reg, count: *count, body, folds }
            }
            NodeKind::Share(share) => {
                let (members, die) = (self.program.cone_from(share.first, &[share.term]), [share.term]);
                Lead::Share(reg, JoinPlan::new(self.program, &members, &die).into())
            }
            _ => Lead::Compute(reg),
        }
    }

    fn coarse(&self, reg: Reg, pool: &Pool<Operand>) -> Option<Lead> {
        let Faces::Numbered(sides) = pool.die.faces else { return None };
        let usage = self.usage(reg)?;
        let is_plain = || *pool == Pool::plain(Operand::Const(1), Faces::Numbered(sides));
        if self.program.range(sides).high <= FINE_SIDES || usage.uses != usage.users.len() || !is_plain() {
            return None;
        }
        let mut cuts = Vec::new();
        for &user in &usage.users {
            match *self.program[user].pure()? {
                Op::Bucket(ref bounds, _) => cuts.extend(bounds.iter().map(|&bound| Operand::Const(bound))),
                Op::Binary(Binary::Equal | Binary::NotEqual | Binary::Less | Binary::AtMost, a, b) => {
                    let other = if a == Operand::Reg(reg) { b } else { a };
                    cuts.push(other.reg().is_none_or(|other| self.is_placed(other)).then_some(other)?);
                }
                _ => return None,
            }
        }
        Some(Lead::Coarse { reg, sides, cuts })
    }

    /// If `reg` is a choice whose condition is fixed or in an `earlier` source, when it takes its value from `factor`.
    fn chosen_by(&self, reg: Reg, factor: usize, earlier: &[usize]) -> Option<(Operand, bool)> {
        let NodeKind::Op(Op::Select(condition, a, b)) = self.program[reg].kind else { return None };
        let is_known = self.factor(condition).is_none_or(|holder| earlier.contains(&holder));
        let (has_a, has_b) = (self.factor(a) == Some(factor), self.factor(b) == Some(factor));
        (is_known && has_a != has_b).then_some((condition, has_a))
    }

    /// Places the pure nodes that need only the present join's factor. That never adds a row, and often lets a fine
    /// value, such as a die, be summed out in favour of a coarse one, such as whether it hit.
    fn followers(&mut self, made: &[Reg]) -> Vec<Reg> {
        let (join, mut followers, mut waiting) = (self.joins.len(), Vec::new(), made.to_vec());
        while let Some(reg) = waiting.pop() {
            let mut users = Vec::new();
            self.update(reg, |usage| users = mem::take(&mut usage.users));
            let eager = if users.len() > EAGER_USERS { 1 } else { users.len() };
            for &user in &users[..eager] {
                let mut is_ready = !self.is_placed(user) && self.program[user].pure().is_some();
                self.program[user].operands(|operand| {
                    is_ready &= self.is_placed(operand) && self.factor(Operand::Reg(operand)).is_none_or(|f| f == join);
                });
                if is_ready {
                    self.settle(user);
                    followers.push(user);
                    waiting.push(user);
                }
            }
        }
        followers
    }
}
