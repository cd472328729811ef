//! The commands and their flags. The comments here are the text of `--help`.

use std::{
    env,
    num::NonZero,
    path::{Path, PathBuf},
};

use clap::{
    Args, Parser, Subcommand, ValueEnum, ValueHint,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use crate::{Engines, limits, presentation::Show, project::ANALYSES_FOLDER, report::Charts, scenario, syntax};

/// Monte Carlo and exact odds for tabletop rules, from a TOML file to tables and charts
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = GETTING_STARTED)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to work on [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = threads, display_order = 100)]
    pub threads: Option<NonZero<usize>>,
}

impl Arguments {
    /// Reads the command line, or ends the process with help or a complaint.
    ///
    /// An expression such as `-2d6` is given a space in front, so that it is not taken for flags. clap's own setting for
    /// this would take every flag after the first expression for another expression.
    pub fn read() -> Self {
        let mut words: Vec<_> = env::args_os().collect();
        for word in words.iter_mut().skip_while(|word| *word != "roll") {
            let signed = word.to_str().filter(|text| text.starts_with('-') && !text.starts_with("--") && *text != "-h");
            if let Some(expression) = signed {
                *word = format!(" {expression}").into();
            }
        }
        Self::parse_from(words)
    }
}

const GETTING_STARTED: &str = "\
To start:
  oddsmith roll 4d6dl1     the odds of one roll
  oddsmith new my-duel --kind duel
  oddsmith run             tables and charts in output/";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Work out analyses, and save their tables and charts
    Run(Job),
    /// Give the odds of dice expressions, with no file
    Roll(Rolls),
    /// Write an analysis to start from
    New(New),
    /// Run analyses again whenever they, their rules or their tables are saved
    Watch(Job),
    /// Tell the story of one trial, die by die, and on request the rules in force
    Explain(Explain),
    /// Say which figures and files `run` would change, and write nothing
    Check(Check),
    /// List the built-in rules, or print one to save and edit
    Rules {
        /// The rules to print
        name: Option<String>,
    },
    /// Print a script that lets your shell complete these commands
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the JSON Schema that lets an editor complete and check analyses
    Schema {
        /// Save it as this .json file instead
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
        out: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub struct Rolls {
    /// Such as 4d6dl1 or "2d6 + 1 >= 7"; several are compared. Then any names, "r=(n)d6", and axes, n=1..10 or n=2,4,8
    #[arg(value_name = "EXPRESSION", required = true)]
    pub expressions: Vec<String>,
    /// Give each roll one line, and chart means rather than outcomes
    #[arg(long, conflicts_with_all = ["csv", "show"])]
    pub summary: bool,
    /// Print every outcome as CSV instead
    #[arg(long)]
    pub csv: bool,
    /// Also draw a chart, as a .png or .svg file
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
    /// The chance to compare and to chart [default: at-least to compare, exactly to chart]
    #[arg(long, value_parser = show(), ignore_case = true)]
    pub show: Option<Show>,
    #[command(flatten)]
    pub settings: SettingFlags,
}

/// Reads one of some words, in any case, as what stands beside it.
fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(PossibleValue, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.clone().map(|(word, _)| word))
        .map(move |typed| choices.iter().find(|(word, _)| word.matches(&typed, true)).expect("clap has checked it").1)
}

fn show() -> impl TypedValueParser<Value = Show> {
    one_of([
        (PossibleValue::new("exactly"), Show::Exactly),
        (PossibleValue::new("at-least").aliases(["at least", "at_least"]), Show::AtLeast),
        (PossibleValue::new("at-most").aliases(["at most", "at_most"]), Show::AtMost),
    ])
}

fn engines() -> impl TypedValueParser<Value = Engines> {
    one_of([
        (PossibleValue::new("both").help("Simulate, and also solve exactly where that is cheap"), Engines::Both),
        (PossibleValue::new("simulate").help("Only simulate"), Engines::Simulate),
        (PossibleValue::new("exact").help("Only solve exactly"), Engines::Exact),
    ])
}

#[derive(Debug, Args)]
pub struct New {
    /// A name, for analyses/NAME.toml, or a path
    #[arg(default_value = "my-analysis")]
    pub name: PathBuf,
    /// What to start from [default: the one called NAME, or else hit-chance]
    #[arg(long, value_enum, ignore_case = true)]
    pub kind: Option<Starter>,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Starter {
    /// The chance to hit each armour, with and without a house rule
    #[default]
    HitChance,
    /// Who wins a fight, and how long it takes
    Duel,
    /// A roll on a table of your own
    #[value(alias = "table-roll")]
    Table,
}

#[derive(Debug, Args)]
pub struct Explain {
    /// An analysis
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: PathBuf,
    /// A case to take, as AXIS=LABEL or just LABEL; repeat it for other axes [default: each axis's first]
    #[arg(long, alias = "case", value_name = "CASE", allow_hyphen_values = true)]
    pub cell: Vec<String>,
    #[command(flatten)]
    pub controls: ControlFlags,
    /// Any whole number; another seed tells another story
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// After the story, list the rules in force, each with the file and line that it came from
    #[arg(long)]
    pub rules: bool,
}

#[derive(Debug, Args)]
pub struct Check {
    #[command(flatten)]
    pub job: Job,
    /// Print Markdown, for a pull request
    #[arg(long)]
    pub markdown: bool,
}

/// Some analyses, how to work them out and where their output belongs.
#[derive(Debug, Args)]
pub struct Job {
    /// Analyses, or folders of them
    #[arg(value_name = "PATH", default_value = ANALYSES_FOLDER)]
    pub paths: Vec<PathBuf>,
    /// The folder for output; each analysis has a folder within it
    #[arg(long, value_name = "DIR", default_value = OUTPUT_FOLDER, value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    #[command(flatten)]
    pub controls: ControlFlags,
    #[command(flatten)]
    pub settings: SettingFlags,
    /// Leave out the pictures
    #[arg(long)]
    no_charts: bool,
}

const OUTPUT_FOLDER: &str = "output";

impl Job {
    /// Whether a bare `oddsmith run` would do the same.
    pub fn is_default(&self) -> bool {
        let has_settings = self.no_charts || !self.controls.set.is_empty() || self.settings != SettingFlags::default();
        self.paths == [Path::new(ANALYSES_FOLDER)] && self.out == Path::new(OUTPUT_FOLDER) && !has_settings
    }

    pub fn charts(&self) -> Charts {
        if self.no_charts { Charts::Skip } else { Charts::Draw }
    }
}

#[derive(Debug, Args)]
pub struct ControlFlags {
    /// Give one of the analysis's [controls] another value; repeat it for others
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub set: Vec<(String, String)>,
}

/// The flags that override an analysis's settings of the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Args)]
pub struct SettingFlags {
    /// Trials for each cell, such as 50000 or 1e8 [default: 1,000,000]
    #[arg(long, value_name = "N", value_parser = trials, allow_negative_numbers = true)]
    trials: Option<u64>,
    /// Instead of --trials: simulate until every chance is known to within this, such as 0.001 or 0.1%
    #[arg(long, value_name = "P", value_parser = precision, conflicts_with = "trials", allow_negative_numbers = true)]
    precision: Option<f64>,
    /// Any whole number; another seed rolls other dice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Which engines answer [default: both]
    #[arg(long, value_parser = engines(), ignore_case = true)]
    engine: Option<Engines>,
}

impl From<SettingFlags> for scenario::Settings {
    fn from(SettingFlags { trials, precision, seed, engine }: SettingFlags) -> Self {
        Self { trials, precision, seed, engine }
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, value)| !name.trim().is_empty() && !value.trim().is_empty());
    parts.map(|(name, value)| (name.into(), value.into())).ok_or("write a name, `=` and a value, such as level=5")
}

fn trials(text: &str) -> Result<u64, String> {
    let number = syntax::count(text).filter(|number| (1..=limits::TRIALS).contains(number));
    number.ok_or_else(|| format!("write a whole number from 1 to the limit of {:e}, such as 50000", limits::TRIALS))
}

fn precision(text: &str) -> Result<f64, &'static str> {
    syntax::share(text).ok_or("write a share between 0 and 1, such as 0.001")
}

fn threads(text: &str) -> Result<NonZero<usize>, String> {
    let number = text.parse::<NonZero<usize>>().ok().filter(|number| number.get() <= limits::THREADS);
    number.ok_or_else(|| format!("write a whole number from 1 to the limit of {}", limits::THREADS))
}
