//! What the text above a table says about it, from one walk upward.

use crate::document::Block;
use crate::document::grid::holds_amounts;
use crate::document::pages::Pages;
use crate::english::currency::Currency;
use crate::english::phrase::cues::Cues;
use crate::english::phrase::{Phrase, ScaleNote};
use crate::english::phrases;
use crate::english::sentences::sentences_backward;

/// A statement has up to this many lines above it: the company, the title, the periods, the scale, "unaudited".
const MAX_LINES: usize = 7;
/// A longer paragraph is prose: only one of its sentences introduces the table.
pub const MAX_LINE_BYTES: usize = 160;
/// Prose that is no longer, and doesn't end as a sentence does, may be a title, periods and scale on one line.
pub const MAX_TITLE_BYTES: usize = 220;
/// A shorter line may end with a stop and still be no sentence: "Acme Holdings, Inc."
const MIN_SENTENCE_BYTES: usize = 60;
/// A longer sentence is cut, and a longer stack of lines is prose.
const MAX_SENTENCE_BYTES: usize = 500;

#[derive(Debug, Default)]
pub struct Caption<'a> {
    /// The table's title, top to bottom: the short lines above it, or the sentence that introduces it.
    pub lines: Vec<&'a str>,
    /// What may name it as a statement, nearest first: the short lines and the tables of words above it on its page.
    pub headings: Vec<&'a str>,
    /// The paragraph above those, unless a table of figures comes first.
    pub prose: Option<&'a str>,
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
    /// The caption of the block at `table`.
    pub fn read(pages: &Pages<'a>, table: usize) -> Self {
        let (content, mut caption, mut on_page) = (&pages.document.content, Caption::default(), true);
        for (at, block) in content.blocks[..table].iter().enumerate().rev().take(2 * MAX_LINES) {
            let text = match block {
                Block::Table(grid) => {
                    caption.follows_table = true;
                    if grid.rows().any(holds_amounts) {
                        break;
                    }
                    content.text_of(grid.text)
                }
                Block::Paragraph(_) if pages.is_furniture(at) => continue,
                Block::Paragraph(paragraph) => content.text_of(paragraph.text),
                Block::PageBreak(_) | Block::Rule(_) => {
                    // A rule right above the table underlines its title.
                    on_page &= matches!(block, Block::Rule(_)) && (caption.headings.is_empty() || !pages.is_break(at));
                    // Any rule ends the title, as on a cover, where one stands over the company's name.
                    caption.after_page_break |= (!on_page || !caption.lines.is_empty()) && !caption.follows_table;
                    continue;
                }
            };
            let is_sentence = text.len() > MIN_SENTENCE_BYTES && text.ends_with(['.', ':']);
            let is_stack = text.len() <= MAX_SENTENCE_BYTES && text.contains('\n');
            let is_prose = is_sentence || (text.len() > MAX_LINE_BYTES && !is_stack && !text.contains('\t'));
            let is_heading = !is_prose || (!is_sentence && text.len() <= MAX_TITLE_BYTES);
            if is_heading && (caption.headings.is_empty() || on_page && caption.headings.len() <= MAX_LINES) {
                caption.headings.push(text);
            }
            // A sentence above a page break may still introduce the table.
            let is_first = caption.lines.is_empty();
            let introduces = || (is_first || caption.dated.when.is_empty()) && announces(text);
            if is_prose {
                if !caption.follows_table && (is_first || introduces()) {
                    caption.add_prose(text);
                }
                caption.prose = Some(text);
                break;
            }
            if !caption.follows_table && caption.lines.len() < MAX_LINES && (!caption.after_page_break || introduces())
            {
                caption.add(Phrase::read(text));
                caption.lines.push(text);
            }
        }
        caption.lines.reverse();
        caption
    }

    fn add_prose(&mut self, text: &'a str) {
        let mut sentences = sentences_backward(tail(text, 2 * MAX_SENTENCE_BYTES));
        let Some(last) = sentences.next() else { return };
        // Remarks may follow the sentence that announces the table: "The table should be read with the notes."
        let is_remark = |text: &str| !text.ends_with(':') && phrases!("should be read").occur_in(text);
        let announcing = std::iter::once(last).chain(sentences).find(|text| announces(text) && !is_remark(text));
        let sentence = announcing.unwrap_or(last);
        let mut phrase = Phrase::read(sentence);
        if announcing.is_none() && last.ends_with('.') {
            // It may end the passage before, and say nothing of the table.
            (phrase.when, phrase.cues) = Default::default();
        }
        self.add(phrase);
        if sentence != last {
            self.scale = self.scale.or(Phrase::read(last).scale);
        }
        if self.lines.is_empty() || last.ends_with(':') {
            self.lines.push(tail(sentence, MAX_SENTENCE_BYTES));
        }
    }

    fn add(&mut self, phrase: Phrase) {
        self.cues |= phrase.cues;
        self.scale = self.scale.or(phrase.scale);
        self.currency = self.currency.or(phrase.stated_currency());
        if self.dated.when.is_empty() && (!phrase.when.is_empty() || self.dated.word_count == 0) {
            self.dated = phrase;
        }
    }
}

fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// "The following table shows our debt." or "Debt consisted of:". A capital more often marks a name or a heading,
/// as in "the Summary Compensation Table".
fn announces(text: &str) -> bool {
    let is_plain = |at: usize| text.as_bytes()[at].is_ascii_lowercase();
    let words = phrases!("table, tables, following, follows, below, summar*");
    text.ends_with(':') || words.find_map(text, |word| is_plain(word.range.start).then_some(())).is_some()
}
