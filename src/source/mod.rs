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
pub fn discover(_inputs: &[String]) -> anyhow::Result<Vec<Source>> {
    anyhow::bail!("not built yet")
}

impl Source {
    /// Streams the source's filings, in order, until `sink` breaks.
    pub fn read(&self, _sink: &mut dyn FnMut(Event) -> ControlFlow<()>) {}
}
