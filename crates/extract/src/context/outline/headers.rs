//! The headers over each column of a table, stacked into one label and read once.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::line::{Line, clipped};
use crate::document::Grid;
use crate::document::grid::{GridCell, MAX_HEADER_ROWS};
use crate::english::phrase::cues::*;
use crate::english::phrase::{Phrase, ScaleNote};
use crate::english::phrases;
use crate::rows::ArcStr;

/// "Change" over several columns counts only in a stack as short as "Increase (decrease)" over "Amount".
const MAX_CHANGE_WORDS: u16 = 4;

/// The headers in force for a stretch of rows. A table that repeats its headers for another period has several.
#[derive(Clone, Default)]
pub struct HeaderBlock {
    /// What the header rows say in the column of labels.
    pub stub: Phrase,
    /// By grid column.
    pub columns: Vec<ColumnHeader>,
}

#[derive(Clone, Default)]
pub struct ColumnHeader {
    pub label: Option<ArcStr>,
    pub phrase: Phrase,
    /// The cues of the headers that stand over this column alone.
    pub own: Cues,
    /// The note on scale in those headers.
    pub own_scale: ScaleNote,
}

struct HeaderCell<'a> {
    row: u32,
    columns: Range<u32>,
    words: &'a str,
}

/// "For the Three" covers the same columns as the "Months Ended" below it, though it is typed over fewer.
fn widen_counts(headers: &mut [HeaderCell]) {
    for at in 0..headers.len() {
        let (above, [cell, ..]) = headers.split_at_mut(at) else { continue };
        if cell.columns.len() > 1 && phrases!("months, weeks").open(cell.words) {
            let is_within = |count: &&mut HeaderCell| {
                count.row + 1 == cell.row
                    && cell.columns.start <= count.columns.start
                    && count.columns.end <= cell.columns.end
            };
            let mut counts = above.iter_mut().filter(is_within);
            if let (Some(count), None) = (counts.next(), counts.next()) {
                count.columns = cell.columns.clone();
            }
        }
    }
}

/// Reads stacks of headers. A filing repeats them from table to table, so each text is read once.
#[derive(Default)]
pub(super) struct HeaderReader {
    known: FxHashMap<ArcStr, Phrase>,
    text: String,
}

impl HeaderReader {
    /// Reads a column's headers, top to bottom, each with its words.
    fn header<'a>(&mut self, cells: impl Iterator<Item = &'a HeaderCell<'a>> + Clone) -> ColumnHeader {
        if cells.clone().next().is_none() {
            return ColumnHeader::default();
        }
        let (label, mut phrase) = self.read(cells.clone().map(|cell| cell.words));
        let is_alone = |cell: &&HeaderCell| cell.columns.len() == 1;
        let own = match cells.clone().all(|cell| is_alone(&cell)) {
            true => phrase,
            false => self.read(cells.filter(is_alone).map(|cell| cell.words)).1,
        };
        // Under "Year ended June 30, 2023", the column "Balance at July 1, 2022" has its own date.
        if phrase.when.date.is_none() && own.has(BALANCE) && own.when.date.is_some_and(|date| date.date().is_some()) {
            phrase.when = own.when;
        }
        ColumnHeader { label: Some(label), phrase, own: own.cues, own_scale: own.scale }
    }

    fn read<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> (ArcStr, Phrase) {
        self.text.clear();
        for line in lines {
            if !self.text.is_empty() {
                self.text.push(' ');
            }
            self.text.push_str(line);
        }
        if let Some((label, phrase)) = self.known.get_key_value(self.text.as_str()) {
            return (label.clone(), *phrase);
        }
        let (label, phrase) = (ArcStr::from(&self.text), Phrase::read(&self.text));
        self.known.insert(label.clone(), phrase);
        (label, phrase)
    }
}

impl ColumnHeader {
    /// Whether it names a difference, and no one period.
    pub fn is_change(&self) -> bool {
        let is_short = self.phrase.word_count <= MAX_CHANGE_WORDS;
        (self.own.any(CHANGE) || (self.phrase.has(CHANGE) && is_short))
            && self.phrase.when.date.is_none_or(|date| date.year == 0)
    }
}

impl HeaderBlock {
    /// Reads a run of header lines. `before` is the block above them in the same table.
    pub(super) fn read(grid: &Grid, lines: &[Line], before: Option<&Self>, reader: &mut HeaderReader) -> Self {
        let lines = &lines[lines.len().saturating_sub(MAX_HEADER_ROWS)..];
        let headers = lines.iter().flat_map(|line| line.values).filter(|_| grid.unreadable.is_none());
        let read = |cell: &GridCell| HeaderCell {
            row: cell.row,
            columns: cell.columns.clone(),
            words: clipped(grid.words_of(cell)),
        };
        let mut headers: SmallVec<[_; 32]> = headers.map(read).collect();
        widen_counts(&mut headers);
        let header = |column: u32| reader.header(headers.iter().filter(|cell| cell.columns.contains(&column)));
        let columns = (0..grid.column_count).map(header).collect();
        let mut block =
            HeaderBlock { columns, stub: reader.read(lines.iter().filter_map(|line| line.label.as_deref())).1 };
        if let Some(before) = before {
            block.inherit(before);
        }
        block
    }

    /// Later headers often restate only the period, or only the scale.
    fn inherit(&mut self, before: &HeaderBlock) {
        self.stub.scale = self.stub.scale.or(before.stub.scale);
        let restates_period =
            !self.stub.when.is_empty() || self.columns.iter().any(|header| !header.phrase.when.is_empty());
        let only_years =
            self.columns.iter().all(|header| header.phrase.when.length.is_none() && !header.phrase.when.has_day());
        if !restates_period || (self.stub.when.is_empty() && only_years && !before.stub.when.has_year()) {
            self.stub.when = before.stub.when;
        }
        let (stub_has_year, stub_lasts) = (self.stub.when.has_year(), self.stub.when.length.is_some());
        for (header, earlier) in self.columns.iter_mut().zip(&before.columns) {
            let (phrase, old) = (&mut header.phrase, &earlier.phrase);
            if phrase.when.dates().is_empty() && phrase.when.length.is_some() && !self.stub.when.has_year() {
                // "Six months ended" alone keeps the dates of the "Three months ended" above.
                phrase.when = old.when.lasting_as(phrase.when);
            } else if phrase.when.is_empty() && !(restates_period && (stub_has_year || header.label.is_some())) {
                phrase.when = old.when;
                phrase.cues |= old.cues & (AS_OF | AT);
            } else if phrase.when.length.is_none()
                && !stub_lasts
                && !phrase.when.is_empty()
                && !phrase.has(AS_OF | AT)
                && phrase.when.dates().iter().all(|date| date.month == 0)
            {
                phrase.when.length = old.when.length;
            }
            if header.own == Cues::default() {
                header.own = earlier.own;
                phrase.cues |= earlier.own;
            }
            phrase.scale = phrase.scale.or(old.scale);
            header.label = header.label.take().or_else(|| earlier.label.clone());
        }
    }
}
