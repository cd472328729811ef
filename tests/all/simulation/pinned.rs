//! Users commit their output, so a seed must give the same figures on every machine. These were printed by this
//! version: if a change to the simulator moves them, say so in the changelog.

use oddsmith::internals::simulate::Seed;

use super::{measuring, model_of, simulate, single};

#[test]
fn a_seed_gives_these_very_figures() {
    let models = [
        measuring("chance(2d20kh1 >= 12)"),
        model_of("define.'sides()' = 'd8'\nmeasure.x = 'mean(3d6! + d70000 + d(sides()))'"),
        measuring("sd(d1000 / d6)"),
        model_of(include_str!("../../cases/speed/duel.toml")),
    ];
    let found =
        models.map(|model| single(&simulate(&model, 10_000, 1), 0)).map(|found| [found.value, found.low, found.high]);
    let pinned = [
        [0.7, 0.6908925050725383, 0.7089530407046971],
        [35115.9287, 34710.39772265832, 35521.40513143217],
        [199.74241233168104, 195.00745274957234, 204.7626762741508],
        [0.5083, 0.498450227151747, 0.5181433659541566],
    ];
    assert_eq!(found, pinned);
}

#[test]
fn each_seed_and_list_of_labels_has_its_own_dice() {
    let seeds = [
        Seed::new(0, ["a", "b"]),
        Seed::new(1, ["a", "b"]),
        Seed::new(0, ["b", "a"]),
        Seed::new(0, ["ab"]),
        Seed::new(0, ["ab", ""]),
    ];
    assert!((0..seeds.len()).all(|i| !seeds[..i].contains(&seeds[i])));
}
