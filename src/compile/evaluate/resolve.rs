//! The value of a bare name at this point of the trial.

use smallvec::SmallVec;

use super::{
    calls::base,
    context::{Binding, Context, Visited},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        store::{Progress, Property},
        value::{Holder, Tier, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::Operand::Const,
    scenario::{DefinitionId, Meaning, Trial, out_of_place},
    syntax::{BuiltinName, call_of},
};

impl Evaluator<'_> {
    pub(super) fn resolve(&mut self, cx: Context, name: &str, span: &Span) -> Result<Value> {
        let parameter = cx.parameters.iter().find(|parameter| parameter.name == name);
        if let Some(binding) = parameter.map_or_else(|| self.role_named(cx, name, span), |it| Ok(Some(it)))? {
            let is_worked_out = !matches!(binding.value, Value::Holder(_)) && !binding.value.is_constant();
            if cx.looking_back && is_worked_out && !binding.is_from_start {
                let cause = format!("`{name}` was worked out before this, so `at_start` cannot take it back");
                return Err(Diagnostic::meaning(span, cause).fix(
                    "put `at_start` around the argument instead, or pass the combatant and read its attribute here",
                ));
            }
            return Ok(self.bound(binding, span));
        }
        let only_one = self.only_one_named(cx, name)?;
        let parameters: SmallVec<[_; 4]> = cx.parameters.iter().map(|parameter| parameter.name).collect();
        let applies = |meaning| match meaning {
            Meaning::Builtin(builtin) => self.provides(cx, builtin),
            Meaning::Combatant(_) => only_one.is_some(),
            _ => true,
        };
        let meaning = self.cell.meaning(name, span, &parameters, applies);
        let is_builtin = || BuiltinName::named(name).is_some();
        match meaning.map_err(|error| if is_builtin() { cx.traced(error) } else { error })? {
            Meaning::Definition(stack) => self.named(cx, DefinitionId::outermost(self.cell, stack), span),
            Meaning::State(state) => {
                self.usage.declared(&self.cell.state[state].span, span);
                self.read(cx, Property::State(state).of(&Holder::fixed(Tier::Trial, 0), span))
            }
            Meaning::Combatant(_) => Ok(only_one.map_or(Value::Never, Value::Holder)),
            Meaning::Side(side) => Ok(Value::Holder(Holder::fixed(Tier::Side, side))),
            Meaning::Builtin(builtin) => self.builtin_name(cx, builtin, span),
        }
    }

    fn bound(&mut self, binding: &Binding, mention: &Span) -> Value {
        self.slips.trace.mention(mention, binding.rolled, binding.named_rolls.iter().cloned());
        binding.value.clone()
    }

    /// The combatant of this name, if the trial has exactly one.
    fn only_one_named(&mut self, cx: Context, name: &str) -> Result<Option<Holder>> {
        let mut found = None;
        for group in self.store.roster.groups_named(name) {
            // A headcount that mentions its own combatant's name means something else by it.
            let is_counting = || cx.visits().any(|visit| visit.what == Visited::Start(Property::Headcount, group));
            if !is_counting() {
                match self.headcount(cx, group)? {
                    Const(0) => {}
                    Const(1) if found.is_none() => found = Some(self.store.roster.first_member(group)),
                    _ => return Ok(None),
                }
            }
        }
        Ok(found)
    }

    fn provides(&self, cx: Context, builtin: BuiltinName) -> bool {
        let (fight, repeat) = (self.in_fight(), matches!(self.cell.trial, Trial::Repeat(_)));
        match builtin {
            BuiltinName::Itself | BuiltinName::Base => true,
            BuiltinName::Attacker | BuiltinName::Defender => cx.role(builtin.name()).is_some(),
            BuiltinName::AttackNumber => !fight || cx.role(builtin.name()).is_some(),
            BuiltinName::Round | BuiltinName::Fights => fight,
            BuiltinName::Steps => repeat,
            BuiltinName::Rounds | BuiltinName::Draw => fight && cx.is_settled,
            BuiltinName::Unfinished => (fight || repeat) && cx.is_settled,
        }
    }

    fn builtin_name(&mut self, cx: Context, builtin: BuiltinName, span: &Span) -> Result<Value> {
        Ok(match builtin {
            BuiltinName::Itself => {
                Value::Holder(cx.subject.ok_or_else(|| cx.traced(out_of_place(builtin, span)))?.clone())
            }
            BuiltinName::Base => {
                let id = base(cx, span)?;
                if let Some(parameters) = &id.of(self.cell).parameters {
                    return Err(Diagnostic::meaning(span, "in a function, `base` is called")
                        .fix(format!("write `{}`", call_of(builtin.name(), parameters))));
                }
                self.named(cx, id, span)?
            }
            // Outside fights, every attack is a first one.
            BuiltinName::Attacker | BuiltinName::Defender | BuiltinName::AttackNumber => {
                cx.role(builtin.name()).map_or(Value::whole(Const(1)), |role| self.bound(role, span))
            }
            BuiltinName::Round => Value::whole(self.round(cx, span)?),
            BuiltinName::Fights => Value::whole(self.progress(cx, Progress::Fights, span)?),
            BuiltinName::Rounds if self.store.roster.listed.is_some() => {
                Value::whole(self.progress(cx, Progress::Rounds, span)?)
            }
            BuiltinName::Rounds => Value::whole(self.round(cx, span)?),
            BuiltinName::Steps => Value::whole(self.steps(cx)),
            BuiltinName::Draw => Value::Truth(self.drawn(cx, span)?),
            BuiltinName::Unfinished => {
                let ended = self.ended(cx)?;
                Value::Truth(self.emit.code.not(ended))
            }
        })
    }
}
