//! The value that a control starts at. It is written in just one place, so that editing it never goes unheeded.

use super::Knob;
use crate::{
    diagnostic::{Diagnostic, Result},
    document::{Item, Node},
    scenario::layer::Layer,
};

/// Its place among the control's values. `stated` is the control's `default`, and `root` the whole analysis.
pub(super) fn default_of(knob: &Knob, stated: Option<&Node>, root: &Node, own: &Layer) -> Result<usize> {
    let (name, span) = (&knob.axis.name, &knob.axis.span);
    if let Some((stored, _)) = own.state.iter().find(|(stored, _)| stored.text == *name && knob.axis.values.is_some()) {
        return Err(Diagnostic::meaning(span, format!("`{name}` is state, which a control cannot set"))
            .labelled(&stored.span, "declared here")
            .fix(format!("call the control `first_{name}`, and under [state] write `{name} = \"first_{name}\"`")));
    }
    let start = match (stated, given_elsewhere(knob, root, own)) {
        (Some(stated), Some(given)) => {
            return Err(Diagnostic::meaning(&stated.span, format!("`{name}` is given its starting value twice"))
                .labelled(&given.span, "the other one")
                .fix("take out `default`"));
        }
        (Some(start), None) | (None, Some(start)) => start,
        (None, None) if knob.axis.values.is_none() => return Ok(0),
        (None, None) => {
            let section = match name.split_once('.') {
                Some((owner, _)) => format!("where you describe `{owner}`"),
                None => "under [define]".into(),
            };
            let first = knob.example();
            let line = match knob.axis.values.as_ref().filter(|_| knob.axis.target.is_some()) {
                Some(values) => format!("write it like `{{ values = {}, default = {first} }}`", values.text()),
                None => format!("add `default = {first}` to it"),
            };
            let fault = Diagnostic::meaning(span, format!("the control `{name}` has no value to start at")).fix(line);
            return Err(if wraps(knob) { fault } else { fault.fix(format!("or give it a value {section}")) });
        }
    };
    knob.place_of(start.written()).map_err(|fault| fault.at(&start.span).labelled(span, "the control"))
}

/// The value in the analysis's own sections that the control replaces.
fn given_elsewhere<'a>(knob: &Knob, root: &'a Node, own: &Layer) -> Option<&'a Node> {
    knob.axis.values.as_ref()?;
    let value_in = |section: &'a Item, name: &str| {
        let is_named = |item: &&Item| item.name().split('(').next().is_some_and(|own| own.trim() == name);
        section.node.items().iter().find(is_named).map(|item| &item.node)
    };
    if let Some((owner, attribute)) = knob.axis.name.split_once('.') {
        return ["combatants", "sides"].iter().find_map(|&cast| value_in(root.get(cast)?.node.get(owner)?, attribute));
    }
    let is_replaced = !wraps(knob) && own.roots().any(|(name, _)| name == knob.axis.name);
    value_in(root.get("define")?, &knob.axis.name).filter(|_| is_replaced)
}

/// Whether some value builds on `base`, which is then no value of the control's.
fn wraps(knob: &Knob) -> bool {
    knob.axis.cases.iter().flat_map(|case| &case.layer.definitions).any(|value| value.wraps)
}
