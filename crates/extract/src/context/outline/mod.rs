//! A grid's structure: which rows are headers, what stands over each column, and how the labels nest.

mod headers;
mod line;
mod nesting;

use headers::HeaderReader;
pub use headers::{ColumnHeader, HeaderBlock};
pub use line::{Line, LineKind};
use smallvec::SmallVec;

use super::caption::Caption;
use crate::document::grid::{GridCell, holds_amounts};
use crate::document::pages::Pages;
use crate::document::{Block, Grid, Parsed};
use crate::english::currency::Currency;
use crate::english::phrase::cues::*;
use crate::english::phrase::{DatePhrase, Phrase};
use crate::english::sentences::ends_open;
use crate::rows::{ArcStr, Substr};
use crate::submission::Exhibit;

/// Rows at the top of a table that may hold its title: as many as a caption has, less the company's name.
pub(super) const MAX_TITLE_ROWS: usize = 6;
/// The longest labels, those of preferred stock with its terms, take about this many rows more.
const MAX_WRAPPED_ROWS: usize = 4;
/// Headers that recur more often than this within one table are read as text.
const MAX_HEADER_BLOCKS: usize = 64;

pub struct Outline<'a> {
    pub grid: &'a Grid,
    document: &'a Parsed<'a>,
    /// Which of the document's blocks it is.
    place: usize,
    /// A copy of the grid's text, which labels and cells share.
    text: ArcStr,
    pub caption: Caption<'a>,
    /// Whether the grid's first column holds labels.
    pub labelled: bool,
    pub lines: Vec<Line<'a>>,
    /// Never empty.
    pub blocks: SmallVec<[HeaderBlock; 1]>,
}

/// One outline for each grid of each document, in order.
pub(super) fn read_all<'a>(documents: &[Pages<'a>]) -> Vec<Outline<'a>> {
    let count = documents.iter().map(|pages| pages.document.content.grids().count()).sum();
    let (mut outlines, mut headers) = (Vec::with_capacity(count), HeaderReader::default());
    for pages in documents {
        for (at, block) in pages.document.content.blocks.iter().enumerate() {
            let Block::Table(grid) = block else { continue };
            let mut outline = Outline::read(grid, pages, at, &mut headers);
            if let Some(before) = outlines.last().filter(|_| outline.caption.follows_table) {
                outline.continue_from(before);
            }
            outlines.push(outline);
        }
    }
    outlines
}

impl<'a> Outline<'a> {
    fn read(grid: &'a Grid, pages: &Pages<'a>, place: usize, headers: &mut HeaderReader) -> Self {
        let (document, caption) = (pages.document, Caption::read(pages, place));
        let (text, labelled) = (ArcStr::from(&grid.cell_text), has_labels(grid));
        let mut lines = Vec::with_capacity(grid.row_count as usize);
        lines.extend(grid.rows().map(|cells| Line::read(grid, &text, cells, labelled)));
        let mut outline = Outline { grid, document, place, text, caption, labelled, lines, blocks: SmallVec::new() };
        outline.find_later_headers();
        outline.join_wrapped_labels();
        outline.stack_headers(headers);
        outline.find_year_cells();
        nesting::nest(&mut outline.lines);
        outline
    }

    /// Carries the headers and caption of a table into its continuation, which follows with no prose between.
    fn continue_from(&mut self, before: &Outline<'a>) {
        let (block, last) = (&self.blocks[0], &before.blocks[before.blocks.len() - 1]);
        let bare = self.caption.lines.is_empty() || self.caption.cues.any(CONTINUED);
        let same_width = block.columns.len() == last.columns.len();
        let headless = block.columns.iter().all(|header| header.label.is_none());
        let repeats =
            same_width && !headless && block.columns.iter().zip(&last.columns).all(|(a, b)| a.label == b.label);
        if headless && same_width && (bare || self.caption.after_page_break && self.caption.dated.when.is_empty()) {
            self.blocks[0] = last.clone();
        } else if !(bare || repeats && self.caption.after_page_break) {
            return;
        }
        let (caption, earlier) = (&mut self.caption, &before.caption);
        caption.scale = caption.scale.or(last.stub.scale).or(earlier.scale);
        caption.currency = caption.currency.or(earlier.currency);
        if caption.dated.when.is_empty() {
            caption.dated = earlier.dated;
        }
        if caption.lines.is_empty() {
            caption.lines.clone_from(&earlier.lines);
        }
    }

    /// The paragraphs above it, nearest first, with `None` for each table among them.
    pub fn paragraphs_above(&self) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
        let content = &self.document.content;
        content.blocks[..self.place].iter().rev().map(|block| match block {
            Block::Paragraph(paragraph) => Some(content.text_of(paragraph.text)),
            Block::Table(_) => None,
            Block::PageBreak(_) | Block::Rule(_) => Some(""),
        })
    }

    /// Whether it stands in the filing's main document or its report to shareholders, and not in, say, a contract.
    pub fn is_in_main_text(&self) -> bool {
        self.document.exhibit().is_none_or(|exhibit| exhibit == Exhibit::ANNUAL_REPORT)
    }

    pub fn text_of(&self, cell: &GridCell) -> Substr {
        self.text.substr(cell.text.range())
    }

    /// The headers over a line, by column.
    pub fn headers(&self, line: &Line) -> &[ColumnHeader] {
        &self.blocks[line.block].columns
    }

    pub fn all_headers(&self) -> impl Iterator<Item = &ColumnHeader> {
        self.blocks.iter().flat_map(|block| &block.columns)
    }

    pub fn has_figures(&self) -> bool {
        self.grid.unreadable.is_none() && self.lines.iter().any(Line::has_figures)
    }

    /// The caption, and then any lines that the table itself opens with across its whole width.
    pub fn title(&self) -> Option<String> {
        let is_title = |line: &&Line| line.kind == LineKind::Header && line.cells.len() == 1 && line.label.is_some();
        let inner =
            self.lines.iter().take(MAX_TITLE_ROWS).take_while(is_title).filter_map(|line| line.label.as_deref());
        let parts: SmallVec<[&str; 16]> =
            self.caption.lines.iter().flat_map(|line| line.split('\n')).chain(inner).collect();
        (!parts.is_empty()).then(|| parts.join(" "))
    }

    /// The currency of a note on scale in its first headers, or else that of its caption.
    pub fn stated_currency(&self) -> Option<Currency> {
        let first = &self.blocks[0];
        let headers = std::iter::once(&first.stub).chain(first.columns.iter().map(|header| &header.phrase));
        headers.filter(|phrase| !phrase.scale.is_empty()).find_map(|phrase| phrase.currency).or(self.caption.currency)
    }

    /// The sections that a line lies in, innermost first.
    pub fn sections(&self, line: &Line) -> impl Iterator<Item = &Line<'a>> {
        std::iter::successors(line.parent.map(|at| &self.lines[at]), |line| line.parent.map(|at| &self.lines[at]))
    }

    /// Marks the headers that recur below the first figures, as "Six months ended" does under the quarter's rows.
    fn find_later_headers(&mut self) {
        let Some(last_data) = self.lines.iter().rposition(|line| holds_amounts(line.values)) else {
            return;
        };
        let mut blocks = if self.grid.unreadable.is_some() { MAX_HEADER_BLOCKS } else { 0 };
        for at in 0..last_data {
            let line @ &Line { values, .. } = &self.lines[at];
            if line.kind != LineKind::Data || holds_amounts(values) || blocks == MAX_HEADER_BLOCKS {
                continue;
            }
            let follows_header = at > 0 && self.lines[at - 1].kind == LineKind::Header;
            let is_dated = |cell: &GridCell| !Phrase::read(self.grid.words_of(cell)).when.is_empty();
            // One or two letters are a mark, such as "NA" or "(a)".
            let is_worded = |cell: &GridCell| {
                cell.figure.is_some() || self.grid.words_of(cell).bytes().filter(u8::is_ascii_alphabetic).count() > 2
            };
            let stands_out =
                |cell: &GridCell| cell.centered || cell.rule_below || values.len() > 1 && cell.figure.is_some();
            let is_header = match line.label {
                None => values.iter().any(is_worded) || values.iter().any(is_dated),
                Some(_) if follows_header || !line.phrase.scale.is_empty() || line.phrase.names_period() => {
                    values.iter().any(is_worded)
                }
                Some(_) => !line.phrase.has(DUE | LIFE) && values.iter().all(|cell| stands_out(cell) && is_dated(cell)),
            };
            if is_header {
                blocks += usize::from(!follows_header);
                self.lines[at].kind = LineKind::Header;
            }
        }
    }

    /// Where each label has a row for each year, the years stand in a column of their own with no header.
    fn find_year_cells(&mut self) {
        for at in 0..self.lines.len() {
            let line = &self.lines[at];
            let [first, rest @ ..] = line.values else { continue };
            let Some(year) = first.figure.filter(|figure| figure.is_year() && first.columns.start == 1) else {
                continue;
            };
            let headers = &self.blocks[line.block].columns;
            if line.kind == LineKind::Data
                && holds_amounts(rest)
                && headers[1].label.is_none()
                && !headers.iter().any(|header| header.phrase.when.has_year())
                && headers.iter().any(|header| header.label.is_some())
            {
                let year_cell = Some(line.cells.len() - rest.len() - 1);
                let above = self.lines[..at].last().filter(|above| above.year_cell.is_some());
                let label = line.label.clone().or_else(|| above?.label.clone());
                let line = &mut self.lines[at];
                line.phrase = label.as_deref().map(Phrase::read).unwrap_or_default();
                line.phrase.when = DatePhrase::of_year(year.digits as i16);
                (line.label, line.year_cell) = (label, year_cell);
            }
        }
    }

    fn join_wrapped_labels(&mut self) {
        let mut wrapped = 0;
        for at in 1..self.lines.len() {
            let [above, line] = &mut self.lines[at - 1..=at] else { continue };
            if above.kind == LineKind::Section && line.kind == LineKind::Data && line.label.is_none() {
                // The figures stand one row below their label.
                (line.label, line.phrase, line.indent) = (above.label.clone(), above.phrase, above.indent);
                continue;
            }
            let (Some(start), Some(end)) = (&above.label, &line.label) else { continue };
            if above.kind == LineKind::Data
                && line.kind == LineKind::Section
                && start.ends_with(',')
                && line.phrase.word_count == 1
                && line.phrase.when.has_year()
            {
                // The year of a dated balance has slipped to the row below its figures.
                let label = [&**start, &**end].join(" ");
                (above.phrase, above.label) = (Phrase::read(&label), Some(label.into()));
                (line.kind, line.label) = (LineKind::Wrapped, None);
                continue;
            }
            let open = above.kind == LineKind::Section && line.kind != LineKind::Header && !start.ends_with(':');
            if open && continues(above, line) && !line.cells[0].after_gap && wrapped < MAX_WRAPPED_ROWS {
                let label = [&**start, &**end].join(" ");
                let mut phrase = Phrase::read(&label);
                if above.phrase.first.any(BALANCE) && above.phrase.when.has_day() && !start.ends_with(',') {
                    phrase.when = above.phrase.when;
                }
                (line.phrase, line.indent) = (phrase, above.indent);
                (line.label, above.kind) = (Some(label.into()), LineKind::Wrapped);
                wrapped += 1;
            } else {
                wrapped = 0;
            }
        }
    }

    fn stack_headers(&mut self, headers: &mut HeaderReader) {
        let mut at = 0;
        while at < self.lines.len() || self.blocks.is_empty() {
            let count = self.lines[at..].iter().take_while(|line| line.kind == LineKind::Header).count();
            if count > 0 || self.blocks.is_empty() {
                let block = HeaderBlock::read(self.grid, &self.lines[at..at + count], self.blocks.last(), headers);
                self.blocks.push(block);
            }
            let end = self.lines.len().min(at + count.max(1));
            self.lines[at..end].iter_mut().for_each(|line| line.block = self.blocks.len() - 1);
            at = end;
        }
    }
}

/// Whether the first column holds labels: at most half of it, below the headers, is figures.
fn has_labels(grid: &Grid) -> bool {
    let (mut firsts, mut figures) = (0, 0);
    for cell in grid.rows().skip(grid.header_rows as usize).map(|row| &row[0]).filter(|cell| cell.columns.start == 0) {
        firsts += 1;
        figures += u32::from(cell.figure.is_some_and(|figure| !figure.is_bare() && !figure.dash));
    }
    2 * figures <= firsts
}

/// Whether the label of `line` is the rest of the label above it.
fn continues(above: &Line, line: &Line) -> bool {
    let (start, end) = (above.label.as_deref().unwrap_or_default(), line.label.as_deref().unwrap_or_default());
    // "Cash provided by (used in)" breaks off too.
    let breaks_off =
        ends_open(start.trim_end_matches(')')) || start.ends_with(';') || end.starts_with(char::is_lowercase);
    let lacks_figures = above.phrase.first.any(BALANCE) && !above.phrase.when.dates().is_empty();
    breaks_off || (lacks_figures && line.kind == LineKind::Data && !line.phrase.has(BALANCE))
}
