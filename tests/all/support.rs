//! Running the `oddsmith` binary in a scratch folder, and reading what it wrote.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use tempfile::TempDir;

/// No test comes near this, even on a busy machine: it only turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// A path from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The `.toml` files directly in a folder, by name.
pub fn toml_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "toml")).collect();
    files.sort();
    files
}

/// Runs an analysis without charts, expecting success, and reads its `results.csv`.
#[track_caller]
pub fn results_of(analysis: &str, flags: &[&str]) -> Results {
    Project::new().with("analysis.toml", analysis).results_of("analysis.toml", flags)
}

/// Runs an analysis, expecting status 2, and returns the message.
#[track_caller]
pub fn refusal_of(analysis: &str, flags: &[&str]) -> String {
    let project = Project::new().with("analysis.toml", analysis);
    project.oddsmith(&[&["run", "analysis.toml", "--no-charts"], flags].concat()).refused().stderr
}

/// A user's folder, removed when dropped.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(path, contents);
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The bytes of every file under a folder, by its path from there with `/` between the parts.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.file_type().unwrap().is_dir() {
                let inner = self.files(&format!("{folder}/{name}"));
                files.extend(inner.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    /// A program, ready to start in this folder with no colour settings of the caller's.
    pub fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        for setting in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            command.env_remove(setting);
        }
        command
    }

    /// The binary, ready to start in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_oddsmith"), arguments)
    }

    /// Runs the binary in this folder.
    pub fn oddsmith(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(arguments))
    }

    /// Runs the binary from a shell that has first carried out `setup`, such as a `ulimit`.
    #[cfg(unix)]
    pub fn oddsmith_after(&self, setup: &str, arguments: &[&str]) -> Outcome {
        let shell = ["-c", &format!("{setup}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_oddsmith")];
        Outcome::of(self.program("sh", &[&shell, arguments].concat()))
    }

    /// Runs an analysis, here or at an absolute path, without charts, expecting success, and reads its `results.csv`.
    #[track_caller]
    pub fn results_of(&self, analysis: impl AsRef<Path>, flags: &[&str]) -> Results {
        let analysis = analysis.as_ref();
        self.oddsmith(&[&["run", analysis.to_str().unwrap(), "--no-charts"], flags].concat()).succeeded();
        Results::parse(&self.read(&format!("output/{}/results.csv", analysis.file_stem().unwrap().display())))
    }
}

/// How a run of the binary ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: Command) -> Self {
        let output = assert_cmd::Command::from_std(command).timeout(PATIENCE).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        // Whether a log is told how long is left depends on how busy the machine is.
        let stderr = text(output.stderr).split_inclusive('\n').filter(|line| !line.contains("% done, ")).collect();
        Self { status: output.status.code(), stdout: text(output.stdout), stderr }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        self.with_status(0)
    }

    #[track_caller]
    pub fn refused(self) -> Self {
        self.with_status(2)
    }

    /// Asserts that `text` is on standard output or standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "no {text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that `text` is on neither.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.mentions(text), "{text:?} in:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

/// The rows of a `results.csv`.
#[derive(Debug)]
pub struct Results {
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    /// The label on each axis, the measure, and the outcome if there is one, without protective apostrophes.
    pub key: Vec<String>,
    pub value: Option<f64>,
    pub is_exact: bool,
    pub estimate: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub trials: Option<u64>,
}

impl Results {
    pub fn parse(text: &str) -> Self {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let first_figure = reader.headers().unwrap().iter().position(|header| header == "value").unwrap();
        let row = |record: csv::StringRecord| {
            let labels = record.iter().take(first_figure).filter(|label| !label.is_empty());
            let figure = |offset: usize| Some(&record[first_figure + offset]).filter(|field| !field.is_empty());
            let number = |offset| figure(offset).map(|field| field.parse().unwrap());
            Row {
                key: labels.map(|label| label.strip_prefix('\'').unwrap_or(label).to_owned()).collect(),
                value: number(0),
                is_exact: figure(1) == Some("exact"),
                estimate: number(2),
                low: number(3),
                high: number(4),
                trials: figure(5).map(|field| field.parse().unwrap()),
            }
        };
        Self { rows: reader.records().map(Result::unwrap).map(row).collect() }
    }

    /// The row with this [`Row::key`], if there is one.
    pub fn find(&self, key: &[&str]) -> Option<&Row> {
        self.rows.iter().find(|row| row.key == key)
    }

    #[track_caller]
    pub fn row(&self, key: &[&str]) -> &Row {
        self.find(key).unwrap_or_else(|| panic!("no row {key:?} in {:#?}", self.rows))
    }

    #[track_caller]
    pub fn value(&self, key: &[&str]) -> f64 {
        self.row(key).value.unwrap_or_else(|| panic!("{key:?} is empty"))
    }

    /// Asserts that each engine that ran agrees with `expected`.
    #[track_caller]
    pub fn assert(&self, key: &[&str], expected: f64) {
        let row = self.row(key);
        assert!(row.agrees_with(expected, 0.0), "expected {expected}: {row:?}");
    }
}

impl Row {
    /// Whether an exact figure matches to nine digits, and an estimate lies within five standard errors.
    /// `error` is the standard error of `expected` itself.
    pub fn agrees_with(&self, expected: f64, error: f64) -> bool {
        let Some(value) = self.value else { return false };
        let digits = if expected == 0.0 { 1e-12 } else { 1e-9 * expected.abs() };
        let exact_agrees = !self.is_exact || (value - expected).abs() <= digits + 5.0 * error;
        let estimate_agrees = match (self.estimate, self.low, self.high) {
            (Some(estimate), Some(low), Some(high)) => {
                (estimate - expected).abs() <= digits + 5.0 * ((high - low) / 3.92).hypot(error)
            }
            _ => self.is_exact,
        };
        exact_agrees && estimate_agrees
    }
}
