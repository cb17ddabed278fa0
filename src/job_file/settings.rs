//! Job files: a run's settings in TOML, with what to fetch before it and whether to audit after it.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::audit::Floor;
use crate::company_list::Ciks;
use crate::fetch::{BASE_URL_VARIABLE, IDENTITY_VARIABLE, Selection, Settings};
use crate::job::Plan;
use crate::rows::{Date, Filter, TableName};

/// Smaller batches need less disk, and make the dataset's files smaller.
const DEFAULT_BATCH_MIB: u32 = 4096;

#[derive(Debug)]
pub struct Job {
    pub plan: Plan,
    pub fetch: Option<Fetch>,
    pub audit: Option<Audit>,
}

#[derive(Debug)]
pub struct Fetch {
    pub mirror: PathBuf,
    pub selection: Selection,
    pub settings: Settings,
    /// Delete each downloaded file once the dataset holds it.
    pub drop_archives: bool,
    /// How much is downloaded before it is extracted and dropped.
    pub batch_bytes: u64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Audit {
    pub out: String,
    #[serde(default)]
    pub fail_under: Vec<Floor>,
    pub baseline: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct JobKeys {
    inputs: Vec<String>,
    out: String,
    forms: Vec<String>,
    since: Option<Day>,
    until: Option<Day>,
    ciks: Ciks,
    tables: Vec<TableName>,
    threads: Option<NonZeroUsize>,
    fetch: Option<FetchKeys>,
    audit: Option<Audit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FetchKeys {
    mirror: PathBuf,
    since: Option<Day>,
    until: Option<Day>,
    #[serde(default)]
    companies: Vec<String>,
    #[serde(default)]
    forms: Vec<String>,
    #[serde(default)]
    accessions: Vec<String>,
    #[serde(default)]
    indexes: bool,
    #[serde(default)]
    drop_archives: bool,
    batch_mib: Option<u32>,
    identity: Option<String>,
    base_url: Option<String>,
    rate: Option<f64>,
    block_wait: Option<f64>,
}

/// A date, with or without quotes.
struct Day(Date);

impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text,
            toml::Value::Datetime(date) => date.to_string(),
            _ => String::new(),
        };
        text.parse().map(Day).map_err(|_| D::Error::custom("write the date as YYYY-MM-DD"))
    }
}

impl Job {
    /// Reads a job file. What `flags` sets takes the place of what the file says.
    pub fn read(path: &Path, flags: Plan) -> Result<Job> {
        let read = || -> Result<Job> {
            let keys: JobKeys = toml::from_str(&fs::read_to_string(path)?)?;
            let path = path.canonicalize()?;
            Ok(keys.into_job(path.parent().unwrap_or(&path), flags))
        };
        read().with_context(|| format!("cannot read the job file {}", path.display()))
    }
}

impl JobKeys {
    fn into_job(self, folder: &Path, flags: Plan) -> Job {
        let locate = |path: String| match path.is_empty() || path.contains("://") {
            true => path,
            false => relative_to(folder, Path::new(&path)).display().to_string(),
        };
        let filter = Filter {
            forms: or_else(flags.filter.forms, self.forms),
            since: flags.filter.since.or(self.since.map(|day| day.0)),
            until: flags.filter.until.or(self.until.map(|day| day.0)),
            ciks: or_else(flags.filter.ciks, self.ciks.0),
        };
        let fetch = self.fetch.map(|keys| keys.into_fetch(folder, &filter));
        let plan = Plan {
            inputs: or_else(flags.inputs, self.inputs.into_iter().map(locate).collect()),
            out: if flags.out.is_empty() { locate(self.out) } else { flags.out },
            filter,
            tables: or_else(flags.tables, self.tables),
            threads: flags.threads.or(self.threads),
            ..flags
        };
        let audit = self.audit.map(|keys| Audit { out: locate(keys.out), baseline: keys.baseline.map(locate), ..keys });
        Job { plan, fetch, audit }
    }
}

impl FetchKeys {
    fn into_fetch(self, folder: &Path, filter: &Filter) -> Fetch {
        let Self { companies, forms, accessions, indexes, drop_archives, .. } = self;
        // Days before the filter's hold nothing that it admits, but later ones hold corrections.
        let (since, until) = (self.since.map(|day| day.0).max(filter.since), self.until.map(|day| day.0));
        let (variable, default) = (|name| std::env::var(name).ok(), Settings::default());
        let settings = Settings {
            identity: variable(IDENTITY_VARIABLE).or(self.identity),
            base_url: variable(BASE_URL_VARIABLE).or(self.base_url).unwrap_or(default.base_url),
            rate: self.rate.unwrap_or(default.rate),
            block_wait: self.block_wait.unwrap_or(default.block_wait),
        };
        let batch_bytes = u64::from(self.batch_mib.unwrap_or(DEFAULT_BATCH_MIB)) << 20;
        let selection = Selection { since, until, companies, forms, accessions, indexes };
        Fetch { mirror: relative_to(folder, &self.mirror), selection, settings, drop_archives, batch_bytes }
    }
}

fn or_else<T>(flag: Vec<T>, key: Vec<T>) -> Vec<T> {
    if flag.is_empty() { key } else { flag }
}

/// `folder` has no links in it, so a leading `..` can be resolved here, which keeps messages short.
fn relative_to(mut folder: &Path, mut path: &Path) -> PathBuf {
    while let (Ok(rest), Some(parent)) = (path.strip_prefix(".."), folder.parent()) {
        (folder, path) = (parent, rest);
    }
    folder.join(path)
}
