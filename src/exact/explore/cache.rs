//! The outcomes of runs of the code, kept in a decision tree under the values that each run read.

use std::ops::Range;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::{
    layout::{Field, Layout},
    paths::Arrivals,
};
use crate::exact::markov::{Graph, Odds, Stage};

/// The answers that are this close to a question's first are found without hashing.
const NEAR: u32 = 32;

/// Each stage's root has the same number as the stage.
#[derive(Clone)]
enum Node {
    Unknown,
    /// From `next` on, the `nearby` have the decision that follows each code from `low`; 0, which is a root, where there
    /// is none yet.
    Ask {
        field: Field,
        low: u32,
        next: u32,
    },
    Known(Moves),
}

/// The edges of a state, apart from the state that they leave.
#[derive(Clone)]
pub struct Moves {
    /// Some of the `fans`.
    pub fans: Range<u32>,
    pub odds: Odds,
    /// Whether a last edge is for explosions that were not followed.
    pub leaks: bool,
}

/// Edges that lead to one row.
pub struct Fan {
    pub to: Stage,
    /// The first of the `patches` that make the row's key, one for each word.
    pub patches: u32,
    /// Some of the `bytes`, ascending.
    pub bytes: Range<u32>,
    /// Whether there is an edge before those, which leaves the byte as it is.
    pub keeps_byte: bool,
}

/// What an edge does to one word of a key, whatever else the key holds.
#[derive(Clone, Copy)]
pub struct Patch {
    pub kept: i64,
    pub set: i64,
}

#[derive(Default)]
pub struct Cache {
    pub fans: Vec<Fan>,
    pub patches: Vec<Patch>,
    pub bytes: Vec<u8>,
    decisions: Vec<Node>,
    nearby: Vec<u32>,
    /// The decision that follows each other answer to each question.
    distant: FxHashMap<(u32, u32), u32>,
}

impl Cache {
    pub fn new(stages: usize) -> Self {
        Self { decisions: vec![Node::Unknown; stages], ..Self::default() }
    }

    #[inline]
    pub fn find(&self, stage: Stage, key: &[i64]) -> Option<Moves> {
        let mut decision = stage.raw();
        loop {
            match self.decisions[decision as usize] {
                Node::Unknown => return None,
                Node::Ask { field, low, next } => {
                    decision = match field.code(key).wrapping_sub(low) {
                        near @ 0..NEAR => Some(self.nearby[(next + near) as usize]).filter(|&next| next > 0)?,
                        far => *self.distant.get(&(decision, far))?,
                    };
                }
                Node::Known(ref moves) => return Some(moves.clone()),
            }
        }
    }

    /// What is read next depends only on what was read before, so this agrees with the branches already there.
    pub fn insert(&mut self, stage: Stage, read: impl Iterator<Item = Field>, key: &[i64], moves: Moves) {
        let mut decision = stage.raw();
        for field in read {
            let (new, node) = (self.decisions.len() as u32, &mut self.decisions[decision as usize]);
            let (low, next) = match *node {
                Node::Ask { low, next, .. } => (low, next),
                _ => (field.code(key).saturating_sub(NEAR / 2), self.nearby.len() as u32),
            };
            *node = Node::Ask { field, low, next };
            self.nearby.resize(self.nearby.len().max((next + NEAR) as usize), 0);
            let next = match field.code(key).wrapping_sub(low) {
                near @ 0..NEAR => &mut self.nearby[(next + near) as usize],
                far => self.distant.entry((decision, far)).or_default(),
            };
            if *next == 0 {
                *next = new;
            }
            decision = *next;
            self.decisions.extend((decision == new).then_some(Node::Unknown));
        }
        self.decisions[decision as usize] = Node::Known(moves);
    }

    /// Sorts some arrivals into fans by the byte that each stage's `rows` go by, and gives the graph their chances.
    pub fn add_moves(
        &mut self,
        arrivals: &Arrivals,
        (layout, rows): (&Layout, &IndexVec<Stage, Option<Field>>),
        graph: &mut Graph,
        has_reward: bool,
    ) -> Moves {
        let (words, mut patches, mut edges) = (layout.words, Vec::new(), Vec::new());
        for (row, chance) in arrivals.changes.rows() {
            let (first, to) = (patches.len(), Stage::new(layout.stage.code(&row[words..]) as usize));
            patches.extend((0..words).map(|word| (row[word], row[words + word])));
            let byte = rows[to].map_or(Some(0), |field| {
                let (kept, set) = &mut patches[first + field.word as usize];
                let byte = (*kept & field.mask() == 0).then(|| field.code(&row[words..]) as u8);
                (*kept, *set) = (*kept & !field.mask(), *set & !field.mask());
                byte
            });
            edges.push((to, first, byte, chance, row[2 * words] as f64));
        }
        let fan_of = |&(to, first, ..): &(Stage, usize, Option<u8>, f64, f64)| (to, &patches[first..first + words]);
        if !arrivals.are_options {
            edges.sort_by(|a, b| (fan_of(a), a.2).cmp(&(fan_of(b), b.2)));
        }
        let first_fan = self.fans.len() as u32;
        for fan in edges.chunk_by(|a, b| !arrivals.are_options && fan_of(a) == fan_of(b) && b.2.is_some()) {
            let (first_patch, first_byte) = (self.patches.len() as u32, self.bytes.len() as u32);
            self.patches.extend(fan_of(&fan[0]).1.iter().map(|&(kept, set)| Patch { kept, set }));
            self.bytes.extend(fan.iter().filter_map(|edge| edge.2));
            let (bytes, keeps_byte) = (first_byte..self.bytes.len() as u32, fan[0].2.is_none());
            self.fans.push(Fan { to: fan[0].0, patches: first_patch, bytes, keeps_byte });
        }
        let leaks = arrivals.lost > 0.0;
        let odds = edges.iter().map(|edge| (edge.3, edge.4)).chain(leaks.then_some((arrivals.lost, 0.0)));
        let odds = graph.add_odds(odds.map(|(chance, reward)| (chance, has_reward.then_some(reward))));
        Moves { fans: first_fan..self.fans.len() as u32, odds, leaks }
    }

    /// Drops the last moves that were added.
    pub fn discard(&mut self, moves: &Moves) {
        if let Some(Fan { patches, bytes, .. }) = self.fans.drain(moves.fans.start as usize..).next() {
            self.patches.truncate(patches as usize);
            self.bytes.truncate(bytes.start as usize);
        }
    }

    /// In bytes.
    pub fn memory(&self) -> usize {
        20 * (self.decisions.len() + self.fans.len())
            + 16 * self.patches.len()
            + 4 * self.nearby.len()
            + 32 * self.distant.len()
            + self.bytes.len()
    }
}
