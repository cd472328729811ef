//! An axis such as `damage = ["d6", "d8"]`, which replaces a rule where an attribute was probably meant.

use rustc_hash::FxHashSet;

use super::{Axis, Definition, Named, case::Case, layer::Layer};
use crate::{
    diagnostic::{Diagnostic, Result},
    syntax::{BuiltinName, Expr, ExprKind},
};

/// The layers of one cell: its rules files, the analysis's own sections, and then one for each axis.
pub(super) struct Layers<'a> {
    pub all: &'a [&'a Layer],
    pub cases: &'a [&'a Case],
}

impl<'a> Layers<'a> {
    /// Refuses an axis of values that replaces a rules file's name which reads the attribute of that name.
    pub fn check_bare_axes(&self, axes: &[Axis]) -> Result<()> {
        let (files, first_axis) = (self.all.len() - self.cases.len(), self.all.len() - axes.len());
        for (place, axis) in (first_axis..).zip(axes) {
            let (Some(values), [value]) = (&axis.values, &self.all[place].definitions[..]) else { continue };
            let name = value.name();
            let mut declared = self.all.iter().flat_map(|layer| layer.declarations());
            if value.wraps || !declared.any(|attribute| attribute.name() == name) {
                continue;
            }
            let root_in = |layer: &&'a Layer| layer.definitions.iter().find(|root| !root.wraps && root.name() == name);
            if self.all[files..place].iter().any(|layer| root_in(layer).is_some()) {
                continue;
            }
            let replaced = self.all[..files].iter().rev().find_map(root_in).map(|root| &root.definition);
            if let Some(replaced) = replaced.filter(|replaced| replaced.parameters.is_none())
                && let Some(owner) = self.owner_read_by(replaced)
            {
                let (owner, values, body) = (self.name_for(owner, name), values.text(), &value.definition.body);
                let body = body.span.text();
                let cause = format!("this axis would replace the whole rule for `{name}`, with all that it adds");
                return Err(Diagnostic::meaning(&value.definition.name.span, cause)
                    .labelled(&replaced.name.span, format!("this rule, which starts from the attribute `{name}`"))
                    .fix(format!("to vary the attribute, say whose: `{owner}.{name} = {values}`"))
                    .fix(format!(
                        "to replace the rule, write each case under `[vary.{name}]`, like \
                         `{body:?} = {{ define.{name} = {body:?} }}`"
                    )));
            }
        }
        Ok(())
    }

    /// Whose attribute of its own name `root` reads, itself or through other definitions.
    fn owner_read_by(&self, root: &'a Definition) -> Option<&'a Expr> {
        let (mut roots, mut wrappers) = (Named::default(), Named::<Vec<_>>::default());
        for defined in self.all.iter().flat_map(|layer| &layer.definitions) {
            match defined.wraps {
                true => wrappers.entry(defined.name()).or_default().push(&defined.definition),
                false => drop(roots.insert(defined.name(), &defined.definition)),
            }
        }
        let (mut pending, mut seen) = (vec![root], FxHashSet::from_iter([root.name.text.as_str()]));
        while let Some(definition) = pending.pop() {
            let is_parameter = |name: &str| definition.parameters.iter().flatten().any(|other| other.text == name);
            for part in definition.body.parts() {
                if let ExprKind::Attribute(owner, name) | ExprKind::AttributeCall(owner, name, _) = &part.kind
                    && name.text == root.name.text
                {
                    return Some(owner);
                }
                if let Some(name) = part.name().filter(|&name| !is_parameter(name) && seen.insert(name)) {
                    pending.extend(roots.get(name).into_iter().chain(wrappers.get(name).into_iter().flatten()));
                }
            }
        }
        None
    }

    /// Someone whose attribute an axis of this cell can vary.
    fn name_for(&self, owner: &'a Expr, attribute: &str) -> &'a str {
        let side = self.cases.iter().flat_map(|case| &case.fight).flat_map(|fight| &fight.sides).next();
        let of_combatants = self.all.iter().flat_map(|layer| &layer.attributes).any(|other| other.name() == attribute);
        match (side, owner.name().and_then(BuiltinName::named)) {
            (Some(side), _) if of_combatants => &side.members[0].0.text,
            (Some(side), _) => &side.name.text,
            (None, Some(BuiltinName::Defender)) => BuiltinName::Defender.name(),
            (None, _) => BuiltinName::Attacker.name(),
        }
    }
}
