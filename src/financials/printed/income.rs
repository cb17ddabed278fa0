//! Metrics from a printed income statement.

use super::captions::has_any;
use super::labels::Role;
use super::lines::{Line, agree, position};
use super::words::{Words, fits};
use crate::document::grid::Figure;
use crate::financials::Reading;
use crate::rows::Metric;

/// A larger figure under a per-share heading is a count of shares, or an amount.
const MAX_WHOLE_EPS: f64 = 20.0;
/// Lines of revenue that are tried for a sum.
const MAX_REVENUE_LINES: usize = 30;
/// Lines from the tax to the result after it, such as the share of associates.
const MAX_LINES_BELOW_TAX: usize = 3;

pub fn read(lines: &[Line], readings: &mut Vec<Reading>) {
    let pretax = position(lines, Role::PretaxIncome);
    let found = [
        (Metric::Revenue, revenue(lines)),
        (Metric::CostOfRevenue, cost_of_revenue(lines)),
        (Metric::GrossProfit, position(lines, Role::GrossProfit)),
        (Metric::OperatingIncome, operating_income(lines)),
        (Metric::PretaxIncome, pretax),
        (Metric::IncomeTax, income_tax(lines, pretax.unwrap_or(0))),
        (Metric::NetIncome, net_income(lines)),
    ];
    for (metric, at) in found.into_iter().filter_map(|(metric, at)| Some((metric, at?))) {
        let sign = match metric {
            Metric::Revenue => 1.0,
            Metric::CostOfRevenue => lines[at].cells.iter().filter_map(|cell| cell.value).sum::<f64>().signum(),
            Metric::IncomeTax => pretax.map_or(1.0, |pretax| tax_sign(&lines[pretax], &lines[at], &lines[at + 1..])),
            _ => loss_sign(&lines[at]),
        };
        readings.extend(lines[at].readings(metric, true).into_iter().map(|reading| signed(reading, sign)));
    }
    for metric in [Metric::EpsBasic, Metric::EpsDiluted] {
        readings
            .extend(earnings_per_share(lines, metric).into_iter().flat_map(|line| per_share_readings(line, metric)));
    }
}

/// Adding zero turns a negative zero into a plain one.
fn signed(reading: Reading, sign: f64) -> Reading {
    Reading { value: reading.value * sign + 0.0, ..reading }
}

/// A row labelled only as a loss is sometimes printed without parentheses.
fn loss_sign(line: &Line) -> f64 {
    let subject = if fits!(line.words, "income|loss|increase") { line.words } else { line.words | line.heading };
    let label = line.label();
    // In "loss before income taxes", income is the tax's.
    let is_loss = fits!(subject, "loss !income")
        || line.role == Role::PretaxIncome && has_any(label, &["loss before"]) && !label.contains(['(', '/']);
    if is_loss && line.cells.iter().all(|cell| cell.value.is_none_or(|value| value >= 0.0)) { -1.0 } else { 1.0 }
}

fn is_cost(line: &Line) -> bool {
    let names_cost = fits!(line.words, "cost") || fits!(line.words, "expense !revenue|sales");
    line.role != Role::Revenue && (names_cost || line.opens_section && fits!(line.heading, "cost|expense"))
}

fn revenue(lines: &[Line]) -> Option<usize> {
    let is_result = |line: &Line| {
        matches!(line.role, Role::OperatingIncome | Role::PretaxIncome | Role::NetIncome | Role::GrossProfit)
    };
    let lines = &lines[..lines.iter().position(is_result).unwrap_or(lines.len())];
    let top = &lines[..lines.iter().position(is_cost).unwrap_or(lines.len())];
    let is_company_total = |line: &Line| {
        line.role == Role::Revenue
            && fits!(line.words, "revenue total|net !other|goods")
            && !fits!(line.heading, "cost")
    };
    // A bank's revenue comes after its interest expense.
    let below_costs = || lines.iter().rposition(is_company_total);
    match lines.iter().any(|line| fits!(line.words, "net interest income ?net")) {
        true => below_costs()
            .or_else(|| top.iter().rposition(|line| line.role == Role::Revenue && fits!(line.words, "total"))),
        false => revenue_total(top)
            .or_else(below_costs)
            .or_else(|| position(top, Role::Revenue))
            .or_else(|| sole_revenue(top)),
    }
}

/// Among the lines above the costs, the last that is called a total or is the sum of those before it.
fn revenue_total(top: &[Line]) -> Option<usize> {
    let is_revenue = |line: &Line| line.role == Role::Revenue || fits!(line.heading, "revenue|sales !cost|expense");
    let is_total = |at: &usize| {
        let line = &top[*at];
        let is_sum = || {
            (2..MAX_REVENUE_LINES).contains(at)
                && agree(top[..*at].iter().map(|part| part.beside(line)).sum(), line.first())
        };
        match line.role {
            Role::Revenue => fits!(line.words, "total !other") || is_sum(),
            _ if line.is_bare_total() => is_revenue(line) || is_revenue(&top[0]),
            _ => fits!(line.words, "total income ?capital|operating") || is_revenue(line) && is_sum(),
        }
    };
    let is_net = |line: &Line| line.role == Role::Revenue && fits!(line.words, "net !other");
    let (total, net) = ((0..top.len()).rfind(is_total), top.iter().rposition(is_net));
    // Net revenue may follow a gross total, less allowances.
    total.max(net.filter(|&at| total.is_none() || !fits!(top[at].words, "goods")))
}

fn sole_revenue(top: &[Line]) -> Option<usize> {
    let names_revenue = |line: &Line| fits!(line.words, "revenue|sales");
    let is_alone = top.len() == 1 && fits!(top[0].heading, "revenue|sales");
    (is_alone
        || names_revenue(top.first()?)
            && !fits!(top[0].heading, "revenue|sales")
            && !top[1..].iter().any(names_revenue))
    .then_some(0)
}

fn cost_of_revenue(lines: &[Line]) -> Option<usize> {
    let under_costs = |line: &Line| fits!(line.heading, "cost revenue|sales|goods !expense");
    let is_total = |line: &Line| {
        line.role == Role::CostOfRevenue && fits!(line.words, "total")
            || fits!(line.words, "total cost ?total")
            || line.is_bare_total() && under_costs(line)
    };
    let gross = position(lines, Role::GrossProfit);
    let total = lines[..gross.unwrap_or(lines.len())]
        .iter()
        .position(|line| is_total(line) && (gross.is_some() || !fits!(line.words, "total cost ?total")));
    // One of several costs of revenue is not the whole.
    let mut parts = (0..lines.len())
        .filter(|&at| lines[at].role == Role::CostOfRevenue || lines[at].label().starts_with("Cost of "));
    total.or_else(|| parts.next().filter(|&at| lines[at].role == Role::CostOfRevenue && parts.next().is_none()))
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
fn tax_sign(pretax: &Line, tax: &Line, below: &[Line]) -> f64 {
    let mut rest = pretax.beside(tax) * loss_sign(pretax);
    let is_profit = rest > 0.0;
    for line in below.iter().take(MAX_LINES_BELOW_TAX) {
        let result = line.beside(tax) * loss_sign(line);
        let (added, taken) = (rest + tax.first(), rest - tax.first());
        if (agree(added, result) || agree(taken, result)) && added != taken {
            return if (added - result).abs() < (taken - result).abs() { -1.0 } else { 1.0 };
        }
        rest += line.beside(tax);
    }
    if is_profit && tax.cells.iter().all(|cell| cell.value.is_none_or(|value| value < 0.0)) { -1.0 } else { 1.0 }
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
    let is_undiluted = lines.iter().any(|line| fits!(line.words, "basic diluted"));
    let rank = |line: &Line| {
        let named =
            [line.words, line.heading, line.share_heading].into_iter().find(|words| fits!(*words, "basic|diluted"));
        let is_wanted = match metric {
            Metric::EpsDiluted => named.map_or(is_undiluted, |words| fits!(words, "diluted")),
            _ => named.is_none_or(|words| fits!(words, "basic")),
        };
        let stands_alone = fits!(line.words, "net|continuing|discontinued|dividends|total");
        let subject = if stands_alone { line.words } else { line.words | line.heading };
        let is_aside = fits!(subject, "dividends|preferred !after")
            || fits!(line.words, "comprehensive !net")
            || fits!(line.heading, "comprehensive per !net")
            || fits!(line.words | line.heading, "adjusted")
            || fits!(subject, "discontinued|extraordinary !before|continuing|including");
        let is_earnings = fits!(line.words | line.heading | line.share_heading, "income|loss|basic|diluted")
            && !fits!(line.words, "capital");
        let is_partial = fits!(subject, "continuing !discontinued") || fits!(subject, "before");
        let is_owners = fits!(line.words | line.heading, "attributable");
        (is_wanted && is_earnings && !is_aside && is_per_share(line) && is_small(line)).then_some((
            is_partial,
            named.is_none(),
            !is_owners,
        ))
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
