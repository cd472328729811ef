//! What is said of best play: the short lines, the table and the story.

use crate::support::{Project, repository};

fn with_case(name: &str) -> Project {
    Project::new().with("game.toml", std::fs::read(repository(&format!("tests/cases/best/{name}.toml"))).unwrap())
}

const RUN: &[&str] = &["run", "game.toml", "--no-charts", "--engine", "exact"];

#[test]
fn a_threshold_is_told_as_one() {
    let project = with_case("pig");
    project.oddsmith(RUN).succeeded().says("if points >= 21: true\n  otherwise: false\nThat is best play");
    assert!(project.read("output/game/index.html").contains("if points &gt;= 21: true"));
    // At 22 points, holding keeps them, and one more roll gives 5/6 of 26.
    let table = project.read("output/game/results.policy.csv");
    assert!(table.starts_with("choice,points,best option,worth of false,worth of true,times per trial\n"), "{table}");
    assert!(table.contains("\nhold,22,true,21.6666666667,22,"), "{table}");
}

#[test]
fn each_choice_says_what_it_knew() {
    let outcome = with_case("two-choices").oddsmith(RUN).succeeded();
    outcome.says("Choose twist, knowing first:").says("Choose twist_again, knowing first, second and twist:");
}

#[test]
fn the_short_lines_give_what_they_are_said_to() {
    let project = with_case("potion");
    let said = project.oddsmith(RUN).succeeded().stdout;
    let lines = Vec::from_iter(said.split("hero.potions = 2:").nth(1).unwrap().lines().map(str::trim).skip(2));
    let rules = lines.iter().take_while(|line| !line.starts_with("That"));
    let rule = Vec::from_iter(rules.map(|line| line.replace("otherwise:", "else").replace(':', " then"))).join(" ");
    let claimed = lines.iter().find_map(|line| line.strip_prefix("That gives ")?.split('%').next()).unwrap();

    let by_rule = project.read("game.toml").replace("[choices.drink]\noptions = [false, true]", "");
    let by_rule =
        by_rule.replace("[best]\nhighest = \"win\"", "").replace("when = \"drink\"", &format!("when = {rule:?}"));
    project.write("rule.toml", by_rule);
    let gives = 100.0 * project.results_of("rule.toml", &["--engine", "exact"]).value(&["2", "win"]);
    assert!((gives - claimed.parse::<f64>().unwrap()).abs() <= 0.005, "{rule} gives {gives}, not {claimed}");
}

#[test]
fn a_story_tells_what_each_option_was_worth() {
    // From no points, rolling on is worth the whole game.
    let story = with_case("pig").oddsmith(&["explain", "game.toml", "--rules"]).succeeded();
    story
        .says("chooses hold = false, since score is then 8.142 with false, 0.000 with true")
        .says("the best of false, true");
    let story = with_case("potion").oddsmith(&["explain", "game.toml", "--cell", "1"]).succeeded();
    story.says("chooses drink = false, since win is then ");
}

#[test]
fn worths_in_a_story_include_the_steps_so_far() {
    let analysis = r#"
        state.place = 0
        choices.stride.options = [1, 2]
        effects.walk = { on = "step", set.place = "place + stride" }
        repeat.until = "place >= 4"
        best.lowest = "time"
        measure.time = "mean(steps)""#;
    let story = Project::new().with("walk.toml", analysis).oddsmith(&["explain", "walk.toml"]).succeeded().stdout;
    assert_eq!(story.matches("time is then 3.000 with 1, 2.000 with 2").count(), 2, "{story}");
}

#[test]
fn check_notices_a_changed_policy() {
    let project = with_case("take-or-reroll");
    project.oddsmith(RUN).succeeded();
    project.write("output/game/results.policy.txt", "always true");
    project
        .oddsmith(&["check", "game.toml", "--no-charts", "--engine", "exact"])
        .with_status(1)
        .says("results.policy.txt");
}

#[test]
fn a_choice_that_nothing_reads_is_mentioned() {
    let project = with_case("take-or-reroll");
    project.write("game.toml", project.read("game.toml") + "\n[choices.spare]\noptions = [1, 2]\n");
    project.oddsmith(RUN).succeeded().says("Choices that no cell reaches: spare.");
}

#[test]
fn play_at_the_start_of_a_search_says_where_it_is() {
    let analysis = r#"
        define.first = "d6"
        choices.again = { options = [false, true], knowing = ["first"] }
        measure.score = "mean(if again then d(sides) else first)"
        best.highest = "score"
        break_even.even = { along = "sides", between = [1, 30], measure = "score", reaches = 4.25 }
    "#;
    Project::new().with("game.toml", analysis).oddsmith(RUN).succeeded().says("Where sides = 1:");
}

fn summary_of(analysis: &str) -> crate::support::Outcome {
    Project::new().with("game.toml", analysis).oddsmith(RUN).succeeded()
}

#[test]
fn a_condition_that_is_known_keeps_its_brackets() {
    let reroll = r#"
        define.natural = "d20"
        choices.again = { options = [false, true], knowing = "natural >= 15 or natural <= 2" }
        best.highest = "result"
        measure.result = "mean(if again then d20 else natural)""#;
    summary_of(reroll).says("if not (natural >= 15 or natural <= 2): true");
}

#[test]
fn a_summary_tells_of_stored_values_and_waiting_rolls() {
    let guess = |raised: &str, checked: &str| {
        summary_of(&format!(
            r#"state = {{ said = 0, right = false }}
            events = {{ ask = [], tell = ["n"] }}
            choices.guess = {{ options = "1..6", knowing = "said" }}
            effects.start = {{ on = "step", do = ["ask()", "tell({raised})"] }}
            effects.ask = {{ on = "ask", set.said = "guess" }}
            effects.tell = {{ on = "tell", set.right = "said == {checked}" }}
            repeat.limit = 1
            best.highest = "win"
            measure.win = "chance(right)""#
        ))
    };
    guess("d6", "n").says("knowing the rolls in events that are waiting and said as the event began:");
    guess("6", "d(n)").says("knowing said as the event began:").says("16.667%");
}

#[test]
fn an_option_that_never_ends_is_not_advised() {
    let dawdle = r#"
        state.home = false
        choices.go.options = [false, true]
        effects.walk = { on = "step", set.home = "go" }
        repeat.until = "home"
        best.highest = "arrives"
        measure.arrives = "chance(home)""#;
    summary_of(dawdle).says("  always true\nThat is best play");
}

#[test]
fn the_lines_speak_of_whoever_is_involved_and_beat_any_fixed_option() {
    let power_attack = |heroes: u32, orcs: u32, orc_hp: u32, attacks: u32, damage: &str| {
        summary_of(&format!(
            r#"attributes.hp = 3
            combatants = {{ hero = {{}}, orc = {{ hp = {orc_hp} }} }}
            choices.power.options = [false, true]
            effects.wound = {{ on = "attack", set.defender.hp = "defender.hp - ({damage})" }}
            fight = {{ party = {{ hero = {heroes} }}, foes = {{ orc = {orcs} }} }}
            best.highest = "win"
            measure.win = "chance(party.wins)"
            [define]
            "out(c)" = "c.hp <= 0"
            "side_initiative(s)" = "s == party"
            "attacks(c)" = "if c.side == party then {attacks} else 1"
            mighty = "attacker.side == party and power""#
        ))
    };
    power_attack(2, 2, 4, 1, "if mighty then 3 * (d20 >= 14) else d20 >= 9").says("if defender.hp");
    let said = power_attack(1, 1, 7, 3, "if mighty then 1 else 3 * (d20 >= 11)").stdout;
    let gives: f64 = said.split("gives ").nth(1).unwrap().split('%').next().unwrap().parse().unwrap();
    // Never using it wins 46.4%, and best play 59.167%.
    assert!((46.4..59.17).contains(&gives), "{said}");
}
