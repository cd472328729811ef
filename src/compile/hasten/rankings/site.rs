//! Finding the loops that fill rankings, and what their ranks depend on.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::{
    compile::hasten::copy::{Copier, Registers},
    model::{Binary, Block, Lifetime, Model, Op, Operand, Operand::Const, Range, Reg, Statement, VariableId, walk},
};

/// The most rankings for one site. Each costs about as much, for each attack, as rating ten candidates.
pub fn most_variants(candidates: Range) -> u64 {
    (candidates.size() / 10).clamp(4, 24)
}

/// A loop that fills a ranking, which nothing else changes.
pub struct Site {
    pub ranking: VariableId,
    pub candidates: Range,
    pub counter: Reg,
    /// Computes what is the same for all candidates.
    pub opening: Block,
    /// Computes one candidate's `rank` from the keys.
    pub body: Block,
    pub rank: Operand,
    /// The keys that depend on who is picking, and the others.
    pub personal: Vec<Reg>,
    pub common: Vec<Reg>,
}

/// What is known of a whole step.
#[derive(Default)]
pub struct Survey {
    /// The registers that depend on the state of the trial alone.
    common: FxHashSet<Reg>,
    stores: FxHashMap<VariableId, usize>,
    /// Variables that may be rewritten for a whole side at each turn.
    restless: FxHashSet<VariableId>,
}

impl Survey {
    pub fn new(model: &Model, step: &Block) -> Self {
        let mut survey = Self::default();
        survey.block(model, step, &mut Vec::new());
        survey
    }

    fn block(&mut self, model: &Model, block: &Block, counters: &mut Vec<Operand>) {
        for statement in block {
            match *statement {
                Statement::Let(reg, ref op) => {
                    let lasts = |variable: VariableId| model.variables[variable].lifetime == Lifetime::Trial;
                    let mut is_common =
                        !matches!(op, Op::Roll(_)) && op.searched().is_none() && op.variable().is_none_or(lasts);
                    op.operands(|operand| is_common &= operand.reg().is_none_or(|reg| self.common.contains(&reg)));
                    self.common.extend(is_common.then_some(reg));
                }
                Statement::Store { variable, .. } => *self.stores.entry(variable).or_default() += 1,
                Statement::For { counter, ref body, .. } => {
                    self.restless.extend(stored_in_each_pass(statement).filter(|_| !counters.is_empty()));
                    counters.push(Operand::Reg(counter));
                    self.block(model, body, counters);
                    counters.pop();
                }
                _ => statement.body().into_iter().for_each(|body| self.block(model, body, counters)),
            }
        }
    }
}

/// The variables of which a loop always changes the element at its counter.
pub fn stored_in_each_pass(statement: &Statement) -> impl Iterator<Item = VariableId> {
    statement.body().into_iter().flatten().filter_map(move |inner| match (statement, inner) {
        (Statement::For { counter, .. }, Statement::Store { variable, index, .. }) => {
            (index.reg() == Some(*counter)).then_some(*variable)
        }
        _ => None,
    })
}

impl Site {
    /// `None` unless `statement` is such a loop, and its ranking is worth keeping.
    pub fn new(statement: &Statement, model: &mut Model, ranges: &Registers, survey: &Survey) -> Option<Self> {
        let &Statement::For { counter, first, count: Const(count), ref body } = statement else { return None };
        let (&Statement::Store { variable: ranking, index, value: rank }, body) = body.split_last()? else {
            return None;
        };
        let mut can_be_kept = model.variables[ranking].unranked.is_some() && survey.stores[&ranking] == 1;
        walk(body, &mut |inner| {
            can_be_kept &= match *inner {
                Statement::Let(_, Op::Load(variable, _)) => {
                    model.variables[variable].lifetime == Lifetime::Trial && !survey.restless.contains(&variable)
                }
                Statement::Let(_, ref op) => !matches!(op, Op::Roll(_)) && op.searched().is_none(),
                _ => matches!(inner, Statement::When { .. } | Statement::Fail { .. } | Statement::Mark(_)),
            }
        });
        (can_be_kept && index == Operand::Reg(counter)).then_some(())?;

        let (mut own, mut opening) = (FxHashSet::from_iter([counter]), Copier::new(ranges, &mut model.registers));
        let body = hoist(body, Const(1), &mut own, &mut opening);
        let mut keys = IndexSet::<_, FxBuildHasher>::default();
        let mut note = |operand: Operand| keys.extend(operand.reg().filter(|reg| !own.contains(reg)));
        walk(&body, &mut |inner| inner.operands(&mut note));
        note(rank);
        let (common, personal): (Vec<_>, Vec<_>) = keys.into_iter().partition(|key| survey.common.contains(key));
        let variants = personal.iter().fold(1u64, |product, &key| product.saturating_mul(ranges[key].size()));
        let (candidates, opening) = (Range::new(first, first + count - 1), opening.code);
        (variants <= most_variants(candidates)).then_some(Self {
            ranking,
            candidates,
            counter,
            opening,
            body,
            rank,
            personal,
            common,
        })
    }

    /// Each combination of values that the personal keys can have.
    pub fn variants(&self, ranges: &Registers) -> Vec<Vec<(Reg, Operand)>> {
        self.personal.iter().fold(vec![Vec::new()], |so_far, &key| {
            let values = ranges[key].low..=ranges[key].high;
            values.flat_map(|value| so_far.iter().map(move |it| [&it[..], &[(key, Const(value))]].concat())).collect()
        })
    }
}

/// Moves what does not depend on the candidate's `own` registers to the `opening`, and gives the rest.
fn hoist(block: &[Statement], guard: Operand, own: &mut FxHashSet<Reg>, opening: &mut Copier) -> Block {
    let mut rest = Vec::new();
    for statement in block {
        let mut is_own = false;
        statement.operands(|operand| is_own |= operand.reg().is_some_and(|reg| own.contains(&reg)));
        match *statement {
            Statement::Let(reg, _) if is_own => {
                own.insert(reg);
                rest.push(statement.clone());
            }
            // Outside its guard the element may never have been stored, and a key must always mean something.
            Statement::Let(reg, ref load @ Op::Load(_, Operand::Reg(_))) if guard != Const(1) => {
                let range = opening.registers[reg];
                let loaded = opening.compute(load.clone(), range);
                opening.code.push(Statement::Let(reg, Op::Select(guard, loaded, Const(range.low))));
            }
            Statement::Let(..) => opening.code.push(statement.clone()),
            Statement::When { condition, ref body } => {
                let guard = if is_own { guard } else { opening.binary(Binary::And, guard, condition) };
                let body = hoist(body, guard, own, opening);
                rest.extend((!body.is_empty()).then_some(Statement::When { condition, body }));
            }
            _ => rest.push(statement.clone()),
        }
    }
    rest
}
