//! One pass over a cell, phase by phase.

use super::{
    fight::Referee,
    measures::{Reading, measure_all},
    repeat::step,
};
use crate::{
    compile::{
        emit::{BlockKind, Emits, FALSE},
        evaluate::{Context, Evaluator, Moment},
        store::Progress,
    },
    diagnostic::{Result, Span},
    limits,
    model::{Block, Chain, Measure, Operand, Statement},
    scenario::Trial,
};

/// A model's code.
pub struct Phases {
    pub chain: Option<Chain>,
    pub finish: Block,
    pub measures: Vec<(Measure, Reading)>,
}

/// The code, unless it is plain from the start that the roster has the wrong room, and the room that each group needs.
pub fn lay_out(ev: &mut Evaluator) -> Result<(Option<Phases>, Vec<u32>)> {
    let (mut room, silent) = (ev.store.roster.room(), Context::at(Moment::Step).silent());
    let (mut begins, ended) = (None, |ev: &mut Evaluator| Ok([ev.ended(silent)?, FALSE]));
    let mut chain = match &ev.cell.trial {
        Trial::Roll => {
            let measures = measure_all(ev)?;
            return Ok((Some(Phases { chain: None, finish: ev.emit.code.close(), measures }), room));
        }
        Trial::Repeat(repeat) => chain(ev, (repeat.limit, &repeat.span), |_| Ok(()), |ev| step(ev, repeat), ended)?,
        Trial::Fight(rules) if rules.listed.is_none() => {
            room = room_needed(ev)?;
            if room != ev.store.roster.room() {
                return Ok((None, room));
            }
            let fight = Referee::new(ev, rules)?;
            chain(ev, (rules.limit, rules.span), |ev| fight.open_alone(ev), |ev| fight.step_alone(ev), ended)?
        }
        Trial::Fight(rules) => {
            ev.emit.code.open_starts();
            // Headcounts may read what changes, so only a settled pass shows how much room they need.
            // The first guess may be too large. After that it only grows, so that the passes end.
            let learnt = ev.store.facts.room.clone().into_iter().chain(std::iter::repeat(0));
            room = room_needed(ev)?.into_iter().zip(learnt).map(|(needed, made)| needed.max(made)).collect();
            let fight = Referee::new(ev, rules)?;
            begins = Some(ev.block(BlockKind::Phase, |ev| ev.progress(silent, Progress::IsDue, rules.span))?);
            let is_over = |ev: &mut Evaluator| fight.at(Moment::Step).series_is_over(ev);
            chain(ev, (None, rules.span), |ev| fight.announce_fight(ev), |ev| fight.step_in_series(ev), is_over)?
        }
    };
    let (finish, measures) = ev.block(BlockKind::Phase, measure_all)?;
    // Only now is it known which starting values are needed.
    if let Some((mut entering, is_due)) = begins {
        let body = ev.emit.code.close();
        ev.emit.code.open(BlockKind::Phase);
        let condition = ev.emit.code.positive(is_due);
        entering.extend(ev.emit.code.close().into_iter().chain([Statement::When { condition, body }]));
        chain.step.splice(..0, entering);
    }
    chain.start.splice(..0, ev.emit.code.close());
    Ok((Some(Phases { chain: Some(chain), finish, measures }), room))
}

fn room_needed(ev: &mut Evaluator) -> Result<Vec<u32>> {
    let most = |ev: &mut Evaluator, group| {
        let headcount = ev.headcount(Context::at(Moment::Opening), group)?;
        Ok(ev.emit.code.range(headcount).high.clamp(0, limits::SIDE_MEMBERS) as u32)
    };
    Ok(ev.block(BlockKind::Phase, |ev| (0..ev.store.roster.groups.len()).map(|group| most(ev, group)).collect())?.1)
}

fn chain<'a>(
    ev: &mut Evaluator<'a>,
    (limit, span): (Option<u64>, &Span),
    open: impl FnOnce(&mut Evaluator<'a>) -> Result<()>,
    step: impl FnOnce(&mut Evaluator<'a>) -> Result<()>,
    is_done: impl FnOnce(&mut Evaluator<'a>) -> Result<[Operand; 2]>,
) -> Result<Chain> {
    let (start, ()) = ev.block(BlockKind::Phase, open)?;
    let (step, ()) = ev.block(BlockKind::Phase, step)?;
    let (stop, [done, gives_up]) = ev.block(BlockKind::Phase, is_done)?;
    Ok(Chain { start, stop, done, gives_up, step, limit, span: span.clone() })
}
