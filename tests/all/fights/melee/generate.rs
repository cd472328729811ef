//! Random fights, as plain data for the naive interpreter and as TOML for oddsmith.

use std::{fmt::Write, ops::RangeInclusive};

use proptest::{prelude::*, sample::select};

#[derive(Clone, Debug)]
pub struct Fight {
    pub sides: [Vec<Group>; 2],
    pub initiative: Initiative,
    pub targeting: Targeting,
    /// A side that loses someone flees 1 time in 2.
    pub morale: bool,
    /// Anyone who is alone against two or more gives up.
    pub surrender: bool,
    /// As each round starts, the wounded lose 1 hit point, 1 time in 2.
    pub bleeding: bool,
    pub damage: Damage,
    /// The wounded need 1 less to hit.
    pub desperate: bool,
    /// As the fight starts, each of the right side tosses a coin.
    pub omens: bool,
    pub limit: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Damage {
    /// 1 point, and 1 more for each that the roll is over what was needed.
    Margin,
    /// From a table whose cells are `none` and `d2`.
    Table,
    /// The heads in two tosses, by way of `max_roll` and `times`.
    Tosses,
    /// 2 points, less 1 if whoever covers the defender was one of the tougher of their kind.
    Soaked,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub count: i64,
    /// The headcount is `count`, less 1 half of the time.
    pub count_varies: bool,
    pub hp: i64,
    /// Each has `hp`, plus 1 half of the time.
    pub hp_varies: bool,
    /// An attack rolls a d3, and hits at this or more.
    pub needs: i64,
    pub attacks: i64,
    pub speed: i64,
    /// Whoever hits it loses 1 hit point.
    pub thorns: bool,
    /// It regains 1 hit point as each round ends.
    pub regenerates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initiative {
    Together,
    /// This side always leads.
    Leads(usize),
    SideDice,
    Speed,
    OwnDice,
    SideDiceAndSpeed,
}

pub const INITIATIVES: [Initiative; 7] = [
    Initiative::Together,
    Initiative::Leads(0),
    Initiative::Leads(1),
    Initiative::SideDice,
    Initiative::Speed,
    Initiative::OwnDice,
    Initiative::SideDiceAndSpeed,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Targeting {
    Random,
    Weakest,
    /// The lowest share of its hit points left.
    MostHurt,
    /// Only the first two who are standing.
    FrontRank,
    /// Only the unhurt, and the first who is standing.
    Fresh,
}

const SIDES: [&str; 2] = ["left", "right"];

fn seldom() -> impl Strategy<Value = bool> {
    proptest::bool::weighted(0.3)
}

fn group(count: RangeInclusive<i64>) -> impl Strategy<Value = Group> {
    let attacks = select(vec![1, 1, 1, 2]);
    (count, seldom(), 1..=2_i64, seldom(), 2..=3_i64, attacks, 0..=1_i64, seldom(), seldom()).prop_map(
        |(count, count_varies, hp, hp_varies, needs, attacks, speed, thorns, regenerates)| Group {
            count,
            count_varies,
            hp,
            hp_varies,
            needs,
            attacks,
            speed,
            thorns,
            regenerates,
        },
    )
}

/// Fights with up to this many groups on each side, each with a headcount in `count`.
pub fn fights(initiative: Initiative, groups: [usize; 2], count: RangeInclusive<i64>) -> impl Strategy<Value = Fight> {
    let sides = groups.map(|most| proptest::collection::vec(group(count.clone()), 1..=most));
    let targeting = select(vec![
        Targeting::Random,
        Targeting::Random,
        Targeting::Weakest,
        Targeting::MostHurt,
        Targeting::FrontRank,
        Targeting::Fresh,
    ]);
    let damage = select(vec![Damage::Margin, Damage::Margin, Damage::Table, Damage::Tosses, Damage::Soaked]);
    (sides, targeting, seldom(), seldom(), seldom(), damage, seldom(), seldom(), 2..=4_i64).prop_map(
        move |(sides, targeting, morale, surrender, bleeding, damage, desperate, omens, limit)| Fight {
            sides,
            initiative,
            targeting,
            morale,
            surrender,
            bleeding,
            damage,
            desperate,
            omens,
            limit,
        },
    )
}

impl Fight {
    pub fn swapped(&self) -> Self {
        let [left, right] = self.sides.clone();
        let initiative =
            if let Initiative::Leads(side) = self.initiative { Initiative::Leads(1 - side) } else { self.initiative };
        Self { sides: [right, left], initiative, ..self.clone() }
    }

    /// Whether a group is covered by the first of its side, who is then alone of their kind, rather than by itself.
    pub fn is_covered(&self, side: usize, group: usize) -> bool {
        let first = &self.sides[side][0];
        group == 1 && first.count == 1 && !first.count_varies
    }

    pub fn to_toml(&self) -> String {
        let Self { morale, surrender, bleeding, desperate, omens, limit, .. } = self;
        let damage = match self.damage {
            Damage::Margin => "natural - attacker.needs_now + 1",
            Damage::Table => "if _blow == 'none' then 0 else _blow",
            Damage::Tosses => "max_roll(times(2, d4 + one_in(2))) - 8",
            Damage::Soaked => "2 - defender.covered_by().soak()",
        };
        let initiative = match self.initiative {
            Initiative::Together => String::new(),
            Initiative::Leads(side) => format!("'side_initiative(s)' = 'if s == {} then 1 else 0'", SIDES[side]),
            Initiative::SideDice => "'side_initiative(s)' = 'd2'".into(),
            Initiative::Speed => "'initiative(c)' = 'c.speed / 2'".into(),
            Initiative::OwnDice => "'initiative(c)' = 'd2'".into(),
            Initiative::SideDiceAndSpeed => "'side_initiative(s)' = 'd2'\n'initiative(c)' = 'c.speed'".into(),
        };
        let targeting = match self.targeting {
            Targeting::Random => "",
            Targeting::Weakest => "'priority(c, target)' = '-target.hp'",
            Targeting::MostHurt => "'priority(c, target)' = '-target.hp / target.max_hp'",
            Targeting::FrontRank => "'can_target(c, target)' = 'target.place <= 2'",
            Targeting::Fresh => "'can_target(c, target)' = 'target.hp == target.max_hp or target.place == 1'",
        };
        let (mut combatants, mut sides) = (String::new(), String::new());
        for (number, (side, groups)) in SIDES.iter().zip(&self.sides).enumerate() {
            for (place, group) in groups.iter().enumerate() {
                let Group { count, count_varies, hp, hp_varies, needs, attacks, speed, thorns, regenerates } = group;
                let (build, hp) =
                    (if *hp_varies { "'d2'" } else { "1" }, format!("'{hp} + self.bulk - self.build - 1'"));
                let count = if *count_varies { format!("'{count} + d2 - 2'") } else { count.to_string() };
                writeln!(combatants, "[combatants.{side}_{place}]\nhp = {hp}\nneeds = {needs}\nattacks = {attacks}")
                    .unwrap();
                writeln!(combatants, "speed = {speed}\nthorns = {thorns}\nregenerates = {regenerates}").unwrap();
                writeln!(combatants, "build = {build}").unwrap();
                if self.is_covered(number, place) {
                    writeln!(combatants, "covered_by = '{side}_0'").unwrap();
                }
                writeln!(sides, "{side}.{side}_{place} = {count}").unwrap();
            }
        }
        format!(
            "
[tables]
blows = \"roll, harm\\n1, none\\n2, d2\"

[state]
omens = 'if {omens} then total(right, coin) else 0'

[attributes]
build = 1
bulk = '2 * self.build'
hp = 1
needs_now = {{ follows = 'self.needs - ({desperate} and self.hp < at_start(self.hp))' }}
'covered_by()' = 'self'
'soak()' = 'toughness'
max_hp = 'self.hp'
needs = 2
attacks = 1
speed = 0
thorns = false
regenerates = false

[side_attributes]
fled = false

{combatants}
[define]
'out(c)' = 'c.build <= 0 or c.hp <= 0 or c.side.fled or {surrender} and c.side.standing == 1 and c.side.enemy.standing >= 2'
'attacks(c)' = 'c.attacks'
natural = 'd3'
hit = 'attacker.needs_now <= natural <= 3'
toughness = 'self.build - 1'
coin = 'd2 - 1 + (if false then self.hp else 0)'
_blow = 'blows[d2].harm'
{initiative}
{targeting}

[effects.wound]
on = 'attack'
when = 'hit'
set.defender.hp = \"defender.hp - ({damage})\"

[effects.thorns]
on = 'attack'
when = 'hit and defender.thorns'
set.attacker.hp = 'attacker.hp - 1'

[effects.morale]
on = 'out'
when = '{morale} and not self.side.fled and one_in(2)'
set.self.side.fled = true

[effects.bleed]
on = 'round_start'
each = 'combatant'
when = '{bleeding} and self.hp < self.max_hp and one_in(2)'
set.self.hp = 'self.hp - 1'

[effects.regenerate]
on = 'round_end'
each = 'combatant'
when = 'self.regenerates'
set.self.hp = 'min(self.max_hp, self.hp + 1)'

[fight]
{sides}limit = {limit}

[measure]
left = 'chance(left.wins)'
right = 'chance(right.wins)'
draw = 'chance(draw)'
unfinished = 'chance(unfinished)'
rounds = 'mean(rounds)'
standing = 'mean(left.standing)'
hp = 'mean(total(right, self.hp))'
omens = 'chance(omens == 1)'
"
        )
    }
}

/// The measures of [`Fight::to_toml`], in order.
pub const MEASURES: [&str; 8] = ["left", "right", "draw", "unfinished", "rounds", "standing", "hp", "omens"];
