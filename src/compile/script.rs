//! The sentences behind a narrated model's notes.

use std::sync::Arc;

use super::value::Mixed;
use crate::{
    model::{Reg, Site},
    syntax::Words,
};

/// What each [`crate::model::Statement::Note`] says, by its number.
pub type Script = Vec<Line>;

#[derive(Clone, Debug)]
pub struct Line {
    pub kind: LineKind,
    pub parts: Vec<Part>,
}

/// A line's place in the narrative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// Has no text. An event begins, so names have new values.
    Boundary,
    /// The start, a round or step, or the end.
    Heading,
    /// Something that happens under a heading, such as an attack.
    Action,
    /// A roll or a named value. It may be reached more than once in an event.
    Detail,
    /// A name that is always 0, false or one word here, as most steps of a system are until a house rule uses them.
    Dormant,
    /// An effect fires, or a stored value changes.
    Change,
    /// The choice that was last made at this site is used. It has only the name of `self`, if there is one.
    Choice(Site),
}

/// A piece of a line. Each takes its values from the note, in order.
#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    /// Takes a numerator and a denominator.
    Number,
    Truth,
    Word(Words),
    /// Takes the code of a word or a number.
    Mixed(Words),
    /// The name of a combatant or side.
    Name(Arc<[String]>),
    Sequence(Vec<Part>),
    /// Each of these is a die, and takes one more value: how many of it there are.
    Pool(Vec<Part>),
    /// Takes no value: the dice last rolled into this register.
    Dice(Reg),
}

impl Part {
    /// The words for a part that takes one value; any other shows it as a number.
    pub fn show(&self, value: i64) -> String {
        match self {
            Self::Truth => (value != 0).to_string(),
            Self::Word(words) => format!("'{}'", words[value as usize]),
            Self::Mixed(words) => {
                Mixed::decode(value).map_or_else(|number| number.to_string(), |place| format!("'{}'", words[place]))
            }
            Self::Name(names) => names[value as usize].clone(),
            _ => value.to_string(),
        }
    }
}
