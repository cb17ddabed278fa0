//! Links tagged cells to their facts, and rates a table by how much of it is tagged.

use super::reading::Entry;
use crate::document::grid::GridCell;
use crate::rows::{CompactString, Confidence, Fact, Table};
use crate::span::Span;
use crate::xbrl::{Facts, Printed};

/// The share of rows and of cells that must resolve to facts for `high`.
const HIGH_RATE: f64 = 0.95;

/// The inline numbers of one document, or of part of it.
#[derive(Clone, Copy)]
pub struct Tags<'a> {
    printed: &'a [Printed],
    facts: &'a [Fact],
}

impl<'a> Tags<'a> {
    pub fn of(facts: &'a Facts, document: u32) -> Self {
        let start = facts.printed.partition_point(|printed| printed.document < document);
        let end = facts.printed.partition_point(|printed| printed.document <= document);
        Tags { printed: &facts.printed[start..end], facts: &facts.facts }
    }

    pub fn within(&self, span: Span) -> Self {
        let start = self.printed.partition_point(|printed| printed.offset < span.start);
        let end = self.printed.partition_point(|printed| printed.offset < span.end);
        Tags { printed: &self.printed[start..end], ..*self }
    }

    /// The power of ten that most scaled numbers have. Amounts per share are unscaled in any table, and have no say.
    pub fn scale(&self) -> Option<i8> {
        let mut counts = [0u32; 13];
        for tag in self.printed.iter().filter(|tag| (1..13).contains(&tag.scale)) {
            counts[tag.scale as usize] += 1;
        }
        (1..13).filter(|power| counts[*power as usize] > 0).max_by_key(|power| counts[*power as usize])
    }

    /// The fact that a cell shows, with the cell's value. Cells must come in order. A label, or a range such as
    /// "2% to 4%", holds numbers without being one, and stays text.
    pub fn link(&mut self, printed: &GridCell, is_label: bool) -> Option<(&'a Fact, Option<f64>)> {
        let count = self.printed.iter().take_while(|tag| tag.offset < printed.span.end).count();
        let (passed, rest) = self.printed.split_at(count);
        self.printed = rest;
        let inside = &passed[passed.iter().position(|tag| tag.offset >= printed.span.start)?..];
        let is_one_number = printed.figure.is_some() || (inside.len() == 1 && !is_label);
        let tag = inside.first().filter(|_| is_one_number)?;
        // The page decides the sign: parentheses may stand around a positive fact, or be missing from a negative one.
        let negative = printed.figure.is_some_and(|figure| figure.negative);
        let value = tag.value.map(|value| if negative && value != 0.0 { -value.abs() } else { value.abs() });
        Some((&self.facts[tag.fact_id as usize], value))
    }
}

#[derive(Default)]
pub struct Matches {
    tagged: u32,
    /// Figures with no fact. A dash is a blank of the filing's own, and needs none.
    untagged: u32,
    cells: u32,
    rows: u32,
    complete_rows: u32,
    /// The counts of cells and of untagged cells when the last row ended.
    at_row_start: (u32, u32),
}

impl Matches {
    pub fn count(&mut self, is_tagged: bool, entry: Option<&Entry>) {
        self.tagged += u32::from(is_tagged);
        self.cells += u32::from(is_tagged || entry.is_some());
        self.untagged += u32::from(!is_tagged && entry.is_some_and(|entry| !entry.figure.dash));
    }

    pub fn end_row(&mut self) {
        if self.cells > self.at_row_start.0 {
            self.rows += 1;
            self.complete_rows += u32::from(self.untagged == self.at_row_start.1);
        }
        self.at_row_start = (self.cells, self.untagged);
    }

    /// Raises a rating from layout by what the tags prove.
    pub fn rate(&self, table: &mut Table, scale: Option<i8>) {
        if self.tagged == 0 {
            if table.confidence == Confidence::Medium || table.reasons.is_empty() {
                table.reasons.push(CompactString::const_new("untagged"));
            }
            return;
        }
        let rows = f64::from(self.complete_rows) / f64::from(self.rows);
        let cells = f64::from(self.cells - self.untagged) / f64::from(self.cells);
        (table.row_match_rate, table.cell_resolved_rate) = (Some(rows), Some(cells));
        table.untagged_cell_count = Some(self.untagged);
        table.confidence_score = cells + (1.0 - cells) * table.confidence_score;
        table.scale = Some(10f64.powi(scale.unwrap_or(0).into()));
        if rows < HIGH_RATE || cells < HIGH_RATE {
            table.reasons.push(CompactString::const_new("partly_tagged"));
        } else if table.checks_failed == 0 {
            table.confidence = Confidence::High;
            table.reasons.clear();
        } else {
            table.reasons.retain(|reason| reason == "sum_fails");
        }
    }
}
