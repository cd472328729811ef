//! Effects, the `out` check, and the events that these raise.

use super::{
    evaluate::{Event, Play, Roles},
    rules::{Line, Shape},
    syntax::Name,
    world::{Place, Value, Who},
};

/// An event and its arguments.
pub type Raised = Vec<(Name, Vec<Value>)>;

impl Play<'_> {
    /// One whole event: its effects, and all that follows from them.
    pub fn event(&mut self, on: Name, each: Option<Name>, roles: Roles) {
        let mut raised = Raised::new();
        // If no effect ran then nothing has changed since the last check.
        if self.effects(on, each, &mut Event::with(roles), &mut raised) {
            self.conclude(raised);
        }
    }

    /// Returns whether any ran.
    pub fn effects(&mut self, on: Name, each: Option<Name>, event: &mut Event, raised: &mut Raised) -> bool {
        let mut ran = false;
        for effect in self.rules.effects.iter().filter(|effect| effect.on == on && effect.each == each) {
            if effect.when.as_ref().is_none_or(|when| self.value(when, event).holds()) {
                let changes = self.work_out(&effect.lines, event, raised);
                changes.into_iter().for_each(|(place, value)| self.store(place, value, event));
                ran = true;
            }
        }
        ran
    }

    /// Raises the lines' events, and returns their changes unmade.
    pub fn work_out(&mut self, lines: &[Line], event: &mut Event, raised: &mut Raised) -> Vec<(Place, Value)> {
        let mut changes = Vec::new();
        for line in lines {
            match line {
                Line::Set(place, value) => changes.push((self.place(place, event), self.value(value, event))),
                Line::Raise(name, arguments) => {
                    raised.push((name, arguments.iter().map(|argument| self.value(argument, event)).collect()));
                }
            }
        }
        changes
    }

    /// What follows an event: the `out` check, then each raised event with all that follows from it.
    pub fn conclude(&mut self, mut raised: Raised) {
        if matches!(self.rules.shape, Shape::Fight { .. }) && !self.world.is_settled {
            self.check_out(&mut raised);
        }
        for (name, arguments) in raised {
            self.raised += 1;
            assert!(self.raised < 2_000, "a chain of events does not end");
            match name {
                _ if self.dice.is_negligible() => return,
                "attack" => self.raised_attack(arguments[0].who(), arguments.get(1).map(|defender| defender.who())),
                _ => self.event(name, None, self.rules.events[name].iter().copied().zip(arguments).collect()),
            }
        }
    }

    fn check_out(&mut self, raised: &mut Raised) {
        loop {
            let falling: Vec<_> = self.world.everyone().filter(|&c| self.world.stands(c) && self.is_out(c)).collect();
            if falling.is_empty() {
                return;
            }
            falling.iter().for_each(|&c| self.world.member(c).stands = false);
            for c in falling {
                self.effects("out", None, &mut Event::with(vec![("self", Value::Combatant(c))]), raised);
            }
        }
    }

    pub fn is_out(&mut self, c: Who) -> bool {
        self.ask("out", &[Value::Combatant(c)], 0).holds()
    }

    pub fn can_act(&mut self, c: Who) -> bool {
        self.ask("can_act", &[Value::Combatant(c)], 1).holds()
    }

    pub fn can_target(&mut self, c: Who, target: Who) -> bool {
        self.world.stands(target) && self.ask("can_target", &[c, target].map(Value::Combatant), 1).holds()
    }

    pub fn attack(&mut self, attacker: Who, defender: Who, number: i64) {
        let [attacker, defender] = [attacker, defender].map(Value::Combatant);
        let roles = vec![("attacker", attacker), ("defender", defender), ("attack_number", Value::whole(number))];
        self.event("attack", None, roles);
    }

    fn raised_attack(&mut self, attacker: Who, defender: Option<Who>) {
        if self.world.stands(attacker)
            && self.can_act(attacker)
            && let Some(defender) = defender.or_else(|| self.pick_defender(attacker))
            && self.world.stands(defender)
        {
            self.attack(attacker, defender, 0);
        }
    }

    pub fn pick_defender(&mut self, attacker: Who) -> Option<Who> {
        let allowed: Vec<_> = self.world.members(1 - attacker.side).filter(|&c| self.can_target(attacker, c)).collect();
        let rank = |c| (self.ask("priority", &[attacker, c].map(Value::Combatant), 0), c);
        let mut ranked = allowed.into_iter().map(rank).collect();
        self.take_highest(&mut ranked)
    }

    /// Ties are broken at random.
    pub fn take_highest(&mut self, ranked: &mut Vec<(Value, Who)>) -> Option<Who> {
        let highest = ranked.iter().map(|&(priority, _)| priority).max()?;
        let tied: Vec<_> = (0..ranked.len()).filter(|&index| ranked[index].0 == highest).collect();
        Some(ranked.remove(tied[self.dice.throw(tied.len() as i64) as usize - 1]).1)
    }
}
