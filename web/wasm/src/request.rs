//! What a worker may be asked. The type of each reply is in `web/src/engine/messages.ts`.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::records::{Show, Theme};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// The text of `records.ts`.
    Declarations,
    /// The file's bytes are attached.
    Decode {
        path: String,
    },
    Rules {
        name: String,
    },
    Roll {
        expressions: Vec<String>,
        show: Option<Show>,
        theme: Theme,
    },
    /// `offset` is in UTF-16 units.
    Complete {
        project: Listing,
        path: String,
        offset: usize,
    },
    /// Those of its files that its analysis reads.
    Inputs {
        project: Listing,
    },
    /// Reads a project, which the requests below are then about.
    Open {
        project: Listing,
    },
    Story {
        cell: BTreeMap<String, String>,
        seed: Option<String>,
    },
    Compile,
    /// Finished parts are attached.
    Learn,
    /// Works through parts for a moment, from the attached working of the first. Trials that would take more than
    /// `patience` milliseconds are handed on.
    Work {
        parts: Range<usize>,
        patience: f64,
    },
    /// Runs some of the blocks that a part handed on. Its working is attached.
    Help {
        part: usize,
        blocks: Range<u64>,
    },
    /// A rough report, unless it looks like taking more than `patience` milliseconds.
    Sketch {
        trials: u32,
        patience: Option<f64>,
        theme: Theme,
    },
    Report {
        theme: Theme,
    },
    /// The output folder. Each PNG is still an SVG.
    Files,
    /// The lists of files that the command keeps in its output folders. The contents of `paths` are attached.
    List {
        name: String,
        paths: Vec<String>,
    },
}

/// A project. The contents of its `paths` are attached.
#[derive(Deserialize, TS)]
pub struct Listing {
    pub name: String,
    pub paths: Vec<String>,
    pub set: Vec<(String, String)>,
}

/// The work of a run.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Workload {
    pub cells: Range<usize>,
    /// These parts need all the cells.
    pub break_evens: Range<usize>,
    /// About how many each cell has, if any.
    pub trials: Option<u64>,
}

/// How far a worker got. The finished parts are attached, and then the working of the next if it was handed on.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Worked {
    /// The first part that is not finished.
    pub next: usize,
    pub has_failed: bool,
    pub handed_on: Option<HandedOn>,
}

#[derive(Serialize, TS)]
pub struct HandedOn {
    pub blocks: Range<u64>,
    /// How long they would take one worker.
    pub milliseconds: f64,
}
