//! Code for a holder that may have any of several profiles.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::evaluator::Evaluator;
use crate::{
    compile::{
        emit::Emits,
        value::{Holder, Value},
    },
    diagnostic::{Result, Span},
    model::{Binary, Operand, Operand::Const},
};

/// Up to this many classes are tested for in turn.
const FEW_CLASSES: usize = 4;

type Profiles = SmallVec<[usize; 4]>;

impl Evaluator<'_> {
    /// Works out a value for each class of `who`'s profiles, and picks the one that applies. `classes` has one for each
    /// profile. Among many, the class is looked up and then found by halving.
    pub(super) fn by_profile<C: Eq + Hash>(
        &mut self,
        who: &Holder,
        span: &Span,
        classes: impl IntoIterator<Item = C>,
        mut write: impl FnMut(&mut Self, &Holder) -> Result<Value>,
    ) -> Result<Value> {
        let mut sorted = IndexMap::<C, Profiles, FxBuildHasher>::default();
        for (&profile, class) in who.profiles.iter().zip(classes) {
            sorted.entry(class).or_default().push(profile);
        }
        if sorted.len() == 1 {
            return write(self, who);
        }
        let has_anyone = |profile: &usize| !self.store.roster.elements(who.tier, *profile).is_empty();
        let classes = Vec::from_iter(sorted.into_values().filter(|profiles| profiles.iter().any(has_anyone)));
        let mut write = |this: &mut Self, class: usize| {
            let (profiles, picked_from) = (classes[class].clone(), who.picked_from.clone());
            write(this, &Holder { profiles, picked_from, ..*who })
        };
        if classes.len() > FEW_CLASSES {
            let places = (0..).zip(&classes).flat_map(|(class, profiles)| profiles.iter().map(move |&it| (it, class)));
            let places = self.store.roster.by_element(who.tier, places);
            let class = self.emit.code.lookup_once(places, who.index);
            return self.by_halving(class, 0..classes.len(), span, &mut write);
        }
        let mut result = Value::Never;
        for (class, profiles) in classes.iter().enumerate() {
            let applies = self.has_profile(who, profiles);
            if let Some(value) = self.guarded(applies, |this| write(this, class))? {
                result = self.emit.merge(applies, value, result, span)?;
            }
        }
        Ok(result)
    }

    /// What `write` gives for the number that `class` is, which is `among` these.
    fn by_halving(
        &mut self,
        class: Operand,
        among: std::ops::Range<usize>,
        span: &Span,
        write: &mut dyn FnMut(&mut Self, usize) -> Result<Value>,
    ) -> Result<Value> {
        if among.len() == 1 {
            return write(self, among.start);
        }
        let middle = among.start.midpoint(among.end);
        let is_later = self.emit.code.binary(Binary::AtMost, Const(middle as i64), class);
        let is_earlier = self.emit.code.not(is_later);
        let earlier = self.guarded(is_earlier, |this| this.by_halving(class, among.start..middle, span, write))?;
        match (self.guarded(is_later, |this| this.by_halving(class, middle..among.end, span, write))?, earlier) {
            (Some(later), Some(earlier)) => self.emit.merge(is_later, later, earlier, span),
            (later, earlier) => Ok(later.or(earlier).unwrap_or(Value::Never)),
        }
    }

    /// Whether `who` has one of these profiles, which ascend.
    pub fn has_profile(&mut self, who: &Holder, profiles: &[usize]) -> Operand {
        self.store.roster.has_profile(&mut self.emit.code, who, profiles)
    }
}
