//! From the exact engine's best policy to one that a player can use: a table in the rules' own words, and a few lines
//! that come close to it.

mod lines;
mod table;
mod test;

use std::collections::BTreeSet;

use indexmap::IndexSet;

use self::{lines::Lines, table::Table};
use crate::{
    cancel::Cancel,
    compile::Legend,
    exact::BestPlay,
    model::{Model, Site},
    results::{ChoicePlay, Play},
};

/// How many times the lines may be learnt.
const ATTEMPTS: usize = 3;

/// Puts the best play of a `model` into words. Each choice's table keeps no more than `most_rows`.
pub fn describe(model: &Model, legend: &Legend, best: &mut BestPlay, most_rows: usize, cancel: &Cancel) -> Play {
    let tables = Vec::from_iter((0..legend.choices.len()).map(|choice| Table::new(model, legend, best, choice)));
    let (lists, short_form) = short_lines(legend, &tables, best, cancel);
    let choice = |(place, (table, list)): (usize, (&Table, &Lines))| {
        let (name, choice) = &legend.choices[place];
        let sites = legend.sites.iter().filter(|site| site.choice == place);
        let earlier = BTreeSet::from_iter(sites.clone().flat_map(|site| site.after.iter().copied()));
        let seen = sites.flat_map(|site| site.seen.iter().cloned());
        let chosen = earlier.iter().map(|&other| legend.choices[other].0.text.clone());
        ChoicePlay {
            name: name.text.clone(),
            options: choice.labels.clone(),
            knew: IndexSet::<_>::from_iter(seen.chain(chosen)).into_iter().collect(),
            matters: (0..table.len()).any(|row| table.matters(row)),
            lines: list.worded(table, &choice.labels),
            table: table.listed(most_rows),
        }
    };
    let is_reached = |(place, _): &(usize, _)| legend.sites.iter().any(|site| site.choice == *place);
    let choices = tables.iter().zip(&lists).enumerate().filter(is_reached).map(choice).collect();
    Play { best: best.value, short_form, choices }
}

/// The lines of each choice, and what they come to; `None` if a trial might then never end.
///
/// They lose each mistake's regret, times how often they themselves come there (Kakade and Langford, 2002). Where that is
/// far more than on best play's own paths, they are learnt again with those visits added.
fn short_lines(legend: &Legend, tables: &[Table], best: &mut BestPlay, cancel: &Cancel) -> (Vec<Lines>, Option<f64>) {
    let mut weights = Vec::from_iter(tables.iter().map(|table| table.visits.clone()));
    let mut attempts = Vec::new();
    while attempts.len() < ATTEMPTS {
        let lists = Vec::from_iter(tables.iter().zip(&weights).map(|(table, weights)| lines::shorten(table, weights)));
        let taken = |site: Site, situation| {
            let choice = legend.sites[site].choice;
            lists[choice].option_in(&tables[choice], tables[choice].first_rows[&site] + situation)
        };
        let played = best.play_with(taken, cancel);
        let foreseen: f64 = lists.iter().zip(tables).map(|(list, table)| list.loss(table)).sum();
        attempts.push((lists, played.as_ref().map(|(value, _)| *value)));
        let is_worse = |value: f64| (best.value - value).abs() > 2.0 * foreseen + 1e-9 * best.value.abs();
        let Some((_, visits)) = played.filter(|(value, _)| is_worse(*value)) else { break };
        for (table, weights) in tables.iter().zip(&mut weights) {
            for (&site, &first) in &table.first_rows {
                weights[first..].iter_mut().zip(&visits[site]).for_each(|(weight, visits)| *weight += visits);
            }
        }
    }
    let loss = |value: Option<f64>| value.map_or(f64::INFINITY, |value| (best.value - value).abs());
    attempts.into_iter().min_by(|one, other| loss(one.1).total_cmp(&loss(other.1))).unwrap_or_default()
}
