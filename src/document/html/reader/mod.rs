//! Takes each token in turn, and hands it to the writer, the open table or the inline XBRL tags.

mod nesting;

use self::nesting::Open;
use super::css::{Declarations, Declared, Display};
use super::element::{Element, name_of};
use super::inline::InlineTags;
use super::look::Look;
use super::pre;
use super::table::OpenTable;
use super::tokenizer::{Token, Tokenizer, attributes};
use super::writer::Writer;
use crate::document::{Anchor, Block, Content, InlineKind, Link, text};
use crate::rows::{Problem, Stage};
use crate::span::Span;

struct Reader<'a> {
    bytes: &'a [u8],
    tokens: Tokenizer<'a>,
    declarations: Declarations<'a>,
    writer: Writer,
    inline: InlineTags<'a>,
    stack: Vec<Open>,
    tables: Vec<OpenTable>,
    look: Look,
    /// Monospace paragraphs before this offset are known to be no typed table.
    prose_until: usize,
}

pub fn read(bytes: &[u8]) -> Content {
    let mut reader = Reader {
        bytes,
        tokens: Tokenizer::new(bytes),
        declarations: Declarations::default(),
        writer: Writer::default(),
        inline: InlineTags::default(),
        stack: Vec::new(),
        tables: Vec::new(),
        look: Look::default(),
        prose_until: 0,
    };
    reader.writer.content.text.reserve(bytes.len() / 4);
    while let Some(token) = reader.tokens.next() {
        match token {
            Token::Text(_) if reader.look.hidden || reader.look.invisible || reader.inline.in_header => {}
            Token::Text(text) => reader.writer.text(text, reader.tokens.start(), &reader.look),
            Token::Start { name, attributes, self_closing } => match reader.inline.local(name) {
                Some(local) => reader.start_inline(name, local, attributes, self_closing),
                None => reader.start(name, attributes, self_closing),
            },
            Token::End { name } => match reader.inline.local(name) {
                Some(local) => reader.end_inline(local, reader.tag()),
                None => reader.end(name_of(name)),
            },
        }
    }
    reader.finish()
}

impl<'a> Reader<'a> {
    fn tag(&self) -> Span {
        Span::new(self.tokens.start(), self.tokens.end())
    }

    fn span_of(&self, part: &[u8]) -> Span {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        Span::new(start, start + part.len())
    }

    #[inline(always)]
    fn start(&mut self, written: &'a [u8], attributes: &'a [u8], self_closing: bool) {
        let name = name_of(written);
        let element = Element::of(name);
        let declared = self.declarations.of(attributes);
        if declared.links {
            self.note_links(element, attributes);
        }
        match element {
            Element::Inline => {}
            Element::Cell | Element::HeaderCell | Element::Row | Element::RowGroup | Element::Table => {
                if !self.make_room_in_table(element) {
                    return;
                }
            }
            Element::LineBreak | Element::Rule | Element::Page => return self.stand_alone(element, &declared),
            Element::Unshown if !self_closing => return self.skip_unshown(written),
            Element::Root => return self.note_root(attributes),
            Element::Unshown | Element::Ignored => return,
            _ => self.imply_end_tags(element),
        }
        if element == Element::Paragraph && declared.monospace && !self_closing && self.read_typed_lines() {
            return;
        }
        self.push(element, name, &declared);
        if self_closing {
            self.pop(self.tokens.end());
        } else if element == Element::Pre && self.may_be_typed() {
            let (typed, offsets) = pre::typed_text(self.bytes, &mut self.tokens, &mut self.declarations);
            self.writer.end_block();
            text::read(&typed, &offsets, &mut self.writer.content);
        }
    }

    #[inline(never)]
    fn stand_alone(&mut self, element: Element, declared: &Declared) {
        if element == Element::Page || declared.break_before || declared.break_after {
            self.page_break(self.tokens.start());
        } else if self.look.hidden || declared.display == Display::None {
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

    #[inline(never)]
    fn page_break(&mut self, offset: usize) {
        if !self.look.hidden {
            self.writer.mark(Block::PageBreak(Span::new(offset, offset)));
        }
    }

    /// Returns whether the paragraph that opens here starts a stretch of typed lines, which has then been read.
    #[inline(never)]
    fn read_typed_lines(&mut self) -> bool {
        if self.tokens.start() < self.prose_until || !self.tables.is_empty() || !self.may_be_typed() {
            return false;
        }
        let mut ahead = self.tokens.clone();
        let Some((typed, offsets)) = pre::typed_lines(&mut ahead, &mut self.declarations) else {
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
        !self.look.hidden && !self.inline.is_declared()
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
        self.inline.declare(attributes);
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
        let hidden = self.look.hidden || self.look.invisible;
        let kind = self.inline.start(local, tag, attributes, hidden, &mut self.writer.content);
        if self_closing {
            self.end_inline(local, Span { start: tag.end, end: tag.end });
        } else if kind == Some(InlineKind::Resources) {
            self.tokens.skip_to_end_tag(name);
        }
    }

    #[inline(never)]
    fn end_inline(&mut self, local: &[u8], tag: Span) {
        if !self.inline.end(local, tag, &mut self.writer.content) {
            self.warn("misplaced_end_tag", "an inline XBRL end tag matches no open element");
        }
    }

    fn has_warned(&self, code: &str) -> bool {
        self.writer.content.problems.iter().any(|problem| problem.code == code)
    }

    #[cold]
    fn warn(&mut self, code: &'static str, message: &str) {
        if !self.has_warned(code) {
            let message = format!("at byte {} of the document, {message}", self.tokens.start());
            self.writer.content.problems.push(Problem::warning(Stage::Document, code, message));
        }
    }

    fn finish(mut self) -> Content {
        while !self.stack.is_empty() {
            self.pop(self.bytes.len());
        }
        self.writer.end_block();
        let mut content = self.writer.content;
        let in_header = self.inline.in_header;
        let unclosed = self.inline.finish(&mut content) + usize::from(in_header);
        if unclosed > 0 {
            let message = format!("{unclosed} inline XBRL elements never end, so their content is unknown");
            content.problems.push(Problem::error(Stage::Document, "unclosed_inline_element", message));
        }
        content
    }
}
