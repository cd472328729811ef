//! Cuts an analysis down to a small one with the same fault.

use std::panic::{AssertUnwindSafe, catch_unwind};

use toml::Value;

use super::{
    compare::{Fault, check},
    draft::Draft,
};

/// Keeps any one cut that leaves the fault, until none does.
pub fn shrink(mut draft: Draft, mut fault: Fault) -> (Draft, Fault) {
    loop {
        let before = draft.clone();
        let mut next = 0;
        while let Some((path, value)) = draft.keys().get(next).map(|(path, value)| (path.clone(), (*value).clone())) {
            let smaller = cuts(&draft, &path, &value).into_iter().find_map(|cut| {
                // The naive interpreter panics if a cut has left the analysis without a meaning.
                let found = catch_unwind(AssertUnwindSafe(|| check(&cut))).ok()?.err()?;
                (found.kind == fault.kind).then_some((cut, found))
            });
            match smaller {
                Some(smaller) => (draft, fault) = smaller,
                None => next += 1,
            }
        }
        if draft == before {
            return (draft, fault);
        }
    }
}

fn cuts(draft: &Draft, path: &str, value: &Value) -> Vec<Draft> {
    let edited = |value: Option<Value>| {
        let mut cut = draft.clone();
        cut.replace(path, value);
        let text = cut.to_string();
        if let Some(Value::Table(kinds)) = cut.0.get_mut("combatants") {
            kinds.retain(|kind, _| text.matches(kind).count() > 1);
        }
        cut
    };
    // Without these, a trial might never end.
    if [".limit", "out(c)"].iter().any(|key| path.ends_with(key)) {
        return vec![];
    }
    let simpler: Vec<Value> = match value {
        Value::Array(items) if items.len() > 1 => {
            (0..items.len()).map(|item| [&items[..item], &items[item + 1..]].concat().into()).collect()
        }
        Value::Integer(2..) => vec![1.into()],
        Value::String(text) if !path.starts_with("measure") && !path.ends_with(".until") => {
            simpler(text).into_iter().map(Value::from).collect()
        }
        _ => vec![],
    };
    [None].into_iter().chain(simpler.into_iter().map(Some)).map(edited).collect()
}

/// The text with 1 for the whole of it or for something in brackets, or without one term of a sum.
fn simpler(text: &str) -> Vec<String> {
    let (mut options, mut starts) = (vec!["1".to_owned()], vec![(0, None)]);
    for (at, letter) in text.char_indices() {
        if (letter == ')' || text[at..].starts_with(" + "))
            && let Some(term) = starts.last_mut().unwrap().1.replace(at)
        {
            options.push(format!("{}{}", &text[..term], &text[at..]));
        }
        match letter {
            '(' => starts.push((at, None)),
            ')' => options.push(format!("{}1{}", &text[..starts.pop().unwrap().0], &text[at + 1..])),
            _ => {}
        }
    }
    options.retain(|option| option.len() < text.len());
    options.sort_by_key(String::len);
    options
}
