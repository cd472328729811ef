//! One trial at a time, as plainly as possible: the reference for the engines, and the narrator's source.

use index_vec::{IndexVec, index_vec};
use num_rational::Rational64;

use super::{Model, Op, Operand, Reg, Statement, VariableId};
use crate::{diagnostic::Result, limits};

/// Supplies a trial's dice and hears what happens in it.
pub trait Observer {
    /// A fair number from 1 to `sides`.
    fn throw(&mut self, sides: i64) -> i64;
    /// A pool was rolled into `reg`, with these dice.
    fn rolled(&mut self, _reg: Reg, _dice: &[i64]) {}
    /// A [`Statement::Note`] was reached.
    fn note(&mut self, _note: usize, _values: &[i64]) {}
    /// The trial is over, and took so many operations.
    fn ended(&mut self, _operations: u64) {}
}

/// Each measure's value in one trial, or `None` where its condition did not hold.
pub type Observation = Vec<Option<Rational64>>;

/// Runs one trial.
pub fn interpret(model: &Model, observer: &mut impl Observer) -> Result<Observation> {
    let variables = model.variables.iter().map(|variable| vec![0; variable.len as usize]).collect();
    let mut trial = Interpreter::new(model, variables, 0, observer);
    if let Some(chain) = &model.chain {
        trial.run(&chain.start)?;
    }
    resume(model, trial.variables.raw, 0, observer)
}

/// Runs the rest of a trial that has started, and has these `variables` after this many `steps`.
pub fn resume(
    model: &Model,
    variables: Vec<Vec<i64>>,
    steps: u64,
    observer: &mut impl Observer,
) -> Result<Observation> {
    let mut trial = Interpreter::new(model, variables, steps, observer);
    if let Some(chain) = &model.chain {
        loop {
            trial.run(&chain.stop)?;
            if trial.value(chain.done) != 0 || chain.limit == Some(trial.steps) {
                break;
            }
            if chain.limit.is_none() && trial.steps == limits::SIMULATED_STEPS {
                return Err(chain.too_long());
            }
            trial.run(&chain.step)?;
            trial.steps += 1;
        }
    }
    trial.run(&model.finish)?;
    trial.observer.ended(trial.work);
    let observed = model.measures.iter().map(|measure| {
        let fraction = || Rational64::new(trial.value(measure.numerator), trial.value(measure.denominator));
        (trial.value(measure.given) != 0).then(fraction)
    });
    Ok(observed.collect())
}

struct Interpreter<'a, O> {
    model: &'a Model,
    observer: &'a mut O,
    registers: IndexVec<Reg, i64>,
    variables: IndexVec<VariableId, Vec<i64>>,
    steps: u64,
    work: u64,
}

impl<'a, O: Observer> Interpreter<'a, O> {
    fn new(model: &'a Model, variables: Vec<Vec<i64>>, steps: u64, observer: &'a mut O) -> Self {
        let (registers, variables) = (index_vec![0; model.registers.len()], variables.into());
        Self { model, observer, registers, variables, steps, work: 0 }
    }

    fn value(&self, operand: Operand) -> i64 {
        operand.value(&self.registers.raw)
    }

    fn values(&self, operands: &[Operand]) -> Vec<i64> {
        operands.iter().map(|&operand| self.value(operand)).collect()
    }

    fn run(&mut self, block: &[Statement]) -> Result<()> {
        self.work += 1 + block.len() as u64;
        if self.work > limits::TRIAL_WORK {
            return Err(self.model.too_much_work());
        }
        block.iter().try_for_each(|statement| self.execute(statement))
    }

    fn execute(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Let(reg, op) => self.registers[*reg] = self.compute(*reg, op),
            Statement::Store { variable, index, value } => {
                let index = self.value(*index) as usize;
                self.variables[*variable][index] = self.value(*value);
            }
            Statement::When { condition, body } if self.value(*condition) != 0 => self.run(body)?,
            Statement::For { counter, first, count, body } => {
                for pass in 0..self.value(*count) {
                    self.registers[*counter] = first + pass;
                    self.run(body)?;
                }
            }
            Statement::While { flag, body } => {
                while self.variables[*flag][0] != 0 {
                    self.run(body)?;
                }
            }
            Statement::Times { count, body, folds } => {
                folds.iter().for_each(|fold| self.registers[fold.result] = 0);
                for _ in 0..self.value(*count) {
                    self.run(body)?;
                    for fold in folds {
                        let so_far = self.registers[fold.result];
                        self.registers[fold.result] = fold.reduction.apply(so_far, self.value(fold.term));
                    }
                }
            }
            Statement::Sort { variable, within } => {
                self.variables[*variable][within.start as usize..within.end as usize].sort_by(|a, b| b.cmp(a));
            }
            Statement::Fail { condition, fault, values } if self.value(*condition) != 0 => {
                return Err(self.model.faults[*fault].describe(&self.values(values)));
            }
            Statement::Note { note, values } => self.observer.note(*note, &self.values(values)),
            Statement::When { .. } | Statement::Fail { .. } | Statement::Mark(_) => {}
        }
        Ok(())
    }

    fn compute(&mut self, reg: Reg, op: &Op) -> i64 {
        /// How many elements are searched in the time of one operation.
        const SEARCHED: usize = 16;
        let searched = op.searched().map_or(&[][..], |(variable, within)| {
            &self.variables[variable][within.start as usize..within.end as usize]
        });
        self.work += (searched.len() / SEARCHED) as u64;
        match op {
            Op::Roll(pool) => {
                let pool = pool.map(|operand| self.value(operand));
                let (result, dice) = pool.roll(|sides| self.observer.throw(sides));
                self.work += dice.len() as u64;
                self.observer.rolled(reg, &dice);
                result
            }
            Op::Load(variable, index) => super::lookup(&self.variables[*variable], self.value(*index)),
            Op::Nth { within, equal, rank, .. } => {
                let equal = self.value(*equal);
                let mut matches = within.clone().zip(searched).filter(|&(_, &element)| element == equal);
                matches.nth((self.value(*rank).max(1) - 1) as usize).map_or(within.start, |found| found.0).into()
            }
            Op::Among { within, rank, .. } => {
                let mut wanted = self.value(*rank);
                let reaches = |count: &i64| {
                    wanted -= count;
                    wanted <= 0
                };
                i64::from(within.start) + searched.iter().position(reaches).unwrap_or(0) as i64
            }
            Op::Count { equal, .. } => searched.iter().filter(|&&element| element == self.value(*equal)).count() as i64,
            Op::Highest(variable, _) => {
                let ranking = &self.model.variables[*variable];
                let ranks = searched.iter().copied().filter(|&element| Some(element) != ranking.unranked);
                ranks.fold(ranking.lowest_rank(ranking.range), i64::max)
            }
            Op::Steps => self.steps as i64,
            Op::Blank(place, _) => self.model.blanks.numbers[*place],
            Op::Choose(choice) => self.observer.throw(choice.options.into()) - 1,
            _ => op.evaluate(|operand| self.value(operand)).unwrap_or_default(),
        }
    }
}
