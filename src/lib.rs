//! Monte Carlo and exact odds for tabletop rules.
//!
//! Load a [`scenario::Scenario`], compile it as an [`analysis::Analysis`] and run that for [`results::Results`], which
//! [`report`] turns into tables and charts. The library reads only the files that it is handed, and never prints.
//!
//! ```
//! use oddsmith::{
//!     analysis::{Analysis, Method},
//!     scenario::Scenario,
//! };
//!
//! let text = r#"
//!     [vary]
//!     natural = ["d20", "2d20kh1"]
//!
//!     [measure]
//!     hit = "chance(natural >= 11)"
//! "#;
//! let scenario = Scenario::from_text("advantage.toml", text)?;
//! let findings = Analysis::new(&scenario)?.run(&Method::from(scenario.settings()), &|_progress| ())?;
//!
//! let results = findings.results;
//! assert_eq!(results.outline.cell_labels(1), ["2d20kh1"]);
//! let hit = &results.cells[1][0].figures[0];
//! assert!((hit.value - 0.75).abs() < 1e-12);
//! assert!(hit.estimate.is_some_and(|simulated| (simulated.value - 0.75).abs() < 0.005));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Work is shared out on the current rayon pool. For input that you did not write yourself, do all of this within an
//! [`analysis::thread_pool`], whose stacks are deep enough for anything that the [`limits`] allow.

pub mod diagnostic;
pub mod limits;

pub mod statistics;
pub mod syntax;

pub mod derived;
pub mod presentation;
pub mod report;
pub mod results;

pub mod scenario;

pub mod model;

pub mod compile;

pub mod simulate;

pub mod exact;

pub mod analysis;

pub mod explain;
