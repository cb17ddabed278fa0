//! Takes each token in turn, and hands it to the writer, the open table or the inline XBRL tags.

use std::cell::Cell;

use super::computed_style::ComputedStyle;
use super::css::{Declarations, Declared, Display};
use super::element::{Element, end_tag_length, name_of};
use super::paragraph_writer::ParagraphWriter;
use super::pre;
use super::state::HtmlReader;
use super::tag_cache::{StartTag, TagCache};
use super::xbrl_tags::XbrlTags;
use crate::document::{Anchor, Block, Content, InlineKind, Link, text};
use crate::markup::{Token, Tokenizer, attributes};
use crate::rows::{Problem, Stage};
use crate::span::Span;

thread_local! {
    /// Kept between documents: exhibits and text blocks repeat their report's tags.
    static REMEMBERED: Cell<Option<(TagCache, Declarations)>> = const { Cell::new(None) };
}

pub fn read(bytes: &[u8]) -> Content {
    read_with(bytes, true)
}

/// The same text and inline tags, sooner: each grid is left without cells.
pub fn read_without_grids(bytes: &[u8]) -> Content {
    read_with(bytes, false)
}

fn read_with(bytes: &[u8], fills_grids: bool) -> Content {
    let (mut cache, mut declarations) = REMEMBERED.take().unwrap_or_default();
    let mut reader = HtmlReader {
        bytes,
        tokens: Tokenizer::new(bytes),
        declarations: &mut declarations,
        writer: ParagraphWriter::default(),
        xbrl: XbrlTags::default(),
        stack: Vec::new(),
        tables: Vec::new(),
        computed: ComputedStyle::default(),
        prose_until: 0,
        fills_grids,
    };
    reader.writer.content.text.reserve(bytes.len() / 4);
    while reader.tokens.end() < bytes.len() {
        if reader.read_expected(&mut cache).is_none() {
            reader.read_token(&mut cache);
        }
    }
    let content = reader.finish();
    REMEMBERED.set(Some((cache, declarations)));
    content
}

impl<'a> HtmlReader<'a> {
    /// Reads what needs no tokenizing: the open element's end tag, a known start tag, or text that is shown.
    #[inline(always)]
    fn read_expected(&mut self, cache: &mut TagCache) -> Option<()> {
        match self.tokens.rest() {
            rest @ [b'<', b'/', ..] => {
                self.tokens.pass(end_tag_length(self.stack.last()?.name, rest)?);
                self.pop(self.tokens.end());
            }
            rest @ [b'<', ..] => {
                let (tag, length) = cache.recognise(rest)?;
                self.tokens.pass(length);
                self.start(tag);
            }
            _ if self.hides_text() => return None,
            rest => {
                let length = self.writer.text(rest, self.tokens.end(), &self.computed);
                self.tokens.pass(length);
            }
        }
        Some(())
    }

    #[inline(never)]
    fn read_token(&mut self, cache: &mut TagCache) {
        match self.tokens.next() {
            Some(Token::Text(text)) if !self.hides_text() => {
                _ = self.writer.text(text, self.tokens.start(), &self.computed)
            }
            Some(Token::Start { name, attributes, self_closing }) => match self.xbrl.local(name) {
                Some(local) => self.start_inline(name, local, attributes, self_closing),
                None => self.start_new(name, attributes, self_closing, cache),
            },
            Some(Token::End { name }) => match self.xbrl.local(name) {
                Some(local) => self.end_inline(local, self.tag()),
                None => self.end(name_of(name)),
            },
            Some(Token::Text(_)) | None => {}
        }
    }

    #[inline(always)]
    fn hides_text(&self) -> bool {
        self.computed.hidden || self.computed.invisible || self.xbrl.in_header
    }

    fn tag(&self) -> Span {
        Span::new(self.tokens.start(), self.tokens.end())
    }

    fn span_of(&self, part: &[u8]) -> Span {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    /// Reads a start tag that is not in the cache. `<td align=right>` is cached, since it means the same anywhere;
    /// `<a name=item1>` is not, since its offset must be noted each time.
    fn start_new(&mut self, written: &[u8], attributes: &'a [u8], self_closing: bool, cache: &mut TagCache) {
        let name = name_of(written);
        let tag =
            StartTag { name, element: Element::of(name), declared: self.declarations.of(attributes), self_closing };
        if tag.declared.links {
            self.note_links(tag.element, attributes);
        }
        match tag.element {
            Element::Unshown if !self_closing => self.skip_unshown(written),
            Element::Root => self.note_root(attributes),
            // Another document may bind this prefix to inline XBRL.
            _ if tag.declared.links || written.contains(&b':') => {}
            _ => cache.remember(&self.bytes[self.tag().range()], tag),
        }
        self.start(&tag);
    }

    #[inline(always)]
    fn start(&mut self, tag: &StartTag) {
        let &StartTag { name, element, ref declared, self_closing } = tag;
        match element {
            Element::Inline => {}
            Element::Cell | Element::HeaderCell | Element::Row | Element::RowGroup | Element::Table => {
                if !self.make_room_in_table(element) {
                    return;
                }
            }
            Element::LineBreak | Element::Rule | Element::Page => return self.stand_alone(element, declared),
            Element::Unshown | Element::Root | Element::Ignored => return,
            _ => self.imply_end_tags(element),
        }
        if element == Element::Paragraph && declared.monospace && !self_closing && self.read_typed_lines() {
            return;
        }
        self.push(element, name, declared);
        if self_closing {
            self.pop(self.tokens.end());
        } else if element == Element::Pre && self.may_be_typed() {
            let (typed, offsets) = pre::typed_text(self.bytes, &mut self.tokens, self.declarations);
            self.writer.end_block();
            text::read(&typed, &offsets, &mut self.writer.content);
        }
    }

    #[inline(never)]
    fn stand_alone(&mut self, element: Element, declared: &Declared) {
        if element == Element::Page || declared.break_before || declared.break_after {
            self.page_break(self.tokens.start());
        } else if self.computed.hidden || declared.display == Display::None {
        } else if element == Element::LineBreak {
            self.writer.line_break();
        } else if let Some(table) = self.tables.last_mut() {
            self.writer.end_block();
            let below = table.open_cell_has_text(&self.writer.content);
            table.rule(!below, below);
        } else {
            self.writer.mark(Block::Rule(self.tag()));
        }
    }

    /// Returns whether the paragraph that opens here starts a stretch of typed lines, which has then been read.
    #[inline(never)]
    fn read_typed_lines(&mut self) -> bool {
        if self.tokens.start() < self.prose_until || !self.tables.is_empty() || !self.may_be_typed() {
            return false;
        }
        let mut ahead = self.tokens.clone();
        let Some((typed, offsets)) = pre::typed_lines(&mut ahead, self.declarations) else {
            // With no end tag in the stretch, every later paragraph would look just as far in vain.
            self.prose_until = if ahead.end() > self.tokens.end() { ahead.end() } else { usize::MAX };
            return false;
        };
        self.tokens = ahead;
        self.writer.end_block();
        text::read(&typed, &offsets, &mut self.writer.content);
        true
    }

    /// The plain-text reader would lose inline XBRL tags.
    fn may_be_typed(&self) -> bool {
        !self.computed.hidden && !self.xbrl.is_declared()
    }

    /// A browser would hide the rest of the document after a `<title>` that never ends; a reader wants it.
    fn skip_unshown(&mut self, name: &[u8]) {
        let mut ahead = self.tokens.clone();
        if !self.has_warned("unclosed_element") && ahead.skip_to_end_tag(name) {
            self.tokens = ahead;
        } else {
            self.warn("unclosed_element", "a title, style or script never ends; its content was read as text");
        }
    }

    fn note_root(&mut self, attributes: &'a [u8]) {
        if self.writer.content.root.is_empty() {
            self.writer.content.root = self.tag();
        }
        self.xbrl.declare(attributes);
    }

    #[inline(never)]
    fn note_links(&mut self, element: Element, written: &[u8]) {
        let offset = self.tokens.start() as u32;
        for (name, value) in attributes(written).filter(|(_, value)| !value.is_empty()) {
            if name.eq_ignore_ascii_case(b"id") || (element == Element::Anchor && name.eq_ignore_ascii_case(b"name")) {
                self.writer.content.anchors.push(Anchor { name: self.span_of(value), offset });
            } else if name.eq_ignore_ascii_case(b"href")
                && let Some(hash) = memchr::memchr(b'#', value).filter(|_| !value.starts_with(b"http"))
            {
                self.writer.content.links.push(Link { target: self.span_of(&value[hash + 1..]), offset });
            }
        }
    }

    #[inline(never)]
    fn start_inline(&mut self, name: &[u8], local: &[u8], attributes: &[u8], self_closing: bool) {
        let (tag, attributes) = (self.tag(), self.span_of(attributes));
        let hidden = self.computed.hidden || self.computed.invisible;
        let kind = self.xbrl.start(local, tag, attributes, hidden, &mut self.writer.content);
        if self_closing {
            self.end_inline(local, Span { start: tag.end, end: tag.end });
        } else if kind == Some(InlineKind::Resources) {
            self.tokens.skip_to_end_tag(name);
        }
    }

    #[inline(never)]
    fn end_inline(&mut self, local: &[u8], tag: Span) {
        if !self.xbrl.end(local, tag, &mut self.writer.content) {
            self.warn("misplaced_end_tag", "an inline XBRL end tag matches no open element");
        }
    }

    fn finish(mut self) -> Content {
        while !self.stack.is_empty() {
            self.pop(self.bytes.len());
        }
        self.writer.end_block();
        let mut content = self.writer.content;
        let in_header = self.xbrl.in_header;
        let unclosed = self.xbrl.finish(&mut content) + usize::from(in_header);
        if unclosed > 0 {
            let message = format!("{unclosed} inline XBRL elements never end, so their content is unknown");
            content.problems.push(Problem::error(Stage::Document, "unclosed_inline_element", message));
        }
        content
    }
}
