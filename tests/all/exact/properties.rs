//! Generated rolls and repeats: enumeration, the exact engine and the simulator agree, optimised or not.

use std::collections::BTreeMap;

use num_rational::Rational64;
use oddsmith::internals::{
    compile::Options,
    exact::{self, Budget, Declined, Solved},
    model::{Measured, Model, Op, Statement, walk},
    simulate::{self, Effort, Sampling, Seed},
};

use super::{
    analysis,
    generate::{Event, Generator, Stop, TABLE, every_way},
    model_of,
};

/// A value's chances where a condition holds, found by enumeration.
#[derive(Default)]
struct Expected {
    chances: BTreeMap<Rational64, f64>,
    /// The chance of the paths that were too rare to follow.
    unfollowed: f64,
    can_fail: bool,
}

impl Expected {
    fn add(&mut self, result: Result<Option<Rational64>, Stop>, chance: f64) {
        match result {
            Ok(value) => value.into_iter().for_each(|value| *self.chances.entry(value).or_default() += chance),
            Err(Stop::TooRare) => self.unfollowed += chance,
            Err(Stop::DivisionByZero) => self.can_fail = true,
        }
    }

    /// Asserts that these are its distribution, mean, deviation and median.
    fn assert(&self, figures: &[Measured<f64>], text: &str) {
        let total: f64 = self.chances.values().sum();
        let [
            Measured::Distribution(found),
            Measured::Single(mean),
            Measured::Single(deviation),
            Measured::Single(median),
        ] = figures
        else {
            return assert!(
                total == 0.0 && figures.iter().all(|figure| *figure == Measured::Undefined),
                "{figures:?} for\n{text}"
            );
        };
        let found: BTreeMap<_, _> = found.iter().copied().collect();
        for outcome in found.keys().chain(self.chances.keys()) {
            let (found, expected) = (found.get(outcome).unwrap_or(&0.0), self.chances.get(outcome).unwrap_or(&0.0));
            assert!(
                (found * total - expected).abs() <= 1e-11 + 2.0 * self.unfollowed,
                "{outcome} has {found}, not {expected} / {total}, in\n{text}"
            );
        }
        assert!(self.unfollowed > 0.0 || found.keys().eq(self.chances.keys()), "other outcomes in\n{text}");
        if self.unfollowed <= 1e-15 * total {
            let number = |value: &Rational64| *value.numer() as f64 / *value.denom() as f64;
            let average =
                |term: &dyn Fn(f64) -> f64| self.chances.iter().map(|(v, p)| term(number(v)) * p).sum::<f64>() / total;
            let (centre, mut below) = (average(&|value| value), 0.0);
            let middle = self.chances.iter().find(|&(_, chance)| {
                below += chance / total;
                below >= 0.5 - 1e-12
            });
            let spread = average(&|value| (value - centre).powi(2)).sqrt();
            for (found, expected) in [(mean, centre), (deviation, spread), (median, number(middle.unwrap().0))] {
                assert!(
                    (found - expected).abs() <= 1e-9 * (1.0 + expected.abs()),
                    "{found}, not {expected}, in\n{text}"
                );
            }
        }
    }
}

pub fn explodes(model: &Model) -> bool {
    let mut found = false;
    walk(&model.finish, &mut |s| found |= matches!(s, Statement::Let(_, Op::Roll(pool)) if pool.die.explode.is_some()));
    found
}

/// Checks both engines and both kinds of model. Returns whether it had figures to compare.
fn check(rules: &str, value: &str, expected: &Expected, seed: u64) -> bool {
    let measures = ["distribution", "mean", "sd", "median"].map(|statistic| format!("{statistic}({value})"));
    let text = analysis(rules, &measures.each_ref().map(String::as_str));
    for options in [Options::Optimised, Options::Plain] {
        let solved = model_of(&text, options)
            .and_then(|model| Ok((exact::solve(&model, Budget::ALONE, &Default::default())?, model)));
        let (solution, model) = match solved {
            Ok(solved) => solved,
            Err(fault) => {
                let is_due = expected.can_fail || expected.unfollowed > 0.0;
                assert!(is_due && fault.to_string().contains("division by zero"), "{fault}\nin\n{text}");
                return false;
            }
        };
        assert!(!expected.can_fail, "no error in\n{text}");
        // Only what lies past what can be followed may be declined, such as whether a condition ever holds.
        let Ok(figures) = solution.figures.iter().cloned().collect::<Result<Vec<_>, _>>() else {
            let is_unmet = expected.unfollowed > 0.0 && expected.chances.len() < 2;
            let is_due =
                |answer: &Solved| answer.is_ok() || (*answer == Err(Declined::Tail) && explodes(&model)) || is_unmet;
            assert!(solution.figures.iter().all(is_due), "{solution:?} for\n{text}");
            return false;
        };
        if expected.chances.is_empty() && expected.unfollowed > 0.0 {
            return false;
        }
        expected.assert(&figures, &text);
        let plan = Sampling { effort: Effort::Trials(4_000), seed: Seed::new(seed, [""]) };
        let simulation = simulate::run(&model, &plan, &Default::default(), &|_| ()).unwrap();
        for (measure, figure) in figures.iter().enumerate() {
            assert!(
                !simulation.contradicts(measure, figure, 1e-9),
                "the simulator disputes measure {measure} of\n{text}"
            );
        }
    }
    true
}

fn definitions(generator: &Generator) -> String {
    format!(
        "{TABLE}[define]\na = \"{}\"\nb = \"{}\"\n_both = \"a + b\"\n'_dice(count, sides)' = '(count)d(sides)'\n'_apart(test)' = 'test'\n",
        generator.names[0].text, generator.names[1].text
    )
}

/// Some rules, a value to measure, and its result and chance for every way in which the dice can fall.
pub struct GeneratedRoll {
    pub rules: String,
    pub value: String,
    pub ways: Vec<(Result<Option<Rational64>, Stop>, f64)>,
}

/// `None` if there are too many ways.
pub fn generated_roll(seed: u64) -> Option<GeneratedRoll> {
    let mut generator = Generator::new(seed, false);
    let value = generator.fraction(seed as u32 % 4);
    let given = seed.is_multiple_of(3).then(|| generator.truth(1));
    let observe = |event: &mut Event| match given.as_ref().map_or(Ok(true), |given| (given.roll)(event))? {
        true => (value.roll)(event).map(Some),
        false => Ok(None),
    };
    let ways = every_way(10_000, observe)?;
    // Behind a function, so that dice which the value also has are plainly another roll.
    let defined = given.as_ref().map_or(String::new(), |given| format!("'condition()' = \"{}\"\n", given.text));
    let condition = if given.is_some() { " given condition()" } else { "" };
    Some(GeneratedRoll { rules: definitions(&generator) + &defined, value: format!("{}{condition}", value.text), ways })
}

fn check_roll(seed: u64) -> bool {
    let Some(GeneratedRoll { rules, value, ways }) = generated_roll(seed) else { return false };
    let mut expected = Expected::default();
    ways.into_iter().for_each(|(result, chance)| expected.add(result, chance));
    check(&rules, &value, &expected, seed)
}

/// Three effects change `p` and `q`, and a fourth adds to `n` and may end the trial.
fn check_repeat(seed: u64) -> bool {
    let mut generator = Generator::new(seed, true);
    let effects: Vec<_> = (0..3)
        .map(|_| (generator.truth(seed as u32 % 2), generator.within(0, 1) as usize, generator.whole(1)))
        .collect();
    let limit = seed.is_multiple_of(3).then(|| generator.within(1, 12));
    let mut rules = definitions(&generator) + "[state]\np = \"d2\"\nq = 1\nn = 2\nover = false\n";
    for (number, (when, which, value)) in effects.iter().enumerate() {
        let (when, name, value) = (&when.text, ["p", "q"][*which], &value.text);
        rules += &format!("[effects.e{number}]\non = \"step\"\nwhen = \"{when}\"\nset.{name} = \"1 + {value} % 3\"\n");
    }
    rules +=
        "[effects.end]\non = \"step\"\nset.n = \"n + q - 1\"\nset.over = \"d4 <= p + 1\"\n[repeat]\nuntil = \"over\"\n";
    rules.extend(limit.map(|limit| format!("limit = {limit}\n")));
    let step = |state, steps| {
        every_way(3_000, |event| {
            (event.state, event.steps) = (state, steps);
            for (when, which, value) in &effects {
                if (when.roll)(event)? {
                    event.state[*which] = 1 + (value.roll)(event)?.rem_euclid(3);
                }
            }
            Ok(event.state)
        })
    };

    let (measured, weights) = [("q", [1, 0, 0]), ("3 * steps", [0, 3, 0]), ("n", [0, 0, 1])][seed as usize / 3 % 3];
    let (mut expected, mut known) = (Expected::default(), BTreeMap::new());
    let mut going = BTreeMap::from([(([1, 1], 2), 0.5), (([2, 1], 2), 0.5)]);
    for steps in 0..limit.unwrap_or(70) {
        for ((state, n), mass) in std::mem::take(&mut going) {
            let ways = known.entry((state, steps % 2, steps.min(2))).or_insert_with(|| step(state, steps).map(merged));
            let Some(ways) = ways else { return false };
            for (&result, chance) in &*ways {
                let Ok([p, q]) = result.inspect_err(|&stop| expected.add(Err(stop), mass * chance)) else { continue };
                let (n, ends) =
                    (n + weights[2] * (q - 1), if limit == Some(steps + 1) { 1.0 } else { (p + 1) as f64 / 4.0 });
                let value = weights[0] * q + weights[1] * (steps + 1) + weights[2] * n - p;
                expected.add(Ok((q != 2).then(|| value.into())), mass * chance * ends);
                if ends < 1.0 {
                    *going.entry(([p, q], n)).or_default() += mass * chance * (1.0 - ends);
                }
            }
        }
    }
    expected.unfollowed += going.values().sum::<f64>();
    check(&rules, &format!("{measured} - p given q != 2"), &expected, seed)
}

fn merged<T: Ord>(ways: Vec<(T, f64)>) -> BTreeMap<T, f64> {
    let mut chances = BTreeMap::new();
    ways.into_iter().for_each(|(result, chance)| *chances.entry(result).or_default() += chance);
    chances
}

#[test]
fn generated_rolls_match_enumeration() {
    let compared = (0..800).filter(|&seed| check_roll(seed)).count();
    assert!(compared >= 480, "only {compared} were compared");
}

#[test]
fn generated_repeats_match_enumeration() {
    let compared = (0..150).filter(|&seed| check_repeat(seed)).count();
    assert!(compared >= 100, "only {compared} were compared");
}
