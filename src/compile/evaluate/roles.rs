//! The names that an event or an action brings with it.

use super::{
    context::{Binding, Context},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::Emits,
        value::{Holder, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Meaning, Names, TARGET},
    syntax::{BuiltinName, Expr},
};

impl Evaluator<'_> {
    /// The value of a role, and whether dice went into it. It is computed ahead, so that names can read it too.
    pub fn role_value(&mut self, cx: Context, expr: &Expr, is_read_in_this_event: bool) -> Result<(Value, bool)> {
        let compute = |this: &mut Self| {
            let (value, dependence) = this.tracking(|this| this.value(cx, expr))?;
            // A `once` value is a name, and keeps its dice. A raised event may have to store its roles.
            let keeps_dice = is_read_in_this_event && value.roll().is_some();
            let value = match if keeps_dice { value } else { this.emit.resolve_entry(value, None)? } {
                // Whichever way it was picked, it is known by the time that it is read.
                Value::Holder(who) => Value::Holder(Holder { picked_from: None, ..who }),
                value => value,
            };
            Ok((value, dependence.random()))
        };
        if is_read_in_this_event { self.ahead(self.memo.prologue, compute) } else { compute(self) }
    }

    /// The role that a bare name means, if it means one.
    pub(super) fn role_named<'c>(&self, cx: Context<'c>, name: &str, span: &Span) -> Result<Option<&'c Binding<'c>>> {
        let is_ordinary = |meaning| match meaning {
            Meaning::Definition(stack) => self.cell.definitions[stack].root.parameters.is_none(),
            Meaning::Builtin(_) => cx.role(name).is_none(),
            Meaning::Combatant(_) => BuiltinName::named(name).is_none() || cx.role(name).is_none(),
            _ => true,
        };
        let has_other_meaning = || self.cell.meanings(name).any(is_ordinary);
        let Some(role) = cx.role(name) else {
            return if has_other_meaning() {
                Ok(None)
            } else {
                self.home_of(name, span).map_or(Ok(None), |error| Err(cx.traced(error)))
            };
        };
        // In a fight, a clash with one of an attack's roles is left to the resolver. Outside one, `attacker` and
        // `defender` are combatants too, and the roles of a raised attack come first.
        if role.is_builtin && BuiltinName::named(name).is_some() {
            return Ok((!self.in_fight() || !has_other_meaning()).then_some(role));
        }
        match (has_other_meaning(), span.source().is_builtin(), role.is_builtin) {
            // The built-in rules mean their own roles, and never a user's.
            (false, ..) | (_, true, true) => Ok(Some(role)),
            (_, true, false) => Ok(None),
            // A user's definition may be older than a built-in role, so it keeps its meaning.
            (_, false, true) if cx.visit.is_some() => Ok(None),
            _ => Err(Diagnostic::meaning(
                span,
                format!("`{name}` has two meanings: one that this event or action gives it, and one of your own"),
            )
            .fix(format!("give your own `{name}` another name"))),
        }
    }

    /// The fault when a role or a `once` value is read where it does not exist.
    fn home_of(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let event = self.cell.events.values().find(|event| event.roles.iter().any(|role| role.text == name));
        let action = self.cell.actions.iter().find(|action| action.once.iter().any(|(once, _)| once.text == name));
        let fix = match (event, action) {
            (Some(event), _) => format!("it is a role of `{0}`, so use it in an effect with `on = \"{0}\"`", event.name.text),
            (_, Some(action)) => format!(
                "it is a `once` value of `{}`, which comes after `when` and `where`; a raised event must be given it as a role",
                action.name.text
            ),
            _ if name == TARGET && !self.cell.actions.is_empty() => {
                "it exists in `where`, `priority`, `cost` and the lines of an action that has `targets`, and in the effects on one".into()
            }
            _ => return None,
        };
        Some(Diagnostic::meaning(span, format!("`{name}` has no meaning here")).fix(fix))
    }
}
