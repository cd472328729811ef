//! From the exact engine's best policy to one that a player can use: a table in the rules' own words, and a few lines
//! that come close to it.

mod lines;
mod table;
mod test;

use self::table::Table;
use crate::{
    cancel::Cancel,
    compile::Legend,
    exact::BestPlay,
    model::{Model, Site},
    results::{ChoicePlay, Play},
};

/// Puts the best play of a `model` into words. Each choice's table keeps no more than `most_rows`.
pub fn describe(model: &Model, legend: &Legend, best: &mut BestPlay, most_rows: usize, cancel: &Cancel) -> Play {
    let tables = Vec::from_iter((0..legend.choices.len()).map(|choice| Table::new(model, legend, best, choice)));
    let lists = Vec::from_iter(tables.iter().map(lines::shorten));
    let taken = |site: Site, situation| {
        let choice = legend.sites[site].choice;
        lists[choice].option_in(&tables[choice], tables[choice].first_rows[&site] + situation)
    };
    let short_form = best.value_with(taken, cancel);
    let choice = |(place, (table, list)): (usize, (&Table, &lines::Lines))| {
        let (name, choice) = &legend.choices[place];
        let sites = legend.sites.iter().filter(|site| site.choice == place);
        let earlier = std::collections::BTreeSet::from_iter(sites.flat_map(|site| site.after.iter().copied()));
        let seen = earlier.iter().chain([&place]).flat_map(|&other| &legend.choices[other].1.knowing);
        let chosen = earlier.iter().map(|&other| legend.choices[other].0.text.clone());
        ChoicePlay {
            name: name.text.clone(),
            options: choice.labels.clone(),
            knew: indexmap::IndexSet::<_>::from_iter(seen.map(|expr| expr.on_one_line()).chain(chosen))
                .into_iter()
                .collect(),
            matters: (0..table.len()).any(|row| table.matters(row)),
            lines: list.worded(table, &choice.labels),
            table: table.listed(most_rows),
        }
    };
    let is_reached = |(place, _): &(usize, _)| legend.sites.iter().any(|site| site.choice == *place);
    let choices = tables.iter().zip(&lists).enumerate().filter(is_reached).map(choice).collect();
    Play { best: best.value, short_form, choices }
}
