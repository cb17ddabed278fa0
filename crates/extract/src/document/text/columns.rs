//! Finds a table's columns from the way its phrases line up.

use std::cmp::Reverse;
use std::ops::Range;

use super::phrases::Phrase;

/// Figures this close are in one column, though they do not overlap.
const SLACK: u32 = 1;
/// How far a figure may stray from its column: one tab stop.
const MAX_STRAY: u32 = 8;

/// The character columns that each column covers, left to right and never overlapping. The labels are not one.
#[derive(Default)]
pub struct Columns(pub Vec<Range<u32>>);

impl Columns {
    /// The fullest rows come first, so that they set the columns and the sparse ones only add to them.
    pub fn of<'a>(rows: impl Iterator<Item = &'a [Phrase]>) -> Self {
        let mut rows: Vec<&[Phrase]> = rows.filter(|row| !row.is_empty()).collect();
        rows.sort_by_key(|row| Reverse(row.len()));
        let mut columns = Columns::default();
        for row in &rows {
            let is_full = row.len() == columns.0.len();
            for (nth, phrase) in row.iter().enumerate() {
                match columns.touched_by(phrase, SLACK) {
                    touched if touched.len() == 1 && (!is_full || touched.start == nth) => {
                        columns.widen(touched.start, phrase)
                    }
                    touched if touched.is_empty() && !is_full => {
                        columns.0.insert(touched.start, phrase.left..phrase.right)
                    }
                    _ => {}
                }
            }
        }
        columns.merge_strays(&rows);
        columns
    }

    /// Close neighbours that no row fills both of are one column, typed raggedly.
    fn merge_strays(&mut self, rows: &[&[Phrase]]) {
        if rows.first().is_none_or(|fullest| fullest.len() >= self.len()) {
            return;
        }
        let mut apart: Vec<bool> = self.0.windows(2).map(|pair| pair[1].start - pair[0].end > MAX_STRAY).collect();
        for pair in rows.iter().flat_map(|row| row.windows(2)) {
            let (left, right) = (self.nearest(&pair[0]), self.nearest(&pair[1]));
            if right == left + 1 {
                apart[left] = true;
            }
        }
        let mut at = apart.len();
        while let Some(stray) = apart[..at].iter().rposition(|apart| !apart) {
            self.0[stray].end = self.0.remove(stray + 1).end;
            // A third could share a row with one of these two.
            at = stray.saturating_sub(1);
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Where the labels end.
    pub fn edge(&self) -> u32 {
        self.0.first().map_or(u32::MAX, |first| first.start)
    }

    /// The columns that the phrase overlaps, or comes within `slack` of.
    pub fn touched_by(&self, phrase: &Phrase, slack: u32) -> Range<usize> {
        let start = self.0.partition_point(|column| column.end + slack <= phrase.left);
        start..self.0.partition_point(|column| column.start < phrase.right + slack).max(start)
    }

    /// The column that the phrase overlaps most, or lies nearest to.
    pub fn nearest(&self, phrase: &Phrase) -> usize {
        let touched = self.touched_by(phrase, 0);
        let near = touched.start.saturating_sub(1)..(touched.end + 1).min(self.len());
        let overlap =
            |at: &usize| i64::from(self.0[*at].end.min(phrase.right)) - i64::from(self.0[*at].start.max(phrase.left));
        near.max_by_key(overlap).unwrap_or(0)
    }

    /// The column of each phrase of a row. A row with a phrase for every column needs no alignment.
    pub fn place<'a>(&'a self, row: &'a [Phrase]) -> impl Iterator<Item = usize> + 'a {
        let mut free = 0;
        row.iter().enumerate().map(move |(nth, phrase)| {
            let touched = self.touched_by(phrase, 0);
            let column = match phrase.is_figure {
                _ if row.len() == self.len() => nth,
                true if row.len() < self.len() => self.nearest(phrase).max(free).min(self.len() - (row.len() - nth)),
                false if !touched.is_empty() => touched.start,
                _ => self.nearest(phrase),
            };
            free = column + 1;
            column
        })
    }

    fn widen(&mut self, at: usize, phrase: &Phrase) {
        let column = &mut self.0[at];
        *column = column.start.min(phrase.left)..column.end.max(phrase.right);
    }
}
