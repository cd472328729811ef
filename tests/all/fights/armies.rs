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
use crate::support::{refusal_of, results_of};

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

/// Twelve a side with one hit point each, who wound `when` this holds.
fn dozens(when: &str, more: &str) -> String {
    format!(
        "attributes.hp = 1\ncombatants.man = {{}}\nfight = {{ left.man = 12, right.man = 12, limit = 4 }}\n\
         define.'out(c)' = 'c.hp <= 0'\nmeasure.left = 'mean(left.standing)'\n{more}\n\
         [effects.wound]\non = 'attack'\nwhen = '{when}'\nset.defender.hp = 'defender.hp - 1'"
    )
}

#[test]
fn a_census_allows_for_what_happened_as_the_fight_started() {
    let bless = "effects.bless = { on = 'fight_start', each = 'combatant', set.self.hp = 'self.hp + 3' }\n\
                 define.'priority(c, target)' = '-target.hp'";
    let results = results_of(&dozens("attacker.side == right and round == 1", bless), &["--engine", "simulate"]);
    // Twelve blows fell three who have four hit points each.
    assert_eq!(results.value(&["left"]), 9.0);
}

#[test]
fn a_fault_is_met_though_no_attack_hits() {
    for (when, more, cause) in [
        ("if round == 1 then refuse(\"no rule yet\") else d6 >= 4", "", "no rule yet"),
        ("d20 <= t[round].chance", "tables.t = '\'\'\nround, chance\n1, 0\n2, 1\n3, 1\n\'\''", "no row for 4"),
        ("d6 >= 6 and round < 2", "define.'priority(c, target)' = 'target.hp // (round - 2)'", "zero"),
    ] {
        let message = refusal_of(&dozens(when, more), &["--engine", "simulate"]);
        assert!(message.contains(cause), "{message}");
    }
}
