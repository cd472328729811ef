//! Branches and loops.

use smallvec::{SmallVec, smallvec};

use super::Lowerer;
use crate::{
    compile::{
        builder::{FALSE, Opening, TRUE},
        value::{Mixed, Number, Tier, Value, Who, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand, Range, Statement, VariableId},
};

impl<'a> Lowerer<'a> {
    /// Writes statements that run only where `condition` holds.
    pub fn when(&mut self, condition: Operand, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.spring_traps();
        let statements = |this: &mut Self| lower(this).map(|()| this.spring_traps());
        self.guarded(condition, statements).map(drop)
    }

    /// Computes something only where `condition` holds; `None` if it never does.
    pub fn guarded<T>(&mut self, condition: Operand, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.code.known(condition) {
            FALSE => Ok(None),
            TRUE => lower(self).map(Some),
            _ => {
                self.code.open_when(condition);
                let (result, traps) = self.collecting(lower)?;
                self.code.close_when(condition);
                self.set_traps(condition, &traps);
                Ok(Some(result))
            }
        }
    }

    /// Computes something everywhere, but lets it fail only where `condition` holds.
    pub(super) fn failing_if<T>(
        &mut self,
        condition: Operand,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (result, traps) = self.collecting(lower)?;
        self.set_traps(condition, &traps);
        Ok(result)
    }

    /// `if condition then .. else ..`
    pub(super) fn choose(
        &mut self,
        condition: Operand,
        span: &'a Span,
        then: impl FnOnce(&mut Self) -> Result<Value<'a>>,
        otherwise: impl FnOnce(&mut Self) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        let then = self.guarded(condition, then)?;
        let fails = self.code.not(condition);
        match (then, self.guarded(fails, otherwise)?) {
            (Some(then), Some(otherwise)) => self.merge(condition, then, otherwise, span),
            (then, otherwise) => Ok(then.or(otherwise).unwrap_or(Value::Never)),
        }
    }

    /// Picks between two values that have been computed.
    pub(super) fn merge(
        &mut self,
        condition: Operand,
        a: Value<'a>,
        b: Value<'a>,
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let fails = self.code.not(condition);
        let (kind_a, kind_b) = (a.firm_kind(), b.firm_kind());
        let a = self.failing_if(condition, |this| this.resolve_cell(a, kind_b))?;
        let b = self.failing_if(fails, |this| this.resolve_cell(b, kind_a))?;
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
    fn defined_everywhere(&mut self, ran: Operand, mut value: Value<'a>) -> Value<'a> {
        let operands: SmallVec<[&mut Operand; 2]> = match &mut value {
            // It was known before the event began, and names, which are computed there, rely on that.
            Value::Holder(Who { tier: Tier::Member, picked_from: None, .. }) => smallvec![],
            Value::Number(Number { top, bottom }) => smallvec![top, bottom],
            Value::Truth(index)
            | Value::Mixed(Mixed { code: index, .. })
            | Value::Word(WordChoice { index, .. })
            | Value::Holder(Who { index, .. }) => {
                smallvec![index]
            }
            Value::Cell(_) | Value::Never => smallvec![],
        };
        for operand in operands {
            let range = self.code.range(*operand);
            *operand = self.code.select(ran, *operand, Operand::Const(0.clamp(range.low, range.high)));
        }
        value
    }

    fn select_holder(&mut self, condition: Operand, a: Who, b: Who) -> Who {
        let mut profiles: SmallVec<_> = a.profiles.iter().chain(&b.profiles).copied().collect();
        profiles.sort_unstable();
        profiles.dedup();
        let (tier, index) = (a.tier, self.code.select(condition, a.index, b.index));
        let mut origins: Vec<Who> = Vec::new();
        for origin in [a, b].into_iter().flat_map(|who| who.picked_from.clone().map_or(vec![who], |all| all.to_vec())) {
            if origins.iter().all(|known| known.index != origin.index || known.profiles != origin.profiles) {
                origins.push(origin);
            }
        }
        Who { tier, index, profiles, picked_from: (tier == Tier::Member).then(|| origins.into()) }
    }

    /// Works out a value for each class of `who`'s profiles, and picks the one that applies.
    pub(super) fn by_profile<C: PartialEq>(
        &mut self,
        who: &Who,
        span: &'a Span,
        class_of: impl Fn(&Self, usize) -> C,
        mut lower: impl FnMut(&mut Self, Who) -> Result<Value<'a>>,
    ) -> Result<Value<'a>> {
        let mut classes: Vec<(C, SmallVec<[usize; 4]>)> = Vec::new();
        for &profile in &who.profiles {
            let class = class_of(self, profile);
            match classes.iter_mut().find(|(known, _)| *known == class) {
                Some((_, profiles)) => profiles.push(profile),
                None => classes.push((class, [profile].into_iter().collect())),
            }
        }
        if classes.len() == 1 {
            return lower(self, who.clone());
        }
        let mut result = Value::Never;
        for (_, profiles) in classes {
            let applies = self.has_profile(who, &profiles);
            if let Some(value) = self.guarded(applies, |this| lower(this, Who { profiles, ..who.clone() }))? {
                result = self.merge(applies, value, result, span)?;
            }
        }
        Ok(result)
    }

    /// Whether `who` has one of these profiles.
    pub fn has_profile(&mut self, who: &Who, profiles: &[usize]) -> Operand {
        if who.profiles.iter().all(|profile| profiles.contains(profile)) {
            return TRUE;
        }
        profiles.iter().filter(|profile| who.profiles.contains(profile)).fold(FALSE, |so_far, &profile| {
            let elements = self.roster.elements(who.tier, profile);
            let from = self.code.binary(Binary::AtMost, Operand::Const(elements.start.into()), who.index);
            let below = self.code.binary(Binary::Less, who.index, Operand::Const(elements.end.into()));
            let within = self.code.and(from, below);
            self.code.or(so_far, within)
        })
    }

    /// Writes statements that run `count` times, for a counter that goes up from `first`.
    pub fn repeat(
        &mut self,
        first: i64,
        count: Operand,
        lower: impl FnOnce(&mut Self, Operand) -> Result<()>,
    ) -> Result<()> {
        let most = self.code.range(count).high;
        if most <= 1 {
            let once = self.code.positive(count);
            return self.when(once, |this| lower(this, Operand::Const(first)));
        }
        let counter = self.code.register(Range::new(first, first + most - 1));
        let body = self.loop_body(|this| lower(this, Operand::Reg(counter)))?;
        self.code.push(Statement::For { counter, first, count, body });
        Ok(())
    }

    /// Writes statements that run for each of these elements.
    pub fn for_each(
        &mut self,
        elements: std::ops::Range<u32>,
        lower: impl FnOnce(&mut Self, Operand) -> Result<()>,
    ) -> Result<()> {
        self.repeat(elements.start.into(), Operand::Const(elements.len() as i64), lower)
    }

    /// Writes statements that run for as long as `flag` is set.
    pub fn repeat_while(&mut self, flag: VariableId, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let body = self.loop_body(lower)?;
        self.code.push(Statement::While { flag, body });
        Ok(())
    }

    fn loop_body(&mut self, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Statement>> {
        self.spring_traps();
        self.code.open(Opening::Loop);
        lower(self)?;
        self.spring_traps();
        Ok(self.code.close())
    }
}
