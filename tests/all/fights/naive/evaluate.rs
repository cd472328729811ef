//! The values of expressions, within one event.

use num_rational::Rational64;

use super::{
    dice::{Beginning, Dice},
    rules::{Attribute, Definition, Map, Rules},
    syntax::{Expr, Name},
    world::{Place, Stored, Value, Who, World},
};

/// A trial under way.
pub struct Play<'a> {
    pub rules: &'a Rules,
    pub world: &'a mut World,
    pub dice: &'a mut dyn Dice,
    /// How many raised events have run in this step.
    pub raised: u32,
}

pub type Roles = Vec<(Name, Value)>;

#[derive(Default)]
pub struct Event {
    roles: Roles,
    /// The one value of each name; or of each name and `self`, if it reads that.
    names: Vec<((Name, Option<Value>), Value)>,
    /// What each change replaced, oldest first.
    replaced: Vec<(Place, Option<Value>)>,
    beginning: Option<Beginning>,
    /// The value of each choice so far, and all that they knew and chose.
    chosen: Vec<Value>,
    known: Vec<Value>,
}

impl Event {
    pub fn with(roles: Roles) -> Self {
        Self { roles, ..Self::default() }
    }

    pub fn add(&mut self, role: Name, value: Value) {
        self.roles.push((role, value));
    }

    fn role(&self, name: Name) -> Option<Value> {
        self.roles.iter().find(|(role, _)| *role == name).map(|&(_, value)| value)
    }
}

/// Where in the rules an expression stands.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    parameters: &'a [Name],
    arguments: &'a [Value],
    own: Option<Value>,
    moment: Moment,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Moment {
    #[default]
    Now,
    EventStart,
    TrialStart,
}

impl Scope<'_> {
    /// For the body of a name or an attribute, which sees no parameters.
    fn of(self, own: Option<Value>) -> Self {
        Self { parameters: &[], arguments: &[], own, ..self }
    }
}

impl<'a> Play<'a> {
    pub fn value(&mut self, expr: &Expr, event: &mut Event) -> Value {
        self.evaluate(expr, Scope { own: event.role("self"), ..Scope::default() }, event)
    }

    /// The value of an expression that is an event of its own.
    pub fn alone(&mut self, expr: &Expr, roles: Roles) -> Value {
        self.value(expr, &mut Event::with(roles))
    }

    /// Calls one of the fight's functions, as an event of its own.
    pub fn ask(&mut self, function: Name, arguments: &[Value], default: i64) -> Value {
        let Some(Definition { parameters, body }) = self.rules.definitions.get(function) else {
            return Value::whole(default);
        };
        self.evaluate(body, Scope { parameters, arguments, ..Scope::default() }, &mut Event::default())
    }

    /// What the left side of a `set` line refers to.
    pub fn place(&mut self, expr: &Expr, event: &mut Event) -> Place {
        match expr {
            Expr::Name(name) => self.place_of(None, name),
            Expr::Field(owner, name) => {
                let owner = self.value(owner, event);
                self.place_of(Some(owner), name)
            }
            _ => panic!("{expr:?} cannot be set"),
        }
    }

    pub fn store(&mut self, place: Place, value: Value, event: &mut Event) {
        assert!(!matches!(value, Value::Number(number) if !number.is_integer()), "{value:?} cannot be stored");
        event.replaced.push((place, self.world.stored(place.owner)[place.index].now.replace(value)));
    }

    /// Works out those of an owner's starting values that nothing has read yet.
    pub fn start_all(&mut self, owner: Option<Value>) {
        (0..self.declared(owner).len()).for_each(|index| self.start(Place { owner, index }));
    }

    fn start(&mut self, place: Place) {
        if self.world.stored(place.owner)[place.index].at_start.is_none()
            && let Attribute::Starting(expr) = &self.declared(place.owner)[place.index]
        {
            let value = Some(self.evaluate(expr, Scope::default().of(place.owner), &mut Event::default()));
            self.world.stored(place.owner)[place.index] = Stored { now: value, at_start: value };
        }
    }

    fn declared(&mut self, owner: Option<Value>) -> &'a Map<Attribute> {
        match owner {
            None => &self.rules.state,
            Some(Value::Side(side)) => &self.rules.sides[side].attributes,
            Some(combatant) => &self.rules.kinds[self.world.member(combatant.who()).kind],
        }
    }

    fn place_of(&mut self, owner: Option<Value>, name: Name) -> Place {
        Place { owner, index: self.declared(owner).get_index_of(name).unwrap_or_else(|| panic!("no {name}")) }
    }

    fn read(&mut self, place: Place, scope: Scope, event: &mut Event) -> Value {
        self.start(place);
        let Stored { now, at_start } = self.world.stored(place.owner)[place.index];
        let stored = match scope.moment {
            Moment::Now => now,
            Moment::EventStart => event.replaced.iter().find(|(set, _)| *set == place).map_or(now, |&(_, old)| old),
            Moment::TrialStart => at_start,
        };
        stored.unwrap_or_else(|| {
            let (Attribute::Starting(expr) | Attribute::Follows(expr) | Attribute::Function(expr)) =
                &self.declared(place.owner)[place.index];
            self.evaluate(expr, scope.of(place.owner), event)
        })
    }

    fn evaluate(&mut self, expr: &Expr, scope: Scope, event: &mut Event) -> Value {
        event.beginning.get_or_insert_with(|| self.dice.begin_event());
        match expr {
            Expr::Number(number) => Value::Number(*number),
            Expr::Word(word) => Value::Word(word),
            Expr::Name(name) => self.name(name, scope, event),
            Expr::Dice(count, sides) => {
                let count = self.evaluate(count, scope, event).number().to_integer();
                Value::whole((0..count).map(|_| self.dice.throw(*sides)).sum::<i64>())
            }
            Expr::Apply(operator, parts) => apply(operator, |part| self.evaluate(&parts[part], scope, event)),
            Expr::Call(name, arguments) => self.call(name, arguments, scope, event),
            Expr::Field(owner, name) => {
                let owner = self.evaluate(owner, scope, event);
                self.field(owner, name, scope, event)
            }
        }
    }

    fn name(&mut self, name: Name, scope: Scope, event: &mut Event) -> Value {
        let rules = self.rules;
        if let Some(index) = scope.parameters.iter().position(|&parameter| parameter == name) {
            return scope.arguments[index];
        }
        if let Some(value) = if name == "self" { scope.own } else { event.role(name) } {
            return value;
        }
        if let Some(Definition { body, .. }) = rules.definitions.get(name) {
            if scope.moment == Moment::TrialStart {
                return self.evaluate(body, scope.of(scope.own), event);
            }
            let key = (name, scope.own.filter(|_| rules.reads(body, "self")));
            if let Some(&(_, value)) = event.names.iter().find(|(known, _)| *known == key) {
                return value;
            }
            let value = self.evaluate(body, Scope { moment: Moment::EventStart, ..scope.of(scope.own) }, event);
            event.names.push((key, value));
            return value;
        }
        if let Some(index) = rules.choices.get_index_of(name) {
            return self.choice(index, event);
        }
        if let Some(index) = rules.state.get_index_of(name) {
            return self.read(Place { owner: None, index }, scope, event);
        }
        if let Some(side) = rules.sides.iter().position(|side| side.name == name) {
            return Value::Side(side);
        }
        if let Some(kind) = rules.kinds.get_index_of(name) {
            return Value::Combatant(self.world.everyone().find(|&who| self.world.member(who).kind == kind).unwrap());
        }
        match name {
            // Round 1 is under way from the moment that a fight opens.
            "round" => Value::whole(self.world.round.max((!self.world.is_settled).into())),
            "rounds" | "steps" => Value::whole(self.world.rounds),
            "fights" => Value::whole(self.world.fights),
            "unfinished" => Value::whole(self.world.is_unfinished),
            "draw" => Value::whole(self.world.is_beaten(0) && self.world.is_beaten(1)),
            _ => panic!("no {name}"),
        }
    }

    /// An event that reads one choice is taken to read all that are listed before it.
    fn choice(&mut self, index: usize, event: &mut Event) -> Value {
        let scope = Scope { moment: Moment::EventStart, own: event.role("self"), ..Scope::default() };
        while let Some(choice) = self.rules.choices.values().take(index + 1).nth(event.chosen.len()) {
            for expr in &choice.knowing {
                let value = self.evaluate(expr, scope, event);
                event.known.push(value);
            }
            let option = self.dice.choose(event.beginning.unwrap(), &event.known, choice.options.len());
            event.known.push(Value::whole(option));
            let value = self.evaluate(&choice.options[option], scope, event);
            event.chosen.push(value);
        }
        event.chosen[index]
    }

    fn field(&mut self, owner: Value, name: Name, scope: Scope, event: &mut Event) -> Value {
        let stands = |who: &Who| scope.moment == Moment::TrialStart || self.world.stands(*who);
        match (owner, name) {
            (Value::Combatant(who), "standing") => Value::whole(stands(&who)),
            (Value::Combatant(who), "side") => Value::Side(who.side),
            (Value::Combatant(who), "place") => {
                Value::whole(1 + self.world.members(who.side).take(who.index).filter(stands).count())
            }
            (Value::Side(side), "standing") => Value::whole(self.world.members(side).filter(stands).count()),
            (Value::Side(side), "size") => Value::whole(self.world.members(side).count()),
            (Value::Side(side), "enemy") => Value::Side(1 - side),
            (Value::Side(side), "wins") => Value::whole(self.world.wins(side)),
            _ => {
                let place = self.place_of(Some(owner), name);
                self.read(place, scope, event)
            }
        }
    }

    fn call(&mut self, name: Name, arguments: &[Expr], scope: Scope, event: &mut Event) -> Value {
        match (name, arguments) {
            ("at_start", [inner]) => self.evaluate(inner, Scope { moment: Moment::TrialStart, ..scope }, event),
            ("total", [side, inner]) => {
                let Value::Side(side) = self.evaluate(side, scope, event) else { panic!("{side:?} is no side") };
                let each = self.world.members(side).map(|who| Scope { own: Some(Value::Combatant(who)), ..scope });
                Value::Number(each.map(|scope| self.evaluate(inner, scope, event).number()).sum())
            }
            _ => {
                let arguments: &Vec<_> = &arguments.iter().map(|part| self.evaluate(part, scope, event)).collect();
                match name {
                    "min" => *arguments.iter().min().unwrap(),
                    "max" => *arguments.iter().max().unwrap(),
                    "one_in" => Value::whole(self.dice.one_in(arguments[0].number().to_integer())),
                    _ => {
                        let Definition { parameters, body } = &self.rules.definitions[name];
                        self.evaluate(body, Scope { parameters, arguments, ..scope }, event)
                    }
                }
            }
        }
    }
}

/// `part` works out an operand, by its position.
fn apply(operator: Name, mut part: impl FnMut(usize) -> Value) -> Value {
    let first = part(0);
    match operator {
        "if" => part(if first.holds() { 1 } else { 2 }),
        "not" => Value::whole(!first.holds()),
        "and" => Value::whole(first.holds() && part(1).holds()),
        "or" => Value::whole(first.holds() || part(1).holds()),
        "==" => Value::whole(first == part(1)),
        "!=" => Value::whole(first != part(1)),
        "<" => Value::whole(first < part(1)),
        "<=" => Value::whole(first <= part(1)),
        ">" => Value::whole(first > part(1)),
        ">=" => Value::whole(first >= part(1)),
        "between" => {
            let middle = part(1);
            Value::whole(first <= middle && middle <= part(2))
        }
        _ => Value::Number(arithmetic(operator, first.number(), part(1).number())),
    }
}

fn arithmetic(operator: Name, left: Rational64, right: Rational64) -> Rational64 {
    let are_whole = left.is_integer() && right.is_integer();
    match operator {
        "+" if are_whole => (left.numer() + right.numer()).into(),
        "*" if are_whole => (left.numer() * right.numer()).into(),
        "%" if are_whole && *right.numer() > 0 => left.numer().rem_euclid(*right.numer()).into(),
        "+" => left + right,
        "-" => arithmetic("+", left, -right),
        "*" => left * right,
        "/" => left / right,
        "//" => (left / right).floor(),
        _ => panic!("no {left} {operator} {right}"),
    }
}
