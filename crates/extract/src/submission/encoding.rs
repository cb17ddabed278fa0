//! The one place where stored bytes become text. `encoding_rs` reads byte order marks and decodes, and `chardetng`
//! names the encoding of whatever has no mark and is not UTF-8.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use bytes::Bytes;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::span::Span;

/// The domain of sec.gov, which makes the detector expect Western European text.
const DOMAIN: &[u8] = b"gov";
/// The detector is slow, so it is shown only this many bytes.
const SAMPLE: usize = 64 << 10;

/// Windows-1252's punctuation and signs. Markup sets them apart, as in `>“<b>` or a run of no-break spaces, and the
/// detector then takes them for Russian words. So it is shown spaces for them, and judges by the letters.
const SIGNS: Range<u8> = 0x80..0xc0;

/// The way back from decoded text to the bytes that it was decoded from. The default is that of UTF-8.
#[derive(Clone, Debug, Default)]
pub struct Recoding {
    /// The bytes that an ASCII character was stored in.
    width: u32,
    /// Where each stretch of ASCII starts, in the text and in the bytes.
    stretches: Vec<(u32, u32)>,
}

impl Recoding {
    pub fn offset(&self, in_text: u32) -> u32 {
        let before = &self.stretches[..self.stretches.partition_point(|&(start, _)| start <= in_text)];
        before.last().map_or(in_text, |&(start, stored)| stored + (in_text - start) * self.width)
    }

    pub fn span(&self, in_text: Span) -> Span {
        Span { start: self.offset(in_text.start), end: self.offset(in_text.end) }
    }
}

/// A document or a header as text. Each is judged alone, since one submission may hold several encodings.
pub fn decode(bytes: Cow<'_, [u8]>) -> (Cow<'_, str>, Recoding) {
    let as_utf8 = match bytes {
        Cow::Borrowed(bytes) => UTF_8.decode_without_bom_handling_and_without_replacement(bytes).ok_or(bytes.into()),
        Cow::Owned(bytes) => String::from_utf8(bytes).map(Cow::Owned).map_err(|error| Cow::Owned(error.into_bytes())),
    };
    let bytes: Cow<[u8]> = match as_utf8 {
        Ok(text) => return (text, Recoding::default()),
        Err(bytes) => bytes,
    };
    let (text, recoding) = recode(&bytes, detect(&bytes));
    (text.into(), recoding)
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // UTF-8 that was cut inside its last character is still UTF-8.
    let Some(fault) = str::from_utf8(bytes).err().filter(|fault| fault.error_len().is_some()) else { return UTF_8 };
    let start = bytes[..fault.valid_up_to()].iter().rposition(u8::is_ascii_whitespace).unwrap_or(0);
    let sample = bytes[start..].iter().take(SAMPLE).map(|byte| if SIGNS.contains(byte) { b' ' } else { *byte });
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample.collect::<Vec<_>>(), false);
    detector.guess(Some(DOMAIN), Utf8Detection::Deny)
}

/// As [`decode`], where no span is needed.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes.into()).0
}

/// Decodes a character at a time, or a stretch of ASCII at once, to learn where each was stored.
fn recode(bytes: &[u8], encoding: &'static Encoding) -> (String, Recoding) {
    let width = if encoding.is_ascii_compatible() { 1 } else { size_of::<u16>() };
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut stretches) = (String::with_capacity(bytes.len() / width), vec![(0, 0)]);
    let (mut at, mut is_between_characters) = (0, true);
    // One character's bytes never give more text than this, even when they are malformed.
    let mut piece = " ".repeat(16);
    while at < bytes.len() {
        let ascii = if width == 1 && is_between_characters { Encoding::ascii_valid_up_to(&bytes[at..]) } else { 0 };
        text.push_str(&UTF_8.decode_without_bom_handling(&bytes[at..at + ascii]).0);
        at += ascii;
        let end = bytes.len().min(at + width);
        let (_, _, written, _) = decoder.decode_to_str(&bytes[at..end], &mut piece, end == bytes.len());
        text.push_str(&piece[..written]);
        (at, is_between_characters) = (end, written > 0);
        if !piece[..written].is_ascii() {
            stretches.push((text.len() as u32, at as u32));
        }
    }
    (text, Recoding { width: width as u32, stretches })
}

/// UTF-16, in either byte order, is the one encoding in which not even the tags are ASCII.
fn wide_encoding(head: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(head).map(|(encoding, _)| encoding).filter(|encoding| !encoding.is_ascii_compatible())
}

/// Whether a file that starts like this must be decoded whole before its tags can be found.
pub fn is_wide(head: &[u8]) -> bool {
    wide_encoding(head).is_some()
}

/// A file's first bytes with their tags in ASCII, for telling what kind of file it is.
pub fn start_of(bytes: &[u8], length: usize) -> Cow<'_, [u8]> {
    let start = &bytes[..bytes.len().min(length)];
    wide_encoding(start).map_or(start.into(), |encoding| encoding.decode(start).0.into_owned().into_bytes().into())
}

/// A file's bytes as they are kept, or those of one submission in it.
#[derive(Clone, Debug)]
pub struct StoredFile {
    bytes: Bytes,
    wide: Option<&'static Encoding>,
    decoded: OnceLock<Box<(String, Recoding)>>,
}

impl From<Bytes> for StoredFile {
    fn from(bytes: Bytes) -> Self {
        Self { wide: wide_encoding(&bytes), bytes, decoded: OnceLock::new() }
    }
}

impl From<Vec<u8>> for StoredFile {
    fn from(bytes: Vec<u8>) -> Self {
        Bytes::from(bytes).into()
    }
}

impl StoredFile {
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// Its bytes with their tags in ASCII: decoded if it is wide, and otherwise as they are.
    pub fn markup(&self) -> &[u8] {
        self.decoded().map_or(&self.bytes, |(text, _)| text.as_bytes())
    }

    /// From [`Self::markup`] to its bytes, where they differ.
    pub fn recoding(&self) -> Option<&Recoding> {
        self.decoded().map(|(_, recoding)| recoding)
    }

    /// What lies at a range of [`Self::markup`].
    pub fn part(&self, range: Range<usize>) -> Self {
        let range = self.recoding().map_or(range.clone(), |way| way.span(Span::new(range.start, range.end)).range());
        Self { bytes: self.bytes.slice(range), wide: self.wide, decoded: OnceLock::new() }
    }

    fn decoded(&self) -> Option<&(String, Recoding)> {
        self.wide.map(|encoding| &**self.decoded.get_or_init(|| recode(&self.bytes, encoding).into()))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_16BE, WINDOWS_1252};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_lone_western_character_is_not_taken_for_another_script() {
        let texts =
            ["CAFÉ CORP", "£1,000", "¥900", "€5", "Item\u{a0}1.", "it’s", "–100", "—", "ØRSTED", "§ 13", "5¢", "8½"];
        for line in texts.into_iter().chain(["NESTLÉ", "SÃO PAULO", "Müller", "Yes þ No ¨", "Brand®", "• One", "PEÑA"])
        {
            let line = format!("<p>{line}</p>\n");
            assert_eq!(text(&WINDOWS_1252.encode(&line).0), line);
        }
    }

    #[test]
    fn signs_that_markup_sets_apart_are_not_taken_for_words() {
        for line in
            ["<td>\u{a0}\u{a0}\u{a0}\u{a0}</td>\n", "<p>“<b>Plan</b>” —</p>\n", "<td>¨</td><td>þ</td><td>ý</td>\n"]
        {
            let page = line.repeat(50);
            assert_eq!(text(&WINDOWS_1252.encode(&page).0), page);
        }
    }

    #[test]
    fn utf8_that_is_cut_inside_a_character_stays_utf8() {
        assert_eq!(text(&"café’".as_bytes()[..7]), "café\u{fffd}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn each_character_leads_back_to_its_bytes(western in "[a <é’€]{0,9}", japanese in "[a\\\\表示]{0,9}", any in "[aé’𝟘]{0,9}") {
            for (original, encoding) in [(western, WINDOWS_1252), (japanese, SHIFT_JIS), (any, UTF_16BE)] {
                let encode = |text: &str| -> Vec<u8> {
                    let wide = || text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                    if encoding == UTF_16BE { wide() } else { encoding.encode(text).0.into() }
                };
                let (text, recoding) = recode(&encode(&original), encoding);
                prop_assert_eq!(&text, &original);
                for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
                    prop_assert_eq!(recoding.offset(at as u32) as usize, encode(&text[..at]).len());
                }
            }
        }
    }
}
