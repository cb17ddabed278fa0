//! Writes a finished reading as rows, with tagged cells linked to their facts.

use rustc_hash::FxHashMap;

use super::Sheet;
use super::confidence::Doubt;
use super::outline::{Line, LineKind};
use super::reading::{Entry, Measure, Reading, Row};
use super::tags::{Matches, Tags};
use super::words::TOTAL;
use crate::document::grid::{Currency, GridCell};
use crate::rows::{Cell, Confidence, Method, RowType, Shared, Short, Table};

/// Each unit's name, made once for a filing.
#[derive(Default)]
pub struct Units(FxHashMap<(Measure, Option<Currency>), Option<Shared>>);

impl Units {
    fn name(&mut self, measure: Measure, currency: Option<Currency>) -> Option<Shared> {
        let make = || {
            let code = currency.map(|currency| String::from_utf8_lossy(&currency.0).into_owned());
            match measure {
                Measure::Money => code.map(Shared::from),
                Measure::PerShare => code.map(|code| format!("{code}/shares").into()),
                Measure::Shares => Some("shares".into()),
                Measure::Percent => Some("pure".into()),
                Measure::Plain => None,
            }
        };
        self.0.entry((measure, currency)).or_insert_with(make).clone()
    }
}

/// `usual` is the currency of the document, for a table that shows none.
pub fn write(reading: &Reading, document: u32, usual: Option<Currency>, tags: &Tags, units: &mut Units) -> Sheet {
    let (outline, grid) = (reading.outline, reading.outline.grid);
    let resolve = |sign: Currency| {
        if sign == Currency::DOLLAR {
            reading.currency.or(usual).filter(|currency| currency.is_dollar()).unwrap_or(Currency::USD)
        } else {
            sign
        }
    };
    let shown = reading.entries.iter().find_map(|entry| entry.figure.currency);
    let mut currencies = vec![shown.map(resolve).or(reading.currency).or(usual); reading.width()];
    let mut tags = tags.within(grid.span);
    let (mut matches, tagged_scale) = (Matches::default(), tags.scale());
    let mut cells = Vec::with_capacity(grid.cells.len());
    for (line, row) in outline.lines.iter().zip(&reading.rows) {
        let mut entries = reading.entries[row.entries.clone()].iter().peekable();
        let row_type = row_type(line, row);
        for printed in line.cells {
            let mut cell = text_cell(reading, line, printed, row_type, document);
            let entry = entries.next_if(|entry| std::ptr::eq(entry.cell, printed));
            if let Some(entry) = entry {
                let currency = &mut currencies[entry.column()];
                *currency = entry.figure.currency.map(resolve).or(*currency);
                fill(&mut cell, entry, units.name(entry.measure, *currency));
            }
            tags.link(&mut cell, printed, &mut matches);
            matches.count(&cell, entry);
            cells.push(cell);
        }
        matches.end_row();
    }
    let mut table = rate(reading, document);
    matches.rate(&mut table, tagged_scale);
    for cell in &mut cells {
        cell.confidence = match (cell.value, cell.fact_id, cell.period_end) {
            (Some(_), None, None) => Confidence::Low,
            (Some(value), None, _) if value != 0.0 => table.confidence.min(Confidence::Medium),
            _ => table.confidence,
        };
    }
    Sheet { table, cells }
}

fn text_cell(reading: &Reading, line: &Line, printed: &GridCell, row_type: RowType, document: u32) -> Cell {
    let outline = reading.outline;
    let is_under_header = line.kind != LineKind::Header;
    Cell {
        table_id: outline.grid.id,
        row_index: printed.row,
        col_index: printed.columns.start + u32::from(!outline.labelled),
        row_label: line.label.clone(),
        row_type,
        depth: line.depth,
        col_label: is_under_header.then(|| outline.head(line, printed.columns.start).label.clone()).flatten(),
        text: outline.grid.text_of(printed).into(),
        is_primary: true,
        document: Some(document),
        span: Some(printed.span),
        ..Cell::default()
    }
}

fn fill(cell: &mut Cell, entry: &Entry, unit: Option<Shared>) {
    cell.value = Some(entry.figure.scaled(entry.exponent.into()));
    cell.period_start = entry.period.and_then(|period| period.start);
    cell.period_end = entry.period.map(|period| period.end);
    cell.unit = unit;
}

/// A sum that feeds a later sum is a subtotal.
fn row_type(line: &Line, row: &Row) -> RowType {
    match line.kind {
        LineKind::Header | LineKind::Section => RowType::Header,
        LineKind::Data if row.is_sum || line.phrase.first.any(TOTAL) => {
            if row.summed_into.is_some() {
                RowType::Subtotal
            } else {
                RowType::Total
            }
        }
        LineKind::Data | LineKind::Wrapped => RowType::Data,
    }
}

fn rate(reading: &Reading, document: u32) -> Table {
    let (grid, doubts) = (reading.outline.grid, reading.doubts);
    let mut table = Table {
        table_id: grid.id,
        document: Some(document),
        method: if grid.typed { Method::Text } else { Method::Html },
        title: title(reading),
        scale: reading.scale.map(|power| 10f64.powi(power.into())),
        confidence: if doubts.allow_medium() { Confidence::Medium } else { Confidence::Low },
        confidence_score: doubts.score(),
        checks_passed: reading.checks_passed,
        checks_failed: reading.checks_failed,
        span: Some(grid.span),
        ..Table::default()
    };
    if let Some(why) = grid.unreadable {
        table.reasons.push(Short::const_new(why.as_str()));
    } else if doubts.has(Doubt::NoFigures) {
        table.reasons.extend(doubts.names().take(1));
    } else {
        table.reasons.extend(doubts.names());
    }
    table
}

/// The caption, and then any lines that the table itself opens with across its whole width.
fn title(reading: &Reading) -> Option<String> {
    const MAX_TITLE_ROWS: usize = 5;
    let outline = reading.outline;
    let is_title = |line: &&Line| line.kind == LineKind::Header && line.cells.len() == 1 && line.label.is_some();
    let inner = outline.lines.iter().take(MAX_TITLE_ROWS).take_while(is_title).filter_map(|line| line.label.as_deref());
    let parts: Vec<&str> = outline.caption.title.as_deref().into_iter().chain(inner).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}
