//! Rolls a side's attacks first, and then goes through only those that hit.
//!
//! Trials side by side all pay for a block that any of them needs, so each miss costs nearly what a hit does. Suppose
//! that a loop changes nothing unless some conditions hold, that those read nothing which the loop changes, and that the
//! rest of a pass needs neither their dice nor the counter. Then its passes are alike and independent, and it matters
//! only how many get through. So one light loop counts those, and the heavy one makes that many passes.
//!
//! A fault counts as a change, since there may be no hit on which to meet it. The cost is the size of each loop.

use rustc_hash::{FxHashMap, FxHashSet};

use super::copy::{Copier, Registers};
use crate::{
    compile::optimise::Footprint,
    model::{
        Binary, Block, Fold, Lifetime, Model, Op, Operand, Operand::Const, Range, Reduction, Reg, Statement, Variable,
        VariableId, walk,
    },
};

/// In a shorter loop, some trial hits with every attack.
const FEWEST_PASSES: i64 = 8;

/// Says whether it changed anything. It does not matter when the `caches` are filled.
pub fn count_hits_first(model: &mut Model, caches: &[VariableId]) -> bool {
    let whole = Whole { mentions: mentions(model.phases().flatten()), ranges: model.registers.clone(), caches };
    let Some(mut step) = model.chain.as_mut().map(|chain| std::mem::take(&mut chain.step)) else { return false };
    let is_changed = rewrite(&mut step, model, &whole);
    model.chain.iter_mut().for_each(|chain| chain.step = std::mem::take(&mut step));
    is_changed
}

type Mentions = FxHashMap<VariableId, usize>;

/// The model as it was at first.
struct Whole<'a> {
    ranges: Registers,
    mentions: Mentions,
    caches: &'a [VariableId],
}

fn mentions<'a>(statements: impl IntoIterator<Item = &'a Statement>) -> Mentions {
    let mut counts = Mentions::default();
    for statement in statements {
        walk(std::slice::from_ref(statement), &mut |inner| {
            inner.read().or(inner.written()).into_iter().for_each(|it| *counts.entry(it).or_default() += 1);
        });
    }
    counts
}

fn rewrite(block: &mut Block, model: &mut Model, whole: &Whole) -> bool {
    let mut is_changed = false;
    for mut statement in std::mem::take(block) {
        if let Some(loops) = counted_first(&statement, model, whole) {
            block.extend(loops);
            is_changed = true;
        } else {
            is_changed |= statement.body_mut().is_some_and(|body| rewrite(body, model, whole));
            block.push(statement);
        }
    }
    is_changed
}

/// The loops that take the place of `statement`, if it is such a loop.
fn counted_first(statement: &Statement, model: &mut Model, whole: &Whole) -> Option<Block> {
    // If those who can attack at all are counted first, the others need no dice.
    let able = split(statement, false, model, whole);
    let twice = able.as_ref().and_then(|loops| {
        let (attacks, counting) = loops.split_last()?;
        Some([counting, &split(attacks, true, model, whole)?].concat())
    });
    twice.or_else(|| split(statement, true, model, whole)).or(able)
}

/// A loop that counts the passes that get through, `with_dice` or without, and then one that makes them.
fn split(statement: &Statement, with_dice: bool, model: &mut Model, whole: &Whole) -> Option<Block> {
    let &Statement::For { counter, first, count, ref body } = statement else { return None };
    let passes = model.range(count).union(Range::only(0));
    if passes.high < FEWEST_PASSES {
        return None;
    }
    let (gates, mut varying) =
        (Pass::new(model, counter, body, whole).gates(with_dice), FxHashSet::from_iter([counter]));
    varying.extend(
        gates.iter().flat_map(|gate| &gate.code).filter(|it| rolls(it)).flat_map(|it| Footprint::of(it).defines),
    );
    let conditions = Vec::from_iter(gates.iter().flat_map(|gate| &gate.conditions).copied());
    let rest = without(body, &conditions, &mut varying)?;
    conditions.iter().any(|condition| varying.contains(condition)).then_some(())?;
    let needs_counter =
        gates.iter().flat_map(|gate| &gate.code).any(|it| Footprint::of(it).uses().any(|reg| reg == counter));

    let total = needs_counter.then(|| model.variables.push(Variable::new(1, passes, Lifetime::Phase)));
    let mut copier = Copier::new(&whole.ranges, &mut model.registers);
    let (own_counter, hits) = (copier.registers.push(whole.ranges[counter]), copier.registers.push(passes));
    copier.renamed.insert(counter, Operand::Reg(own_counter));
    let term = gets_through(&mut copier, &gates);
    let mut loops = match total {
        None => vec![Statement::Times {
            count,
            body: copier.code,
            folds: vec![Fold { result: hits, reduction: Reduction::Sum, term }],
        }],
        Some(variable) => {
            let so_far = copier.compute(Op::Load(variable, Const(0)), Range::new(0, passes.high - 1));
            let value = copier.binary(Binary::Add, so_far, term);
            copier.code.push(Statement::Store { variable, index: Const(0), value });
            vec![
                Statement::Store { variable, index: Const(0), value: Const(0) },
                Statement::For { counter: own_counter, first, count, body: copier.code },
                Statement::Let(hits, Op::Load(variable, Const(0))),
            ]
        }
    };
    loops.push(Statement::For { counter, first, count: Operand::Reg(hits), body: rest });
    Some(loops)
}

/// Conditions of one guard, and the statements before it that they and later ones need.
struct Gate<'a> {
    code: Vec<&'a Statement>,
    conditions: Vec<Reg>,
}

/// Whether a pass gets through all the gates.
fn gets_through(copier: &mut Copier, gates: &[Gate]) -> Operand {
    let Some((gate, later)) = gates.split_first() else { return Const(1) };
    gate.code.iter().for_each(|&statement| copier.copy(std::slice::from_ref(statement)));
    let holds = gate.conditions.iter().fold(Const(1), |so_far, &condition| {
        copier.binary(Binary::And, so_far, copier.operand(Operand::Reg(condition)))
    });
    let rest = copier.when(holds, |copier| gets_through(copier, later));
    copier.binary(Binary::And, holds, rest)
}

/// The body of a loop, and what it may change.
struct Pass<'a, 'm> {
    model: &'m Model,
    counter: Reg,
    body: &'a Block,
    stores: Vec<(VariableId, Range)>,
    /// Caches, and scratch that nothing outside the loop mentions, so that each pass fills it afresh.
    private: FxHashSet<VariableId>,
}

impl<'a, 'm> Pass<'a, 'm> {
    fn new(model: &'m Model, counter: Reg, body: &'a Block, whole: &Whole) -> Self {
        let mut stores = Vec::new();
        walk(body, &mut |statement| match *statement {
            Statement::Store { variable, index, .. } => stores.push((variable, model.range(index))),
            _ => stores.extend(statement.written().map(|variable| (variable, Range::ALL))),
        });
        let is_private = |&(variable, count): &(VariableId, usize)| {
            whole.caches.contains(&variable)
                || (model.variables[variable].lifetime == Lifetime::Phase && whole.mentions[&variable] == count)
        };
        let private = mentions(body).into_iter().filter(is_private).map(|(variable, _)| variable).collect();
        Self { model, counter, body, stores, private }
    }

    fn has_effect(&self, statement: &Statement) -> bool {
        matches!(statement, Statement::Mark(_) | Statement::Note { .. } | Statement::Fail { .. })
            || statement.written().is_some_and(|variable| !self.private.contains(&variable))
            || statement.body().is_some_and(|body| body.iter().any(|inner| self.has_effect(inner)))
    }

    /// The conditions around all that has an effect, of those that can be worked out before the loop.
    fn gates(&self, with_dice: bool) -> Vec<Gate<'a>> {
        let (mut gates, mut block, mut is_under_late) = (Vec::new(), self.body, false);
        let (mut late, mut parts) = (FxHashSet::default(), FxHashMap::default());
        while let Some(place) = block.iter().position(|statement| self.has_effect(statement))
            && let Statement::When { condition: Operand::Reg(condition), body } = &block[place]
            && !block[place + 1..].iter().any(|statement| self.has_effect(statement))
        {
            let mut gate = Gate { code: Vec::new(), conditions: Vec::new() };
            for statement in &block[..place] {
                let footprint = Footprint::of(statement);
                let is_early = !footprint.fixed && (with_dice || !rolls(statement));
                if is_early
                    && !footprint.uses().any(|reg| late.contains(&reg))
                    && self.can_read(statement, is_under_late)
                {
                    gate.code.push(statement);
                    continue;
                }
                late.extend(footprint.defines);
                if let Statement::Let(reg, op) = statement {
                    parts.insert(*reg, implied(op));
                }
            }
            let mut conditions = vec![*condition];
            while let Some(condition) = conditions.pop() {
                if late.contains(&condition) {
                    is_under_late = true;
                    conditions.extend(parts.remove(&condition).into_iter().flatten());
                } else if self.model.registers[condition].within(Range::TRUTH) {
                    gate.conditions.push(condition);
                }
            }
            gates.push(gate);
            block = body;
        }
        let mut needed = FxHashSet::default();
        for Gate { code, conditions } in gates.iter_mut().rev() {
            needed.extend(conditions.iter().copied());
            code.reverse();
            code.retain(|statement| {
                let footprint = Footprint::of(statement);
                let is_needed = footprint.defines.iter().any(|reg| needed.contains(reg));
                needed.extend(footprint.uses().filter(|_| is_needed));
                is_needed
            });
            code.reverse();
        }
        gates
    }

    /// Whether a statement reads the same before the loop. A guard that is not asked there may be all that keeps it
    /// from reading a member who is absent.
    fn can_read(&self, statement: &Statement, is_under_late: bool) -> bool {
        let is_steady = |variable: VariableId, index: Operand| {
            let is_changed = |&(stored, at): &(_, Range)| stored == variable && at.overlaps(self.model.range(index));
            let is_of_other =
                self.model.variables[variable].membership.is_some() && index != Operand::Reg(self.counter);
            !(self.stores.iter().any(is_changed) || (is_under_late && is_of_other))
        };
        match *statement {
            Statement::Let(_, Op::Load(variable, index)) => is_steady(variable, index),
            _ => {
                statement.read().is_none()
                    && statement.body().into_iter().flatten().all(|it| self.can_read(it, is_under_late))
            }
        }
    }
}

/// The operands that cannot be 0 unless the result is.
fn implied(op: &Op) -> Vec<Reg> {
    let operands = match *op {
        Op::Binary(Binary::And, a, b) => vec![a, b],
        Op::Binary(Binary::Less, Const(0), a)
        | Op::Binary(Binary::AtMost, Const(1), a)
        | Op::Binary(Binary::Add, a, Const(0))
        | Op::Select(a, _, Const(0)) => {
            vec![a]
        }
        _ => Vec::new(),
    };
    operands.into_iter().filter_map(Operand::reg).collect()
}

fn rolls(statement: &Statement) -> bool {
    matches!(statement, Statement::Let(_, Op::Roll(_))) || statement.body().is_some_and(|body| body.iter().any(rolls))
}

/// A block in which the `conditions` hold, less what is computed from `varying` registers; `None` if any of that matters.
fn without(block: &Block, conditions: &[Reg], varying: &mut FxHashSet<Reg>) -> Option<Block> {
    let mut kept = Vec::new();
    for statement in block {
        let (mut copy, mut varies) = (statement.clone(), statement.results().iter().any(|reg| varying.contains(reg)));
        if let (Some(copied), Some(body)) = (copy.body_mut(), statement.body()) {
            *copied = without(body, conditions, varying)?;
        }
        copy.map_operands(|operand| match operand.reg() {
            Some(reg) if conditions.contains(&reg) => Const(1),
            reg => {
                varies |= reg.is_some_and(|reg| varying.contains(&reg));
                operand
            }
        });
        if !varies {
            match copy {
                Statement::When { condition: Const(1), body } => kept.extend(body),
                other => kept.push(other),
            }
            continue;
        }
        let footprint = Footprint::of(statement);
        (!footprint.fixed).then_some(())?;
        varying.extend(footprint.defines);
    }
    Some(kept)
}
