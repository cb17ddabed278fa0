//! The two grand totals of a printed balance sheet.

use super::labels::Role;
use super::lines::Line;
use crate::statements::checks::agree;

/// Many statements leave both grand totals unlabelled. They are then the two largest rows, and equal.
pub fn assets(lines: &[Line]) -> Option<usize> {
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
    let assets = assets(lines)?;
    let unlabelled = || {
        Some(lines.len() - 1)
            .filter(|&last| last > assets && lines[last].is_bare_total() && lines[last - 1].role == Role::Equity)
    };
    lines.iter().rposition(|line| line.role == Role::LiabilitiesAndEquity).or_else(unlabelled)
}
