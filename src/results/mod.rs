//! The plain records of a finished analysis.

mod play;
pub mod portable;

use std::sync::Arc;

use num_rational::Rational64;
pub use play::{ChoicePlay, Play, Plays, PolicyLine, PolicyRow, PolicyTable};
use serde::{Deserialize, Serialize, Serializer};

use crate::statistics::{Count, interval, to_float};
pub use crate::{
    fraction::{Fraction, NoFraction},
    statistics::{Estimate, Statistic},
    syntax::label_number,
};

/// The name of the measure that joins the results where a `limit` cuts trials short.
pub const UNFINISHED: &str = "unfinished";

/// The name of the one measure of a [`Roll`] that is a statistic, or arithmetic on statistics.
pub const FIGURE: &str = "figure";

/// The columns of `results.csv` that follow the axes, and so the names that no axis may have.
pub const RESULT_COLUMNS: [&str; 8] = ["measure", "outcome", "value", "engine", "estimate", "low", "high", "trials"];

/// Every figure of an analysis.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Results {
    /// Its `axes`, each with a `name` and `labels`, and its `measures`, each with a `name`.
    pub outline: Outline,
    /// For each cell, the last axis changing fastest: its answer to each measure.
    pub cells: Vec<Vec<Answer>>,
    /// For each cell, what its `limit` does, if it has one. It is empty if that matters in none.
    pub cuts: Vec<Option<Cut>>,
    /// The rows of tables that axes leave out, each with its `axis`, `label` and `reason`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<LeftOut>,
    /// The controls that were set to other values than the analysis was written for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// If the analysis has `[best]`: for each of its `cells`, a [`Play`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plays: Option<Plays>,
}

/// A control that was set to another value than its default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    pub name: String,
    /// The words for a reader.
    pub label: String,
    pub value: String,
    pub default: String,
}

/// A row of a table that is no case of the axis that runs through it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    pub axis: String,
    pub label: String,
    pub reason: String,
    /// It was skipped for a fault, and not by its name or a filter.
    pub is_faulty: bool,
}

impl Results {
    /// The answer to a measure in the cell that has these `labels`, one for each axis in order.
    pub fn answer(&self, labels: &[&str], measure: &str) -> Option<&Answer> {
        let Outline { axes, measures } = &self.outline;
        let case = |(axis, label): (&Axis, &&str)| axis.labels.iter().position(|own| own == label);
        let cases: Vec<_> = axes.iter().zip(labels).map(case).collect::<Option<_>>()?;
        let measure = measures.iter().position(|own| own.name == measure)?;
        (labels.len() == axes.len()).then(|| &self.cells[self.outline.cell_index(&cases)][measure])
    }
}

/// The odds of one dice expression.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Roll {
    /// As it was given.
    pub expression: String,
    /// The name of each axis that it reads, and the label of its case there.
    pub case: Vec<(String, String)>,
    /// How it was read, in plain words.
    pub reading: String,
    /// One cell. It measures `outcome`, and `mean`, `deviation` and `median` of a number or `chance` of a condition.
    /// The likes of `mean(2d6) / mean(d8)` measure only `figure`.
    pub results: Results,
    #[serde(skip)]
    pub(crate) unlisted: Unlisted,
}

/// The outcomes that a roll has past those that are listed, as it can if its dice explode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unlisted {
    None,
    Within([i64; 2]),
    Unknown,
}

impl Roll {
    /// The answer to one of its measures.
    pub fn answer(&self, measure: &str) -> Option<&Answer> {
        self.results.answer(&[], measure)
    }

    /// Its case, such as `n=3, target=5`; empty if it reads no axis.
    pub fn case_name(&self) -> String {
        Vec::from_iter(self.case.iter().map(|(axis, label)| format!("{axis}={label}"))).join(", ")
    }

    /// Its expression, and its case if it has one.
    pub fn name(&self) -> String {
        if self.case.is_empty() {
            self.expression.clone()
        } else {
            format!("{}, {}", self.expression, self.case_name())
        }
    }

    /// The chance of each outcome; or its `figure`, if that is all that it measures.
    pub fn outcomes(&self) -> &Answer {
        &self.results.cells[0][0]
    }

    /// The trials, if those chances are estimates.
    pub fn simulated_trials(&self) -> Option<u64> {
        self.outcomes().trials.filter(|_| self.outcomes().engine == Engine::Simulated)
    }
}

/// How often a `limit` cuts a cell's trials short.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub limit: Limit,
    pub chance: f64,
}

impl Cut {
    /// Whether readers must be told of so many trials being cut short: 1 in 2,000, give or take rounding.
    pub fn matters(chance: f64) -> bool {
        chance * 2000.0 >= 1.0 - 1e-12
    }
}

/// The length at which a fight, or a repeat with `until`, is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Rounds(u64),
    Steps(u64),
}

/// What an analysis varies and measures, which is known before any dice are rolled.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Outline {
    pub axes: Vec<Axis>,
    pub measures: Vec<Measure>,
}

impl Outline {
    /// The place among all cells of the one that has the given case on each axis.
    pub fn cell_index(&self, cases: &[usize]) -> usize {
        self.axes.iter().zip(cases).fold(0, |index, (axis, case)| index * axis.labels.len() + case)
    }

    /// The label on each axis of the cell at `index`.
    pub fn cell_labels(&self, mut index: usize) -> Vec<&str> {
        let mut labels = vec![""; self.axes.len()];
        for (label, axis) in labels.iter_mut().zip(&self.axes).rev() {
            *label = &axis.labels[index % axis.labels.len()];
            index /= axis.labels.len();
        }
        labels
    }
}

/// Something that an analysis varies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Axis {
    pub name: String,
    /// The label of each case; there is at least one.
    pub labels: Vec<String>,
}

impl Axis {
    /// The value of each case, if every label is a number.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.labels.iter().map(|label| label_number(label)).collect()
    }
}

/// Something that an analysis measures.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Measure {
    pub name: String,
    pub kind: Quantity,
    /// Set if it is one part of a measure that is asked `for each member of` a side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Member>,
}

/// What kind of figure a measure gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// A sum or difference of chances, which may be below 0 or above 1.
    Percentage,
    /// Any other arithmetic on measures.
    Number,
    #[serde(untagged)]
    Statistic(Statistic),
}

impl Quantity {
    /// Whether it is one chance, or a sum or difference of chances.
    pub fn is_percentage(self) -> bool {
        matches!(self, Self::Percentage | Self::Statistic(Statistic::Chance))
    }
}

/// The kind of combatant that one part of a measure is about. That part is named like `dies (fighter)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Member {
    /// The name of the whole measure.
    pub measure: String,
    pub combatant: String,
}

/// One cell's answer to one measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// Where the figures' values came from.
    pub engine: Engine,
    /// The trials started, if the simulator ran.
    pub trials: Option<u64>,
    /// Those of them in which the measure's condition held, which are what its estimates rest on. For arithmetic on
    /// measures, the fewest that any of its parts had; or 0 if it is empty for any reason but too few trials.
    pub observations: u64,
    /// One figure, or one for each outcome of a distribution in order; none if the condition never held.
    pub figures: Vec<Figure>,
    /// Why they have no fractions, if those were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_fraction: Option<NoFraction>,
}

impl Answer {
    /// Its one figure; `None` for a distribution, or if the measure's condition never held.
    pub fn figure(&self) -> Option<&Figure> {
        self.figures.first().filter(|figure| figure.outcome.is_none())
    }

    /// A distribution's figure for the outcome with this label, such as `7`, `1/3` or `rain`, if that is listed.
    pub fn outcome(&self, label: &str) -> Option<&Figure> {
        let number = label_number(label);
        self.figures.iter().find(|figure| match &figure.outcome {
            Some(Outcome::Word { text, .. }) => **text == *label,
            outcome => number.is_some() && outcome.as_ref().and_then(Outcome::number) == number,
        })
    }

    /// A chance that has no condition, from either engine or both.
    pub(crate) fn chance(exact: Option<f64>, count: Option<Count>) -> Self {
        let (estimate, trials) = (count.map(interval::chance), count.map(|count| count.of));
        let figure =
            exact.or(count.map(Count::share)).map(|value| Figure { outcome: None, value, estimate, fraction: None });
        let engine = if exact.is_some() { Engine::Exact } else { Engine::Simulated };
        Self {
            engine,
            trials,
            observations: trials.unwrap_or(0),
            figures: figure.into_iter().collect(),
            no_fraction: None,
        }
    }
}

/// The two ways of finding a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Worked out, to twelve digits.
    Exact,
    /// Estimated from trials.
    Simulated,
}

impl Engine {
    /// As the `engine` column of a CSV file has it.
    pub(crate) fn word(self) -> &'static str {
        if self == Self::Exact { "exact" } else { "simulated" }
    }
}

/// One row of `results.csv`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    /// For a distribution, the outcome whose chance this is.
    pub outcome: Option<Outcome>,
    /// The exact figure where there is one, else the estimate.
    pub value: f64,
    /// What the simulator found, if it ran.
    pub estimate: Option<Estimate>,
    /// The value as a fraction, if that was [asked for](crate::Analysis::with_fractions) and there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<Fraction>,
}

/// One value of what a distribution measures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// A whole number or a fraction.
    Number(Rational64),
    /// A word, or `false` or `true`.
    Word {
        /// Its place in the table or list that it comes from.
        place: usize,
        /// The word itself.
        text: Arc<str>,
    },
}

impl Outcome {
    /// Its value, unless it is a word.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(to_float(*number)),
            Self::Word { .. } => None,
        }
    }
}

/// As a plain number or string.
impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) if number.is_integer() => serializer.serialize_i64(number.to_integer()),
            Self::Number(number) => serializer.serialize_f64(to_float(*number)),
            Self::Word { text, .. } => serializer.serialize_str(text),
        }
    }
}
