//! A table in each format that people read.

use comfy_table::{CellAlignment, ColumnConstraint, ContentLineStyle, LineStyle, TableStyle, Width};
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::TextTable;
use crate::report::{around, escape, number};

/// In text that is lined up with spaces, a longer label does not widen its column.
const WIDEST_LABEL: u16 = 50;

impl TextTable {
    /// Its top left corner, with a note of where the rest is; `None` if that would be all of it.
    pub fn cut_to(&self, rows: usize, columns: usize) -> Option<Self> {
        let width = self.label_columns + columns;
        let cuts = [(rows, self.rows.len(), "rows"), (columns, self.header.len() - self.label_columns, "columns")];
        let cuts = cuts.into_iter().filter(|(kept, count, _)| kept < count);
        let cuts: Vec<_> =
            cuts.map(|(kept, count, what)| format!("{kept} of {} {what}", number::grouped(count))).collect();
        let cut = |row: &Vec<String>| row.iter().take(width).cloned().collect();
        let note = format!("These are {}; {}.csv has them all.", cuts.join(" and "), self.name);
        (!cuts.is_empty()).then(|| Self {
            name: self.name.clone(),
            title: self.title.clone(),
            header: cut(&self.header),
            label_columns: self.label_columns,
            rows: self.rows.iter().take(rows).map(cut).collect(),
            notes: [note].into_iter().chain(self.notes.iter().cloned()).collect(),
        })
    }

    pub fn terminal(&self) -> String {
        const ROWS: usize = 50;
        const COLUMNS: usize = 14;
        const STYLE: TableStyle = TableStyle::new()
            .header_lines(ContentLineStyle::none())
            .header_separator(LineStyle::none().fill('─'))
            .content_lines(ContentLineStyle::none());
        let cut = self.cut_to(ROWS, COLUMNS);
        let shown = cut.as_ref().unwrap_or(self);
        let plain = |row: &[String]| row.iter().map(|text| escape::plain(text).into_owned()).collect::<Vec<_>>();
        let mut table = comfy_table::Table::new();
        table.load_style(STYLE).set_header(plain(&shown.header)).add_rows(shown.rows.iter().map(|row| plain(row)));
        for (place, column) in table.column_iter_mut().enumerate() {
            match place < shown.label_columns {
                true => _ = column.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(WIDEST_LABEL))),
                false => column.set_cell_alignment(CellAlignment::Right),
            }
        }
        let lines = if shown.rows.is_empty() { String::new() } else { table.trim_fmt() };
        let notes = plain(&shown.notes).join("\n");
        let parts = [&escape::plain(&shown.title)[..], &lines, &notes];
        parts.iter().filter(|part| !part.is_empty()).map(|part| format!("{part}\n")).collect()
    }

    pub fn markdown(&self) -> String {
        let line = |row: &[String]| {
            row.iter().map(|text| format!("| {} ", escape::markdown(text))).collect::<String>() + "|\n"
        };
        let rule = "|:--".repeat(self.label_columns) + &"|--:".repeat(self.header.len() - self.label_columns) + "|\n";
        let rows: String = self.rows.iter().map(|row| line(row)).collect();
        let title = around("**", &escape::markdown(self.title.trim()), "**\n\n");
        let notes = around("\n*", &escape::markdown(self.notes.join(" ").trim()), "*\n");
        [title, line(&self.header), rule, rows, notes].concat()
    }

    /// A fragment to paste into a page. Entities stand for all that is not ASCII, so that no encoding need be declared.
    pub fn html(&self) -> String {
        let ascii = |c: char| if c.is_ascii() { c.to_string() } else { format!("&#{};", u32::from(c)) };
        let markup = self.markup().0;
        if markup.is_ascii() { markup } else { markup.chars().map(ascii).collect() }
    }

    pub fn markup(&self) -> Markup {
        let line = |row: &[String], is_header: bool| {
            html! {
                tr { @for (column, text) in row.iter().map(|text| escape::plain(text)).enumerate() {
                    @if column < self.label_columns { th align="left" { (text) } }
                    @else if is_header { th { (text) } }
                    @else { td { (text) } }
                } } "\n"
            }
        };
        let notes = self.notes.join(" ");
        html! {
            table style="text-align:right" { "\n"
                @if !self.title.is_empty() { caption { (escape::plain(&self.title)) } "\n" }
                thead { "\n" (line(&self.header, true)) } "\n"
                tbody { "\n" @for row in &self.rows { (line(row, false)) } } "\n"
            } "\n"
            @if !notes.is_empty() { p { small { (escape::plain(&notes)) } } "\n" }
        }
    }

    /// Lined up in a `[code]` block, since many forums have no tags for tables.
    pub fn bbcode(&self) -> String {
        let rows: Vec<_> = [&self.header].into_iter().chain(&self.rows).collect();
        let widths: Vec<_> = widths(&rows).map(|width| width.min(WIDEST_LABEL.into())).collect();
        let line = |row: &Vec<String>| escape::bbcode(&padded(row, &widths, self.label_columns)) + "\n";
        let (header, rule) = (line(&self.header), line(&widths.iter().map(|&width| "-".repeat(width)).collect()));
        let rows: String = self.rows.iter().map(line).collect();
        let title = around("[b]", &escape::bbcode(&self.title), "[/b]\n");
        let notes = around("[i]", &escape::bbcode(&self.notes.join(" ")), "[/i]\n");
        format!("{title}[code]\n{header}{rule}{rows}[/code]\n{notes}")
    }
}

/// The width of each column's widest field.
pub fn widths(rows: &[impl AsRef<[String]>]) -> impl Iterator<Item = usize> {
    let width = |column: usize| rows.iter().map(|row| escape::plain(&row.as_ref()[column]).width()).max().unwrap_or(0);
    (0..rows[0].as_ref().len()).map(width)
}

/// A row whose fields fill their `widths`: the first `labels` from the left, and the others from the right.
pub fn padded(row: &[String], widths: &[usize], labels: usize) -> String {
    let fields = row.iter().map(|text| escape::plain(text)).zip(widths).enumerate().map(|(column, (text, width))| {
        let padding = " ".repeat(width.saturating_sub(text.width()));
        if column < labels { format!("{text}{padding}") } else { padding + &text }
    });
    fields.collect::<Vec<_>>().join("  ")
}
