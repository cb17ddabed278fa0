//! Matches the lines of two filings' statements, and finds changed and restated values.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::pairs::{Change, Pairs};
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
    let of_kind =
        |kind| compare_statements(&old.lay_out(old.main_statement(kind)?), &new.lay_out(new.main_statement(kind)?));
    COMPARED.into_iter().filter_map(of_kind).collect()
}

fn compare_statements(old: &Statement, new: &Statement) -> Option<StatementChange> {
    let (old_column, new_column) = (own_column(old)?, own_column(new)?);
    let [old_lines, new_lines] = [old, new]
        .map(|statement| statement.lines.iter().filter(|line| line.figures().next().is_some()).collect::<Vec<_>>());
    let mut pairs = Pairs::new(old_lines.len(), new_lines.len());
    let label = |line: &Line| line.label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let concept = |line: &Line| line.figures().find_map(|cell| Some((cell.concept.clone()?, cell.dimensions.clone())));
    pairs.join_equal(&old_lines, &new_lines, |line| Some((concept(line)?, label(line))));
    pairs.join_equal(&old_lines, &new_lines, |line| concept(line));
    pairs.join_equal(&old_lines, &new_lines, |line| Some(label(line)));

    // A filer that moves from thousands to millions has rounded its past, not restated it.
    let rounding = if old.scale == new.scale { 0.0 } else { old.scale.unwrap_or(1.0).max(new.scale.unwrap_or(1.0)) };
    let (old_labels, new_labels) = (distinct_labels(old), distinct_labels(new));
    let lines = pairs.in_order().into_iter().filter_map(|(old, new)| {
        let label = new.map(|at| &new_labels[at]).or(old.map(|at| &old_labels[at]))?.clone();
        let (old, new) = (old.map(|at| old_lines[at]), new.map(|at| new_lines[at]));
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

/// The labels of the lines that have figures. One that repeats is told apart by the heading above it.
fn distinct_labels(statement: &Statement) -> Vec<String> {
    let mut counts = FxHashMap::<&str, usize>::default();
    statement.lines.iter().for_each(|line| *counts.entry(&line.label).or_default() += 1);
    let (mut labels, mut heading) = (Vec::new(), None);
    for line in &statement.lines {
        match heading.filter(|heading: &&Line| counts[&*line.label] > 1 && heading.depth <= line.depth) {
            _ if line.figures().next().is_none() => heading = Some(line),
            Some(heading) => labels.push(format!("{}: {}", heading.label.trim_end_matches(':'), line.label)),
            None => labels.push(line.label.clone()),
        }
    }
    labels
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
