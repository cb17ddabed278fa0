//! Checks printed metrics against the EX-27 schedule, and fills their gaps from it.
//!
//! Filers often mistyped a schedule's multiplier or dates. Where it shares figures with the printed statements,
//! those show the true scale and period, and correct the figures that it adds.

use chrono::Months;

use crate::period::Period;
use crate::rows::{Confidence, Date, Fact, Financial, FinancialMethod, Metric, Origin, Problem, Stage};
use crate::statements::checks::agree;
use crate::xbrl::Facts;

/// Of several tags for a metric, the first that is not zero is taken. Filers typed 0 for "does not apply".
const TAGS: &[(Metric, &[&str])] = &[
    (Metric::TotalAssets, &["TOTAL-ASSETS"]),
    (Metric::NetIncome, &["NET-INCOME"]),
    (Metric::Revenue, &["TOTAL-REVENUES", "TOTAL-REVENUE", "GROSS-OPERATING-REVENUE", "SALES"]),
    (Metric::CostOfRevenue, &["CGS"]),
    (Metric::PretaxIncome, &["INCOME-PRETAX"]),
    (Metric::IncomeTax, &["INCOME-TAX", "INCOME-TAX-EXPENSE"]),
    (Metric::EpsBasic, &["EPS-BASIC", "EPS-PRIMARY"]),
    (Metric::EpsDiluted, &["EPS-DILUTED"]),
    (Metric::Cash, &["CASH"]),
    (Metric::CurrentAssets, &["CURRENT-ASSETS", "TOTAL-CURRENT-ASSETS"]),
    (Metric::CurrentLiabilities, &["CURRENT-LIABILITIES"]),
    (Metric::TotalLiabilities, &["TOTAL-LIABILITIES"]),
    (Metric::OperatingCashFlow, &["CASH-FLOW-OPERATIONS"]),
];
/// Metrics whose tags mean exactly what the printed line does, so that a difference is worth a warning.
const COMPARED: [Metric; 2] = [Metric::TotalAssets, Metric::NetIncome];
/// What a wrong multiplier can be off by.
const FACTORS: [f64; 5] = [1.0, 1e3, 1e6, 1e-3, 1e-6];

pub fn fill(facts: &Facts, readings: &mut Vec<Financial>, problems: &mut Vec<Problem>) {
    let own = facts.facts.iter().filter(|fact| fact.origin == Origin::Ex27 && fact.dimensions.is_empty());
    let own: Vec<&Fact> = own.filter(|fact| fact.value.is_some_and(|value| value != 0.0)).collect();
    // Later schedules are other years or other registrants.
    let Some(latest) = own.iter().min_by_key(|fact| std::cmp::Reverse(fact.period_end)) else { return };
    let current: Vec<&Fact> = own
        .iter()
        .copied()
        .filter(|fact| (fact.document, fact.period_end) == (latest.document, latest.period_end))
        .collect();
    let scheduled: Vec<Financial> = TAGS.iter().filter_map(|(metric, tags)| reading(*metric, tags, &current)).collect();

    let amounts = || scheduled.iter().filter(|reading| !reading.metric.is_per_share());
    let matches: Vec<(&Financial, f64)> = amounts().filter_map(|reading| counterpart(reading, readings)).collect();
    let factor = matches.first().map(|(_, factor)| *factor);
    let period = |is_flow| {
        matches
            .iter()
            .map(|(printed, _)| (printed.period_start, printed.period_end))
            .find(|(start, _)| start.is_some() == is_flow)
    };
    let (instant, flow) = (period(false), period(true));
    problems.extend(disagreement(&scheduled, readings, factor).map(|problem| problem.in_document(latest.document)));

    for mut reading in scheduled {
        let corrected = match reading.period_start {
            Some(start) => flow.or_else(|| Some((moved(start, reading.period_end, instant?.1), instant?.1))),
            None => instant.or(flow.map(|(_, end)| (None, end))),
        };
        (reading.period_start, reading.period_end) = corrected.unwrap_or((reading.period_start, reading.period_end));
        if !reading.metric.is_per_share() {
            reading.value *= factor.unwrap_or(1.0);
        }
        reading.confidence = if corrected.is_some() { Confidence::Medium } else { Confidence::Low };
        if !readings.iter().any(|printed| printed.metric == reading.metric) {
            readings.push(reading);
        }
    }
}

/// The start of a period of the same length in months that ends on `to`.
fn moved(start: Date, end: Date, to: Date) -> Option<Date> {
    let months = Months::new(Period { start: Some(start), end }.months() as u32);
    if end == to { Some(start) } else { to.succ_opt()?.checked_sub_months(months) }
}

fn reading(metric: Metric, tags: &[&str], facts: &[&Fact]) -> Option<Financial> {
    let fact = tags.iter().find_map(|tag| facts.iter().find(|fact| fact.concept.strip_prefix("ex27:") == Some(tag)))?;
    let is_instant = matches!(
        metric,
        Metric::TotalAssets
            | Metric::Cash
            | Metric::CurrentAssets
            | Metric::CurrentLiabilities
            | Metric::TotalLiabilities
    );
    Some(Financial {
        metric,
        period_start: if is_instant { None } else { Some(fact.period_start?) },
        period_end: fact.period_end?,
        value: fact.value?,
        unit: fact.unit.clone(),
        method: FinancialMethod::Ex27,
        concept: Some(fact.concept.clone()),
        fact_id: Some(fact.fact_id),
        ..Financial::default()
    })
}

/// The printed reading with the same digits, and what the schedule's must be multiplied by to equal it.
fn counterpart<'a>(scheduled: &Financial, printed: &'a [Financial]) -> Option<(&'a Financial, f64)> {
    let same_metric = || printed.iter().filter(|reading| reading.metric == scheduled.metric);
    FACTORS.into_iter().find_map(|factor| {
        Some((same_metric().find(|reading| agree(reading.value, scheduled.value * factor))?, factor))
    })
}

fn disagreement(scheduled: &[Financial], printed: &[Financial], factor: Option<f64>) -> Option<Problem> {
    let is_printed = |reading: &&Financial| printed.iter().any(|other| other.metric == reading.metric);
    let mut compared = scheduled.iter().filter(|reading| COMPARED.contains(&reading.metric)).filter(is_printed);
    let message = match (compared.find(|reading| counterpart(reading, printed).is_none()), factor) {
        (Some(reading), _) => format!(
            "the EX-27 gives {} as {}, which the statements do not; they are used",
            reading.concept.as_deref()?,
            reading.value
        ),
        (None, Some(factor)) if factor != 1.0 => {
            format!("the statements show {factor} times the EX-27's amounts; their scale is used")
        }
        _ => return None,
    };
    Some(Problem::warning(Stage::Financials, "schedule_differs", message))
}
