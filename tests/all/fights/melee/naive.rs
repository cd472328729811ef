//! The turn order exactly as the manual words it, with no thought for speed and no code shared with oddsmith.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::generate::{Damage, Fight, Group, Initiative, MEASURES, Targeting};
use crate::fights::naive::{Dice as _, EveryWay};

pub type Figures = [f64; MEASURES.len()];

/// Gives 1 to `sides`.
type Dice<'a> = &'a mut dyn FnMut(i64) -> i64;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    combatants: Vec<Combatant>,
    fled: [bool; 2],
    rounds: i64,
    one_omen: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Combatant {
    side: usize,
    group: usize,
    hp: i64,
    max_hp: i64,
    standing: bool,
}

impl State {
    fn standing(&self, side: usize) -> Vec<usize> {
        (0..self.combatants.len()).filter(|&c| self.combatants[c].side == side && self.combatants[c].standing).collect()
    }

    fn ended(&self) -> bool {
        self.standing(0).is_empty() || self.standing(1).is_empty()
    }

    fn figures(&self) -> Figures {
        let [left, right] = [0, 1].map(|side| !self.standing(side).is_empty());
        let hp: i64 = self.combatants.iter().filter(|c| c.side == 1).map(|c| c.hp).sum();
        let [wins, loses, draw, unfinished] =
            [left && !right, right && !left, !left && !right, left && right].map(f64::from);
        [
            wins,
            loses,
            draw,
            unfinished,
            self.rounds as f64,
            self.standing(0).len() as f64,
            hp as f64,
            self.one_omen.into(),
        ]
    }
}

impl Fight {
    fn group(&self, combatant: &Combatant) -> &Group {
        &self.sides[combatant.side][combatant.group]
    }

    fn start(&self, dice: Dice) -> State {
        let mut state = State::default();
        for (side, groups) in self.sides.iter().enumerate() {
            for (place, group) in groups.iter().enumerate() {
                for _ in 0..if group.count_varies { group.count + dice(2) - 2 } else { group.count } {
                    let hp = if group.hp_varies { group.hp + dice(2) - 1 } else { group.hp };
                    state.combatants.push(Combatant { side, group: place, hp, max_hp: hp, standing: true });
                }
            }
        }
        let tossing = state.combatants.iter().filter(|c| self.omens && c.side == 1);
        state.one_omen = tossing.map(|_| dice(2) - 1).sum::<i64>() == 1;
        self.check_out(&mut state, dice);
        state
    }

    fn is_over(&self, state: &State) -> bool {
        state.ended() || state.rounds == self.limit
    }

    fn round(&self, mut state: State, dice: Dice) -> State {
        state.rounds += 1;
        let initiative = self.roll_initiative(&state, dice);
        for c in 0..state.combatants.len() {
            let combatant = &mut state.combatants[c];
            if self.bleeding && combatant.standing && combatant.hp < combatant.max_hp && dice(2) == 1 {
                combatant.hp -= 1;
                self.check_out(&mut state, dice);
            }
        }
        for value in (0..=3).rev() {
            if state.ended() {
                return state;
            }
            let mut acting = [0, 1].map(|side| state.standing(side));
            acting.iter_mut().for_each(|side| side.retain(|&c| initiative[c] == value));
            if acting.iter().all(|side| !side.is_empty()) && dice(2) == 2 {
                acting.reverse();
            }
            acting.concat().into_iter().for_each(|c| self.turn(&mut state, c, dice));
        }
        if !state.ended() {
            for combatant in state.combatants.iter_mut().filter(|c| c.standing && self.group(c).regenerates) {
                combatant.hp = combatant.max_hp.min(combatant.hp + 1);
            }
        }
        state
    }

    fn roll_initiative(&self, state: &State, dice: Dice) -> Vec<i64> {
        let sides = [0, 1].map(|side| match self.initiative {
            Initiative::Leads(leader) => i64::from(side == leader),
            Initiative::SideDice | Initiative::SideDiceAndSpeed => dice(2),
            _ => 0,
        });
        let own = |c: &Combatant| match self.initiative {
            Initiative::Speed | Initiative::SideDiceAndSpeed => sides[c.side] + self.group(c).speed,
            Initiative::OwnDice if c.standing => dice(2),
            _ => sides[c.side],
        };
        state.combatants.iter().map(own).collect()
    }

    fn turn(&self, state: &mut State, attacker: usize, dice: Dice) {
        let (group, mut target) = (self.group(&state.combatants[attacker]), None::<usize>);
        for _ in 0..group.attacks {
            if !target.is_some_and(|kept| self.candidates(state, state.combatants[kept].side).contains(&kept)) {
                target = self.pick(state, 1 - state.combatants[attacker].side, dice);
            }
            let Some(defender) = target else { continue };
            let is_wounded = state.combatants[attacker].hp < state.combatants[attacker].max_hp;
            let margin = dice(3) - (group.needs - i64::from(self.desperate && is_wounded));
            if margin >= 0 {
                state.combatants[defender].hp -= self.harm(state, defender, margin, dice);
                state.combatants[attacker].hp -= i64::from(self.group(&state.combatants[defender]).thorns);
                self.check_out(state, dice);
            }
        }
    }

    fn harm(&self, state: &State, defender: usize, margin: i64, dice: Dice) -> i64 {
        match self.damage {
            Damage::Margin => margin + 1,
            Damage::Table if dice(2) == 1 => 0,
            Damage::Table => dice(2),
            Damage::Tosses => dice(2) + dice(2) - 2,
            Damage::Soaked => {
                let own = &state.combatants[defender];
                let first = state.combatants.iter().find(|c| c.side == own.side).unwrap();
                let cover = if self.is_covered(own.side, own.group) { first } else { own };
                2 - (cover.max_hp - self.group(cover).hp)
            }
        }
    }

    /// Those of a side who may be attacked.
    fn candidates(&self, state: &State, side: usize) -> Vec<usize> {
        let allowed = |&(ahead, c): &(usize, usize)| match self.targeting {
            Targeting::FrontRank => ahead < 2,
            Targeting::Fresh => ahead == 0 || state.combatants[c].hp == state.combatants[c].max_hp,
            _ => true,
        };
        state.standing(side).into_iter().enumerate().filter(allowed).map(|(_, c)| c).collect()
    }

    fn pick(&self, state: &State, side: usize, dice: Dice) -> Option<usize> {
        let mut enemies = self.candidates(state, side);
        let health = |&c: &usize| match self.targeting {
            Targeting::Weakest => state.combatants[c].hp,
            // Every maximum divides 6.
            Targeting::MostHurt => state.combatants[c].hp * 6 / state.combatants[c].max_hp,
            _ => 0,
        };
        let lowest = enemies.iter().map(health).min()?;
        enemies.retain(|c| health(c) == lowest);
        Some(enemies[dice(enemies.len() as i64) as usize - 1])
    }

    fn check_out(&self, state: &mut State, dice: Dice) {
        loop {
            let counts = [0, 1].map(|side| state.combatants.iter().filter(|c| c.side == side && c.standing).count());
            let out = |c: &Combatant| {
                c.hp <= 0 || state.fled[c.side] || self.surrender && counts[c.side] == 1 && counts[1 - c.side] >= 2
            };
            let falling: Vec<_> = (0..state.combatants.len())
                .filter(|&c| state.combatants[c].standing && out(&state.combatants[c]))
                .collect();
            if falling.is_empty() {
                return;
            }
            falling.iter().for_each(|&c| state.combatants[c].standing = false);
            for side in falling.iter().map(|&c| state.combatants[c].side) {
                state.fled[side] = state.fled[side] || self.morale && dice(2) == 1;
            }
        }
    }

    /// The exact figures, by following every way that the dice can fall.
    pub fn enumerate(&self) -> Figures {
        let mut figures = Figures::default();
        let mut states = BTreeMap::new();
        every_way(1.0, &mut states, |dice| self.start(dice));
        while !states.is_empty() {
            for (state, chance) in std::mem::take(&mut states) {
                if self.is_over(&state) {
                    figures.iter_mut().zip(state.figures()).for_each(|(sum, figure)| *sum += chance * figure);
                } else {
                    every_way(chance, &mut states, |dice| self.round(state.clone(), dice));
                }
            }
        }
        figures
    }

    /// Estimates of the figures, and their standard errors.
    pub fn sample(&self, trials: u32) -> [Figures; 2] {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
        let dice: Dice = &mut |sides| generator.random_range(1..=sides);
        let [mut means, mut squares] = [Figures::default(); 2];
        for _ in 0..trials {
            let mut state = self.start(dice);
            while !self.is_over(&state) {
                state = self.round(state, dice);
            }
            for (measure, figure) in state.figures().into_iter().enumerate() {
                means[measure] += figure / f64::from(trials);
                squares[measure] += figure * figure / f64::from(trials);
            }
        }
        // An outcome that was never seen may still be worth about one trial.
        let variance = |measure: usize| (squares[measure] - means[measure].powi(2)).max(0.0) + 1.0 / f64::from(trials);
        [means, std::array::from_fn(|measure| (variance(measure) / f64::from(trials)).sqrt())]
    }
}

fn every_way(chance: f64, reached: &mut BTreeMap<State, f64>, play: impl Fn(Dice) -> State) {
    let mut ways = EveryWay::after(chance);
    loop {
        let state = play(&mut |sides| ways.throw(sides));
        *reached.entry(state).or_default() += ways.chance;
        if !ways.advance() {
            return;
        }
    }
}
