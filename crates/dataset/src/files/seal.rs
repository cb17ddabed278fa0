//! A file's own size and checksum, kept in its footer, so that they travel with it and need no record elsewhere.

use std::io::{self, SeekFrom, Write};

use xxhash_rust::xxh3::Xxh3;

use crate::storage::{Object, Temporary};

pub const SEAL_KEY: &str = "edgarmill.seal";
/// What stands in the seal's place while the checksum is taken.
pub const BLANK_SEAL: &str = "size=0000000000000000 xxh3=0000000000000000";
/// Only the writer's name and a few bytes for each column follow the seal.
const TAIL_BYTES: u64 = 4096;
/// Few requests to a bucket, and little memory for each thread.
const READ_BYTES: u64 = 8 << 20;

/// Fills in the blank seal of a finished file.
pub fn seal(file: &Temporary) -> io::Result<()> {
    let found = due(&Object::of_open_file(file.open(SeekFrom::Start(0))?, file.path.clone())?, BLANK_SEAL)?;
    let (at, seal) = found.ok_or_else(|| io::Error::other("its footer has no place for a checksum"))?;
    file.open(SeekFrom::Start(at))?.write_all(seal.as_bytes())
}

pub fn has_size(object: &Object, seal: &str) -> bool {
    seal.len() == BLANK_SEAL.len() && seal.starts_with(&format!("size={:016x} ", object.size))
}

/// Reads every byte.
pub fn matches(object: &Object, seal: &str) -> io::Result<bool> {
    Ok(has_size(object, seal) && due(object, seal)?.is_some_and(|(_, due)| due == seal))
}

/// Where the seal `written` stands, and the one that the other bytes call for.
fn due(object: &Object, written: &str) -> io::Result<Option<(u64, String)>> {
    let tail_start = object.size.saturating_sub(TAIL_BYTES);
    let tail = object.read(tail_start..object.size)?;
    let Some(at) = tail.windows(written.len()).rposition(|bytes| bytes == written.as_bytes()) else { return Ok(None) };
    let mut hash = Xxh3::new();
    for start in (0..tail_start).step_by(READ_BYTES as usize) {
        hash.update(&object.read(start..tail_start.min(start + READ_BYTES))?);
    }
    hash.update(&tail[..at]);
    hash.update(&tail[at + written.len()..]);
    Ok(Some((tail_start + at as u64, format!("size={:016x} xxh3={:016x}", object.size, hash.digest()))))
}
