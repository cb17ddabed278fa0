//! Metrics from a printed balance sheet.

use super::labels::{self, Role};
use super::lines::{Line, agree, position};
use super::words::fits;
use crate::rows::{Financial, Metric};

pub fn read(lines: &[Line], readings: &mut Vec<Financial>) {
    let found = [
        (Metric::Cash, cash(lines)),
        (Metric::CurrentAssets, subtotal(lines, Role::CurrentAssets)),
        (Metric::TotalAssets, total_assets(lines)),
        (Metric::CurrentLiabilities, subtotal(lines, Role::CurrentLiabilities)),
        (Metric::TotalLiabilities, position(lines, Role::TotalLiabilities)),
    ];
    for (metric, at) in found {
        readings.extend(at.into_iter().flat_map(|at| lines[at].instants(metric)));
    }
    readings.extend(equity(lines).unwrap_or_default());
}

fn cash(lines: &[Line]) -> Option<usize> {
    let is_total = |line: &Line| line.role == Role::Cash && fits!(line.words, "equivalents !*");
    lines.iter().position(is_total).or_else(|| position(lines, Role::Cash))
}

/// The row so labelled, or the first unlabelled total under a heading so labelled. Where sectors of a business each
/// have one, none is the company's.
fn subtotal(lines: &[Line], role: Role) -> Option<usize> {
    let mut labelled = (0..lines.len()).filter(|&at| lines[at].role == role);
    let first = labelled.next();
    if let Some(second) = labelled.next() {
        return [first?, second].into_iter().find(|&at| fits!(lines[at].words, "total"));
    }
    // A heading of just "Current" belongs to whichever side it is on.
    let assets_end = total_assets(lines).unwrap_or(lines.len());
    let is_under = |at: usize| match fits!(lines[at].heading, "current ?total") {
        true => (at < assets_end) == (role == Role::CurrentAssets),
        false => labels::role(lines[at].heading) == role,
    };
    first.or_else(|| (0..lines.len()).find(|&at| lines[at].is_bare_total() && is_under(at)))
}

/// Many statements leave both grand totals unlabelled. They are then the two largest rows, and equal.
pub fn total_assets(lines: &[Line]) -> Option<usize> {
    let largest = largest(lines)?;
    let labelled = (0..lines.len()).filter(|&at| lines[at].role == Role::TotalAssets);
    let is_grand = |line: &Line| agree(line.first(), lines[largest].first());
    let unlabelled = || lines[..largest].iter().rposition(|line| line.is_bare_total() && is_grand(line));
    labelled.clone().find(|&at| is_grand(&lines[at])).or_else(unlabelled).or(labelled.min())
}

/// The last of the rows with the largest figure, among those that could be a grand total.
fn largest(lines: &[Line]) -> Option<usize> {
    let is_total =
        |line: &Line| line.is_bare_total() || matches!(line.role, Role::TotalAssets | Role::LiabilitiesAndEquity);
    let closing = lines.iter().rposition(|line| line.role == Role::LiabilitiesAndEquity);
    let totals = (0..lines.len()).filter(|&at| is_total(&lines[at]));
    let has_twin = |at: &usize| lines[..*at].iter().any(|line| is_total(line) && line.first() == lines[*at].first());
    closing
        .or_else(|| totals.clone().next_back().filter(has_twin))
        .or_else(|| totals.max_by(|&a, &b| lines[a].first().total_cmp(&lines[b].first())))
}

pub fn liabilities_and_equity(lines: &[Line]) -> Option<usize> {
    let assets = total_assets(lines)?;
    let unlabelled = || {
        Some(lines.len() - 1)
            .filter(|&last| last > assets && lines[last].is_bare_total() && lines[last - 1].role == Role::Equity)
    };
    lines.iter().rposition(|line| line.role == Role::LiabilitiesAndEquity).or_else(unlabelled)
}

/// The parent's share. Where only a total with noncontrolling interests is printed, they are taken out.
fn equity(lines: &[Line]) -> Option<Vec<Financial>> {
    let end = lines.iter().rposition(|line| line.role == Role::LiabilitiesAndEquity).unwrap_or(lines.len());
    let assets = total_assets(lines).filter(|&at| at < end);
    let is_grand = |line: &Line| assets.is_some_and(|at| line.first() == lines[at].first());
    let in_equity =
        |line: &Line| line.section == Role::Equity || fits!(line.heading, "equity|holders !liabilities|redeemable");
    let totals: Vec<usize> =
        (assets.map_or(0, |at| at + 1)..end).filter(|&at| lines[at].role == Role::Equity).collect();
    let unlabelled =
        || (0..end).rev().find(|&at| lines[at].is_bare_total() && in_equity(&lines[at]) && !is_grand(&lines[at]));
    let total = totals.last().copied().or_else(unlabelled)?;
    // Before 2009 minority interests stood above equity, and were no part of it.
    let is_minority = |line: &Line| line.role == Role::Noncontrolling && !fits!(line.words, "redeemable");
    let minorities =
        lines[..total].iter().rev().take_while(|line| is_minority(line) && !lines[total].opens_section).count();
    let Some(above) = total.checked_sub(minorities + 1).filter(|_| minorities > 0) else {
        return Some(lines[total].instants(Metric::Equity));
    };
    let minorities = &lines[above + 1..total];
    let parts = lines[above..total].iter().map(|line| line.beside(&lines[total])).sum();
    if lines[above].role == Role::Equity || agree(parts, lines[total].first()) {
        return Some(lines[above].instants(Metric::Equity));
    }
    let mut readings = lines[total].instants(Metric::Equity);
    for reading in readings.iter_mut().filter(|_| in_equity(&minorities[0])) {
        reading.value -= minorities.iter().filter_map(|line| line.at((None, reading.period_end))).sum::<f64>();
    }
    Some(readings)
}
