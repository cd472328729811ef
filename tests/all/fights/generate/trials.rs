//! Who takes part in a repeat or fight, how it goes, and what is measured at its end.

use toml::{Table, Value};

use super::{
    Generator, Trial,
    effects::Reach,
    expressions::{Context, Kind},
};

const SIDES: [&str; 2] = ["left", "right"];

impl Generator {
    pub(super) fn declare_values(&mut self) {
        self.draft.0 = toml::toml! {
            state = { pot = 2, fuel = 3, tally = 0 }
            [attributes]
            breed = 0
            hp = 1
            max_hp = "self.hp"
            mark = 0
            charges = 0
            dazed = false
            guard = { follows = "self.mark + self.breed" }
            "knack()" = "self.breed + 1"
            mood = { one_of = ["calm", "wild"], default = "calm" }
        };
        if self.percent(50) {
            self.draft.put("state.pot", "d3");
        }
        self.everywhere.numbers.push("pot".into());
        if self.trace_modulus.is_some() {
            self.draft.put("state.trace", 1);
            self.everywhere.numbers.extend(["trace".into(), "trace".into()]);
        }
    }

    fn kind(&mut self, name: &str, hp: u32) {
        let key = |key: &str| format!("combatants.{name}.{key}");
        let breed = self.draft.get("combatants").map_or(0, |kinds| kinds.as_table().unwrap().len() as u32);
        let hp = if self.is_lucky() { Value::from(format!("{hp} + d2 - 1")) } else { hp.into() };
        let charges = self.pick(&[0, 1, 1, 2]);
        self.draft.put(&key("breed"), breed);
        self.draft.put(&key("hp"), hp);
        self.draft.put(&key("charges"), charges);
        if self.percent(25) {
            self.draft.put(&key("mood"), "wild");
        }
        if self.percent(25) {
            self.draft.put(&key("guard"), 2);
        }
        if self.percent(30) {
            let knack = if self.is_lucky() { "d2" } else { self.pick(&["self.hp", "pot + self.mark"]) };
            self.draft.put(&key("knack"), knack);
        }
    }

    pub(super) fn many_kinds(&mut self) {
        for side in SIDES.map(|side| format!("fight.{side}")) {
            let mut bands = self.draft.get(&side).unwrap().clone();
            match &mut bands {
                Value::Array(entries) => entries.iter_mut().for_each(|band| self.add_kinds(band)),
                band => self.add_kinds(band),
            }
            self.draft.put(&side, bands);
        }
        let tally = self.bare_effect("attack", None, &self.everywhere.clone());
        self.draft.put(&format!("{tally}.set.tally"), "(tally * 3 + attacker.knack() + 2 * defender.knack()) % 101");
        self.draft.put("measure.knacks", "mean(tally + total(left, self.breed) + 2 * total(right, self.knack()))");
    }

    fn add_kinds(&mut self, band: &mut Value) {
        for _ in 0..self.within(9, 18) {
            let (name, hp, a, b) = (self.fresh("extra"), self.within(1, 3), self.within(0, 3), self.within(1, 3));
            self.kind(&name, hp);
            let knacks = [
                format!("{a}"),
                format!("self.mark * {a} + {b}"),
                format!("min({a}, self.breed) + {b}"),
                format!("(self.breed + {a}) % {b}"),
                format!("if self.hp > {a} then {b} else pot"),
                format!("if self.mood == 'wild' then {a} else {b}"),
            ];
            let knack = knacks[self.within(0, 5) as usize].clone();
            self.draft.put(&format!("combatants.{name}.knack"), knack);
            band.as_table_mut().unwrap().insert(name, self.pick(&[0, 1, 1, 1, 2]).into());
        }
    }

    pub(super) fn repeat(&mut self) {
        for name in ["attacker", "defender"] {
            self.kind(name, 4);
            self.everywhere.combatants.push(name.into());
        }
        self.everywhere.numbers.push("steps".into());
        let limit = self.within(1, 4);
        self.draft.put("repeat.limit", limit);
        if self.percent(50) {
            let until = self.pick(&["defender.hp <= 0", "pot == 0", "fuel < 3"]);
            self.draft.put("repeat.until", until);
        }
        if self.percent(40) {
            self.draft.put("repeat.each", "attack");
            self.effects_of_attacks();
        } else {
            (0..2).for_each(|_| self.effects("step", None, &self.everywhere.clone(), Reach::Anything));
        }
    }

    pub(super) fn fight(&mut self) {
        self.draft.put("side_attributes.stock", 1);
        self.everywhere.sides.extend(SIDES.map(String::from));
        self.everywhere.numbers.push("round".into());
        if self.trial == Trial::Day || self.trial == Trial::Battle && self.percent(40) {
            self.day();
        } else {
            for side in SIDES {
                let is_large = self.trial == Trial::Battle && (side == "right" || self.percent(50));
                let band = self.lasting_band(is_large, 1);
                self.draft.put(&format!("fight.{side}"), band);
            }
        }
        let limit = self.within(if self.trial == Trial::Day { 2 } else { 1 }, 3);
        self.draft.put("fight.limit", limit);
        self.functions_of_the_fight();
        self.effects_of_fights_and_rounds();
        if self.percent(50) {
            self.effects("out", None, &self.everywhere.with(Kind::Combatant, "self"), Reach::Anything);
        }
        self.actions();
        self.effects_of_attacks();
    }

    fn lasting_band(&mut self, is_large: bool, least_hp: u32) -> Table {
        let mut band = Table::new();
        for group in 0..self.pick(&[least_hp, least_hp, 1, 2, 2, 3]) {
            let (name, hp) = (self.fresh("hero"), self.within(least_hp, least_hp + 2));
            self.kind(&name, hp);
            let count = match group {
                0 if is_large => self.pick(&[16, 17, 18, 23, 33]).into(),
                _ if self.is_lucky() => self.pick(&["d2", "d2 - 1"]).into(),
                _ => Value::from(self.pick(if self.luck == 0 { &[1, 1, 2, 3] } else { &[1, 1, 1, 2] })),
            };
            if count == 1.into() && self.percent(50) {
                self.everywhere.combatants.push(name.clone());
            }
            band.insert(name, count);
        }
        band
    }

    fn day(&mut self) {
        self.everywhere.numbers.push("fights".into());
        let has_list = self.percent(85);
        let listed = if has_list { self.within(0, 1) as usize } else { 1 };
        let (lasting, foes) = (SIDES[1 - listed], SIDES[listed]);
        let is_large = self.trial == Trial::Battle && self.percent(70);
        let mut bands = [Value::from(self.lasting_band(is_large, 2)), self.entries(lasting, has_list)];
        bands.rotate_left(1 - listed);
        SIDES.into_iter().zip(bands).for_each(|(side, band)| self.draft.put(&format!("fight.{side}"), band));
        if self.percent(40) {
            let stock = self.pick(&["pot % 3", "fights", "d2", "at_start(pot)"]);
            self.draft.put(&format!("sides.{foes}.stock"), stock);
        }
        if !has_list || self.percent(35) {
            let sooner = match self.within(0, 3) {
                0 => "rounds >= 4".into(),
                1 => format!("{lasting}.standing < {lasting}.size"),
                _ => format!("not {}", self.test(&self.everywhere.clone())),
            };
            let most = self.within(2, 4);
            self.draft.put("fight.until", format!("fights >= {most} or {sooner}"));
        }
        // So that the lasting side often wins, and with some of it down.
        if self.percent(65) {
            let wear = self.bare_effect("round_end", Some("combatant"), &self.everywhere.with(Kind::Combatant, "self"));
            self.draft.put(&format!("{wear}.set.self.hp"), format!("self.hp - (self.side == {foes})"));
            self.draft.put(&format!("{wear}.set.self.dazed"), format!("self.side == {lasting} and self.place == 2"));
        }
        if self.percent(70) {
            let rest = self.bare_effect("fight_end", Some("combatant"), &self.everywhere.with(Kind::Combatant, "self"));
            self.draft.put(&format!("{rest}.set.self.dazed"), false);
            if self.percent(60) {
                self.draft.put(&format!("{rest}.set.self.hp"), "min(self.max_hp, self.hp + 1)");
            }
        }
    }

    /// The listed side, which is weak so that later entries are reached.
    fn entries(&mut self, lasting: &str, is_list: bool) -> Value {
        let (mut kinds, mut entries) = (Vec::<String>::new(), Vec::new());
        for _ in 0..if is_list { self.pick(&[1, 2, 2, 3, 3]) } else { 1 } {
            let mut entry = Table::new();
            for _ in 0..self.pick(&[1, 1, 2]) {
                let name = if kinds.is_empty() || self.percent(60) { self.foe() } else { self.pick(&kinds) };
                let count = match self.within(0, 9) {
                    0..=3 if self.trial == Trial::Battle => self.pick(&["17", "15 + fights", "16 + d2"]).into(),
                    _ if self.percent(self.luck + 10) => self.pick(&["d2", "d3 - 1"]).into(),
                    4 => "pot % 3".into(),
                    5 => "min(2, fights)".into(),
                    6 => format!("{lasting}.standing % 3"),
                    7 => self.pick(&["0", "2"]).into(),
                    _ => "1".into(),
                };
                entry.insert(name.clone(), count.parse::<i64>().map_or(count.into(), Value::from));
                kinds.push(name);
            }
            entries.push(Value::from(entry));
        }
        if is_list { entries.into() } else { entries.remove(0) }
    }

    fn foe(&mut self) -> String {
        let (name, hp) = (self.fresh("foe"), self.pick(&[1, 1, 2]));
        self.kind(&name, hp);
        if self.percent(45) {
            let (attribute, value) = self.pick(&[
                ("hp", "1 + pot % 2"),
                ("hp", "1 + fights % 2"),
                ("mark", "tally % 3"),
                ("mark", "self.place % 3"),
                ("charges", "self.side.stock"),
                ("dazed", "pot == 1"),
                ("mark", "(at_start(pot) + pot) % 3"),
            ]);
            self.draft.put(&format!("combatants.{name}.{attribute}"), value);
        }
        name
    }

    fn functions_of_the_fight(&mut self) {
        let mut out = String::from("c.hp <= 0");
        for (reason, chance) in [
            ("c.dazed", if self.trial == Trial::Day { 70 } else { 35 }),
            ("c.mark == 2 and c.side.stock == 0", 10),
            ("c.side.stock == 0 and c.place == 2", 15),
            ("pot == 3 and c.breed % 2 == 1", 15),
            ("round > 1 and c.mark == 1", 10),
            ("c.place > 2 and c.mood == 'wild' and c.hp < c.max_hp", 10),
            ("c.hp < c.max_hp and c.side.standing < c.side.enemy.standing", 10),
        ] {
            if self.percent(chance) {
                out = format!("{out} or {reason}");
            }
        }
        self.draft.put("define.out(c)", out);

        let leads = format!("if s == {} then 1 else 0", self.pick(&SIDES));
        let [of_side, own] = match self.within(0, 6) {
            _ if self.percent(3 * self.luck) => {
                self.pick(&[["", ""], ["d2", ""], ["", "c.breed % 2"], ["d2", "c.mark"], ["", "d2"]])
            }
            0 => ["", "c.breed + (c.side == left) / 2"],
            1 => [&leads, "2 * ((c.place + round + c.hp) % 3)"],
            2 if self.trial != Trial::Battle => ["", ""],
            3 if self.trial != Trial::Battle => ["", "c.breed % 2"],
            _ => [&leads, ""],
        };
        let one = &self.everywhere.with(Kind::Combatant, "c");
        let two = &one.with(Kind::Combatant, "target");
        let leaves_ties = self.percent(self.luck * 4);
        let can_act = if self.percent(40) { "not c.dazed".into() } else { self.condition(one) };
        let can_target =
            if self.percent(50) { "(target.hp + target.mark) % 3 != 0".into() } else { self.condition(two) };
        for (heading, body, chance) in [
            ("side_initiative(s)", of_side.into(), 100),
            ("initiative(c)", own.into(), 100),
            ("can_act(c)", can_act, 35),
            ("attacks(c)", self.amount(one) + self.pick(&["", " + 1"]), 35),
            ("can_target(c, target)", can_target, 30),
            ("priority(c, target)", self.priority(two, leaves_ties), if leaves_ties { 30 } else { 100 }),
            ("keeps_target(c)", if self.percent(50) { "false".into() } else { self.condition(one) }, 25),
        ] {
            if !String::is_empty(&body) && self.percent(chance) {
                self.draft.put(&format!("define.{heading}"), body);
            }
        }
    }

    fn effects_of_fights_and_rounds(&mut self) {
        let of_fights = if self.trial == Trial::Day { 22 } else { 12 };
        for (on, whole, chance) in [
            ("fight_end", "fight", of_fights),
            ("round_end", "round", 10),
            ("round_start", "round", 10),
            ("fight_start", "fight", of_fights),
        ] {
            for (each, own) in [("combatant", Some(Kind::Combatant)), (whole, None), ("side", Some(Kind::Side))] {
                let mut context: Context = own.map_or(self.everywhere.clone(), |own| self.everywhere.with(own, "self"));
                if on == "fight_end" {
                    context = context.with(Kind::Truth, if each == "side" { "self.wins" } else { "left.wins" });
                }
                if self.percent(chance) {
                    self.effects(on, Some(each), &context, Reach::Anything);
                }
            }
        }
    }

    /// Sometimes only a few, since oddsmith drops the rules that no measure needs.
    pub(super) fn measures(&mut self) {
        let mut measures = vec!["mean(tally)", "distribution(pot)", "mean(fuel)", "chance(unfinished)"];
        measures.extend(if self.trial == Trial::Repeat {
            vec!["mean(steps)", "mean(attacker.hp + 5 * attacker.mark)", "mean(defender.hp + 5 * defender.charges)"]
        } else {
            vec![
                "chance(right.wins)",
                "chance(draw)",
                "distribution(rounds)",
                "distribution(fights)",
                "distribution(left.standing)",
                "mean(right.standing + 3 * right.size + 7 * left.size)",
                "mean(total(left, self.hp * self.place))",
                "mean(total(right, self.hp - at_start(self.hp)))",
                "mean(total(left, self.charges) + 3 * total(right, self.charges + 2 * self.mark))",
                "mean(left.stock + 5 * right.stock)",
            ]
        });
        let share = self.pick(&[15, 50, 100]);
        measures.retain(|_| self.percent(share));
        measures.push(if self.trial == Trial::Repeat {
            "mean(attacker.hp + defender.hp)"
        } else {
            "chance(left.wins)"
        });
        measures.extend(self.trace_modulus.map(|_| "distribution(trace)"));
        for (number, measure) in measures.into_iter().enumerate() {
            self.draft.put(&format!("measure.m{number}"), measure);
        }
    }
}
