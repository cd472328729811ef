//! Columns whose heading suggests one attribute, and whose numbers another or none.

use num_rational::Rational64;

use super::{
    claims::{Claim, Claims},
    faults::Faults,
    plan::{Rank, Rules, Source},
};
use crate::scenario::table::Filling;

/// Applies `if_any_above` and `scale`, unless the user has said what the column is.
pub(super) fn check_scales<'a>(rules: &Rules<'a>, sources: &mut [Source<'a>], claims: &mut Claims) {
    let (faults, filled) = (Faults { table: rules.table }, Vec::from_iter(sources.iter().map(|it| it.attribute)));
    for source in sources {
        let Source { column, rank, attribute: Some(own), .. } = *source else { continue };
        let said = source.reader.keys.iter().copied();
        let said = said.filter(|keys| rank != Rank::Told || keys.headings.is_none() && keys.fills.is_some());
        let mut refuse =
            |fault| claims.add_to_every_row(own, &Claim { rank, column, filling: Filling::Refused(fault) });

        if let Some(scale) = said.clone().find_map(|keys| keys.scale.as_ref())
            && let Some(row) = first_row(rules, source, |number| !scale.0.contains(&number))
        {
            refuse(faults.off_scale(row, column, &scale.0, own));
        }
        if let Some((most, other)) = said.clone().find_map(|keys| keys.if_any_above.zip(keys.then_fills.as_ref()))
            && let Some(other) = rules.attribute(other.text())
            && let Some(row) = first_row(rules, source, |number| number > most.0)
        {
            match source.reader.setting(|keys| keys.asks) {
                Some(true) if filled.contains(&Some(other)) => {}
                Some(true) => refuse(faults.above(row, column, most.0, [own, other])),
                _ => source.attribute = Some(other),
            }
        }
    }
}

/// The first sound row whose cell is a number that passes `test`.
fn first_row(rules: &Rules, source: &Source, test: impl Fn(Rational64) -> bool) -> Option<usize> {
    let (table, Source { column, reader, .. }) = (rules.table, source);
    let is_sound = |&row: &usize| table.entry(row, *column).refusal.is_none() && table.total_row() != Some(row);
    (0..table.row_count()).filter(is_sound).find(|&row| {
        let meaning = reader.text_of(table.text(row, *column)).and_then(|text| reader.read(&text).ok());
        matches!(meaning.as_deref(), Some([(None, value)]) if value.parse().is_ok_and(&test))
    })
}
