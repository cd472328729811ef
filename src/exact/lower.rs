//! From a model to a [`Program`].

use std::mem;

use index_vec::{IndexVec, index_vec};

use super::{
    alike::Alike,
    answer::Declined,
    cost::{Meter, price},
    program::{ALWAYS, Command, Counted, Node, NodeKind, Program, Share, Turn},
};
use crate::model::{
    Binary, Faces, FaultKind, Fold, Lifetime, Membership, Model, Op, Operand, Range, Reduction, Reg, Statement,
    Variable, VariableId, walk,
};

/// The most passes of a loop that is unrolled.
const UNROLLED: i64 = 16;

pub fn lower<'a>(model: &'a Model, meter: &'a Meter) -> Result<Program<'a>, Declined> {
    let mut variables = model.variables.clone();
    variables.iter_mut().filter(|it| it.is_stack).for_each(|stack| stack.len = stack.len.min(price::DEEPEST_STACK));
    meter.grant(price::LOWERING.units(), 1.0);
    let (nodes, first_slots, start, stop, step, checks, measures, counted, cursors) = Default::default();
    let program = Program {
        model,
        nodes,
        variables,
        first_slots,
        start,
        stop,
        done: ALWAYS,
        step,
        checks,
        measures,
        counted,
        cursors,
    };
    let alike = &Alike::find(model, meter)?;
    let listed = model.families.iter().enumerate().filter(|(place, _)| !alike.families.contains(place));
    if model.chain.is_some()
        && !meter.is_alone()
        && listed.map(|it| it.1.members.len()).sum::<usize>() > price::MOST_LISTED
    {
        return Err(Declined::States);
    }
    let values = index_vec![Operand::Const(0); model.registers.len()];
    let mut lowering = Lowering { program, meter, alike, values, commands: Vec::new(), guard: ALWAYS, in_plan: false };
    if let Some(chain) = &model.chain {
        lowering.program.start = lowering.apart(|this| this.block(&chain.start))?;
        lowering.program.stop = lowering.apart(|this| this.block(&chain.stop))?;
        lowering.program.done = lowering.value(chain.done);
        lowering.program.step = lowering.apart(|this| this.block(&chain.step))?;
    }
    let finish = lowering.next();
    lowering.in_plan = true;
    lowering.block(&model.finish)?;
    let parts = model.measures.iter().map(|m| [m.given, m.numerator, m.denominator].map(|o| lowering.value(o)));

    let mut program = Program { measures: parts.collect(), ..lowering.program };
    let checks = program.nodes.indices().skip(finish).filter(|&reg| program[reg].checked().is_some());
    program.checks = checks.map(Operand::Reg).collect();
    program.first_slots.push(program.nodes.len());
    for (id, variable) in program.variables.iter_enumerated() {
        program.first_slots.push(program.first_slots[id] + variable.len.max(1) as usize);
    }
    let headcounts = program.variables.position(|variable| variable.membership == Some(Membership::Headcount));
    let counted = alike.families.iter().map(|&place| Counted {
        members: model.families[place].members.clone(),
        headcount: headcounts.filter(|_| !model.families[place].is_full).map(|id| program.first_slots[id] + place),
    });
    Ok(Program { counted: counted.collect(), ..program })
}

struct Lowering<'a, 'b> {
    program: Program<'a>,
    meter: &'a Meter,
    alike: &'b Alike,
    /// What each of the model's registers stands for.
    values: IndexVec<Reg, Operand>,
    commands: Vec<Command>,
    guard: Operand,
    /// Whether this is part of a finish or a `Times`, where the state is read only at constant indices.
    in_plan: bool,
}

impl Lowering<'_, '_> {
    fn value(&self, operand: Operand) -> Operand {
        operand.reg().map_or(operand, |reg| self.values[reg])
    }

    fn next(&self) -> usize {
        self.program.nodes.len()
    }

    /// The commands that `lower` makes, as a block of their own.
    fn apart(&mut self, lower: impl FnOnce(&mut Self) -> Result<(), Declined>) -> Result<Vec<Command>, Declined> {
        let outer = mem::take(&mut self.commands);
        lower(self)?;
        Ok(mem::replace(&mut self.commands, outer))
    }

    fn push(&mut self, kind: NodeKind, range: Range) -> Reg {
        let mut node = Node { kind, guard: self.guard, range, random: false, turn: Turn::default() };
        let (mut random, mut turn) = (node.rolls() || node.picks(), node.turn);
        if node.reads_state() {
            node.guard = ALWAYS;
        }
        node.operands(|operand| random |= self.program[operand].random);
        node.dependencies(|operand| turn = turn.max(self.program[operand].turn));
        if let NodeKind::Op(Op::Roll(pool)) = &node.kind
            && pool.is_dealt
        {
            turn = Turn { walk: turn.walk.max(1), face: turn.face.saturating_add(1) };
        }
        let reg = self.program.nodes.push(Node { random, turn, ..node });
        self.commands.push(Command::Let(reg));
        reg
    }

    /// The value of `op`, which the model knows to lie `within` a range.
    fn compute(&mut self, op: Op, within: Range) -> Operand {
        let program = &self.program;
        if let Some(value) = op.folded().or_else(|| op.identity(|operand| program.range(operand))) {
            return value;
        }
        let range = match op {
            // Its bounds would take a scan of the table.
            Op::Lookup(..) => within,
            _ => op.range(|o| program.range(o), |id| program.variables[id].range, within).clamp(within),
        };
        Operand::Reg(self.push(NodeKind::Op(op), range))
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Op::Binary(op, a, b), Range::ALL)
    }

    fn load(&mut self, variable: VariableId, index: impl Into<i64>) -> Operand {
        self.compute(Op::Load(variable, Operand::Const(index.into())), Range::ALL)
    }

    /// Runs `lower` where no guard applies.
    fn unguarded<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let guard = mem::replace(&mut self.guard, ALWAYS);
        let result = lower(self);
        self.guard = guard;
        result
    }

    fn block(&mut self, block: &[Statement]) -> Result<(), Declined> {
        self.meter.charge(price::LOWERED_STATEMENT * (1 + block.len()))?;
        self.meter.hold(self.program.nodes.len() / 2)?;
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), Declined> {
        match *statement {
            // The pick stands for its die too, so that members who are alike make one outcome.
            Statement::Let(reg, Op::Roll(ref pool)) if self.alike.ranks.contains(reg.index()) => {
                if let Faces::Numbered(sides) = pool.die.faces {
                    self.values[reg] = self.value(sides);
                }
            }
            Statement::Let(reg, Op::Nth { variable, ref within, equal, rank: rank @ Operand::Reg(die) })
                if self.alike.ranks.contains(die.index()) =>
            {
                let (within, equal, count) = (within.clone(), self.value(equal), self.value(rank));
                let range = self.program.model.registers[reg];
                self.values[reg] = Operand::Reg(self.push(NodeKind::Pick { variable, within, equal, count }, range));
            }
            Statement::Let(reg, ref op) => {
                let (op, within) = (self.restated(op), self.program.model.range(Operand::Reg(reg)));
                self.values[reg] = match self.read_by_element(&op) {
                    Some(value) => value,
                    None => self.compute(op, within),
                };
            }
            Statement::Store { variable, index, value } => self.store(variable, self.value(index), self.value(value)),
            Statement::When { condition, ref body } => self.when(self.value(condition), body)?,
            Statement::For { counter, first, count, ref body } => {
                self.count_up(counter, first, self.value(count), body)?
            }
            Statement::While { flag, ref body } => self.repeat(|this| this.load(flag, 0), |this| this.block(body))?,
            Statement::Times { count, ref body, ref folds } => self.times(self.value(count), body, folds)?,
            Statement::Sort { variable, ref within } => self.commands.push(Command::Sort(variable, within.clone())),
            Statement::Fail { condition, fault, ref values } => {
                let (guard, condition) = (self.guard, self.value(condition));
                let values = values.iter().map(|&value| self.value(value)).collect();
                let condition = self.binary(Binary::And, guard, condition);
                let count = match self.program.model.faults[fault].kind {
                    FaultKind::CountOverflow(count) => self.values[count].reg(),
                    FaultKind::Ordinary | FaultKind::Runaway => None,
                };
                if self.program.range(condition) != Range::only(0) {
                    self.unguarded(|this| {
                        this.push(NodeKind::Check { condition, fault, count, values }, Range::only(0))
                    });
                }
            }
            Statement::Mark(_) | Statement::Note { .. } => {}
        }
        Ok(())
    }

    fn restated(&self, op: &Op) -> Op {
        match *op {
            Op::Blank(place, _) => {
                Op::Binary(Binary::Add, Operand::Const(self.program.model.blanks.numbers[place]), Operand::Const(0))
            }
            _ => op.map(|operand| self.value(operand)),
        }
    }

    /// An operation that searches a variable, as choices among loads of its elements.
    fn read_by_element(&mut self, op: &Op) -> Option<Operand> {
        let choose = |this: &mut Self, a, b, value, otherwise| {
            let chosen = this.binary(Binary::Less, a, b);
            this.compute(Op::Select(chosen, value, otherwise), Range::ALL)
        };
        match *op {
            Op::Load(variable, index @ Operand::Reg(_)) if self.in_plan => {
                let elements = self.program.elements(variable, index);
                let lowest = self.load(variable, elements.start);
                Some(elements.skip(1).fold(lowest, |lower, element| {
                    let value = self.load(variable, element);
                    choose(self, Operand::Const(i64::from(element) - 1), index, value, lower)
                }))
            }
            Op::Count { variable, ref within, equal } => {
                Some(within.clone().fold(Operand::Const(0), |seen, element| {
                    let value = self.load(variable, element);
                    let matches = self.binary(Binary::Equal, value, equal);
                    self.binary(Binary::Add, seen, matches)
                }))
            }
            Op::Highest(variable, ref within) => {
                let ranking = &self.program.variables[variable];
                let lowest = ranking.lowest_rank(ranking.range);
                let (unranked, lowest) = (ranking.unranked.filter(|&it| it > lowest), Operand::Const(lowest));
                Some(within.clone().fold(lowest, |highest, element| {
                    let value = self.load(variable, element);
                    let rank = unranked.map_or(value, |unranked| {
                        let is_unranked = self.binary(Binary::Equal, value, Operand::Const(unranked));
                        self.compute(Op::Select(is_unranked, lowest, value), Range::ALL)
                    });
                    self.binary(Binary::Max, highest, rank)
                }))
            }
            Op::Nth { variable, ref within, equal, rank } if self.in_plan => {
                let mut seen = Operand::Const(0);
                Some(within.clone().fold(Operand::Const(within.start.into()), |lower, element| {
                    let found = choose(self, seen, rank, Operand::Const(element.into()), lower);
                    let value = self.load(variable, element);
                    let matches = self.binary(Binary::Equal, value, equal);
                    seen = self.binary(Binary::Add, seen, matches);
                    found
                }))
            }
            _ => None,
        }
    }

    /// Under a guard, it stores the old value where the guard is 0.
    fn store(&mut self, variable: VariableId, index: Operand, mut value: Operand) {
        let guard = self.guard;
        if guard != ALWAYS {
            let old = self.compute(Op::Load(variable, index), Range::ALL);
            value = self.unguarded(|this| this.compute(Op::Select(guard, value, old), Range::ALL));
        }
        self.commands.push(Command::Store { variable, index, value });
    }

    /// A block that changes nothing becomes a guard. So does one that only stores, if its condition is rolled, so that
    /// it is solved with that roll.
    fn when(&mut self, condition: Operand, body: &[Statement]) -> Result<(), Declined> {
        let Operand::Reg(reg) = condition else {
            return if condition == Operand::Const(0) { Ok(()) } else { self.block(body) };
        };
        let is_simple = |s: &Statement| matches!(s, Statement::Store { .. }) || !acts(s);
        if self.in_plan || !body.iter().any(acts) || (self.program[reg].random && body.iter().all(is_simple)) {
            let outer = self.guard;
            let guard = self.binary(Binary::And, outer, condition);
            self.guard = guard;
            self.block(body)?;
            self.guard = outer;
        } else {
            let first = self.next();
            let body = self.apart(|this| this.block(body))?;
            self.commands.push(Command::Branch { head: None, condition, body, nodes: first..self.next() });
        }
        Ok(())
    }

    fn count_up(&mut self, counter: Reg, first: i64, count: Operand, body: &[Statement]) -> Result<(), Declined> {
        let (passes, is_over_members) = (self.program.range(count), self.alike.counters.contains(counter.index()));
        // Counted members are put in order between passes. A choice has one table of decisions, so it must stay in one place.
        let must_stay = is_over_members
            || (!self.alike.families.is_empty() && passes.high > 1 && body.iter().any(rolls))
            || body.iter().any(Statement::has_barrier);
        if (passes.high <= UNROLLED && !must_stay) || self.in_plan {
            return (0..passes.high).try_for_each(|pass| {
                self.values[counter] = Operand::Const(first + pass);
                let runs =
                    if pass < passes.low { ALWAYS } else { self.binary(Binary::Less, Operand::Const(pass), count) };
                self.when(runs, body)
            });
        }
        if self.alike.uses[counter] == 0 {
            return self.count_down(count, body);
        }
        if let Operand::Const(count) = count {
            self.clear_notes(counter, first..first + count, body);
        }
        let cursor = Variable::new(1, Range::new(first, first + passes.high), Lifetime::Phase);
        let (cursor, zero) = (self.program.variables.push(cursor), Operand::Const(0));
        self.program.cursors.extend(is_over_members.then_some(cursor));
        self.store(cursor, zero, Operand::Const(first));
        let goes_on = |this: &mut Self| {
            let (next, end) = (this.load(cursor, 0), this.binary(Binary::Add, count, Operand::Const(first)));
            this.binary(Binary::Less, next, end)
        };
        self.repeat(goes_on, |this| {
            this.values[counter] = this.compute(Op::Load(cursor, zero), Range::new(first, first + passes.high - 1));
            let next = this.binary(Binary::Add, this.values[counter], Operand::Const(1));
            this.store(cursor, zero, next);
            this.block(body)
        })
    }

    /// Where the passes are not told apart, a state need hold only how many are left.
    fn count_down(&mut self, count: Operand, body: &[Statement]) -> Result<(), Declined> {
        let left = Variable::new(1, self.program.range(count).union(Range::only(0)), Lifetime::Phase);
        let (left, zero) = (self.program.variables.push(left), Operand::Const(0));
        self.store(left, zero, count);
        let goes_on = |this: &mut Self| {
            let passes = this.load(left, 0);
            this.binary(Binary::Less, zero, passes)
        };
        self.repeat(goes_on, |this| {
            let passes = this.load(left, 0);
            let fewer = this.binary(Binary::Subtract, passes, Operand::Const(1));
            this.store(left, zero, fewer);
            this.block(body)
        })
    }

    /// Clears the notes that a loop is about to write for each of some `members`, which shows the old ones to be dead.
    fn clear_notes(&mut self, counter: Reg, members: std::ops::Range<i64>, body: &[Statement]) {
        let mut read = Vec::new();
        for statement in body {
            walk(std::slice::from_ref(statement), &mut |inner| read.extend(inner.read()));
            if let Statement::Store { variable, index, .. } = *statement
                && index == Operand::Reg(counter)
                && self.program.variables[variable].membership == Some(Membership::Note)
                && !read.contains(&variable)
            {
                members.clone().for_each(|member| self.store(variable, Operand::Const(member), Operand::Const(0)));
            }
        }
    }

    fn repeat(
        &mut self,
        goes_on: impl FnOnce(&mut Self) -> Operand,
        body: impl FnOnce(&mut Self) -> Result<(), Declined>,
    ) -> Result<(), Declined> {
        let (first, outer) = (self.next(), mem::take(&mut self.commands));
        let condition = goes_on(self);
        let head = mem::replace(&mut self.commands, outer);
        let body = self.apart(body)?;
        self.commands.push(Command::Branch { head: Some(head), condition, body, nodes: first..self.next() });
        Ok(())
    }

    fn times(&mut self, count: Operand, body: &[Statement], folds: &[Fold]) -> Result<(), Declined> {
        let (first, in_plan) = (self.program.nodes.next_idx(), mem::replace(&mut self.in_plan, true));
        let mut inner = self.unguarded(|this| this.apart(|this| this.block(body)))?;
        self.in_plan = in_plan;
        inner.retain(|command| matches!(command, Command::Let(reg) if self.program[*reg].reads_state()));
        self.commands.append(&mut inner);

        let (counts, folds): (Vec<Fold>, Vec<_>) =
            folds.iter().partition(|fold| matches!(fold.reduction, Reduction::Count(_)));
        self.shares(count, first, &counts);
        if folds.is_empty() {
            return Ok(());
        }
        let times = self.program.nodes.next_idx();
        let restate = |(place, fold): (usize, &Fold)| Fold {
            result: Reg::from_usize(times.index() + place),
            term: self.value(fold.term),
            ..*fold
        };
        let restated: Vec<Fold> = (1..).zip(&folds).map(restate).collect();
        let terms: Vec<Operand> = restated.iter().map(|fold| fold.term).collect();
        let captures = self.program.inputs(&self.program.cone_from(first, &terms), &terms);
        self.push(NodeKind::Times { count, first, captures, folds: restated }, Range::only(0));
        for fold in folds {
            let range = self.program.model.range(Operand::Reg(fold.result));
            self.values[fold.result] = Operand::Reg(self.push(NodeKind::Fold(times), range));
        }
        Ok(())
    }

    /// The `counts` of the faces of `count` dice, as a chain in which each is a share of the dice that are left.
    fn shares(&mut self, mut count: Operand, first: Reg, counts: &[Fold]) {
        let Some(term) = counts.first().map(|fold| self.value(fold.term)) else { return };
        let captures = self.program.inputs(&self.program.cone_from(first, &[term]), &[term]);
        // Dice that replace those on one face of another pool are part of that pool's walk.
        let is_nested = count.reg().is_some_and(|reg| matches!(self.program[reg].kind, NodeKind::Share(_)));
        let earlier =
            captures.iter().copied().chain(count.reg()).chain(self.guard.reg()).map(|reg| self.program[reg].turn.walk);
        let (walk, range) =
            (earlier.max().unwrap_or(0) + u32::from(!is_nested), self.program.range(count).union(Range::only(0)));
        let mut faces = Vec::new();
        for fold in counts {
            let Reduction::Count(face) = fold.reduction else { continue };
            faces.push(face);
            let share = Share { count, first, term, captures: captures.clone(), faces: faces.clone() };
            let reg = self.push(NodeKind::Share(share.into()), range);
            let node = &mut self.program.nodes[reg];
            node.turn = node.turn.max(Turn { walk, face: face.saturating_neg() });
            self.values[fold.result] = Operand::Reg(reg);
            count = self.compute(Op::Binary(Binary::Subtract, count, Operand::Reg(reg)), range);
        }
    }
}

/// Whether a statement does more than compute values and check them.
fn acts(statement: &Statement) -> bool {
    match statement {
        Statement::Store { .. } | Statement::Sort { .. } | Statement::For { .. } | Statement::While { .. } => true,
        Statement::Let(_, op) => op.is_barrier(),
        Statement::When { body, .. } => body.iter().any(acts),
        _ => false,
    }
}

fn rolls(statement: &Statement) -> bool {
    matches!(statement, Statement::Let(_, Op::Roll(_))) || statement.body().is_some_and(|body| body.iter().any(rolls))
}
