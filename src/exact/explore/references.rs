//! Which live values point to members of a counted family, and so limit how those can be put in order.
//!
//! An index comes from a pick or from a loop's cursor. It is followed forward through copies, choices, constant offsets
//! and variables, until it is used up by a test, by a table that is the same for a whole family, or as an index. Anything
//! else that is made of one freezes the order, as does a value that is loaded from a constant index, since that may be
//! part of a sum that is still being taken. Passes over the code are repeated until no variable's kind changes.

use index_vec::{IndexVec, index_vec};

use super::code::{Code, Instruction, References};
use crate::{
    exact::{
        alike::{is_of_members, is_test},
        answer::Declined,
        cost::{Meter, price},
        markov::Stage,
        program::{NodeKind, Program, Slot},
    },
    model::{Binary, Op, Operand, Range, Reg, VariableId},
};

/// How a value depends on the index of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    /// It is the index, and this much more.
    Picked(i64),
    Cursor(i64),
    Obscure,
}

impl Kind {
    /// That of a value which is one or the other.
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Plain, kind) | (kind, Self::Plain) => kind,
            (Self::Picked(a), Self::Picked(b)) if a == b => self,
            (Self::Picked(a) | Self::Cursor(a), Self::Picked(b) | Self::Cursor(b)) if a == b => Self::Cursor(a),
            _ => Self::Obscure,
        }
    }

    fn plus(self, more: i64) -> Self {
        match self {
            Self::Picked(offset) => Self::Picked(offset.saturating_add(more)),
            Self::Cursor(offset) => Self::Cursor(offset.saturating_add(more)),
            _ => self,
        }
    }
}

pub fn find_references(
    program: &Program,
    code: &Code,
    meter: &Meter,
) -> Result<IndexVec<Stage, Vec<References>>, Declined> {
    if program.counted.is_empty() {
        return Ok(index_vec![Vec::new(); code.live.len()]);
    }
    let mut kinds = Kinds {
        program,
        families: program.counted.iter().filter_map(|family| Range::of_indices(&family.members)).collect(),
        nodes: index_vec![Kind::Plain; program.nodes.len()],
        variables: index_vec![Kind::Plain; program.variables.len()],
        listed: index_vec![0; program.nodes.len()],
    };
    program.cursors.iter().for_each(|&cursor| kinds.variables[cursor] = Kind::Cursor(0));
    while kinds.spread(code) {
        meter.charge(price::BOUNDED_NODE * program.nodes.len())?;
    }
    meter.charge(price::COMPUTED_VALUE * code.live.iter().map(Vec::len).sum())?;
    Ok(code.live.iter().map(|live| kinds.references(live)).collect())
}

struct Kinds<'a> {
    program: &'a Program<'a>,
    families: Vec<Range>,
    nodes: IndexVec<Reg, Kind>,
    variables: IndexVec<VariableId, Kind>,
    /// A bit for each family with a member that goes into the node by a constant index.
    listed: IndexVec<Reg, u32>,
}

impl Kinds<'_> {
    fn of(&self, operand: Operand) -> Kind {
        operand.reg().map_or(Kind::Plain, |reg| self.nodes[reg])
    }

    /// Returns whether any variable has changed its kind.
    fn spread(&mut self, code: &Code) -> bool {
        let (program, before) = (self.program, self.variables.clone());
        for (reg, node) in program.nodes.iter_enumerated() {
            self.nodes[reg] = self.kind(reg);
            node.operands(|operand| self.listed[reg] |= self.listed[operand]);
            if let NodeKind::Op(Op::Load(variable, Operand::Const(index))) = node.kind
                && is_of_members(program.variables[variable].membership)
                && let Some(family) = self.families.iter().position(|members| members.contains(index))
            {
                self.listed[reg] |= 1 << family;
            }
            if let NodeKind::Op(ref op @ Op::Binary(test, a, b)) = node.kind
                && is_test(test)
                && a.constant().or(b.constant()).is_some()
                && self.of(a).or(self.of(b)) != Kind::Plain
                && !self.is_by_family(reg, op)
            {
                self.listed[reg] = u32::MAX;
            }
        }
        for instruction in &code.instructions {
            if let Instruction::Store(ref elements, [_, value]) = *instruction
                && let variable = program.variable_in(elements.slots.start)
                && !program.cursors.contains(&variable)
            {
                self.variables[variable] = self.variables[variable].or(self.of(value));
            }
        }
        self.variables != before
    }

    fn kind(&self, reg: Reg) -> Kind {
        let node = &self.program[reg];
        let mut is_plain = true;
        node.operands(|operand| is_plain &= self.nodes[operand] == Kind::Plain);
        let op = match &node.kind {
            NodeKind::Pick { .. } | NodeKind::Op(Op::Nth { .. }) => return Kind::Picked(0),
            NodeKind::Op(Op::Load(variable, _)) => return self.variables[*variable],
            NodeKind::Check { .. } => return Kind::Plain,
            _ if is_plain => return Kind::Plain,
            NodeKind::Op(op) => op,
            _ => return Kind::Obscure,
        };
        match *op {
            Op::Binary(op, ..) if is_test(op) => Kind::Plain,
            Op::Select(test, a, b) if self.of(test) == Kind::Plain => self.of(a).or(self.of(b)),
            Op::Binary(Binary::Min | Binary::Max, a, Operand::Const(_)) => self.of(a),
            Op::Binary(Binary::Add, a, Operand::Const(more)) | Op::Binary(Binary::Add, Operand::Const(more), a) => {
                self.of(a).plus(more)
            }
            Op::Binary(Binary::Subtract, a, Operand::Const(less)) => self.of(a).plus(less.saturating_neg()),
            _ if self.is_by_family(reg, op) => Kind::Plain,
            _ => Kind::Obscure,
        }
    }

    /// Whether an operation on one index comes to the same for all members of a family.
    fn is_by_family(&self, reg: Reg, op: &Op) -> bool {
        let mut operands = Vec::new();
        self.program[reg].operands(|operand| operands.push(operand));
        let (&[index], Some(_)) = (&operands[..], self.program[reg].pure()) else { return false };
        let (Kind::Picked(offset) | Kind::Cursor(offset)) = self.nodes[index] else { return false };
        self.families.iter().all(|members| {
            let at = |member: i64| op.evaluate(|it| it.constant().unwrap_or(member.saturating_add(offset)));
            (members.low..=members.high).all(|member| at(member) == at(members.low))
        })
    }

    fn references(&self, live: &[Slot]) -> Vec<References> {
        let (program, mut all) = (self.program, vec![References::default(); self.families.len()]);
        for &slot in live.iter().filter(|&&slot| slot < program.steps_slot()) {
            let (kind, range, listed) = if slot < program.nodes.len() {
                (self.nodes[slot], program.nodes[slot].range, self.listed[slot])
            } else {
                let (kind, variable) = (self.variables[program.variable_in(slot)], program.variable_at(slot));
                let kind = match kind {
                    Kind::Plain => kind,
                    _ if is_of_members(variable.membership) => Kind::Obscure,
                    // Its empty places hold 0, which must stay so.
                    _ if variable.is_stack => kind.or(Kind::Cursor(0)),
                    _ => kind,
                };
                // A cursor's last value is past the end.
                let is_cursor = program.cursors.contains(&program.variable_in(slot));
                (kind, Range { high: variable.range.high - i64::from(is_cursor), ..variable.range }, 0)
            };
            for (place, (references, members)) in all.iter_mut().zip(&self.families).enumerate() {
                let can_point = |offset| Binary::Add.range(*members, Range::only(offset)).overlaps(range);
                references.is_frozen |= kind == Kind::Obscure || listed >> place & 1 == 1;
                match kind {
                    Kind::Picked(offset) if can_point(offset) => references.picked.push((slot, offset)),
                    Kind::Cursor(offset) if can_point(offset) => references.cursors.push((slot, offset)),
                    _ => {}
                }
            }
        }
        all
    }
}
