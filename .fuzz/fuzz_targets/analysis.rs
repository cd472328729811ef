//! Any text loads and compiles, or gives a message that can be shown.

#![no_main]

use oddsmith::internals::{
    compile::{Options, compile},
    diagnostic::Result,
    scenario::Scenario,
};

fn load_and_compile(text: &str) -> Result<()> {
    let scenario = Scenario::from_text("fuzz.toml", text)?;
    compile(&scenario.cell(0)?, Options::Optimised)?;
    compile(&scenario.cell(scenario.cell_count() - 1)?, Options::Narrated)?;
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(fault) = load_and_compile(text) {
        drop(fault.to_string());
    }
});
