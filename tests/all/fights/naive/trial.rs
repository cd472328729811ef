//! The course of a trial: fights and their rounds, or the steps of a repeat.

use std::collections::BTreeMap;

use super::{
    dice::Dice,
    evaluate::Play,
    events::Raised,
    rules::{Rules, Shape},
    syntax::Name,
    world::{Member, Side, Stored, Value, Who, World},
};

/// A trial between two steps, which is where equal ones can be merged.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trial {
    /// The next is last.
    agenda: Vec<Step>,
    pub world: World,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Start,
    Repeat(Name),
    FightStart,
    RoundStart,
    /// All who have one initiative number.
    Number(Vec<Who>),
    Turn(Who),
    RoundEnd,
    FightEnd,
}

impl Trial {
    pub fn new() -> Self {
        Self { agenda: vec![Step::Start], world: World::default() }
    }

    pub fn is_over(&self) -> bool {
        self.agenda.is_empty()
    }

    pub fn step(&mut self, rules: &Rules, dice: &mut dyn Dice) {
        let next = Play { rules, world: &mut self.world, dice, raised: 0 }.step(self.agenda.pop().unwrap());
        self.agenda.extend(next.into_iter().rev());
    }
}

impl Play<'_> {
    /// Returns the steps that come straight after it.
    fn step(&mut self, step: Step) -> Vec<Step> {
        match step {
            Step::Start => self.start_trial(),
            Step::Repeat(event) => self.repeat(event),
            Step::FightStart => {
                self.conclude(Raised::new());
                self.for_each("fight_start", "fight");
                vec![Step::RoundStart]
            }
            Step::RoundStart => self.start_round(),
            Step::Number(_) | Step::RoundEnd if self.world.is_decided() => vec![],
            Step::Number(mut acting) => {
                acting.retain(|&c| self.world.stands(c));
                if acting.iter().any(|c| c.side != acting[0].side) && self.dice.throw(2) == 2 {
                    acting.sort_by_key(|c| 1 - c.side);
                }
                acting.into_iter().map(Step::Turn).collect()
            }
            Step::Turn(c) => {
                self.turn(c);
                vec![]
            }
            Step::RoundEnd => {
                self.for_each("round_end", "round");
                vec![]
            }
            Step::FightEnd => self.end_fight(),
        }
    }

    fn listed(&self) -> usize {
        if let Shape::Fight { listed } = self.rules.shape { listed } else { 1 }
    }

    fn start_trial(&mut self) -> Vec<Step> {
        self.world.fights = 1;
        self.world.state = vec![Stored::default(); self.rules.state.len()];
        let sides = [1 - self.listed(), self.listed()];
        sides.into_iter().for_each(|side| self.make(side));
        sides.into_iter().for_each(|side| self.start_side(side));
        self.start_all(None);
        vec![if let Shape::Repeat { event } = self.rules.shape { Step::Repeat(event) } else { Step::FightStart }]
    }

    fn make(&mut self, side: usize) {
        let (rules, own) = (self.rules, &self.rules.sides[side]);
        let mut members = Vec::new();
        for &(kind, ref count) in &own.entries[(self.world.fights - 1) % own.entries.len()] {
            let member = Member { kind, stands: true, attributes: vec![Stored::default(); rules.kinds[kind].len()] };
            members.extend(vec![member; self.alone(count, vec![]).number().to_integer().try_into().unwrap()]);
        }
        self.world.sides[side] = Side { attributes: vec![Stored::default(); own.attributes.len()], members };
    }

    fn start_side(&mut self, side: usize) {
        self.start_all(Some(Value::Side(side)));
        self.world.members(side).for_each(|c| self.start_all(Some(Value::Combatant(c))));
    }

    fn until_holds(&mut self) -> bool {
        self.rules.until.as_ref().is_some_and(|until| self.alone(until, vec![]).holds())
    }

    fn repeat(&mut self, event: Name) -> Vec<Step> {
        if self.until_holds() {
            return vec![];
        }
        if self.rules.limit == Some(self.world.rounds) {
            self.world.is_unfinished = true;
            return vec![];
        }
        self.event(event, None, vec![]);
        self.world.rounds += 1;
        vec![Step::Repeat(event)]
    }

    fn start_round(&mut self) -> Vec<Step> {
        if self.world.is_decided() || self.rules.limit == Some(self.world.round) {
            return vec![Step::FightEnd];
        }
        self.world.round += 1;
        self.world.rounds += 1;
        self.conclude(Raised::new());
        let mut numbers = BTreeMap::<_, Vec<_>>::new();
        for side in 0..2 {
            let shared = self.ask("side_initiative", &[Value::Side(side)], 0).number();
            for c in self.world.standing(side).collect::<Vec<_>>() {
                numbers.entry(shared + self.ask("initiative", &[Value::Combatant(c)], 0).number()).or_default().push(c);
            }
        }
        self.for_each("round_start", "round");
        numbers.into_values().rev().map(Step::Number).chain([Step::RoundEnd, Step::RoundStart]).collect()
    }

    /// The events of a round's or a fight's start or end: `whole` once, then each side, then each combatant.
    fn for_each(&mut self, on: Name, whole: Name) {
        self.event(on, Some(whole), vec![]);
        for side in 0..2 {
            if !self.world.is_beaten(side) || on == "fight_end" {
                self.event(on, Some("side"), vec![("self", Value::Side(side))]);
            }
        }
        for c in self.world.everyone() {
            if self.world.stands(c) || on == "fight_end" {
                self.event(on, Some("combatant"), vec![("self", Value::Combatant(c))]);
            }
        }
    }

    fn end_fight(&mut self) -> Vec<Step> {
        let (listed, lasting) = (self.listed(), 1 - self.listed());
        self.world.is_settled = true;
        self.world.is_unfinished = !self.world.is_decided();
        self.for_each("fight_end", "fight");
        let has_more = self.rules.until.is_some() || self.world.fights < self.rules.sides[listed].entries.len();
        if !self.world.wins(lasting) || self.until_holds() || !has_more {
            return vec![];
        }
        self.world.is_settled = false;
        self.world.fights += 1;
        self.world.round = 0;
        let recovered: Vec<_> = self.world.members(lasting).filter(|&c| !self.is_out(c)).collect();
        recovered.into_iter().for_each(|c| self.world.member(c).stands = true);
        self.make(listed);
        self.start_side(listed);
        vec![Step::FightStart]
    }
}
