//! What row labels say about time: opening and closing balances, dated rows and schedules of maturities.

use self::RowPeriod::*;
use crate::context::Calendar;
use crate::context::outline::{HeaderBlock, Line, LineKind, Outline};
use crate::english::date::PartialDate;
use crate::english::phrase::MAX_BARE_LABEL_WORDS;
use crate::english::phrase::cues::*;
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
    /// "Year ended June 30, 2023", or only "2023". It is `quarterly` in a list of dates three months apart.
    Dated {
        quarterly: bool,
    },
    /// A year to come, in a schedule of payments.
    Maturity,
}

const DATED: RowPeriod = Dated { quarterly: false };

impl RowPeriod {
    pub fn is_balance(self) -> bool {
        matches!(self, Opening | Closing | OnDay(_) | Balance(_))
    }

    /// Its number as a model's feature.
    pub fn index(self) -> usize {
        match self {
            Plain => 0,
            Opening => 1,
            Closing => 2,
            OnDay(_) | Balance(_) => 3,
            Movement => 4,
            Dated { .. } => 5,
            Maturity => 6,
        }
    }
}

/// The nearest dated balances around a line, each with its own line.
#[derive(Clone, Copy, Default)]
pub struct Balances {
    pub above: Option<(usize, Date)>,
    pub below: Option<(usize, Date)>,
    /// Whether a balance with no date, such as "Balance, as adjusted", comes before the one below.
    pub is_before_restated: bool,
}

/// By line, or empty if no line is a dated balance. New headers with a year of their own start afresh.
pub fn balances(outline: &Outline, roles: &[RowPeriod]) -> Vec<Balances> {
    if !roles.iter().any(|role| matches!(role, Balance(_))) {
        return Vec::new();
    }
    let has_year = |block: &HeaderBlock| {
        block.stub.when.has_year() || block.columns.iter().any(|header| header.phrase.when.has_year())
    };
    let starts_afresh = |at: usize| {
        let block = outline.lines[at].block;
        at > 0 && outline.lines[at - 1].block != block && has_year(&outline.blocks[block])
    };
    let dated = |at: usize| if let Balance(date) = roles[at] { Some((at, date)) } else { None };
    let mut all = vec![Balances::default(); roles.len()];
    for at in (1..roles.len()).filter(|at| !starts_afresh(*at)) {
        all[at].above = dated(at - 1).or(all[at - 1].above);
    }
    for at in (1..roles.len()).rev().filter(|at| !starts_afresh(*at)) {
        let is_restated = roles[at] == Opening || outline.lines[at].phrase.first.any(BALANCE);
        all[at - 1].below = dated(at).or(all[at].below);
        all[at - 1].is_before_restated = dated(at).is_none() && (is_restated || all[at].is_before_restated);
    }
    all
}

/// What each line says.
pub fn of(outline: &Outline, calendar: &Calendar) -> Vec<RowPeriod> {
    let has_years = outline.all_headers().any(|header| header.phrase.when.has_year());
    let mut roles: Vec<RowPeriod> = outline.lines.iter().map(|line| role(line, has_years, calendar)).collect();
    if roles.iter().any(|role| *role != Plain) {
        unmark_lists(outline, &mut roles);
        mark_parts_of_balances(outline, &mut roles);
        mark_movements(outline, &mut roles);
    }
    mark_maturities(outline, &mut roles, calendar);
    roles
}

/// `has_years` says that the headers date the columns.
fn role(line: &Line, has_years: bool, calendar: &Calendar) -> RowPeriod {
    let (phrase, when) = (&line.phrase, &line.phrase.when);
    if line.kind != LineKind::Data {
        return Plain;
    }
    if line.year_cell.is_some() {
        return DATED;
    }
    let is_balance = phrase.has(BALANCE | OPENING | CLOSING) || when.as_of;
    // In "Deposits (includes $463 as of June 2007)" the date is that of the amount beside it.
    let is_aside = phrase.has(DOLLARS) && when.as_of && !phrase.has(BALANCE | OPENING | CLOSING);
    let is_short = phrase.word_count <= MAX_DATED_LABEL_WORDS && !is_aside
        || phrase.first.any(BALANCE | AWARD)
        || !has_years && when.as_of && phrase.has(BALANCE);
    let date = when.date.filter(|_| !phrase.has(DUE) && is_short && (is_balance || phrase.names_period()));
    match date {
        Some(_) if when.start.is_some() || (when.length.is_some() && !phrase.first.any(BALANCE)) => DATED,
        Some(date) if date.month != 0 => calendar.date(date).map_or(OnDay(date), Balance),
        Some(date) if is_balance => {
            calendar.end_of(date.year - i16::from(phrase.has(OPENING)), 4).map_or(Plain, Balance)
        }
        Some(_) => DATED,
        None if phrase.has(OPENING) && !phrase.has(CLOSING) && when.dates().is_empty() => Opening,
        None if phrase.has(CLOSING) && when.dates().is_empty() => Closing,
        None if when.quarter.is_some() && phrase.word_count <= MAX_QUARTER_LABEL_WORDS => DATED,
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
    let months = rows().filter(|(line, role)| is_bare_date(line, **role)).filter_map(|(line, _)| line.phrase.when.date);
    let months = months.map(|date| date.month);
    let quarterly = months.clone().zip(months.skip(1)).filter(|(a, b)| [3, 9].contains(&a.abs_diff(*b))).count() >= 3;
    let is_bare: Vec<bool> = outline.lines.iter().zip(&*roles).map(|(line, role)| is_bare_date(line, *role)).collect();
    for (at, (line, role)) in outline.lines.iter().zip(roles).enumerate() {
        // One table may hold a roll-forward above its list.
        let has_neighbour = [at.wrapping_sub(1), at + 1].iter().any(|other| is_bare.get(*other) == Some(&true));
        if is_list && is_bare[at] && has_neighbour {
            *role = Dated { quarterly };
        } else if by_vintage && *role == DATED && line.phrase.word_count == 1 {
            *role = Plain;
        }
    }
}

/// A dated balance may head its parts: a gross amount, what is taken off it, and a total with no label.
fn mark_parts_of_balances(outline: &Outline, roles: &mut [RowPeriod]) {
    for (at, lines) in outline.lines.windows(4).enumerate() {
        let (heading, total) = (&lines[0], &lines[3]);
        if heading.kind == LineKind::Wrapped
            && heading.phrase.when.has_year()
            && total.label.is_none()
            && let [balance @ Balance(_), Plain, Plain] = roles[at + 1..at + 4]
        {
            roles[at + 1..at + 4].fill(balance);
        }
    }
}

/// Marks the rows that lead from an opening balance to the next balance.
fn mark_movements(outline: &Outline, roles: &mut [RowPeriod]) {
    let mut opened: Option<usize> = None;
    for (at, line) in outline.lines.iter().enumerate() {
        let is_adjusted = line.phrase.has(ADJUSTMENT);
        let is_bare_balance = roles[at] == Plain && line.kind == LineKind::Data && line.phrase.has(BALANCE);
        if is_bare_balance && opened.is_some_and(|from| roles[from] == Opening) {
            roles[at] = if is_adjusted { Opening } else { Closing };
        }
        if !roles[at].is_balance() {
            continue;
        }
        if let Some(from) = opened {
            // A new accounting rule may restate the opening balance.
            let restates = roles[from] == Opening && roles[at] == Opening && is_adjusted;
            let fill = match roles[from] {
                Balance(_) if matches!(roles[at], Balance(_)) => Plain,
                Balance(_) => continue,
                _ if restates => Opening,
                _ => Movement,
            };
            for (line, role) in outline.lines[from + 1..at].iter().zip(&mut roles[from + 1..at]) {
                // "Shares issued in March 2021" is one of the year's movements.
                if *role == Plain || (*role == DATED && line.phrase.when.length.is_none()) {
                    *role = fill;
                }
            }
        }
        opened = (roles[at] != Closing).then_some(at);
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
            if matches!(role, Dated { .. } | Balance(_)) && !line.phrase.has(BALANCE) && !line.phrase.when.as_of
                || (is_to_come(line) && *role != Movement)
            {
                *role = Maturity;
            }
        }
    }
}
