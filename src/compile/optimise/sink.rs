//! Moves each computation into the one guarded block that uses it.
//!
//! Names are computed ahead of an event's effects, whether needed or not. Sinking them means that damage is rolled,
//! and a target is picked, only for attacks that hit. A block is read backwards, so that whatever fed a moved statement
//! can follow it; a read of a variable never moves past a store to it. The cost is the model's size times its depth.

use rustc_hash::FxHashMap;

use super::footprint::Footprint;
use crate::model::{Block, Model, Reg, Statement, VariableId, walk};

pub fn into_guards(model: &mut Model) {
    let mut uses = vec![0; model.registers.len()];
    let mut count = |operand: crate::model::Operand| operand.reg().into_iter().for_each(|reg| uses[reg.index()] += 1);
    model.results().into_iter().for_each(&mut count);
    model.phases_mut().for_each(|block| walk(block, &mut |statement| statement.operands(&mut count)));
    model.phases_mut().for_each(|block| sink(block, &uses));
}

/// The uses of one register among the statements read so far.
#[derive(Clone, Copy)]
struct Uses {
    count: u32,
    /// The guarded block that holds them all, if one does.
    home: Option<usize>,
}

fn sink(block: &mut Block, all_uses: &[u32]) {
    if block.iter().any(|statement| matches!(statement, Statement::When { .. })) {
        let homes = find_homes(block, all_uses);
        let mut arrivals = FxHashMap::<usize, Block>::default();
        for (place, mut statement) in std::mem::take(block).into_iter().enumerate() {
            if let (Some(mut moved), Some(body)) = (arrivals.remove(&place), statement.body_mut()) {
                moved.append(body);
                *body = moved;
            }
            match homes[place] {
                Some(home) => arrivals.entry(home).or_default().push(statement),
                None => block.push(statement),
            }
        }
    }
    block.iter_mut().filter_map(Statement::body_mut).for_each(|body| sink(body, all_uses));
}

/// For each statement, the place of the `When` that it can move into.
fn find_homes(block: &Block, all_uses: &[u32]) -> Vec<Option<usize>> {
    let mut homes = vec![None; block.len()];
    let mut seen = FxHashMap::<Reg, Uses>::default();
    let mut next_store = FxHashMap::<VariableId, usize>::default();
    for (place, statement) in block.iter().enumerate().rev() {
        let footprint = Footprint::of(statement);
        let home = footprint.sole_user(&seen, all_uses).filter(|&home| {
            footprint.reads.iter().all(|variable| next_store.get(variable).is_none_or(|&store| store >= home))
        });
        homes[place] = home;
        // A guard is tested outside its block. A guarded block that has moved takes its arrivals with it, but they
        // would pass further stores unchecked, so they settle beside it and sink on from there.
        let inside = home.or(matches!(statement, Statement::When { .. }).then_some(place));
        let own = footprint.own_uses.iter().map(|&reg| (reg, home));
        for (reg, home) in own.chain(footprint.inner_uses.iter().map(|&reg| (reg, inside))) {
            let uses = seen.entry(reg).or_insert(Uses { count: 0, home });
            *uses = Uses { count: uses.count + 1, home: home.filter(|_| uses.home == home) };
        }
        next_store.extend(footprint.writes.iter().map(|&variable| (variable, place)));
    }
    homes
}

impl Footprint {
    /// The guarded block that holds every later use of what a movable statement defines.
    fn sole_user(&self, seen: &FxHashMap<Reg, Uses>, all_uses: &[u32]) -> Option<usize> {
        if self.fixed {
            return None;
        }
        let mut internal = FxHashMap::<Reg, u32>::default();
        if self.defines.len() > 1 {
            self.own_uses.iter().chain(&self.inner_uses).for_each(|&reg| *internal.entry(reg).or_default() += 1);
        }
        let mut home = None;
        for reg in &self.defines {
            let later = all_uses[reg.index()] - internal.get(reg).unwrap_or(&0);
            if later > 0 {
                let uses = seen.get(reg).filter(|uses| uses.count == later)?;
                if *home.get_or_insert(uses.home?) != uses.home? {
                    return None;
                }
            }
        }
        home
    }
}
