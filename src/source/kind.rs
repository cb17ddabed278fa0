//! Tells what a file is from its first bytes, and what its name promised.

use std::io;

use super::limits::refuse;
use crate::route;
use crate::rows::Format;
use crate::submission::{Document, accession_in, has_ending, is_complete_submission, without_compression};

/// One tar block, which is enough to tell every kind.
pub const HEAD: usize = 512;
const ARCHIVE_ENDINGS: [&str; 3] = [".tar", ".tgz", ".zip"];
/// How much of a file that is not what it should be is quoted.
const QUOTED: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Gzip,
    Zstd,
    Tar,
    Zip,
    /// One complete submission, or several in a row.
    Submissions,
    /// A lone report, one file of a filing, or a stray.
    Loose,
}

pub fn of(head: &[u8], name: &str) -> Kind {
    let head = &head[..head.len().min(HEAD)];
    match head {
        [0x1f, 0x8b, ..] => Kind::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Kind::Zstd,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] if !has_ending(name, &[".xlsx", ".docx"]) => Kind::Zip,
        _ if is_complete_submission(head) => Kind::Submissions,
        _ if is_tar(head, name) => Kind::Tar,
        _ => Kind::Loose,
    }
}

/// The oldest tar format has no magic number, but every header has a checksum. An empty tar is all zeros.
pub fn is_tar(head: &[u8], name: &str) -> bool {
    if head.len() < HEAD {
        return false;
    }
    let header = tar::Header::from_byte_slice(head);
    let mut checked = header.clone();
    checked.set_cksum();
    header.cksum().is_ok_and(|sum| checked.cksum().is_ok_and(|right| right == sum))
        || (is_named_as_archive(name) && head.iter().all(|&byte| byte == 0))
}

pub fn is_binary(head: &[u8]) -> bool {
    route::format(&Document { stored: head, ..Document::default() }) == Format::Binary
}

pub fn is_named_as_archive(name: &str) -> bool {
    has_ending(without_compression(name), &ARCHIVE_ENDINGS)
}

/// `ACCESSION.txt` or `ACCESSION.nc`.
pub fn is_named_as_submission(name: &str) -> bool {
    let name = without_compression(name);
    has_ending(name, &[".txt", ".nc"])
        && name.split('.').next().and_then(accession_in).is_some_and(|a| name.starts_with(&(a + ".")))
}

/// The error for a file whose name promised an archive or a submission. It is usually a server's error page.
pub fn not_as_named(code: &'static str, promised: &str, bytes: &[u8]) -> io::Error {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]);
    let start: String = start.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(QUOTED).collect();
    let content = if bytes.is_empty() { "is empty".into() } else { format!("starts with {:?}", start.trim_end()) };
    refuse(code, format!("it is named as {promised} but {content}: get it again"))
}
