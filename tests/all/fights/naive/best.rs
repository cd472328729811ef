//! The most that choices can achieve, by working back from the end of every way that a trial can go.

use std::collections::BTreeMap;

use super::{
    dice::{Beginning, Dice, EveryWay},
    evaluate::Play,
    rules::Rules,
    trial::Trial,
    world::Value,
};

/// All that a chooser knows within one step: which event it is, every throw and choice before that, and what is known in it.
type Situation = (usize, Vec<(i64, i64)>, Vec<Value>);

/// One way for a step to go.
struct Way {
    /// Each choice, with the option taken.
    choices: Vec<(Situation, usize)>,
    /// The chance of its dice, times the worth of where it leads.
    worth: f64,
}

struct Choosing {
    ways: EveryWay,
    events: usize,
    choices: Vec<(Situation, usize)>,
}

impl Dice for Choosing {
    fn throw(&mut self, sides: i64) -> i64 {
        self.ways.throw(sides)
    }

    fn one_in(&mut self, odds: i64) -> bool {
        self.ways.one_in(odds)
    }

    fn is_negligible(&self) -> bool {
        self.ways.is_negligible()
    }

    fn begin_event(&mut self) -> Beginning {
        self.events += 1;
        (self.events, self.ways.made)
    }

    fn choose(&mut self, (event, throws): Beginning, known: &[Value], options: usize) -> usize {
        let option = self.ways.throw(options as i64) as usize - 1;
        self.ways.chance *= options as f64;
        self.choices.push(((event, self.ways.throws[..throws].into(), known.into()), option));
        option
    }
}

/// The highest that `sign` times a measure can be, times `sign`; unless that takes more than `effort` steps.
pub fn best(rules: &Rules, measure: usize, sign: f64, effort: u32) -> Option<f64> {
    Search { rules, measure, sign, effort, worths: BTreeMap::new() }.worth(Trial::new()).map(|worth| sign * worth)
}

struct Search<'a> {
    rules: &'a Rules,
    measure: usize,
    sign: f64,
    effort: u32,
    worths: BTreeMap<Trial, f64>,
}

impl Search<'_> {
    fn worth(&mut self, mut trial: Trial) -> Option<f64> {
        let mut dice = Choosing { ways: EveryWay::after(1.0), events: 0, choices: Vec::new() };
        if trial.is_over() {
            let mut play = Play { rules: self.rules, world: &mut trial.world, dice: &mut dice, raised: 0 };
            let value = play.alone(&self.rules.measures[self.measure].value, vec![]).number();
            return Some(self.sign * *value.numer() as f64 / *value.denom() as f64);
        }
        if let Some(&worth) = self.worths.get(&trial) {
            return Some(worth);
        }
        let mut ways = Vec::new();
        while ways.is_empty() || dice.ways.advance() {
            let mut next = trial.clone();
            (self.effort, dice.events) = (self.effort.checked_sub(1)?, 0);
            next.step(self.rules, &mut dice);
            ways.push(Way { choices: std::mem::take(&mut dice.choices), worth: dice.ways.chance * self.worth(next)? });
        }
        Some(*self.worths.entry(trial).or_insert(most(ways.iter().collect(), 0)))
    }
}

/// The most that can be had from some ways that agree in their first so many choices.
fn most(ways: Vec<&Way>, made: usize) -> f64 {
    let (mut settled, mut open) = (0.0, BTreeMap::<_, BTreeMap<_, Vec<_>>>::new());
    for way in ways {
        match way.choices.get(made) {
            Some((situation, option)) => open.entry(situation).or_default().entry(option).or_default().push(way),
            None => settled += way.worth,
        }
    }
    let best =
        |options: BTreeMap<_, _>| options.into_values().map(|ways| most(ways, made + 1)).fold(f64::MIN, f64::max);
    settled + open.into_values().map(best).sum::<f64>()
}
