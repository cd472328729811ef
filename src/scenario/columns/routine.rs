//! A row's routine, from its cells of attacks and of damage, which are paired off one by one or kind by kind.

use super::{
    attacks::{Alternatives, JOINS, total},
    blows::{Attack, Parser},
    form::Attached,
    reader::{Reader, Unread, pick},
    rule::{Holds, Take},
    text::{has_digit, has_roll, split},
};
use crate::limits;

const MOST_ATTACKS: usize = limits::TURN_ATTACKS as usize;

#[derive(Default)]
pub(super) struct Routine {
    /// A number or dice.
    pub count: Option<String>,
    /// For each attack in turn.
    pub damage: Vec<String>,
    /// To hit, likewise.
    pub bonuses: Vec<String>,
    pub riders: Vec<(String, Attached)>,
}

/// One of a row's two cells.
pub(super) struct Printed {
    /// In its plain spelling.
    pub text: String,
    /// The number or dice that is all of it.
    pub figure: Option<String>,
    pub take: Option<Take>,
}

pub(super) struct RoutineReader<'r> {
    /// That of the column of damage, or of its kind if the table has none.
    pub dice: &'r Reader<'r>,
    pub is_ability: &'r dyn Fn(&str) -> bool,
    /// The column of attacks gives their damage too, so one that has none does none.
    pub attacks_have_damage: bool,
    /// These rules have a use for a bonus to hit.
    pub takes_bonuses: bool,
}

/// The cell that is at fault, and why.
type Fault = (Holds, Unread);

fn only(attack: Attack) -> Alternatives {
    vec![(String::new(), vec![attack])]
}

impl RoutineReader<'_> {
    pub fn read(&self, counts: Option<&Printed>, damage: Option<&Printed>) -> Result<Routine, Fault> {
        // What is said of one of the two columns holds for the other, unless that has its own.
        let parser = |holds, cell: Option<&Printed>| Parser {
            dice: self.dice,
            is_ability: self.is_ability,
            holds,
            take: [cell, counts, damage].into_iter().find_map(|cell| cell?.take),
            has_extra: holds == Holds::Damage && counts.is_some_and(|it| split(&it.text, &["+", " plus "]).len() > 1),
        };
        let (of_counts, of_damage) = (parser(Holds::Attacks, counts), parser(Holds::Damage, damage));
        let (in_counts, in_damage, mut spare) = (|why| (Holds::Attacks, why), |why| (Holds::Damage, why), Vec::new());
        if counts.is_none() && damage.is_some_and(|cell| self.may_divide(&cell.text)) {
            return Err(in_damage(Unread::Slash));
        }
        let kinds = counts.map(|cell| kinds(of_counts, cell, &mut spare)).transpose().map_err(in_counts)?.flatten();
        let count = kinds.as_ref().map(|kinds| total(&kinds[0].1));
        let blows = damage.map(|cell| blows(of_damage, cell, count, &mut spare)).transpose().map_err(in_damage)?;

        // A single list of damage, for as many attacks, settles which of the attacks are meant.
        let is_settled = matches!(blows.as_deref(), Some([(_, only)]) if only.len() > 1 && Some(total(only)) == count);
        let take = of_counts.take.or(is_settled.then_some(Take::First));
        let kinds = kinds.map(|all| pick(all, take)).transpose().map_err(in_counts)?;
        let blows = blows.map(|all| pick(all, of_damage.take)).transpose().map_err(in_damage)?;
        let blows = blows.zip(damage).map(|(blows, cell)| without_afterword(blows, cell, kinds.as_deref(), &mut spare));
        let blamed = |why| if damage.is_some() { in_damage(why) } else { in_counts(why) };
        let mut routine = paired(kinds, blows).and_then(|all| self.routine(all, damage.is_some())).map_err(blamed)?;
        routine.riders.extend(spare.into_iter().map(|text| (text, Attached::All)));
        match (count, counts) {
            (Some(_), _) => {}
            (None, Some(_)) if routine.damage.len() > 1 => return Err(blamed(Unread::Mismatch)),
            (None, Some(rolled)) => routine.count.clone_from(&rolled.figure),
            // A lone damage says nothing of how many attacks there are.
            (None, None) => routine.count = routine.count.filter(|count| damage.is_some() && count != "1"),
        }
        Ok(routine)
    }

    /// Whether `text` is like `1d6/2` or `2/2`, in a column that only its heading says is one of routines.
    fn may_divide(&self, text: &str) -> bool {
        let is_told = self.dice.keys.iter().any(|keys| keys.holds.is_some() && keys.headings.is_none());
        let [one, other] = split(text, &["/"])[..] else { return false };
        let is_number = |part: &str| part.parse::<u32>().is_ok();
        !is_told && has_digit(one) && has_digit(other) && (is_number(one) || is_number(other))
    }

    fn routine(&self, attacks: Vec<Attack>, has_damage_cell: bool) -> Result<Routine, Unread> {
        let is_described = |attack: &Attack| !attack.name.is_empty() || attack.damage.is_some();
        let gives_damage = has_damage_cell || self.attacks_have_damage && attacks.iter().any(is_described);
        let (was_armed, mut routine, mut rolled) = (total(&attacks) > 0, Routine::default(), Vec::new());
        for attack in attacks {
            match if gives_damage { self.with_damage(attack) } else { Ok(attack) } {
                Ok(attack) => rolled.push(attack),
                Err(ability) => routine.riders.extend((!ability.is_empty()).then_some((ability, Attached::All))),
            }
        }
        let (count, mut earlier) = (total(&rolled), 0);
        if count > MOST_ATTACKS {
            return Err(Unread::Unknown);
        } else if count == 0 && was_armed && !routine.riders.iter().any(|(name, _)| (self.is_ability)(name)) {
            return Err(Unread::Harmless);
        }
        let has_bonuses = self.takes_bonuses && rolled.iter().all(|attack| attack.bonus.is_some());
        for Attack { times, name, bonus, damage, mut riders } in rolled {
            let times = times.unwrap_or(1);
            match bonus {
                Some(bonus) if has_bonuses => routine.bonuses.extend(vec![bonus.to_string(); times]),
                _ => riders.extend(bonus.map(|bonus| format!("{bonus:+} to hit"))),
            }
            // `2d6 pincer` may only repeat the name in `2 pincers`.
            riders.retain(|rider| !name.contains(rider.as_str()) || (self.is_ability)(rider));
            let attached = match times {
                _ if times == count => Attached::All,
                1 => Attached::One(earlier + 1),
                _ => Attached::Several,
            };
            routine.riders.extend(riders.into_iter().map(|rider| (rider, attached)));
            // One with no attacks still has its damage, for any rule that asks.
            routine.damage.extend(damage.into_iter().flat_map(|it| vec![it; if count == 0 { 1 } else { times }]));
            earlier += times;
        }
        Ok(Routine { count: Some(count.to_string()), ..routine })
    }

    /// An attack with no damage may be a touch that brings an ability, or a weapon. Otherwise it is no attack at all,
    /// but an ability such as a gaze, and the error is its name.
    fn with_damage(&self, attack: Attack) -> Result<Attack, String> {
        if attack.damage.is_some() {
            return Ok(attack);
        }
        let described = format!("{} ({})", attack.name, attack.riders.join(", "));
        if let Some(ability) = [described, attack.name.clone()].into_iter().find(|text| (self.is_ability)(text)) {
            return Err(ability);
        }
        let damage = match &attack.riders[..] {
            [] => self.dice.value_by_form(&attack.name),
            riders => riders.iter().any(|rider| (self.is_ability)(rider)).then(|| "0".into()),
        };
        match damage {
            Some(_) => Ok(Attack { damage, ..attack }),
            None => Err([attack.name].into_iter().chain(attack.riders).find(|it| !it.is_empty()).unwrap_or_default()),
        }
    }
}

/// The attacks in a cell of attacks; `None` if their number is rolled.
fn kinds(parser: Parser, cell: &Printed, spare: &mut Vec<String>) -> Result<Option<Alternatives>, Unread> {
    let is_bonus = cell.text.starts_with(['+', '-']) && cell.text != "-" && !has_roll(&cell.text);
    match &cell.figure {
        // `+4` is a bonus, and `yes` no number.
        _ if is_bonus || ["yes", "true"].contains(&&*cell.text) => Err(Unread::Unknown),
        Some(figure) => Ok(figure.parse().ok().map(|times| only(Attack { times: Some(times), ..Attack::default() }))),
        None => parser.alternatives(&cell.text, spare).map(Some),
    }
}

/// The attacks in a cell of damage, in a row that has this `count` of them.
fn blows(
    parser: Parser,
    cell: &Printed,
    count: Option<usize>,
    spare: &mut Vec<String>,
) -> Result<Alternatives, Unread> {
    let parsed = parser.alternatives(&cell.text, spare);
    let Some(figure) = &cell.figure else { return parsed };
    // `1d4 x 2` is a product unless the row has that many attacks, and `1d6 + 2d6` a sum unless it has something extra.
    let is_several = |attacks: &[Attack]| match attacks {
        [only] if parser.has_extra && !only.riders.is_empty() => true,
        _ => total(attacks) > 1 && Some(total(attacks)) == count,
    };
    let whole = || only(Attack { damage: Some(figure.clone()), ..Attack::default() });
    Ok(parsed.ok().filter(|all| is_several(&all[0].1)).unwrap_or_else(whole))
}

/// `blows` less the words at the end of `1d4/1d4, paralysis` or `1d8 & poison`, unless each has an attack of its own.
fn without_afterword(
    mut blows: Vec<Attack>,
    cell: &Printed,
    kinds: Option<&[Attack]>,
    spare: &mut Vec<String>,
) -> Vec<Attack> {
    let joined = split(&cell.text, &["/"]).last().map_or(0, |last| split(last, &JOINS).len());
    for _ in 1..joined {
        let pairs_up = kinds.is_some_and(|kinds| kinds.len() == blows.len() || total(kinds) == total(&blows));
        let is_spare = !pairs_up && blows.len() > 1;
        let word = blows.pop_if(|last| is_spare && last.damage.is_none());
        spare.extend(word.into_iter().flat_map(|word| word.with_name_as_rider().riders));
    }
    blows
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
        count if count == total(&blows) && count <= MOST_ATTACKS => (one_by_one(&kinds), one_by_one(&blows)),
        _ => return Err(Unread::Mismatch),
    };
    // As in `1 bite, 2 claws` with `1d6 claw, 1d10 bite`.
    let names = |kind: &Attack, blow: &Attack| !blow.name.is_empty() && kind.name.contains(&blow.name);
    if kinds.iter().zip(&blows).any(|(own, blow)| !names(own, blow) && kinds.iter().any(|kind| names(kind, blow))) {
        return Err(Unread::Mismatch);
    }
    let pair = |(kind, blow): (Attack, Attack)| match (kind.damage, blow.damage) {
        (Some(one), Some(other)) if one != other => Err(Unread::Mismatch),
        (one, other) => Ok(Attack {
            bonus: kind.bonus.or(blow.bonus),
            damage: one.or(other),
            riders: [kind.riders, blow.riders].concat(),
            ..kind
        }),
    };
    kinds.into_iter().zip(blows).map(pair).collect()
}
