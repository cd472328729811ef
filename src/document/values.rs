//! The kinds of value that keys of several sections take.

use super::{
    keys::{Read, ValueKind},
    tree::{Item, Toml},
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    syntax::{self, Expr, Ident, parse_name},
};

/// Declares a choice among words, or makes one of an existing enum. Each has its usual spelling first.
macro_rules! choice {
    (impl $name:ident { $($variant:ident = $($spelling:literal)|+,)+ }) => {
        impl $crate::document::Read for $name {
            const KIND: $crate::document::ValueKind = $crate::document::ValueKind::Choice(&[$(&[$($spelling),+]),+]);

            fn read(item: &$crate::document::Item, _: &str) -> $crate::diagnostic::Result<Self> {
                Ok([$(Self::$variant),+][item.choice(&[$(&[$($spelling),+]),+])?])
            }
        }
    };
    ($(#[$about:meta])* $visible:vis enum $name:ident { $($(#[$own:meta])* $variant:ident = $($spelling:literal)|+,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visible enum $name {
            $($(#[$own])* $variant,)+
        }

        $crate::document::choice!(impl $name { $($variant = $($spelling)|+,)+ });
    };
}
pub(crate) use choice;

/// A whole number from `LEAST` up.
#[derive(Clone, Copy, Debug)]
pub struct AtLeast<const LEAST: u64>(pub u64);

/// The sections under each `[[heading]]` of one name. It is no `Vec`, since that is read [by name](super::ByName).
pub type Several<T> = Box<[T]>;

impl Read for Excerpt {
    const KIND: ValueKind = ValueKind::Text;

    fn read(item: &Item, example: &str) -> Result<Self> {
        item.text(example).cloned()
    }
}

impl Read for String {
    const KIND: ValueKind = ValueKind::Text;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok(item.text(example)?.text().into())
    }
}

impl Read for bool {
    const KIND: ValueKind = ValueKind::Truth;

    fn read(item: &Item, _: &str) -> Result<Self> {
        match item.node.value {
            Toml::Truth(truth) => Ok(truth),
            _ => Err(item.expected("`true` or `false`, without quotes", "true")),
        }
    }
}

impl Read for Expr {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::Number, ValueKind::Truth]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.node.expr()
    }
}

/// A value after its key, which expressions will use as a name.
impl<T: Read> Read for (Ident, T) {
    const KIND: ValueKind = T::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok((parse_name(&item.key)?, T::read(item, example)?))
    }
}

/// A value after its key, which may be any text.
impl<T: Read> Read for (String, T) {
    const KIND: ValueKind = T::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok((item.name().into(), T::read(item, example)?))
    }
}

impl<const LEAST: u64> Read for AtLeast<LEAST> {
    const KIND: ValueKind = ValueKind::Count(LEAST);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let count = item.node.whole().map_or_else(|| syntax::count(item.node.written()), |whole| whole.try_into().ok());
        let wanted = || item.expected(&format!("a whole number from {LEAST} up"), example);
        count.filter(|&count| count >= LEAST).map(Self).ok_or_else(wanted)
    }
}

impl<T: Read> Read for Several<T> {
    const KIND: ValueKind = ValueKind::List(&T::KIND);

    fn read(item: &Item, example: &str) -> Result<Self> {
        match &item.node.value {
            Toml::List(nodes) if nodes.iter().all(|node| node.section().is_some()) => {
                let section = |node| Item { key: item.key.clone(), node, position: item.position };
                nodes.iter().map(|node| T::read(&section(node.clone()), example)).collect()
            }
            Toml::Section(_) => {
                let cause = format!("the heading `{}` takes double brackets, since there can be several", item.name());
                Err(Diagnostic::meaning(item.key.span(), cause).fix(format!("write `[[{}]]`", item.name())))
            }
            _ => Err(item.expected("a list of sections", "[{ measure = \"win\" }]")),
        }
    }
}
