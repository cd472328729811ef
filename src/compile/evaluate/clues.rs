//! What a chooser knows besides the stored values, as whole numbers with names.

use std::sync::Arc;

use super::{
    context::{Context, DiceRule},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::card_names,
        legend::{Label, Prominence},
        script::Part,
        value::{Fraction, Holder, Roll, Tier, Value},
    },
    diagnostic::{Result, Span},
    model::{Binary, Operand, Operand::Const},
    scenario::Choice,
    syntax::{BuiltinName, Expr, ExprKind, Ident},
};

impl Evaluator<'_> {
    /// Adds who is involved in the event, and the order of play.
    pub(super) fn learn_situation(&mut self, cx: Context, span: &Span) -> Result<()> {
        let subject =
            self.memo.choices.subject.clone().map(|who| (BuiltinName::Itself.name().into(), Value::Holder(who)));
        let course = indexmap::IndexMap::<_, _>::from_iter(self.choosing.situation.iter().cloned());
        for (name, value) in subject.into_iter().chain(self.memo.choices.roles.clone()).chain(course) {
            self.learn_value(&name, value)?;
        }
        if self.choosing.sees_waiting_rolls {
            self.memo.choices.seen.push("the rolls in events that are waiting".into());
        }
        let names = self.store.holder_names(Tier::Member);
        for group in self.store.roster.all_groups().into_iter().filter(|_| self.choosing.is_queued).collect::<Vec<_>>()
        {
            for index in self.store.roster.groups[group].members.clone() {
                let is_waiting = self.is_waiting(cx, &Holder::member(Const(index.into()), [group]), span)?;
                self.learn_value(&format!("{}.waiting", names[index as usize]), Value::Truth(is_waiting))?;
            }
        }
        Ok(())
    }

    /// Adds one expression of `knowing`.
    pub(super) fn learn(&mut self, cx: Context, expr: &Expr) -> Result<()> {
        let subject = self.memo.choices.subject.clone();
        let cx = Context { subject: subject.as_ref(), dice: DiceRule::NotInKnowing, ..cx };
        let (value, dependence) = self.tracking(|this| this.value(cx, expr))?;
        let (text, is_name) = (expr.on_one_line(), matches!(expr.kind, ExprKind::Name(_) | ExprKind::Attribute(..)));
        // A stored value is known already, and a count that grows without end would be harder to handle as a clue.
        if !dependence.rolls && is_name {
            self.memo.choices.seen.push(format!("{text} as the event began"));
            return Ok(());
        }
        // A policy's lines put it after `not`, or compare it.
        let name = if is_name || matches!(expr.kind, ExprKind::Call(..)) { text.clone() } else { format!("({text})") };
        self.memo.choices.seen.push(text);
        self.learn_value(&name, value)
    }

    /// Adds the option that was `taken`, for the event's later choices.
    pub(super) fn learn_option(&mut self, name: &Ident, choice: &Choice, taken: Operand) {
        let wording = Some(Part::Name(Arc::from(choice.labels.clone())));
        self.memo.choices.known.push((taken, Label { wording, ..Label::number(&name.text, Prominence::Major) }));
    }

    fn learn_value(&mut self, name: &str, value: Value) -> Result<()> {
        if let Some(roll) = value.roll().filter(|roll| roll.unopened.is_empty()).cloned()
            && (roll.size != Const(1) || roll.sum.is_err())
        {
            self.learn_dice(name, &roll);
        }
        let mut value = self.emit.resolve_entry(value, None)?;
        let label = Label { wording: self.store.wording(&value), ..Label::number(name, Prominence::Major) };
        let known = match value {
            Value::Number(Fraction { numerator, denominator: Const(over) }) => {
                vec![(numerator, Label { over, ..label })]
            }
            // In lowest terms, or 2/4 could be told from 1/2.
            Value::Number(Fraction { numerator, denominator }) => {
                let common = self.emit.code.binary(Binary::Gcd, numerator, denominator);
                let part = |(part, called)| {
                    let label = Label::number(format!("{called} of {name}"), Prominence::Major);
                    (self.emit.code.binary(Binary::Divide, part, common), label)
                };
                [(numerator, "top"), (denominator, "bottom")].map(part).into()
            }
            _ => value.operands_mut().into_iter().map(|operand| (*operand, label.clone())).collect(),
        };
        self.memo.choices.known.extend(known);
        Ok(())
    }

    /// Adds how many dice of a pool show each face, or failing that, each die.
    fn learn_dice(&mut self, name: &str, roll: &Roll) {
        for (place, share) in roll.shares().enumerate() {
            let mut value = share.value.clone();
            let face = value.operands_mut().first().map_or(Const(0), |operand| **operand);
            let wording = share.deck.as_ref().map(|deck| Part::Name(card_names(deck))).or(self.store.wording(&value));
            let count = |name| (share.count, Label::number(name, Prominence::Major));
            if let Const(face) = face {
                let face = wording.map_or(face.to_string(), |wording| wording.show(face));
                self.memo.choices.known.push(count(format!("count({name}, {face})")));
                continue;
            }
            let (is_there, lowest) = (self.emit.code.positive(share.count), self.emit.code.range(face).low);
            let (face, name) =
                (self.emit.code.select(is_there, face, Const(lowest)), format!("die {} of {name}", place + 1));
            let die = (face, Label { wording, ..Label::number(&name, Prominence::Major) });
            self.memo.choices.known.extend([count(format!("copies of {name}")), die]);
        }
    }
}
