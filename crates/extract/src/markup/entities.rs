//! Text as browsers read it: character references and white space.

use std::borrow::Cow;

use compact_str::CompactString;

use crate::scan::find;

/// A piece of a document's decoded text. Where the piece was cut inside a character, that becomes U+FFFD.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

pub fn collapse_space(text: &str) -> CompactString {
    let mut words = text.split_whitespace();
    let first = CompactString::from(words.next().unwrap_or_default());
    words.fold(first, |text, word| text + " " + word)
}

/// Text or an attribute's value with its character references decoded and its white space untouched.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match text_of(bytes) {
        Cow::Borrowed(text) => unescape(text),
        Cow::Owned(text) => unescape(&text).into_owned().into(),
    }
}

/// As [`decode`], for text. XML's references are among HTML's.
pub fn unescape(text: &str) -> Cow<'_, str> {
    replace_references(text, reference)
}

/// As [`unescape`], for text that is not HTML: a reference needs its semicolon, so that `SMITH&REGAL` stays as it is.
pub fn unescape_closed(text: &str) -> Cow<'_, str> {
    replace_references(text, |bytes| {
        Some(reference(bytes)).filter(|(_, end)| bytes[end - 1] == b';').unwrap_or(('&', 1))
    })
}

fn replace_references(mut text: &str, reference: impl Fn(&[u8]) -> (char, usize)) -> Cow<'_, str> {
    let mut decoded = String::new();
    while let Some(at) = find(b'&', text.as_bytes()) {
        let (character, length) = reference(&text.as_bytes()[at..]);
        decoded.reserve(text.len());
        decoded.push_str(&text[..at]);
        decoded.push(character);
        text = &text[at + length..];
    }
    if decoded.is_empty() { text.into() } else { (decoded + text).into() }
}

/// The character that `bytes`, which start with `&`, open with, and how many bytes it takes.
#[inline(always)]
pub fn reference(bytes: &[u8]) -> (char, usize) {
    match bytes {
        [_, b'#', b'1', b'6', b'0', b';', ..] | [_, b'n', b'b', b's', b'p', b';', ..] => ('\u{a0}', 6),
        [_, b'l', b't', b';', ..] => ('<', 4),
        [_, b'g', b't', b';', ..] => ('>', 4),
        [_, b'a', b'm', b'p', b';', ..] => ('&', 5),
        [_, b'q', b'u', b'o', b't', b';', ..] => ('"', 6),
        [_, b'#', b'x' | b'X', ..] => numeric(bytes, 3, 16),
        [_, b'#', ..] => numeric(bytes, 2, 10),
        _ => named(bytes),
    }
}

fn numeric(bytes: &[u8], start: usize, radix: u32) -> (char, usize) {
    let digits = bytes[start..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
    let (code, end) =
        digits.fold((0u32, start), |(code, end), digit| (code.saturating_mul(radix).saturating_add(digit), end + 1));
    let decoded = match code {
        _ if end == start => return ('&', 1),
        // HTML reads these as Windows-1252, and filers rely on it for quotes and dashes.
        0x80..=0x9f => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[code as u8]).0.chars().next(),
        _ => char::from_u32(code),
    };
    (decoded.unwrap_or(char::REPLACEMENT_CHARACTER), end + usize::from(bytes.get(end) == Some(&b';')))
}

fn named(bytes: &[u8]) -> (char, usize) {
    // A few old names, such as `&nbsp`, need no semicolon. None is longer than this.
    const LONGEST_BARE: usize = 7;
    let name = 1 + bytes[1..].iter().take(htmlize::ENTITY_MAX_LENGTH).take_while(|b| b.is_ascii_alphanumeric()).count();
    let closed = (bytes.get(name) == Some(&b';')).then_some(name + 1);
    let mut lengths = closed.into_iter().chain((htmlize::ENTITY_MIN_LENGTH..=name.min(LONGEST_BARE)).rev());
    let lookup =
        |length: usize| Some((str::from_utf8(htmlize::ENTITIES.get(&bytes[..length])?).ok()?.chars().next()?, length));
    lengths.find_map(lookup).unwrap_or(('&', 1))
}
