//! Finds where one submission ends and the next starts, in files that hold a day's in a row.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use memchr::{memchr, memmem};

use crate::submission::{
    PEM_PREAMBLE, PEM_START, accession_in, find_accession, has_capital_tags, is_complete_submission, path_text,
    without_preamble,
};

/// A real opening tag is followed this closely by an accession; one in a document's text is not.
const LOOKAHEAD: usize = 512;
const LONGEST_OPENER: usize = "<SEC-DOCUMENT>".len();
/// In Oldloads a record of this length stands before each submission. Its first field is the accession.
const CONTROL_BLOCK: usize = 266;
const ACCESSION_FIELD: usize = 20;

static IN_CAPITALS: LazyLock<AhoCorasick> = LazyLock::new(|| openers(false));
/// Slower, and an XML form may hold a `<submission>` of its own, so it is only for runs that don't start in capitals.
static IN_ANY_CASE: LazyLock<AhoCorasick> = LazyLock::new(|| openers(true));

fn openers(in_any_case: bool) -> AhoCorasick {
    let openers = ["<SUBMISSION>", "<SEC-DOCUMENT>", "<IMS-DOCUMENT>"];
    AhoCorasick::builder().ascii_case_insensitive(in_any_case).build(openers).expect("three short patterns")
}

/// The length of the control block that these bytes start with, or 0. It is no part of the submission after it.
pub fn control_block(bytes: &[u8]) -> usize {
    let is_accession = |field: &[u8]| accession_in(&path_text(field)).is_some();
    let opens = bytes.get(CONTROL_BLOCK..).is_some_and(|rest| rest.starts_with(b"<") && is_complete_submission(rest));
    if opens && is_accession(&bytes[..ACCESSION_FIELD]) { CONTROL_BLOCK } else { 0 }
}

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
        let openers = if has_capital_tags(&bytes[control_block(bytes)..]) { &IN_CAPITALS } else { &IN_ANY_CASE };
        let found = openers.find_iter(&bytes[from..end]).map(|opener| from + opener.start()).find_map(|at| {
            let after = &bytes[at + 1..bytes.len().min(at + LOOKAHEAD)];
            find_accession(after).filter(|&accession| !openers.is_match(&after[..accession]))?;
            let block = at.checked_sub(CONTROL_BLOCK).filter(|&block| control_block(&bytes[block..]) > 0);
            let start = block.or_else(|| pem_start(&bytes[..at])).unwrap_or(at);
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
