//! The words of a line with their columns, and what a single word can be.

use crate::english::figure::Figure;
use crate::english::{phrases, sentences};
use crate::scan::{any_of, doubled, position, unprintable, until};
use crate::span::Span;

const TAB_STOP: u32 = 8;
/// `</CAPTION>`.
const LONGEST_TAG: usize = 10;
/// Fewer dots are an ellipsis.
const LEADER_DOTS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Page,
    Table,
    /// `</TABLE>`, or the `<FN>` that opens its footnotes.
    TableEnd,
    /// `<F1>` to `<F99>`.
    FootnoteMark,
    /// Column markers are among these: typists placed them too loosely to beat the alignment of the figures.
    Ignored,
}

/// The tag that `text` starts with, and its length. Other angle brackets are text.
pub fn tag(text: &[u8]) -> Option<(Tag, usize)> {
    let close = text.iter().take(LONGEST_TAG).position(|&byte| byte == b'>')?;
    let mut name = [0; LONGEST_TAG];
    name[..close].copy_from_slice(&text[..close]);
    name.make_ascii_uppercase();
    let tag = match name[..close].strip_prefix(b"<")? {
        b"PAGE" => Tag::Page,
        b"TABLE" => Tag::Table,
        b"/TABLE" | b"FN" => Tag::TableEnd,
        b"S" | b"C" | b"R" | b"CAPTION" | b"/S" | b"/C" | b"/R" | b"/CAPTION" | b"/FN" | b"/PAGE" => Tag::Ignored,
        // Some typed reports are wrapped in these, and in nothing else.
        b"HTML" | b"BODY" | b"DIV" | b"/HTML" | b"/BODY" | b"/DIV" => Tag::Ignored,
        [b'F', b'0'..=b'9'] | [b'F', b'0'..=b'9', b'0'..=b'9'] => Tag::FootnoteMark,
        _ => return None,
    };
    Some((tag, close + 1))
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a [u8],
    pub span: Span,
    pub left: u32,
    pub right: u32,
}

impl Word<'_> {
    pub fn is_footnote_mark(&self) -> bool {
        self.text[0] == b'<' && tag(self.text).is_some()
    }
}

/// Parts words at white space, at markup, and around dot leaders, which are words of their own.
#[derive(Clone)]
pub struct Words<'a> {
    bytes: &'a [u8],
    at: usize,
    column: u32,
}

impl<'a> Words<'a> {
    pub fn new(bytes: &'a [u8], span: Span, column: u32) -> Self {
        Self { bytes: &bytes[..span.end as usize], at: span.start as usize, column }
    }

    fn advance(&mut self, bytes: usize, columns: usize) {
        self.at += bytes;
        self.column = self.column.saturating_add(columns as u32);
    }

    #[inline]
    fn skip_space(&mut self) {
        loop {
            match &self.bytes[self.at..] {
                [b'A'..=b'z' | b'0'..=b'9', ..] => return,
                rest @ [b' ', b' ', ..] => {
                    let spaces = leading_spaces(rest);
                    self.advance(spaces, spaces);
                }
                [b'\t', ..] => self.advance(1, (TAB_STOP - self.column % TAB_STOP) as usize),
                [..=b' ' | 0x7f, ..] => self.advance(1, 1),
                [0xc2, 0xa0, ..] => self.advance(2, 1),
                [0xef, 0xbb, 0xbf, ..] => self.advance(3, 0),
                rest @ [b'<', ..] => match tag(rest) {
                    Some((tag, length)) if tag != Tag::FootnoteMark => self.advance(length, length),
                    _ => return,
                },
                _ => return,
            }
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        self.skip_space();
        let (start, left, rest) = (self.at, self.column, &self.bytes[self.at..]);
        let (length, width) = match rest {
            [] => return None,
            [b'.', b'.', ..] => {
                let dots = rest.iter().take_while(|&&byte| byte == b'.').count();
                (dots, dots)
            }
            [b'<', ..] if let Some((_, length)) = tag(rest) => (length, length),
            _ => word_length(rest),
        };
        self.advance(length, width);
        Some(Word { text: &rest[..length], span: Span::new(start, self.at), left, right: self.column })
    }
}

/// In bytes, and in characters.
#[inline]
fn word_length(text: &[u8]) -> (usize, usize) {
    let (mut length, mut continuations) = (1, 0);
    loop {
        let rest = &text[length..];
        length += position(rest, |lanes| unprintable(lanes) | any_of(lanes, b" .<$)")).unwrap_or(rest.len());
        match &text[length..] {
            [] | [..=b' ' | 0x7f, ..] | [b'.', b'.', ..] | [0xc2, 0xa0, ..] => break,
            rest @ [b'<', ..] if tag(rest).is_some() => break,
            // Tabs and full columns leave no space before a figure: `(1,295)$ 674`, `in 1995)1,496`, `(816)(292%)`.
            [b'$', ..] if matches!(text[length - 1], b')' | b'0'..=b'9') => break,
            [b')', b'0'..=b'9', ..]
            | [b')', b'(', b'0'..=b'9', b'0'..=b'9' | b',' | b'.', b'0'..=b'9' | b',' | b'.' | b'%', ..] => {
                length += 1;
                break;
            }
            [0x80..0xc0, ..] => continuations += 1,
            _ => {}
        }
        length += 1;
    }
    (length, length - continuations)
}

pub fn leading_spaces(text: &[u8]) -> usize {
    position(text, |lanes| !any_of(lanes, b" ")).unwrap_or(text.len())
}

/// How much work a stretch of a line needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    /// Printable ASCII with single spaces.
    Plain,
    /// As `Plain`, but some spaces are doubled.
    Padded,
    /// It has wide gaps, leaders, markup or other characters.
    Rough,
}

pub fn texture(mut text: &[u8]) -> Texture {
    let is_odd = |lanes, next| {
        unprintable(lanes) | any_of(lanes, b"<") | doubled(lanes, next, b' ') | doubled(lanes, next, b'.')
    };
    let mut texture = Texture::Plain;
    while text.first() != Some(&b' ') {
        match &text[until(text, is_odd)..] {
            [] => return texture,
            [b' ', b' ', rest @ ..] => (texture, text) = (Texture::Padded, rest),
            _ => break,
        }
    }
    Texture::Rough
}

pub fn may_end_in_figure(text: &[u8]) -> bool {
    matches!(text, [.., b'0'..=b'9' | b'%' | b'-'] | [.., b'0'..=b'9', b')'])
}

pub fn is_leader(word: &[u8]) -> bool {
    word.len() >= LEADER_DOTS && word.iter().all(|&byte| byte == b'.')
}

pub fn is_dashes(word: &[u8]) -> bool {
    word.iter().all(|byte| matches!(byte, b'-' | b'=' | b'_'))
}

/// A number with its signs and footnote marks, or what typists put for none.
pub fn is_figure(word: &[u8]) -> bool {
    match word {
        b"_" | b"__" | b"N/A" | b"n/a" | b"NA" | b"N/M" | b"NM" | b"nm" => true,
        [.., b'a'..=b'w' | b'A'..=b'Z' | b',' | b'.'] | [b'a'..=b'z', ..] => false,
        // Share prices were quoted in fractions, and some headers are dates.
        [b'0'..=b'9', .., b'0'..=b'9']
            if word.iter().all(|byte| matches!(byte, b'/'..=b'9' | b'-'))
                && (word.contains(&b'/') || !word.contains(&b'-')) =>
        {
            true
        }
        _ => str::from_utf8(word).ok().and_then(Figure::parse).is_some(),
    }
}

/// Whether a figure is plainly an amount, as a year, a day or a note's number is not.
pub fn is_amount(figure: &[u8]) -> bool {
    figure.iter().any(|byte| matches!(byte, b'$' | b',' | b'.'))
}

/// What typists set at the left of a column, apart from its figure.
pub fn is_sign(word: &[u8]) -> bool {
    matches!(word, b"$" | b"(" | b"$(" | b"($")
}

/// The rest of a figure whose bracket opened apart: the `68,686)` of `$(  68,686)`.
pub fn closes_figure(word: &[u8]) -> bool {
    word.iter().position(|&byte| byte == b')').is_some_and(|end| end > 0 && is_figure(&word[..end]))
}

/// What opens an entry of a list: `(a)`, `12.`, `*`, `o`.
pub fn is_list_mark(word: &[u8]) -> bool {
    match word {
        [b'-' | b'*' | b'o' | b'.' | b'+' | b'#'] | b"**" | b"***" | b"--" | b"\xe2\x80\xa2" | b"\xc2\xb7" => true,
        [b'(' | b'[', inner @ .., b')' | b']'] => inner.len() <= 4 && inner.iter().all(u8::is_ascii_alphanumeric),
        [inner @ .., b'.' | b')' | b'/'] => {
            matches!(inner, [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'])
        }
        _ => false,
    }
}

pub fn split(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Whether a typed line cannot end where it does: "Results of", "long-".
pub fn runs_on(text: &[u8]) -> bool {
    sentences::ends_open(text) || sentences::ends_mid_word(text)
}

pub fn has_period_word(text: &[u8]) -> bool {
    phrases!("ended, ending, months, weeks, year, years, quarter, quarters").occur_in(text)
}
