//! Picking between two values of any kind.

use smallvec::SmallVec;

use super::{builder::FALSE, control::Emits, emitter::Emitter};
use crate::{
    compile::value::{Holder, Mixed, Roll, Share, Tier, Value},
    diagnostic::{Diagnostic, Result, Span},
    model::{Operand, Operand::Const},
};

impl Emitter {
    /// Picks between two values that have been computed.
    pub fn merge(&mut self, condition: Operand, a: Value, b: Value, span: &Span) -> Result<Value> {
        let (one, other) = (a.roll().cloned(), b.roll().cloned());
        let are_plain =
            [(&a, &one), (&b, &other)].map(|(value, roll)| roll.is_none() && !matches!(value, Value::Never));
        let unsummable = one.iter().chain(&other).find_map(|roll| roll.sum.err());
        let sum = match unsummable {
            None => match self.merge_sums(condition, a, b, span)? {
                Value::Number(sum) if one.is_some() || other.is_some() => Ok(sum),
                plain => return Ok(plain),
            },
            Some(kind)
                if !are_plain.contains(&true) && one.iter().chain(&other).all(|roll| roll.sum.err() == unsummable) =>
            {
                Err(kind)
            }
            Some(_) => return Err(unlike_branches(&a, &b, span)),
        };
        let unopened: Vec<_> = one.iter().chain(&other).flat_map(|roll| roll.unopened.iter().cloned()).collect();
        let mut roll = Roll { sum, unopened, parts: Vec::new(), size: Const(0), is_plain: FALSE, origin: None };
        if roll.unopened.is_empty() {
            let [(a_size, a_plain), (b_size, b_plain)] =
                [(&one, are_plain[0]), (&other, are_plain[1])].map(|(roll, is_plain)| {
                    roll.as_ref().map_or((Const(0), Const(is_plain.into())), |roll| (roll.size, roll.is_plain))
                });
            (roll.size, roll.is_plain) =
                (self.code.select(condition, a_size, b_size), self.code.select(condition, a_plain, b_plain));
            for (branch, is_taken) in [(one, condition), (other, self.code.not(condition))] {
                let mut taken = |share: &Share| self.share_where(is_taken, share);
                roll.parts
                    .extend(branch.iter().flat_map(|it| &it.parts).map(|part| part.iter().map(&mut taken).collect()));
            }
        }
        Ok(Value::Roll(roll.into()))
    }

    /// A share from a guarded block, with no dice where that did not run.
    fn share_where(&mut self, ran: Operand, Share { value, count, deck }: &Share) -> Share {
        Share {
            value: self.defined_everywhere(ran, value.clone()),
            count: self.code.select(ran, *count, Const(0)),
            deck: deck.clone(),
        }
    }

    fn merge_sums(&mut self, condition: Operand, a: Value, b: Value, span: &Span) -> Result<Value> {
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
            (a, b) => return Err(unlike_branches(&a, &b, span)),
        })
    }

    /// Gives a value from a guarded block some harmless content where that block did not run.
    fn defined_everywhere(&mut self, ran: Operand, mut value: Value) -> Value {
        // It was known before the event began, and names, which are computed there, rely on that.
        if matches!(value, Value::Holder(Holder { tier: Tier::Member, picked_from: None, .. })) {
            return value;
        }
        for operand in value.operands_mut().into_iter().filter(|operand| operand.reg().is_some()) {
            let range = self.code.range(*operand);
            *operand = self.code.select(ran, *operand, Const(0.clamp(range.low, range.high)));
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

fn unlike_branches(a: &Value, b: &Value, span: &Span) -> Diagnostic {
    Diagnostic::meaning(span, format!("this is sometimes {} and sometimes {}", a.described(), b.described()))
        .fix("make every branch give the same kind of value")
}
