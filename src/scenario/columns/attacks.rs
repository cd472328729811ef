//! The attacks in one cell, such as `2 claws/1 bite`, `1d4/1d4/1d8` or `2 x claw (1d4), 1 x bite (1d8 + poison)`.
//!
//! A cell is cut into alternatives at `or`, and those into attacks. Words that come with an attack are its riders,
//! which the list of abilities may know.

use super::{
    reader::{Reader, Unread, pick},
    rule::{Holds, Take},
    text::{LONGEST, bracketed, has_digit, has_roll, leading_number, leading_range, split},
};
use crate::scenario::table::has_die;

/// So many attacks of one kind.
#[derive(Clone, Default)]
pub(super) struct Attack {
    pub times: Option<usize>,
    pub name: String,
    pub damage: Option<String>,
    pub riders: Vec<String>,
}

/// Attacks that differ only in their words are the same to choose between.
impl PartialEq for Attack {
    fn eq(&self, other: &Self) -> bool {
        (self.times.unwrap_or(1), &self.damage) == (other.times.unwrap_or(1), &other.damage)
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

pub(super) fn total(attacks: &[Attack]) -> usize {
    attacks.iter().map(|attack| attack.times.unwrap_or(1)).fold(0, usize::saturating_add)
}

/// The routines that a cell offers, each after its text. There is at least one.
pub(super) type Alternatives = Vec<(String, Vec<Attack>)>;

#[derive(Clone, Copy)]
pub(super) struct Parser<'r> {
    /// The reader of damage.
    pub dice: &'r Reader<'r>,
    pub holds: Holds,
    pub take: Option<Take>,
    /// The other cell names something extra, as in `1 bite + hug`, so dice after a `+` belong to that.
    pub has_extra: bool,
}

impl Parser<'_> {
    /// An alternative with no figure of its own, as in `1d6/2d8 or breath/1d4`, goes to `spare` and leaves the
    /// routine whole.
    pub fn alternatives(&self, text: &str, spare: &mut Vec<String>) -> Result<Alternatives, Unread> {
        if text.len() > LONGEST {
            return Err(Unread::Unknown);
        }
        if let Some((low, high, rest)) = leading_range(text).filter(|_| self.holds == Holds::Attacks) {
            let choice = |count| Ok((format!("{count}{rest}"), self.attacks(&[&format!("{count}{rest}")])?));
            return [low, high].into_iter().map(choice).collect();
        }
        self.either(text, spare)
    }

    fn either(&self, text: &str, spare: &mut Vec<String>) -> Result<Alternatives, Unread> {
        let mut all = Alternatives::new();
        for alternative in split(text, &[" or "]) {
            let within = alternative.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let parts = self.parts(within.unwrap_or(alternative));
            let is_minor = |first: &&&str| {
                !has_roll(first)
                    && (first.starts_with(char::is_alphabetic) || self.holds == Holds::Attacks && has_roll(text))
            };
            match (all.last_mut(), parts.first().filter(is_minor)) {
                (Some((_, earlier)), Some(minor)) => {
                    spare.push(self.counted(minor).1.into());
                    earlier.extend(self.attacks(&parts[1..])?);
                }
                _ => all.push((alternative.into(), self.attacks(&parts)?)),
            }
        }
        if all.is_empty() { Err(Unread::Unknown) } else { Ok(all) }
    }

    fn parts<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let starts_attack = |term: &&str| leading_number(term).is_some_and(|(_, rest)| rest.starts_with([' ', 'x']));
        let apart = |part: &'t str| {
            let terms = split(part, &[" + "]);
            let are_attacks = self.holds == Holds::Attacks && terms.len() > 1 && terms[1..].iter().all(starts_attack);
            if are_attacks { terms } else { vec![part] }
        };
        split(text, &["/", ",", ";", " and ", "&"]).into_iter().flat_map(apart).collect()
    }

    /// The number in `2 claws`, `2 x 1d4` or `1-4 (x2)`, and the rest.
    fn counted<'t>(&self, text: &'t str) -> (Option<usize>, &'t str) {
        let before = || {
            let (times, rest) = leading_number(text).filter(|(_, rest)| !has_die(rest.get(..2).unwrap_or(rest)))?;
            let (rest, is_named) = (rest.trim_start(), |name: &str| name.starts_with(char::is_alphabetic));
            match rest.strip_prefix('x').filter(|rest| !is_named(rest)) {
                Some(rest) => Some((times, rest.trim_start())),
                None if self.holds == Holds::Attacks => Some((times, rest)).filter(|_| !rest.starts_with(['-', '.'])),
                None => bracketed(rest)
                    .filter(|[name, within, _]| is_named(name) && has_roll(within))
                    .map(|_| (times, rest)),
            }
        };
        let after = || {
            let (rest, times) = text.rsplit_once('x')?;
            let (rest, times) = rest.strip_suffix('(').zip(times.strip_suffix(')')).unwrap_or((rest, times));
            Some((times.trim().parse().ok()?, rest.trim_end()))
        };
        before().or_else(after).map_or((None, text), |(times, rest)| (Some(times as usize), rest))
    }

    fn attacks(&self, parts: &[&str]) -> Result<Vec<Attack>, Unread> {
        let mut attacks = Vec::new();
        for (times, text) in parts.iter().map(|part| self.counted(part)) {
            match (times, bracketed(text)) {
                (Some(times), Some(["", within, ""])) => attacks.extend(self.itemised(times, within)?),
                _ => attacks.push(self.attack(times, text)?),
            }
        }
        Ok(attacks)
    }

    /// The attacks of `3 (2 claws, 1 bite)`, `3 (1d4/1d4/1d8)` or `2 (fists)`.
    fn itemised(&self, times: usize, within: &str) -> Result<Vec<Attack>, Unread> {
        let choices = self.either(within, &mut Vec::new())?;
        let fits = |(text, attacks): (String, Vec<Attack>)| match &attacks[..] {
            [only] if only.times.is_none() => Some((text, vec![Attack { times: Some(times), ..only.clone() }])),
            _ => (total(&attacks) == times).then_some((text, attacks)),
        };
        let fitting: Vec<_> = choices.into_iter().filter_map(fits).collect();
        match fitting[..] {
            [] if !has_roll(within) => Ok(vec![Attack { times: Some(times), ..Attack::default() }]),
            _ => pick(fitting, self.take),
        }
    }

    fn attack(&self, times: Option<usize>, text: &str) -> Result<Attack, Unread> {
        let named = bracketed(text).and_then(|[before, within, after]| {
            // `bite +4 (1d6)`
            let (name, bonus) =
                before.split_at(before.find(" +").or_else(|| before.find(" -")).unwrap_or(before.len()));
            (!has_digit(name) && !has_roll(bonus)).then_some((name, bonus.trim(), within, after))
        });
        let Some((name, bonus, within, after)) = named else { return Ok(Attack { times, ..self.blow(text)? }) };
        let choices = split(within, &[" or "]).into_iter().enumerate();
        let choices = choices.filter(|&(place, choice)| place == 0 || !choice.starts_with(char::is_alphabetic));
        let choices = choices.map(|(_, choice)| Ok((choice.into(), self.blow(choice)?))).collect::<Result<_, _>>()?;
        let mut attack = pick(choices, self.take)?.with_name_as_rider();
        let bonus = if has_digit(bonus) {
            format!("attack {}", bonus.trim_end_matches(|c: char| !c.is_ascii_digit()))
        } else {
            bonus.into()
        };
        attack.riders.extend([&bonus, after].into_iter().flat_map(terms).map(String::from));
        Ok(Attack { times, name: name.into(), ..attack })
    }

    /// Such as `1d6 + 1 + poison`, `bite 2-8` or `7 (2d6) slashing`.
    fn blow(&self, text: &str) -> Result<Attack, Unread> {
        let mut terms = terms(text);
        let head = if text.starts_with('+') || terms.is_empty() { "" } else { terms.remove(0) };
        let mut attack = self.head(head)?;
        for term in terms {
            let (figure, words) = term.split_at(term.find(' ').unwrap_or(term.len()));
            let is_bonus =
                figure.parse::<u32>().is_ok() && (self.are_remarks(words) || text.contains(&format!("{head}+{term}")));
            let more = if is_bonus { Some(figure.into()) } else { self.dice.figure(term).filter(|_| !self.has_extra) };
            match (&mut attack.damage, more) {
                (Some(damage), Some(more)) => *damage = format!("{damage} + {more}"),
                _ => attack.riders.push(term.into()),
            }
        }
        Ok(attack)
    }

    fn head(&self, text: &str) -> Result<Attack, Unread> {
        if let Some([before, within, after]) = bracketed(text) {
            let mut outside = self.head(format!("{before} {after}").trim())?;
            if let Some(other) = self.dice.figure(within).filter(|_| !within.starts_with('+')) {
                let choices = vec![(before.into(), outside.damage), (within.into(), Some(other))];
                outside.damage = pick(choices, self.take)?;
            } else if !self.are_remarks(within) {
                outside.riders.push(within.trim_start_matches(['+', ' ']).into());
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
        let name = format!("{before} {after}").trim().to_owned();
        // A bare number beside an unknown word may be anything, such as `1 level`.
        let is_damage = |_: &String| has_roll(&figure) || self.are_remarks(&name) && !figure.starts_with('-');
        let damage = self.dice.figure(&figure).filter(is_damage).ok_or(Unread::Unknown)?;
        let riders = Vec::from_iter(after.starts_with("per ").then_some(after));
        Ok(Attack { times: None, name, damage: Some(damage), riders })
    }

    fn are_remarks(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.dice.is_remark(word))
    }
}

fn terms(text: &str) -> Vec<&str> {
    let text = text.strip_prefix("plus ").unwrap_or(text);
    split(text, &["+", " plus ", " and ", "&", ",", ";"])
}
