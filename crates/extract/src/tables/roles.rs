//! What row labels say about time: opening and closing balances, dated rows and schedules of maturities.

use super::calendar::Calendar;
use super::outline::{Line, LineKind, Outline};
use super::phrase::Phrase;
use super::reading::Period;
use super::when::Stamp;
use super::words::*;
use crate::rows::Date;

/// A longer label mentions a date in passing, unless it opens with a word such as "Balance".
const MAX_DATED_LABEL_WORDS: u16 = 12;
/// "Plan assets at fair value, January 1, 2025" is as long as a label gets that is little more than its date.
const MAX_BARE_LABEL_WORDS: u16 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    Opening,
    Closing,
    /// "Balance at January 1", in a column that gives the year.
    OnDay(Stamp),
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

/// One role for each line.
pub fn of(outline: &Outline, calendar: &Calendar) -> Vec<Role> {
    let mut roles: Vec<Role> = outline.lines.iter().map(|line| role(line, calendar)).collect();
    if roles.iter().any(|role| *role != Role::Plain) {
        unmark_lists(outline, &mut roles);
        mark_movements(outline, &mut roles, calendar);
    }
    mark_maturities(outline, &mut roles, calendar);
    roles
}

fn role(line: &Line, calendar: &Calendar) -> Role {
    let (phrase, when) = (&line.phrase, &line.phrase.when);
    if line.kind != LineKind::Data {
        return Role::Plain;
    }
    if line.year_cell.is_some() {
        return Role::Dated;
    }
    let is_balance = phrase.has(BALANCE | OPENING | CLOSING) || when.as_of;
    let is_short = phrase.word_count <= MAX_DATED_LABEL_WORDS || phrase.first.any(BALANCE | STOCK | AWARD);
    let stamp = when.stamp.filter(|_| !phrase.has(DUE) && is_short && (is_balance || names_period(phrase)));
    match stamp {
        Some(_) if when.start.is_some() || (when.length.is_some() && !phrase.first.any(BALANCE)) => Role::Dated,
        Some(stamp) if stamp.month != 0 => calendar.date(stamp).map_or(Role::OnDay(stamp), Role::Balance),
        Some(stamp) if is_balance => {
            calendar.end_of(stamp.year - i16::from(phrase.has(OPENING)), 4).map_or(Role::Plain, Role::Balance)
        }
        Some(_) => Role::Dated,
        None if phrase.has(OPENING) && when.stamps().is_empty() => Role::Opening,
        None if phrase.has(CLOSING) && when.stamps().is_empty() => Role::Closing,
        None if when.quarter.is_some() && phrase.word_count <= 3 => Role::Dated,
        None => Role::Plain,
    }
}

/// Whether a label is about a date or a period, and doesn't merely mention one, as "2019 Stock Plan" does.
pub fn names_period(phrase: &Phrase) -> bool {
    let when = &phrase.when;
    let is_bare = match when.stamps().first() {
        Some(stamp) if stamp.day != 0 => phrase.word_count <= MAX_BARE_LABEL_WORDS && !phrase.has(ON),
        Some(stamp) if stamp.month != 0 => phrase.word_count <= 2,
        Some(_) => phrase.word_count <= 1 + u16::from(phrase.has(FISCAL | YEAR | FLOW | CHANGE | TOTAL)),
        None => false,
    };
    !phrase.has(DUE) && (is_bare || when.as_of || when.length.is_some() || when.start.is_some())
}

/// Dates with no movements between them are a list, and a list of years under "Vintage" holds no periods at all.
fn unmark_lists(outline: &Outline, roles: &mut [Role]) {
    let is_bare_date = |line: &Line, role: Role| {
        matches!(role, Role::Balance(_) | Role::OnDay(_))
            && !line.phrase.has(BALANCE | OPENING | CLOSING)
            && !line.phrase.when.as_of
    };
    let rows = || outline.lines.iter().zip(roles.iter()).filter(|(line, _)| line.kind == LineKind::Data);
    let is_list =
        rows().zip(rows().skip(1)).filter(|(a, b)| is_bare_date(a.0, *a.1) && is_bare_date(b.0, *b.1)).count() * 3 + 2
            > 2 * rows().filter(|(line, role)| is_bare_date(line, **role)).count();
    let by_vintage = outline.caption.cues.any(VINTAGE)
        || outline.lines.iter().any(|line| line.phrase.has(VINTAGE) && line.kind != LineKind::Data);
    for (line, role) in outline.lines.iter().zip(roles) {
        if is_list && is_bare_date(line, *role) {
            *role = Role::Dated;
        } else if by_vintage && *role == Role::Dated && line.phrase.word_count == 1 {
            *role = Role::Plain;
        }
    }
}

/// Marks the rows that lead from one balance to the next.
fn mark_movements(outline: &Outline, roles: &mut [Role], calendar: &Calendar) {
    let mut last: Option<usize> = None;
    for at in 0..roles.len() {
        let is_total = outline.lines[at].phrase.has(BALANCE) && outline.lines[at].kind == LineKind::Data;
        let Some(from) = last else {
            last = matches!(roles[at], Role::Opening | Role::OnDay(_) | Role::Balance(_)).then_some(at);
            continue;
        };
        let (fill, restated) = match (roles[from], roles[at]) {
            (Role::Balance(opened), Role::Balance(closed)) if opened <= closed => {
                let eve = calendar.evening_of(opened);
                let start = eve.succ_opt().filter(|_| (closed - opened).num_days() > 1);
                (Role::Between(Period { start, end: closed }), Role::Between(Period::instant(eve)))
            }
            (Role::Balance(opened), Role::Opening) => {
                roles[from + 1..=at].fill(Role::Between(Period::instant(calendar.evening_of(opened))));
                roles[at] = Role::Balance(opened);
                last = Some(at);
                continue;
            }
            (Role::Opening, Role::Opening) if outline.lines[at].phrase.has(ADJUSTMENT) => {
                (Role::Opening, Role::Opening)
            }
            (Role::Opening | Role::OnDay(_), Role::Opening | Role::Closing | Role::OnDay(_) | Role::Balance(_)) => {
                (Role::Movement, roles[from])
            }
            (Role::Opening, Role::Plain) if is_total && !outline.lines[at].phrase.has(ADJUSTMENT) => {
                (Role::Movement, Role::Opening)
            }
            (_, Role::Balance(_) | Role::Opening | Role::OnDay(_)) => (Role::Plain, Role::Plain),
            _ => continue,
        };
        for (line, role) in outline.lines[from + 1..at].iter().zip(&mut roles[from + 1..at]) {
            if matches!(role, Role::Plain | Role::Dated) && !(*role == Role::Dated && line.phrase.when.length.is_some())
            {
                // A new accounting rule restates the opening balance.
                *role = if line.phrase.has(RESTATEMENT) { restated } else { fill };
            }
        }
        if roles[at] == Role::Plain {
            roles[at] = Role::Closing;
        }
        last = (roles[at] != Role::Closing).then_some(at);
    }
}

/// Rows of dates are a schedule when they reach past the report's period.
fn mark_maturities(outline: &Outline, roles: &mut [Role], calendar: &Calendar) {
    let is_to_come = |line: &Line| {
        let stamp = line.phrase.when.stamps().last().filter(|stamp| stamp.year != 0 && line.kind == LineKind::Data);
        let date = stamp.and_then(|stamp| calendar.date(*stamp).or_else(|| calendar.same_day_in(stamp.year)));
        let is_due = date.is_some_and(|date| calendar.is_future(date)) && !line.phrase.has(BALANCE);
        (is_due && line.phrase.word_count <= MAX_BARE_LABEL_WORDS) || line.phrase.has(THEREAFTER)
    };
    if outline.lines.iter().any(is_to_come) {
        for (line, role) in outline.lines.iter().zip(roles) {
            if matches!(role, Role::Dated | Role::Balance(_)) && !line.phrase.has(BALANCE) && !line.phrase.when.as_of
                || (is_to_come(line) && !matches!(role, Role::Between(_)))
            {
                *role = Role::Maturity;
            }
        }
    }
}
