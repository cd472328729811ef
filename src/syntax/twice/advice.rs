//! How to write one roll, or several, in the writer's own words.
//!
//! The advice uses functions, which are right wherever an expression stands. A name would be one roll for a whole
//! event, and so be shared by every call of a function that read it.

use super::{
    answers::{self, Extent},
    decision::Meeting,
    test::DiceTest,
};
use crate::{
    diagnostic::Diagnostic,
    syntax::{
        Explosion, Expr, ExprKind, FaceTest, Faces,
        characters::continues_name,
        describe,
        rewrites::{bare, define, literal, one_die},
    },
};

pub(super) fn fault(meeting: &Meeting) -> Diagnostic {
    let (first, second) = (meeting.tests[0].roll, meeting.tests[1].roll);
    let are_counts = answers::counts(&meeting.tests).len() > 1;
    let dice = match meeting.tests[0].counted().filter(|_| are_counts) {
        Some(dice) => format!("{}{}", dice.count.span.text(), one_die(dice)),
        None => bare(first).into(),
    };
    let cause = format!("`{dice}` is rolled afresh each time that it is written, but these tests read like one roll");
    let fault = Diagnostic::meaning(&second.span, cause).labelled(&first.span, "a different roll");
    let fault = match short_form(meeting).filter(|_| !are_counts) {
        Some(short) => fault.fix(format!("for one roll, write `{short}`")),
        None if are_counts => fault.fix(one_pool(meeting)),
        None => fault.fix(one_roll(meeting)),
    };
    let fault = fault.fix(separate_rolls(meeting));
    match meeting.expr.parts().any(|part| matches!(part.kind, ExprKind::Name(_))) {
        true => fault.note("if this is in a function, pass the new one any of its parameters that are used"),
        false => fault,
    }
}

/// A single test, such as `2d6 in 7..9`, if there is one that says the same.
fn short_form(meeting: &Meeting) -> Option<String> {
    const MOST_LISTED: f64 = 8.0;
    let (tests, roll) = (&meeting.tests, meeting.tests[0].roll);
    let range = Extent::of(roll);
    let is_whole = range.low.is_finite() || matches!(roll.kind, ExprKind::Dice(_));
    if !is_whole || !meeting.is_only_tests() || tests.iter().any(|test| !test.unknown.is_empty()) {
        return None;
    }
    let holds = |roll: f64| meeting.can_hold(&Vec::from_iter(tests.iter().map(|test| test.passes(roll))));
    let samples = range.samples(tests.iter().flat_map(|test| test.edges()));
    let samples: Vec<_> = samples.into_iter().map(|sample| (sample, holds(sample))).collect();
    let mut runs: Vec<_> = (samples.chunk_by(|a, b| a.1 == b.1))
        .map(|run| (run[0].1, Extent { low: run[0].0, high: run[run.len() - 1].0 }))
        .collect();
    runs.first_mut()?.1.low = range.low;
    runs.last_mut()?.1.high = range.high;
    [(true, "in"), (false, "not in")].into_iter().find_map(|(wanted, operator)| {
        let runs: Vec<_> = runs.iter().filter(|&&(holds, _)| holds == wanted).map(|&(_, run)| run).collect();
        let size: f64 = runs.iter().map(|run| run.high - run.low + 1.0).sum();
        let values = match runs[..] {
            [Extent { low, high }] if size.is_finite() => format!("{low}..{high}"),
            _ if size <= MOST_LISTED => {
                format!("{:?}", Vec::from_iter(runs.iter().flat_map(|run| run.low as i64..=run.high as i64)))
            }
            _ => return None,
        };
        Some(format!("{} {operator} {values}", roll.span.text()))
    })
}

fn one_roll(meeting: &Meeting) -> String {
    let (dice, roll) = (bare(meeting.tests[0].roll), unused("roll", meeting.expr));
    let function = name_after("one", dice);
    let definition = define(&format!("{function}({roll})"), &rewritten(meeting, |_| roll.clone()));
    format!("for one roll, put {definition} under [define], and write `{function}({dice})`")
}

fn separate_rolls(meeting: &Meeting) -> String {
    let mut functions = indexmap::IndexMap::<_, (String, &str)>::new();
    for test in &meeting.tests {
        let (dice, place) = (bare(test.roll), functions.len());
        let mut name = name_after("new", dice);
        if functions.values().any(|(other, _)| *other == format!("{name}()")) {
            name += &format!("_{}", place + 1);
        }
        functions.entry(describe(test.roll)).or_insert((format!("{name}()"), dice));
    }
    let definitions: Vec<_> = functions.values().map(|(call, dice)| define(call, dice)).collect();
    let calls = rewritten(meeting, |test| functions[&describe(test.roll)].0.clone());
    format!("for separate rolls, put {} under [define], and write `{calls}`", definitions.join(" and "))
}

/// Passes the dice to a function that asks each count of them.
fn one_pool(meeting: &Meeting) -> String {
    let (dice, roll) = (answers::counts(&meeting.tests)[0], unused("roll", meeting.expr));
    let is_on_its_faces = dice.min.is_none() && matches!(dice.explode, None | Some((Explosion::Extra, _)));
    let sides =
        if let Faces::Numbered(sides) = &dice.faces { literal(sides).filter(|_| is_on_its_faces) } else { None };
    let count = |test: &DiceTest| {
        let Some(condition) = test.counted().and_then(|dice| dice.successes.as_ref()) else { return roll.clone() };
        match (condition, sides.zip(literal(condition.face())).filter(|&(sides, face)| (1..=sides).contains(&face))) {
            (FaceTest::Equal(face), _) => format!("count({roll}, {})", bare(face)),
            (FaceTest::AtLeast(_), Some((sides, face))) => format!("count({roll}, {face}..{sides})"),
            (FaceTest::AtMost(_), Some((_, face))) => format!("count({roll}, 1..{face})"),
            _ => format!("each({roll}, die {} {})", condition.sign(), condition.face().span.text()),
        }
    };
    let written = bare(meeting.tests[0].roll);
    let pool = &written[..written.to_ascii_lowercase().rfind("cs").unwrap_or(written.len())];
    let definition = define(&format!("one_pool({roll})"), &rewritten(meeting, count));
    format!("for one pool, put {definition} under [define], and write `one_pool({pool})`")
}

/// The text of the decision, with each test's dice replaced.
fn rewritten(meeting: &Meeting, replacement: impl Fn(&DiceTest) -> String) -> String {
    let spaced = |test: &DiceTest| {
        let (source, dice) = (test.roll.span.source().text(), test.roll.span.bytes());
        // `2d6x10` multiplies, but `rollx10` would be a name.
        let before = if source[..dice.start].ends_with(continues_name) { " " } else { "" };
        let after = if source[dice.end..].starts_with(continues_name) { " " } else { "" };
        format!("{before}{}{after}", replacement(test))
    };
    let text = meeting.expr.span.rewritten(meeting.tests.iter().map(|&test| (&test.roll.span, spaced(test))));
    if text.contains(['#', '\\']) { text } else { text.lines().map(str::trim).collect::<Vec<_>>().join(" ") }
}

/// A function's name that is unlikely to replace one of a rules file's, such as `one_2d6`.
fn name_after(prefix: &str, dice: &str) -> String {
    let letters: String = dice.chars().filter(char::is_ascii_alphanumeric).take(12).collect();
    format!("{prefix}_{letters}")
}

/// `name`, lengthened until it hides nothing in `expr`.
fn unused(name: &str, expr: &Expr) -> String {
    let mut name = name.to_owned();
    while expr.parts().any(|part| part.name() == Some(&name)) {
        name.insert_str(0, "my_");
    }
    name
}
