//! The whole number that stands for a value in a variable.

use super::{facts::Property, storage::Store};
use crate::{
    compile::{
        emit::{Emitter, joined},
        value::{Mixed, Storable, Value, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::Operand,
    scenario::{Attribute, ProfileSource, Setting},
    syntax::{Expr, ExprKind, Words},
};

impl<'a> Store<'a> {
    /// A whole number, a truth value, or a word that the property allows. A table's entry is taken as `expected`.
    pub fn storable(
        &mut self,
        emit: &mut Emitter,
        property: Property,
        value: Value,
        expected: Option<Storable>,
        span: &Span,
    ) -> Result<Value> {
        if let Some(words) = self.declared_words(property) {
            return emit.one_of(words, value, self.property_name(property), span).map(Value::Word);
        }
        match emit.resolve_entry(value, expected)? {
            Value::Number(number) => Ok(Value::whole(emit.as_whole(number, span))),
            Value::Word(word) => Ok(Value::Word(match self.quoted_words(property) {
                Some(words) => WordChoice::listed(emit.place_in(&words, &word), words),
                None => word,
            })),
            value @ Value::Roll(_) => emit.as_number(value, span).map(Value::Number),
            value @ Value::Holder(_) => {
                Err(Diagnostic::meaning(span, format!("{} cannot be stored", value.described()))
                    .fix("store a number, a word, or true or false; to remember someone, set an attribute on them"))
            }
            value => Ok(value),
        }
    }

    pub fn encode(&mut self, emit: &mut Emitter, property: Property, value: Value, span: &Span) -> Result<Operand> {
        let Some(kind) = value.firm_kind() else { return Ok(Operand::Const(self.facts.about(property).range().low)) };
        let earlier = self.facts.about(property).kind.unwrap_or(kind);
        if earlier.max(kind) == Storable::Mixed {
            self.facts.learn_kind(property, Storable::Mixed);
            let known =
                Mixed { code: Operand::Const(0), words: self.facts.about(property).words.clone().unwrap_or_default() };
            let mixed = emit.as_mixed(value, span)?;
            let ([_, code], words) = emit.on_common_words(&known, &mixed);
            self.facts.learn_words(property, words);
            return Ok(code);
        }
        if (earlier == Storable::Word) != (kind == Storable::Word) {
            let name = self.property_name(property);
            return Err(Diagnostic::meaning(span, format!("`{name}` would hold both words and numbers"))
                .fix(format!("give `{name}` the same kind of value everywhere")));
        }
        self.facts.learn_kind(property, if earlier == kind { kind } else { Storable::Number });
        let Value::Word(word) = value else { return Ok(emit.as_number(value, span)?.numerator) };
        let words =
            self.facts.about(property).words.as_ref().map_or(word.words.clone(), |known| joined(known, &word.words));
        let place = emit.place_in(&words, &word);
        self.facts.learn_words(property, words);
        Ok(place)
    }

    pub fn decode(&mut self, property: Property, index: Operand) -> Value {
        let worded = self.facts.about(property).words.is_some();
        let listed = worded && (self.declared_words(property).is_some() || self.quoted_words(property).is_some());
        let facts = self.facts.rely_on(property);
        match (facts.kind, &facts.words) {
            (None, _) => Value::Never,
            (Some(Storable::Truth), _) => Value::Truth(index),
            (Some(Storable::Mixed), Some(words)) => Value::Mixed(Mixed { code: index, words: words.clone() }),
            (_, Some(words)) => Value::Word(WordChoice { index, words: words.clone(), listed }),
            (_, None) => Value::whole(index),
        }
    }

    fn declared_words(&self, property: Property) -> Option<&'a Words> {
        let Property::Attribute(tier, place) = property else { return None };
        self.declarations(tier)[place].words.as_ref()
    }

    /// The words of an attribute that has no `one_of`, if every value that it is given is a quoted word.
    fn quoted_words(&mut self, property: Property) -> Option<Words> {
        if !self.quoted_words.contains_key(&property) {
            self.quoted_words.insert(property, self.find_quoted_words(property));
        }
        self.quoted_words[&property].clone()
    }

    fn find_quoted_words(&self, property: Property) -> Option<Words> {
        let Property::Attribute(tier, place) = property else { return None };
        let Attribute { name, default, .. } = &self.declarations(tier)[place];
        let mut given = vec![*default];
        let sides = self.roster.sides.iter().filter_map(|side| side.profile);
        for source in self.cell.combatants.values().chain(sides).flat_map(|profile| &profile.sources) {
            match source {
                ProfileSource::Keys(keys) => given.extend(keys.get(name.text.as_str())),
                ProfileSource::Row(_) => return None,
            }
        }
        let of_actions = self.cell.actions.iter().flat_map(|action| &action.assignments);
        let assignments = self.cell.effects.iter().flat_map(|effect| &effect.assignments).chain(of_actions);
        given.extend(assignments.filter(|set| set.name.text == name.text).map(|set| Setting::Expr(&set.value)));
        let quoted = |setting| match setting {
            Setting::Expr(Expr { kind: ExprKind::Word(word), .. }) => Some(word.clone()),
            _ => None,
        };
        given.into_iter().map(quoted).collect::<Option<_>>().map(Words::new)
    }
}
