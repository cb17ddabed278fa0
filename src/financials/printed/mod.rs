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
mod per_share;
mod schedule;
mod words;

use self::kinds::{Found, Statement};
use super::Reading;
use crate::document::Parsed;
use crate::rows::{Confidence, Problem, TableKind};
use crate::submission::Header;
use crate::tables::Sheet;
use crate::xbrl::Facts;

/// The beginnings of forms whose statements are the filer's own. A proxy's may be a target's, and an 11-K's a plan's.
const REPORTS: &[&str] = &["10-K", "10K", "10-Q", "10Q", "20-F", "40-F", "ARS", "10-12", "S-1", "F-1", "SB-2"];
/// Forms that carry earnings releases.
const RELEASES: &[&str] = &["8-K", "6-K"];
/// The 8-K Items for results and for an acquisition, by number and by title.
const RESULTS_ITEMS: &[&str] = &["2.02", "12", "Results of Operations"];
const ACQUISITION_ITEMS: &[&str] = &["2.01", "2", "Acquisition or Disposition", "Completion of Acquisition"];
/// How far into an exhibit the filer's name is looked for.
const OPENING_LENGTH: usize = 3000;

/// Statements of one kind that are read for metrics.
const MAX_STATEMENTS: usize = 4;

type Reader = fn(&[lines::Line], &mut Vec<Reading>);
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
) -> Vec<Reading> {
    let mut readings = Vec::new();
    let mut found = kinds::find(documents, sheets);
    found.statements.retain(|statement| is_filers(header, statement.document));
    found.summaries.retain(|summary| is_filers(header, summary.document));
    READERS.into_iter().for_each(|(kind, reader)| read_kind(&found, kind, reader, &mut readings));
    schedule::fill(facts, &mut readings, problems);
    let has_cover = header.key.form.as_deref().is_none_or(|form| form.starts_with("10") || form.starts_with("20-F"));
    let report = documents.first().filter(|_| has_cover);
    readings.extend(report.and_then(|report| cover::shares_outstanding(&report.content, header.key.filed)));
    readings
}

/// A second statement adds only periods that the first lacks. Selected data stands in where there is no statement.
fn read_kind(found: &Found, kind: TableKind, reader: Reader, readings: &mut Vec<Reading>) {
    let first = readings.len();
    let mut add = |statement: &Statement, cap: Confidence| {
        let mut new = Vec::new();
        reader(&statement.lines, &mut new);
        let same_period = |a: &Reading, b: &Reading| (a.period_start, a.period_end) == (b.period_start, b.period_end);
        new.retain(|reading| !readings[first..].iter().any(|known| same_period(known, reading)));
        readings.extend(new.into_iter().map(|reading| Reading { confidence: reading.confidence.min(cap), ..reading }));
    };
    let statements = found.statements.iter().filter(|statement| statement.kind == kind);
    statements.take(MAX_STATEMENTS).for_each(|statement| add(statement, Confidence::Medium));
    if found.best(kind).is_none() {
        found.summaries.iter().take(MAX_STATEMENTS).for_each(|summary| add(summary, Confidence::Low));
    }
}

/// Whether the statements in the document are the filer's own, and not those of a business that it bought or part owns.
fn is_filers(header: &Header, document: &Parsed) -> bool {
    let Some(form) = header.key.form.as_deref() else { return true };
    let is_form = |forms: &[&str]| forms.iter().any(|known| form.starts_with(known));
    let has_item = |items: &[&str]| {
        header
            .items
            .iter()
            .any(|item| items.iter().any(|known| item == known || known.len() > 4 && item.starts_with(known)))
    };
    let names_filer = || {
        let name = header.company.as_deref().unwrap_or_default().to_ascii_lowercase();
        let word = name.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| word.len() > 1 && *word != "the");
        let text = &document.content.text;
        word.is_none_or(|word| captions::has_any(&text[..text.floor_char_boundary(OPENING_LENGTH)], &[word]))
    };
    match is_form(REPORTS) {
        true => !document.r#type.starts_with("EX-") || document.r#type.starts_with("EX-13") || names_filer(),
        false => {
            is_form(RELEASES)
                && (has_item(RESULTS_ITEMS)
                    || !has_item(ACQUISITION_ITEMS) && !form.starts_with("8-K/A") && names_filer())
        }
    }
}
