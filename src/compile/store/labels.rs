//! What a player calls each stored value.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    facts::{Progress, Property},
    storage::Store,
};
use crate::{
    arrange::Arrange,
    compile::{
        legend::{Label, Prominence},
        script::Part,
        value::{Holder, Tier, Value},
    },
    model::{Operand, Reg, VariableId},
};

impl Store<'_> {
    /// Each variable that the rules have a word for, with a label for each of its elements.
    pub fn labels(&mut self) -> Vec<(VariableId, Vec<Label>)> {
        let current = self.variables.iter().map(|(&property, &variable)| (variable, property, false));
        let originals = self.originals.iter().map(|(&property, &(variable, _))| (variable, property, true));
        let mut all = Vec::from_iter(current.chain(originals));
        all.arrange_by_key(|&(variable, ..)| variable);
        let labelled = |(variable, property, is_original): (_, Property, _)| {
            let value = self.decode(property, Operand::Const(0));
            let label = |owner: &String| {
                let label = self.label(property, owner, &value)?;
                Some(if is_original { Label { name: format!("at_start({})", label.name), ..label } } else { label })
            };
            Some((variable, self.holder_names(property.tier()).iter().map(label).collect::<Option<_>>()?))
        };
        all.into_iter().filter_map(labelled).collect()
    }

    /// The registers in which a roll keeps its starting values.
    pub fn labels_of_starts(&self) -> FxHashMap<Reg, Label> {
        let labelled = self.starts.iter().filter_map(|((property, profile), start)| {
            let (mut value, tier) = (start.fixed.clone()?, property.tier());
            let reg = value.operands_mut().first()?.reg()?;
            let owner = &self.holder_names(tier)[self.roster.elements(tier, profile).start as usize];
            Some((reg, self.label(property, owner, &value)?))
        });
        // Where one is a copy of another, the name must not depend on the order of a hash map.
        let mut labelled = Vec::from_iter(labelled);
        labelled.arrange_by(|(_, one), (_, other)| one.name.cmp(&other.name));
        labelled.into_iter().collect()
    }

    /// For an owner's property that has values like this one.
    fn label(&self, property: Property, owner: &str, value: &Value) -> Option<Label> {
        let (name, prominence) = match property {
            Property::State(_) | Property::Attribute(..) | Property::Series(Progress::Fights) => {
                (self.property_name(property), Prominence::Major)
            }
            Property::Series(Progress::Round) => ("round", Prominence::Major),
            Property::Series(Progress::Entry) => ("foes already met", Prominence::Minor),
            Property::Standing | Property::StandingCount | Property::Place | Property::Headcount => {
                (self.property_name(property), Prominence::Minor)
            }
            _ => return None,
        };
        let name = if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") };
        Some(Label { wording: self.wording(value), ..Label::number(name, prominence) })
    }

    /// How the operand that stands for a value is worded; `None` for a number.
    pub fn wording(&self, value: &Value) -> Option<Part> {
        match value {
            Value::Truth(_) => Some(Part::Truth),
            Value::Word(word) => Some(Part::Word(word.words.clone())),
            Value::Mixed(mixed) => Some(Part::Mixed(mixed.words.clone())),
            Value::Holder(Holder { tier, .. }) => Some(Part::Name(self.holder_names(*tier))),
            _ => None,
        }
    }

    /// What to call each holder of a tier. The trial has no name.
    pub fn holder_names(&self, tier: Tier) -> Arc<[String]> {
        match tier {
            Tier::Trial | Tier::Backlog => [String::new()].into(),
            Tier::Side => self.roster.sides.iter().map(|side| side.name.to_owned()).collect(),
            Tier::Group => self.roster.groups.iter().map(|group| group.name.to_owned()).collect(),
            Tier::Member => self.roster.member_names().into(),
        }
    }
}
