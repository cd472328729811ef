//! The command's messages, for an editor.

use oddsmith::{
    Diagnostic,
    internals::diagnostic::{Span, sentence},
};

use crate::records::{Fault, Place, Position};

impl From<&Diagnostic> for Fault {
    fn from(fault: &Diagnostic) -> Self {
        let sentences = |texts: &[String]| texts.iter().map(|text| sentence(text)).collect();
        Self {
            kind: "input",
            cause: sentence(fault.cause()),
            places: fault.places().iter().map(|(span, label)| place(span, label)).collect(),
            notes: sentences(fault.notes()),
            fixes: sentences(fault.fixes()),
            text: fault.to_string(),
        }
    }
}

fn place(span: &Span, label: &str) -> Place {
    let source = span.source();
    let position = |offset: usize| {
        let before = &source.text()[..offset];
        let line = before.rsplit('\n').next().unwrap_or_default();
        Position { line: 1 + before.matches('\n').count(), column: line.encode_utf16().count() }
    };
    Place {
        file: source.name().into(),
        is_builtin: source.is_builtin(),
        start: position(span.bytes().start),
        end: position(span.bytes().end),
        label: sentence(label),
    }
}

/// Adds what is different in the box for a quick roll, which has no sections.
pub fn for_the_box(fault: Diagnostic) -> Diagnostic {
    match fault.fixes().iter().any(|fix| fix.contains("[define]") || fix.contains("[vary]")) {
        true => fault.note("in a quick roll, names and axes follow semicolons: r + n; r=3d6; n=1..5"),
        false => fault,
    }
}
