//! Analyses as users write them: TOML, tables and layers.
//!
//! Loading reads and parses every file once. A [`Cell`] then only borrows from the [`Scenario`], so that making one is
//! cheap enough for sweeps of many thousands.
//!
//! 1. **Read.** `load` reads the top level, and `loader` the files that it names. Each file or `case` is a `layer`,
//!    whose sections have a module each: `attributes`, `cast` (combatants and sides), `effects`, `actions` and so on.
//! 2. **Check.** `checks` refuses the slips that show across all cells. The result is in `loaded`.
//! 3. **Merge.** `merge` makes one `cell` from its layers.
//! 4. **Resolve.** `resolver` says what a name means there, and `mentions` what an expression leads to.

mod actions;
mod attributes;
mod axes;
mod bare_axis;
mod behaviour;
mod best;
mod builtin;
mod case;
mod case_columns;
mod cast;
mod cell;
mod changes;
mod checks;
mod choices;
mod columns;
mod completion;
mod controls;
mod effects;
mod events;
mod files;
mod filter;
mod further;
mod headings;
mod layer;
mod lines;
mod load;
mod loaded;
mod loader;
mod measures;
mod mentions;
mod merge;
mod order;
mod play;
mod providers;
mod questions;
mod relisted;
mod reported;
mod requests;
mod resolver;
mod rows;
mod selection;
mod settings;
mod table;
mod trial;
mod values;

pub use axes::Axis;
pub use behaviour::*;
pub use best::Best;
pub use builtin::{BuiltinRules, builtin_rules};
pub use cell::*;
pub use columns::Fills;
pub use completion::{Completion, CompletionKind, Completions};
pub use controls::{Control, ControlKind};
pub use files::{BuiltinFiles, Files, Recorder, tidied};
pub use further::FurtherCase;
pub use load::json_schema;
pub use loaded::Scenario;
pub use loader::decode;
pub use mentions::{DefinitionId, mentions_dice, mentions_name, mentions_self};
pub use providers::list_provider_of_row;
pub(crate) use questions::Question;
pub use reported::{Reported, Working};
pub use requests::{Request, RequestKind};
pub use resolver::{Meaning, Names, Noun, Owner, Referent, out_of_place};
pub(crate) use rows::Reason;
pub use selection::{Selection, Shape};
pub use settings::{About, Engines, Settings};
pub use table::{Content, DiceEntry, Entry, Key, Memo, Miss, PlainDice, Table};
