//! Which families' members can be counted, and need not be listed.
//!
//! Members are exchangeable if a state, and the same state with some of them swapped, lead to the same figures. The
//! model declares the few ways in which their indices can show ([`Family::are_anonymous`]). Of those, only a loop
//! goes through members in an order, so it is enough to show of each loop that its `passes` commute. This is the
//! discipline of Ip and Dill's scalarsets (1996). The cost is the model's size, for each family and level of loop.

mod passes;

use std::ops;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::{
    answer::Declined,
    cost::{Meter, price},
};
use crate::model::{
    Binary, Faces, Family, Membership, Model, Op, Operand, Pool, Range, Reg, Statement, VariableId, walk,
};

/// The most families that are counted, so that a set of them fits in a word.
const MOST_FAMILIES: usize = 32;

#[derive(Default)]
pub struct Alike {
    /// Places among the model's families.
    pub families: Vec<usize>,
    /// The counters of the loops that go through their members.
    pub counters: FixedBitSet,
    /// The dice that only pick among their members.
    pub ranks: FixedBitSet,
    /// How often each register is read.
    pub uses: IndexVec<Reg, u32>,
}

impl Alike {
    pub fn find(model: &Model, meter: &Meter) -> Result<Self, Declined> {
        let (mut uses, mut is_ordered) = (index_vec![0; model.registers.len()], model.chain.is_none());
        let mut count = |operand: Operand| operand.reg().into_iter().for_each(|reg| uses[reg] += 1);
        model.results().into_iter().for_each(&mut count);
        each_statement(model, |statement| {
            statement.operands(&mut count);
            is_ordered |= matches!(statement, Statement::Sort { .. } | Statement::Let(_, Op::Observe | Op::Choose(_)));
        });
        let can_be_counted = |family: &Family| family.are_anonymous && family.members.len() > 1 && !is_ordered;
        let families = (0..model.families.len()).filter(|&place| can_be_counted(&model.families[place]));
        let mut alike = Self { families: families.take(MOST_FAMILIES).collect(), uses, ..Self::default() };
        if !alike.families.is_empty() {
            alike.narrow(model, meter)?;
        }
        Ok(alike)
    }

    /// Leaves out the families for which the order of some loop may matter, and notes the loops and picks of the rest.
    fn narrow(&mut self, model: &Model, meter: &Meter) -> Result<(), Declined> {
        let indices = indices(model, meter)?;
        let (mut loops, mut picks, mut singled_out) = (Vec::new(), Vec::new(), Vec::new());
        each_statement(model, |statement| match *statement {
            Statement::For { counter, ref body, .. } if indices[counter.index()] => loops.push((counter, body)),
            Statement::Let(_, Op::Nth { ref within, rank: Operand::Reg(rank), .. }) => picks.push((rank, within)),
            Statement::Store { variable, index: Operand::Const(index), .. }
                if is_of_members(model.variables[variable].membership) =>
            {
                singled_out.push(index);
            }
            _ => {}
        });
        let mut plain_dice = FixedBitSet::with_capacity(model.registers.len());
        model.phases().for_each(|block| find_pick_dice(block, &mut Vec::new(), &mut plain_dice));
        for place in std::mem::take(&mut self.families) {
            let members = range_of(&model.families[place].members);
            let is_fair = |&(rank, within): &(Reg, _)| {
                !range_of(within).overlaps(members) || (plain_dice[rank.index()] && self.uses[rank] == 1)
            };
            let mut is_exchangeable = picks.iter().all(is_fair) && !singled_out.iter().any(|&it| members.contains(it));
            for &(counter, body) in loops.iter().filter(|(counter, _)| model.registers[*counter].overlaps(members)) {
                is_exchangeable = is_exchangeable && passes::commute(model, counter, body, members, meter)?;
            }
            self.families.extend(is_exchangeable.then_some(place));
        }
        let families = Vec::from_iter(self.families.iter().map(|&place| range_of(&model.families[place].members)));
        let is_counted = |indices: Range| families.iter().any(|members| members.overlaps(indices));
        let counters = loops.iter().filter(|(counter, _)| is_counted(model.registers[*counter]));
        self.counters = counters.map(|(counter, _)| counter.index()).collect();
        self.ranks = picks.iter().filter(|pick| is_counted(range_of(pick.1))).map(|pick| pick.0.index()).collect();
        Ok(())
    }
}

fn range_of(indices: &ops::Range<u32>) -> Range {
    Range::of_indices(indices).unwrap_or(Range::only(-1))
}

fn each_statement<'a>(model: &'a Model, mut visit: impl FnMut(&'a Statement)) {
    model.phases().for_each(|block| walk(block, &mut visit));
}

/// Whether a variable has an element for each member.
pub fn is_of_members(membership: Option<Membership>) -> bool {
    matches!(membership, Some(Membership::Presence | Membership::Field | Membership::Note))
}

/// Notes each plain die that is the rank of an [`Op::Nth`] in the same pass. `dice` are those of this pass so far.
fn find_pick_dice(block: &[Statement], dice: &mut Vec<Reg>, found: &mut FixedBitSet) {
    for statement in block {
        match statement {
            Statement::Let(reg, Op::Roll(pool)) => {
                let is_plain = matches!(pool.die.faces, Faces::Numbered(_))
                    && **pool == Pool::plain(Operand::Const(1), pool.die.faces.clone());
                dice.extend(is_plain.then_some(*reg));
            }
            Statement::Let(_, Op::Nth { rank: Operand::Reg(rank), .. }) if dice.contains(rank) => {
                found.insert(rank.index());
            }
            Statement::When { body, .. } => find_pick_dice(body, dice, found),
            Statement::For { body, .. } | Statement::While { body, .. } => find_pick_dice(body, &mut Vec::new(), found),
            _ => {}
        }
    }
}

/// The registers whose values can become the index of a member, found backward from where one is used.
fn indices(model: &Model, meter: &Meter) -> Result<FixedBitSet, Declined> {
    let mut statements = Vec::new();
    each_statement(model, |statement| statements.push(statement));
    let mut registers = FixedBitSet::with_capacity(model.registers.len());
    let mut variables = FixedBitSet::with_capacity(model.variables.len());
    let of_members = |variable: VariableId| is_of_members(model.variables[variable].membership);
    loop {
        meter.charge(price::BOUNDED_NODE * statements.len())?;
        let known = variables.count_ones(..);
        for statement in statements.iter().rev() {
            let is_index = matches!(statement, Statement::Let(reg, _) if registers[reg.index()]);
            let mut note = |operand: Operand| registers.extend(operand.reg().map(|reg| reg.index()));
            match **statement {
                Statement::Let(_, Op::Load(variable, index)) | Statement::Store { variable, index, .. }
                    if of_members(variable) =>
                {
                    note(index);
                }
                Statement::Store { variable, value, .. } if variables[variable.index()] => note(value),
                Statement::Let(_, ref op) if is_index => match *op {
                    Op::Load(variable, _) => variables.insert(variable.index()),
                    Op::Select(_, a, b) => [a, b].into_iter().for_each(note),
                    Op::Binary(op, ..) if is_test(op) => {}
                    Op::Binary(..) | Op::Lookup(..) | Op::Bucket(..) => op.operands(note),
                    _ => {}
                },
                _ => {}
            }
        }
        if variables.count_ones(..) == known {
            return Ok(registers);
        }
    }
}

/// Whether it compares its operands.
pub fn is_test(op: Binary) -> bool {
    matches!(op, Binary::Equal | Binary::NotEqual | Binary::Less | Binary::AtMost)
}
