//! What the model declares about combatants.

use super::{facts::Property, storage::Store};
use crate::{
    compile::value::Tier,
    model::{Family, Membership, VariableId},
    scenario::{Each, Event},
    syntax::FightFunction,
};

impl Store<'_> {
    /// One for each group. Their order can show through `place`, and through whatever is done member by member.
    pub fn families(&self) -> Vec<Family> {
        let Self { cell, roster, facts, .. } = self;
        let is_ordered = facts.place_is_read
            || cell.definitions.contains_key(FightFunction::Initiative.name())
            || cell.actions.iter().any(|action| action.targets.is_some_and(|targets| targets.are_many))
            || cell.effects.iter().any(|effect| effect.event() == Event::Out || effect.each == Each::Combatant);
        let turns_are_alike = |side| roster.groups_on(side).len() == 1 && !facts.turns_differ[side];
        let families = roster.groups.iter().map(|group| Family {
            members: group.members.clone(),
            is_exchangeable: group.members.len() < 2 || (turns_are_alike(group.side) && !is_ordered),
        });
        families.collect()
    }

    /// The variables that have an element for each combatant.
    pub fn memberships(&self) -> impl Iterator<Item = (VariableId, Membership)> {
        let membership =
            |property| if property == Property::Standing { Membership::Presence } else { Membership::Field };
        let current =
            self.variables.iter().map(move |(&property, &variable)| (property, variable, membership(property)));
        let originals =
            self.originals.iter().map(|(&property, &(variable, _))| (property, variable, Membership::Field));
        let of_members = current.chain(originals).filter(|(property, ..)| property.tier() == Tier::Member);
        of_members.map(|(_, variable, membership)| (variable, membership))
    }
}
