//! Cites a passage: its document on sec.gov, and a text fragment that a browser scrolls to.
//!
//! A browser stops at the first match, so the fragment is a phrase of the passage that nothing before it holds. It is
//! worked out from the rows alone, since a dataset keeps no markup.

use std::cmp::Reverse;
use std::fmt::Write;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::markdown::blocks;
use super::view::FilingView;
use crate::rows::{Format, Section, SectionKind};
use crate::span::Span;

const ARCHIVE: &str = "https://www.sec.gov/Archives/edgar/data";
/// The lengths of phrase to try, in words.
const PHRASE_WORDS: [usize; 2] = [8, 24];
/// Fewer words than these match by chance.
const CONTEXT_WORDS: usize = 3;
/// Phrases are taken from this many words at the start of a block.
const SEARCHED_WORDS: usize = 60;
/// A word of this many letters is seldom common.
const RARE_WORD: usize = 8;
/// Each try searches all the text before the passage.
const MAX_TRIES: usize = 400;
/// A passage with no words of its own is cited by one of this many blocks before it, such as a table's caption.
const CAPTION_BLOCKS: usize = 4;
/// The dash and the comma are part of a fragment's syntax.
const IN_FRAGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.');
const IN_PATH: &AsciiSet = &IN_FRAGMENT.remove(b'-').remove(b'_');

/// Where a passage stands in its filing.
#[derive(Clone, Debug, Serialize)]
pub struct Citation {
    /// The document on sec.gov, with the fragment. None where the CIK or the real accession is unknown.
    pub url: Option<String>,
    /// From the `#` on; it works on any copy of the document. None where no phrase tells the passage apart.
    pub fragment: Option<String>,
    pub document: u32,
    pub file_name: Option<String>,
    pub byte_start: u32,
    pub byte_end: u32,
}

impl Citation {
    pub(super) fn write(&self, out: &mut String, about: &super::About) {
        let Self { document, byte_start, byte_end, .. } = self;
        let about = super::markdown::escape(&about.to_string());
        _ = writeln!(out, "Source: {about}, document {document}, bytes {byte_start}–{byte_end}");
        match (&self.url, &self.fragment) {
            (Some(url), _) => _ = writeln!(out, "<{url}>"),
            (None, Some(fragment)) => _ = writeln!(out, "`{fragment}`"),
            (None, None) => {}
        }
    }
}

impl FilingView {
    /// Cites what a document holds within a span.
    pub(super) fn cite(&self, document: u32, span: Span) -> Citation {
        let row = self.document(document);
        let file_name = row.and_then(|row| row.file_name.clone());
        // Any other document is served only as part of its submission, as plain text.
        let served = file_name.as_deref().filter(|name| !is_numbered(name));
        let on_page = self.filing.sections.iter().filter(|node| served.is_none() || node.document == document);
        let typed = served.is_none() || row.is_some_and(|row| row.format == Format::Text);
        let mut page = Page { typed, ..Page::default() };
        let mut started = false;
        for node in on_page {
            let inside = node.document == document && node.span.start >= span.start;
            if (started && !inside) || (inside && node.span.start >= span.end) {
                break;
            }
            started = inside;
            page.add(node, inside);
        }
        let fragment = page.fragment();
        let url = self.url(served).map(|url| url + fragment.as_deref().unwrap_or_default());
        Citation { url, fragment, document, file_name, byte_start: span.start, byte_end: span.end }
    }

    fn url(&self, file_name: Option<&str>) -> Option<String> {
        let (cik, accession) = (self.about.cik?, &self.about.accession);
        crate::submission::accession_in(accession).filter(|real| real == accession).map(|_| match file_name {
            Some(name) => {
                format!("{ARCHIVE}/{cik}/{}/{}", accession.replace('-', ""), utf8_percent_encode(name, IN_PATH))
            }
            None => format!("{ARCHIVE}/{cik}/{accession}.txt"),
        })
    }
}

/// Whether it is a name like `0001.txt`, which EDGAR gave in 2000 and 2001 and does not serve.
fn is_numbered(file_name: &str) -> bool {
    matches!(file_name.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'.', ..])
}

/// Whether its title may be one that the tree supplies and the document doesn't print.
fn has_supplied_title(node: &Section) -> bool {
    let title = node.title.as_deref().unwrap_or_default();
    match node.kind {
        SectionKind::Cover => true,
        SectionKind::Toc => title == "Contents",
        SectionKind::Part => title.strip_prefix("Part ") == node.part.as_deref(),
        SectionKind::Item => title.strip_prefix("Item ") == node.item.as_deref(),
        _ => false,
    }
}

/// What a browser shows, up to the end of the passage.
#[derive(Default)]
struct Page {
    typed: bool,
    blocks: Vec<Block>,
    /// The blocks' words in lower case, each followed by a space.
    text: String,
    /// How many blocks come before the passage.
    before: usize,
}

struct Block {
    text: String,
    kind: BlockKind,
    /// Where it starts in [`Page::text`].
    offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum BlockKind {
    Title,
    Paragraph,
    Cell,
    /// A cell of a table's first row, which may be put together from several lines.
    Header,
}

/// Words to find, and the words around them. White space between the three parts may be of any kind.
#[derive(Default)]
struct Phrase<'a> {
    prefix: Vec<&'a str>,
    words: Vec<&'a str>,
    suffix: Vec<&'a str>,
    /// The block of its `words`.
    block: usize,
}

impl Page {
    fn add(&mut self, node: &Section, inside: bool) {
        let kind = if node.kind == SectionKind::Table { BlockKind::Cell } else { BlockKind::Paragraph };
        let title =
            node.title.iter().filter(|_| !has_supplied_title(node)).map(|title| (title.to_string(), BlockKind::Title));
        let body = node.text.iter().flat_map(|text| blocks(text));
        let body = body.map(|(block, in_header)| (block, if in_header { BlockKind::Header } else { kind }));
        for (text, kind) in title.chain(body) {
            let offset = self.text.len();
            self.text.extend(text.to_lowercase().split_whitespace().flat_map(|word| [word, " "]));
            self.blocks.push(Block { text, kind, offset });
        }
        if !inside {
            self.before = self.blocks.len();
        }
    }

    fn fragment(&self) -> Option<String> {
        let passage = || self.before..self.blocks.len();
        let surest = passage().flat_map(|at| match self.blocks[at].kind {
            BlockKind::Paragraph => self.phrases(at).into_iter().chain(self.after_neighbour(at)).collect(),
            BlockKind::Cell => Vec::from_iter(self.figure(at)),
            BlockKind::Title | BlockKind::Header => Vec::new(),
        });
        // Titles and labels are often broken over lines or cells, which no phrase matches across.
        let others = passage().filter(|at| self.blocks[*at].kind != BlockKind::Paragraph);
        let others = others.flat_map(|at| self.phrases(at).into_iter().chain(self.after_neighbour(at)));
        let mut own = surest.take(MAX_TRIES).chain(others.take(MAX_TRIES)).filter(|phrase| self.is_first(phrase));
        let mut phrases = Vec::from_iter(own.next());
        // A browser goes to the first phrase that it finds. The second is for markup that breaks the first, as when
        // what reads as one line is several cells.
        let words = passage().flat_map(|at| self.words(at).into_iter().map(move |word| (at, word)));
        let spare = self.triples(words.take(MAX_TRIES)).into_iter().filter(|phrase| self.is_first(phrase));
        phrases.extend(spare.chain(own).find(|spare| phrases.iter().all(|first| first.words != spare.words)));
        if phrases.is_empty() {
            let mut captions = (0..self.before).rev().take(CAPTION_BLOCKS).flat_map(|at| self.phrases(at));
            phrases.push(captions.find(|phrase| self.is_first(phrase))?);
        }
        Some(format!("#:~:{}", phrases.iter().map(Phrase::encode).join("&")))
    }

    fn words(&self, block: usize) -> Vec<&str> {
        self.blocks[block].text.split_whitespace().take(SEARCHED_WORDS).collect()
    }

    fn phrases(&self, block: usize) -> Vec<Phrase<'_>> {
        let words = self.words(block);
        if self.typed {
            // Typed lines break and pad anywhere, and a phrase matches only single spaces.
            return self.triples(words.into_iter().map(|word| (block, word)));
        }
        let openings =
            runs(&words).filter(|run| is_telling(run)).flat_map(|run| PHRASE_WORDS.map(|count| first(run, count)));
        openings.map(|words| Phrase { words, block, ..Phrase::default() }).collect()
    }

    /// Each word, given with its block, between its two neighbours. These match across lines and cells.
    fn triples<'a>(&self, words: impl Iterator<Item = (usize, &'a str)>) -> Vec<Phrase<'a>> {
        // A figure's signs may be printed in cells of their own.
        let is_plain = |(block, word): &(usize, &str)| {
            word.starts_with(char::is_alphanumeric)
                && !word.ends_with(['%', ')'])
                && self.blocks[*block].kind != BlockKind::Header
        };
        let plain = words.tuple_windows().filter(|(a, b, c)| [a, b, c].into_iter().all(is_plain));
        let phrases =
            plain.map(|(a, b, c)| Phrase { prefix: vec![a.1], words: vec![b.1], suffix: vec![c.1], block: b.0 });
        // Chromium searches anew at each match of the prefix, and a common one takes it many seconds.
        phrases.sorted_by_key(|phrase| Reverse(phrase.prefix[0].len().min(RARE_WORD))).collect()
    }

    /// The first words of a block, after the last of the block before.
    fn after_neighbour(&self, block: usize) -> Option<Phrase<'_>> {
        let neighbour = block.checked_sub(1)?;
        let (before, after) = if self.typed { (1, 1) } else { (CONTEXT_WORDS, PHRASE_WORDS[0]) };
        let earlier: Vec<&str> = self.blocks[neighbour].text.split_whitespace().collect();
        let name = runs(&earlier).next_back()?;
        let prefix = name[name.len().saturating_sub(before)..].to_vec();
        Some(Phrase { prefix, words: first(runs(&self.words(block)).next()?, after), suffix: Vec::new(), block })
    }

    /// A cell's number, without the signs that may be printed in the cells beside it.
    fn figure(&self, block: usize) -> Option<Phrase<'_>> {
        let figure = self.blocks[block].text.trim_matches(|c: char| !c.is_alphanumeric());
        let is_figure = figure.contains(',') && figure.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.'));
        is_figure.then(|| Phrase { words: vec![figure], block, ..Phrase::default() })
    }

    fn is_first(&self, phrase: &Phrase) -> bool {
        let needle = [&phrase.prefix[..], &phrase.words, &phrase.suffix].concat().join(" ").to_lowercase();
        // A prefix may stand before the passage, as long as the words after it don't.
        let prefix: usize = phrase.prefix.iter().map(|word| word.to_lowercase().len() + 1).sum();
        let start = self.blocks[phrase.block.min(self.before)].offset;
        memchr::memmem::find(self.text.as_bytes(), needle.as_bytes()).is_some_and(|at| at + prefix >= start)
    }
}

/// Sentences, and the number and name of a heading, may be parted by any amount of space.
fn runs<'w, 'a>(words: &'w [&'a str]) -> impl DoubleEndedIterator<Item = &'w [&'a str]> {
    words.split_inclusive(|word| word.ends_with(['.', ':']))
}

fn first<'a>(words: &[&'a str], count: usize) -> Vec<&'a str> {
    words[..words.len().min(count)].to_vec()
}

/// A word or two may also stand in what the rows leave out, such as a running header.
fn is_telling(words: &[&str]) -> bool {
    words.len() >= CONTEXT_WORDS && words[0].starts_with(char::is_alphanumeric)
}

impl Phrase<'_> {
    fn encode(&self) -> String {
        let encode = |words: &[&str]| utf8_percent_encode(&words.join(" "), IN_FRAGMENT).to_string();
        let prefix = if self.prefix.is_empty() { String::new() } else { encode(&self.prefix) + "-," };
        let suffix = if self.suffix.is_empty() { String::new() } else { format!(",-{}", encode(&self.suffix)) };
        format!("text={prefix}{}{suffix}", encode(&self.words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fragment for the last of some titled passages.
    fn fragment(typed: bool, passages: &[(&str, &str)]) -> Option<String> {
        let mut page = Page { typed, ..Page::default() };
        for (at, (title, text)) in passages.iter().enumerate() {
            let node = Section { title: Some((*title).into()), text: Some((*text).into()), ..Section::default() };
            page.add(&node, at + 1 == passages.len());
        }
        page.fragment().map(first_phrase)
    }

    fn first_phrase(fragment: String) -> String {
        fragment.split('&').next().unwrap().into()
    }

    #[test]
    fn a_table_is_cited_by_a_figure_that_no_earlier_header_holds_and_across_cells() {
        let table = |text: &str| Section { kind: SectionKind::Table, text: Some(text.into()), ..Section::default() };
        let mut page = Page::default();
        page.add(&table("| Sales | 1,250 |\n|---|---|\n| Costs | 900 |\n"), false);
        page.add(&table("| | 2024 |\n|---|---|\n| A | 1,250 |\n| B | 2,300 |\n| C | 3,400 |\n| D | 4,500 |\n"), true);
        assert_eq!(page.fragment().unwrap(), "#:~:text=2%2C300&text=1%2C250-,B,-2%2C300");
    }

    #[test]
    fn skips_a_sentence_that_came_before() {
        let found = fragment(false, &[("A", "We sell gauges."), ("B", "WE SELL GAUGES. Our well-known, old plant.")]);
        assert_eq!(found.unwrap(), "#:~:text=Our%20well%2Dknown%2C%20old%20plant.");
    }

    #[test]
    fn a_repeated_word_is_told_apart_by_its_title() {
        let found = fragment(false, &[("Item 2. Properties", "None."), ("Item 3. Legal Proceedings", "None.")]);
        assert_eq!(found.unwrap(), "#:~:text=Legal%20Proceedings-,None.");
    }

    #[test]
    fn a_supplied_title_is_never_cited() {
        let mut page = Page::default();
        page.add(&Section { kind: SectionKind::Cover, title: Some("Cover".into()), ..Section::default() }, true);
        page.add(&Section { text: Some("UNITED STATES".into()), ..Section::default() }, true);
        page.add(&Section { text: Some("Annual report of Kites".into()), ..Section::default() }, true);
        assert_eq!(first_phrase(page.fragment().unwrap()), "#:~:text=Annual%20report%20of%20Kites");
    }

    #[test]
    fn typed_text_is_cited_word_by_word() {
        let found =
            fragment(true, &[("A", "The Company owns a pier."), ("B", "The Company owns undeveloped land nearby.")]);
        assert_eq!(found.unwrap(), "#:~:text=undeveloped-,land,-nearby.");
    }
}
