//! The values that a printed line gives to a metric.

use crate::english::phrases;
use crate::period::Period;
use crate::rows::{Cell, Financial, FinancialMethod, Metric};
use crate::statements::printed::fits;
use crate::statements::printed::labels::Role;
use crate::statements::printed::lines::{Line, period_of};

/// One reading for each date.
pub fn instants(line: &Line, metric: Metric) -> Vec<Financial> {
    readings(line, metric, |cell| cell.period_end.map(Period::instant))
}

/// One reading for each period. Where a cell's own is incomplete, its column's in the `statement` is taken.
pub fn flows(line: &Line, metric: Metric, statement: &[Line]) -> Vec<Financial> {
    readings(line, metric, |cell| {
        let is_alike = |other: &&Cell| {
            other.col_index == cell.col_index && cell.period_end.is_none_or(|end| other.period_end == Some(end))
        };
        let column = statement.iter().flat_map(|other| other.cells).filter(is_alike);
        [cell].into_iter().chain(column).find(|cell| cell.period_start.is_some()).and_then(period_of)
    })
}

fn readings(line: &Line, metric: Metric, period_of: impl Fn(&Cell) -> Option<Period>) -> Vec<Financial> {
    let mut readings: Vec<Financial> = Vec::new();
    for cell in line.amounts() {
        let (Some(Period { start: period_start, end: period_end }), Some(value)) = (period_of(cell), cell.value) else {
            continue;
        };
        if !readings.iter().any(|seen| (seen.period_start, seen.period_end) == (period_start, period_end)) {
            readings.push(Financial {
                metric,
                period_start,
                period_end,
                value,
                unit: cell.unit.clone(),
                method: FinancialMethod::Layout,
                label: cell.row_label.clone(),
                table_id: Some(cell.table_id),
                confidence: cell.confidence,
                ..Financial::default()
            });
        }
    }
    readings
}

/// A row labelled only as a loss is sometimes printed without parentheses.
pub fn loss_sign(line: &Line) -> f64 {
    let subject = if fits!(line.words, INCOME | LOSS | INCREASE) { line.words } else { line.words | line.heading };
    let label = line.label();
    // In "loss before income taxes", income is the tax's.
    let is_loss = fits!(subject, LOSS; not INCOME)
        || line.role == Role::PretaxIncome && phrases!("loss before").occur_in(label) && !label.contains(['(', '/']);
    if is_loss && line.cells.iter().all(|cell| cell.value.is_none_or(|value| value >= 0.0)) { -1.0 } else { 1.0 }
}
