//! What a table leaves unsaid: an error if it is from a book, and otherwise something for the summary to name.

use super::{
    claims::{Claim, Claims},
    faults::Faults,
    plan::{Rank, Rules, Source},
    rule::{ColumnKeys, ColumnRule, Holds},
    text::is_nothing,
};
use crate::{diagnostic::Diagnostic, scenario::table::Filling};

/// The attributes, any of which makes up for a column.
fn stand_ins(keys: &ColumnKeys) -> impl Iterator<Item = &String> {
    keys.needed_unless.iter().flat_map(|all| &all.0)
}

/// The headings of the columns in which this row leaves a main figure to its default.
pub(super) fn empty_cells(
    rules: &Rules,
    sources: &[Source],
    row: usize,
    is_error: bool,
    claims: &mut Claims,
) -> Vec<String> {
    let (table, mut headings) = (rules.table, Vec::new());
    let is_unarmed = rules.attribute_holding(Holds::Attacks).is_some_and(|attacks| claims.is_zero(attacks, row));
    for source @ Source { column, rank, reader, .. } in sources {
        if let Some(attribute) = source.attribute
            && let Some(keys) = reader.keys.iter().find(|keys| keys.needed_unless.is_some())
            && is_nothing(table.text(row, *column))
            && !claims.settles(attribute, row)
            && !stand_ins(keys).any(|other| claims.settles(other, row))
            && !(is_unarmed && matches!(reader.holds(), Holds::Damage | Holds::Series))
        {
            if is_error {
                let fault = Faults { table }.empty(row, *column, attribute, source.told(), "\"...\"");
                claims.add(attribute, row, Claim { rank: *rank, column: *column, filling: Filling::Missing(fault) });
            } else {
                headings.push(table.headers()[*column].to_string());
            }
        }
    }
    headings
}

/// Each attribute that is left to its default for want of a `needed` kind of column, with the first thing to do.
pub(super) fn absent_columns(
    rules: &Rules,
    sources: &[Source],
    is_error: bool,
    claims: &mut Claims,
) -> Vec<[String; 2]> {
    let mut absent = Vec::new();
    for kind in rules.kinds().filter(|kind| kind.keys.needed == Some(true)) {
        let Some((attribute, fault)) = absence(rules, sources, kind, claims) else { continue };
        let filling = if is_error {
            Filling::Missing(fault.into())
        } else {
            absent.extend(fault.fixes().first().map(|fix| [attribute.into(), fix.to_string()]));
            Filling::Empty
        };
        claims.add_to_every_row(attribute, &Claim::incidental(0, filling));
    }
    absent
}

fn absence<'a>(
    rules: &Rules<'a>,
    sources: &[Source],
    kind: &'a ColumnRule,
    claims: &Claims,
) -> Option<(&'a str, Diagnostic)> {
    let (own, name, faults) = (rules.attribute_of(kind)?, kind.spoken_name(), Faults { table: rules.table });
    let is_of_kind = |source: &Source| source.reader.keys.iter().any(|&keys| std::ptr::eq(keys, &kind.keys));
    if sources.iter().any(is_of_kind) || stand_ins(&kind.keys).any(|other| claims.has_column_for(other)) {
        return None;
    }
    // Only a table of those who fight lacks it: one that has their damage, or leans on this kind for something else.
    let leans = |source: &&Source| {
        source.reader.holds() == Holds::Damage
            || source.reader.keys.iter().any(|keys| stand_ins(keys).any(|it| it == own))
    };
    let sign = sources.iter().find(leans)?.column;
    // A column that may turn out to make up for it is asked about first.
    let may_stand_in = |source: &&Source| {
        let other = source.reader.setting(|keys| keys.then_fills.as_ref());
        other.is_some_and(|other| stand_ins(&kind.keys).any(|it| it == other.text()))
    };
    let doubt = sources.iter().filter(may_stand_in).find_map(|source| claims.refusal_of_column(source.attribute?));
    let lack = || doubt.cloned().unwrap_or_else(|| faults.no_column(sign, own, &name, kind.usual_heading()));
    match sources.iter().find(|source| source.attribute == Some(own)) {
        None => Some((own, lack())).filter(|_| !claims.has_column_for(own)),
        Some(source) if source.rank == Rank::Told => None,
        Some(source) => {
            let given = kind.keys.forms.iter().take(1).flat_map(|form| &form.values);
            let mut given = given.filter_map(|(name, _)| rules.attribute(&name.as_ref()?.text));
            let other = given.find(|it| !claims.has_column_for(it))?;
            Some((other, faults.only_part(source.column, [own, other], &name)))
        }
    }
}
