//! Figures to bytes: CSV, tables, charts and pages. Nothing here touches a file.

mod agreement;
mod chart;
mod csv_file;
pub mod escape;
mod expectation;
mod grid;
mod notation;
pub mod number;
mod page;
mod results_csv;
mod table;
mod words;

pub use csv_file::Csv;
use page::Tabled;
pub use page::{attachments, gallery, is_gallery};
use rayon::prelude::*;
pub use results_csv::{RESULTS_FILE, SavedResults, SavedRow, outcome_text, read_results, write_results};

use crate::{
    derived::Figures,
    diagnostic::Result,
    presentation::{ChartPlan, Plan, Show, TablePlan},
    results::Results,
};

/// The name of the gallery in the output folder, and of each analysis's own page in its folder.
pub const PAGE_FILE: &str = "index.html";

/// What an analysis says about itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct About<'a> {
    /// Its file's name without `.toml`.
    pub stem: &'a str,
    pub title: Option<&'a str>,
    pub description: Option<&'a str>,
    pub source: Option<&'a str>,
    /// Its whole text, and then the files that it needs.
    pub attachments: &'a [attachments::Attachment],
}

/// Whether charts are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charts {
    Draw,
    Skip,
}

/// The formats that a chart comes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    Png,
    Svg,
}

/// Everything that a run shows and saves for one analysis.
#[derive(Clone, Debug)]
pub struct Report {
    pub files: Vec<File>,
    /// The tables, the cells that differ from a published table and a count of expectations met, as plain lines.
    pub terminal: String,
    /// A plain line for each figure that broke an expectation.
    pub failures: Vec<String>,
}

/// One file of an analysis's output folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Safe on every system, with no folder in it, and unlike the other names even where case is ignored.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    fn new(stem: &str, ending: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: format!("{stem}.{ending}"), bytes: bytes.into() }
    }
}

/// Makes every file of an analysis. It fails only where a key names an outcome that the results do not have.
pub fn render(figures: &Figures, about: &About, charts: Charts) -> Result<Report> {
    let (results, plan) = (figures.results, figures.plan);
    let charts = if charts == Charts::Draw { &plan.charts[..] } else { &[] };
    let (drawn, (tabled, all_figures)) = rayon::join(
        || each_with_files(charts, |chart| chart_files(figures, chart, about)),
        || {
            rayon::join(
                || each_with_files(&plan.tables, |table| table_files(figures, table)),
                || write_results(results),
            )
        },
    );
    let ((tables, table_files), (drawings, chart_files)) = (tabled?, drawn?);
    let broken = plan.expectations.iter().map(|it| expectation::failures(figures, it)).collect::<Result<Vec<_>>>()?;
    let shown = tables.iter().flat_map(|tabled| [&tabled.table].into_iter().chain(&tabled.differences));
    let mut blocks: Vec<_> = shown.map(table::Table::terminal).collect();
    if !broken.is_empty() {
        let met = broken.iter().filter(|lines| lines.is_empty()).count();
        blocks.push(format!("Expectations met: {met} of {}\n", broken.len()));
    }
    let failures = broken.concat();
    let page = page::page(about, &drawings, &tables, &failures).into_bytes();
    let mut files = vec![File { name: RESULTS_FILE.into(), bytes: all_figures }];
    files.extend(table_files.into_iter().chain(chart_files).chain([File { name: PAGE_FILE.into(), bytes: page }]));
    Ok(Report { files, terminal: blocks.join("\n"), failures })
}

/// Makes things in parallel. The fault reported is the first in order, whichever thread meets one first.
fn each_with_files<P: Sync, T: Send>(
    plans: &[P],
    make: impl Fn(&P) -> Result<(T, Vec<File>)> + Sync + Send,
) -> Result<(Vec<T>, Vec<File>)> {
    let made: Vec<_> = plans.par_iter().map(make).collect();
    let (things, files): (Vec<_>, Vec<_>) = made.into_iter().collect::<Result<_>>()?;
    Ok((things, files.into_iter().flatten().collect()))
}

fn table_files(figures: &Figures, plan: &TablePlan) -> Result<(Tabled, Vec<File>)> {
    let (table, mut files) = table::tabulate(figures, plan)?;
    let compared = plan.published.as_ref().map(|published| table::compare_with_published(figures, plan, published));
    let (differences, file) = compared.transpose()?.unzip();
    files.extend(file);
    Ok((Tabled { table, differences }, files))
}

fn chart_files(figures: &Figures, plan: &ChartPlan, about: &About) -> Result<(chart::Drawing, Vec<File>)> {
    let drawing = chart::draw(figures, plan, about)?;
    let files = vec![File::new(&plan.name, "png", drawing.png()), File::new(&plan.name, "svg", drawing.svg.clone())];
    Ok((drawing, files))
}

/// A fitting chart of the first measure, for results that come from no analysis file.
pub fn quick_chart(results: &Results, title: &str, show: Show, picture: Picture) -> Vec<u8> {
    let plan = Plan::fitting(&results.outline);
    let mut chart = plan.charts[0].clone();
    chart.view.show = chart.view.show.map(|_| show);
    // The title names what was rolled.
    chart.wording.subtitle = Some(String::new());
    let about = About { title: Some(title), ..About::default() };
    let drawing =
        chart::draw(&Figures::new(results, &plan, &|_, _, _| None), &chart, &about).expect("no outcome is named");
    match picture {
        Picture::Png => drawing.png(),
        Picture::Svg => drawing.svg.into_bytes(),
    }
}
