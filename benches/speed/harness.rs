//! Choosing, timing and printing.

use std::{num::NonZero, time::Instant};

use oddsmith::{Analysis, Engines, Results, Scenario, Settings, on_threads};

const REPEATS: usize = 5;

/// The text of a file, by its path from the root of the repository.
macro_rules! file_text {
    ($($part:literal),*) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $($part),*))
    };
}
pub(crate) use file_text;

pub struct Bench {
    filters: Vec<String>,
}

impl Bench {
    pub fn new(filters: Vec<String>) -> Self {
        Self { filters }
    }

    /// Prints what `measure` finds, if `name` was asked for.
    pub fn line(&self, name: &str, measure: impl FnOnce() -> String) {
        if self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter)) {
            println!("{name:<30} {}", measure());
        }
    }
}

/// The best time in seconds of each of `contenders`, which run in turn.
pub fn best_times<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..REPEATS {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let start = Instant::now();
            contender();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

pub fn milliseconds(seconds: f64) -> String {
    format!("{:8.2} ms", seconds * 1e3)
}

/// An analysis, and how to run it.
#[derive(Clone)]
pub struct Job {
    pub text: String,
    pub engine: Engines,
    pub trials: u64,
    pub threads: usize,
}

impl Job {
    /// A simulation on one thread.
    pub fn new(text: impl Into<String>, trials: u64) -> Self {
        Self { text: text.into(), engine: Engines::Simulate, trials, threads: 1 }
    }

    /// Loads, compiles and runs it through the library.
    pub fn run(&self) -> Results {
        let run = || {
            let scenario = Scenario::from_text("bench.toml", &self.text).unwrap_or_else(|error| panic!("{error}"));
            let settings = Settings { engine: Some(self.engine), trials: Some(self.trials), ..Settings::default() };
            let findings = Analysis::new(&scenario).and_then(|analysis| analysis.run(settings, &|_| ()));
            findings.unwrap_or_else(|error| panic!("{error}")).results
        };
        on_threads(NonZero::new(self.threads), run).expect("threads can start")
    }

    /// The best times of two jobs.
    pub fn against(&self, other: &Self) -> [f64; 2] {
        best_times([&mut || drop(self.run()), &mut || drop(other.run())])
    }
}
