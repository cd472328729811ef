//! The simulator's short cuts for large sides change no figure.

use std::collections::BTreeSet;

use oddsmith::{
    Scenario,
    internals::{
        compile::{Options, compile},
        model::{Lifetime, Op, Statement, walk},
    },
};

use super::{
    compare::{check, check_optimiser},
    draft::Draft,
    generate::armies,
    properties::seeds,
};

/// The short cuts that show in the simulator's model of an analysis.
fn short_cuts(draft: &Draft) -> BTreeSet<&'static str> {
    let scenario = Scenario::from_text("generated.toml", &draft.to_string()).unwrap();
    let (model, mut found) = (compile(&scenario.cell(0).unwrap(), Options::Optimised).unwrap().model, BTreeSet::new());
    walk(&model.chain.as_ref().unwrap().step, &mut |statement| {
        found.extend(match *statement {
            Statement::Let(_, Op::Among { .. }) => Some("a census"),
            Statement::Let(_, Op::Highest(ranking, _)) if model.variables[ranking].lifetime == Lifetime::Trial => {
                Some(if model.variables[ranking].len > 64 { "a long kept ranking" } else { "a kept ranking" })
            }
            Statement::Times { .. } => Some("a volley"),
            _ => None,
        });
    });
    found
}

#[test]
fn generated_armies_match_the_naive_interpreter_and_the_model_as_written() {
    let drafts = Vec::from_iter(seeds(24).map(armies));
    let fault_of = |draft| {
        let fault = check_optimiser(draft, 2_000).and_then(|()| check(draft)).err()?;
        Some(format!("{}\n{}\n\n{draft}\n", fault.kind, fault.detail))
    };
    let faults: String = oddsmith::on_threads(None, || drafts.iter().filter_map(fault_of).collect()).unwrap();
    assert!(faults.is_empty(), "{faults}");
    let seen: BTreeSet<_> = oddsmith::on_threads(None, || drafts.iter().flat_map(short_cuts).collect()).unwrap();
    assert_eq!(seen, ["a census", "a kept ranking", "a long kept ranking", "a volley"].into());
}
