//! Definitions: names, which have one value in an event, and functions, which are written out at each call.

use std::mem::{replace, take};

use super::{
    DiceRule, Lowerer, Phrase,
    event::{Argument, Dependence, NameKey, Scope},
    traps::Pending,
};
use crate::{
    compile::{
        builder::{FALSE, TRUE},
        facts::Slot,
        mentions::{Layer, mentions_self},
        script::Role,
        slips::{NamedRoll, Route},
        value::{Number, Tier, Value, Who, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Operand},
    scenario::Definition,
    syntax::{BuiltinFunction, BuiltinName, Expr, FightFunction, Ident},
};

#[derive(Clone)]
pub struct NamedValue<'a> {
    value: Value<'a>,
    traps: Pending,
    dependence: Dependence<'a>,
    rolls: Vec<NamedRoll<'a>>,
}

/// A definition that is being compiled.
pub struct Visit<'a> {
    pub what: Visited,
    pub name: &'a str,
    pub span: &'a Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visited {
    /// With the `self` that it is worked out for.
    Definition(Layer, Option<Operand>),
    /// An attribute that is a function, with the profile that it is worked out for.
    Attribute(Slot, usize),
    /// An attribute that follows, with its owner, and whether it is read under `at_start`.
    Followed(Slot, Operand, bool),
    /// A starting value, with its profile.
    Start(Slot, usize),
}

impl<'a> Lowerer<'a> {
    /// The outermost layer of a definition.
    pub(super) fn definition_named(&self, name: &str) -> Option<Layer> {
        Layer::outermost(self.cell, name)
    }

    pub(super) fn definition(&self, layer: Layer) -> &'a Definition {
        layer.of(self.cell)
    }

    /// A mention of a name.
    pub(super) fn named(&mut self, layer: Layer, span: &'a Span) -> Result<Value<'a>> {
        let NamedValue { value, traps, dependence, rolls } = self.named_for_subject(layer, span)?;
        self.usage.mentioned(self.cell, layer, span);
        if dependence.rolls && self.event.setting.dice == DiceRule::NotInNames {
            let name = &self.definition(layer).name.text;
            return Err(Diagnostic::meaning(
                span,
                format!("`{name}` rolls dice, so in a measure it would be a new roll"),
            )
            .note("a name has one value in each event, and the measures come after the last event")
            .fix("keep the roll in `[state]` with an effect, and measure that")
            .fix(format!("for a new roll, make it a function: `\"{name}()\"`")));
        }
        self.set_traps(TRUE, &traps);
        self.dependence.rolls |= dependence.rolls;
        self.slips.rolls.extend(rolls.into_iter().map(|roll| NamedRoll { mention: span, ..roll }));
        self.dependence.held_roll = self.dependence.held_roll.or(dependence.random().then_some(span));
        Ok(value)
    }

    /// Names are computed ahead of the event's effects. A `self` that is only worked out later is one of a few
    /// that are known by then, so the name is computed for each of those.
    fn named_for_subject(&mut self, layer: Layer, span: &'a Span) -> Result<NamedValue<'a>> {
        // By its text, so that a mention which folds away in one cell still gives each `self` a roll of its own.
        let subject = self
            .scope
            .subject
            .clone()
            .filter(|_| *self.facts.mentions_self.entry(layer).or_insert_with(|| mentions_self(self.cell, layer)));
        let Some(subject) = subject else { return self.named_once(layer, None, span) };
        let origins: Vec<Who> = match &subject {
            Who { picked_from: Some(origins), .. } => origins.to_vec(),
            Who { tier: Tier::Side, index: Operand::Reg(_), profiles, .. } => {
                profiles.iter().map(|&side| Who::fixed(Tier::Side, side)).collect()
            }
            _ => return self.named_once(layer, Some(subject), span),
        };
        let mut named = self.named_once(layer, origins.first().cloned(), span)?;
        for origin in &origins[1..] {
            let applies = self.is_same(&subject, origin);
            let other = self.named_once(layer, Some(origin.clone()), span)?;
            named = self.merge_named(applies, other, named, span)?;
        }
        Ok(named)
    }

    fn named_once(&mut self, layer: Layer, subject: Option<Who>, span: &'a Span) -> Result<NamedValue<'a>> {
        let index = subject.as_ref().map(|who| who.index);
        if let Some(known) = self.event.names.get(&key(layer, subject.as_ref())) {
            return Ok(known.clone());
        }
        let suspended = self.code.suspend(self.event.prologue);
        let (outer, earlier_rolls) = (take(&mut self.dependence), self.slips.rolls.len());
        let scope = Scope { subject: subject.clone(), ..Scope::default() };
        let (value, traps) = self.collecting(|this| this.name_body(layer, scope, index, span))?;
        let dependence = replace(&mut self.dependence, outer);
        let own = dependence.fresh_dice && dependence.rolls;
        let own = own.then(|| NamedRoll { definition: self.definition(layer), mention: span, route: Route::Direct });
        let rolls = self.slips.end_name(earlier_rolls, own);
        let mut named = NamedValue { value, traps, dependence, rolls };
        if let Some(subject) = subject.as_ref().filter(|_| named.dependence.rolls) {
            named = self.same_roll_for_same_self(layer, subject, named, span)?;
        }
        self.code.resume(suspended);
        self.event.names.insert(key(layer, subject.as_ref()), named.clone());
        Ok(named)
    }

    /// Two ways of saying who `self` is may come to the same combatant, who has only one roll.
    fn same_roll_for_same_self(
        &mut self,
        layer: Layer,
        subject: &Who,
        mut named: NamedValue<'a>,
        span: &'a Span,
    ) -> Result<NamedValue<'a>> {
        let mut earlier = self.event.rolled_for.remove(&layer).unwrap_or_default();
        for other in
            earlier.iter().filter(|other| other.tier == subject.tier && other.index.min(subject.index).reg().is_some())
        {
            let same = self.is_same(subject, other);
            let rolled = self.event.names[&key(layer, Some(other))].clone();
            named = self.merge_named(same, rolled, named, span)?;
        }
        earlier.push(subject.clone());
        self.event.rolled_for.insert(layer, earlier);
        Ok(named)
    }

    /// Whether what was worked out for `other` holds for `subject`.
    fn is_same(&mut self, subject: &Who, other: &Who) -> Operand {
        let same_index = self.code.binary(Binary::Equal, subject.index, other.index);
        let same_profile = if other.index.reg().is_some() { self.has_profile(subject, &other.profiles) } else { TRUE };
        self.code.and(same_index, same_profile)
    }

    fn merge_named(
        &mut self,
        condition: Operand,
        a: NamedValue<'a>,
        b: NamedValue<'a>,
        span: &'a Span,
    ) -> Result<NamedValue<'a>> {
        let (dependence, rolls) = if a.dependence.rolls { (a.dependence, a.rolls) } else { (b.dependence, b.rolls) };
        let (value, traps) = self.collecting(|this| {
            let fails = this.code.not(condition);
            this.set_traps(condition, &a.traps);
            this.set_traps(fails, &b.traps);
            this.merge(condition, a.value, b.value, span)
        })?;
        Ok(NamedValue { value, traps, dependence, rolls })
    }

    fn name_body(
        &mut self,
        layer: Layer,
        scope: Scope<'a>,
        subject: Option<Operand>,
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let definition = self.definition(layer);
        let mut value = self.layer_body(layer, scope, subject, span)?;
        if let (Some(words), Value::Word(word)) = (&definition.words, &value) {
            value = Value::Word(WordChoice { index: self.place_in(words, word), words: words.clone(), listed: true });
        }
        if self.definition_named(&definition.name.text) == Some(layer) {
            let dormant = matches!(value, Value::Truth(FALSE) | Value::Number(Number { top: FALSE, .. }));
            self.narrate(if dormant { Role::Dormant } else { Role::Detail }, || {
                vec![Phrase::text(format!("{} = ", definition.name.text)), value.clone().into()]
            });
        }
        Ok(value)
    }

    fn layer_body(
        &mut self,
        layer: Layer,
        scope: Scope<'a>,
        subject: Option<Operand>,
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let definition = self.definition(layer);
        let visit = Visit { what: Visited::Definition(layer, subject), name: &definition.name.text, span };
        self.visiting(visit, |this| {
            this.in_scope(Scope { beneath: layer.beneath(), ..scope }, |this| {
                let value = this.value(&definition.body)?;
                this.audit_override(layer, &value).map(|()| value)
            })
        })
    }

    pub(super) fn in_scope<T>(&mut self, scope: Scope<'a>, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = replace(&mut self.scope, scope);
        let result = lower(self)?;
        self.scope = outer;
        Ok(result)
    }

    /// Runs `lower` for a definition, unless that would be a cycle or too deep.
    pub(super) fn visiting<T>(&mut self, visit: Visit<'a>, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A starting value is an event of its own, free to use the definitions that led to it.
        let is_start = |visit: &Visit| matches!(visit.what, Visited::Start(..));
        let event = if is_start(&visit) { 0 } else { self.visits.iter().rposition(is_start).unwrap_or(0) };
        if let Some(first) = (event..self.visits.len()).find(|&earlier| self.visits[earlier].what == visit.what) {
            return Err(cycle(&self.visits[first..], &visit));
        }
        if self.visits.len() >= limits::DEPTH {
            return Err(Diagnostic::limit(
                visit.span,
                format!("definitions use each other past the limit of {} deep", limits::DEPTH),
            )
            .fix("merge some of them, or put the cases in a table"));
        }
        let outermost = self.visits.first().map_or(visit.span, |first| first.span);
        self.visits.push(visit);
        let result = lower(self).map_err(|error| error.reached_from(outermost))?;
        self.visits.pop();
        Ok(result)
    }

    /// `name(arguments)`
    pub(super) fn call(&mut self, name: &'a Ident, arguments: &'a [Expr], span: &'a Span) -> Result<Value<'a>> {
        let layer = if name.text == BuiltinName::Base.name() {
            Some(self.beneath(&name.span)?)
        } else {
            self.definition_named(&name.text)
        };
        let parameters = layer.and_then(|layer| self.definition(layer).parameters.as_deref());
        let builtin = BuiltinFunction::named(&name.text);
        let (layer, builtin) = match builtin {
            Some(builtin) if builtin.can_be_hidden() && name.span.source().is_builtin() => (None, Some(builtin)),
            Some(builtin) if builtin.can_be_hidden() && parameters.is_some() => (layer, None),
            _ => (layer, builtin),
        };
        match (layer, parameters, builtin) {
            (Some(layer), Some(_), Some(_)) => {
                Err(Diagnostic::meaning(&name.span, format!("`{}` has two meanings", name.text))
                    .labelled(&self.definition(layer).name.span, "defined here, but it is also built in")
                    .fix("give your function another name"))
            }
            (Some(layer), Some(parameters), None) => {
                let arguments = self.arguments(name, parameters, arguments, span)?;
                self.usage.mentioned(self.cell, layer, span);
                let earlier_rolls = self.slips.rolls.len();
                self.call_layer(layer, arguments, span).inspect(|_| self.slips.end_call(earlier_rolls, span))
            }
            (_, _, Some(function)) => self.builtin_function(function, arguments, span),
            (Some(_), None, None) => {
                Err(Diagnostic::meaning(span, format!("`{}` is a name, not a function", name.text))
                    .fix(format!("write `{}` without brackets", name.text)))
            }
            (None, _, None) => Err(self.unknown_function(name)),
        }
    }

    pub(super) fn call_layer(
        &mut self,
        layer: Layer,
        arguments: Vec<Argument<'a>>,
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let scope = self.scope_of_call(self.definition(layer).parameters.as_deref().unwrap_or_default(), arguments);
        let subject = scope.subject.as_ref().map(|who| who.index);
        self.layer_body(layer, scope, subject, span)
    }

    pub(super) fn scope_of_call(&self, parameters: &'a [Ident], arguments: Vec<Argument<'a>>) -> Scope<'a> {
        Scope {
            parameters: parameters.iter().map(|parameter| parameter.text.as_str()).zip(arguments).collect(),
            subject: self.scope.subject.clone(),
            beneath: None,
            maximised: self.scope.maximised,
            is_shadow: self.scope.is_shadow,
        }
    }

    pub(super) fn arguments(
        &mut self,
        name: &Ident,
        parameters: &[Ident],
        arguments: &'a [Expr],
        span: &Span,
    ) -> Result<Vec<Argument<'a>>> {
        if parameters.len() != arguments.len() {
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
            return Err(wrong_arguments(&format!("{}({})", name.text, names.join(", ")), arguments.len(), span));
        }
        let evaluate = |argument| {
            let earlier_rolls = self.slips.rolls.len();
            let (value, dependence) = self.tracking(|this| this.value(argument))?;
            Ok(Argument { value, rolled: dependence.random(), named_rolls: self.slips.passed(earlier_rolls) })
        };
        arguments.iter().map(evaluate).collect()
    }

    /// Calls one of the functions that a fight asks, within the present event; `None` if it is not defined.
    pub fn call_for_fight(
        &mut self,
        function: FightFunction,
        arguments: &[&Who],
    ) -> Result<Option<(Value<'a>, &'a Span)>> {
        let Some(layer) = self.definition_named(function.name()) else { return Ok(None) };
        let definition = self.definition(layer);
        let arguments = arguments.iter().map(|&who| Argument {
            value: Value::Holder(who.clone()),
            rolled: false,
            named_rolls: vec![],
        });
        self.usage.called_by_fight(self.cell, layer);
        Ok(Some((self.call_layer(layer, arguments.collect(), &definition.name.span)?, &definition.body.span)))
    }

    pub(super) fn beneath(&self, span: &Span) -> Result<Layer> {
        self.scope.beneath.ok_or_else(|| {
            Diagnostic::meaning(span, "`base` has no meaning here")
                .fix("use it under `[define]`, to build on an earlier definition of the same name")
        })
    }

    fn unknown_function(&self, name: &Ident) -> Diagnostic {
        let error = Diagnostic::meaning(&name.span, format!("there is no function `{}` here", name.text));
        if self.cell.attributes.get(name.text.as_str()).is_some_and(|attribute| attribute.parameters.is_some()) {
            return error.fix(format!("it is an attribute, so say whose: `attacker.{}()`", name.text));
        }
        let defined = self.cell.definitions.iter().filter(|(_, stack)| stack.root.parameters.is_some());
        error
            .suggest(&name.text, defined.map(|(&name, _)| name).chain(BuiltinFunction::names()))
            .fix(format!("define it under `[define]`, as in `\"{}()\" = \"d6\"`", name.text))
    }
}

/// The fault when `again` is reached from within `visits`, which start with the same thing.
fn cycle(visits: &[Visit], again: &Visit) -> Diagnostic {
    let mut names: Vec<_> = visits.iter().map(|step| step.name).collect();
    names.dedup();
    // The step to give up is one that the user wrote.
    let mut steps = visits.iter().rev().zip([again].into_iter().chain(visits.iter().rev()));
    let (reader, read) = steps.find(|(_, read)| !read.span.source().is_builtin()).unwrap_or((again, again));
    let fix = match again.what {
        _ if reader.name != read.name => {
            format!("`{}` is worked out from `{}`, so `{1}` cannot use it: leave it out", read.name, reader.name)
        }
        Visited::Definition(..) => "to build on an earlier definition of the same name, write `base`; \
                                    to change a value over time, use `[state]`"
            .into(),
        _ => "build it on another attribute or a definition; to change it over time, use an effect".into(),
    };
    Diagnostic::meaning(read.span, format!("`{}` depends on itself", read.name))
        .note(format!("the cycle is {} → {}", names.join(" → "), again.name))
        .fix(fix)
}

fn key(layer: Layer, subject: Option<&Who>) -> NameKey {
    (layer, subject.map(|who| (who.tier, who.index, who.profiles.clone())))
}

pub fn wrong_arguments(usage: &str, given: usize, span: &Span) -> Diagnostic {
    let plural = if given == 1 { "" } else { "s" };
    Diagnostic::meaning(span, format!("`{usage}` cannot be called with {given} argument{plural}"))
        .fix(format!("write it as `{usage}`"))
}
