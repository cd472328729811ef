//! Saying in plain words how an expression was read.

use super::{
    Arithmetic, BuiltinFunction, Comparison, Dice, Explosion, Expr, ExprKind, FaceTest, Faces, Keep, MeasureExpr,
    Reroll, Statistic,
};
use crate::diagnostic::series;

/// A phrase such as "4 dice with 6 sides, dropping the lowest 1". Brackets show whatever order is not left to right.
pub fn describe(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Number(number) if number.is_integer() => number.to_string(),
        ExprKind::Dice(dice) => pool(dice),
        ExprKind::Negate(operand) => format!("minus {}", part(operand)),
        ExprKind::Not(operand) => format!("not {}", part(operand)),
        ExprKind::Arithmetic(..) => calculation(expr),
        ExprKind::Compare(comparison, left, right) => {
            format!("{} {} {}", compared(left), verb(*comparison), compared(right))
        }
        ExprKind::And(left, right) => format!("{} and {}", part(left), part(right)),
        ExprKind::Or(left, right) => format!("{} or {}", part(left), part(right)),
        ExprKind::InList(value, items) => format!("{} is {}", compared(value), series(items.iter().map(part), "or")),
        ExprKind::InRange(value, low, high) => {
            let (value, from, to) = (compared(value), part(&low.limit), part(&high.limit));
            match (low.comparison, high.comparison) {
                (Comparison::AtLeast, Comparison::AtMost) => format!("{value} is from {from} to {to}"),
                (above, below) => format!("{value} {} {from} and {} {to}", verb(above), verb(below)),
            }
        }
        ExprKind::If(condition, one, other) => {
            format!("if {}, then {}, and otherwise {}", describe(condition), part(one), describe(other))
        }
        ExprKind::Call(name, arguments) => BuiltinFunction::named(&name.text)
            .and_then(|function| call(function, arguments))
            .unwrap_or_else(|| as_written(expr)),
        ExprKind::Statistic(measure) => statistic(measure),
        _ => as_written(expr),
    }
}

fn statistic(MeasureExpr { statistic, value, given, .. }: &MeasureExpr) -> String {
    let lead = match statistic {
        Statistic::Chance => "the chance that".into(),
        Statistic::Mean => "the mean of".into(),
        Statistic::Deviation => "the deviation of".into(),
        Statistic::Quantile(share) if *share == (1, 2).into() => "the median of".into(),
        Statistic::Quantile(share) => format!("the {share} quantile of"),
        Statistic::Distribution => "the distribution of".into(),
    };
    let condition = given.as_ref().map(|given| format!(", given that {}", describe(given)));
    format!("{lead} {}{}", describe(value), condition.unwrap_or_default())
}

fn verb(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "is exactly",
        Comparison::NotEqual => "is not",
        Comparison::Less => "is less than",
        Comparison::AtMost => "is at most",
        Comparison::Greater => "is more than",
        Comparison::AtLeast => "is at least",
    }
}

fn as_written(expr: &Expr) -> String {
    expr.span.text().into()
}

/// A description that can stand within another.
fn part(expr: &Expr) -> String {
    let is_simple = match &expr.kind {
        ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Word(_) | ExprKind::Name(_) => true,
        ExprKind::Negate(operand) => matches!(operand.kind, ExprKind::Number(_)),
        ExprKind::Dice(dice) => modifiers(dice).is_empty(),
        _ => false,
    };
    if is_simple { describe(expr) } else { format!("({})", describe(expr)) }
}

fn compared(expr: &Expr) -> String {
    if matches!(expr.kind, ExprKind::Arithmetic(..)) { describe(expr) } else { part(expr) }
}

/// A run of sums, or of products.
fn calculation(mut expr: &Expr) -> String {
    let adds = |expr: &Expr| matches!(expr.kind, ExprKind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, ..));
    let (is_sum, mut steps) = (adds(expr), Vec::new());
    while let ExprKind::Arithmetic(arithmetic, left, right) = &expr.kind
        && adds(expr) == is_sum
    {
        let right = part(right);
        steps.push(match arithmetic {
            Arithmetic::Add => format!("plus {right}"),
            Arithmetic::Subtract => format!("minus {right}"),
            Arithmetic::Multiply => format!("times {right}"),
            Arithmetic::Divide => format!("divided by {right}"),
            Arithmetic::FloorDivide => format!("divided by {right} and rounded down"),
            Arithmetic::Remainder => format!("divided by {right}, keeping the remainder"),
        });
        expr = left;
    }
    steps.push(part(expr));
    steps.reverse();
    steps.join(" ")
}

fn call(function: BuiltinFunction, arguments: &[Expr]) -> Option<String> {
    let faces = arguments.get(1).and_then(counted_faces);
    let arguments: Vec<_> = arguments.iter().map(part).collect();
    let among = |values: &[String]| series(values.iter().cloned(), "and");
    Some(match (function, &arguments[..]) {
        (BuiltinFunction::Min, [roll]) => format!("the lowest die of {roll}"),
        (BuiltinFunction::Max, [roll]) => format!("the highest die of {roll}"),
        (BuiltinFunction::Min, values) => format!("the lowest of {}", among(values)),
        (BuiltinFunction::Max, values) => format!("the highest of {}", among(values)),
        (BuiltinFunction::NthHighest, [place, values @ ..]) => {
            format!("number {place} from the top among {}", among(values))
        }
        (BuiltinFunction::Count, [roll]) => format!("the number of dice in {roll}"),
        (BuiltinFunction::Count, [roll, face]) => format!("how many of {roll} show {}", faces.as_ref().unwrap_or(face)),
        (BuiltinFunction::Highest, [kept, roll]) => format!("the highest {kept} of {roll}"),
        (BuiltinFunction::Lowest, [kept, roll]) => format!("the lowest {kept} of {roll}"),
        (BuiltinFunction::Pool, rolls) => format!("{} together", among(rolls)),
        (BuiltinFunction::Each, [roll, value]) => format!("{roll} with each die replaced by {value}"),
        (BuiltinFunction::Sets, [roll]) => format!("the sizes of the matching sets in {roll}"),
        (BuiltinFunction::Straight, [roll]) => format!("the length of the longest run in {roll}"),
        (BuiltinFunction::Without, [roll, gone]) => format!("{roll}, less an equal die for each of {gone}"),
        (BuiltinFunction::Beats, [one, other]) => format!("the pairs, from the top, in which {one} beats {other}"),
        (BuiltinFunction::Abs, [value]) => format!("{value} without its sign"),
        (BuiltinFunction::Floor, [value]) => format!("{value} rounded down"),
        (BuiltinFunction::Ceil, [value]) => format!("{value} rounded up"),
        (BuiltinFunction::Round, [value]) => format!("{value} rounded, with halves going up"),
        (BuiltinFunction::Clamp, [value, low, high]) => format!("{value} kept between {low} and {high}"),
        (BuiltinFunction::OneIn, [odds]) => format!("a 1 in {odds} chance comes up"),
        (BuiltinFunction::Percent, [percent]) => format!("a {percent}% chance comes up"),
        (BuiltinFunction::Times, [count, value]) => format!("the total of {value} rolled {count} times"),
        (BuiltinFunction::MaxRoll, [value]) => format!("{value} with each die on its highest face"),
        _ => return None,
    })
}

/// The range or list in `count(r, 5..6)`.
fn counted_faces(test: &Expr) -> Option<String> {
    match &test.kind {
        ExprKind::InList(value, items) if matches!(value.kind, ExprKind::Counted) => {
            Some(series(items.iter().map(part), "or"))
        }
        ExprKind::InRange(value, low, high) if matches!(value.kind, ExprKind::Counted) => {
            Some(format!("{} to {}", part(&low.limit), part(&high.limit)))
        }
        _ => None,
    }
}

fn pool(dice: &Dice) -> String {
    let count = part(&dice.count);
    let noun = if count == "1" { "die" } else { "dice" };
    let kind = match &dice.faces {
        Faces::Numbered(sides) => format!("{noun} with {} sides", part(sides)),
        Faces::Listed(faces) => format!("{noun} with the faces {}", series(faces.iter().map(i64::to_string), "and")),
    };
    let modifiers = modifiers(dice).into_iter().map(|(words, number, rest)| {
        format!(", {words}{}{rest}", number.map(|number| format!(" {}", part(number))).unwrap_or_default())
    });
    format!("{count} {kind}{}", modifiers.collect::<String>())
}

/// Each modifier as the words before its number, the number, and the words after.
fn modifiers(dice: &Dice) -> Vec<(&'static str, Option<&Expr>, String)> {
    fn tested<'a>(words: &'static str, test: &'a FaceTest, rest: &str) -> (&'static str, Option<&'a Expr>, String) {
        let beyond = match test {
            FaceTest::Equal(_) => "",
            FaceTest::AtMost(_) => " or less",
            FaceTest::AtLeast(_) => " or more",
        };
        (words, Some(test.face()), format!("{beyond}{rest}"))
    }
    let reroll = dice.reroll.as_ref().map(|(reroll, test)| match reroll {
        Reroll::Once => tested("rerolling once on", test, ""),
        Reroll::Repeatedly => tested("rerolling for as long as it shows", test, ""),
    });
    let explode = dice.explode.as_ref().map(|(explosion, test)| {
        let how = match explosion {
            Explosion::Extra => " into extra dice, without limit",
            Explosion::Once => " into one extra die",
            Explosion::Compound => " into the same die, without limit",
            Explosion::Penetrate => " into extra dice that count 1 less, without limit",
        };
        test.as_ref()
            .map_or(("exploding on the highest face", None, how.into()), |test| tested("exploding on", test, how))
    });
    let keep = dice.keep.iter().chain(&dice.trim).map(|(keep, count)| match keep {
        Keep::Highest => ("keeping the highest", count),
        Keep::Lowest => ("keeping the lowest", count),
        Keep::DropHighest => ("dropping the highest", count),
        Keep::DropLowest => ("dropping the lowest", count),
    });
    let min = dice.min.as_ref().map(|face| ("each counting as at least", face));
    let max = dice.max.as_ref().map(|face| ("each counting as at most", face));
    let plain =
        [min, max].into_iter().flatten().chain(keep).map(|(words, number)| (words, Some(number), String::new()));
    let successes = dice.successes.as_ref().map(|test| tested("counting those that show", test, ""));
    reroll.into_iter().chain(explode).chain(plain).chain(successes).collect()
}
