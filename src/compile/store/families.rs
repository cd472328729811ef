//! What the model declares about combatants.

use super::{facts::Property, storage::Store};
use crate::{
    compile::value::{Tier, Value},
    model::{Family, Membership, Operand, VariableId},
};

impl Store<'_> {
    /// One for each group.
    ///
    /// No rule can name one of a group, or learn where it is in the list, but through `place`. The compiler's own code
    /// tells them apart in the [`Family::are_anonymous`] ways, if it was written for counting them.
    pub fn families(&self) -> Vec<Family> {
        let are_anonymous = self.facts.counts_members && !self.facts.place_is_read;
        let families = self.roster.groups.iter().enumerate().map(|(place, group)| Family {
            members: group.members.clone(),
            are_anonymous,
            is_full: self.is_full(place),
        });
        families.collect()
    }

    /// Whether a group's headcount is known to take all its room.
    pub fn is_full(&self, group: usize) -> bool {
        let room = Operand::Const(self.roster.groups[group].members.len() as i64);
        let headcount = self.starts.get(Property::Headcount, group).and_then(|start| start.fixed.as_ref());
        matches!(headcount, Some(Value::Number(count)) if count.numerator == room)
    }

    /// The variables that have an element for each combatant, and that of the headcounts.
    pub fn memberships(&self) -> impl Iterator<Item = (VariableId, Membership)> {
        let membership =
            |property| if property == Property::Standing { Membership::Presence } else { Membership::Field };
        let current =
            self.variables.iter().map(move |(&property, &variable)| (property, variable, membership(property)));
        let originals =
            self.originals.iter().map(|(&property, &(variable, _))| (property, variable, Membership::Field));
        let of_members = current.chain(originals).filter(|(property, ..)| property.tier() == Tier::Member);
        let headcounts = self.variables.get(&Property::Headcount).filter(|_| self.facts.counts_members);
        let headcounts = headcounts.map(|&variable| (variable, Membership::Headcount));
        of_members.map(|(_, variable, membership)| (variable, membership)).chain(headcounts)
    }
}
