//! Monte Carlo and exact odds for tabletop rules.
//!
//! Load a [`Scenario`], compile it as an [`Analysis`], and run that for [`Results`] and a [`Report`] of tables and charts.
//! The library reads only the [`Files`] that it is handed, and never prints. Only for a PNG with letters that its own
//! font lacks does it look at the machine's fonts.
//!
//! ```
//! use oddsmith::{Analysis, Scenario, Settings};
//!
//! let text = r#"
//!     [vary]
//!     natural = ["d20", "2d20kh1"]
//!
//!     [measure]
//!     hit = "chance(natural >= 11)"
//! "#;
//! let scenario = Scenario::from_text("advantage.toml", text)?;
//! let analysis = Analysis::new(&scenario)?;
//! let findings = analysis.run(Settings::default(), &|_progress| ())?;
//!
//! let hit = findings.results.answer(&["2d20kh1"], "hit").and_then(|answer| answer.figure()).unwrap();
//! assert!((hit.value - 0.75).abs() < 1e-12);
//! assert!(hit.estimate.is_some_and(|simulated| (simulated.value - 0.75).abs() < 0.005));
//!
//! let report = analysis.report(&findings, "advantage")?;
//! assert!(report.files.iter().any(|file| file.name == "hit.svg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Roll`] does the same for one dice expression. Results implement serde's `Serialize`, and [`Cancel`] stops work.
//! [`Analysis::with_fractions`] gives the figures of rolls as a [`Fraction`] too.
//!
//! Work is shared among all cores, and the figures do not depend on how many there are. For input that you did not write
//! yourself, do all of this within [`on_threads`], since deeply nested input needs deep stacks.
//!
//! | Feature (both are on by default) | |
//! |---|---|
//! | `cli` | the `oddsmith` program |
//! | `png` | charts as PNG, beside SVG |

mod analysis;
mod arrange;
mod cancel;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod derived;
mod diagnostic;
mod document;
mod exact;
mod explain;
mod formula;
mod fraction;
mod ledger;
mod limits;
mod model;
mod policy;
mod presentation;
mod progress;
mod project;
mod report;
mod results;
mod scenario;
mod simulate;
mod stack;
mod statistics;
mod syntax;

pub use analysis::{Analysis, Error, Findings, on_threads};
pub use cancel::Cancel;
pub use diagnostic::Diagnostic;
pub use fraction::{Fraction, NoFraction};
pub use report::{File, Report};
pub use results::{Answer, Change, Engine, Estimate, Figure, Outcome, Play, Results, Roll};
pub use scenario::{Completion, CompletionKind, Completions, Control, ControlKind, Engines, Files, Scenario, Settings};

/// The inside, for this package's own program, browser page, tests, benchmarks and fuzz targets. Any version may change it.
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident),*) => { $(pub mod $module { pub use crate::$module::*; })* };
    }
    expose!(analysis, compile, derived, diagnostic, document, exact, explain, limits, model, presentation);
    expose!(progress, project, report, results, scenario, simulate, statistics, syntax);

    #[cfg(feature = "cli")]
    pub use crate::cli::main;
}
