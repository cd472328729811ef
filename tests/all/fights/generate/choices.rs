//! Choices, added to a whole analysis. What they know is often only part of a roll that their event goes on to use.

use toml::Value;

use super::{Generator, Trial, expressions::Kind};

impl Generator {
    pub(super) fn choices(&mut self) {
        self.draft.put("state.score", 0);
        self.draft.put("define.omen", "d2");
        self.draft.put("define._portent", "omen + d2");
        let has_two = self.percent(40);
        for name in ["early", "late"].into_iter().take(1 + usize::from(has_two)) {
            let options: Value = match self.within(0, 3) {
                0 => vec![2, 0, 1].into(),
                1 => vec!["1", "d2 * 2 - 2"].into(),
                _ => vec![0, 1].into(),
            };
            let knowing =
                self.pick(&[&[][..], &["_portent"], &["_portent >= 3"], &["omen"], &["(_portent + pot) % 2"]]);
            self.draft.put(&format!("choices.{name}.options"), options);
            self.draft.put(&format!("choices.{name}.knowing"), knowing.to_vec());
        }
        self.draft.put("define.chosen", if has_two { "late + 2 * early" } else { "early" });
        (0..self.pick(&[1, 1, 2])).for_each(|_| self.occasion_to_choose());

        let measures = self.draft.get("measure").and_then(Value::as_table).unwrap().values();
        let others = Vec::from_iter(measures.filter_map(|it| Some(it.as_str()?.strip_prefix("mean")?.to_owned())));
        let goal = match self.within(0, 3) {
            0 if self.trial != Trial::Repeat => "chance(left.wins and score % 2 == 1)".into(),
            1 if !others.is_empty() => format!("mean(score + {})", self.pick(&others)),
            2 => "chance(score >= 2 or pot == 1)".into(),
            _ => "mean(score)".to_owned(),
        };
        self.draft.replace("measure", None);
        self.draft.put("measure.goal", goal);
        let end = self.pick(&["best.highest", "best.lowest"]);
        self.draft.put(end, "goal");
    }

    fn occasion_to_choose(&mut self) {
        let mut occasions = vec![("attack", None, Some("attacker")); 3];
        if self.trial != Trial::Repeat {
            occasions.extend([
                ("attack", None, Some("defender")),
                ("action", None, Some("self")),
                ("action", None, Some("self")),
                ("round_start", Some("round"), None),
                ("round_end", Some("combatant"), Some("self")),
                ("fight_start", Some("fight"), None),
                ("fight_end", Some("combatant"), Some("self")),
            ]);
        } else if self.draft.get("repeat.each").is_none() {
            occasions = vec![("step", None, None)];
        }
        let (on, each, who) = self.pick(&occasions);
        let context = who.map_or(self.everywhere.clone(), |who| self.everywhere.with(Kind::Combatant, who));
        let is_ours =
            who.filter(|_| self.trial != Trial::Repeat).map_or("true".into(), |who| format!("{who}.side == left"));
        let (rule, when, chosen) = match on {
            "action" => (self.fresh("actions.dare"), format!("{is_ours} and (chosen + omen) % 2 == 1"), "1"),
            _ => {
                (self.fresh("effects.gamble"), format!("{is_ours} and {}", self.pick(&["true", "omen == 1"])), "chosen")
            }
        };
        let [first, second] = [(); 2].map(|()| self.reading(&context));
        let mut lines =
            vec![("when".to_owned(), when), ("set.score".into(), format!("score + ({chosen} + omen + {first}) % 3"))];
        lines.extend((on != "action").then(|| ("on".into(), on.into())));
        lines.extend(each.map(|each| ("each".into(), each.into())));
        lines.extend(self.percent(60).then(|| ("set.pot".into(), format!("({chosen} * _portent + {second}) % 4"))));
        let hurts = |who| (format!("set.{who}.hp"), format!("{who}.hp - ({chosen} == omen)"));
        lines.extend(who.filter(|_| self.percent(50)).map(hurts));
        lines.into_iter().for_each(|(key, value)| self.draft.put(&format!("{rule}.{key}"), value));
    }
}
