//! Attack routines: `2 claws/1 bite` beside `1d4/1d4/1d8`, or `2 x claw (1d4), 1 x bite (1d8 + poison)` alone.
//!
//! Each cell is cut into alternatives at `or`, and those into attacks. The two cells' attacks are then paired off, one
//! by one or kind by kind. Words that come with an attack are its riders, which the list of abilities may know.

use super::{
    form::Attached,
    reader::{LONGEST, Reader, Unread, pick},
    rule::{Holds, Take},
    text::{bracketed, has_digit, leading_number, leading_range, split},
};
use crate::{limits, scenario::table::has_die};

/// What a row says of its attacks.
#[derive(Default)]
pub(super) struct Routine {
    /// A number or dice.
    pub count: Option<String>,
    /// For each attack in turn, or one for all.
    pub damage: Vec<String>,
    pub riders: Vec<(String, Attached)>,
}

/// One of a row's two cells.
#[derive(Clone, Copy)]
pub(super) struct Printed<'t> {
    /// In its plain spelling.
    pub text: &'t str,
    /// The number or dice that is all of it.
    pub figure: Option<&'t str>,
    pub take: Option<Take>,
}

/// So many attacks of one kind.
#[derive(Clone, Default)]
struct Attack {
    times: Option<usize>,
    name: String,
    damage: Option<String>,
    riders: Vec<String>,
}

/// Attacks that differ only in their words are the same to choose between.
impl PartialEq for Attack {
    fn eq(&self, other: &Self) -> bool {
        (self.times.unwrap_or(1), &self.damage) == (other.times.unwrap_or(1), &other.damage)
    }
}

pub(super) struct RoutineReader<'r> {
    /// That of the column of damage, or of its kind if the table has none.
    pub dice: &'r Reader<'r>,
    pub is_ability: &'r dyn Fn(&str) -> bool,
    /// The column of attacks gives their damage too, so one that has none does none.
    pub attacks_have_damage: bool,
}

/// The cell that is at fault, and why.
type Fault = (Holds, Unread);

/// Reads the attacks of one cell.
struct Parser<'r> {
    dice: &'r Reader<'r>,
    holds: Holds,
    take: Option<Take>,
    /// The other cell names something extra, as in `1 bite + hug`, so dice after a `+` belong to that.
    has_extra: bool,
}

impl RoutineReader<'_> {
    pub fn read(&self, counts: Option<Printed>, damage: Option<Printed>) -> Result<Routine, Fault> {
        let count = counts.and_then(|cell| cell.figure).map(String::from);
        let number = count.as_ref().and_then(|count| count.parse::<usize>().ok());
        let take = |own: Option<Printed>| [own, counts, damage].into_iter().find_map(|cell| cell?.take);
        let mut spare = Vec::new();
        let mut parse = |cell: Option<Printed>, holds, has_extra| {
            let parser = Parser { dice: self.dice, holds, take: take(cell), has_extra };
            cell.map(|cell| parser.alternatives(cell.text, &mut spare).map_err(|why| (holds, why))).transpose()
        };
        if counts.is_some_and(|cell| cell.text.starts_with(['+', '-'])) {
            return Err((Holds::Attacks, Unread::Unknown));
        }
        if counts.is_none() && damage.is_some_and(|cell| self.may_divide(cell.text)) {
            return Err((Holds::Damage, Unread::Slash));
        }
        let has_extra = counts.is_some_and(|cell| split(cell.text, &["+", " plus "]).len() > 1);
        let kinds = match &count {
            Some(_) => {
                number.map(|times| vec![(String::new(), vec![Attack { times: Some(times), ..Attack::default() }])])
            }
            None => parse(counts, Holds::Attacks, false)?,
        };
        let blows = parse(damage, Holds::Damage, has_extra);
        let total_of_first = |all: &Option<Vec<(String, Vec<Attack>)>>| Some(total(&all.as_ref()?.first()?.1));
        // `1d4 x 2` is a product, unless the row has that many attacks.
        let repeats = blows
            .as_ref()
            .is_ok_and(|blows| total_of_first(blows).is_some_and(|n| n > 1 && Some(n) == total_of_first(&kinds)));
        let blows = match damage
            .and_then(|cell| cell.figure)
            .filter(|figure| !repeats && !(has_extra && figure.matches('d').count() > 1))
        {
            Some(figure) => {
                Some(vec![(String::new(), vec![Attack { damage: Some(figure.into()), ..Attack::default() }])])
            }
            None => blows?,
        };
        let mut kinds = kinds;
        if let (Some(kinds), Some([_])) = (&mut kinds, blows.as_deref())
            && take(counts).is_none()
            && total_of_first(&blows) == Some(total(&kinds[0].1))
        {
            // The damage has settled which of the attacks are meant.
            kinds.truncate(1);
        }
        let chosen =
            |all: Option<_>, cell, holds| all.map(|all| pick(all, take(cell)).map_err(|why| (holds, why))).transpose();
        let (kinds, blows) = (chosen(kinds, counts, Holds::Attacks)?, chosen(blows, damage, Holds::Damage)?);
        let blamed = if blows.is_some() { Holds::Damage } else { Holds::Attacks };
        let is_counted = kinds.is_some();
        let mut routine = self
            .routine(paired(kinds, blows).map_err(|why| (blamed, why))?, damage.is_some())
            .map_err(|why| (blamed, why))?;
        routine.riders.extend(spare.into_iter().map(|text| (text, Attached::ToAll)));
        if !is_counted {
            if count.is_some() && routine.damage.len() > 1 {
                return Err((blamed, Unread::Mismatch));
            }
            routine.count = count.or(routine.count.filter(|count| count != "1"));
        }
        Ok(routine)
    }

    /// Whether `text` is like `1d6/2` or `2/2`, in a column that only its heading says is one of routines.
    fn may_divide(&self, text: &str) -> bool {
        let is_told = self.dice.keys.iter().any(|keys| keys.holds.is_some() && keys.headings.is_none());
        let parts = split(text, &["/"]);
        !is_told
            && parts.len() == 2
            && parts.iter().any(|part| part.parse::<u32>().is_ok())
            && parts.iter().all(|part| has_digit(part))
    }

    fn routine(&self, mut attacks: Vec<Attack>, has_damage_cell: bool) -> Result<Routine, Unread> {
        let mut routine = Routine::default();
        let is_named = |attack: &Attack| !attack.name.is_empty();
        let gives_damage =
            has_damage_cell || self.attacks_have_damage && attacks.iter().any(|it| is_named(it) || it.damage.is_some());
        let (was_armed, mut is_known) = (total(&attacks) > 0, false);
        attacks.retain_mut(|attack| {
            if attack.damage.is_some() || !gives_damage {
                return true;
            }
            // With no damage, it is an ability such as a gaze, or a touch that brings one, or something unknown.
            let described = format!("{} ({})", attack.name, attack.riders.join(", "));
            let whole = [described, attack.name.clone()].into_iter().find(|text| (self.is_ability)(text));
            let is_touch = whole.is_none() && attack.riders.iter().any(|rider| (self.is_ability)(rider));
            attack.damage = if is_touch {
                Some("0".into())
            } else {
                self.dice.value_by_form(&attack.name).filter(|_| attack.riders.is_empty())
            };
            if attack.damage.is_none() {
                is_known |= whole.is_some();
                let names = whole.map_or_else(
                    || [attack.name.clone()].into_iter().chain(attack.riders.clone()).find(|name| !name.is_empty()),
                    Some,
                );
                routine.riders.extend(names.map(|name| (name, Attached::ToAll)));
            }
            attack.damage.is_some()
        });
        let (count, mut earlier) = (total(&attacks), 0);
        if count > limits::TURN_ATTACKS as usize {
            return Err(Unread::Unknown);
        } else if count == 0 && was_armed && !is_known {
            return Err(Unread::Harmless);
        }
        for attack in attacks {
            let times = attack.times.unwrap_or(1);
            let attached = match times {
                _ if times == count => Attached::ToAll,
                1 => Attached::ToOne(earlier + 1),
                _ => Attached::ToSome,
            };
            routine.riders.extend(attack.riders.into_iter().map(|rider| (rider, attached)));
            // One with no attacks still has its damage, for any rule that asks.
            routine.damage.extend(
                attack.damage.iter().flat_map(|damage| vec![damage.clone(); times.max(usize::from(count == 0))]),
            );
            earlier += times;
        }
        Ok(Routine { count: Some(count.to_string()), ..routine })
    }
}

fn total(attacks: &[Attack]) -> usize {
    attacks.iter().map(|attack| attack.times.unwrap_or(1)).fold(0, usize::saturating_add)
}

/// The attacks of one cell, with the damage of the other.
fn paired(kinds: Option<Vec<Attack>>, blows: Option<Vec<Attack>>) -> Result<Vec<Attack>, Unread> {
    let blows = blows.map(|blows| Vec::from_iter(blows.into_iter().map(Attack::with_name_as_rider)));
    let (kinds, blows) = match (kinds, blows) {
        (Some(kinds), Some(blows)) => (kinds, blows),
        // `3/2` may be three attacks in two rounds.
        (Some(kinds), None) if kinds.len() > 1 && kinds.iter().all(|it| it.name.is_empty() && it.damage.is_none()) => {
            return Err(Unread::Unknown);
        }
        (kinds, blows) => return Ok(kinds.or(blows).unwrap_or_default()),
    };
    let one_by_one = |attacks: &[Attack]| -> Vec<_> {
        attacks.iter().flat_map(|it| vec![Attack { times: None, ..it.clone() }; it.times.unwrap_or(1)]).collect()
    };
    let is_by_kind = kinds.len() == blows.len()
        && kinds.iter().zip(&blows).all(|(kind, blow)| blow.times.is_none() || blow.times == kind.times)
        && (kinds.len() == 1 || kinds.iter().all(|kind| !kind.name.is_empty()));
    let (kinds, blows) = match total(&kinds) {
        _ if is_by_kind => (kinds, blows),
        count if count == total(&blows) && count <= limits::TURN_ATTACKS as usize => {
            (one_by_one(&kinds), one_by_one(&blows))
        }
        _ => return Err(Unread::Mismatch),
    };
    let pair = |(kind, blow): (Attack, Attack)| match (kind.damage, blow.damage) {
        (Some(one), Some(other)) if one != other => Err(Unread::Mismatch),
        (one, other) => Ok(Attack { damage: one.or(other), riders: [kind.riders, blow.riders].concat(), ..kind }),
    };
    kinds.into_iter().zip(blows).map(pair).collect()
}

impl Attack {
    /// In a column of damage, a word that stands alone is what the attack does.
    fn with_name_as_rider(mut self) -> Self {
        if self.damage.is_none() && !self.name.is_empty() {
            self.riders.insert(0, std::mem::take(&mut self.name));
        }
        self
    }
}

/// Whether plain `text` names an attack with its damage, as `bite (1d6)` does.
pub(super) fn has_damage(text: &str) -> bool {
    has_roll(text.trim_start_matches(|c: char| c.is_ascii_digit() || "d-+ to".contains(c)))
}

fn has_roll(text: &str) -> bool {
    has_die(text) || text.char_indices().any(|(at, _)| leading_range(&text[at..]).is_some())
}

impl Parser<'_> {
    /// The routines that a cell offers, each with its text. An alternative with no figure of its own, as in
    /// `1d6/2d8 or breath/1d4`, goes to `spare` and leaves the routine whole.
    fn alternatives(&self, text: &str, spare: &mut Vec<String>) -> Result<Vec<(String, Vec<Attack>)>, Unread> {
        if text.len() > LONGEST {
            return Err(Unread::Unknown);
        }
        if let Some((low, high, rest)) = leading_range(text).filter(|_| self.holds == Holds::Attacks) {
            let choice = |count| Ok((format!("{count}{rest}"), vec![self.attack(&format!("{count}{rest}"))?]));
            return [low, high].into_iter().map(choice).collect();
        }
        let mut all: Vec<(String, Vec<Attack>)> = Vec::new();
        for alternative in split(text, &[" or "]) {
            let within = alternative.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let parts = self.parts(within.unwrap_or(alternative));
            let is_minor = |first: &&&str| {
                !has_roll(first)
                    && (first.starts_with(char::is_alphabetic) || self.holds == Holds::Attacks && has_roll(text))
            };
            let attacks = |parts: &[&str]| parts.iter().map(|part| self.attack(part)).collect::<Result<Vec<_>, _>>();
            match (all.last_mut(), parts.first().filter(is_minor)) {
                (Some((_, earlier)), Some(minor)) => {
                    spare.push(self.counted(minor).1.into());
                    earlier.extend(attacks(&parts[1..])?);
                }
                _ => all.push((alternative.into(), attacks(&parts)?)),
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

    fn attack(&self, text: &str) -> Result<Attack, Unread> {
        let (times, text) = self.counted(text);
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
        if !has_digit(text) {
            let damage = self.dice.value_by_form(text).filter(|_| self.holds == Holds::Damage || text.contains(' '));
            return Ok(Attack { name: text.into(), damage, ..Attack::default() });
        }
        let words: Vec<_> = text.split(' ').collect();
        let first = words.iter().position(|word| has_digit(word)).unwrap_or(0);
        let last = words.iter().rposition(|word| has_digit(word)).unwrap_or(0);
        let (figure, after) = (words[first..=last].join(" "), words[last + 1..].join(" "));
        // A bare number before an unknown word may be anything, such as `1 level`.
        let damage = self.dice.figure(&figure).filter(|_| has_roll(&figure) || self.are_remarks(&after));
        let name = format!("{} {after}", words[..first].join(" ")).trim().into();
        Ok(Attack { name, damage: Some(damage.ok_or(Unread::Unknown)?), ..Attack::default() })
    }

    fn are_remarks(&self, words: &str) -> bool {
        words.split_whitespace().all(|word| self.dice.is_remark(word))
    }
}

fn terms(text: &str) -> Vec<&str> {
    let text = text.strip_prefix("plus ").unwrap_or(text);
    split(text, &["+", " plus ", " and ", "&", ",", ";"])
}
