//! Goodness of fit, for each way in which dice are drawn.

use oddsmith::internals::{
    model::Measured,
    simulate::{Seed, Thrower},
};

use super::{assert_near, measuring, model_of, simulate};

/// Pearson's test that `counts` came from equally likely outcomes. It fails too if they are suspiciously even.
#[track_caller]
fn assert_even(what: &str, counts: &[f64]) {
    let (freedom, expected) = (counts.len() as f64 - 1.0, counts.iter().sum::<f64>() / counts.len() as f64);
    let chi_squared: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    // Wilson and Hilferty's cube root makes it nearly normal.
    let spread = 2.0 / (9.0 * freedom);
    let z = ((chi_squared / freedom).cbrt() - 1.0 + spread) / spread.sqrt();
    assert!(z.abs() < 4.5, "{what}: chi-squared is {chi_squared} for {freedom} degrees of freedom");
}

/// Asserts that `roll` gives each number from 1 to `outcomes` equally often.
#[track_caller]
fn assert_uniform(roll: &str, outcomes: usize, trials: u64) {
    let Measured::Distribution(seen) = simulate(&measuring(&format!("distribution({roll})")), trials, 1).figure(0)
    else {
        panic!("{roll} has a distribution");
    };
    let mut counts = vec![0.0; outcomes];
    seen.iter().for_each(|(outcome, share)| counts[outcome.to_integer() as usize - 1] = share.value * trials as f64);
    assert_even(roll, &counts);
}

#[test]
fn every_size_of_die_is_fair() {
    // Without its rejections, a 16-bit draw would favour some faces of the larger sizes by several per cent.
    for sides in
        [2, 3, 4, 6, 7, 8, 10, 12, 20, 30, 100, 127, 128, 256, 257, 1000, 2731, 10_000, 32_768, 65_535, 65_536, 70_000]
    {
        assert_uniform(&format!("d{sides}"), sides, 3_000_000);
    }
}

#[test]
fn the_largest_dice_are_fair() {
    // Without its rejections, a 32-bit draw would favour one face in five of the first of these.
    assert_uniform("d858993460 % 5 + 1", 5, 500_000);
    assert_uniform("(d1000000000 - 1) // 1000000 + 1", 1000, 500_000);
    assert_uniform("d1000000000 % 1000 + 1", 1000, 500_000);
}

#[test]
fn dice_that_share_a_draw_are_independent() {
    assert_uniform("(d20 - 1) * 20 + d20", 400, 3_000_000);
    assert_uniform("((((d6 - 1) * 6 + d6 - 1) * 6 + d6 - 1) * 6 + d6 - 1) * 6 + d6", 7776, 10_000_000);
    assert_uniform("((d10 - 1) * 10 + d10 - 1) * 10 + d10", 1000, 10_000_000);
}

#[test]
fn dice_whose_size_differs_by_trial_are_fair() {
    for (other, sides, trials) in [(5, 3, 500_000), (7, 100, 1_000_000), (9, 2000, 20_000_000), (11, 70_000, 2_000_000)]
    {
        let analysis = format!(
            "[define]\nn = 'if d2 == 1 then {other} else {sides}'\n[measure]\nx = 'distribution(d(n) given n == {sides})'"
        );
        let Measured::Distribution(seen) = simulate(&model_of(&analysis), trials, 1).figure(0) else { panic!() };
        assert!(seen.len() <= sides);
        // Half of the trials count, give or take far too few to matter here.
        let mut counts: Vec<_> = seen.iter().map(|outcome| outcome.1.value * trials as f64 / 2.0).collect();
        counts.resize(sides, 0.0);
        assert_even(&analysis, &counts);
    }
}

#[test]
fn the_largest_dice_whose_size_differs_by_trial_are_fair() {
    // Without its rejections, a 32-bit draw would favour one face in five.
    let analysis = "define.n = 'if d2 == 1 then 5 else 858993460'\nmeasure.x = 'distribution(d(n) % 5)'";
    let Measured::Distribution(seen) = simulate(&model_of(analysis), 500_000, 1).figure(0) else { panic!() };
    assert_even(analysis, &Vec::from_iter(seen.iter().map(|outcome| outcome.1.value * 500_000.0)));
}

/// Such dice are thrown side by side and then shared out. A die that went to two trials would show in the deviation.
#[test]
fn each_trial_gets_its_own_of_a_very_uneven_number_of_dice() {
    let model = model_of(
        "define.n = 'if one_in(50) then 3000 else d3 - 1'\n[measure]\n\
         all_there = 'chance((n)d2cs>=1 == n and times(n, d6 > 0) == n and (n)d{100000,100001} // 100000 == n)'\n\
         few = 'mean((n)d6 given n == 2)'\nfew_spread = 'sd((n)d6 given n == 2)'\n\
         many = 'mean(times(n, d4 * d4) given n > 2)'\nmany_spread = 'sd(times(n, d4 * d4) given n > 2)'\n\
         rare_spread = 'sd(if n > 2 then 40d6 - 140 else 0)'",
    );
    let simulation = simulate(&model, 200_001, 1);
    let (d6_variance, product_variance) = (35.0 / 12.0, 7.5 * 7.5 - 6.25 * 6.25);
    let [few, many, rare] = [2.0 * d6_variance, 3000.0 * product_variance, 40.0 / 50.0 * d6_variance].map(f64::sqrt);
    assert_eq!(super::single(&simulation, 0).value, 1.0);
    (1..)
        .zip([7.0, few, 18_750.0, many, rare])
        .for_each(|(measure, expected)| assert_near(&simulation, measure, expected));
}

#[test]
fn every_order_of_cards_is_as_likely_however_the_hands_follow_each_other() {
    let hands = "tables.deck = '''\ncard\n1\n2\n3\n4\n5\n6\n'''\n[define]\na = 'deal(1, deck)'\n\
        b = 'deal(1, without(deck, a))'\nc = 'deal(1, without(deck, pool(b, a)))'\n\
        e = 'deal(1, without(without(deck, a), pool(b, c)))'\nrival = 'deal(1, without(deck, a))'\n\
        f = 'deal(1, without(deck, pool(a, rival)))'\n_all = 'e.card + f.card'\n[measure]\n";
    // The rival of `b` may be the same card, and so may `f`, which follows the rival.
    for (last, orders) in [("c.card * 10 + e.card", 6 * 5 * 4 * 3), ("rival.card * 10 + f.card", 6 * 5 * 5 * 4)] {
        let analysis = format!("{hands}x = 'distribution(a.card * 1000 + b.card * 100 + {last})'\n");
        let Measured::Distribution(seen) = simulate(&model_of(&analysis), 300_000, 1).figure(0) else { panic!() };
        assert_eq!(seen.len(), orders);
        assert_even(last, &Vec::from_iter(seen.iter().map(|outcome| outcome.1.value * 300_000.0)));
    }
}

#[test]
fn single_throws_are_fair() {
    let mut dice = Thrower::new(Seed::new(1, ["cell"]));
    for sides in [3, 30, 100, 70_000] {
        let mut counts = vec![0.0; sides];
        (0..1_000_000).for_each(|_| counts[dice.throw(sides as i64) as usize - 1] += 1.0);
        assert_even("single throws", &counts);
    }
}

/// Counting the first trials to finish, rather than all that start, would favour short ones.
#[test]
fn long_trials_are_counted_in_full() {
    let model = model_of(
        "[state]\nover = false\n[effects.end]\non = 'step'\nset.over = 'one_in(10)'\n[repeat]\nuntil = 'over'\n\
         [measure]\nsteps = 'mean(steps)'",
    );
    assert_near(&simulate(&model, 1_000_000, 1), 0, 10.0);
    for trials in [1, 127, 129, 1025] {
        let runs = (200_000 / trials).min(3000);
        let total: f64 = (0..runs).map(|seed| super::single(&simulate(&model, trials, seed), 0).value).sum();
        let error = (90.0 / (runs * trials) as f64).sqrt();
        assert!((total / runs as f64 - 10.0).abs() < 5.0 * error, "{trials} trials give {}", total / runs as f64);
    }
}
