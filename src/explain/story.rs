//! Turning the notes of one trial into lines of text.

use std::collections::VecDeque;

use num_rational::Rational64;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choices::Choices;
use crate::{
    compile::script::{LineKind, Part, Script},
    model::{Observer, Reg, Site},
};

/// A longer story keeps this many lines from its start, and as many from its end.
const KEPT_LINES: usize = 2_000;
/// Details share a line up to this width.
const WIDTH: usize = 110;
/// No more of a pool's dice are listed than this.
const LISTED_DICE: usize = 20;

pub struct Narrator<'a, T> {
    script: &'a Script,
    choices: Option<Choices<'a>>,
    /// What was last chosen at each site, until it is used and so told.
    chosen: FxHashMap<Site, Vec<i64>>,
    throw: T,
    dice: FxHashMap<Reg, Vec<i64>>,
    /// The details already told in this event.
    told: FxHashSet<usize>,
    dormant: FxHashSet<String>,
    last_kind: Option<LineKind>,
    opening: Vec<String>,
    ending: VecDeque<String>,
    left_out: u64,
}

impl<'a, T> Narrator<'a, T> {
    pub fn new(script: &'a Script, choices: Option<Choices<'a>>, throw: T) -> Self {
        let (chosen, dice, told, dormant, opening, ending) = Default::default();
        Self { script, choices, chosen, throw, dice, told, dormant, last_kind: None, opening, ending, left_out: 0 }
    }

    pub fn into_lines(self) -> Vec<String> {
        let gap = (self.left_out > 0).then(|| format!("\n... {} lines are left out here ...\n", self.left_out));
        let key =
            (!self.dormant.is_empty()).then(|| "(A name that can only be 0 or false is mentioned just once.)".into());
        key.into_iter().chain(self.opening).chain(gap).chain(self.ending).collect()
    }

    fn sentence(&self, parts: &[Part], values: &[i64]) -> String {
        let mut values = values.iter().copied();
        parts.iter().map(|part| self.told_part(part, &mut || values.next().unwrap_or_default())).collect()
    }

    fn told_part(&self, part: &Part, next: &mut dyn FnMut() -> i64) -> String {
        match part {
            Part::Text(text) => text.clone(),
            Part::Number => Rational64::new(next(), next()).to_string(),
            Part::Truth | Part::Word(_) | Part::Mixed(_) | Part::Name(_) => part.show(next()),
            Part::Dice(reg) => self.dice.get(reg).map(|dice| listed(dice)).unwrap_or_default(),
            Part::Sequence(parts) => parts.iter().map(|part| self.told_part(part, next)).collect(),
            Part::Pool(shares) => {
                let mut dice = Vec::new();
                for share in shares {
                    let (die, count) = (self.told_part(share, next), next());
                    match count {
                        ..=FEW_ALIKE => dice.extend(std::iter::repeat_n(die, count.max(0) as usize)),
                        _ => dice.push(format!("{count} of {die}")),
                    }
                }
                format!("[{}]", dice.join(", "))
            }
        }
    }

    fn push(&mut self, line: String) {
        if self.opening.len() < KEPT_LINES {
            return self.opening.push(line);
        }
        self.ending.push_back(line);
        if self.ending.len() > KEPT_LINES {
            self.ending.pop_front();
            self.left_out += 1;
        }
    }
}

fn listed(dice: &[i64]) -> String {
    let shown: Vec<_> = dice.iter().take(LISTED_DICE).map(i64::to_string).collect();
    match dice.len() {
        0 | 1 => String::new(),
        2..=LISTED_DICE => format!(" ({})", shown.join(", ")),
        _ => format!(" ({}, ...)", shown.join(", ")),
    }
}

impl<T: FnMut(i64) -> i64> Observer for Narrator<'_, T> {
    fn throw(&mut self, sides: i64) -> i64 {
        (self.throw)(sides)
    }

    fn rolled(&mut self, reg: Reg, dice: &[i64]) {
        self.dice.insert(reg, dice.to_vec());
    }

    fn note(&mut self, note: usize, values: &[i64]) {
        let Some(kind) = self.script.get(note).map(|line| line.kind) else {
            return drop(self.chosen.insert(Site::new(note - self.script.len()), values.into()));
        };
        if kind == LineKind::Boundary {
            return self.told.clear();
        }
        if kind == LineKind::Detail && !self.told.insert(note) {
            return;
        }
        let mut sentence = self.sentence(&self.script[note].parts, values);
        let kind = match kind {
            LineKind::Choice(site) => {
                let Some((choices, chosen)) = self.choices.as_ref().zip(self.chosen.remove(&site)) else { return };
                sentence += &choices.sentence(site, &chosen);
                if values.is_empty() { kind } else { LineKind::Action }
            }
            _ => kind,
        };
        if kind == LineKind::Dormant && !self.dormant.insert(sentence.clone()) {
            return;
        }
        let kind = if kind == LineKind::Dormant { LineKind::Detail } else { kind };
        if self.last_kind.is_none() && kind != LineKind::Heading {
            self.push("\nThe start".into());
        }
        let continued = self.last_kind.replace(kind) == Some(LineKind::Detail) && kind == LineKind::Detail;
        match self.ending.back_mut().or(self.opening.last_mut()) {
            Some(line) if continued && line.len() + sentence.len() < WIDTH => *line += &format!("; {sentence}"),
            _ => self.push(match kind {
                LineKind::Heading | LineKind::Boundary => format!("\n{sentence}"),
                LineKind::Action => format!("  {sentence}"),
                LineKind::Change | LineKind::Choice(_) => format!("    {sentence}"),
                LineKind::Detail | LineKind::Dormant => format!("      {sentence}"),
            }),
        }
    }
}

/// More like dice than this are counted rather than listed.
const FEW_ALIKE: i64 = 5;
