//! Matches the envelope's tags in any letter case. EDGAR writes capitals, and some tools that save filings don't.

use memchr::memchr_iter;

pub fn starts_with(bytes: &[u8], tag: &[u8]) -> bool {
    bytes.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag))
}

pub fn strip_suffix<'a>(bytes: &'a [u8], tag: &[u8]) -> Option<&'a [u8]> {
    let (rest, end) = bytes.split_at(bytes.len().checked_sub(tag.len())?);
    end.eq_ignore_ascii_case(tag).then_some(rest)
}

/// It stops at every tag, so it suits headers and not a document's text.
pub fn find(bytes: &[u8], tag: &[u8]) -> Option<usize> {
    memchr_iter(b'<', bytes).find(|&at| starts_with(&bytes[at..], tag))
}

/// Where a header, of either dialect, names its accession.
pub fn find_accession(bytes: &[u8]) -> Option<usize> {
    (0..bytes.len()).find(|&at| starts_with(&bytes[at..], b"ACCESSION"))
}

/// Whether the tag that these bytes start with is written as EDGAR writes it.
pub fn is_in_capitals(bytes: &[u8]) -> bool {
    !bytes.iter().take_while(|&&byte| byte != b'>').any(u8::is_ascii_lowercase)
}
