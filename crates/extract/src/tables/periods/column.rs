//! A column's period as the calendar completes it, and what its headers say about every figure under them.

use smallvec::SmallVec;

use super::column_periods::{self, ColumnPeriod, Sections};
use super::reading::{Reading, Source};
use crate::context::Calendar;
use crate::context::outline::{ColumnHeader, Line, Outline};
use crate::english::phrase::cues::*;
use crate::period::Period;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub header: &'a ColumnHeader,
    pub stated: ColumnPeriod,
    pub reading: Option<Reading>,
    /// Whether its own headers give its year.
    pub has_own_year: bool,
    /// Whether the columns' own headers give several dates, so that no row's date can hold for them all.
    pub is_one_of_several: bool,
    /// Whether it holds the difference between two other columns' periods.
    pub compares: bool,
    /// Whether it holds opening balances, as in a schedule of valuation accounts.
    pub is_opening: bool,
}

pub type Columns<'a> = SmallVec<[Column<'a>; 12]>;

/// The columns over a line. In a schedule, whose rows are years to come, an undated column holds what is owed today.
pub fn read<'a>(
    outline: &'a Outline,
    line: &Line,
    sections: Sections,
    is_schedule: bool,
    calendar: &Calendar,
) -> Columns<'a> {
    let block = &outline.blocks[line.block];
    let periods = column_periods::of(block, sections, &outline.caption.dated, calendar);
    let mut dates = periods.iter().filter(|period| period.source == Source::Header).map(|period| period.date);
    let is_one_of_several = dates.next().is_some_and(|first| dates.any(|date| date != first));
    let has_pair = outline.blocks[0].columns.iter().filter(|header| header.phrase.when.has_year()).count() > 1;
    let mut columns = Columns::new();
    for (header, &stated) in block.columns.iter().zip(&periods) {
        // The calendar is asked once for columns that share their headers.
        let known = columns.last().filter(|left| left.stated == stated).map(|left| left.reading);
        let reading = known.unwrap_or_else(|| reading(stated, is_schedule, calendar));
        let (phrase, has_own_year) = (&header.phrase, stated.source == Source::Header && reading.is_some());
        columns.push(Column {
            header,
            stated,
            reading,
            has_own_year,
            is_one_of_several,
            compares: header.is_change() && has_pair && !stated.is_range(),
            is_opening: phrase.has(OPENING)
                && (!phrase.when.has_year() || header.own.any(OPENING) && phrase.when.length.is_some()),
        });
    }
    columns
}

fn reading(stated: ColumnPeriod, is_schedule: bool, calendar: &Calendar) -> Option<Reading> {
    let reading = stated.period(calendar).map(|period| Reading { source: stated.source, period });
    if stated.is_due || is_schedule && stated.source != Source::Header {
        let past = reading.map(|reading| reading.period.end).filter(|end| !calendar.is_future(*end));
        return Some(Reading { source: Source::Schedule, period: Period::instant(past.or(calendar.period)?) });
    }
    reading
}
