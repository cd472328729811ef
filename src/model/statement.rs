//! Statements: control flow, stores and errors.

use super::{Binary, FaultId, Op, Operand, Reg, VariableId};

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Let(Reg, Op),
    /// The index lies within the variable wherever the statement runs.
    Store {
        variable: VariableId,
        index: Operand,
        value: Operand,
    },
    /// Runs `body` where `condition` is 1. Its registers stay readable afterwards, but are meaningless where it
    /// did not run. There, they and all that is computed from them end as the unchosen side of a `Select`, meet 0
    /// in an `And`, or are values of a fault, note or measure whose condition is 0; they are never rolled with.
    When {
        condition: Operand,
        body: Block,
    },
    /// Runs `body` `count` times, with `counter` going up from `first`. Its registers end with it.
    For {
        counter: Reg,
        first: i64,
        count: Operand,
        body: Block,
    },
    /// Runs `body`, a bounded number of times, for as long as `flag`'s one element is not 0. Its registers end with it.
    While {
        flag: VariableId,
        body: Block,
    },
    /// Runs `body`, which only computes and rolls, `count` times. Its registers end with it, apart from `folds`.
    Times {
        count: Operand,
        body: Block,
        folds: Vec<Fold>,
    },
    /// Puts the elements `within` a variable in descending order.
    Sort {
        variable: VariableId,
        within: std::ops::Range<u32>,
    },
    /// Where `condition` is 1, the run ends with this fault, described from `values`.
    Fail {
        condition: Operand,
        fault: FaultId,
        values: Vec<Operand>,
    },
    /// Records that some trial came this way.
    Mark(usize),
    /// Tells an observer these values. Only a model that is built to be narrated has notes.
    Note {
        note: usize,
        values: Vec<Operand>,
    },
}

/// One result of [`Statement::Times`]: `term`, reduced over the passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fold {
    pub result: Reg,
    pub reduction: Reduction,
    pub term: Operand,
}

/// Each starts from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    /// The term of the last pass in which it was not 0.
    LastNonZero,
    /// The number of passes in which the term was this. The counts of one statement have one term, and descend.
    Count(i64),
}

impl Reduction {
    #[inline]
    pub fn apply(self, so_far: i64, term: i64) -> i64 {
        match self {
            Self::Sum => Binary::Add.apply(so_far, term),
            Self::LastNonZero if term == 0 => so_far,
            Self::LastNonZero => term,
            Self::Count(value) => so_far + i64::from(term == value),
        }
    }
}

impl Statement {
    /// Visits the operands of the statement itself, not those in its body.
    pub fn operands(&self, mut visit: impl FnMut(Operand)) {
        match self {
            Self::Let(_, op) => op.operands(visit),
            Self::Store { index, value, .. } => [*index, *value].into_iter().for_each(visit),
            Self::When { condition: operand, .. } | Self::For { count: operand, .. } => visit(*operand),
            Self::Times { count, folds, .. } => folds.iter().map(|fold| fold.term).chain([*count]).for_each(visit),
            Self::Fail { condition, values, .. } => values.iter().copied().chain([*condition]).for_each(visit),
            Self::Note { values, .. } => values.iter().copied().for_each(visit),
            Self::While { .. } | Self::Sort { .. } | Self::Mark(_) => {}
        }
    }

    /// Changes the operands of the statement itself, not those in its body.
    pub fn map_operands(&mut self, mut value: impl FnMut(Operand) -> Operand) {
        let operands: Vec<&mut Operand> = match self {
            Self::Let(_, op) => return *op = op.map(value),
            Self::Store { index, value, .. } => vec![index, value],
            Self::When { condition: operand, .. } | Self::For { count: operand, .. } => vec![operand],
            Self::Times { count, folds, .. } => folds.iter_mut().map(|fold| &mut fold.term).chain([count]).collect(),
            Self::Fail { condition, values, .. } => values.iter_mut().chain([condition]).collect(),
            Self::Note { values, .. } => values.iter_mut().collect(),
            Self::While { .. } | Self::Sort { .. } | Self::Mark(_) => Vec::new(),
        };
        operands.into_iter().for_each(|operand| *operand = value(*operand));
    }

    /// The registers that are set once it is over, apart from those of a guarded body.
    pub fn results(&self) -> Vec<Reg> {
        match self {
            Self::Let(reg, _) => vec![*reg],
            Self::Times { folds, .. } => folds.iter().map(|fold| fold.result).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it, or anything in its body, is part of choosing.
    pub fn has_barrier(&self) -> bool {
        match self {
            Self::Let(_, op) => op.is_barrier(),
            _ => self.body().is_some_and(|body| body.iter().any(Self::has_barrier)),
        }
    }

    pub fn body(&self) -> Option<&Block> {
        match self {
            Self::When { body, .. } | Self::For { body, .. } | Self::While { body, .. } | Self::Times { body, .. } => {
                Some(body)
            }
            _ => None,
        }
    }

    pub fn body_mut(&mut self) -> Option<&mut Block> {
        match self {
            Self::When { body, .. } | Self::For { body, .. } | Self::While { body, .. } | Self::Times { body, .. } => {
                Some(body)
            }
            _ => None,
        }
    }

    /// The variable whose value the statement itself uses, if any.
    pub fn read(&self) -> Option<VariableId> {
        match self {
            Self::Let(_, op) => op.variable(),
            Self::While { flag, .. } => Some(*flag),
            _ => None,
        }
    }

    /// The variable that the statement itself changes, if any.
    pub fn written(&self) -> Option<VariableId> {
        match *self {
            Self::Store { variable, .. } | Self::Sort { variable, .. } => Some(variable),
            _ => None,
        }
    }
}

/// The operations in `block`, given the `weight` of each statement: its passes if it has a body, and otherwise its cost.
pub fn operations(block: &[Statement], weight: &impl Fn(&Statement) -> u64) -> u64 {
    let each = |it: &Statement| weight(it).saturating_mul(it.body().map_or(1, |body| operations(body, weight)));
    block.iter().map(each).fold(0, u64::saturating_add).max(1)
}

/// Visits every statement of `block` in order, each before those in its body.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        if let Some(body) = statement.body() {
            walk(body, visit);
        }
    }
}
