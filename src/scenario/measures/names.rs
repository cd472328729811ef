//! Measures whose names an expression cannot spell, such as "Chance to hit".

use std::sync::Arc;

use crate::{diagnostic::Diagnostic, document::Node};

/// Adds the fix if `fault` lies in a line of `[measure]` that tries to mention such a measure.
pub fn explain_name(fault: Diagnostic, root: &Node) -> Diagnostic {
    let lines = root.get("measure").map_or(&[][..], |heading| heading.node.items());
    let at = fault.span().filter(|span| Arc::ptr_eq(span.source(), root.span.source()));
    let Some(line) = at.and_then(|at| lines.iter().find(|line| line.node.span.contains(at))) else { return fault };
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let mut others = lines.iter().map(|other| other.name()).filter(|&name| name != line.name());
    let Some(name) = others.find(|name| name.contains(is_break) && line.node.written().contains(name)) else {
        return fault;
    };
    let plain = name.split(is_break).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase();
    fault.fix(format!("to use the measure `{name}` here, call it `{plain}`, and give it its words under [labels]"))
}
