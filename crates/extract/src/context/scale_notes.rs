//! Notes on scale that stand apart from any one table: a running header, or "tables are in millions".

use std::sync::LazyLock;

use regex::Regex;

use super::caption::MAX_LINE_BYTES;
use crate::document::grid::holds_amounts;
use crate::document::{Block, Content, Grid};
use crate::english::currency::Currency;
use crate::english::phrase::cues::GENERAL;
use crate::english::phrase::{Phrase, ScaleNote};
use crate::english::sentences::sentences;
use crate::english::{label, phrases, statement_title};
use crate::span::Span;

/// How many bytes a note on scale reaches on either side of its scale word: a long sentence.
const NOTE_REACH: usize = 160;
/// The lines of a caption lie within so many blocks of each other.
const CAPTION_BLOCKS: usize = 6;
/// A table of words with more rows is no page header.
const MAX_HEADER_ROWS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// A line in a table's caption. It says nothing of the tables after that one.
    Caption,
    /// A line under a heading, or in a page's header: "(In thousands)".
    Heading,
    /// A sentence that speaks of tables or of all amounts.
    Rule,
    /// Any other sentence with a note in it.
    Remark,
}

/// A note that may hold from where it stands.
#[derive(Clone, Copy, Debug)]
pub struct StandingNote {
    /// Where its block starts.
    pub offset: u32,
    pub kind: NoteKind,
    /// The table that it stands right over.
    pub table: Option<u32>,
    pub scale: ScaleNote,
    pub currency: Option<Currency>,
}

/// A document's notes, in order.
pub fn read(content: &Content) -> Vec<StandingNote> {
    // All the text passes through here, so it is searched for bytes, which is over 20 times as fast as matching words.
    static SCALE_WORDS: LazyLock<Regex> = LazyLock::new(|| Regex::new("illions|usands|ILLIONS|USANDS").unwrap());
    let mut hits = SCALE_WORDS.find_iter(&content.text).map(|hit| hit.start() as u32).peekable();
    let mut notes = Vec::new();
    for (at, block) in content.blocks.iter().enumerate() {
        let Some(text) = text_of(block) else { continue };
        let first = hits.next_if(|hit| *hit < text.end);
        while hits.next_if(|hit| *hit < text.end).is_some() {}
        if let Some(hit) = first.and_then(|hit| hit.checked_sub(text.start)) {
            notes.extend(note_in(content, at, content.text_of(text), hit as usize));
        }
    }
    notes
}

fn text_of(block: &Block) -> Option<Span> {
    match block {
        Block::Paragraph(paragraph) => Some(paragraph.text),
        Block::Table(grid) => Some(grid.text),
        _ => None,
    }
}

/// The note in the block at `at`, whose text has a scale word at `hit`.
fn note_in(content: &Content, at: usize, whole: &str, hit: usize) -> Option<StandingNote> {
    let block = &content.blocks[at];
    let is_table = matches!(block, Block::Table(_));
    if matches!(block, Block::Table(grid) if !may_be_header(grid)) {
        return None;
    }
    let text =
        &whole[whole.ceil_char_boundary(hit.saturating_sub(NOTE_REACH))..whole.floor_char_boundary(hit + NOTE_REACH)];
    let after = whole[hit..].split(['\n', '\t']).next().unwrap_or_default();
    let is_line = after.trim_end().ends_with(')') && (is_table || whole.len() <= MAX_LINE_BYTES);
    let table = is_line.then(|| table_below(content, at)).flatten();
    let (text, kind) = if is_line {
        let is_caption = !is_table && table.is_some() && !heads_notes(content, at);
        (text, if is_caption { NoteKind::Caption } else { NoteKind::Heading })
    } else {
        let sentence = sentences(text).find(|text| phrases!("thousands, millions, billions").occur_in(text))?;
        let speaks_of_all = phrases!("tables, tabular, unless, all amounts, all dollar, all figures, throughout");
        let is_rule = speaks_of_all.occur_in(sentence);
        // One that introduces a table holds for that table alone.
        let is_last = matches!(content.blocks.get(at + 1), Some(Block::Table(_)));
        if sentence.ends_with(':') || phrases!("follow*, table below").occur_in(sentence) || is_last && !is_rule {
            return None;
        }
        (sentence, if is_rule { NoteKind::Rule } else { NoteKind::Remark })
    };
    let Phrase { scale, currency, cues, .. } = Phrase::read(text);
    let is_note = !scale.is_empty() && (kind != NoteKind::Remark || cues.any(GENERAL));
    is_note.then_some(StandingNote { offset: block.span().start, kind, table, scale, currency })
}

/// The table of figures that only short lines and small tables of words part from the block at `at`.
fn table_below(content: &Content, at: usize) -> Option<u32> {
    let is_line = |block: &&Block| match block {
        Block::Paragraph(paragraph) => paragraph.text.range().len() <= MAX_LINE_BYTES,
        Block::Table(grid) => may_be_header(grid),
        Block::Rule(_) => true,
        Block::PageBreak(_) => false,
    };
    match content.blocks[at + 1..].iter().take(CAPTION_BLOCKS).find(|block| !is_line(block))? {
        Block::Table(grid) => Some(grid.id),
        _ => None,
    }
}

fn may_be_header(grid: &Grid) -> bool {
    grid.row_count <= MAX_HEADER_ROWS && !grid.rows().any(holds_amounts)
}

/// Whether a block stands in the heading of the notes to the statements.
fn heads_notes(content: &Content, at: usize) -> bool {
    let above = content.blocks[..=at].iter().rev().take(CAPTION_BLOCKS).filter_map(text_of);
    above
        .map(|text| content.text_of(text))
        .any(|text| text.len() <= MAX_LINE_BYTES && statement_title::opens_notes(text))
}

/// Where each part of a report starts that has its own habits of scale: an Item, or the audited statements.
pub fn part_starts(content: &Content) -> Vec<u32> {
    let opens_part = |block: &&Block| {
        let Block::Paragraph(paragraph) = block else { return false };
        let text = content.text_of(paragraph.text);
        let opens_audit = || text.starts_with('R') && phrases!("report of independent").open(text);
        text.len() <= MAX_LINE_BYTES && (label::opens_item(text.as_bytes()) || opens_audit())
    };
    content.blocks.iter().filter(opens_part).map(|block| block.span().start).collect()
}
