//! Headline metrics from the face of the statements.

mod fiscal;
mod printed;
mod xbrl;

use crate::document::Parsed;
use crate::rows::{Financial, Problem};
use crate::submission::Header;
use crate::tables::Sheets;
use crate::xbrl::Facts;
use fiscal::Calendar;
pub use printed::{Recognised, recognise};

/// One row per metric and period, by metric and then newest first. Of several readings, the first is kept.
pub fn read(
    header: &Header,
    documents: &[Parsed],
    facts: &Facts,
    sheets: &Sheets,
    recognised: &Recognised,
    problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    let mut readings = xbrl::read(facts, sheets);
    if readings.is_empty() {
        readings = printed::read(header, documents, facts, sheets, recognised, problems);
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
