//! Tells a document's format from its first bytes. Its name counts only where they can't tell.

use memchr::memmem;

use super::document::{Document, Wrapper};
use super::path::has_ending;
use super::tags::without_preamble;
use crate::markup::{Token, Tokenizer};
use crate::rows::Format;

/// How much of a document is looked at. The root tag and its namespaces come within the first 2 KB or so.
const WINDOW: usize = 16 << 10;
/// Typed text holds a stray `<P>` or `<B>` now and then, as a footnote mark.
const FEWEST_HTML_TAGS: usize = 3;
/// Typed text of the 1990s has the odd NUL, but never several at its start.
const MOST_NULS: usize = 2;
const NULS_WITHIN: usize = 256;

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

/// The files that the SEC's renderer adds to a filing, by whole name and by ending.
const GENERATED_NAMES: &str =
    "FilingSummary.xml MetaLinks.json Financial_Report.xlsx Financial_Report.xls defnref.xml Show.js report.css";
const GENERATED_ENDINGS: [&str; 2] = ["_htm.xml", "-xbrl.zip"];
/// The types that EDGAR gives those files.
const GENERATED_TYPES: [&str; 5] = ["XML", "EXCEL", "ZIP", "JSON", "GRAPHIC"];

impl Document<'_> {
    pub fn format(&self) -> Format {
        if is_generated(self) { Format::Generated } else { sniff(self) }
    }
}

/// A filer may give its own documents any name and description, but not the renderer's types.
fn is_generated(document: &Document) -> bool {
    document.r#type.as_deref().is_none_or(|r#type| GENERATED_TYPES.contains(&r#type))
        && (document.description.as_deref() == Some("IDEA: XBRL DOCUMENT")
            || document.file_name.as_deref().is_some_and(is_generated_name))
}

fn is_generated_name(name: &str) -> bool {
    let report = name.strip_prefix(['R', 'r']).and_then(|rest| rest.rsplit_once('.'));
    (report.is_some_and(|(number, _)| number.parse::<u32>().is_ok()) && has_ending(name, &[".htm", ".xml"]))
        || GENERATED_NAMES.split(' ').any(|generated| generated.eq_ignore_ascii_case(name))
        || has_ending(name, &GENERATED_ENDINGS)
}

/// Why no extractor reads documents of this format; `None` if one does.
pub fn reason_to_skip(format: Format) -> Option<&'static str> {
    match format {
        Format::InlineXbrl | Format::Html | Format::Text | Format::XbrlInstance | Format::Linkbase => None,
        Format::Xml => Some("XML forms are not extracted"),
        Format::IndexPage => Some("it only lists the filing's documents"),
        Format::Generated => Some("the SEC generated it from the filing's own documents"),
        Format::Binary => Some("it is an image, a PDF or another binary file"),
        Format::Unknown => Some("it is empty, or in no format that reports are filed in"),
    }
}

fn sniff(document: &Document) -> Format {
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
    let start = &head[..head.len().min(NULS_WITHIN)];
    let has_nuls = start.iter().filter(|&&byte| byte == 0).count() > MOST_NULS;
    uuencoded || has_nuls || starts_as_binary(head)
}

/// Whether it opens as an image, a PDF, a zip or an Office file does.
pub(super) fn starts_as_binary(head: &[u8]) -> bool {
    BINARY_STARTS.iter().any(|start| head.starts_with(start))
}

/// The name of the first element without its prefix, unless text comes before it.
fn root(head: &[u8]) -> Option<&[u8]> {
    match Tokenizer::new(after_declarations(head)).find(|token| !token.is_blank())? {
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

#[cfg(test)]
mod tests {
    use super::*;

    const INLINE: &str =
        r#"<?xml version="1.0"?><!-- made --><html xmlns:x="http://www.xbrl.org/2013/inlineXBRL"><body/></html>"#;

    fn document<'a>(r#type: &str, name: &str, text: &'a str) -> Document<'a> {
        Document {
            r#type: Some(r#type.into()),
            file_name: Some(name.into()),
            stored: text.as_bytes(),
            ..Document::default()
        }
    }

    #[test]
    fn content_decides_the_format() {
        let cases = [
            (INLINE, Format::InlineXbrl),
            ("<?xml version='1.0'?>\n<html><body>no tags</body></html>", Format::Html),
            ("<!DOCTYPE html>\n<HTML><PRE>typed</PRE>", Format::Html),
            ("<P>A page with no root", Format::Html),
            ("Exhibit 21<br>Alpha<br>Beta<br>", Format::Html),
            ("<TABLE>\n<CAPTION>\n<S>   <C>\nSales  1<B>\n</TABLE>\n<PAGE> 2", Format::Text),
            ("<PAGE>\nPrices were <P> and <I>, so a < b.", Format::Text),
            ("<html><body><div>\n<TABLE>\n<S>   <C>\nSales  1\n</TABLE>", Format::Text),
            ("<html><body><pre>\n<TABLE>\n<S>   <C>\nSales  1\n</TABLE>", Format::Html),
            ("begin the report here", Format::Text),
            ("\u{feff}<?xml version='1.0'?><xbrli:xbrl/>", Format::XbrlInstance),
            ("<?xml version='1.0'?><!DOCTYPE xbrl [<!ENTITY a 'b'> ]>\n<xbrl/>", Format::XbrlInstance),
            ("<link:linkbase/>", Format::Linkbase),
            ("<xs:schema xmlns:link='http://www.xbrl.org/2003/linkbase'/>", Format::Linkbase),
            ("<?xml version='1.0'?><ownershipDocument/>", Format::Xml),
            ("<html><head><title>EDGAR Filing Documents for 0009900001-24-000001</title>", Format::IndexPage),
            ("\nbegin 644 logo.jpg\nM_]C_X\nend", Format::Binary),
            ("%PDF-1.4", Format::Binary),
            (" \n", Format::Unknown),
        ];
        for (text, expected) in cases {
            assert_eq!(document("10-K", "report.htm", text).format(), expected, "{text}");
        }
        assert_eq!(document("10-K", "DATA.JSON", "{}").format(), Format::Unknown);
    }

    #[test]
    fn the_xbrl_wrapper_marks_a_page_as_inline() {
        let page = Document { wrapper: Some(Wrapper::Xbrl), ..document("EX-13", "a.htm", "<html></html>") };
        assert_eq!(page.format(), Format::InlineXbrl);
    }

    #[test]
    fn only_the_renderers_files_are_generated() {
        assert_eq!(document("XML", "R2.htm", "<html></html>").format(), Format::Generated);
        assert_eq!(document("10-K", "R2.htm", "<html></html>").format(), Format::Html);
        assert_eq!(document("EX-101.INS", "a_htm.xml", "<xbrl/>").format(), Format::XbrlInstance);
    }
}
