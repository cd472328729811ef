//! Lists of abilities, and the words that come with an attack.

use super::{
    claims::{Claim, Claims},
    form::Attached,
    plan::Rules,
    reader::Reader,
    text::{ability_name, is_nothing, list_items, plain, split},
};
use crate::{scenario::table::Filling, syntax::Word};

/// Reads the abilities of one row.
pub(super) struct Abilities<'a> {
    pub rules: &'a Rules<'a>,
    pub row: usize,
    /// Those that no form knows, or that would undo another.
    pub unused: Vec<Word>,
}

impl Abilities<'_> {
    /// The attributes that plain `text` gives, with their values, if these rules have them all.
    pub fn meaning<'r>(&self, reader: &Reader<'r>, text: &str, attached: Attached) -> Option<Vec<(&'r str, String)>> {
        let declared = |(name, value): (Option<&'r str>, String)| {
            Some((name.filter(|it| self.rules.attributes.contains_key(it))?, value))
        };
        reader.by_form(text, attached)?.into_iter().map(declared).collect()
    }

    pub fn add(&mut self, claims: &mut Claims, column: usize, reader: Option<&Reader>, text: &str, attached: Attached) {
        let meaning = reader.and_then(|reader| self.meaning(reader, &plain(text), attached));
        let claim = |(name, value)| (name, Claim::incidental(column, Filling::Value(value)));
        let all = meaning.map(|meaning| Vec::from_iter(meaning.into_iter().map(claim)));
        match all.filter(|all| all.iter().all(|(name, claim)| claims.rival(name, self.row, claim).is_none())) {
            Some(all) => all.into_iter().for_each(|(name, claim)| claims.add(name, self.row, claim)),
            None => self.unused.push(ability_name(text)),
        }
    }

    pub fn add_list(&mut self, claims: &mut Claims, column: usize, reader: &Reader) {
        for item in list_items(self.rules.table.text(self.row, column))
            .into_iter()
            .filter(|&item| !is_nothing(item) && item != "0")
        {
            let is_known = |item: &&str| self.meaning(reader, &plain(item), Attached::All).is_some();
            let parts = split(item, &[" and ", "&", " + ", "/"]);
            let is_several = parts.len() > 1 && !is_known(&item) && parts.iter().any(is_known);
            for item in if is_several { parts } else { vec![item] } {
                self.add(claims, column, Some(reader), item, Attached::All);
            }
        }
    }
}
