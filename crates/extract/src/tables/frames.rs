//! What the headers over a column say about time, completed from its section, its neighbours and the caption.

use smallvec::SmallVec;

use super::calendar::Calendar;
use super::headers::{Band, Head};
use super::phrase::Phrase;
use super::when::{Length, Stamp};
use super::words::*;
use crate::rows::Date;

/// How many columns a typed header may fall short of the last one that it spans.
const SPAN_REACH: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub stamp: Stamp,
    start: Option<Stamp>,
    length: Option<Length>,
    quarter: Option<u8>,
    /// Whether it says "as of".
    pub instant: bool,
    /// Whether it is one of a row of quarter ends.
    quarterly: bool,
}

/// One for each column.
pub type Frames = SmallVec<[Frame; 16]>;

/// The dated sections that a row lies in, innermost first.
pub type Sections<'a> = [Option<&'a Phrase>; 2];

impl Frame {
    pub fn of(phrase: &Phrase) -> Frame {
        let when = &phrase.when;
        let lasts = when.length.is_some() || when.start.is_some();
        let mut stamp = when.stamp.unwrap_or_default();
        // The balance at the beginning of 2023 is that at the end of 2022.
        let is_year_balance =
            stamp.year != 0 && stamp.month == 0 && phrase.first.any(BALANCE) && phrase.has(OPENING | CLOSING);
        stamp.year -= i16::from(is_year_balance && phrase.has(OPENING));
        Frame {
            stamp,
            start: when.start,
            length: when.length,
            quarter: when.quarter,
            instant: (when.as_of || phrase.has(AS_OF) || is_year_balance) && !lasts,
            quarterly: false,
        }
    }

    /// Whether it says how long its period is.
    pub fn lasts(self) -> bool {
        self.length.is_some() || self.start.is_some()
    }

    /// Whether it runs between two given dates.
    pub fn is_range(self) -> bool {
        self.start.is_some()
    }

    /// Takes what it lacks from a frame that stands further off.
    pub fn take(&mut self, outer: Frame) {
        if self.stamp.year == 0 {
            self.stamp.year = outer.stamp.year;
        }
        if self.stamp.month == 0 && self.quarter.is_none() {
            (self.stamp.month, self.stamp.day, self.quarter) = (outer.stamp.month, outer.stamp.day, outer.quarter);
        }
        if !self.lasts() && !self.instant {
            (self.length, self.instant) = (outer.length, outer.instant);
            self.start = outer.start.filter(|start| start.year == 0 || outer.stamp == self.stamp);
        }
    }

    /// As [`Frame::take`], from a phrase that may list several dates: "June 30, 2023 and December 31, 2022".
    fn fill(&mut self, phrase: &Phrase) {
        let (when, mut outer) = (&phrase.when, Frame::of(phrase));
        let mut years = when.stamps().iter().map(|stamp| stamp.year).filter(|year| *year != 0);
        let one_year = years.next().filter(|first| years.all(|year| year == *first));
        let year = if self.stamp.year != 0 { Some(self.stamp.year) } else { one_year.filter(|_| when.stamp.is_some()) };
        // The day that goes with a year is the last one named before it.
        let listed = when.stamps().iter().position(|stamp| Some(stamp.year) == year);
        let mut days = when.stamps().iter().filter(|stamp| stamp.month != 0);
        let day = match listed {
            Some(at) => {
                when.stamps()[..=at].iter().rfind(|stamp| stamp.month != 0).or(days.find(|stamp| stamp.year == 0))
            }
            None => days.next().filter(|first| first.year == 0 && days.all(|other| other.month == first.month)),
        };
        outer.stamp = Stamp { year: year.unwrap_or(0), ..day.copied().unwrap_or_default() };
        outer.start = outer.start.filter(|_| when.stamps().len() == 1);
        outer.length = outer.length.filter(|_| !when.several_lengths);
        self.take(outer);
    }

    pub fn end(self, calendar: &Calendar) -> Option<Date> {
        match (self.stamp.year, self.stamp.month, self.quarter) {
            (0, ..) => None,
            (year, 0, Some(quarter)) => calendar.end_of(year, quarter),
            (year, 0, None) if self.length == Some(Length::Months(12)) => calendar.end_of(year, 4),
            (year, 0, None) => calendar.same_day_in(year),
            _ => calendar.date(self.stamp),
        }
    }

    /// Where its flows start: with the fiscal year, unless it says otherwise.
    pub fn start(self, end: Date, calendar: &Calendar) -> Option<Date> {
        match (self.start, self.length) {
            (Some(start), _) => {
                let implied = self.stamp.year - i16::from(start.month > self.stamp.month);
                calendar.date(Stamp {
                    year: if start.year == 0 { implied } else { start.year },
                    day: start.day.max(1),
                    ..start
                })
            }
            (_, Some(length)) => calendar.start(end, length),
            _ if self.quarterly => calendar.start(end, Length::Months(3)),
            _ => calendar.year_start(end).or_else(|| calendar.start(end, Length::Months(12))),
        }
    }
}

/// One frame for each column of a band.
pub fn of(band: &Band, sections: Sections, caption: &Phrase, calendar: &Calendar) -> Frames {
    let heads = &band.heads;
    let mut frames: Frames = heads.iter().map(|head| Frame::of(&head.phrase)).collect();
    clear_years_that_are_not_periods(&mut frames, band, caption, calendar);
    share_spanning_headers(&mut frames);
    let mut dated = frames.iter().map(|frame| frame.stamp).filter(|stamp| stamp.year != 0);
    let one_date = dated.next().is_none_or(|first| dated.all(|stamp| stamp == first));
    let any_dated = frames.iter().any(|frame| frame.stamp.year != 0);
    for frame in &mut frames {
        if let [Some(inner), outer] = sections {
            frame.give_way_to(inner, one_date);
            frame.fill(inner);
            outer.into_iter().for_each(|outer| frame.fill(outer));
        }
        frame.fill(&band.stub);
    }
    mark_quarters(&mut frames);
    if any_dated {
        date_from_neighbours(&mut frames, heads, calendar);
    }
    for frame in &mut frames {
        let length = frame.length;
        frame.fill(caption);
        if frame.quarterly && length.is_none() && frame.lasts() {
            frame.length = Some(Length::Months(3));
        }
    }
    frames
}

impl Frame {
    /// A section for one period overrides headers that span the table and name another.
    fn give_way_to(&mut self, section: &Phrase, one_date: bool) {
        let own = Frame::of(section);
        let is_part_of_year = own.length == Some(Length::Months(12)) && self.length.is_some();
        if (own.lasts() || own.instant) && !is_part_of_year {
            (self.length, self.instant) = (None, false);
        }
        if own.stamp.year != 0 && one_date && self.stamp.year != 0 {
            self.stamp = if own.stamp.month == 0 { Stamp { year: 0, ..self.stamp } } else { Stamp::default() };
        }
    }
}

/// Columns of years may sort balances by when they arose, or by when they fall due.
fn clear_years_that_are_not_periods(frames: &mut [Frame], band: &Band, caption: &Phrase, calendar: &Calendar) {
    let any_head = |cues: Cues| band.heads.iter().any(|head| head.phrase.has(cues));
    let is_future = |frame: &Frame| frame.end(calendar).is_some_and(|end| calendar.is_future(end));
    let years = frames.iter().filter(|frame| frame.stamp.year != 0).count();
    let has_prior = band.heads.iter().any(|head| head.own.any(PRIOR) && !head.own.any(CHANGE | FLOW));
    let by_vintage = years >= 3 && (has_prior || any_head(VINTAGE) || band.stub.has(VINTAGE) || caption.has(VINTAGE));
    let by_maturity =
        any_head(THEREAFTER) || frames.iter().filter(|frame| frame.stamp.month == 0 && is_future(frame)).count() >= 2;
    for (frame, head) in frames.iter_mut().zip(&band.heads).filter(|_| by_vintage || by_maturity) {
        let is_day = frame.stamp.month != 0 && !frame.lasts() && !is_future(frame);
        if !is_day || (by_vintage && head.phrase.has(FISCAL) && head.phrase.when.stamps().len() == 1) {
            *frame = Frame { instant: true, ..Frame::default() };
        }
    }
    if by_maturity
        && frames.iter().all(|frame| frame.stamp.year == 0)
        && !band.stub.when.has_year()
        && !caption.when.has_year()
    {
        let today = calendar.period.map(Stamp::of).unwrap_or_default();
        frames.iter_mut().for_each(|frame| frame.stamp = today);
    }
}

/// A typed header is centred over its columns and may not reach them all. A column that has only a year takes the
/// day and length of the nearest column of another year.
fn share_spanning_headers(frames: &mut [Frame]) {
    let is_bare = |frame: &Frame| frame.stamp.year != 0 && !frame.lasts() && !frame.instant;
    let original = Frames::from_slice(frames);
    for (at, frame) in frames.iter_mut().enumerate().filter(|(_, frame)| is_bare(frame)) {
        let gives = |other: &&Frame| match frame.stamp.month {
            _ if other.stamp.year == frame.stamp.year => false,
            0 => other.stamp.month != 0 || other.length.is_some(),
            month => other.length.is_some() && other.stamp.month == month,
        };
        let others = (1..=SPAN_REACH).flat_map(|step| [at.checked_sub(step), Some(at + step)]).flatten();
        if let Some(other) =
            others.filter_map(|other| original.get(other)).filter(|other| other.start.is_none()).find(gives)
        {
            frame.take(*other);
        }
    }
}

/// Four dates three months apart head quarters, if they head flows at all.
fn mark_quarters(frames: &mut [Frame]) {
    let month = |frame: &Frame| 12 * i32::from(frame.stamp.year) + i32::from(frame.stamp.month);
    let apart = |pair: &&[Frame]| {
        pair.iter().all(|frame| frame.stamp.month != 0) && [3, 9].contains(&(month(&pair[0]) - month(&pair[1])).abs())
    };
    if frames.windows(2).filter(apart).count() >= 3 {
        let open = frames.iter_mut().filter(|frame| frame.stamp.month != 0 && !frame.instant);
        open.for_each(|frame| frame.quarterly = true);
    }
}

/// Dates the columns that have no year, in a table where others do.
fn date_from_neighbours(frames: &mut [Frame], heads: &[Head], calendar: &Calendar) {
    let original = Frames::from_slice(frames);
    let is_dated = |at: &usize| original[*at].stamp.year != 0;
    let end = |at: &usize| original[*at].end(calendar);
    let latest = (0..frames.len()).rev().filter(is_dated).max_by_key(end);
    for (at, frame) in frames.iter_mut().enumerate().filter(|(at, _)| !is_dated(at)) {
        let (left, right) = ((0..at).rfind(is_dated), (at..heads.len()).find(is_dated));
        let head = &heads[at];
        // Movements stand between an opening and a closing balance.
        if let Some((left, right)) =
            left.zip(right).filter(|_| is_dated(&(heads.len() - 1)) && !head.phrase.has(PERCENT))
            && let Some((opened, closed)) = end(&left).zip(end(&right)).filter(|(opened, closed)| opened < closed)
            && !original[left].lasts()
            && (original[left].stamp.month != 0 || original[left].instant)
        {
            let start = calendar.evening_of(opened).succ_opt().map(Stamp::of);
            *frame = Frame { start, stamp: Stamp::of(closed), ..Frame::default() };
            continue;
        }
        let source = match left {
            // A change belongs to the later of the two periods that it compares.
            Some(left) if head.is_change() => {
                let changes = heads[left + 1..].iter().take_while(|head| head.is_change()).count();
                let has_pair_each = changes > 1 && left >= changes && (left - changes..=left).all(|at| is_dated(&at));
                let last = if has_pair_each { (at - changes).min(left) } else { left };
                (last.saturating_sub(1)..=last).filter(is_dated).max_by_key(end)
            }
            _ if head.phrase.when.has_year() && head.phrase.when.stamp.is_none() => None,
            _ => left.or(latest),
        };
        if let Some(source) = source {
            frame.take(original[source]);
        }
    }
}
