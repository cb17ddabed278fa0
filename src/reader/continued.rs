//! Finds the pages of a printed statement, each of which is a table of its own.

use rustc_hash::FxHashSet;

use super::view::FilingView;
use crate::rows::{Date, Method, Table, TableKind};

/// Between two pages stand at most a footer and the statement's heading again. Notes and prose take more.
const MOST_TOKENS_BETWEEN: u32 = 120;
/// A table with more of the other's labels than this is a second statement: the parent's, or another period's.
const MOST_SHARED_LABELS: f64 = 0.5;
/// A later page that doesn't look like a statement is known by this many first words of its caption.
const CAPTION_WORDS: usize = 6;

impl FilingView {
    /// The table, with those before and after it that print the same statement.
    pub(super) fn pages_of(&self, table: &Table) -> &[Table] {
        let mut statements = self.filing.tables.chunk_by(|a, b| a.kind == table.kind && self.continues(a, b));
        statements.find(|pages| pages.iter().any(|page| page.table_id == table.table_id)).unwrap_or_default()
    }

    fn continues(&self, first: &Table, second: &Table) -> bool {
        let is_uncovered = |table: &Table| table.method != Method::Linkbase && table.covered_by.is_none();
        let is_named_alike = opening(first).is_some_and(|words| Some(words) == opening(second));
        is_uncovered(first)
            && is_uncovered(second)
            && first.document == second.document
            && (second.kind == first.kind || second.kind == TableKind::Other && is_named_alike)
            && second.scale.is_none_or(|scale| first.scale == Some(scale))
            && self.column_dates(first) == self.column_dates(second)
            && !self.repeats(first, second)
            && self.tokens_between(first, second).is_some_and(|tokens| tokens <= MOST_TOKENS_BETWEEN)
    }

    /// The latest date in each column.
    fn column_dates(&self, table: &Table) -> Vec<Option<Date>> {
        let mut dates = Vec::new();
        for cell in self.cells(table) {
            let column = cell.col_index as usize;
            dates.resize(dates.len().max(column + 1), None);
            dates[column] = dates[column].max(cell.period_end);
        }
        dates
    }

    fn repeats(&self, first: &Table, second: &Table) -> bool {
        let labels = |table| -> FxHashSet<&str> {
            let figures = self.cells(table).iter().filter(|cell| cell.value.is_some());
            figures.filter_map(|cell| cell.row_label.as_deref()).collect()
        };
        let (first, second) = (labels(first), labels(second));
        second.intersection(&first).count() as f64 > MOST_SHARED_LABELS * first.len().min(second.len()) as f64
    }

    fn tokens_between(&self, first: &Table, second: &Table) -> Option<u32> {
        let (document, from, to) = (first.document?, first.span?.end, second.span?.start);
        let leaves = self.filing.sections.iter().filter(|node| node.document == document && node.text.is_some());
        Some(leaves.filter(|node| from <= node.span.start && node.span.end <= to).map(|node| node.tokens).sum())
    }
}

fn opening(table: &Table) -> Option<Vec<&str>> {
    Some(table.title.as_ref()?.split_whitespace().take(CAPTION_WORDS).collect())
}
