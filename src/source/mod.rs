//! Finds the inputs and streams the filings out of them, whatever they are packed in.

use std::ops::ControlFlow;

use crate::rows::Problem;
use crate::submission::Stored;

/// One input that is read, and later skipped, as a whole: a file, or the folder of one filing.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its absolute path or URL.
    pub location: String,
    /// Its size as stored.
    pub size: u64,
    /// Changes whenever its content may have.
    pub version: String,
}

/// What reading a source yields.
pub enum Event {
    Filing(Stored),
    /// A file or member that is no filing.
    Stray,
    /// The source is damaged, or past a limit.
    Problem(Problem),
    /// This many more of the source's stored bytes have been read.
    Progress(u64),
}

/// Every source under the inputs, in a stable order.
pub fn discover(inputs: &[String]) -> anyhow::Result<Vec<Source>> {
    let mut sources = Vec::new();
    for input in inputs {
        for entry in walkdir::WalkDir::new(std::fs::canonicalize(input)?).sort_by_file_name() {
            let entry = entry?;
            let metadata = entry.metadata()?;
            if metadata.is_file() {
                let (location, version) = (entry.path().display().to_string(), format!("{:?}", metadata.modified()?));
                sources.push(Source { location, size: metadata.len(), version });
            }
        }
    }
    Ok(sources)
}

impl Source {
    /// Streams the source's filings, in order, until `sink` breaks.
    pub fn read(&self, sink: &mut dyn FnMut(Event) -> ControlFlow<()>) {
        let _ = sink(match std::fs::read(&self.location) {
            Ok(bytes) if crate::submission::is_envelope(&bytes) => {
                let form = crate::submission::StoredAs::One(bytes.into());
                Event::Filing(Stored { source: self.location.clone(), member: None, form })
            }
            Ok(_) => Event::Stray,
            Err(error) => Event::Problem(Problem::error(crate::rows::Stage::Source, "unreadable", error.to_string())),
        });
        let _ = sink(Event::Progress(self.size));
    }
}
