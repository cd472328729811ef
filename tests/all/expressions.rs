//! How expressions are read, and what is refused with which rewrite.

use oddsmith::internals::{
    diagnostic::{Excerpt, Kind, Result},
    syntax::{Expr, Word, describe, parse_expression},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::{refusal_of, results_of};

fn parse(text: &str) -> Result<Expr> {
    parse_expression(&Excerpt::whole("expression", text))
}

/// Asserts the mean of each expression, in an analysis that also has `definitions`.
#[track_caller]
fn assert_means(definitions: &str, means: &[(&str, f64)]) {
    let measures = means.iter().map(|(text, _)| format!("{text:?} = {:?}\n", format!("mean({text})")));
    let measures = measures.collect::<String>().replace("\\u{a0}", "\u{a0}").replace("\\u{301}", "\u{301}");
    let results = results_of(&format!("[define]\n{definitions}\n[measure]\n{measures}"), &["--engine", "exact"]);
    assert_eq!(results.rows.len(), means.len());
    for (row, &(text, mean)) in results.rows.iter().zip(means) {
        assert!(row.agrees_with(mean, 0.0), "{text} should be {mean}: {row:?}");
    }
}

#[test]
fn operators_bind_as_the_manual_says() {
    let means = [
        ("2 + 3 * 4", 14.0),
        ("10 - 3 - 2", 5.0),
        ("24 / 4 / 2", 3.0),
        ("-7 // 2", -4.0),
        ("-7 % 3", 2.0),
        ("-2d6", -7.0),
        ("2d6>=7", 21.0 / 36.0),
        ("not 1 > 2 and false", 0.0),
        ("true or false and false", 1.0),
        ("if false then 1 else 2 + 3", 5.0),
        ("if false then 1 else if true then 2 else 3", 2.0),
        ("1 + if true then 1 else 0", 2.0),
        ("d6 in 1 + 1..5 - 1", 0.5),
        ("d6 not in [1, 6,]", 4.0 / 6.0),
        ("0.1 + .2 == 0.3", 1.0),
        ("1_000 + 1", 1001.0),
        ("1 + # a remark\n 2", 3.0),
    ];
    assert_means("", &means);
}

#[test]
fn pasted_text_is_read_as_meant() {
    let means = [
        ("d6 − 1", 2.5),
        ("d6\u{a0}–\u{a0}1", 2.5),
        ("d6+-5", -1.5),
        ("d6 ≥ 5 AND d2 ≠ 1", 1.0 / 6.0),
        ("2D6 × 10 ÷ 4", 17.5),
        ("‘Hand-axe’ == “hand axe”", 1.0),
        ("‘ogre’s club’ == 'ogre’s club'", 1.0),
        ("e\u{301}pe\u{301}e", 2.0),
    ];
    assert_means("\"épée\" = 2", &means);
    assert_ne!(Word::new("sword -1"), Word::new("sword 1"));
}

#[test]
fn letters_beside_dice_are_told_apart() {
    let means = [
        ("3d6x10", 105.0),
        ("x x x", 9.0),
        ("2xd4", 5.0),
        ("d6_bonus + d20roll + dfence", 7.0),
        ("d % 3", 2.0),
        ("(x)d(x)kh(x)", 6.0),
        ("d6!-1", 3.2),
        ("d6!>=5", 5.25),
        ("d6! >= 5", 1.0 / 3.0),
        ("3dFcs-1", 1.0),
        ("d{-1, 4}", 1.5),
        ("d(66)", 33.5),
        ("d6/2", 1.75),
        ("d2/d2", 1.125),
        ("1 - 6", -5.0),
        ("2*(1-6)", -10.0),
        ("2 + 1-2*x", -3.0),
    ];
    assert_means("x = 3\nd = 5\nd6_bonus = 1\nd20roll = 2\ndfence = 4", &means);
}

#[test]
fn each_refusal_shows_what_to_write() {
    let refusals: &[(&str, &[&str])] = &[
        ("2d6r<=2", &["2d6ro<=2", "2d6rr<=2"]),
        ("d6ro<2", &["d6ro<=2", "d6ro<=1"]),
        ("d6!>4", &["d6!>=4", "d6!>=5", "space"]),
        ("5d10cs>7", &["5d10cs>=7", "5d10cs>=8"]),
        ("d6!>= 5", &["no space"]),
        ("4d6!pdl1", &["highest(3, times(4, d6!p))"]),
        ("4d6kh3!", &["4d6!!kh3"]),
        ("4d6dl1ro1", &["4d6ro1dl1"]),
        ("d6ro1ro2", &["ro<=2"]),
        ("d6!=3", &["d6 != 3", "d6!3"]),
        ("2d20kh1!=3", &["2d20kh1 != 3"]),
        ("1d66", &["10 * d6 + d6", "d(66)"]),
        ("4d6d1", &["4d6dl1"]),
        ("d6x + 2", &["d6!"]),
        ("4d6 kh3", &["4d6kh3"]),
        ("2 d6", &["2d6"]),
        ("level d6", &["(level)d6"]),
        ("2dsize", &["2d(size)"]),
        ("2–12", &["2d6", "d11 + 1"]),
        ("2-7", &["d6 + 1"]),
        ("1-6x10", &["d6"]),
        ("1-1", &["1d8 - 1"]),
        ("if big then 1-8 else 1", &["d8"]),
        ("1d3/1d3/1d6", &["1d3 + 1d3 + 1d6"]),
        ("1d4+1/1d4+1", &["several attacks"]),
        ("1-3/1-3/1-6", &["several attacks"]),
        ("d6 in [3-5]", &["3..5"]),
        ("d6 in 3-5", &["3..5"]),
        ("d20 == 19-20", &["x in 19..20"]),
        ("(2-12) x 10", &["2d6"]),
        ("1-4 + d6", &["`d4`"]),
        ("1d8 / 1d8", &["1d8 + 1d8"]),
        ("d% in 96..00", &["`100`"]),
        ("d20 in 20..18", &["18..20"]),
        ("pool cs6", &["4d6cs6"]),
        ("d6!>d8!", &["d6!>=", "space"]),
        ("25% + 5", &["percent(25)"]),
        ("max(1,000, d6)", &["`1000`"]),
        ("1,5", &["1.5"]),
        ("3 <= d6 >= 5", &["7 <= 2d6 <= 9"]),
        ("d20 = 20", &["=="]),
        ("d20 => 12", &[">="]),
        ("a && b", &["`and`"]),
        ("if a then 1", &["else 0"]),
        ("d20 + if a then 1 else 0 + bonus", &["(if a then 1 else 0)"]),
        ("{d6,d8}kh1", &["max(d6, d8)"]),
        ("d6 fire", &["`#`"]),
        ("max(d6, d8", &["never closed"]),
        ("reaction[2d6]", &["reaction[2d6].name"]),
        ("99999999999999999999", &["overflow"]),
    ];
    for (text, wanted) in refusals {
        let fault = parse(text).expect_err(text);
        let advice = format!("{} {}", fault.cause(), fault.fixes().join(" "));
        assert!(wanted.iter().all(|wanted| advice.contains(wanted)), "{text} should mention {wanted:?}:\n{fault}");
    }
}

#[test]
fn expressions_are_described_in_words() {
    for (text, words) in [
        ("d20 + 5 >= 15", "1 die with 20 sides plus 5 is at least 15"),
        ("2 * (4d6dl1 - 1)", "2 times ((4 dice with 6 sides, dropping the lowest 1) minus 1)"),
        ("2d6ro<=2", "2 dice with 6 sides, rerolling once on 2 or less"),
    ] {
        assert_eq!(describe(&parse(text).unwrap()), words);
    }
}

#[test]
fn long_and_deep_expressions_work_up_to_their_limits() {
    let deep = format!("{}d6{}", "abs(".repeat(190), ")".repeat(190));
    let long = ["1"; 1_000].join(" + ");
    let results =
        results_of(&format!("[measure]\ndeep = \"mean({deep})\"\nlong = \"mean({long})\""), &["--trials", "99"]);
    assert_eq!((results.value(&["deep"]), results.value(&["long"])), (3.5, 1_000.0));
}

#[test]
fn a_long_ladder_is_not_nesting() {
    let rungs: String = (1..=900).map(|face| format!("if roll == {face} then {} else ", 2 * face)).collect();
    let analysis = format!("define.roll = \"d900\"\nmeasure.x = \"mean({rungs}0)\"");
    results_of(&analysis, &["--trials", "2000"]).assert(&["x"], 901.0);
}

#[test]
fn every_way_of_nesting_is_refused_past_its_limit() {
    let repeated = ["(", "-", "not ", "f(", "1+", "a or ", "a.", "t[", "d(", "if a then 1 else ", "1 + if "];
    for start in repeated {
        let fault = parse(&format!("{}a", start.repeat(50_000))).unwrap_err();
        assert_eq!(fault.kind(), Kind::Limit, "{start}: {fault}");
    }
    // No one sum is too long, but each is the first term of the next.
    let stacked = format!("{}1{}", "(".repeat(100), format!("{})", "+1".repeat(500)).repeat(100));
    assert!(refusal_of(&format!("[measure]\nx = \"mean({stacked})\""), &[]).contains("limit of 1000"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn pasted_text_never_panics(
        text in r"(output |loop N over |/r |\[highest |\[count |\[explode | of | in |d6|d|N|2|é|@|\?|kh|>|f1|\.\.|:|,|\(|\)|\[|\]|\{|\}| ){1,9}",
    ) {
        prop_assert!(parse(&text).err().is_none_or(|fault| fault.to_string().contains("expression:1")));
    }

    #[test]
    fn no_text_is_ever_left_unread(
        text in r"(d|d6|2|0\.5|é|x|k|ro|cs|!|=|<|>|\+|−|/|%|\(|\)|\[|\]|\{|\}|,|\.|'|’| |if |then |else |in |not ){1,7}",
    ) {
        match parse(&text) {
            Ok(expr) => prop_assert_eq!(expr.span.text(), text.trim()),
            Err(fault) => prop_assert!(fault.to_string().contains("expression:1")),
        }
    }
}
