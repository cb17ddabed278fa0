//! What the text above a table says about it.

use std::sync::LazyLock;

use regex::Regex;

use super::phrase::{Phrase, ScaleNote};
use super::words::*;
use crate::document::grid::Currency;
use crate::document::{Block, Content};

/// How many short lines above a table can be its caption.
const MAX_LINES: usize = 7;
/// A longer paragraph is prose: only its last sentence introduces the table.
pub const MAX_LINE_BYTES: usize = 160;
const MAX_SENTENCE_BYTES: usize = 500;

#[derive(Debug, Default)]
pub struct Caption<'a> {
    /// Top to bottom.
    pub lines: Vec<&'a str>,
    /// The nearest line that names a date or a period, or else the nearest line.
    pub dated: Phrase,
    /// Of all its lines.
    pub cues: Cues,
    pub scale: ScaleNote,
    pub currency: Option<Currency>,
    /// Whether only page furniture and short lines part the table from the one before it.
    pub follows_table: bool,
    pub after_page_break: bool,
}

impl<'a> Caption<'a> {
    /// Reads upward from the last of `above`.
    pub fn read(above: &[Block], content: &'a Content) -> Self {
        let mut caption = Caption::default();
        for block in above.iter().rev().take(2 * MAX_LINES) {
            let text = match block {
                Block::Table(_) => {
                    caption.follows_table = true;
                    break;
                }
                Block::Paragraph(paragraph) if is_furniture(content.text_of(paragraph.text)) => continue,
                Block::Paragraph(paragraph) => content.text_of(paragraph.text),
                Block::PageBreak(_) | Block::Rule(_) => {
                    caption.after_page_break |= matches!(block, Block::PageBreak(_)) || !caption.lines.is_empty();
                    continue;
                }
            };
            let is_stack = text.len() <= MAX_SENTENCE_BYTES && text.contains('\n') && !text.ends_with(['.', ':']);
            let is_prose =
                !is_stack && (text.len() > MAX_LINE_BYTES || (text.len() > 60 && text.ends_with(['.', ':'])));
            // A sentence above a page break may still introduce the table.
            let is_first = caption.lines.is_empty();
            let introduces = || (is_first || caption.dated.when.is_empty()) && (text.ends_with(':') || announces(text));
            if is_prose {
                if is_first || introduces() {
                    caption.add_prose(text);
                }
                break;
            } else if caption.lines.len() < MAX_LINES && (!caption.after_page_break || introduces()) {
                caption.add(Phrase::read(text));
                caption.lines.push(text);
            }
        }
        caption.lines.reverse();
        caption
    }

    fn add_prose(&mut self, text: &'a str) {
        let mut sentences =
            sentences_backward(&text[text.ceil_char_boundary(text.len().saturating_sub(2 * MAX_SENTENCE_BYTES))..]);
        let Some(last) = sentences.next() else { return };
        let introduces = last.ends_with(':') || announces(last);
        // The sentence that announces the table may be followed by remarks.
        let earlier = if introduces { None } else { sentences.find(|text| announces(text)) };
        let sentence = earlier.unwrap_or(last);
        let mut phrase = Phrase::read(sentence);
        if !introduces && earlier.is_none() && sentence.ends_with('.') {
            // It may end the passage before, and say nothing of the table.
            (phrase.when, phrase.cues) = Default::default();
        }
        self.add(phrase);
        if earlier.is_some() {
            self.scale = self.scale.or(Phrase::read(last).scale);
        }
        if self.lines.is_empty() || last.ends_with(':') {
            self.lines
                .push(&sentence[sentence.ceil_char_boundary(sentence.len().saturating_sub(MAX_SENTENCE_BYTES))..]);
        }
    }

    fn add(&mut self, phrase: Phrase) {
        self.cues |= phrase.cues;
        self.scale = self.scale.or(phrase.scale);
        self.currency = self.currency.or(phrase.currency.filter(|_| states_currency(&phrase)));
        if self.dated.when.is_empty() && (!phrase.when.is_empty() || self.dated.word_count == 0) {
            self.dated = phrase;
        }
    }
}

fn announces(text: &str) -> bool {
    static WORDS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(" table|following|follows| below|summar").expect("a valid pattern"));
    WORDS.is_match(text)
}

/// A page number, the link back to the contents, or the line under a statement that points to its notes.
fn is_furniture(text: &str) -> bool {
    (text.len() <= MAX_LINE_BYTES && text.contains("ccompanying") && text.contains("otes"))
        || text.eq_ignore_ascii_case("table of contents")
        || text.eq_ignore_ascii_case("index")
        || (text.len() <= 8
            && text.len() != 4
            && text.trim_matches(['-', ' ', 'F']).bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a currency that the phrase names is the one that figures are stated in.
pub fn states_currency(phrase: &Phrase) -> bool {
    !phrase.scale.is_empty() || (phrase.word_count <= 6 && phrase.has(IN))
}

fn sentences_backward(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let bytes = text.as_bytes();
        // A stop ends a sentence after a word of some length, which "U.S." and "Dec." are not.
        let ends_sentence = |at: &usize| {
            matches!(bytes[at + 1..], [b' ' | b'\n', b'A'..=b'Z', ..])
                && *at >= 4
                && !bytes[at - 4..*at].iter().any(|byte| b" .".contains(byte))
        };
        let start = memchr::memrchr_iter(b'.', bytes).find(ends_sentence).map_or(0, |stop| stop + 2);
        let sentence = &text[start..];
        text = &text[..start.saturating_sub(1)];
        (!sentence.is_empty()).then_some(sentence)
    })
}
