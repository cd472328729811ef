//! Advice that spells out, with the writer's own dice, what the modifiers cannot say.
//!
//! It defines functions, never names, so that it gives the same answer wherever it is written.

use super::{Dice, Explosion, Expr, ExprKind, FaceTest, Faces, Keep, Reroll};

/// The most dice, and the most faces, that advice writes out one by one.
const MOST_DICE: i64 = 12;
const MOST_FACES: i64 = 100;

pub(super) fn literal(expr: &Expr) -> Option<i64> {
    match expr.kind {
        ExprKind::Number(number) if number.is_integer() => Some(number.to_integer()),
        _ => None,
    }
}

/// Its text without brackets around the whole. A count that was left out is 1.
pub(super) fn bare(expr: &Expr) -> &str {
    let text = expr.span.text();
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let depth = |depth: usize, c| if c == ')' { depth.checked_sub(1) } else { Some(depth + usize::from(c == '(')) };
    match inner.filter(|inner| inner.chars().try_fold(0, depth).is_some()) {
        None if text.is_empty() => "1",
        inner => inner.unwrap_or(text).trim(),
    }
}

/// A line for `[define]`, in backticks.
pub(super) fn define(key: &str, value: &str) -> String {
    let quotes = if value.contains(['\n', '"']) { "\"\"\"" } else { "\"" };
    format!("`\"{key}\" = {quotes}{value}{quotes}`")
}

fn listed(faces: impl IntoIterator<Item = i64>) -> String {
    format!("d{{{}}}", faces.into_iter().map(|face| face.to_string()).collect::<Vec<_>>().join(","))
}

impl FaceTest {
    /// The operator that compares a face as this does.
    pub(super) fn sign(&self) -> &'static str {
        match self {
            Self::Equal(_) => "==",
            Self::AtMost(_) => "<=",
            Self::AtLeast(_) => ">=",
        }
    }

    fn notation(&self) -> String {
        format!("{}{}", self.sign().trim_start_matches("=="), self.face().span.text())
    }

    /// Whether `face` meets it, if its own face is a plain number.
    pub(super) fn is_met_by(&self, face: i64) -> Option<bool> {
        let own = literal(self.face())?;
        Some(match self {
            Self::Equal(_) => face == own,
            Self::AtMost(_) => face <= own,
            Self::AtLeast(_) => face >= own,
        })
    }
}

/// One of the dice, with no modifiers.
fn plain_die(dice: &Dice) -> String {
    match &dice.faces {
        Faces::Numbered(sides) => format!("d{}", sides.span.text()),
        Faces::Listed(faces) => listed(faces.iter().copied()),
    }
}

fn explosion(dice: &Dice) -> String {
    let Some((explosion, test)) = &dice.explode else { return String::new() };
    let marks = match explosion {
        Explosion::Extra => "!",
        Explosion::Compound => "!!",
        Explosion::Penetrate => "!p",
        Explosion::Once => "!o",
    };
    format!("{marks}{}", test.as_ref().map(FaceTest::notation).unwrap_or_default())
}

/// One of the dice, with the modifiers that apply to it alone.
pub(super) fn one_die(dice: &Dice) -> String {
    let reroll = dice
        .reroll
        .iter()
        .map(|(reroll, test)| format!("{}{}", if *reroll == Reroll::Once { "ro" } else { "rr" }, test.notation()));
    let bounds = [("min", &dice.min), ("max", &dice.max)].into_iter();
    let bounds = bounds.filter_map(|(name, face)| Some(format!("{name}{}", face.as_ref()?.span.text())));
    [plain_die(dice)].into_iter().chain(reroll).chain([explosion(dice)]).chain(bounds).collect()
}

/// Each face, if they are known and few.
fn faces(dice: &Dice) -> Option<Vec<i64>> {
    match &dice.faces {
        Faces::Numbered(sides) => {
            literal(sides).filter(|&sides| sides <= MOST_FACES).map(|sides| (1..=sides).collect())
        }
        Faces::Listed(faces) => Some(faces.clone()),
    }
}

/// Whether nothing is done to the dice after they are rerolled and exploded.
fn are_summed(dice: &Dice) -> bool {
    dice.min.is_none() && dice.max.is_none() && dice.keep.is_none() && dice.successes.is_none()
}

/// Says to define `function(face)`, and to call it on `die` once for each of the dice.
fn for_each_die(dice: &Dice, (function, body): (&str, &str), die: &str, is_whole_roll: bool) -> String {
    let (definition, call) = (define(&format!("{function}(face)"), body), format!("{function}({die})"));
    match bare(&dice.count) {
        _ if !is_whole_roll || !are_summed(dice) => {
            format!("put {definition} under [define]; each die is then `{call}`")
        }
        "1" => format!("put {definition} under [define], and write `{call}`"),
        count => format!("put {definition} under [define], and write `times({count}, {call})`"),
    }
}

/// `condition` is like `6` or `>=5`, or is empty for the dice's own. `is_whole_roll` unless more modifiers follow.
pub(super) fn explode_once(dice: &Dice, condition: &str, is_whole_roll: bool) -> String {
    let own = dice.explode.as_ref().and_then(|(_, test)| test.as_ref()).map(FaceTest::notation);
    let highest = || match &dice.faces {
        Faces::Numbered(sides) => literal(sides).map_or_else(|| sides.span.text().into(), |sides| sides.to_string()),
        Faces::Listed(faces) => faces.iter().max().unwrap_or(&0).to_string(),
    };
    let condition = Some(condition.to_owned()).filter(|text| !text.is_empty()).or(own).unwrap_or_else(highest);
    let face = condition.trim_start_matches(['<', '>', '=', '≤', '≥']);
    let sign = Some(&condition[..condition.len() - face.len()]).filter(|&sign| !["", "="].contains(&sign));
    let less = if matches!(dice.explode, Some((Explosion::Penetrate, _))) { " - 1" } else { "" };
    let body = format!("if face {} {face} then face + {}{less} else face", sign.unwrap_or("=="), plain_die(dice));
    let first = one_die(&Dice { explode: None, min: None, max: None, ..dice.clone() });
    format!("to explode only once, {}", for_each_die(dice, ("explode_once", &body), &first, is_whole_roll))
}

/// How to reroll the faces that are `rerolled`, once or until they are gone.
pub(super) fn reroll_several(
    dice: &Dice,
    reroll: Reroll,
    rerolled: &dyn Fn(i64) -> bool,
    is_whole_roll: bool,
) -> Option<String> {
    (are_summed(dice) && dice.explode.is_none()).then_some(())?;
    let (gone, kept): (Vec<_>, Vec<_>) = faces(dice)?.into_iter().partition(|&face| rerolled(face));
    let ends = |faces: &[i64]| faces.iter().min().copied().zip(faces.iter().max().copied());
    let ((least_gone, most_gone), (least_kept, most_kept)) = (ends(&gone)?, ends(&kept)?);
    let (count, die) = (dice.count.span.text(), plain_die(dice));
    let (purpose, letters) = match reroll {
        Reroll::Once => ("to reroll those faces once", "ro"),
        Reroll::Repeatedly => ("to reroll until those faces are gone", "rr"),
    };
    Some(match reroll {
        _ if most_gone < least_kept => format!("{purpose}, write `{count}{die}{letters}<={most_gone}`"),
        _ if least_gone > most_kept => format!("{purpose}, write `{count}{die}{letters}>={least_gone}`"),
        Reroll::Repeatedly => format!("{purpose}, write `{count}{}`", listed(kept)),
        Reroll::Once => {
            let body = format!("if face in {gone:?} then {die} else face");
            format!("{purpose}, {}", for_each_die(dice, ("reroll_once", &body), &die, is_whole_roll))
        }
    })
}

/// Dice whose faces are as likely as after the reroll, so that it applies to an explosion's extra dice too.
pub(super) fn with_reroll_in_faces(dice: &Dice) -> Option<String> {
    let ((reroll, test), all) = (dice.reroll.as_ref()?, faces(dice)?);
    let mut weighted = Vec::new();
    for &face in &all {
        match (test.is_met_by(face)?, reroll) {
            (true, Reroll::Repeatedly) => {}
            (false, Reroll::Repeatedly) => weighted.push(face),
            (true, Reroll::Once) => weighted.extend(&all),
            (false, Reroll::Once) => weighted.extend(all.iter().map(|_| face)),
        }
        (weighted.len() as i64 <= MOST_FACES).then_some(())?;
    }
    weighted.sort_unstable();
    (weighted.last() == all.iter().max() && are_summed(dice))
        .then(|| format!("{}{}{}", dice.count.span.text(), listed(weighted), explosion(dice)))
}

/// A die with a face of 1 for each success and -1 for each failure.
pub(super) fn successes_less_failures(dice: &Dice, least_success: i64, most_failure: i64) -> Option<String> {
    let score = |face| i64::from(face >= least_success) - i64::from(face <= most_failure);
    let is_plain = are_summed(dice) && dice.reroll.is_none() && dice.explode.is_none();
    is_plain.then_some(format!("{}{}", dice.count.span.text(), listed(faces(dice)?.into_iter().map(score))))
}

/// How to sum what is left of dice written out one by one, after each of `keeps` in turn.
pub(super) fn keep_among_single_dice(dice: &Dice, keeps: &[(Keep, Expr)]) -> Option<String> {
    let count = literal(&dice.count).filter(|count| (2..=MOST_DICE).contains(count) && dice.successes.is_none())?;
    // Places from the top.
    let (mut first, mut last) = (1, count);
    for (keep, number) in keeps {
        let number = literal(number)?.clamp(0, count);
        match keep {
            Keep::Highest => last = last.min(first + number - 1),
            Keep::Lowest => first = first.max(last - number + 1),
            Keep::DropHighest => first += number,
            Keep::DropLowest => last -= number,
        }
    }
    let all = vec![one_die(dice); count as usize].join(", ");
    Some(match first {
        _ if first > last => return None,
        1 if last == 1 => format!("write `max({all})`"),
        _ if first == count => format!("write `min({all})`"),
        _ if first == last => format!("write `nth_highest({first}, {all})`"),
        _ => {
            let names = Vec::from_iter("abceghijkmnp".chars().take(count as usize).map(String::from)).join(", ");
            let places: Vec<_> = (first..=last).map(|place| format!("nth_highest({place}, {names})")).collect();
            let definition = define(&format!("kept_dice({names})"), &places.join(" + "));
            format!("put {definition} under [define], and write `kept_dice({all})`")
        }
    })
}

/// How to keep the highest dice, and only then explode those of them that show their highest face.
pub(super) fn keep_and_then_explode(dice: &Dice) -> Option<String> {
    let (Faces::Numbered(sides), Some((Explosion::Extra | Explosion::Compound, None))) = (&dice.faces, &dice.explode)
    else {
        return None;
    };
    // The advice has a die of one side fewer, and `d66` and `d666` are refused.
    let (count, sides) =
        (literal(&dice.count)?, literal(sides).filter(|&sides| sides > 1 && ![67, 667].contains(&sides))?);
    let kept = match dice.keep.as_ref()? {
        (Keep::Highest, kept) => literal(kept)?.min(count),
        (Keep::DropLowest, dropped) => (count - literal(dropped)?).max(0),
        _ => return None,
    };
    (dice.reroll.is_none() && are_summed(&Dice { keep: None, ..dice.clone() })).then(|| {
        let body = format!("{sides} * top + (top)d{sides}! + ({count} - top)d{}kh({kept} - top)", sides - 1);
        let definition = define("kept_first(top)", &body);
        format!("put {definition} under [define], and write `kept_first(min({kept}, {count}d{sides}cs{sides}))`")
    })
}

/// How to roll `roll` again, and add, whenever all of it comes to its highest.
pub(super) fn explode_total(roll: &str) -> String {
    format!(
        "to roll again when the total is its highest, measure `sum` at the end of a [repeat]:\n\
         [state]\nsum = 0\nagain = true\n\
         [define]\nthrown = \"{roll}\"\n\
         [effects.add]\non = \"step\"\nset.sum = \"sum + thrown\"\nset.again = \"thrown == max_roll({roll})\"\n\
         [repeat]\nuntil = \"not again\""
    )
}
