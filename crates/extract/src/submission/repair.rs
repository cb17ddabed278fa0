//! Undoes what transport did to a document: other line ends and, in a PEM message, escaped dashes and cut lines.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use crate::span::OffsetMap;

/// A PEM message's lines were cut at this length, even inside a tag or a word.
const CUT_LINE: usize = 1023;

/// A document's text with transport damage undone, and a line feed for every line end.
pub struct Body<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// From `bytes` to the submission as stored.
    pub offsets: OffsetMap,
}

/// Repairs `stored`, which lies at `base` in its submission.
pub fn repair(stored: &[u8], base: usize, in_pem: bool) -> Body<'_> {
    let mut offsets = OffsetMap::default();
    offsets.mark(0, base);
    if !in_pem && memchr(b'\r', stored).is_none() {
        return Body { bytes: stored.into(), offsets };
    }
    let mut bytes = Vec::with_capacity(stored.len());
    let (mut at, mut removed) = (0, 0);
    while at < stored.len() {
        if in_pem && stored[at..].starts_with(b"- ") {
            at += 2;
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
    Body { bytes: bytes.into(), offsets }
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
        assert_eq!(&*repair(text.replace('\n', "\r").as_bytes(), 0, false).bytes, text.as_bytes());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn restores_the_text_and_points_into_the_stored_bytes(
            lines in prop::collection::vec("[-a<> ]{0,6}|[-ab]{1020,1026}|[-ab]{2046}", 1..8),
            line_end in "\n|\r|\r\n",
        ) {
            let stored = damage(&lines, &line_end);
            let body = repair(stored.as_bytes(), 7, true);
            prop_assert_eq!(String::from_utf8_lossy(&body.bytes), lines.join("\n") + "\n");
            for (at, byte) in body.bytes.iter().enumerate().filter(|(_, byte)| **byte != b'\n') {
                prop_assert_eq!(stored.as_bytes()[body.offsets.offset(at as u32) as usize - 7], *byte);
            }
        }
    }
}
