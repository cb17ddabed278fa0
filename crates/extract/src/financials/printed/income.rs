//! Metrics from a printed income statement.

use super::per_share;
use super::values::{flows, loss_sign};
use crate::english::phrases;
use crate::period::Period;
use crate::rows::{Financial, Metric};
use crate::statements::checks::agree;
use crate::statements::printed::fits;
use crate::statements::printed::labels::Role;
use crate::statements::printed::lines::{Line, position};

/// No statement lists more lines of revenue. Trying more for a sum would make the work quadratic.
const MAX_REVENUE_LINES: usize = 30;
/// Lines from the tax to the result after it, such as the share of associates.
const MAX_LINES_BELOW_TAX: usize = 3;

pub fn read(lines: &[Line], readings: &mut Vec<Financial>) {
    let revenue = revenue(lines);
    let sectors: Vec<&Line> = revenue.into_iter().flat_map(|first| later_sectors(lines, first)).collect();
    for mut reading in revenue.into_iter().flat_map(|at| flows(&lines[at], Metric::Revenue, lines)) {
        reading.value += sectors
            .iter()
            .filter_map(|line| line.at(Period { start: reading.period_start, end: reading.period_end }))
            .sum::<f64>();
        readings.push(reading);
    }
    let is_whole = sectors.is_empty();
    let pretax = if is_whole {
        position(lines, Role::PretaxIncome)
    } else {
        lines.iter().rposition(|line| line.role == Role::PretaxIncome)
    };
    let found = [
        (Metric::CostOfRevenue, cost_of_revenue(lines).filter(|_| is_whole)),
        (Metric::GrossProfit, position(lines, Role::GrossProfit).filter(|_| is_whole)),
        (Metric::OperatingIncome, operating_income(lines).filter(|_| is_whole)),
        (Metric::PretaxIncome, pretax),
        (Metric::IncomeTax, income_tax(lines, pretax.unwrap_or(0))),
        (Metric::NetIncome, net_income(lines)),
    ];
    for (metric, at) in found.into_iter().filter_map(|(metric, at)| Some((metric, at?))) {
        let sign = match metric {
            Metric::CostOfRevenue => lines[at].cells.iter().filter_map(|cell| cell.value).sum::<f64>().signum(),
            Metric::IncomeTax => pretax.map_or(1.0, |pretax| tax_sign(&lines[pretax], &lines[at], &lines[at + 1..])),
            _ => loss_sign(&lines[at]),
        };
        readings.extend(flows(&lines[at], metric, lines).into_iter().map(|reading| signed(reading, sign)));
    }
    per_share::read(lines, readings);
}

/// Adding zero turns a negative zero into a plain one.
fn signed(reading: Financial, sign: f64) -> Financial {
    Financial { value: reading.value * sign + 0.0, ..reading }
}

fn is_cost(line: &Line) -> bool {
    let names_cost = fits!(line.words, COST) || fits!(line.words, EXPENSE; not REVENUE | SALES);
    line.role != Role::Revenue && (names_cost || line.opens_section && fits!(line.heading, COST | EXPENSE))
}

fn revenue(lines: &[Line]) -> Option<usize> {
    let is_result = |line: &Line| {
        matches!(line.role, Role::OperatingIncome | Role::PretaxIncome | Role::NetIncome | Role::GrossProfit)
    };
    let lines = &lines[..lines.iter().position(is_result).unwrap_or(lines.len())];
    let top = &lines[..lines.iter().position(is_cost).unwrap_or(lines.len())];
    let is_company_total = |line: &Line| {
        line.role == Role::Revenue
            && fits!(line.words, REVENUE, TOTAL | NET; not OTHER | GOODS)
            && !fits!(line.heading, COST)
    };
    // A bank's revenue comes after its interest expense.
    let below_costs = || lines.iter().rposition(is_company_total);
    match lines.iter().any(|line| fits!(line.words, NET, INTEREST, INCOME; only NET)) {
        true => below_costs()
            .or_else(|| top.iter().rposition(|line| line.role == Role::Revenue && fits!(line.words, TOTAL))),
        false => revenue_total(top)
            .or_else(below_costs)
            .or_else(|| position(top, Role::Revenue))
            .or_else(|| sole_revenue(top)),
    }
}

/// Among the lines above the costs, the last that is called a total or is the sum of those before it.
fn revenue_total(top: &[Line]) -> Option<usize> {
    let is_revenue =
        |line: &Line| line.role == Role::Revenue || fits!(line.heading, REVENUE | SALES; not COST | EXPENSE);
    let is_total = |at: &usize| {
        let line = &top[*at];
        let is_sum = || {
            (2..MAX_REVENUE_LINES).contains(at)
                && agree(top[..*at].iter().map(|part| part.beside(line)).sum(), line.first())
        };
        match line.role {
            Role::Revenue => fits!(line.words, TOTAL; not OTHER) || is_sum(),
            _ if line.is_bare_total() => is_revenue(line) || is_revenue(&top[0]),
            _ => fits!(line.words, TOTAL, INCOME; only CAPITAL | OPERATING) || is_revenue(line) && is_sum(),
        }
    };
    let is_net = |line: &Line| line.role == Role::Revenue && fits!(line.words, NET; not OTHER);
    let (total, net) = ((0..top.len()).rfind(is_total), top.iter().rposition(is_net));
    // Net revenue may follow a gross total, less allowances.
    total.max(net.filter(|&at| total.is_none() || !fits!(top[at].words, GOODS)))
}

fn sole_revenue(top: &[Line]) -> Option<usize> {
    let names_revenue = |line: &Line| fits!(line.words, REVENUE | SALES);
    let is_alone = top.len() == 1 && fits!(top[0].heading, REVENUE | SALES);
    (is_alone
        || names_revenue(top.first()?)
            && !fits!(top[0].heading, REVENUE | SALES)
            && !top[1..].iter().any(names_revenue))
    .then_some(0)
}

fn cost_of_revenue(lines: &[Line]) -> Option<usize> {
    let under_costs = |line: &Line| fits!(line.heading, COST, REVENUE | SALES | GOODS; not EXPENSE);
    let is_total = |line: &Line| {
        line.role == Role::CostOfRevenue && fits!(line.words, TOTAL)
            || fits!(line.words, TOTAL, COST; only TOTAL)
            || line.is_bare_total() && under_costs(line)
    };
    let gross = position(lines, Role::GrossProfit);
    let total = lines[..gross.unwrap_or(lines.len())]
        .iter()
        .position(|line| is_total(line) && (gross.is_some() || !fits!(line.words, TOTAL, COST; only TOTAL)));
    // One of several costs of revenue is not the whole.
    let mut parts = (0..lines.len())
        .filter(|&at| lines[at].role == Role::CostOfRevenue || phrases!("cost of").open(lines[at].label()));
    total.or_else(|| parts.next().filter(|&at| lines[at].role == Role::CostOfRevenue && parts.next().is_none()))
}

/// Where segments come first, the company's own figure is the last.
fn operating_income(lines: &[Line]) -> Option<usize> {
    let end = position(lines, Role::PretaxIncome).or(position(lines, Role::NetIncome)).unwrap_or(lines.len());
    lines[..end].iter().rposition(|line| line.role == Role::OperatingIncome)
}

fn income_tax(lines: &[Line], from: usize) -> Option<usize> {
    let end = lines[from..].iter().position(|line| line.role == Role::NetIncome).map_or(lines.len(), |at| from + at);
    let is_total = |line: &Line| line.is_bare_total() && fits!(line.heading, TAX);
    (from..end)
        .find(|&at| lines[at].role == Role::IncomeTax && !fits!(lines[at].words, FEDERAL) || is_total(&lines[at]))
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
fn net_income(lines: &[Line]) -> Option<usize> {
    let is_income = |line: &Line| matches!(line.role, Role::NetIncome | Role::AttributedIncome) && !line.is_per_share();
    let Some(first) = lines.iter().position(is_income) else { return unnamed_result(lines) };
    let ends = |line: &Line| {
        line.is_per_share() || line.role == Role::ComprehensiveIncome || fits!(line.words | line.heading, COMPREHENSIVE)
    };
    let rest = first + 1..lines[first + 1..].iter().position(ends).map_or(lines.len(), |at| first + 1 + at);
    let is_parents = |at: &usize| {
        let line = &lines[*at];
        let is_named = fits!(line.heading, ATTRIBUTABLE)
            && fits!(line.words, CONTROLLING | HOLDERS | UNKNOWN; not NONCONTROLLING | PREFERRED | CONTINUING | DISCONTINUED);
        (is_income(line) || is_named)
            && !fits!(line.words, PREFERRED | INCLUDING | REDEEMABLE)
            && !agree(line.first(), 0.0)
    };
    let Some(minority) = rest.clone().find(|&at| lines[at].role == Role::Noncontrolling) else { return Some(first) };
    let is_share = |at: &usize| {
        is_parents(at)
            && (lines[*at].role != Role::NetIncome || *at > minority && lines[*at].first() != lines[first].first())
    };
    rest.into_iter().find(is_share).or(Some(first))
}

/// The last line above the figures per share, where it is unlabelled, just "Profit", or the comprehensive result of a
/// company with no other comprehensive income.
fn unnamed_result(lines: &[Line]) -> Option<usize> {
    let last = lines.iter().position(Line::is_per_share)?.checked_sub(1)?;
    let has_other = lines.iter().any(|line| fits!(line.words | line.heading, OTHER, COMPREHENSIVE));
    let follows_tax =
        lines[..last].last().is_some_and(|line| matches!(line.role, Role::IncomeTax | Role::PretaxIncome));
    let line = &lines[last];
    let is_result = line.label().is_empty()
        || fits!(line.words, INCOME | LOSS; only PERIOD)
        || line.role == Role::ComprehensiveIncome && follows_tax;
    (is_result && !has_other).then_some(last)
}

/// The revenue of each later sector. A manufacturer with a finance arm may print one business after another, each from
/// its revenue to its result, with no line for the revenue of the whole.
fn later_sectors<'a>(lines: &'a [Line<'a>], first: usize) -> impl Iterator<Item = &'a Line<'a>> {
    let is_result = |line: &Line| matches!(line.role, Role::OperatingIncome | Role::PretaxIncome);
    let rest = lines[first..].iter().position(is_result).map_or(&[][..], |at| &lines[first + at..]);
    let rest = &rest[..position(rest, Role::IncomeTax).unwrap_or(0)];
    rest.iter()
        .filter(|line| line.opens_section && fits!(line.words, REVENUE; only TOTAL) && !fits!(line.heading, OTHER))
}
