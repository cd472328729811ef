//! Marks that show whether a rule ever makes a difference.

use super::{
    Lowerer,
    event::Scope,
    traps::{Site, Sprung},
};
use crate::{
    compile::{builder::TRUE, mentions::Layer, usage::overridden, value::Value},
    diagnostic::{Result, Span},
    model::Operand,
};

impl<'a> Lowerer<'a> {
    /// Notes that an effect fires here.
    pub fn audit_effect(&mut self, name: &'a Span) {
        self.usage.reached.insert(name.clone());
        self.mark(name, TRUE);
    }

    /// Notes that a layer has come to `value`, and marks where that is not what it overrides would have given.
    pub(super) fn audit_override(&mut self, layer: Layer, value: &Value<'a>) -> Result<()> {
        let (definition, Some(other)) = (self.definition(layer), overridden(self.cell, layer)) else { return Ok(()) };
        self.usage.overrides(definition);
        if self.scope.is_shadow || self.watched.is_none_or(|watched| !watched.contains(&definition.name.span)) {
            return Ok(());
        }
        let names = other.parameters.iter().flatten().map(|parameter| parameter.text.as_str());
        let parameters = names.zip(self.scope.parameters.iter().map(|(_, argument)| argument.clone())).collect();
        let beneath = layer.beneath().and_then(Layer::beneath);
        let scope = Scope { parameters, beneath, is_shadow: true, ..self.scope.clone() };
        let (same, _) = self.collecting(|this| {
            let shadow = match layer.beneath().filter(|_| other.parameters.is_none()) {
                Some(name) => this.named(name, &definition.name.span)?,
                None => this.in_scope(scope, |this| this.value(&other.body))?,
            };
            this.equal((value.clone(), &definition.body), (shadow, &other.body))
        })?;
        let differs = self.code.not(same);
        self.mark(&definition.name.span, differs);
        Ok(())
    }

    fn mark(&mut self, rule: &Span, condition: Operand) {
        if let Some(mark) = self.watched.and_then(|watched| watched.get_index_of(rule)) {
            self.add_site(condition, Site { sprung: Sprung::Mark(mark), values: Vec::new() });
        }
    }
}
