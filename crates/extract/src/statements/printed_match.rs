//! Finds the printed tables that a projection reproduces, and measures the projection against them.
//!
//! Tagged figures match by fact. Beside a classic instance the page has no tags, so its figures match by their
//! digits, which a misread scale or sign leaves unchanged.

use rustc_hash::{FxHashMap, FxHashSet};

use super::kind::OwnKinds;
use crate::rating::{Coverage, Reading, rate_cell};
use crate::rows::{Cell, Fact, Origin, RowType, TableKind};
use crate::tables::{TableSet, TableView};

/// The share of a printed table's figures that must come from the statements for it to be one of them. A note
/// repeats some, and adds more of its own.
const MIN_TABLE_SHARE: f64 = 0.6;
/// The share of a projection's figures that its printed tables must hold between them. An extract holds fewer.
const MIN_PROJECTION_SHARE: f64 = 0.5;
/// How many table numbers may separate the pages of one statement: a page's header may be a table itself.
const MAX_PAGE_GAP: usize = 2;
/// The share of a further page's figures that must be new, since a table that repeats a statement is not part of it.
const MIN_NEW_SHARE: f64 = 0.4;
/// A figure that more printed tables than this hold says nothing about any of them.
const MAX_TABLES_PER_FIGURE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FigureKey {
    Fact(u32),
    Digits(u64),
}

/// The figures of the printed tables that could be statements.
struct FigureIndex {
    projected: FxHashSet<FigureKey>,
    tables_of: FxHashMap<FigureKey, Vec<usize>>,
    /// How many distinct figures each such table has.
    sizes: FxHashMap<usize, usize>,
    is_tagged: bool,
}

/// Gives each projection its printed place and its coverage, and rates each of its cells by itself.
/// Returns, for each printed table, the projection that covers it: the first, if two share a page.
pub fn compare(projections: &mut TableSet, printed: &TableSet, kinds: &OwnKinds, facts: &[Fact]) -> Vec<Option<u32>> {
    let mut covered_by = vec![None; printed.len()];
    if projections.is_empty() {
        return covered_by;
    }
    let fact = |cell: &Cell| cell.fact_id.map(|id| &facts[id as usize]);
    let is_inline = projections.cells.iter().filter_map(fact).any(|fact| fact.origin == Origin::Inline);
    let index = FigureIndex::new(printed, projections, is_inline);
    // Each page is measured once, however many projections it prints.
    let mut measured = FxHashMap::default();
    for (at, &kind) in kinds.projected.iter().enumerate() {
        let found = index.find(projections.get(at), kind, &kinds.printed);
        let pages = || found.iter().map(|&page| printed.get(page));
        let measure = |&page: &usize| *measured.entry(page).or_insert_with(|| index.measure(printed.get(page)));
        let coverage = found.iter().map(measure).reduce(Coverage::and);
        projections.evidence[at].coverage = coverage;

        let (table, cells) = projections.get_mut(at);
        table.document = pages().next().and_then(|page| page.table.document);
        let in_document = pages().filter(|page| page.table.document == table.document);
        table.span = in_document.filter_map(|page| page.table.span).reduce(|span, page| span.to(page));
        found.iter().for_each(|&page| covered_by[page] = covered_by[page].or(Some(table.table_id)));
        for cell in cells {
            let is_mistyped = coverage.is_some_and(|coverage| coverage.untagged > 0) && index.lacks(&found, cell);
            let is_disputed = is_mistyped || fact(cell).is_some_and(|fact| fact.is_inconsistent);
            cell.table_id = table.table_id;
            rate_cell(cell, if is_disputed { Reading::Disputed } else { Reading::Tagged });
        }
    }
    covered_by
}

/// The significant digits of a number that is not zero.
fn digits(value: f64) -> FigureKey {
    let mut digits = (value.abs() * 1e4).round() as u64;
    while digits > 0 && digits.is_multiple_of(10) {
        digits /= 10;
    }
    FigureKey::Digits(digits)
}

/// A dash or a zero is a blank that the filing itself leaves.
fn amount(cell: &Cell) -> Option<f64> {
    let refers_to_note = || cell.col_label.as_deref().is_some_and(|label| matches!(label, "Note" | "Notes" | "NOTES"));
    let is_figure = cell.fact_id.is_some() || cell.row_type != RowType::Header && !refers_to_note();
    cell.value.filter(|&value| value != 0.0 && cell.col_index > 0 && is_figure)
}

fn printed_figure(cell: &Cell) -> Option<FigureKey> {
    amount(cell).map(|value| cell.fact_id.map_or_else(|| digits(value), FigureKey::Fact))
}

fn projected_figures(projection: TableView) -> impl Iterator<Item = FigureKey> {
    let both = |cell: &Cell| Some([FigureKey::Fact(cell.fact_id?), digits(amount(cell)?)]);
    projection.cells.iter().filter_map(both).flatten()
}

impl FigureIndex {
    /// Where facts are inline, only tagged tables are candidates.
    fn new(printed: &TableSet, projections: &TableSet, is_tagged: bool) -> Self {
        let projected: FxHashSet<FigureKey> = projections.iter().flat_map(projected_figures).collect();
        let mut index = Self { projected, tables_of: FxHashMap::default(), sizes: FxHashMap::default(), is_tagged };
        for (at, view) in printed.iter().enumerate() {
            let figures = || view.cells.iter().filter_map(printed_figure);
            let known =
                || figures().filter(|f| matches!(f, FigureKey::Fact(_)) == is_tagged && index.projected.contains(f));
            let count = known().count();
            if count > 0 && count as f64 >= figures().count() as f64 * MIN_TABLE_SHARE {
                let known: FxHashSet<FigureKey> = known().collect();
                index.sizes.insert(at, known.len());
                known.into_iter().for_each(|figure| index.tables_of.entry(figure).or_default().push(at));
            }
        }
        index
    }

    /// The tables that print a projection, in order: the one that holds most of it, and its further pages.
    fn find(&self, projection: TableView, kind: TableKind, printed_kinds: &[TableKind]) -> Vec<usize> {
        // A parenthetical's figures stand in another statement's labels, so no table is its own.
        if kind == TableKind::Parenthetical {
            return Vec::new();
        }
        let figures: FxHashSet<FigureKey> = projected_figures(projection).collect();
        let mut held: FxHashMap<usize, Vec<FigureKey>> = FxHashMap::default();
        for figure in &figures {
            let tables = self.tables_of.get(figure).filter(|tables| tables.len() <= MAX_TABLES_PER_FIGURE);
            tables.into_iter().flatten().for_each(|&table| held.entry(table).or_default().push(*figure));
        }
        let rank = |&table: &usize| (held[&table].len(), printed_kinds[table] == kind, table);
        let Some(best) = held.keys().copied().max_by_key(rank) else { return Vec::new() };
        let mut seen: FxHashSet<FigureKey> = held[&best].iter().copied().collect();
        let mut found = vec![best];
        for direction in [1, -1] {
            let mut last = best;
            while let Some(next) = (1..=MAX_PAGE_GAP as isize)
                .filter_map(|gap| last.checked_add_signed(gap * direction))
                .find(|table| held.get(table).is_some_and(|figures| self.continues(*table, figures, &seen)))
            {
                seen.extend(&held[&next]);
                found.push(next);
                last = next;
            }
        }
        let total = figures.iter().filter(|figure| matches!(figure, FigureKey::Fact(_)) == self.is_tagged).count();
        found.sort_unstable();
        if seen.len() as f64 >= total as f64 * MIN_PROJECTION_SHARE { found } else { Vec::new() }
    }

    fn continues(&self, table: usize, figures: &[FigureKey], seen: &FxHashSet<FigureKey>) -> bool {
        let new = figures.iter().filter(|figure| !seen.contains(figure)).count();
        new as f64 >= self.sizes[&table] as f64 * MIN_NEW_SHARE
    }

    /// Whether a projected figure is absent from these untagged tables, as one mistyped into the instance is.
    fn lacks(&self, tables: &[usize], cell: &Cell) -> bool {
        let holds =
            |figure| self.tables_of.get(&figure).is_some_and(|of| tables.iter().any(|t| of.binary_search(t).is_ok()));
        !self.is_tagged && amount(cell).is_some_and(|value| !holds(digits(value)))
    }

    /// A printed figure is resolved if some statement shows it, because one page may print two statements.
    fn measure(&self, table: TableView) -> Coverage {
        let mut coverage = Coverage::default();
        coverage.is_by_digits = !self.is_tagged;
        for row in table.rows() {
            let (mut figures, mut missing) = (0, 0);
            for cell in row.iter().filter(|cell| cell.value.is_some() && cell.col_index > 0) {
                let lost = printed_figure(cell).filter(|figure| !self.projected.contains(figure));
                figures += u32::from(cell.row_type != RowType::Header || cell.fact_id.is_some());
                missing += u32::from(lost.is_some());
                coverage.untagged += u32::from(matches!(lost, Some(FigureKey::Digits(_))));
            }
            coverage.add_row(figures, missing);
        }
        coverage
    }
}
