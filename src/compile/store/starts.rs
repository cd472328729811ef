//! The starting values that have been worked out.

use std::{cell::OnceCell, rc::Rc};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{facts::Property, tabled::Tabled};
use crate::{compile::value::Value, model::Range};

#[derive(Default)]
pub struct KnownStarts {
    by_profile: FxHashMap<Property, Vec<Option<Start>>>,
    /// For several profiles together.
    pub joint: FxHashMap<(Property, SmallVec<[usize; 4]>), Rc<Starts>>,
}

#[derive(Clone, Default)]
pub struct Start {
    /// The value, if it can be used anywhere without loading it.
    pub fixed: Option<Value>,
    /// What was put in the property's variable, if anything has been.
    pub stored: Option<Range>,
    pub rolled: bool,
}

/// A property's starting values for all the profiles that a holder may have.
pub struct Starts {
    pub fixed: Option<Fixed>,
    /// What was put in the property's variable, once all have been.
    pub stored: OnceCell<Range>,
    pub rolled: bool,
}

/// Values that can all be used without loading them.
pub enum Fixed {
    One(Value),
    Tabled(Tabled),
    /// Each with its profile, ascending.
    Unlike(Vec<(usize, Value)>),
}

impl KnownStarts {
    pub fn get(&self, property: Property, profile: usize) -> Option<&Start> {
        self.by_profile.get(&property)?.get(profile)?.as_ref()
    }

    pub fn insert(&mut self, property: Property, profile: usize, start: Start) {
        let all = self.by_profile.entry(property).or_default();
        all.resize(all.len().max(profile + 1), None);
        all[profile] = Some(start);
    }

    /// Each with its property and profile, in no order.
    pub fn iter(&self) -> impl Iterator<Item = ((Property, usize), &Start)> {
        self.by_profile.iter().flat_map(|(&property, all)| {
            all.iter().enumerate().filter_map(move |(profile, start)| Some(((property, profile), start.as_ref()?)))
        })
    }
}
