//! Undoes what transport did to a document: other line ends, doubled full stops and, in a PEM message, escaped dashes
//! and cut lines.

use std::borrow::Cow;
use std::sync::OnceLock;

use memchr::{memchr, memchr2, memmem};

use super::encoding::{self, Recoding, StoredFile};
use crate::span::{OffsetMap, Span};

/// A PEM message's lines were cut at this length, even inside a tag or a word.
const CUT_LINE: usize = 1023;

/// How the documents of one file came to be stored. The default did nothing to them.
#[derive(Debug, Default)]
pub struct Transport<'a> {
    /// Whether they came in a PEM message, whose transport escaped dashes and cut long lines.
    pub(super) in_pem: bool,
    /// From the file's markup to its stored bytes, where they differ.
    pub(super) recoding: Option<&'a Recoding>,
    /// The whole submission; empty for a file that is one document.
    submission: &'a [u8],
    doubles_stops: OnceLock<bool>,
}

impl<'a> Transport<'a> {
    pub(super) fn of_submission(file: &'a StoredFile, in_pem: bool) -> Self {
        Self { in_pem, submission: file.markup(), ..Self::of_document(file) }
    }

    pub(super) fn of_document(file: &'a StoredFile) -> Self {
        Self { recoding: file.recoding(), ..Self::default() }
    }

    /// Whether some line of the submission starts with two full stops, and none with one. Three or more prove
    /// nothing, since dot leaders start so. Only a document with such a line costs the search.
    fn doubled_stops_in(&self, document: &[u8], has_returns: bool) -> bool {
        let has_pair = document.starts_with(b"..")
            || memmem::find(document, b"\n..").is_some()
            || (has_returns && memmem::find(document, b"\r..").is_some());
        let judge = || {
            let lines = [b"\n.", b"\r."].into_iter().flat_map(|start| memmem::find_iter(self.submission, start));
            let stops = |at: usize| self.submission[at + 1..].iter().take_while(|&&byte| byte == b'.').count();
            lines.map(stops).min() == Some(2)
        };
        has_pair && *self.doubles_stops.get_or_init(judge)
    }
}

/// A document's text with transport damage undone, and a line feed for every line end.
pub struct Body<'a> {
    pub text: Cow<'a, str>,
    pub offsets: BodyOffsets<'a>,
}

/// From a body's text back to the submission as stored, through each step that made it.
pub struct BodyOffsets<'a> {
    decoded: Recoding,
    repaired: OffsetMap,
    file: Option<&'a Recoding>,
}

impl BodyOffsets<'_> {
    pub fn span(&self, in_text: Span) -> Span {
        let span = self.repaired.span(self.decoded.span(in_text));
        self.file.map_or(span, |file| file.span(span))
    }
}

/// The text of `stored`, which lies at `base` in its file's markup. It is decoded last, as a cut may part a character.
pub fn body<'a>(stored: &'a [u8], base: usize, transport: &Transport<'a>) -> Body<'a> {
    let (bytes, repaired) = repair(stored, base, transport);
    let (text, decoded) = encoding::decode(bytes);
    Body { text, offsets: BodyOffsets { decoded, repaired, file: transport.recoding } }
}

pub fn repair<'a>(stored: &'a [u8], base: usize, transport: &Transport) -> (Cow<'a, [u8]>, OffsetMap) {
    let mut offsets = OffsetMap::default();
    offsets.mark(0, base);
    let (in_pem, has_returns) = (transport.in_pem, memchr(b'\r', stored).is_some());
    let has_doubled_stops = transport.doubled_stops_in(stored, has_returns);
    if !in_pem && !has_returns && !has_doubled_stops {
        return (stored.into(), offsets);
    }
    let mut bytes = Vec::with_capacity(stored.len());
    let (mut at, mut removed) = (0, 0);
    while at < stored.len() {
        if in_pem && stored[at..].starts_with(b"- ") {
            at += 2;
        } else if has_doubled_stops && stored[at..].starts_with(b"..") {
            at += 1;
        }
        if at - bytes.len() != removed {
            removed = at - bytes.len();
            offsets.mark(bytes.len(), base + at);
        }
        let end = memchr2(b'\n', b'\r', &stored[at..]).map_or(stored.len(), |length| at + length);
        bytes.extend_from_slice(&stored[at..end]);
        let was_cut = in_pem && end - at == CUT_LINE;
        if end < stored.len() && !was_cut {
            bytes.push(b'\n');
        }
        at = end + if stored[end..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    (bytes.into(), offsets)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// What transport did: cut the lines, then escape the dashes.
    fn damage(lines: &[String], line_end: &str) -> String {
        let mut stored = String::new();
        for line in lines {
            for start in (0..=line.len()).step_by(CUT_LINE) {
                let piece = &line[start..line.len().min(start + CUT_LINE)];
                stored.extend([if piece.starts_with('-') { "- " } else { "" }, piece, line_end]);
            }
        }
        stored
    }

    #[test]
    fn leaves_dashes_and_long_lines_alone_outside_pem() {
        let text = format!("- item\n{}\nnext", "x".repeat(CUT_LINE));
        assert_eq!(body(text.replace('\n', "\r").as_bytes(), 0, &Transport::default()).text, text);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn restores_the_text_and_points_into_the_stored_bytes(
            lines in prop::collection::vec("[-a<> ]{0,6}|[-ab]{1020,1026}|[-ab]{2046}", 1..8),
            line_end in "\n|\r|\r\n",
        ) {
            let stored = damage(&lines, &line_end);
            let body = body(stored.as_bytes(), 7, &Transport { in_pem: true, ..Transport::default() });
            prop_assert_eq!(&body.text, &(lines.join("\n") + "\n"));
            for (at, byte) in body.text.as_bytes().iter().enumerate().filter(|(_, byte)| **byte != b'\n') {
                prop_assert_eq!(stored.as_bytes()[body.offsets.repaired.offset(at as u32) as usize - 7], *byte);
            }
        }
    }
}
