//! Finds the printed tables that a projection reproduces, and measures the projection against them.
//!
//! Tagged figures match by fact. Beside a classic instance the page has no tags, so its figures match by their
//! digits, which a misread scale or sign leaves unchanged.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rows::{Cell, RowType, TableKind};
use crate::tables::{Sheet, Sheets};

/// The share of a printed table's figures that must come from the statements for it to be one of them.
const MIN_TABLE_SHARE: f64 = 0.6;
/// The share of a projection's figures that its printed tables must hold between them.
const MIN_PROJECTION_SHARE: f64 = 0.5;
/// How many table numbers may separate the pages of one statement.
const MAX_PAGE_GAP: usize = 2;
/// The share of a further page's figures that must be new, since a table that repeats a statement is not part of it.
const MIN_NEW_SHARE: f64 = 0.4;
/// A figure that more printed tables than this hold says nothing about any of them.
const MAX_TABLES_PER_FIGURE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Figure {
    Fact(u32),
    Digits(u64),
}

/// The figures of the printed tables that could be statements.
pub struct Pages {
    projected: FxHashSet<Figure>,
    tables_of: FxHashMap<Figure, Vec<usize>>,
    /// How many distinct figures each such table has.
    sizes: FxHashMap<usize, usize>,
    is_tagged: bool,
}

/// How well a projection agrees with the page.
pub struct Agreement {
    /// `None` for a page with no tags, because digits match one by one and say nothing of rows.
    pub row_match_rate: Option<f64>,
    pub cell_resolved_rate: f64,
    pub untagged_cell_count: u32,
}

/// The significant digits of a number that is not zero.
fn digits(value: f64) -> Figure {
    let mut digits = (value.abs() * 1e4).round() as u64;
    while digits > 0 && digits.is_multiple_of(10) {
        digits /= 10;
    }
    Figure::Digits(digits)
}

/// A dash or a zero is a blank that the filing itself leaves.
fn amount(cell: &Cell) -> Option<f64> {
    let refers_to_note = || cell.col_label.as_deref().is_some_and(|label| matches!(label, "Note" | "Notes" | "NOTES"));
    let is_figure = cell.fact_id.is_some() || cell.row_type != RowType::Header && !refers_to_note();
    cell.value.filter(|&value| value != 0.0 && cell.col_index > 0 && is_figure)
}

fn printed_figure(cell: &Cell) -> Option<Figure> {
    amount(cell).map(|value| cell.fact_id.map_or_else(|| digits(value), Figure::Fact))
}

fn projected_figures(projection: Sheet) -> impl Iterator<Item = Figure> {
    let both = |cell: &Cell| Some([Figure::Fact(cell.fact_id?), digits(amount(cell)?)]);
    projection.cells.iter().filter_map(both).flatten()
}

impl Pages {
    /// Where facts are inline, only tagged tables are candidates.
    pub fn new(printed: &Sheets, projections: &Sheets, is_tagged: bool) -> Self {
        let projected: FxHashSet<Figure> = projections.iter().flat_map(projected_figures).collect();
        let mut pages = Self { projected, tables_of: FxHashMap::default(), sizes: FxHashMap::default(), is_tagged };
        for (at, sheet) in printed.iter().enumerate() {
            let figures = || sheet.cells.iter().filter_map(printed_figure);
            let known =
                || figures().filter(|f| matches!(f, Figure::Fact(_)) == is_tagged && pages.projected.contains(f));
            let count = known().count();
            if count > 0 && count as f64 >= figures().count() as f64 * MIN_TABLE_SHARE {
                let known: FxHashSet<Figure> = known().collect();
                pages.sizes.insert(at, known.len());
                known.into_iter().for_each(|figure| pages.tables_of.entry(figure).or_default().push(at));
            }
        }
        pages
    }

    /// The tables that print a projection, in order: the one that holds most of it, and its further pages.
    pub fn find(&self, projection: Sheet, printed: &Sheets) -> Vec<usize> {
        // A parenthetical's figures stand in another statement's labels, so no table is its own.
        if projection.table.kind == TableKind::Parenthetical {
            return Vec::new();
        }
        let figures: FxHashSet<Figure> = projected_figures(projection).collect();
        let mut held: FxHashMap<usize, Vec<Figure>> = FxHashMap::default();
        for figure in &figures {
            let tables = self.tables_of.get(figure).filter(|tables| tables.len() <= MAX_TABLES_PER_FIGURE);
            tables.into_iter().flatten().for_each(|&table| held.entry(table).or_default().push(*figure));
        }
        let rank = |&table: &usize| (held[&table].len(), printed.tables[table].kind == projection.table.kind, table);
        let Some(best) = held.keys().copied().max_by_key(rank) else { return Vec::new() };
        let mut seen: FxHashSet<Figure> = held[&best].iter().copied().collect();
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
        let total = figures.iter().filter(|figure| matches!(figure, Figure::Fact(_)) == self.is_tagged).count();
        found.sort_unstable();
        if seen.len() as f64 >= total as f64 * MIN_PROJECTION_SHARE { found } else { Vec::new() }
    }

    fn continues(&self, table: usize, figures: &[Figure], seen: &FxHashSet<Figure>) -> bool {
        let new = figures.iter().filter(|figure| !seen.contains(figure)).count();
        new as f64 >= self.sizes[&table] as f64 * MIN_NEW_SHARE
    }

    /// Whether a projected figure is absent from these untagged tables, as one mistyped into the instance is.
    pub fn lacks(&self, tables: &[usize], cell: &Cell) -> bool {
        let holds =
            |figure| self.tables_of.get(&figure).is_some_and(|of| tables.iter().any(|t| of.binary_search(t).is_ok()));
        !self.is_tagged && amount(cell).is_some_and(|value| !holds(digits(value)))
    }

    /// A printed figure is resolved if some statement shows it, because one page may print two statements.
    pub fn measure<'s>(&self, tables: impl Iterator<Item = Sheet<'s>>) -> Agreement {
        let (mut rows, mut whole_rows, mut cells, mut resolved, mut untagged) = (0, 0, 0, 0, 0);
        for row in tables.flat_map(Sheet::rows) {
            let (mut figures, mut missing) = (0, 0);
            for cell in row.iter().filter(|cell| cell.value.is_some() && cell.col_index > 0) {
                let lost = printed_figure(cell).filter(|figure| !self.projected.contains(figure));
                figures += u32::from(cell.row_type != RowType::Header || cell.fact_id.is_some());
                missing += u32::from(lost.is_some());
                untagged += u32::from(matches!(lost, Some(Figure::Digits(_))));
            }
            (cells, resolved) = (cells + figures, resolved + figures - missing);
            (rows, whole_rows) = (rows + u32::from(figures > 0), whole_rows + u32::from(figures > 0 && missing == 0));
        }
        Agreement {
            row_match_rate: self.is_tagged.then(|| f64::from(whole_rows) / f64::from(rows)),
            cell_resolved_rate: f64::from(resolved) / f64::from(cells),
            untagged_cell_count: untagged,
        }
    }
}
