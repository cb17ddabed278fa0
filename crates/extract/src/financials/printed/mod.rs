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
mod pages;
mod per_share;
mod schedule;
mod words;

use self::kinds::Statement;
use self::labels::Role;
use self::lines::Line;
use crate::document::Parsed;
use crate::rows::{Confidence, Financial, Problem, TableKind};
use crate::submission::Header;
use crate::tables::Sheets;
use crate::xbrl::Facts;

/// Statements of one kind that are read for metrics.
const MAX_STATEMENTS: usize = 4;

type Reader = fn(&[Line], &mut Vec<Financial>);
const READERS: [(TableKind, Reader); 3] =
    [(TableKind::Income, income::read), (TableKind::Balance, balance::read), (TableKind::CashFlow, cash_flow::read)];

/// A filing's printed statements, the best of each kind first, and its selected data and highlights.
#[derive(Default)]
pub struct Recognised {
    statements: Vec<Source>,
    summaries: Vec<Source>,
}

/// The tables that print one statement or summary.
struct Source {
    kind: TableKind,
    table_ids: Vec<u32>,
    /// Its index among the filing's documents.
    document: usize,
    is_titled: bool,
}

/// Gives each printed statement its `kind`, and reports the checks across statements on their tables.
pub fn recognise(documents: &[Parsed], sheets: &mut Sheets) -> Recognised {
    let found = kinds::find(documents, sheets);
    let checks = checks::run(&found);
    let sources = |statements: Vec<Statement>| statements.into_iter().map(Source::of).collect();
    let recognised = Recognised { statements: sources(found.statements), summaries: sources(found.summaries) };
    for source in &recognised.statements {
        source.table_ids.iter().for_each(|&id| sheets.tables[id as usize].kind = source.kind);
    }
    for check in checks {
        check.table_ids.iter().for_each(|&id| sheets.record_check(id as usize, check.passed, check.reason));
    }
    recognised
}

/// The best reading of a metric and period comes first.
pub fn read(
    header: &Header,
    documents: &[Parsed],
    facts: &Facts,
    sheets: &Sheets,
    recognised: &Recognised,
    problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    let mut readings = Vec::new();
    let is_filers = |source: &&Source| {
        let title = sheets.tables[source.table_ids[0] as usize].title.as_deref();
        owner::is_filers(header, &documents[source.document], title.unwrap_or_default())
    };
    for (kind, reader) in READERS {
        let statements = recognised.statements.iter().filter(|source| source.kind == kind);
        let mut sources: Vec<&Source> = statements.filter(is_filers).take(MAX_STATEMENTS).collect();
        // Selected data stands in where there is no statement.
        if sources.is_empty() {
            sources.extend(recognised.summaries.iter().filter(is_filers).take(MAX_STATEMENTS));
        }
        readings.extend(read_sources(&sources, sheets, reader));
    }
    schedule::fill(facts, &mut readings, problems);
    let has_cover = header.key.form.as_deref().is_none_or(|form| form.starts_with("10") || form.starts_with("20-F"));
    let report = documents.first().filter(|_| has_cover);
    readings.extend(report.and_then(|report| cover::shares_outstanding(&report.content, header.key.filed)));
    readings
}

/// A second statement adds only periods that the first lacks.
fn read_sources(sources: &[&Source], sheets: &Sheets, reader: Reader) -> Vec<Financial> {
    let mut readings: Vec<Financial> = Vec::new();
    for source in sources {
        let cap = if source.is_titled { Confidence::Medium } else { Confidence::Low };
        let mut new = Vec::new();
        reader(&source.own_lines(sheets), &mut new);
        let period = |reading: &Financial| (reading.period_start, reading.period_end);
        new.retain(|reading| !readings.iter().any(|known| period(known) == period(reading)));
        readings
            .extend(new.into_iter().map(|reading| Financial { confidence: reading.confidence.min(cap), ..reading }));
    }
    readings
}

impl Source {
    fn of(statement: Statement) -> Self {
        let is_titled = statement.is_titled();
        Self { kind: statement.kind, table_ids: statement.table_ids, document: statement.document, is_titled }
    }

    /// A table with no title may repeat its rows for one subsidiary after another, under the company's own.
    fn own_lines<'a>(&self, sheets: &'a Sheets) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        self.table_ids.iter().for_each(|&id| lines::read(sheets.get(id as usize), &mut lines));
        let opens = |line: &Line| line.role == Role::Revenue && line.opens_section;
        let second = (0..lines.len()).filter(|&at| opens(&lines[at])).nth(1).filter(|_| !self.is_titled);
        lines.truncate(second.unwrap_or(lines.len()));
        lines
    }
}
