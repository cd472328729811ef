//! Branches and loops, for anything that has an emitter.

use super::{
    builder::{BlockKind, Builder, FALSE, Scratch, TRUE},
    emitter::Emitter,
    traps::Pending,
};
use crate::{
    compile::value::StandIn,
    compile::value::Value,
    diagnostic::{Result, Span},
    model::{Block, Operand, Operand::Const, Range, Statement},
};

/// An error ends the pass, so none of these tidies up after one.
pub trait Emits: Sized {
    fn emit(&mut self) -> &mut Emitter;

    fn code(&mut self) -> &mut Builder {
        &mut self.emit().code
    }

    /// Runs `write`, and keeps the traps that it sets apart.
    fn collecting<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Pending)> {
        let outer = std::mem::take(&mut self.emit().traps.pending);
        let result = write(self)?;
        Ok((result, std::mem::replace(&mut self.emit().traps.pending, outer)))
    }

    /// Writes statements whose traps have sprung by the end, while any others still wait.
    fn settled<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Ok(self.collecting(|this| write(this).inspect(|_| this.emit().spring_traps()))?.0)
    }

    /// Writes a block of its own, and hands over its code.
    fn block<T>(&mut self, kind: BlockKind, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        self.code().open(kind);
        let result = self.settled(write)?;
        Ok((self.code().close(), result))
    }

    /// Writes code ahead of all but the lowest `depth` open blocks.
    fn ahead<T>(&mut self, depth: usize, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let suspended = self.code().suspend(depth);
        // Their indices may not have been worked out by then.
        let stand_ins = std::mem::take(&mut self.emit().stand_ins);
        let result = write(self)?;
        self.emit().stand_ins = stand_ins;
        self.code().resume(suspended);
        Ok(result)
    }

    fn standing_in<T>(&mut self, stand_in: StandIn, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.emit().stand_ins.push(stand_in);
        write(self).inspect(|_| drop(self.emit().stand_ins.pop()))
    }

    /// Computes something only where `condition` holds; `None` if it never does.
    fn guarded<T>(&mut self, condition: Operand, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.code().known(condition) {
            FALSE => Ok(None),
            TRUE => write(self).map(Some),
            _ => self.failing_if(condition, |this| {
                this.code().open_when(condition);
                write(this).inspect(|_| this.code().close_when(condition)).map(Some)
            }),
        }
    }

    /// Computes something everywhere, but lets it fail only where `condition` holds.
    fn failing_if<T>(&mut self, condition: Operand, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (result, traps) = self.collecting(write)?;
        self.emit().set_traps(condition, &traps);
        Ok(result)
    }

    /// Writes statements that run only where `condition` holds.
    fn when(&mut self, condition: Operand, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.emit().spring_traps();
        self.guarded(condition, |this| this.settled(write)).map(drop)
    }

    /// As [`Self::when`], for statements that give a truth value. It is false where they do not run.
    fn when_giving(&mut self, condition: Operand, write: impl FnOnce(&mut Self) -> Result<Operand>) -> Result<Operand> {
        self.emit().spring_traps();
        self.and_then(condition, |this| this.settled(write))
    }

    /// `first and ..`, stopping early.
    fn and_then(&mut self, first: Operand, second: impl FnOnce(&mut Self) -> Result<Operand>) -> Result<Operand> {
        Ok(self.guarded(first, second)?.map_or(FALSE, |second| self.code().and(first, second)))
    }

    /// `first or ..`, stopping early.
    fn or_else(&mut self, first: Operand, second: impl FnOnce(&mut Self) -> Result<Operand>) -> Result<Operand> {
        let fails = self.code().not(first);
        Ok(self.guarded(fails, second)?.map_or(TRUE, |second| self.code().select(first, TRUE, second)))
    }

    /// `if condition then .. else ..`
    fn choose(
        &mut self,
        condition: Operand,
        span: &Span,
        then: impl FnOnce(&mut Self) -> Result<Value>,
        otherwise: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let then = self.guarded(condition, then)?;
        let fails = self.code().not(condition);
        match (then, self.guarded(fails, otherwise)?) {
            (Some(then), Some(otherwise)) => self.emit().merge(condition, then, otherwise, span),
            (then, otherwise) => Ok(then.or(otherwise).unwrap_or(Value::Never)),
        }
    }

    /// Writes statements that run `count` times, for a counter that goes up from `first`.
    fn repeat(
        &mut self,
        first: i64,
        count: Operand,
        write: impl FnOnce(&mut Self, Operand) -> Result<()>,
    ) -> Result<()> {
        let most = self.code().range(count).high;
        if most <= 1 {
            let once = self.code().positive(count);
            return self.when(once, |this| write(this, Const(first)));
        }
        let counter = self.code().register(Range::new(first, first + most - 1));
        self.emit().spring_traps();
        let (body, ()) = self.block(BlockKind::Loop, |this| write(this, Operand::Reg(counter)))?;
        self.code().push(Statement::For { counter, first, count, body });
        Ok(())
    }

    /// Writes statements that run for each of these elements.
    fn for_each(
        &mut self,
        elements: std::ops::Range<u32>,
        write: impl FnOnce(&mut Self, Operand) -> Result<()>,
    ) -> Result<()> {
        self.repeat(elements.start.into(), Const(elements.len() as i64), write)
    }

    /// Writes statements that run for as long as `flag` is set.
    fn repeat_while(&mut self, flag: Scratch, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.emit().spring_traps();
        let (body, ()) = self.block(BlockKind::Loop, write)?;
        self.code().push(Statement::While { flag: flag.0, body });
        Ok(())
    }

    /// Sets a scratch only where `condition` holds.
    fn set_where(
        &mut self,
        condition: Operand,
        scratch: Scratch,
        value: impl FnOnce(&mut Builder) -> Operand,
    ) -> Result<()> {
        self.when(condition, |this| {
            let value = value(this.code());
            this.code().set(scratch, value);
            Ok(())
        })
    }
}

impl Emits for Emitter {
    fn emit(&mut self) -> &mut Emitter {
        self
    }
}
