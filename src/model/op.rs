//! Operations that yield one whole number, and what each means.

use std::sync::Arc;

use num_integer::Integer;

use super::{Faces, Pool, Range, VariableId};

index_vec::define_index_type! { pub struct Reg = u32; }

index_vec::define_index_type! {
    /// A place in the code at which a choice is made. One choice may have several.
    pub struct Site = u32;
}

/// Picks an option, counting from 0. Until a policy takes its place, each is as likely.
///
/// An event in which something is chosen starts with [`Op::Observe`]. The chooser knows every variable as it was there,
/// and the operands that the choice lists. No register that is set before that point is read after it, other than by a
/// choice, so that is all there is to know. Nothing that lasts is stored between the two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub site: Site,
    /// At least 2.
    pub options: u32,
    /// The start of its event.
    pub event: Operand,
    /// Each means something wherever the choice is made. They include all that an earlier choice of the event knew and chose.
    pub known: Vec<Operand>,
}

impl Choice {
    /// The die that stands in for it.
    pub fn die(&self) -> Pool<Operand> {
        Pool::plain(Operand::Const(1), Faces::Listed((0..self.options.into()).collect()))
    }
}

/// A whole number. Truth values are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operand {
    Reg(Reg),
    Const(i64),
}

impl Operand {
    pub fn constant(self) -> Option<i64> {
        match self {
            Self::Const(value) => Some(value),
            Self::Reg(_) => None,
        }
    }

    pub fn reg(self) -> Option<Reg> {
        match self {
            Self::Const(_) => None,
            Self::Reg(reg) => Some(reg),
        }
    }

    /// Its value, given that of each register.
    #[inline]
    pub fn value(self, registers: &[i64]) -> i64 {
        match self {
            Self::Const(value) => value,
            Self::Reg(reg) => registers[reg.index()],
        }
    }

    /// The values that it can hold, given those of each register.
    pub fn range(self, registers: &[Range]) -> Range {
        match self {
            Self::Const(value) => Range::only(value),
            Self::Reg(reg) => registers[reg.index()],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Binary(Binary, Operand, Operand),
    /// The second operand where the first is not 0, otherwise the third.
    Select(Operand, Operand, Operand),
    /// See [`lookup`].
    Lookup(Arc<[i64]>, Operand),
    /// See [`bucket`].
    Bucket(Arc<[i64]>, Operand),
    /// Fresh dice.
    Roll(Box<Pool<Operand>>),
    /// An element of a variable. An index outside it gives a meaningless value.
    Load(VariableId, Operand),
    /// The index of the `rank`th (from 1) element in `within` that is `equal`; if there is none, any index in `within`.
    Nth {
        variable: VariableId,
        within: std::ops::Range<u32>,
        equal: Operand,
        rank: Operand,
    },
    /// How many elements in `within` are `equal`.
    Count {
        variable: VariableId,
        within: std::ops::Range<u32>,
        equal: Operand,
    },
    /// The index of the element in `within` at which their sum so far reaches `rank`; if none, any index in `within`.
    Among {
        variable: VariableId,
        within: std::ops::Range<u32>,
        rank: Operand,
    },
    /// The highest of these elements of a ranking that is not [`unranked`](super::Variable::unranked); if all are, any
    /// other value.
    Highest(VariableId, std::ops::Range<u32>),
    /// The number of steps finished.
    Steps,
    /// The `n`th of the model's [`super::Blanks::numbers`], which lies in this range.
    Blank(usize, Range),
    /// Starts an event in which something is chosen. Its value means nothing.
    Observe,
    Choose(Box<Choice>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds down; 0 if the divisor is 0.
    Divide,
    /// Has the divisor's sign; 0 if the divisor is 0.
    Remainder,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    AtMost,
    /// Of truth values, bit by bit, so that 0 and a meaningless value is 0.
    And,
    /// Of truth values.
    Or,
    /// The greatest common divisor, but at least 1.
    Gcd,
    AddOverflows,
    SubtractOverflows,
    MultiplyOverflows,
}

impl Binary {
    /// The operator's meaning. Arithmetic saturates, so that a result always lies in its inferred range;
    /// a trial that uses a saturated result fails by a separate test.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide | Self::Remainder if b == 0 => 0,
            Self::Divide if b == -1 => a.saturating_neg(),
            Self::Divide => Integer::div_floor(&a, &b),
            Self::Remainder if b == -1 => 0,
            Self::Remainder => a.mod_floor(&b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Equal => i64::from(a == b),
            Self::NotEqual => i64::from(a != b),
            Self::Less => i64::from(a < b),
            Self::AtMost => i64::from(a <= b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Gcd => i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs())).map_or(1, |gcd| gcd.max(1)),
            Self::AddOverflows => i64::from(a.checked_add(b).is_none()),
            Self::SubtractOverflows => i64::from(a.checked_sub(b).is_none()),
            Self::MultiplyOverflows => i64::from(a.checked_mul(b).is_none()),
        }
    }
}

/// The entry at `index`, or at the nearer end of the table, which is never empty.
#[inline(always)]
pub fn lookup(table: &[i64], index: i64) -> i64 {
    table[index.clamp(0, table.len() as i64 - 1) as usize]
}

/// How many of the ascending `bounds` are at most `value`.
#[inline(always)]
pub fn bucket(bounds: &[i64], value: i64) -> i64 {
    bounds.partition_point(|&bound| bound <= value) as i64
}

impl Op {
    /// Visits each operand.
    pub fn operands(&self, mut visit: impl FnMut(Operand)) {
        match *self {
            Self::Binary(_, a, b) | Self::Nth { equal: a, rank: b, .. } => [a, b].into_iter().for_each(visit),
            Self::Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Self::Lookup(_, a) | Self::Bucket(_, a) | Self::Load(_, a) => visit(a),
            Self::Count { equal: a, .. } | Self::Among { rank: a, .. } => visit(a),
            Self::Roll(ref pool) => drop(pool.map(visit)),
            Self::Choose(ref choice) => choice.known.iter().copied().chain([choice.event]).for_each(visit),
            Self::Highest(..) | Self::Steps | Self::Observe | Self::Blank(..) => {}
        }
    }

    /// The same operation on other operands.
    pub fn map(&self, mut value: impl FnMut(Operand) -> Operand) -> Self {
        match *self {
            Self::Binary(op, a, b) => Self::Binary(op, value(a), value(b)),
            Self::Select(condition, a, b) => Self::Select(value(condition), value(a), value(b)),
            Self::Lookup(ref table, index) => Self::Lookup(table.clone(), value(index)),
            Self::Bucket(ref bounds, key) => Self::Bucket(bounds.clone(), value(key)),
            Self::Roll(ref pool) => Self::Roll(Box::new(pool.map(value))),
            Self::Load(variable, index) => Self::Load(variable, value(index)),
            Self::Nth { variable, ref within, equal, rank } => {
                Self::Nth { variable, within: within.clone(), equal: value(equal), rank: value(rank) }
            }
            Self::Count { variable, ref within, equal } => {
                Self::Count { variable, within: within.clone(), equal: value(equal) }
            }
            Self::Among { variable, ref within, rank } => {
                Self::Among { variable, within: within.clone(), rank: value(rank) }
            }
            Self::Choose(ref choice) => {
                let (event, known) = (value(choice.event), choice.known.iter().copied().map(value).collect());
                Self::Choose(Box::new(Choice { event, known, ..**choice }))
            }
            Self::Highest(..) | Self::Steps | Self::Observe | Self::Blank(..) => self.clone(),
        }
    }

    /// Whether it is part of choosing, so that what comes before it and what after must stay so.
    pub fn is_barrier(&self) -> bool {
        matches!(self, Self::Observe | Self::Choose(_))
    }

    /// The variable that it reads, if any.
    pub fn variable(&self) -> Option<VariableId> {
        match *self {
            Self::Load(variable, _) => Some(variable),
            _ => self.searched().map(|(variable, _)| variable),
        }
    }

    /// [`Self::variable`], to be changed.
    pub fn variable_mut(&mut self) -> Option<&mut VariableId> {
        match self {
            Self::Load(variable, _) | Self::Highest(variable, _) => Some(variable),
            Self::Nth { variable, .. } | Self::Count { variable, .. } | Self::Among { variable, .. } => Some(variable),
            _ => None,
        }
    }

    /// The elements that it goes through, if it does.
    pub fn searched(&self) -> Option<(VariableId, &std::ops::Range<u32>)> {
        match self {
            Self::Nth { variable, within, .. } | Self::Count { variable, within, .. } => Some((*variable, within)),
            Self::Highest(variable, within) | Self::Among { variable, within, .. } => Some((*variable, within)),
            _ => None,
        }
    }

    /// The result of an operation that depends on its operands alone.
    #[inline]
    pub fn evaluate(&self, value: impl Fn(Operand) -> i64) -> Option<i64> {
        Some(match *self {
            Self::Binary(op, a, b) => op.apply(value(a), value(b)),
            Self::Select(condition, a, b) => value(if value(condition) != 0 { a } else { b }),
            Self::Lookup(ref table, index) => lookup(table, value(index)),
            Self::Bucket(ref bounds, key) => bucket(bounds, value(key)),
            Self::Roll(_) | Self::Load(..) | Self::Nth { .. } | Self::Steps => return None,
            Self::Count { .. } | Self::Among { .. } | Self::Highest(..) => return None,
            Self::Blank(..) | Self::Observe | Self::Choose(_) => return None,
        })
    }
}
