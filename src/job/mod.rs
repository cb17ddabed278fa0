//! Runs a plan: sources in, a dataset out.

mod extractor;
pub mod file;
mod plan;

use std::fs::{self, File};
use std::ops::ControlFlow;

use anyhow::Result;
pub use extractor::{Extracted, Extractor, Filings};
use parquet::arrow::ArrowWriter;
pub use plan::{Filter, Plan, Shard};

use crate::dataset::TableBuilder;
use crate::rows::{Key, Severity};
use crate::source::{self, Event};

/// What a run did.
#[derive(Debug, Default)]
pub struct Summary {
    /// Problems that lost something.
    pub errors: u64,
    /// Whether a signal ended it early.
    pub stopped: bool,
    /// The location of each input that the dataset now holds in full, whichever run read it.
    pub finished: Vec<String>,
}

pub fn run(plan: &Plan, extractor: &dyn Extractor) -> Result<Summary> {
    plan.validate()?;
    let layout = extractor.layout();
    let mut wanted: Vec<&str> = plan.tables.iter().map(|table| table.as_str()).collect();
    if wanted.is_empty() {
        wanted.extend(layout.tables.iter().map(|table| table.name));
    }
    wanted.extend(["filings", "problems"]);
    let mut builders: Vec<_> = layout.tables.iter().map(TableBuilder::new).collect();
    let mut summary = Summary::default();
    for source in source::discover(&plan.inputs)? {
        source.read(&mut |event| {
            let filing = match event {
                Event::Filing(stored) if plan.filter.admits(&stored.header().key) => {
                    extractor.extract(&stored, &wanted)
                }
                Event::Problem(problem) => Extracted::new(Key::default(), Default::default(), vec![problem]),
                _ => return ControlFlow::Continue(()),
            };
            summary.errors += filing.problems.iter().filter(|p| p.severity == Severity::Error).count() as u64;
            let problems = filing.problems.clone();
            let filing = filing.with(problems);
            for rows in filing.tables.iter().filter(|rows| wanted.contains(&rows.table())) {
                if let Some(at) = layout.tables.iter().position(|table| table.name == rows.table()) {
                    builders[at].append(&filing.key, &**rows);
                }
            }
            ControlFlow::Continue(())
        });
    }
    for (table, builder) in layout.tables.iter().zip(builders) {
        let folder = format!("{}/{}/year=0", plan.out, table.name);
        fs::create_dir_all(&folder)?;
        let mut writer = ArrowWriter::try_new(File::create(folder + "/rows.parquet")?, table.arrow.clone(), None)?;
        builder.finish().iter().try_for_each(|batch| writer.write(batch))?;
        writer.close()?;
    }
    Ok(summary)
}
