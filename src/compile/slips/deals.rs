//! Two hands that are each dealt from the whole of one deck.

use rustc_hash::FxHashMap;

use super::trace::Deal;
use crate::diagnostic::{Diagnostic, Result};

pub fn check_deals(deals: &[Deal]) -> Result<()> {
    let mut first_from = FxHashMap::default();
    for deal in deals {
        let (first, deck): (&Deal, _) = (first_from.entry(&deal.deck).or_insert(deal), &deal.deck);
        if first.number != deal.number {
            return Err(Diagnostic::meaning(&deal.span, format!("both hands come from the full `{deck}`, so they could hold the same card"))
                .labelled(&first.span, "the other hand")
                .fix(format!("for one deck, name the first hand, and deal the second from `without({deck}, hand)`"))
                .fix(format!("for two decks, or one that is shuffled again, list the table twice under [tables], as `{deck}` and `{deck}_2`")));
        }
    }
    Ok(())
}
