//! Tells a document's format from its first bytes.

use memchr::{memchr, memmem};

use crate::document::html::{Token, Tokenizer};
use crate::rows::Format;
use crate::submission::{Document, Wrapper, has_ending, without_preamble};

/// How much of a document is looked at. The root tag and its namespaces come within the first 2 KB or so.
const WINDOW: usize = 16 << 10;
/// Typed text holds a stray `<P>` or `<B>` now and then, as a footnote mark.
const FEWEST_HTML_TAGS: usize = 3;

const BINARY_STARTS: [&[u8]; 6] = [b"%PDF-", b"\xff\xd8\xff", b"GIF8", b"\x89PNG", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
const INLINE_NAMESPACES: [&[u8]; 2] = [b"www.xbrl.org/2013/inlineXBRL", b"www.xbrl.org/2008/inlineXBRL"];
const INDEX_PAGE_TITLE: &[u8] = b"<title>EDGAR Filing Documents for";
/// Tags that HTML has and EDGAR's markup for typed text lacks. Both have `TABLE` and `CAPTION`.
const HTML_TAGS: [&str; 21] = [
    "p", "div", "font", "span", "br", "tr", "td", "b", "i", "u", "a", "hr", "center", "pre", "h1", "h2", "h3", "title",
    "head", "body", "html",
];
const TYPED_TAGS: [&str; 3] = ["s", "c", "page"];
const TYPED_MARKERS: [&[u8]; 2] = [b"<C>", b"<PAGE>"];
/// Tags that can wrap typed text and give it no structure.
const BARE_TAGS: [&str; 5] = ["html", "head", "title", "body", "div"];
const CODE_EXTENSIONS: [&str; 3] = [".json", ".js", ".css"];

pub fn format(document: &Document) -> Format {
    let head = document.head(WINDOW);
    let head = without_preamble(&head);
    let named = |ending: &str| document.file_name.as_deref().is_some_and(|name| has_ending(name, &[ending]));
    if is_binary(head) {
        return Format::Binary;
    }
    if document.stored.trim_ascii_start().is_empty() || CODE_EXTENSIONS.into_iter().any(named) {
        return Format::Unknown;
    }
    let declared_xml = head.starts_with(b"<?xml") || document.wrapper == Some(Wrapper::Xml) || named(".xml");
    match root(head) {
        Some(b"xbrl") => Format::XbrlInstance,
        Some(b"linkbase") => Format::Linkbase,
        Some(b"schema") if holds(head, b"www.xbrl.org/") => Format::Linkbase,
        Some(name) if name.eq_ignore_ascii_case(b"html") => kind_of_page(head, document.wrapper),
        Some(_) if declared_xml => Format::Xml,
        _ if is_html(head) => kind_of_page(head, document.wrapper),
        _ => Format::Text,
    }
}

fn is_binary(head: &[u8]) -> bool {
    let uuencoded = matches!(head.strip_prefix(b"begin "), Some([b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', b' ', ..]));
    // Typed text of the 1990s has the odd NUL, but never a run of them at its start.
    let start = &head[..head.len().min(256)];
    let has_nuls = memchr(0, start).is_some() && start.iter().filter(|&&byte| byte == 0).count() > 2;
    uuencoded || has_nuls || BINARY_STARTS.iter().any(|start| head.starts_with(start))
}

/// The name of the first element without its prefix, unless text comes before it.
fn root(head: &[u8]) -> Option<&[u8]> {
    let is_blank = |token: &Token| matches!(token, Token::Text(text) if text.trim_ascii().is_empty());
    match Tokenizer::new(after_declarations(head)).find(|token| !is_blank(token))? {
        Token::Start { name, .. } => name.rsplit(|&byte| byte == b':').next(),
        _ => None,
    }
}

/// XML's DOCTYPE may hold declarations in brackets, which HTML's tokenizer would take for text.
fn after_declarations(head: &[u8]) -> &[u8] {
    let after = || {
        let doctype = &head[memmem::find(head, b"<!DOCTYPE")?..];
        let subset = doctype[memchr::memchr2(b'[', b'>', doctype)?..].strip_prefix(b"[")?;
        memchr::memchr_iter(b']', subset).find_map(|at| subset[at + 1..].trim_ascii_start().strip_prefix(b">"))
    };
    after().unwrap_or(head)
}

fn kind_of_page(head: &[u8], wrapper: Option<Wrapper>) -> Format {
    if wrapper == Some(Wrapper::Xbrl) || INLINE_NAMESPACES.iter().any(|namespace| holds(head, namespace)) {
        Format::InlineXbrl
    } else if holds(head, INDEX_PAGE_TITLE) {
        Format::IndexPage
    } else if TYPED_MARKERS.iter().any(|marker| holds(head, marker)) && is_typed_in_bare_page(head) {
        Format::Text
    } else {
        Format::Html
    }
}

/// For text with no `html` root: whether HTML's tags outnumber those of typed text.
fn is_html(head: &[u8]) -> bool {
    let (mut html, mut typed) = (0, 0);
    for token in Tokenizer::new(head) {
        if let Token::Start { name, .. } | Token::End { name } = token {
            html += usize::from(is_among(name, &HTML_TAGS));
            typed += usize::from(is_among(name, &TYPED_TAGS));
        }
    }
    let opens_as_html = root(head).is_some_and(|name| is_among(name, &HTML_TAGS));
    html > typed && (html >= FEWEST_HTML_TAGS || opens_as_html)
}

/// Whether a page with typed text's markers has no markup of its own, beyond one wrapper of each kind.
fn is_typed_in_bare_page(head: &[u8]) -> bool {
    let names =
        Tokenizer::new(head).filter_map(|token| if let Token::Start { name, .. } = token { Some(name) } else { None });
    let mut html = names.filter(|name| is_among(name, &HTML_TAGS)).enumerate();
    html.all(|(earlier, name)| earlier < BARE_TAGS.len() && is_among(name, &BARE_TAGS))
}

fn is_among(name: &[u8], tags: &[&str]) -> bool {
    tags.iter().any(|tag| name.eq_ignore_ascii_case(tag.as_bytes()))
}

fn holds(head: &[u8], text: &[u8]) -> bool {
    memmem::find(head, text).is_some()
}
