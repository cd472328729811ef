//! Axes: each cell of an analysis, as an analysis of its own.

use toml::{Table, Value};

/// Every cell's labels and sections. An analysis has at most one axis.
pub fn cells(analysis: &Table) -> Vec<(Vec<String>, Table)> {
    let axes = analysis.get("vary").map(|axes| axes.as_table().unwrap());
    let Some((axis, cases)) = axes.and_then(|axes| axes.iter().next()) else { return vec![(vec![], analysis.clone())] };
    assert_eq!(axes.unwrap().len(), 1);
    let cell = |label: String, case: &Value| {
        let mut cell = analysis.clone();
        match (case, axis.split_once('.')) {
            (Value::Table(sections), _) => {
                for (name, entries) in sections {
                    section(&mut cell, name).extend(entries.as_table().unwrap().clone());
                }
            }
            (_, Some((combatant, attribute))) => {
                section(section(&mut cell, "combatants"), combatant).insert(attribute.into(), case.clone());
            }
            (_, None) => {
                section(&mut cell, "define").insert(axis.clone(), case.clone());
            }
        }
        (vec![label], cell)
    };
    match cases {
        Value::Array(values) => values.iter().map(|value| cell(value.to_string(), value)).collect(),
        cases => cases.as_table().unwrap().iter().map(|(label, case)| cell(label.clone(), case)).collect(),
    }
}

fn section<'a>(table: &'a mut Table, name: &str) -> &'a mut Table {
    table.entry(name).or_insert(Table::new().into()).as_table_mut().unwrap()
}
