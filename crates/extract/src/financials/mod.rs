//! Headline metrics from the face of the statements.

mod cover_shares;
mod ex27;
mod fiscal;
mod printed;
mod xbrl;

use crate::document::Parsed;
use crate::rows::{Financial, Problem};
use crate::statements::Statements;
use crate::statements::printed::Found;
use crate::submission::Header;
use crate::tables::TableSet;
use crate::xbrl::Facts;
use fiscal::Calendar;

/// One row per metric and period, by metric and then newest first. Of several readings, the first is kept.
/// A row's `confidence` is the best that it could have, whatever that of its table turns out to be.
pub fn read<'a>(
    header: &Header,
    documents: &[Parsed],
    facts: &Facts,
    tables: &'a TableSet,
    statements: &Statements,
    found: &Found<'a>,
    problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    let mut readings = xbrl::read(facts, tables, statements);
    if readings.is_empty() {
        readings = printed::read(found, tables);
        ex27::fill(facts, &mut readings, problems);
        let has_cover =
            header.key.form.as_deref().is_none_or(|form| form.starts_with("10") || form.starts_with("20-F"));
        let report = documents.first().filter(|_| has_cover);
        readings.extend(report.and_then(|report| cover_shares::read(&report.content, header.key.filed)));
    }
    readings.splice(..0, xbrl::shares_outstanding(&facts.facts));
    let key = |reading: &Financial| (reading.metric, std::cmp::Reverse((reading.period_end, reading.period_start)));
    readings.sort_by_key(key);
    readings.dedup_by_key(|reading| key(reading));
    let calendar = Calendar::new(header, facts, &readings);
    for reading in &mut readings {
        let place = calendar.place(reading);
        reading.fiscal_year = place.fiscal_year;
        reading.fiscal_period = place.fiscal_period.map(Into::into);
        reading.is_current = place.is_current;
    }
    readings
}
