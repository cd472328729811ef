//! What is known inside each open block: results, contents of variables, and the guards that hold.

use rustc_hash::FxHashMap;

use crate::model::{Block, Op, Operand, Range, Statement, VariableId};

/// How many of a variable's elements stay known across a store.
const MOST_KNOWN: usize = 64;

/// The kinds of block that can be opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// Shares nothing with the code around it.
    Phase,
    /// The body of a loop that may store, so that variables may have changed since the code outside ran.
    Loop,
    /// Runs straight after the code before it.
    Straight,
}

pub struct OpenBlock {
    pub block: Block,
    pub kind: BlockKind,
    pub computed: FxHashMap<Op, Operand>,
    /// The value at each index whose content is known.
    pub contents: FxHashMap<VariableId, Vec<(Operand, Operand)>>,
    /// The indices that this block may have changed.
    pub written: FxHashMap<VariableId, Range>,
    pub truths: Vec<(Operand, Operand)>,
    /// What was known inside the last statement, if that is a `When` that stores.
    pub last_guarded: Option<Box<OpenBlock>>,
}

impl OpenBlock {
    pub fn new(kind: BlockKind) -> Self {
        let (block, computed, contents, written, truths, last_guarded) = Default::default();
        Self { block, kind, computed, contents, written, truths, last_guarded }
    }

    pub fn push(&mut self, statement: Statement) {
        self.last_guarded = None;
        self.block.push(statement);
    }

    /// Appends a block that ran unconditionally, and learns what it knew.
    pub fn absorb(&mut self, inner: OpenBlock) {
        if !inner.block.is_empty() {
            self.last_guarded = None;
        }
        self.block.extend(inner.block);
        self.computed.extend(inner.computed);
        for (variable, known) in inner.contents {
            self.contents.entry(variable).or_default().extend(known);
        }
    }

    pub fn forget_writes(&mut self, inner: &OpenBlock, ranges: &[Range]) {
        for (&variable, &indices) in &inner.written {
            self.forget(variable, indices, ranges);
        }
    }

    pub fn forget(&mut self, variable: VariableId, indices: Range, ranges: &[Range]) {
        self.written.entry(variable).and_modify(|written| *written = written.union(indices)).or_insert(indices);
        if let Some(known) = self.contents.get_mut(&variable) {
            // Each store looks through them all, so a long run of stores keeps only the latest.
            known.drain(..known.len().saturating_sub(MOST_KNOWN));
            known.retain(|&(index, _)| !indices.overlaps(index.range(ranges)));
        }
    }
}
