//! Everything that is shown and saved for one analysis.

use rayon::prelude::*;

use super::{
    About, File,
    chart::{self, Drawing},
    expectation, left_out,
    page::{Page, ShownTable},
    play,
    results_csv::{write_derived, write_results},
    table::{self, TextTable},
};
use crate::{
    derived::Figures,
    diagnostic::Result,
    presentation::{ChartPlan, TablePlan},
};

/// Whether charts are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Charts {
    Draw,
    Skip,
}

/// Everything that a run shows and saves for one analysis.
#[derive(Clone, Debug)]
pub struct Report {
    /// Its figures, tables, charts and page, as `oddsmith run` saves them.
    pub files: Vec<File>,
    /// The tables, the figures that differ from a published table and a count of expectations met, as plain lines.
    pub terminal: String,
    /// A plain line for each figure that broke an expectation.
    pub failures: Vec<String>,
    /// The names, in the `measure` column of the saved figures, of chances and of differences between them.
    pub chances: Vec<String>,
}

/// Makes every file of an analysis. It fails only where a key names an outcome that the results do not have.
pub fn render(figures: &Figures, about: &About, charts: Charts) -> Result<Report> {
    Ok(render_parts(figures, about, charts, &|_| ())?.report)
}

/// A report, with what a program needs to lay it out for itself.
pub struct Parts {
    pub report: Report,
    pub page: Page,
    /// The words for each axis.
    pub axis_titles: Vec<String>,
}

/// `progress` hears each further share of the tables and charts that is made.
pub fn render_parts(
    figures: &Figures,
    about: &About,
    charts: Charts,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Parts> {
    let plan = figures.plan;
    let charts = if charts == Charts::Draw { &plan.charts[..] } else { &[] };
    let made = || progress(1.0 / (charts.len() + plan.tables.len()) as f64);
    let draw = || each_with_files(charts, |chart| chart_files(figures, chart, about).inspect(|_| made()));
    let tabulate = || each_with_files(&plan.tables, |table| table_files(figures, table).inspect(|_| made()));
    let list = || (write_results(figures.results), write_derived(figures));
    let (drawn, (tabled, (measured, (derived, mut chances)))) = rayon::join(draw, || rayon::join(tabulate, list));
    let ((tables, table_files), (drawings, chart_files)) = (tabled?, drawn?);
    let broken = plan.expectations.iter().map(|it| expectation::failures(figures, it)).collect::<Result<Vec<_>>>()?;
    let mut blocks: Vec<_> = tables.iter().flatten().map(TextTable::terminal).collect();
    let plays = figures.results.plays.as_ref().filter(|plays| plays.cells.iter().any(Option::is_some));
    let (play, play_files) = plays.map(|plays| play::report(plays, &figures.results.outline)).unzip();
    blocks.extend(play.as_ref().map(|lines| lines.join("\n") + "\n"));
    if !broken.is_empty() {
        let met = broken.iter().filter(|lines| lines.is_empty()).count();
        blocks.push(format!("Expectations met: {met} of {}\n", broken.len()));
    }
    let excerpts = tables.iter().flat_map(|pair| pair.iter().zip([false, true]));
    let excerpts = excerpts.map(|(table, is_comparison)| ShownTable::new(table, is_comparison)).collect();
    let page = Page::new(about, drawings, excerpts, play.unwrap_or_default(), broken.concat());
    let files = [measured]
        .into_iter()
        .chain(derived)
        .chain(left_out::file(figures.results))
        .chain(super::changes::file(figures.results))
        .chain(play_files.into_iter().flatten())
        .chain(table_files)
        .chain(chart_files)
        .chain(page.files());
    chances.extend(plan.subjects.iter().filter(|subject| subject.is_chance()).map(|subject| subject.name.clone()));
    let report = Report { files: files.collect(), terminal: blocks.join("\n"), failures: broken.concat(), chances };
    Ok(Parts { report, page, axis_titles: plan.axis_titles.clone() })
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

/// A table, and then its differences from a published one if it has such.
fn table_files(figures: &Figures, plan: &TablePlan) -> Result<(Vec<TextTable>, Vec<File>)> {
    let (table, mut files) = table::tabulate(figures, plan)?;
    let compared = plan.published.as_ref().map(|published| table::compare_with_published(figures, plan, published));
    let (differences, file) = compared.transpose()?.unzip();
    files.extend(file);
    Ok(([table].into_iter().chain(differences).collect(), files))
}

fn chart_files(figures: &Figures, plan: &ChartPlan, about: &About) -> Result<(Drawing, Vec<File>)> {
    let drawing = chart::draw(figures, plan, about)?;
    let files = drawing.files();
    Ok((drawing, files))
}
