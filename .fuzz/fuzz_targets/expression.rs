//! Any text parses, or gives a message that can be shown.

#![no_main]

use oddsmith::internals::{diagnostic::Excerpt, syntax};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let excerpt = Excerpt::whole("fuzz", text);
    let readings = [
        syntax::parse_expression(&excerpt).map(|expr| drop(syntax::describe(&expr))),
        syntax::parse_measure(&excerpt).map(drop),
        syntax::parse_signature(&excerpt).map(drop),
        syntax::parse_row_choice(&excerpt).map(drop),
    ];
    if let [Err(fault), ..] = readings {
        assert!(!fault.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
});
