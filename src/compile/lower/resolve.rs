//! What a bare name means at this point of the trial.

use smallvec::SmallVec;

use super::{Lowerer, Moment};
use crate::{
    compile::{
        builder::TRUE,
        facts::Slot,
        mentions::Layer,
        value::{Number, Tier, Value, Who},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::Operand,
    scenario::Trial,
    syntax::{BuiltinName, Word},
};

#[derive(Clone, Copy)]
enum Meaning {
    Definition(Layer),
    State(usize),
    Combatant(usize),
    Side(usize),
    Builtin(BuiltinName),
}

impl<'a> Lowerer<'a> {
    pub(super) fn resolve(&mut self, name: &'a str, span: &'a Span) -> Result<Value<'a>> {
        if let Some((_, argument)) = self.scope.parameters.iter().find(|(parameter, _)| *parameter == name) {
            self.dependence.held_roll = self.dependence.held_roll.or(argument.rolled.then_some(span));
            self.slips.rolls.extend(&argument.named_rolls);
            return Ok(argument.value.clone());
        }
        match *self.meanings(name)? {
            [Meaning::Definition(layer)] => self.named(layer, span),
            [Meaning::State(state)] => {
                self.usage.declared(&self.cell.state[state].span, span);
                self.read(Slot::State(state), &Who::fixed(Tier::Trial, 0), span)
            }
            [Meaning::Combatant(group)] => Ok(Value::Holder(self.roster.first_member(group))),
            [Meaning::Side(side)] => Ok(Value::Holder(Who::fixed(Tier::Side, side))),
            [Meaning::Builtin(builtin)] => self.builtin_name(builtin, span),
            [] => Err(self.unknown_name(name, span)),
            [first, second, ..] => Err(self.two_meanings(name, [first, second], span)),
        }
    }

    fn meanings(&mut self, name: &str) -> Result<SmallVec<[Meaning; 2]>> {
        let definition = self.definition_named(name).filter(|&layer| self.definition(layer).parameters.is_none());
        let side = self.roster.sides.iter().position(|side| side.name == name).filter(|_| self.in_fight());
        let meanings = [
            definition.map(Meaning::Definition),
            self.cell.state.get_index_of(name).map(Meaning::State),
            side.map(Meaning::Side),
            BuiltinName::named(name).filter(|&builtin| self.provides(builtin)).map(Meaning::Builtin),
        ];
        let mut meanings: SmallVec<_> = meanings.into_iter().flatten().collect();
        meanings.extend(self.only_one_named(name)?.map(Meaning::Combatant));
        Ok(meanings)
    }

    /// The group of the combatant of this name, if the trial has exactly one.
    fn only_one_named(&mut self, name: &str) -> Result<Option<usize>> {
        let mut found = None;
        for group in 0..self.roster.groups.len() {
            // A headcount that mentions its own combatant's name means something else by it.
            if self.roster.groups[group].name == name && !self.is_starting(Slot::Headcount, group) {
                match self.headcount(group)? {
                    Operand::Const(0) => {}
                    Operand::Const(1) if found.is_none() => found = Some(group),
                    _ => return Ok(None),
                }
            }
        }
        Ok(found)
    }

    fn provides(&self, builtin: BuiltinName) -> bool {
        let (fight, repeat) = (self.in_fight(), matches!(self.cell.trial, Trial::Repeat(_)));
        match builtin {
            BuiltinName::Itself | BuiltinName::Base => true,
            BuiltinName::Attacker | BuiltinName::Defender => fight && self.event.setting.attack.is_some(),
            BuiltinName::AttackNumber => !fight || self.event.setting.attack.is_some(),
            BuiltinName::Round => fight,
            BuiltinName::Steps => repeat,
            BuiltinName::Rounds | BuiltinName::Draw => fight && self.moment == Moment::End,
            BuiltinName::Unfinished => (fight || repeat) && self.moment == Moment::End,
        }
    }

    fn builtin_name(&mut self, builtin: BuiltinName, span: &'a Span) -> Result<Value<'a>> {
        let whole = |operand| Value::Number(Number::whole(operand));
        let attack = self.event.setting.attack.clone();
        Ok(match builtin {
            BuiltinName::Itself => {
                Value::Holder(self.scope.subject.clone().ok_or_else(|| self.out_of_place(builtin, span))?)
            }
            BuiltinName::Base => {
                let layer = self.beneath(span)?;
                if let Some(parameters) = &self.definition(layer).parameters {
                    let names: Vec<_> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
                    return Err(Diagnostic::meaning(span, "in a function, `base` is called")
                        .fix(format!("write `base({})`", names.join(", "))));
                }
                self.named(layer, span)?
            }
            BuiltinName::Attacker => attack.map_or(Value::Never, |attack| Value::Holder(attack.attacker)),
            BuiltinName::Defender => attack.map_or(Value::Never, |attack| Value::Holder(attack.defender)),
            BuiltinName::AttackNumber => whole(attack.map_or(TRUE, |attack| attack.number)),
            BuiltinName::Round => whole(self.round()),
            BuiltinName::Rounds | BuiltinName::Steps => whole(self.steps()),
            BuiltinName::Draw => Value::Truth(self.drawn(span)?),
            BuiltinName::Unfinished => {
                let ended = self.ended()?;
                Value::Truth(self.code.not(ended))
            }
        })
    }

    fn unknown_name(&self, name: &str, span: &Span) -> Diagnostic {
        if let Some(builtin) = BuiltinName::named(name) {
            return self.out_of_place(builtin, span);
        }
        if let Some(parameters) = self.cell.definitions.get(name).and_then(|stack| stack.root.parameters.as_ref()) {
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
            return Diagnostic::meaning(span, format!("`{name}` is a function"))
                .fix(format!("call it: `{name}({})`", names.join(", ")));
        }
        if self.cell.combatants.contains_key(name) {
            return Diagnostic::meaning(
                span,
                format!("the fight does not have exactly one `{name}`, so the name does not say who is meant"),
            )
            .fix("use `self`, `attacker` or `defender`, or sum over a side with `total(side, self.NAME)`");
        }
        let error = Diagnostic::meaning(span, format!("there is nothing called `{name}` here"));
        if self.cell.attributes.contains_key(name) || self.cell.side_attributes.contains_key(name) {
            let owner = if self.scope.subject.is_some() { "self" } else { "attacker" };
            let side = if self.cell.attributes.contains_key(name) { "" } else { ".side" };
            return error.fix(format!("it is an attribute, so say whose: `{owner}{side}.{name}`"));
        }
        let word = Word::new(name);
        if self
            .cell
            .attributes
            .values()
            .any(|attribute| attribute.words.as_ref().is_some_and(|words| words.contains(&word)))
        {
            return error.fix(format!("a word goes in single quotes: `'{name}'`"));
        }
        let known = (self.scope.parameters.iter().map(|&(parameter, _)| parameter))
            .chain(
                self.cell.definitions.keys().chain(self.cell.state.keys()).chain(self.cell.combatants.keys()).copied(),
            )
            .chain(self.roster.sides.iter().map(|side| side.name))
            .chain(BuiltinName::names());
        error.suggest(name, known).fix(format!("define it under `[define]`, as in `{name} = 0`"))
    }

    fn out_of_place(&self, builtin: BuiltinName, span: &Span) -> Diagnostic {
        let fix = match builtin {
            BuiltinName::Itself | BuiltinName::Base => {
                "use it in an attribute, in `total`, or in an effect for each combatant or side; elsewhere say who is meant"
            }
            BuiltinName::Attacker | BuiltinName::Defender | BuiltinName::AttackNumber => {
                "in a fight it exists only during an attack: use the function's own parameter, `self`, or a combatant's name"
            }
            BuiltinName::Round => "only a `[fight]` has rounds; a `[repeat]` counts `steps`",
            BuiltinName::Steps => "only a `[repeat]` has steps; a `[fight]` has `round`, and in its measures `rounds`",
            BuiltinName::Rounds => {
                "use it in the measures of a `[fight]`; during one, use `round`; a `[repeat]` counts `steps`"
            }
            BuiltinName::Draw => "use it in the measures of a `[fight]`",
            BuiltinName::Unfinished => "use it in the measures of a `[fight]` or `[repeat]`",
        };
        let error = Diagnostic::meaning(span, format!("`{}` has no meaning here", builtin.name()));
        self.visits
            .first()
            .into_iter()
            .fold(error, |error, visit| error.labelled(visit.span, "reached from here"))
            .fix(fix)
    }

    fn two_meanings(&self, name: &str, meanings: [Meaning; 2], span: &Span) -> Diagnostic {
        let [first, second] = meanings.map(|meaning| match meaning {
            Meaning::Definition(_) => "a definition or axis",
            Meaning::State(_) => "a state variable",
            Meaning::Combatant(_) => "a combatant",
            Meaning::Side(_) => "a side",
            Meaning::Builtin(_) => "a built-in name",
        });
        Diagnostic::meaning(span, format!("`{name}` has two meanings: {first} and {second}")).fix("rename one of them")
    }
}
