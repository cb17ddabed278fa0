//! Cuts text into lines, and takes out EDGAR's ASCII markup.

use std::ops::Range;

use super::phrases::{self, Phrase, Shape};
use super::tokens::{self, Tag, Texture};
use crate::scan::{any_of, find, position};
use crate::span::Span;

/// A longer line is never part of a table. EDGAR allows 132 characters.
const MAX_TABLE_WIDTH: u32 = 400;
/// Two spaces can part a table's columns, but not all across a line this long that starts this near the margin.
const FULL_LINE: usize = 55;
const MAX_PROSE_INDENT: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Text,
    /// Nothing but dashes, underscores or equals signs.
    Rule,
    PageBreak,
}

/// A line that is not blank, without the white space around it.
#[derive(Clone, Debug)]
pub struct TypedLine {
    pub kind: LineKind,
    pub span: Span,
    /// The columns of its first character, and after its last.
    pub left: u32,
    pub right: u32,
    pub blanks_before: u8,
    /// Whether a table starts or ends just above it, by the markup.
    pub after_boundary: bool,
    /// Whether it lies in a `<TABLE>`, above the footnotes.
    pub marked: bool,
    pub texture: Texture,
    pub shape: Shape,
    /// Into [`TypedText::phrases`]; empty for most prose.
    phrases: Range<u32>,
}

impl TypedLine {
    pub fn width(&self) -> u32 {
        self.right - self.left
    }

    pub fn fits_a_table(&self) -> bool {
        self.kind != LineKind::PageBreak && self.right <= MAX_TABLE_WIDTH
    }
}

/// Typed text, line by line.
pub struct TypedText<'a> {
    pub bytes: &'a [u8],
    pub lines: Vec<TypedLine>,
    phrases: Vec<Phrase>,
    blanks: u8,
    boundary: bool,
    marked: bool,
}

impl<'a> TypedText<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let lines = Vec::with_capacity(bytes.len() / 64);
        let mut source = TypedText { bytes, lines, phrases: Vec::new(), blanks: 0, boundary: false, marked: false };
        let mut start = 0;
        while start < bytes.len() {
            let end = position(&bytes[start..], |lanes| any_of(lanes, b"\n\r\x0c"))
                .map_or(bytes.len(), |length| start + length);
            source.add_typed_line(start..end);
            if bytes.get(end) == Some(&b'\x0c') {
                source.push(LineKind::PageBreak, Span::new(end, end + 1), 0..0);
            }
            start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        }
        source
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.bytes[span.range()]
    }

    /// The line's phrases, or a rule's segments.
    pub fn phrases_of(&self, line: &TypedLine, into: &mut Vec<Phrase>) {
        match line.phrases.is_empty() {
            true => into.push(Phrase { span: line.span, left: line.left, right: line.right, ..Phrase::default() }),
            false => into.extend_from_slice(self.known_phrases(line)),
        }
    }

    /// As [`Self::phrases_of`], but empty for a line of plain words.
    pub fn known_phrases(&self, line: &TypedLine) -> &[Phrase] {
        &self.phrases[line.phrases.start as usize..line.phrases.end as usize]
    }

    /// Adds the stretches between the tags that open or close something.
    fn add_typed_line(&mut self, line: Range<usize>) {
        let bytes = &self.bytes[..line.end];
        let (mut start, mut at) = (line.start + tokens::leading_spaces(&bytes[line.start..]), line.start);
        if start == line.end {
            self.blanks = self.blanks.saturating_add(1);
            return;
        }
        let mut column = (start - line.start) as u32;
        while let Some(found) = find(b'<', &bytes[at..]) {
            let open = at + found;
            at = open + 1;
            let Some((tag, length)) = tokens::tag(&bytes[open..]) else { continue };
            if matches!(tag, Tag::Ignored | Tag::FootnoteMark) {
                continue;
            }
            self.add_text(start..open, column);
            (start, at, column) = (open + length, open + length, 0);
            if tag == Tag::Page {
                if bytes[start..].iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace()) {
                    (start, at) = (line.end, line.end);
                }
                self.push(LineKind::PageBreak, Span::new(open, open + length), 0..0);
            } else {
                (self.boundary, self.marked) = (true, tag == Tag::Table);
            }
        }
        self.add_text(start..line.end, column);
    }

    fn add_text(&mut self, range: Range<usize>, column: u32) {
        let text = self.bytes[range.clone()].trim_ascii_end();
        let (Some(first), span) = (text.first(), Span::new(range.start, range.start + text.len())) else { return };
        let texture = tokens::texture(text);
        let is_prose = texture == Texture::Padded && text.len() >= FULL_LINE && column <= MAX_PROSE_INDENT;
        if (texture == Texture::Plain || is_prose)
            && !matches!(first, b'-' | b'=' | b'_')
            && !tokens::may_end_in_figure(text)
        {
            self.push(LineKind::Text, span, column..column + text.len() as u32).texture = texture;
            return;
        }
        let words = tokens::Words::new(self.bytes, span, column);
        let from = self.phrases.len();
        let Some(cut) = phrases::cut(words, self.marked, &mut self.phrases) else {
            let is_markup = find(b'<', text).is_some();
            self.blanks = self.blanks.saturating_add(u8::from(!is_markup));
            return;
        };
        if cut.whole.right > MAX_TABLE_WIDTH {
            self.phrases.truncate(from);
        }
        let phrases = from as u32..self.phrases.len() as u32;
        let kind = if cut.is_rule { LineKind::Rule } else { LineKind::Text };
        let line = self.push(kind, cut.whole.span, cut.whole.left..cut.whole.right);
        (line.texture, line.phrases) = (texture, phrases);
        if line.fits_a_table() {
            line.shape = cut.shape;
        }
    }

    fn push(&mut self, kind: LineKind, span: Span, columns: Range<u32>) -> &mut TypedLine {
        let at = self.lines.len();
        self.lines.push(TypedLine {
            kind,
            span,
            left: columns.start,
            right: columns.end,
            blanks_before: std::mem::take(&mut self.blanks),
            after_boundary: std::mem::take(&mut self.boundary),
            marked: self.marked,
            texture: Texture::Rough,
            shape: Shape::Words,
            phrases: 0..0,
        });
        &mut self.lines[at]
    }
}
