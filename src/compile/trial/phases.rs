//! One pass over a cell, phase by phase.

use super::{
    effects::{announce_attack, run_effects},
    fight::Fight,
    measures::{Reading, measure_all},
};
use crate::{
    compile::{
        emit::{Emits, Opening, Phrase},
        evaluate::{Context, Evaluator, Moment},
        script::LineKind,
    },
    diagnostic::{Result, Span},
    model::{Block, Chain, Measure},
    scenario::{Each, Event, Repeat, Trial},
    syntax::BuiltinName,
};

/// A model's code.
pub struct Phases {
    pub chain: Option<Chain>,
    pub finish: Block,
    pub measures: Vec<(Measure, Reading)>,
}

/// `None` if the pass must start again with other room for its combatants.
pub fn lay_out(ev: &mut Evaluator) -> Result<Option<Phases>> {
    let mut chain = match &ev.cell.trial {
        Trial::Roll => {
            let measures = measure_all(ev)?;
            return Ok(Some(Phases { chain: None, finish: ev.emit.code.close(), measures }));
        }
        Trial::Repeat(repeat) => chain(ev, repeat.limit, &repeat.span, |_| Ok(()), |ev| step(ev, repeat))?,
        Trial::Fight(fight) => {
            let Some(layout) = Fight::new(ev, fight.span)? else { return Ok(None) };
            chain(ev, fight.limit, fight.span, |ev| layout.open(ev), |ev| layout.at(Moment::Step).round(ev))?
        }
    };
    let (finish, measures) = ev.block(Opening::Phase, measure_all)?;
    // Only now is it known which starting values are needed.
    chain.start.splice(..0, ev.emit.code.close());
    Ok(Some(Phases { chain: Some(chain), finish, measures }))
}

fn chain<'a>(
    ev: &mut Evaluator<'a>,
    limit: Option<u64>,
    span: &Span,
    open: impl FnOnce(&mut Evaluator<'a>) -> Result<()>,
    step: impl FnOnce(&mut Evaluator<'a>) -> Result<()>,
) -> Result<Chain> {
    let (start, ()) = ev.block(Opening::Phase, open)?;
    let (step, ()) = ev.block(Opening::Phase, step)?;
    let (stop, done) = ev.block(Opening::Phase, |ev| ev.ended(Context::at(Moment::Step).silent()))?;
    Ok(Chain { start, stop, done, step, limit, span: span.clone() })
}

fn step(ev: &mut Evaluator, repeat: &Repeat) -> Result<()> {
    let cx = Context::at(Moment::Step);
    let number = ev.round(cx);
    ev.announce(cx, LineKind::Heading, || vec![Phrase::text("Step "), number.into()]);
    let named =
        |name: BuiltinName| ev.store.roster.group_named(name.name()).map(|group| ev.store.roster.first_member(group));
    if let (Event::Attack, Some(attacker), Some(defender)) =
        (repeat.each, named(BuiltinName::Attacker), named(BuiltinName::Defender))
    {
        announce_attack(ev, cx, &attacker, &defender);
    }
    ev.event(cx, |ev| run_effects(ev, cx, (repeat.each, Each::Once), None).map(drop))
}
