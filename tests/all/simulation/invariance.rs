//! Threads, processors and guesses must change nothing but speed.

use oddsmith::{
    Scenario,
    internals::{
        compile::{Options, compile},
        simulate::{Assumptions, Cpu, Effort, Sampling, Seed, run_with},
    },
};
use rayon::ThreadPoolBuilder;

/// Everything that a run shows, to the last bit.
fn outcome(analysis: &str, effort: Effort, assumptions: Assumptions, cpu: Cpu, threads: usize) -> String {
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(64 << 20).build().unwrap();
    pool.install(|| {
        let scenario = Scenario::from_text("test.toml", analysis).unwrap();
        let cell = scenario.cell(0).unwrap();
        let effects = cell.effects.iter().map(|effect| &effect.name.span).collect();
        let model = compile(&cell, Options::Audited(&effects)).unwrap().model;
        match run_with(
            &model,
            &Sampling { effort, seed: Seed::new(7, ["a"]) },
            assumptions,
            cpu,
            &Default::default(),
            &|_| (),
        ) {
            Ok(simulation) => {
                let figures: Vec<_> = (0..model.measures.len()).map(|measure| simulation.figure(measure)).collect();
                let fired: Vec<_> = (0..model.marks).map(|mark| simulation.fired(mark)).collect();
                format!("{} {figures:?} {fired:?}", simulation.trials())
            }
            Err(error) => error.to_string(),
        }
    })
}

#[track_caller]
fn same_every_way(analysis: &str, effort: Effort) -> String {
    let expected = outcome(analysis, effort, Assumptions::default(), Cpu::detect(), 1);
    let (baseline, avx2, best) = (Cpu::BASELINE, Cpu::without_avx512(), Cpu::detect());
    for (tier, cpu, threads) in [(0, baseline, 1), (0, avx2, 3), (1, baseline, 2), (2, best, 1), (4, best, 2)] {
        let found = outcome(analysis, effort, Assumptions::from_tier(tier), cpu, threads);
        assert_eq!(found, expected, "from tier {tier} with {cpu:?} on {threads} threads");
    }
    expected
}

#[test]
fn rolls() {
    let analysis = r#"
        [tables]
        loot = """
        roll, gold
        1-3,  d6
        4-9,  2d4+1
        10-19, 3d100
        20,   d70000
        """
        [define]
        "sides(most)" = "d(most)"
        [measure]
        kept = "distribution(4d6dl1)"
        many = "mean(40d20kl7 + 40d20kh9)"
        exploding = "sd(3d2!)"
        compounding = "median((d4)d6rr2!!kh2)"
        varied = "mean(d(sides(5000)) + 2d(sides(30) + 1)rr<=(d2 - 1)cs>=2)"
        looked_up = "sd(loot[d20].gold)"
        wide = "mean(d1000000000 * d1000000000 // 7)"
        hoard = "mean(if one_in(30) then times(d8, if one_in(9) then (d20)d100 else d6!) else (d40 // 38 * 20)d6)"
        uneven = "mean((if one_in(40) then 90 else d2)d6! + times(d8 * d8 * d8, d1000 * d4))"
        fraction = "mean(d20 / d6 given d4 > 1)"
        wide_fraction = "sd(d100000 / d100)"
        fractions = "distribution(d4 / d4)"
    "#;
    assert!(same_every_way(analysis, Effort::Trials(100_001)).starts_with("100001 "));
}

#[test]
fn a_precision() {
    let found = same_every_way("[measure]\nhit = 'chance(d20 > 7 given d6 > 2)'", Effort::Precision(0.001));
    assert!(found.contains("Single"), "{found}");
}

#[test]
fn fights() {
    let battle = include_str!("../../cases/speed/battle.toml");
    let weakest = include_str!("../../../benches/analyses/weakest.toml");
    let fights = [
        (include_str!("../../cases/speed/duel.toml"), 20_000),
        (include_str!("../../../benches/analyses/skirmish.toml"), 4_000),
        (include_str!("../../../benches/analyses/house-rules.toml"), 4_000),
        (&battle.replace("100", "20").replace("170", "34"), 2_000),
        (battle, 600),
        (include_str!("../../../benches/analyses/cleave.toml"), 2_000),
        (weakest, 1_000),
        (&weakest.replace("35", "140").replace("d6", "d40").replace("d8", "d60"), 200),
    ];
    for (analysis, trials) in fights {
        assert!(same_every_way(analysis, Effort::Trials(trials)).starts_with(&format!("{trials} ")));
    }
}

/// Gold outgrows each guess in turn, and decides how many dice are rolled and which effects fire.
const GROWTH: &str = r#"
    [state]
    gold = 1
    luck = 0
    [effects.interest]
    on = "step"
    set.gold = "gold * d3 + (min(gold // 5000, 3))d(min(gold, 3000) + 1)"
    [effects.windfall]
    on = "step"
    when = "gold > 100000000000 and one_in(4)"
    set.luck = "luck + d6!"
    [repeat]
    until = "gold > 1000000000000000 or luck > 200"
    limit = 150
    [measure]
    gold = "sd(gold)"
    luck = "mean(luck)"
    steps = "distribution(steps)"
"#;

#[test]
fn values_that_outgrow_their_guesses() {
    assert!(same_every_way(GROWTH, Effort::Trials(10_000)).ends_with("[true, true]"));
}

#[test]
fn the_first_failure() {
    let rare_gap = "[tables]\nt = '''\nkey, x\n1-999990, 1\n'''\n[measure]\nx = 'mean(t[d1000000].x + 30d6)'";
    let message = same_every_way(rare_gap, Effort::Trials(100_000_000));
    assert!(message.starts_with("error") && message.contains("99999"), "{message}");
}
