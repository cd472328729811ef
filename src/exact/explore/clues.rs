//! What a chooser knows in a state, in the model's own terms.

use super::{
    code::{Fork, Instruction},
    explorer::Explorer,
    forget::KeySlot,
};
use crate::{
    exact::{
        answer::Attempt,
        markov::State,
        program::{Program, Slot},
    },
    model::{Clue, Operand, VariableId},
};

/// The clues of one fork, and where each is kept.
pub struct Clues {
    pub clues: Vec<Clue>,
    places: Vec<Place>,
}

enum Place {
    Known(Operand),
    Stored(KeySlot),
}

impl Clues {
    /// Only the first so many `variables` are the model's own.
    pub fn new(explorer: &Explorer, fork: &Fork, variables: usize) -> Self {
        let (code, program) = (explorer.code, explorer.paths.eliminator.program);
        let event = &code.instructions[code.entries[fork.observed]..code.entries[fork.stage]];
        // Scratch that the event itself fills may hold rolls that are not known.
        let is_filled = |slot: Slot| {
            event.iter().any(|it| matches!(it, Instruction::Store(elements, _) if elements.slots.contains(&slot)))
        };
        let stored = explorer.paths.layout.slots[fork.stage].iter().filter_map(|&part| {
            let clue = match element(program, part.slot) {
                _ if part.slot == program.steps_slot() => {
                    Clue::Steps { start: code.cycle.start, period: code.cycle.end - code.cycle.start }
                }
                Some((variable, index)) if variable.index() < variables && !is_filled(part.slot) => {
                    Clue::Element { variable, index, presence: element(program, part.presence).map(|(it, _)| it) }
                }
                _ => return None,
            };
            let is_clue = code.live[fork.observed].binary_search(&part.slot).is_ok();
            is_clue.then_some((clue, Place::Stored(part)))
        });
        let known = fork.choice.known.iter().enumerate().map(|(place, &it)| (Clue::Known(place), Place::Known(it)));
        let (clues, places) = stored.chain(known).unzip();
        Self { clues, places }
    }

    /// Puts the value of each in `row`.
    pub fn read(&self, explorer: &mut Explorer, state: State, row: &mut Vec<i64>) -> Attempt<()> {
        explorer.restore(state);
        let values = &explorer.paths.values;
        row.clear();
        for place in &self.places {
            row.push(explorer.paths.poison.known(match *place {
                Place::Known(operand) => operand.value(values),
                Place::Stored(part) if values[part.presence] == 0 => 0,
                Place::Stored(part) => values[part.slot],
            })?);
        }
        Ok(())
    }
}

/// The variable and index in a slot, if it holds an element.
fn element(program: &Program, slot: Slot) -> Option<(VariableId, u32)> {
    let variable = program.first_slots.raw.partition_point(|&first| first <= slot).checked_sub(1)?;
    (slot < program.steps_slot()).then(|| (VariableId::new(variable), (slot - program.first_slots[variable]) as u32))
}
