//! The outcomes of runs of the code, kept in a decision tree under the values that each run read.

use std::ops::Range;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    layout::{KeyLayout, Patch},
    paths::Arrivals,
};
use crate::exact::{markov::Stage, program::Slot};

/// The answers below this, from 0, are found without hashing.
const SMALL: i64 = 32;

/// Each stage's root has the same number as the stage.
#[derive(Clone)]
enum Node {
    Unknown,
    /// With the decision that follows each small answer; 0, which is a root, where there is none yet.
    Ask(Slot, Vec<u32>),
    /// Some of the `moves`.
    Moves(Range<usize>),
}

/// An edge, apart from the state that it leaves.
#[derive(Clone)]
pub struct Move {
    /// `None` for explosions that were not followed.
    pub to: Option<Stage>,
    /// Some of the `changes`.
    pub changes: Range<usize>,
    /// Some of the `patches`, which do to a key what the changes would; none if they cannot be put so.
    pub patches: Range<usize>,
    /// The patches hold only where this slot is not 0.
    pub needs: Slot,
    /// The accumulator's value after the changes.
    pub reward: f64,
    pub chance: f64,
}

#[derive(Default)]
pub struct Cache {
    pub moves: Vec<Move>,
    pub changes: Vec<(Slot, i64)>,
    pub patches: Vec<Patch>,
    decisions: Vec<Node>,
    /// The decision that follows each other answer to each question.
    branches: FxHashMap<(usize, i64), u32>,
}

impl Cache {
    pub fn new(stages: usize) -> Self {
        Self { decisions: vec![Node::Unknown; stages], ..Self::default() }
    }

    pub fn find(&self, stage: Stage, values: &[i64]) -> Option<Range<usize>> {
        let mut decision = stage.index();
        loop {
            match self.decisions[decision] {
                Node::Unknown => return None,
                Node::Ask(slot, ref small) => {
                    decision = match values[slot] {
                        value @ 0..SMALL => *small.get(value as usize).filter(|&&next| next > 0)?,
                        value => *self.branches.get(&(decision, value))?,
                    } as usize;
                }
                Node::Moves(ref moves) => return Some(moves.clone()),
            }
        }
    }

    /// What is read next depends only on what was read before, so this agrees with the branches already there.
    pub fn insert(&mut self, stage: Stage, read: &[Slot], values: &[i64], moves: Range<usize>) {
        let mut decision = stage.index();
        for &slot in read {
            let (new, node) = (self.decisions.len(), &mut self.decisions[decision]);
            if let Node::Unknown = node {
                *node = Node::Ask(slot, Vec::new());
            }
            let next = match (node, values[slot]) {
                (Node::Ask(_, small), value @ 0..SMALL) => {
                    small.resize(small.len().max(value as usize + 1), 0);
                    &mut small[value as usize]
                }
                (_, value) => self.branches.entry((decision, value)).or_default(),
            };
            if *next == 0 {
                *next = new as u32;
            }
            decision = *next as usize;
            self.decisions.extend((decision == new).then_some(Node::Unknown));
        }
        self.decisions[decision] = Node::Moves(moves);
    }

    /// Those to one stage are kept together. The slot of the `reward` holds 0 before each.
    pub fn add_moves(&mut self, arrivals: &Arrivals, reward: Option<Slot>) -> Range<usize> {
        let first_move = self.moves.len();
        let lost = Move { to: None, changes: 0..0, patches: 0..0, needs: 0, reward: 0.0, chance: arrivals.lost };
        for (row, chance) in arrivals.changes.rows() {
            let (to, first) = (Some(Stage::new(row[0] as usize)), self.changes.len());
            self.changes.extend(row[1..].chunks(2).map(|change| (change[0] as Slot, change[1])));
            let reward = reward.and_then(|slot| new_value(&self.changes[first..], slot)).unwrap_or(0) as f64;
            self.moves.push(Move { to, changes: first..self.changes.len(), reward, chance, ..lost.clone() });
        }
        self.moves[first_move..].sort_by_key(|added| added.to);
        self.moves.extend((arrivals.lost > 0.0).then_some(lost));
        first_move..self.moves.len()
    }

    /// Gives `moves` their patches, which pays if they are to be used again.
    pub fn patch(&mut self, moves: Range<usize>, layouts: &IndexVec<Stage, KeyLayout>, reward: Option<Slot>) {
        for Move { to, changes, patches, needs, .. } in &mut self.moves[moves] {
            let change = |slot| new_value(&self.changes[changes.clone()], slot).filter(|_| Some(slot) != reward);
            if let Some((found, needed)) = to.and_then(|stage| layouts[stage].patches(change)) {
                (*patches, *needs) = (self.patches.len()..self.patches.len() + found.len(), needed);
                self.patches.extend(found);
            }
        }
    }

    /// Its memory, counted in values.
    pub fn size(&self) -> usize {
        8 * self.decisions.len() + 8 * self.moves.len() + 2 * (self.changes.len() + self.patches.len())
    }
}

/// The `changes` are in the order of their slots.
fn new_value(changes: &[(Slot, i64)], slot: Slot) -> Option<i64> {
    changes.binary_search_by_key(&slot, |&(changed, _)| changed).ok().map(|place| changes[place].1)
}
