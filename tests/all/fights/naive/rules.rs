//! The sections of one cell, read from TOML.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use toml::{Table, Value};

use super::syntax::{Expr, Name, keep};

pub type Map<T> = IndexMap<Name, T, FxBuildHasher>;

/// A kind of combatant, by its place in [`Rules::kinds`], and its headcount.
pub type Band = Vec<(usize, Expr)>;

#[derive(Default)]
pub struct Rules {
    pub definitions: Map<Definition>,
    pub choices: Map<Choice>,
    pub state: Map<Attribute>,
    pub kinds: Map<Map<Attribute>>,
    pub sides: [Side; 2],
    /// The roles of each declared event.
    pub events: Map<Vec<Name>>,
    pub effects: Vec<Effect>,
    pub actions: Vec<Action>,
    pub shape: Shape,
    pub until: Option<Expr>,
    pub limit: Option<i64>,
    pub measures: Vec<Measure>,
}

pub enum Shape {
    /// The listed side is made afresh for each fight.
    Fight { listed: usize },
    /// Each step is this event. All the combatants are on the first side.
    Repeat { event: Name },
}

impl Default for Shape {
    fn default() -> Self {
        Self::Fight { listed: 1 }
    }
}

#[derive(Default)]
pub struct Side {
    pub name: Name,
    pub attributes: Map<Attribute>,
    pub entries: Vec<Band>,
}

pub struct Definition {
    pub parameters: Vec<Name>,
    pub body: Expr,
}

pub struct Choice {
    pub options: Vec<Expr>,
    pub knowing: Vec<Expr>,
}

#[derive(Clone)]
pub enum Attribute {
    Starting(Expr),
    Follows(Expr),
    Function(Expr),
}

/// One change, or one entry of `do`.
pub enum Line {
    Set(Expr, Expr),
    Raise(Name, Vec<Expr>),
}

pub struct Effect {
    pub on: Name,
    pub each: Option<Name>,
    pub when: Option<Expr>,
    pub lines: Vec<Line>,
}

pub struct Action {
    pub name: Name,
    pub when: Option<Expr>,
    pub spends: Option<Expr>,
    pub targets: Option<Name>,
    pub filter: Option<Expr>,
    pub priority: Option<Expr>,
    pub count: Option<Expr>,
    pub budget: Option<Expr>,
    pub cost: Option<Expr>,
    pub once: Vec<(Name, Expr)>,
    pub lines_once: Vec<Line>,
    pub lines_for_each: Vec<Line>,
    pub is_free: bool,
}

pub struct Measure {
    pub name: Name,
    pub is_distribution: bool,
    pub value: Expr,
    pub given: Option<Expr>,
}

impl Rules {
    pub fn read(cell: &Table) -> Self {
        let cell = &Value::Table(cell.clone());
        let section = |name| entries(cell.get(name));
        let mut rules = Self {
            definitions: section("define").map(definition).collect(),
            choices: section("choices").map(|(name, keys)| (name, choice(keys))).collect(),
            state: attributes(cell.get("state"), None),
            kinds: section("combatants")
                .map(|(name, own)| (name, attributes(cell.get("attributes"), Some(own))))
                .collect(),
            events: section("events").map(|(name, roles)| (name, list(Some(roles)).map(word).collect())).collect(),
            effects: in_order(cell.get("effects")).into_iter().filter_map(|(_, keys)| effect(keys)).collect(),
            measures: section("measure").map(measure).collect(),
            ..Self::default()
        };
        rules.actions =
            in_order(cell.get("actions")).into_iter().map(|(name, keys)| rules.action(name, keys)).collect();
        let trial = cell.get("fight").or(cell.get("repeat")).unwrap();
        rules.until = trial.get("until").map(expression);
        rules.limit = trial.get("limit").and_then(Value::as_integer);
        if cell.get("fight").is_none() {
            rules.shape = Shape::Repeat { event: trial.get("each").map_or("step", word) };
            rules.sides[0].entries = vec![(0..rules.kinds.len()).map(|kind| (kind, Expr::whole(1))).collect()];
            rules.sides[1].entries = vec![Band::new()];
            return rules;
        }
        let sides = section("fight").filter(|(name, _)| !["limit", "until"].contains(name));
        for (side, (name, bands)) in sides.enumerate() {
            let member = |(kind, count)| (rules.kinds.get_index_of(kind).unwrap(), expression(count));
            let own = cell.get("sides").and_then(|sides| sides.get(name));
            rules.sides[side] = Side {
                name,
                attributes: attributes(cell.get("side_attributes"), own),
                entries: list(Some(bands)).map(|band| entries(Some(band)).map(member).collect()).collect(),
            };
            if bands.is_array() {
                rules.shape = Shape::Fight { listed: side };
            }
        }
        rules
    }

    fn action(&self, name: Name, keys: &Value) -> Action {
        let key = |key| keys.get(key).map(expression);
        let (lines_for_each, lines_once) = lines(keys).into_iter().partition(|line| match line {
            Line::Set(place, value) => self.reads(place, "target") || self.reads(value, "target"),
            Line::Raise(_, arguments) => arguments.iter().any(|argument| self.reads(argument, "target")),
        });
        Action {
            name,
            when: key("when"),
            spends: key("spends"),
            targets: keys.get("targets").map(word),
            filter: key("where"),
            priority: key("priority"),
            count: key("count"),
            budget: key("budget"),
            cost: key("cost"),
            once: entries(keys.get("once")).map(|(name, value)| (name, expression(value))).collect(),
            lines_once,
            lines_for_each,
            is_free: keys.get("free").and_then(Value::as_bool) == Some(true),
        }
    }

    /// Whether an expression mentions a role, directly or through a definition.
    pub fn reads(&self, expr: &Expr, role: Name) -> bool {
        let any = |parts: &[Expr]| parts.iter().any(|part| self.reads(part, role));
        let through = |name| {
            let definition = self.definitions.get(name);
            definition
                .is_some_and(|Definition { parameters, body }| !parameters.contains(&role) && self.reads(body, role))
        };
        match expr {
            Expr::Number(_) | Expr::Word(_) => false,
            Expr::Name(name) => *name == role || through(name),
            Expr::Dice(inner, _) | Expr::Field(inner, _) => self.reads(inner, role),
            Expr::Call("total", parts) if role == "self" => any(&parts[..1]),
            Expr::Call(name, parts) => any(parts) || through(name),
            Expr::Apply(_, parts) => any(parts),
        }
    }
}

fn choice(keys: &Value) -> Choice {
    let [options, knowing] = ["options", "knowing"].map(|key| list(keys.get(key)).map(expression).collect());
    Choice { options, knowing }
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (Name, &Value)> {
    table.into_iter().flat_map(|table| table.as_table().unwrap()).map(|(key, value)| (keep(key), value))
}

/// A list's items, or a lone value.
fn list(value: Option<&Value>) -> impl Iterator<Item = &Value> {
    value.into_iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn word(value: &Value) -> Name {
    keep(value.as_str().unwrap())
}

fn expression(value: &Value) -> Expr {
    value.as_str().map_or_else(|| Expr::parse(&value.to_string()), Expr::parse)
}

fn definition((heading, body): (Name, &Value)) -> (Name, Definition) {
    let mut names = heading.split(['(', ',', ' ', ')']).filter(|name| !name.is_empty());
    (names.next().unwrap(), Definition { parameters: names.collect(), body: expression(body) })
}

fn attributes(declared: Option<&Value>, own: Option<&Value>) -> Map<Attribute> {
    let attribute = |(heading, default): (Name, &Value)| {
        let name = heading.trim_end_matches("()");
        let value = own.and_then(|own| own.get(name)).unwrap_or(default);
        let attribute = match value.get("follows") {
            Some(follows) => Attribute::Follows(expression(follows)),
            None if name != heading => Attribute::Function(expression(value)),
            None if default.get("one_of").is_some() => {
                Attribute::Starting(Expr::Word(word(value.get("default").unwrap_or(value))))
            }
            None => Attribute::Starting(expression(value)),
        };
        (name, attribute)
    };
    entries(declared).map(attribute).collect()
}

/// Effects or actions as written, but each with a `before` directly ahead of the one that it names.
fn in_order(section: Option<&Value>) -> Vec<(Name, &Value)> {
    fn ahead_of(section: Option<&Value>, next: Option<Name>) -> Vec<(Name, &Value)> {
        let ahead = entries(section).filter(|(_, keys)| keys.get("before").and_then(Value::as_str) == next);
        ahead.flat_map(|(name, keys)| [ahead_of(section, Some(name)), vec![(name, keys)]].concat()).collect()
    }
    ahead_of(section, None)
}

/// One that is switched off has no event.
fn effect(keys: &Value) -> Option<Effect> {
    let on = word(keys.get("on")?);
    Some(Effect { on, each: keys.get("each").map(word), when: keys.get("when").map(expression), lines: lines(keys) })
}

fn lines(keys: &Value) -> Vec<Line> {
    fn changes(place: Expr, value: &Value) -> Vec<Line> {
        if !value.is_table() {
            return vec![Line::Set(place, expression(value))];
        }
        entries(Some(value)).flat_map(|(name, value)| changes(Expr::Field(place.clone().into(), name), value)).collect()
    }
    let raise = |call| match expression(call) {
        Expr::Call(event, arguments) => Line::Raise(event, arguments),
        other => panic!("{other:?} raises nothing"),
    };
    let changes = entries(keys.get("set")).flat_map(|(name, value)| changes(Expr::Name(name), value));
    changes.chain(list(keys.get("do")).map(raise)).collect()
}

fn measure((name, text): (Name, &Value)) -> Measure {
    let (statistic, inner) = word(text).strip_suffix(')').unwrap().split_once('(').unwrap();
    assert!(["chance", "mean", "distribution"].contains(&statistic));
    let mut parts = inner.split(" given ").map(Expr::parse);
    Measure { name, is_distribution: statistic == "distribution", value: parts.next().unwrap(), given: parts.next() }
}
