//! Notes on scale in the prose, which hold for the rest of a document.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::caption::MAX_LINE_BYTES;
use crate::document::{Block, Content};
use crate::english::currency::Currency;
use crate::english::phrase::cues::GENERAL;
use crate::english::phrase::{Phrase, ScaleNote};
use crate::english::phrases;

/// How many bytes a note on scale reaches on either side of its scale word: a long sentence.
const NOTE_REACH: usize = 160;

/// A note such as "tables in millions", which holds from where it stands.
#[derive(Clone, Copy, Debug)]
pub struct StandingNote {
    /// Where its paragraph starts.
    pub offset: u32,
    pub scale: ScaleNote,
    pub currency: Option<Currency>,
}

pub fn read(content: &Content) -> Vec<StandingNote> {
    let mut notes = Vec::new();
    for (at, block) in content.blocks.iter().enumerate() {
        let Block::Paragraph(paragraph) = block else { continue };
        if matches!(content.blocks.get(at + 1), Some(Block::Table(_))) {
            continue;
        }
        let whole = content.text_of(paragraph.text);
        let Some(hit) = scale_word(whole) else { continue };
        let text = &whole
            [whole.ceil_char_boundary(hit.saturating_sub(NOTE_REACH))..whole.floor_char_boundary(hit + NOTE_REACH)];
        // One that introduces a table holds for that table alone.
        if text.ends_with(':') || phrases!("follow*").occur_in(text) {
            continue;
        }
        let phrase = Phrase::read(text);
        let is_line = whole.len() <= MAX_LINE_BYTES && text.ends_with(')');
        if !phrase.scale.is_empty() && (is_line || phrase.has(GENERAL)) {
            notes.push(StandingNote { offset: paragraph.span.start, scale: phrase.scale, currency: phrase.currency });
        }
    }
    notes
}

/// All prose passes through here, so it is first searched for bytes, which is over 20 times as fast as matching words.
fn scale_word(text: &str) -> Option<usize> {
    static ENDINGS: LazyLock<[Finder; 4]> =
        LazyLock::new(|| ["illions", "usands", "ILLIONS", "USANDS"].map(Finder::new));
    ENDINGS.iter().find_map(|ending| ending.find(text.as_bytes()))?;
    phrases!("thousands, millions, billions").find(text).map(|word| word.range.start)
}
