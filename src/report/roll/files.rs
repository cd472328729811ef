//! Rolls as CSV, and as a chart.

use super::{
    axes, by_expression,
    figures::{SHOWS, chance_of},
};
use crate::{
    derived::{Amount, Figures},
    diagnostic::{Diagnostic, Kind, Result},
    presentation::{Plan, Show, Theme},
    report::{
        About, Csv,
        chart::{self, Drawing},
        grid::Outcomes,
        number,
    },
    results::{Axis, FIGURE, Outline, Results, Roll},
};

/// Every outcome of every roll. Each axis has a column, which is empty for an expression that does not read it.
/// A figure has one row, and columns of its own.
pub fn csv(rolls: &[Roll]) -> Vec<u8> {
    let axes = axes(rolls);
    let labels = ["expression"].into_iter().chain(axes.iter().map(|axis| axis.name.as_str()));
    let has_figures = rolls.iter().any(|roll| roll.answer(FIGURE).is_some());
    let extra = &["value", "low", "high"][..if has_figures { 3 } else { 0 }];
    let columns = ["outcome", "exactly", "at_least", "at_most", "engine"].iter().chain(extra).copied();
    let mut csv = Csv::for_programs(labels.chain(columns));
    for roll in rolls {
        let mut row = |outcome: &str, chances: [String; 3], figure: [String; 3]| {
            let labels = [roll.expression.as_str()].into_iter().chain(axes.iter().map(|axis| label(roll, &axis.name)));
            let fields = chances.iter().map(String::as_str).chain([roll.outcomes().engine.word()]);
            csv.row(labels.chain([outcome]), fields.chain(figure[..extra.len()].iter().map(String::as_str)));
        };
        if let Some(figure) = roll.answer(FIGURE).map(Amount::first_of) {
            let end = |end: usize| Some(figure?.interval?[end]);
            let numbers = [figure.map(|figure| figure.value), end(0), end(1)];
            row("", Default::default(), numbers.map(|number| number.map(number::full).unwrap_or_default()));
            continue;
        }
        let outcomes = Outcomes::of([roll.outcomes()].into_iter());
        for (outcome, bucket) in outcomes.each() {
            let chances = SHOWS.map(|show| number::full(chance_of(&outcomes, 0, &bucket, show)));
            row(&number::outcome_text(outcome), chances, Default::default());
        }
    }
    csv.into_bytes()
}

fn label<'a>(roll: &'a Roll, axis: &str) -> &'a str {
    roll.case.iter().find(|(own, _)| own == axis).map_or("", |(_, label)| label)
}

/// The fitting chart of one or more rolls. With nothing to `show`, that of a number is of its mean.
pub fn chart(rolls: &[Roll], show: Option<Show>, theme: Theme) -> Result<Drawing> {
    let measures = &rolls[0].results.outline.measures;
    let scales = |roll: &Roll| {
        Vec::from_iter(roll.results.outline.measures.iter().map(|it| (it.name.clone(), it.kind.is_percentage())))
    };
    if let Some(odd_one) = rolls.iter().find(|roll| scales(roll) != scales(&rolls[0])) {
        let cause = format!("`{}` and `{}` cannot share a chart", rolls[0].expression, odd_one.expression);
        return Err(Diagnostic::new(Kind::Meaning, cause).fix("chart numbers, conditions and words separately"));
    }
    let is_wanted = |name: &str| name == "chance" || name == "mean" && show.is_none();
    let measure = measures.iter().position(|measure| is_wanted(&measure.name)).unwrap_or(0);
    let expressions: Vec<_> = by_expression(rolls).map(|cases| cases[0].expression.clone()).collect();
    let (title, mut axes) = (expressions.join(" v "), axes(rolls));
    if axes.is_empty() || expressions.len() > 1 {
        axes.insert(0, Axis { name: "expression".into(), labels: expressions });
    }
    // An expression that does not read an axis is the same all along it.
    let outline = Outline { axes, measures: vec![measures[measure].clone()] };
    let by_name: rustc_hash::FxHashMap<_, _> =
        rolls.iter().map(|roll| ((&roll.expression, &roll.case), roll)).collect();
    let firsts: Vec<_> = by_expression(rolls).map(|cases| &cases[0]).collect();
    let count = outline.axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.labels.len()));
    if count > crate::limits::CELLS {
        let cause = format!("this chart has {count} cases, which is past the limit of {}", crate::limits::CELLS);
        return Err(Diagnostic::new(Kind::Limit, cause).fix("chart each expression separately"));
    }
    let cell = |index: usize| {
        let (first, labels) = (firsts[index / (count / firsts.len())], outline.cell_labels(index));
        let label =
            |name: &str| outline.axes.iter().rposition(|axis| axis.name == name).map_or("", |axis| labels[axis]);
        let case: Vec<_> = first.case.iter().map(|(axis, _)| (axis.clone(), label(axis).to_owned())).collect();
        vec![by_name[&(&first.expression, &case)].results.cells[0][measure].clone()]
    };
    let results = Results {
        cells: (0..count).map(cell).collect(),
        outline,
        cuts: vec![],
        left_out: vec![],
        changes: vec![],
        plays: None,
    };
    let plan = Plan::fitting(&results.outline);
    let mut chart = plan.charts[0].clone();
    chart.view.show = chart.view.show.map(|usual| show.unwrap_or(usual));
    chart.look.theme = theme;
    // The title names what was rolled.
    chart.wording.subtitle = Some(String::new());
    let about = About { title: Some(&title), ..About::default() };
    chart::draw(&Figures::measured(&results, &plan), &chart, &about)
}
