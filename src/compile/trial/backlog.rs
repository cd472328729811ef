//! The stack of deferred events: a variable for which event each is, and one for each role of each kind.
//!
//! Its room is learnt. While no event that comes off it puts back more than one, it cannot outgrow what the cause and
//! the `out` effects put there; otherwise it has room for the limit.

use indexmap::IndexMap;

use crate::{
    compile::{
        emit::{Emits, Scratch, TRUE},
        evaluate::Evaluator,
        store::{Property, Raisable},
        value::{Fraction, Holder, Storable, Tier, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, FaultKind, Operand, Operand::Const, Range},
};

/// An event that a `do` has raised.
pub struct Raised {
    pub condition: Operand,
    pub event: Raisable,
    /// Each one's value, and whether dice went into it.
    pub arguments: Vec<(Value, bool)>,
    pub span: Span,
}

pub struct Backlog {
    /// How many are waiting; `None` in a cell that defers nothing.
    depth: Option<Scratch>,
    /// Each kind that may be waiting, with the number of its roles and a `do` that raises it.
    kinds: IndexMap<Raisable, (usize, Span)>,
    /// How many places in the code add to it.
    pub additions: usize,
    /// The most that the cause adds, and that the `out` effects do for one combatant.
    from_cause: usize,
    from_each_fall: usize,
    is_draining: bool,
}

#[derive(Clone, Copy)]
pub struct Draining {
    pub goes_on: Scratch,
    taken: Scratch,
    depth: Scratch,
}

/// The place of the event that has just come off, and its code.
#[derive(Clone, Copy)]
pub struct Top {
    index: Operand,
    code: Operand,
}

impl Backlog {
    pub fn new(ev: &mut Evaluator) -> Self {
        // One past the room stands for any overflow, which is past the limit too.
        let room = i64::from(ev.store.facts.backlog_room);
        let depth = (room > 0).then(|| ev.emit.code.small_count(room + 1));
        Self { depth, kinds: IndexMap::new(), additions: 0, from_cause: 0, from_each_fall: 0, is_draining: false }
    }

    /// Puts these ahead of all that wait.
    pub fn defer(&mut self, ev: &mut Evaluator, raised: &[Raised]) -> Result<()> {
        let needed = if self.is_draining && raised.len() > 1 { limits::RAISED_EVENTS as usize } else { raised.len() };
        self.from_cause = self.from_cause.max(needed);
        raised.iter().rev().try_for_each(|raised| self.push(ev, raised))
    }

    /// Adds what the `out` effects raised for one combatant, inside [`Self::in_order`].
    pub fn append(&mut self, ev: &mut Evaluator, raised: &[Raised]) -> Result<()> {
        self.from_each_fall = self.from_each_fall.max(raised.len());
        raised.iter().try_for_each(|raised| self.push(ev, raised))
    }

    /// Has what `write` appends come off in the order in which it was appended.
    pub fn in_order(
        &mut self,
        ev: &mut Evaluator,
        write: impl FnOnce(&mut Evaluator, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let (floor, before) = (self.depth.map(|depth| (depth, ev.emit.code.get(depth))), self.additions);
        write(ev, self)?;
        let Some((depth, floor)) = floor.filter(|_| self.additions > before) else { return Ok(()) };
        let code = &mut ev.emit.code;
        let ceiling = code.get(depth);
        let added = code.binary(Binary::Subtract, ceiling, floor);
        let pairs = code.binary(Binary::Divide, added, Const(2));
        let pairs = code.binary(Binary::Max, pairs, Const(0));
        let mut properties = vec![Property::Deferred];
        for (&event, role) in self.kinds.iter().flat_map(|(event, (roles, _))| (0..*roles).map(move |at| (event, at))) {
            let denominator = Property::Denominator(event, role);
            properties.push(Property::Role(event, role));
            properties.extend(fixed_denominator(ev, denominator).is_none().then_some(denominator));
        }
        ev.repeat(0, pairs, |ev, pair| {
            let (low, past) =
                (ev.emit.code.binary(Binary::Add, floor, pair), ev.emit.code.binary(Binary::Subtract, ceiling, pair));
            let high = ev.emit.code.add(past, -1);
            let [low, high] = [low, high].map(|place| within_room(ev, place));
            for property in properties {
                ev.store.facts.rely_on(property);
                let (variable, code) = (ev.store.variable(&mut ev.emit.code, property), &mut ev.emit.code);
                let (lower, upper) = (code.load(variable, low), code.load(variable, high));
                code.store(variable, low, upper);
                code.store(variable, high, lower);
            }
            Ok(())
        })
    }

    fn push(&mut self, ev: &mut Evaluator, Raised { condition, event, arguments, span }: &Raised) -> Result<()> {
        ev.when(*condition, |ev| {
            self.additions += 1;
            self.kinds.entry(*event).or_insert((arguments.len(), span.clone()));
            let room = self.from_cause + self.from_each_fall * ev.store.roster.len(Tier::Member) as usize;
            ev.store.facts.learn_backlog_room(room.min(limits::RAISED_EVENTS as usize) as u32);
            let Some(depth) = self.depth else { return Ok(()) };
            let waiting = ev.emit.code.get(depth);
            let place = Holder { index: within_room(ev, waiting), ..Holder::fixed(Tier::Backlog, 0) };
            let mut values = vec![(Property::Deferred, code_of(*event))];
            for (role, (value, rolled)) in arguments.iter().enumerate() {
                let (property, over) = (Property::Role(*event, role), Property::Denominator(*event, role));
                if *rolled {
                    ev.store.facts.learn_rolled(property);
                }
                let (value, denominator) = match value {
                    Value::Number(number) if ev.store.facts.about(property).kind != Some(Storable::Mixed) => {
                        (&Value::whole(number.numerator), number.denominator)
                    }
                    _ => (value, Const(1)),
                };
                values.push((property, encode(ev, property, value, span)?));
                ev.store.facts.learn_range(over, ev.emit.code.range(denominator), true);
                values.extend(fixed_denominator(ev, over).is_none().then_some((over, denominator)));
            }
            for (property, value) in values {
                let may_recur = value.reg().is_some() && ev.store.facts.about(property).is_numeric();
                ev.store.facts.learn_range(property, ev.emit.code.range(value), may_recur);
                ev.store.put(&mut ev.emit.code, property, &place, value);
            }
            let more = ev.emit.code.add(waiting, 1);
            let more = ev.emit.code.clamp(more, ev.emit.code.variable_range(depth.0));
            ev.emit.code.set(depth, more);
            Ok(())
        })
    }

    /// `None` if nothing can be waiting.
    pub fn start_draining(&mut self, ev: &mut Evaluator) -> Option<Draining> {
        let depth = self.depth.filter(|_| self.additions > 0)?;
        let taken = ev.emit.code.small_count(limits::RAISED_EVENTS);
        let draining = Draining { goes_on: ev.emit.code.scratch(Range::TRUTH), taken, depth };
        self.is_draining = true;
        self.note_whether_any_wait(ev, draining);
        Some(draining)
    }

    pub fn note_whether_any_wait(&self, ev: &mut Evaluator, Draining { goes_on, depth, .. }: Draining) {
        let waiting = ev.emit.code.get(depth);
        let any = ev.emit.code.positive(waiting);
        ev.emit.code.set(goes_on, any);
    }

    pub fn pop(&self, ev: &mut Evaluator, Draining { taken, depth, .. }: Draining) -> Top {
        let (so_far, waiting) = (ev.emit.code.get(taken), ev.emit.code.get(depth));
        let raised = ev.emit.code.binary(Binary::Add, so_far, waiting);
        let too_many = ev.emit.code.binary(Binary::Less, Const(limits::RAISED_EVENTS), raised);
        let (_, span) = &self.kinds[0];
        ev.emit.of_kind(FaultKind::Runaway, |emit| {
            emit.trap(too_many, span, &[raised, waiting], |span, _| {
                Diagnostic::limit(
                    span,
                    format!("one cause raised more than the limit of {} events", limits::RAISED_EVENTS),
                )
                .note("events that raise each other in a circle go on until a `when` stops them")
                .fix("give the effect a `when` that comes to fail, such as `attack_number > 0` or a test of a role")
            });
        });
        ev.emit.spring_traps();
        let (next, left) = (ev.emit.code.add(so_far, 1), ev.emit.code.add(waiting, -1));
        let (next, index) =
            (ev.emit.code.binary(Binary::Min, next, Const(limits::RAISED_EVENTS)), within_room(ev, left));
        ev.emit.code.set(taken, next);
        ev.emit.code.set(depth, index);
        Top { index, code: clear(ev, Property::Deferred, index) }
    }

    /// Whether an event with a rolled role may be left waiting while another runs.
    pub fn may_keep_rolls(&self, ev: &mut Evaluator) -> bool {
        let mut roles = self.kinds.iter().flat_map(|(&event, (roles, _))| (0..*roles).map(move |at| (event, at)));
        let facts = &mut ev.store.facts;
        facts.backlog_room > 1 && roles.any(|(event, role)| facts.about(Property::Role(event, role)).is_rolled)
    }

    /// The `kind`th event that may be waiting, and whether the top is one.
    pub fn is_kind(&self, ev: &mut Evaluator, top: Top, kind: usize) -> Option<(Operand, Raisable)> {
        let (&event, _) = self.kinds.get_index(kind)?;
        Some((ev.emit.code.binary(Binary::Equal, top.code, code_of(event)), event))
    }

    pub fn take(&self, ev: &mut Evaluator, top: Top, event: Raisable) -> Raised {
        let (roles, span) = self.kinds[&event].clone();
        let argument = |role| {
            let property = Property::Role(event, role);
            let index = clear(ev, property, top.index);
            let value = match &ev.store.facts.about(property).holders {
                Some((tier, profiles)) => {
                    Value::Holder(Holder { tier: *tier, ..Holder::member(index, profiles.clone()) })
                }
                None => match ev.store.decode(property, index) {
                    Value::Number(Fraction { numerator, .. }) => {
                        let over = Property::Denominator(event, role);
                        let denominator = fixed_denominator(ev, over).unwrap_or_else(|| clear(ev, over, top.index));
                        let denominator = ev.emit.code.binary(Binary::Max, denominator, Const(1));
                        Value::Number(Fraction { numerator, denominator })
                    }
                    other => other,
                },
            };
            (value, ev.store.facts.about(property).is_rolled)
        };
        Raised { condition: TRUE, event, arguments: (0..roles).map(argument).collect(), span }
    }
}

fn code_of(event: Raisable) -> Operand {
    Const(match event {
        Raisable::Attack => 0,
        Raisable::AimedAttack => 1,
        Raisable::Declared(place) => place as i64 + 2,
    })
}

fn within_room(ev: &mut Evaluator, place: Operand) -> Operand {
    ev.emit.code.clamp(place, Range::new(0, i64::from(ev.store.facts.backlog_room) - 1))
}

/// The denominator of a role, if it is the same at every `do`.
fn fixed_denominator(ev: &mut Evaluator, property: Property) -> Option<Operand> {
    let range = ev.store.facts.rely_on(property).range();
    (range.low == range.high).then_some(Const(range.low))
}

/// Loads an element, and leaves 0 in its place.
fn clear(ev: &mut Evaluator, property: Property, index: Operand) -> Operand {
    let (range, variable) = (ev.store.facts.rely_on(property).range(), ev.store.variable(&mut ev.emit.code, property));
    let value = ev.emit.code.load_within(variable, index, range);
    ev.emit.code.store(variable, index, Const(0));
    value
}

fn encode(ev: &mut Evaluator, property: Property, value: &Value, span: &Span) -> Result<Operand> {
    let facts = ev.store.facts.about(property);
    match (value, facts.holders.as_ref().map(|(tier, _)| *tier)) {
        (Value::Holder(who), tier) if facts.kind.is_none() && tier.is_none_or(|tier| tier == who.tier) => {
            ev.store.facts.learn_holder(property, who);
            Ok(who.index)
        }
        (Value::Never | Value::Roll(_), _)
        | (Value::Number(_) | Value::Truth(_) | Value::Word(_) | Value::Mixed(_), None) => {
            let value = ev.store.storable(&mut ev.emit, property, value.clone(), None, span)?;
            ev.store.encode(&mut ev.emit, property, value, span)
        }
        _ => {
            let (role, kind) = (ev.store.property_name(property), value.described());
            Err(Diagnostic::meaning(span, format!("`{role}` is {kind} here, but something else in another `do`"))
                .fix("give the role the same kind of value everywhere, or declare a second event"))
        }
    }
}
