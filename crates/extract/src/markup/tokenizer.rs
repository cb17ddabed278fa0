//! Splits HTML into tags and text by the rules of the HTML standard, without allocating.
//! Comments, doctypes and processing instructions are passed over.

use std::borrow::Cow;

use memchr::{memchr, memmem};

use super::entities::decode;
use crate::scan::{any_of, find, position};

const NAME_ENDS: &[u8; 7] = b">/ \t\n\r\x0c";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// With its character references still encoded.
    Text(&'a [u8]),
    /// `attributes` directly follows `name` in the source.
    Start {
        name: &'a [u8],
        attributes: &'a [u8],
        self_closing: bool,
    },
    End {
        name: &'a [u8],
    },
}

impl<'a> Token<'a> {
    /// Its decoded text, unless it is a tag.
    pub fn text(self) -> Option<Cow<'a, str>> {
        if let Token::Text(text) = self { Some(decode(text)) } else { None }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Token::Text(text) if text.trim_ascii().is_empty())
    }
}

#[derive(Clone)]
pub struct Tokenizer<'a> {
    bytes: &'a [u8],
    start: usize,
    position: usize,
    /// Whether a comment was found to have no end, so that no later one has.
    has_open_comment: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, start: 0, position: 0, has_open_comment: false }
    }

    /// Where the last token starts.
    pub fn start(&self) -> usize {
        self.start
    }

    /// Where the last token ends.
    pub fn end(&self) -> usize {
        self.position
    }

    /// What follows the last token.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// Takes the next `length` bytes as a token that the caller has read.
    #[inline(always)]
    pub fn pass(&mut self, length: usize) {
        (self.start, self.position) = (self.position, self.position + length);
    }

    /// Moves to the next end tag of this name, in any letter case, or to the end. Returns whether there is one.
    pub fn skip_to_end_tag(&mut self, name: &[u8]) -> bool {
        let rest = self.rest();
        let closes = |at: &usize| {
            let after = &rest[at + 2..];
            after.len() > name.len() && ends_name(after[name.len()]) && after[..name.len()].eq_ignore_ascii_case(name)
        };
        let found = memmem::find_iter(rest, b"</").find(closes);
        self.position += found.unwrap_or(rest.len());
        found.is_some()
    }

    /// The tag whose name starts at `from`. A tag that the input cuts off is dropped, as in browsers.
    #[inline(always)]
    fn tag(&mut self, from: usize) -> Option<(&'a [u8], &'a [u8], bool)> {
        let bytes = self.bytes;
        self.position = bytes.len();
        let name_end = from + position(&bytes[from..], |lanes| any_of(lanes, NAME_ENDS))?;
        let mut at = name_end;
        // Where the last unquoted value ended: a slash there belongs to the value.
        let mut bare_end = 0;
        while bytes.get(at) != Some(&b'>') {
            at += position(&bytes[at..], |lanes| any_of(lanes, b">="))?;
            if bytes[at] == b'=' {
                (_, at) = value(bytes, at + 1)?;
                bare_end = at;
            }
        }
        self.position = at + 1;
        let self_closing = bytes[at - 1] == b'/' && bare_end != at;
        Some((&bytes[from..name_end], &bytes[name_end..at], self_closing))
    }

    #[inline]
    fn text(&mut self) -> Token<'a> {
        let rest = &self.bytes[self.start..];
        let length = find(b'<', &rest[1..]).map_or(rest.len(), |at| at + 1);
        self.position = self.start + length;
        Token::Text(&rest[..length])
    }

    /// A comment that never closes ends at its first `>`. A browser would hide the rest of the report.
    fn skip_comment(&mut self) {
        // Counted from the opening dashes, which may also close it: `<!-->`.
        let rest = &self.bytes[self.start + 2..];
        let closes = |&at: &usize| rest[..at].ends_with(b"--") || (at >= 5 && rest[..at].ends_with(b"--!"));
        let end = if self.has_open_comment { None } else { memchr::memchr_iter(b'>', rest).find(closes) };
        self.has_open_comment = end.is_none();
        self.position = self.start + 2 + end.or_else(|| memchr(b'>', rest)).map_or(rest.len(), |at| at + 1);
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.start = self.position;
            match &self.bytes[self.start..] {
                [] => return None,
                [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => {
                    return self.tag(self.start + 2).map(|(name, ..)| Token::End { name });
                }
                [b'<', letter, ..] if letter.is_ascii_alphabetic() => {
                    let (name, attributes, self_closing) = self.tag(self.start + 1)?;
                    return Some(Token::Start { name, attributes, self_closing });
                }
                [b'<', b'!', b'-', b'-', ..] => self.skip_comment(),
                rest @ ([b'<', b'!' | b'?', ..] | [b'<', b'/', _, ..]) => {
                    self.position += memchr(b'>', rest).map_or(rest.len(), |at| at + 1);
                }
                _ => return Some(self.text()),
            }
        }
    }
}

#[inline(always)]
fn ends_name(byte: u8) -> bool {
    NAME_ENDS.contains(&byte)
}

/// The value that follows an equals sign at `from - 1`, and where it ends. `None` if its quote never closes.
#[inline(always)]
fn value(bytes: &[u8], from: usize) -> Option<(&[u8], usize)> {
    let rest = bytes[from..].trim_ascii_start();
    let start = bytes.len() - rest.len();
    if let [quote @ (b'"' | b'\''), quoted @ ..] = rest {
        return find(*quote, quoted).map(|length| (&quoted[..length], start + length + 2));
    }
    let length = rest.iter().position(|&byte| byte == b'>' || byte.is_ascii_whitespace()).unwrap_or(rest.len());
    Some((&rest[..length], start + length))
}

/// The names and values in a tag's attributes, as written. An attribute with no value has an empty one.
pub fn attributes(mut bytes: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        bytes = &bytes[bytes.iter().position(|&byte| !ends_name(byte))?..];
        let name_end = position(bytes, |lanes| any_of(lanes, NAME_ENDS) | any_of(lanes, b"="));
        let (name, rest) = bytes.split_at(name_end.unwrap_or(bytes.len()));
        let rest = rest.trim_ascii_start();
        let (value, end) = if rest.starts_with(b"=") { value(rest, 1)? } else { (&rest[..0], 0) };
        bytes = &rest[end..];
        Some((name, value))
    })
}
