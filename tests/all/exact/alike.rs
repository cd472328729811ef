//! Fights in which like combatants are counted: against the same fights with each one listed, and against hand-made answers.

use std::env;

use oddsmith::internals::{
    compile::Options,
    exact::{self, Budget, Solved},
    model::Measured,
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::{Table, Value};

use super::{analysis, model_of, solve};

const SKIRMISH: &str = r#"
attributes = { hp = 2, mark = 0, charges = 0 }
state.trace = 0
combatants = { hero = { charges = 1 }, rat = {} }
define."out(c)" = "c.hp <= 0"
effects.wound = { on = "attack", when = "d3 >= 2", set.defender.hp = "defender.hp - 1" }
fight = { party = { hero = 2 }, foes = { rat = 3 } }
"#;

const MEASURES: [&str; 5] = [
    "chance(party.wins)",
    "distribution(trace)",
    "distribution(total(foes, max(0, self.hp) * (1 + self.mark)))",
    "mean(total(party, self.hp * self.hp + self.mark))",
    "mean(rounds)",
];

/// Changes to the skirmish. With many of them, it matters who is listed first, or which one was picked before.
const TWISTS: &[&str] = &[
    r#"define."side_initiative(s)" = "d2""#,
    r#"define."side_initiative(s)" = "if s == party then 1 else 0""#,
    r#"define."side_initiative(s)" = "if s == foes then 1 else 0""#,
    r#"define."initiative(c)" = "c.hp""#,
    r#"define."initiative(c)" = "if c.side == party then d2 else 1""#,
    r#"define."priority(c, target)" = "-target.hp""#,
    r#"define."priority(c, target)" = "target.hp == c.hp""#,
    r#"define."priority(c, target)" = "1 / (1 + target.mark + target.hp)""#,
    r#"define."priority(c, target)" = "-target.place""#,
    r#"define."can_target(c, target)" = "target.hp >= c.hp or target.mark == 1 or round > 1""#,
    r#"define."attacks(c)" = "if c.side == party then 2 else 1""#,
    r#"define."attacks(c)" = "1 + c.mark""#,
    "define.\"attacks(c)\" = \"if c.side == party then 2 else 1\"\ndefine.\"keeps_target(c)\" = \"false\"",
    r#"define."can_act(c)" = "c.hp >= 2 or d2 == 1""#,
    r#"define."can_act(c)" = "c.standing""#,
    r#"define."out(c)" = "c.hp <= 0 or (c.mark == 1 and c.side.standing == 2)""#,
    r#"combatants.rat.hp = "d2""#,
    r#"combatants.rat.hp = "d3 - 1""#,
    r#"combatants.rat.hp = 1"#,
    r#"combatants.hero.hp = "d3""#,
    r#"attributes.mark = "d2 - 1""#,
    r#"fight.foes.rat = "d3""#,
    r#"fight.party.hero = "d2""#,
    "fight.party.hero = 1\nfight.foes.rat = 4",
    "combatants.bat.hp = 1\nfight.foes = { rat = 2, bat = 2 }",
    "combatants.mule.hp = 1\nfight.party.mule = 1\nfight.foes.rat = 2",
    r#"fight.foes = [{ rat = "d2" }, { rat = 2 }]"#,
    r#"fight.limit = 2"#,
    r#"effects.wound.set.defender.hp = "defender.hp - d2""#,
    r#"effects.wound.set.defender.hp = "defender.hp - max(1, attacker.hp)""#,
    r#"effects.wound.when = "d3 + attacker.mark > 1 + defender.mark or d3 == 1""#,
    r#"effects.wound.when = "d3 >= 2 or defender.waiting""#,
    r#"effects.wound.set.attacker.mark = "1 - attacker.mark""#,
    r#"effects.wound.set.defender.mark = "attacker.hp == 2""#,
    r#"effects.wound.set.trace = "(2 * trace + max(0, defender.hp)) % 3""#,
    r#"effects.wound.set.trace = "max(0, attacker.hp)""#,
    r#"effects.wound.set.trace = "min(2, trace + (defender.hp == 1))""#,
    r#"effects.riposte = { on = "attack", when = "attack_number > 0 and d3 == 1", do = "attack(defender, attacker)" }"#,
    r#"effects.cleave = { on = "attack", when = "attack_number > 0 and defender.hp == 1", do = "attack(attacker)" }"#,
    r#"effects.bleed = { on = "round_end", each = "combatant", when = "self.hp == 1 and d2 == 1", set.self.hp = 0 }"#,
    r#"effects.mend = { on = "round_end", each = "combatant", when = "d4 == 1", set.self.hp = 2 }"#,
    r#"effects.roll_call = { on = "round_start", each = "combatant", set.trace = "(2 * trace + self.hp) % 3" }"#,
    r#"effects.last = { on = "round_end", each = "combatant", when = "self.side == foes", set.trace = "self.hp" }"#,
    r#"effects.most = { on = "round_end", each = "combatant", set.trace = "max(trace, self.hp * self.mark)" }"#,
    r#"effects.first = { on = "round_start", each = "combatant", when = "trace == 0 and self.side == foes", set = { trace = 1, self.mark = 1 } }"#,
    r#"effects.pecking = { on = "round_end", each = "combatant", set.self.mark = "total(foes, self.mark) % 2 == 0" }"#,
    r#"effects.census = { on = "round_end", each = "round", set.trace = "total(foes, self.hp == 1)" }"#,
    r#"effects.last_words = { on = "out", set.trace = "(2 * trace + self.mark + 1) % 3" }"#,
    r#"effects.rest = { on = "fight_end", each = "combatant", when = "self.side == party", set.self.hp = "min(2, self.hp + d2 - 1)" }"#,
    r#"actions.heal = { spends = "self.charges", targets = "ally", where = "target.hp == 1", set.target.hp = 2 }"#,
    r#"actions.heal = { when = "d3 == 1", targets = "ally", where = "target != self", set.target.mark = 1 }"#,
    r#"actions.blast = { spends = "self.charges", targets = "enemies", set.target.hp = "target.hp - d2 + 1" }"#,
    r#"actions.blast = { when = "round == 2", targets = "enemies", count = 2, set.target.hp = "target.hp - 1" }"#,
    r#"actions.blast = { when = "round == 2", targets = "enemies", set.trace = "(2 * trace + target.hp) % 3" }"#,
    r#"actions.sleep = { when = "round == 2", targets = "enemies", budget = 3, cost = "target.hp", set.target.hp = 0 }"#,
    r#"actions.hex = { when = "d3 == 1", free = true, targets = "enemy", priority = "target.hp", set.target.mark = 1 }"#,
];

fn merge(into: &mut Table, from: Table) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            (_, value) => drop(into.insert(key, value)),
        }
    }
}

/// Each twist comes up in its turn, with up to three others.
fn skirmish(seed: u64) -> String {
    let (mut random, mut rules) = (Xoshiro256PlusPlus::seed_from_u64(seed), SKIRMISH.parse::<Table>().unwrap());
    let others = (0..random.random_range(1..=3)).map(|_| random.random_range(0..TWISTS.len()));
    for twist in others.chain([seed as usize % TWISTS.len()]) {
        merge(&mut rules, TWISTS[twist].parse().unwrap());
    }
    rules.iter().map(|(key, value)| format!("{key} = {value}\n")).collect()
}

fn numbers(figure: &Measured<f64>) -> Vec<f64> {
    match figure {
        Measured::Undefined => Vec::new(),
        Measured::Single(value) => vec![*value],
        Measured::Distribution(all) => all.iter().flat_map(|(it, chance)| [it.to_integer() as f64, *chance]).collect(),
    }
}

#[test]
fn counting_changes_no_figure() {
    let seeds = env::var("ODDSMITH_SEEDS").map_or(TWISTS.len() as u64, |count| count.parse().unwrap());
    let (budget, mut compared) = (Budget::of(30_000_000), 0);
    for rules in (0..seeds).map(skirmish) {
        let listed =
            model_of(&analysis(&rules, &MEASURES), Options::Plain).unwrap_or_else(|it| panic!("{it}\n{rules}"));
        let solutions = [exact::solve(&listed, budget, &Default::default()), solve(&rules, &MEASURES, budget)];
        let [Ok(listed), Ok(counted)] = solutions else {
            let [listed, counted] = solutions.map(|it| it.map(|it| it.figures.iter().any(Result::is_err)));
            // One may decline before it comes to the fault.
            assert!(!matches!(listed, Ok(false)) && !matches!(counted, Ok(false)), "{listed:?} {counted:?}\n{rules}");
            continue;
        };
        for ((listed, counted), measure) in listed.figures.iter().zip(&counted.figures).zip(MEASURES) {
            let (Ok(listed), Ok(counted)) = (listed.as_ref().map(numbers), counted.as_ref().map(numbers)) else {
                continue;
            };
            let agrees =
                listed.len() == counted.len() && listed.iter().zip(&counted).all(|(a, b)| (a - b).abs() < 1e-11);
            assert!(agrees, "{measure} is {counted:?}, not {listed:?}, for\n{rules}");
            compared += 1;
        }
    }
    assert!(compared >= 3 * seeds, "{compared} figures of {seeds} fights");
}

fn swarm(hp: usize, rats: &str, more: &str) -> String {
    format!(
        r#"attributes.hp = 1
        combatants = {{ hero.hp = {hp}, rat = {{}} }}
        fight = {{ alone.hero = 1, swarm.rat = {rats} }}
        [effects.wound]
        on = "attack"
        when = "d1000 <= (if attacker == hero then 800 else 3)"
        set.defender.hp = "defender.hp - 1"
        [define]
        "out(c)" = "c.hp <= 0"
        "side_initiative(s)" = "if s == alone then 1 else 0"
        {more}"#
    )
}

/// The hero's chance against each number of rats, by a recurrence over whole rounds.
fn chances_against_rats(hp: usize, most: usize) -> Vec<f64> {
    let (kill, bite) = (0.8, 0.003_f64);
    // By the hit points left, as the rats are about to bite.
    let (mut before_bites, mut chances) = (vec![1.0; hp + 1], vec![1.0]);
    for rats in 1..=most {
        let exactly = |bites: usize| {
            let ways: f64 = (0..bites).map(|n| (rats as f64 - n as f64) / (n + 1) as f64).product();
            ways * bite.powi(bites as i32) * (1.0 - bite).powi(rats as i32 - bites as i32)
        };
        let (mut before_blow, mut next) = (vec![0.0; hp + 1], vec![0.0; hp + 1]);
        for left in 1..=hp {
            let bitten: f64 = (1..left).map(|bites| exactly(bites) * before_blow[left - bites]).sum();
            before_blow[left] = (kill * before_bites[left] + (1.0 - kill) * bitten) / (1.0 - (1.0 - kill) * exactly(0));
            next[left] = bitten + exactly(0) * before_blow[left];
        }
        before_bites = next;
        chances.push(before_blow[hp]);
    }
    chances
}

#[track_caller]
fn assert_chance(rules: &str, expected: f64) {
    let found: Vec<Solved> = solve(rules, &["chance(alone.wins)"], Budget::ALONE).unwrap().figures;
    assert!(
        matches!(found[0], Ok(Measured::Single(it)) if (it / expected - 1.0).abs() < 1e-11),
        "{found:?}, not {expected}"
    );
}

#[test]
fn one_hero_against_a_swarm() {
    let chances = chances_against_rats(10, 100);
    assert_chance(&swarm(10, "100", ""), chances[100]);
    assert_chance(&swarm(10, "40", r#""priority(c, target)" = "-target.hp""#), chances[40]);
    assert_chance(&swarm(10, r#""d4 + 36""#, ""), chances[37..=40].iter().sum::<f64>() / 4.0);
    // These are listed, since their places are read. They fall in order, so the states are few all the same.
    assert_chance(&swarm(10, "40", r#""priority(c, target)" = "-target.place""#), chances[40]);
}
