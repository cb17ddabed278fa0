//! A stretch of time that a figure may belong to, and where it comes from.

use crate::period::Period;
use crate::tables::draft::Entry;

/// A decision with these log odds, about 20 to 1, is as good as stated.
pub const SURE_MARGIN: f32 = 3.0;

crate::names! {
    /// Where a figure's date comes from.
    pub enum Source {
        Unknown = "unknown",
        Header = "header",
        /// A dated section, or the header over the labels.
        Section = "section",
        Caption = "caption",
        /// Another column.
        Neighbour = "neighbour",
        /// A row that is a dated balance.
        Balance = "balance",
        /// Any other row with a date.
        Row = "row",
        /// From the dated balance above to the one below.
        Between = "between",
        /// The instant of the dated balance above.
        AtBalance = "at_balance",
        /// The year that leads to the dated balance below.
        UpToBalance = "up_to_balance",
        /// The year that follows the dated balance above.
        AfterBalance = "after_balance",
        /// One of several dates that the caption lists.
        Listed = "listed",
        /// The same column of the table before.
        TableAbove = "table_above",
        /// An event in the paragraphs above.
        Prose = "prose",
        /// The report's own period, from the start of its year.
        Report = "report",
        /// The report's date, for a schedule of what falls due.
        Schedule = "schedule",
        OtherTable = "other_table",
    }
}

/// A stretch of time that a figure may belong to. One with no start is an instant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    pub source: Source,
    pub period: Period,
}

impl Source {
    pub fn of(entry: &Entry) -> Source {
        Source::ALL[usize::from(entry.basis.period_source)]
    }

    /// Whether it lies outside the table and its caption.
    pub fn is_guess(self) -> bool {
        matches!(self, Source::TableAbove | Source::Prose | Source::Report)
    }
}

/// Which part of its stretch a figure stands for, if its row or column says so.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Opening,
    Closing,
    /// All of it, or its end.
    Unsaid,
}

impl Part {
    pub fn within(self, period: Period) -> Period {
        match self {
            Part::Opening => Period::instant(period.opening()),
            Part::Closing => Period::instant(period.end),
            Part::Unsaid => period,
        }
    }
}
