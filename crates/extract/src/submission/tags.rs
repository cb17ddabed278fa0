//! Matches the envelope's tags in any letter case. EDGAR writes capitals, and some tools that save filings don't.

use memchr::memchr_iter;

use crate::scan::starts_in_any_case;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The bytes after any byte order mark and white space.
pub fn without_preamble(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_start()
}

/// It stops at every tag, so it suits headers and not a document's text.
pub fn find(bytes: &[u8], tag: &[u8]) -> Option<usize> {
    memchr_iter(b'<', bytes).find(|&at| starts_in_any_case(&bytes[at..], tag))
}

/// Where a header, of either dialect, names its accession.
pub fn find_accession(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| starts_in_any_case(&bytes[at..], b"ACCESSION"))
}

/// Whether the tag that these bytes start with is written as EDGAR writes it.
pub fn is_in_capitals(bytes: &[u8]) -> bool {
    !bytes.iter().take_while(|&&byte| byte != b'>').any(u8::is_ascii_lowercase)
}
