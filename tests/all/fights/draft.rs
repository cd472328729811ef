//! An analysis as a tree of TOML, which can be added to, cut and written out.

use std::fmt;

use toml::{Table, Value};

use super::naive::{Rules, cells};

#[derive(Clone, Default, PartialEq)]
pub struct Draft(pub Table);

impl Draft {
    /// Sets the key at a dotted path.
    pub fn put(&mut self, path: &str, value: impl Into<Value>) {
        let (table, key) = self.holder(path);
        table.insert(key.into(), value.into());
    }

    /// Sets a key, or with `None` removes it.
    pub fn replace(&mut self, path: &str, value: Option<Value>) {
        let (table, key) = self.holder(path);
        match value {
            Some(value) => drop(table.insert(key.into(), value)),
            None => table.retain(|other, _| other != key),
        }
    }

    pub fn get(&self, path: &str) -> Option<&Value> {
        let mut keys = path.split('.');
        let section = self.0.get(keys.next()?)?;
        keys.try_fold(section, |table, key| table.get(key))
    }

    fn holder<'a>(&mut self, path: &'a str) -> (&mut Table, &'a str) {
        let mut keys = path.split('.');
        let last = keys.next_back().unwrap();
        (
            keys.fold(&mut self.0, |table, key| {
                table.entry(key).or_insert(Table::new().into()).as_table_mut().unwrap()
            }),
            last,
        )
    }

    /// Every key at any depth, each ahead of those inside it.
    pub fn keys(&self) -> Vec<(String, &Value)> {
        fn within<'a>(prefix: &str, table: &'a Table, found: &mut Vec<(String, &'a Value)>) {
            for (key, value) in table {
                found.push((format!("{prefix}{key}"), value));
                value.as_table().inspect(|inner| within(&format!("{prefix}{key}."), inner, found));
            }
        }
        let mut found = Vec::new();
        within("", &self.0, &mut found);
        found
    }

    /// The naive reading of its first cell.
    pub fn rules(&self) -> Rules {
        Rules::read(&cells(&self.0)[0].1)
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (section, entries) in &self.0 {
            let entries = entries.as_table().unwrap();
            if ["combatants", "sides", "effects", "actions", "choices", "vary"].contains(&section.as_str()) {
                for (name, keys) in entries {
                    write!(out, "[{section}.{name}]\n{}\n", lines("", keys.as_table().unwrap()))?;
                }
            } else if !entries.is_empty() {
                write!(out, "[{section}]\n{}\n", lines("", entries))?;
            }
        }
        Ok(())
    }
}

fn lines(prefix: &str, table: &Table) -> String {
    let line = |(key, value): (&String, &Value)| match value {
        _ if key.contains('(') => format!("{prefix}\"{key}\" = {value}\n"),
        Value::Table(inner) if !inner.is_empty() => lines(&format!("{prefix}{key}."), inner),
        _ => format!("{prefix}{key} = {value}\n"),
    };
    table.iter().map(line).collect()
}
