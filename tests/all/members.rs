//! A party that is written once in a rules file, and measures that are asked of each of its members.

use crate::support::{Outcome, Project, refusal_of, results_of};

/// In its one round the ogre fells one of the party, at random.
const AMBUSH: &str = r#"
attributes.hp = 1
combatants = { magic_user = { hp = 2 }, guard = { hp = 5 }, ogre = {} }
define."out(c)" = "c.hp <= 0"
define."attacks(c)" = "c.side == foes"
effects.smash = { on = "attack", set.defender.hp = 0 }
fight = { party = { magic_user = 1, guard = 3 }, foes = { ogre = 1 }, limit = 1 }
measure.dies = "chance(self.hp <= 0) for each member of party"
"#;

fn run(project: &Project, analysis: &str) -> Outcome {
    project.write("a.toml", analysis);
    project.oddsmith(&["run", "a.toml", "--trials", "5000"]).succeeded()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn several_of_a_kind_give_the_figure_for_any_one_of_them() {
    let more = r#"
        measure.hp = "mean(self.hp) for each in the party"
        measure.hp_alive = "mean(self.hp given self.standing) For Every party member"
        measure.left = "distribution(self.hp) for each member of party"
    "#;
    let results = results_of(&format!("{AMBUSH}{more}"), &[]);
    for (member, hp) in [("magic_user", 2.0), ("guard", 5.0)] {
        results.assert(&[&format!("dies ({member})")], 0.25);
        results.assert(&[&format!("hp ({member})")], 0.75 * hp);
        results.assert(&[&format!("hp_alive ({member})")], hp);
        results.assert(&[&format!("left ({member})"), "0"], 0.25);
    }
}

#[test]
fn the_first_of_a_kind_does_not_stand_for_the_rest() {
    let analysis = format!("{AMBUSH}define.'priority(c, target)' = 'target.place == 2'");
    let results = results_of(&analysis, &[]);
    results.assert(&["dies (magic_user)"], 0.0);
    results.assert(&["dies (guard)"], 1.0 / 3.0);
}

#[test]
fn a_member_is_measured_only_in_the_trials_and_cells_that_have_it() {
    let cases = r#"
        vary.escort.some.fight.party = { magic_user = 1, guard = "d3 - 1" }
        vary.escort.zero.fight.party = { magic_user = 1, guard = 0 }
        vary.escort.none.fight.party = { magic_user = 1 }
    "#;
    let results = results_of(&format!("{AMBUSH}{cases}"), &[]);
    results.assert(&["some", "dies (magic_user)"], (1.0 + 1.0 / 2.0 + 1.0 / 3.0) / 3.0);
    results.assert(&["some", "dies (guard)"], (1.0 / 2.0 + 1.0 / 3.0) / 2.0);
    for case in ["zero", "none"] {
        results.assert(&[case, "dies (magic_user)"], 1.0);
        assert_eq!(results.row(&[case, "dies (guard)"]).value, None);
    }
}

#[test]
fn members_of_a_listed_side_are_those_of_the_last_fight_in_whatever_order() {
    let analysis = r#"
        attributes = { hp = 0, number = 0 }
        combatants = { hero = { hp = 1 }, rat = {}, bat = {} }
        state.count = 0
        define."out(c)" = "c.hp <= 0"
        fight = { party = { hero = 1 }, foes = [{ rat = 1, bat = 1 }, { bat = 1, rat = "d3" }] }
        measure.number = "mean(self.number) for each member of foes"
        [effects.count_off]
        on = "fight_end"
        each = "combatant"
        when = "self.side == foes"
        set = { self.number = "count + 1", count = "count + 1" }
    "#;
    let results = results_of(analysis, &["--trials", "20000"]);
    results.assert(&["number (bat)"], 3.0);
    results.assert(&["number (rat)"], (4.0 + 4.5 + 5.0) / 3.0);
}

#[test]
fn each_such_measure_is_one_table_and_one_chart() {
    let project = Project::new();
    let more = "measure.hp = 'mean(self.hp) for each member of party'\nmeasure.win = 'chance(party.wins)'";
    let printed = squeezed(&run(&project, &format!("{AMBUSH}{more}")).stdout);
    assert!(printed.contains("Magic user 25% Guard 25%"), "{printed}");
    assert!(printed.contains("Magic user 1.50 Guard 3.75"), "{printed}");
    let files = project.files("output/a");
    let charts: Vec<_> = files.keys().filter_map(|name| name.rsplit('/').next()?.strip_suffix(".png")).collect();
    assert_eq!(charts, ["dies", "hp", "win"]);
    assert!(project.read("output/a/dies.svg").contains("Magic user"));
}

#[test]
fn output_keys_name_the_whole_measure_or_a_member() {
    let keys = r#"
        measure.hp = "mean(self.hp) for each member of party"
        labels = { hp = "Hit points left", guard = "Man-at-arms" }
        table = [
            { measure = "hp", columns = "member" },
            { name = "one", measure = "dies", only = { member = "guard" } },
            { name = "both", only = "magic-user" },
        ]
        expect = [{ measure = "dies", equals = "25%" }, { measure = "hp (guard)", equals = 3.75 }]
    "#;
    let project = Project::new();
    run(&project, &format!("{AMBUSH}{keys}")).says("Hit points left").says("Man-at-arms");
    assert!(squeezed(&project.read("output/a/hp.md")).contains("| Magic user | Man-at-arms |"));
    assert!(!project.read("output/a/one.md").contains("agic user"));
    let both = project.read("output/a/both.md");
    assert!(both.contains("Dies (magic user)") && both.contains("1.5") && !both.contains("arms"), "{both}");
}

#[test]
fn a_part_cannot_have_the_name_of_another_measure() {
    let message = refusal_of(&format!("{AMBUSH}measure.'dies (guard)' = 'chance(draw)'"), &[]);
    assert!(message.contains("`dies (guard)` is given twice"), "{message}");
}

const ROSTER: &str = r#"
attributes = { hp = 1, ac = 9 }
[combatants]
veteran = { hp = "2 * level", ac = 4 }
fighter = { like = "veteran", ac = 2 }
# Nothing uses this one, so it need not suit the rules.
robot = { hp = "two words", batteries = 3 }
"#;

fn with_roster(analysis: &str) -> Project {
    Project::new()
        .with("rules/roster.toml", ROSTER)
        .with("a.toml", format!("rules = 'roster'\ndefine.level = 3\n{analysis}"))
}

#[test]
fn an_analysis_uses_and_changes_the_combatants_of_a_rules_file() {
    let project = with_roster(
        "combatants.veteran.hp = '3 * level'\nvary.'fighter.ac' = [0, 1]\nmeasure.x = 'mean(10 * fighter.hp + fighter.ac)'",
    );
    let results = project.results_of("a.toml", &[]);
    results.assert(&["0", "x"], 90.0);
    results.assert(&["1", "x"], 91.0);
    project.oddsmith(&["run", "a.toml", "--no-charts"]).succeeded().never_says("changed nothing");
}

#[test]
fn a_rules_file_s_combatant_is_checked_once_it_is_used() {
    let run = |analysis| with_roster(analysis).oddsmith(&["run", "a.toml", "--no-charts"]).refused();
    run("measure.x = 'mean(robot.hp)'").says("no attribute called `batteries`");
    run("vary.'fighter.ac' = [0, 1]\nmeasure.x = 'mean(attacker.ac)'").says("nothing uses the combatant `fighter`");
}
