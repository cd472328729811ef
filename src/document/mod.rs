//! Reading TOML: a tree that knows where everything was written, and the key tables that give it types.
//!
//! Each section is declared once, with [`keys!`]. That table reads the section, refuses other keys and makes its part
//! of the JSON Schema.

mod fitting;
mod keys;
mod pieces;
mod schema;
mod slips;
mod tree;
mod values;

pub use fitting::Fitting;
pub(crate) use keys::keys;
pub use keys::{At, ByName, KeyRow, KeyType, Presence, Read, Section, ValueKind};
pub use pieces::{Piece, Role, pieces};
pub use schema::json_schema;
pub use tree::{Item, Node, Toml, parse};
pub(crate) use values::choice;
pub use values::{AtLeast, Several};
