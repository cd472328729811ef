//! Games whose best play can be worked out on paper.

use crate::support::{refusal_of, results_of};

const FEW_TRIALS: &[&str] = &["--trials", "20000"];

#[track_caller]
fn assert_exact(analysis: &str, expected: &[(&str, f64)]) {
    let results = results_of(analysis, FEW_TRIALS);
    for &(measure, value) in expected {
        results.assert(&[measure], value);
        assert!(results.row(&[measure]).is_exact, "{measure}");
    }
}

#[test]
fn a_chooser_knows_only_what_it_is_told_of_a_roll() {
    // Told only that a d6 is 4 or more, a guess at its face is right 1 time in 3.
    let guess = |knowing: &str| {
        format!(
            r#"define = {{ die = "d6", high = "die >= 4" }}
            choices.guess = {{ options = "1..6", knowing = {knowing} }}
            best.highest = "right"
            measure = {{ right = "chance(guess == die)", high = "chance(high)" }}"#
        )
    };
    assert_exact(&guess("[]"), &[("right", 1.0 / 6.0)]);
    assert_exact(&guess("'high'"), &[("right", 1.0 / 3.0)]);
    assert_exact(&guess("['high', 'die % 2']"), &[("right", 2.0 / 3.0)]);
    assert_exact(&guess("['(die % 3 + 1) / (2 * (die % 3) + 2)']"), &[("right", 1.0 / 6.0)]);
}

#[test]
fn the_game_show_host_gives_something_away() {
    let doors = r#"
        define.car = "d3"
        define.opened = "if car == 1 then 1 + d2 else 5 - car"
        choices.door = { options = "1..3", knowing = "opened" }
        best.highest = "win"
        measure = { win = "chance(door == car)", stays = "chance(door == 1)" }"#;
    assert_exact(doors, &[("win", 2.0 / 3.0), ("stays", 0.0)]);
}

#[test]
fn choices_are_made_in_the_order_listed_whatever_is_read_first() {
    // Only `second` sees the die. Were it made first, `first` would see it too.
    let analysis = r#"
        define.die = "d2"
        choices.first.options = [1, 2]
        choices.second = { options = [1, 2], knowing = "die" }
        best.highest = "right"
        measure.right = "mean((second == die) + (first == die))""#;
    assert_exact(analysis, &[("right", 1.5)]);
}

#[test]
fn a_roll_knows_its_starting_values() {
    let analysis = r#"
        attributes.secret = "d4"
        choices.guess.options = "1..4"
        best.highest = "right"
        measure.right = "chance(guess == attacker.secret)""#;
    assert_exact(analysis, &[("right", 1.0)]);
}

#[test]
fn a_starting_value_can_be_chosen() {
    // Two d6 pass 7 with 21 in 36, and a d12 with 6 in 12.
    let analysis = r#"
        state = { weapon = "pick", hit = false }
        choices.pick.options = { words = ["great axe", "two swords"] }
        effects.swing = { on = "step", set.hit = "(if weapon == 'great axe' then d12 else 2d6) >= 7" }
        repeat.limit = 1
        best.highest = "hits"
        measure.hits = "chance(hit)""#;
    assert_exact(analysis, &[("hits", 21.0 / 36.0)]);
}

const CLIMB: &str = r#"
    state = { height = 0, falls = 0 }
    choices.leap.options = [false, true]
    define.slips = "leap and d2 == 1"
    effects.climb = { on = "step", set.height = "if slips then 0 else height + 1 + 3 * leap", set.falls = "falls + slips" }
    repeat.until = "height >= 4"
"#;

#[test]
fn counts_that_have_no_end_need_no_cap() {
    // Leaping from the ground until it works takes 2 steps and 1 fall, and walking 4 steps.
    let fastest = format!("{CLIMB}best.lowest = 'time'\nmeasure = {{ time = 'mean(steps)', falls = 'mean(falls)' }}");
    assert_exact(&fastest, &[("time", 2.0), ("falls", 1.0)]);
    let safest = format!("{CLIMB}best.lowest = 'falls'\nmeasure = {{ time = 'mean(steps)', falls = 'mean(falls)' }}");
    assert_exact(&safest, &[("time", 4.0), ("falls", 0.0)]);
}

#[test]
fn a_deadline_changes_the_play() {
    // With 3 steps only leaps will do, and with 5 there is time for one before walking.
    let by = |steps: u32| format!("{CLIMB}best.highest = 'made_it'\nmeasure.made_it = 'chance(steps <= {steps})'");
    assert_exact(&by(3), &[("made_it", 7.0 / 8.0)]);
    assert_exact(&by(5), &[("made_it", 1.0)]);
    let limited = format!("{CLIMB}repeat.limit = 3\nbest.highest = 'top'\nmeasure.top = 'chance(height >= 4)'");
    assert_exact(&limited, &[("top", 7.0 / 8.0), ("unfinished", 1.0 / 8.0)]);
}

#[test]
fn a_choice_can_depend_on_which_step_it_is() {
    let analysis = r#"
        state = { won = false, lost = false }
        choices.strike.options = [false, true]
        effects.act = { on = "step", set.won = "strike and steps % 3 == 2", set.lost = "strike or d10 == 1" }
        repeat.until = "won or lost"
        best.highest = "win"
        measure = { win = "chance(won)", again = "chance(won)" }"#;
    assert_exact(analysis, &[("win", 0.81), ("again", 0.81)]);
}

#[test]
fn exploding_dice_can_be_kept_or_thrown_again() {
    // A d6! averages 4.2, so 1 to 4 are thrown again: 4/6 × 4.2 + 5/6 + (6 + 4.2)/6.
    let analysis = r#"
        define.first = "d6!"
        choices.again = { options = [false, true], knowing = "first" }
        best.highest = "result"
        measure.result = "mean(if again then d6! else first)""#;
    assert_exact(analysis, &[("result", 16.0 / 3.0)]);
}

#[test]
fn a_pool_is_known_die_by_die() {
    // The lower of 2d6 is thrown again if it is 3 or less, which gains 2.5, 1.5 or 0.5 in 11, 9 and 7 of 36.
    let analysis = r#"
        define.roll = "2d6"
        choices.again = { options = [false, true], knowing = "roll" }
        best.highest = "total"
        measure.total = "mean(if again then highest(1, roll) + d6 else roll)""#;
    assert_exact(analysis, &[("total", 7.0 + 44.5 / 36.0)]);
}

#[test]
fn the_first_of_equal_options_is_passed_over_if_it_would_never_end() {
    let analysis = r#"
        state = { prize = 0, tired = false }
        choices.move.options = { words = ["wait", "rest", "take"] }
        effects.act = { on = "step", set.prize = "if move == 'take' then d6 else 0", set.tired = "move == 'rest'" }
        repeat.until = "prize > 0"
        best.highest = "prize"
        measure = { prize = "mean(prize)", time = "mean(steps)" }"#;
    assert_exact(analysis, &[("prize", 3.5), ("time", 1.0)]);
}

#[test]
fn a_large_circle_of_states_is_solved() {
    // In a fair game every way of betting reaches 200 from 30 with a chance of 30 in 200; timid play, which comes
    // first, takes 30 × 170 bets. In an unfair one bold play is best, and from half the goal is one bet.
    let casino = |start: u32, wins: &str| {
        format!(
            r#"state.purse = {start}
            choices.bold.options = [false, true]
            define.stake = "if bold then min(purse, 200 - purse) else 1"
            effects.bet = {{ on = "step", set.purse = "purse + (if {wins} then stake else -stake)" }}
            repeat.until = "purse <= 0 or purse >= 200"
            best.highest = "rich"
            measure = {{ rich = "chance(purse >= 200)", bets = "mean(steps)" }}"#
        )
    };
    let fair = results_of(&casino(30, "d2 == 1"), &["--engine", "exact"]);
    fair.assert(&["rich"], 0.15);
    fair.assert(&["bets"], 5_100.0);
    assert_exact(&casino(100, "d37 <= 18"), &[("rich", 18.0 / 37.0), ("bets", 1.0)]);
}

#[test]
fn play_that_is_never_best_is_refused() {
    let slowest = format!("{CLIMB}best.highest = 'time'\nmeasure.time = 'mean(steps)'");
    let stalling = slowest.replace("height + 1 + 3 * leap", "height + 4 * leap");
    assert!(refusal_of(&stalling, &[]).contains("going on for longer always does better"));
}

#[test]
fn the_policy_is_found_whichever_engine_is_asked_for() {
    let analysis = format!("{CLIMB}best.lowest = 'time'\nmeasure.time = 'mean(steps)'");
    let results = results_of(&analysis, &["--engine", "simulate", "--trials", "20000"]);
    results.assert(&["time"], 2.0);
    assert!(!results.row(&["time"]).is_exact);
}

#[test]
fn a_choice_takes_the_place_of_a_definition_and_the_other_way_round() {
    let analysis = r#"
        define = { first = "d6", again = false }
        best.highest = "result"
        measure.result = "mean(if again then d6 else first)"
        [vary.player]
        Content = {}
        Shrewd = { choices.again = { options = [false, true], knowing = "first" } }
        [vary.house]
        Open = {}
        Strict = { define.again = "base and first == 1" }"#;
    let results = results_of(analysis, FEW_TRIALS);
    results.assert(&["Content", "Open", "result"], 3.5);
    results.assert(&["Shrewd", "Open", "result"], 4.25);
    results.assert(&["Shrewd", "Strict", "result"], 3.5 + 2.5 / 6.0);
}

#[test]
fn a_choice_in_a_loop_keeps_the_values_of_its_own_pass() {
    // Each of five takes the square of its place.
    let members = r#"
        attributes.gold = 0
        combatants = { hero = {}, orc = {} }
        define = { "out(c)" = "false", "attacks(c)" = 0, prize = "self.place * self.place" }
        choices.take.options = [false, true]
        effects.loot = { on = "round_start", each = "combatant", when = "self.side == party", set.self.gold = "prize * take" }
        fight = { party = { hero = 5 }, foes = { orc = 1 }, limit = 1 }
        best.highest = "loot"
        measure.loot = "mean(total(party, self.gold))""#;
    assert_exact(members, &[("loot", 55.0)]);
    // Offers of 9, 4 and 1, each with as much again or 2.
    let events = r#"
        state.gold = 0
        events.offer = ["n"]
        define.prize = "n * n"
        choices.take.options = [false, true]
        effects.first = { on = "step", do = "offer(3)" }
        effects.next = { on = "offer", when = "n > 0", set.gold = "gold + prize + (if take then prize else 2)", do = "offer(n - 1)" }
        repeat.limit = 1
        best.highest = "loot"
        measure.loot = "mean(gold)""#;
    assert_exact(events, &[("loot", 18.0 + 8.0 + 3.0)]);
}

#[test]
fn a_rare_jackpot_does_not_hide_a_small_gain() {
    let lottery = r#"
        define.prize = "if one_in(1000000000) then 1000000000 else if d2 == 1 then -1 else 1"
        choices.tip.options = [0, 1]
        best.highest = "gain"
        measure.gain = "mean(prize + tip / 2000)""#;
    results_of(lottery, &["--engine", "exact"]).assert(&["gain"], 1.0005);
}

#[test]
fn of_equal_stakes_the_first_that_moves_is_taken() {
    // A fair walk from 3 to 0 or 10 takes 3 × 7 steps.
    let ruin = r#"
        state.purse = 3
        choices.stake.options = "0..5"
        effects.bet = { on = "step", set.purse = "purse + min(stake, purse) * d{-1,1}" }
        repeat.until = "purse == 0 or purse >= 10"
        best.highest = "rich"
        measure = { rich = "chance(purse >= 10)", bets = "mean(steps)" }"#;
    assert_exact(ruin, &[("rich", 0.3), ("bets", 21.0)]);
}
