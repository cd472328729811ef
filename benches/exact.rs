//! Times the exact engine from an analysis's text to its figures, for `peers/exact.py` to set against other tools.
//!
//! Each argument is the text of an analysis of one cell. For each it prints the least seconds taken, and the first
//! measure's figure, or for a distribution its mean. With choices, the time is that of finding the whole best policy.

use std::time::{Duration, Instant};

use oddsmith::internals::{
    compile::{Options, compile},
    diagnostic::Result,
    exact::{Budget, Solved, best_play, solve},
    model::Measured,
    scenario::Scenario,
};

/// Each analysis is solved again and again for this long.
const PATIENCE: Duration = Duration::from_millis(200);

fn solution(analysis: &str) -> Result<Solved> {
    let scenario = Scenario::from_text("timed.toml", analysis)?;
    let compiled = compile(&scenario.cell(0)?, Options::Optimised)?;
    let model = compiled.to_solve();
    Ok(match &compiled.legend {
        Some(legend) => Ok(Measured::Single(best_play(model, legend.goal, &legend.span, &Default::default())?.value)),
        None => solve(model, Budget::ALONE, &Default::default())?.figures.remove(0),
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for analysis in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        let figure = match solution(&analysis)?? {
            Measured::Undefined => f64::NAN,
            Measured::Single(figure) => figure,
            Measured::Distribution(chances) => {
                chances.iter().map(|(value, chance)| chance * *value.numer() as f64 / *value.denom() as f64).sum()
            }
        };
        let (began, mut least) = (Instant::now(), Duration::MAX);
        while began.elapsed() < PATIENCE {
            let start = Instant::now();
            std::hint::black_box(solution(&analysis)??);
            least = least.min(start.elapsed());
        }
        println!("{} {figure}", least.as_secs_f64());
    }
    Ok(())
}
