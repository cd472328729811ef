//! What an analysis, or one case of an axis, adds to a cell.

use num_rational::Rational64;

use super::{
    cast::{Description, Whose},
    layer::{Layer, RuleKeys},
    loader::{Loader, Location},
    settings::{About, SettingKeys},
    trial::FightSection,
};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Result},
    document::{ByName, Item, Node, Read, Section, keys},
};

keys! {
    /// The sections that both an analysis and a case may hold.
    pub(super) struct CaseKeys {
        rules: RuleKeys,
        /// Each side's attributes.
        sides: ByName<Description> = [sides.NAME],
        /// Two sides, each with its combatants and their numbers. One may be a list, for one fight after another.
        fight: Option<FightSection>,
    }
}

#[derive(Debug, Default)]
pub(super) struct Case {
    pub layer: Layer,
    pub fight: Option<FightSection>,
    /// On an axis of values: its value, if that is a plain number.
    pub number: Option<Rational64>,
}

impl Case {
    /// `descriptions` are those written as `NAME.attribute`.
    pub fn new(keys: CaseKeys, descriptions: Vec<Description>, loader: &mut Loader, here: &Location) -> Result<Self> {
        let mut layer = loader.layer(keys.rules, here)?;
        let sides = keys.sides.into_iter().map(|description| Description { whose: Whose::Side, ..description });
        layer.descriptions.extend(sides.chain(descriptions));
        layer.descriptions.arrange_by_key(|description| description.name.span.bytes().start);
        Ok(Self { layer, fight: keys.fight, number: None })
    }

    /// Reads a labelled case.
    pub fn read(section: &Node, loader: &mut Loader, here: &Location) -> Result<Self> {
        let section = section.split_at_dots();
        let described = |item| check_is_description(item).and_then(|()| Description::read(item, ""));
        let descriptions = CaseKeys::others(&section).map(described).collect::<Result<_>>()?;
        Self::new(CaseKeys::pick(&section)?, descriptions, loader, here)
    }
}

fn check_is_description(item: &Item) -> Result<()> {
    let name = item.name();
    let mut shared = About::names().chain(SettingKeys::names()).chain(["measure", "repeat", "vary"]);
    if shared.any(|key| key == name) {
        let fault = Diagnostic::meaning(
            item.key.span(),
            format!("`{name}` is the same for every case, so a case cannot set it"),
        );
        return Err(fault.note("a case holds rule sections, attributes and the sides of the fight"));
    }
    if item.node.section().is_some() {
        return Ok(());
    }
    let value = item.node.span.text();
    Err(Diagnostic::meaning(item.key.span(), format!("this case does not say what kind of thing `{name}` is"))
        .suggest(name, RuleKeys::names())
        .fix(format!("for a name, write `define.{name} = {value}`; for an attribute, `attacker.{name} = {value}`")))
}
