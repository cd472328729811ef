//! Dice expressions, each as a small analysis.

use super::{Analysis, CellName, Error, Method, error::unless_cancelled, outline, parallel};
use crate::{
    cancel::Cancel,
    compile::{self, Options, Reading},
    model::{Model, Operand},
    progress::{Listener, Stage, begin, only},
    results::{FIGURE, Outline, Results, Roll, Unlisted},
    scenario::{Question, Scenario, Settings},
    syntax::Statistic,
};

impl Roll {
    /// Works out a dice expression, simulating only what cannot be solved. Unless `settings` say how many
    /// trials to run, a roll of very many dice gets fewer than usual. The rest is as for [`Analysis::run`].
    ///
    /// # Errors
    /// A fault in the expression, or [`Error::Cancelled`].
    pub fn new(
        expression: &str,
        settings: Settings,
        cancel: &Cancel,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Self, Error> {
        Ok(Self::all(&[expression], settings, cancel, progress)?.remove(0))
    }

    /// Like [`Self::new`], for several expressions and the names and axes that they read, such as
    /// `["count(r, 6) >= 2", "r=(n)d6", "n=1..10"]`. Each expression has a roll for each case of its axes.
    pub fn all(
        arguments: &[&str],
        settings: Settings,
        cancel: &Cancel,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Vec<Self>, Error> {
        Self::all_heard(arguments, settings, cancel, &only(Stage::Running, progress))
    }

    /// Each expression goes through the stages in turn.
    pub(crate) fn all_heard(
        arguments: &[&str],
        settings: Settings,
        cancel: &Cancel,
        listener: Listener,
    ) -> Result<Vec<Self>, Error> {
        let (questions, mut rolls) = (Question::all(arguments)?, Vec::new());
        let is_thrifty = settings.trials.is_none() && settings.precision.is_none();
        let method = Method { cross_check: false, is_thrifty, ..Method::new(Settings::default(), settings, cancel) };
        for question in &questions {
            rolls.extend(answer(question, &method, cancel, &|stage, share| {
                listener(stage, share / questions.len() as f64)
            })?);
        }
        Ok(rolls)
    }
}

fn answer(question: &Question, method: &Method, cancel: &Cancel, listener: Listener) -> Result<Vec<Roll>, Error> {
    // Every cell is compiled twice.
    let half = |stage, share| listener(stage, if question.is_figure() { share } else { share / 2.0 });
    let (scenario, unlisted) = if question.is_figure() {
        (question.scenario_of_figure()?, Vec::new())
    } else {
        described(question, cancel, &half)?
    };
    let analysis = Analysis::heard(&scenario, cancel, &half)?.with_short_fractions();
    let (Results { mut outline, mut cells, .. }, _) =
        unless_cancelled(cancel, analysis.results(method, &begin(listener, Stage::Running)))?;
    if question.is_figure() {
        let helpers = outline.measures.len() - 1;
        cells.iter_mut().for_each(|answers| drop(answers.drain(..helpers)));
        outline.measures.drain(..helpers);
        outline.measures[0].name = FIGURE.into();
    }
    let (reading, alone) = (question.reading(), Outline { axes: Vec::new(), measures: outline.measures.clone() });
    let roll = |(index, answers)| Roll {
        expression: question.text.clone(),
        case: CellName::new(&outline, index).0,
        reading: reading.clone(),
        results: Results {
            outline: alone.clone(),
            cells: vec![answers],
            cuts: Vec::new(),
            left_out: Vec::new(),
            changes: Vec::new(),
            plays: None,
        },
        unlisted: unlisted.get(index).copied().unwrap_or(Unlisted::None),
    };
    Ok(cells.into_iter().enumerate().map(roll).collect())
}

/// An analysis that measures all that is worth knowing of a roll, and the outcomes that each of its cells will not list.
fn described(question: &Question, cancel: &Cancel, listener: Listener) -> Result<(Scenario, Vec<Unlisted>), Error> {
    // What else can be measured depends on the kind of value, which only compiling shows.
    let mut measures = vec![("outcome", Statistic::Distribution)];
    let bare = question.scenario(&measures)?;
    let (cases, explodes) = (outline(&bare), question.explodes());
    let progress = begin(listener, Stage::Compiling);
    let cells = parallel::try_map(bare.cell_count(), |index| {
        unless_cancelled(cancel, Ok(()))?;
        let compiled = bare.cell(index).and_then(|cell| compile::compile_to_simulate(&cell, Options::Optimised));
        let mut compiled = compiled.map_err(|fault| Error::in_cell(&cases, index, fault))?;
        progress(1.0 / bare.cell_count() as f64);
        // Where the condition cannot hold, the value is never looked at.
        let reading = (compiled.model.measures[0].given != Operand::Const(0)).then(|| compiled.readings.remove(0));
        Ok::<_, Error>((reading, if explodes { bounds(&compiled.model) } else { Unlisted::None }))
    })?;
    let readings = || cells.iter().flat_map(|(reading, _)| reading);
    if readings().all(|reading| matches!(reading, Reading::Truths)) && readings().next().is_some() {
        measures.push(("chance", Statistic::Chance));
    } else if readings().all(|reading| matches!(reading, Reading::Numbers | Reading::Truths)) {
        let median = ("median", Statistic::Quantile((1, 2).into()));
        measures.extend([("mean", Statistic::Mean), ("deviation", Statistic::Deviation), median]);
    }
    Ok((question.scenario(&measures)?, cells.into_iter().map(|(_, unlisted)| unlisted).collect()))
}

fn bounds(model: &Model) -> Unlisted {
    let [numerator, denominator] =
        [model.measures[0].numerator, model.measures[0].denominator].map(|it| model.range(it));
    match denominator.constant() {
        Some(1) => Unlisted::Within([numerator.low, numerator.high]),
        _ => Unlisted::Unknown,
    }
}
