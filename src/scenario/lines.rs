//! `set` and `do`, which effects and actions share.

use super::{Assignment, Raise};
use crate::{
    diagnostic::{Diagnostic, Result},
    document::{Item, Node, Read, ValueKind, keys},
    syntax::{Expr, ExprKind, Ident, parse_name},
};

keys! {
    pub(super) struct LineKeys {
        /// What changes, as in set.defender.hp = "defender.hp - damage".
        set: Option<Assignments>,
        /// The event to raise, or a list of them: attack(a), attack(a, b) or one from [events].
        raises as "do": Option<Raises> = "blast(target, 3d6)",
    }
}

pub(super) struct Assignments(Vec<Assignment>);

pub(super) struct Raises(Vec<Raise>);

impl LineKeys {
    pub fn into_lines(self) -> (Vec<Assignment>, Vec<Raise>) {
        (self.set.map_or_else(Vec::new, |set| set.0), self.raises.map_or_else(Vec::new, |raises| raises.0))
    }
}

impl Read for Assignments {
    const KIND: ValueKind = ValueKind::Dotted(&ValueKind::Nested("targets", &Expr::KIND));

    fn read(item: &Item, _: &str) -> Result<Self> {
        let wanted = || item.expected_line("a section", "set.defender.hp = \"defender.hp - damage\"");
        let mut assignments = Vec::new();
        for target in item.node.section().ok_or_else(wanted)? {
            read_assignments(target, None, &mut assignments)?;
        }
        Ok(Self(assignments))
    }
}

/// Follows the keys under `set` down to their values.
fn read_assignments(item: &Item, owner: Option<&Expr>, assignments: &mut Vec<Assignment>) -> Result<()> {
    /// Far more than `attacker.side.enemy.morale`.
    const MOST_DOTS: usize = 8;
    if let Some(split) = (item.name().matches('.').count() <= MOST_DOTS).then(|| item.split_at_dot()).flatten() {
        return read_assignments(&split, owner, assignments);
    }
    let name = parse_name(&item.key)?;
    let Some(inner) = item.node.section() else {
        assignments.push(Assignment { owner: owner.cloned(), name, value: item.node.expr()? });
        return Ok(());
    };
    let span = name.span.clone();
    let kind = match owner {
        Some(owner) => ExprKind::Attribute(owner.clone().into(), name),
        None => ExprKind::Name(name.text),
    };
    let owner = Expr { kind, span };
    inner.iter().try_for_each(|item| read_assignments(item, Some(&owner), assignments))
}

impl Read for Raises {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::List(&ValueKind::Text)]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let note = "`do` raises an event; what changes goes after `set.`, as in `set.target.hp = \"target.hp - d6\"`";
        let raise = |node: &Node| {
            node.text().ok_or_else(|| item.expected("an event in quotes, or a list of them", example).note(note))?;
            let Expr { kind, span } = node.expr().map_err(|fault| fault.note(note))?;
            match kind {
                ExprKind::Call(event, arguments) => Ok(Raise { event, arguments, span }),
                ExprKind::Name(text) => {
                    Ok(Raise { event: Ident { text, span: span.clone() }, arguments: Vec::new(), span })
                }
                _ => Err(Diagnostic::meaning(&span, "`do` takes an event and its roles")
                    .note(note)
                    .fix(format!("write it like `do = {example}`; to raise it only sometimes, use `when`"))),
            }
        };
        item.node.one_or_more().iter().map(raise).collect::<Result<_>>().map(Self)
    }
}
