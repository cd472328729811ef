//! Working out one expression.

use oddsmith::{
    analysis::{Analysis, Method},
    compile::{self, Options, Reading},
    diagnostic::Result,
    model::{self, Model, Op, Range, Statement},
    results::{Answer, Engine, Figure, Outcome},
    scenario::Scenario,
    syntax::{self, Statistic},
};

use crate::cli::terminal;

const DISTRIBUTION: (&str, Statistic) = ("outcome", Statistic::Distribution);

/// All that `roll` says about one expression.
pub struct Odds {
    pub text: String,
    /// How it was read, in plain words.
    pub reading: String,
    pub distribution: Answer,
    pub shape: Shape,
}

/// What the expression yields.
pub enum Shape {
    Number(Box<Statistics>),
    Condition { chance: Answer },
    Word,
}

pub struct Statistics {
    pub mean: Answer,
    pub deviation: Answer,
    pub median: Answer,
    /// Numbers that no outcome lies beyond, if the outcomes are whole.
    pub bounds: Option<Range>,
    pub has_exploding_dice: bool,
}

/// An outcome, or a run of them, and its chances.
#[derive(Clone)]
pub struct Step<'a> {
    pub first: &'a Outcome,
    pub last: &'a Outcome,
    pub exactly: f64,
    pub at_least: f64,
    pub at_most: f64,
}

impl Odds {
    pub fn of(text: &str, method: &Method) -> Result<Self> {
        let bare = Scenario::from_expression(text, &[DISTRIBUTION])?;
        let compiled = compile::compile(&bare.cell(0)?, Options::Optimised)?;
        let (distribution, shape) = match compiled.readings[0] {
            Reading::Numbers => {
                let median = ("median", Statistic::Quantile((1, 2).into()));
                let measures = [DISTRIBUTION, ("mean", Statistic::Mean), ("deviation", Statistic::Deviation), median];
                let [distribution, mean, deviation, median] = answers(text, measures, method)?;
                let (model, measure) = (&compiled.model, &compiled.model.measures[0]);
                let is_whole = model.range(measure.denominator).constant() == Some(1);
                let bounds = is_whole.then(|| model.range(measure.numerator));
                let statistics = Statistics { mean, deviation, median, bounds, has_exploding_dice: explodes(model) };
                (distribution, Shape::Number(Box::new(statistics)))
            }
            Reading::Truths => {
                let [distribution, chance] = answers(text, [DISTRIBUTION, ("chance", Statistic::Chance)], method)?;
                (distribution, Shape::Condition { chance })
            }
            Reading::Words(_) | Reading::Mixed(_) => {
                let [distribution] = answers(text, [DISTRIBUTION], method)?;
                (distribution, Shape::Word)
            }
        };
        let reading = syntax::describe(&bare.measures()[0].expr.value);
        Ok(Self { text: text.into(), reading, distribution, shape })
    }

    /// The trials, if the chances are estimates.
    pub fn simulated(&self) -> Option<u64> {
        self.distribution.trials.filter(|_| self.distribution.engine == Engine::Simulated)
    }

    /// Each outcome in order. Each running total starts from its own end, so that rare outcomes keep their digits.
    pub fn steps(&self) -> Vec<Step<'_>> {
        let mut at_most = 0.0;
        let mut steps = Vec::new();
        for Figure { outcome, value, .. } in &self.distribution.figures {
            at_most = f64::min(at_most + value, 1.0);
            let step = |outcome| Step { first: outcome, last: outcome, exactly: *value, at_least: 0.0, at_most };
            steps.extend(outcome.as_ref().map(step));
        }
        steps.iter_mut().rev().fold(0.0, |above, step| {
            step.at_least = f64::min(above + step.exactly, 1.0);
            step.at_least
        });
        steps
    }
}

fn explodes(model: &Model) -> bool {
    let mut found = false;
    model::walk(&model.finish, &mut |statement| {
        found |= matches!(statement, Statement::Let(_, Op::Roll(pool)) if pool.die.explode.is_some());
    });
    found
}

fn answers<const N: usize>(text: &str, measures: [(&str, Statistic); N], method: &Method) -> Result<[Answer; N]> {
    let scenario = Scenario::from_expression(text, &measures)?;
    let analysis = Analysis::new(&scenario)?;
    let findings = terminal::with_progress(text, |progress| analysis.run(method, progress))?;
    let answers: Vec<_> = findings.results.cells.into_iter().flatten().collect();
    Ok(answers.try_into().expect("the one cell has an answer for each measure"))
}
