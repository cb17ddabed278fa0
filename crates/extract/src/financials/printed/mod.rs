//! Metrics from printed statements. One module for each kind of statement picks its lines.

mod balance;
mod cash_flow;
mod income;
mod per_share;
mod values;

use std::borrow::Cow;

use crate::context::Context;
use crate::rows::{Confidence, Financial, TableKind};
use crate::statements::printed::labels::Role;
use crate::statements::printed::lines::{self, Line};
use crate::statements::printed::{Found, Statement};
use crate::tables::TableSet;

/// A report prints a statement once for each length of period at most: a quarter, a half, nine months and a year.
const MAX_STATEMENTS: usize = 4;

type Reader = fn(&[Line], &mut Vec<Financial>);
const READERS: [(TableKind, Reader); 3] =
    [(TableKind::Income, income::read), (TableKind::Balance, balance::read), (TableKind::CashFlow, cash_flow::read)];

/// The best reading of a metric and period comes first.
pub fn read(context: &Context, found: &Found, tables: &TableSet) -> Vec<Financial> {
    let of_kind = |(kind, reader): (TableKind, Reader)| {
        let statements = found.statements.iter().filter(|statement| statement.kind == kind && statement.is_filers);
        let mut sources: Vec<&Statement> = statements.take(MAX_STATEMENTS).collect();
        // Selected data stands in where there is no statement.
        if sources.is_empty() {
            sources.extend(found.summaries.iter().filter(|summary| summary.is_filers).take(MAX_STATEMENTS));
        }
        read_sources(&sources, context, tables, reader)
    };
    READERS.into_iter().flat_map(of_kind).collect()
}

/// A second statement adds only periods that the first lacks.
fn read_sources(sources: &[&Statement], context: &Context, tables: &TableSet, reader: Reader) -> Vec<Financial> {
    let mut readings: Vec<Financial> = Vec::new();
    for source in sources {
        let id = source.table_ids[0] as usize;
        // Most summaries are never needed, so their lines are read only now.
        let lines = match &source.lines[..] {
            [] => Cow::Owned(lines::read(tables.get(id), &context.outlines()[id])),
            lines => Cow::Borrowed(lines),
        };
        let mut new = Vec::new();
        reader(if source.is_titled() { &lines } else { before_subsidiaries(&lines) }, &mut new);
        let period = |reading: &Financial| (reading.period_start, reading.period_end);
        new.retain(|reading| !readings.iter().any(|known| period(known) == period(reading)));
        let cap = if source.is_titled() { Confidence::Medium } else { Confidence::Low };
        new.iter_mut().for_each(|reading| reading.confidence = reading.confidence.min(cap));
        readings.append(&mut new);
    }
    readings
}

/// A table with no title may repeat its rows for one subsidiary after another, under the company's own.
fn before_subsidiaries<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let mut openings = (0..lines.len()).filter(|&at| lines[at].role == Role::Revenue && lines[at].opens_section);
    &lines[..openings.nth(1).unwrap_or(lines.len())]
}
