//! How time grows with the threads, the rules and the size of the job.

use std::fmt::Write;

use oddsmith::Engines;

use crate::{
    by_hand::rolls::row_value,
    harness::{Bench, Job, file_text, milliseconds},
};

pub const ROLL: &str = file_text!("tests/cases/speed/advantage.toml");
pub const DUEL: &str = file_text!("tests/cases/speed/duel.toml");

/// A look-up in a table of this many rows.
pub fn table_of(rows: i32) -> String {
    let mut text = format!("[measure]\nvalue = 'mean(loot[d{rows}].value)'\n[tables]\nloot = '''\nroll, value\n");
    (1..=rows).for_each(|row| writeln!(text, "{row}, {}", row_value(row)).expect("a string has room"));
    text + "'''\n"
}

/// This many cells, a multiple of 100, of a small roll.
pub fn sweep_of(cells: u32) -> String {
    format!(
        "[vary]\nbonus = '1..100'\nneeds = '1..{}'\n[measure]\nhit = 'chance(2d100kh1 + bonus >= needs + 60)'\n",
        cells / 100
    )
}

/// The party fight with other headcounts.
pub fn battle_of(heroes: u32, orcs: u32) -> String {
    let party = file_text!("tests/cases/speed/party.toml");
    party.replace("hero = 4", &format!("hero = {heroes}")).replace("orc = 6", &format!("orc = {orcs}"))
}

/// A B/X fight with this many kinds of monster a side, which differ in their numbers and in the pattern of their dice.
fn menagerie_of(kinds: u32, from_rows: bool) -> String {
    let mut text = String::from("rules = ['bx']\nmeasure.win = 'chance(left.wins)'\n");
    let mut rows = String::from("name, class, level, ac, attacks, damage\n");
    for (side, kind) in ["left", "right"].into_iter().flat_map(|side| (0..kinds).map(move |kind| (side, kind))) {
        let (name, level, ac, attacks) = (format!("{side}{kind}"), 1 + kind % 8, 2 + kind * 3 % 7, 1 + kind / 5 % 3);
        let damage =
            format!("{}d{}{}", 1 + kind % 3, 4 + kind / 3 % 5 * 2, ["", "+1", "+d4", "kh1"][kind as usize / 7 % 4]);
        rows += &format!("{name}, monster, {level}, {ac}, {attacks}, {damage}\n");
        let keys = match from_rows {
            true => format!("from = \"foes['{name}']\""),
            false => format!("class = 'monster', level = {level}, ac = {ac}, attacks = {attacks}, damage = '{damage}'"),
        };
        text += &format!("fight.{side}.{name} = 1\ncombatants.{name} = {{ {keys} }}\n");
    }
    if from_rows { format!("{text}tables.foes = '''\n{rows}'''\n") } else { text }
}

fn compare([first, second]: [f64; 2]) -> String {
    format!("{:5.2}x   {} against {}", first / second, milliseconds(first), milliseconds(second).trim())
}

pub fn unused_rules(bench: &Bench) {
    bench.line("unused-rules/odnd-duel", || {
        let built_in = Job::new(file_text!("benches/analyses/odnd-duel.toml"), 2_000_000);
        compare(built_in.against(&Job::new(file_text!("benches/analyses/odnd-duel-written-out.toml"), 2_000_000)))
    });
}

/// One thread's time against two's.
pub fn threads(bench: &Bench) {
    let uneven = battle_of(4, 6).replace("hero = 4", "hero = 'n'").replace("orc = 6", "orc = '2 * n'");
    let jobs = [
        ("one-roll", Job::new(ROLL, 1_000_000_000)),
        ("one-duel", Job::new(DUEL, 5_000_000)),
        ("few-costly-trials", Job::new(battle_of(600, 1000), 4_000)),
        ("many-cells", Job::new(sweep_of(10_000), 50_000)),
        ("uneven-cells", Job::new(uneven + "[vary]\nn = [1, 2, 3, 4, 6, 8, 100]\n", 30_000)),
    ];
    for (name, job) in jobs {
        bench.line(&format!("threads/{name}"), || compare(job.against(&Job { threads: 2, ..job.clone() })));
    }
}

/// A job's time against that of one a tenth of its size.
pub fn sizes(bench: &Bench) {
    let exact = |cells| Job { engine: Engines::Exact, ..Job::new(sweep_of(cells), 1) };
    let pairs = [
        ("trials", [10_000_000, 1_000_000].map(|trials| Job::new(DUEL, trials))),
        ("cells", [10_000, 1_000].map(|cells| Job::new(sweep_of(cells), 10_000))),
        ("exact-cells", [10_000, 1_000].map(exact)),
        ("table-rows", [100_000, 10_000].map(|rows| Job::new(table_of(rows), 1_000_000))),
        ("200-a-side", [200, 20].map(|side| Job::new(battle_of(side, side), 20_000))),
        ("1000-a-side", [1000, 100].map(|side| Job::new(battle_of(side, side), 4_000))),
        ("1000-kinds", [1000, 100].map(|kinds| Job::new(menagerie_of(kinds, false), 2_000))),
        ("1000-kinds-from-rows", [1000, 100].map(|kinds| Job::new(menagerie_of(kinds, true), 2_000))),
    ];
    for (name, [large, small]) in pairs {
        bench.line(&format!("tenfold/{name}"), || compare(large.against(&small)));
    }
    let (weakest, own_initiative) = ("'priority(c, target)' = '-target.hp'", "'initiative(c)' = 'd6'");
    let front = "'can_target(c, target)' = 'target.place <= 8'";
    for (name, rules) in [
        ("weakest-first", weakest),
        ("most-hurt-first", "'priority(c, target)' = '-target.hp / at_start(target.hp)'"),
        ("front-rank", front),
        ("own-initiative", own_initiative),
        ("all-tactics", &[weakest, front, own_initiative].join("\n")),
    ] {
        let job = |side| Job::new(battle_of(side, side).replace("[define]", &format!("[define]\n{rules}")), 4_000);
        bench.line(&format!("tenfold/{name}"), || compare(job(1000).against(&job(100))));
    }
    bench.line("attack/100v100-against-16v24", || {
        let jobs = [(100, 100, 20_000), (16, 24, 100_000)]
            .map(|(heroes, orcs, trials)| Job::new(battle_of(heroes, orcs), trials));
        let times = jobs[0].against(&jobs[1]);
        let [large, small] = [0, 1].map(|job| times[job] * 1e9 / jobs[job].trials as f64 / attacks(&jobs[job]));
        format!("{:5.2}x   {large:8.2} ns an attack against {small:.2}", large / small)
    });
}

/// The mean number of attacks in a fight.
fn attacks(fight: &Job) -> f64 {
    let counter = "[state]\nswings = 0\n[effects.count]\non = 'attack'\nset.swings = 'swings + 1'\n[measure]\nswings = 'mean(swings)'";
    Job::new(fight.text.replace("[measure]", counter), 2_000).run().cells[0][0].figures[0].value
}
