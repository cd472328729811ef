//! A model, restated as a chain with no limit that ends by storing one measure.
//!
//! A roll becomes a chain that is over at once. A limit becomes part of the test for the end, so the count of steps is
//! in the state wherever it matters. A measure that is so much for each step, or for each 1 of an accumulator, is
//! stored without that count, which is then a reward on the edges.

use index_vec::{IndexVec, index_vec};

use crate::model::{
    Binary, Block, Chain, Clue, Goal, Lifetime, Model, Op, Operand, Operand::Const, Range, Reg, Statement, Variable,
    VariableId, walk,
};

/// Every count of steps, as it is.
pub const STEPS: Clue = Clue::Steps { start: i64::MAX, period: 1 };

pub struct Scored {
    pub model: Model,
    /// The numerator and the denominator.
    pub score: [VariableId; 2],
    /// The count that is left out, and what each 1 of it adds.
    pub counted: Option<(Clue, f64)>,
}

/// The ways to restate a model, the most compact first. The last leaves out no count.
pub fn restatements(model: &Model, goal: Goal) -> impl Iterator<Item = Scored> {
    let mut counts = Vec::new();
    walk(&model.finish, &mut |statement| {
        let Statement::Let(_, op) = statement else { return };
        counts.extend(count_read(model, op).filter(|count| !counts.contains(count)));
    });
    let counts = counts.into_iter().filter_map(move |count| Some((count, rate(model, goal, count)?)));
    counts.map(Some).chain([None]).map(move |counted| restate(model, goal, counted))
}

/// The count without bounds that an operation reads.
fn count_read(model: &Model, op: &Op) -> Option<Clue> {
    match *op {
        Op::Steps if model.chain.as_ref()?.limit.is_none() => Some(STEPS),
        Op::Load(variable, Const(index)) if model.variables[variable].is_accumulator => {
            Some(Clue::Element { variable, index: index.try_into().ok()?, presence: None })
        }
        _ => None,
    }
}

/// What the measure gains for each 1 of a count, if that is not 0 and is the same however the trial ends.
fn rate(model: &Model, goal: Goal, count: Clue) -> Option<f64> {
    let (mut rates, mut can_fail): (IndexVec<Reg, Option<i64>>, _) = (index_vec![None; model.registers.len()], false);
    walk(&model.finish, &mut |statement| {
        let of = |operand: Operand| operand.reg().map_or(Some(0), |reg| rates[reg]);
        let mut is_unaffected = true;
        statement.operands(|operand| is_unaffected &= of(operand) == Some(0));
        if let (Clue::Element { variable, .. }, Statement::Let(_, op)) = (count, statement) {
            is_unaffected &= op.variable() != Some(variable) || matches!(op, Op::Load(_, Const(_)));
        }
        let rate = |op: &Op| match *op {
            _ if count_read(model, op) == Some(count) => Some(1),
            _ if is_unaffected => Some(0),
            Op::Binary(Binary::Add, a, b) => of(a)?.checked_add(of(b)?),
            Op::Binary(Binary::Subtract, a, b) => of(a)?.checked_sub(of(b)?),
            Op::Binary(Binary::Multiply, a, Const(by)) | Op::Binary(Binary::Multiply, Const(by), a) => {
                of(a)?.checked_mul(by)
            }
            // That would take billions of steps.
            Op::Binary(Binary::AddOverflows | Binary::SubtractOverflows | Binary::MultiplyOverflows, ..) => Some(0),
            Op::Select(condition, a, b) if of(condition)? == 0 && of(a) == of(b) => of(a),
            _ => None,
        };
        match statement {
            Statement::Let(reg, op) => rates[*reg] = rate(op),
            Statement::Fail { condition, .. } => can_fail |= of(*condition) != Some(0),
            _ => {}
        }
    });
    let measure = &model.measures[goal.measure];
    let rate = rates[measure.numerator.reg()?].filter(|&rate| rate != 0 && !(can_fail && checks_finish(model)))?;
    Some(rate as f64 / measure.denominator.constant()? as f64)
}

/// Whether the faults of the finish are looked for. Those of other measures might bring a count into the state, and
/// are met when those measures are worked out.
fn checks_finish(model: &Model) -> bool {
    model.chain.is_none() || model.measures.len() == 1
}

fn restate(original: &Model, goal: Goal, counted: Option<(Clue, f64)>) -> Scored {
    let mut model = Model { finish: Vec::new(), measures: Vec::new(), ..original.clone() };
    let (measure, mut finish) = (&original.measures[goal.measure], original.finish.clone());
    leave_out(&mut finish, original, counted.map(|(count, _)| count));
    let (start, stop, step) = Default::default();
    let at_once =
        Chain { start, stop, done: Const(1), gives_up: Const(0), step, limit: None, span: measure.span.clone() };
    let mut chain = model.chain.take().unwrap_or(at_once);
    // With the count at 0, what is computed from it may fall outside the bounds that were found.
    if counted.is_some() {
        walk(&finish, &mut |statement| match *statement {
            Statement::Let(reg, ref op) if matches!(op, Op::Binary(..) | Op::Select(..)) => {
                model.registers[reg] = op.range(|operand| model.range(operand), |_| Range::ALL, Range::ALL);
            }
            _ => {}
        });
    }
    let ranges = [measure.numerator, measure.denominator].map(|part| (part, model.range(part).union(Range::only(0))));
    let mut compute = |stop: &mut Block, op, range| {
        let reg = model.registers.push(range);
        stop.push(Statement::Let(reg, op));
        Operand::Reg(reg)
    };
    if let Some(limit) = chain.limit.take() {
        let steps = compute(&mut chain.stop, Op::Steps, Range::new(0, i64::MAX));
        let is_up = Op::Binary(Binary::AtMost, Const(limit.try_into().unwrap_or(i64::MAX)), steps);
        let is_up = compute(&mut chain.stop, is_up, Range::TRUTH);
        chain.done = compute(&mut chain.stop, Op::Binary(Binary::Or, chain.done, is_up), Range::TRUTH);
    }
    chain.stop.push(Statement::When { condition: chain.done, body: finish });
    let score = ranges.map(|(part, range)| {
        let value = compute(&mut chain.stop, Op::Select(chain.done, part, Const(0)), range);
        let variable = model.variables.push(Variable::new(1, range, Lifetime::Trial));
        chain.stop.push(Statement::Store { variable, index: Const(0), value });
        variable
    });
    model.chain = Some(chain);
    Scored { model, score, counted }
}

/// Has the finish take a count as 0, and drops the faults that are not to be looked for.
fn leave_out(block: &mut Block, model: &Model, count: Option<Clue>) {
    block.retain(|statement| checks_finish(model) || !matches!(statement, Statement::Fail { .. }));
    for statement in block {
        match statement {
            Statement::Let(_, op) if count.is_some() && count_read(model, op) == count => {
                *op = Op::Select(Const(1), Const(0), Const(0));
            }
            _ => statement.body_mut().into_iter().for_each(|body| leave_out(body, model, count)),
        }
    }
}
