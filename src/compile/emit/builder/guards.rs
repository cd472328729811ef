//! Guarded blocks, and what may be taken as known inside them.

use super::{
    code::{Builder, FALSE, TRUE},
    open_block::{BlockKind, OpenBlock},
};
use crate::model::{Binary, Op, Operand, Range, Statement, VariableId};

/// A guard around no more pure operations than this costs more than it saves.
const CHEAP_BLOCK: usize = 6;

impl Builder {
    /// Opens a block that runs where `condition` holds. Straight after one with the same guard, it continues that.
    pub fn open_when(&mut self, condition: Operand) {
        // Starting values are written ahead of an open block, and would then come before what it had already stored.
        let is_among_starts = self.frames.len() <= self.starts;
        let outer = self.top();
        let continues = !is_among_starts
            && matches!(outer.block.last(), Some(Statement::When { condition: last, .. }) if *last == condition);
        if let Some(mut frame) = outer.last_guarded.take_if(|_| continues)
            && let Some(Statement::When { body, .. }) = outer.block.pop()
        {
            frame.block = body;
            self.frames.push(*frame);
            return;
        }
        let mut frame = OpenBlock::new(BlockKind::Straight);
        if self.simplify {
            self.implied(condition, &mut frame.truths);
        }
        self.frames.push(frame);
    }

    pub fn close_when(&mut self, condition: Operand) {
        let block = &self.top().block;
        let plain = |statement: &Statement| matches!(statement, Statement::Let(_, op) if !matches!(op, Op::Roll(_)) && op.searched().is_none());
        if block.len() <= CHEAP_BLOCK && block.iter().all(plain) && (block.is_empty() || self.simplify) {
            return self.close_in_place();
        }
        let mut frame = self.pop();
        let outer = self.frames.last_mut().expect("a phase is open");
        outer.forget_writes(&frame, &self.ranges);
        outer.push(Statement::When { condition, body: std::mem::take(&mut frame.block) });
        if self.simplify && !frame.written.is_empty() {
            outer.last_guarded = Some(Box::new(frame));
        }
    }

    /// Records that an element is known to hold `value` at this point.
    pub fn assume(&mut self, variable: VariableId, index: Operand, value: Operand) {
        self.top().contents.entry(variable).or_default().push((index, value));
    }

    /// The operand, or the constant that the open guards make it.
    pub fn known(&self, operand: Operand) -> Operand {
        if operand.reg().is_none() || !self.range(operand).within(Range::TRUTH) {
            return operand;
        }
        let truth = self.visible().flat_map(|frame| &frame.truths).find(|(known, _)| *known == operand);
        truth.map_or(operand, |&(_, value)| value)
    }

    pub(super) fn with_known_truths(&self, op: Op) -> Op {
        match op {
            Op::Binary(op, a, b) => Op::Binary(op, self.known(a), self.known(b)),
            Op::Select(condition, a, b) => Op::Select(self.known(condition), self.known(a), self.known(b)),
            other => other,
        }
    }

    /// The open blocks of this phase, innermost first.
    pub(super) fn visible(&self) -> impl Iterator<Item = &OpenBlock> {
        let mut within_phase = true;
        self.frames
            .iter()
            .rev()
            .take_while(move |frame| std::mem::replace(&mut within_phase, frame.kind != BlockKind::Phase))
    }

    pub(super) fn recall(&self, variable: VariableId, index: Operand) -> Option<Operand> {
        for frame in self.frames.iter().rev() {
            let known = frame.contents.get(&variable).and_then(|known| known.iter().rfind(|(at, _)| *at == index));
            if let Some(&(_, value)) = known {
                return Some(value);
            }
            let changed = frame.written.get(&variable).is_some_and(|written| written.overlaps(self.range(index)));
            if changed || frame.kind != BlockKind::Straight {
                break;
            }
        }
        None
    }

    pub(super) fn forget(&mut self, variable: VariableId, indices: Range) {
        self.frames.last_mut().expect("a phase is open").forget(variable, indices, &self.ranges);
    }

    fn implied(&self, condition: Operand, truths: &mut Vec<(Operand, Operand)>) {
        const MOST: usize = 16;
        let mut pending = vec![condition];
        while let Some(condition) = pending.pop().filter(|_| truths.len() < MOST) {
            truths.push((condition, TRUE));
            match self.binary_behind(condition) {
                Some((Binary::And, a, b)) => pending.extend([a, b]),
                Some((Binary::Equal, a, FALSE)) => truths.push((a, FALSE)),
                _ => {}
            }
        }
    }
}
