//! Advice that spells out, with the writer's own dice, what the modifiers cannot say.
//!
//! It defines functions, never names, so that it gives the same answer wherever it is written.

use super::{Dice, Explosion, Expr, ExprKind, FaceTest, Faces, Keep, Reroll};

/// The most faces that advice writes out one by one.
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

/// All the dice, with the modifiers that apply to each alone.
fn all_dice(dice: &Dice) -> String {
    format!("{}{}", dice.count.span.text(), one_die(dice))
}

/// `condition` is like `6` or `>=5`, or is empty for the dice's own. `is_whole_roll` unless more modifiers follow.
pub(super) fn explode_once(dice: &Dice, condition: &str, is_whole_roll: bool) -> String {
    let own = dice.explode.as_ref().and_then(|(_, test)| test.as_ref()).map(FaceTest::notation);
    let condition = Some(condition.to_owned()).filter(|text| !text.is_empty()).or(own).unwrap_or_default();
    let first = all_dice(&Dice { explode: None, ..dice.clone() });
    let written = match &dice.explode {
        _ if !is_whole_roll || !are_summed(dice) => format!("`!o{condition}` in its place"),
        Some((Explosion::Penetrate, _)) => format!("`{}`", exploding_each(dice, &first, &(plain_die(dice) + " - 1"))),
        _ => format!("`{first}!o{condition}`"),
    };
    format!("to explode only once, write {written}")
}

/// How to explode at most `limit` times, if that is short to write.
pub(super) fn explode_at_most(dice: &Dice, limit: usize) -> Option<String> {
    ((2..=5).contains(&limit) && are_summed(dice)).then_some(())?;
    let less = if matches!(dice.explode, Some((Explosion::Penetrate, _))) { " - 1" } else { "" };
    let die = plain_die(dice);
    let extra = (1..limit).fold(format!("{die}{less}"), |extra, _| exploding_each(dice, &die, &extra) + less);
    let all = exploding_each(dice, &all_dice(&Dice { explode: None, ..dice.clone() }), &extra);
    Some(format!("to explode at most {limit} times, write `{all}`"))
}

/// `pool` with `extra` added to each die on which the `dice` explode.
fn exploding_each(dice: &Dice, pool: &str, extra: &str) -> String {
    let test = match (dice.explode.as_ref().and_then(|(_, test)| test.as_ref()), &dice.faces) {
        (Some(test), _) => format!("{} {}", test.sign(), test.face().span.text()),
        (None, Faces::Numbered(sides)) => {
            format!("== {}", literal(sides).map_or_else(|| sides.span.text().into(), |sides| sides.to_string()))
        }
        (None, Faces::Listed(faces)) => format!("== {}", faces.iter().max().unwrap_or(&0)),
    };
    format!("each({pool}, if die {test} then die + {extra} else die)")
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
            let then = if is_whole_roll { "" } else { ", which `highest`, `lowest` and `count` can then be asked of" };
            format!("{purpose}, write `each({count}{die}, if die in {gone:?} then {die} else die)`{then}")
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

/// How to sum what is left after each of `keeps` in turn, with any explosion added into its own die.
pub(super) fn keep_in_turn(dice: &Dice, keeps: &[(Keep, Expr)]) -> Option<String> {
    dice.successes.is_none().then_some(())?;
    let all = match dice.explode {
        None | Some((Explosion::Compound, _)) => all_dice(dice),
        _ => format!("times({}, {})", bare(&dice.count), one_die(dice)),
    };
    let step = |(pool, size): (String, Option<i64>), (keep, number): &(Keep, Expr)| {
        let function = if matches!(keep, Keep::Highest | Keep::DropLowest) { "highest" } else { "lowest" };
        let (kept, left) = match keep {
            Keep::Highest | Keep::Lowest => (bare(number).into(), size.zip(literal(number)).map(|(a, b)| a.min(b))),
            _ => size?.checked_sub(literal(number)?).map(|left| (left.max(0).to_string(), Some(left.max(0))))?,
        };
        Some((format!("{function}({kept}, {pool})"), left))
    };
    keeps.iter().try_fold((all, literal(&dice.count)), step).map(|(pool, _)| format!("write `{pool}`"))
}

/// How to keep or drop among all the dice, each extra die being one of them.
pub(super) fn keep_among_extra_dice(dice: &Dice, (keep, number): &(Keep, Expr)) -> Option<String> {
    let (all, number) = (all_dice(dice), bare(number));
    let function = if matches!(keep, Keep::Highest | Keep::DropLowest) { "highest" } else { "lowest" };
    (dice.successes.is_none() && dice.trim.is_none()).then(|| match keep {
        Keep::Highest | Keep::Lowest => format!("write `{function}({number}, {all})`"),
        _ => {
            let definition = define("dropping(n, roll)", &format!("{function}(max(0, count(roll) - n), roll)"));
            format!("put {definition} under [define], and write `dropping({number}, {all})`")
        }
    })
}

/// How to keep dice, and only then explode those that are kept.
pub(super) fn keep_and_then_explode(dice: &Dice, keep: &(Keep, Expr)) -> Option<String> {
    matches!(dice.explode, Some((Explosion::Extra | Explosion::Compound, _))).then_some(())?;
    (dice.min.is_none() && dice.max.is_none() && dice.trim.is_none() && dice.successes.is_none()).then_some(())?;
    let letters = match keep.0 {
        Keep::Highest => "kh",
        Keep::Lowest => "kl",
        Keep::DropHighest => "dh",
        Keep::DropLowest => "dl",
    };
    let kept = format!("{}{letters}{}", all_dice(&Dice { explode: None, ..dice.clone() }), keep.1.span.text());
    Some(format!("write `{}`", exploding_each(dice, &kept, &(plain_die(dice) + &explosion(dice)))))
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
