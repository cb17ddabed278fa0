//! Records where inline XBRL elements lie. They nest as XML, whatever the HTML around them does.

use crate::document::content::{Content, InlineKind, InlineTag};
use crate::markup::attributes;
use crate::span::Span;

const NAMESPACES: [&[u8]; 2] = [b"http://www.xbrl.org/2013/inlineXBRL", b"http://www.xbrl.org/2008/inlineXBRL"];
const KINDS: [(&[u8], InlineKind); 8] = [
    (b"nonFraction", InlineKind::NonFraction),
    (b"nonNumeric", InlineKind::NonNumeric),
    (b"continuation", InlineKind::Continuation),
    (b"exclude", InlineKind::Exclude),
    (b"footnote", InlineKind::Footnote),
    (b"fraction", InlineKind::Fraction),
    (b"resources", InlineKind::Resources),
    (b"relationship", InlineKind::Relationship),
];

#[derive(Default)]
pub struct XbrlTags<'a> {
    /// The prefix that the root binds to inline XBRL.
    declared: Option<&'a [u8]>,
    open: Vec<usize>,
    pub in_header: bool,
}

impl<'a> XbrlTags<'a> {
    pub fn declare(&mut self, root: &'a [u8]) {
        let bound = attributes(root).filter(|(_, uri)| NAMESPACES.contains(uri));
        self.declared = self.declared.or(bound.filter_map(|(name, _)| name.strip_prefix(b"xmlns:")).next());
    }

    pub fn is_declared(&self) -> bool {
        self.declared.is_some()
    }

    /// The name without its prefix, if it is an inline XBRL element's.
    #[inline(always)]
    pub fn local<'n>(&self, name: &'n [u8]) -> Option<&'n [u8]> {
        let prefix = self.declared.unwrap_or(b"ix");
        (name.get(prefix.len()) == Some(&b':') && name[..prefix.len()].eq_ignore_ascii_case(prefix))
            .then(|| &name[prefix.len() + 1..])
    }

    pub fn start(
        &mut self,
        local: &[u8],
        tag: Span,
        attributes: Span,
        hidden: bool,
        content: &mut Content,
    ) -> Option<InlineKind> {
        let Some(kind) = kind_of(local) else {
            self.in_header |= local.eq_ignore_ascii_case(b"header");
            return None;
        };
        let (inner, text) = (Span { start: tag.end, end: tag.end }, Span::new(content.text.len(), content.text.len()));
        self.open.push(content.tags.len());
        content.tags.push(InlineTag { kind, span: tag, attributes, inner, text, hidden: hidden || self.in_header });
        Some(kind)
    }

    /// Returns false if the end tag is not the innermost open element's.
    pub fn end(&mut self, local: &[u8], tag: Span, content: &mut Content) -> bool {
        let Some(kind) = kind_of(local) else {
            self.in_header &= !local.eq_ignore_ascii_case(b"header");
            return true;
        };
        let Some(index) = self.open.pop_if(|index| content.tags[*index].kind == kind) else { return false };
        let element = &mut content.tags[index];
        (element.inner.end, element.span.end, element.text.end) = (tag.start, tag.end, content.text.len() as u32);
        true
    }

    /// Drops the elements that never ended, whose content can't be known, and returns how many there were.
    pub fn finish(self, content: &mut Content) -> usize {
        let mut index = 0;
        content.tags.retain(|_| {
            index += 1;
            self.open.binary_search(&(index - 1)).is_err()
        });
        self.open.len()
    }
}

fn kind_of(local: &[u8]) -> Option<InlineKind> {
    KINDS.iter().find(|(name, _)| local == *name || local.eq_ignore_ascii_case(name)).map(|(_, kind)| *kind)
}
