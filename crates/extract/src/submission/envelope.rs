//! Splits a complete submission into its header and its documents.

use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::document::{Document, Wrapper};
use super::encoding::{self, StoredFile};
use super::fields::{field, lines};
use super::header::{self, Dialect, Header};
use super::repair::Transport;
use super::tags::{self, without_preamble};
use crate::rows::{Problem, Stage};
use crate::scan::{starts_in_any_case, strip_end_in_any_case};
use crate::span::Span;

pub const PEM_START: &[u8] = b"-----BEGIN PRIVACY-ENHANCED MESSAGE-----";
/// A PEM message's key lines are shorter than this.
pub const PEM_PREAMBLE: usize = 2048;
const ACCESSION_NUMBER: &[u8] = b"<ACCESSION-NUMBER>";
const DOCUMENT: &[u8] = b"<DOCUMENT>";
const DOCUMENT_END: &[u8] = b"</DOCUMENT>";
const TEXT: &[u8] = b"<TEXT>";
const TEXT_END: &[u8] = b"</TEXT>";

/// The tags that a submission may open with, and the closing tag that shows it to be whole.
const OPENERS: [(&[u8], &[u8]); 6] = [
    (b"<SUBMISSION>", b"</SUBMISSION>"),
    (b"<SEC-DOCUMENT>", b"</SEC-DOCUMENT>"),
    (b"<IMS-DOCUMENT>", b"</IMS-DOCUMENT>"),
    (b"<SEC-HEADER>", b"</SEC-HEADER>"),
    (b"<IMS-HEADER>", b"</IMS-HEADER>"),
    (DOCUMENT, DOCUMENT_END),
];

/// How many of those open a whole submission.
const COMPLETE: usize = 3;
/// An XML file may have `<submission>` or `<document>` for its root. An envelope has one of these fields soon after.
const FIRST_FIELDS: [&[u8]; 2] = [ACCESSION_NUMBER, b"<SEQUENCE>"];
const FIRST_FIELDS_WITHIN: usize = 256;

const WRAPPERS: [(&[u8], &[u8], Wrapper); 4] = [
    (b"<XBRL>", b"</XBRL>", Wrapper::Xbrl),
    (b"<XML>", b"</XML>", Wrapper::Xml),
    (b"<PDF>", b"</PDF>", Wrapper::Other),
    (b"<JSON>", b"</JSON>", Wrapper::Other),
];

/// Whether bytes that start like this are a submission, or a part of one, in EDGAR's own tags.
pub fn is_envelope(head: &[u8]) -> bool {
    without_preamble(head).starts_with(PEM_START) || closer(from_opener(head)).is_some()
}

/// Whether bytes that start like this are a whole submission, and not only a header or documents.
pub fn is_complete_submission(head: &[u8]) -> bool {
    let head = without_preamble(head);
    head.starts_with(PEM_START) || opener(head).is_some_and(|place| place < COMPLETE)
}

/// Whether the submission that starts like this has its tags in capitals, as EDGAR writes them.
pub fn has_capital_tags(head: &[u8]) -> bool {
    tags::is_in_capitals(from_opener(head))
}

pub fn has_document(bytes: &[u8]) -> bool {
    tags::find(bytes, DOCUMENT).is_some()
}

pub fn is_bare_header(bytes: &[u8]) -> bool {
    closer(from_opener(bytes)).is_some_and(closes_header) && !has_document(bytes)
}

fn closes_header(closer: &[u8]) -> bool {
    closer.ends_with(b"HEADER>")
}

/// 0 if it is not a number that EDGAR could have given.
pub fn sequence(value: &str) -> u32 {
    value.parse::<u16>().map_or(0, u32::from)
}

/// The bytes from the first tag on.
fn from_opener(bytes: &[u8]) -> &[u8] {
    let bytes = without_preamble(bytes);
    if !bytes.starts_with(PEM_START) {
        return bytes;
    }
    &bytes[memchr::memchr(b'<', bytes).unwrap_or(bytes.len())..]
}

/// The place in [`OPENERS`] of the tag that these bytes start with.
fn opener(from_opener: &[u8]) -> Option<usize> {
    let place = OPENERS.iter().position(|(opener, _)| starts_in_any_case(from_opener, opener))?;
    let is_edgars_alone = tags::is_in_capitals(from_opener) || OPENERS[place].0.contains(&b'-');
    let head = &from_opener[..from_opener.len().min(FIRST_FIELDS_WITHIN)];
    (is_edgars_alone || FIRST_FIELDS.iter().any(|field| tags::find(head, field).is_some())).then_some(place)
}

fn closer(from_opener: &[u8]) -> Option<&'static [u8]> {
    opener(from_opener).map(|place| OPENERS[place].1)
}

pub fn header(bytes: &[u8]) -> Header {
    let bytes = from_opener(bytes);
    let (text, documents) = bytes.split_at(tags::find(bytes, DOCUMENT).unwrap_or(bytes.len()));
    let dialect = match text {
        [] => Dialect::Absent,
        _ if documents.is_empty() => Dialect::HeaderOnly,
        _ if tags::find(text, ACCESSION_NUMBER).is_some() => Dialect::Tagged,
        _ => Dialect::Indented,
    };
    let mut header = header::build(lines(&encoding::text(text)).filter_map(field), dialect);
    if dialect == Dialect::Absent {
        let start = encoding::text(&documents[..documents.len().min(FIRST_FIELDS_WITHIN)]);
        let r#type = lines(&start).nth(1).and_then(field).filter(|field| field.name == "TYPE");
        header.key.form = r#type.map(|field| field.value.to_ascii_uppercase()).filter(|form| !form.is_empty());
    }
    header
}

pub fn documents<'a>(file: &'a StoredFile, problems: &mut Vec<Problem>) -> Vec<Document<'a>> {
    let bytes = file.markup();
    let transport = Arc::new(Transport::of_submission(file, without_preamble(bytes).starts_with(PEM_START)));
    let mut documents = Vec::new();
    let (mut at, mut last_is_cut) = (0, false);
    let closer = closer(from_opener(bytes)).unwrap_or(b"</SEC-DOCUMENT>");
    while let Some(start) = tags::find(&bytes[at..], DOCUMENT).map(|found| at + found) {
        if at > 0 && starts_another(&bytes[at..start], closer) {
            let message = "it is named for one submission, and only the first of several was read: rename it";
            problems.push(Problem::error(Stage::Submission, "several_submissions", message));
            break;
        }
        let end = document_end(&bytes[start..]).map(|length| start + length);
        documents.push(document(&bytes[..end.unwrap_or(bytes.len())], start, transport.clone()));
        (at, last_is_cut) = (end.unwrap_or(bytes.len()), end.is_none());
    }
    make_sequences_unique(&mut documents);

    // A bare header closes before its documents, and any other opener after them.
    let after = if closes_header(closer) { bytes } else { &bytes[at..] };
    let document = documents.last().filter(|_| last_is_cut).map(|document| document.sequence);
    if last_is_cut || tags::find(after, closer).is_none() {
        let missing = if last_is_cut { DOCUMENT_END } else { closer }.escape_ascii();
        let message = format!("the submission ends after {} bytes without {missing}: get it again", file.bytes().len());
        problems.push(Problem { document, ..Problem::error(Stage::Submission, "truncated_submission", message) });
    }
    documents
}

/// Whether what lies between two documents closes one submission and holds the header of the next.
fn starts_another(between: &[u8], closer: &[u8]) -> bool {
    tags::find(between, closer).is_some_and(|end| tags::find_accession(&between[end..]).is_some())
}

/// Where the document that these bytes start with is closed. Its own text may hold the closing tag, so that must be
/// spelled as the opening one, which also makes the search a fast one, and the tags beside it must agree.
fn document_end(bytes: &[u8]) -> Option<usize> {
    let end_tag = [b"</", &bytes[1..DOCUMENT.len()]].concat();
    memmem::find_iter(bytes, &end_tag).find(|&at| {
        let after = bytes[at + end_tag.len()..].trim_ascii_start();
        strip_end_in_any_case(bytes[..at].trim_ascii_end(), TEXT_END).is_some()
            || after.is_empty()
            || starts_in_any_case(after, DOCUMENT)
            || OPENERS[..COMPLETE].iter().any(|(_, closer)| starts_in_any_case(after, closer))
    })
}

/// The document that runs from its opening tag at `start` to the end of `bytes`.
fn document<'a>(bytes: &'a [u8], start: usize, transport: Arc<Transport<'a>>) -> Document<'a> {
    let text = tags::find(&bytes[start..], TEXT).map_or(bytes.len(), |at| start + at);
    let mut document = Document { transport, ..Document::default() };
    let fields = encoding::text(&bytes[start + DOCUMENT.len()..text]);
    for field in lines(&fields).filter_map(field).filter(|field| !field.value.is_empty()) {
        match field.name.as_str() {
            "TYPE" => document.r#type = Some(field.value.into()),
            "SEQUENCE" => document.sequence = sequence(&field.value),
            "FILENAME" => document.file_name = Some(field.value.into()),
            "DESCRIPTION" => document.description = Some(field.value.into()),
            _ => {}
        }
    }
    let rest = &bytes[bytes.len().min(text + TEXT.len())..];
    // Only the tag's own line end goes: the first line's indent belongs to the text.
    let mut rest = [&b"\r\n"[..], b"\n", b"\r"].iter().find_map(|end| rest.strip_prefix(*end)).unwrap_or(rest);
    let mut stored = before_closing_tag(rest, &bytes[text..]);
    // Among capitals, `<xbrl>` or `<xml>` is the document's own first tag.
    let opens = if tags::is_in_capitals(&bytes[start..]) { <[u8]>::starts_with } else { starts_in_any_case };
    if let Some((opener, closer, wrapper)) = WRAPPERS.iter().find(|(tag, ..)| opens(stored.trim_ascii_start(), tag)) {
        let inner = stored.trim_ascii_start()[opener.len()..].trim_ascii_start();
        rest = &rest[stored.len() - inner.len()..];
        stored = strip_end_in_any_case(inner.trim_ascii_end(), closer).unwrap_or(inner);
        document.wrapper = Some(*wrapper);
    }
    let start = bytes.len() - rest.len();
    Document { stored, span: Span::new(start, start + stored.len()), ..document }
}

/// A document's text without its closing tag, or the page marker that may follow that. Where something does follow,
/// the tag must start a line and be spelled as `opening` is, since a page that is cut short may hold an SVG's `</text>`.
fn before_closing_tag<'a>(text: &'a [u8], opening: &[u8]) -> &'a [u8] {
    let earlier = || {
        let end_tag = [b"</", opening.get(1..TEXT.len())?].concat();
        let starts_line = |&at: &usize| matches!(text[..at], [] | [.., b'\n' | b'\r']);
        memmem::rfind_iter(text, &end_tag).find(starts_line).map(|at| &text[..at])
    };
    strip_end_in_any_case(text.trim_ascii_end(), TEXT_END).or_else(earlier).unwrap_or(text)
}

/// Numbers the documents whose sequence number is missing or taken after all the others.
pub fn make_sequences_unique(documents: &mut [Document]) {
    if documents.first().is_some_and(|first| first.sequence > 0)
        && documents.is_sorted_by(|a, b| a.sequence < b.sequence)
    {
        return;
    }
    let mut last = documents.iter().map(|document| document.sequence).max().unwrap_or(0);
    let mut taken = FxHashSet::from_iter([0]);
    for document in documents.iter_mut().filter(|document| !taken.insert(document.sequence)) {
        last += 1;
        document.sequence = last;
    }
}
