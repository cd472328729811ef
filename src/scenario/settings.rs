//! What a file says of itself, and how an analysis asks to be run.

use crate::{
    diagnostic::{Diagnostic, Result},
    document::{At, AtLeast, Item, Read, ValueKind, choice, keys},
    limits,
    syntax::share,
};

keys! {
    /// What a file says of itself.
    #[derive(Clone, Debug, Default)]
    pub struct About {
        /// The heading of tables and charts.
        title: Option<String> = "Some words",
        /// A few sentences on what this is.
        description: Option<String> = "Some words",
        /// Where the rules come from.
        source: Option<String> = "Some words",
    }
}

keys! {
    pub(super) struct SettingKeys {
        /// How many trials to simulate for each cell.
        trials: Option<At<AtLeast<1>>> = 100_000,
        /// Instead of trials: run until every chance's 95% interval is within this.
        precision: Option<At<Share>> = 0.001,
        /// Chooses the simulator's dice.
        seed: Option<AtLeast<0>> = 42,
        /// Which engines answer.
        engine: Option<Engines>,
    }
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

choice!(
    /// Which engines answer.
    #[derive(Default)]
    pub enum Engines {
        /// Simulate, and also solve exactly where that is cheap
        #[default]
        Both = "both",
        /// Only simulate
        Simulate = "simulate",
        /// Only solve exactly
        Exact = "exact",
    }
);

impl About {
    pub(super) fn trimmed(self) -> Self {
        let trim = |text: Option<String>| text.map(|text| text.trim().into());
        Self { title: trim(self.title), description: trim(self.description), source: trim(self.source) }
    }
}

impl SettingKeys {
    pub fn checked(self) -> Result<Settings> {
        let Self { trials, precision, seed, engine } = self;
        if let Some(trials) = trials.as_ref().filter(|trials| trials.0 > limits::TRIALS) {
            let cause = format!("this is past the limit of {} trials", limits::TRIALS);
            return Err(Diagnostic::limit(&trials.span, cause).fix("a million is enough for most questions"));
        }
        if let (Some(trials), Some(precision)) = (&trials, &precision) {
            let later = std::cmp::max_by_key(&trials.key, &precision.key, |key| key.bytes().start);
            let fault = Diagnostic::meaning(later, "`trials` and `precision` both say when to stop");
            return Err(fault.fix("keep one of them"));
        }
        Ok(Settings {
            trials: trials.map(|it| it.0),
            precision: precision.map(|it| it.0),
            seed: seed.map(|it| it.0),
            engine,
        })
    }
}

pub(super) struct Share(f64);

impl Read for Share {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Number, ValueKind::Text]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        share(&item.node.written().replace('_', ""))
            .map(Self)
            .ok_or_else(|| item.expected("above 0 and below 1", example))
    }
}
