//! AnyDice: `output`, `loop`, `@`, and the functions of its library.

use super::{Advice, bracketed, plain_dice, split};
use crate::syntax::characters::{continues_name, leading, starts_with_digit};

/// The first words of the functions in AnyDice's library.
const FUNCTIONS: [&str; 9] =
    ["highest", "lowest", "middle", "count", "explode", "absolute", "maximum", "sort", "reverse"];

const IN_GENERAL: &str = "`[highest 3 of 4d6]` is `highest(3, 4d6)`, `2@4d6` is `nth_highest(2, 4d6)`, \
    `[count {5, 6} in 5d6]` is `count(5d6, 5..6)`, and there is no `output`";
const FOR_A_VARIABLE: &str = "for a variable such as `A: 3d6`, put `\"A()\" = \"3d6\"` under [define] and write `A()`, \
    which rolls at each mention as AnyDice does";
const FOR_A_FUNCTION: &str = "a function is a line under [define], such as `\"sixes(r)\" = \"count(r, 6)\"`; \
    a parameter keeps its dice, and needs no `:s` or `:n`";

pub(super) fn advice(text: &str) -> Option<Advice> {
    let calls = |(at, _): (usize, &str)| {
        let inside = text[at + 1..].trim_start();
        let word = leading(inside, continues_name);
        FUNCTIONS.contains(&word)
            && inside[word.len()..].starts_with([' ', '{'])
            && !inside[word.len()..].trim_start().starts_with(['+', '*', '/', ']'])
    };
    let selects = |(at, _): (usize, &str)| text[..at].trim_end().ends_with(|c: char| c.is_ascii_digit() || c == '}');
    let variable = leading(text, |c| c.is_ascii_uppercase() || c == '_');
    let has_variable = !variable.is_empty() && text[variable.len()..].trim_start().starts_with(':');
    let is_anydice = has_variable
        || ["output ", "loop ", "function:", "set \""].iter().any(|start| text.starts_with(start))
        || text.match_indices('[').any(calls)
        || text.contains('[') && text.contains(" contains ")
        || text.match_indices('@').any(selects);
    is_anydice.then(|| {
        let mut translator = Translator::default();
        let fixes = translator.program(text).unwrap_or_else(|| {
            let hints =
                [(has_variable, FOR_A_VARIABLE), (text.contains("function:"), FOR_A_FUNCTION), (true, IN_GENERAL)];
            hints.into_iter().filter(|&(applies, _)| applies).map(|(_, hint)| hint.into()).collect()
        });
        Advice { cause: "this is AnyDice's notation", fixes, notes: translator.notes }
    })
}

#[derive(Default)]
struct Translator {
    notes: Vec<&'static str>,
}

impl Translator {
    fn note(&mut self, note: &'static str) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// What to write for each `output`, and for the loops around them.
    fn program(&mut self, text: &str) -> Option<Vec<String>> {
        if let Some(rest) = text.strip_prefix("loop ") {
            let (name, rest) = rest.split_once("over")?;
            let (values, rest) = bracketed(rest.trim())?;
            let (body, "") = bracketed(rest.trim())? else { return None };
            let values: Vec<_> = split(values, ",").iter().map(|value| format!("\"{value}\"")).collect();
            let axis = format!("for the loop, put `{} = [{}]` under [vary]", name.trim(), values.join(", "));
            return Some([axis].into_iter().chain(self.program(body.trim())?).collect());
        }
        let outputs = split(text, "output ").into_iter().filter(|output| !output.is_empty());
        outputs.map(|output| Some(format!("write `{}`", self.expression(split(output, " named ")[0])?))).collect()
    }

    fn expression(&mut self, text: &str) -> Option<String> {
        // These bind equally in AnyDice.
        (split(text, "&").len() == 1 || split(text, "|").len() == 1).then_some(())?;
        let (mut rest, mut pieces) = (text.trim(), Vec::<String>::new());
        while !rest.is_empty() {
            let signs = ["<=", ">=", "!=", "==", "<", ">", "=", "&", "|", "+", "-", "*", "//", "/", ","];
            let sign = signs.into_iter().find(|sign| rest.starts_with(sign));
            let (piece, later) = match sign {
                Some("/") => {
                    self.note("below zero, AnyDice's `/` rounds towards zero, while `//` rounds down");
                    ("//".into(), &rest[1..])
                }
                Some("=") => ("==".into(), &rest[1..]),
                Some("&") => ("and".into(), &rest[1..]),
                Some("|") => ("or".into(), &rest[1..]),
                Some(sign) => (sign.into(), &rest[sign.len()..]),
                None => self.term(rest)?,
            };
            pieces.push(piece);
            rest = later.trim_start();
        }
        Some(pieces.join(" ").replace(" ,", ",")).filter(|text| !text.is_empty())
    }

    /// Dice, a selection with `@`, or any other value; and what follows it.
    fn term<'a>(&mut self, text: &'a str) -> Option<(String, &'a str)> {
        let (mut value, mut rest) = if starts_sides(text) { (String::new(), text) } else { self.value(text)? };
        if let Some(dice) = rest.trim_start().strip_prefix('@') {
            let (dice, rest) = self.term(dice.trim_start())?;
            return Some((selection(&value, &dice)?, rest));
        }
        while starts_sides(rest.trim_start()) {
            let (sides, later) = self.value(&rest.trim_start()[1..])?;
            (value, rest) = (dice(&value, &sides), later);
        }
        (!value.starts_with('{')).then_some((value, rest))
    }

    fn value<'a>(&mut self, text: &'a str) -> Option<(String, &'a str)> {
        let word = match text.chars().next()? {
            '(' => {
                return bracketed(text)
                    .and_then(|(inside, rest)| Some((format!("({})", self.expression(inside)?), rest)));
            }
            '[' => return bracketed(text).and_then(|(inside, rest)| Some((self.call(inside.trim())?, rest))),
            '{' => {
                return bracketed(text).and_then(|(inside, rest)| Some((format!("{{{}}}", sequence(inside)?), rest)));
            }
            '0'..='9' => leading(text, |c| c.is_ascii_digit()),
            'A'..='Z' => leading(text, |c| c.is_ascii_uppercase() || c == '_'),
            _ => leading(text, continues_name),
        };
        match &text[word.len()..] {
            _ if word.is_empty() => None,
            // A call of this language's own, such as the `mean(...)` around it all.
            rest if rest.starts_with('(') => self.value(rest).map(|(inside, rest)| (format!("{word}{inside}"), rest)),
            // Dice that have modifiers, which AnyDice does not know.
            rest if rest.starts_with(continues_name) && !starts_sides(rest) => None,
            rest => Some((word.into(), rest)),
        }
    }

    /// What is inside square brackets.
    fn call(&mut self, text: &str) -> Option<String> {
        if let [dice, face] = split(text, " contains ")[..] {
            return Some(format!("(count({}, {}) > 0)", self.pool(dice)?, self.expression(face)?));
        }
        let function = leading(text, continues_name);
        let rest = text[function.len()..].trim_start();
        Some(match (function, rest.strip_prefix("of "), &split(rest, " of ")[..]) {
            ("highest" | "lowest", Some(both), _) => {
                let [one, other] = split(both, " and ")[..] else { return None };
                let function = if function == "highest" { "max" } else { "min" };
                format!("{function}({}, {})", self.expression(one)?, self.expression(other)?)
            }
            ("highest" | "lowest", None, [kept, dice]) => {
                format!("{function}({}, {})", self.expression(kept)?, self.pool(dice)?)
            }
            ("middle", None, [kept, dice]) => {
                let (dice, kept) = (self.pool(dice)?, kept.parse::<u32>().ok()?);
                let dropped = u32::try_from(plain_dice(&dice)?.0).ok()?.checked_sub(kept)?;
                format!("{dice}dh{}dl{}", dropped / 2, dropped - dropped / 2)
            }
            ("count", ..) => {
                let [faces, dice] = split(rest, " in ")[..] else { return None };
                let faces = match faces.strip_prefix('{').and_then(|faces| faces.strip_suffix('}')) {
                    Some(range) if range.contains("..") && !range.contains([',', ':']) => range.trim().into(),
                    Some(listed) => format!("{:?}", distinct(numbers(listed)?)?),
                    None => self.expression(faces)?,
                };
                format!("count({}, {faces})", self.pool(dice)?)
            }
            ("explode", ..) => {
                let dice = self.expression(rest)?;
                self.note("AnyDice stops an explosion after two extra dice unless told otherwise; here it never stops");
                if plain_dice(&dice)?.0 != 1 {
                    self.note(
                        "AnyDice explodes the total of several dice, when all are at their highest; `!` explodes each",
                    );
                    return None;
                }
                format!("{dice}!!")
            }
            ("absolute", ..) => format!("abs({})", self.expression(rest)?),
            ("maximum", Some(dice), _) => {
                format!("max_roll({})", self.expression(dice).filter(|it| plain_dice(it).is_some())?)
            }
            ("sort", ..) => self.pool(rest)?,
            _ => return None,
        })
    }

    /// AnyDice takes anything but dice for one die, or for a number's digits.
    fn pool(&mut self, text: &str) -> Option<String> {
        self.term(text).filter(|(dice, rest)| rest.is_empty() && has_its_dice(dice)).map(|(dice, _)| dice)
    }
}

fn starts_sides(text: &str) -> bool {
    let is_variable = |rest: &str| rest.starts_with(|c: char| c.is_ascii_uppercase());
    text.strip_prefix('d')
        .is_some_and(|rest| starts_with_digit(rest) || rest.starts_with(['(', '[', '{']) || is_variable(rest))
}

/// Whether a translated term is dice in AnyDice too, where the result of a function is only their total.
fn has_its_dice(term: &str) -> bool {
    let name = leading(term, continues_name);
    let is_call = term[name.len()..].starts_with('(') && !name.ends_with('d');
    match bracketed(term) {
        Some((inside, "")) => split(inside, " ").len() == 1 && has_its_dice(inside),
        _ => name == "times" || (name.is_empty() || !is_call) && !term.contains("dh") && term.parse::<i64>().is_err(),
    }
}

/// `count` dice, each of which is `sides`: a number, a list of faces, or another roll.
fn dice(count: &str, sides: &str) -> String {
    let touching =
        |amount: &str| match amount.chars().all(|c| c.is_ascii_digit()) || matches!(bracketed(amount), Some((_, ""))) {
            true => amount.to_owned(),
            false => format!("({amount})"),
        };
    let has_dice = sides.match_indices('d').any(|(at, _)| starts_sides(&sides[at..]));
    match sides.strip_suffix("!!").and_then(plain_dice) {
        Some((_, die)) => format!("{}{die}!!", touching(count)),
        None if has_dice => {
            let roll = if let Some((inside, "")) = bracketed(sides) { inside } else { sides };
            format!("times({}, {roll})", if count.is_empty() { "1" } else { count })
        }
        None if ["66", "666"].contains(&sides) => format!("{}d({sides})", touching(count)),
        None => format!("{}d{}", touching(count), touching(sides)),
    }
}

/// `places@dice`, which counts from the highest.
fn selection(places: &str, dice: &str) -> Option<String> {
    has_its_dice(dice).then_some(())?;
    let Some(listed) = places.strip_prefix('{').and_then(|places| places.strip_suffix('}')) else {
        return Some(if places == "1" { format!("max({dice})") } else { format!("nth_highest({places}, {dice})") });
    };
    let places = distinct(numbers(listed)?)?;
    let (&first, &last) = (places.first().filter(|&&first| first > 0)?, places.last()?);
    (last - first + 1 == places.len() as i64).then_some(())?;
    Some(match first {
        1 => format!("highest({last}, {dice})"),
        _ => format!("{dice}dh{}dl{}", first - 1, (plain_dice(dice)?.0 - last).max(0)),
    })
}

/// A sequence's text as a die's faces are written here.
fn sequence(text: &str) -> Option<String> {
    let numbers = numbers(text)?;
    let is_one_range = text.contains("..") && !text.contains([',', ':']);
    Some(if is_one_range {
        text.replace(' ', "")
    } else {
        Vec::from_iter(numbers.iter().map(i64::to_string)).join(",")
    })
}

/// The numbers in `1, 3..5, 0:2`, where the last means two zeros.
fn numbers(text: &str) -> Option<Vec<i64>> {
    const MOST: usize = 200;
    let (mut numbers, number) = (Vec::new(), |text: &str| text.trim().parse::<i32>().ok().map(i64::from));
    for entry in text.split(',') {
        let (range, copies) = entry.split_once(':').unwrap_or((entry, "1"));
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        let (first, last) = (number(first)?, number(last).filter(|&last| Some(last) >= number(first))?);
        numbers.extend((0..number(copies)?).flat_map(|_| first..=last).take(MOST + 1));
    }
    (numbers.len() <= MOST).then_some(numbers)
}

/// In order, if none is there twice, which AnyDice would count twice.
fn distinct(mut numbers: Vec<i64>) -> Option<Vec<i64>> {
    numbers.sort_unstable();
    numbers.is_sorted_by(|one, next| one < next).then_some(numbers)
}
