//! What a column of single figures, or of a figure for each attack, gives in one row.

use num_rational::Rational64;

use super::{
    claims::{Claim, Claims, by_attack},
    faults::Faults,
    plan::{Rank, Rules, Source},
    reader::Unread,
    rule::{Holds, loose},
    text::{is_nothing, split},
};
use crate::{
    scenario::{Content, Setting, table::Filling},
    syntax::{Expr, ExprKind},
};

/// Applies `if_any_above`, unless the user has said what the column is.
pub(super) fn redirect<'a>(rules: &Rules<'a>, source: &mut Source<'a>, claims: &mut Claims) {
    let (table, Source { column, reader, .. }) = (rules.table, &*source);
    let said = reader.keys.iter().filter(|keys| source.rank != Rank::Told || keys.headings.is_none());
    let Some((least, other)) = said.clone().find_map(|keys| keys.if_any_above.zip(keys.then_fills.as_ref())) else {
        return;
    };
    let is_above = |&row: &usize| {
        let is_sound = table.entry(row, *column).refusal.is_none() && table.total_row() != Some(row);
        let meaning =
            reader.text_of(table.text(row, *column)).filter(|_| is_sound).and_then(|it| reader.read(&it).ok());
        matches!(meaning.as_deref(), Some([(None, value)]) if value.parse().is_ok_and(|it: Rational64| it > least.0))
    };
    let Some((row, other)) = (0..table.row_count()).find(is_above).zip(rules.attribute(other.text())) else { return };
    match (reader.setting(|keys| keys.asks), source.attribute) {
        (Some(true), Some(own)) => {
            let filling = Filling::Refused(Faults { table }.above(row, *column, least.0, [own, other]));
            claims.add_to_every_row(own, &Claim { rank: source.rank, column: *column, filling });
        }
        _ => source.attribute = Some(other),
    }
}

/// `is_key` if the column picks the row.
pub(super) fn claim_figure(rules: &Rules, source: &Source, row: usize, is_key: bool, claims: &mut Claims) {
    let (table, faults, Source { column, attribute, reader, .. }) =
        (rules.table, Faults { table: rules.table }, source);
    let mut incidental = |name: &str, filling| claims.add(name, row, Claim::incidental(*column, filling));
    let filling = match reader.text_of(table.text(row, *column)) {
        _ if is_key && table.is_range(row, *column) => {
            let is_needed = |name: &&str| {
                rules.kinds().any(|it| it.keys.needed == Some(true) && rules.attribute_of(it) == Some(name))
            };
            attribute
                .filter(is_needed)
                .map_or(Filling::Empty, |name| Filling::Missing(faults.range_key(row, *column, name)))
        }
        _ if is_ready(rules, source, row) => Filling::Kept,
        None => match attribute.filter(|_| reader.setting(|keys| keys.needed) == Some(true)) {
            Some(name) => Filling::Missing(faults.empty(row, *column, name)),
            None => Filling::Empty,
        },
        Some(text) => match (series(source, &text), reader.read(&text)) {
            (Some(series), _) => {
                let attacks = rules.attribute_holding(Holds::Attacks).unwrap_or_default();
                incidental(attacks, Filling::Value(series.len().to_string()));
                by_attack(&series)
            }
            (_, Ok(meaning)) => {
                let mut own = Filling::Empty;
                for (name, value) in meaning {
                    match name.filter(|&name| Some(name) != *attribute) {
                        Some(name) => incidental(name, Filling::Value(value)),
                        None => own = Filling::Value(value),
                    }
                }
                own
            }
            // What stands for an empty cell may be a word.
            (_, Err(Unread::Unknown)) if is_nothing(table.text(row, *column)) => Filling::Value(text),
            (_, Err(why)) => {
                let refusal = Filling::Refused(faults.unread(row, [*column; 2], source.told(), &why));
                let names = reader.forms().flat_map(|form| &form.values).filter_map(|(name, _)| name.as_ref());
                names.for_each(|name| incidental(&name.text, refusal.clone()));
                refusal
            }
        },
    };
    claims.add(attribute.unwrap_or_default(), row, Claim { rank: source.rank, column: *column, filling });
}

/// The figures of a cell such as `+6/+1`.
fn series(Source { reader, .. }: &Source, text: &str) -> Option<Vec<String>> {
    let parts = (reader.holds() == Holds::Series && reader.take().is_none()).then(|| split(text, &["/"]))?;
    (parts.len() > 1).then(|| parts.into_iter().map(|part| reader.figure(part)).collect())?
}

/// Whether a cell is already a value of its attribute.
fn is_ready(rules: &Rules, source: &Source, row: usize) -> bool {
    let (table, column) = (rules.table, source.column);
    let Some((attribute, word)) = source.attribute.map(|it| rules.attributes[it]).zip(table.word(row, column)) else {
        return false;
    };
    let takes_any_word = matches!(attribute.default, Setting::Expr(Expr { kind: ExprKind::Word(_), .. }));
    match (&attribute.words, &table.entry(row, column).content) {
        (Some(words), _) if words.contains(word) => true,
        (words, _) if !source.is_read => !is_nothing(word.as_str()) || takes_any_word && words.is_none(),
        (_, Content::Dice(_) | Content::Truth(_)) => {
            source.reader.takes_any_figure() || loose(table.headers()[column].as_str()) == loose(&attribute.name.text)
        }
        _ => false,
    }
}
