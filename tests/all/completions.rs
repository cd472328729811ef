//! What the library offers at an editor's cursor, which `|` marks.

use std::path::Path;

use oddsmith::{Completion, Completions, Scenario};

use crate::support::{repository, toml_files};

const ODND: &str = "rules = [\"odnd\"]\n";
const DUEL: &str = "rules = [\"odnd\"]\n[combatants.hero]\n[fight]\nred = { hero = 1 }\nlimit = 9\n";

fn in_file(file: &str, marked: &str) -> Completions {
    let files = vec![
        ("a.toml", "rules = [\"bx\", \"luck\"]"),
        (
            "rules/luck.toml",
            "rules = [\"luck\"]\n[attributes]\nluck = 3   # rerolls a day\nbroken = \"\n[tables]\nomens = \"o.csv\"",
        ),
        ("rules/o.csv", "Omen,Hit Bonus\nBlack cat,-1\nRaven,1"),
    ];
    Completions::at(Path::new("a.toml"), Path::new(file), &marked.replace('|', ""), marked.find('|').unwrap(), &files)
}

fn labels(marked: &str) -> Vec<String> {
    in_file("a.toml", marked).options.into_iter().map(|option| option.label).collect()
}

#[track_caller]
fn option(marked: &str, label: &str) -> Completion {
    let options = in_file("a.toml", marked).options;
    options.into_iter().find(|it| it.label == label).unwrap_or_else(|| panic!("{marked}: {:?}", labels(marked)))
}

#[test]
fn picking_an_option_writes_what_the_format_wants_there() {
    for (before, marked, label, after) in [
        ("", "ti|", "title", "title = "),
        ("", "mea|", "measure", "[measure]"),
        ("", "ch|", "chart", "[[chart]]"),
        ("", "[ch|", "chart", "[[chart]]"),
        ("", "[[ch| # one", "chart", "[[chart]] # one"),
        ("", "[d|", "define", "[define]"),
        ("", "[ef|", "effects", "[effects."),
        ("", "[ch|]", "chart", "[[chart]]"),
        ("", "[[ch|]]", "chart", "[[chart]]"),
        ("", "engine = e|", "exact", "engine = \"exact\""),
        ("", "rules = [\"odnd\", \"shield-s|", "shield-sundering", "rules = [\"odnd\", \"shield-sundering\""),
        ("", "rules = [\r\n  \"odnd\", # é\r\n  |", "cleave", "rules = [\r\n  \"odnd\", # é\r\n  \"cleave\""),
        ("[[chart]]\n", "kind = \"he|\"", "heatmap", "kind = \"heatmap\""),
        ("[[chart]]\n", "note = [{ at = 1 }, { t| }]", "text", "note = [{ at = 1 }, { text =  }]"),
        ("[[chart]]\n", "horizontal = |", "true", "horizontal = true"),
        ("[measure]\nwin = \"chance(\n[[chart]]\n", "measure = [|]", "win", "measure = [\"win\"]"),
        ("[vary]\nn = \"1..3\"\n[[chart]]\n", "only = { | }", "n", "only = { n =  }"),
        ("[effects.e]\n", "on = \"|\"", "round_end", "on = \"round_end\""),
        ("[effects.e]\n", "s|", "set", "set."),
        (ODND, "[effects.e]\nset.defender.h|", "hp", "[effects.e]\nset.defender.hp = "),
        (ODND, "[effects.|]", "wound", "[effects.wound]"),
        (ODND, "[define]\natt|", "attack_die()", "[define]\n\"attack_die()\" = "),
        (ODND, "[define]\n\"att|\"", "attack_die()", "[define]\n\"attack_die()\""),
        (ODND, "[combatants.x]\narmour = \"|\"", "plate", "[combatants.x]\narmour = \"plate\""),
        (ODND, "[combatants.x]\nclass = |", "thief", "[combatants.x]\nclass = \"thief\""),
        (DUEL, "[vary]\nhero.l|", "level", "[vary]\nhero.level = "),
        (DUEL, "[vary]\n\"hero.l|\"", "level", "[vary]\n\"hero.level\""),
        (DUEL, "[vary]\nhero.armour = [\"none\", |]", "chain", "[vary]\nhero.armour = [\"none\", \"chain\"]"),
        (DUEL, "[vary.x]\n\"A. B\" = { |", "hero", "[vary.x]\n\"A. B\" = { hero."),
        (DUEL, "[vary.x]\nA = { red.m| }", "morale", "[vary.x]\nA = { red.morale =  }"),
        (DUEL, "[vary.x]\nA = { fight.red = { | } }", "hero", "[vary.x]\nA = { fight.red = { hero =  } }"),
        (DUEL, "[controls]\nhero.level = { |", "default", "[controls]\nhero.level = { default = "),
        (DUEL, "[controls]\nw = { rows = \"|", "weapon_list", "[controls]\nw = { rows = \"weapon_list\""),
        (DUEL, "[measure]\nx = \"c|\"", "chance", "[measure]\nx = \"chance(\""),
        (DUEL, "[measure]\nx = \"chance(red.w|)\"", "wins", "[measure]\nx = \"chance(red.wins)\""),
        (DUEL, "[measure]\nx = \"mean(2+hero.d|", "damage", "[measure]\nx = \"mean(2+hero.damage()"),
        (DUEL, "[define]\nx = \"\"\"\nnot sa|", "saves", "[define]\nx = \"\"\"\nnot saves("),
        (
            DUEL,
            "[define]\nx = \"hero.armour in ['chain', 'p|",
            "plate",
            "[define]\nx = \"hero.armour in ['chain', 'plate",
        ),
        ("rules = \"luck\"\n[define]\n", "x = \"omens['bl|", "Black cat", "x = \"omens['Black cat"),
        ("rules = \"luck\"\n[define]\n", "x = \"omens[t[1].y].|", "Hit_Bonus", "x = \"omens[t[1].y].Hit_Bonus"),
    ] {
        let whole = format!("{before}{marked}");
        let (from, (_, rest)) = (in_file("a.toml", &whole).from, whole.split_once('|').unwrap());
        assert_eq!(format!("{}{}{rest}", &whole[..from], option(&whole, label).insert), format!("{before}{after}"));
    }
}

#[test]
fn nothing_is_offered_that_does_not_fit() {
    assert_eq!(labels("engine = \"|\""), ["both", "simulate", "exact"]);
    assert_eq!(labels("[repeat]\n|"), ["each", "until", "limit"]);
    assert_eq!(labels("[[|"), ["table", "chart", "expect"]);
    for marked in [
        "# ti|",
        "title = \"A |\"",
        "[nonsense]\n|",
        "[labels]\nx = \"|\"",
        "[define]\nx = \"2d|\"",
        "[define]\nx = \"1..|\"",
    ] {
        assert_eq!(labels(marked), [""; 0], "{marked}");
    }
    let lacks = |marked: &str, label: &str| assert!(!labels(marked).contains(&label.into()), "{marked}");
    lacks("[|", "title");
    lacks("[combatants.x]\n|", "level");
    lacks(&format!("{ODND}[combatants.x]\n|"), "luck");
    lacks(&format!("{DUEL}[measure]\nx = \"mean(|"), "limit");
    lacks("[define]\nx = \"|", "chance");
}

#[test]
fn the_rules_in_use_are_found_through_cases_and_past_faults() {
    assert_eq!(option("rules = [\"luck\", \n[combatants.x]\n|", "luck").detail, "rerolls a day (= 3)");
    let attribute = |name| option(&format!("{ODND}[combatants.x]\n|"), name).detail;
    assert_eq!(attribute("alignment"), "one of unaligned, lawful, neutral, chaotic");
    assert_eq!(attribute("ac"), "worked out, unless you give it");
    option("[combatants.x]\n|\noops = [\nmore = \"\n[vary.system]\nA = { rules = [\"bx\"] }", "strength");
    assert_eq!(option("rules = \"|", "bx").detail, "B/X (1981)");
    assert_eq!(option("[repeat]\n|", "limit").detail, "Stop after this many steps.");

    let in_rules = |marked, label| in_file("rules/luck.toml", marked).options.iter().any(|it| it.label == label);
    assert!(in_rules("|", "system") && !in_rules("|", "measure") && in_rules("[define]\nx = \"|", "thac0"));
}

#[test]
fn every_attribute_that_is_offered_can_be_given() {
    let attributes = labels(&format!("{ODND}[combatants.attacker]\n|"));
    assert!(attributes.len() > 30);
    for attribute in attributes.iter().filter(|name| !["like", "from"].contains(&name.as_str())) {
        let text = format!("{ODND}measure.x = \"chance(hit)\"\ncombatants.attacker.{attribute} = 1");
        Scenario::from_text("a.toml", &text).unwrap();
    }
}

#[test]
fn any_cut_of_a_gallery_file_gets_an_answer() {
    let (none, path) = (Vec::<(&str, &str)>::new(), Path::new("a.toml"));
    for (place, file) in toml_files(&repository("analyses")).iter().enumerate() {
        let text = std::fs::read_to_string(file).unwrap().replace("rules = ", "règles = ");
        for cut in (place..text.len() + 9).step_by(53) {
            let kept = text.get(..cut).unwrap_or(&text);
            let from = Completions::at(path, path, kept, cut, &none).from;
            assert!(from <= cut && kept.is_char_boundary(from), "{}: {cut}", file.display());
        }
    }
}
