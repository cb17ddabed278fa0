//! Job files: a run's settings in TOML, with what to fetch before it and whether to audit after it.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::audit::{Floor, Gates};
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

#[derive(Debug)]
pub struct Audit {
    pub out: String,
    pub gates: Gates,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct JobKeys {
    inputs: Vec<String>,
    out: String,
    forms: Vec<String>,
    since: Option<Day>,
    until: Option<Day>,
    ciks: Vec<i64>,
    tables: Vec<TableName>,
    threads: Option<NonZeroUsize>,
    fetch: Option<FetchKeys>,
    audit: Option<AuditKeys>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AuditKeys {
    out: String,
    #[serde(default)]
    fail_under: Vec<Floor>,
    baseline: Option<String>,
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
            ciks: or_else(flags.filter.ciks, self.ciks),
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
        let audit = self.audit.map(|AuditKeys { out, fail_under, baseline }| Audit {
            out: locate(out),
            gates: Gates { fail_under, baseline: baseline.map(locate) },
        });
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

#[cfg(test)]
mod tests {
    use super::*;

    fn job(text: &str, flags: Plan) -> Result<Job, toml::de::Error> {
        toml::from_str::<JobKeys>(text).map(|keys| keys.into_job(Path::new("/srv/jobs"), flags))
    }

    #[test]
    fn paths_start_at_the_file_and_flags_win() {
        let text =
            "inputs = ['../in', 's3://b/k']\nout = 'set'\nforms = ['10-K']\nsince = 2020-01-02\nuntil = '2021-01-02'";
        let plan = job(text, Plan::default()).unwrap().plan;
        assert_eq!((plan.inputs, &*plan.out), (vec!["/srv/in".into(), "s3://b/k".into()], "/srv/jobs/set"));
        assert_eq!((plan.filter.since, plan.filter.until), ("2020-01-02".parse().ok(), "2021-01-02".parse().ok()));
        let plan = job(text, Plan { out: "here".into(), ..Plan::default() }).unwrap().plan;
        assert_eq!((&*plan.out, plan.filter.forms), ("here", vec!["10-K".into()]));
    }

    #[test]
    fn an_unknown_key_or_a_bad_value_is_named() {
        let cases = [
            ("form = ['10-K']", "unknown field `form`"),
            ("[fetch]\nmirror = 'm'\ndrop = true", "unknown field `drop`"),
            ("[audit]\nout = 'a'\nforms = []", "unknown field `forms`"),
            ("tables = ['fact']", "unknown variant `fact`"),
            ("since = 20200102", "YYYY-MM-DD"),
        ];
        for (text, expected) in cases {
            let error = job(text, Plan::default()).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn the_bundled_jobs_are_valid() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("jobs");
        for name in ["sample", "nightly", "backfill", "reports"] {
            let job = Job::read(&folder.join(name).with_extension("toml"), Plan::default()).unwrap();
            assert_eq!(job.fetch.is_some(), job.plan.inputs.is_empty(), "{name}");
        }
    }
}
