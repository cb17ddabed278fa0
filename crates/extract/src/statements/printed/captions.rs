//! What the text above a table says that it is.

use crate::document::{Block, Content};
use crate::english::statement_title;
use crate::lexicon::Phrases;
use crate::rows::{RowType, TableKind};
use crate::tables::TableView;

/// Paragraphs read above a table: the company, the title, the periods, the scale, "unaudited" and so on.
const MAX_PARAGRAPHS: usize = 8;
/// Longer paragraphs are prose.
const MAX_TITLE_LENGTH: usize = 220;
/// Rows at the top of a table that may hold its title.
const MAX_TITLE_ROWS: usize = 6;

/// Words of a caption over figures that are not the consolidated company's actual ones.
static FOREIGN: Phrases = Phrases::new(&[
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
]);
/// Words of a caption over an extract of the statements.
static EXTRACT: Phrases = Phrases::new(&[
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
]);
static FORMAL: Phrases = Phrases::new(&["statement", "balance sheet"]);
static REMARKS: Phrases =
    Phrases::new(&["except", "(note", "(see", "(unaudited", "in thousands", "in millions", "for the"]);
/// What stands under a statement, and names it.
static FOOTERS: Phrases = Phrases::new(&["accompanying", "see notes", "integral part"]);
static SUMMARY: Phrases = Phrases::new(&["selected", "summary", "highlights"]);
/// Those of [`FOREIGN`] that count within a table too.
static FOREIGN_HEADINGS: Phrases = Phrases::new(&["parent company", "pro forma"]);
static LIABILITIES: Phrases = Phrases::new(&["liabilities"]);
static CONSOLIDATED: Phrases = Phrases::new(&["consolidated", "combined"]);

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
    pub fn read(content: &Content, above: &[Block], view: TableView) -> Caption {
        let mut caption = Caption::default();
        let rows = view.rows().take(MAX_TITLE_ROWS);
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
                    caption.kind == TableKind::Other && text.len() < 4 * MAX_TITLE_LENGTH && FOREIGN.occur_in(text);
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
        if FORMAL.occur_in(text) || FOREIGN_HEADINGS.occur_in(text) {
            self.note(text);
        }
    }

    fn note(&mut self, text: &str) {
        if FOOTERS.occur_in(text) {
            return;
        }
        self.is_foreign |= FOREIGN.occur_in(text);
        self.is_summary |= SUMMARY.occur_in(text);
        // Each of its lines may be the title, and so may all of them together.
        let whole = text.contains('\n').then_some(text);
        for line in text.split('\n').chain(whole) {
            if self.is_formal {
                break;
            }
            let start = FORMAL.find(line);
            let is_formal = start.is_some();
            if !is_formal && self.kind != TableKind::Other {
                continue;
            }
            let title = without_remarks(line, start.unwrap_or(0));
            let kind = statement_title::kind(title);
            if kind != TableKind::Other && (is_formal || !LIABILITIES.occur_in(title)) {
                (self.kind, self.is_formal, self.is_extract) = (kind, is_formal, EXTRACT.occur_in(title));
                self.is_consolidated = CONSOLIDATED.occur_in(text);
            }
        }
    }
}

/// The title before "(in thousands, except per share data)" and the like, which are looked for from `start`.
fn without_remarks(text: &str, start: usize) -> &str {
    REMARKS.find(&text[start..]).map_or(text, |at| &text[..start + at])
}

fn is_prose(text: &str) -> bool {
    let is_sentence = text.len() > MAX_TITLE_LENGTH / 3 && (text.ends_with('.') || text.ends_with(':'));
    let is_footer = || text.len() <= MAX_TITLE_LENGTH && FOOTERS.occur_in(text);
    (text.len() > MAX_TITLE_LENGTH && !text.contains('\t') || is_sentence) && !is_footer()
}
