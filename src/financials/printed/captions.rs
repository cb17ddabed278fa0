//! What the text above a table says that it is.

use crate::document::{Block, Content};
use crate::rows::{RowType, TableKind};
use crate::statements::kind;
use crate::tables::Sheet;

/// Paragraphs read above a table: the company, the title, the periods, the scale, "unaudited" and so on.
const MAX_PARAGRAPHS: usize = 8;
/// Longer paragraphs are prose.
const MAX_TITLE_LENGTH: usize = 220;
/// Rows at the top of a table that may hold its title.
const MAX_TITLE_ROWS: usize = 6;

/// Words of a caption over figures that are not the consolidated company's actual ones.
const FOREIGN: &[&str] = &[
    "pro forma",
    "proforma",
    "pro-forma",
    "parent company",
    "parent only",
    "parent-only",
    "(parent",
    "company only",
    "of registrant",
    "schedule i",
    "consolidating",
    "guarantor",
    "segment",
    "sector",
    "non-gaap",
    "reconciliation",
    "percent of",
    "percentage of",
    "% of",
    "variable interest",
    "discontinued",
    "unconsolidated",
    "average balance",
    "as adjusted",
];
/// Words of a caption over an extract of the statements.
const EXTRACT: &[&str] = &[
    "selected",
    "summary",
    "highlights",
    "data",
    "supplement",
    "information",
    "analysis",
    "review",
    "quarterly",
    "classifi",
    "location",
];
const FORMAL: &[&str] = &["statement", "balance sheet"];
const REMARKS: &[&str] = &["except", "(note", "(see", "(unaudited", "in thousands", "in millions", "for the"];
/// What stands under a statement, and names it.
const FOOTERS: &[&str] = &["accompanying", "see notes", "integral part"];
const SUMMARY: &[&str] = &["selected", "summary", "highlights"];

#[derive(Clone, Copy, Debug, Default)]
pub struct Caption {
    /// The statement that its title names.
    pub kind: TableKind,
    /// Whether the title calls it a statement or a balance sheet, as "Stockholders' Equity" alone does not.
    pub is_formal: bool,
    pub is_consolidated: bool,
    /// Pro forma, parent-only, a segment's or the like.
    pub is_foreign: bool,
    /// Whether its title says that it is an extract.
    pub is_extract: bool,
    /// Whether it is headed as selected data or highlights.
    pub is_summary: bool,
    /// Whether prose stands between it and the table before it.
    pub follows_prose: bool,
}

impl Caption {
    /// `above` ends just before the table, and starts after the table before it.
    pub fn read(content: &Content, above: &[Block], sheet: &Sheet) -> Caption {
        let mut caption = Caption::default();
        let rows = sheet.cells.chunk_by(|a, b| a.row_index == b.row_index).take(MAX_TITLE_ROWS);
        for row in rows.take_while(|row| row.iter().all(|cell| cell.value.is_none())) {
            if row.len() == 1 && row[0].row_type == RowType::Header && row[0].text.len() <= MAX_TITLE_LENGTH {
                caption.note_inner(&row[0].text);
            }
        }
        let mut on_page = true;
        let paragraphs = above.iter().rev().filter_map(|block| {
            on_page &= !matches!(block, Block::PageBreak(_));
            match block {
                Block::Paragraph(paragraph) => Some((content.text_of(paragraph.text), on_page)),
                // A table with no figures may hold the title of the next.
                Block::Table(grid) => Some((content.text_of(grid.text), on_page)),
                _ => None,
            }
        });
        for (nth, (text, on_page)) in paragraphs.enumerate() {
            if is_prose(text) || nth == 2 * MAX_PARAGRAPHS {
                caption.follows_prose = true;
                caption.is_foreign |=
                    caption.kind == TableKind::Other && text.len() < 4 * MAX_TITLE_LENGTH && has_any(text, FOREIGN);
                break;
            }
            if on_page && nth < MAX_PARAGRAPHS || caption.kind == TableKind::Other && nth == 0 {
                caption.note(text);
            }
        }
        caption
    }

    /// A label such as "Cash flows from operating activities" is no title.
    fn note_inner(&mut self, text: &str) {
        if has_any(text, FORMAL) || has_any(text, &["parent company", "pro forma"]) {
            self.note(text);
        }
    }

    fn note(&mut self, text: &str) {
        if has_any(text, FOOTERS) {
            return;
        }
        self.is_foreign |= has_any(text, FOREIGN);
        self.is_summary |= has_any(text, SUMMARY);
        for title in text.split('\n').chain([text]).map(without_remarks) {
            let is_formal = has_any(title, FORMAL);
            if self.is_formal || !is_formal && (self.kind != TableKind::Other || has_any(title, &["liabilities"])) {
                continue;
            }
            let kind = kind::of_title(title);
            if kind != TableKind::Other {
                (self.kind, self.is_formal, self.is_extract) = (kind, is_formal, has_any(title, EXTRACT));
                self.is_consolidated = has_any(text, &["consolidated", "combined"]);
            }
        }
    }
}

/// Whether the text speaks of a statement or a balance sheet.
pub fn is_formal(text: &str) -> bool {
    has_any(text, FORMAL)
}

/// The title before "(in thousands, except per share data)" and the like.
fn without_remarks(text: &str) -> &str {
    let start = find_any(text, FORMAL).unwrap_or(0);
    find_any(&text[start..], REMARKS).map_or(text, |at| &text[..start + at])
}

fn is_prose(text: &str) -> bool {
    let is_sentence = text.len() > MAX_TITLE_LENGTH / 3 && (text.ends_with('.') || text.ends_with(':'));
    let is_footer = || text.len() <= MAX_TITLE_LENGTH && has_any(text, FOOTERS);
    (text.len() > MAX_TITLE_LENGTH && !text.contains('\t') || is_sentence) && !is_footer()
}

/// Whether the text holds any of the phrases, which are in lower case.
pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    find_any(text, phrases).is_some()
}

/// Where the first of the phrases starts a word.
pub fn find_any(text: &str, phrases: &[&str]) -> Option<usize> {
    // A letter's two cases share a bit.
    let bit = |byte: u8| 1u32 << (byte & 31);
    let (text, firsts) = (text.as_bytes(), phrases.iter().fold(0, |bits, phrase| bits | bit(phrase.as_bytes()[0])));
    let starts = |at: usize, phrase: &str| {
        text[at..].get(..phrase.len()).is_some_and(|head| head.eq_ignore_ascii_case(phrase.as_bytes()))
    };
    let is_word_start = |at: usize| at == 0 || !text[at - 1].is_ascii_alphabetic() || !text[at].is_ascii_alphabetic();
    (0..text.len())
        .find(|&at| firsts & bit(text[at]) != 0 && is_word_start(at) && phrases.iter().any(|phrase| starts(at, phrase)))
}
