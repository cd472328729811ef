//! What is said of some rolls, as sentences and tables, and how a terminal shows that.

use std::fmt;

use crate::report::table::{self, TextTable};

#[derive(Default)]
pub struct Section {
    pub heading: String,
    /// Each line ends in a line break.
    pub sentences: String,
    pub tables: Vec<Listing>,
}

pub struct Listing {
    pub table: TextTable,
    /// For each row, the length of a bar to draw beside it, as a share of the longest. It may be empty.
    pub(super) bars: Vec<f64>,
}

impl Listing {
    pub(super) fn new(header: Vec<String>, label_columns: usize, rows: Vec<Vec<String>>) -> Self {
        let (name, title, notes) = Default::default();
        Self { table: TextTable { name, title, header, label_columns, rows, notes }, bars: Vec::new() }
    }
}

/// All but the heading.
impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentences = Some(self.sentences.clone()).filter(|text| !text.is_empty());
        let blocks: Vec<_> = sentences.into_iter().chain(self.tables.iter().map(Listing::to_string)).collect();
        f.write_str(&blocks.join("\n"))
    }
}

/// Columns aligned to the right, with no rules between them.
impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const HALF_BLOCKS: f64 = 80.0;
        let rows: Vec<_> = [&self.table.header].into_iter().chain(&self.table.rows).collect();
        let widths: Vec<_> = table::widths(&rows).collect();
        let mut bars = [0.0].iter().chain(&self.bars);
        rows.iter().try_for_each(|row| {
            let halves = bars.next().map_or(0, |share| (share * HALF_BLOCKS).round() as usize);
            // Every console font has these two blocks.
            let bar = "█".repeat(halves / 2) + &"▌".repeat(halves % 2);
            writeln!(f, "  {}", format!("{}  {bar}", table::padded(row, &widths, 0)).trim_end())
        })
    }
}
