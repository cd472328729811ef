//! One combatant's turn: actions, or else attacks.

use super::{
    evaluate::{Event, Play, Roles},
    events::Raised,
    rules::Action,
    syntax::Expr,
    world::{Value, Who},
};

fn with_target(roles: &Roles, target: Who) -> Roles {
    [roles.as_slice(), &[("target", Value::Combatant(target))]].concat()
}

impl Play<'_> {
    pub fn turn(&mut self, c: Who) {
        if !self.can_act(c) {
            return;
        }
        for action in &self.rules.actions {
            if let Some(candidates) = self.consider(action, c) {
                self.take(action, c, candidates);
                if !action.is_free {
                    return;
                }
            }
        }
        let mut target = None;
        let attacks = self.ask("attacks", &[Value::Combatant(c)], 1).number().to_integer();
        let keeps = self.ask("keeps_target", &[Value::Combatant(c)], 1).holds();
        for number in 1..=attacks {
            target = target.filter(|&kept| keeps && self.can_target(c, kept)).or_else(|| self.pick_defender(c));
            if let Some(defender) = target {
                self.attack(c, defender, number);
            }
        }
    }

    /// If `c` would take the action, those who pass its `where`.
    fn consider(&mut self, action: &Action, c: Who) -> Option<Vec<Who>> {
        let roles = vec![("self", Value::Combatant(c))];
        let is_hostile = matches!(action.targets, Some("enemy" | "enemies"));
        let is_ready = (is_hostile || self.world.stands(c))
            && action.spends.as_ref().is_none_or(|spends| self.alone(spends, roles.clone()) > Value::whole(0))
            && action.when.as_ref().is_none_or(|when| self.alone(when, roles.clone()).holds());
        if !is_ready || action.targets.is_none() {
            return is_ready.then(Vec::new);
        }
        let mut candidates: Vec<_> = self.world.standing(if is_hostile { 1 - c.side } else { c.side }).collect();
        if let Some(filter) = &action.filter {
            candidates.retain(|&target| self.alone(filter, with_target(&roles, target)).holds());
        }
        (!candidates.is_empty()).then_some(candidates)
    }

    fn take(&mut self, action: &Action, c: Who, candidates: Vec<Who>) {
        let mut roles = vec![("self", Value::Combatant(c))];
        let mut event = Event::with(roles.clone());
        for (name, expr) in &action.once {
            let value = self.value(expr, &mut event);
            event.add(name, value);
            roles.push((name, value));
        }
        let [count, budget] = [&action.count, &action.budget].map(|key| Some(self.value(key.as_ref()?, &mut event)));
        let count = if matches!(action.targets, Some("enemy" | "ally")) { Some(Value::whole(1)) } else { count };
        let targets = self.pick_targets(action, &roles, candidates, count, budget);

        let (mut event, mut raised) = (Event::with(roles.clone()), Raised::new());
        let mut changes = self.work_out(&action.lines_once, &mut event, &mut raised);
        if let Some(spends) = &action.spends {
            let left = self.value(spends, &mut event).number() - 1;
            changes.push((self.place(spends, &mut event), Value::Number(left)));
        }
        changes.into_iter().for_each(|(place, value)| self.store(place, value, &mut event));
        if action.targets.is_none() {
            self.effects(action.name, None, &mut event, &mut raised);
        }
        self.conclude(raised);

        for target in targets {
            if self.world.stands(target) {
                let (mut event, mut raised) = (Event::with(with_target(&roles, target)), Raised::new());
                let changes = self.work_out(&action.lines_for_each, &mut event, &mut raised);
                changes.into_iter().for_each(|(place, value)| self.store(place, value, &mut event));
                self.effects(action.name, None, &mut event, &mut raised);
                self.conclude(raised);
            }
        }
    }

    fn pick_targets(
        &mut self,
        action: &Action,
        roles: &Roles,
        candidates: Vec<Who>,
        count: Option<Value>,
        budget: Option<Value>,
    ) -> Vec<Who> {
        if action.priority.is_none() && count.is_none() && budget.is_none() {
            return candidates;
        }
        let ask = |play: &mut Self, key: &Option<Expr>, default: i64, target| {
            key.as_ref().map_or(Value::whole(default), |key| play.alone(key, with_target(roles, target)))
        };
        let mut ranked = candidates.into_iter().map(|c| (ask(self, &action.priority, 0, c), c)).collect();
        let (mut picked, mut left) = (Vec::new(), budget.map(Value::number));
        while count.is_none_or(|count| Value::whole(picked.len()) < count)
            && let Some(next) = self.take_highest(&mut ranked)
        {
            if let Some(left) = &mut left {
                let cost = ask(self, &action.cost, 1, next).number();
                if cost > *left {
                    continue;
                }
                *left -= cost;
            }
            picked.push(next);
        }
        picked
    }
}
