//! What row labels say about time: opening and closing balances, dated rows and schedules of maturities.

use self::RowPeriod::*;
use crate::context::Calendar;
use crate::context::outline::{Line, LineKind, Outline};
use crate::english::date::PartialDate;
use crate::english::phrase::MAX_BARE_LABEL_WORDS;
use crate::english::phrase::cues::*;
use crate::period::Period;
use crate::rows::Date;

/// A longer label mentions a date in passing, unless it opens with a word such as "Balance".
const MAX_DATED_LABEL_WORDS: u16 = 12;
/// As in "First fiscal quarter".
const MAX_QUARTER_LABEL_WORDS: u16 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowPeriod {
    Plain,
    /// "Balance, beginning of year".
    Opening,
    Closing,
    /// "Balance at January 1", in a column that gives the year.
    OnDay(PartialDate),
    /// "Balance at June 30, 2023".
    Balance(Date),
    /// A movement between an opening and a closing balance, whose dates the columns give.
    Movement,
    /// A row between two dated balances.
    Between(Period),
    /// "Year ended June 30, 2023", or only "2023".
    Dated,
    /// A year to come, in a schedule of payments.
    Maturity,
}

/// What each line says.
pub fn of(outline: &Outline, calendar: &Calendar) -> Vec<RowPeriod> {
    let mut roles: Vec<RowPeriod> = outline.lines.iter().map(|line| role(line, calendar)).collect();
    if roles.iter().any(|role| *role != Plain) {
        unmark_lists(outline, &mut roles);
        mark_movements(outline, &mut roles, calendar);
    }
    mark_maturities(outline, &mut roles, calendar);
    roles
}

fn role(line: &Line, calendar: &Calendar) -> RowPeriod {
    let (phrase, when) = (&line.phrase, &line.phrase.when);
    if line.kind != LineKind::Data {
        return Plain;
    }
    if line.year_cell.is_some() {
        return Dated;
    }
    let is_balance = phrase.has(BALANCE | OPENING | CLOSING) || when.as_of;
    let is_short = phrase.word_count <= MAX_DATED_LABEL_WORDS || phrase.first.any(BALANCE | STOCK | AWARD);
    let date = when.date.filter(|_| !phrase.has(DUE) && is_short && (is_balance || phrase.names_period()));
    match date {
        Some(_) if when.start.is_some() || (when.length.is_some() && !phrase.first.any(BALANCE)) => Dated,
        Some(date) if date.month != 0 => calendar.date(date).map_or(OnDay(date), Balance),
        Some(date) if is_balance => {
            calendar.end_of(date.year - i16::from(phrase.has(OPENING)), 4).map_or(Plain, Balance)
        }
        Some(_) => Dated,
        None if phrase.has(OPENING) && when.dates().is_empty() => Opening,
        None if phrase.has(CLOSING) && when.dates().is_empty() => Closing,
        None if when.quarter.is_some() && phrase.word_count <= MAX_QUARTER_LABEL_WORDS => Dated,
        None => Plain,
    }
}

/// Dates with no movements between them are a list, and a list of years under "Vintage" holds no periods at all.
fn unmark_lists(outline: &Outline, roles: &mut [RowPeriod]) {
    let is_bare_date = |line: &Line, role: RowPeriod| {
        matches!(role, Balance(_) | OnDay(_))
            && !line.phrase.has(BALANCE | OPENING | CLOSING)
            && !line.phrase.when.as_of
    };
    let rows = || outline.lines.iter().zip(roles.iter()).filter(|(line, _)| line.kind == LineKind::Data);
    let bare = || rows().map(|(line, role)| is_bare_date(line, *role));
    let adjacent = bare().zip(bare().skip(1)).filter(|&(above, row)| above && row).count();
    // In a list, about two dates in three follow another date.
    let is_list = 3 * adjacent + 2 > 2 * bare().filter(|&is_bare| is_bare).count();
    let by_vintage = outline.caption.cues.any(VINTAGE)
        || outline.lines.iter().any(|line| line.phrase.has(VINTAGE) && line.kind != LineKind::Data);
    for (line, role) in outline.lines.iter().zip(roles) {
        if is_list && is_bare_date(line, *role) {
            *role = Dated;
        } else if by_vintage && *role == Dated && line.phrase.word_count == 1 {
            *role = Plain;
        }
    }
}

/// Marks the rows that lead from one balance to the next.
fn mark_movements(outline: &Outline, roles: &mut [RowPeriod], calendar: &Calendar) {
    let mut last: Option<usize> = None;
    for at in 0..roles.len() {
        let is_total = outline.lines[at].phrase.has(BALANCE) && outline.lines[at].kind == LineKind::Data;
        let Some(from) = last else {
            last = matches!(roles[at], Opening | OnDay(_) | Balance(_)).then_some(at);
            continue;
        };
        let (fill, restated) = match (roles[from], roles[at]) {
            (Balance(opened), Balance(closed)) if opened <= closed => {
                let eve = calendar.closing_date(opened);
                let start = eve.succ_opt().filter(|_| (closed - opened).num_days() > 1);
                (Between(Period { start, end: closed }), Between(Period::instant(eve)))
            }
            (Balance(opened), Opening) => {
                roles[from + 1..=at].fill(Between(Period::instant(calendar.closing_date(opened))));
                roles[at] = Balance(opened);
                last = Some(at);
                continue;
            }
            (Opening, Opening) if outline.lines[at].phrase.has(ADJUSTMENT) => (Opening, Opening),
            (Opening | OnDay(_), Opening | Closing | OnDay(_) | Balance(_)) => (Movement, roles[from]),
            (Opening, Plain) if is_total && !outline.lines[at].phrase.has(ADJUSTMENT) => (Movement, Opening),
            (_, Balance(_) | Opening | OnDay(_)) => (Plain, Plain),
            _ => continue,
        };
        for (line, role) in outline.lines[from + 1..at].iter().zip(&mut roles[from + 1..at]) {
            if *role == Plain || (*role == Dated && line.phrase.when.length.is_none()) {
                // A new accounting rule restates the opening balance.
                *role = if line.phrase.has(RESTATEMENT) { restated } else { fill };
            }
        }
        if roles[at] == Plain {
            roles[at] = Closing;
        }
        last = (roles[at] != Closing).then_some(at);
    }
}

/// Rows of dates are a schedule when they reach past the report's period.
fn mark_maturities(outline: &Outline, roles: &mut [RowPeriod], calendar: &Calendar) {
    let is_to_come = |line: &Line| {
        let date = line.phrase.when.dates().last().filter(|date| date.year != 0 && line.kind == LineKind::Data);
        let date = date.and_then(|date| calendar.date(*date).or_else(|| calendar.same_day_in(date.year)));
        let is_due = date.is_some_and(|date| calendar.is_future(date)) && !line.phrase.has(BALANCE);
        (is_due && line.phrase.word_count <= MAX_BARE_LABEL_WORDS) || line.phrase.has(THEREAFTER)
    };
    if outline.lines.iter().any(is_to_come) {
        for (line, role) in outline.lines.iter().zip(roles) {
            if matches!(role, Dated | Balance(_)) && !line.phrase.has(BALANCE) && !line.phrase.when.as_of
                || (is_to_come(line) && !matches!(role, Between(_)))
            {
                *role = Maturity;
            }
        }
    }
}
