//! The headers over each column of a table, stacked into one label and read once.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::outline::{Outline, clipped};
use super::phrase::{Phrase, ScaleNote};
use super::words::*;
use crate::document::grid::{GridCell, MAX_HEADER_ROWS};
use crate::rows::ArcStr;

/// The headers in force for a stretch of rows. A table that repeats its headers for another period has several.
#[derive(Clone, Default)]
pub struct Band {
    /// What the header rows say in the column of labels.
    pub stub: Phrase,
    /// By grid column.
    pub heads: Vec<Head>,
}

#[derive(Clone, Default)]
pub struct Head {
    pub label: Option<ArcStr>,
    pub phrase: Phrase,
    /// The cues of the headers that stand over this column alone.
    pub own: Cues,
    /// The note on scale in those headers.
    pub own_scale: ScaleNote,
}

/// Reads stacks of headers. A filing repeats them from table to table, so each text is read once.
#[derive(Default)]
pub struct HeadReader {
    known: FxHashMap<ArcStr, Phrase>,
    text: String,
}

impl HeadReader {
    /// Reads a column's headers, top to bottom, each with its words.
    fn head<'a>(&mut self, cells: impl Iterator<Item = &'a (&'a GridCell, &'a str)> + Clone) -> Head {
        if cells.clone().next().is_none() {
            return Head::default();
        }
        let (label, phrase) = self.read(cells.clone().map(|(_, words)| *words));
        let is_alone = |(cell, _): &&(&GridCell, &str)| cell.columns.len() == 1;
        let own = match cells.clone().all(|cell| is_alone(&cell)) {
            true => phrase,
            false => self.read(cells.filter(is_alone).map(|(_, words)| *words)).1,
        };
        Head { label: Some(label), phrase, own: own.cues, own_scale: own.scale }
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

impl Head {
    /// Whether it names a difference, and no one period.
    pub fn is_change(&self) -> bool {
        let is_short = self.phrase.word_count <= 4;
        (self.own.any(CHANGE) || (self.phrase.has(CHANGE) && is_short))
            && self.phrase.when.stamp.is_none_or(|stamp| stamp.year == 0)
    }
}

impl Band {
    /// Reads the header lines `rows`.
    pub fn read(outline: &Outline, rows: Range<usize>, reader: &mut HeadReader) -> Band {
        let lines = &outline.lines[rows.start.max(rows.end.saturating_sub(MAX_HEADER_ROWS))..rows.end];
        let grid = outline.grid;
        let headers = lines.iter().flat_map(|line| outline.values(line.cells)).filter(|_| grid.unreadable.is_none());
        let headers: SmallVec<[_; 32]> = headers.map(|cell| (cell, clipped(grid.words_of(cell)))).collect();
        let head = |column: u32| reader.head(headers.iter().filter(|(cell, _)| cell.columns.contains(&column)));
        let heads = (0..grid.column_count).map(head).collect();
        let mut band = Band { heads, stub: reader.read(lines.iter().filter_map(|line| line.label.as_deref())).1 };
        if let Some(before) = outline.bands.last() {
            band.inherit(before);
        }
        band
    }

    /// Later headers often restate only the period, or only the scale.
    fn inherit(&mut self, before: &Band) {
        self.stub.scale = self.stub.scale.or(before.stub.scale);
        let restates_period = !self.stub.when.is_empty() || self.heads.iter().any(|head| !head.phrase.when.is_empty());
        let only_years = self.heads.iter().all(|head| head.phrase.when.length.is_none() && !head.phrase.when.has_day());
        if !restates_period || (self.stub.when.is_empty() && only_years && !before.stub.when.has_year()) {
            self.stub.when = before.stub.when;
        }
        let (stub_has_year, stub_lasts) = (self.stub.when.has_year(), self.stub.when.length.is_some());
        for (head, earlier) in self.heads.iter_mut().zip(&before.heads) {
            let (phrase, old) = (&mut head.phrase, &earlier.phrase);
            if phrase.when.is_empty() && !(restates_period && (stub_has_year || head.label.is_some())) {
                phrase.when = old.when;
                phrase.cues |= old.cues.only(AS_OF | AT);
            } else if phrase.when.length.is_none()
                && !stub_lasts
                && !phrase.when.is_empty()
                && !phrase.has(AS_OF | AT)
                && phrase.when.stamps().iter().all(|stamp| stamp.month == 0)
            {
                phrase.when.length = old.when.length;
            }
            if head.own == Cues::default() {
                head.own = earlier.own;
                phrase.cues |= earlier.own;
            }
            phrase.scale = phrase.scale.or(old.scale);
            head.label = head.label.take().or_else(|| earlier.label.clone());
        }
    }
}
