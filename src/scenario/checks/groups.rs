//! An effect sets one combatant's attribute, so `set.goblins.hp` is told how to reach each member of a group.

use super::vocabulary::Vocabulary;
use crate::{
    diagnostic::{Diagnostic, Result, closest},
    scenario::{Assignment, Names, Noun, Owner, Scenario},
    syntax::{BuiltinAttribute, ExprKind},
};

pub(super) fn check_owner(assignment: &Assignment, scenario: &Scenario, vocabulary: &Vocabulary) -> Result<()> {
    let attribute = assignment.name.text.as_str();
    let is_for_combatants = vocabulary.has(Noun::Attribute(Owner::Combatant), attribute)
        && !vocabulary.has(Noun::Attribute(Owner::Side), attribute);
    let Some(owner) = assignment.owner.as_ref().filter(|_| is_for_combatants && scenario.has_fight()) else {
        return Ok(());
    };
    let sides = vocabulary.all(Noun::Side);
    let any_side = sides.last().copied().unwrap_or("SIDE");
    let of_side = || {
        let cause = format!("`{}` is a side, but `{attribute}` belongs to each combatant", owner.span.text());
        Diagnostic::meaning(&owner.span, cause)
    };
    let (fault, side) = match &owner.kind {
        ExprKind::Attribute(_, last) => match BuiltinAttribute::named(&last.text) {
            Some(BuiltinAttribute::Side | BuiltinAttribute::Enemy) => (of_side(), any_side),
            _ => return Ok(()),
        },
        ExprKind::Name(name) if vocabulary.has(Noun::Role, name) => return Ok(()),
        ExprKind::Name(name) if vocabulary.has(Noun::Combatant, name) => {
            let members = scenario.lineups().flat_map(|side| side.members().map(move |member| (side, member)));
            let mut headcounts = members.filter(|(_, (member, _))| member.text == *name).peekable();
            let Some(&(side, _)) = headcounts.peek() else { return Ok(()) };
            let is_several = |kind: &ExprKind| matches!(kind, ExprKind::Number(count) if *count > 1.into());
            if !headcounts.all(|(_, (_, count))| is_several(&count.kind)) {
                return Ok(());
            }
            let cause = format!("the fight has more than one `{name}`, so the name does not say who is meant");
            (Diagnostic::meaning(&owner.span, cause), side.name.text.as_str())
        }
        ExprKind::Name(name) if vocabulary.has(Noun::Side, name) => (of_side(), name.as_str()),
        _ => match vocabulary.check_part(owner, &[]) {
            Ok(()) => return Ok(()),
            Err(unknown) => {
                let (fault, typed) = (Diagnostic::meaning(&owner.span, unknown.cause()), owner.span.text());
                if let Some(role) = closest(typed, vocabulary.all(Noun::Role)) {
                    return Err(fault.fix(format!("did you mean `{role}`?")));
                }
                let known = [&vocabulary.all(Noun::Combatant)[..], &sides, &["attacker", "defender", "self"]].concat();
                (fault.suggest(typed, known), any_side)
            }
        },
    };
    Err(fault
        .fix(format!(
            "to change everyone on a side, give an effect `on = \"round_end\"`, `each = \"combatant\"`, \
             `when = \"self.side == {side}\"` and `set.self.{attribute}`"
        ))
        .fix(format!(
            "to change one of those in an attack, write `set.defender.{attribute}` or `set.attacker.{attribute}`"
        ))
        .fix(format!("for a spell or the like, give an action `targets = \"enemies\"` and `set.target.{attribute}`")))
}
