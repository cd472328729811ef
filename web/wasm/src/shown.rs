//! Reports and rolls, as records.

use oddsmith::{
    Engine, Findings, Roll, Scenario,
    internals::{
        presentation,
        report::{self, Csv, Drawing, Parts, TextTable, escape, roll::Section},
    },
};

use crate::records::{Axis, Chart, Control, ControlKind, Picture, Report, RollReport, RollSection, Show, Table, Theme};

pub fn report(Parts { report, page, axis_titles }: Parts, findings: &Findings, controls: Vec<Control>) -> Report {
    let saved = |name: &str, ending: &str| {
        let file = report.files.iter().find(|file| file.name == format!("{name}.{ending}"))?;
        Some(text(&file.bytes))
    };
    let tables = page.tables.iter().map(|shown| Table {
        is_comparison: shown.is_comparison,
        ..table(&shown.table, &|ending| saved(&shown.table.name, ending))
    });
    let axes = findings.results.outline.axes.iter().zip(&axis_titles);
    Report {
        title: plain(&page.title),
        paragraphs: all_plain(&page.paragraphs),
        source: page.source.as_deref().map(plain),
        is_rough: false,
        is_exact: findings.results.cells.iter().flatten().all(|answer| answer.engine == Engine::Exact),
        failures: all_plain(&report.failures),
        tables: tables.collect(),
        charts: page.charts.into_iter().map(chart).collect(),
        play: page.play,
        notes: all_plain(&findings.notes),
        axes: axes
            .map(|(axis, title)| Axis { name: axis.name.clone(), title: plain(title), labels: axis.labels.clone() })
            .collect(),
        controls,
    }
}

pub fn rolls(rolls: &[Roll], show: Option<Show>, theme: Theme) -> RollReport {
    let or_by_default = |usual: Show| Some(show.unwrap_or(usual).into());
    let section = |Section { heading, sentences, tables }| RollSection {
        heading: plain(&heading),
        sentences: sentences.lines().map(String::from).collect(),
        tables: tables.iter().map(|listing| table(&listing.table, &|_| None)).collect(),
    };
    RollReport {
        has_outcomes: rolls.iter().any(|roll| roll.answer("mean").is_some()),
        sections: report::roll::sections(rolls, or_by_default(Show::AtLeast)).into_iter().map(section).collect(),
        chart: report::roll::chart(rolls, or_by_default(Show::Exactly), theme.into()).ok().map(chart),
        csv: text(&report::roll::csv(rolls)),
    }
}

pub fn controls(scenario: &Scenario) -> Vec<Control> {
    let control = |oddsmith::Control { name, label, value, default, kind }| {
        let kind = match kind {
            oddsmith::ControlKind::Number { min, max, step } => ControlKind::Number { min, max, step },
            oddsmith::ControlKind::Choice { options } => ControlKind::Choice { options },
            oddsmith::ControlKind::YesNo => ControlKind::YesNo,
        };
        Control { name, label, value, default, kind }
    };
    scenario.controls().into_iter().map(control).collect()
}

/// `saved` gives the whole table in a format, if it has such a file.
fn table(table: &TextTable, saved: &dyn Fn(&str) -> Option<String>) -> Table {
    let as_shown = || {
        let mut csv = Csv::for_people(&table.header);
        table.rows.iter().for_each(|row| csv.row(row, [""; 0]));
        text(&csv.into_bytes())
    };
    Table {
        name: table.name.clone(),
        title: plain(&table.title),
        header: all_plain(&table.header),
        label_columns: table.label_columns,
        rows: table.rows.iter().map(|row| all_plain(row)).collect(),
        notes: all_plain(&table.notes),
        is_comparison: false,
        markdown: saved("md").unwrap_or_else(|| table.markdown()),
        html: saved("html").unwrap_or_else(|| table.html()),
        bbcode: saved("bbcode").unwrap_or_else(|| table.bbcode()),
        csv: saved("csv").unwrap_or_else(as_shown),
    }
}

fn chart(drawing: Drawing) -> Chart {
    let picture = |svg, [width, height]: [u32; 2]| Picture { svg, width, height };
    let wide = picture(drawing.svg, drawing.size);
    let narrow = drawing.narrow.map_or_else(|| wide.clone(), |narrow| picture(narrow.svg, narrow.size));
    Chart { name: drawing.name, alt: plain(&drawing.alt), wide, narrow }
}

fn plain(text: &str) -> String {
    escape::plain(text).into()
}

fn all_plain(texts: &[String]) -> Vec<String> {
    texts.iter().map(|text| plain(text)).collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

impl From<Theme> for presentation::Theme {
    fn from(theme: Theme) -> Self {
        match theme {
            Theme::Light => Self::Light,
            Theme::Dark => Self::Dark,
            Theme::Print => Self::Print,
        }
    }
}

impl From<Show> for presentation::Show {
    fn from(show: Show) -> Self {
        match show {
            Show::Exactly => Self::Exactly,
            Show::AtLeast => Self::AtLeast,
            Show::AtMost => Self::AtMost,
        }
    }
}
