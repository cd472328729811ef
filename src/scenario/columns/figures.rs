//! What a column of single figures, or of a figure for each attack, gives in one row.

use super::{
    claims::{Claim, Claims, by_attack},
    faults::Faults,
    plan::{Rules, Source},
    reader::Unread,
    rule::{Holds, loose},
    text::{is_nothing, split},
};
use crate::{
    scenario::{Content, Setting, table::Filling},
    syntax::{Expr, ExprKind},
};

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
            Some(name) => Filling::Missing(faults.empty(row, *column, name, source.told(), "1")),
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
