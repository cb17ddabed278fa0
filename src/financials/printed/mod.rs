//! Statements and metrics from printed tables and EX-27 schedules.
//!
//! [`labels`] and [`captions`] say what rows and tables call themselves, [`kinds`] picks the company's statements,
//! and one module for each statement picks its metrics.

mod balance;
mod captions;
mod cash_flow;
mod checks;
mod cover;
mod income;
mod kinds;
mod labels;
mod lines;
mod owner;
mod per_share;
mod schedule;
mod words;

use self::kinds::{Found, Statement};
use crate::document::Parsed;
use crate::rows::{Confidence, Financial, Problem, TableKind};
use crate::submission::Header;
use crate::tables::Sheet;
use crate::xbrl::Facts;

/// Statements of one kind that are read for metrics.
const MAX_STATEMENTS: usize = 4;

type Reader = fn(&[lines::Line], &mut Vec<Financial>);
const READERS: [(TableKind, Reader); 3] =
    [(TableKind::Income, income::read), (TableKind::Balance, balance::read), (TableKind::CashFlow, cash_flow::read)];

pub fn recognise(documents: &[Parsed], sheets: &mut [Sheet]) {
    let found = kinds::find(documents, sheets);
    let checks = checks::run(&found);
    let kinds: Vec<_> = found.statements.into_iter().map(|statement| (statement.kind, statement.table_ids)).collect();
    for (kind, table_ids) in kinds {
        table_ids.into_iter().for_each(|id| sheets[id as usize].table.kind = kind);
    }
    for check in checks {
        check.table_ids.iter().for_each(|&id| sheets[id as usize].record_check(check.passed, check.reason));
    }
}

/// The best reading of a metric and period comes first.
pub fn read(
    header: &Header,
    documents: &[Parsed],
    facts: &Facts,
    sheets: &[Sheet],
    problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    let mut readings = Vec::new();
    let mut found = kinds::find(documents, sheets);
    let is_filers = |statement: &Statement| {
        let title = sheets[statement.table_ids[0] as usize].table.title.as_deref();
        owner::is_filers(header, statement.document, title.unwrap_or_default())
    };
    found.statements.retain(is_filers);
    found.summaries.retain(is_filers);
    READERS.into_iter().for_each(|(kind, reader)| read_kind(&found, kind, reader, &mut readings));
    schedule::fill(facts, &mut readings, problems);
    let has_cover = header.key.form.as_deref().is_none_or(|form| form.starts_with("10") || form.starts_with("20-F"));
    let report = documents.first().filter(|_| has_cover);
    readings.extend(report.and_then(|report| cover::shares_outstanding(&report.content, header.key.filed)));
    readings
}

/// A second statement adds only periods that the first lacks. Selected data stands in where there is no statement.
fn read_kind(found: &Found, kind: TableKind, reader: Reader, readings: &mut Vec<Financial>) {
    let first = readings.len();
    let mut add = |statement: &Statement| {
        let cap = if statement.is_titled() { Confidence::Medium } else { Confidence::Low };
        let mut new = Vec::new();
        reader(statement.own_lines(), &mut new);
        let same_period =
            |a: &Financial, b: &Financial| (a.period_start, a.period_end) == (b.period_start, b.period_end);
        new.retain(|reading| !readings[first..].iter().any(|known| same_period(known, reading)));
        readings
            .extend(new.into_iter().map(|reading| Financial { confidence: reading.confidence.min(cap), ..reading }));
    };
    let statements = found.statements.iter().filter(|statement| statement.kind == kind);
    statements.take(MAX_STATEMENTS).for_each(&mut add);
    if found.best(kind).is_none() {
        found.summaries.iter().take(MAX_STATEMENTS).for_each(add);
    }
}
