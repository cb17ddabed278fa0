//! Finds where one submission ends and the next starts, in files that hold a day's in a row.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::{memchr, memmem};

use crate::submission::{PEM_PREAMBLE, PEM_START, without_preamble};

/// A real opening tag is followed this closely by an accession; one in a document's text is not.
const LOOKAHEAD: usize = 512;
const LONGEST_OPENER: usize = "<SEC-DOCUMENT>".len();

static OPENERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::new(["<SUBMISSION>", "<SEC-DOCUMENT>", "<IMS-DOCUMENT>"]).expect("three short patterns")
});

/// Scans a buffer that starts with a submission and may grow.
#[derive(Default)]
pub struct Splitter {
    scanned: usize,
}

impl Splitter {
    /// Where the next submission starts. It looks for openers, so that one cut short doesn't swallow the next.
    pub fn next_start(&mut self, bytes: &[u8], is_all: bool) -> Option<usize> {
        let end = if is_all { bytes.len() } else { bytes.len().saturating_sub(LOOKAHEAD) };
        let from = self.scanned.saturating_sub(LONGEST_OPENER).min(end);
        let found = OPENERS.find_iter(&bytes[from..end]).map(|opener| from + opener.start()).find_map(|at| {
            let after = &bytes[at + 1..bytes.len().min(at + LOOKAHEAD)];
            memmem::find(after, b"ACCESSION").filter(|&accession| !OPENERS.is_match(&after[..accession]))?;
            let start = pem_start(&bytes[..at]).unwrap_or(at);
            (!without_preamble(&bytes[..start]).is_empty()).then_some(start)
        });
        self.scanned = found.unwrap_or(end);
        found
    }
}

/// Where the PEM preamble starts that these bytes end with.
fn pem_start(before: &[u8]) -> Option<usize> {
    let from = before.len().saturating_sub(PEM_PREAMBLE);
    let start = from + memmem::rfind(&before[from..], PEM_START)?;
    memchr(b'<', &before[start..]).is_none().then_some(start)
}
