//! Columns whose heading suggests one attribute, and whose numbers another or none.

use num_rational::Rational64;

use super::{
    claims::{Claim, Claims},
    faults::Faults,
    plan::{Rank, Rules, Source},
};
use crate::scenario::table::Filling;

/// Applies `if_any_above` and `scale`, unless the user has said what the column is.
///
/// `rows` are those that describe somebody. One that `is_left_out` answers only for itself.
pub(super) fn check_scales<'a>(
    rules: &Rules<'a>,
    sources: &mut [Source<'a>],
    rows: &[usize],
    is_left_out: impl Fn(usize) -> bool,
    claims: &mut Claims,
) {
    let (faults, filled) = (Faults { table: rules.table }, Vec::from_iter(sources.iter().map(|it| it.attribute)));
    let is_from_a_book = rules.is_from_a_book(sources);
    for source in sources {
        let Source { column, rank, attribute: Some(own), .. } = *source else { continue };
        let said = source.reader.keys.iter().copied();
        let said = said.filter(|keys| rank != Rank::Told || keys.headings.is_none() && keys.fills.is_some());
        let refusal = |fault| Claim { rank, column, filling: Filling::Refused(fault) };
        let mut refuse = |odd: &[usize], fault: &dyn Fn(usize) -> _| match odd.iter().find(|&&row| !is_left_out(row)) {
            Some(&row) => claims.add_to_every_row(own, &refusal(fault(row))),
            None => odd.iter().for_each(|&row| claims.add(own, row, refusal(fault(row)))),
        };

        if let Some(scale) = said.clone().find_map(|keys| keys.scale.as_ref()) {
            let odd = rows_with(rules, source, rows, |number| !scale.0.contains(&number));
            refuse(&odd, &|row| faults.off_scale(row, column, &scale.0, own));
        }
        if let Some((most, other)) = said.clone().find_map(|keys| keys.if_any_above.zip(keys.then_fills.as_ref()))
            && let Some(other) = rules.attribute(other.text())
        {
            let (above, has_other) = (rows_with(rules, source, rows, |it| it > most.0), filled.contains(&Some(other)));
            if source.reader.setting(|keys| keys.asks) == Some(true) {
                if !has_other {
                    refuse(&above, &|row| faults.above(row, column, most.0, [own, other]));
                }
            } else if above.iter().any(|&row| !is_left_out(row)) {
                source.attribute = Some(other);
            } else if source.reader.setting(|keys| keys.asks_otherwise) == Some(true) && !has_other {
                // `5 [14]` gives both, and a table that was written for the rules means what it says.
                let gives_both = rows.iter().any(|&row| rules.table.text(row, column).contains('['));
                if !gives_both && (is_from_a_book || !rows_with(rules, source, rows, |it| it >= most.0).is_empty()) {
                    claims.add_to_every_row(own, &refusal(faults.either(column, most.0, [own, other])));
                }
            }
        }
    }
}

/// The sound ones among `rows` whose cell is a number that passes `test`.
fn rows_with(rules: &Rules, source: &Source, rows: &[usize], test: impl Fn(Rational64) -> bool) -> Vec<usize> {
    let (table, Source { column, reader, .. }) = (rules.table, source);
    let passes = |&row: &usize| {
        let meaning = reader.text_of(table.text(row, *column)).and_then(|text| reader.read(&text).ok());
        matches!(meaning.as_deref(), Some([(None, value)]) if value.parse().is_ok_and(&test))
    };
    rows.iter().copied().filter(|&row| table.entry(row, *column).refusal.is_none()).filter(passes).collect()
}
