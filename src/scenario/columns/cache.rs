//! Tables as the rules of each cell read them. Cells that have the same rules share one reading.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{
    faults::Faults,
    fills::{Fills, fills},
    plan::{Rules, says_how_to_read},
    reader::Unread,
    rule::{ColumnRule, Holds},
    text::{has_digit, is_nothing},
};
use crate::{
    scenario::{Attribute, Content, Named, Table, table::Filling},
    syntax::Word,
};

/// How the expressions of all cells use the table of one name.
#[derive(Debug, Default)]
pub struct TableUse {
    /// The columns by which a `from` picks its row: by place, or by name. None if no `from` reads it.
    pub keys: Vec<Result<usize, String>>,
    /// The columns that look-ups name.
    pub looked_up: Vec<String>,
    /// The keys that an axis names under `leave_out`, each after its column.
    pub left_out: Vec<(usize, Word)>,
}

/// A table as look-ups see it, and as `from` does.
type Reading = (Arc<Table>, Option<Arc<Fills>>);

#[derive(Debug, Default)]
pub struct ReadTables {
    uses: FxHashMap<String, TableUse>,
    /// By name, and the addresses of the table and of the rules, which the scenario keeps in place.
    readings: Mutex<FxHashMap<(String, Vec<usize>), Reading>>,
}

impl ReadTables {
    pub fn new(uses: FxHashMap<String, TableUse>) -> Self {
        Self { uses, readings: Mutex::default() }
    }

    /// `entries` and `attributes` are a cell's, in the order of its layers.
    pub fn read<'a>(
        &self,
        name: &'a str,
        table: &'a Arc<Table>,
        entries: &[&'a ColumnRule],
        attributes: [&'a Named<'a, Attribute<'a>>; 2],
    ) -> Reading {
        let used = self.uses.get(name);
        let (keys, looked_up) = used.map_or((&[][..], &[][..]), |used| (&used.keys, &used.looked_up));
        // Built-in tables are written for the rules.
        let entries = if table.span().source().is_builtin() { &[] } else { entries };
        if keys.is_empty() && entries.is_empty() {
            return (table.clone(), None);
        }
        let attributes = || attributes.into_iter().rev().flatten();
        let addresses = (entries.iter().map(|&entry| std::ptr::from_ref(entry).addr()))
            .chain(attributes().map(|(_, attribute)| std::ptr::from_ref(attribute.name).addr()));
        let key = (name.to_owned(), addresses.chain([Arc::as_ptr(table).addr()]).collect());
        let read = || {
            let entries = entries.iter().rev().copied().collect();
            let rules = Rules::new(name, table, entries, attributes().map(|(&name, it)| (name, it)).collect());
            let named = |name: &String| table.column_named(name).ok();
            let places = keys.iter().filter_map(|key| key.as_ref().map_or_else(named, |&place| Some(place)));
            let places: Vec<_> = places.filter(|&place| place < table.headers().len()).collect();
            let left_out = used.map_or(&[][..], |used| &used.left_out);
            let fills = (!keys.is_empty())
                .then(|| fills(&rules, &places, &Vec::from_iter(looked_up.iter().filter_map(named)), left_out));
            (for_look_ups(&rules).map_or_else(|| table.clone(), Arc::new), fills.map(Arc::new))
        };
        self.readings.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(read).clone()
    }
}

/// The table with each cell replaced by its one value, if `[columns]` says how to read any of its columns.
fn for_look_ups(rules: &Rules) -> Option<Table> {
    let (table, said, faults) = (rules.table, rules.said(), Faults { table: rules.table });
    let reader = |column: usize| {
        let (kind, told) = rules.kind(column, &said[column]);
        let reader = rules.reader(column, &said[column], kind);
        let is_read = said[column].iter().any(|entry| says_how_to_read(&entry.keys)) && reader.holds() != Holds::List;
        is_read.then_some((reader, told))
    };
    let readers: Vec<_> = (0..said.len()).map(reader).collect();
    let filling = |row, column: usize| {
        let (Some((reader, told)), text) = (&readers[column], table.text(row, column)) else { return Filling::Kept };
        let stand_in = reader.setting(|keys| keys.empty.as_ref()).filter(|_| is_nothing(text));
        match (stand_in, reader.read(&reader.text_of(text).unwrap_or_default()).as_deref()) {
            (Some(empty), _) => Filling::Value(empty.0.clone()),
            _ if matches!(table.entry(row, column).content, Content::Dice(_)) => Filling::Kept,
            (_, Ok([(None, value)])) => Filling::Value(value.clone()),
            (_, Err(why @ Unread::Either { .. })) if has_digit(text) => {
                Filling::Refused(faults.unread(row, [column; 2], *told, why))
            }
            _ => Filling::Kept,
        }
    };
    let column = |column| (column, (0..table.row_count()).map(|row| (column, filling(row, column))).collect());
    readers.iter().any(Option::is_some).then(|| table.refilled((0..said.len()).map(column).collect()))
}
