//! Picking between two values of any kind.

use smallvec::SmallVec;

use super::{control::Emits, emitter::Emitter};
use crate::{
    compile::value::{Holder, Mixed, Tier, Value},
    diagnostic::{Diagnostic, Result, Span},
    model::Operand,
};

impl Emitter {
    /// Picks between two values that have been computed.
    pub fn merge(&mut self, condition: Operand, a: Value, b: Value, span: &Span) -> Result<Value> {
        let fails = self.code.not(condition);
        let (kind_a, kind_b) = (a.firm_kind(), b.firm_kind());
        let a = self.failing_if(condition, |this| this.resolve_entry(a, kind_b))?;
        let b = self.failing_if(fails, |this| this.resolve_entry(b, kind_a))?;
        Ok(match (a, b) {
            (only, Value::Never) => self.defined_everywhere(condition, only),
            (Value::Never, only) => self.defined_everywhere(fails, only),
            (Value::Truth(a), Value::Truth(b)) => Value::Truth(self.code.select(condition, a, b)),
            (a @ (Value::Number(_) | Value::Truth(_)), b @ (Value::Number(_) | Value::Truth(_))) => {
                let (a, b) = (self.as_number(a, span)?, self.as_number(b, span)?);
                Value::Number(self.select_number(condition, a, b, span)?)
            }
            (Value::Word(a), Value::Word(b)) => Value::Word(self.select_word(condition, a, &b)),
            (a, b) if a.is_mixed_with(&b) => {
                let a = self.failing_if(condition, |this| this.as_mixed(a, span))?;
                let b = self.failing_if(fails, |this| this.as_mixed(b, span))?;
                let ([a, b], words) = self.on_common_words(&a, &b);
                Value::Mixed(Mixed { code: self.code.select(condition, a, b), words })
            }
            (Value::Holder(a), Value::Holder(b)) if a.tier == b.tier => {
                Value::Holder(self.select_holder(condition, a, b))
            }
            (a, b) => {
                return Err(Diagnostic::meaning(
                    span,
                    format!("this is sometimes {} and sometimes {}", a.described(), b.described()),
                )
                .fix("make every branch give the same kind of value"));
            }
        })
    }

    /// Gives a value from a guarded block some harmless content where that block did not run.
    fn defined_everywhere(&mut self, ran: Operand, mut value: Value) -> Value {
        // It was known before the event began, and names, which are computed there, rely on that.
        if matches!(value, Value::Holder(Holder { tier: Tier::Member, picked_from: None, .. })) {
            return value;
        }
        for operand in value.operands_mut() {
            let range = self.code.range(*operand);
            *operand = self.code.select(ran, *operand, Operand::Const(0.clamp(range.low, range.high)));
        }
        value
    }

    fn select_holder(&mut self, condition: Operand, a: Holder, b: Holder) -> Holder {
        let mut profiles: SmallVec<_> = a.profiles.iter().chain(&b.profiles).copied().collect();
        profiles.sort_unstable();
        profiles.dedup();
        let (tier, index) = (a.tier, self.code.select(condition, a.index, b.index));
        let mut origins: Vec<Holder> = Vec::new();
        for origin in [a, b].into_iter().flat_map(|who| who.picked_from.clone().map_or(vec![who], |all| all.to_vec())) {
            if origins.iter().all(|known| known.index != origin.index || known.profiles != origin.profiles) {
                origins.push(origin);
            }
        }
        Holder { tier, index, profiles, picked_from: (tier == Tier::Member).then(|| origins.into()) }
    }
}
