//! The in-process timings behind `scripts/benchmark.py`: the extraction stages, and the native peers.
//!
//!     cargo bench --bench native -- stages|facts|xbrlkit|inflate FOLDER
//!
//! Prints a name and CPU seconds on each line.

use std::fs::{self, File};
use std::hint::black_box;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cpu_time::ProcessTime;
use edgarmill_extract::document::Content;
use edgarmill_extract::extract::extract;
use edgarmill_extract::rows::TableName;
use edgarmill_extract::submission::{Stored, StoredAs};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let (job, folder) = match &arguments[..] {
        [] => ("stages", "fixtures/sample"),
        [job, folder] => (job.as_str(), folder.as_str()),
        _ => bail!("usage: stages|facts|xbrlkit|inflate FOLDER"),
    };
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    match job {
        "stages" => stages(&paths)?,
        "facts" => println!("facts\t{}", facts(&paths)?),
        "xbrlkit" => println!("xbrlkit\t{}", xbrlkit(&paths)?),
        "inflate" => println!("inflate\t{}", inflate(&paths)?),
        _ => bail!("no benchmark is named {job}"),
    }
    Ok(())
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = ProcessTime::now();
    drop(black_box(work()));
    start.elapsed().as_secs_f64()
}

fn load(path: &Path) -> Result<Stored> {
    Ok(Stored { source: String::new(), member: None, form: StoredAs::One(fs::read(path)?.into()) })
}

/// Each stage costs the difference between a run that ends with it and one that ends before it.
fn stages(paths: &[PathBuf]) -> Result<()> {
    use TableName::{Documents, Financials, Sections};
    let mut totals = [0.0; 5];
    for path in paths {
        let stored = load(path)?;
        let up_to = |wanted: &[TableName]| seconds(|| extract(&stored, wanted));
        let times = [
            seconds(|| split(&stored, false)),
            seconds(|| split(&stored, true)),
            up_to(&[Documents]),
            up_to(&[Documents, Financials]),
            up_to(&[Documents, Financials, Sections]),
        ];
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
    }
    let names = ["envelope and routing", "blocks", "facts", "tables, statements and financials", "sections"];
    for (index, name) in names.iter().enumerate() {
        println!("{name}\t{}", totals[index] - index.checked_sub(1).map_or(0.0, |before| totals[before]));
    }
    Ok(())
}

fn split(stored: &Stored, into_blocks: bool) {
    for document in stored.submission().documents {
        let format = document.format();
        if edgarmill_extract::submission::reason_to_skip(format).is_none() {
            let body = document.body();
            black_box(into_blocks.then(|| Content::read(format, body.text.as_bytes())));
        }
    }
}

/// The job that xbrlkit does: from a page in memory to its facts in memory.
fn facts(paths: &[PathBuf]) -> Result<f64> {
    let parse = |stored: Stored| seconds(|| extract(&stored, &[TableName::Facts]));
    paths.iter().map(|path| Ok(parse(load(path)?))).sum()
}

fn xbrlkit(paths: &[PathBuf]) -> Result<f64> {
    let parse = |page: String| seconds(|| xbrlkit::parser::parse_ixbrl(&page));
    paths.iter().map(|path| Ok(parse(fs::read_to_string(path)?))).sum()
}

fn inflate(paths: &[PathBuf]) -> Result<f64> {
    let start = ProcessTime::now();
    for path in paths {
        let inflated = flate2::read::MultiGzDecoder::new(File::open(path)?);
        io::copy(&mut io::BufReader::with_capacity(1 << 20, inflated), &mut io::sink())?;
    }
    Ok(start.elapsed().as_secs_f64())
}
