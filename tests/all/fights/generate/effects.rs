//! Declared events, effects, and what they raise.
//!
//! An attack may raise any declared event, and a declared event those after it. Whatever else could make a circle
//! has a guard that ends it: fuel, a role that counts down, or long odds.

use toml::Value;

use super::{
    Generator, Trial,
    expressions::{Context, Kind},
};

#[derive(Clone)]
pub struct Declared {
    name: String,
    roles: Vec<(Kind, String)>,
}

/// What may be raised with no guard.
#[derive(Clone, Copy)]
pub enum Reach {
    Anything,
    /// The declared events from this one on.
    From(usize),
}

impl Generator {
    pub(super) fn declare_events(&mut self) {
        for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3]) {
            let mut roles = Vec::new();
            for (kind, role, chance) in [
                (Kind::Combatant, "victim", 75),
                (Kind::Side, "band", if self.trial == Trial::Repeat { 0 } else { 30 }),
                (Kind::Word, "manner", 30),
                (Kind::Combatant, "source", 25),
                (Kind::Truth, "is_bad", 10),
                (Kind::Half, "share", 10),
                (Kind::Number, "n", 65),
            ] {
                roles.extend(self.percent(chance).then(|| (kind, role.to_owned())));
            }
            let name = self.fresh("event");
            self.draft.put(&format!("events.{name}"), roles.iter().map(|(_, role)| role.clone()).collect::<Vec<_>>());
            self.events.push(Declared { name, roles });
        }
    }

    fn arguments(&mut self, event: &Declared, context: &Context) -> Option<Vec<String>> {
        event.roles.iter().map(|&(kind, _)| self.of_kind(kind, context)).collect()
    }

    fn raise_attack(&mut self, context: &Context) -> Option<String> {
        let attacker = self.combatant(context)?;
        let defender = (0..3).filter_map(|_| self.combatant(context)).find(|defender| *defender != attacker);
        match (self.trial, self.within(0, 9), defender) {
            (Trial::Repeat, ..) if self.draft.get("repeat.each").is_none() => None,
            (_, 0, _) | (Trial::Repeat, _, None) => Some(format!("attack({attacker}, {attacker})")),
            (_, 1..=5, Some(defender)) | (Trial::Repeat, _, Some(defender)) => {
                Some(format!("attack({attacker}, {defender})"))
            }
            _ => Some(format!("attack({attacker})")),
        }
    }

    pub(super) fn raise(&mut self, reach: Reach, context: &Context) -> Option<String> {
        let options = match reach {
            Reach::Anything if self.events.is_empty() || self.percent(35) => return self.raise_attack(context),
            Reach::Anything => self.events.clone(),
            Reach::From(first) => self.events[first..].to_vec(),
        };
        let event = (!options.is_empty()).then(|| self.pick(&options))?;
        Some(format!("{}({})", event.name, self.arguments(&event, context)?.join(", ")))
    }

    pub(super) fn put_do(&mut self, rule: &str, calls: Vec<String>) {
        let value = match &calls[..] {
            [] => return,
            [call] if self.percent(80) => Value::from(call.clone()),
            _ => Value::from(calls),
        };
        self.draft.put(&format!("{rule}.do"), value);
    }

    /// Starts an effect that records itself, and returns its path.
    pub(super) fn bare_effect(&mut self, on: &str, each: Option<&str>, context: &Context) -> String {
        let rule = self.fresh("effects.effect");
        self.draft.put(&format!("{rule}.on"), on);
        each.inspect(|&each| self.draft.put(&format!("{rule}.each"), each));
        if self.percent(if self.trace_modulus.is_some() { 90 } else { 40 }) {
            let record = self.record(context);
            self.set(&rule, record);
        }
        rule
    }

    /// One or two effects on an event.
    pub(super) fn effects(&mut self, on: &str, each: Option<&str>, context: &Context, reach: Reach) {
        let mut context = context.clone();
        let mut earlier: Option<String> = None;
        for _ in 0..self.pick(&[1, 1, 2]) {
            context = self.with_definitions(&context);
            let context = &context;
            let rule = self.bare_effect(on, each, context);
            if self.percent(45) {
                let when = self.condition(context);
                self.draft.put(&format!("{rule}.when"), when);
            }
            let calls: Vec<_> = (0..self.pick(&[0, 0, 1, 1, 2])).filter_map(|_| self.raise(reach, context)).collect();
            for _ in 0..self.within(calls.is_empty().into(), 2) {
                let change = self.change(context);
                self.set(&rule, change);
            }
            self.put_do(&rule, calls);
            if let Some(earlier) = earlier.replace(rule.clone()).filter(|_| self.percent(25)) {
                self.draft.put(&format!("{rule}.before"), earlier.trim_start_matches("effects."));
            }
        }
    }

    /// An effect that may raise anything, a few times in a trial.
    fn fuelled(&mut self, on: &str, context: &Context) {
        let calls: Vec<_> = (0..self.within(1, 2)).filter_map(|_| self.raise(Reach::Anything, context)).collect();
        let (rule, when) = (self.bare_effect(on, None, context), self.condition(context));
        self.draft.put(&format!("{rule}.when"), format!("fuel > 0 and {when}"));
        self.draft.put(&format!("{rule}.set.fuel"), "fuel - 1");
        self.put_do(&rule, calls);
    }

    /// An effect by which an event raises itself, once or twice over, while `guard` holds.
    fn chain(&mut self, on: &str, context: &Context, guard: &str, calls: Vec<String>) {
        if !calls.is_empty() {
            let rule = self.bare_effect(on, None, context);
            self.draft.put(&format!("{rule}.when"), guard);
            self.put_do(&rule, calls);
        }
    }

    /// Each link raises well under one more on average, so a thousand never come.
    fn chain_by_chance(&mut self, on: &str, context: &Context, calls: Vec<String>) {
        let odds = self.pick(&[4 * calls.len(), 200]);
        self.chain(on, context, &format!("one_in({odds})"), calls);
    }

    pub(super) fn effects_of_attacks(&mut self) {
        let mut context = self.everywhere.with(Kind::Combatant, "attacker").with(Kind::Combatant, "defender");
        if self.trial != Trial::Repeat {
            context = context.with(Kind::Number, "attack_number");
        }
        let wound = self.bare_effect("attack", None, &context);
        self.draft.put(&format!("{wound}.set.defender.hp"), "max(-1, defender.hp - 1)");
        if self.percent(60) {
            let when = self.condition(&context);
            self.draft.put(&format!("{wound}.when"), when);
        }
        if self.percent(60) {
            self.effects("attack", None, &context, Reach::From(0));
        }
        let calls: Vec<_> = (0..self.pick(&[1, 1, 2])).filter_map(|_| self.raise_attack(&context)).collect();
        match self.within(0, 9) {
            _ if self.percent(self.luck + 8) => self.chain_by_chance("attack", &context, calls),
            0 | 1 => self.fuelled("attack", &context),
            _ if self.trial == Trial::Repeat => {}
            2 | 3 => {
                let guard = format!("attack_number > 0 and {}", self.condition(&context));
                self.chain("attack", &context, &guard, calls);
            }
            // Each link fells someone, which it would not during `fight_end`.
            4 | 5 if !self.draft.to_string().contains("fight_end") => {
                self.chain("attack", &context, "defender.hp <= 0", calls);
            }
            _ => {}
        }
    }

    pub(super) fn effects_of_declared_events(&mut self) {
        for (index, event) in self.events.clone().iter().enumerate() {
            let context = &event.roles.iter().fold(self.everywhere.clone(), |all, (kind, role)| all.with(*kind, role));
            self.effects(&event.name, None, context, Reach::From(index + 1));
            let mut links: Vec<_> = (0..self.within(1, 2)).filter_map(|_| self.arguments(event, context)).collect();
            let call = |arguments: &Vec<String>| format!("{}({})", event.name, arguments.join(", "));
            if self.percent(self.luck + 8) {
                self.chain_by_chance(&event.name, context, links.iter().map(call).collect());
            } else if event.roles.last().is_some_and(|(kind, _)| *kind == Kind::Number) && self.percent(35) {
                links.iter_mut().for_each(|arguments| *arguments.last_mut().unwrap() = "n - 1".into());
                self.chain(&event.name, context, "1 <= n <= 2", links.iter().map(call).collect());
            } else if self.percent(30) {
                self.fuelled(&event.name, context);
            }
        }
    }
}
