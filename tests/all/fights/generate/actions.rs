//! Actions, and the effects on them.

use toml::Table;

use super::{
    Generator, Trial,
    effects::Reach,
    expressions::{Context, Kind},
};

impl Generator {
    pub(super) fn actions(&mut self) {
        let mut names: Vec<String> = Vec::new();
        for _ in 0..self.pick(&[0, 1, 1, 2, 2, 3, 4]) {
            let name = self.fresh("action");
            self.action(&name);
            if !names.is_empty() && self.percent(35) {
                let earlier = self.pick(&names);
                self.draft.put(&format!("actions.{name}.before"), earlier);
            } else if self.percent(12) {
                self.override_in_a_case(&name);
            }
            names.push(name);
        }
    }

    /// Switches the action off, or replaces it with one that does less.
    fn override_in_a_case(&mut self, name: &str) {
        let mut replacement = Table::from_iter([("when".into(), false.into())]);
        if self.percent(50) {
            replacement = self.draft.get(&format!("actions.{name}")).unwrap().as_table().unwrap().clone();
            replacement.retain(|key, _| !["when", "where", "free"].contains(&key));
        }
        self.draft.put(&format!("vary.layer.only.actions.{name}"), replacement);
    }

    fn action(&mut self, name: &str) {
        let rule = &format!("actions.{name}");
        let key = |key: &str| format!("{rule}.{key}");
        let own = self.everywhere.with(Kind::Combatant, "self");
        let asking = self.with_definitions(&own);
        let spends = self.percent(65);
        if spends {
            let spends = self.pick(&["self.charges", "self.charges", "self.side.stock", "pot"]);
            self.draft.put(&key("spends"), spends);
        }
        if !spends || self.percent(35) {
            let (when, breed) = (self.condition(&asking), self.within(0, 1));
            let when = if self.percent(50) { format!("self.breed % 2 == {breed} and {when}") } else { when };
            self.draft.put(&key("when"), when);
        }
        if self.percent(35) {
            self.draft.put(&key("free"), true);
        }
        let (mut valued, mut asking_valued) = (own.clone(), asking.clone());
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let kinds =
                [Kind::Number, Kind::Number, Kind::Number, Kind::Half, Kind::Truth, Kind::Word, Kind::Combatant];
            let (once, kind) = (self.fresh("value"), self.pick(&kinds));
            let kind = if kind == Kind::Combatant && self.percent(50) { Kind::Side } else { kind };
            let value = self.of_kind(kind, &valued).unwrap();
            self.draft.put(&key(&format!("once.{once}")), value);
            (valued, asking_valued) = (valued.with(kind, &once), asking_valued.with(kind, &once));
        }

        // The two kinds of line may not share a rolled name, so the names of `when` go to only one of them.
        let (for_once, for_each) = if self.percent(50) { (&asking_valued, &valued) } else { (&valued, &asking_valued) };
        let once = self.with_definitions(for_once);
        let has_targets = self.percent(80);
        let mut calls = Vec::new();
        if !has_targets || self.percent(40) {
            let change = if self.percent(60) { self.record(&once) } else { self.change(&once) };
            self.set(rule, change);
            calls.extend(self.raise(Reach::Anything, &once).filter(|_| self.percent(50)));
        }
        let mut watching = once;
        if has_targets {
            self.targeting(rule, &asking, &asking_valued);
            watching = self.with_definitions(for_each).with(Kind::Combatant, "target");
            for call in self.lines_for_each(rule, &watching) {
                calls.insert(self.within(0, calls.len() as u32) as usize, call);
            }
        }
        self.put_do(rule, calls);
        if has_targets && self.percent(15) {
            // This may fell a later target before its turn.
            let splash = self.bare_effect(name, None, &watching);
            self.draft.put(&format!("{splash}.set.pot"), 3);
            self.draft.put(&format!("{splash}.set.target.side.stock"), 0);
        }
        if self.percent(45) {
            self.effects(name, None, &watching, Reach::Anything);
        }
    }

    /// Adds changes that read or set `target`, and returns calls that read it.
    fn lines_for_each(&mut self, rule: &str, context: &Context) -> Vec<String> {
        let through = self.fresh("_aimed") + self.pick(&["", "()"]);
        self.draft.put(&format!("define.{through}"), "target.hp + target.breed");
        let (record, amount) = (self.record(context), self.amount(context));
        let harm = ("target.hp".into(), format!("max(-1, target.hp - {amount})"));
        let indirect = ("pot".into(), format!("(pot + {through}) % 4"));
        let is_aimed = |text: &str| text.contains("target") || text.contains("_aimed");
        for (change, chance) in [(record, 80), (self.change(context), 60), (indirect, 15), (harm, 60)] {
            let is_first = self.draft.get(&format!("{rule}.set")).is_none() && change.0 == "target.hp";
            if (is_aimed(&change.0) || is_aimed(&change.1)) && (is_first || self.percent(chance)) {
                self.set(rule, change);
            }
        }
        let context = context.with(Kind::Number, &through);
        let calls = (0..self.within(0, 2)).filter_map(|_| self.raise(Reach::Anything, &context));
        calls.filter(|call| is_aimed(call)).collect()
    }

    /// `valued` adds the `once` values to `asking`.
    fn targeting(&mut self, rule: &str, asking: &Context, valued: &Context) {
        let key = |key: &str| format!("{rule}.{key}");
        let targets = self.pick(&["enemy", "enemies", "enemies", "ally", "allies", "allies"]);
        self.draft.put(&key("targets"), targets);
        if self.percent(45) {
            let context = self.with_definitions(&asking.with(Kind::Combatant, "target"));
            let (condition, of_target) = (self.condition(&context), self.about_target());
            let filter = if self.percent(50) { condition } else { format!("{of_target} % 3 != {}", self.within(0, 2)) };
            self.draft.put(&key("where"), filter);
        }
        let each = &valued.with(Kind::Combatant, "target");
        let is_many = targets.ends_with("ies");
        let (has_count, has_budget) = (is_many && self.percent(40), is_many && self.percent(55));
        let wide = if self.trial == Trial::Battle { " * 7" } else { "" };
        if has_count {
            let count = self.amount(valued) + self.pick(&["", "", " + 1", wide]);
            self.draft.put(&key("count"), count);
        }
        if has_budget {
            let budget = self.amount(valued) + self.pick(&["", " + 1", " + 1", " + 3 / 2", wide]);
            self.draft.put(&key("budget"), budget);
            if self.percent(75) {
                let cost = if self.percent(30) { self.amount(each) } else { format!("{} % 3", self.about_target()) };
                let cost = cost + self.pick(&["", " + 1", " + 1 / 2"]);
                self.draft.put(&key("cost"), cost);
            }
        }
        let leaves_ties = self.percent(self.luck * 4);
        if (!leaves_ties && (has_count || has_budget || !is_many)) || self.percent(45) {
            let rolls = self.trial != Trial::Battle && self.percent(10);
            let priority = if rolls { "d2 - target.place / 9".into() } else { self.priority(each, leaves_ties) };
            self.draft.put(&key("priority"), priority);
        }
    }

    fn about_target(&mut self) -> &'static str {
        self.pick(&["target.hp", "target.place", "target.breed", "(target.mark + target.place)"])
    }

    pub(super) fn priority(&mut self, context: &Context, leaves_ties: bool) -> String {
        let priority = match self.within(0, 5) {
            _ if self.is_lucky() => self.pick(&["d2", "target.hp + d2"]).into(),
            0 => "-target.hp / target.max_hp".into(),
            1 => format!("{} / 2", self.about_target()),
            2 => format!("-{}", self.about_target()),
            3 => format!("({} * target.place) % 5", self.reading(context)),
            _ => self.about_target().into(),
        };
        if leaves_ties { priority } else { format!("{priority} {} target.place / 1000", self.pick(&["+", "-"])) }
    }
}
