//! What is to be shown, with every name resolved.

use super::{ChartKind, Compare, Format, Scale, Search, Show, Sort, Theme, Written, keys::Wording};
use crate::{diagnostic::Span, results::Member};

/// Everything that is to be shown, checked against the axes and measures.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) axis_titles: Vec<String>,
    /// For each axis, the words shown for each case.
    pub(crate) case_titles: Vec<Vec<String>>,
    /// The analysis's measures in order, its break-evens, its best cases, and last `unfinished` if that has joined them.
    pub(crate) subjects: Vec<Subject>,
    pub(crate) tables: Vec<TablePlan>,
    pub(crate) charts: Vec<ChartPlan>,
    /// How many more charts there would be, unasked, but for the limit.
    pub(crate) undrawn: usize,
    pub(crate) expectations: Vec<Expectation>,
}

impl Plan {
    /// The first of these subjects, if they are several parts of one measure and so differ only in their member.
    pub(crate) fn by_member(&self, subjects: &[usize]) -> Option<&MemberPart> {
        let [first, others @ ..] = subjects else { return None };
        let is_whole = !others.is_empty() && others.iter().all(|&other| self.are_of_one_measure(*first, other));
        self.subjects[*first].part.as_ref().filter(|_| is_whole)
    }

    pub(crate) fn are_of_one_measure(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|subject| self.subjects[subject].part.as_ref());
        one.zip(other).is_some_and(|(one, other)| one.member.measure == other.member.measure)
    }

    /// The words for what a break-even runs along.
    pub(crate) fn title_of<'a>(&'a self, along: &'a Along) -> &'a str {
        match along {
            Along::Axis(axis) => &self.axis_titles[*axis],
            Along::Name { title, .. } => title,
        }
    }

    /// Every figure of a break-even or best case; `None` for a measure.
    pub(crate) fn found_view(&self, subject: usize) -> Option<View> {
        Some(View { subjects: vec![subject], cases: self.subjects[subject].found_for()?.clone(), ..View::default() })
    }

    /// The figures that each table, chart and expectation chooses.
    pub(crate) fn views(&self) -> impl Iterator<Item = &View> {
        let tables = self.tables.iter().map(|table| &table.view);
        let against = self.charts.iter().filter_map(|chart| match &chart.against.as_ref()?.source {
            AgainstSource::Figures(view) => Some(view),
            AgainstSource::Numbers(..) => None,
        });
        let charts = self.charts.iter().map(|chart| &chart.view).chain(against);
        tables.chain(charts).chain(self.expectations.iter().map(|it| &it.view))
    }
}

/// Something that has figures: a measure, a break-even or a best case.
#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    /// Its words in a heading or legend.
    pub title: String,
    /// Its words along a scale, such as "Average damage".
    pub quantity: String,
    pub nature: Nature,
    /// The place among the results' measures of the one that it is, or follows.
    pub measure: usize,
    pub part: Option<MemberPart>,
}

/// How a subject reads beside the other parts of a measure that is asked of each member.
#[derive(Clone, Debug)]
pub struct MemberPart {
    pub member: Member,
    /// The words for its combatant.
    pub label: String,
    /// The title and quantity of the whole measure.
    pub title: String,
    pub quantity: String,
}

#[derive(Clone, Debug)]
pub enum Nature {
    Chance,
    Number,
    Distribution,
    BreakEven(Box<BreakEven>),
    BestCase(BestCase),
}

impl Subject {
    pub fn is_chance(&self) -> bool {
        matches!(self.nature, Nature::Chance | Nature::Distribution)
    }

    pub fn is_distribution(&self) -> bool {
        matches!(self.nature, Nature::Distribution)
    }

    pub fn break_even(&self) -> Option<&BreakEven> {
        match &self.nature {
            Nature::BreakEven(break_even) => Some(break_even),
            _ => None,
        }
    }

    pub fn best_case(&self) -> Option<&BestCase> {
        match &self.nature {
            Nature::BestCase(best) => Some(best),
            _ => None,
        }
    }

    /// If it is a place along something, as break-evens and best cases are: the cases of each axis that it is found for.
    pub fn found_for(&self) -> Option<&Vec<Vec<usize>>> {
        self.break_even().map(|it| &it.cases).or(self.best_case().map(|it| &it.cases))
    }

    pub fn is_measure(&self) -> bool {
        self.found_for().is_none()
    }

    /// Whether it is a best case along an axis that is not of numbers.
    pub fn is_word(&self) -> bool {
        self.best_case().is_some_and(|best| best.numbers.is_none())
    }
}

#[derive(Clone, Debug)]
pub struct BreakEven {
    pub measure: usize,
    pub along: Along,
    /// The listed cases of `along` with their values, ascending.
    pub steps: Vec<(usize, f64)>,
    /// Whether that axis has only whole numbers.
    pub is_whole: bool,
    /// Set if it is searched for between bounds, whatever cases are listed.
    pub search: Option<Search>,
    /// The cases of each axis that it is shown for; none for `along`, or for one that it is a `mean` over.
    pub cases: Vec<Vec<usize>>,
    pub target: Goal,
    /// The axis by whose case each answer is multiplied, and the value of each of its cases.
    pub times: Option<(usize, Vec<f64>)>,
    pub mean: Option<Mean>,
}

/// How a break-even's answers for some `cases` of an axis are made into one.
#[derive(Clone, Debug)]
pub struct Mean {
    pub axis: usize,
    pub cases: Vec<usize>,
    pub is_harmonic: bool,
}

impl BreakEven {
    /// The lowest and highest number at which it is looked for.
    pub fn ends(&self) -> [f64; 2] {
        let listed = || [self.steps[0].1, self.steps[self.steps.len() - 1].1];
        self.search.as_ref().map_or_else(listed, |search| search.steps.ends())
    }
}

/// What a break-even varies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Along {
    Axis(usize),
    /// A name or attribute that no axis varies, as `along` spells it.
    Name {
        name: String,
        title: String,
    },
}

impl Along {
    pub fn axis(&self) -> Option<usize> {
        if let Self::Axis(axis) = self { Some(*axis) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct BestCase {
    pub along: usize,
    /// The cases of that axis that are compared.
    pub candidates: Vec<usize>,
    /// The value of each of the axis's cases, if they are all numbers.
    pub numbers: Option<Vec<f64>>,
    pub is_highest: bool,
    /// The cases of each axis that it is shown for; none for `along`.
    pub cases: Vec<Vec<usize>>,
}

#[derive(Clone, Debug)]
pub enum Goal {
    Figure(Written),
    Match(Pin),
}

/// A way from any figure to another: the same, but for these cases and perhaps this subject.
#[derive(Clone, Debug, Default)]
pub struct Pin {
    /// An axis and its case.
    pub cases: Vec<(usize, usize)>,
    pub subject: Option<usize>,
}

/// One of the ways in which figures differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Axis(usize),
    Measure,
    Outcome,
}

/// A choice of figures, and how they are written.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub subjects: Vec<usize>,
    /// The cases kept of each axis; none for the axis that a break-even or best case runs along.
    pub cases: Vec<Vec<usize>>,
    /// The outcomes kept, which can be checked only against results.
    pub outcomes: Option<(Vec<String>, Span)>,
    /// `Some` if the subjects are distributions.
    pub show: Option<Show>,
    pub baseline: Option<(Pin, Compare)>,
    pub format: Option<Format>,
    pub decimals: Option<usize>,
}

impl View {
    /// Each of its dimensions: axes, then measure, then outcome.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let axes = (0..self.cases.len()).filter(|&axis| !self.cases[axis].is_empty()).map(Dimension::Axis);
        axes.chain([Dimension::Measure]).chain(self.show.map(|_| Dimension::Outcome)).collect()
    }

    /// The cases or subjects kept of a dimension; none for outcomes.
    pub fn kept(&self, dimension: Dimension) -> &[usize] {
        match dimension {
            Dimension::Axis(axis) => &self.cases[axis],
            Dimension::Measure => &self.subjects,
            Dimension::Outcome => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct TablePlan {
    pub name: String,
    pub title: Option<String>,
    pub view: View,
    /// With `columns`, every dimension that has more than one case.
    pub rows: Vec<Dimension>,
    pub columns: Vec<Dimension>,
    pub sort: Option<Sort>,
    pub intervals: bool,
    pub published: Option<Published>,
}

/// A printed table, matched to a table's rows and columns.
#[derive(Clone, Debug)]
pub struct Published {
    pub figures: Vec<PrintedFigure>,
    /// The printed labels and figures that match nothing.
    pub skipped: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct PrintedFigure {
    /// Its place on each of the table's `rows` and `columns`.
    pub place: Vec<(Dimension, PrintedLabel)>,
    pub text: String,
    pub written: Written,
}

#[derive(Clone, Debug)]
pub enum PrintedLabel {
    /// A place among the cases or subjects that the view keeps.
    Kept(usize),
    Outcome(String),
}

/// A chart. What is left open here is settled once the figures are known.
#[derive(Clone, Debug)]
pub struct ChartPlan {
    pub name: String,
    pub view: View,
    pub kind: Option<ChartKind>,
    pub x: Vec<Dimension>,
    pub series: Vec<Dimension>,
    pub panels: Vec<Dimension>,
    pub wording: Wording,
    pub look: Look,
    pub emphasis: Emphasis,
    /// `Some` for a scatter.
    pub against: Option<Against>,
}

/// What a chart draws the eye to.
#[derive(Clone, Debug, Default)]
pub struct Emphasis {
    pub highlight: Option<Selection>,
    pub notes: Vec<(Selection, String)>,
    pub colours: Vec<(Hue, Selection)>,
    pub is_unmarked: bool,
}

/// The figures of a view that have one of these cases on each of these dimensions.
#[derive(Clone, Debug)]
pub struct Selection {
    /// Places among the cases or subjects that the view keeps.
    pub places: Vec<(Dimension, Vec<usize>)>,
    /// Labels or ranges, which can be checked only against results; empty for all.
    pub outcomes: Vec<String>,
    pub span: Span,
}

/// A colour by its name. Each theme has its own version of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Blue,
    Orange,
    Green,
    Pink,
    Sky,
    Red,
    Purple,
    Grey,
    Yellow,
}

/// What runs along the foot of a scatter.
#[derive(Clone, Debug)]
pub struct Against {
    pub title: String,
    pub source: AgainstSource,
    pub scale: Scale,
    pub has_diagonal: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum AgainstSource {
    Figures(View),
    /// An axis, and the number that goes with each of its cases.
    Numbers(usize, Vec<Option<f64>>),
}

/// A column of the table whose rows are the cases of an axis.
#[derive(Clone, Debug)]
pub struct CaseColumn {
    pub axis: usize,
    pub header: String,
    /// For each case, if it has a number there.
    pub numbers: Vec<Option<f64>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    pub value_labels: Option<bool>,
    pub horizontal: Option<bool>,
    pub sort: Option<Sort>,
    /// For scales of other figures, and for those of chances.
    pub landmarks: [Landmarks; 2],
    pub scale: Scale,
    pub size: Option<[u32; 2]>,
    pub theme: Theme,
    pub steps: Option<bool>,
    pub has_narrow_png: bool,
}

/// The figures that a chart's keys put on a scale.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landmarks {
    pub range: Option<[f64; 2]>,
    pub reference: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub name: Option<String>,
    pub view: View,
    pub bounds: Allowed,
    /// The bounds in words, such as "between 45% and 55%".
    pub wanted: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Allowed {
    Between(f64, f64),
    Equal(Written),
    /// The case that a best case must be.
    Case(usize),
}
