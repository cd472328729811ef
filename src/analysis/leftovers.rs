//! What `from` found in the user's tables and no cell made use of, and what it did not find.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use indexmap::{IndexMap, IndexSet};

use crate::{
    compile::Usage,
    scenario::{Cell, Fills},
    syntax::Word,
};

/// The tables that one cell's combatants come from, each with the rows that they may have, and those of
/// [`Fills::absent`] whose default was needed.
pub(super) type Drawn = Vec<(String, Arc<Fills>, Vec<usize>, Vec<[String; 2]>)>;

pub(super) fn drawn(cell: &Cell, usage: &Usage) -> Drawn {
    // The headings of a built-in table are not the user's to mend.
    let own = cell.fills.iter().filter(|(_, fills)| !fills.table.span().source().is_builtin());
    let rows = |name: &str| usage.rows.get(name).into_iter().flatten().copied().collect();
    let absent = |name: &str, fills: &Fills| {
        let is_needed = |[attribute, _]: &&[String; 2]| usage.defaults.contains(&[name.to_owned(), attribute.clone()]);
        fills.absent.iter().filter(is_needed).cloned().collect()
    };
    own.map(|(&name, fills)| (name.into(), fills.clone(), rows(name), absent(name, fills))).collect()
}

#[derive(Debug, Default)]
pub(super) struct Leftovers {
    pub columns: Vec<String>,
    /// Each with the number of rows that have it, the commonest first.
    pub abilities: Vec<(Word, usize)>,
    /// By heading, the rows whose empty cell leaves a default.
    pub empty_cells: IndexMap<String, IndexSet<String>>,
    /// As [`Fills::absent`].
    pub absent: IndexSet<[String; 2]>,
}

/// By the name of the table.
pub(super) fn leftovers(cells: &[Drawn]) -> BTreeMap<String, Leftovers> {
    // Cases may put different tables under one name. Of each, what any cell uses is used.
    let (mut columns, mut rows) = (IndexMap::<_, Vec<&String>>::new(), IndexMap::<_, Vec<&Word>>::new());
    let mut all = BTreeMap::<String, Leftovers>::new();
    for (name, fills, drawn, absent) in cells.iter().flatten() {
        let own = all.entry(name.clone()).or_default();
        own.absent.extend(absent.iter().cloned());
        for [heading, row] in drawn.iter().flat_map(|&row| &fills.empty_cells[row]) {
            own.empty_cells.entry(heading.clone()).or_default().insert(row.clone());
        }
        let table = (name, fills.table.span());
        keep_common(
            columns.entry(table).or_insert_with(|| Vec::from_iter(&fills.unused_columns)),
            &fills.unused_columns,
        );
        for (row, unused) in drawn.iter().map(|&row| (row, &fills.unused_abilities[row])) {
            keep_common(rows.entry((table, row)).or_insert_with(|| Vec::from_iter(unused)), unused);
        }
    }
    for ((name, _), unused) in columns {
        let columns = &mut all.entry(name.clone()).or_default().columns;
        columns.extend(unused.into_iter().filter(|column| !columns.contains(column)).cloned().collect::<Vec<_>>());
    }
    let mut counts = IndexMap::<_, usize>::new();
    for (((name, _), _), unused) in rows {
        unused.into_iter().for_each(|ability| *counts.entry((name, ability)).or_default() += 1);
    }
    counts.sort_by_cached_key(|_, &count| Reverse(count));
    for ((name, ability), count) in counts {
        all.entry(name.clone()).or_default().abilities.push((ability.clone(), count));
    }
    all
}

fn keep_common<T: PartialEq>(so_far: &mut Vec<&T>, these: &[T]) {
    if !so_far.iter().copied().eq(these) {
        so_far.retain(|item| these.contains(item));
    }
}
