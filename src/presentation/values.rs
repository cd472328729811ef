//! The kinds of value that output keys take.

use super::Written;
use crate::{
    arrange::Arrange,
    diagnostic::Result,
    document::{Item, Node, Read, ValueKind, choice},
    syntax::Expr,
};

/// The label of a case or the name of an axis or measure, or a list of them.
#[derive(Clone, Debug)]
pub struct Labels(pub Vec<String>);

/// Labels, each set after the name of its axis if that is given.
#[derive(Clone, Debug)]
pub struct Cases(pub Vec<(String, Labels)>);

/// A number, or a percentage in quotes such as "45%".
#[derive(Clone, Debug)]
pub struct StatedFigure {
    pub text: String,
    /// `None` if the text is no figure.
    pub written: Option<Written>,
    /// Whether it was typed with a decimal point, as `1.0` is.
    pub has_point: bool,
}

impl Labels {
    fn of(node: &Node) -> Option<Self> {
        let label = |node: &Node| node.whole().map_or_else(|| node.written().into(), |whole| whole.to_string());
        node.one_or_more().iter().map(|node| node.is_value().then(|| label(node))).collect::<Option<_>>().map(Self)
    }
}

impl Read for Labels {
    const KIND: ValueKind = ValueKind::AnyOf(&[Expr::KIND, ValueKind::List(&Expr::KIND)]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        Self::of(&item.node).ok_or_else(|| item.expected("a name in quotes, or a list of them", example))
    }
}

impl Cases {
    /// Rejoins dotted axis names, which TOML reads as sections within sections.
    fn add(&mut self, path: &[&str], node: &Node) -> Option<()> {
        let Some(items) = node.section() else { return Labels::of(node).map(|it| self.0.push((path.join("."), it))) };
        let mut items = Vec::from_iter(items);
        items.arrange_by_key(|item| item.name());
        items.iter().try_for_each(|item| self.add(&[path, &[item.name()]].concat(), &item.node))
    }
}

impl Read for Cases {
    const KIND: ValueKind = ValueKind::Nested("cases", &Labels::KIND);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let mut cases = Self(Vec::new());
        let wanted = || item.expected("a case's label in quotes, or an axis and its case", "{ level = 3 }");
        cases.add(&[], &item.node).map(|()| cases).ok_or_else(wanted)
    }
}

impl StatedFigure {
    fn of(node: &Node) -> Option<Self> {
        let has_point = node.written().contains('.');
        if let Some(text) = node.text() {
            let written = Written::parse(text.text()).filter(|it| !matches!(it, Written::Under(_) | Written::Over(_)));
            return Some(Self { text: text.text().into(), written, has_point });
        }
        let number = node.whole().map(|whole| whole as f64).or_else(|| node.written().replace('_', "").parse().ok())?;
        Some(Self {
            text: number.to_string(),
            written: number.is_finite().then_some(Written::Unrounded(number)),
            has_point,
        })
    }
}

impl Read for StatedFigure {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Number, ValueKind::Text]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        Self::of(&item.node).ok_or_else(|| item.expected("a number, or a percentage in quotes", "\"50%\""))
    }
}

fn pair<T>(item: &Item, part: impl Fn(&Node) -> Option<T>) -> Option<[T; 2]> {
    let [first, second] = item.node.one_or_more() else { return None };
    Some([part(first)?, part(second)?])
}

impl Read for [StatedFigure; 2] {
    const KIND: ValueKind = ValueKind::Pair(&StatedFigure::KIND);

    fn read(item: &Item, example: &str) -> Result<Self> {
        pair(item, StatedFigure::of).ok_or_else(|| item.expected("a lowest and a highest figure", example))
    }
}

impl Read for [u32; 2] {
    const KIND: ValueKind = ValueKind::Pair(&ValueKind::Number);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let pixels = |node: &Node| node.whole()?.try_into().ok();
        pair(item, pixels).ok_or_else(|| item.expected("a width and a height in pixels", "[720, 440]"))
    }
}

choice!(
    /// How figures are written.
    pub enum Format {
        Percent = "percent" | "percentage" | "%",
        Decimal = "decimal" | "decimals" | "number",
        OneIn = "1 in N" | "one in",
        Fraction = "fraction" | "fractions",
    }
);

choice!(
    /// Which chance of a distribution's outcome is shown.
    #[derive(Default)]
    pub enum Show {
        #[default]
        Exactly = "exactly",
        AtLeast = "at least",
        AtMost = "at most",
    }
);

choice!(
    /// How a figure is set against the baseline.
    #[derive(Default)]
    pub enum Compare {
        #[default]
        Difference = "difference",
        Ratio = "ratio",
    }
);

choice!(
    /// The form of a chart.
    pub enum ChartKind {
        Bar = "bar" | "bars" | "histogram",
        Line = "line" | "lines",
        Heatmap = "heatmap" | "heat map",
        Stacked = "stacked",
        Dots = "dots" | "dot" | "dot plot",
        /// Dots, from the highest figure down.
        Ranked = "ranked",
        Scatter = "scatter" | "scatter plot",
    }
);

choice!(
    /// The colours of a chart.
    #[derive(Default)]
    pub enum Theme {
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
    pub enum Scale {
        #[default]
        Linear = "linear",
        Log = "log",
    }
);

choice!(
    /// An order by size of figure.
    pub enum Sort {
        Ascending = "ascending",
        Descending = "descending",
    }
);
