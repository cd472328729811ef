//! Reading and changing stored values.
//!
//! `read` gives a value, and folds it away if it never changes. `load` gives the number that stands for it in its
//! variable, to compare with another that `prepare` has made ready to `write`.

use smallvec::SmallVec;

use super::{
    context::{Context, Moment},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        slips::Reliance,
        store::{Access, Fixed, Property, Reach, Store},
        value::{Storable, Tier, Value},
    },
    diagnostic::{Diagnostic, Result},
    model::{Operand, Range, VariableId},
};

impl Evaluator<'_> {
    pub fn read(&mut self, cx: Context, access: Access) -> Result<Value> {
        let Access { property, who, span } = access;
        if !cx.looking_back {
            self.note_read(cx, access);
        }
        let starts = self.starts(cx, access)?;
        if starts.rolled && matches!(property, Property::Attribute(..)) {
            self.slips.trace.push(Reliance::Held(span.clone()));
        }
        self.store.facts.rely_on(property);
        let Store { facts, roster, .. } = &self.store;
        let changes = facts.ever_changes(property)
            && (who.profiles.iter()).any(|&profile| {
                facts.changes(property, profile) && !is_being_made(cx, roster.is_listed(who.tier, profile))
            });
        if let Some(fixed) = starts.fixed.as_ref().filter(|_| !changes || cx.looking_back) {
            return match fixed {
                Fixed::One(only) => Ok(only.clone()),
                Fixed::Tabled(tabled) => Ok(tabled.at(&mut self.emit.code, who.index)),
                Fixed::Unlike(fixed) => self.by_profile(who, span, &who.profiles, |_, who| {
                    Ok(fixed[fixed.partition_point(|(profile, _)| *profile < who.profiles[0])].1.clone())
                }),
            };
        }
        let (variable, starting) = self.variable_for(cx, access)?;
        let loaded = if changes && cx.looking_back {
            let originals = self.originals(cx, access, variable)?;
            self.emit.code.load(originals, who.index)
        } else {
            // A load is shared with later reads, which may be for the other profiles that the index can reach.
            let is_bounded = !changes && self.store.roster.accounts_for(who, self.emit.code.range(who.index));
            let (variable, index) =
                if cx.looking_back { (variable, who.index) } else { self.store.element(property, variable, who) };
            self.emit.code.load_within(variable, index, if is_bounded { starting } else { Range::ALL })
        };
        Ok(self.store.decode(property, loaded))
    }

    /// Records what `out` and the starting values read, since a change to it concerns them.
    fn note_read(&mut self, cx: Context, Access { property, who, span }: Access) {
        if let Some(checked) = cx.checking_out {
            let own = who.tier == Tier::Member && who.index == checked;
            self.store.facts.learn_out_reads(property, if own { Reach::Own } else { Reach::Anyone });
        }
        for &profile in who.profiles.iter().take_while(|_| is_being_made(cx, true)) {
            if is_being_made(cx, self.store.roster.is_listed(who.tier, profile)) {
                let mention = cx.visits_in_event().last().map_or(span, |visit| visit.span).clone();
                self.slips.trace.push(Reliance::Stored { property, profile, mention });
            }
        }
    }

    /// Reads one of the numbers or flags that the compiler itself keeps.
    pub fn read_operand(&mut self, cx: Context, access: Access) -> Result<Operand> {
        let value = self.read(cx, access)?;
        Ok(self.emit.as_number(value, access.span)?.numerator)
    }

    /// The whole number that stands for a holder's value at this point.
    pub fn load(&mut self, cx: Context, access: Access) -> Result<Operand> {
        let (variable, _) = self.variable_for(cx, access)?;
        self.store.facts.rely_on(access.property);
        let (variable, index) = self.store.element(access.property, variable, access.who);
        Ok(self.emit.code.load(variable, index))
    }

    /// Checks that a value suits a property, and gives the whole number that stands for it there.
    pub fn prepare(&mut self, cx: Context, access: Access, value: Value) -> Result<Operand> {
        let Access { property, span, .. } = access;
        self.variable_for(cx, access)?;
        let kind = self.store.facts.rely_on(property).kind;
        let value = self.store.storable(&mut self.emit, property, value, kind, span)?;
        if let (Some(Storable::Truth), Value::Number(_)) = (kind, &value) {
            let cause =
                format!("`{}` starts as true or false, but this is a number", self.store.property_name(property));
            return Err(Diagnostic::meaning(span, cause).fix("start it as a number, or store a condition in it"));
        }
        self.store.encode(&mut self.emit, property, value, span)
    }

    /// Changes a stored value to one that is [`Self::prepare`]d, or is the compiler's own and perhaps has known `bounds`.
    pub fn write(&mut self, cx: Context, access: Access, value: Operand, bounds: Option<Range>) -> Result<()> {
        let Access { property, who, .. } = access;
        who.profiles.iter().for_each(|&profile| self.store.facts.learn_changing(property, profile));
        self.variable_for(cx, access)?;
        let may_recur = value.reg().is_some() && bounds.is_none() && self.store.facts.about(property).is_numeric();
        self.store.facts.learn_range(property, bounds.unwrap_or(self.emit.code.range(value)), may_recur);
        self.store.put(&mut self.emit.code, property, who, value);
        Ok(())
    }

    /// The property's variable, holding the starting values of these profiles, and the range of those values.
    pub fn variable_for(&mut self, cx: Context, access: Access) -> Result<(VariableId, Range)> {
        let Access { property, who, span } = access;
        let joint = (who.profiles.len() > 1).then(|| self.starts(cx, access)).transpose()?;
        let mut range = joint.as_ref().and_then(|starts| starts.stored.get().copied());
        if range.is_none() {
            let ranges = who.profiles.iter().map(|&profile| self.stored_start(cx, property, profile, span));
            range = ranges.collect::<Result<SmallVec<[_; 4]>>>()?.into_iter().reduce(Range::union);
            joint.iter().zip(range).for_each(|(starts, range)| _ = starts.stored.set(range));
        }
        Ok((self.store.variable(&mut self.emit.code, property), range.unwrap_or(Range::ALL)))
    }
}

/// Whether a holder still has its starting values. A listed side's are worked out when all else may have changed.
fn is_being_made(cx: Context, is_listed: bool) -> bool {
    cx.moment == Moment::StartingValues || (cx.moment == Moment::Entering && is_listed)
}
