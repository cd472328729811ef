//! Each way of using oddsmith, on all cores. Commands are timed as whole processes.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use oddsmith::Engines;
use tempfile::TempDir;

use crate::{
    harness::{Bench, Job, best_times, file_text, milliseconds},
    scaling::{DUEL, ROLL, battle_of, sweep_of, table_of},
};

const HIT_CHANCE: &str = file_text!("analyses/hit-chance.toml");
const PARTY: &str = file_text!("tests/cases/speed/party.toml");
const EXACTLY: &str = "run a.toml --no-charts --engine exact";
const HOUSE_RULES: &str = file_text!("benches/analyses/house-rules.toml");

/// A scratch folder that holds `a.toml`, and the table that the hit-chance analysis compares itself with.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(analysis: &str) -> Self {
        let folder = Self(TempDir::new().expect("a scratch folder can be made"));
        folder.save(analysis);
        let printed = file_text!("analyses/printed/hit-chance.csv");
        fs::create_dir(folder.path("printed"))
            .and_then(|()| fs::write(folder.path("printed/hit-chance.csv"), printed))
            .expect("the folder is writable");
        folder
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn save(&self, analysis: &str) {
        fs::write(self.path("a.toml"), analysis).expect("the folder is writable");
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn oddsmith(&self, arguments: &str) {
        assert!(self.command(arguments).status().is_ok_and(|status| status.success()), "`oddsmith {arguments}` failed");
    }
}

pub fn commands(bench: &Bench) {
    let lines = "[vary]\nbonus = '1..12'\nneeds = '1..40'\n[measure]\nhit = 'chance(3d12 + bonus >= needs)'\n\
                 [[chart]]\nkind = 'line'\nx = 'needs'\nseries = 'bonus'\n";
    let (sweep, table, battle) = (sweep_of(10_000), table_of(10_000), battle_of(100, 170));
    let commands = [
        ("run/one-roll", ROLL, "run a.toml --no-charts"),
        ("run/hit-chance", HIT_CHANCE, "run a.toml"),
        ("run/hit-chance-no-charts", HIT_CHANCE, "run a.toml --no-charts"),
        ("run/duel", DUEL, "run a.toml --no-charts"),
        ("run/house-rules", HOUSE_RULES, "run a.toml --no-charts --trials 100000"),
        ("run/10000-row-table", &table, "run a.toml --no-charts"),
        ("run/10000-cells-exact", &sweep, "run a.toml --no-charts --engine exact"),
        ("run/10000-cells-simulated", &sweep, "run a.toml --no-charts --engine simulate --trials 10000"),
        ("exact/100-rats", file_text!("benches/analyses/rats.toml"), EXACTLY),
        ("exact/party", PARTY, EXACTLY),
        ("exact/risk-war", file_text!("benches/analyses/risk-war.toml"), EXACTLY),
        ("chart/12-lines", lines, "run a.toml --engine exact"),
        ("chart/10000-cell-heat-map", &sweep, "run a.toml --engine exact"),
        ("chart/roll", "", "roll 3d6 4d6dl1 --chart a.png"),
        ("roll/4d6dl1", "", "roll 4d6dl1"),
        ("roll/1000d6", "", "roll 1000d6"),
        ("explain/duel", DUEL, "explain a.toml"),
        ("explain/house-rules", HOUSE_RULES, "explain a.toml"),
        ("explain/battle", &battle, "explain a.toml"),
    ];
    for (name, analysis, arguments) in commands {
        bench.line(name, || milliseconds(best_times([&mut || Folder::new(analysis).oddsmith(arguments)])[0]));
    }
    for (name, analysis, flags) in [("hit-chance", HIT_CHANCE, ""), ("10000-cells", &sweep, " --engine exact")] {
        bench.line(&format!("check/{name}"), || {
            let folder = Folder::new(analysis);
            folder.oddsmith(&format!("run a.toml{flags}"));
            milliseconds(best_times([&mut || folder.oddsmith(&format!("check a.toml{flags}"))])[0])
        });
    }
}

/// An even fight found by a search, against the same trials at each case of an axis.
pub fn search(bench: &Bench) {
    let searched = file_text!("benches/analyses/even-fight.toml");
    let grids = [("every-case", "1..40"), ("every-fifth", "1..41 by 5")];
    for ((name, cases), trials) in grids.into_iter().flat_map(|grid| [(grid, 1_000_000), (grid, 100_000)]) {
        bench.line(&format!("search/{name}-{trials}"), || {
            let listed = searched.replace("between = [1, 40]", &format!("[vary]\norcs = '{cases}'"));
            let arguments = format!("run a.toml --no-charts --trials {trials}");
            let run = |analysis: &str| Folder::new(analysis).oddsmith(&arguments);
            let [search, grid] = best_times([&mut || run(searched), &mut || run(&listed)]);
            format!("{} against {}, ratio {:.1}", milliseconds(search), milliseconds(grid), grid / search)
        });
    }
}

/// From saving a change until the new results are on disk.
pub fn watch(bench: &Bench) {
    bench.line("watch/rerun", || {
        let folder = Folder::new(HIT_CHANCE);
        let mut watcher = folder.command("watch a.toml").spawn().expect("oddsmith starts");
        let results = || fs::read(folder.path("output/a/results.csv")).ok();
        let change_from = |old: Option<Vec<u8>>| {
            let start = Instant::now();
            while results() == old && start.elapsed() < Duration::from_secs(30) {
                sleep(Duration::from_millis(1));
            }
            start.elapsed().as_secs_f64()
        };
        change_from(None);
        let reruns = (1..=5).map(|seed| {
            sleep(Duration::from_millis(500));
            let old = results();
            folder.save(&format!("seed = {seed}\n{HIT_CHANCE}"));
            change_from(old)
        });
        let best = reruns.fold(f64::INFINITY, f64::min);
        watcher.kill().and_then(|()| watcher.wait()).expect("the watcher can be stopped");
        milliseconds(best)
    });
}

/// From an analysis's text to its results, with both engines.
pub fn library(bench: &Bench) {
    for (name, text, trials) in
        [("one-roll", ROLL, 10_000), ("house-rules", HOUSE_RULES, 10_000), ("duel", DUEL, 1_000_000)]
    {
        let job = Job { engine: Engines::Both, threads: 0, ..Job::new(text, trials) };
        bench.line(&format!("library/{name}"), || milliseconds(best_times([&mut || drop(job.run())])[0]));
    }
}

/// The most memory that a simulation holds, as Linux reports it while the process runs.
pub fn memory(bench: &Bench) {
    let simulating = |trials: u64| format!("run a.toml --no-charts --engine simulate --trials {trials}");
    let jobs = [
        ("billion-rolls", ROLL.to_owned(), simulating(1_000_000_000)),
        ("1000-a-side", battle_of(1000, 1000), simulating(10_000)),
        ("10000-cells", sweep_of(10_000), simulating(100_000)),
        ("100000-outcomes", "[measure]\nx = 'distribution(d100000)'".into(), simulating(100_000_000)),
        ("8-exact-parties", format!("{PARTY}[vary]\n'orc.needs' = '11..18'"), format!("{EXACTLY} --threads 8")),
    ];
    for (name, analysis, arguments) in jobs {
        bench.line(&format!("memory/{name}"), || {
            let (folder, mut peak) = (Folder::new(&analysis), None);
            let mut process = folder.command(&arguments).spawn().expect("oddsmith starts");
            while matches!(process.try_wait(), Ok(None)) {
                let status = fs::read_to_string(format!("/proc/{}/status", process.id())).unwrap_or_default();
                let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
                peak = peak.max(line.and_then(|line| line.trim_end_matches("kB").trim().parse::<u32>().ok()));
                sleep(Duration::from_millis(1));
            }
            assert!(process.wait().is_ok_and(|status| status.success()), "`oddsmith {arguments}` failed");
            peak.map_or("skipped: needs Linux".into(), |kilobytes| format!("{:8.1} MB", f64::from(kilobytes) / 1024.0))
        });
    }
}
