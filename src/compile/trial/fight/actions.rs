//! Considering and taking actions.

use super::{
    members::{Specialise, for_candidates, for_members, scratch_for_members},
    ratings::{Leaders, Pick, Question},
    referee::{Referee, before_any_target},
    targets::{Allowance, Draw},
};
use crate::{
    compile::{
        emit::{Emits, Phrase, TRUE},
        evaluate::{Binding, Context, Evaluator},
        script::LineKind,
        slips::{NamedRoll, check_lines},
        trial::{effects::Lines, events::Occasion},
        value::{Fraction, Holder, Value},
    },
    diagnostic::Result,
    limits,
    model::{Operand, Operand::Const, Range},
    scenario::{Action, Cell, Each, Event, TARGET, mentions_name},
    syntax::Expr,
};

/// An action that one combatant is considering.
#[derive(Clone, Copy)]
struct Attempt<'t> {
    fight: &'t Referee<'t>,
    action: &'t Action,
    actor: &'t Holder,
    /// Its `once` values, when they have been worked out.
    once: &'t [Binding<'t>],
}

impl Referee<'_> {
    /// Goes down the actions, and gives whether the turn is still unused.
    pub(super) fn take_actions(&self, ev: &mut Evaluator, actor: &Holder, side: usize) -> Result<Operand> {
        let mut is_unused = TRUE;
        for action in &ev.cell.actions {
            let taken =
                ev.when_giving(is_unused, |ev| Attempt { fight: self, action, actor, once: &[] }.consider(ev, side))?;
            if !action.is_free {
                let passed_over = ev.emit.code.not(taken);
                is_unused = ev.emit.code.and(is_unused, passed_over);
            }
        }
        Ok(is_unused)
    }
}

impl Attempt<'_> {
    fn context(&self) -> Context<'_> {
        Context { roles: self.once, ..self.fight.cx.about(self.actor) }
    }

    /// Takes the action if it can be taken, and gives whether it was.
    fn consider(self, ev: &mut Evaluator, own_side: usize) -> Result<Operand> {
        let (cx, Action { spends, when, targets, .. }) = (self.context().silent(), self.action);
        let is_hostile = targets.is_some_and(|targets| targets.are_enemies);
        let is_able = if is_hostile { TRUE } else { self.fight.standing(ev, self.actor)? };
        let wants = before_any_target(ev, |ev| {
            let can_pay = ev.when_giving(is_able, |ev| {
                let Some(spends) = spends else { return Ok(TRUE) };
                ev.event(cx, |ev| ev.whole(cx, &spends.value)).map(|held| ev.emit.code.positive(held))
            })?;
            ev.when_giving(can_pay, |ev| when.as_ref().map_or(Ok(TRUE), |when| ev.event(cx, |ev| ev.truth(cx, when))))
        })?;
        ev.when_giving(wants, |ev| {
            if !is_hostile {
                ev.store.facts.learn_acts_unopposed();
            }
            match targets {
                Some(targets) => self.aim(ev, if is_hostile { 1 - own_side } else { own_side }, targets.are_many),
                None => self.begin(ev, |ev, this, _| this.lines_for_all(ev).map(drop)).map(|()| TRUE),
            }
        })
    }

    /// Finds who will do, takes the action if anyone will, and gives whether anyone did.
    fn aim(self, ev: &mut Evaluator, side: usize, are_many: bool) -> Result<Operand> {
        let (fight, action, groups) = (self.fight, self.action, ev.store.roster.groups_on(side));
        let asked = Pick {
            side,
            filter: &|ev, who| {
                action.filter.as_ref().map_or(Ok(TRUE), |filter| self.ask(ev, who, |ev, cx| ev.truth(cx, filter)))
            },
            score: &|_, _| Ok(Fraction::ZERO),
        };
        let flags = (!asked.takes_anyone(ev)?).then(|| scratch_for_members(ev, Range::TRUTH));
        let candidates = match flags {
            Some(flags) => {
                for_candidates(ev, side, |ev, who| {
                    fight.passes(ev, asked, who).map(|passes| ev.emit.code.store(flags, who.index, passes))
                })?;
                Leaders::marked(ev, side, flags, TRUE).count
            }
            None => ev.standing_count(fight.cx, side, fight.span)?,
        };
        let anyone = ev.emit.code.positive(candidates);
        let take = |ev: &mut Evaluator, this: Attempt, allowance: Option<Allowance>| {
            let pick = Pick {
                side,
                filter: &|ev, who| Ok(flags.map_or(TRUE, |flags| ev.emit.code.load(flags, who.index))),
                score: &|ev, who| this.number_for(ev, who, action.priority.as_ref(), 0),
            };
            let passing = Pick { filter: &|ev, who| fight.passes(ev, pick, who), ..pick };
            if !are_many {
                return fight.with_picked(ev, pick, |ev, target| {
                    let rolls = this.lines_for_all(ev)?;
                    this.lines_for(ev, target, &rolls)
                });
            }
            let draw = allowance.map(|allowance| Draw::new(ev, passing, candidates, allowance)).transpose()?;
            let rolls = this.lines_for_all(ev)?;
            match draw {
                Some(draw) => draw.for_each(ev, |ev, target| this.lines_for(ev, target, &rolls)),
                None => for_members(ev, &groups, Specialise::Sparingly, |ev, target| {
                    let passes = (pick.filter)(ev, target)?;
                    ev.when(passes, |ev| this.lines_for(ev, target, &rolls))
                }),
            }
        };
        ev.when(anyone, |ev| self.begin(ev, take)).map(|()| anyone)
    }

    /// Works out the `once` values, `count` and `budget`, and goes on with them. With no order to keep, there is no allowance.
    fn begin(
        self,
        ev: &mut Evaluator,
        then: impl FnOnce(&mut Evaluator, Attempt, Option<Allowance>) -> Result<()>,
    ) -> Result<()> {
        let (cx, Action { name, count, budget, cost, priority, .. }) = (self.context(), self.action);
        ev.audit_effect(&name.span);
        ev.announce(cx, LineKind::Action, || {
            vec![self.actor.into(), Phrase::text(format!(" takes the action {}", name.text))]
        });
        let mut once = Vec::new();
        let (most, budget) = ev.event(cx, |ev| {
            for (name, expr) in &self.action.once {
                let (value, rolled) = ev.role_value(Context { roles: &once, ..cx }, expr, true)?;
                ev.narrate(cx, LineKind::Detail, || {
                    vec![Phrase::text(format!("{} = ", name.text)), value.clone().into()]
                });
                once.push(Binding { rolled, ..Binding::new(name, value) });
            }
            let cx = Context { roles: &once, ..cx };
            let most = count.as_ref().map_or(Ok(Const(limits::SIDE_MEMBERS)), |count| {
                ev.whole(cx, count).map(|most| ev.emit.counted(most, i64::MAX, "targets", &count.span))
            })?;
            Ok((most, budget.as_ref().map(|budget| ev.number(cx, budget)).transpose()?))
        })?;
        let this = Attempt { once: &once, ..self };
        let cost: Question<_> = &|ev, who| this.number_for(ev, who, cost.as_ref(), 1);
        let is_ordered = count.is_some() || budget.is_some() || priority.is_some();
        let allowance = Allowance { count: most, budget: budget.map(|budget| (budget, cost)), span: &name.span };
        then(ev, this, is_ordered.then_some(allowance))
    }

    /// Asks something of one candidate, as an event of its own.
    fn ask<T>(
        self,
        ev: &mut Evaluator,
        who: &Holder,
        ask: impl FnOnce(&mut Evaluator, Context) -> Result<T>,
    ) -> Result<T> {
        let roles = &self.roles_with(who);
        let cx = Context { roles, ..self.context().silent() };
        ev.event(cx, |ev| ask(ev, cx))
    }

    fn number_for(self, ev: &mut Evaluator, who: &Holder, key: Option<&Expr>, default: i64) -> Result<Fraction> {
        key.map_or(Ok(Fraction::whole(Const(default))), |key| self.ask(ev, who, |ev, cx| ev.number(cx, key)))
    }

    fn roles_with(&self, target: &Holder) -> Vec<Binding<'_>> {
        self.once.iter().cloned().chain([Binding::builtin(TARGET, Value::Holder(target.clone()))]).collect()
    }

    /// The lines that run for each target, or those that run once.
    fn lines(&self, cell: &Cell, for_each: bool) -> Lines<'_> {
        let Action { spends, assignments, raises, targets, .. } = self.action;
        let is_aimed = |expr: &Expr| targets.is_some() && mentions_name(cell, expr, TARGET);
        let assignments =
            assignments.iter().filter(|set| set.owner.iter().chain([&set.value]).any(is_aimed) == for_each);
        let raises = raises.iter().filter(|raise| raise.arguments.iter().any(is_aimed) == for_each);
        Lines {
            effect: None,
            spends: spends.as_ref().filter(|_| !for_each),
            assignments: assignments.collect(),
            raises: raises.collect(),
        }
    }

    /// Gives the rolled names that they read.
    fn lines_for_all(self, ev: &mut Evaluator) -> Result<Vec<NamedRoll>> {
        let on = self.action.targets.is_none().then_some((Event::Named(&self.action.name.text), Each::Once));
        Occasion { cx: self.context(), lines: Some(&self.lines(ev.cell, false)), on, standing: None }
            .run(self.fight, ev)
    }

    fn lines_for(self, ev: &mut Evaluator, target: &Holder, rolled_for_all: &[NamedRoll]) -> Result<()> {
        let (roles, name, stands) =
            (&self.roles_with(target), &self.action.name.text, self.fight.standing(ev, target)?);
        ev.when(stands, |ev| {
            let cx = Context { roles, ..self.context() };
            ev.announce(cx, LineKind::Action, || vec![Phrase::text(format!("{name} reaches ")), target.into()]);
            let (lines, on) = (Some(&self.lines(ev.cell, true)), Some((Event::Named(name), Each::Once)));
            let rolls = Occasion { cx, lines, on, standing: Some(target) }.run(self.fight, ev)?;
            check_lines(ev.cell, rolled_for_all, &rolls)
        })
    }
}
