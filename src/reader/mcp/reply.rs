//! A tool's answer, in pages that each carry their citations.

use std::fmt::Write;
use std::ops::Range;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::reader::citation::Citation;
use crate::reader::passage::Passage;
use crate::reader::view::FilingView;
use crate::rows::printable;
use crate::span::Span;

/// About 5,000 tokens.
const PAGE_BYTES: usize = 20_000;
/// Opens the mark that names a leaf.
const MARK: &str = "[Node ";

/// What a tool found: a body to page, and what every page ends with.
pub struct Reply {
    body: String,
    footer: String,
    /// The leaves in the body. Citing is slow, so only those on the page that is asked for are cited.
    leaves: Option<(FilingView, Citation, Vec<Leaf>)>,
}

struct Leaf {
    in_body: Range<usize>,
    mark: String,
    document: u32,
    span: Span,
}

impl Reply {
    pub fn new<'a>(body: String, views: impl IntoIterator<Item = &'a FilingView>) -> Self {
        let footer = views.into_iter().flat_map(|view| view.losses()).map(|loss| loss + "\n").collect();
        Self { body, footer, leaves: None }
    }

    /// Each leaf follows a mark with its id.
    pub fn of_passage(view: FilingView, passage: &Passage) -> Self {
        let (mut reply, mut leaves, text) = (Self::new(String::new(), [&view]), Vec::new(), passage.body());
        for block in view.blocks(&text, passage.citation.document, passage.citation.byte_start) {
            match block.leaf {
                Some(leaf) => {
                    let (mark, start) =
                        (format!("{MARK}{}]", view.address(leaf.document, &leaf.node_id)), reply.body.len());
                    _ = write!(reply.body, "{mark}\n\n{}", block.text);
                    leaves.push(Leaf {
                        in_body: start..reply.body.len(),
                        mark,
                        document: leaf.document,
                        span: leaf.span,
                    });
                }
                None => reply.body.push_str(block.text),
            }
        }
        Self { leaves: Some((view, passage.citation.clone(), leaves)), ..reply }
    }

    pub fn page(&self, number: usize) -> Result<String> {
        let pages = pages(&self.body);
        ensure!((1..=pages.len()).contains(&number), "there is no page {number}: the last is {}", pages.len());
        let turn = match pages.len() {
            1 => String::new(),
            last if last == number => format!("\n[Page {number} of {last}.]"),
            last => format!("\n[Page {number} of {last}. Call again with page={} for more.]", number + 1),
        };
        let (start, page) = (pages[..number - 1].iter().map(|page| page.len()).sum(), pages[number - 1]);
        let citations = self.citations(start..start + page.len());
        Ok(printable(&[page, &self.footer, &citations, &turn].concat()).into_owned())
    }

    fn citations(&self, page: Range<usize>) -> String {
        let Some((view, whole, leaves)) = &self.leaves else { return String::new() };
        let on_page: Vec<&Leaf> =
            leaves.iter().filter(|leaf| leaf.in_body.start < page.end && page.start < leaf.in_body.end).collect();
        // The link of the whole passage leads to its first page.
        let later =
            view.cite_together(on_page.iter().filter(|_| page.start > 0).map(|leaf| (leaf.document, leaf.span)));
        let mut source = String::new();
        later.as_ref().unwrap_or(whole).write(&mut source, &view.about);
        let lines = on_page.into_par_iter().map(|&Leaf { ref mark, document, span, .. }| {
            let citation = view.cite(document, span);
            let link = citation.url.map(|url| format!(" <{url}>")).or(citation.fragment.map(|it| format!(" `{it}`")));
            format!("{mark} bytes {}–{}{}\n", span.start, span.end, link.unwrap_or_default())
        });
        source + &lines.collect::<String>()
    }
}

/// Cuts before a leaf's mark where it can, else after a paragraph, a line or a word.
fn pages(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > PAGE_BYTES {
        let most = &text[..text.floor_char_boundary(PAGE_BYTES)];
        let cuts = ["\n\n", "\n", " "].into_iter().filter_map(|gap| Some(most.rfind(gap)? + gap.len()));
        let cuts = most.rfind(&format!("\n\n{MARK}")).map(|gap| gap + "\n\n".len()).into_iter().chain(cuts);
        let (page, rest) = text.split_at({ cuts }.find(|cut| *cut > PAGE_BYTES / 2).unwrap_or(most.len()));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_bounded_and_lose_nothing() {
        for text in ["A paragraph.\n\n".repeat(4000), "é€".repeat(9000), String::new()] {
            let pages = pages(&text);
            assert!(pages.iter().all(|page| page.len() <= PAGE_BYTES));
            assert_eq!(pages.concat(), text);
        }
        assert!(pages(&"A paragraph.\n\n".repeat(4000))[0].ends_with(".\n\n"));
    }
}
