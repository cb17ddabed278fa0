//! Tells what a file is from its first bytes, and what its name promised.

use std::io;

use memchr::memmem;

use super::limits::refuse;
use super::split::control_block;
use crate::rows::Format;
use crate::submission::{
    Document, accession_in, has_ending, is_complete_submission, path_text, start_of, without_compression,
};

/// One tar block, which is enough to tell every kind.
pub const HEAD: usize = 512;
const ARCHIVE_ENDINGS: [&str; 3] = [".tar", ".tgz", ".zip"];
/// How much of a file that is not what it should be is quoted.
const QUOTED: usize = 120;
/// What a browser writes in the headers of a page that it saves as one file, and how early.
const WEB_ARCHIVE: &str = "\nContent-Type: multipart/related";
const WEB_ARCHIVE_HEAD: usize = 4 << 10;
/// Packings that may well hold filings, so passing them over as strays would lose those unseen.
const OTHER_PACKINGS: [(&[u8], &str); 4] =
    [(b"BZh", "bzip2"), (b"\xfd7zXZ\0", "xz"), (b"7z\xbc\xaf\x27\x1c", "7z"), (b"Rar!\x1a\x07", "RAR")];

/// What the SEC's pages say when they refuse an identity, block a client, or have no such file.
pub const UNDECLARED: &str = "Undeclared Automated Tool";
pub const BLOCKED: &str = "Request Rate Threshold Exceeded";
pub const ABSENT: [&str; 2] = ["AccessDenied", "NoSuchKey"];
/// They say it this early, in the title or the error code.
const ERROR_PAGE_HEAD: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileType {
    Gzip,
    Zstd,
    Tar,
    Zip,
    /// One complete submission, or several in a row.
    Submissions,
    /// A lone report, one file of a filing, or a stray.
    Loose,
}

pub fn of(head: &[u8], name: &str) -> FileType {
    let head = &head[..head.len().min(HEAD)];
    match head {
        [0x1f, 0x8b, ..] => FileType::Gzip,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => FileType::Zstd,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]
            if !has_ending(without_compression(name), &[".xlsx", ".docx"]) =>
        {
            FileType::Zip
        }
        _ if is_complete_submission(&start_of(&head[control_block(head)..], HEAD)) => FileType::Submissions,
        _ if is_tar(head, name) => FileType::Tar,
        _ => FileType::Loose,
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
    Document { stored: head, ..Document::default() }.format() == Format::Binary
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

/// Refuses a loose file that stands where filings were meant to be, and that would pass for a stray or a report.
pub fn check_loose(name: &str, bytes: &[u8]) -> io::Result<()> {
    if let Some((_, packing)) = OTHER_PACKINGS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        Err(refuse("unsupported_packing", format!("it is packed with {packing}: unpack it, or use gzip, zstd or zip")))
    } else if is_web_archive(bytes) {
        Err(refuse("unsupported_packing", "it is a browser's web archive (MHTML): save the page as HTML only"))
    } else if has_ending(name, &[".htm", ".html", ".txt", ".nc"]) && bytes.starts_with(&[0; HEAD]) {
        Err(refuse("hole_of_zeros", "it starts with zeros, as an unfinished download does: get it again"))
    } else if let Some(words) = error_page_words(bytes).filter(|_| !is_named_as_submission(name)) {
        Err(refuse("error_page", format!("it is a server's error page, which says {words:?}: get it again")))
    } else {
        Ok(())
    }
}

fn is_web_archive(bytes: &[u8]) -> bool {
    let opens_with_header = bytes.first().is_some_and(u8::is_ascii_alphabetic);
    opens_with_header && memmem::find(&start_of(bytes, WEB_ARCHIVE_HEAD), WEB_ARCHIVE.as_bytes()).is_some()
}

fn error_page_words(bytes: &[u8]) -> Option<&'static str> {
    let head = &*start_of(bytes, ERROR_PAGE_HEAD);
    let ends_element =
        |words: &&str| memmem::find_iter(head, words).any(|at| head[at + words.len()..].starts_with(b"</"));
    [UNDECLARED, BLOCKED].into_iter().chain(ABSENT).find(ends_element)
}

/// The error for a file whose name promised an archive or a submission. It is usually a server's error page.
pub fn not_as_named(code: &'static str, promised: &str, bytes: &[u8]) -> io::Error {
    let start = path_text(&start_of(bytes, HEAD));
    let start: String = start.split_whitespace().flat_map(|word| word.chars().chain([' '])).take(QUOTED).collect();
    let content = if bytes.is_empty() { "is empty".into() } else { format!("starts with {:?}", start.trim_end()) };
    refuse(code, format!("it is named as {promised} but {content}: get it again"))
}
