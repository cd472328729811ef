//! The list of a large side's standing members, so that a pick among them costs the same however many there are.

use crate::{
    compile::{
        emit::{Builder, Emits},
        evaluate::{Context, Evaluator},
        value::Holder,
    },
    diagnostic::{Result, Span},
    model::{Binary, Lifetime, Operand, Range, VariableId},
};

/// Up to this many enemies, counting along their flags is quicker than keeping a list.
const SMALL_SIDE: usize = 16;

/// A side's standing members, in no order. One who falls is replaced by the last.
#[derive(Clone, Copy)]
pub struct StandingList {
    members: VariableId,
    /// Where each combatant is in `members`.
    positions: VariableId,
    first: i64,
}

impl StandingList {
    pub fn new(ev: &mut Evaluator, side: usize, span: &Span) -> Result<Option<Self>> {
        let everyone = ev.store.roster.sides[side].members.clone();
        let is_listed = !ev.store.facts.counts_members;
        let Some(indices) = Range::of_indices(&everyone).filter(|_| everyone.len() > SMALL_SIDE && is_listed) else {
            return Ok(None);
        };
        let len = everyone.len() as u32;
        let members = ev.emit.code.variable(len, indices, Lifetime::Trial);
        let positions = ev.emit.code.variable(len, Range::new(0, i64::from(len) - 1), Lifetime::Trial);
        ev.among_starts(Context::default(), ev.store.roster.listed == Some(side), |ev, cx| {
            for group in ev.store.roster.groups_on(side) {
                let earlier = ev.headcount_before(cx, group)?;
                let (start, headcount) =
                    (i64::from(ev.store.roster.groups[group].members.start), ev.headcount(cx, group)?);
                ev.repeat(start, headcount, |ev, index| {
                    let (in_group, on_side) = (ev.emit.code.add(index, -start), ev.emit.code.add(index, -indices.low));
                    let position = ev.emit.checked(Binary::Add, earlier, in_group, span);
                    ev.emit.code.store(members, position, index);
                    ev.emit.code.store(positions, on_side, position);
                    Ok(())
                })?;
            }
            Ok(Some(Self { members, positions, first: indices.low }))
        })
    }

    /// One of the `count` who are standing, each as likely.
    pub fn draw(&self, code: &mut Builder, count: Operand) -> Operand {
        let rank = code.one_of(count);
        let position = code.add(rank, -1);
        let member = code.load(self.members, position);
        // If only those who are drawn ever fall, the positions are then never read, and so never kept.
        let on_side = code.add(member, -self.first);
        code.assume(self.positions, on_side, position);
        member
    }

    /// Adds one who stands again after `earlier` others.
    pub fn add(&self, code: &mut Builder, who: &Holder, earlier: Operand) {
        let (risen, position) =
            (code.add(who.index, -self.first), code.clamp(earlier, code.variable_range(self.positions)));
        code.store(self.members, position, who.index);
        code.store(self.positions, risen, position);
    }

    /// Takes out one who has fallen, leaving `left`.
    pub fn remove(&self, code: &mut Builder, who: &Holder, left: Operand) {
        let fallen = code.add(who.index, -self.first);
        let (position, last) = (code.load(self.positions, fallen), code.load(self.members, left));
        let moved = code.add(last, -self.first);
        code.store(self.members, position, last);
        code.store(self.positions, moved, position);
    }
}
