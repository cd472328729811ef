//! Code for each of many combatants, or for any one of them.

use crate::{
    compile::{
        emit::{BlockKind, Emits, FALSE},
        evaluate::Evaluator,
        value::{Fraction, Holder, Tier},
    },
    diagnostic::Result,
    model::{Lifetime, Membership, Operand, Operand::Const, Range, Statement, VariableId, walk},
};

/// How many groups get a loop each, in which their fixed attributes fold away. More than that share one loop.
#[derive(Clone, Copy)]
pub enum Specialise {
    /// For code that runs once in a fight, or that the exact engine needs group by group.
    Generously = 16,
    Freely = 8,
    /// For code that is itself repeated for each attacker.
    Sparingly = 2,
}

/// Writes statements that run for each member of these adjoining groups, in the order listed.
pub fn for_members(
    ev: &mut Evaluator,
    groups: &[usize],
    specialise: Specialise,
    mut write: impl FnMut(&mut Evaluator, &Holder) -> Result<()>,
) -> Result<()> {
    let is_apart =
        groups.len() <= specialise as usize || (matches!(specialise, Specialise::Generously) && !ev.alike.may_share());
    for batch in groups.chunks(if is_apart { 1 } else { groups.len() }) {
        let members = ev.store.roster.members_of(batch);
        ev.for_each(members, |ev, index| write(ev, &Holder::member(index, batch.iter().copied())))?;
    }
    Ok(())
}

/// Notes what `ask` comes to for each member, so that acting on it changes no answer. `None` if it never holds.
pub fn flag_members(
    ev: &mut Evaluator,
    groups: &[usize],
    specialise: Specialise,
    mut ask: impl FnMut(&mut Evaluator, &Holder) -> Result<Operand>,
) -> Result<Option<VariableId>> {
    let (flags, mut anyone) = (scratch_for_members(ev, Range::TRUTH), false);
    for_members(ev, groups, specialise, |ev, who| {
        let holds = ask(ev, who)?;
        anyone |= holds != FALSE;
        ev.emit.code.store(flags, who.index, holds);
        Ok(())
    })?;
    Ok(anyone.then_some(flags))
}

pub fn for_flagged(
    ev: &mut Evaluator,
    groups: &[usize],
    flags: VariableId,
    mut write: impl FnMut(&mut Evaluator, &Holder) -> Result<()>,
) -> Result<()> {
    for_members(ev, groups, Specialise::Sparingly, |ev, who| {
        let is_flagged = ev.emit.code.load(flags, who.index);
        ev.when(is_flagged, |ev| write(ev, who))
    })
}

/// Writes statements for each of a side. A few are written out one by one, so that their fixed attributes fold away.
pub fn for_candidates(
    ev: &mut Evaluator,
    side: usize,
    mut write: impl FnMut(&mut Evaluator, &Holder) -> Result<()>,
) -> Result<()> {
    const FEW: usize = 4;
    let (groups, members) = (ev.store.roster.groups_on(side), ev.store.roster.sides[side].members.clone());
    if ev.store.facts.counts_members {
        return for_members(ev, &groups, Specialise::Generously, write);
    }
    if members.len() > FEW {
        return ev.for_each(members, |ev, index| write(ev, &Holder::member(index, groups)));
    }
    for group in groups {
        for index in ev.store.roster.groups[group].members.clone() {
            write(ev, &Holder::member(Const(index.into()), [group]))?;
        }
    }
    Ok(())
}

/// A variable with an element for each combatant, which lasts only for a round.
pub fn scratch_for_members(ev: &mut Evaluator, range: Range) -> VariableId {
    let variable = ev.emit.code.variable(ev.store.roster.len(Tier::Member), range, Lifetime::Phase);
    if ev.store.facts.counts_members {
        ev.emit.code.declare(variable, Membership::Note);
    }
    variable
}

/// What a question comes to for an unknown member of some groups. Its operands tell only their ranges.
pub struct Probe {
    pub answer: Fraction,
    can_fail: bool,
}

impl Probe {
    /// Compiles `ask` without keeping its code.
    pub fn over(
        ev: &mut Evaluator,
        groups: &[usize],
        ask: impl FnOnce(&mut Evaluator, &Holder) -> Result<Fraction>,
    ) -> Result<Self> {
        let members = ev.store.roster.members_of(groups);
        let anyone = ev.emit.code.register(Range::of_indices(&members).unwrap_or(Range::only(0)));
        let anyone = Holder::member(Operand::Reg(anyone), groups.iter().copied());
        let ((code, answer), mut can_fail) = (ev.block(BlockKind::Loop, |ev| ask(ev, &anyone))?, false);
        walk(&code, &mut |statement| can_fail |= matches!(statement, Statement::Fail { .. } | Statement::Mark(_)));
        Ok(Self { answer, can_fail })
    }

    /// The answer, if it is the same for all and so need not be asked.
    pub fn constant(&self) -> Option<Fraction> {
        let Fraction { numerator, denominator } = self.answer;
        (numerator.constant().is_some() && denominator.constant().is_some() && !self.can_fail).then_some(self.answer)
    }
}
