//! Headline metrics from the face of the statements.

mod cover_shares;
mod ex27;
mod printed;
mod xbrl;

use crate::context::Context;
use crate::period::Period;
use crate::rows::{Date, Financial, Metric, Problem};
use crate::statements::Statements;
use crate::statements::printed::Found;
use crate::tables::TableSet;
use crate::xbrl::Facts;

/// One row per metric and period, by metric and then newest first. Of several readings, the first is kept.
/// A row's `confidence` is the best that it could have, whatever that of its table turns out to be.
pub fn read(
    context: &Context,
    facts: &Facts,
    tables: &TableSet,
    statements: &Statements,
    found: &Found,
    problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    let Context { header, documents, .. } = context;
    let mut readings = xbrl::read(facts, tables, statements);
    if readings.is_empty() {
        readings = printed::read(context, found, tables);
        ex27::fill(facts, &mut readings, problems);
        let report = documents.first().filter(|_| header.form().counts_shares_on_cover());
        readings.extend(report.and_then(|report| cover_shares::read(&report.content, header.key.filed)));
    }
    readings.splice(..0, xbrl::shares_outstanding(&facts.facts));
    let key = |reading: &Financial| (reading.metric, std::cmp::Reverse((reading.period_end, reading.period_start)));
    readings.sort_by_key(key);
    readings.dedup_by_key(|reading| key(reading));
    place_in_fiscal_years(&mut readings, context, facts);
    readings
}

fn place_in_fiscal_years(readings: &mut [Financial], context: &Context, facts: &Facts) {
    let period = |reading: &Financial| Period { start: reading.period_start, end: reading.period_end };
    let periods: Vec<Period> = readings.iter().filter(|r| r.metric != Metric::SharesOutstanding).map(period).collect();
    let balance_sheets: Vec<Date> =
        readings.iter().filter(|r| r.metric == Metric::TotalAssets).map(|r| r.period_end).collect();
    let declared = facts.facts.iter().find(|fact| &*fact.concept == "dei:DocumentFiscalYearFocus");
    let declared = declared.and_then(|fact| fact.text.as_deref()?.parse().ok());
    let calendar = context.calendar().confirmed_by(&periods, &balance_sheets, declared);
    for reading in readings {
        // The cover counts shares some weeks after the period that it reports on.
        let latest = calendar.period.filter(|_| reading.metric == Metric::SharesOutstanding).unwrap_or(Date::MAX);
        let place = calendar.place(Period { end: reading.period_end.min(latest), ..period(reading) });
        reading.fiscal_year = place.fiscal_year;
        reading.fiscal_period = place.fiscal_period.map(Into::into);
        reading.is_current = place.is_current;
    }
}
