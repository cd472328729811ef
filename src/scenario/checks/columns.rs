//! Entries of `[columns]` that name nothing, and the use that is made of each table.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    expressions::{all_givens, all_parts, unscoped},
    vocabulary::Vocabulary,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    scenario::{Names, Noun, Owner, Scenario, columns::TableUse},
    syntax::{ColumnChoice, ExprKind, Ident, Word},
};

pub(super) fn check(scenario: &Scenario, vocabulary: &Vocabulary) -> Result<()> {
    let entries = || scenario.all_layers().flat_map(|layer| &layer.columns);
    let kinds: Vec<_> = entries().filter(|entry| entry.is_kind()).collect();
    let attributes = || [Owner::Combatant, Owner::Side].into_iter().flat_map(|it| vocabulary.all(Noun::Attribute(it)));
    let tables = || vocabulary.tables.iter().flat_map(|(&name, all)| all.iter().map(move |&table| (name, table)));
    let tables = || tables().filter(|(_, table)| !table.span().source().is_builtin());
    // A rules file may declare kinds for attributes that only some systems have.
    for entry in entries().filter(|entry| !entry.is_kind() || scenario.owns(&entry.name.span)) {
        let Ident { text: name, span } = &entry.name;
        let names_something = entry.is_kind()
            || kinds.iter().any(|kind| kind.is_called(name))
            || tables().any(|(table_name, table)| !entry.columns_in(table_name, table).is_empty());
        if !names_something && scenario.owns(span) {
            let headings = tables().flat_map(|(_, table)| table.headers()).map(Word::as_str);
            let fault = Diagnostic::meaning(span, format!("no table of yours has a column `{name}`"));
            return Err(fault.offer(name, "the columns are", headings));
        }
        for fills in entry.keys.fills.iter().chain(&entry.keys.then_fills).chain(&entry.keys.bonus_fills) {
            let (text, word) = (fills.text(), Word::new(fills.text()));
            if !kinds.iter().any(|kind| kind.is_called(text) || kind.has_heading(text))
                && !attributes().any(|attribute| Word::new(attribute) == word)
            {
                let fault = Diagnostic::meaning(&fills.span, format!("`{text}` is no attribute or kind of column"));
                let kinds = kinds.iter().map(|kind| kind.name.text.as_str());
                return Err(fault.offer(text, "the choices are", kinds.chain(attributes())));
            }
        }
        entry.attributes_of_forms().try_for_each(|attribute| vocabulary.check_attribute(attribute))?;
    }
    Ok(())
}

pub(super) fn table_uses(scenario: &Scenario, spare: &FxHashSet<String>) -> FxHashMap<String, TableUse> {
    let mut uses = FxHashMap::<String, TableUse>::default();
    for row in scenario.descriptions().filter(|it| !spare.contains(&it.name.text)).flat_map(|it| &it.from) {
        let keys = row.keys.iter().enumerate();
        let keys = keys.map(|(place, key)| key.column.as_ref().map_or(Ok(place), |name| Err(name.text.clone())));
        uses.entry(row.table.text.clone()).or_default().keys.extend(keys);
    }
    for part in all_parts(scenario, all_givens(scenario).flat_map(|(_, given)| &given.expr).map(unscoped)) {
        let ExprKind::Lookup(lookup) = &part.kind else { continue };
        let column = match &lookup.column {
            ColumnChoice::Named(name) => name.text.as_str(),
            ColumnChoice::Keyed(key) => {
                let ExprKind::Word(word) = &key.kind else { continue };
                word.as_str()
            }
        };
        uses.get_mut(&lookup.row.table.text).into_iter().for_each(|used| used.looked_up.push(column.into()));
    }
    for rows in scenario.controls_and_axes().filter_map(|axis| axis.rows.as_ref()) {
        if let Some(used) = uses.get_mut(&rows.name.text) {
            used.left_out.extend(rows.leave_out.iter().map(|(key, _)| (rows.column, key.clone())));
        }
    }
    for used in uses.values_mut() {
        used.keys.sort_unstable();
        used.keys.dedup();
    }
    uses
}
