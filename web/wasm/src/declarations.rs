//! The text of `web/src/engine/records.ts`, which a test keeps in step with the types here.

use ts_rs::{Config, TS};

use crate::{records::*, request::*};

pub fn declarations() -> String {
    let config = Config::new().with_large_int("number");
    macro_rules! declare {
        ($($record:ty),*) => { [$(format!("{}export {}\n", <$record>::docs().unwrap_or_default(), <$record>::decl(&config))),*] };
    }
    let shown = declare!(Theme, Show, Position, Place, Fault, Picture, Chart, Table, Axis, Control, Report);
    let others = declare!(RollSection, RollReport, Story, Completion, Completions);
    let messages = declare!(Request, Listing, Workload, Worked, HandedOn);
    let heading =
        ["// Made from the types in web/wasm/src, by `UPDATE=1 npx tsx --test tests/engine.spec.ts`.\n".into()];
    let text = [&heading[..], &shown, &others, &messages].concat().join("\n");
    text.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}
