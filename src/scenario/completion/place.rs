//! Where the cursor is.

use super::declared::{Declarations, OF_CASES};
use crate::{
    document::{Fitting, Piece, Read, Role, Section, pieces},
    scenario::{axes::CASE, case::CaseKeys, load::AnalysisKeys, loader::RulesFileKeys, rows::RowsKeys},
    syntax::BuiltinName,
};

pub(super) struct Place<'a> {
    pub role: Role,
    /// What has been typed of the key or value, less its opening quote.
    pub typed: &'a str,
    /// The quote that opened it, if any.
    pub quote: &'a str,
    /// Whether nothing follows on its line, so that an option should close what is open.
    pub ends_line: bool,
    /// The keys that lead here from the top of the file, or from the labelled case that it is in.
    /// `hero.level` in a case or an axis is given as `combatants.hero.level`.
    path: Vec<String>,
    /// Whether the path starts from a case.
    pub is_in_case: bool,
    /// Whether it is in the values of an axis or control.
    pub is_varied: bool,
    pub fitting: Fitting,
}

impl<'a> Place<'a> {
    pub fn new(text: &'a str, cursor: usize, is_analysis: bool, declared: &Declarations) -> Self {
        let (text, after) = text.split_at(cursor);
        let ends_line = after.split(['\n', '#']).next().is_none_or(|rest| rest.trim().is_empty());
        // With one more letter there is always a piece at the cursor, and a string that was closed is not it.
        let Piece { mut path, role, bytes, quote, .. } =
            pieces(&format!("{text}x")).pop().expect("the letter is in some piece");
        let (quote, mut typed) = text[bytes.start..].split_at(quote);
        let is_of_cases = path.first().is_some_and(|section| OF_CASES.contains(&section.as_str()));
        if is_of_cases {
            // In one pair of quotes, `"hero.level"` is two keys.
            if let (Some((owner, rest)), [_], Role::Key) = (typed.split_once('.'), &path[..], role) {
                path.push(owner.into());
                typed = rest;
            } else if let Some(key) = path.get(1).cloned() {
                path.splice(1..2, key.splitn(2, '.').map(String::from));
            }
        }
        let root = Fitting::new(if is_analysis { &AnalysisKeys::KIND } else { &RulesFileKeys::KIND });
        let keys = Vec::from_iter(path.iter().map(String::as_str));
        let cast = |owner: &str| {
            let is_stand_in = matches!(BuiltinName::named(owner), Some(BuiltinName::Attacker | BuiltinName::Defender));
            let is_combatant = is_stand_in || declared.has("combatants", owner);
            is_combatant.then_some("combatants").or_else(|| declared.has("fight", owner).then_some("sides"))
        };
        let is_rows_key = |key: &str| RowsKeys::names().any(|name| name == key);
        let (mut is_in_case, mut is_varied) = (false, false);
        let (fitting, path) = match keys[..] {
            [section, owner, ref rest @ ..] if is_of_cases && cast(owner).is_some() => {
                is_varied = true;
                let fitting =
                    if rest.is_empty() { root.under(&[section]) } else { root.under(&[&[section], rest].concat()) };
                (fitting, [cast(owner).as_slice(), &[owner], rest].concat())
            }
            [_, _, label, ref rest @ ..]
                if is_of_cases && !is_rows_key(label) && (role != Role::Value || !rest.is_empty()) =>
            {
                is_in_case = true;
                let owner = rest.first().filter(|&key| CaseKeys::names().all(|name| name != *key));
                let section = owner.map(|owner| cast(owner).unwrap_or("combatants"));
                (Fitting::new(&CASE).under(rest), [section.as_slice(), rest].concat())
            }
            _ => {
                is_varied = is_of_cases && keys.len() > 1;
                (root.under(&keys), keys.clone())
            }
        };
        let path = path.into_iter().map(String::from).collect();
        Self { role, typed, quote, ends_line, path, is_in_case, is_varied, fitting }
    }

    pub fn path(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }
}
