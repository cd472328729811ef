//! Messages for text that the grammar has no place for, with the habits of other tools in mind.

use super::{
    ExprKind,
    characters::{continues_name, leading, starts_name, starts_with_digit},
    dice::starts_die,
    parse_expression,
    parser::{Parser, is_keyword},
};
use crate::diagnostic::{Diagnostic, Excerpt};

/// What may come after a value in other languages, and what to write here.
const AFTER_VALUE: [(&[&str], &str); 14] = [
    (&["=>"], "write `>=`"),
    (&["=<"], "write `<=`"),
    (&["<>", "~="], "write `!=`"),
    (&["=", "is"], "to compare, write `==`"),
    (&["&&", "&"], "write `and`"),
    (&["||", "|"], "write `or`; a measure's condition follows `given`"),
    (&["?", "if"], "write `if a then b else c`; a measure's condition follows `given`"),
    (&["elif", "elseif", "elsif"], "write `else if`"),
    (&["^", "**"], "there are no powers: multiply, as in `x * x` where `x` is a name, or use a table"),
    (&["for"], "`for each member of SIDE` goes at the end of a measure, after its closing bracket"),
    (&["mod"], "for a remainder, write `%`"),
    (&["given"], "`given` goes directly inside a measure's brackets, as in `mean(damage given hit)`"),
    (
        &["..", "to"],
        "test a range with `x in 3..5`; to try each value in turn, put `x = \"3..5\"` or `attacker.level = \"3..5\"` under [vary]",
    ),
    (&["!"], "a modifier follows its dice with no space, as in `3d6!`"),
];

/// What may start a value in other languages, and what to write here.
const BEFORE_VALUE: [(&[&str], &str); 6] = [
    (&["!"], "write `not`"),
    (&["not"], "put brackets around `not` and its condition"),
    (
        &["{"],
        "to choose among rolls, write `max(d6, d8)` or `highest(2, pool(d6, d8, d10))`; for a die's faces, `d{1,1,2,5}`",
    ),
    (&["["], "group with round brackets; a list goes after `in`, or under [vary]"),
    (&["/r", "/roll"], "leave out the chat command; `5d10>8` is then `5d10cs>=8`, and Foundry's `d6x5` is `d6!5`"),
    (&["@", "$"], "write a name with no sign before it"),
];

impl Parser<'_> {
    /// The fault when something other than `wanted` follows a value.
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let mut fixes = self.fixes_after_dice();
        if fixes.is_empty() {
            fixes.extend(self.fix_for_neighbours());
        }
        self.misplaced(wanted, &AFTER_VALUE, fixes)
    }

    /// The fixes if what comes next is another dialect's modifier of the latest dice.
    fn fixes_after_dice(&self) -> Vec<String> {
        let written = Some(&self.text()[self.last_dice.clone()]).filter(|written| !written.is_empty());
        match written.map(|written| parse_expression(&Excerpt::whole("", written)).map(|expr| expr.kind)) {
            Some(Ok(ExprKind::Dice(dice))) => self.fixes_for_spaced_modifiers(&dice, self.last_dice.clone()),
            _ => Vec::new(),
        }
    }

    pub fn missing_value(&self) -> Diagnostic {
        if self.at == 0 && self.ahead().is_empty() {
            let fault = Diagnostic::syntax(&self.span(0, 0), "this value is empty");
            return fault.fix("write a number, dice or another expression");
        }
        let word = self.next_word();
        let reserved = is_keyword(word).then(|| format!("`{word}` is part of the language, so it cannot be a name"));
        match self.fix_for_group() {
            Some(fix) => self.misplaced("a value", &[], vec![fix]),
            None => self.misplaced("a value", &BEFORE_VALUE, reserved.into_iter().collect()),
        }
    }

    fn misplaced(&self, wanted: &str, habits: &[(&[&str], &str)], other_fixes: Vec<String>) -> Diagnostic {
        let (ahead, word) = (self.ahead(), self.next_word());
        let Some(first) = ahead.chars().next() else {
            let last = self.span(self.at.saturating_sub(1), 1);
            return Diagnostic::syntax(&last, format!("the expression ends where it needs {wanted}"));
        };
        let is_next = |habit: &&&str| if word.is_empty() { ahead.starts_with(**habit) } else { **habit == word };
        let habit = habits.iter().find_map(|(spellings, fix)| Some((*spellings.iter().find(is_next)?, *fix)));
        let found = habit.map_or(if word.is_empty() { &ahead[..first.len_utf8()] } else { word }, |(found, _)| found);
        let span = self.span(self.next_start(), found.len());
        let fault = Diagnostic::syntax(&span, format!("expected {wanted}, but found `{found}`"));
        habit.map_or(other_fixes, |(_, fix)| vec![fix.into()]).into_iter().fold(fault, Diagnostic::fix)
    }

    /// A fix for two things that stand side by side with no operator.
    fn fix_for_neighbours(&self) -> Option<String> {
        let (before, ahead, word) = (self.text_from(0), self.ahead(), self.next_word());
        let last = &before[before.trim_end_matches(continues_name).len()..];
        let letters = leading(word, char::is_alphabetic).to_lowercase();
        Some(if starts_die(ahead) && last.parse::<u64>().is_ok() {
            format!("write the count with no space: `{last}{word}`")
        } else if starts_die(ahead) && !last.contains(|c: char| c.is_ascii_digit()) {
            format!("a count that is worked out goes in brackets, with no space: `(level){word}`")
        } else if ["ro", "rr", "k", "kh", "kl", "dh", "dl", "cs"].contains(&letters.as_str()) {
            match starts_die(last.trim_start_matches(|c: char| c.is_ascii_digit())) {
                true => format!("a modifier follows its dice with no space: `{last}{word}`"),
                false => format!(
                    "a modifier goes directly on dice, as in `4d6{word}`; of a name, ask `highest(3, {last})` or `count({last}, 6)`"
                ),
            }
        } else if self.touching().strip_prefix(',').is_some_and(starts_with_digit) && starts_with_digit(last) {
            "write decimals with a point, as in `1.5`, and thousands with no comma".into()
        } else if let Some((label, _)) = ahead.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            format!("leave out labels such as `[{label}]`; a remark goes after `#`, at the end of its line")
        } else if ahead.starts_with('(') {
            "to multiply, write `*`".into()
        } else if last.starts_with(starts_name)
            && word.starts_with(starts_name)
            && !starts_die(last)
            && !is_keyword(word)
        {
            format!("a name has no spaces, `{last}_{word}`, and a word goes in quotes, `'{last} {word}'`")
        } else if word.starts_with(starts_name) && !is_keyword(word) {
            "if this is a remark, put it after `#`, at the end of its line".into()
        } else {
            return None;
        })
    }
}
