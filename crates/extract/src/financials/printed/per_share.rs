//! Earnings per share, from the foot of a printed income statement.

use super::values::{flows, loss_sign};
use crate::rows::{Financial, Metric};
use crate::statements::printed::lines::Line;
use crate::statements::printed::{Words, fits};

/// A larger figure under a per-share heading is a count of shares, or an amount.
const MAX_WHOLE_EPS: f64 = 20.0;

pub fn read(lines: &[Line], readings: &mut Vec<Financial>) {
    for metric in [Metric::EpsBasic, Metric::EpsDiluted] {
        readings.extend(earnings_per_share(lines, metric).into_iter().flat_map(|line| as_printed(line, metric, lines)));
    }
}

/// The line for all operations. Before 1997 basic was called primary, or went unnamed.
fn earnings_per_share<'a>(lines: &'a [Line<'a>], metric: Metric) -> Option<&'a Line<'a>> {
    let is_undiluted = lines.iter().any(|line| fits!(line.words, BASIC, DILUTED));
    let rank = |line: &Line| {
        let named =
            [line.words, line.heading, line.share_heading].into_iter().find(|words| fits!(*words, BASIC | DILUTED));
        let is_wanted = match metric {
            Metric::EpsDiluted => named.map_or(is_undiluted, |words| fits!(words, DILUTED)),
            _ => named.is_none_or(|words| fits!(words, BASIC)),
        };
        let stands_alone = fits!(line.words, NET | CONTINUING | DISCONTINUED | DIVIDENDS | TOTAL);
        let subject = if stands_alone { line.words } else { line.words | line.heading };
        let is_aside = fits!(subject, DIVIDENDS | PREFERRED; not AFTER)
            || fits!(line.words, COMPREHENSIVE; not NET)
            || fits!(line.heading, COMPREHENSIVE, PER; not NET)
            || fits!(line.words | line.heading, ADJUSTED)
            || fits!(subject, DISCONTINUED | EXTRAORDINARY; not BEFORE | CONTINUING | INCLUDING);
        let is_earnings = fits!(line.words | line.heading | line.share_heading, INCOME | LOSS | BASIC | DILUTED)
            && !fits!(line.words, CAPITAL);
        let is_partial = fits!(subject, CONTINUING; not DISCONTINUED) || fits!(subject, BEFORE);
        let is_owners = fits!(line.words | line.heading, ATTRIBUTABLE);
        (is_wanted && is_earnings && !is_aside && line.is_per_share() && is_small(line)).then_some((
            is_partial,
            named.is_none(),
            !is_owners,
        ))
    };
    lines.iter().filter_map(|line| Some((rank(line)?, line))).min_by_key(|(rank, _)| *rank).map(|(_, line)| line)
}

fn is_small(line: &Line) -> bool {
    let counts_shares = |words: Words| fits!(words, SHARES | AVERAGE) && !fits!(words, PER);
    let figures = || line.amounts().into_iter().filter_map(|cell| line.figure(cell));
    !counts_shares(line.words) && figures().all(|figure| figure.decimals >= 2 || figure.value().abs() < MAX_WHOLE_EPS)
}

/// No scale applies, so the figures are taken as printed.
fn as_printed(line: &Line, metric: Metric, lines: &[Line]) -> Vec<Financial> {
    let printed = |reading: Financial| {
        let cell = line
            .amounts()
            .into_iter()
            .find(|cell| (cell.period_start, cell.period_end) == (reading.period_start, Some(reading.period_end)))?;
        let figure = line.figure(cell)?;
        let value = if figure.suffix.is_some() { reading.value } else { figure.value() * loss_sign(line) };
        let unit = reading.unit.as_deref().filter(|unit| !matches!(*unit, "shares" | "pure"));
        let unit = unit.map(|unit| format!("{}/shares", unit.trim_end_matches("/shares")).into());
        Some(Financial { value, unit, ..reading })
    };
    flows(line, metric, lines).into_iter().filter_map(printed).collect()
}
