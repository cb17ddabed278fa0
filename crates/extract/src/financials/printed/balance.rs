//! Metrics from a printed balance sheet.

use super::values::instants;
use crate::period::Period;
use crate::rows::{Financial, Metric};
use crate::statements::checks::agree;
use crate::statements::printed::fits;
use crate::statements::printed::labels::{self, Role};
use crate::statements::printed::lines::{Line, position};
use crate::statements::printed::totals;

pub fn read(lines: &[Line], readings: &mut Vec<Financial>) {
    let found = [
        (Metric::Cash, cash(lines)),
        (Metric::CurrentAssets, subtotal(lines, Role::CurrentAssets)),
        (Metric::TotalAssets, totals::assets(lines)),
        (Metric::CurrentLiabilities, subtotal(lines, Role::CurrentLiabilities)),
        (Metric::TotalLiabilities, position(lines, Role::TotalLiabilities)),
    ];
    for (metric, at) in found {
        readings.extend(at.into_iter().flat_map(|at| instants(&lines[at], metric)));
    }
    readings.extend(equity(lines).unwrap_or_default());
}

fn cash(lines: &[Line]) -> Option<usize> {
    let is_total = |line: &Line| line.role == Role::Cash && fits!(line.words, EQUIVALENTS; not UNKNOWN);
    lines.iter().position(is_total).or_else(|| position(lines, Role::Cash))
}

/// The row so labelled, or the first unlabelled total under a heading so labelled. Where sectors of a business each
/// have one, none is the company's.
fn subtotal(lines: &[Line], role: Role) -> Option<usize> {
    let mut labelled = (0..lines.len()).filter(|&at| lines[at].role == role);
    let first = labelled.next();
    if let Some(second) = labelled.next() {
        return [first?, second].into_iter().find(|&at| fits!(lines[at].words, TOTAL));
    }
    // A heading of just "Current" belongs to whichever side it is on.
    let assets_end = totals::assets(lines).unwrap_or(lines.len());
    let is_under = |at: usize| match fits!(lines[at].heading, CURRENT; only TOTAL) {
        true => (at < assets_end) == (role == Role::CurrentAssets),
        false => labels::role(lines[at].heading) == role,
    };
    first.or_else(|| (0..lines.len()).find(|&at| lines[at].is_bare_total() && is_under(at)))
}

/// The parent's share. Where only a total with noncontrolling interests is printed, they are taken out.
fn equity(lines: &[Line]) -> Option<Vec<Financial>> {
    let end = lines.iter().rposition(|line| line.role == Role::LiabilitiesAndEquity).unwrap_or(lines.len());
    let assets = totals::assets(lines).filter(|&at| at < end);
    let is_grand = |line: &Line| assets.is_some_and(|at| line.first() == lines[at].first());
    let in_equity = |line: &Line| {
        line.section == Role::Equity || fits!(line.heading, EQUITY | HOLDERS; not LIABILITIES | REDEEMABLE)
    };
    let totals: Vec<usize> =
        (assets.map_or(0, |at| at + 1)..end).filter(|&at| lines[at].role == Role::Equity).collect();
    let unlabelled =
        || (0..end).rev().find(|&at| lines[at].is_bare_total() && in_equity(&lines[at]) && !is_grand(&lines[at]));
    let total = totals.last().copied().or_else(unlabelled)?;
    // Before 2009 minority interests stood above equity, and were no part of it.
    let is_minority = |line: &Line| line.role == Role::Noncontrolling && !fits!(line.words, REDEEMABLE);
    let minorities =
        lines[..total].iter().rev().take_while(|line| is_minority(line) && !lines[total].opens_section).count();
    let Some(above) = total.checked_sub(minorities + 1).filter(|_| minorities > 0) else {
        return Some(instants(&lines[total], Metric::Equity));
    };
    let minorities = &lines[above + 1..total];
    let parts = lines[above..total].iter().map(|line| line.beside(&lines[total])).sum();
    if lines[above].role == Role::Equity || agree(parts, lines[total].first()) {
        return Some(instants(&lines[above], Metric::Equity));
    }
    let mut readings = instants(&lines[total], Metric::Equity);
    for reading in readings.iter_mut().filter(|_| in_equity(&minorities[0])) {
        reading.value -= minorities.iter().filter_map(|line| line.at(Period::instant(reading.period_end))).sum::<f64>();
    }
    Some(readings)
}
