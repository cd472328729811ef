//! Whether a column that nothing reads looks like one of a kind.

use super::{
    form::Attached,
    plan::Rules,
    rule::{ColumnRule, Holds},
    text::{has_roll, plain},
};
use crate::syntax::Word;

/// The likeliest of the `idle` columns to be of this `kind`: by its heading, or else by its cells. Plain numbers could
/// be anything, so they count only if the table `lacks_all` that the kind's forms give.
pub(super) fn likely_column(rules: &Rules, kind: &ColumnRule, idle: &[usize], lacks_all: bool) -> Option<usize> {
    let (table, hints) = (rules.table, &kind.keys.hints.as_ref()?.0);
    let heading = |column: usize| table.headers()[column].as_str();
    let is_hinted = |&column: &usize| hints.iter().any(|hint| has_hint(&plain(heading(column)), &plain(hint)));
    let is_alike = |column: usize, takes_numbers: bool| {
        let (reader, words) = (rules.reader(column, &[], Some(kind)), table.words(column));
        let fits = |word: &&Word| match plain(word.as_str()) {
            text if reader.holds() == Holds::Damage => has_roll(&text) && text.split(' ').count() < 9,
            text => reader.by_form(&text, Attached::All).is_some(),
        };
        let is_telling = |word: &Word| takes_numbers || table.style(column).number(word.as_str()).is_none();
        words.iter().filter(fits).count() * 2 > words.len() && words.iter().filter(fits).any(is_telling)
    };
    let unknown = || idle.iter().copied().filter(|&column| !rules.kinds().any(|it| it.has_heading(heading(column))));
    let alike = |takes_numbers| unknown().find(|&column| is_alike(column, takes_numbers));
    unknown().find(is_hinted).or_else(|| alike(false)).or_else(|| alike(lacks_all))
}

/// Whether a word of the heading starts with the hint. Two letters must be all of it: `cr` is not `creature`.
fn has_hint(heading: &str, hint: &str) -> bool {
    heading.match_indices(hint).any(|(at, _)| {
        let goes_on = heading[at + hint.len()..].starts_with(char::is_alphabetic);
        !heading[..at].ends_with(char::is_alphabetic) && (hint.len() > 2 || !goes_on)
    })
}
