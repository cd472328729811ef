//! The order of turns when each side acts as one, written so that the exact engine has few states to tell apart, and
//! the simulator few members to go through.
//!
//! Of a group whose turns are alike, only the number who are ready is kept. Each of the three passes has its own note
//! of that, which holds 0 until it is needed, so that no state remembers what can no longer matter.

use super::{
    members::{Specialise, for_members, scratch_for_members},
    referee::Referee,
    weights::weighing,
};
use crate::{
    compile::{
        emit::{Emits, FALSE, Scratch, TRUE},
        evaluate::Evaluator,
        store::Property,
        value::Holder,
    },
    diagnostic::Result,
    model::{Binary, Op, Operand, Operand::Const, Range, VariableId},
};

/// Who of a group is to act.
#[derive(Clone, Copy)]
enum Ready {
    Count(Scratch),
    Flags(VariableId),
}

impl Referee<'_> {
    /// Whether the simulator gains by this order: a side has a few groups, and not all are of one member.
    pub(super) fn has_like_groups(&self, ev: &Evaluator, side: usize) -> bool {
        let (sides, are_few) = (&ev.store.roster.sides, |groups| groups <= Specialise::Freely as usize);
        let is_suited = ev.cell.choices.is_empty() && sides.iter().all(|side| are_few(side.groups.len()));
        let groups = ev.store.roster.groups_on(side).len();
        groups > 1 && (self.censuses[side].is_some() || (is_suited && sides[side].members.len() > groups))
    }

    /// The `light` side acts first where it `leads`. `begin` is told as each side's initiative comes up.
    pub(super) fn turns_by_tally(
        &self,
        ev: &mut Evaluator,
        (light, leads, tied): (usize, Operand, Operand),
        begin: impl Fn(&mut Evaluator, usize) -> Result<()>,
    ) -> Result<()> {
        let follows = ev.emit.code.not(leads);
        let follows_on_tie = ev.emit.code.and(follows, tied);
        let mut passes = Vec::new();
        // Those who act on a tie are those who were standing before either side did.
        for (side, acts, is_early) in [(light, leads, FALSE), (1 - light, TRUE, tied), (light, follows, follows_on_tie)]
        {
            let ready = Vec::from_iter(ev.store.roster.groups_on(side).into_iter().map(|it| (it, nobody(ev, it))));
            ev.when(is_early, |ev| self.note_ready(ev, &ready))?;
            passes.push((side, acts, is_early, ready));
        }
        let at_first = self.turns_go_on(ev)?;
        for (side, acts, is_early, ready) in passes {
            let by_now = self.turns_go_on(ev)?;
            let goes_on = ev.emit.code.select(is_early, at_first, by_now);
            let acts = ev.emit.code.and(acts, goes_on);
            ev.when(acts, |ev| {
                let afresh = ev.emit.code.not(is_early);
                ev.when(afresh, |ev| self.note_ready(ev, &ready))?;
                begin(ev, side)?;
                weighing(ev, side, |ev| {
                    ready.iter().try_for_each(|&(group, ready)| self.turns_of_group(ev, group, ready))
                })
            })?;
        }
        Ok(())
    }

    fn note_ready(&self, ev: &mut Evaluator, groups: &[(usize, Ready)]) -> Result<()> {
        if let [(group, Ready::Count(count))] = *groups {
            let standing = ev.standing_count(self.cx, ev.store.roster.groups[group].side, self.span)?;
            ev.emit.code.set(count, standing);
            return Ok(());
        }
        groups.iter().try_for_each(|&(group, ready)| {
            if let Ready::Count(count) = ready {
                let counted = self.count_at_once(ev, group)?;
                ev.emit.code.set(count, counted.unwrap_or(Const(0)));
                if counted.is_some() {
                    return Ok(());
                }
            }
            for_members(ev, &[group], Specialise::Generously, |ev, who| {
                let standing = self.standing(ev, who)?;
                match ready {
                    Ready::Count(count) => ev.emit.code.fold(count, Binary::Add, standing),
                    Ready::Flags(flags) => ev.emit.code.store(flags, who.index, standing),
                }
                Ok(())
            })
        })
    }

    /// How many of a group are standing, unless the exact engine needs that as a sum.
    fn count_at_once(&self, ev: &mut Evaluator, group: usize) -> Result<Option<Operand>> {
        let within = ev.store.roster.groups[group].members.clone();
        if let Some(census) = self.censuses[ev.store.roster.groups[group].side] {
            return Ok(Some(census.standing_in(ev, group)));
        }
        if ev.store.facts.counts_members || within.len() == 1 {
            return Ok(None);
        }
        let (variable, _) =
            ev.variable_for(self.cx, Property::Standing.of(&ev.store.roster.first_member(group), self.span))?;
        Ok(Some(ev.emit.code.search(Op::Count { variable, within, equal: TRUE })))
    }

    fn turns_of_group(&self, ev: &mut Evaluator, group: usize, ready: Ready) -> Result<()> {
        let (side, first) = (ev.store.roster.groups[group].side, ev.store.roster.groups[group].members.start);
        match ready {
            Ready::Flags(flags) => for_members(ev, &[group], Specialise::Generously, |ev, who| {
                let acts = ev.emit.code.load(flags, who.index);
                ev.when(acts, |ev| self.turn(ev, who, side))
            }),
            Ready::Count(count) => {
                let count = ev.emit.code.get(count);
                ev.repeat(first.into(), count, |ev, index| {
                    self.turn(ev, &Holder::member(index, [group]), side)?;
                    if ev.store.roster.groups[group].members.len() > 1 && ev.emit.code.block_may_depend_on(index) {
                        ev.store.facts.learn_turns_differ_in(group);
                    }
                    Ok(())
                })
            }
        }
    }
}

fn nobody(ev: &mut Evaluator, group: usize) -> Ready {
    if ev.store.facts.turns_differ_in.contains(&group) {
        return Ready::Flags(scratch_for_members(ev, Range::TRUTH));
    }
    Ready::Count(ev.emit.code.scratch_from(0, Range::new(0, ev.store.roster.groups[group].members.len() as i64)))
}
