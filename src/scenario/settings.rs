//! What a file says of itself, and how an analysis asks to be run.

use super::document::{Item, Value};
use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    limits,
};

/// What a file says of itself.
#[derive(Clone, Debug, Default)]
pub struct About {
    pub title: Option<String>,
    pub description: Option<String>,
    pub source: Option<String>,
}

/// The top-level settings, each `None` where the file is silent. At most one of `trials` and `precision` is set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Settings {
    /// Trials for each cell; at least 1.
    pub trials: Option<u64>,
    /// The half-width that every chance's 95% interval must reach; between 0 and 1.
    pub precision: Option<f64>,
    pub seed: Option<u64>,
    pub engine: Option<Engines>,
}

/// Which engines answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engines {
    /// Simulate, and also solve exactly where that is cheap
    #[default]
    Both,
    /// Only simulate
    Simulate,
    /// Only solve exactly
    Exact,
}

impl About {
    pub(super) const KEYS: [&str; 3] = ["title", "description", "source"];

    /// Takes `item` if it is one of its keys.
    pub(super) fn read(&mut self, item: &Item) -> Result<bool> {
        let field = match item.name() {
            "title" => &mut self.title,
            "description" => &mut self.description,
            "source" => &mut self.source,
            _ => return Ok(false),
        };
        *field = Some(item.text("Some words")?.text().trim().into());
        Ok(true)
    }
}

impl Settings {
    pub(super) const KEYS: [&str; 4] = ["trials", "precision", "seed", "engine"];

    /// Takes `item` if it is one of its keys.
    pub(super) fn read(&mut self, item: &Item) -> Result<bool> {
        match item.name() {
            "trials" => self.trials = Some(trials(item)?),
            "precision" => self.precision = Some(precision(item)?),
            "seed" => self.seed = Some(item.count(0, 42)?),
            "engine" => self.engine = Some(item.choice(&Engines::CHOICES)?),
            _ => return Ok(false),
        }
        if self.trials.is_some() && self.precision.is_some() {
            let fault = Diagnostic::meaning(item.key.span(), "`trials` and `precision` both say when to stop");
            return Err(fault.fix("keep one of them"));
        }
        Ok(true)
    }
}

impl Engines {
    pub(super) const CHOICES: [(&str, Self); 3] =
        [("both", Self::Both), ("simulate", Self::Simulate), ("exact", Self::Exact)];
}

fn trials(item: &Item) -> Result<u64> {
    let trials = item.count(1, 100_000)?;
    if trials > limits::TRIALS {
        let cause = format!("this is past the limit of {} trials", limits::TRIALS);
        return Err(Diagnostic::new(Kind::Limit, cause)
            .at(&item.node.span)
            .fix("a million is enough for most questions"));
    }
    Ok(trials)
}

fn precision(item: &Item) -> Result<f64> {
    let precision = match (&item.node.value, item.node.written().strip_suffix('%')) {
        (Value::Number(Some(number)), _) => Some(*number.numer() as f64 / *number.denom() as f64),
        (_, Some(percent)) => percent.trim().parse().ok().map(|percent: f64| percent / 100.0),
        _ => item.node.written().parse().ok(),
    };
    let wanted = || item.expected("above 0 and below 1", "precision = 0.001");
    precision.filter(|&precision| 0.0 < precision && precision < 1.0).ok_or_else(wanted)
}
