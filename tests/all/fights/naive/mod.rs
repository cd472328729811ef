//! An interpreter of analyses that follows the manual word for word, with no thought for speed and no code shared
//! with oddsmith. It knows only as much of the format as the generator and the cases use, and panics at anything else.

mod best;
mod cells;
mod dice;
mod evaluate;
mod events;
mod figures;
mod rules;
mod syntax;
mod trial;
mod turn;
mod world;

pub use best::best;
pub use cells::cells;
pub use dice::{Dice, EveryWay};
pub use figures::{Figure, Figures, enumerate, sample};
pub use rules::Rules;
