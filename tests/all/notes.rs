//! What the summary says had no effect, and what it leaves unsaid.

use crate::support::{Outcome, Project};

fn summary_in(project: Project, analysis: &str) -> Outcome {
    project.with("a.toml", analysis).oddsmith(&["run", "a.toml", "--no-charts", "--trials", "9000"]).succeeded()
}

fn summary(analysis: &str) -> Outcome {
    summary_in(Project::new(), analysis)
}

const DUEL: &str = "
[combatants.knight]
level = 2
[combatants.orc]
from = \"bx_monsters['orc']\"
[fight]
party = { knight = 1 }
foes = { orc = 2 }
[measure]
win = 'chance(party.wins)'
";

#[test]
fn effects_that_never_fire_are_named_with_the_cases_that_silence_them() {
    let analysis = r#"
        state = { count = 0, parity = 0 }
        define.roll = "natural"
        vary.natural = ["d20", "2d6"]
        repeat.limit = 3
        measure.count = "mean(count + parity)"
        [effects]
        odd = { on = "step", when = "parity == 3", set.count = 0 }
        tally = { on = "step", set.count = "count + 1", set.parity = "2 * d3" }
        breakage = { on = "step", when = "roll == 1", set.count = 0 }
        miracle = { on = "step", when = "roll == 99", set.count = 0 }
    "#;
    for engine in ["both", "simulate", "exact"] {
        Project::new()
            .with("a.toml", analysis)
            .oddsmith(&["run", "a.toml", "--no-charts", "--trials", "9000", "--engine", engine])
            .succeeded()
            .says("never fired: miracle.")
            .says("never fired where natural is 2d6: breakage.")
            .says("never fired in 9,000 trials: odd.")
            .never_says("tally");
    }
}

#[test]
fn the_summary_says_where_more_time_would_give_exact_figures() {
    let fights = |heroes: &str| {
        let party = include_str!("../cases/speed/party.toml").replace("hero = 4", "hero = 'n'");
        summary(&format!("vary.n = {heroes}\n{party}"))
    };
    fights("[4]").says("With more time, `engine = \"exact\"` can probably solve what is estimated.");
    fights("[4, 40]").says("what is estimated in 1 cell.");
    fights("[40]").says("estimated from").never_says("more time");
}

#[test]
fn an_effect_is_watched_in_a_tenth_of_the_trials() {
    let analysis = "state.n = 0\nrepeat.limit = 3\nmeasure.n = 'mean(n)'\n[effects]\n\
        odd = { on = 'step', when = 'n == 3', set.n = 0 }\neven = { on = 'step', set.n = '2 * d3' }";
    for (trials, watched) in [("20000", "10,000"), ("300000", "30,000"), ("1100000", "100,000")] {
        Project::new()
            .with("a.toml", analysis)
            .oddsmith(&["run", "a.toml", "--no-charts", "--trials", trials])
            .succeeded()
            .says(&format!("never fired in {watched} trials: odd."));
    }
}

#[test]
fn built_in_effects_are_not_the_users_concern() {
    summary(&format!("rules = ['bx', 'bx-bestiary']{DUEL}")).never_says("never fired").never_says("nothing");
    let copy = Project::new().oddsmith(&["rules", "bx-bestiary"]).succeeded().stdout;
    summary_in(Project::new().with("rules/bx-bestiary.toml", copy), &format!("rules = ['bx', 'bx-bestiary']{DUEL}"))
        .never_says("never fired");
    summary("rules = ['odnd']\nmeasure.hit = 'chance(hit)'").never_says("never fired");
    summary("state.n = 0\neffects.mine = { on = 'step', set.n = 1 }\nmeasure.n = 'mean(n)'")
        .says("as none do in a single roll: mine.");
}

#[test]
fn a_rules_file_that_changes_nothing_is_named() {
    let listing = |rules| format!("rules = {rules}\ncombatants.attacker.weapon_plus = 3\nmeasure.hit = 'chance(hit)'");
    summary(&listing("['mydnd', 'magic-flat-bonus', 'magic-three-dice']")).says("changed nothing: magic-three-dice.");
    summary(&listing("['mydnd', 'magic-three-dice']")).never_says("changed nothing");
}

#[test]
fn a_wrapper_that_comes_too_early_is_named() {
    let run = |rules| {
        let project = Project::new().with("rules/pierce.toml", "define.absorbed = 'max(0, base - 2)'");
        summary_in(
            project,
            &format!("rules = {rules}\ncombatants.defender.armour = 'plate'\nmeasure.m = 'mean(damage)'"),
        )
    };
    run("['odnd', 'pierce', 'armour-absorption']").says("changed nothing: pierce.").never_says("absorbed");
    run("['odnd', 'armour-absorption', 'pierce']").never_says("changed nothing");
}

#[test]
fn an_override_that_never_differs_is_named() {
    let rules = r#"
        rules = ["bx", "bx-bestiary"]
        attributes.kills = 0
        define."attacks(c)" = "1 + c.kills"
        effects.kill = { on = "attack", when = "defender.hp <= 0", set.attacker.kills = "attacker.kills + 1" }
    "#;
    let reset = "effects.reset = { on = 'round_end', each = 'combatant', set.self.kills = 0 }";
    summary(&format!("{rules}\n{reset}{DUEL}")).says("Definitions that changed nothing in 9,000 trials: attacks.");
    summary(&format!("{rules}{DUEL}")).never_says("changed nothing");
}

#[test]
fn an_attribute_that_nothing_reads_is_named() {
    let attacker = "[combatants.attacker]\nlevel = 4\nstrength = 18\nmorale = '1/0'\n[measure]\nhit = 'chance(hit)'";
    summary(&format!("rules = ['odnd']\n{attacker}")).says("nothing reads: attacker.strength, attacker.morale.");
    summary(&format!("rules = ['bx']\n{attacker}")).says("nothing reads: attacker.morale.");
}

#[test]
fn rolls_that_look_like_one_are_pointed_out() {
    summary("define = { ones = '6d6cs1', hits = '6d6cs>=5' }\nmeasure.m = 'chance(ones >= 3 and hits == 0)'")
        .says("`ones` and `hits` each roll their own 6d6");
    let starting = |b| format!("define.score = '3d6'\nstate = {{ a = 'score', b = '{b}' }}\nmeasure.m = 'mean(a + b)'");
    summary(&starting("score >= 13")).says("their own roll of `score`");
    summary(&starting("score")).never_says("their own roll");
}

#[test]
fn the_summary_gives_the_size_of_each_deck() {
    let table = |copies: u32| format!("\"card, copies\\n1, 10\\n2, {copies}\"");
    let analysis = format!(
        "tables.die = {}\nvary.size.small.tables.deck = {}\nvary.size.large.tables.deck = {}\n\
         measure.x = 'mean(deal(2, deck).card + pick(1, die).card)'",
        table(2),
        table(30),
        table(50)
    );
    let outcome =
        Project::new().with("a.toml", analysis).oddsmith(&["run", "a.toml", "--no-charts", "--trials", "100"]);
    outcome.succeeded().says("Decks: `deck` has 40 to 60 cards, `die` has 12 cards.");
}
