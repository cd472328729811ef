//! The attacks in one cell, such as `2 claws/1 bite`, `1d4/1d4/1d8` or `2 x claw (1d4), 1 x bite (1d8 + poison)`.
//!
//! A cell is cut into alternatives at `or`, and those into attacks, which `blows` reads.

use super::{
    blows::{Attack, Parser},
    reader::{Unread, pick},
    rule::Holds,
    text::{LONGEST, bracketed, has_digit, has_roll, leading_number, leading_range, split},
};
use crate::scenario::table::has_die;

/// What may come between attacks, besides a slash.
pub(super) const JOINS: [&str; 4] = [",", ";", " and ", "&"];

pub(super) fn total(attacks: &[Attack]) -> usize {
    attacks.iter().map(|attack| attack.times.unwrap_or(1)).fold(0, usize::saturating_add)
}

/// The routines that a cell offers, each after its text. There is at least one.
pub(super) type Alternatives = Vec<(String, Vec<Attack>)>;

impl Parser<'_> {
    /// An alternative with no figure of its own, as in `1d6/2d8 or breath/1d4`, goes to `spare` and leaves the
    /// routine whole.
    pub fn alternatives(&self, text: &str, spare: &mut Vec<String>) -> Result<Alternatives, Unread> {
        if text.len() > LONGEST {
            return Err(Unread::Unknown);
        }
        let text = &self.without_other_slashes(text, spare);
        if let Some((low, high, rest)) = leading_range(text).filter(|_| self.holds == Holds::Attacks) {
            let choice = |count| Ok((format!("{count}{rest}"), self.attacks(&self.parts(&format!("{count}{rest}")))?));
            return [low, high].into_iter().map(choice).collect();
        }
        self.either(text, spare)
    }

    /// `text` with only the slashes that part attacks, and not those of `+7/+2 (1d8)`, `1d6/round` or `1d8/19-20`.
    fn without_other_slashes(&self, text: &str, spare: &mut Vec<String>) -> String {
        let mut pieces = text.split('/');
        let mut kept = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (word, rest) = piece.split_at(piece.find([' ', ')', ',', ';']).unwrap_or(piece.len()));
            let is_bonus = |word: &str| word.starts_with(['+', '-']) && word.parse::<i32>().is_ok();
            if has_digit(word) && self.dice.is_remark(word) {
                spare.push(word.into());
                kept += rest;
            } else if ["round", "rd", "turn"].contains(&word.trim_end_matches('.')) {
                kept.extend([" per ", piece]);
            } else if is_bonus(word) && kept.rsplit(' ').next().is_some_and(is_bonus) {
                kept.extend([" ", piece]);
            } else {
                kept.extend(["/", piece]);
            }
        }
        kept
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
        split(text, &["/"]).into_iter().flat_map(|part| split(part, &JOINS)).flat_map(apart).collect()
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
        let mut attacks = Vec::<Attack>::new();
        for part in parts {
            // As in `bite +4 to hit, 5 (1d6 + 2) piercing`.
            let is_outcome = part.starts_with(|c: char| c.is_ascii_digit()) && has_roll(part);
            let waiting = attacks
                .iter()
                .rev()
                .take_while(|it| it.bonus.is_some() && it.damage.is_none() && it.riders.is_empty())
                .count();
            if is_outcome && waiting > 0 {
                let Attack { damage, riders, .. } = self.outcome(part)?;
                for attack in attacks.iter_mut().rev().take(waiting) {
                    (attack.damage, attack.riders) = (damage.clone(), riders.clone());
                }
                continue;
            }
            let (times, text) = self.counted(part);
            match (times, bracketed(text)) {
                (Some(times), Some(["", within, ""])) => attacks.extend(self.itemised(times, within)?),
                // The 20 of `swallow on 19/20` is no number of attacks.
                (Some(_), None) if text.is_empty() && attacks.iter().any(|it| !it.name.is_empty()) => {
                    return Err(Unread::Unknown);
                }
                _ => attacks.extend(self.attack(times, text)?),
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
}
