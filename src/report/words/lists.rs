//! Joining words.

/// `text` between two marks, or nothing if it is empty.
pub fn around(open: &str, text: &str, close: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{open}{text}{close}") }
}

/// "a, b and c"
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// "a, b and 7 more", with at most `most` parts.
pub fn some_listed(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        let rest = items.drain(most - 1..).count();
        items.push(format!("{rest} more"));
    }
    listed(&items)
}
