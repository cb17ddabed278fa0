//! Finds the changed and restated values of two filings' statements.

use std::cmp::Reverse;

use serde::Serialize;

use super::line_pairs::{pair, placed_lines};
use super::pairs::Change;
use crate::reader::statement::{Line, Statement};
use crate::reader::view::FilingView;
use crate::rows::{ArcStr, Cell, Date, TableKind};

const COMPARED: [TableKind; 3] = [TableKind::Income, TableKind::Balance, TableKind::CashFlow];
/// In days. A quarter of twelve weeks may follow one of seventeen.
const SAME_LENGTH: i64 = 40;

/// One statement in both filings.
#[derive(Clone, Debug, Serialize)]
pub struct StatementChange {
    pub kind: TableKind,
    /// The heading of each filing's own period.
    pub old_column: String,
    pub new_column: String,
    /// False where the periods differ in length, as six and nine months do.
    pub is_comparable: bool,
    pub lines: Vec<LineChange>,
}

/// One line's value in each filing's own period.
#[derive(Clone, Debug, Serialize)]
pub struct LineChange {
    pub change: Change,
    pub label: String,
    pub concept: Option<ArcStr>,
    pub unit: Option<ArcStr>,
    pub old: Option<f64>,
    pub new: Option<f64>,
    pub restated: Vec<Restatement>,
}

/// A period that both filings report, with different values.
#[derive(Clone, Debug, Serialize)]
pub struct Restatement {
    pub period_start: Option<Date>,
    pub period_end: Date,
    pub old: f64,
    pub new: f64,
}

pub fn compare(old: &FilingView, new: &FilingView) -> Vec<StatementChange> {
    let of_kind = |kind| {
        let [old, new] = [old, new].map(|view| Some(view.join(view.pages_of(view.main_statement(kind)?))));
        compare_statements(&old?, &new?)
    };
    COMPARED.into_iter().filter_map(of_kind).collect()
}

fn compare_statements(old: &Statement, new: &Statement) -> Option<StatementChange> {
    let (old_column, new_column) = (own_column(old)?, own_column(new)?);
    let (old_lines, new_lines) = (placed_lines(old), placed_lines(new));
    let pairs = pair(&old_lines, &new_lines);

    // A filer that moves from thousands to millions has rounded its past, not restated it.
    let rounding = if old.scale == new.scale { 0.0 } else { old.scale.unwrap_or(1.0).max(new.scale.unwrap_or(1.0)) };
    let lines = pairs.in_order().into_iter().filter_map(|(old, new)| {
        let (old, new) = (old.map(|at| &old_lines[at]), new.map(|at| &new_lines[at]));
        let label = new.or(old)?.shown_label();
        let (old, new) = (old.map(|placed| placed.line), new.map(|placed| placed.line));
        let value = |line: Option<&Line>, column: usize| line?.cells[column]?.value;
        let (old_value, new_value) = (value(old, old_column), value(new, new_column));
        let change = match (old, new) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ if old_value == new_value => Change::Same,
            _ => Change::Changed,
        };
        let line = new.or(old)?;
        let Cell { concept, unit, .. } = line.figures().next()?.clone();
        let restated = old.zip(new).map(|(old, new)| restated(old, new, rounding)).unwrap_or_default();
        Some(LineChange { change, label, concept, unit, old: old_value, new: new_value, restated })
    });
    Some(StatementChange {
        kind: new.kind,
        old_column: old.columns[old_column].clone(),
        new_column: new.columns[new_column].clone(),
        is_comparable: days(old, old_column)
            .zip(days(new, new_column))
            .is_none_or(|(a, b)| (a - b).abs() <= SAME_LENGTH),
        lines: lines.collect(),
    })
}

fn days(statement: &Statement, column: usize) -> Option<i64> {
    let mut cells = statement.lines.iter().filter_map(|line| line.cells[column]);
    cells.find_map(|cell| Some((cell.period_end? - cell.period_start?).num_days()))
}

/// The column of the latest period; of several that end together, the shortest.
fn own_column(statement: &Statement) -> Option<usize> {
    let period = |column: usize| {
        let cells = statement.lines.iter().filter_map(|line| line.cells[column].filter(|cell| cell.value.is_some()));
        cells.map(|cell| (cell.period_end, cell.period_start)).max()
    };
    (0..statement.columns.len()).max_by_key(|column| (period(*column), Reverse(*column)))
}

fn restated(old: &Line, new: &Line, rounding: f64) -> Vec<Restatement> {
    let restatements = new.figures().filter_map(|cell| {
        let Cell { period_start, period_end, .. } = *cell;
        let before = old.figures().find(|old| (old.period_start, old.period_end) == (period_start, period_end))?;
        let (old, new) = (before.value?, cell.value?);
        let is_per_share = cell.unit.as_deref().is_some_and(|unit| unit.contains('/'));
        // A line shown with the other sign is presented differently, not restated.
        let differs = old != -new && (old - new).abs() > if is_per_share { 0.0 } else { rounding / 2.0 };
        differs.then_some(Restatement { period_start, period_end: period_end?, old, new })
    });
    restatements.collect()
}
