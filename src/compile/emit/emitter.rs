//! The code of one pass over a cell, with its waiting traps and its narration.

use std::sync::Arc;

use super::{
    builder::{Builder, FALSE},
    traps::{Pending, Traps},
};
use crate::{
    compile::script::Script,
    compile::value::StandIn,
    diagnostic::{Diagnostic, Span},
    model::{Binary, Fault, FaultKind, Operand, Range},
};

pub struct Emitter {
    pub code: Builder,
    pub traps: Traps,
    /// `None` unless the model is narrated.
    pub narration: Option<Narration>,
    /// Whether pools are kept as counts of faces wherever they can be, as the exact engine needs.
    pub counts_faces: bool,
    /// For the text that is being compiled.
    pub stand_ins: Vec<StandIn>,
}

pub struct Narration {
    pub script: Script,
    /// What to call each combatant and each side.
    pub members: Arc<[String]>,
    pub sides: Arc<[String]>,
}

impl Emitter {
    pub fn new(code: Builder, narration: Option<Narration>, counts_faces: bool) -> Self {
        Self { code, traps: Traps::default(), narration, counts_faces, stand_ins: Vec::new() }
    }

    /// Fails the trial where `condition` holds. `describe` is given `span` and what `values` came to.
    pub fn trap(
        &mut self,
        condition: Operand,
        span: &Span,
        values: &[Operand],
        describe: impl Fn(&Span, &[i64]) -> Diagnostic + Send + Sync + 'static,
    ) {
        if self.code.known(condition) == FALSE {
            return;
        }
        let (stand_in, span) = (self.stand_in_for(span), span.clone());
        let Some((StandIn { others, index, .. }, place)) = stand_in else {
            return self.traps.add_fault(condition, Fault::new(move |values| describe(&span, values)), values);
        };
        let (others, count) = (others.clone(), values.len());
        let fault = Fault::new(move |values| {
            let own = others.get(values[count] as usize).and_then(Option::as_ref);
            describe(own.map_or(&span, |spans| &spans[place]), &values[..count])
        });
        self.traps.add_fault(condition, fault, &[values, &[*index]].concat());
    }

    /// The latest that has this `span`, and its place there.
    pub fn stand_in_for(&self, span: &Span) -> Option<(&StandIn, usize)> {
        self.stand_ins.iter().rev().find_map(|it| Some((it, it.spans.iter().position(|at| at == span)?)))
    }

    /// Gives the faults that `write` sets this kind.
    pub fn of_kind(&mut self, kind: FaultKind, write: impl FnOnce(&mut Self)) {
        let first = self.traps.faults.len();
        write(self);
        self.traps.faults.raw[first..].iter_mut().for_each(|fault| fault.kind = kind);
    }

    /// Fails the trial unless `count` is from 0 to `most`, and gives a value that always is.
    pub fn counted(&mut self, count: Operand, most: i64, what: &'static str, span: &Span) -> Operand {
        let negative = self.code.binary(Binary::Less, count, Operand::Const(0));
        self.trap(negative, span, &[count], move |span, values| {
            Diagnostic::trial(span, format!("the number of {what} came to {}, which is negative", values[0]))
                .fix("keep it at 0 or more with `max(0, ...)`")
        });
        let too_many = self.code.binary(Binary::Less, Operand::Const(most), count);
        self.trap(too_many, span, &[count], move |span, values| {
            Diagnostic::limit(span, format!("{} is past the limit of {most} {what}", values[0]))
                .fix(format!("use {most} or fewer"))
        });
        self.code.clamp(count, Range::new(0, most))
    }

    /// Sets traps that spring only where `guard` holds too.
    pub fn set_traps(&mut self, guard: Operand, traps: &Pending) {
        self.traps.set(&mut self.code, guard, traps);
    }

    /// Writes out the waiting traps: the values computed so far are about to be used.
    pub fn spring_traps(&mut self) {
        self.traps.spring(&mut self.code);
    }
}
