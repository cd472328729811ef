//! A fight's turn order, written once as model code that both engines run.

mod falls;
mod order;
mod preference;
mod queue;
mod targeting;
mod turn;

use self::{falls::Clock, targeting::StandingList};
use crate::{
    compile::{
        builder::{FALSE, Opening, TRUE},
        facts::Slot,
        lower::{Lowerer, Moment, Phrase, Setting},
        script::Role,
        value::{Number, Tier, Who},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Lifetime, Operand, Operand::Const, Range, Statement, VariableId, walk},
    scenario::{Each, Trigger},
    syntax::FightFunction,
};

/// The index of a variable that has one element.
const ONLY: Operand = Const(0);

/// How many groups get a loop each, in which their fixed attributes fold away. More than that share one loop.
#[derive(Clone, Copy)]
enum Specialise {
    Freely = 8,
    /// For code that is itself repeated for each attacker.
    Sparingly = 2,
}

#[derive(Clone)]
pub struct Fight<'a> {
    span: &'a Span,
    /// Set when anyone at all may be out.
    check_everyone: VariableId,
    /// For each side that is large enough to need one.
    lists: [Option<StandingList>; 2],
    /// While initiative values are being resolved one combatant at a time.
    clock: Option<Clock>,
}

impl<'a> Fight<'a> {
    /// `None` if the headcounts need other room than the roster has made.
    pub fn new(lowerer: &mut Lowerer<'a>, span: &'a Span) -> Result<Option<Self>> {
        if !lowerer.cell.definitions.contains_key(FightFunction::Out.name()) {
            return Err(Diagnostic::meaning(span, "a fight needs to know when a combatant is out of it")
                .fix("add `\"out(c)\" = \"c.hp <= 0\"` under `[define]`, or list a system in `rules`"));
        }
        let mut room = Vec::new();
        for group in 0..lowerer.roster.groups.len() {
            let headcount = lowerer.headcount(group)?;
            room.push(lowerer.code.range(headcount).high.clamp(0, limits::SIDE_MEMBERS) as u32);
        }
        if lowerer.roster.groups.iter().map(|group| group.members.len() as u32).ne(room.iter().copied()) {
            lowerer.facts.start_again(room);
            return Ok(None);
        }
        lowerer.at_start(|lowerer| {
            for side in 0..2 {
                let size = lowerer.headcount_of(lowerer.roster.sides[side].groups.clone())?;
                lowerer.counted(size, limits::SIDE_MEMBERS, "combatants on a side", span);
            }
            Ok(())
        })?;
        lowerer.check_certain_failure()?;
        let check_everyone = scratch(lowerer, 1, Range::TRUTH);
        let lists = [StandingList::new(lowerer, 0, span)?, StandingList::new(lowerer, 1, span)?];
        Ok(Some(Self { span, check_everyone, lists, clock: None }))
    }

    /// What happens before the first round.
    pub fn open(&self, lowerer: &mut Lowerer<'a>) -> Result<()> {
        // The starting values usually show that nobody can be out yet.
        let moment = std::mem::replace(&mut lowerer.moment, Moment::StartingValues);
        let mut in_doubt = false;
        for group in everyone(lowerer) {
            let out = Probe::over(lowerer, &[group], |lowerer, who| self.is_out(lowerer, who).map(Number::whole))?;
            in_doubt |= out.constant() != Some(Number::ZERO);
        }
        lowerer.moment = moment;
        if in_doubt { self.check_all(lowerer) } else { Ok(()) }
    }

    pub fn round(&self, lowerer: &mut Lowerer<'a>) -> Result<()> {
        let number = lowerer.round();
        lowerer.announce(Role::Heading, || vec![Phrase::text("Round "), number.into()]);
        self.assume_not_ended(lowerer)?;
        lowerer.code.store(self.check_everyone, ONLY, FALSE);
        if lowerer.facts.out_reads_round {
            self.check_all(lowerer)?;
        }
        let order = self.roll_initiative(lowerer)?;
        self.round_events(lowerer, Trigger::RoundStart)?;
        // Once a side has nobody standing, the other has no targets, so the turns need no test of their own.
        self.take_turns(lowerer, order)?;
        let ended = lowerer.ended()?;
        let going = lowerer.code.not(ended);
        lowerer.when(going, |lowerer| self.round_events(lowerer, Trigger::RoundEnd))
    }

    /// A round begins only if each side has someone standing, which says who when there is only one.
    fn assume_not_ended(&self, lowerer: &mut Lowerer<'a>) -> Result<()> {
        for side in 0..2 {
            if let Some(alone) = lowerer.roster.alone_on(side) {
                let (standing, _) = lowerer.variable_for(Slot::Standing, &alone.profiles, self.span)?;
                lowerer.code.assume(standing, alone.index, TRUE);
            }
        }
        Ok(())
    }

    fn round_events(&self, lowerer: &mut Lowerer<'a>, on: fn(Each) -> Trigger) -> Result<()> {
        let wanted = |lowerer: &Lowerer, each| lowerer.cell.effects.iter().any(|effect| effect.on == on(each));
        if wanted(lowerer, Each::Round) {
            self.event(lowerer, Setting::default(), on(Each::Round), None)?;
        }
        if wanted(lowerer, Each::Side) {
            for side in 0..2 {
                let anyone = lowerer.anyone_standing(self.span)?[side];
                let setting = Setting::about(Who::fixed(Tier::Side, side));
                lowerer.when(anyone, |lowerer| self.event(lowerer, setting, on(Each::Side), None))?;
            }
        }
        if wanted(lowerer, Each::Combatant) {
            self.for_standing(lowerer, &everyone(lowerer), Specialise::Freely, |lowerer, who| {
                self.event(lowerer, Setting::about(who.clone()), on(Each::Combatant), Some(who))
            })?;
        }
        Ok(())
    }

    fn standing(&self, lowerer: &mut Lowerer<'a>, who: &Who) -> Result<Operand> {
        lowerer.read_operand(Slot::Standing, who, self.span)
    }

    fn for_standing(
        &self,
        lowerer: &mut Lowerer<'a>,
        groups: &[usize],
        specialise: Specialise,
        mut lower: impl FnMut(&mut Lowerer<'a>, &Who) -> Result<()>,
    ) -> Result<()> {
        for_members(lowerer, groups, specialise, |lowerer, who| {
            let standing = self.standing(lowerer, who)?;
            lowerer.when(standing, |lowerer| lower(lowerer, who))
        })
    }
}

fn everyone(lowerer: &Lowerer) -> Vec<usize> {
    lowerer.roster.occupied(0..lowerer.roster.groups.len())
}

/// Writes statements that run for each member of these adjoining groups, in the order listed.
fn for_members<'a>(
    lowerer: &mut Lowerer<'a>,
    groups: &[usize],
    specialise: Specialise,
    mut lower: impl FnMut(&mut Lowerer<'a>, &Who) -> Result<()>,
) -> Result<()> {
    for batch in groups.chunks(if groups.len() <= specialise as usize { 1 } else { groups.len() }) {
        let members = lowerer.roster.members_of(batch);
        lowerer.for_each(members, |lowerer, index| lower(lowerer, &Who::member(index, batch.iter().copied())))?;
    }
    Ok(())
}

/// A variable that lasts only for a round.
fn scratch(lowerer: &mut Lowerer, len: u32, range: Range) -> VariableId {
    lowerer.code.variable(len, range, Lifetime::Phase)
}

/// A [`scratch`] variable with an element for each combatant.
fn scratch_for_members(lowerer: &mut Lowerer, range: Range) -> VariableId {
    scratch(lowerer, lowerer.roster.len(Tier::Member), range)
}

/// Calls one of the fight's functions as an event of its own; if it is not defined, gives `root`.
fn ask_number(lowerer: &mut Lowerer, function: FightFunction, arguments: &[&Who], root: i64) -> Result<Number> {
    lowerer.event(Setting::default(), |lowerer| match lowerer.call_for_fight(function, arguments)? {
        Some((value, span)) => lowerer.as_number(value, span),
        None => Ok(Number::whole(Const(root))),
    })
}

/// What a question comes to for an unknown member of some groups. Its operands tell only their ranges.
struct Probe {
    answer: Number,
    can_fail: bool,
}

impl Probe {
    /// Compiles `ask` without keeping its code.
    fn over<'a>(
        lowerer: &mut Lowerer<'a>,
        groups: &[usize],
        ask: impl FnOnce(&mut Lowerer<'a>, &Who) -> Result<Number>,
    ) -> Result<Self> {
        let members = lowerer.roster.members_of(groups);
        let anyone = lowerer.code.register(Range::of_indices(&members).unwrap_or(Range::only(0)));
        lowerer.code.open(Opening::Loop);
        let answer = ask(lowerer, &Who::member(Operand::Reg(anyone), groups.iter().copied()))?;
        let mut can_fail = false;
        walk(&lowerer.code.close(), &mut |statement| {
            can_fail |= matches!(statement, Statement::Fail { .. } | Statement::Mark(_))
        });
        Ok(Self { answer, can_fail })
    }

    /// The answer, if it is the same for all and so need not be asked.
    fn constant(&self) -> Option<Number> {
        let Number { top, bottom } = self.answer;
        (top.constant().is_some() && bottom.constant().is_some() && !self.can_fail).then_some(self.answer)
    }
}
