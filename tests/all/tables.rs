//! Tables as people type them and spreadsheets save them.

use oddsmith::internals::{
    diagnostic::Excerpt,
    scenario::{Key, Miss, Table},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::{Outcome, Project, results_of};

const CLEAN: &str = "\
roll,finder,gold,share,gems
2-10,Épée,1000,0.5,d6
\"11,12\",Hand axe,12,1.25,2d6
";

const HOARD: &str = r#"
[tables]
hoard = "hoard.csv"

[measure]
gold = "mean(hoard[2d6].gold)"
share = "mean(hoard[2d6].share)"
gems = "mean(hoard[finder: 'épée'].gems)"
"#;

fn project(table: impl AsRef<[u8]>) -> Project {
    Project::new().with("hoard.toml", HOARD).with("hoard.csv", table)
}

fn refusal(table: impl AsRef<[u8]>) -> Outcome {
    project(table).oddsmith(&["run", "hoard.toml", "--no-charts"]).refused()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_figures() {
    let semicolons = "roll;finder;gold;share;gems\n2-10;Épée;1.000;0,5;d6\n11,12;Hand axe;12,0;1,25;2d6\n";
    let tabs = "roll\tfinder\tgold\tshare\tgems\n2-10\tÉpée\t1,000\t0.5\td6\n11,12\tHand axe\t12\t1.25\t2d6";
    let typed = "  Roll , FINDER,\tGold, share, gems\n# a remark, with a comma\n\n 2 – 10,  \"Épée\" ,\t\"1,000\", 1/2, 1D6\n\
        11+, Hand axe,\t12.0, 1¼, 2d6\n";
    let margins = ",,,,,,\n,Hoards,,,,,\n,\"Checked by\",me,,,,\n,roll,finder,,gold,share,gems,\n,'2-10,Épée,,1000,0.5,d6,\n\
        ,,,,,,\n,11-12,Hand axe,,12,1.25,2d6,\n,,,,,,\n,Source: the blue book,,,,,\n";
    let texts = [
        CLEAN.into(),
        semicolons.into(),
        format!("sep=;\n{semicolons}"),
        format!("Hoards, by roll\n\n{semicolons}"),
        tabs.into(),
        tabs.replace('\t', "|"),
        typed.into(),
        margins.into(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("{CLEAN}Total,,1012\n"),
        format!("Saved,today,noon\n\n{CLEAN}"),
        format!("```csv\n{CLEAN}```"),
        CLEAN.replace("1000", "\u{a0}1\u{a0}000\u{a0}"),
        CLEAN.replace("Épée", "E\u{301}pe\u{301}e"),
        CLEAN.replace("\"11", "roll,finder,gold,share,gems\n\"11"),
    ];
    let utf16 = format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for table in texts.into_iter().map(String::into_bytes).chain([utf16]) {
        println!("{}", String::from_utf8_lossy(&table));
        let results = project(table).results_of("hoard.toml", &["--engine", "exact"]);
        // 11 and 12 are 3 of the 36 rolls.
        results.assert(&["gold"], (33.0 * 1000.0 + 3.0 * 12.0) / 36.0);
        results.assert(&["share"], (33.0 * 0.5 + 3.0 * 1.25) / 36.0);
        results.assert(&["gems"], 3.5);
    }
}

#[test]
fn a_doubtful_table_gets_a_message_that_names_the_cause() {
    for date in ["10-Feb", "Feb-10", "2/10/2024", "10.02.2024", "2024-02-10", "45332"] {
        refusal(CLEAN.replace("2-10", date)).says("date").says("hoard.csv:2");
    }
    refusal(CLEAN.replace(",0.5", ",\"0,5\"")).says("write `0.5`");
    refusal(CLEAN.replace(",d6", ",d6r1")).says("d6ro1");
    refusal(CLEAN.replace("Épée", "\"Épée").replace("\"11,12\"", "11+")).says("never closed");
    refusal(CLEAN.replace("\"11,12\"", "eleven")).says("is a word");
    refusal(CLEAN.replace("gems", "Gold")).says("two columns");
    refusal(CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).says("CSV UTF-8");
    refusal("finder,roll,gold,share,gems\nÉpée,2-12,1,1,1").says("[roll: key]");
    refusal("").says("empty");
    refusal("roll,gold\n").says("no rows");
    refusal(vec![b' '; 17 << 20]).says("16 MB");
    refusal(format!("{}\n{}", "a,".repeat(3_000), "1\n".repeat(3_000))).says("limit");
}

#[test]
fn a_line_number_is_right_after_blank_lines_and_other_line_ends() {
    refusal(CLEAN.replace('\n', "\r\n\r\n").replace("1.25", "")).says("hoard.csv:5");
}

#[test]
fn a_bestiary_fills_attributes_and_makes_an_axis() {
    let analysis = r#"
        [tables]
        bestiary = """
        Monster,HD,Lair%,Dam,Special
        Rat,1/6,-,1,-
        Giant Fire Beetle,1-1,25,1d6,"Light, Bite (2)"
        Troll,6+3,50,,Regeneration
        Orc,1,50,1d6x10,-
        """
        [attributes]
        hd = { one_of = "bestiary", column = "hd", default = 1 }
        "dam()" = 7
        [combatants.attacker]
        from = "bestiary[monster]"
        [vary]
        monster = { rows = "bestiary" }
        [measure]
        damage = "mean(attacker.dam())"
        troll = "chance(attacker.hd == '6+3')"
        lair = "mean(bestiary[hd: 1].lair + bestiary['giant_fire-beetle']['Lair%'])"
    "#;
    let project = Project::new().with("bestiary.toml", analysis);
    let results = project.results_of("bestiary.toml", &["--engine", "exact"]);
    for (monster, damage) in [("Rat", 1.0), ("Giant Fire Beetle", 3.5), ("Troll", 7.0), ("Orc", 35.0)] {
        results.assert(&[monster, "damage"], damage);
        results.assert(&[monster, "troll"], f64::from(monster == "Troll"));
        results.assert(&[monster, "lair"], 75.0);
    }
    project.oddsmith(&["run", "bestiary.toml", "--no-charts", "--trials", "9"]).succeeded().says("Special");
}

#[test]
fn keys_cover_the_numbers_that_they_spell() {
    let keys = [
        ("01–50", 50),
        ("96-00", 5),
        ("00", 1),
        ("00-09", 10),
        ("-3--1", 3),
        ("−2", 1),
        ("9-7", 3),
        ("3 to 5", 3),
        ("<=5", 16),
        ("<5", 15),
        ("5 or less", 16),
        ("100+", 11),
        ("≥100", 11),
        ("\"99,100\"", 2),
        ("\"2, 4-6\"", 4),
        ("12.0", 1),
        ("1/2", 0),
    ];
    for (key, covered) in keys {
        let table = Table::read(&Excerpt::whole("table", &format!("roll,n\n{key},1"))).unwrap();
        let found = (-10..=110).filter(|&roll| table.row(&[(0, Key::Number(roll))]).is_ok());
        assert_eq!(found.count(), covered, "{key}");
    }
}

#[test]
fn a_matrix_may_have_an_empty_corner_and_signed_keys() {
    let analysis = r#"
        [tables]
        matrix = """
        ,-1,1,2+
        -1,10,20,30
        1,40,50,60
        """
        [measure]
        corner = "mean(matrix[-1][-1])"
        rest = "mean(matrix[1][d4])"
    "#;
    let results = results_of(analysis, &["--engine", "exact"]);
    results.assert(&["corner"], 10.0);
    results.assert(&["rest"], 57.5);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_index_finds_what_reading_every_row_finds(
        rows in prop::collection::vec([(1..12_i64, 0..4_i64), (1..12_i64, 0..4_i64)], 1..20),
        wanted in [0..16_i64, 0..16_i64],
    ) {
        let lines = rows.iter().map(|keys| keys.map(|(low, more)| format!("{low}-{}", low + more)).join(","));
        let text = format!("a,b\n{}", lines.collect::<Vec<_>>().join("\n"));
        let table = Table::read(&Excerpt::whole("table", &text)).unwrap();
        let answers = |row: &usize| rows[*row].iter().zip(wanted).all(|(&(low, more), key)| (low..=low + more).contains(&key));
        let found = match table.row(&[(0, Key::Number(wanted[0])), (1, Key::Number(wanted[1]))]) {
            Ok(row) => vec![row],
            Err(Miss::None) => vec![],
            Err(Miss::Several(one, other)) => vec![one, other],
        };
        prop_assert_eq!(found, (0..rows.len()).filter(answers).take(2).collect::<Vec<_>>());
    }
}

#[test]
fn from_fills_the_attribute_that_a_column_is_given_to() {
    let analysis = |rule: &str| {
        format!(
            "tables.t = \"name, Dam, size\\nogre, d10, 12\\nrat, 1, 1\"\nattributes = {{ 'damage()' = 0, size = 0, bulk = 0 }}\n\
             combatants.attacker.from = \"t['ogre']\"\n[columns]\n{rule}\n[measure]\n\
             m = 'mean(attacker.damage() + 10 * attacker.size + 1000 * attacker.bulk)'"
        )
    };
    for (rule, expected) in [
        ("dam = { fills = 'damage' }", 125.5),
        ("dam = 'damage'\nsize = false", 5.5),
        ("size = { then_fills = 'bulk', if_any_above = 11 }", 12_000.0),
        ("size = { then_fills = 'bulk', if_any_above = 12 }", 120.0),
    ] {
        crate::support::results_of(&analysis(rule), &["--engine", "exact"]).assert(&["m"], expected);
    }
    assert!(crate::support::refusal_of(&analysis("dam = { fills = 'damge' }"), &[]).contains("`damage`"));
}

#[test]
fn fractions_empty_cells_and_repeated_headers_are_within_reach() {
    let analysis = r#"
        [tables]
        monsters = """
        roll | hd  | gold | Pct | gems | Pct
        1    | 1/2 |      | 10  | -    | 20
        2    | 2   | 7    | 30  | 2    | 40
        3    | ¼   | 9    | 50  |      | 60
        """
        xp = """
        hd, xp
        0.25, 1
        1/2, 5
        1-3, 30
        """
        [measure]
        xp = "mean(xp[monsters[d3].hd].xp + xp[1/2].xp)"
        gold = "mean(if monsters[roll].gold == '' then 2 else monsters[roll].gold)"
        gems = "chance(monsters[d3].gems not in ['', '-'])"
        filled = "chance('' != monsters[d3].gems)"
        pct = "mean(monsters[1].pct_1 + 100 * monsters[1]['Pct 2'])"
        [define]
        roll = "d3"
    "#;
    let results = results_of(analysis, &["--trials", "1000"]);
    for (measure, figure) in [("xp", 17.0), ("gold", 6.0), ("gems", 1.0 / 3.0), ("filled", 2.0 / 3.0), ("pct", 2010.0)]
    {
        results.assert(&[measure], figure);
    }
}

#[test]
fn from_takes_no_value_from_a_range_that_is_a_key_and_mentions_dice_that_it_rolls_once() {
    let analysis = r#"
        tables.t = "level, blow, guard\n1-3, d4, 1\n4-6, d6, -\n"
        attributes = { level = 9, blow = 0, guard = 2, hp = 10 }
        combatants.attacker.from = "t[5]"
        effects.strike = { on = "attack", set.defender.hp = "defender.hp - attacker.blow" }
        repeat = { each = "attack", limit = 2 }
        measure.m = "mean(attacker.level + 10 * attacker.guard + 100 * defender.hp)"
    "#;
    let project = Project::new().with("a.toml", analysis);
    project.results_of("a.toml", &["--engine", "exact"]).assert(&["m"], 329.0);
    project.oddsmith(&["run", "a.toml", "--no-charts", "--trials", "9"]).succeeded().says("declare it as `\"blow()\"`");
}
