//! Code for each of many combatants, or for any one of them.

use crate::{
    compile::{
        emit::{Emits, Opening},
        evaluate::Evaluator,
        value::{Fraction, Holder, Tier},
    },
    diagnostic::Result,
    model::{Lifetime, Operand, Range, Statement, VariableId, walk},
};

/// How many groups get a loop each, in which their fixed attributes fold away. More than that share one loop.
#[derive(Clone, Copy)]
pub enum Specialise {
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
    for batch in groups.chunks(if groups.len() <= specialise as usize { 1 } else { groups.len() }) {
        let members = ev.store.roster.members_of(batch);
        ev.for_each(members, |ev, index| write(ev, &Holder::member(index, batch.iter().copied())))?;
    }
    Ok(())
}

/// A variable with an element for each combatant, which lasts only for a round.
pub fn scratch_for_members(ev: &mut Evaluator, range: Range) -> VariableId {
    ev.emit.code.variable(ev.store.roster.len(Tier::Member), range, Lifetime::Phase)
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
        let ((code, answer), mut can_fail) = (ev.block(Opening::Loop, |ev| ask(ev, &anyone))?, false);
        walk(&code, &mut |statement| can_fail |= matches!(statement, Statement::Fail { .. } | Statement::Mark(_)));
        Ok(Self { answer, can_fail })
    }

    /// The answer, if it is the same for all and so need not be asked.
    pub fn constant(&self) -> Option<Fraction> {
        let Fraction { numerator, denominator } = self.answer;
        (numerator.constant().is_some() && denominator.constant().is_some() && !self.can_fail).then_some(self.answer)
    }
}
