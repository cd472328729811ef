//! What `oddsmith roll` shows. Outcomes are written, grouped and charted as those of any distribution.

use super::{
    About, Csv, File, chart,
    grid::{Bucket, MOST_OUTCOMES, Outcomes, Purpose},
    number, table, words,
};
use crate::{
    derived::{Amount, Figures},
    diagnostic::{Diagnostic, Kind, Result},
    presentation::{Plan, Show, spaced},
    results::{Answer, Axis, Outcome, Outline, Results, Roll, Unlisted},
};

const DECIMALS: usize = 2;
const SHOWS: [Show; 3] = [Show::Exactly, Show::AtLeast, Show::AtMost];

/// Everything about one roll, but for its heading.
pub fn account(roll: &Roll) -> String {
    let mut text = format!("Read as: {}.\n", roll.reading.trim_end_matches('.'));
    if let Some([mean, deviation, range, median]) = summary(roll) {
        text += &format!("Mean {mean}, deviation {deviation}, range {range}, median {median}.\n");
    }
    if let Some([percent, one_in]) = chance(roll) {
        text += &format!("Chance {percent}, or {one_in}.\n");
    }
    text += &match roll.simulated_trials().map(|trials| number::counted(trials, "trial")) {
        Some(trials) => format!("Estimated by simulation, from {trials}; ± is the 95% interval.\n"),
        None => "Solved exactly.\n".into(),
    };
    if roll.answer("chance").is_some() { text } else { text + "\n" + &histogram(roll) }
}

/// The rolls that are conditions in one table, and those that are numbers in two more.
pub fn comparison(rolls: &[Roll], show: Show) -> String {
    let conditions: Vec<_> = rolls.iter().filter_map(|roll| Some(row(&roll.expression, chance(roll)?))).collect();
    let (numbers, summaries): (Vec<_>, Vec<_>) =
        rolls.iter().filter_map(|roll| Some((roll, row(&roll.expression, summary(roll)?)))).unzip();
    let mut tables = Vec::new();
    if conditions.len() > 1 {
        tables.push(aligned(row("", ["chance", ""]), conditions));
    }
    if numbers.len() > 1 {
        tables.push(aligned(row("", ["mean", "deviation", "range", "median"]), summaries));
        let (outcomes, buckets) = lined_up(&numbers);
        let line = |bucket: &Bucket| {
            let chances = (0..numbers.len()).map(|place| chance_of(&outcomes, place, bucket, show));
            row(&bucket.label, chances.map(|chance| if chance > 0.0 { percent(chance) } else { "-".into() }))
        };
        let header = row(words::shown(show), numbers.iter().map(|roll| &roll.expression));
        tables.push(aligned(header, buckets.iter().map(line).collect()));
    }
    tables.join("\n")
}

/// Every outcome of every roll.
pub fn csv(rolls: &[Roll]) -> Vec<u8> {
    let mut csv = Csv::for_programs(["expression", "outcome", "exactly", "at_least", "at_most", "engine"]);
    for roll in rolls {
        let outcomes = Outcomes::of([roll.outcomes()].into_iter());
        let engine = roll.outcomes().engine.word();
        for (outcome, bucket) in outcomes.each() {
            let chances = SHOWS.map(|show| number::full(chance_of(&outcomes, 0, &bucket, show)));
            csv.row(
                [&roll.expression, &number::outcome_text(outcome)],
                chances.iter().map(String::as_str).chain([engine]),
            );
        }
    }
    csv.into_bytes()
}

/// The fitting chart of one or more rolls, as `png` or `svg`.
pub fn chart(rolls: &[Roll], show: Show, format: &str) -> Result<File> {
    let measures = &rolls[0].results.outline.measures;
    if let Some(odd_one) = rolls.iter().find(|roll| roll.results.outline.measures != *measures) {
        let cause = format!("`{}` and `{}` cannot share a chart", rolls[0].expression, odd_one.expression);
        return Err(Diagnostic::new(Kind::Meaning, cause).fix("chart numbers, conditions and words separately"));
    }
    let measure = measures.iter().position(|measure| measure.name == "chance").unwrap_or(0);
    let labels: Vec<_> = rolls.iter().map(|roll| roll.expression.clone()).collect();
    let title = labels.join(" v ");
    let axes = vec![Axis { name: "expression".into(), labels }];
    let cells = rolls.iter().map(|roll| vec![roll.results.cells[0][measure].clone()]).collect();
    let results = Results { outline: Outline { axes, measures: vec![measures[measure].clone()] }, cells, cuts: vec![] };
    let plan = Plan::fitting(&results.outline);
    let mut chart = plan.charts[0].clone();
    chart.view.show = chart.view.show.map(|_| show);
    // The title names what was rolled.
    chart.wording.subtitle = Some(String::new());
    let about = About { title: Some(&title), ..About::default() };
    Ok(chart::draw(&Figures::new(&results, &plan, &|_, _, _| None), &chart, &about)?.file(format))
}

/// The rolls' outcomes, and the rows that a table of them has.
fn lined_up(rolls: &[&Roll]) -> (Outcomes, Vec<Bucket>) {
    let outcomes = Outcomes::of(rolls.iter().map(|roll| roll.outcomes()));
    let buckets = outcomes.fitting(Show::Exactly, Purpose::List(MOST_OUTCOMES), MOST_OUTCOMES).list;
    (outcomes, buckets)
}

fn chance_of(outcomes: &Outcomes, place: usize, bucket: &Bucket, show: Show) -> f64 {
    outcomes.chance(place, bucket, show).map_or(0.0, |chance| chance.value)
}

fn histogram(roll: &Roll) -> String {
    const HALF_BLOCKS: f64 = 80.0;
    let (outcomes, buckets) = lined_up(&[roll]);
    // Words have no order to be at least or at most in.
    let shows = if roll.answer("mean").is_some() { &SHOWS[..] } else { &SHOWS[..1] };
    let labels = spaced(&buckets.iter().map(|bucket| bucket.label.clone()).collect::<Vec<_>>());
    let line = |(label, bucket): (&String, _)| {
        row(label, shows.iter().map(|&it| percent(chance_of(&outcomes, 0, bucket, it))))
    };
    let table =
        aligned(row("", shows.iter().copied().map(words::shown)), labels.iter().zip(&buckets).map(line).collect());
    let heights = buckets.iter().map(|bucket| chance_of(&outcomes, 0, bucket, Show::Exactly));
    let tallest = heights.clone().fold(0.0, f64::max);
    let halves = heights.map(|height| (height / tallest * HALF_BLOCKS).round() as usize);
    // Every console font has these two blocks.
    let bars = [0].into_iter().chain(halves).map(|halves| "█".repeat(halves / 2) + &"▌".repeat(halves % 2));
    table.lines().zip(bars).map(|(line, bar)| format!("{line}  {bar}").trim_end().to_owned() + "\n").collect()
}

/// The mean, deviation, range and median of a roll that is a number.
fn summary(roll: &Roll) -> Option<[String; 4]> {
    let figure = |name| Some(with_margin(roll.answer(name)?, |value| number::short(value, DECIMALS)));
    Some([figure("mean")?, figure("deviation")?, range(roll), figure("median")?])
}

/// An exact distribution follows an explosion only until its outcomes are vanishingly rare. From there on, only
/// its bounds say how far the roll goes.
fn range(roll: &Roll) -> String {
    const VANISHING: f64 = 1e-9;
    let (figures, outcomes) = (&roll.outcomes().figures, Outcomes::of([roll.outcomes()].into_iter()));
    let (Some(low), Some(high)) = (figures.first(), figures.last()) else { return "empty".into() };
    let listed = format!("{} to {}", outcomes.single(0).label, outcomes.single(figures.len() - 1).label);
    let (bounds, least, most) = match (roll.unlisted, &low.outcome, &high.outcome) {
        _ if roll.simulated_trials().is_some() => return format!("{listed} in the trials"),
        (unlisted, ..) if unlisted == Unlisted::None || low.value.min(high.value) >= VANISHING => return listed,
        (Unlisted::Within(bounds), Some(Outcome::Number(least)), Some(Outcome::Number(most))) => {
            (bounds, least.to_integer(), most.to_integer())
        }
        _ => return format!("{listed} and beyond"),
    };
    let end = |listed: i64, chance: f64, bound: i64| match chance >= VANISHING {
        true => Some(listed),
        false => (bound.abs_diff(listed) <= most.abs_diff(least)).then_some(bound),
    };
    match (end(least, low.value, bounds[0]), end(most, high.value, bounds[1])) {
        (Some(from), Some(to)) if (from, to) == (least, most) => listed,
        (Some(from), Some(to)) => format!("within {from} to {to}"),
        (Some(from), None) => format!("{from} and up"),
        (None, Some(to)) => format!("{to} and down"),
        (None, None) => "unlimited".into(),
    }
}

/// The chance of a roll that is a condition, as a percentage and as "1 in N".
fn chance(roll: &Roll) -> Option<[String; 2]> {
    let answer = roll.answer("chance")?;
    let one_in = match Amount::first_of(answer)? {
        chance if chance.is_exact() => number::one_in(chance.value, None),
        chance if chance.value == 0.0 => "never in the trials".into(),
        chance => format!("about {}", number::one_in(chance.value, None)),
    };
    Some([with_margin(answer, percent), one_in])
}

fn with_margin(answer: &Answer, write: impl Fn(f64) -> String) -> String {
    match Amount::first_of(answer) {
        Some(figure) if figure.margin() > 0.0 => format!("{} ± {}", write(figure.value), write(figure.margin())),
        Some(figure) => write(figure.value),
        None => "empty".into(),
    }
}

fn percent(chance: f64) -> String {
    number::percent(chance, DECIMALS)
}

fn row(name: &str, fields: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    [name.into()].into_iter().chain(fields.into_iter().map(|field| field.as_ref().into())).collect()
}

/// Columns aligned to the right, with no rules between them.
fn aligned(header: Vec<String>, rows: Vec<Vec<String>>) -> String {
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    let widths: Vec<_> = table::widths(&rows).collect();
    rows.iter().map(|row| format!("  {}\n", table::padded(row, &widths, 0))).collect()
}
