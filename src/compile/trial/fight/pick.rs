//! Picking one of a side: among those standing who pass a filter, one with the highest score, ties at random.
//!
//! When anyone standing will do, the pick is one roll. Otherwise each candidate is rated, those on top are counted,
//! and the roll is among them.

use super::{
    ratings::{Leaders, Pick, Ratings},
    referee::Referee,
};
use crate::{
    compile::{
        emit::{Emits, TRUE},
        evaluate::Evaluator,
        store::Property,
        value::Holder,
    },
    diagnostic::Result,
    model::{Operand, Operand::Const},
};

impl Referee<'_> {
    /// Writes statements that run, with the one who is picked, if there is one.
    pub(super) fn with_picked(
        &self,
        ev: &mut Evaluator,
        pick: Pick,
        write: impl FnOnce(&mut Evaluator, &Holder) -> Result<()>,
    ) -> Result<()> {
        if let Some(alone) = ev.store.roster.alone_on(pick.side) {
            let passes = self.passes(ev, pick, &alone)?;
            return ev.when(passes, |ev| write(ev, &alone));
        }
        if let Some(census) = self.census_of(pick.side) {
            return self.with_counted(ev, census, pick, write);
        }
        let any_score = pick.preference(ev)?;
        let passes = |ev: &mut Evaluator, who: &Holder| self.passes(ev, pick, who);
        let rate = |any_score| Ratings::new(ev, Pick { filter: &passes, ..pick }, any_score, self.span);
        let leaders = any_score.map(rate).transpose()?.map(|(_, leaders)| leaders);
        let count = leaders.map_or_else(|| ev.standing_count(self.cx, pick.side, self.span), |it| Ok(it.count))?;
        // With no filter it need not wait for the ratings, so that they can be left until an attack has hit.
        let takes_anyone = leaders.is_some() && pick.takes_anyone(ev)?;
        let anyone = if takes_anyone { ev.standing_count(self.cx, pick.side, self.span)? } else { count };
        let anyone = ev.emit.code.positive(anyone);
        ev.when(anyone, |ev| {
            let groups = ev.store.roster.groups_on(pick.side);
            let index = match (leaders, &self.lists[pick.side]) {
                (Some(leaders), _) => leaders.draw(ev, pick.side),
                (None, Some(list)) => list.draw(&mut ev.emit.code, count),
                (None, None) => {
                    let first = Const(ev.store.roster.sides[pick.side].members.start.into());
                    let all = Holder::member(first, groups.clone());
                    let (marks, _) = ev.variable_for(self.cx, Property::Standing.of(&all, self.span))?;
                    Leaders { marks, mark: TRUE, count }.draw(ev, pick.side)
                }
            };
            write(ev, &Holder::member(index, groups))
        })
    }

    pub(super) fn passes(&self, ev: &mut Evaluator, pick: Pick, who: &Holder) -> Result<Operand> {
        let standing = self.standing(ev, who)?;
        ev.and_then(standing, |ev| (pick.filter)(ev, who))
    }
}
