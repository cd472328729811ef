//! Planning tables: those asked for, and fitting ones where none is.

use super::{
    Dimension, OutputKeys, Printed, TablePlan, View,
    file_names::{DIFFERENCES, FileNames},
    keys::TableKeys,
    lookup::PlanBuilder,
};
use crate::{diagnostic::Result, document::At};

/// As many columns of figures as are comfortable to read.
const FITTING_COLUMNS: usize = 12;

/// The names of an analysis's other files.
const RESERVED: [&str; 6] =
    ["results", "results.derived", "results.left-out", "results.policy", "results.set", "index"];

impl PlanBuilder<'_> {
    pub fn tables(&self, keys: &OutputKeys, printed: &[Option<Printed>]) -> Result<Vec<TablePlan>> {
        let mut names = FileNames::without(&RESERVED);
        let mut tables = Vec::new();
        for (keys, printed) in keys.table.iter().flatten().zip(printed) {
            let mut table = self.table(keys, printed.as_ref())?;
            if let Some(name) = &keys.name {
                table.name = names.claim(name, &name.span, printed.as_ref().and(Some(DIFFERENCES)))?;
            }
            tables.push(table);
        }
        let shows_measures = keys.table.is_none() && !self.is_only_searched();
        let mut unshown = if shows_measures { self.default_groups() } else { Vec::new() };
        let is_shown = |subject: &usize| tables.iter().any(|table| table.view.subjects.contains(subject));
        let places = self.outline.measures.len()..self.plan.subjects.len();
        unshown.extend(places.filter(|subject| !is_shown(subject)).map(|subject| vec![subject]));
        tables.extend(unshown.into_iter().map(|group| self.fitting_table(self.whole_view(group), Default::default())));
        for table in tables.iter_mut().filter(|table| table.name.is_empty()) {
            table.name = names.invent(&self.default_name(&table.view), table.published.as_ref().and(Some(DIFFERENCES)));
        }
        Ok(tables)
    }

    /// Shows the last subject, which nobody asked for: beside the measures of each table that has room for one more,
    /// and failing that, in a table of its own.
    pub fn add_to_tables(&mut self) {
        let (subjects, added) = (&self.plan.subjects, self.plan.subjects.len() - 1);
        let mut is_wanted = !self.plan.tables.is_empty() && !self.is_only_searched();
        for TablePlan { view, rows, columns, published, .. } in &mut self.plan.tables {
            let is_placed = rows.contains(&Dimension::Measure) || *columns == [Dimension::Measure];
            let is_plain = view.show.is_none() && view.baseline.is_none() && published.is_none();
            // `format` would turn from the other figures to the new chance.
            let keeps_format = view.format.is_none() || view.subjects.iter().any(|&it| subjects[it].is_chance());
            let is_of_measures = subjects[view.subjects[0]].is_measure() && subjects[view.subjects[0]].part.is_none();
            if (is_placed || columns.is_empty()) && is_plain && keeps_format && is_of_measures {
                view.subjects.push(added);
                if !is_placed {
                    if rows.is_empty() { rows } else { columns }.push(Dimension::Measure);
                }
                is_wanted &=
                    view.cases.iter().zip(&self.outline.axes).any(|(kept, axis)| kept.len() < axis.labels.len());
            }
        }
        if is_wanted {
            let taken: Vec<_> = self.plan.tables.iter().map(|table| table.name.as_str()).chain(RESERVED).collect();
            let name = FileNames::without(&taken).invent(&self.plan.subjects[added].name, None);
            let table = self.fitting_table(self.whole_view(vec![added]), Default::default());
            self.plan.tables.push(TablePlan { name, ..table });
        }
    }

    /// Each measure alone; but those that would fill only one column each go side by side.
    fn default_groups(&self) -> Vec<Vec<usize>> {
        let is_narrow = self.outline.axes.iter().filter(|axis| axis.labels.len() > 1).count() <= 1;
        let is_single = |&measure: &usize| {
            let subject = &self.plan.subjects[measure];
            is_narrow && !subject.is_distribution() && subject.part.is_none()
        };
        let (together, apart): (Vec<_>, Vec<_>) = (0..self.outline.measures.len()).partition(is_single);
        let apart = apart.chunk_by(|&one, &other| self.plan.are_of_one_measure(one, other)).map(<[_]>::to_vec);
        let groups = [together].into_iter().chain(apart);
        groups.filter(|group| !group.is_empty()).collect()
    }

    pub fn default_name(&self, view: &View) -> String {
        match (&view.subjects[..], self.plan.by_member(&view.subjects)) {
            (_, Some(part)) => part.member.measure.clone(),
            (&[subject], _) => self.plan.subjects[subject].name.clone(),
            _ => "summary".into(),
        }
    }

    fn table(&self, keys: &At<TableKeys>, printed: Option<&Printed>) -> Result<TablePlan> {
        let view = self.view(keys, &keys.choice)?;
        let roles = self.roles(&view, [&keys.rows, &keys.columns])?;
        let mut table = self.fitting_table(view, roles);
        table.title = keys.title.clone();
        table.sort = keys.sort;
        table.intervals = keys.intervals.unwrap_or(table.intervals);
        if let Some((path, printed)) = keys.published.as_ref().zip(printed) {
            self.check_numbers(path, &table.view, "compared with a printed figure")?;
            table.published = Some(self.published(path, printed, &table)?);
        }
        Ok(table)
    }

    /// A nameless table in which each dimension that varies has a place.
    fn fitting_table(&self, view: View, [mut rows, mut columns]: [Vec<Dimension>; 2]) -> TablePlan {
        let size = |dimension: &Dimension| view.kept(*dimension).len();
        let mut free = view.dimensions();
        free.retain(|dimension| size(dimension) != 1 && !rows.contains(dimension) && !columns.contains(dimension));
        // Members go down the side, if the rest fits across.
        let across: usize = free.iter().filter(|&&it| it != Dimension::Measure).map(size).product();
        if self.plan.by_member(&view.subjects).is_some() && rows.is_empty() && across <= FITTING_COLUMNS {
            rows.extend(free.pop_if(|last| *last == Dimension::Measure));
        }
        if free.pop_if(|last| *last == Dimension::Outcome).is_some() {
            let across: usize = free.iter().chain(&columns).map(size).product();
            if rows.is_empty() && (across <= FITTING_COLUMNS || !columns.is_empty()) {
                rows.push(Dimension::Outcome);
                if columns.is_empty() {
                    columns.append(&mut free);
                }
            } else if columns.is_empty() {
                columns.push(Dimension::Outcome);
            } else {
                free.push(Dimension::Outcome);
            }
        } else if columns.is_empty() && free.len() > usize::from(rows.is_empty()) {
            let last_to_fit = free.iter().rposition(|dimension| size(dimension) <= FITTING_COLUMNS);
            let smallest = (0..free.len()).rev().min_by_key(|&place| size(&free[place]));
            columns.extend(last_to_fit.or(smallest).map(|place| free.remove(place)));
        }
        // What was not asked for goes outermost, so that each block reads as the table that was.
        free.append(&mut rows);
        let is_derived = view.baseline.is_some() || !self.plan.subjects[view.subjects[0]].is_measure();
        TablePlan {
            name: String::new(),
            title: None,
            view,
            rows: free,
            columns,
            sort: None,
            intervals: is_derived,
            published: None,
        }
    }
}
