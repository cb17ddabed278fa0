//! What the figures of a table look like, column by column.

use smallvec::{SmallVec, smallvec};

use crate::english::figure::Suffix;
use crate::tables::draft::Draft;

#[derive(Clone, Copy, Default)]
pub struct ColumnShape {
    has_figures: bool,
    /// Its largest figure, as printed.
    pub largest: f64,
    pub has_currency: bool,
    pub has_separators: bool,
    pub has_fractions: bool,
    pub has_percent: bool,
    pub starts_with_percent: bool,
}

/// How most of a table's amounts are printed.
#[derive(Clone, Copy)]
pub enum Precision {
    Whole,
    Tenths,
    /// With two decimals and no separator, as prices and ratios are.
    Hundredths,
    /// "1,234.56".
    Cents,
}

pub struct Shape {
    pub columns: SmallVec<[ColumnShape; 16]>,
    pub precision: Precision,
    pub has_currency: bool,
}

impl ColumnShape {
    /// Whether nothing in it looks like an amount.
    pub fn is_clean(self) -> bool {
        !self.has_currency && !self.has_separators
    }
}

impl Shape {
    pub fn of(draft: &Draft) -> Self {
        let mut columns: SmallVec<[_; 16]> = smallvec![ColumnShape::default(); draft.width()];
        let (mut by_decimals, mut has_cents) = ([0u32; 3], false);
        for entry in draft.entries.iter().filter(|entry| !entry.figure.dash || entry.figure.currency.is_some()) {
            let (column, figure) = (&mut columns[entry.column()], entry.figure);
            let is_percent = figure.suffix == Some(Suffix::Percent);
            column.starts_with_percent |= !column.has_figures && is_percent;
            column.has_figures = true;
            column.largest = column.largest.max(figure.value().abs());
            column.has_percent |= is_percent;
            column.has_currency |= figure.currency.is_some();
            column.has_fractions |= figure.decimals > 0;
            column.has_separators |= figure.grouped;
            has_cents |= figure.grouped && figure.decimals == 2;
            by_decimals[usize::from(figure.decimals).min(2)] += u32::from(figure.suffix.is_none() && !figure.dash);
        }
        // The sign may be printed in the first period's column only.
        let (all_clean, headers) = (columns.iter().all(|column| column.is_clean()), &draft.outline.blocks[0].columns);
        for at in 1..columns.len() {
            let beside = columns[at - 1].starts_with_percent && all_clean;
            let in_pairs = at >= 2
                && columns[at - 2].starts_with_percent
                && !columns[at - 1].is_clean()
                && headers[at].own == headers[at - 2].own;
            columns[at].starts_with_percent |= columns[at].is_clean() && (beside || in_pairs);
        }
        let precision = match by_decimals {
            [whole, tenths, more] if more > whole + tenths && has_cents => Precision::Cents,
            [whole, tenths, more] if more > whole + tenths => Precision::Hundredths,
            [whole, tenths, _] if whole > 2 * tenths => Precision::Whole,
            _ => Precision::Tenths,
        };
        Shape { has_currency: columns.iter().any(|column| column.has_currency), columns, precision }
    }
}
