//! Whether a column that nothing reads looks like one of a kind.

use super::{
    claims::{Claim, Claims},
    faults::Faults,
    form::Attached,
    plan::{Rank, Rules},
    rule::{ColumnRule, Holds},
    text::{has_roll, leading_number, plain},
};
use crate::scenario::table::Filling;

/// Forbids the default of each kind's attribute, if no column gives it and an `idle` one looks as if it should.
pub(super) fn forbid_defaults(rules: &Rules, idle: &[usize], claims: &mut Claims) {
    for kind in rules.kinds() {
        let lacks_all =
            kind.keys.needed == Some(true) && !kind.attributes_of_forms().any(|it| claims.has_column_for(&it.text));
        if let Some(attribute) = rules.attribute_of(kind).filter(|attribute| !claims.has_column_for(attribute))
            && !kind.keys.then_fills.as_ref().is_some_and(|other| claims.has_column_for(other.text()))
        {
            let (faults, name) = (Faults { table: rules.table }, kind.spoken_name());
            let is_sign = |column: &usize| {
                let heading = plain(rules.table.headers()[*column].as_str());
                kind.keys.signs.iter().flat_map(|all| &all.0).any(|sign| has_hint(&heading, &plain(sign)))
            };
            let (signs, idle): (Vec<usize>, Vec<usize>) = idle.iter().copied().partition(is_sign);
            let (column, fault) = match (likely_column(rules, kind, &idle, lacks_all), signs.first()) {
                (Some(column), _) => (column, faults.likely(column, attribute, &name)),
                (None, Some(&column)) => (column, faults.sign(column, attribute, &name, kind.usual_heading()).into()),
                (None, None) => continue,
            };
            claims.add_to_every_row(attribute, &Claim { rank: Rank::Usual, column, filling: Filling::Missing(fault) });
        }
    }
}

/// The likeliest of the `idle` columns to be of this `kind`: by its heading, or else by its cells. A lone number could
/// be anything, so those count only if the table `lacks_all` that the kind's forms give.
fn likely_column(rules: &Rules, kind: &ColumnRule, idle: &[usize], lacks_all: bool) -> Option<usize> {
    let (table, hints) = (rules.table, &kind.keys.hints.as_ref()?.0);
    let heading = |column: usize| table.headers()[column].as_str();
    let is_hinted = |&column: &usize| hints.iter().any(|hint| has_hint(&plain(heading(column)), &plain(hint)));
    let damage = rules.reader_of(Holds::Damage);
    let is_alike = |column: usize, takes_numbers: bool| {
        let (reader, words) = (rules.reader(column, &[], Some(kind)), table.words(column));
        let fits = |text: &String| match reader.holds() {
            Holds::Damage => has_roll(text) && text.split(' ').count() < 12,
            Holds::Attacks => leading_number(text).is_some_and(|(_, rest)| rest.starts_with(' ')),
            _ => reader.by_form(text, Attached::All).is_some(),
        };
        let is_telling = |text: &String| match (reader.holds(), &damage) {
            (Holds::Attacks, Some(damage)) => text.split([' ', '/', ',']).any(|word| damage.is_remark(word)),
            _ if table.style(column).number(text).is_some() => takes_numbers,
            _ => takes_numbers || has_roll(text) || figures_in(text) > 1,
        };
        let fitting = Vec::from_iter(words.iter().map(|word| plain(word.as_str())).filter(fits));
        fitting.len() * 2 > words.len() && fitting.iter().any(is_telling)
    };
    let unknown = || idle.iter().copied().filter(|&column| !rules.kinds().any(|it| it.has_heading(heading(column))));
    let alike = |takes_numbers| unknown().find(|&column| is_alike(column, takes_numbers));
    unknown().find(is_hinted).or_else(|| alike(false)).or_else(|| alike(lacks_all))
}

fn figures_in(text: &str) -> usize {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).count()
}

/// Whether a word of the heading starts with the hint. Two letters must be all of it: `cr` is not `creature`.
fn has_hint(heading: &str, hint: &str) -> bool {
    heading.match_indices(hint).any(|(at, _)| {
        let goes_on = heading[at + hint.len()..].starts_with(char::is_alphabetic);
        !heading[..at].ends_with(char::is_alphabetic) && (hint.len() > 2 || !goes_on)
    })
}
