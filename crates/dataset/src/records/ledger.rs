//! What has been read of each input. Runs leave receipts, which `finish` folds into one file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::shards::{Awaited, Turns};
use super::table_set::TableSet;
use crate::storage::Store;
use edgarmill_extract::rows::{Filter, Problem};

/// Receipts and the other files of runs that `finish` has not yet seen.
pub const WORK: &str = "_edgarmill/work";
pub const RECEIPT: &str = ".receipt.json";
/// The list of the files that a batch is about to publish.
pub const PUBLISHING: &str = ".publishing.json";
pub const ENTRIES: &str = ".entries.parquet";
pub const LEDGER: &str = "_edgarmill/inputs.json";

/// What a run asked of its inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSettings {
    pub filter: Filter,
    /// Empty for the run of `repair`, which asks for nothing new.
    pub tables: TableSet,
    pub extractor: u32,
}

/// Says that a run has begun, or that one of its batches is published.
#[derive(Default, Serialize, Deserialize)]
pub struct Receipt {
    /// One more than that of any run before it.
    pub generation: u32,
    #[serde(rename = "pass")]
    pub settings: RunSettings,
    /// The run's shard and the number of shards.
    pub shard: Option<(u32, u32)>,
    /// The inputs that the run set out to read.
    pub planned: Vec<String>,
    pub read: Vec<Reading>,
    /// An input for each other shard that has some waiting.
    #[serde(default)]
    pub awaited: Vec<Awaited>,
}

/// How the reading of one input ended.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    pub location: String,
    pub version: String,
    pub is_damaged: bool,
    /// Those that belong to no filing.
    pub problems: Vec<Problem>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    pub generation: u32,
    #[serde(rename = "passes")]
    pub(crate) settings: Vec<RunSettings>,
    pub inputs: BTreeMap<String, Input>,
    /// The number of shards in the latest run, if it had any, and those of them that have begun.
    pub shards: Option<(u32, BTreeSet<u32>)>,
    #[serde(default)]
    turns: Turns,
    /// How many entries the index had, which shows when it is older than the ledger.
    #[serde(default)]
    pub(crate) indexed: usize,
    /// Days, inputs and accessions that `status` no longer counts as lacking.
    pub waived: BTreeSet<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub version: String,
    pub state: State,
    generation: u32,
    /// The settings of the runs that read all of this version, by their place in the ledger.
    #[serde(rename = "passes")]
    settings: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    /// Whether rows of it were lost, so that its next reading repeats all that the earlier ones did.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_lost: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Unfinished,
    Finished,
    Damaged,
}

impl Ledger {
    /// With the receipts that are not yet folded in. Folding one twice changes nothing.
    pub(crate) fn load(store: &Store) -> Result<Self> {
        // Receipts first: `finish` deletes them only once the ledger has them.
        let names = store.list(WORK)?.into_par_iter().filter(|name| name.ends_with(RECEIPT));
        let mut receipts: Vec<Receipt> =
            names.filter_map(|name| store.get_json(&name).transpose()).collect::<Result<_>>()?;
        receipts.sort_by_key(|receipt| receipt.generation);
        let mut ledger: Self = store.get_json(LEDGER)?.unwrap_or_default();
        let saved = ledger.generation;
        for mut receipt in receipts {
            // One that the saved ledger has seen was brought back by an old copy, and knows nothing of today's shards.
            if receipt.generation > saved && !receipt.settings.tables.is_empty() {
                ledger.record_shard(&mut receipt);
            }
            ledger.record(receipt);
        }
        Ok(ledger)
    }

    /// The settings of the runs that read all of an input, in the version that was last read.
    pub fn settings<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = &'a RunSettings> {
        input.settings.iter().filter_map(|&place| self.settings.get(place))
    }

    /// The shards, as `I/N`, that have never run or that skipped a turn in which they had inputs.
    pub fn missing_shards(&self) -> Vec<String> {
        let Some((count, begun)) = &self.shards else { return Vec::new() };
        let is_unread = |it: &Awaited| self.inputs.get(&it.location).is_none_or(|input| input.version != it.version);
        let is_missing = |shard: &u32| !begun.contains(shard) || self.turns.awaited(*shard).is_some_and(is_unread);
        (0..*count).filter(is_missing).map(|shard| format!("{shard}/{count}")).collect()
    }

    /// Has these inputs read again. One that no run is known to have read whole gets the settings of all runs.
    pub(crate) fn mark_lost(&mut self, locations: impl IntoIterator<Item = String>) {
        self.generation += 1;
        for location in locations {
            let input = self.inputs.entry(location).or_default();
            (input.is_lost, input.state, input.generation) = (true, State::Unfinished, self.generation);
            if input.settings.is_empty() {
                input.settings = (0..self.settings.len()).collect();
            }
        }
    }

    fn record_shard(&mut self, receipt: &mut Receipt) {
        match (receipt.shard, &mut self.shards) {
            (Some((index, count)), Some((known, begun))) if *known == count => drop(begun.insert(index)),
            (shard, _) => {
                self.shards = shard.map(|(index, count)| (count, BTreeSet::from([index])));
                self.turns = Turns::default();
            }
        }
        if let Some((index, _)) = receipt.shard {
            self.turns.record(index, receipt.generation, std::mem::take(&mut receipt.awaited));
        }
    }

    fn record(&mut self, receipt: Receipt) {
        let Receipt { generation, settings, planned, read, .. } = receipt;
        self.generation = self.generation.max(generation);
        for location in planned {
            let input = self.inputs.entry(location).or_default();
            if input.generation < generation {
                input.state = State::Unfinished;
            }
        }
        let place = self.settings.iter().position(|known| *known == settings).unwrap_or_else(|| {
            self.settings.push(settings);
            self.settings.len() - 1
        });
        for reading in read {
            let input = self.inputs.entry(reading.location).or_default();
            if input.generation > generation {
                continue;
            }
            let still_hold = input.version == reading.version || input.is_lost;
            let mut settings = if still_hold { std::mem::take(&mut input.settings) } else { vec![] };
            if !reading.is_damaged && !settings.contains(&place) {
                settings.push(place);
            }
            let state = if reading.is_damaged { State::Damaged } else { State::Finished };
            let (version, problems) = (reading.version, reading.problems);
            let is_lost = input.is_lost && reading.is_damaged;
            *input = Input { version, state, generation, settings, problems, is_lost };
        }
    }
}
