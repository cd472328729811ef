//! Functions, which are written out at each call.

use super::{
    context::{Binding, Context, Moment, Visited},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::Emitter,
        value::{Holder, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Definition, DefinitionId, Referent},
    syntax::{BuiltinName, Expr, FightFunction, Ident, call_of},
};

impl Evaluator<'_> {
    /// `name(arguments)`
    pub(super) fn call(&mut self, cx: Context, name: &Ident, arguments: &[Expr], span: &Span) -> Result<Value> {
        let id = if name.text == BuiltinName::Base.name() {
            base(cx, &name.span)?
        } else {
            match self.cell.function(name, span)? {
                Referent::Builtin(function) => return self.builtin_function(cx, function, arguments, span),
                Referent::Declared(stack) => DefinitionId::outermost(self.cell, stack),
            }
        };
        let Some(parameters) = &id.of(self.cell).parameters else {
            return Err(
                Diagnostic::meaning(span, "in a name, `base` is not called").fix("write `base` without brackets")
            );
        };
        let parameters = &self.arguments(cx, name, parameters, arguments, span)?;
        self.usage.mentioned(self.cell, id, span);
        let from = self.slips.trace.end();
        self.body(Context { parameters, ..cx }, id, span).inspect(|_| self.slips.trace.end_call(from, span))
    }

    /// The value of a definition that is mentioned at `span`.
    pub(super) fn body(&mut self, cx: Context, id: DefinitionId, span: &Span) -> Result<Value> {
        let (definition, visited) = (id.of(self.cell), Visited::Definition(id, cx.subject.map(|who| who.index)));
        self.visiting(cx, (visited, &definition.name.text), span, |this, cx| {
            let cx = Context { beneath: id.beneath(), ..cx };
            let value = match &definition.choice {
                Some(choice) => this.make_choice(cx, id, choice)?,
                None => this.value(cx, &definition.body)?,
            };
            this.audit_override(cx, id, &value).map(|()| value)
        })
    }

    pub(super) fn arguments<'p>(
        &mut self,
        cx: Context,
        name: &Ident,
        parameters: &'p [Ident],
        arguments: &[Expr],
        span: &Span,
    ) -> Result<Vec<Binding<'p>>> {
        if parameters.len() != arguments.len() {
            return Err(wrong_arguments(&call_of(&name.text, parameters), arguments.len(), span));
        }
        let is_from_start = cx.looking_back || cx.moment == Moment::StartingValues;
        let bind = |(parameter, argument): (&'p Ident, _)| {
            let from = self.slips.trace.end();
            let (value, trace) = (self.value(cx, argument)?, &self.slips.trace);
            let (rolled, named_rolls) = (trace.dependence(from).random(), trace.passed(from));
            Ok(Binding { rolled, named_rolls, is_from_start, ..Binding::new(parameter, value) })
        };
        parameters.iter().zip(arguments).map(bind).collect()
    }

    /// Asks one of the fight's functions, as an event of its own, and takes the answer as `convert` says.
    pub fn ask<T>(
        &mut self,
        cx: Context,
        function: FightFunction,
        arguments: &[&Holder],
        convert: impl FnOnce(&mut Emitter, Value, &Span) -> Result<T>,
    ) -> Result<T> {
        let (cell, cx) = (self.cell, cx.silent());
        // A function of the user's own may have had the name before the fight came to ask for it.
        let fits = |id: &DefinitionId| id.of(cell).parameters.as_ref().is_some_and(|all| all.len() == arguments.len());
        self.event(cx, |this| {
            arguments.first().into_iter().for_each(|who| this.note_whose_event(who));
            let (value, body) = match DefinitionId::named(cell, function.name()).filter(fits) {
                Some(id) => {
                    let Definition { name, parameters, body, .. } = id.of(cell);
                    let parameters = parameters.iter().flatten().zip(arguments);
                    let parameters = parameters.map(|(name, &who)| Binding::new(name, Value::Holder(who.clone())));
                    let parameters = &Vec::from_iter(parameters);
                    this.usage.called_by_fight(cell, id);
                    this.involve(function, parameters);
                    let place_is_order = function == FightFunction::Priority && this.goes_by_place(body, parameters);
                    (this.body(Context { parameters, place_is_order, ..cx }, id, &name.span)?, body)
                }
                None => {
                    let body = &cell.fight_root(function).expect("a fight is refused without `out`").body;
                    (this.value(cx, body)?, body)
                }
            };
            convert(&mut this.emit, value, &body.span)
        })
    }
}

/// What `base` means at `span`.
pub fn base(cx: Context, span: &Span) -> Result<DefinitionId> {
    cx.beneath.ok_or_else(|| {
        Diagnostic::meaning(span, "`base` has no meaning here")
            .fix("use it under `[define]`, to build on an earlier definition of the same name")
    })
}

pub fn wrong_arguments(usage: &str, given: usize, span: &Span) -> Diagnostic {
    let plural = if given == 1 { "" } else { "s" };
    Diagnostic::meaning(span, format!("`{usage}` cannot be called with {given} argument{plural}"))
        .fix(format!("write it as `{usage}`"))
}
