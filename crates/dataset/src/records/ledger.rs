//! What has been read of each input. Runs leave receipts, which `finish` folds into one file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::table_set::TableSet;
use crate::storage::Store;
use edgarmill_extract::rows::{Filter, Problem};

/// Receipts and the other files of runs that `finish` has not yet seen.
pub const WORK: &str = "_edgarmill/work";
pub const RECEIPT: &str = ".receipt.json";
pub const LEDGER: &str = "_edgarmill/inputs.json";

/// What a run asked of its inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSettings {
    pub filter: Filter,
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
    settings: Vec<RunSettings>,
    pub inputs: BTreeMap<String, Input>,
    /// The number of shards in the latest run, if it had any, and those of them that have begun.
    pub shards: Option<(u32, BTreeSet<u32>)>,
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
        receipts.into_iter().for_each(|receipt| ledger.record(receipt));
        Ok(ledger)
    }

    /// The settings of the runs that read all of an input, in the version that was last read.
    pub fn settings<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = &'a RunSettings> {
        input.settings.iter().filter_map(|&place| self.settings.get(place))
    }

    fn record(&mut self, receipt: Receipt) {
        let Receipt { generation, settings, shard, planned, read } = receipt;
        self.generation = self.generation.max(generation);
        match (shard, &mut self.shards) {
            (Some((index, count)), Some((known, begun))) if *known == count => drop(begun.insert(index)),
            _ => self.shards = shard.map(|(index, count)| (count, BTreeSet::from([index]))),
        }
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
            let mut settings =
                if input.version == reading.version { std::mem::take(&mut input.settings) } else { vec![] };
            if !reading.is_damaged && !settings.contains(&place) {
                settings.push(place);
            }
            let state = if reading.is_damaged { State::Damaged } else { State::Finished };
            *input = Input { version: reading.version, state, generation, settings, problems: reading.problems };
        }
    }
}
