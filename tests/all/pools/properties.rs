//! Generated rolls, repeats and fights: the exact engine, the simulator and the plain interpreter match brute force.

use std::{collections::BTreeMap, ops::Range, panic};

use oddsmith::internals::{
    compile::{Options, compile},
    exact::{self, Budget},
    model::{Measured, Model, Observer, interpret},
    scenario::Scenario,
    simulate::{self, Effort, Sampling, Seed},
};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    chances::{Chances, within},
    generate::{Generator, Term},
};

/// The most ways that the brute force follows for one case.
const WAYS: usize = 150_000;
const INTERPRETED_TRIALS: usize = 400;
/// The refusals that random text meets by accident, such as of `pool(left, left)`.
const SLIPS: [&str; 2] = ["is rolled afresh", "is already rolled"];

/// Rules, and what each of some measures is a distribution of.
struct Case {
    rules: String,
    measures: Vec<(String, Chances<i64>)>,
}

fn roll(seed: u64) -> Option<Case> {
    let mut generator = Generator::new(seed);
    let (level, depth) = (generator.within(1, 3), 1 + seed as u32 % 3);
    let values = [generator.number_or_sum(depth), generator.number_or_sum(depth.min(2))];
    let measure = |value: &Term<i64>| (value.text.clone(), generator.event(level, &value.text, &*value.chances));
    let measures = within(WAYS, || values.iter().take(1 + seed as usize % 2).map(measure).collect())?;
    Some(Case { rules: generator.rules(&level.to_string()), measures })
}

/// Up to three steps, in which two changes share the names, and the state sets the size of pools.
fn repeat(seed: u64) -> Option<Case> {
    let mut generator = Generator::new(seed);
    let (when, next, gain) =
        (generator.truth(0), generator.number_or_sum(1 + seed as u32 % 2), generator.number_or_sum(1));
    let rules = format!(
        "{}[state]\nrung = 2\nscore = 0\n[effects.climb]\non = 'step'\nwhen = \"{}\"\nset.rung = \"1 + {} % 3\"\n\
         set.score = \"score + {} % 4\"\n[repeat]\nuntil = 'rung == 3'\nlimit = 3\n",
        generator.rules("rung"),
        when.text,
        next.text,
        gain.text
    );
    let step = |level| {
        generator.event(level, &[&*when.text, &next.text, &gain.text].concat(), |scope| {
            let changes =
                (next.chances)(scope).and(&(gain.chances)(scope), |a, b| (1 + a.rem_euclid(3), b.rem_euclid(4)));
            (when.chances)(scope).and(&changes, |&fires, &changes| if fires { changes } else { (level, 0) })
        })
    };
    let end = within(WAYS, || {
        let steps = [step(1), step(2), Chances::certain((3, 0))];
        let take = |&(rung, score): &(i64, i64)| steps[rung as usize - 1].map(|&(rung, gain)| (rung, score + gain));
        (0..3).fold(Chances::certain((2, 0)), |states, _| states.then(take)).map(|(rung, score)| 10 * score + rung)
    })?;
    Some(Case { rules, measures: vec![("10 * score + rung".into(), end)] })
}

/// Two rounds of a duel, in which the attacker's hit points set the size of pools.
fn fight(seed: u64) -> Option<Case> {
    let mut generator = Generator::new(seed);
    let damage = generator.number_or_sum(1 + seed as u32 % 2);
    let rules = format!(
        "{}'out(c)' = 'c.hp == 0'\n'side_initiative(s)' = 'if s == ours then 2 else 1'\n[attributes]\nhp = 3\n\
         [effects.wound]\non = 'attack'\nset.defender.hp = \"max(0, defender.hp - {} % 3)\"\n\
         [combatants]\nhero = {{}}\norc = {{}}\n[fight]\nours.hero = 1\ntheirs.orc = 1\nlimit = 2\n",
        generator.rules("attacker.hp"),
        damage.text
    );
    let end = within(WAYS, || {
        let blows = [1, 2, 3].map(|level| generator.event(level, &damage.text, &*damage.chances));
        // Each attack swaps the two, so after four they are back in their places.
        let attack = |&(own, other): &(i64, i64)| match own.min(other) {
            0 => Chances::certain((other, own)),
            _ => blows[own as usize - 1].map(|blow| ((other - blow.rem_euclid(3)).max(0), own)),
        };
        (0..4).fold(Chances::certain((3, 3)), |states, _| states.then(attack)).map(|(hero, orc)| 10 * hero + orc)
    })?;
    Some(Case { rules, measures: vec![("10 * hero.hp + orc.hp".into(), end)] })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    TooLarge,
    Slip,
    OnlySimulated,
    Agrees,
}

struct Thrower(Xoshiro256PlusPlus);

impl Observer for Thrower {
    fn throw(&mut self, sides: i64) -> i64 {
        1 + (self.0.next_u64() % sides as u64) as i64
    }
}

impl Case {
    fn text(&self) -> String {
        let line = |(place, (value, _)): (usize, &(String, _))| format!("m{place} = \"distribution({value})\"\n");
        format!("{}[measure]\n{}", self.rules, String::from_iter(self.measures.iter().enumerate().map(line)))
    }

    fn check(&self, seed: u64) -> Result<Verdict, String> {
        let mut verdict = Verdict::Agrees;
        for options in [Options::Optimised, Options::Plain] {
            let compiled =
                Scenario::from_text("pools.toml", &self.text()).and_then(|it| compile(&it.cell(0)?, options));
            let compiled = match compiled {
                Ok(compiled) => compiled,
                Err(fault) if SLIPS.iter().any(|slip| fault.cause().contains(slip)) => return Ok(Verdict::Slip),
                Err(fault) => return Err(fault.to_string()),
            };
            let is_solved = self.solve(compiled.to_solve())?;
            self.simulate(&compiled.model, seed)?;
            self.interpret(&compiled.model, seed)?;
            verdict = if is_solved { verdict } else { Verdict::OnlySimulated };
        }
        Ok(verdict)
    }

    /// Whether the exact engine answered every measure.
    fn solve(&self, model: &Model) -> Result<bool, String> {
        let solution = exact::solve(model, Budget::beside(model, 1_000_000, 1), &Default::default())
            .map_err(|it| it.to_string())?;
        for (figure, (value, expected)) in solution.figures.iter().zip(&self.measures) {
            let Ok(figure) = figure else { continue };
            let Measured::Distribution(found) = figure else { return Err(format!("exact: {value} is {figure:?}")) };
            let found = BTreeMap::from_iter(found.iter().map(|(outcome, chance)| (outcome.to_integer(), *chance)));
            let chance = |chances: &BTreeMap<i64, f64>, outcome| chances.get(outcome).copied().unwrap_or(0.0);
            let differs =
                |outcome| (chance(&found, outcome) - chance(&expected.0, outcome)).abs() > 1e-11 + expected.missing();
            if found.keys().chain(expected.0.keys()).any(differs) {
                return Err(format!("exact: {value} is {found:?}, not {:?}", expected.0));
            }
        }
        Ok(solution.figures.iter().all(Result::is_ok))
    }

    fn simulate(&self, model: &Model, seed: u64) -> Result<(), String> {
        let sampling = Sampling { effort: Effort::Trials(4_000), seed: Seed::new(seed, [""]) };
        let simulation = simulate::run(model, &sampling, &Default::default(), &|_| ()).map_err(|it| it.to_string())?;
        for (measure, (value, expected)) in self.measures.iter().enumerate() {
            let claimed =
                Measured::Distribution(expected.0.iter().map(|(&outcome, &chance)| (outcome.into(), chance)).collect());
            if simulation.contradicts(measure, &claimed, 1e-9) {
                return Err(format!("simulator: {value} is not {:?}", expected.0));
            }
        }
        Ok(())
    }

    fn interpret(&self, model: &Model, seed: u64) -> Result<(), String> {
        let mut thrower = Thrower(Xoshiro256PlusPlus::seed_from_u64(seed));
        let trials = (0..INTERPRETED_TRIALS).map(|_| interpret(model, &mut thrower).map_err(|it| it.to_string()));
        let trials = trials.collect::<Result<Vec<_>, _>>()?;
        for (measure, (value, expected)) in self.measures.iter().enumerate() {
            let seen = Vec::from_iter(trials.iter().filter_map(|trial| Some(trial[measure]?.to_integer())));
            let is_far = |(outcome, chance): (&i64, &f64)| {
                let (count, due) =
                    (seen.iter().filter(|&own| own == outcome).count(), chance * INTERPRETED_TRIALS as f64);
                (count as f64 - due).abs() > 6.0 * (due * (1.0 - chance)).abs().sqrt() + 6.0
            };
            if seen.iter().any(|outcome| !expected.0.contains_key(outcome)) || expected.0.iter().any(is_far) {
                return Err(format!("interpreter: {value} is not {:?}", expected.0));
            }
        }
        Ok(())
    }
}

/// Asserts that no case is wrong, and that most were compared in full. The shortest wrong ones are shown first.
fn check_all(generate: fn(u64) -> Option<Case>, seeds: Range<u64>) {
    let (mut verdicts, mut faults) = (BTreeMap::<_, usize>::new(), Vec::new());
    for seed in seeds.clone() {
        let Some(case) = generate(seed) else {
            *verdicts.entry(Verdict::TooLarge).or_default() += 1;
            continue;
        };
        match panic::catch_unwind(|| case.check(seed)).unwrap_or_else(|_| Err("a panic".into())) {
            Ok(verdict) => *verdicts.entry(verdict).or_default() += 1,
            Err(fault) => faults.push((case.text(), format!("seed {seed}: {fault}"))),
        }
    }
    faults.sort_by_key(|(text, _)| text.len());
    let shown = String::from_iter(faults.iter().map(|(text, fault)| format!("\n{fault}\n{text}")));
    assert!(faults.is_empty(), "{} wrong, beside {verdicts:?}\n{shown}", faults.len());
    assert!(2 * verdicts[&Verdict::Agrees] >= seeds.count(), "{verdicts:?}");
    println!("{verdicts:?}");
}

#[test]
fn generated_rolls_match_brute_force() {
    check_all(roll, 0..400);
}

#[test]
fn generated_repeats_match_brute_force() {
    check_all(repeat, 0..80);
}

#[test]
fn generated_fights_match_brute_force() {
    check_all(fight, 0..80);
}

#[test]
#[ignore = "takes minutes; for a change to how pools are compiled or solved"]
fn thousands_more_match_brute_force() {
    check_all(roll, 400..5_000);
    check_all(repeat, 80..800);
    check_all(fight, 80..800);
}
