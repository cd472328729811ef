//! The library, through nothing but its root.

use std::{sync::mpsc, thread, time::Duration};

use oddsmith::{Analysis, Cancel, Engine, Engines, Error, Roll, Scenario, Settings, on_threads};
use serde_json::json;

const EXACTLY: Settings = Settings { engine: Some(Engines::Exact), trials: None, precision: None, seed: None };

#[test]
fn answers_are_found_by_label_and_can_be_serialised() {
    let text = "vary.n = [2, 4]\nvary.bonus = [0, 1]\nmeasure.sum = 'distribution(d(n) / 2 + bonus)'\nmeasure.m = 'mean(d(n))'";
    let scenario = Scenario::from_text("a.toml", text).unwrap();
    let results = Analysis::new(&scenario).unwrap().run(EXACTLY, &|_| ()).unwrap().results;
    assert_eq!(results.answer(&["4", "1"], "m").unwrap().figure().unwrap().value, 2.5);
    let sum = results.answer(&["4", "1"], "sum").unwrap();
    assert_eq!(
        ["3/2", "3", "1", "rain"].map(|it| sum.outcome(it).map(|it| it.value)),
        [Some(0.25), Some(0.25), None, None]
    );
    assert!(sum.figure().is_none());
    for (labels, measure) in [(&["4"][..], "m"), (&["4", "1", "1"], "m"), (&["1", "4"], "m"), (&["4", "1"], "n")] {
        assert!(results.answer(labels, measure).is_none(), "{labels:?} {measure}");
    }

    let data = serde_json::to_value(&results).unwrap();
    assert_eq!(data["outline"]["axes"][1], json!({ "name": "bonus", "labels": ["0", "1"] }));
    let figures = [json!(0.5), json!(1)].map(|outcome| json!({ "outcome": outcome, "value": 0.5, "estimate": null }));
    assert_eq!(
        data["cells"][0][0],
        json!({ "engine": "exact", "trials": null, "observations": 0, "figures": figures })
    );
}

#[test]
fn a_roll_has_ordinary_results() {
    let roll = |text| Roll::new(text, Settings::default(), &Cancel::default(), &|_| ()).unwrap();
    assert!((roll("2d6").answer("mean").unwrap().figure().unwrap().value - 7.0).abs() < 1e-12);
    assert_eq!(roll("d4 > 3").answer("chance").unwrap().figure().unwrap().value, 0.25);
    let weather = roll("if d4 == 1 then 'rain' else 'sun'");
    assert_eq!((weather.outcomes().engine, weather.outcomes().outcome("sun").unwrap().value), (Engine::Exact, 0.75));
}

/// Each of these has one cell, which would take far longer than the guard allows, or else end in another error.
#[test]
fn a_long_cell_is_cancelled_in_either_engine() {
    let simulated = "engine = 'simulate'\nmeasure.m = 'chance(d20 > 10)'";
    let solved = "engine = 'exact'\nmeasure.m = 'distribution(10000d40 + 10000d39)'";
    for text in [format!("trials = 1e15\n{simulated}"), format!("precision = 1e-7\n{simulated}"), solved.into()] {
        let (cancel, (sender, receiver)) = (Cancel::default(), mpsc::channel());
        let flag = cancel.clone();
        let work = move || {
            let scenario = Scenario::from_text("a.toml", &text).unwrap();
            let analysis = Analysis::cancellable(&scenario, &flag).unwrap();
            sender.send(None).unwrap();
            sender.send(Some(analysis.run(Settings::default(), &|_| ()).map(drop))).unwrap();
        };
        thread::spawn(move || on_threads(None, work));
        receiver.recv().unwrap();
        // Time to get into the cell. The outcome must be the same if it has not.
        thread::sleep(Duration::from_millis(100));
        cancel.cancel();
        let outcome = receiver.recv_timeout(Duration::from_secs(20)).expect("it stops");
        assert!(matches!(outcome, Some(Err(Error::Cancelled))), "{outcome:?}");
    }
}

#[test]
fn a_program_is_told_what_made_no_difference() {
    let scenario = Scenario::from_text("a.toml", "vary.n = [1, 2]\nmeasure.m = 'mean(d6 + 0 * n)'").unwrap();
    let notes = Analysis::new(&scenario).unwrap().run(EXACTLY, &|_| ()).unwrap().notes;
    assert_eq!(notes, ["2 cells, solved exactly.", "Axes that change no figure: n."]);
}
