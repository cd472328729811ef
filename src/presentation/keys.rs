//! The output keys of an analysis, as written. Their comments are the help that editors show.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{Amount, At, Cases, ChartKind, Compare, Format, Labels, Scale, Show, Sort, Theme};

/// The top-level keys that say how results are shown.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Keys {
    /// A table of results. With none, each measure gets a fitting one.
    pub(super) table: Option<Vec<At<TableKeys>>>,
    /// A chart of results. With none, each measure gets a fitting one.
    pub(super) chart: Option<Vec<At<ChartKeys>>>,
    /// Where along a numeric axis a measure reaches a value or matches another case.
    #[serde(default)]
    pub(super) break_even: BTreeMap<String, At<BreakEvenKeys>>,
    /// Bounds that figures must keep to, or the run fails.
    #[serde(default)]
    pub(super) expect: Vec<At<ExpectKeys>>,
    /// The words that tables and charts use for an axis, case, measure or break-even.
    #[serde(default)]
    pub(super) labels: BTreeMap<String, At<String>>,
    /// The colours of every chart that does not choose its own.
    pub(super) theme: Option<Theme>,
}

impl Keys {
    /// The name of each.
    pub const NAMES: [&str; 6] = ["table", "chart", "break_even", "expect", "labels", "theme"];
}

/// The keys that choose figures, which tables, charts and expectations share.
#[derive(Clone, Copy, Default)]
pub struct Choice<'a> {
    pub measure: Option<&'a At<Labels>>,
    pub only: Option<&'a At<Cases>>,
    pub show: Option<&'a At<Show>>,
    pub baseline: Option<&'a At<Cases>>,
    pub compare: Option<&'a At<Compare>>,
    pub format: Option<&'a At<Format>>,
    pub decimals: Option<&'a At<u8>>,
}

/// Declares a section that has the keys of [`Choice`] and its own. `serde(flatten)` would lose their spans.
macro_rules! section {
    ($name:ident { $($own:tt)* }) => {
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The measure or break-even to show, or a list of them.
            #[serde(alias = "measures")]
            measure: Option<At<Labels>>,
            /// The cases to keep, such as { level = 3 }.
            only: Option<At<Cases>>,
            /// For a distribution: the chance of exactly, at least or at most each outcome.
            show: Option<At<Show>>,
            /// The case that the others are set against.
            baseline: Option<At<Cases>>,
            /// Whether to give the difference from the baseline, or the ratio to it.
            compare: Option<At<Compare>>,
            /// How figures are written.
            format: Option<At<Format>>,
            /// Digits after the decimal point.
            decimals: Option<At<u8>>,
            $($own)*
        }

        impl $name {
            pub fn choice(&self) -> Choice<'_> {
                Choice {
                    measure: self.measure.as_ref(),
                    only: self.only.as_ref(),
                    show: self.show.as_ref(),
                    baseline: self.baseline.as_ref(),
                    compare: self.compare.as_ref(),
                    format: self.format.as_ref(),
                    decimals: self.decimals.as_ref(),
                }
            }
        }
    };
}

section!(TableKeys {
    /// The name of its files, without an ending.
    pub name: Option<At<String>>,
    /// Its heading.
    pub title: Option<String>,
    /// What runs down the side: axes, "measure" or "outcome".
    pub rows: Option<At<Labels>>,
    /// What runs across the top: axes, "measure" or "outcome".
    pub columns: Option<At<Labels>>,
    /// Orders the rows by their figures.
    pub sort: Option<Sort>,
    /// Whether each estimate is followed by its 95% interval.
    pub intervals: Option<bool>,
    /// A CSV file of the table as it was printed; the cells that differ are reported.
    pub published: Option<At<String>>,
});

section!(ChartKeys {
    /// The name of its files, without an ending.
    pub name: Option<At<String>>,
    /// Its form.
    pub kind: Option<At<ChartKind>>,
    /// What the categories, or the run of a line, stand for: an axis, "measure" or "outcome".
    pub x: Option<At<Labels>>,
    /// What the colours stand for, or the rows of a heat map.
    #[serde(alias = "y")]
    pub series: Option<At<Labels>>,
    /// Draws a small chart for each case of this.
    pub panels: Option<At<Labels>>,
    /// The headline.
    pub title: Option<String>,
    /// The line under the headline.
    pub subtitle: Option<String>,
    /// The note at the foot, for source and method.
    pub caption: Option<String>,
    /// The words for what `x` stands for.
    pub x_label: Option<String>,
    /// The words for the figures, or for the rows of a heat map.
    pub y_label: Option<String>,
    /// What the chart shows, for readers who cannot see it.
    pub alt: Option<String>,
    /// Whether figures are printed on the chart, where there is room.
    pub value_labels: Option<bool>,
    /// Whether bars run from left to right.
    pub horizontal: Option<bool>,
    /// Orders the categories by their figures.
    pub sort: Option<Sort>,
    /// The lowest and highest figure that the scale must reach.
    pub range: Option<At<[Amount; 2]>>,
    /// A figure to mark with a line, such as "50%".
    pub reference: Option<At<Amount>>,
    /// The words for that line.
    pub reference_label: Option<At<String>>,
    /// How a line chart's figures are spaced.
    pub scale: Option<At<Scale>>,
    /// Width and height as displayed; the PNG has twice as many pixels each way.
    pub size: Option<At<[u32; 2]>>,
    /// Its colours.
    pub theme: Option<Theme>,
});

section!(ExpectKeys {
    /// What is expected, in your own words.
    #[serde(alias = "title")]
    pub name: Option<String>,
    /// The lowest and highest figure allowed.
    pub between: Option<At<[Amount; 2]>>,
    /// The lowest figure allowed.
    pub at_least: Option<At<Amount>>,
    /// The highest figure allowed.
    pub at_most: Option<At<Amount>>,
    /// The figure itself, to as many decimals as are written.
    pub equals: Option<At<Amount>>,
});

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BreakEvenKeys {
    /// The measure to follow.
    pub measure: Option<At<Labels>>,
    /// The axis of numbers to follow it along.
    pub along: At<String>,
    /// The figure that it is to reach.
    pub reaches: Option<At<Amount>>,
    /// The case that it is to match.
    pub matches: Option<At<Cases>>,
    /// The cases to keep, such as { level = 3 }.
    pub only: Option<At<Cases>>,
}
