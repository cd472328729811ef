//! Marks that show whether a rule ever makes a difference.

use super::{
    context::{Binding, Context},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::{Emits, Sprung, TRUE},
        usage::overridden,
        value::Value,
    },
    diagnostic::{Result, Span},
    model::Operand,
    scenario::DefinitionId,
};

impl Evaluator<'_> {
    /// Notes that an effect fires here.
    pub fn audit_effect(&mut self, name: &Span) {
        self.usage.reached.insert(name.clone());
        self.effects_written += 1;
        self.mark(name, TRUE);
    }

    /// Notes that a definition has come to `value`, and marks where that is not what it overrides would have given.
    pub(super) fn audit_override(&mut self, cx: Context, id: DefinitionId, value: &Value) -> Result<()> {
        let (definition, Some(other)) = (id.of(self.cell), overridden(self.cell, id)) else { return Ok(()) };
        self.usage.overrides(definition);
        if cx.is_shadow || self.watched.is_none_or(|watched| !watched.contains(&definition.name.span)) {
            return Ok(());
        }
        let parameters = other.parameters.iter().flatten().zip(cx.parameters);
        let parameters = &Vec::from_iter(parameters.map(|(name, own)| Binding { name: &name.text, ..own.clone() }));
        let beneath = id.beneath().and_then(DefinitionId::beneath);
        let (same, _) = self.collecting(|this| {
            let shadow = match id.beneath().filter(|_| other.parameters.is_none()) {
                Some(name) => this.named(cx, name, &definition.name.span)?,
                None => this.value(Context { parameters, beneath, is_shadow: true, ..cx }, &other.body)?,
            };
            this.equal((value.clone(), &definition.body), (shadow, &other.body))
        })?;
        let differs = self.emit.code.not(same);
        self.mark(&definition.name.span, differs);
        Ok(())
    }

    fn mark(&mut self, rule: &Span, condition: Operand) {
        if let Some(mark) = self.watched.and_then(|watched| watched.get_index_of(rule)) {
            self.emit.traps.add(condition, Sprung::Mark(mark), Vec::new());
        }
    }
}
