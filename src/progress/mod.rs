//! How long work tells its caller what it is doing, and is told to stop. The library itself prints nothing and
//! handles no signal.

mod memory;
mod summary;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use memory::MemoryGuard;
pub use summary::{Fetched, Summary, Tally};

/// By default, nothing is reported and nothing stops the work.
#[derive(Clone)]
pub struct Hooks {
    /// Once raised, the work ends soon, and the same call resumes it.
    pub stop: Arc<AtomicBool>,
    /// Called from any thread.
    pub listener: Arc<dyn Fn(Progress) + Send + Sync>,
    pub memory: Option<Arc<dyn MemoryGuard>>,
}

pub enum Progress<'a> {
    /// The work heeds the stop flag from here on. Listing the inputs, which comes before, does not.
    Stoppable,
    /// A run is about to read this many stored bytes.
    ReadingBegan(u64),
    /// It has read this many more.
    BytesRead(u64),
    /// It has extracted this many more filings.
    FilingsExtracted(u64),
    ReadingEnded,
    RunEnded(&'a Summary),
    /// A file's path within the mirror, and its size.
    Downloaded(&'a Path, u64),
    FetchEnded(&'a Fetched),
    /// A sentence for the user. It may quote a filing or a server, control characters and all.
    Note(&'a str),
    /// As a note, about something that failed while the work goes on.
    Failure(&'a str),
}

impl Hooks {
    pub fn report(&self, progress: Progress) {
        (self.listener)(progress);
    }
}

impl Default for Hooks {
    fn default() -> Self {
        Self { stop: Arc::default(), listener: Arc::new(|_| {}), memory: None }
    }
}
