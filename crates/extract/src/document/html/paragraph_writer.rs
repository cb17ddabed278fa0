//! Gathers text into paragraphs and runs, collapsing white space as a browser does.

use super::computed_style::ComputedStyle;
use super::symbol_font::Font;
use crate::document::{Block, Content, Paragraph, Run};
use crate::markup::{decode, reference};
use crate::scan::{any_of, doubled, unprintable, until};
use crate::span::Span;

/// The width of a no-break space, in points.
const SPACE_WIDTH: i16 = 3;

#[derive(Default)]
pub struct ParagraphWriter {
    pub content: Content,
    paragraph: Option<Paragraph>,
    /// White space and line breaks wait for the next visible character, so that none trails.
    space: bool,
    line_breaks: u8,
    /// Room taken on the line before the paragraph's first character.
    lead: i16,
    /// Whether a box that stands beside its neighbours has opened, and holds no text yet.
    in_empty_box: bool,
    pub list_item: bool,
}

impl ParagraphWriter {
    /// Adds the text that `bytes`, which lie at `offset`, start with. Returns its length: it ends before the next `<`.
    #[inline(always)]
    pub fn text(&mut self, bytes: &[u8], offset: usize, computed: &ComputedStyle) -> usize {
        if computed.font != Font::Text {
            return self.symbols(bytes, offset, computed);
        }
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let rest = &bytes[at..];
            let (character, length) = match byte {
                0..=b' ' | 0x7f => {
                    self.space = true;
                    at += 1;
                    continue;
                }
                b'<' if at > 0 => break,
                b'&' => reference(rest),
                0x80.. => first_character(rest),
                _ => {
                    let plain = &rest[..plain_length(rest)];
                    self.prepare(Span::new(offset + at, offset + at + plain.len()), computed);
                    // SAFETY: this byte is ASCII, and `plain_length` passes no other after it. Checking that again
                    // took 0.7% of a whole run's CPU time on annual reports.
                    self.content.text.push_str(unsafe { str::from_utf8_unchecked(plain) });
                    at += plain.len();
                    continue;
                }
            };
            match character {
                // Zero-width marks and soft hyphens.
                '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{2063}' | '\u{feff}' | '\u{ad}' => {}
                _ if character.is_whitespace() || character.is_control() => self.gap(SPACE_WIDTH),
                _ => {
                    self.prepare(Span::new(offset + at, offset + at + length), computed);
                    self.content.text.push(character);
                }
            }
            at += length;
        }
        at
    }

    /// As [`Self::text`], in a symbol font.
    #[cold]
    fn symbols(&mut self, bytes: &[u8], offset: usize, computed: &ComputedStyle) -> usize {
        let end = 1 + memchr::memchr(b'<', &bytes[1..]).unwrap_or(bytes.len() - 1);
        let plain = ComputedStyle { font: Font::Text, ..*computed };
        let start = self.content.text.len();
        self.text(&bytes[..end], offset, &plain);
        // A word in such a font comes of an end tag that was left out, and is meant to be read.
        if decode(&bytes[..end]).as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic)) {
            return end;
        }
        // The text is all in one run, so only its first character's place is on record.
        let Content { text, symbols, .. } = &mut self.content;
        for written in text.split_off(start).chars() {
            let shown = computed.font.shows(written);
            symbols.extend(shown.map(|_| (text.len() as u32, written)));
            text.push(shown.unwrap_or(written));
        }
        end
    }

    /// Readies the paragraph and run for visible text that comes from `source`.
    #[inline(always)]
    fn prepare(&mut self, source: Span, computed: &ComputedStyle) {
        if self.line_breaks > 1 {
            self.end_paragraph();
        }
        let Content { text, runs, .. } = &mut self.content;
        let mut new_run = true;
        match &mut self.paragraph {
            Some(paragraph) => {
                paragraph.span.end = source.end;
                if self.line_breaks > 0 {
                    text.push('\n');
                } else {
                    if self.space {
                        text.push(' ');
                    }
                    new_run = runs.last().is_none_or(|run| run.style != computed.style);
                }
            }
            None => {
                self.paragraph = Some(Paragraph {
                    text: Span::new(text.len(), text.len()),
                    span: source,
                    runs: runs.len() as u32..runs.len() as u32,
                    align: computed.align,
                    indent: computed.margin.saturating_add(computed.text_indent).saturating_add(self.lead),
                    list_item: std::mem::take(&mut self.list_item),
                    ..Paragraph::default()
                });
            }
        }
        if new_run {
            runs.push(Run { text: text.len() as u32, offset: source.start, style: computed.style });
        }
        (self.space, self.line_breaks, self.lead, self.in_empty_box) = (false, 0, 0, false);
    }

    /// White space that keeps its width at the start of a line.
    #[inline(always)]
    fn gap(&mut self, width: i16) {
        self.space = true;
        self.lead = self.lead.saturating_add(width);
    }

    /// Opens an inline element with `room` on its left. A `width` makes it a box that stands apart.
    #[inline(always)]
    pub fn inline_box(&mut self, room: i16, width: i16) {
        if room > 1 {
            self.gap(room);
        }
        if width > 0 {
            self.gap(width);
            self.in_empty_box = true;
        }
    }

    pub fn opens_box(&self) -> bool {
        self.in_empty_box
    }

    pub fn end_box(&mut self) {
        (self.space, self.in_empty_box) = (true, false);
    }

    pub fn line_break(&mut self) {
        self.line_breaks = self.line_breaks.saturating_add(1);
        self.lead = 0;
    }

    /// Ends the paragraph where a block starts or ends.
    #[inline(always)]
    pub fn end_block(&mut self) {
        self.end_paragraph();
        self.lead = 0;
    }

    #[inline(always)]
    fn end_paragraph(&mut self) {
        if let Some(mut paragraph) = self.paragraph.take() {
            paragraph.text.end = self.content.text.len() as u32;
            paragraph.runs.end = self.content.runs.len() as u32;
            self.content.text.push('\n');
            self.content.blocks.push(Block::Paragraph(paragraph));
        }
    }

    /// Adds a page break or a rule.
    pub fn mark(&mut self, block: Block) {
        self.end_block();
        self.content.blocks.push(block);
    }
}

/// How many leading bytes a browser shows as they are: printable ASCII but `&` and `<`, with single spaces between.
/// The first byte counts whatever it is, and must not be a space.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    let end =
        1 + until(&bytes[1..], |lanes, next| unprintable(lanes) | any_of(lanes, b"&<") | doubled(lanes, next, b' '));
    end - usize::from(bytes[end - 1] == b' ')
}

fn first_character(bytes: &[u8]) -> (char, usize) {
    let chunk = bytes[..bytes.len().min(4)].utf8_chunks().next();
    let character = chunk.and_then(|chunk| chunk.valid().chars().next());
    character.map_or((char::REPLACEMENT_CHARACTER, 1), |character| (character, character.len_utf8()))
}
