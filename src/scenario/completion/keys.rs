//! What fits as a key, or in a heading.

use super::{
    declared::{Declarations, Declared},
    expressions::is_side,
    offer::{Completion, CompletionKind},
    place::Place,
};
use crate::{
    document::{Fitting, KeyRow, Role, Section, ValueKind},
    scenario::{TARGET, cast::OriginKeys, table::column_key},
    syntax::{BuiltinName, FightFunction},
};

const STAND_INS: [BuiltinName; 2] = [BuiltinName::Attacker, BuiltinName::Defender];

/// A key, and what comes after it on its line.
struct Key {
    offer: Completion,
    follower: &'static str,
}

pub(super) fn offers(place: &Place, declared: &Declarations) -> Vec<Completion> {
    let is_top = place.path().is_empty() && !place.is_in_case;
    let fixed = place.fitting.keys().filter_map(|row| of_the_format(row, place.role, is_top));
    let named = named(place, declared).into_iter();
    let named = named.filter(|key| place.role == Role::Key || place.fitting.under(&[&key.offer.label]).takes_section());
    let written = |Key { offer, follower }: Key| match place.role {
        Role::Key if place.quote.is_empty() && offer.insert == offer.label => {
            let insert = format!("{}{follower}", column_key(&offer.label));
            offer.written(insert)
        }
        Role::Heading { is_double } if place.quote.is_empty() && place.ends_line => {
            let entries = place.fitting.under(&[&offer.label, ""]);
            let needs_name = is_top && entries.keys().next().is_some() && !entries.takes_text();
            let insert = format!(
                "{}{}",
                offer.insert,
                if is_double {
                    "]]"
                } else if needs_name {
                    "."
                } else {
                    "]"
                }
            );
            offer.written(insert)
        }
        _ => offer,
    };
    named.chain(fixed).map(written).collect()
}

fn of_the_format(row: &'static KeyRow, role: Role, is_top: bool) -> Option<Key> {
    let (name, fitting) = (row.spellings[0], Fitting::new(row.kind));
    let is_section = fitting.takes_section() && !fitting.takes_text();
    let is_repeated = is_section && matches!(row.kind, ValueKind::List(_));
    let offer = Completion::new(if is_section { CompletionKind::Section } else { CompletionKind::Key }, name, row.help);
    let offer = match role {
        Role::Heading { is_double } if !is_section || is_double && !is_repeated => return None,
        Role::Heading { is_double: false } if is_repeated && is_top => offer.written(format!("[{name}]")),
        Role::Key if is_top && is_repeated => offer.written(format!("[[{name}]]")),
        Role::Key if is_top && is_section => offer.written(format!("[{name}]")),
        _ => offer,
    };
    Some(Key { offer, follower: if is_section && !is_repeated { "." } else { " = " } })
}

/// The keys that the rules, or the analysis itself, have given names to.
fn named(place: &Place, declared: &Declarations) -> Vec<Key> {
    let valued = |offer| Key { offer, follower: " = " };
    let owner = |offer| Key { offer, follower: "." };
    let builtin = |name: &BuiltinName| Completion::new(CompletionKind::Name, name.name(), name.help());
    let bare = |section, kind| declared.under(section).map(move |it| Completion::new(kind, it.name(), &it.about()));
    let attributes = |section| bare(section, CompletionKind::Attribute).map(valued);
    let combatants = || bare("combatants", CompletionKind::Name).chain(STAND_INS.iter().map(builtin));
    let sides = || bare("fight", CompletionKind::Name).filter(|side| is_side(&side.label));
    let whole = |it: Declared| valued(Completion::new(CompletionKind::Name, it.key, &it.about()));
    let inherited = |section| declared.under(section).filter(|it| !it.is_own || place.is_in_case).map(whole);
    match place.path()[..] {
        [] if place.is_in_case => combatants().chain(sides()).map(owner).collect(),
        ["vary" | "controls"] => {
            combatants().chain(sides()).map(owner).chain(declared.under("define").map(whole)).collect()
        }
        ["combatants"] => combatants().map(owner).collect(),
        ["sides"] => sides().map(owner).collect(),
        ["combatants", _] => {
            let origins = OriginKeys::KEYS.iter().filter_map(|row| of_the_format(row, Role::Key, false));
            attributes("attributes").chain(origins).collect()
        }
        ["sides", _] => attributes("side_attributes").collect(),
        ["define"] => {
            let called = |it: &FightFunction| Completion::new(CompletionKind::Function, &it.signature(), it.help());
            FightFunction::ALL.iter().map(called).map(valued).chain(inherited("define")).collect()
        }
        ["effects" | "actions"] => inherited(place.path()[0]).map(|key| owner(key.offer)).collect(),
        [section @ ("state" | "tables")] => inherited(section).collect(),
        ["fight", _] => bare("combatants", CompletionKind::Name).map(valued).collect(),
        [section @ ("effects" | "actions"), _, "set"] => {
            let roles = [BuiltinName::Itself].iter().chain(&STAND_INS).map(builtin);
            let target = Completion::new(CompletionKind::Name, TARGET, "Whom the action is aimed at.");
            let owners = roles.chain((section == "actions").then_some(target)).chain(combatants()).chain(sides());
            owners.map(owner).chain(bare("state", CompletionKind::Name).map(valued)).collect()
        }
        ["effects" | "actions", _, "set", ..] => {
            attributes("attributes").chain(attributes("side_attributes")).collect()
        }
        ["labels"] => bare("measure", CompletionKind::Name).chain(axes(declared)).map(valued).collect(),
        [_, .., "only" | "highlight" | "baseline" | "matches" | "at"] => axes(declared).map(valued).collect(),
        _ => Vec::new(),
    }
}

/// The axes that have a name of one part, or are written in one pair of quotes.
pub(super) fn axes(declared: &Declarations) -> impl Iterator<Item = Completion> {
    let is_owner = |name: &str| BuiltinName::named(name).is_some() || declared.has("combatants", name);
    declared.offers("vary", CompletionKind::Name).into_iter().filter(move |axis| !is_owner(&axis.label))
}
