//! What the text above a table says about it, and notes on scale that hold for the rest of a document.

use memchr::memmem;

use super::phrase::{Phrase, ScaleNote};
use super::words::*;
use crate::document::grid::Currency;
use crate::document::{Block, Content};

/// How many short lines above a table can be its caption.
const MAX_LINES: usize = 7;
/// A longer paragraph is prose: only its last sentence introduces the table.
const MAX_LINE_BYTES: usize = 160;
const MAX_SENTENCE_BYTES: usize = 500;
/// How far a note on scale reaches on either side of its scale word.
const NOTE_REACH: usize = 160;

#[derive(Debug, Default)]
pub struct Caption {
    /// Its lines, top to bottom.
    pub title: Option<String>,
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

impl Caption {
    /// Reads upward from the last of `above`.
    pub fn read(above: &[Block], content: &Content) -> Caption {
        let mut caption = Caption::default();
        let mut lines: Vec<&str> = Vec::new();
        for block in above.iter().rev().take(2 * MAX_LINES) {
            let text = match block {
                Block::Table(_) => {
                    caption.follows_table = true;
                    break;
                }
                Block::Paragraph(paragraph) if is_furniture(content.text_of(paragraph.text)) => continue,
                Block::Paragraph(paragraph) => content.text_of(paragraph.text),
                Block::PageBreak(_) | Block::Rule(_) => {
                    caption.after_page_break |= matches!(block, Block::PageBreak(_)) || !lines.is_empty();
                    continue;
                }
            };
            let is_stack = text.len() <= MAX_SENTENCE_BYTES && text.contains('\n') && !text.ends_with(['.', ':']);
            let is_prose =
                !is_stack && (text.len() > MAX_LINE_BYTES || (text.len() > 60 && text.ends_with(['.', ':'])));
            // A sentence above a page break may still introduce the table.
            let introduces =
                (text.ends_with(':') || announces(text)) && (lines.is_empty() || caption.dated.when.is_empty());
            if is_prose {
                if introduces || lines.is_empty() {
                    caption.add_prose(text, &mut lines);
                }
                break;
            } else if lines.len() < MAX_LINES && (!caption.after_page_break || introduces) {
                caption.add(Phrase::read(text));
                lines.push(text);
            }
        }
        lines.reverse();
        caption.title = (!lines.is_empty()).then(|| lines.join(" ").replace('\n', " "));
        caption
    }

    fn add_prose<'a>(&mut self, text: &'a str, lines: &mut Vec<&'a str>) {
        let mut sentences =
            sentences_backward(&text[text.ceil_char_boundary(text.len().saturating_sub(2 * MAX_SENTENCE_BYTES))..]);
        let Some(last) = sentences.next() else { return };
        // The sentence that announces the table may be followed by remarks.
        let earlier =
            if announces(last) || last.ends_with(':') { None } else { sentences.find(|text| announces(text)) };
        let sentence = earlier.unwrap_or(last);
        let mut phrase = Phrase::read(sentence);
        if !announces(sentence) && !sentence.ends_with(':') && sentence.ends_with('.') {
            // It may end the passage before, and say nothing of the table.
            (phrase.when, phrase.cues) = Default::default();
        }
        self.add(phrase);
        if earlier.is_some() {
            self.scale = self.scale.or(Phrase::read(last).scale);
        }
        if lines.is_empty() || last.ends_with(':') {
            lines.push(&sentence[sentence.ceil_char_boundary(sentence.len().saturating_sub(MAX_SENTENCE_BYTES))..]);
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
    [" table", "following", "follows", " below", "summar"].iter().any(|word| text.contains(word))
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

/// A note such as "tables in millions", which holds from where it stands.
#[derive(Clone, Copy, Debug)]
pub struct StandingNote {
    /// Where its paragraph starts.
    pub offset: u32,
    pub scale: ScaleNote,
    pub currency: Option<Currency>,
}

pub fn standing_notes(content: &Content) -> Vec<StandingNote> {
    let finders = ["illions", "housands", "ILLIONS", "HOUSANDS"].map(memmem::Finder::new);
    let mut hits: Vec<usize> = finders.iter().flat_map(|finder| finder.find_iter(content.text.as_bytes())).collect();
    hits.sort_unstable();
    let mut notes = Vec::new();
    for (block, paragraph) in content.blocks.iter().enumerate() {
        let Block::Paragraph(paragraph) = paragraph else { continue };
        let range = paragraph.text.range();
        let Some(&hit) = hits.get(hits.partition_point(|hit| *hit < range.start)).filter(|hit| **hit < range.end)
        else {
            continue;
        };
        let start = content.text.ceil_char_boundary(range.start.max(hit.saturating_sub(NOTE_REACH)));
        let text = &content.text[start..content.text.floor_char_boundary(range.end.min(hit + NOTE_REACH))];
        let phrase = Phrase::read(text);
        let introduces_table = matches!(content.blocks.get(block + 1), Some(Block::Table(_))) || text.ends_with(':');
        let is_line = range.len() <= MAX_LINE_BYTES && text.ends_with(')');
        if !phrase.scale.is_empty() && !introduces_table && (is_line || phrase.has(GENERAL)) && !text.contains("follow")
        {
            notes.push(StandingNote { offset: paragraph.span.start, scale: phrase.scale, currency: phrase.currency });
        }
    }
    notes
}
