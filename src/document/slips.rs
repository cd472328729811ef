//! The likeliest slips in TOML, answered with the line to type.
//!
//! Each kind of slip has a repair. The repairs are applied in turn to the line at fault, and the result is offered only
//! once TOML accepts it.

use std::sync::Arc;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    diagnostic::{Diagnostic, Source, Span},
    syntax::is_blank,
};

type Repair = fn(&str) -> String;

const NEEDS_QUOTES: &str = "dice, ranges, words and other expressions need quotes";

const REPAIRS: [(&str, Repair); 10] = [
    ("this line has an invisible character, such as a no-break space", plain_spaces),
    ("TOML needs straight quotes, not curly ones", straight_quotes),
    ("a backslash in quotes starts an escape, so a path needs forward slashes", |line| line.replace('\\', "/")),
    ("a remark starts with `#`", hash_remark),
    ("a key and its value are joined by `=`", equals_sign),
    ("a key with anything but letters, digits, `_` and `-` needs quotes", quoted_keys),
    ("thousands are grouped with `_`, and decimals take a point", plain_number),
    ("`true` and `false` are written in lower case", lower_case_truths),
    (NEEDS_QUOTES, quoted_values),
    ("quotes within quotes must be of the other kind", inner_quotes),
];

/// Longer lines were not typed by hand.
const LONGEST_LINE: usize = 2_000;

pub(super) fn explain_toml(source: &Arc<Source>, error: &toml::de::Error) -> Diagnostic {
    let span = Span::new(source, error.span().unwrap_or_default());
    if error.message() == "duplicate key" {
        let fault = Diagnostic::syntax(&span, format!("`{}` is given twice", span.text().trim_matches('"')));
        return fault.fix("keep one of them, or put everything for one heading under a single copy of it");
    }
    let start = source.text()[..span.bytes().start].rfind('\n').map_or(0, |end| end + 1);
    let line = source.text()[start..].lines().next().unwrap_or_default().trim_ascii();
    let previous = source.text()[..start].lines().next_back().unwrap_or_default();
    let fault = |cause: &str| Diagnostic::syntax(&span, cause);
    let is_left_open = |line: &str| line.matches('"').count() == 1 && !line.contains(['“', '”']) && !is_valid(line);
    if line.starts_with("```") || line.starts_with("~~~") {
        let fence = Span::new(source, start..start + source.text()[start..].lines().next().map_or(0, str::len));
        Diagnostic::syntax(&fence, "this line is a Markdown fence, which marks code on a page and is not part of it")
            .fix(format!("delete it, and any other line that starts with {}", &line[..3]))
    } else if is_left_open(line) || is_left_open(previous) {
        fault("these quotes are not closed on the line where they open")
            .fix("add the closing `\"`, or put `\"\"\"` before and after text that has several lines")
    } else if let Some((cause, line)) = repaired(line) {
        fault(cause).fix(format!("write `{line}`"))
    } else if line.ends_with('=') {
        fault("this key has no value").fix("put its value on the same line")
    } else if error.message().starts_with("string values must be quoted") {
        fault(NEEDS_QUOTES).fix(format!("write `\"{}\"`", span.text()))
    } else {
        fault(&format!("this is not valid TOML: {}", error.message()))
            .note("each line is a `[heading]`, a `key = value` or a `# remark`, and text goes in \"straight quotes\"")
    }
}

fn repaired(line: &str) -> Option<(&'static str, String)> {
    if line.len() > LONGEST_LINE || is_valid(line) {
        return None;
    }
    let (mut line, mut first_cause) = (line.to_owned(), None);
    for (cause, repair) in REPAIRS {
        let repaired = repair(&line);
        if repaired != line {
            line = repaired;
            let cause = *first_cause.get_or_insert(cause);
            if is_valid(&line) {
                return Some((cause, line));
            }
        }
    }
    None
}

/// Whether `line` is TOML alone, as the start of a longer value, or within a list.
fn is_valid(line: &str) -> bool {
    let endings = ["", "\n]", "\n}", "\n\"\"\""];
    endings.iter().any(|ending| DeTable::parse(&format!("{line}{ending}")).is_ok())
        || line.ends_with(',') && DeValue::parse(&format!("[{line}]")).is_ok()
}

fn plain_spaces(line: &str) -> String {
    line.replace(|c: char| is_blank(c) && !c.is_ascii(), " ").trim().into()
}

fn straight_quotes(line: &str) -> String {
    match line.contains(['“', '”', '„']) {
        true => line.replace(['“', '”', '„'], "\""),
        false if line.contains('"') => line.into(),
        false => line.replace(['‘', '’'], "'"),
    }
}

fn hash_remark(line: &str) -> String {
    line.strip_prefix("//").or_else(|| line.strip_prefix(';')).map_or_else(|| line.into(), |rest| format!("#{rest}"))
}

fn equals_sign(line: &str) -> String {
    match line.find([':', '=']).map(|at| line.split_at(at)) {
        Some((key, rest)) if rest.starts_with(": ") || rest.starts_with("==") || rest.starts_with(":=") => {
            format!("{} = {}", key.trim_end(), rest[2..].trim_start())
        }
        _ => line.into(),
    }
}

fn quoted_keys(line: &str) -> String {
    let key = |dotted: &str| {
        let is_bare = |part: &str| part.trim().chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let quoted = |part: &str| {
            if is_bare(part) || part.contains('"') {
                part.into()
            } else {
                part.replace(part.trim(), &format!("\"{}\"", part.trim()))
            }
        };
        outside_brackets(dotted, '.').into_iter().map(quoted).collect::<Vec<_>>().join(".")
    };
    if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return format!("[{}]", key(heading));
    }
    rewrite(line, &key, &str::to_owned)
}

fn plain_number(line: &str) -> String {
    let number = |value: &str| {
        let is_grouped = !value.starts_with('0') && value.split([',', ' ']).skip(1).all(|group| group.len() == 3);
        let number = if is_grouped { value.replace([',', ' '], "_") } else { value.replace(',', ".") };
        let is_number =
            matches!(DeValue::parse(&number).map(Spanned::into_inner), Ok(DeValue::Integer(_) | DeValue::Float(_)));
        if is_number { number } else { value.into() }
    };
    rewrite(line, &str::to_owned, &number)
}

fn lower_case_truths(line: &str) -> String {
    let lowered = |value: &str| {
        ["true", "false"].into_iter().find(|truth| truth.eq_ignore_ascii_case(value)).unwrap_or(value).into()
    };
    rewrite(line, &str::to_owned, &lowered)
}

fn quoted_values(line: &str) -> String {
    let value = |value: &str| {
        let is_fine = value.is_empty() || value.starts_with(['"', '\'']) || DeValue::parse(value).is_ok();
        if is_fine { value.into() } else { format!("\"{}\"", value.replace('"', "'")) }
    };
    match line.strip_suffix(',') {
        Some(item) if !line.contains('=') => format!("{},", value(item)),
        _ => rewrite(line, &str::to_owned, &value),
    }
}

fn inner_quotes(line: &str) -> String {
    let Some((key, rest)) = line.split_once("= \"").filter(|(key, _)| !key.contains(['{', '['])) else {
        return line.into();
    };
    rest.strip_suffix('"').map_or_else(|| line.into(), |inside| format!("{key}= \"{}\"", inside.replace('"', "'")))
}

/// Passes each key and each plain value of `key = value` through a repair, within lists and braces too.
fn rewrite(pair: &str, key: &dyn Fn(&str) -> String, value: &dyn Fn(&str) -> String) -> String {
    let name = outside_brackets(pair, '=')[0];
    let Some(rest) = pair.get(name.len() + 1..) else { return pair.into() };
    let code = outside_brackets(rest, '#')[0].trim_end();
    let written = code.trim_start();
    let items = |open, close, item: &dyn Fn(&str) -> String| {
        let inside = written.strip_prefix(open)?.strip_suffix(close)?;
        let spaced = |text: &str| text.replacen(text.trim(), &item(text.trim()), 1);
        Some(format!(
            "{open}{}{close}",
            outside_brackets(inside, ',').into_iter().map(spaced).collect::<Vec<_>>().join(",")
        ))
    };
    let repaired = items('{', '}', &|pair| rewrite(pair, key, value))
        .or_else(|| items('[', ']', value))
        .unwrap_or_else(|| if written.starts_with(['[', '{']) { written.into() } else { value(written) });
    format!("{}={}{repaired}{}", key(name), &code[..code.len() - written.len()], &rest[code.len()..])
}

/// Splits at each `separator` that is in neither brackets nor double quotes.
fn outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut quoted) = (0_i32, false);
    let splits = |c| {
        match c {
            '"' => quoted = !quoted,
            '(' | '[' | '{' if !quoted => depth += 1,
            ')' | ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        c == separator && depth == 0 && !quoted
    };
    text.split(splits).collect()
}
