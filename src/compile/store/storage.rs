//! The variable behind each property. A value that never changes and was not rolled takes no room in the model.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    census::Hand,
    facts::{Facts, Property, Raisable},
    roster::Roster,
    starts::KnownStarts,
};
use crate::{
    compile::{
        emit::{Builder, Phrase},
        value::{Holder, Tier},
    },
    diagnostic::Span,
    model::{Lifetime, Operand, Range, VariableId},
    scenario::{Attribute, Cell, Named, ProfileSource, Setting},
    syntax::{Expr, Words},
};

pub struct Store<'a> {
    pub cell: &'a Cell<'a>,
    pub roster: Roster<'a>,
    pub facts: Facts,
    pub(super) variables: FxHashMap<Property, VariableId>,
    /// For each property and profile whose starting value has been asked for.
    pub starts: KnownStarts,
    /// For each side, the sums of its first few groups' headcounts, as far as they have been needed.
    pub running_headcounts: FxHashMap<usize, Vec<Operand>>,
    /// For a side and a weight for each of its groups, what holds the sum of their headcounts.
    pub weighted_headcounts: FxHashMap<(usize, Vec<i32>), VariableId>,
    pub(super) quoted_words: FxHashMap<Property, Option<Words>>,
    /// Copies of starting values, for `at_start`, with the profiles that each holds.
    pub originals: FxHashMap<Property, (VariableId, FxHashSet<usize>)>,
    /// For each side that has a census.
    pub hands: [Option<Hand>; 2],
    /// For such a side, what it is counted by, and the values of that which the census allows for.
    pub census_bounds: [Option<(Property, Range)>; 2],
}

/// One holder's property, and the text that reads or changes it.
#[derive(Clone, Copy)]
pub struct Access<'s> {
    pub property: Property,
    pub who: &'s Holder,
    pub span: &'s Span,
}

impl Property {
    pub fn of<'s>(self, who: &'s Holder, span: &'s Span) -> Access<'s> {
        Access { property: self, who, span }
    }
}

impl<'a> Store<'a> {
    pub fn new(cell: &'a Cell<'a>, facts: Facts) -> Self {
        let (variables, starts, weighted_headcounts, running_headcounts, quoted_words, originals) = Default::default();
        Self {
            cell,
            roster: Roster::new(cell, &facts.room),
            facts,
            variables,
            starts,
            weighted_headcounts,
            running_headcounts,
            quoted_words,
            originals,
            hands: Default::default(),
            census_bounds: Default::default(),
        }
    }

    /// The property's variable, with the range that is known of it so far.
    pub fn variable(&mut self, code: &mut Builder, property: Property) -> VariableId {
        let (tier, range) = (property.tier(), self.facts.about(property).range());
        // A place in the backlog is cleared as its event leaves, so that the exact engine's states merge.
        let range = if tier == Tier::Backlog { range.union(Range::only(0)) } else { range };
        let variable = *self.variables.entry(property).or_insert_with(|| match tier {
            Tier::Backlog => code.stack(self.facts.backlog_room, range),
            _ => code.variable(self.roster.len(tier), range, Lifetime::Trial),
        });
        code.set_variable_range(variable, range);
        variable
    }

    pub fn put(&mut self, code: &mut Builder, property: Property, who: &Holder, value: Operand) {
        let variable = self.variable(code, property);
        let (variable, index) = self.element(property, variable, who);
        for side in 0..2 {
            let is_beyond = |(counted, bounds)| counted == property && !code.range(value).within(bounds);
            if self.census_bounds[side].is_some_and(is_beyond)
                && who.profiles.iter().any(|&group| self.roster.groups[group].side == side)
            {
                self.facts.give_up_census(side);
            }
        }
        code.store(variable, index, value);
    }

    /// The side of a member who is in hand, and that hand.
    pub fn hand_of(&self, who: &Holder) -> Option<(usize, Hand)> {
        let holds = |hand: &Hand| who.tier == Tier::Member && hand.index == who.index;
        (0..2).find_map(|side| Some((side, self.hands[side].filter(holds)?)))
    }

    /// Where a holder's element of a property's `variable` is to be found.
    pub fn element(&self, property: Property, variable: VariableId, who: &Holder) -> (VariableId, Operand) {
        match self.hand_of(who) {
            Some((_, hand)) if property == hand.property => (hand.value.0, Operand::Const(0)),
            Some((_, hand)) if property == Property::Standing => (hand.standing.0, Operand::Const(0)),
            _ => (variable, who.index),
        }
    }

    /// Names one holder's stored value in a narrative.
    pub fn describe(&self, property: Property, who: &Holder) -> Vec<Phrase> {
        let name = self.property_name(property);
        match who.tier {
            Tier::Trial | Tier::Backlog => vec![Phrase::text(name)],
            Tier::Group => vec![Phrase::text(format!("the {name} of {}", self.roster.groups[who.profiles[0]].name))],
            Tier::Side | Tier::Member => vec![who.into(), Phrase::text(format!(": {name}"))],
        }
    }

    pub fn declarations(&self, tier: Tier) -> &'a Named<'a, Attribute<'a>> {
        if tier == Tier::Side { &self.cell.side_attributes } else { &self.cell.attributes }
    }

    /// The property that says whether `property` holds a value, if it is an attribute that follows.
    pub fn flag_of(&self, property: Property) -> Option<Property> {
        let Property::Attribute(tier, place) = property else { return None };
        self.declarations(tier)[place].follows.then_some(Property::IsSet(tier, place))
    }

    /// Where a property's starting value is written, with its expression unless it is a `from`.
    pub fn written(&self, property: Property, profile: usize) -> Option<(&'a Span, Option<&'a Expr>)> {
        let sources = || self.roster.described(property.tier(), profile).1;
        let expr = match property {
            Property::State(place) => self.cell.state[place],
            Property::Headcount => self.roster.groups[profile].headcounts.first()?.1,
            Property::Row(_, source) => match sources().get(source)? {
                ProfileSource::Row(row) => return Some((&row.span, None)),
                ProfileSource::Keys(_) => return None,
            },
            Property::Attribute(tier, place) => {
                let Attribute { name, default, .. } = &self.declarations(tier)[place];
                let given = sources().iter().find_map(|source| match source {
                    ProfileSource::Keys(keys) => keys.get(name.text.as_str()),
                    ProfileSource::Row(_) => None,
                });
                let Setting::Expr(expr) = given.unwrap_or(default) else { return None };
                expr
            }
            _ => return None,
        };
        Some((&expr.span, Some(expr)))
    }

    pub fn property_name(&self, property: Property) -> &'a str {
        match property {
            Property::State(place) => self.cell.state.keys()[place],
            Property::Attribute(tier, place) | Property::IsSet(tier, place) => {
                &self.declarations(tier)[place].name.text
            }
            Property::Row(..) => "from",
            Property::Headcount => "headcount",
            Property::Standing | Property::StandingCount => "standing",
            Property::Place | Property::InFront(_) | Property::Rear(_) => "place",
            Property::Initiative(_) => "waiting",
            Property::Series(_) => "fights",
            Property::Role(Raisable::Declared(event), role)
            | Property::Denominator(Raisable::Declared(event), role) => &self.cell.events[event].roles[role].text,
            Property::Deferred | Property::Role(..) | Property::Denominator(..) => "attack",
        }
    }
}
