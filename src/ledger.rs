//! Pieces of a run that are already worked out, in a form that can pass between workers that share no memory.
//!
//! A run takes from its ledger what is there and works out the rest, so no way of sharing it out can change a figure.

use std::{collections::BTreeMap, sync::Mutex};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// What an entry is about. It holds only for one analysis with one set of settings.
#[derive(Clone, Copy, Serialize)]
pub enum Topic<'a> {
    /// All that a cell came to.
    Cell(usize),
    /// One run of a cell that a break-even needs, which varies an axis or else a name.
    Further { cases: &'a [usize], along: Result<usize, &'a str>, number: f64, trials: Option<u64> },
    /// The exact engine's answers for the cell with these labels.
    Solution(&'a [&'a str]),
    /// How many blocks of some trials are done, and their tallies.
    Merged { seed: u64, trials: u64 },
    /// One further block of those trials.
    Block { seed: u64, trials: u64, number: u64 },
}

/// How long an entry is of use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Life {
    /// Until its trials are merged.
    Block,
    /// Until its cell or break-even is finished.
    Working,
    Lasting,
}

type Key = (Life, Vec<u8>);

impl Topic<'_> {
    fn key(self) -> Key {
        let life = match self {
            Self::Block { .. } => Life::Block,
            Self::Solution(_) | Self::Merged { .. } => Life::Working,
            Self::Cell(_) | Self::Further { .. } => Life::Lasting,
        };
        (life, encode(&self))
    }
}

#[derive(Debug, Default)]
pub struct Ledger(Mutex<BTreeMap<Key, Vec<u8>>>);

impl Ledger {
    pub fn read<T: DeserializeOwned>(&self, topic: Topic) -> Option<T> {
        let entries = self.entries();
        Some(postcard::from_bytes(entries.get(&topic.key())?).expect("a topic is read as it was written"))
    }

    pub fn write(&self, topic: Topic, value: &impl Serialize) {
        self.entries().insert(topic.key(), encode(value));
    }

    /// Takes in entries that a ledger gave, or several such lots end to end.
    pub fn extend(&self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let ((key, value), rest) = postcard::take_from_bytes(bytes).expect("these are a ledger's bytes");
            self.entries().insert(key, value);
            bytes = rest;
        }
    }

    /// The entries of finished cells.
    pub fn finished(&self) -> Vec<u8> {
        self.bytes(|life| life == Life::Lasting)
    }

    /// The entries from which unfinished work can go on.
    pub fn working(&self) -> Vec<u8> {
        self.bytes(|life| life != Life::Block)
    }

    /// The entries of single blocks.
    pub fn blocks(&self) -> Vec<u8> {
        self.bytes(|life| life == Life::Block)
    }

    fn bytes(&self, is_wanted: fn(Life) -> bool) -> Vec<u8> {
        self.entries().iter().filter(|((life, _), _)| is_wanted(*life)).flat_map(|entry| encode(&entry)).collect()
    }

    fn entries(&self) -> std::sync::MutexGuard<'_, BTreeMap<Key, Vec<u8>>> {
        self.0.lock().expect("no thread has panicked")
    }
}

/// What `ledger` has on a topic; or else what `work` gives, which it is told.
pub fn recall<T: Serialize + DeserializeOwned, E>(
    ledger: Option<&Ledger>,
    topic: Topic,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    match ledger.and_then(|ledger| ledger.read(topic)) {
        Some(known) => Ok(known),
        None => work().inspect(|found| ledger.iter().for_each(|ledger| ledger.write(topic, found))),
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("it is plain data")
}
