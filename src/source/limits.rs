//! The limits on input, and the readers that hold decompression to them.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};

use bytes::Bytes;

use crate::dataset::storage::Object;

/// Offsets are 32 bits wide. EDGAR's largest submissions are about 400 MB.
pub const LARGEST_SUBMISSION: u64 = 2 << 30;
/// Archives within archives. Compression doesn't count: a `.tar.gz` is one.
pub const DEEPEST_NESTING: usize = 3;
/// Layers of compression around one file. A download is sometimes compressed a second time.
pub const MOST_LAYERS: usize = 3;
/// Filings shrink some 10 times, and the dullest XML 100 times; a run of one byte shrinks 1,000 times or more.
const HIGHEST_RATIO: u64 = 400;
/// What one compressed stream, and one whole source, may inflate to beyond that ratio without yielding filings.
const STREAM_GRACE: u64 = 256 << 20;
const SOURCE_GRACE: u64 = 8 << 30;

/// Input that is refused for what it is, not for a fault in reading it.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub code: &'static str,
    message: String,
}

pub fn refuse(code: &'static str, message: impl Into<String>) -> io::Error {
    io::Error::other(Refusal { code, message: message.into() })
}

pub fn check_size(size: u64) -> io::Result<()> {
    if size > LARGEST_SUBMISSION {
        return Err(refuse("too_large", "it is larger than the limit of 2 GiB for one filing"));
    }
    Ok(())
}

/// All of a file, unless it would have to be downloaded and is too large for a filing.
pub fn load(object: &Object) -> io::Result<Bytes> {
    if !object.is_on_disk() {
        check_size(object.size)?;
    }
    object.load()
}

/// How much has been read through a [`Metered`] reader, and whether it has failed or come to its end.
#[derive(Default)]
pub struct Meter {
    pub count: Cell<u64>,
    pub failed: Cell<bool>,
    pub ended: Cell<bool>,
}

pub struct Metered<'a, R>(pub R, pub &'a Meter);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer).inspect_err(|_| self.1.failed.set(true))?;
        self.1.ended.set(length == 0 && !buffer.is_empty());
        self.1.count.update(|count| count + length as u64);
        Ok(length)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

/// What all the decompression within one source may yield.
pub struct Budget {
    left: Cell<u64>,
    /// Bytes that are accounted for, as filings or as the declared size of members.
    explained: Cell<u64>,
}

impl Budget {
    pub fn new(source_size: u64) -> Self {
        let left = source_size.saturating_mul(HIGHEST_RATIO).saturating_add(SOURCE_GRACE);
        Self { left: left.into(), explained: 0.into() }
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }

    /// Lets the streams around a member inflate past it, so that its neighbours are reached.
    pub fn expect(&self, size: u64) {
        self.explained.update(|explained| explained.saturating_add(size.min(SOURCE_GRACE)));
    }

    /// Filings are real work, however well they were compressed.
    pub fn reward(&self, size: u64) {
        self.expect(size);
        self.left.update(|left| left.saturating_add(size));
    }

    /// Guards a decoder whose input is counted by `input`.
    pub fn guard<'a, R>(&'a self, decoder: R, input: &'a Meter) -> Guarded<'a, R> {
        Guarded { decoder, input, budget: self, explained_before: self.explained.get(), produced: 0 }
    }
}

pub struct Guarded<'a, R> {
    decoder: R,
    input: &'a Meter,
    budget: &'a Budget,
    explained_before: u64,
    produced: u64,
}

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let explained = self.budget.explained.get() - self.explained_before;
        let allowed = self.input.count.get().saturating_mul(HIGHEST_RATIO).saturating_add(explained);
        if self.produced.saturating_sub(allowed) > STREAM_GRACE || self.budget.is_spent() {
            let message = format!("it inflates more than {HIGHEST_RATIO} times over without yielding a filing");
            return Err(refuse("endless_inflation", message));
        }
        let length = self.decoder.read(buffer)?;
        self.produced += length as u64;
        self.budget.left.update(|left| left.saturating_sub(length as u64));
        Ok(length)
    }
}
