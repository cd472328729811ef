//! How events, actions and fights in a row are written, layered and reported. `fights` tests what they do.

use crate::support::{Outcome, Project, refusal_of, results_of};

/// The hero's one turn spells out the actions that it took, a digit for each.
const TACTICS: &str = r#"
state.trace = 0
attributes.hp = 1
combatants = { hero = {}, post = {} }
events.note = ["digit"]
define."out(c)" = "c.hp <= 0"
define."can_act(c)" = "c.side == party"
effects.record = { on = "note", set.trace = "trace * 10 + digit" }
[actions]
one = { free = true, do = "note(1)" }
two = { free = true, do = ["note(2)"] }
three = { do = "note(3)" }
"#;

const FIGHT: &str = "
rules = ['tactics']
fight = { party = { hero = 1 }, foes = { post = 1 }, limit = 1 }
measure.trace = 'mean(trace)'
";

fn project(more: &str) -> Project {
    Project::new().with("rules/tactics.toml", TACTICS).with("a.toml", format!("{FIGHT}{more}"))
}

fn run(more: &str) -> Outcome {
    project(more).oddsmith(&["run", "a.toml", "--no-charts", "--trials", "2000"])
}

#[test]
fn cases_add_replace_move_and_switch_off_actions() {
    let cases = [
        ("", 123),
        ("actions.two.when = false", 13),
        ("actions.two.when = 'false'", 13),
        ("actions.one = { free = true, do = 'note(7)' }", 723),
        ("actions.two.before = 'one'", 213),
        ("actions.three.before = 'one'", 3),
        ("actions.four = { free = true, do = 'note(4)' }", 123),
        ("actions.four = { free = true, before = 'two', do = 'note(4)' }", 1423),
        ("actions.wait.before = 'two', actions.wait.when = true", 1),
        ("effects.echo = { on = 'two', do = 'note(8)' }", 1283),
        ("effects.echo = { on = 'two', do = 'note(8)' }, actions.two.when = false", 13),
        ("effects.record = { on = 'note', set.trace = 'trace * 10 + n' }, events.note = 'n'", 123),
        ("effects.double = { on = 'note', set.trace = 'trace * 2' }", ((2 * 10 + 2) * 2 * 10 + 3) * 2),
        ("effects.hail = { on = 'Fight Start', each = 'Fight', do = 'note(9)' }", 9123),
        ("define.'can_act(c)' = 'not base(c) or c.side == party'", 123_123),
    ];
    let axis: String =
        cases.iter().enumerate().map(|(n, (case, _))| format!("vary.rule.c{n} = {{ {case} }}\n")).collect();
    let results = project(&axis).results_of("a.toml", &["--trials", "2000"]);
    for (n, (_, trace)) in cases.into_iter().enumerate() {
        results.assert(&[&format!("c{n}"), "trace"], trace.into());
    }
}

#[test]
fn before_alone_moves_an_effect() {
    let analysis = "
        state.n = 1
        effects.add = { on = 'step', set.n = 'n + 3' }
        effects.double = { on = 'step', set.n = 'n * 2' }
        vary.order = { written = {}, moved = { effects.double.before = 'add' } }
        repeat.limit = 1
        measure.n = 'mean(n)'
    ";
    let results = results_of(analysis, &[]);
    results.assert(&["written", "n"], 8.0);
    results.assert(&["moved", "n"], 5.0);
}

#[test]
fn an_effect_on_what_only_some_cases_have_is_left_out_of_the_others() {
    let more = "
        effects.echo = { on = 'shout', do = 'note(volume)' }
        vary.rule.quiet = {}
        vary.rule.loud.actions.shout = { before = 'one', free = true, once.volume = 5 }
    ";
    let results = project(more).results_of("a.toml", &["--trials", "2000"]);
    results.assert(&["quiet", "trace"], 123.0);
    results.assert(&["loud", "trace"], 5123.0);
}

/// Each foe falls as its fight starts, and adds its number to the trace.
const ROOMS: &str = "
state.trace = 0
attributes.number = 0
combatants = { hero = {}, rat = { number = 1 }, bat = { number = 2 } }
define.'out(c)' = 'c.number > 0'
effects.tally = { on = 'out', set.trace = 'trace * 10 + self.number' }
fight.party = { hero = 1 }
measure.trace = 'mean(trace)'
";

#[test]
fn cases_change_the_list_and_its_until() {
    let cases = "
        fight.foes = [{ rat = 1 }, { bat = 1, rat = 1 }]
        measure.number = 'mean(self.number) for each member of foes'
        vary.day.listed = {}
        vary.day.single.fight.foes = { bat = 1 }
        vary.day.round.fight.until = 'fights == 3'
        vary.day.again.fight = { foes = { bat = 'fights' }, until = 'fights == 2' }
        vary.day.turned.fight.foes = [{ rat = 1, bat = 1 }, { bat = 1, rat = 2 }]
    ";
    let results = results_of(&format!("{ROOMS}{cases}"), &["--trials", "2000"]);
    for (day, trace) in [("listed", 121), ("single", 2), ("round", 1211), ("again", 222), ("turned", 12_211)] {
        results.assert(&[day, "trace"], trace.into());
    }
    // The listed side is that of the last fight.
    assert_eq!(results.row(&["round", "number (bat)"]).value, None);
}

#[test]
fn lists_past_their_limits_are_refused() {
    let rooms = format!("{ROOMS}fight.foes = [{}]", "{ rat = 1, bat = 1 },".repeat(1_001));
    assert!(refusal_of(&rooms, &[]).contains("past the limit of 1000 fights"));
    let roles = Vec::from_iter((0..101).map(|n| format!("r{n}")));
    run(&format!("events.crowd = {roles:?}")).refused().says("past the limit of 100 roles");
}

#[test]
fn names_that_a_file_had_before_they_were_built_in_keep_their_meaning() {
    let analysis = "
        attributes = { hp = 1, waiting = 4 }
        combatants = { hero = {}, rat = {} }
        state = { fights = 30, total = 0 }
        define.'out(c)' = 'c.hp <= 0'
        define.can_act = 200
        vary.target = [1000]
        effects.hit = { on = 'attack', set.defender.hp = 0, set.total = 'target + can_act + fights + attacker.waiting' }
        fight = { party = { hero = 1 }, foes = { rat = 1 } }
        measure.sum = 'mean(total)'
    ";
    results_of(analysis, &[]).assert(&["1000", "sum"], 1234.0);
    run("vary.x.y = {}\ndefine.can_act = false").refused().says("a fight calls this as `can_act(c)`");
}

#[test]
fn the_summary_names_the_actions_that_were_never_taken() {
    run("").succeeded().never_says("never taken");
    let outcome = run("actions.last = { do = 'note(4)' }\nactions.rare = { before = 'one', when = 'd6 == 7' }");
    outcome.succeeded().says("Actions that were never taken").says("last").says("rare");
    run("vary.rule = { late = {}, early = { actions.three.before = 'two' } }")
        .succeeded()
        .says("where rule is early: two");
}

#[test]
fn explain_lists_events_and_actions_only_on_request() {
    let project = project("actions.zap = { targets = 'enemies', count = 'd2', once.x = 'd6', set.target.hp = 'x' }");
    project.oddsmith(&["explain", "a.toml"]).succeeded().never_says("RULES IN FORCE");
    let listed = project.oddsmith(&["explain", "a.toml", "--rules"]).succeeded();
    let lines =
        ["note(digit)", "one: free", "do note(3)", "targets enemies", "count d2", "once x = d6", "record: on note"];
    lines.into_iter().fold(listed, Outcome::says);
}
