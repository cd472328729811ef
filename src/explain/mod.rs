//! Why a number can be trusted: the rules in force in one cell, and the story of one trial under them.

mod choices;
mod rules;
mod story;

use self::choices::Choices;
use crate::{
    cancel::Cancel,
    compile::{self, Legend, Options, play_aloud},
    diagnostic::{Diagnostic, Result},
    exact::best_play,
    model::{Statistic, interpret},
    scenario::Cell,
};

/// One cell, told in plain text.
#[derive(Debug)]
pub struct Explanation {
    /// One trial, die by die.
    pub story: String,
    /// The rules in force, each with its file and line.
    pub rules: String,
    /// The error that the trial ran into, if it did. The story leads up to it.
    pub failure: Option<Diagnostic>,
}

/// Explains a cell, running one trial of the model that the engines run. `throw(n)` gives 1 to `n`.
pub fn explain(cell: &Cell, cancel: &Cancel, throw: impl FnMut(i64) -> i64) -> Result<Explanation> {
    let compiled = compile::compile(cell, Options::Narrated)?;
    let best = |legend: &Legend| best_play(&compiled.model, legend.goal, &legend.span, cancel);
    let best = compiled.legend.as_ref().map(best).transpose()?;
    let choices = compiled.legend.as_ref().zip(best.as_ref()).map(|(legend, best)| {
        let measure = &cell.measures[legend.goal.measure];
        Choices {
            legend,
            policy: &best.policy,
            measure: (&measure.name.text, measure.expr.statistic == Statistic::Chance),
        }
    });
    let played = choices.as_ref().map(|it| play_aloud(&compiled.model, it.legend, it.policy, compiled.script.len()));
    let mut narrator = story::Narrator::new(&compiled.script, choices, throw);
    let failure = interpret(played.as_ref().unwrap_or(&compiled.model), &mut narrator).err();
    let (story, rules) = (narrator.into_lines(), rules::in_force(cell));
    Ok(Explanation { story: section("ONE TRIAL", &story), rules: section("THE RULES IN FORCE", &rules), failure })
}

fn section(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() { String::new() } else { format!("{heading}\n{}\n", lines.join("\n")) }
}
