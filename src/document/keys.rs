//! Key tables: for each section its keys, with the kind of value, an example and the help of each.

use std::ops::Deref;

use super::tree::{Item, Node, Toml};
use crate::diagnostic::{Diagnostic, Result, Span};

/// Declares a section as a struct with a field for each key.
///
/// ```text
/// keys! {
///     struct RepeatKeys: "[repeat]" {
///         /// The help that editors show.
///         limit | other_spelling: Option<AtLeast<0>> = 100,
///     }
/// }
/// ```
///
/// The text after the name is what messages call the section, and the value after `=` is their example. A field's type
/// is a [`KeyType`]. A key that is a Rust keyword is written `filter as "where"`.
macro_rules! keys {
    ($(#[$about:meta])* $visible:vis struct $name:ident $(: $place:literal)? {
        $($(#[doc = $help:literal])* $key:ident $(as $spelling:literal)? $(| $alias:ident)?: $type:ty $(= $example:tt)?,)+
    }) => {
        $(#[$about])*
        $visible struct $name {
            $($(#[doc = $help])* pub $key: $type,)+
        }

        impl $crate::document::Section for $name {
            $(const PLACE: &'static str = $place;)?
            // `[given, default][0]` picks the default where the macro has nothing to put first.
            const KEYS: &'static [$crate::document::KeyRow] = &[$($crate::document::KeyRow {
                spellings: &[[$($spelling,)? stringify!($key)][0] $(, stringify!($alias))?],
                help: concat!($($help),*),
                example: [$(stringify!($example),)? "\"...\""][0],
                kind: &<$type as $crate::document::KeyType>::KIND,
                presence: <$type as $crate::document::KeyType>::PRESENCE,
            }),+];

            fn pick(section: &$crate::document::Node) -> $crate::diagnostic::Result<Self> {
                let [$($key),+] = Self::KEYS else { unreachable!("each field has a row") };
                Ok(Self { $($key: $crate::document::KeyType::take(section, $key)?),+ })
            }
        }
    };
}
pub(crate) use keys;

/// One row of a key table.
pub struct KeyRow {
    /// The usual one first.
    pub spellings: &'static [&'static str],
    pub help: &'static str,
    pub example: &'static str,
    pub kind: &'static ValueKind,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Optional,
    Required,
    /// The row is no key, but stands for all those of another table.
    Shared,
}

/// What a key takes.
pub enum ValueKind {
    Text,
    Truth,
    Number,
    /// A whole number from this up.
    Count(u64),
    /// The spellings of each choice, the usual one first.
    Choice(&'static [&'static [&'static str]]),
    /// Any text, of which editors offer these.
    Suggested(fn() -> Vec<&'static str>),
    AnyOf(&'static [Self]),
    List(&'static Self),
    Pair(&'static Self),
    /// A section whose keys are the user's own.
    ByName(&'static Self),
    /// The same, where `key.name` may also be written in one pair of quotes.
    Dotted(&'static Self),
    /// A value of this kind within any depth of sections. The text tells such kinds apart.
    Nested(&'static str, &'static Self),
    /// A section with these keys, and what any others take.
    Section(&'static [KeyRow], Option<&'static Self>),
}

/// A type that the value of a key is read as.
pub trait Read: Sized {
    const KIND: ValueKind;

    /// `example` is a value to show if this one is of the wrong kind.
    fn read(item: &Item, example: &str) -> Result<Self>;
}

/// A key table. See [`keys!`].
pub trait Section: Sized {
    const PLACE: &'static str = "this section";
    const KEYS: &'static [KeyRow];

    /// Reads its keys, and leaves any others.
    fn pick(section: &Node) -> Result<Self>;

    /// Reads its keys, and refuses any others.
    fn whole(section: &Node) -> Result<Self> {
        Self::others(section).next().map_or_else(|| Self::pick(section), |item| Err(Self::unknown(item)))
    }

    /// The usual spelling of each key.
    fn names<'a>() -> impl Iterator<Item = &'a str> {
        KeyRow::flattened(Self::KEYS).into_iter().map(|key| key.spellings[0])
    }

    fn others(section: &Node) -> impl Iterator<Item = &Item> {
        let keys = KeyRow::flattened(Self::KEYS);
        section.items().iter().filter(move |item| !keys.iter().any(|key| key.spellings.contains(&item.name())))
    }

    fn unknown(item: &Item) -> Diagnostic {
        let fault = Diagnostic::meaning(item.key.span(), format!("`{}` is not a key of {}", item.name(), Self::PLACE));
        fault.offer(item.name(), "the keys are", Self::names())
    }
}

/// The type of a row: `Option` for a key that may be left out, [`At`] for one that may not, [`ByName`] for a section
/// that is then empty, or another key table to share its keys.
pub trait KeyType: Sized {
    const KIND: ValueKind;
    const PRESENCE: Presence = Presence::Optional;

    fn take(section: &Node, key: &KeyRow) -> Result<Self>;
}

/// What each key of a section gives, where the keys are the user's own.
pub type ByName<T> = Vec<T>;

/// A value, and where it and its key are written.
#[derive(Clone, Debug)]
pub struct At<T> {
    pub value: T,
    pub key: Span,
    pub span: Span,
}

impl KeyRow {
    /// The keys of a table, with those that it shares.
    pub fn flattened(rows: &'static [Self]) -> Vec<&'static Self> {
        let keys = |row: &'static Self| match (row.presence, row.kind) {
            (Presence::Shared, ValueKind::Section(rows, _)) => Self::flattened(rows),
            _ => vec![row],
        };
        rows.iter().flat_map(keys).collect()
    }
}

impl<T: Read> KeyType for Option<T> {
    const KIND: ValueKind = T::KIND;

    fn take(section: &Node, key: &KeyRow) -> Result<Self> {
        let mut found = section.items().iter().filter(|item| key.spellings.contains(&item.name())).peekable();
        let Some(first) = found.next() else { return Ok(None) };
        if found.peek().is_none() {
            return T::read(first, key.example).map(Some);
        }
        // Keys that were split at their dots are parts of one section.
        let mut joined = first.clone();
        for other in found {
            let (Toml::Section(items), Some(more), true) =
                (&mut joined.node.value, other.node.section(), other.name() == first.name())
            else {
                let fault = Diagnostic::meaning(other.key.span(), format!("`{}` is given twice", key.spellings[0]));
                return Err(fault.labelled(first.key.span(), "first here").fix("keep one of them"));
            };
            items.extend_from_slice(more);
        }
        T::read(&joined, key.example).map(Some)
    }
}

impl<T: Read> KeyType for At<T> {
    const KIND: ValueKind = T::KIND;
    const PRESENCE: Presence = Presence::Required;

    fn take(section: &Node, key: &KeyRow) -> Result<Self> {
        let name = key.spellings[0];
        <Option<Self> as KeyType>::take(section, key)?.ok_or_else(|| {
            Diagnostic::meaning(&section.span, format!("this section needs `{name}`"))
                .fix(format!("add a line like `{name} = {}`", key.example))
        })
    }
}

impl<T: Read> KeyType for ByName<T> {
    const KIND: ValueKind = <Self as Read>::KIND;

    fn take(section: &Node, key: &KeyRow) -> Result<Self> {
        <Option<Self> as KeyType>::take(section, key).map(Option::unwrap_or_default)
    }
}

impl<S: Section> KeyType for S {
    const KIND: ValueKind = <S as Read>::KIND;
    const PRESENCE: Presence = Presence::Shared;

    fn take(section: &Node, _: &KeyRow) -> Result<Self> {
        S::pick(section)
    }
}

impl<S: Section> Read for S {
    const KIND: ValueKind = ValueKind::Section(S::KEYS, None);

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.section()?;
        S::whole(&item.node)
    }
}

impl<T: Read> Read for ByName<T> {
    const KIND: ValueKind = ValueKind::ByName(&T::KIND);

    fn read(item: &Item, example: &str) -> Result<Self> {
        item.section()?.iter().map(|item| T::read(item, example)).collect()
    }
}

impl<T: Read> Read for At<T> {
    const KIND: ValueKind = T::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok(Self { value: T::read(item, example)?, key: item.key.span().clone(), span: item.node.span.clone() })
    }
}

impl<T> At<T> {
    pub fn fault(&self, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::meaning(&self.span, cause)
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
