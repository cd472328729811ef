//! One dice expression, as an analysis of one cell.

use super::{Analysis, Error, Method, error::unless_cancelled};
use crate::{
    cancel::Cancel,
    compile::{self, Options, Reading},
    model::{self, Model, Op, Statement},
    results::{Roll, Unlisted},
    scenario::{Scenario, Settings},
    syntax::{self, Statistic},
};

impl Roll {
    /// Works out a dice expression, simulating only what cannot be solved. The rest is as for [`Analysis::run`].
    ///
    /// # Errors
    /// A fault in the expression, or [`Error::Cancelled`].
    pub fn new(
        expression: &str,
        settings: Settings,
        cancel: &Cancel,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Self, Error> {
        let mut measures = vec![("outcome", Statistic::Distribution)];
        let bare = Scenario::from_expression(expression, &measures)?;
        let compiled = compile::compile(&bare.cell(0)?, Options::Optimised)?;
        match compiled.readings[0] {
            Reading::Numbers => {
                let median = ("median", Statistic::Quantile((1, 2).into()));
                measures.extend([("mean", Statistic::Mean), ("deviation", Statistic::Deviation), median]);
            }
            Reading::Truths => measures.push(("chance", Statistic::Chance)),
            _ => {}
        }
        let scenario = Scenario::from_expression(expression, &measures)?;
        let method = Method { cross_check: false, ..Method::new(Settings::default(), settings, cancel) };
        let results = unless_cancelled(cancel, Analysis::cancellable(&scenario, cancel)?.results(&method, progress))?;
        let reading = syntax::describe(&bare.measures[0].expr.value);
        Ok(Self { expression: expression.into(), reading, results, unlisted: unlisted(&compiled.model) })
    }
}

fn unlisted(model: &Model) -> Unlisted {
    let mut explodes = false;
    model::walk(&model.finish, &mut |statement| {
        explodes |= matches!(statement, Statement::Let(_, Op::Roll(pool)) if pool.die.explode.is_some());
    });
    let [numerator, denominator] =
        [model.measures[0].numerator, model.measures[0].denominator].map(|it| model.range(it));
    match denominator.constant() {
        _ if !explodes => Unlisted::None,
        Some(1) => Unlisted::Within([numerator.low, numerator.high]),
        _ => Unlisted::Unknown,
    }
}
