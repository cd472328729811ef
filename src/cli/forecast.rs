//! How long a stage has left, going by how it has gone.

use std::{collections::VecDeque, fmt, time::Duration};

use indicatif::HumanDuration;

use crate::limits;

/// What was seen at moments of one stage, in seconds from its start.
pub struct History {
    /// The share that was done.
    shares: VecDeque<(f64, f64)>,
    /// The work of the exact engine's longest attempt, when it was first and last seen.
    attempt: Option<[(f64, u64); 2]>,
    /// The seconds that it would take to reach its limit, and when that was last worked out.
    exact_bound: Option<(f64, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Forecast {
    /// So many seconds.
    About(f64),
    /// The exact engine gives up on a figure within so many seconds of starting it.
    EachAtMost(f64),
    /// Nothing has got any further lately.
    Unknown,
    /// Only the stage's last touches are left.
    Ending,
}

impl History {
    pub fn new() -> Self {
        Self { shares: [(0.0, 0.0)].into(), attempt: None, exact_bound: None }
    }

    /// Takes in that this share is `done` after so many `seconds`, and that one attempt has taken so much `exact_work`.
    ///
    /// Cells differ in cost, and often grow along an axis, so it goes by the later half of the time.
    pub fn forecast(&mut self, seconds: f64, done: f64, exact_work: u64) -> Forecast {
        if exact_work > 0 {
            self.follow_exact(seconds, exact_work);
        }
        self.shares.push_back((seconds, done));
        while self.shares.get(1).is_some_and(|&(then, _)| then <= seconds / 2.0) {
            self.shares.pop_front();
        }
        let (then, done_then) = self.shares[0];
        if done > 1.0 - 1e-9 {
            Forecast::Ending
        } else if done > done_then {
            Forecast::About((1.0 - done) * (seconds - then) / (done - done_then))
        } else if let Some((bound, _)) = self.exact_bound.filter(|&(_, seen)| seen > then) {
            Forecast::EachAtMost(bound)
        } else if done > 0.0 {
            Forecast::About((1.0 - done) * seconds / done)
        } else {
            Forecast::Unknown
        }
    }

    fn follow_exact(&mut self, seconds: f64, work: u64) {
        let first = self.attempt.filter(|[_, last]| last.1 < work).map(|[first, _]| first);
        if let Some((then, work_then)) = first {
            let each_unit = (seconds - then) / (work - work_then) as f64;
            self.exact_bound = Some((each_unit * limits::EXACT_WORK_ALONE as f64, seconds));
        }
        self.attempt = Some([first.unwrap_or((seconds, work)), (seconds, work)]);
    }
}

impl Forecast {
    pub fn seconds(self) -> Option<f64> {
        match self {
            Self::About(seconds) | Self::EachAtMost(seconds) => Some(seconds),
            Self::Unknown | Self::Ending => None,
        }
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let worded = |seconds: f64| HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, 1e15)));
        match *self {
            Self::About(seconds) => write!(f, "about {} left", worded(seconds)),
            Self::EachAtMost(seconds) => write!(f, "up to about {} for each exact figure", worded(seconds)),
            Self::Unknown => f.write_str("too slow to tell how long is left"),
            Self::Ending => f.write_str("nearly there"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn goes_by_the_recent_pace() {
        let mut history = History::new();
        assert_eq!(history.forecast(1.0, 0.5, 0), Forecast::About(1.0));
        history.forecast(8.0, 0.5, 0);
        assert_eq!(history.forecast(16.0, 0.625, 0), Forecast::About(24.0));
    }

    #[test]
    fn bounds_the_exact_engine_by_its_limit() {
        let (mut history, tenth) = (History::new(), limits::EXACT_WORK_ALONE / 10);
        assert_eq!(history.forecast(50.0, 0.0, tenth), Forecast::Unknown);
        let forecast = history.forecast(62.0, 0.0, 2 * tenth);
        assert_eq!(forecast.to_string(), "up to about 2 minutes for each exact figure");
        history.forecast(100.0, 0.0, 0);
        assert_eq!(history.forecast(200.0, 0.0, 0), Forecast::Unknown);
    }
}
