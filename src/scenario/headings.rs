//! Keys that belong above the first heading, and that TOML has put under one.

use std::sync::Arc;

use super::settings::{About, SettingKeys};
use crate::{
    diagnostic::Diagnostic,
    document::{Node, Section},
};

pub(super) fn is_top_level(name: &str) -> bool {
    About::names().chain(SettingKeys::names()).chain(["system", "rules"]).any(|key| key == name)
}

/// Adds the fix if `fault` lies in a top-level key that TOML has put under the heading above it.
pub(super) fn explain_heading(fault: Diagnostic, root: &Node) -> Diagnostic {
    let source = root.span.source();
    let Some(at) = fault.span().filter(|span| Arc::ptr_eq(span.source(), source)).map(|span| span.bytes().start) else {
        return fault;
    };
    let mut pending: Vec<&Node> = root.items().iter().map(|item| &item.node).collect();
    while let Some(node) = pending.pop() {
        for item in node.one_or_more().iter().flat_map(Node::items) {
            let line = item.key.span().bytes().start..item.node.span.bytes().end;
            let starts_line = || source.text()[..line.start].trim_end_matches([' ', '\t']).ends_with('\n');
            let is_setting = (is_top_level(item.name()) || item.name() == "subject") && item.node.section().is_none();
            // A case has `rules` of its own, so only a fault in that key itself is a sign.
            let at_fault =
                if item.name() == "rules" && node.span.text().starts_with("[vary.") { 0..0 } else { line.clone() };
            if is_setting && at_fault.contains(&at) && starts_line() {
                let name = item.name();
                return fault
                    .fix(format!("if `{name}` is meant for the whole file, move it above the first [heading]"));
            }
            pending.push(&item.node);
        }
    }
    fault
}
