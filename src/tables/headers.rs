//! The headers over each column of a table, stacked into one label and read once.

use std::ops::Range;

use super::outline::{Outline, clipped};
use super::phrase::{Phrase, ScaleNote};
use super::words::*;
use crate::document::Grid;
use crate::document::grid::{GridCell, MAX_HEADER_ROWS};
use crate::rows::Shared;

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
    pub label: Option<Shared>,
    pub phrase: Phrase,
    /// The cues of the headers that stand over this column alone.
    pub own: Cues,
    /// The note on scale in those headers.
    pub own_scale: ScaleNote,
}

impl Head {
    /// Reads a column's headers, top to bottom.
    fn read(grid: &Grid, cells: &[&GridCell]) -> Head {
        let join = |keep: fn(&GridCell) -> bool| {
            let mut text = String::new();
            for cell in cells.iter().filter(|cell| keep(cell)) {
                text.extend([if text.is_empty() { "" } else { " " }, clipped(grid.words_of(cell)).trim_end()]);
            }
            text
        };
        if cells.is_empty() {
            return Head::default();
        }
        let label = join(|_| true);
        let phrase = Phrase::read(&label);
        let is_alone = |cell: &GridCell| cell.columns.len() == 1;
        let alone = (!cells.iter().all(|cell| is_alone(cell))).then(|| Phrase::read(&join(is_alone)));
        let (own, own_scale) = alone.map_or((phrase.cues, phrase.scale), |alone| (alone.cues, alone.scale));
        Head { label: Some(label.into()), phrase, own, own_scale }
    }

    /// Whether it names a difference, and no one period.
    pub fn is_change(&self) -> bool {
        let is_short = self.phrase.word_count <= 4;
        (self.own.any(CHANGE) || (self.phrase.has(CHANGE) && is_short))
            && self.phrase.when.stamp().is_none_or(|stamp| stamp.year == 0)
    }
}

impl Band {
    /// Reads the header lines `rows`.
    pub fn read(outline: &Outline, rows: Range<usize>) -> Band {
        let lines = &outline.lines[rows.start.max(rows.end.saturating_sub(MAX_HEADER_ROWS))..rows.end];
        let width = outline.grid.column_count as usize;
        let mut stacks = vec![Vec::<&GridCell>::new(); if outline.grid.unreadable.is_some() { 0 } else { width }];
        for cell in lines.iter().flat_map(|line| outline.values(line.cells)) {
            let covered = stacks.iter_mut().take(cell.columns.end as usize).skip(cell.columns.start as usize);
            covered.for_each(|stack| stack.push(cell));
        }
        let stub: Vec<&str> = lines.iter().filter_map(|line| line.label.as_deref()).collect();
        let mut band = Band {
            stub: Phrase::read(&stub.join(" ")),
            heads: stacks.iter().map(|stack| Head::read(outline.grid, stack)).collect(),
        };
        band.heads.resize(width, Head::default());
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
            self.stub.when = before.stub.when.clone();
        }
        let (stub_has_year, stub_lasts) = (self.stub.when.has_year(), self.stub.when.length.is_some());
        for (head, earlier) in self.heads.iter_mut().zip(&before.heads) {
            let (phrase, old) = (&mut head.phrase, &earlier.phrase);
            if phrase.when.is_empty() && !(restates_period && (stub_has_year || head.label.is_some())) {
                phrase.when = old.when.clone();
                phrase.cues |= old.cues.only(AS_OF | AT);
            } else if phrase.when.length.is_none()
                && !stub_lasts
                && !phrase.when.is_empty()
                && !phrase.has(AS_OF | AT)
                && phrase.when.stamps.iter().all(|stamp| stamp.month == 0)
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
