//! The kinds of value that output keys take.

use std::{borrow::Cow, collections::BTreeMap, fmt, ops::Deref, ops::Range};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de::Error};

use crate::syntax::Word;

/// A value and its place in the analysis's text.
#[derive(Clone, Debug, Deserialize)]
#[serde(transparent)]
pub struct At<T>(toml::Spanned<T>);

impl<T> At<T> {
    pub fn bytes(&self) -> Range<usize> {
        self.0.span()
    }
}

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// The label of a case, or the name of an axis or measure.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Label {
    Text(String),
    Whole(i64),
    Decimal(f64),
    Truth(bool),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Decimal(number) => number.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
        }
    }
}

/// One name, or a list of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Labels {
    One(Label),
    Several(Vec<Label>),
}

impl Labels {
    pub fn texts(&self) -> Vec<String> {
        match self {
            Self::One(label) => vec![label.to_string()],
            Self::Several(labels) => labels.iter().map(Label::to_string).collect(),
        }
    }
}

/// Cases, by their labels alone or under the names of their axes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Cases {
    Bare(Labels),
    ByAxis(BTreeMap<String, Cases>),
}

/// A number, or a percentage in quotes such as "45%".
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Amount {
    Number(f64),
    Text(String),
}

/// Declares a choice among words, each with its usual spelling first. They match as words do anywhere.
macro_rules! choice {
    ($(#[$about:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $usual:literal $(| $other:literal)*,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$own])* $variant,)+
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let typed = Word::new(&Label::deserialize(from).map(|label| label.to_string()).unwrap_or_default());
                let is_one_of = |spellings: &[&str]| spellings.iter().any(|spelling| Word::new(spelling) == typed);
                $(if is_one_of(&[$usual $(, $other)*]) { return Ok(Self::$variant); })+
                Err(D::Error::unknown_variant("", &[$($usual),+]))
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                schema_of_words(&[$($usual),+], &[$($usual, $($other,)*)+])
            }
        }
    };
}

/// Editors offer the `usual` words, and accept `all` in any case and with any joins.
fn schema_of_words(usual: &[&str], all: &[&str]) -> Schema {
    let pattern = |c: char| match c {
        ' ' => "[ _-]+".into(),
        _ => format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()),
    };
    let patterns: Vec<String> = all.iter().map(|word| word.chars().map(pattern).collect()).collect();
    json_schema!({ "anyOf": [{ "enum": usual }, { "type": "string", "pattern": format!("^({})$", patterns.join("|")) }] })
}

choice!(
    /// How figures are written.
    Format {
        Percent = "percent" | "percentage" | "%",
        Decimal = "decimal" | "decimals" | "number",
        OneIn = "1 in N" | "one in",
    }
);

choice!(
    /// Which chance of a distribution's outcome is shown.
    #[derive(Default)]
    Show {
        #[default]
        Exactly = "exactly",
        AtLeast = "at least",
        AtMost = "at most",
    }
);

choice!(
    /// How a figure is set against the baseline.
    #[derive(Default)]
    Compare {
        #[default]
        Difference = "difference",
        Ratio = "ratio",
    }
);

choice!(
    /// The form of a chart.
    ChartKind {
        Bar = "bar" | "bars" | "histogram",
        Line = "line" | "lines",
        Heatmap = "heatmap" | "heat map",
        Stacked = "stacked",
    }
);

choice!(
    /// The colours of a chart.
    #[derive(Default)]
    Theme {
        #[default]
        Light = "light",
        Dark = "dark",
        /// Greys only.
        Print = "print",
    }
);

choice!(
    /// How figures are spaced along a chart's scale.
    #[derive(Default)]
    Scale {
        #[default]
        Linear = "linear",
        Log = "log",
    }
);

choice!(
    /// An order by size of figure.
    Sort {
        Ascending = "ascending",
        Descending = "descending",
    }
);

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
