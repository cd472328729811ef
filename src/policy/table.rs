//! All the decisions of one choice, wherever it is made, as one table with named columns.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    arrange::Arrange,
    compile::{Label, Legend, Prominence, Rows, needed_columns},
    exact::BestPlay,
    model::{Clue, Model, Site},
    results::{PolicyRow, PolicyTable},
};

/// In a column that has no bearing on a row.
pub const BLANK: i64 = i64::MIN;
/// Options that differ by less than this share are equally good.
const TIE: f64 = 1e-12;

pub struct Table {
    pub columns: Vec<Column>,
    /// Each site's situations are a run of rows.
    pub first_rows: FxHashMap<Site, usize>,
    pub taken: Vec<u32>,
    pub visits: Vec<f64>,
    /// For each row, each option's.
    worths: Vec<f64>,
    pub options: usize,
    /// What to multiply a worth by, so that more is better.
    sign: f64,
}

pub struct Column {
    pub label: Label,
    /// For each row: a number as the label has it, a place among the `words`, or [`BLANK`].
    pub values: Vec<i64>,
    /// Empty for numbers.
    pub words: IndexSet<String>,
}

/// What makes clues at different sites the same column.
#[derive(PartialEq, Eq, Hash)]
enum ColumnKey {
    /// With what its numbers are over (0 for words), and how many at its site have had the name before it.
    Named(String, i64, usize),
    Element(usize, u32),
    Own(Site, usize),
    Site,
}

impl Column {
    pub fn text(&self, value: i64) -> String {
        match value {
            BLANK => String::new(),
            _ if self.words.is_empty() => self.label.as_number(value).to_string(),
            _ => self.words[value as usize].clone(),
        }
    }

    /// If this names a combatant, as `defender` does: a column such as `defender.hp` for each that all of them have.
    fn attributes(&self, columns: &[Self]) -> Vec<Self> {
        let Some(first) = self.words.first().filter(|_| self.varies()) else { return Vec::new() };
        let named = |name: String| columns.iter().find(|column| column.label.name == name);
        let attribute = |sample: &Self| {
            let attribute = sample.label.name.strip_prefix(first.as_str())?.strip_prefix('.')?;
            let sources: Vec<_> =
                self.words.iter().map(|who| named(format!("{who}.{attribute}"))).collect::<Option<_>>()?;
            let mut words = IndexSet::new();
            let value = |(row, &who): (usize, &i64)| {
                let Some(source) = usize::try_from(who).ok().map(|who| sources[who]) else { return BLANK };
                match source.values[row] {
                    value if value == BLANK || source.words.is_empty() => value,
                    value => words.insert_full(source.text(value)).0 as i64,
                }
            };
            let values = self.values.iter().enumerate().map(value).collect();
            let (name, prominence) = (format!("{}.{attribute}", self.label.name), Prominence::Minor);
            Some(Self { label: Label { name, prominence, ..sample.label.clone() }, values, words })
        };
        columns.iter().filter_map(attribute).collect()
    }

    fn varies(&self) -> bool {
        let mut values = self.values.iter().filter(|&&value| value != BLANK);
        values.next().is_some_and(|first| values.any(|value| value != first))
    }
}

impl Table {
    pub fn new(model: &Model, legend: &Legend, best: &BestPlay, choice: usize) -> Self {
        let sites = best.policy.sites.iter_enumerated();
        let sites = Vec::from_iter(sites.filter(|&(site, it)| legend.sites[site].choice == choice && !it.is_empty()));
        let (options, sign) = (legend.choices[choice].1.options.len(), legend.goal.sign());
        let (columns, first_rows, taken, visits, worths) = Default::default();
        let mut table = Self { columns, first_rows, taken, visits, worths, options, sign };
        let (mut columns, rows) = (IndexMap::<_, Column>::new(), sites.iter().map(|(_, it)| it.len()).sum());
        let blank = |label| Column { label, values: vec![BLANK; rows], words: IndexSet::new() };
        for (site, decisions) in sites {
            let (first, mut names) = (table.len(), FxHashMap::<String, usize>::default());
            for (place, &clue) in decisions.clues.iter().enumerate() {
                let label = legend.label(model, site, clue);
                let key = match (label.prominence, clue) {
                    (Prominence::Nameless, Clue::Element { variable, index, .. }) => {
                        ColumnKey::Element(variable.index(), index)
                    }
                    (Prominence::Nameless, _) => ColumnKey::Own(site, place),
                    _ => {
                        let earlier = names.entry(label.name.clone()).and_modify(|count| *count += 1).or_default();
                        ColumnKey::Named(
                            label.name.clone(),
                            if label.wording.is_some() { 0 } else { label.over },
                            *earlier,
                        )
                    }
                };
                let Column { values, words, .. } = columns.entry(key).or_insert_with(|| blank(label.clone()));
                let mut places = FxHashMap::default();
                for (row, entry) in values[first..][..decisions.len()].iter_mut().enumerate() {
                    let value = decisions.values_of(row)[place];
                    *entry = label.wording.as_ref().map_or(value, |wording| {
                        *places.entry(value).or_insert_with(|| words.insert_full(wording.show(value)).0 as i64)
                    });
                }
            }
            let whence = columns.entry(ColumnKey::Site).or_insert_with(|| blank(Label::nameless()));
            whence.values[first..][..decisions.len()].fill(table.first_rows.len() as i64 + 1);
            table.first_rows.insert(site, first);
            table.taken.extend(&decisions.taken);
            table.worths.extend(&decisions.worths);
            table.visits.extend(&best.visits[site]);
        }
        let mut columns = Vec::from_iter(columns.into_values());
        columns.extend(Vec::from_iter(columns.iter().flat_map(|role| role.attributes(&columns))));
        columns.retain(Column::varies);
        Self { columns, ..table }
    }

    pub fn len(&self) -> usize {
        self.taken.len()
    }

    fn worths_of(&self, row: usize) -> &[f64] {
        &self.worths[row * self.options..][..self.options]
    }

    /// How much worse an option is than the one taken; infinite if it might never end.
    pub fn regret(&self, row: usize, option: usize) -> f64 {
        let (best, worth) = (self.worths_of(row)[self.taken[row] as usize], self.worths_of(row)[option]);
        match self.sign * (best - worth) {
            _ if worth.is_nan() && !best.is_nan() => f64::INFINITY,
            loss if loss > TIE * best.abs().max(worth.abs()) => loss,
            // An earlier option that is as good is passed over only where it would go round for ever.
            _ if option < self.taken[row] as usize => f64::INFINITY,
            _ => 0.0,
        }
    }

    /// Whether any option is worse than another.
    pub fn matters(&self, row: usize) -> bool {
        (0..self.options).any(|option| self.regret(row, option) > 0.0)
    }

    /// The rows that matter, in order, under the columns that a player needs. Of too many, the commonest are kept.
    pub fn listed(&self, most_rows: usize) -> PolicyTable {
        let rows = Vec::from_iter((0..self.len()).filter(|&row| self.matters(row)));
        let columns = self.shown_columns(&rows);
        let mut merged = IndexMap::<Vec<i64>, PolicyRow, FxBuildHasher>::default();
        for &row in &rows {
            let (visits, worths) = (self.visits[row], self.worths_of(row));
            let new = || PolicyRow {
                clues: Vec::new(),
                option: self.taken[row] as usize,
                worths: worths.into(),
                visits: 0.0,
            };
            let all = merged.entry(columns.iter().map(|column| column.values[row]).collect()).or_insert_with(new);
            all.visits += visits;
            if visits > 0.0 {
                all.worths
                    .iter_mut()
                    .zip(worths)
                    .for_each(|(mean, worth)| *mean += (worth - *mean) * (visits / all.visits));
            }
        }
        let left_out = merged.len().saturating_sub(most_rows);
        if left_out > 0 {
            merged.sort_by(|_, one, _, other| other.visits.total_cmp(&one.visits));
            merged.truncate(most_rows);
        }
        merged.sort_unstable_keys();
        let mut nameless = 1..;
        let heading = |column: &&Column| match column.label.prominence {
            Prominence::Nameless => format!("circumstance {}", nameless.next().unwrap_or(0)),
            _ => column.label.name.clone(),
        };
        let worded = |(key, row): (Vec<i64>, PolicyRow)| PolicyRow {
            clues: columns.iter().zip(key).map(|(column, value)| column.text(value)).collect(),
            ..row
        };
        PolicyTable {
            columns: columns.iter().map(heading).collect(),
            rows: merged.into_iter().map(worded).collect(),
            left_out,
        }
    }

    /// Those that vary among these rows, apart from any lesser one that the option does not hang on.
    fn shown_columns(&self, rows: &[usize]) -> Vec<&Column> {
        let columns = &self.columns;
        let values = Vec::from_iter(rows.iter().flat_map(|&row| columns.iter().map(move |column| column.values[row])));
        let labels = Vec::from_iter(rows.iter().map(|&row| self.taken[row]));
        let is_constant = |column: &Column| rows.iter().all(|&row| column.values[row] == column.values[rows[0]]);
        let is_spare =
            |&place: &usize| columns[place].label.prominence < Prominence::Major || is_constant(&columns[place]);
        let mut spare = Vec::from_iter((0..columns.len()).rev().filter(is_spare));
        spare.arrange_by_key(|&place| columns[place].label.prominence);
        let needed = needed_columns(Rows { width: columns.len(), values: &values, labels: &labels }, &spare);
        let mut shown = Vec::from_iter(needed.into_iter().map(|place| &columns[place]));
        shown.arrange_by_key(|column| std::cmp::Reverse(column.label.prominence));
        shown
    }
}
