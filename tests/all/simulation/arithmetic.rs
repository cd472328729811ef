//! Each operator in each width of lane, and values too large or too fine for a float.

use oddsmith::internals::model::Measured;

use super::{assert_near, measuring, model_of, simulate, single};

#[test]
fn division_rounds_down_at_every_size() {
    let dividends = [
        "d255 - 128",
        "d65535 - 32768",
        "d1000000000 * 4 - 2000000000",
        "(d1000000 - 500000) * d1000000000",
        "(d1000000000 - 500000000) * d1000000000",
    ];
    let divisors = ["d100", "0 - d100", "d30000", "d1000000000", "3", "7", "16", "-5", "1000003"];
    for (a, b) in dividends.into_iter().flat_map(|a| divisors.map(|b| (a, b))) {
        let model = model_of(&format!(
            "[define]\na = '{a}'\nb = '{b}'\nleft = 'a - a // b * b'\n[measure]\n\
             x = 'chance(left == a % b and (if b > 0 then left >= 0 and left < b else left <= 0 and left > b))'"
        ));
        assert_eq!(single(&simulate(&model, 20_000, 1), 0).value, 1.0, "({a}) // ({b})");
    }
}

#[test]
fn a_key_finds_its_row_however_the_rows_are_spaced() {
    // The rows start at `offset + scale * row²`, so the number of a key's row is known from the key.
    for (rows, scale, offset) in [(3, 1, 2), (5, 900, 0), (9, 2, -70), (20, 1, 5), (20, 64, 1), (40, 37, 9), (99, 1, 0)]
    {
        let start = |row: i64| offset + scale * row * row;
        let between = (1..rows).map(|row| format!("{}-{}, {row}\n", start(row) + 100, start(row + 1) + 99));
        let table = format!("<={}, 0\n{}{}+, {rows}\n", start(1) + 99, String::from_iter(between), start(rows) + 100);
        for key in [
            format!("d{}", start(rows + 1) + 100),
            format!("d{} * (if one_in(9) then -70000 else 1)", 2 * start(rows) + 200),
        ] {
            let model = model_of(&format!(
                "tables.t = \"\"\"\nkey, row\n{table}\"\"\"\n[define]\nkey = '{key} + d2 - 1'\nrow = 't[key].row'\n\
                 'start(row)' = '100 + {offset} + {scale} * row * row'\n[measure]\n\
                 x = 'chance((row == 0 or key >= start(row)) and (row == {rows} or key < start(row + 1)))'"
            ));
            assert_eq!(single(&simulate(&model, 60_000, 1), 0).value, 1.0, "{key} in\n{table}");
        }
    }
}

#[test]
fn a_large_mean_does_not_drown_a_small_spread() {
    let model = model_of(
        "[define]\nx = '9000000000000000000 + d6'\n[measure]\nmean = 'mean(x)'\nsd = 'sd(x)'\nwide = 'sd(x + d100000)'",
    );
    let simulation = simulate(&model, 100_000, 1);
    assert!((single(&simulation, 0).value / 9e18 - 1.0).abs() < 1e-15);
    assert_near(&simulation, 1, (35.0f64 / 12.0).sqrt());
    assert_near(&simulation, 2, (1e10f64 / 12.0).sqrt());
    assert!(single(&simulation, 1).high < 1.73);
}

#[test]
fn sums_of_squares_do_not_overflow() {
    for unit in [1e2, 1e3, 3e4, 6e7, 1e9, 4e15, 9e18] {
        let estimate = single(&simulate(&measuring(&format!("mean(d{{-1, 1}} * {unit:.0})")), 1_000_000, 1), 0);
        let half_width = (estimate.high - estimate.low) / 2.0;
        assert!((half_width / (1.96 * unit / 1000.0) - 1.0).abs() < 0.01, "{unit}: {estimate:?}");
        assert!(estimate.value.abs() < 2.5 * half_width, "{unit}: {estimate:?}");
    }
}

#[test]
fn fractions_with_a_varying_denominator_are_tallied_by_value() {
    // Few fractions are tallied by a code, and many are not.
    for offset in [0.0, 3_000_000.0] {
        let text = "[define]\nx = 'OFFSET + (d3 - 2) * 2 / (d2 * 2)'\n[measure]\nall = 'distribution(x)'\nmean = 'mean(x)'\nsd = 'sd(x)'";
        let simulation = simulate(&model_of(&text.replace("OFFSET", &offset.to_string())), 100_000, 1);
        let Measured::Distribution(outcomes) = simulation.figure(0) else { panic!("it has outcomes") };
        let expected = [(-1.0, 1.0), (-0.5, 1.0), (0.0, 2.0), (0.5, 1.0), (1.0, 1.0)];
        assert_eq!(outcomes.len(), expected.len());
        for ((outcome, share), (value, sixths)) in outcomes.into_iter().zip(expected) {
            assert_eq!(*outcome.numer() as f64 / *outcome.denom() as f64, offset + value);
            assert!((share.value - sixths / 6.0).abs() < 0.008, "{outcome}: {share:?}");
        }
        assert_near(&simulation, 1, offset);
        assert_near(&simulation, 2, (2.5f64 / 6.0).sqrt());
    }
}

#[test]
fn large_pools_keep_the_right_dice() {
    // The kth lowest of n dice with s sides exceeds v when fewer than k of them show at most v.
    let kth_lowest = |n: i32, s: i32, k: i32| -> f64 {
        let fewer = |p: f64| {
            (0..k)
                .map(|j| {
                    (0..j).map(|i| f64::from(n - i) / f64::from(i + 1)).product::<f64>()
                        * p.powi(j)
                        * (1.0 - p).powi(n - j)
                })
                .sum::<f64>()
        };
        (0..s).map(|v| fewer(f64::from(v) / f64::from(s))).sum()
    };
    for (n, s, kept) in [(8, 10, 3), (8, 10, 6), (30, 6, 10), (40, 300, 25), (40, 300, 3), (30, 20, 28)] {
        let lowest: f64 = (1..=kept).map(|k| kth_lowest(n, s, k)).sum();
        assert_near(&simulate(&measuring(&format!("mean({n}d{s}kl{kept})")), 50_000, 1), 0, lowest);
        assert_near(
            &simulate(&measuring(&format!("mean({n}d{s}kh{kept})")), 50_000, 1),
            0,
            f64::from(kept * (s + 1)) - lowest,
        );
    }
}
