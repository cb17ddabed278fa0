//! Metrics from a printed income statement.

use super::labels::Role;
use super::lines::{Line, agree, position};
use super::words::{Words, fits};
use crate::document::grid::Figure;
use crate::financials::Reading;
use crate::rows::Metric;

/// A larger figure under a per-share heading is a count of shares, or an amount.
const MAX_WHOLE_EPS: f64 = 20.0;

pub fn read(lines: &[Line], readings: &mut Vec<Reading>) {
    let mut add = |metric, at: Option<usize>, sign: &dyn Fn(&Line) -> f64| {
        let Some(line) = at.map(|at| &lines[at]) else { return };
        let sign = sign(line);
        readings.extend(
            line.readings(metric, true)
                .into_iter()
                .map(|reading| Reading { value: reading.value * sign + 0.0, ..reading }),
        );
    };
    let pretax = position(lines, Role::PretaxIncome);
    let tax = income_tax(lines, pretax.unwrap_or(0));
    add(Metric::Revenue, revenue(lines), &|_| 1.0);
    add(Metric::CostOfRevenue, cost_of_revenue(lines), &|line| line.first().signum());
    add(Metric::GrossProfit, position(lines, Role::GrossProfit), &loss_sign);
    add(Metric::OperatingIncome, operating_income(lines), &loss_sign);
    add(Metric::PretaxIncome, pretax, &loss_sign);
    add(Metric::IncomeTax, tax, &|line| {
        tax_sign(line, pretax.map(|at| &lines[at]), tax.and_then(|at| lines.get(at + 1)))
    });
    add(Metric::NetIncome, net_income(lines), &loss_sign);
    for metric in [Metric::EpsBasic, Metric::EpsDiluted] {
        readings
            .extend(earnings_per_share(lines, metric).into_iter().flat_map(|line| per_share_readings(line, metric)));
    }
}

/// A row labelled only as a loss is sometimes printed without parentheses.
fn loss_sign(line: &Line) -> f64 {
    let is_loss = fits!(line.words, "loss !income")
        || fits!(line.words, "loss before tax")
            && line.cells[0]
                .row_label
                .as_deref()
                .is_some_and(|label| label.get(..11).is_some_and(|start| start.eq_ignore_ascii_case("loss before")));
    if is_loss && line.cells.iter().all(|cell| cell.value.is_none_or(|value| value >= 0.0)) { -1.0 } else { 1.0 }
}

fn is_cost(line: &Line) -> bool {
    let names_cost = |words| fits!(words, "cost|expense !revenue|sales");
    matches!(line.role, Role::CostOfRevenue | Role::GrossProfit)
        || names_cost(line.words)
        || line.opens_section && fits!(line.heading, "cost|expense")
}

fn revenue(lines: &[Line]) -> Option<usize> {
    let is_result = |line: &Line| {
        matches!(line.role, Role::OperatingIncome | Role::PretaxIncome | Role::NetIncome | Role::GrossProfit)
    };
    let lines = &lines[..lines.iter().position(is_result).unwrap_or(lines.len())];
    let top = &lines[..lines.iter().position(is_cost).unwrap_or(lines.len())];
    let under_revenue = |line: &Line| fits!(line.heading, "revenue|sales !cost|expense");
    let is_total = |line: &Line| match line.role {
        Role::Revenue => fits!(line.words, "total|net"),
        _ => {
            line.is_bare_total()
                && (under_revenue(line) || top.first().is_some_and(|first| first.role == Role::Revenue))
        }
    };
    // A bank's revenue comes after its interest expense.
    let after_interest = || {
        lines.iter().rposition(|line| {
            line.role == Role::Revenue
                && fits!(line.words, "revenue total|net")
                && !fits!(line.heading, "cost")
                && !fits!(line.words, "other|goods")
        })
    };
    let named_total =
        top.iter().rposition(|line| is_total(line) && (line.is_bare_total() || fits!(line.words, "total")));
    let is_lender = lines.iter().any(|line| fits!(line.words, "net interest income ?net"));
    let sum = (2..top.len()).rev().find(|&at| {
        (top[at].role == Role::Revenue || under_revenue(&top[at]))
            && agree(top[..at].iter().map(|line| line.beside(&top[at])).sum(), top[at].first())
    });
    let only_line = || {
        (top.len() == 1 && !is_lender && (under_revenue(&top[0]) || fits!(top[0].words, "revenue|sales"))).then_some(0)
    };
    let found =
        named_total.max(sum).or_else(|| top.iter().rposition(is_total).filter(|&at| !fits!(top[at].words, "other")));
    match is_lender {
        true => after_interest().or(found),
        false => found.or_else(after_interest).or_else(|| position(top, Role::Revenue)).or_else(only_line),
    }
}

fn cost_of_revenue(lines: &[Line]) -> Option<usize> {
    let is_total = |line: &Line| {
        line.role == Role::CostOfRevenue && fits!(line.words, "total")
            || line.is_bare_total() && fits!(line.heading, "cost revenue|sales|goods !expense")
    };
    let mut parts = (0..lines.len()).filter(|&at| lines[at].role == Role::CostOfRevenue);
    lines.iter().position(is_total).or_else(|| parts.next().filter(|_| parts.next().is_none()))
}

/// Where segments come first, the company's own figure is the last.
fn operating_income(lines: &[Line]) -> Option<usize> {
    let above =
        &lines[..position(lines, Role::PretaxIncome).or(position(lines, Role::NetIncome)).unwrap_or(lines.len())];
    let mut found = (0..above.len()).filter(|&at| above[at].role == Role::OperatingIncome);
    let is_sector =
        |at: &usize| above[at + 1..].iter().any(|line| line.role == Role::Revenue && !fits!(line.words, "other"));
    found.next_back().filter(|at| !is_sector(at))
}

fn income_tax(lines: &[Line], from: usize) -> Option<usize> {
    let end = lines[from..].iter().position(|line| line.role == Role::NetIncome).map_or(lines.len(), |at| from + at);
    let is_total = |line: &Line| line.is_bare_total() && fits!(line.heading, "tax");
    (from..end)
        .find(|&at| lines[at].role == Role::IncomeTax && !fits!(lines[at].words, "federal") || is_total(&lines[at]))
}

/// An expense is positive. The arithmetic of the rows around it tells how it was printed.
fn tax_sign(tax: &Line, pretax: Option<&Line>, next: Option<&Line>) -> f64 {
    let (Some(pretax), Some(next)) = (pretax, next) else { return 1.0 };
    let (before, after) = (pretax.beside(tax) * loss_sign(pretax), next.beside(tax) * loss_sign(next));
    let is_added = agree(before + tax.first(), after)
        && (before + tax.first() - after).abs() < (before - tax.first() - after).abs();
    let always_opposes = || {
        before > 0.0
            && tax.cells.iter().all(|cell| cell.value.is_none_or(|value| value < 0.0))
            && !agree(before - tax.first(), after)
            && !fits!(tax.words, "provision")
    };
    if is_added || always_opposes() { -1.0 } else { 1.0 }
}

/// The parent's share, before preferred dividends.
pub fn net_income(lines: &[Line]) -> Option<usize> {
    let is_income = |line: &Line| matches!(line.role, Role::NetIncome | Role::AttributedIncome) && !is_per_share(line);
    let first = lines.iter().position(is_income)?;
    let ends = |line: &Line| {
        is_per_share(line)
            || line.role == Role::ComprehensiveIncome
            || fits!(line.words | line.heading, "comprehensive")
    };
    let rest = first + 1..lines[first + 1..].iter().position(ends).map_or(lines.len(), |at| first + 1 + at);
    let is_parents = |at: &usize| {
        let line = &lines[*at];
        let is_named = fits!(line.heading, "attributable")
            && fits!(line.words, "controlling|holders|* !noncontrolling|preferred|continuing|discontinued");
        (is_income(line) || is_named)
            && !fits!(line.words, "preferred|including|redeemable")
            && !agree(line.first(), 0.0)
    };
    let Some(minority) = rest.clone().find(|&at| lines[at].role == Role::Noncontrolling) else { return Some(first) };
    let is_share = |at: &usize| {
        is_parents(at)
            && (lines[*at].role != Role::NetIncome || *at > minority && lines[*at].first() != lines[first].first())
    };
    rest.into_iter().find(is_share).or(Some(first))
}

pub fn is_per_share(line: &Line) -> bool {
    let has_cents =
        || line.cells.iter().filter_map(|cell| Figure::parse(&cell.text)).any(|figure| figure.decimals >= 2);
    line.role == Role::PerShare
        || (fits!(line.heading | line.share_heading, "per") || fits!(line.words, "basic|diluted")) && has_cents()
}

/// The line for all operations. Before 1997 basic was called primary, or went unnamed.
fn earnings_per_share<'a>(lines: &'a [Line<'a>], metric: Metric) -> Option<&'a Line<'a>> {
    let rank = |line: &Line| {
        let named =
            [line.words, line.heading, line.share_heading].into_iter().find(|words| fits!(*words, "basic|diluted"));
        let is_wanted = match metric {
            Metric::EpsDiluted => named.is_some_and(|words| fits!(words, "diluted")),
            _ => named.is_none_or(|words| fits!(words, "basic")),
        };
        let subject = if fits!(line.words, "income|loss|continuing|discontinued|dividends|total") {
            line.words
        } else {
            line.words | line.heading
        };
        let is_aside = fits!(subject, "dividends|adjusted|preferred") && !fits!(subject, "after")
            || fits!(subject, "discontinued|extraordinary !before|continuing|including");
        let is_earnings = fits!(line.words | line.heading | line.share_heading, "income|loss|basic|diluted");
        let is_partial = fits!(subject, "continuing|before !discontinued") || fits!(subject, "before");
        (is_wanted
            && is_earnings
            && !is_aside
            && !fits!(line.heading, "adjusted")
            && is_per_share(line)
            && is_small(line))
        .then_some((is_partial, named.is_none()))
    };
    lines.iter().filter_map(|line| Some((rank(line)?, line))).min_by_key(|(rank, _)| *rank).map(|(_, line)| line)
}

fn is_small(line: &Line) -> bool {
    let counts_shares = |words: Words| fits!(words, "shares|average") && !fits!(words, "per");
    let figures = || line.amounts().into_iter().filter_map(|cell| Figure::parse(&cell.text));
    !counts_shares(line.words) && figures().all(|figure| figure.decimals >= 2 || figure.value().abs() < MAX_WHOLE_EPS)
}

/// No scale applies, so the figures are taken as printed.
fn per_share_readings(line: &Line, metric: Metric) -> Vec<Reading> {
    let printed = |reading: Reading| {
        let cell = line
            .amounts()
            .into_iter()
            .find(|cell| (cell.period_start, cell.period_end) == (reading.period_start, Some(reading.period_end)))?;
        let figure = Figure::parse(&cell.text)?;
        let value = if figure.suffix.is_some() { reading.value } else { figure.value() * loss_sign(line) };
        let unit = reading.unit.as_deref().filter(|unit| !matches!(*unit, "shares" | "pure"));
        let unit = unit.map(|unit| format!("{}/shares", unit.trim_end_matches("/shares")).into());
        Some(Reading { value, unit, ..reading })
    };
    line.readings(metric, true).into_iter().filter_map(printed).collect()
}
