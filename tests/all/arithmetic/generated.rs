//! Generated formulas, against the same arithmetic in plain fractions.

use num_rational::Ratio;
use oddsmith::{Analysis, Engines, Scenario, Settings};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

type Exact = Ratio<i128>;

/// A formula's text, and its value unless it is empty.
type Drawn = (String, Option<Exact>);

const LEAVES: [(&str, i128, i128); 9] = [
    ("hit", 1, 3),
    ("size", 7, 2),
    ("mean(roll given roll > 2)", 9, 2),
    ("chance(roll < 3)", 1, 3),
    ("median(roll + (roll == 3))", 4, 1),
    ("price", 5, 2),
    ("2", 2, 1),
    ("0.5", 1, 2),
    ("0", 0, 1),
];

fn draw(dice: &mut Xoshiro256PlusPlus, depth: u32) -> Drawn {
    if depth == 0 {
        let (text, numerator, denominator) = LEAVES[dice.random_range(0..LEAVES.len())];
        return (text.into(), Some(Exact::new(numerator, denominator)));
    }
    let [(a, x), (b, y), (c, z)] = [0; 3].map(|_| {
        let depth = dice.random_range(0..depth);
        draw(dice, depth)
    });
    let (both, zero) = (x.zip(y), Exact::from(0));
    let quotient = both.filter(|(_, y)| *y != zero).map(|(x, y)| x / y);
    let choose = |sign: &str, holds: fn(&Exact, &Exact) -> bool| {
        (
            format!("(if {a} {sign} {b} then {c} else 7)"),
            both.and_then(|(x, y)| if holds(&x, &y) { z } else { Some(7.into()) }),
        )
    };
    match dice.random_range(0..19) {
        0 => (format!("({a} + {b})"), both.map(|(x, y)| x + y)),
        1 => (format!("({a} - ({b}))"), both.map(|(x, y)| x - y)),
        2 => (format!("({a} * {b})"), both.map(|(x, y)| x * y)),
        3 | 4 => (format!("({a} / {b})"), quotient),
        5 => (format!("({a} // {b})"), quotient.map(|it| it.floor())),
        6 => (format!("({a} % {b})"), both.zip(quotient).map(|((x, y), it)| x - y * it.floor())),
        // A call or an `if` with no measure in it is the compiler's, for which dividing by 0 is an error.
        _ if !["hit", "size", "roll"].iter().any(|it| a.contains(it)) => (format!("-({a})"), x.map(|x| -x)),
        7 => (format!("min({a}, {b})"), both.map(|(x, y)| x.min(y))),
        8 => (format!("max({a}, {b})"), both.map(|(x, y)| x.max(y))),
        9 => (format!("abs({a})"), x.map(|x| x.max(-x))),
        10 => (format!("floor({a})"), x.map(|x| x.floor())),
        11 => (format!("ceil({a})"), x.map(|x| x.ceil())),
        12 => (format!("round({a})"), x.map(|x| (x + Exact::new(1, 2)).floor())),
        13 => choose("<", Exact::lt),
        14 => choose("<=", Exact::le),
        15 => choose(">", Exact::gt),
        16 => choose(">=", Exact::ge),
        17 => choose("==", Exact::eq),
        _ => choose("!=", Exact::ne),
    }
}

#[test]
fn decimals_fractions_and_intervals_all_match_plain_arithmetic() {
    let dice = &mut Xoshiro256PlusPlus::seed_from_u64(7);
    let drawn: Vec<_> = (0..600).map(|_| draw(dice, 4)).collect();
    let lines = drawn.iter().enumerate().map(|(place, (text, _))| format!("m{place} = '{text} + 0 * hit'\n"));
    let start = "define = { roll = 'd6', price = 2.5 }\n[measure]\nhit = 'chance(roll >= 5)'\nsize = 'mean(roll)'\n";
    let scenario = Scenario::from_text("a.toml", &lines.fold(start.to_owned(), |all, line| all + &line)).unwrap();
    let settings = Settings { engine: Some(Engines::Both), trials: Some(20_000), ..Settings::default() };
    let results = Analysis::new(&scenario).unwrap().with_fractions().run(settings, &|_| ()).unwrap().results;
    let mut estimated = 0;
    for (place, (text, expected)) in drawn.iter().enumerate() {
        let figure = results.answer(&[], &format!("m{place}")).unwrap().figure();
        assert_eq!(figure.is_some(), expected.is_some(), "{text}");
        let Some((figure, expected)) = figure.zip(*expected) else { continue };
        let (terms, decimal) =
            ((*expected.numer(), *expected.denom() as u128), *expected.numer() as f64 / *expected.denom() as f64);
        assert_eq!(figure.fraction.as_ref().and_then(|it| it.terms()), Some(terms), "{text}");
        assert!((figure.value - decimal).abs() <= 1e-10 * decimal.abs(), "{text}: {figure:?}");
        if let Some(estimate) = figure.estimate {
            let slack = 1e-9 + (estimate.high - estimate.low) / 2.0;
            assert!((estimate.low - slack..=estimate.high + slack).contains(&decimal), "{text}: {figure:?}");
            estimated += 1;
        }
    }
    assert!(estimated > 400, "{estimated}");
}
