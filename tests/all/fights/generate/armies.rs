//! Large sides under plain rules, which is where the simulator has its short cuts. A `trace` would rule those out.

use toml::{Table, Value};

use super::Generator;

const PRIORITIES: &[&str] = &[
    "-target.hp",
    "-target.hp",
    "target.hp",
    "-target.hp / target.max_hp",
    "target.breed",
    "10 * target.breed - target.hp",
    "target.hp % 2",
    "6 / target.hp",
    "-target.place",
    "-1000 * target.hp",
    "100000 * target.hp + target.breed",
    "if c.breed % 2 == 0 then -target.hp else target.hp",
    "if round % 2 == 0 then -target.hp else target.breed",
    "(pot % 3 - 1) * target.hp",
    "min(target.hp - c.hp, c.hp - target.hp)",
    "target.mark - target.hp",
];

const FILTERS: &[&str] = &[
    "target.place <= 3",
    "c.place <= 4 * c.ranks and target.place <= 4",
    "c.place < 6 and 3 > target.place",
    "target.place == 1 or c.ranks == 2",
    "target.place > 2 or target.side.standing <= 2",
    "target.hp > 1",
    "target.breed % 2 == 0 or c.ranks == 2",
    "c.side == left or target.hp != 2",
    "round > 1 or c.ranks == 2",
];

/// Each is an effect or an action, by its path.
const EXTRAS: &[(&str, &str)] = &[
    ("effects.cleave", "on = 'attack'\nwhen = 'attacker.ranks == 2 and out(defender)'\ndo = 'attack(attacker)'"),
    ("effects.follow", "on = 'attack'\nwhen = 'hit and defender.hp == 1'\ndo = 'attack(attacker, defender)'"),
    ("effects.thorns", "on = 'attack'\nwhen = 'hit and defender.ranks == 2'\nset.attacker.hp = 'attacker.hp - 1'"),
    ("effects.feed", "on = 'attack'\nwhen = 'not hit'\nset.defender.hp = 'defender.hp + 1'"),
    ("effects.brand", "on = 'attack'\nwhen = 'hit'\nset.defender.mark = '1 - defender.mark'"),
    ("effects.misses", "on = 'attack'\nwhen = 'not hit'\nset.pot = 'pot + 1'"),
    ("effects.hits", "on = 'attack'\nwhen = 'hit'\nset.pot = 'pot + defender.hp + 3 * defender.breed'"),
    ("effects.toll", "on = 'out'\nset.pot = 'pot + self.breed + 1'"),
    ("effects.flee", "on = 'out'\nwhen = '2 * self.side.standing < self.side.size'\nset.self.side.fled = true"),
    ("effects.mend", "on = 'round_end'\neach = 'combatant'\nset.self.hp = 'min(3, self.hp + 1)'"),
    ("effects.plague", "on = 'fight_start'\neach = 'combatant'\nset.self.hp = 'self.hp - self.place % 3'"),
    (
        "effects.bless",
        "on = 'fight_start'\neach = 'combatant'\nwhen = 'self.side == left'\nset.self.hp = 'self.hp + 2'",
    ),
    ("effects.opening", "on = 'fight_start'\neach = 'combatant'\nwhen = 'self.side == right'\ndo = 'attack(self)'"),
    ("effects.rest", "on = 'fight_end'\neach = 'combatant'\nset.self.hp = 'self.hp + 1'"),
    (
        "actions.heal",
        "when = 'self.ranks == 2'\ntargets = 'ally'\nwhere = 'target.hp < 3'\nset.target.hp = 'target.hp + 1'",
    ),
    (
        "actions.blast",
        "when = 'round == 1 and self.place == 1'\ntargets = 'enemies'\ncount = 3\npriority = 'target.hp'\n\
         set.target.hp = 'target.hp - 2'",
    ),
    ("actions.snipe", "when = 'self.ranks == 2'\ntargets = 'enemy'\npriority = 'target.hp'\nset.target.hp = 0"),
];

impl Generator {
    pub(super) fn armies(&mut self) {
        self.draft.0 = toml::toml! {
            state = { pot = 0 }
            attributes = { breed = 0, hp = 1, max_hp = "self.hp", needs = 1, ranks = 1, mark = 0 }
            side_attributes = { fled = false }
        };
        let (left, right) = (self.army(), self.army());
        self.draft.put("fight.left", left);
        let right = if self.percent(12) { Value::from(vec![right, self.army()]) } else { right.into() };
        self.draft.put("fight.right", right);
        let limit = self.within(1, 4);
        self.draft.put("fight.limit", limit);
        self.tactics();
        self.blows();
        for _ in 0..self.pick(&[0, 0, 1, 1, 2]) {
            let (path, keys) = self.pick(EXTRAS);
            self.draft.put(path, keys.parse::<Table>().unwrap());
        }
        let mut measures =
            vec!["chance(left.wins)", "mean(rounds)", "mean(left.standing)", "mean(right.standing)", "mean(pot)"];
        measures.extend(self.percent(20).then_some("mean(total(right, self.hp * self.place))"));
        for (number, measure) in measures.into_iter().enumerate() {
            self.draft.put(&format!("measure.m{number}"), measure);
        }
    }

    fn army(&mut self) -> Table {
        let mut army = Table::new();
        for group in 0..self.pick(&[1, 1, 2, 3]) {
            let name = self.fresh("troop");
            let hp = self.pick(if self.luck > 0 {
                &["2", "d4", "2d3", "d20"]
            } else {
                &["1", "2", "4", "1 + self.place % 4"]
            });
            self.draft.put(&format!("combatants.{name}.hp"), hp);
            for (key, value) in [("breed", self.serial), ("needs", self.within(2, 5)), ("ranks", self.pick(&[1, 1, 2]))]
            {
                self.draft.put(&format!("combatants.{name}.{key}"), value);
            }
            let count = self.pick(if group == 0 { &[3, 9, 9, 12, 20, 35, 70] } else { &[1, 1, 2, 3, 5, 9, 12] });
            army.insert(
                name,
                if self.percent(self.luck / 5) { format!("{count} + d3 - 2").into() } else { count.into() },
            );
        }
        army
    }

    fn tactics(&mut self) {
        let leads = "if s == right then 1 else 0";
        let [of_side, own] = if self.luck > 0 {
            self.pick(&[["", ""], ["d3", ""], ["d3", ""], [leads, ""], ["", "d4"], ["d2", "c.ranks"]])
        } else {
            self.pick(&[[leads, ""], [leads, ""], ["", "c.breed"]])
        };
        for (heading, body, chance) in [
            ("side_initiative(s)", of_side, 100),
            ("initiative(c)", own, 100),
            ("priority(c, target)", self.pick(PRIORITIES), if self.luck > 0 { 65 } else { 100 }),
            ("can_target(c, target)", self.pick(FILTERS), 35),
            ("attacks(c)", self.pick(&["2", "c.ranks", "c.ranks + round - 1"]), 25),
            ("keeps_target(c)", self.pick(&["false", "c.ranks == 2"]), 30),
            ("can_act(c)", self.pick(&["c.hp > 1", "c.place <= 6", "round + c.ranks > 2"]), 15),
            ("out(c)", "c.hp <= 0 or c.side.fled", 100),
            (
                "out(c)",
                self.pick(&["c.hp <= 0 or c.hp > 4", "c.hp <= c.ranks - 2", "c.hp == 0", "c.hp * c.ranks < 2"]),
                15,
            ),
        ] {
            if !body.is_empty() && self.percent(chance) {
                self.draft.put(&format!("define.{heading}"), body);
            }
        }
        // A standing target may have none left if `out` says otherwise.
        if self.draft.get("define.priority(c, target)").is_some_and(|it| it.as_str() == Some("6 / target.hp")) {
            self.draft.put("define.out(c)", "c.hp <= 0");
        }
    }

    fn blows(&mut self) {
        let (hits, harms): (&[&str], &[&str]) = if self.luck > 0 {
            (
                &[
                    "_roll >= attacker.needs",
                    "_roll >= attacker.needs",
                    "_roll >= defender.needs",
                    "_roll + defender.hp > 5",
                ],
                &["1", "d3", "d2 - 1", "attacker.ranks", "_roll - 1", "max(0, d4 - defender.ranks)"],
            )
        } else {
            (&["true", "attacker.needs + round > 4", "defender.ranks <= attacker.ranks"], &["1", "2", "attacker.ranks"])
        };
        let (hit, harm) = (self.pick(hits), self.pick(harms));
        self.draft.put("define._roll", "d6");
        self.draft.put("define.hit", hit);
        for (key, value) in [("on", "attack"), ("when", "hit"), ("set.defender.hp", &format!("defender.hp - ({harm})"))]
        {
            self.draft.put(&format!("effects.wound.{key}"), value);
        }
    }
}
