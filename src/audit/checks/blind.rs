//! Extracts a filing from its printed pages alone: no tags, instance, linkbases or schedules.

use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use crate::extract::from_submission;
use crate::markup::{Token, Tokenizer, decode};
use crate::rows::{Filing, Format, TableName};
use crate::span::{OffsetMap, Span};
use crate::submission::{Document, Submission};

pub struct Blinded {
    /// Its cells' spans point into the submission as stored.
    pub filing: Filing,
    /// For each inline document, where each `ix:nonFraction` starts that is all the text of a table cell.
    pub figures: FxHashMap<u32, Vec<Figure>>,
}

/// In the document's body.
pub struct Figure {
    pub element: u32,
    pub digits: Span,
    /// Whether its cell prints a parenthesis or minus before it.
    pub negative: bool,
}

#[derive(Default)]
struct Page {
    bytes: Vec<u8>,
    /// From `bytes` to the document's body.
    offsets: OffsetMap,
    figures: Vec<Figure>,
}

pub fn extract(evidence: &Evidence) -> Blinded {
    let pages: Vec<_> = evidence.pages().filter(|(page, _)| !page.r#type.starts_with("EX-FILING")).collect();
    let untagged: Vec<Option<Page>> =
        pages.iter().map(|(page, _)| (page.format == Format::InlineXbrl).then(|| untag(page.bytes()))).collect();
    let documents = pages.iter().zip(&untagged).map(|((page, (document, _)), untagged)| {
        let stored = untagged.as_ref().map_or(page.bytes(), |page| &page.bytes);
        Document {
            stored,
            span: Span::new(0, stored.len()),
            wrapper: None,
            transport: Default::default(),
            ..(*document).clone()
        }
    });
    let (header, documents) = (evidence.submission.header.clone(), documents.collect());
    let submission = Submission { header, documents, content_hash: 0, problems: Vec::new() };
    let mut filing = from_submission(submission, &[TableName::Cells, TableName::Financials]);

    let places: FxHashMap<u32, usize> = pages.iter().enumerate().map(|(at, (page, _))| (page.sequence, at)).collect();
    for cell in &mut filing.cells {
        if let (Some(span), Some(&at)) = (&mut cell.span, cell.document.and_then(|document| places.get(&document))) {
            let (_, (_, body)) = pages[at];
            *span = body.offsets.span(untagged[at].as_ref().map_or(*span, |page| page.offsets.span(*span)));
        }
    }
    let figures =
        pages.iter().zip(untagged).filter_map(|((page, _), untagged)| Some((page.sequence, untagged?.figures)));
    Blinded { filing, figures: figures.collect() }
}

/// Removes every prefixed tag, all that `ix:header` holds, and the namespaces on the root.
fn untag(bytes: &[u8]) -> Page {
    let mut page = Page { bytes: Vec::with_capacity(bytes.len()), ..Page::default() };
    let (mut tokens, mut cell, mut copied) = (Tokenizer::new(bytes), Cell::default(), 0);
    while let Some(token) = tokens.next() {
        let start = tokens.start();
        page.figures.extend(cell.read(token, Span::new(start, tokens.end())));
        let cut = match token {
            Token::Start { name, attributes, .. } if name.eq_ignore_ascii_case(b"html") => {
                let from = start + 1 + name.len();
                from..from + attributes.len()
            }
            Token::Start { name, self_closing, .. } if name.contains(&b':') => {
                if has_local_name(name, b":header") && !self_closing {
                    tokens.skip_to_end_tag(name);
                }
                start..tokens.end()
            }
            Token::End { name } if name.contains(&b':') => start..tokens.end(),
            _ => continue,
        };
        page.bytes.extend_from_slice(&bytes[copied..cut.start]);
        copied = cut.end;
        page.offsets.mark(page.bytes.len(), copied);
    }
    page.bytes.extend_from_slice(&bytes[copied..]);
    page
}

fn has_local_name(name: &[u8], ending: &[u8]) -> bool {
    name.len() > ending.len() && name[name.len() - ending.len()..].eq_ignore_ascii_case(ending)
}

/// The `td` being read. This doesn't use the grids, so that a cell which they lose counts as a miss.
#[derive(Default)]
struct Cell {
    is_open: bool,
    /// The `ix:nonFraction` that the next text belongs to.
    element: Option<u32>,
    figure: Option<Figure>,
    has_sign: bool,
    has_other_text: bool,
}

impl Cell {
    /// Returns the figure of a cell that ends with this token.
    fn read(&mut self, token: Token, span: Span) -> Option<Figure> {
        let element = self.element.take();
        match token {
            Token::Start { name, self_closing, .. } if name.eq_ignore_ascii_case(b"td") => {
                *self = Self { is_open: !self_closing, ..Self::default() };
            }
            Token::End { name } if name.eq_ignore_ascii_case(b"td") => {
                let cell = std::mem::take(self);
                return cell.figure.filter(|_| !cell.has_other_text);
            }
            _ if !self.is_open || self.has_other_text => {}
            Token::Start { name, .. } if has_local_name(name, b":nonFraction") => self.element = Some(span.start),
            Token::Text(text) => match element.filter(|_| self.figure.is_none() && is_plain_number(text)) {
                Some(element) => self.figure = Some(Figure { element, digits: span, negative: self.has_sign }),
                None => {
                    let text = decode(text);
                    self.has_sign |= text.contains(['(', '-', '−']);
                    self.has_other_text |= text.contains(|c: char| c.is_ascii_alphanumeric());
                }
            },
            _ => {}
        }
        None
    }
}

fn is_plain_number(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_digit)
        && text.iter().all(|byte| byte.is_ascii_digit() || b",.".contains(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_no_tagging_and_finds_the_figures_that_fill_a_cell() {
        let tagged = r#"<html xmlns:ix="inlineXBRL"><ix:header>hidden</ix:header><td>$(<ix:nonFraction a="b">1,200</ix:nonFraction>)</td><td>about <ix:nonFraction>5</ix:nonFraction></td></html>"#;
        let page = untag(tagged.as_bytes());
        assert_eq!(page.bytes, b"<html><td>$(1,200)</td><td>about 5</td></html>");
        let [figure] = &page.figures[..] else { panic!("one figure fills a cell") };
        assert_eq!((&tagged[figure.digits.range()], figure.negative), ("1,200", true));
        assert_eq!(page.offsets.span(Span::new(12, 17)), figure.digits);
    }
}
