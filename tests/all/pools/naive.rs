//! What the manual says of dice, pools and decks, on plain lists.

use super::chances::Chances;

/// From the highest down.
pub type Dice = Vec<i64>;

pub fn sorted(dice: impl IntoIterator<Item = i64>) -> Dice {
    let mut dice = Vec::from_iter(dice);
    dice.sort_unstable_by(|a, b| b.cmp(a));
    dice
}

/// The dice of several independent rolls together.
pub fn together(rolls: impl IntoIterator<Item = Chances<Dice>>) -> Chances<Dice> {
    let add = |so_far: Chances<Dice>, roll| so_far.and(&roll, |a, b: &Dice| sorted(a.iter().chain(b).copied()));
    rolls.into_iter().fold(Chances::certain(Vec::new()), add)
}

pub fn highest(kept: i64, dice: &[i64]) -> Dice {
    dice.iter().copied().take(kept.max(0) as usize).collect()
}

pub fn lowest(kept: i64, dice: &[i64]) -> Dice {
    sorted(dice.iter().copied().rev().take(kept.max(0) as usize))
}

pub fn sets(dice: &[i64]) -> Dice {
    sorted(dice.chunk_by(|a, b| a == b).map(|set| set.len() as i64))
}

pub fn straight(dice: &[i64]) -> i64 {
    dice.iter().map(|&low| (low..).take_while(|face| dice.contains(face)).count() as i64).max().unwrap_or(0)
}

pub fn without<T: PartialEq + Clone>(all: &[T], gone: &[T]) -> Vec<T> {
    let mut left = all.to_vec();
    for item in gone {
        if let Some(place) = left.iter().position(|own| own == item) {
            left.remove(place);
        }
    }
    left
}

pub fn beats(one: &[i64], other: &[i64]) -> i64 {
    one.iter().zip(other).filter(|(one, other)| one > other).count() as i64
}

/// One die, with the modifiers that apply to it alone. A condition is the faces that meet it.
#[derive(Clone, Default)]
pub struct Die {
    pub faces: Vec<i64>,
    pub reroll: Option<(&'static str, Vec<i64>)>,
    pub explode: Option<(&'static str, Vec<i64>)>,
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Die {
    /// It, and any extra dice that it brings.
    pub fn roll(&self) -> Chances<Dice> {
        let fresh = Chances::one_of(self.faces.clone());
        let first = match &self.reroll {
            Some(("ro", on)) => {
                fresh.then(|face| if on.contains(face) { fresh.clone() } else { Chances::certain(*face) })
            }
            Some((_, on)) => Chances::one_of(self.faces.iter().copied().filter(|face| !on.contains(face))),
            None => fresh.clone(),
        };
        let (marks, on) = self.explode.clone().unwrap_or_default();
        let goes_on = |run: &Dice| on.contains(&run[run.len() - 1]) && (marks != "!o" || run.len() == 1);
        let mut runs = first.map(|&face| vec![face]);
        while runs.0.keys().any(goes_on) {
            runs = runs.then(|run| match goes_on(run) {
                true => fresh.map(|&face| [run, &[face][..]].concat()),
                false => Chances::certain(run.clone()),
            });
        }
        runs.map(|run| {
            let shown: Dice = match marks {
                "!!" => vec![run.iter().sum()],
                "!p" => run.iter().enumerate().map(|(place, face)| face - i64::from(place > 0)).collect(),
                _ => run.clone(),
            };
            sorted(shown.into_iter().map(|die| die.max(self.min.unwrap_or(die)).min(self.max.unwrap_or(i64::MAX))))
        })
    }
}

/// A row of a table: its value, its colour's place among the words, and whether it is lucky.
pub type Card = [i64; 3];

/// A hand of `count` cards, each put back or not.
pub fn draw(count: i64, deck: &[Card], puts_back: bool) -> Chances<Vec<Card>> {
    let next = |hand: &Vec<Card>| {
        let left = if puts_back { deck.to_vec() } else { without(deck, hand) };
        Chances::one_of(left).map(|card| {
            let mut hand = [hand, &[*card][..]].concat();
            hand.sort_unstable();
            hand
        })
    };
    (0..count).fold(Chances::certain(Vec::new()), |hands, _| hands.then(next))
}
