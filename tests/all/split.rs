//! A run that is shared among workers with no memory in common comes to the same bytes as any other.

use std::sync::Arc;

use oddsmith::{
    Analysis, File, Scenario, Settings,
    internals::{
        analysis::{Split, Turn},
        presentation::Theme,
        simulate::Duty,
    },
};

const EVERY_KIND_OF_FIGURE: &str = r#"
    trials = 3_000_000
    vary.sides = [4, 6]
    tables.weather = "roll, sky\n1-4, rain\n5-6, sun"

    [measure]
    third = "distribution(d(sides) / 3)"
    sky = "distribution(weather[d6].sky)"
    spread = "sd(d(sides) / d4)"
    middle = "median(3d(sides)!)"
    ratio = "mean(2d(sides)) / chance(d(sides) > 2)"

    [[table]]
    measure = "third"
    format = "fraction"
"#;

const A_SEARCH_TO_A_PRECISION: &str = r#"
    engine = "simulate"
    precision = 0.002
    state.total = 0
    effects.add = { on = "step", set.total = "total + d6" }
    repeat = { until = "total >= goal", limit = 12 }
    measure.quick = "chance(steps <= 5)"

    [break_even.even]
    along = "goal"
    between = [1, 60]
    reaches = "50%"
"#;

fn worker(scenario: &Scenario, seed: u64) -> Split<'_> {
    Split::new(Analysis::new(scenario).unwrap(), Settings { seed: Some(seed), ..Settings::default() })
}

/// The finished parts up to any that fails, and how often blocks were handed on: always, and to each worker a half.
fn shared_out(scenario: &Scenario) -> (Vec<u8>, usize) {
    let (mut workers, mut finished, mut handovers) = ([1, 1].map(|seed| worker(scenario, seed)), Vec::new(), 0);
    for part in workers[0].parts().into_iter().flatten() {
        workers.iter().for_each(|worker| worker.learn(&finished));
        let mut working = Vec::new();
        loop {
            let (so_far, blocks) = match workers[handovers % 2].work(part, &working, Duty::Lead(Arc::new(|_, _| true)))
            {
                Turn::HandedOn(so_far, blocks) => (so_far, blocks),
                Turn::Finished(entries) => break finished.extend(entries),
                Turn::Helped(_) | Turn::Failed => return (finished, handovers),
            };
            (working, handovers) = (so_far.clone(), handovers + 1);
            let middle = blocks.start.midpoint(blocks.end);
            for (worker, share) in workers.iter_mut().zip([middle..blocks.end, blocks.start..middle]) {
                if let Turn::Helped(entries) = worker.work(part, &so_far, Duty::Help(share)) {
                    working.extend(entries);
                }
            }
        }
    }
    (finished, handovers)
}

fn figures(files: Vec<File>) -> Vec<(String, String)> {
    let tables = files.into_iter().filter(|file| file.name.ends_with(".csv"));
    tables.map(|file| (file.name, String::from_utf8(file.bytes).unwrap())).collect()
}

#[test]
fn cells_blocks_and_break_evens_come_to_the_same_figures() {
    for (text, least_handovers) in [(EVERY_KIND_OF_FIGURE, 2), (A_SEARCH_TO_A_PRECISION, 3)] {
        let scenario = Scenario::from_text("a.toml", text).unwrap_or_else(|fault| panic!("{fault}"));
        let analysis = Analysis::new(&scenario).unwrap();
        let whole = analysis.run(Settings { seed: Some(1), ..Settings::default() }, &|_| ()).unwrap();

        let (finished, handovers) = shared_out(&scenario);
        assert!(handovers >= least_handovers, "{handovers}");
        // With another seed, anything that the last worker had to roll for itself would differ.
        let last = worker(&scenario, 2);
        last.learn(&finished);
        let split = last.finish().unwrap();
        assert_eq!(split.results, whole.results);
        let report = last.report(&split, "a", &[], Theme::Light, &|_| ()).unwrap().report;
        assert_eq!(figures(report.files), figures(analysis.report(&whole, "a").unwrap().files));
    }
}

#[test]
fn a_rare_fault_in_a_helpers_blocks_is_the_one_that_a_whole_run_reports() {
    let text =
        "engine = 'simulate'\ntrials = 6_000_000\nmeasure.m = 'chance(9 / (d(n) - 1) > 1)'\nvary.n = [2_000_000]";
    let scenario = Scenario::from_text("a.toml", text).unwrap();
    let whole = Analysis::new(&scenario).unwrap().run(Settings { seed: Some(1), ..Settings::default() }, &|_| ());

    let (finished, handovers) = shared_out(&scenario);
    assert!(handovers > 0 && finished.is_empty());
    assert_eq!(worker(&scenario, 1).finish().unwrap_err().to_string(), whole.unwrap_err().to_string());
}
