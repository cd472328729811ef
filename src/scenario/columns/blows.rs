//! One attack's name, bonuses, damage and riders, as in `2 x sword +7/+2 (1d8 + 3 plus poison)`.
//!
//! A word that is not understood becomes a rider, so that it is either a known ability or is reported.

use super::{
    reader::{Reader, Unread, pick},
    rule::{Holds, Take},
    text::{bracketed, has_digit, has_roll, split},
};

/// So many attacks of one kind.
#[derive(Clone, Default)]
pub(super) struct Attack {
    pub times: Option<usize>,
    pub name: String,
    /// What it adds to the roll to hit.
    pub bonus: Option<i32>,
    pub damage: Option<String>,
    pub riders: Vec<String>,
}

/// Attacks that differ only in their words are the same to choose between.
impl PartialEq for Attack {
    fn eq(&self, other: &Self) -> bool {
        (self.times.unwrap_or(1), self.bonus, &self.damage) == (other.times.unwrap_or(1), other.bonus, &other.damage)
    }
}

impl Attack {
    /// Where damage is expected, a word that stands alone is what the attack does.
    pub fn with_name_as_rider(mut self) -> Self {
        if self.damage.is_none() && !self.name.is_empty() {
            self.riders.insert(0, std::mem::take(&mut self.name));
        }
        self
    }
}

/// What stands before the bracket of damage.
#[derive(Default)]
struct Label<'t> {
    times: Option<usize>,
    /// That of `+1 sword`.
    plus: Option<&'t str>,
    words: Vec<&'t str>,
    bonuses: Vec<i32>,
}

impl<'t> Label<'t> {
    /// `None` if it has a figure that is no bonus or count.
    fn of(text: &'t str) -> Option<Self> {
        let (mut label, mut words) = (Self::default(), text.split_whitespace().peekable());
        while let Some(word) = words.next() {
            let leads_name = label.words.is_empty() && words.peek().is_some_and(|&next| next != "to");
            match word.parse().ok().filter(|_| word.starts_with(['+', '-'])) {
                Some(_) if leads_name && label.plus.is_none() => {
                    label.plus = Some(word);
                }
                Some(bonus) => label.bonuses.push(bonus),
                None if !has_digit(word) => label.words.push(word),
                None => {
                    let count = word.strip_prefix('x').or_else(|| words.next_if_eq(&"x").map(|_| word))?;
                    label.times = Some(count.parse().ok().filter(|_| label.times.is_none())?);
                }
            }
        }
        Some(label)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Parser<'r> {
    /// The reader of damage.
    pub dice: &'r Reader<'r>,
    pub is_ability: &'r dyn Fn(&str) -> bool,
    pub holds: Holds,
    pub take: Option<Take>,
    /// The other cell names something extra, as in `1 bite + hug`, so dice after a `+` belong to that.
    pub has_extra: bool,
}

impl Parser<'_> {
    /// `text` is one attack, unless it has a bonus for each of several.
    pub fn attack(&self, times: Option<usize>, text: &str) -> Result<Vec<Attack>, Unread> {
        if self.holds == Holds::Damage && (self.is_ability)(text) {
            return Ok(vec![Attack { times, name: text.into(), ..Attack::default() }]);
        }
        let [before, within, after] = bracketed(text).unwrap_or([text, "", ""]);
        // With no bracket, `bite +4` has a bonus to hit, and `weapon +1` one to its damage.
        let is_label = |label: &Label| {
            before != text
                || (self.holds == Holds::Attacks || text.ends_with(" to hit"))
                    && !label.bonuses.is_empty()
                    && self.dice.value_by_form(&label.words.join(" ")).is_none()
        };
        let Some(label) = Label::of(before).filter(is_label) else {
            return Ok(vec![Attack { times, ..self.blow(text)? }]);
        };
        if times.is_some() && label.times.is_some() {
            return Err(Unread::Unknown);
        }
        let mut attack = self.outcome(within)?;
        attack.riders.extend(terms(after).into_iter().map(String::from));
        attack.riders.extend(label.plus.filter(|_| label.bonuses.is_empty()).map(|plus| format!("{plus} to hit")));
        let attack = Attack { times: times.or(label.times), name: label.words.join(" "), ..attack };
        Ok(match &label.bonuses[..] {
            [] => vec![attack],
            bonuses => bonuses.iter().map(|&bonus| Attack { bonus: Some(bonus), ..attack.clone() }).collect(),
        })
    }

    /// The damage and riders of an attack, without its name.
    pub fn outcome(&self, text: &str) -> Result<Attack, Unread> {
        if text.is_empty() {
            return Ok(Attack::default());
        }
        let choices = split(text, &[" or "]).into_iter().enumerate();
        let choices = choices.filter(|&(place, choice)| place == 0 || !choice.starts_with(char::is_alphabetic));
        let choices = choices.map(|(_, choice)| Ok((choice.into(), self.of_damage().blow(choice)?)));
        Ok(pick(choices.collect::<Result<_, _>>()?, self.take)?.with_name_as_rider())
    }

    fn of_damage(&self) -> Self {
        Self { holds: Holds::Damage, ..*self }
    }

    /// Such as `1d6 + 1 + poison`, `bite 2-8` or `7 (2d6) slashing plus 3 (1d6) fire`.
    fn blow(&self, text: &str) -> Result<Attack, Unread> {
        let mut terms = terms(text);
        let head = if text.starts_with('+') || terms.is_empty() { "" } else { terms.remove(0) };
        let mut attack = self.head(head)?;
        for term in terms {
            // The bonus in `1d4+1/1d8` must not be lost with what follows it.
            if term.starts_with(|c: char| c.is_ascii_digit()) && split(term, &["/"]).len() > 1 {
                return Err(Unread::Unknown);
            }
            let (figure, words) = term.split_at(term.find(' ').unwrap_or(term.len()));
            let is_bonus =
                figure.parse::<u32>().is_ok() && (self.are_remarks(words) || text.contains(&format!("{head}+{term}")));
            let (more, rest) = match self.of_damage().head(term) {
                _ if is_bonus => (Some(figure.into()), Some(words.trim()).filter(|words| !self.are_remarks(words))),
                Ok(Attack { damage, riders, .. }) if has_digit(term) && riders.is_empty() && !self.has_extra => {
                    (damage, None)
                }
                _ => (None, None),
            };
            match (&mut attack.damage, more) {
                (Some(damage), Some(more)) => {
                    *damage = format!("{damage} + {more}");
                    attack.riders.extend(rest.map(String::from));
                }
                _ => attack.riders.push(term.into()),
            }
        }
        Ok(attack)
    }

    fn head(&self, text: &str) -> Result<Attack, Unread> {
        if let Some([before, within, after]) = bracketed(text) {
            let mut outside = self.head(format!("{before} {after}").trim())?;
            match self.dice.figure(within).filter(|_| !within.starts_with('+')) {
                _ if !has_digit(within) && self.are_remarks(within) => {}
                Some(other) if !self.dice.is_remark(within) => {
                    let choices = vec![(before.into(), outside.damage), (within.into(), Some(other))];
                    outside.damage = pick(choices, self.take)?;
                }
                _ => outside.riders.push(within.trim_start_matches(['+', ' ']).into()),
            }
            return Ok(outside);
        }
        // In a column of attacks, `weapon` is only a name.
        let damage = self.dice.value_by_form(text).filter(|_| self.holds == Holds::Damage || text.contains(' '));
        if damage.is_some() || !has_digit(text) {
            return Ok(Attack { name: text.into(), damage, ..Attack::default() });
        }
        let words: Vec<_> = text.split(' ').collect();
        let first = words.iter().position(|word| has_digit(word)).unwrap_or(0);
        let last = words.iter().rposition(|word| has_digit(word)).unwrap_or(0);
        let [before, figure, after] =
            [&words[..first], &words[first..=last], &words[last + 1..]].map(|it| it.join(" "));
        let around = format!("{before} {after}").trim().to_owned();
        // A bare number beside an unknown word may be anything, such as `1 level`.
        let is_damage = |_: &String| has_roll(&figure) || self.are_remarks(&around) && !figure.starts_with('-');
        let damage = Some(self.dice.figure(&figure).filter(is_damage).ok_or(Unread::Unknown)?);
        let (name, rider) = match self.holds {
            _ if self.are_remarks(&around) => (around, None),
            Holds::Attacks if !before.is_empty() => (before, Some(after).filter(|after| !self.are_remarks(after))),
            Holds::Attacks if !after.starts_with("per ") => (after, None),
            _ => (String::new(), Some(around)),
        };
        Ok(Attack { name, damage, riders: Vec::from_iter(rider), ..Attack::default() })
    }

    fn are_remarks(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.dice.is_remark(word) && !(self.is_ability)(word))
    }
}

fn terms(text: &str) -> Vec<&str> {
    let text = text.strip_prefix("plus ").unwrap_or(text);
    split(text, &["+", " plus ", " and ", "&", ",", ";"])
}
