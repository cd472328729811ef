//! Saying how long work will take: with a bar on a terminal, and with a line now and then in a log.

use std::{
    io::{self, IsTerminal},
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{
    forecast::{Forecast, History},
    terminal,
};
use crate::{
    Cancel,
    progress::{Listener, Stage},
    report::escape,
};

const TICK: Duration = Duration::from_millis(100);
/// The seconds before a bar shows.
const BEFORE_BAR: f64 = 0.4;
/// The seconds before a log's first line, if more than `LONG` are left; and in any case.
const BEFORE_LOG: [f64; 2] = [3.0, 30.0];
const LONG: f64 = 20.0;
/// The most seconds between a log's lines.
const BETWEEN_LINES: f64 = 60.0;

/// How far the latest stage has got.
#[derive(Clone, Copy)]
struct Position {
    /// `None` before the first.
    stage: Option<Stage>,
    start: Instant,
    done: f64,
}

/// Does `work`, which tells a listener of its stages, and hands the flag to the engines.
pub fn with_progress<T>(name: &str, work: impl FnOnce(Listener, &Cancel) -> T) -> T {
    let (shared, cancel) = (Mutex::new(Position { stage: None, start: Instant::now(), done: 0.0 }), Cancel::default());
    let position = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let listener = |stage, share| {
        let mut position = position();
        if position.stage != Some(stage) {
            *position = Position { stage: Some(stage), start: Instant::now(), done: 0.0 };
        }
        position.done += share;
    };
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel();
        let show = || show(&escape::plain(name), finished, || (*position(), cancel.take_exact_work()));
        // Where no thread can be had, the work goes on untold.
        let _ = thread::Builder::new().spawn_scoped(scope, show);
        work(&listener, &cancel)
    })
}

/// Shows what it reads, with the exact engine's work, until the sender of `finished` is dropped.
fn show(name: &str, finished: Receiver<()>, read: impl Fn() -> (Position, u64)) {
    let (start, is_terminal) = (Instant::now(), io::stderr().is_terminal());
    let (mut stage, mut history, mut bar, mut next_line) = (None, History::new(), None, None);
    while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let ((position, exact_work), seconds) = (read(), start.elapsed().as_secs_f64());
        if std::mem::replace(&mut stage, position.stage) != position.stage {
            history = History::new();
        }
        let in_stage = position.start.elapsed().as_secs_f64();
        let forecast = history.forecast(in_stage, position.done, exact_work);
        let (doing, percent) = (format!("{name}: {}", doing(stage)), (100.0 * position.done).min(100.0) as u64);
        if is_terminal && seconds >= BEFORE_BAR {
            let bar = bar.get_or_insert_with(new_bar);
            let is_early = forecast == Forecast::Unknown && in_stage < LONG;
            bar.set_prefix(doing);
            bar.set_message(if is_early { String::new() } else { format!(", {forecast}") });
            bar.set_position(percent);
        } else if !is_terminal && is_line_due(seconds, in_stage, forecast, next_line) {
            terminal::remark(&format!("{doing}, {percent}% done, {forecast}"));
            next_line = Some(seconds + seconds.clamp(LONG, BETWEEN_LINES));
        }
    }
}

fn is_line_due(seconds: f64, in_stage: f64, forecast: Forecast, next_line: Option<f64>) -> bool {
    let [soonest, latest] = BEFORE_LOG;
    let is_long = forecast.seconds().is_some_and(|left| left > LONG) && !matches!(forecast, Forecast::EachAtMost(_));
    in_stage >= soonest && seconds >= next_line.unwrap_or(if is_long { soonest } else { latest })
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {wide_bar} {pos}%{msg}");
    ProgressBar::new(100).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

fn doing(stage: Option<Stage>) -> &'static str {
    match stage {
        None => "reading",
        Some(Stage::Screening) => "trying each row",
        Some(Stage::Compiling) => "compiling",
        Some(Stage::Running) => "running",
        Some(Stage::Auditing) => "looking for rules that change nothing",
        Some(Stage::Searching) => "finding break-evens",
        Some(Stage::Drawing) => "making tables and charts",
    }
}
