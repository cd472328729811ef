//! Intervals must hold the true figure for about 95% of seeds, without being needlessly wide.

use oddsmith::internals::{
    model::Measured,
    simulate::{Effort, Sampling, Seed, run},
};

use super::{measuring, simulate, single};

const SEEDS: u64 = 1000;

/// The share of seeds whose interval holds `truth`.
fn coverage(measure: &str, trials: u64, truth: f64) -> f64 {
    let model = measuring(measure);
    let estimates = (0..SEEDS).map(|seed| single(&simulate(&model, trials, seed), 0));
    estimates.filter(|estimate| (estimate.low..=estimate.high).contains(&truth)).count() as f64 / SEEDS as f64
}

/// Three standard errors of a coverage of 95%.
const LEEWAY: f64 = 0.021;

#[test]
fn ordinary_figures_are_covered_about_95_times_in_100() {
    let harmonic = 49.0 / 20.0;
    let cases = [
        ("chance(d20 >= 12)", 0.45),
        ("chance(d20 >= 12 given d4 == 1)", 0.45),
        ("mean(3d6)", 10.5),
        ("mean(d6!)", 4.2),
        ("mean(d4 / d6)", 2.5 * harmonic / 6.0),
        ("sd(d20)", (399.0f64 / 12.0).sqrt()),
        ("sd(d100000)", ((1e10f64 - 1.0) / 12.0).sqrt()),
        ("median(d5001)", 2501.0),
        ("quantile(d5000, 0.9)", 4500.0),
    ];
    for (measure, truth) in cases {
        let covered = coverage(measure, 2000, truth);
        assert!((0.95 - LEEWAY..0.985).contains(&covered), "{measure} is covered {covered} of the time");
    }
}

#[test]
fn rare_events_are_covered_too() {
    // From a sixth of a sighting, where Wilson's interval covers 84%, to a few dozen.
    for one_in in [5_800, 2_000, 1_000, 300, 100, 25] {
        let p = 1.0 / f64::from(one_in);
        let cases = [
            (format!("chance(one_in({one_in}))"), p),
            (format!("chance(not one_in({one_in}))"), 1.0 - p),
            (format!("mean(if one_in({one_in}) then 500 else 0)"), 500.0 * p),
            (format!("sd(if one_in({one_in}) then 500 else 0)"), 500.0 * (p * (1.0 - p)).sqrt()),
        ];
        for (measure, truth) in cases {
            let covered = coverage(&measure, 1000, truth);
            assert!(covered > 0.95 - LEEWAY, "{measure} is covered {covered} of the time");
        }
    }
}

#[test]
fn awkward_shapes_are_covered() {
    let cases = [
        ("sd(d2)", 1000, 0.5),
        ("mean(d6)", 10, 3.5),
        ("quantile(d1000, 0.999)", 100, 999.0),
        ("median(d6)", 1000, 3.0),
    ];
    for (measure, trials, truth) in cases {
        let covered = coverage(measure, trials, truth);
        assert!(covered > 0.95 - LEEWAY, "{measure} is covered {covered} of the time");
    }
}

#[test]
fn a_small_count_gets_clopper_and_pearsons_interval() {
    // The chance of at most `hits` in 40, by the binomial formula.
    let at_most = |hits: i32, p: f64| -> f64 {
        let ways = |k: i32| (0..k).map(|i| f64::from(40 - i) / f64::from(i + 1)).product::<f64>();
        (0..=hits).map(|k| ways(k) * p.powi(k) * (1.0 - p).powi(40 - k)).sum()
    };
    for percent in [5, 20, 50, 80, 90] {
        let estimate = single(&simulate(&measuring(&format!("chance(percent({percent}))")), 40, 1), 0);
        let hits = (estimate.value * 40.0).round() as i32;
        assert!(hits == 40 || (at_most(hits, estimate.high) - 0.025).abs() < 1e-10, "{estimate:?}");
        assert!(hits == 0 || (at_most(hits - 1, estimate.low) - 0.975).abs() < 1e-10, "{estimate:?}");
    }
}

#[test]
fn what_was_never_seen_is_not_called_impossible() {
    let simulation = simulate(&measuring("chance(d1000000000 == 1)"), 1000, 1);
    let expected = 1.0 - 0.025f64.powf(1.0 / 1000.0);
    for estimate in [single(&simulation, 0), simulation.unseen(0).unwrap()] {
        assert_eq!((estimate.value, estimate.low), (0.0, 0.0));
        assert!((estimate.high / expected - 1.0).abs() < 1e-9, "{estimate:?}");
    }
    assert_eq!(simulate(&measuring("mean(d6 given d1000000000 == 1)"), 1000, 1).figure(0), Measured::Undefined);
}

#[test]
fn a_precision_is_reached_without_many_spare_trials() {
    // A chance `p` that counts in a `share` of trials needs p (1 - p) (1.96 / precision)² / share of them.
    for (measure, precision, needed) in
        [("chance(d2 == 1)", 0.001, 960_400.0), ("chance(d10 == 1 given d4 == 1)", 0.001, 1_383_000.0)]
    {
        let reported = std::sync::Mutex::new(0.0);
        let plan = Sampling { effort: Effort::Precision(precision), seed: Seed::new(1, ["cell"]) };
        let simulation =
            run(&measuring(measure), &plan, &Default::default(), &|share| *reported.lock().unwrap() += share).unwrap();
        let estimate = single(&simulation, 0);
        assert!(estimate.high - estimate.value <= precision && estimate.value - estimate.low <= precision);
        assert!((simulation.trials() as f64) < 1.15 * needed, "{} trials", simulation.trials());
        assert!((reported.into_inner().unwrap() - 1.0f64).abs() < 1e-9);
    }
}
