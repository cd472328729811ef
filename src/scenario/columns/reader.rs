//! Reading a cell that holds one figure, or several of which the user has said which to take.

use num_rational::Rational64;
use num_traits::CheckedMul;

use super::{
    form::{Attached, Form, Meaning},
    rule::{ColumnKeys, Holds, Ranges, Take},
    text::{LONGEST, bracketed, has_digit, is_nothing, leading_range, plain, split},
};
use crate::scenario::table::NumberStyle;

/// How one column is read.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    /// What is said of the column and then of its kind, the latest first.
    pub keys: Vec<&'a ColumnKeys>,
    pub style: NumberStyle,
}

/// Why a cell has no meaning.
#[derive(Clone)]
pub(super) enum Unread {
    Unknown,
    /// The rules know its shape, and have this to say.
    Advised(String),
    /// The first and the last thing that it could mean, each unless that cannot be read either.
    Either {
        first: Option<String>,
        last: Option<String>,
        /// So a range could be rolled, and a slash divide.
        takes_any_figure: bool,
    },
    /// The attacks and the damage of a row do not pair up.
    Mismatch,
    /// Its attacks have no damage, and do nothing else that the rules know.
    Harmless,
    /// `1d6/2` may be two attacks or a division.
    Slash,
    /// `1d6` is in a column of attacks, and there is none of damage.
    CountOrDamage,
}

impl<'a> Reader<'a> {
    pub fn new(keys: Vec<&'a ColumnKeys>, style: NumberStyle) -> Self {
        let divides = keys.iter().find_map(|keys| keys.fractions) == Some(true);
        Self { keys, style: if divides { style.always_dividing() } else { style } }
    }

    pub fn setting<T>(&self, key: impl Fn(&'a ColumnKeys) -> Option<T>) -> Option<T> {
        self.keys.iter().find_map(|&keys| key(keys))
    }

    pub fn holds(&self) -> Holds {
        self.setting(|keys| keys.holds).unwrap_or(Holds::Figure)
    }

    pub fn take(&self) -> Option<Take> {
        self.setting(|keys| keys.take)
    }

    pub fn forms(&self) -> impl Iterator<Item = &'a Form> {
        self.keys.iter().flat_map(|&keys| &keys.forms)
    }

    /// Whether any number or dice will do. A kind of figure that has forms takes only those.
    pub fn takes_any_figure(&self) -> bool {
        self.holds() != Holds::Figure || self.keys.iter().all(|keys| keys.headings.is_none() || keys.forms.is_empty())
    }

    pub fn is_remark(&self, text: &str) -> bool {
        let mut remarks = self.keys.iter().flat_map(|keys| &keys.remarks).flat_map(|all| &all.0);
        remarks.any(|remark| remark.matches(text, &|text| self.figure(text)).is_some())
    }

    /// The plain text of a cell, or what stands for it if it is empty. `None` if it says nothing.
    pub fn text_of(&self, cell: &str) -> Option<String> {
        if is_nothing(cell) {
            let dash = || self.by_form("-", Attached::All).filter(|_| !cell.is_empty()).map(|_| "-".into());
            return self.setting(|keys| keys.empty.as_ref()).map(|empty| plain(&empty.0)).or_else(dash);
        }
        // A spreadsheet may have saved 4 as `4.00` or `4,0`.
        let text = match self.style.plain_number(cell).filter(Rational64::is_integer) {
            Some(whole) if cell.starts_with('+') => format!("+{whole}"),
            Some(whole) => whole.to_string(),
            None => self.style.with_point(cell).parse().map_or_else(|_| plain(cell), |it: f64| it.to_string()),
        };
        Some(self.respelt(&text).unwrap_or(text))
    }

    /// What a form of the user's says that `text` stands for, for the column's kind to read as if it were printed.
    fn respelt(&self, text: &str) -> Option<String> {
        let (_, said) = self.keys.split_last().filter(|(kind, _)| kind.headings.is_some())?;
        Some(plain(&Self { keys: said.to_vec(), style: self.style }.value_by_form(text)?))
    }

    /// What the first form that fits gives.
    pub fn by_form(&self, text: &str, attached: Attached) -> Option<Meaning<'a>> {
        let figure = |text: &str| self.figure(text);
        (text.len() <= LONGEST).then(|| self.forms().find_map(|form| form.meaning(text, attached, &figure)))?
    }

    /// The same, if that is a value for the cell itself.
    pub fn value_by_form(&self, text: &str) -> Option<String> {
        self.by_form(text, Attached::All)?.pop().filter(|(name, _)| name.is_none()).map(|(_, value)| value)
    }

    /// Why plain `text` is refused, if the rules say.
    pub fn advice(&self, text: &str) -> Option<Unread> {
        let mut forms = self.keys.iter().flat_map(|keys| &keys.advice).filter(|_| text.len() <= LONGEST);
        let mut meaning = forms.find_map(|form| form.meaning(text, Attached::All, &|text| self.figure(text)))?;
        Some(Unread::Advised(meaning.pop()?.1))
    }

    /// The number, dice or range that is all of plain `text`, as a plain cell would hold it.
    pub fn figure(&self, text: &str) -> Option<String> {
        let units = self.keys.iter().flat_map(|keys| &keys.units);
        let mut in_units = units.filter_map(|unit| {
            let bare = text.trim_end_matches('.');
            let rest = bare.strip_suffix(&unit.name).or_else(|| bare.strip_prefix(&unit.name))?;
            self.in_units(rest.trim(), unit.worth)
        });
        in_units.next().or_else(|| self.in_units(text, 1.into()))
    }

    fn in_units(&self, text: &str, worth: Rational64) -> Option<String> {
        if let Some(number) = self.style.plain_number(text) {
            return Some(number.checked_mul(&worth)?.to_string());
        }
        let dice = match leading_range(text) {
            Some((low, high, rest)) => {
                let dice = dice_for(low, high, self.setting(|keys| keys.ranges)?);
                if rest.contains(['x', '*']) { format!("({dice}){rest}") } else { dice + rest }
            }
            None => text.into(),
        };
        let dice = match dice.rsplit_once(['x', '*']).and_then(|(dice, n)| Some((dice, self.style.number(n.trim())?))) {
            Some((dice, times)) => format!("{} * {times}", dice.trim()),
            None => dice,
        };
        let scaled = || format!("({dice}) * {} / {}", worth.numer(), worth.denom());
        self.style.is_plain_dice(&dice).then(|| if worth == 1.into() { dice.clone() } else { scaled() })
    }

    /// What plain `text` means.
    pub fn read(&self, text: &str) -> Result<Meaning<'a>, Unread> {
        let readings = if text.len() <= LONGEST { self.readings(text) } else { Vec::new() };
        if readings.iter().all(|(_, meaning)| meaning.is_none()) {
            return Err(self.advice(text).unwrap_or(Unread::Unknown));
        }
        let are_known = [readings.first(), readings.last()].map(|it| it.is_some_and(|(_, meaning)| meaning.is_some()));
        let mut picked = pick(readings, self.take());
        if let Err(Unread::Either { first, last, takes_any_figure }) = &mut picked {
            first.take_if(|_| !are_known[0]);
            last.take_if(|_| !are_known[1]);
            *takes_any_figure = self.takes_any_figure();
        }
        picked?.ok_or(Unread::Unknown)
    }

    /// Each figure that `text` offers, with its meaning if it has one.
    fn readings(&self, text: &str) -> Vec<(String, Option<Meaning<'a>>)> {
        // Whoever says which figure to take has several in a cell, so a slash is between them.
        let is_figure = self.takes_any_figure() && !(self.take().is_some() && text.contains('/'));
        let figure = || Some(vec![(None, is_figure.then(|| self.figure(text))??)]);
        if let Some(meaning) = self.by_form(text, Attached::All).or_else(figure) {
            return vec![(text.into(), Some(meaning))];
        }
        let Some(parts) = self.parts(text) else { return vec![(text.into(), None)] };
        let mut readings: Vec<_> = parts.iter().flat_map(|part| self.readings(part)).collect();
        // What follows the first figure may be only words, as in `12 or special`.
        let mut is_first = true;
        readings.retain(|(text, meaning)| std::mem::take(&mut is_first) || meaning.is_some() || has_digit(text));
        readings
    }

    /// `text` cut at the loosest kind of join that it has, or without a remark. Each part is shorter than it.
    fn parts(&self, text: &str) -> Option<Vec<String>> {
        let at = |separators| {
            let parts = split(text, separators);
            (parts.len() > 1).then(|| parts.into_iter().map(String::from).collect())
        };
        let at_brackets = || {
            let round = text.replace('[', "(").replace(']', ")");
            let [before, within, after] = bracketed(&round)?;
            let outside = format!("{before} {after}").trim().to_owned();
            Some(match within {
                _ if outside.is_empty() => vec![within.into()],
                _ if !has_digit(within) || self.is_remark(within) => vec![outside],
                _ => vec![outside, within.into()],
            })
        };
        let at_dash = || {
            let (low, high, rest) = leading_range(text)?;
            let ends = vec![format!("{low}{rest}"), format!("{high}{rest}")];
            leading_range(&ends[0]).is_none().then_some(ends)
        };
        at(&[" or ", " to ", ";", ", "]).or_else(at_brackets).or_else(|| at(&["/"])).or_else(at_dash)
    }
}

/// The one thing that all the `choices` come to, or else the one to `take`. Each comes with its text.
pub(super) fn pick<T: PartialEq>(mut choices: Vec<(String, T)>, take: Option<Take>) -> Result<T, Unread> {
    choices.dedup_by(|one, other| one.1 == other.1);
    let (last_text, last) = choices.pop().ok_or(Unread::Unknown)?;
    match (choices.into_iter().next(), take) {
        (None, _) | (_, Some(Take::Last)) => Ok(last),
        (Some((_, first)), Some(Take::First)) => Ok(first),
        (Some((first_text, _)), None) => {
            Err(Unread::Either { first: Some(first_text), last: Some(last_text), takes_any_figure: false })
        }
    }
}

/// A roll from `low` to `high`. The usual dice are so many of one kind if that fits, and else the fewest with a bonus.
fn dice_for(low: u32, high: u32, ranges: Ranges) -> String {
    const SIDES: [u32; 8] = [3, 4, 6, 8, 10, 12, 20, 100];
    let even = (1, u64::from(high - low) + 1);
    if ranges == Ranges::Dice && low > 0 && high >= 100 && low.is_multiple_of(10) && high.is_multiple_of(10) {
        return format!("({}) * 10", dice_for(low / 10, high / 10, ranges));
    }
    let fitting = SIDES.into_iter().rev().filter(|sides| (high - low).is_multiple_of(sides - 1));
    let mut fitting = fitting.map(|sides| ((high - low) / (sides - 1), u64::from(sides)));
    let (count, sides) = match ranges {
        Ranges::Even => even,
        Ranges::Dice => {
            let without_bonus = fitting.clone().find(|&(count, _)| count == low);
            without_bonus.or_else(|| fitting.find(|&(count, _)| count <= low)).unwrap_or(even)
        }
    };
    match i64::from(low) - i64::from(count) {
        0 => format!("{count}d{sides}"),
        bonus => format!("{count}d{sides}{bonus:+}"),
    }
}
