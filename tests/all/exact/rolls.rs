//! Rolls whose answers are known in closed form.

use oddsmith::internals::{
    exact::{Budget, Declined},
    model::Measured,
};

use super::{answers, assert_figures, distribution, solve};

#[test]
fn rare_chances_keep_their_digits() {
    assert_figures(
        "",
        &[
            ("chance(100d6 == 100)", 6_f64.powi(-100)),
            ("chance(100d6 >= 599)", 101.0 * 6_f64.powi(-100)),
            ("chance(d6! > 120)", 6_f64.powi(-20)),
            ("chance(d6! > 1200)", 6_f64.powi(-200)),
            ("chance(60d20kl3 == 60)", 20_f64.powi(-60)),
            ("chance(one_in(1000000000) and percent(0.0001))", 1e-15),
            ("mean(if d6! > 300 then 1000000000000000000 else 0)", 1e18 * 6_f64.powi(-50)),
        ],
    );
    assert_figures("define.n = \"d6!\"", &[("mean(n given n > 600)", 604.2)]);
}

#[test]
fn only_the_impossible_has_a_chance_of_zero() {
    assert_figures("", &[("chance(d6! == 6)", 0.0), ("chance(2d6!!kh1 == 6)", 0.0), ("chance(3d6 * 2 == 7)", 0.0)]);
    for answer in answers(
        "",
        &["chance(d6! > 10000)", "chance(1000d6 == 1000)", "quantile(d6!, 1)", "mean(d4 given d6! > 10000)"],
    ) {
        assert_eq!(answer, Err(Declined::Tail));
    }
    assert_eq!(answers("", &["mean(d4 given d6! == 6)"]), [Ok(Measured::Undefined)]);
}

#[test]
fn a_distribution_lists_every_outcome_or_all_above_a_tiny_chance() {
    let outcomes: Vec<i64> = distribution("", "distribution(1000d6)").iter().map(|&(outcome, _)| outcome).collect();
    assert_eq!(outcomes, (1000..=6000).collect::<Vec<_>>());
    let exploding = distribution("", "distribution(d6!)");
    assert!(exploding.len() >= 19 * 5, "{} outcomes", exploding.len());
    for (outcome, chance) in exploding {
        assert!(
            outcome % 6 != 0 && (chance * 6_f64.powi(outcome as i32 / 6 + 1) - 1.0).abs() < 1e-12,
            "{outcome}: {chance}"
        );
    }
}

#[test]
fn quantiles_on_a_boundary_take_the_lower_value() {
    assert_figures(
        "",
        &[
            ("median(d6)", 3.0),
            ("median(101d6)", 353.0),
            ("quantile(d10, 0.7)", 7.0),
            ("quantile(d100, 0.29)", 29.0),
            ("quantile(100d6, 1)", 600.0),
            ("median(d6!)", 3.0),
            ("median(d4 / 2)", 1.0),
        ],
    );
}

#[test]
fn large_pools_are_solved_by_default() {
    let highest_of_200: f64 = (0..100).map(|below| 1.0 - (f64::from(below) / 100.0).powi(200)).sum();
    assert_figures(
        "",
        &[
            ("sd(1000d6)", (1000.0 * 35.0 / 12.0_f64).sqrt()),
            ("mean(200d100kh1)", highest_of_200),
            ("mean(200d100kh20 + 200d100kl20)", 20.0 * 101.0),
            ("mean(100d6!)", 420.0),
            ("sd(10d6!)", 106.4_f64.sqrt()),
            ("mean(max(0, (d100)d100))", 50.5 * 50.5),
            ("chance(d30000 > d30000)", (1.0 - 1.0 / 30000.0) / 2.0),
        ],
    );
}

#[test]
fn sums_too_wide_to_list_still_have_a_mean_and_deviation() {
    let variance = |sides: f64| (sides * sides - 1.0) / 12.0;
    assert_figures(
        "define.n = \"d1000000000\"",
        &[
            ("mean(10000d1000000000)", 10_000.0 * 500_000_000.5),
            ("mean((3 * n - n + 4d6dl1) / 2)", 500_000_000.5 + 15_869.0 / 2_592.0),
            ("sd(n + n - times(50, 2 * d1000000))", (4.0 * variance(1e9) + 200.0 * variance(1e6)).sqrt()),
        ],
    );
    // Its terms are not independent.
    assert!(answers("define.n = \"d1000\"", &["sd(d1000000000 + n + max(n, 5))"])[0].is_err());
}

#[test]
fn differences_and_large_offsets_leave_no_rounding() {
    assert_figures("", &[("mean(40dF)", 0.0), ("mean(3d7 - 3d7)", 0.0), ("sd(d2 + 1000000000000000000)", 0.5)]);
}

#[test]
fn each_measure_is_declined_on_its_own() {
    let found = answers("", &["median(100d1000000)", "chance(d4 == 1)", "mean(9 // (d1000000000 * d1000000000 - 7))"]);
    assert!(matches!(found[..], [Err(_), Ok(Measured::Single(0.25)), Err(_)]), "{found:?}");
}

#[test]
fn a_fault_is_an_error_however_rare() {
    for measure in ["mean(1 // (50d6 - 50))", "mean(1 // (d6! - 125))", "mean(times(3, 1 // (20d6 - 20)))"] {
        let fault = solve("", &["chance(d6 == 1)", measure], Budget::ALONE).expect_err(measure);
        assert!(fault.to_string().contains("division by zero"), "{fault}");
    }
    assert_figures("define.n = \"d6 - 1\"", &[("mean(if n > 0 then 60 / n else 0)", 137.0 / 6.0)]);
}

#[test]
fn branches_that_share_a_roll_do_not_multiply() {
    let branches: String = (1..12).map(|n| format!("if kind == {n} then bonus * {n} + d100 else ")).collect();
    let rules = format!("[define]\nkind = \"d12\"\nbonus = \"d20\"\nworth = \"{branches}0\"");
    assert_figures(&rules, &[("mean(max(0, worth))", (66.0 * 10.5 + 11.0 * 50.5) / 12.0)]);
}
