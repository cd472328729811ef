//! Rolls in words and tables: each in full, or many in tables.

use super::{
    axes, by_expression,
    figures::{SHOWS, SUMMARY, chance, chance_of, figure, percent, short_fraction, summary},
    section::{Listing, Section},
};
use crate::{
    presentation::{Show, spaced},
    report::{
        escape,
        grid::{Bucket, MOST_OUTCOMES, Outcomes, Purpose},
        number, words,
    },
    results::{FIGURE, Fraction, Roll},
};

/// The most cases that stand side by side, as columns.
const MOST_COLUMNS: usize = 12;

/// With nothing to `show` of each outcome, every roll is one line of a table.
pub fn sections(rolls: &[Roll], show: Option<Show>) -> Vec<Section> {
    let (swept, single): (Vec<_>, Vec<_>) = by_expression(rolls).partition(|cases| !cases[0].case.is_empty());
    let single: Vec<_> = single.into_iter().flatten().collect();
    let is_in_full = |roll: &Roll| show.is_some() || is_words(roll);
    let accounts = single.iter().filter(|roll| is_in_full(roll)).map(|roll| account(roll));
    let side_by_side = |tables| Section { heading: "Side by side".into(), sentences: String::new(), tables };
    let mut sections: Vec<_> = accounts.collect();
    sections.push(match show {
        Some(_) => side_by_side(comparison(&single, 2, show)),
        None if single.iter().all(|roll| is_words(roll)) => Default::default(),
        None => Section { heading: "Summary".into(), sentences: method(&single), tables: comparison(&single, 1, None) },
    });
    sections.extend(swept.iter().map(|cases| sweep(cases, show)));
    for alike in swept.chunk_by(|one, other| one[0].case == other[0].case && is_words(&one[0]) == is_words(&other[0])) {
        if alike.len() > 1 && !is_words(&alike[0][0]) {
            sections.push(side_by_side(vec![sweeps_compared(alike)]));
        }
    }
    sections.retain(|section| !section.sentences.is_empty() || !section.tables.is_empty());
    sections
}

fn is_words(roll: &Roll) -> bool {
    ["chance", "mean", FIGURE].iter().all(|measure| roll.answer(measure).is_none())
}

fn reading(roll: &Roll) -> String {
    format!("Read as: {}.\n", escape::plain(roll.reading.trim_end_matches('.')))
}

fn method(rolls: &[&Roll]) -> String {
    let trials = rolls.iter().filter_map(|roll| roll.simulated_trials());
    let Some(each) = number::fewest_to_most(trials.clone()) else { return "Solved exactly.\n".into() };
    let which = match trials.count() {
        all if all == rolls.len() => "Estimated".into(),
        some => format!("{some} of the {} estimated", rolls.len()),
    };
    format!("{which} by simulation, from {}; ± is the 95% interval.\n", number::counted(each, "trial"))
}

/// Everything about one roll.
fn account(roll: &Roll) -> Section {
    let has_outcomes = roll.answer("chance").or(roll.answer(FIGURE)).is_none() && !roll.outcomes().figures.is_empty();
    let tables = has_outcomes.then(|| histogram(roll)).into_iter().collect();
    Section { heading: roll.expression.clone(), sentences: sentences(roll), tables }
}

fn sentences(roll: &Roll) -> String {
    let mut text = reading(roll);
    if roll.answer(FIGURE).is_some_and(|answer| answer.figures.is_empty()) {
        let divisor = if roll.simulated_trials().is_some() { "what the trials cannot tell from 0" } else { "0" };
        return format!(
            "{text}There is no figure: a condition never holds, or it divides by {divisor}.\n{}",
            method(&[roll])
        );
    }
    if roll.outcomes().figures.is_empty() {
        let never = if roll.simulated_trials().is_some() { "never held in the trials" } else { "never holds" };
        return format!("{text}The condition {never}, so there are no figures.\n{}", method(&[roll]));
    }
    if let Some([mean, deviation, range, median]) = summary(roll) {
        text += &format!("Mean {mean}, deviation {deviation}, range {range}, median {median}.\n");
    }
    if let Some([percent, one_in]) = chance(roll) {
        text += &format!("Chance {percent}, or {one_in}.\n");
    }
    text.extend(figure(roll).map(|figure| format!("It comes to {figure}.\n")));
    text += method(&[roll]).trim_end();
    text.extend(short_fraction(roll).map(|(name, fraction)| format!(" The {name} is {fraction}.")));
    text + "\n"
}

/// Figures in one table, conditions in another, and numbers in others, if there are at least `fewest`.
fn comparison(rolls: &[&Roll], fewest: usize, show: Option<Show>) -> Vec<Listing> {
    let (conditions, chances): (Vec<_>, Vec<_>) =
        rolls.iter().filter_map(|&roll| Some((roll, row([&roll.expression], chance(roll)?)))).unzip();
    let (numbers, summaries): (Vec<_>, Vec<_>) =
        rolls.iter().filter_map(|&roll| Some((roll, row([&roll.expression], summary(roll)?)))).unzip();
    let (worked_out, figures): (Vec<_>, Vec<_>) =
        rolls.iter().filter_map(|&roll| Some((roll, row([&roll.expression], [figure(roll)?])))).unzip();
    let mut tables = Vec::new();
    if worked_out.len() >= fewest {
        tables.push(with_fractions(row([""], [FIGURE]), figures, &worked_out));
    }
    if conditions.len() >= fewest {
        tables.push(with_fractions(row([""], ["chance", ""]), chances, &conditions));
    }
    if numbers.len() >= fewest {
        tables.push(with_fractions(row([""], SUMMARY), summaries, &numbers));
        tables.extend(show.map(|show| outcomes_compared(&numbers, |roll| roll.expression.clone(), show)));
    }
    tables
}

/// One expression, with a line for each of its cases.
fn sweep(cases: &[Roll], show: Option<Show>) -> Section {
    let (first, all) = (&cases[0], Vec::from_iter(cases));
    let lines = |header: &[&str], figures: &dyn Fn(&Roll) -> Vec<String>| {
        let line = |roll: &Roll| row(labels(&roll.case), figures(roll));
        with_fractions(row(names(&first.case), header), cases.iter().map(line).collect(), &all)
    };
    let mut tables = Vec::new();
    if first.answer("chance").is_some() {
        let chances = |roll: &Roll| chance(roll).into_iter().flatten().collect();
        tables.push(two_way(cases).unwrap_or_else(|| lines(&["chance", ""], &chances)));
    } else if first.answer(FIGURE).is_some() {
        tables.push(two_way(cases).unwrap_or_else(|| lines(&[FIGURE], &|roll| figure(roll).into_iter().collect())));
    } else if is_words(first) {
        tables.extend(all.chunks(MOST_COLUMNS).map(|some| outcomes_compared(some, Roll::case_name, Show::Exactly)));
    } else {
        tables.push(lines(&SUMMARY, &|roll| summary(roll).into_iter().flatten().collect()));
        let show =
            show.filter(|_| cases.len() <= MOST_COLUMNS && cases.iter().any(|it| !it.outcomes().figures.is_empty()));
        tables.extend(show.map(|show| outcomes_compared(&all, Roll::case_name, show)));
    }
    Section { heading: first.expression.clone(), sentences: reading(first) + &method(&all), tables }
}

/// A table with a line for each of `rolls`, and a last column for their fractions if any is short.
fn with_fractions(mut header: Vec<String>, mut lines: Vec<Vec<String>>, rolls: &[&Roll]) -> Listing {
    let fractions: Vec<_> = rolls.iter().map(|roll| short_fraction(roll)).collect();
    if let Some((name, _)) = fractions.iter().flatten().next() {
        header.push(format!("exact {name}"));
        let texts = fractions.iter().map(|found| found.map(|(_, fraction)| fraction.to_string()).unwrap_or_default());
        lines.iter_mut().zip(texts).for_each(|(line, text)| line.push(text));
    }
    Listing::new(header, rolls[0].case.len().max(1), lines)
}

/// The chances or figures with the last axis across the top, if there are several axes and that one is short.
fn two_way(cases: &[Roll]) -> Option<Listing> {
    let axes = axes(cases);
    let (across, down) =
        axes.split_last().filter(|(last, rest)| !rest.is_empty() && last.labels.len() <= MOST_COLUMNS)?;
    let columns = across.labels.iter().map(|label| format!("{}={label}", across.name));
    let line = |rolls: &[Roll]| row(labels(&rolls[0].case[..down.len()]), rolls.iter().map(headline));
    let header = row(down.iter().map(|axis| &axis.name), columns);
    Some(Listing::new(header, down.len(), cases.chunks(across.labels.len()).map(line).collect()))
}

/// A column for each of several expressions that have the same cases.
fn sweeps_compared(sweeps: &[&[Roll]]) -> Listing {
    let title = |cases: &&[Roll]| match &cases[0] {
        roll if roll.answer("mean").is_some() => format!("mean({})", roll.expression),
        roll => roll.expression.clone(),
    };
    let line =
        |(case, roll): (usize, &Roll)| row(labels(&roll.case), sweeps.iter().map(|cases| headline(&cases[case])));
    let case = &sweeps[0][0].case;
    Listing::new(
        row(names(case), sweeps.iter().map(title)),
        case.len(),
        sweeps[0].iter().enumerate().map(line).collect(),
    )
}

/// A roll's chance, mean or figure.
fn headline(roll: &Roll) -> String {
    let mean = || summary(roll).map(|[mean, ..]| mean);
    chance(roll).map(|[percent, ..]| percent).or_else(mean).or_else(|| figure(roll)).unwrap_or_default()
}

/// A column for each roll, and a line for each outcome.
fn outcomes_compared(rolls: &[&Roll], name: impl Fn(&Roll) -> String, show: Show) -> Listing {
    let (outcomes, buckets) = lined_up(rolls);
    let line = |bucket: &Bucket| {
        let chances = (0..rolls.len()).map(|place| chance_of(&outcomes, place, bucket, show));
        row([&bucket.label], chances.map(|chance| if chance > 0.0 { percent(chance) } else { "-".into() }))
    };
    Listing::new(row([words::shown(show)], rolls.iter().map(|roll| name(roll))), 1, buckets.iter().map(line).collect())
}

/// The rolls' outcomes, and the rows that a table of them has.
fn lined_up(rolls: &[&Roll]) -> (Outcomes, Vec<Bucket>) {
    let outcomes = Outcomes::of(rolls.iter().map(|roll| roll.outcomes()));
    let buckets = outcomes.fitting(Show::Exactly, Purpose::List(MOST_OUTCOMES), MOST_OUTCOMES).list;
    (outcomes, buckets)
}

fn histogram(roll: &Roll) -> Listing {
    let (outcomes, buckets) = lined_up(&[roll]);
    // Words have no order to be at least or at most in.
    let shows = if roll.answer("mean").is_some() { &SHOWS[..] } else { &SHOWS[..1] };
    let labels = spaced(&buckets.iter().map(|bucket| bucket.label.clone()).collect::<Vec<_>>());
    let line = |(label, bucket): (&String, _)| {
        row([label], shows.iter().map(|&it| percent(chance_of(&outcomes, 0, bucket, it))))
    };
    let mut header = row([""], shows.iter().copied().map(words::shown));
    let mut lines: Vec<_> = labels.iter().zip(&buckets).map(line).collect();
    let fraction = |bucket| outcomes.fraction(0, bucket, Show::Exactly).filter(Fraction::is_short);
    if let Some(fractions) = buckets.iter().map(fraction).collect::<Option<Vec<_>>>() {
        header.insert(1, "fraction".into());
        lines.iter_mut().zip(fractions).for_each(|(line, fraction)| line.insert(1, fraction.to_string()));
    }
    let heights = buckets.iter().map(|bucket| chance_of(&outcomes, 0, bucket, Show::Exactly));
    let tallest = heights.clone().fold(0.0, f64::max);
    Listing { bars: heights.map(|height| height / tallest).collect(), ..Listing::new(header, 1, lines) }
}

fn names(case: &[(String, String)]) -> impl Iterator<Item = &String> {
    case.iter().map(|(axis, _)| axis)
}

fn labels(case: &[(String, String)]) -> impl Iterator<Item = &String> {
    case.iter().map(|(_, label)| label)
}

fn row(labels: impl IntoIterator<Item: AsRef<str>>, figures: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let labels = labels.into_iter().map(|label| escape::plain(label.as_ref()).into_owned());
    labels.chain(figures.into_iter().map(|figure| escape::plain(figure.as_ref()).into_owned())).collect()
}
