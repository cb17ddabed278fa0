//! Which shards have run, and which have inputs waiting.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// An input that one shard saw and left to another, which had not begun on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Awaited {
    pub shard: u32,
    pub location: String,
    pub version: String,
}

/// What the runs with the latest number of shards have seen of each other.
#[derive(Default, Serialize, Deserialize)]
pub struct Turns {
    /// The generation of each shard's latest run.
    latest: BTreeMap<u32, u32>,
    /// For each shard, the latest input that was left to it, and the generation of the run that saw it.
    awaited: BTreeMap<u32, (u32, Awaited)>,
}

impl Turns {
    pub fn record(&mut self, shard: u32, generation: u32, awaited: Vec<Awaited>) {
        self.latest.insert(shard, generation);
        self.awaited.extend(awaited.into_iter().map(|input| (input.shard, (generation, input))));
    }

    /// The input that was left to a shard since it last ran.
    pub fn awaited(&self, shard: u32) -> Option<&Awaited> {
        let (seen, input) = self.awaited.get(&shard)?;
        (self.latest.get(&shard) < Some(seen)).then_some(input)
    }
}
