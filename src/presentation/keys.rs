//! The key tables of the sections that say how results are shown.

use super::values::{Cases, ChartKind, Compare, Format, Labels, Scale, Show, Sort, StatedFigure, Theme};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{At, AtLeast, ByName, Item, Read, Several, ValueKind, keys},
};

keys! {
    /// The top-level keys that say how results are shown.
    #[derive(Clone, Debug, Default)]
    pub struct OutputKeys {
        /// A table of results. With none, each measure gets a fitting one.
        table: Option<Several<At<TableKeys>>>,
        /// A chart of results. With none, each measure gets a fitting one.
        chart: Option<Several<At<ChartKeys>>>,
        /// The number at which a measure reaches a value or matches another case.
        break_even: ByName<Named<BreakEvenKeys>>,
        /// The case of an axis that makes a measure highest or lowest.
        best_case: ByName<Named<BestCaseKeys>>,
        /// Bounds that figures must keep to, or the run fails.
        expect: Option<Several<At<ExpectKeys>>>,
        /// The words that tables and charts use for an axis, case, measure or break-even.
        labels: ByName<(String, At<String>)> = "Some words",
        /// The colours of every chart that does not choose its own.
        theme: Option<Theme>,
        /// Whether each chart's layout for phones is saved as a PNG, beside its SVG.
        narrow_png: Option<bool>,
    }
}

keys! {
    /// The keys that choose figures, which tables, charts and expectations share.
    #[derive(Clone, Debug, Default)]
    pub struct Choice {
        /// The measure or break-even to show, or a list of them.
        measure | measures: Option<At<Labels>> = ["win", "loss"],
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
        decimals: Option<At<AtLeast<0>>> = 1,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct TableKeys: "a table" {
        choice: Choice,
        /// The name of its files, without an ending.
        name: Option<At<String>>,
        /// Its heading.
        title: Option<String>,
        /// What runs down the side: axes, "measure" or "outcome".
        rows: Option<At<Labels>> = "level",
        /// What runs across the top: axes, "measure" or "outcome".
        columns: Option<At<Labels>> = "level",
        /// Orders the rows by their figures.
        sort: Option<Sort>,
        /// Whether each estimate is followed by its 95% interval.
        intervals: Option<bool>,
        /// A CSV file of the table as it was printed; the cells that differ are reported.
        published: Option<At<String>>,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct ChartKeys: "a chart" {
        choice: Choice,
        /// The name of its files, without an ending.
        name: Option<At<String>>,
        /// Its form.
        kind: Option<At<ChartKind>>,
        /// What the categories, or the run of a line, stand for: an axis, "measure" or "outcome".
        x: Option<At<Labels>> = "level",
        /// What the colours stand for, or the rows of a heat map.
        series | y: Option<At<Labels>> = "level",
        /// Draws a small chart for each case of this.
        panels: Option<At<Labels>> = "level",
        wording: Wording,
        /// Whether figures are printed on the chart, where there is room.
        value_labels: Option<bool>,
        /// Whether bars run from left to right.
        horizontal: Option<bool>,
        /// Orders the categories by their figures.
        sort: Option<Sort>,
        /// The lowest and highest figure that the scale must reach.
        range: Option<At<[StatedFigure; 2]>> = [0, "100%"],
        /// A figure to mark with a line, such as "50%".
        reference: Option<At<StatedFigure>>,
        /// How the figures of lines, dots or a scatter are spaced.
        scale: Option<At<Scale>>,
        /// Whether lines hold each figure until the next case.
        steps: Option<At<bool>>,
        /// The cases that stand out, such as { level = "4..6" }; the rest are muted.
        highlight: Option<At<Cases>>,
        /// Words to put on a point.
        note | notes: Option<Several<At<NoteKeys>>>,
        /// The series of each colour, such as { blue = ["Sword", "Magic sword"] }. Several get shades of it.
        colours | colors: Option<At<ColourKeys>>,
        /// Whether a break-even or a best that lies along the chart is marked.
        marks: Option<bool>,
        /// What runs along the foot of a scatter: a measure, an axis of numbers, or a column of an axis's table.
        against: Option<At<String>> = "hit_dice",
        /// How the figures along the foot of a scatter are spaced.
        x_scale: Option<At<Scale>>,
        /// Whether a scatter has the line on which its two figures are equal.
        diagonal: Option<At<bool>>,
        /// Width and height as displayed; the PNG has twice as many pixels each way.
        size: Option<At<[u32; 2]>>,
        /// Its colours.
        theme: Option<Theme>,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct NoteKeys: "a note" {
        /// The point that it is about, such as { level = 4 }.
        at: At<Cases> = "Troll",
        /// Its words.
        text: At<String>,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct ColourKeys: "`colours`" {
        /// The series that are blue.
        blue: Option<At<Cases>>,
        /// The series that are orange.
        orange: Option<At<Cases>>,
        /// The series that are green.
        green: Option<At<Cases>>,
        /// The series that are pink.
        pink: Option<At<Cases>>,
        /// The series that are sky blue.
        sky: Option<At<Cases>>,
        /// The series that are red.
        red: Option<At<Cases>>,
        /// The series that are purple.
        purple: Option<At<Cases>>,
        /// The series that are grey.
        grey | gray: Option<At<Cases>>,
        /// The series that are yellow.
        yellow: Option<At<Cases>>,
    }
}

keys! {
    /// A chart's texts, where the analysis gives them.
    #[derive(Clone, Debug, Default)]
    pub struct Wording {
        /// The headline.
        title: Option<String>,
        /// The line under the headline.
        subtitle: Option<String>,
        /// The note at the foot, for source and method.
        caption: Option<String>,
        /// The words for what `x` stands for.
        x_label: Option<String>,
        /// The words for the figures, or for the rows of a heat map.
        y_label: Option<String>,
        /// What the chart shows, for readers who cannot see it.
        alt: Option<String>,
        /// The words for the line at `reference`, or for the diagonal.
        reference_label: Option<At<String>>,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct ExpectKeys: "an expectation" {
        choice: Choice,
        /// What is expected, in your own words.
        name | title: Option<String>,
        /// The lowest and highest figure allowed.
        between: Option<At<[StatedFigure; 2]>> = ["45%", "55%"],
        /// The lowest figure allowed.
        at_least: Option<At<StatedFigure>>,
        /// The highest figure allowed.
        at_most: Option<At<StatedFigure>>,
        /// The figure itself, to as many decimals as are written.
        equals: Option<At<StatedFigure>>,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct BreakEvenKeys: "a break-even" {
        /// The measure to follow.
        measure: Option<At<Labels>> = "win",
        /// The axis of numbers to follow it along; with `between`, any name or attribute.
        along: At<Excerpt> = "level",
        /// The lowest and highest number to search between. From one such as "1/8", the steps are 1/8, 1/7 and so on to 1, 2, 3.
        between: Option<At<[StatedFigure; 2]>> = [1, 100],
        /// The smallest step of a search. It is 1 if neither bound has a decimal point.
        step: Option<At<StatedFigure>> = 0.1,
        /// A search stops once its 95% interval is within this much of the answer, or this percentage.
        within: Option<At<StatedFigure>> = 0.1,
        /// The figure that it is to reach.
        reaches: Option<At<StatedFigure>>,
        /// The case that it is to match.
        matches: Option<At<Cases>>,
        /// An axis of numbers, by whose case each answer is multiplied.
        times: Option<At<String>> = "level",
        /// An axis over whose cases the answers are averaged.
        mean_over: Option<At<String>> = "level",
        /// The same, by the harmonic mean, which a few large answers do not sway.
        harmonic_mean_over: Option<At<String>> = "level",
        /// The cases to keep, such as { level = 3 }.
        only: Option<At<Cases>>,
    }
}

keys! {
    #[derive(Clone, Debug)]
    pub struct BestCaseKeys: "a best case" {
        /// The axis whose cases are compared.
        along: At<String> = "weapon",
        /// The measure to make as high as it can be.
        highest: Option<At<Labels>> = "win",
        /// The measure to make as low as it can be.
        lowest: Option<At<Labels>> = "rounds",
        /// The cases to keep, such as { level = 3 }.
        only: Option<At<Cases>>,
    }
}

/// The keys of a section of which an analysis may have several, each with a name.
pub trait NamedSection: Read {
    const NOUN: &str;
    const HEADING: &str;
}

impl NamedSection for BreakEvenKeys {
    const NOUN: &str = "break-even";
    const HEADING: &str = "[break_even.even]";
}

impl NamedSection for BestCaseKeys {
    const NOUN: &str = "best case";
    const HEADING: &str = "[best_case.best_weapon]";
}

#[derive(Clone, Debug)]
pub struct Named<T>(pub String, pub At<T>);

impl<T: NamedSection> Read for Named<T> {
    const KIND: ValueKind = T::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        if item.node.section().is_none() {
            let cause = format!("each {} is a section with a name of its own", T::NOUN);
            return Err(
                Diagnostic::meaning(item.key.span(), cause).fix(format!("write a heading like `{}`", T::HEADING))
            );
        }
        Ok(Self(item.name().into(), At::read(item, example)?))
    }
}
