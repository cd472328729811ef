//! A cell of attacks, respelt so that each attack stands apart with its number in front.

use super::{
    attacks::JOINS,
    reader::Reader,
    text::{LONGEST, bracketed, has_digit, plain, split},
};

/// Plain `text` by the `counts` and `names` of the `reader`. If the row `has_damage` elsewhere, the 2 of `claws (2)`
/// is their number.
pub(super) fn with_counts(reader: &Reader, text: String, has_damage: bool) -> String {
    if text.len() > LONGEST {
        return text;
    }
    let is_name = |words: &str| {
        let mut names = reader.keys.iter().flat_map(|keys| &keys.names).flat_map(|all| &all.0);
        words.rsplit(' ').next().is_some_and(|last| names.any(|name| plain(name) == last))
    };
    let mut text = in_figures(reader, &text);
    if let [first, later @ ..] = &split(&text, &[" + "])[..] {
        text = later.iter().fold(first.to_string(), |all, term| {
            let name = term.split(['(', ',', '/']).next().unwrap_or_default().trim();
            format!("{all}{}{term}", if is_name(name) && !has_digit(name) { ", " } else { " + " })
        });
    }
    let whole = text.clone();
    for part in split(&whole, &["/", " + "]).into_iter().flat_map(|part| split(part, &JOINS)) {
        if let Some([name, times, ""]) = bracketed(part).filter(|_| has_damage)
            && is_name(name)
            && !has_digit(name)
            && times.parse::<u32>().is_ok()
        {
            text = text.replacen(part, &format!("{times} {name}"), 1);
        }
    }
    text
}

/// `text` with a number for each word that counts. The longest that fits is taken.
fn in_figures(reader: &Reader, text: &str) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '-';
    let (mut spelt, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let counts = reader.keys.iter().flat_map(|keys| &keys.counts).filter(|count| !count.name.is_empty());
        let fitting = counts.filter_map(|count| Some((count.worth, rest.strip_prefix(&count.name)?)));
        let whole = fitting.filter(|(_, after)| !spelt.ends_with(is_in_word) && !after.starts_with(is_in_word));
        match whole.min_by_key(|(_, after)| after.len()) {
            Some((number, after)) => {
                spelt += &number.to_string();
                rest = after;
            }
            None => {
                spelt.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    spelt
}
