//! Names, which have one value in an event.

use super::{
    context::{Context, DiceRule},
    evaluator::Evaluator,
    memo::NamedValue,
};
use crate::{
    compile::{
        emit::{Emits, FALSE, Phrase, TRUE},
        script::LineKind,
        slips::{NamedRoll, Reliance},
        value::{Fraction, Holder, Tier, Value, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand},
    scenario::{DefinitionId, mentions_self},
};

impl Evaluator<'_> {
    /// A mention of a name.
    pub(super) fn named(&mut self, cx: Context, id: DefinitionId, span: &Span) -> Result<Value> {
        if id.of(self.cell).choice.is_some() {
            self.mention_choice(cx, id, span)?;
        }
        let NamedValue { value, traps, dependence, rolls } = self.named_for_subject(cx, id, span)?;
        self.usage.mentioned(self.cell, id, span);
        if dependence.rolls && cx.dice == DiceRule::NotInNames {
            let name = &id.of(self.cell).name.text;
            return Err(Diagnostic::meaning(
                span,
                format!("`{name}` rolls dice, so in a measure it would be a new roll"),
            )
            .note("a name has one value in each event, and the measures come after the last event")
            .fix("keep the roll in `[state]` with an effect, and measure that")
            .fix(format!("for a new roll, make it a function: `\"{name}()\"`")));
        }
        self.emit.set_traps(TRUE, &traps);
        dependence.deals.iter().for_each(|deal| self.slips.trace.push(Reliance::Dealt(deal.clone())));
        let rolls = rolls.into_iter().map(|roll| NamedRoll { mention: span.clone(), ..roll });
        self.slips.trace.mention(span, dependence.random(), rolls);
        Ok(value)
    }

    /// Names are computed ahead of the event's effects. A `self` that is only worked out later is one of a few
    /// that are known by then, so the name is computed for each of those.
    fn named_for_subject(&mut self, cx: Context, id: DefinitionId, span: &Span) -> Result<NamedValue> {
        // By its text, so that a mention which folds away in one cell still gives each `self` a roll of its own.
        let subject =
            cx.subject.filter(|_| *self.mentions_self.entry(id).or_insert_with(|| mentions_self(self.cell, id)));
        let Some(subject) = subject else { return self.named_once(cx.in_name(None), id, span) };
        let origins: Vec<Holder> = match subject {
            Holder { picked_from: Some(origins), .. } => origins.to_vec(),
            Holder { tier: Tier::Side, index: Operand::Reg(_), profiles, .. } => {
                profiles.iter().map(|&side| Holder::fixed(Tier::Side, side)).collect()
            }
            _ => return self.named_once(cx.in_name(Some(subject)), id, span),
        };
        let mut named = self.named_once(cx.in_name(origins.first()), id, span)?;
        for origin in &origins[1..] {
            let applies = self.is_same(subject, origin);
            let other = self.named_once(cx.in_name(Some(origin)), id, span)?;
            named = self.merge_named(applies, other, named, span)?;
        }
        Ok(named)
    }

    pub(super) fn named_once(&mut self, cx: Context, id: DefinitionId, span: &Span) -> Result<NamedValue> {
        if let Some(known) = self.memo.get(id, cx.subject) {
            return Ok(known);
        }
        let named = self.ahead(self.memo.prologue, |this| {
            let from = this.slips.trace.end();
            let (value, traps) = this.collecting(|this| this.name_body(cx, id, span))?;
            let (dependence, rolls) = this.slips.trace.end_name(from, id, span);
            let named = NamedValue { value, traps, dependence, rolls };
            match cx.subject {
                Some(subject) if named.dependence.rolls => this.same_roll_for_same_self(id, subject, named, span),
                _ => Ok(named),
            }
        })?;
        self.memo.insert(id, cx.subject, named.clone());
        Ok(named)
    }

    /// Two ways of saying who `self` is may come to the same combatant, who has only one roll.
    fn same_roll_for_same_self(
        &mut self,
        id: DefinitionId,
        subject: &Holder,
        mut named: NamedValue,
        span: &Span,
    ) -> Result<NamedValue> {
        let mut earlier = self.memo.rolled_for.remove(&id).unwrap_or_default();
        let may_be_same =
            |other: &&Holder| other.tier == subject.tier && other.index.min(subject.index).reg().is_some();
        for other in earlier.iter().filter(may_be_same) {
            if let Some(rolled) = self.memo.get(id, Some(other)) {
                let same = self.is_same(subject, other);
                named = self.merge_named(same, rolled, named, span)?;
            }
        }
        earlier.push(subject.clone());
        self.memo.rolled_for.insert(id, earlier);
        Ok(named)
    }

    /// Whether what was worked out for `other` holds for `subject`.
    fn is_same(&mut self, subject: &Holder, other: &Holder) -> Operand {
        let same_index = self.emit.code.binary(Binary::Equal, subject.index, other.index);
        let same_profile = if other.index.reg().is_some() { self.has_profile(subject, &other.profiles) } else { TRUE };
        self.emit.code.and(same_index, same_profile)
    }

    fn merge_named(&mut self, condition: Operand, a: NamedValue, b: NamedValue, span: &Span) -> Result<NamedValue> {
        let (dependence, rolls) = if a.dependence.rolls { (a.dependence, a.rolls) } else { (b.dependence, b.rolls) };
        let (value, traps) = self.emit.collecting(|emit| {
            let fails = emit.code.not(condition);
            emit.set_traps(condition, &a.traps);
            emit.set_traps(fails, &b.traps);
            emit.merge(condition, a.value, b.value, span)
        })?;
        Ok(NamedValue { value, traps, dependence, rolls })
    }

    fn name_body(&mut self, cx: Context, id: DefinitionId, span: &Span) -> Result<Value> {
        let definition = id.of(self.cell);
        let mut value = self.body(cx, id, span)?;
        if let (Some(words), Value::Word(word)) = (&definition.words, &value) {
            value = Value::Word(WordChoice::listed(self.emit.place_in(words, word), words.clone()));
        }
        if id == DefinitionId::outermost(self.cell, id.stack) && definition.choice.is_none() {
            let dormant = match &value {
                Value::Word(word) => word.fixed().is_some() && definition.name.span.source().is_builtin(),
                value => matches!(value, Value::Truth(FALSE) | Value::Number(Fraction { numerator: FALSE, .. })),
            };
            self.narrate(cx, if dormant { LineKind::Dormant } else { LineKind::Detail }, || {
                vec![Phrase::text(format!("{} = ", definition.name.text)), value.clone().into()]
            });
        }
        Ok(value)
    }
}
