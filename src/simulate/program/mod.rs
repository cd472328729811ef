//! A model, lowered to code for the column machine under some assumptions.
//!
//! Whatever is assumed, a die is thrown just when some active lane needs it. So all programs of one model take the same
//! random bits in the same order, and give the same results.

mod arithmetic;
mod arrays;
mod builder;
mod control;
mod link;
mod packing;
mod pool;
mod queue;
mod searches;
mod statements;

pub use builder::Array;
use builder::{Builder, Opcode};
use link::Linker;
use statements::Lowering;

use super::{
    assume::Assumptions,
    cost,
    lanes::{Columns, Cpu, Slot, Width},
    machine::Code,
};
use crate::{
    limits,
    model::{Binary, Chain, Model, Range},
};

/// The code of one phase.
pub struct Phase {
    pub code: Code,
    /// What it costs, apart from its loops.
    pub work: u64,
}

pub struct Program {
    pub assumptions: Assumptions,
    pub lanes: usize,
    /// The lanes that a phase is to run in. Some lane must be set.
    pub mask: Slot,
    /// It also sets `steps` to 0.
    pub start: Phase,
    /// It also gives `going`.
    pub stop: Phase,
    /// It also counts `steps`, which its caller must keep within their range.
    pub step: Phase,
    /// It also tallies the measures.
    pub finish: Phase,
    /// The lanes of the mask that are to take another step.
    pub going: Slot,
    /// If there is a limit, the lanes of the mask that would take another step but for it.
    pub undone: Option<Slot>,
    pub variables: Vec<Array>,
    pub steps: Array,
    /// How many stocks of draws its dice need.
    pub stocks: usize,
    slots: Vec<i64>,
    blanks: Vec<(Slot, usize)>,
    units: usize,
}

impl Program {
    pub fn new(model: &Model, assumptions: Assumptions, cpu: Cpu, lanes: usize) -> Self {
        let mut builder = Builder::new(cpu, lanes, model.registers.len());
        let variables = model
            .variables
            .iter_enumerated()
            .map(|(id, variable)| builder.array_for(variable, assumptions.variable(id, variable)))
            .collect();
        let most_steps = model.chain.as_ref().map_or(0, |chain| chain.limit.unwrap_or(limits::SIMULATED_STEPS));
        let steps = builder.new_array(1, assumptions.steps(most_steps));
        let (mask, lasting) = (builder.mask.slot, builder.storage.len());
        let mut lowering =
            Lowering { model, assumptions: &assumptions, variables, steps, may_be_sparse: model.chain.is_some() };

        let (mut phases, mut work, mut going, mut undone) = (<[Vec<_>; 4]>::default(), [0; 4], mask, None);
        if let Some(chain) = &model.chain {
            let (zero, one) = (builder.constant(0), builder.constant(1));
            builder.store_first(steps, zero);
            lowering.block(&mut builder, &chain.start);
            phases[0] = builder.take_phase();
            (going, undone) = stop(&mut lowering, &mut builder, chain);
            phases[1] = builder.take_phase();
            lowering.may_be_sparse = false;
            lowering.block(&mut builder, &chain.step);
            lowering.may_be_sparse = true;
            builder.accumulate(steps, one);
            phases[2] = builder.take_phase();
            work[..3]
                .copy_from_slice(&[&chain.start, &chain.stop, &chain.step].map(|block| cost::straight(model, block)));
        }
        lowering.block(&mut builder, &model.finish);
        model.measures.iter().enumerate().for_each(|(index, measure)| lowering.measure(&mut builder, index, measure));
        lowering.partners(&mut builder);
        phases[3] = builder.take_phase();
        work[3] = cost::straight(model, &model.finish) + 3 * model.measures.len() as u64;

        let (variables, stocks) = (lowering.variables.raw, builder.stocks.len());
        let blanks = std::mem::take(&mut builder.blanks);
        let mut linker = Linker::new(builder, lasting);
        let [start, stop, step, finish] = std::array::from_fn(|phase| Phase {
            code: linker.link(std::mem::take(&mut phases[phase])),
            work: work[phase],
        });
        let Linker { slots, units, .. } = linker;
        Self {
            assumptions,
            lanes,
            mask,
            start,
            stop,
            step,
            finish,
            going,
            undone,
            variables,
            steps,
            stocks,
            slots,
            blanks,
            units,
        }
    }

    /// Fresh memory to run in, with these `numbers` in the model's blanks.
    pub fn columns(&self, numbers: &[i64]) -> Columns {
        let mut slots = self.slots.clone();
        self.blanks.iter().for_each(|&(slot, place)| slots[slot.index()] = numbers[place]);
        Columns::new(self.units, slots)
    }
}

/// Lowers the test before each step, and returns [`Program::going`] and [`Program::undone`].
fn stop(lowering: &mut Lowering, builder: &mut Builder, chain: &Chain) -> (Slot, Option<Slot>) {
    lowering.block(builder, &chain.stop);
    let done = builder.operand(chain.done);
    let undone = builder.binary_with(Binary::Equal, done, 0);
    let undone = builder.confine(undone);
    let going = chain.limit.map_or(undone, |limit| {
        let steps = builder.load_first(lowering.steps);
        let early = builder.binary_with(Binary::Less, steps, limit.try_into().unwrap_or(Range::ALL.high));
        builder.binary(Binary::And, undone, early)
    });
    let gives_up = builder.operand(chain.gives_up);
    let gives_up = builder.confine(gives_up);
    let undone = builder.binary(Binary::Or, undone, gives_up);
    let [going, undone] = [going, undone].map(|lanes| builder.column(lanes, Width::I8));
    builder.emit(Opcode::Result, &[going, undone]);
    (going, (chain.limit.is_some() || chain.gives_up.reg().is_some()).then_some(undone))
}
