//! The test of an exact figure against the trials must seldom reject a true one, and must reject a wrong one.

use num_rational::Rational64;
use oddsmith::internals::model::Measured::{self, Distribution, Single, Undefined};

use super::{measuring, simulate};

fn die(chances: &[f64]) -> Measured<f64> {
    Distribution((1..).map(Rational64::from_integer).zip(chances.iter().copied()).collect())
}

#[test]
fn true_figures_are_seldom_rejected_whatever_their_shape() {
    const FALSE_ALARM: f64 = 0.01;
    let jackpot = "if one_in(3000) then 1000000 else 0";
    let cases = [
        ("chance(one_in(3000))".into(), Single(1.0 / 3000.0)),
        ("chance(d20 > 1 given one_in(500))".into(), Single(0.95)),
        (format!("mean({jackpot})"), Single(1e6 / 3000.0)),
        (format!("mean(d6 - ({jackpot}))"), Single(3.5 - 1e6 / 3000.0)),
        (format!("sd({jackpot})"), Single(1e6 * 2999f64.sqrt() / 3000.0)),
        ("mean(d2!)".into(), Single(3.0)),
        ("mean(1 / 3)".into(), Single(1.0 / 3.0)),
        ("median(d6)".into(), Single(3.0)),
        ("quantile(d10000, 0.9999)".into(), Single(9999.0)),
        ("distribution(1 + one_in(3000))".into(), die(&[2999.0 / 3000.0, 1.0 / 3000.0])),
    ];
    for (measure, truth) in cases {
        let model = measuring(&measure);
        let alarms = (0..500).filter(|&seed| simulate(&model, 1000, seed).contradicts(0, &truth, FALSE_ALARM)).count();
        assert!(alarms <= 5, "{measure} was rejected {alarms} times in 500");
    }
}

#[test]
fn wrong_figures_are_rejected() {
    let cases = [
        ("chance(d20 >= 12)", Single(0.455)),
        ("chance(d20 >= 12)", Single(0.445)),
        ("chance(d20 >= 12)", Undefined),
        ("chance(one_in(10000))", Single(0.0)),
        ("chance(one_in(10000))", Single(0.001)),
        ("mean(3d6)", Single(10.53)),
        ("mean(3d6)", Single(10.47)),
        ("mean(d6!)", Single(4.17)),
        ("sd(d6)", Single(1.75)),
        ("median(3d6 + d2)", Single(13.0)),
        ("median(3d6 + d2)", Single(11.0)),
        ("distribution(d2)", die(&[0.495, 0.505])),
        ("distribution(d2 + one_in(10000))", die(&[0.5, 0.5])),
    ];
    for (measure, claim) in cases {
        assert!(simulate(&measuring(measure), 1_000_000, 1).contradicts(0, &claim, 1e-7), "{measure} = {claim:?}");
    }
}
