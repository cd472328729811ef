//! The section `[best]`.

use super::Measure;
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{At, Item, Read, Section, ValueKind, keys},
    model::Goal,
    syntax::Ident,
};

keys! {
    struct BestKeys: "[best]" {
        /// The chance or mean that the choices are to make as high as they can.
        highest: Option<At<Excerpt>> = "win",
        /// The chance or mean that the choices are to make as low as they can.
        lowest: Option<At<Excerpt>> = "rounds",
    }
}

/// What `[best]` asks for.
#[derive(Clone, Debug)]
pub struct Best {
    pub measure: Ident,
    pub is_highest: bool,
}

impl Read for Best {
    const KIND: ValueKind = BestKeys::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let best = |name: At<Excerpt>, is_highest| Ok(Self { measure: Ident::any(&name), is_highest });
        if let Some(along) = item.node.get("along") {
            return Err(BestKeys::unknown(along)
                .fix("for the best case of an axis, write a heading like `[best_case.best_weapon]`"));
        }
        match BestKeys::read(item, example)? {
            BestKeys { highest: Some(name), lowest: None } => best(name, true),
            BestKeys { highest: None, lowest: Some(name) } => best(name, false),
            BestKeys { lowest: Some(other), .. } => {
                Err(Diagnostic::meaning(&other.key, "play can be best for only one measure")
                    .fix("keep either `highest` or `lowest`")
                    .fix("to weigh two things, put both in one mean, as in `mean(10 * heroes.wins - rounds)`"))
            }
            BestKeys { .. } => Err(Diagnostic::meaning(item.key.span(), "[best] does not say what is best")
                .fix("add a line like `highest = \"win\"`, with the name of a measure")),
        }
    }
}

impl Best {
    /// Its measure's place among a cell's `measures`, once the analysis has been checked.
    pub fn goal(&self, measures: &[Measure]) -> Option<Goal> {
        let measure = measures.iter().position(|measure| measure.name.text == self.measure.text)?;
        Some(Goal { measure, is_highest: self.is_highest })
    }
}
