//! The steps of a trial: the rounds of one fight, or of one fight after another.
//!
//! In a row of fights a step opens a fight if one is due, plays a round, and ends the fight if it is over. So the rounds
//! are counted in variables, and no code is written twice for the first fight and the later ones.

use super::referee::Referee;
use crate::{
    compile::{
        emit::{Emits, FALSE, Phrase, TRUE},
        evaluate::{Context, DiceRule, Evaluator, Moment},
        script::LineKind,
        store::{Progress, Property},
        trial::effects::has_effects,
        value::{Holder, Tier},
    },
    diagnostic::Result,
    model::{Binary, Operand, Operand::Const, Range},
    scenario::Event,
};

/// More fights or rounds than any engine will follow.
const UNLIMITED: i64 = 1 << 48;

impl Referee<'_> {
    pub fn open_alone(&self, ev: &mut Evaluator) -> Result<()> {
        self.open(ev)?;
        self.censuses.into_iter().flatten().try_for_each(|census| self.take_census(ev, census))?;
        self.end_if_over(ev)
    }

    pub fn step_alone(&self, ev: &mut Evaluator) -> Result<()> {
        let fight = self.at(Moment::Step);
        fight.round(ev)?;
        fight.end_if_over(ev)
    }

    fn end_if_over(&self, ev: &mut Evaluator) -> Result<()> {
        let is_over = if has_effects(ev, Event::FightEnd) { self.is_over(ev)? } else { FALSE };
        ev.when(is_over, |ev| self.end(ev))
    }

    fn end(&self, ev: &mut Evaluator) -> Result<()> {
        if self.rules.listed.is_some() || has_effects(ev, Event::FightEnd) {
            ev.announce(self.cx, LineKind::Heading, || vec![Phrase::text("After the fight")]);
        }
        self.settled().events_of_all(ev, Event::FightEnd)
    }

    pub fn announce_fight(&self, ev: &mut Evaluator) -> Result<()> {
        if ev.narrating(self.cx) {
            let number = ev.progress(self.cx, Progress::Fights, self.span)?;
            ev.announce(self.cx, LineKind::Heading, || vec![Phrase::text("Fight "), number.into()]);
        }
        Ok(())
    }

    pub fn step_in_series(&self, ev: &mut Evaluator) -> Result<()> {
        let fight = self.at(Moment::Step);
        let is_due = ev.progress(fight.cx, Progress::IsDue, self.span)?;
        let is_due = ev.emit.code.positive(is_due);
        ev.when(is_due, |ev| self.open(ev))?;
        fight.note(ev, Progress::IsDue, FALSE)?;
        let going = fight.going(ev)?;
        ev.when(going, |ev| {
            fight.count(ev, Progress::Round)?;
            fight.count(ev, Progress::Rounds)?;
            fight.round(ev)
        })?;
        let is_over = fight.is_over(ev)?;
        ev.when(is_over, |ev| {
            if self.rules.limit.is_some() {
                let is_undecided = fight.going(ev)?;
                fight.note(ev, Progress::IsCutShort, is_undecided)?;
            }
            fight.end(ev)?;
            let goes_on = fight.settled().has_sequel(ev)?;
            let stops = ev.emit.code.not(goes_on);
            fight.note(ev, Progress::IsOver, stops)?;
            ev.when(goes_on, |ev| self.prepare_sequel(ev))
        })
    }

    /// Whether the last fight has been fought, and whether that is because it reached its limit.
    pub fn series_is_over(&self, ev: &mut Evaluator) -> Result<[Operand; 2]> {
        let is_over = ev.progress(self.cx, Progress::IsOver, self.span)?;
        let is_over = ev.emit.code.positive(is_over);
        let is_cut_short = ev.progress(self.cx, Progress::IsCutShort, self.span)?;
        Ok([is_over, ev.emit.code.positive(is_cut_short)])
    }

    /// The side that carries over, and the number of the other's entries.
    fn series(&self) -> (usize, i64) {
        let listed = self.rules.listed.unwrap_or(1);
        (1 - listed, self.rules.sides[listed].entries.len() as i64)
    }

    fn has_sequel(&self, ev: &mut Evaluator) -> Result<Operand> {
        let (lasting, entries) = self.series();
        let has_won = ev.wins(self.cx, lasting, self.span)?;
        ev.when_giving(has_won, |ev| match self.rules.until {
            Some(until) => {
                let cx = Context { dice: DiceRule::NotInUntil, ..self.cx.silent() };
                let holds = ev.event(cx, |ev| ev.truth(cx, until))?;
                Ok(ev.emit.code.not(holds))
            }
            None => {
                let entry = ev.progress(self.cx, Progress::Entry, self.span)?;
                Ok(ev.emit.code.binary(Binary::Less, entry, Const(entries - 1)))
            }
        })
    }

    fn prepare_sequel(&self, ev: &mut Evaluator) -> Result<()> {
        let ((lasting, entries), entry) = (self.series(), ev.progress(self.cx, Progress::Entry, self.span)?);
        let next = ev.emit.code.add(entry, 1);
        let next = ev.emit.code.binary(Binary::Remainder, next, Const(entries));
        self.note(ev, Progress::Entry, next)?;
        self.count(ev, Progress::Fights)?;
        self.note(ev, Progress::Round, Const(0))?;
        self.note(ev, Progress::IsDue, TRUE)?;
        self.announce_fight(ev)?;
        self.raise_the_recovered(ev, lasting)
    }

    fn count(&self, ev: &mut Evaluator, progress: Progress) -> Result<()> {
        let so_far = ev.progress(self.cx, progress, self.span)?;
        let next = ev.emit.code.add(so_far, 1);
        self.note(ev, progress, next)
    }

    fn note(&self, ev: &mut Evaluator, progress: Progress, value: Operand) -> Result<()> {
        let (_, entries) = self.series();
        let most = match progress {
            Progress::Fights if self.rules.until.is_none() => entries,
            Progress::Entry => entries - 1,
            Progress::Round => self.rules.limit.map_or(UNLIMITED, |limit| limit.min(UNLIMITED as u64) as i64),
            Progress::Fights | Progress::Rounds => UNLIMITED,
            Progress::IsDue | Progress::IsOver | Progress::IsCutShort => 1,
        };
        let bounds = Range::new((progress == Progress::Fights).into(), most);
        // An endless count is left as a plain sum, so that it can be an accumulator.
        let value = if most < UNLIMITED { ev.emit.code.clamp(value, bounds) } else { value };
        let trial = Holder::fixed(Tier::Trial, 0);
        ev.write(self.cx, Property::Series(progress).of(&trial, self.span), value, Some(bounds))
    }
}
