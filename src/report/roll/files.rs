//! Rolls as CSV, and as a chart.

use super::{
    axes, by_expression,
    figures::{SHOWS, chance_of},
};
use crate::{
    derived::Figures,
    diagnostic::{Diagnostic, Kind, Result},
    presentation::{Plan, Show},
    report::{About, Csv, File, chart, grid::Outcomes, number},
    results::{Axis, Outline, Results, Roll},
};

/// Every outcome of every roll. Each axis has a column, which is empty for an expression that does not read it.
pub fn csv(rolls: &[Roll]) -> Vec<u8> {
    let axes = axes(rolls);
    let labels = ["expression"].into_iter().chain(axes.iter().map(|axis| axis.name.as_str()));
    let mut csv = Csv::for_programs(labels.chain(["outcome", "exactly", "at_least", "at_most", "engine"]));
    for roll in rolls {
        let (outcomes, engine) = (Outcomes::of([roll.outcomes()].into_iter()), roll.outcomes().engine.word());
        for (outcome, bucket) in outcomes.each() {
            let chances = SHOWS.map(|show| number::full(chance_of(&outcomes, 0, &bucket, show)));
            let outcome = number::outcome_text(outcome);
            csv.row(
                [roll.expression.as_str()]
                    .into_iter()
                    .chain(axes.iter().map(|axis| label(roll, &axis.name)))
                    .chain([outcome.as_str()]),
                chances.iter().map(String::as_str).chain([engine]),
            );
        }
    }
    csv.into_bytes()
}

fn label<'a>(roll: &'a Roll, axis: &str) -> &'a str {
    roll.case.iter().find(|(own, _)| own == axis).map_or("", |(_, label)| label)
}

/// The fitting chart of one or more rolls, as `png` or `svg`. With nothing to `show`, that of a number is of its mean.
pub fn chart(rolls: &[Roll], show: Option<Show>, format: &str) -> Result<File> {
    let measures = &rolls[0].results.outline.measures;
    if let Some(odd_one) = rolls.iter().find(|roll| roll.results.outline.measures != *measures) {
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
    let results = Results { cells: (0..count).map(cell).collect(), outline, cuts: vec![] };
    let plan = Plan::fitting(&results.outline);
    let mut chart = plan.charts[0].clone();
    chart.view.show = chart.view.show.map(|usual| show.unwrap_or(usual));
    // The title names what was rolled.
    chart.wording.subtitle = Some(String::new());
    let about = About { title: Some(&title), ..About::default() };
    Ok(chart::draw(&Figures::measured(&results, &plan), &chart, &about)?.file(format))
}
