//! Results of any shape and size are shown without fail, and legibly.

use oddsmith::internals::{
    derived::Figures,
    diagnostic::Source,
    document::{self, Section},
    presentation::{OutputKeys, Presentation},
    report::{About, Charts, read_results, render},
    results::{Answer, Axis, Engine, Estimate, Figure, Measure, Outcome, Outline, Results, Statistic},
};
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::ink::assert_legible;

const KEYS: &[&str] = &[
    "kind = 'bar'",
    "kind = 'line'",
    "kind = 'heatmap'",
    "kind = 'stacked'",
    "kind = 'dots'",
    "kind = 'ranked'",
    "against = 'm0'",
    "against = 'm0'\ndiagonal = true",
    "steps = true",
    "highlight = 'm0'",
    "note = [{ at = 'm0', text = 'A note that is long enough to need a second line, or even a third' }]",
    "reference = 0.25\nreference_label = 'A long name for a line'",
    "x = 'a0'",
    "series = 'a0'",
    "series = 'a1'",
    "panels = 'a1'",
    "panels = 'measure'",
    "horizontal = true",
    "horizontal = false",
    "value_labels = true",
    "sort = 'descending'",
    "scale = 'log'",
    "show = 'at least'",
    "format = '1 in N'",
    "decimals = 5",
    "reference = 0.5",
    "range = [0.2, 0.3]",
    "size = [320, 200]",
    "size = [1100, 300]",
    "theme = 'print'",
    "baseline = { measure = 'm0' }",
    "baseline = { measure = 'm0' }\ncompare = 'ratio'",
];

fn labels() -> impl Strategy<Value = Vec<String>> {
    let count = prop_oneof![1..5usize, 1..14usize, 1..42usize];
    let numbers = (count.clone(), -20..20i32, select(&[1.0, 0.25, 1e6, -3.0][..]), 1..4i32).prop_map(
        |(count, start, step, power)| {
            (0..count as i32).map(|place| (f64::from(start + place.pow(power as u32)) * step).to_string()).collect()
        },
    );
    let words = count.prop_flat_map(|count| vec(prop_oneof!["[A-Z][a-z]{1,8}", "[A-Za-z&/ ]{1,60}", "W{30}"], count));
    prop_oneof![
        numbers,
        words.prop_map(|words| words.iter().enumerate().map(|(place, word)| format!("{word}{place}")).collect())
    ]
}

fn answer(kind: Statistic, size: f64, random: &mut Xoshiro256PlusPlus) -> Answer {
    let engine = if random.random_ratio(1, 4) { Engine::Simulated } else { Engine::Exact };
    let figure = |outcome, value: f64| {
        let estimate = Estimate {
            value,
            low: value - 0.1 * value.abs(),
            high: value + 0.1 * value.abs().min((1.0 - value).abs()),
        };
        Figure { outcome, value, estimate: Some(estimate), fraction: None }
    };
    let figures = match kind {
        _ if random.random_ratio(1, 10) => Vec::new(),
        Statistic::Chance => vec![figure(None, (random.random::<f64>() * size.abs().min(1.2)).min(1.0))],
        Statistic::Distribution => {
            let (count, step) = (random.random_range(1..30), size.abs().clamp(1.0, 1e12) as i64);
            let outcome = |place: i64| match size < 0.0 {
                true => Outcome::Word { place: place as usize, text: format!("outcome number {place}").into() },
                false => {
                    Outcome::Number(num_rational::Rational64::new(place * place * step, if size < 1.0 { 3 } else { 1 }))
                }
            };
            (0..count).map(|place| figure(Some(outcome(place)), 1.0 / count as f64)).collect()
        }
        _ => vec![figure(None, (random.random::<f64>() - 0.2) * size)],
    };
    Answer { engine, trials: Some(1000), observations: 1000, figures, no_fraction: None }
}

proptest! {
    #![proptest_config(Config { failure_persistence: None, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), ..Config::with_cases(Config::default().cases.max(256) / 8) })]

    #[test]
    fn any_results_are_shown_legibly(
        axes in vec(labels(), 0..4).prop_filter("too slow", |axes| axes.iter().map(Vec::len).product::<usize>() < 500),
        kinds in vec(select(&[Statistic::Chance, Statistic::Mean, Statistic::Distribution][..]), 1..3),
        size in select(&[0.0, 1e-80, 0.01, 1.0, 50.0, -3.0, 1e7, 9e18][..]),
        keys in vec(select(KEYS), 0..5),
        seed: u64,
    ) {
        let outline = Outline {
            axes: axes.into_iter().enumerate().map(|(place, labels)| Axis { name: format!("a{place}"), labels }).collect(),
            measures: kinds.iter().enumerate().map(|(place, &kind)| Measure { name: format!("m{place}"), kind: oddsmith::internals::results::Quantity::Statistic(kind), member: None }).collect(),
        };
        let plan_of = |keys: &[&str]| {
            let text = if keys.is_empty() { String::new() } else { format!("[[chart]]\n{}", keys.join("\n")) };
            let keys = OutputKeys::pick(&document::parse(&Source::new("a.toml", text)).ok()?).ok()?;
            Presentation::new(keys, |_, _| unreachable!()).ok()?.plan(&outline).ok()
        };
        // Keys that do not suit these results, or each other, are dropped from the end.
        let plan = (0..=keys.len()).rev().find_map(|count| plan_of(&keys[..count])).expect("no keys are always a plan");
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let count = outline.axes.iter().map(|axis| axis.labels.len()).product();
        let cells: Vec<Vec<_>> = (0..count).map(|_| kinds.iter().map(|&kind| answer(kind, size, &mut random)).collect()).collect();
        let rows: usize = cells.iter().flatten().map(|answer| answer.figures.len().max(1)).sum();
        let results = Results { outline, cells, cuts: Vec::new(), left_out: Vec::new(), changes: Vec::new(), plays: None };
        let report = render(&Figures::measured(&results, &plan), &About::default(), Charts::Draw).unwrap();
        prop_assert_eq!(read_results(&report.files[0].bytes).unwrap().len(), rows);
        for file in report.files.iter().filter(|file| file.name.ends_with(".svg")) {

            assert_legible(&file.name, str::from_utf8(&file.bytes).unwrap());
        }
    }
}
