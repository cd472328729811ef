//! Bestiaries as books print them, with each expected figure worked out by hand from its row.

use std::fs;

use crate::support::{Outcome, Project, Results, refusal_of, repository, results_of};

const EXACT: &[&str] = &["--engine", "exact"];

/// Each monster hits a dummy with all its attacks for one round.
const ONE_ROUND: &str = r#"
[tables]
bestiary = "bestiary.csv"
[define]
hit = true
"attack_die()" = 10
[combatants]
foe.from = "bestiary[monster]"
dummy = { hp = 1000, attacks = 0 }
[fight]
foes = { foe = 1 }
dummies = { dummy = 1 }
limit = 1
[measure]
level = "mean(foe.level)"
hp = "mean(foe.hp)"
ac = "mean(foe.ac)"
attacks = "mean(foe.attacks())"
damage = "mean(1000 - dummy.hp)"
"#;

fn kept(name: &str) -> String {
    fs::read_to_string(repository(&format!("tests/bestiaries/{name}.csv"))).unwrap()
}

/// `more` goes on from the measures.
fn project(table: &str, rules: &str, more: &str) -> Project {
    let axis = if more.contains("[vary") { "" } else { "[vary]\nmonster.rows = 'bestiary'" };
    Project::new().with("bestiary.csv", table).with("a.toml", format!("rules = {rules}\n{ONE_ROUND}{more}\n{axis}"))
}

fn run(project: &Project) -> Outcome {
    project.oddsmith(&["run", "a.toml", "--no-charts", "--trials", "10"])
}

/// Each row's level, hit points, armour class, attacks and damage in a round.
fn assert_rows(results: &Results, rows: &[(&str, [f64; 5])]) {
    for (monster, figures) in rows {
        for (measure, &figure) in ["level", "hp", "ac", "attacks", "damage"].into_iter().zip(figures) {
            results.assert(&[monster, measure], figure);
        }
    }
}

const TAKE_FIRST: &str = "[columns]\nAttacks.take = 'first'\n'Hit Dice'.take = 'first'\n";
const SKIPPING: &str = "[vary]\nmonster = { rows = 'bestiary', skip_faulty = true }";

#[test]
fn an_old_school_bestiary_needs_only_to_be_told_which_of_two_figures_to_take() {
    let results =
        project(&kept("old-school"), "['bx']", &format!("{TAKE_FIRST}{SKIPPING}")).results_of("a.toml", EXACT);
    assert_rows(
        &results,
        &[
            ("Mire Rat", [0.0, 2.5, 7.0, 1.0, 2.0]),
            // d8 - 1, and at least 1.
            ("Tunnel Sneak", [1.0, 29.0 / 8.0, 6.0, 1.0, 3.5]),
            ("Crag Brute", [4.0, 19.0, 5.0, 1.0, 5.5]),
            ("Grave Gnawer", [2.0, 9.0, 6.0, 3.0, 6.0]),
            ("Dune Stinger", [4.0, 18.0, 2.0, 3.0, 13.5]),
            ("Pale Ape", [4.0, 18.0, 6.0, 2.0, 5.0]),
            ("Ember Drake", [10.0, 45.0, -1.0, 3.0, 27.0]),
            ("Stone-Eye", [6.0, 28.0, 4.0, 1.0, 5.5]),
            ("Many-Maw", [5.0, 22.5, 5.0, 5.0, 20.0]),
            ("Gnat", [0.0, 1.0, 9.0, 1.0, 1.0]),
        ],
    );
    // Its touch does nothing under these rules.
    assert!(results.find(&["Barrow Shade", "level"]).is_none());
}

#[test]
fn a_fifth_edition_bestiary_needs_a_line_for_each_column_that_prints_an_average() {
    let columns = "bonus = 'mean(foe.base_attack())'\nascending = 'mean(foe.ascending_ac)'\n\
        [columns]\nCR = false\n'Hit Points'.take = 'last'\nDamage.take = 'last'";
    let results =
        project(&kept("fifth-edition"), "['ascending-ac']", columns).results_of("a.toml", &["--trials", "2000"]);
    for (monster, figures) in [
        ("Ditch Raider", [15.0, 7.0, 4.0, 5.5]),
        ("Shambler", [8.0, 22.5, 3.0, 4.5]),
        ("Hill Lout", [13.0, 105.0, 8.0, 37.0]),
        ("Marsh Wyrm", [18.0, 135.0, 7.0, 37.0]),
        ("Hedge Mage", [12.0, 40.5, 5.0, 4.5]),
        ("Mouse", [10.0, 1.75, 0.0, 1.0]),
    ] {
        for (measure, figure) in ["ascending", "hp", "bonus", "damage"].into_iter().zip(figures) {
            results.assert(&[monster, measure], figure);
        }
    }
    let averages = project(&kept("fifth-edition"), "['ascending-ac']", &columns.replace("last", "first"));
    let results = averages.results_of("a.toml", EXACT);
    results.assert(&["Hill Lout", "damage"], 36.0);
    results.assert(&["Hedge Mage", "hp"], 40.0);
}

#[test]
fn attacks_and_damage_in_two_columns_are_paired_off() {
    assert_rows(
        &project(&kept("paired-columns"), "['bx']", &format!("[columns]\n'Armor Class' = 'AAC'\n{SKIPPING}"))
            .results_of("a.toml", EXACT),
        &[
            ("Cave Bruin", [7.0, 31.5, 4.0, 3.0, 16.0]),
            ("Honey Bruin", [4.0, 18.0, 5.0, 3.0, 8.5]),
            ("Barkling", [0.0, 2.5, 6.0, 1.0, 2.5]),
            ("Tar Pudding*", [10.0, 45.0, 5.0, 1.0, 13.5]),
            ("Sea Wyrm", [8.0, 36.0, 0.0, 4.0, 24.0]),
            ("Horse-Man", [4.0, 18.0, 4.0, 3.0, 12.5]),
            ("Dog Soldier", [2.0, 9.0, 9.0, 1.0, 5.0]),
            ("Glare Lizard", [6.0, 27.0, 3.0, 1.0, 5.5]),
        ],
    );
}

#[test]
fn ranges_are_dice_in_a_table_pasted_from_markdown() {
    assert_rows(
        &project(&kept("ranges"), "['bx']", "[columns]\nAC.take = 'first'\nHD.take = 'last'")
            .results_of("a.toml", EXACT),
        &[
            ("Fen Troll", [6.0, 33.0, 4.0, 3.0, 20.0]),
            ("Rock Giant", [9.0, 42.5, 0.0, 1.0, 10.5]),
            ("Lancer Bird", [3.0, 13.5, 7.0, 3.0, 9.5]),
            ("Eight-Arms", [8.0, 36.0, 7.0, 8.0, 16.0]),
            ("Burrower", [8.0, 36.0, 2.0, 1.0, 10.5]),
            ("Spore Heap", [2.0, 9.0, 9.0, 0.0, 0.0]),
            ("Sprite", [0.0, 2.5, 6.0, 1.0, 3.5]),
        ],
    );
}

/// The chance that each of `monsters` beats a third-level fighter in chain.
fn duel(rules: &str, table: &str, monster: &str) -> f64 {
    let analysis = format!(
        "rules = {rules}\ntables.bestiary = {table:?}\ncombatants.foe = {monster}\n\
         combatants.fighter = {{ level = 3, armour = 'chain', silver_weapon = true }}\n\
         fight = {{ party = {{ fighter = 1 }}, foes = {{ foe = 1 }} }}\nmeasure.win = 'chance(party.wins)'"
    );
    let analysis = if rules.contains("monsters") { analysis } else { analysis.replace(", silver_weapon = true", "") };
    results_of(&analysis, EXACT).value(&["win"])
}

#[test]
fn a_row_fights_just_as_the_combatant_that_it_describes() {
    let ogre = duel("['odnd']", "Monster, AC, HD, Atk, Dam\nOgre, 5, 4+1, 1, 1d6+2", "{ from = \"bestiary['ogre']\" }");
    assert!((ogre - 0.045).abs() < 0.001, "{ogre}");
    for (row, described) in [
        ("2,1,1d4,Poison (2)", "level = 2, damage = 'd4', poison = 'swift', poison_save_modifier = 2"),
        (
            "1,2,1d3/1d4 + poison,",
            "attacks = 2, damage = 'd3', second_damage = 'd4', poison = 'swift', poison_on_attack = 2",
        ),
        ("1,1,1d4,\"Paralysis, Regeneration (1)\"", "damage = 'd4', paralyses = true, regenerates = 1"),
        ("1,1 touch,energy drain,SilverToHit", "damage = 0, drains = 1, needs_silver = true"),
        ("2,1 bite/1 gaze,1d4/petrification,", "level = 2, damage = 'd4', gaze = 'petrifies'"),
        ("1,1,1d4,Fire breath (2)", "damage = 'd4', breathes = 'fire', breath_damage = '2d6'"),
        ("1,1,1d4 poison,", "damage = 'd4', poison = 'swift'"),
        (
            "1,1,Energy drain (1 level),Hit only by magic or silver weapons",
            "damage = 0, drains = 1, needs_silver = true",
        ),
        ("1,1,1d3,blood drain", "damage = 'd3', drains_blood = true"),
    ] {
        let (rules, table) = ("['bx', 'bx-monsters']", format!("Name,AC,HD,Atk,Dam,Special\nIt,7,{row}"));
        let from_row = duel(rules, &table, "{ from = \"bestiary['it']\" }");
        let by_hand = duel(rules, &table, &format!("{{ class = 'monster', ac = 7, {described} }}"));
        assert!((from_row - by_hand).abs() < 1e-9, "{row}: {from_row} and {by_hand}");
    }
}

#[test]
fn each_attack_of_a_routine_has_its_own_damage_and_the_first_stands_for_them_outside_an_attack() {
    let analysis = r#"
        rules = ["ascending-ac"]
        tables.t = "Name, HP, To Hit, Dam\nCat, 9, +6/+1/-4, 1/20/300\n"
        state = { damage_so_far = 0, bonuses = 0 }
        combatants = { cat.from = "t['cat']", dummy = { hp = 10_000, attacks = 0 } }
        fight = { cats = { cat = 1 }, dummies = { dummy = 1 }, limit = 1 }
        [effects.count]
        on = "attack"
        set.damage_so_far = "damage_so_far + attack_number * attacker.damage()"
        set.bonuses = "bonuses + attack_number * attacker.base_attack()"
        [measure]
        damage = "mean(damage_so_far)"
        bonuses = "mean(bonuses)"
        first = "mean(cat.damage())"
    "#;
    let results = results_of(analysis, &["--trials", "10"]);
    results.assert(&["damage"], 941.0);
    results.assert(&["bonuses"], 6.0 + 2.0 - 12.0);
    results.assert(&["first"], 1.0);
}

#[test]
fn a_cell_or_column_that_is_in_doubt_is_refused_with_the_line_to_write() {
    for (table, said, line, measure, expected) in [
        ("Name,Stufe,Dam\nA,4+1,d6", "leave `level` at its default", "Stufe = \"hit dice\"", "hp", 19.0),
        ("Name,XP,TW,AC\nA,50,4,5", "leave `level` at its default", "TW = \"hit dice\"", "hp", 18.0),
        ("Name,Total HD,Dam\nA,4,d6", "leave `level` at its default", "\"Total HD\" = \"hit dice\"", "hp", 18.0),
        ("Name,HD,Schaden\nA,4,2d8", "leave `damage` at its default", "Schaden = \"damage\"", "damage", 9.0),
        ("Name,HD,Loot\nA,4,2d8", "leave `damage` at its default", "Loot = false", "damage", 3.5),
        ("Name,HD,AC\nA,6 to 10,5", "more than one way", "HD = { take = \"last\" }", "level", 10.0),
        ("Name,HD,AC\nA,3-8,5", "more than one way", "HD = { take = \"first\" }", "level", 3.0),
        ("Name,HD,AC\nA,3,3/7", "more than one way", "AC = { take = \"last\" }", "ac", 7.0),
        ("Name,HD,HP\nA,3,13 (3d8)", "more than one way", "HP = { take = \"last\" }", "hp", 13.5),
        ("Name,HD,Dam\nA,3,1d6 or 1d8", "more than one way", "Dam = { take = \"last\" }", "damage", 4.5),
        ("Name,HD,Dam\nA,3,1d6/2", "two attacks or a division", "Dam = { holds = \"damage\" }", "damage", 5.5),
        ("Name,HD,Level\nA,3,5", "disagree about `level`", "Level = false", "level", 3.0),
        ("Name,HD,Atk,Dam\nA,3,3,1d4/1d8", "does not pair up", "Atk = false", "damage", 7.0),
        ("Name,HD,Atk,Dam\nA,3,+4,1d4", "cannot be read", "Atk = false", "damage", 2.5),
        ("Name,HD,Armor\nA,3,5", "leave `ac` at its default", "Armor = \"ac\"", "ac", 5.0),
        ("Name,HD,RK\nA,3,5 [14]", "leave `ac` at its default", "RK = \"ac\"", "ac", 5.0),
        ("Name,HD,Angreb,Dam\nA,3,2 claws,d4", "leave `attacks` at its default", "Angreb = \"attacks\"", "damage", 5.0),
        ("Name,HD,Attack\nA,3,1d8", "the damage or the number", "Attack = \"damage\"", "damage", 4.5),
        ("Name,HD,Attack\nA,3,1d4", "the damage or the number", "Attack = \"attacks\"", "attacks", 2.5),
        ("Name,HD,Attack\nA,3,5 (1d6 + 2)", "the damage or the number", "Attack = \"attacks\"", "attacks", 5.0),
        ("Name,HD,Dam,Dam 2\nA,3,d4,d8", "both give the damage", "\"Dam 2\" = false", "damage", 2.5),
        ("Name,HD,Dam,Dam\nA,3,d4,d8", "both give the damage", "Dam = \"damage\"", "damage", 7.0),
        (
            "Name,HD,Attack,Full Attack\nA,3,claw (d4),2 claws (d4)",
            "both give the attacks",
            "Attack = false",
            "damage",
            5.0,
        ),
        ("Name,HD,ML\nA,3,14", "another scale", "ML = false", "damage", 3.5),
        ("Name,HD,ML\nA,3,14", "another scale", "ML = \"morale\"", "damage", 3.5),
        ("Name,HD,ML\nA,3,-1", "another scale", "ML = { forms = { \"-1\" = 12 } }", "damage", 3.5),
        ("Name,HD,AC\nA,,5", "nothing under `HD`", "HD = { empty = 1 }", "hp", 4.5),
    ] {
        run(&project(table, "['bx']", "")).refused().says(said).says(line).says("bestiary.csv:");
        let mended = project(table, "['bx']", &format!("[columns]\n{line}"));
        mended.results_of("a.toml", EXACT).assert(&["A", measure], expected);
    }
    run(&project("Name,HD,ML\nA,1,Steady (11-12)", "['bx']", "")).refused().never_says("take = \"first\"");
    run(&project("Name,HD\nA,1-Jan", "['bx']", "")).refused().says("date");
    run(&project("Name,HD,Atk\nA,1,3/2", "['bx']", "")).refused().says("cannot be read");
    run(&project("Name,HD\nA,1", "['bx']", "[columns]\nHP = false"))
        .refused()
        .says("no table of yours has a column `HP`");
    run(&project("Name,HD\nA,1", "['bx']", "[columns]\nHD = 'hit dise'")).refused().says("did you mean `hit_dice`");
}

#[test]
fn a_table_written_for_the_rules_keeps_its_meaning() {
    let table = "name,class,level,HD,attacks,damage,count\nA,cleric,2,special,d2,2*d4,3d6";
    let results = project(table, "['bx']", "").results_of("a.toml", EXACT);
    assert_rows(&results, &[("A", [2.0, 7.0, 9.0, 1.5, 7.5])]);
    // A column of dice that an expression reads is no lost damage.
    let counted = project("name,HD,pack\nA,1,3d6", "['odnd']", "pack = \"mean(bestiary[monster].pack)\"");
    counted.results_of("a.toml", EXACT).assert(&["A", "damage"], 3.5);
}

const MIXED: &str = "\
Name,Env,HD,AC,Special
Rat,D,1/2,7,Disease
Orc,D,1,6,
Orc,W,1,5,
Ogre,W,4+1,5,\"Poison, Flight (3)\"
Ant, Giant,D,4,3,Poison
Wisp,U,9,-8,Flight (18)
Blob,U,varies,9,
Eel,U,2,9,\"Swimming, Flight\"
Total,,21,,
";

#[test]
fn faulty_rows_stop_the_run_until_they_are_left_out_and_then_the_results_name_them() {
    run(&project(MIXED, "['odnd']", "")).refused().says("this row has 6 cells").says("skip_faulty = true");
    let axis = |keys: &str| format!("[vary]\nmonster = {{ rows = 'bestiary', {keys} }}");
    run(&project(MIXED, "['odnd']", &axis("leave_out = 'ant'"))).refused().says("leave_out = [\"Orc\"]");
    let project = project(MIXED, "['odnd']", &format!("to_hit = 'mean(total(foes, self.level))'\n{SKIPPING}"));
    project.write("a.toml", project.read("a.toml").replace("hit = true\n", "").replace("attacks = 0", "attacks = 1"));
    let outcome = run(&project).succeeded().says("3 cells").says("Left out: Ant, Orc, Wisp, Blob and Total.");
    outcome.says("no rule used, with their rows: Flight (2), Disease (1), Poison (1), Swimming (1).");
    let left_out = project.read("output/a/results.left-out.csv");
    for (row, reason) in [
        ("Ant", "6 cells"),
        ("Orc", "more than one row"),
        ("Wisp", "AC 2 to 9"),
        ("Blob", "varies"),
        ("Total", "add up"),
    ] {
        assert!(left_out.lines().any(|line| line.contains(row) && line.contains(reason)), "{row}: {left_out}");
    }
    // A slip that fails every row is still an error.
    project.write("a.toml", project.read("a.toml").replace("hp = 1000", "hp = 1000, class = 'elf'"));
    run(&project).refused().says("OD&D has figures only for");
}

#[test]
fn an_axis_filters_by_columns_attributes_and_abilities() {
    for (filter, kept) in [
        ("where.Env = 'd'", &["Rat"][..]),
        ("where = { Env = ['W', 'U'], HD = '2-4' }", &["Ogre", "Eel"]),
        ("where.level = '<=2'", &["Rat", "Eel"]),
        ("where.HD = '1/2'", &["Rat"]),
        ("where.Special = 'flight', unless.Special = 'Swimming'", &["Ogre", "Wisp"]),
        ("where.unused_abilities = 1, unless.AC = '<0'", &["Rat", "Ogre"]),
    ] {
        let axis =
            format!("[vary]\nmonster = {{ rows = 'bestiary', leave_out = ['orc', 'ant', 'blob', 'total'], {filter} }}");
        let results = project(MIXED, "['bx', 'monster-touch']", &axis).results_of("a.toml", &["--trials", "1"]);
        let rows = ["Rat", "Ogre", "Wisp", "Eel"].into_iter().filter(|row| results.find(&[row, "level"]).is_some());
        assert_eq!(Vec::from_iter(rows), kept, "{filter}");
    }
    for (filter, said) in [
        ("where.Special = 'Flihgt'", "did you mean `Flight`"),
        ("where.Envv = 'D'", "did you mean `Env`"),
        ("leave_out = 'Ogr'", "did you mean `Ogre`"),
        ("where.HD = '30+'", "every row"),
    ] {
        let axis = format!("[vary]\nmonster = {{ rows = 'bestiary', {filter} }}");
        run(&project("Name,Env,HD,Special\nOgre,D,4,Flight", "['bx']", &axis)).refused().says(said);
    }
}

fn looking_up(cell: &str, columns: &str, measure: &str) -> String {
    format!("tables.t = \"name;Col\\na;{cell}\\nb;9\"\n[columns]\n{columns}\n[measure]\nm = \"{measure}(t['a'].col)\"")
}

#[test]
fn a_look_up_reads_a_printed_cell_as_its_message_offers() {
    for (cell, line, mean) in [
        ("13 (3d8)", "take = \"last\"", 13.5),
        ("13 (3d8)", "take = \"first\"", 13.0),
        ("1d6 (2d6)", "take = \"last\"", 7.0),
        ("1d6 or 1d8", "take = \"last\"", 4.5),
        ("1d6 or by weapon", "take = \"first\"", 3.5),
        ("13 (hide)", "take = \"first\"", 13.0),
        ("5 [14]", "take = \"last\"", 14.0),
        ("6/15", "take = \"last\"", 15.0),
        ("6/15", "fractions = true", 0.4),
        ("3/7", "take = \"first\"", 3.0),
        ("3/7", "fractions = true", 3.0 / 7.0),
        ("1d6/1d8", "take = \"last\"", 4.5),
        ("1-8/1-8", "take = \"first\", ranges = \"dice\"", 4.5),
        ("1d8 slashing", "forms = { \"{dice} {words}\" = \"{dice}\" }", 4.5),
        ("18/76", "take = \"last\"", 76.0),
        ("1d4 or 1d6 or 1d8", "take = \"last\"", 4.5),
        ("+6/+1", "take = \"first\"", 6.0),
        ("2–12", "ranges = \"dice\"", 7.0),
        ("1-4 x 10", "ranges = \"dice\"", 25.0),
        ("10 gp", "units = { gp = 1 }", 10.0),
        ("1d6 × 1000gp", "units = { gp = 1 }", 3500.0),
        ("—", "empty = 0", 0.0),
        ("", "empty = 0", 0.0),
    ] {
        let refusal = refusal_of(&looking_up(cell, "", "mean"), EXACT);
        assert!(refusal.contains(line), "{cell}: {refusal}");
        results_of(&looking_up(cell, &format!("Col = {{ {line} }}"), "mean"), EXACT).assert(&["m"], mean);
    }
    for (cell, keys, mean) in [
        ("3/7", "take = 'last'", 7.0),
        ("5 sp", "units = { gp = 1, sp = '1/20' }", 0.25),
        ("2-8 SP.", "ranges = 'dice', units = { gp = 1, sp = 0.1 }", 0.5),
        ("1 000 gp", "units.gp = 1", 1000.0),
        ("Large", "forms = { 'small|tiny' = 1, large = '2d4' }", 5.0),
    ] {
        results_of(&looking_up(cell, &format!("'t.Col' = {{ {keys} }}"), "mean"), EXACT).assert(&["m"], mean);
    }
}

#[test]
fn a_range_is_the_dice_that_books_mean_by_it() {
    // The variance of n dice of s sides is n(s² - 1) / 12.
    for (range, ranges, count, sides, times) in [
        ("1-6", "dice", 1, 6, 1),
        ("2-12", "dice", 2, 6, 1),
        ("2-7", "dice", 1, 6, 1),
        ("3-6", "dice", 1, 4, 1),
        ("3-12", "dice", 3, 4, 1),
        ("3-13", "dice", 2, 6, 1),
        ("5-30", "dice", 5, 6, 1),
        ("0-5", "dice", 1, 6, 1),
        ("30-300", "dice", 3, 10, 10),
        ("2-12", "even", 1, 11, 1),
    ] {
        let results = results_of(&looking_up(range, &format!("Col.ranges = '{ranges}'"), "sd"), EXACT);
        results.assert(&["m"], f64::from(times) * (f64::from(count * (sides * sides - 1)) / 12.0).sqrt());
    }
}

#[test]
fn under_a_system_that_counts_down_the_user_says_whether_a_column_counts_up() {
    let table = "Name,HD,AC\nA,3,10\nB,3,15";
    run(&project(table, "['bx']", "")).refused().says("bestiary.csv:3").says("AC = \"ascending_ac\"");
    project(table, "['bx']", "[columns]\nAC = 'ascending_ac'").results_of("a.toml", EXACT).assert(&["A", "ac"], 9.0);
    // A sum is no armour class.
    project("Name,HD,AC\nA,3,7\nB,3,7\nTotal,6,14", "['bx']", SKIPPING)
        .results_of("a.toml", EXACT)
        .assert(&["A", "ac"], 7.0);
}

#[test]
fn routines_are_read_in_each_style_or_refused() {
    // Attacks, damage, and then the number of attacks and their mean damage together.
    let read = [
        ("3 (2 claws, 1 bite)", "1d4/1d4/1d8", 3.0, 9.5),
        ("3 (claws, bite)", "1d4/1d4/1d8", 3.0, 9.5),
        ("2 (fists)", "2d6", 2.0, 14.0),
        ("1 (bite or weapon)", "1d4 or weapon", 1.0, 2.5),
        ("3 (1d4/1d4/1d8)", "", 3.0, 9.5),
        ("2 (1d8)", "", 2.0, 9.0),
        ("2 claws (1d3), bite (1d8+1)", "", 3.0, 9.5),
        ("Bite (1d4) and 2 horns (2-8)", "", 3.0, 12.5),
        ("bite 1d8 + 2 claws (1d4)", "", 3.0, 9.5),
        ("2 claws +6 melee (1d6+4)", "", 2.0, 15.0),
        ("1 × weapon", "", 1.0, 3.5),
        ("2/1", "1d4/1d4/1d8", 3.0, 9.5),
        ("", "d4 / d4 / 2D8 − 1", 3.0, 13.0),
        ("", "2 × 1d4, 1d8", 3.0, 9.5),
        ("2", "1d4 x 2", 2.0, 5.0),
        ("1", "1d4 x 10", 1.0, 25.0),
        ("1.00", "by weapon -1", 1.0, 16.0 / 6.0),
        ("1", "weapon + 2", 1.0, 5.5),
        ("1", "1d6 + 1d4", 1.0, 6.0),
        ("1", "1d8 + 1 level", 1.0, 4.5),
        ("2", "1 hp each", 2.0, 2.0),
        ("–", "–", 0.0, 0.0),
        ("bow x2 (1d6)", "", 2.0, 7.0),
        ("+1 sword (1d8+1)", "", 1.0, 5.5),
        ("2 × claw (1d3), goat: 1 × gore (2d4)", "", 3.0, 9.0),
        ("slam (2d6 plus 1d6 acid)", "", 1.0, 10.5),
        ("sword +7 (1d8+3/19–20)", "", 1.0, 7.5),
        ("+2 axe +9/+4 (1d12+4/19-20/×3)", "", 2.0, 21.0),
        ("Sword: +4 to hit, 1d6+2 slashing", "", 1.0, 5.5),
        ("", "1d8+3/19-20", 1.0, 7.5),
        ("", "1d8 + 1d8/round if held", 1.0, 4.5),
        ("", "1d4/1d4/1d4, all plus weakness", 3.0, 7.5),
        ("1", "1d8 & weakness", 1.0, 4.5),
        ("2 pincers", "1d4 pincer", 2.0, 5.0),
        ("3", "1-10/1-10/3-30 (3d10)", 3.0, 27.5),
    ];
    let refused = [
        ("2", "see below"),
        ("1", "drains 2 levels"),
        ("3/2", "1d8"),
        ("yes", "1d8"),
        ("1", "1d6/1d8"),
        ("1-3", "1d6"),
        ("bite (1d8), swallows on 19/20", ""),
        ("claws (1d4+1/1d4+1)", ""),
        ("1 bite, 2 claws", "1d6 claw, 1d10 bite"),
    ];
    let cells = read.iter().map(|&(attacks, damage, ..)| (attacks, damage)).chain(refused);
    let rows = cells.enumerate().map(|(row, (attacks, damage))| format!("r{row};1;{attacks};{damage}\n"));
    let table = format!("Name;HD;Attacks;Damage\n{}", String::from_iter(rows));
    let results = project(&table, "['bx']", SKIPPING).results_of("a.toml", EXACT);
    for (row, (_, _, attacks, damage)) in read.into_iter().enumerate() {
        results.assert(&[&format!("r{row}"), "attacks"], attacks);
        results.assert(&[&format!("r{row}"), "damage"], damage);
    }
    for (row, cells) in (read.len()..).zip(refused) {
        assert!(results.find(&[&format!("r{row}"), "level"]).is_none(), "{cells:?}");
    }
}

#[test]
fn the_other_usual_columns_are_read() {
    let analysis = r#"
        rules = ["bx"]
        tables.t = """
        Name; HD;   SV;                       ML;   AL;           First; Second
        a;    0,50; D12 W13 P14 B15 S16 (2);  7,0;  C;            1d4;   -
        b;    1½;   Cleric: 5;                N/A;  Lawful good;  1d4;   2-12
        """
        columns = { First = "damage", Second = "damage" }
        combatants = { attacker.from = "t['a']", defender.from = "t['b']" }
        [measure]
        hp = "mean(attacker.hp + 10 * defender.hp)"
        saves = "mean(attacker.save_level + 10 * defender.save_level + 100 * (defender.saves_as == 'cleric'))"
        morale = "mean(attacker.morale + 10 * defender.morale)"
        sides = "chance(attacker.alignment == 'chaotic' and defender.alignment == 'lawful')"
        attacks = "mean(attacker.attacks() + 10 * defender.attacks())"
    "#;
    let results = results_of(analysis, EXACT);
    for (measure, figure) in [("hp", 67.5), ("saves", 152.0), ("morale", 127.0), ("sides", 1.0), ("attacks", 21.0)] {
        results.assert(&[measure], figure);
    }
}

#[test]
fn hit_dice_that_pick_the_row_are_still_hit_dice() {
    project("HD,AC\n2,7\n3,5", "['bx']", "").results_of("a.toml", EXACT).assert(&["3", "hp"], 13.5);
    run(&project("HD,AC\n1-3,7\n4-6,5", "['bx']", "")).refused().says("give the combatant its own `level`");
}

#[test]
fn a_column_of_numbers_is_no_list_of_abilities() {
    run(&project("Name,HD,Abilities\nA,1,0\nB,1,2", "['bx']", "")).succeeded().never_says("no rule used");
}

#[test]
fn cells_that_nest_without_end_are_refused_at_once() {
    let rising = Vec::from_iter((1..90).map(|number| number.to_string())).join("-");
    let nested = format!("{}{}", "1-2(".repeat(55), ")".repeat(55));
    for cell in [rising, nested, "1d6/".repeat(5_000)] {
        run(&project(&format!("Name,HD,Atk,Dam\nA,{cell},{cell},{cell}"), "['bx']", "")).refused();
    }
}

#[test]
fn a_slash_between_two_numbers_divides_only_where_its_column_holds_fractions() {
    let analysis = |cells: &[&str]| {
        let rows = cells.iter().enumerate().map(|(row, cell)| format!("{row};{cell}\n"));
        format!("tables.t = {:?}\nmeasure.m = 'mean(t[0].v)'", format!("k;v\n{}", String::from_iter(rows)))
    };
    for (cells, figure) in [
        (&["1/6", "9", "6/15"][..], 1.0 / 6.0),
        (&["3/4", "9"], 0.75),
        (&["3/8", "1/2", "9"], 0.375),
        (&["7/36", "5/6", "1", "-"], 7.0 / 36.0),
        (&["3/7"], 3.0 / 7.0),
        (&["2 3/7", "9"], 17.0 / 7.0),
    ] {
        results_of(&analysis(cells), EXACT).assert(&["m"], figure);
    }
    for cells in [&["3/7", "9"][..], &["5/8", "4"], &["18/77", "16"], &["3/4", "6/2"], &["3/8", "1/2", "6/15"]] {
        assert!(refusal_of(&analysis(cells), EXACT).contains("fractions = true"), "{cells:?}");
    }
}

#[test]
fn a_form_stands_for_a_cell_as_if_that_were_printed() {
    let columns = "[columns]\nHD.forms.varies = '4+1'\nDam.forms.'see below' = '1d4/1d8'";
    let results =
        project("Name,HD,Dam\nA,Varies,See below\nB,6\\*\\*,1", "['odnd']", columns).results_of("a.toml", EXACT);
    assert_rows(&results, &[("A", [4.0, 15.0, 9.0, 2.0, 7.0]), ("B", [6.0, 21.0, 9.0, 1.0, 1.0])]);
}

#[test]
fn words_beside_the_dice_are_reported_unless_they_are_understood() {
    let table =
        "Name;HD;Atk;Dam;Special\na;1;1 touch;1d6 Str;Weapon immunity\nb;1;2 pincers;1d4 pincer\nc;1;axe +3;1d8/x3";
    let outcome = run(&project(table, "['bx']", "")).succeeded();
    outcome.says("with their rows: str (1), Weapon immunity (1), +3 to hit (1), x3 (1).");
}

#[test]
fn each_attack_has_the_bonus_that_is_printed_with_it() {
    let analysis = |heading: &str, cell: &str, more: &str| {
        format!(
            "rules = ['ascending-ac']\ntables.t = \"Name;HD;HP;{heading}\\nit;9;5;{cell}\"\nstate.bonuses = 0\n\
             combatants = {{ foe.from = \"t['it']\", dummy = {{ hp = 1000, attacks = 0 }} }}\n\
             fight = {{ foes = {{ foe = 1 }}, dummies = {{ dummy = 1 }}, limit = 1 }}\n\
             effects.count = {{ on = 'attack', set.bonuses = '100 * bonuses + attack_bonus' }}\n\
             measure.bonuses = 'mean(bonuses)'\n{more}"
        )
    };
    for (heading, cell, more, bonuses) in [
        ("Attack", "bite +8 (1d8+5), 2 claws +3 melee (1d6+2)", "", 80_303),
        ("Melee", "+1 club +14/+9 (2d8+10)", "columns.Melee = 'damage'", 1_409),
        ("Attack", "+4 to hit, 5 (1d6 + 2) slashing", "columns.Attack.take = 'last'", 4),
        ("Attack;Damage", "Bite +6;1d6", "", 6),
        ("Attack;Damage", "4;1d6", "columns.Attack = 'base_attack'", 4),
        ("Attack;Damage", "4;1d6", "columns.Attack = 'attacks'", 9_090_909),
        ("Attacks;To Hit", "4;1", "", 1_010_101),
    ] {
        results_of(&analysis(heading, cell, more), &["--trials", "1"]).assert(&["bonuses"], f64::from(bonuses));
    }
    assert!(refusal_of(&analysis("Attack;Damage", "4;1d6", ""), &[]).contains("Attack = \"base_attack\""));
    assert!(refusal_of(&analysis("Attack;Base Attack", "bite +8 (1d8);+4", ""), &[]).contains("disagree"));
}

#[test]
fn a_critical_doubles_only_the_dice_of_a_printed_damage() {
    for (cell, own, critical) in [
        ("1d6 + 2", "", 9.0),
        ("2d4-1 slashing plus 1d6 poison", "", 16.0),
        ("5", "", 10.0),
        ("1d6 + 2", ", damage = 'd8'", 9.0),
        ("1d6 + 2", ", damage = 'd8 + 1', damage_plus = 1", 10.0),
    ] {
        let analysis = format!(
            "rules = ['ascending-ac']\ntables.t = \"Name;Damage\\nit;{cell}\"\n\
             combatants.attacker = {{ from = \"t['it']\"{own} }}\nmeasure.m = 'mean(damage given natural == 20)'"
        );
        results_of(&analysis, EXACT).assert(&["m"], critical);
    }
}

/// The table is refused for a cause that has `said`, and with each of `lines` that the message offers, A has this figure.
#[track_caller]
fn assert_mended(rules: &str, table: &str, said: &str, lines: &[&str], (measure, figure): (&str, f64)) {
    lines.iter().fold(run(&project(table, rules, "")).refused().says(said), |outcome, line| outcome.says(line));
    let mended = project(table, rules, &format!("[columns]\n{}", lines.join("\n")));
    mended.results_of("a.toml", EXACT).assert(&["A", measure], figure);
}

const BX: &str = "['bx']";
const ASCENDING: &str = "['ascending-ac']";

#[test]
fn no_multiattack_is_one_attack() {
    let cells = ["No", "None", "-", "0", "FALSE", ""];
    let rows = String::from_iter(cells.iter().enumerate().map(|(row, cell)| format!("r{row},1,{cell},5\n")));
    let table = format!("Name,HD,Multiattack,Damage\n{rows}knight,1,Two melee attacks,5");
    let results = project(&table, BX, "").results_of("a.toml", EXACT);
    (0..cells.len()).for_each(|row| results.assert(&[&format!("r{row}"), "damage"], 5.0));
    results.assert(&["knight", "damage"], 10.0);
}

#[test]
fn a_count_is_read_in_words_or_after_its_name_and_a_vague_one_is_refused() {
    let read = [
        ("two claws", "1d4", 2.0, 5.0),
        ("Three", "1d6", 3.0, 10.5),
        ("two claws and a bite", "1d3/1d6", 3.0, 7.5),
        ("two-handed sword", "1d10", 1.0, 5.5),
        ("two handed sword", "1d10", 1.0, 5.5),
        ("stone fist", "1d10", 1.0, 5.5),
        ("2 per round", "1d4", 2.0, 5.0),
        ("2 claws + bite", "1d4/1d4/1d10", 3.0, 10.5),
        ("2 claws + bite", "1d4/1d10", 3.0, 10.5),
        ("claws (2), bite", "1d4/2d4", 3.0, 10.0),
    ];
    let rows = read.iter().enumerate().map(|(row, (attacks, damage, ..))| format!("r{row};1;{attacks};{damage}\n"));
    let table = format!("Name;HD;Attacks;Damage\n{}", String::from_iter(rows));
    let results = project(&table, BX, "").results_of("a.toml", EXACT);
    for (row, (_, _, attacks, damage)) in read.into_iter().enumerate() {
        results.assert(&[&format!("r{row}"), "attacks"], attacks);
        results.assert(&[&format!("r{row}"), "damage"], damage);
    }
    for cell in ["1 per head", "one bite per head", "Varies", "Multiattack: greatsword"] {
        let table = format!("Name,HD,Atk,Dam\nA,1,{cell},2");
        run(&project(&table, BX, "")).refused().says("cannot be read").says("Atk = { forms").says("number");
        let mended = project(&table, BX, &format!("[columns]\nAtk = {{ forms = {{ {cell:?} = '5' }} }}"));
        mended.results_of("a.toml", EXACT).assert(&["A", "damage"], 10.0);
    }
}

#[test]
fn an_empty_cell_is_refused_in_a_books_table_and_named_in_one_written_for_the_rules() {
    for (row, heading, measure) in [(",d6", "AC", "ac"), ("-,d6", "AC", "ac"), ("5,", "Damage", "damage")] {
        let table = format!("Name,HD,AC,Damage\nA,2,{row}");
        run(&project(&table, BX, "")).refused().says(&format!("{heading} = {{ empty = "));
        let mended = project(&table, BX, &format!("[columns]\n{heading}.empty = 4"));
        mended.results_of("a.toml", EXACT).assert(&["A", measure], 4.0);
    }
    let made_up_for = project("Name,HD,AC,Armour,Atk,Dam\nA,2,,chain,0,", BX, "");
    assert_rows(&made_up_for.results_of("a.toml", EXACT), &[("A", [2.0, 9.0, 5.0, 0.0, 0.0])]);
    let own = project("name,class,level,ac,damage\nA,monster,2,,\nB,monster,2,,d4", BX, "");
    assert_rows(&own.results_of("a.toml", EXACT), &[("A", [2.0, 9.0, 9.0, 1.0, 3.5])]);
    run(&own).succeeded().says("`ac`, which keep the default: A, B.").says("`damage`, which keep the default: A.");
}

#[test]
fn a_table_without_hit_dice_does_not_quietly_fight_as_first_level_men() {
    run(&project("Name,AC,HP,THAC0\nA,5,19,15", BX, "")).refused().says("no column of hit dice").says("THAC0 = false");
    run(&project("Name,AC,HP,Dam\nA,5,19,d6", BX, "")).refused().says("add a column `HD`");
    assert_mended(BX, "Name,Level,Dam\nA,4,d6", "leave `class`", &["Level = \"hit dice\""], ("hp", 18.0));
    // Headings that are all attributes keep the defaults.
    let bare = project("Name,AC,HP,Damage\nA,5,19,d6", BX, "");
    run(&bare).succeeded().says("keeps the default `level`: add a column `HD`");
    bare.write("a.toml", bare.read("a.toml").replace("dummy = { hp", "foe.level = 4\ndummy = { hp"));
    run(&bare).succeeded().never_says("keeps the default");
    run(&project("Name,Level,Damage\nA,4,d6", BX, "")).succeeded().says("Level = \"hit dice\"");
}

#[test]
fn under_a_system_that_counts_up_the_user_says_what_a_low_column_is() {
    for table in ["Name,AC,HP,To Hit\nA,8,22,+3", "Name,AC,HP\nA,8,22\nB,10,4"] {
        assert_mended(ASCENDING, table, "no figure above 10", &["AC = \"ascending_ac\""], ("ac", 11.0));
    }
    assert_mended(ASCENDING, "Name,HD,HP,AC\nA,1,4,8", "no figure above 10", &["AC = \"ac\""], ("ac", 8.0));
    for table in ["name,hp,ac\nA,4,8", "Name,HD,HP,AC\nA,1,4,8 [11]", "Name,HD,HP,DAC\nA,1,4,8"] {
        project(table, ASCENDING, "").results_of("a.toml", EXACT).assert(&["A", "ac"], 8.0);
    }
    let table = "Name,AC,HP,Attack,Damage\nA,12,11,3,d6\nB,10,4,2,d4";
    assert_mended(ASCENDING, table, "may be `base_attack`", &["Attack = \"base_attack\""], ("attacks", 1.0));
}

#[test]
fn ordinary_headings_are_read_or_asked_about() {
    for heading in ["Def", "Prot"] {
        let (table, line) = (format!("Name,HD,{heading}\nA,1,5"), format!("{heading} = \"ac\""));
        assert_mended(BX, &table, "leave `ac`", &[&line], ("ac", 5.0));
    }
    let table = "Name,HD,HD Bonus,No. Att,Mor,Special Attack\nA,4,1,3,7,Hit bonus (2)";
    let results = project(table, BX, "more = 'mean(10 * foe.morale + foe.hit_bonus())'").results_of("a.toml", EXACT);
    assert_rows(&results, &[("A", [4.0, 19.0, 9.0, 3.0, 10.5])]);
    results.assert(&["A", "more"], 72.0);
    let results = project("Name,HP,Atk Mod\nA,1,+6", ASCENDING, "bonus = 'mean(foe.base_attack())'");
    results.results_of("a.toml", EXACT).assert(&["A", "bonus"], 6.0);
    let lines = ["Damage = \"damage\"", "\"Damage 2\" = \"damage\"", "\"Damage 3\" = \"damage\""];
    assert_mended(BX, "Name,HD,Damage,Damage 2,Damage 3\nA,1,d4,d6,d8", "both give", &lines, ("damage", 10.5));
    let alike = "Name,HD,Damage 1,Damage 2,Damage 3\nA,1,d4,d4,d4";
    for told in ["", "[columns]\n'Damage 1' = 'damage'\n'Damage 3' = 'damage'"] {
        run(&project(alike, BX, told)).refused().says(lines[1]);
    }
}

#[test]
fn rows_that_describe_nobody_or_are_left_out_do_not_spoil_the_others() {
    let table = "Name,HD,AC\nUNDEAD,,\nA,2,6\nB,3,7\nSubtotal,5,13\nC,4,5\nAverage,3,6";
    run(&project(table, BX, "")).refused().says("seems to be a heading").never_says("empty = ");
    run(&project(table, BX, SKIPPING)).succeeded().says("3 cells").says("Left out: UNDEAD, Subtotal and Average.");
    let tiers = project("Name,HD\nWeak,1\nAverage,2\nStrong,3", BX, "");
    tiers.results_of("a.toml", EXACT).assert(&["Average", "level"], 2.0);
    let slip = "Name,HD,AC,ML\nA,1,6,7\nA2,1,6,7\nB,1,55,77";
    run(&project(slip, BX, SKIPPING)).refused().says("leave_out = [\"B\"]").never_says("leave_out = [\"A\"]");
    let without = project(slip, BX, "[vary]\nmonster = { rows = 'bestiary', leave_out = 'B' }");
    without.results_of("a.toml", EXACT).assert(&["A", "ac"], 6.0);
    let repeated = "Name,HD,AC\nA,1,6\nA,1,6\nB,1,5\nC,1,15";
    run(&project(repeated, BX, SKIPPING)).refused().says("has a figure above 10");
}

#[test]
fn hit_points_among_hit_dice_and_a_single_save_are_refused_with_advice_that_works() {
    let (table, form) = ("Name,HD\nA,80 hit points", "{ level = 9, hp = 80, class = \"monster\" }");
    run(&project(table, BX, "")).refused().says(form);
    let mended = project(table, BX, &format!("[columns]\nHD = {{ forms = {{ '80 hit points' = {form} }} }}"));
    assert_rows(&mended.results_of("a.toml", EXACT), &[("A", [9.0, 80.0, 9.0, 1.0, 3.5])]);
    let saving = |more: &str| project("Name,HD,Save\nA,4,13", BX, &format!("save = 'mean(foe.save_level)'\n{more}"));
    run(&saving("")).refused().says("save by their hit dice").says("Save = false");
    saving("[columns]\nSave = false").results_of("a.toml", EXACT).assert(&["A", "save"], 4.0);
}
