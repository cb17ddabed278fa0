//! `financials` read from the printed statements alone, against the tags or the EX-27 that was hidden.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::evidence::Evidence;
use super::tally::{Tally, close, dated, mismatch, near};
use crate::audit::measures::Measure;
use crate::figures::figure;
use crate::rows::{Cell, Date, Fact, Filing, Financial, Metric, Origin};
use crate::submission::{Family, Form};
use crate::xbrl::xml;

/// The concepts that mean a metric beyond doubt. This list is the key's own, so that a fault in the extractor's
/// wider one can't vouch for itself. Any of a filing's values for them is right.
const CONCEPTS: &[(Metric, &[&str])] = &[
    (
        Metric::Revenue,
        &[
            "Revenues",
            "RevenueFromContractWithCustomerExcludingAssessedTax",
            "SalesRevenueNet",
            "RevenuesNetOfInterestExpense",
        ],
    ),
    (Metric::OperatingIncome, &["OperatingIncomeLoss"]),
    (Metric::NetIncome, &["NetIncomeLoss"]),
    (Metric::EpsDiluted, &["EarningsPerShareDiluted"]),
    (Metric::CurrentAssets, &["AssetsCurrent"]),
    (Metric::TotalAssets, &["Assets"]),
    (Metric::CurrentLiabilities, &["LiabilitiesCurrent"]),
    (Metric::TotalLiabilities, &["Liabilities"]),
    (Metric::Equity, &["StockholdersEquity"]),
    (Metric::OperatingCashFlow, &["NetCashProvidedByUsedInOperatingActivities"]),
    (Metric::FinancingCashFlow, &["NetCashProvidedByUsedInFinancingActivities"]),
];
const SCHEDULE_TAGS: &[(Metric, &[&str])] = &[
    (Metric::Revenue, &["TOTAL-REVENUES", "SALES"]),
    (Metric::NetIncome, &["NET-INCOME"]),
    (Metric::TotalAssets, &["TOTAL-ASSETS"]),
    (Metric::CurrentLiabilities, &["CURRENT-LIABILITIES"]),
];

/// In days. Some quarterly reports also tag the trailing year.
const LONGEST_YEAR: i64 = 380;
const LONGEST_INTERIM: i64 = 300;
const SLACK_IN_LENGTH: i64 = 25;
/// A statement may round what a note tags exactly.
const SAME_AMOUNT: f64 = 1e-3;
/// How far above total assets a scale note may stand, in bytes of text.
const REACH_OF_NOTE: usize = 6000;

struct Expected<'a> {
    metric: Metric,
    /// `None` accepts any length.
    days: Option<i64>,
    /// Never empty; all end on the same day.
    facts: Vec<&'a Fact>,
}

pub fn check(evidence: &Evidence, blinded: &Filing, tally: &mut Tally) {
    let name = evidence.filing.key.form.as_deref().unwrap_or_default();
    let form = Form::of(name);
    let is_annual = matches!(form.family, Family::Annual | Family::SmallAnnual);
    let (Some(period), Some(_)) = (evidence.filing.about.period, evidence.report()) else { return };
    // An amendment may print no statements, and those of a transition report, `10-KT`, cover no usual period.
    if !(is_annual || form.is_quarterly()) || form.is_amendment || name.contains('T') {
        return;
    }
    for expected in from_tags(&evidence.facts.facts, period, is_annual) {
        expected.judge(evidence, blinded, [Measure::FinancialsRecall, Measure::FinancialsPrecision], tally);
    }
    for expected in from_schedule(evidence, period, is_annual).unwrap_or_default() {
        expected.judge(evidence, blinded, [Measure::ScheduleRecall, Measure::SchedulePrecision], tally);
    }
}

fn days(start: Option<Date>, end: Option<Date>) -> Option<i64> {
    Some((end? - start?).num_days())
}

fn length(fact: &Fact) -> Option<i64> {
    days(fact.period_start, fact.period_end)
}

fn named<'a>(facts: &[&'a Fact], names: &[&str]) -> Vec<&'a Fact> {
    let is_named =
        |fact: &&Fact| names.contains(&xml::local(&fact.concept)) && fact.value.is_some_and(|value| value != 0.0);
    facts.iter().copied().filter(is_named).collect()
}

/// Each metric for the report's own period; of several lengths, the longest.
fn from_tags(facts: &[Fact], period: Date, is_annual: bool) -> Vec<Expected<'_>> {
    let longest = Some(if is_annual { LONGEST_YEAR } else { LONGEST_INTERIM });
    let is_current =
        |fact: &&Fact| fact.period_end == Some(period) && fact.dimensions.is_empty() && length(fact) <= longest;
    let current: Vec<&Fact> = facts.iter().filter(|fact| fact.origin != Origin::Ex27).filter(is_current).collect();
    let expected = |&(metric, names): &(Metric, &[&str])| {
        let mut facts = named(&current, names);
        let days = facts.iter().map(|fact| length(fact)).max()?;
        facts.retain(|fact| length(fact) == days);
        Some(Expected { metric, days, facts })
    };
    CONCEPTS.iter().filter_map(expected).collect()
}

/// Filers often mistyped their schedules. A value counts only where the date agrees with the header, the multiplier
/// with the balance sheet's note, and the digits are printed in the report.
fn from_schedule<'a>(evidence: &Evidence<'a>, period: Date, is_annual: bool) -> Option<Vec<Expected<'a>>> {
    let schedule = evidence.facts.schedules.iter().find(|schedule| !schedule.restated)?;
    let facts: Vec<&Fact> = schedule.facts.iter().map(|&id| &evidence.facts.facts[id as usize]).collect();
    let multiplier = schedule.multiplier.unwrap_or(1.0);
    let text_before = |fact: &Fact| {
        let digits = figure((fact.value? / multiplier).abs().round(), 0);
        evidence
            .pages()
            .find_map(|(page, _)| page.content.text.split_once(&digits))
            .map(|(before, _)| before.as_bytes())
    };
    let above = text_before(named(&facts, &["TOTAL-ASSETS"]).first()?)?;
    let scale = noted_scale(&above[above.len().saturating_sub(REACH_OF_NOTE)..]);
    if schedule.article != "5" || !near(schedule.period_end, Some(period)) || schedule.multiplier != Some(scale) {
        return None;
    }
    let expected = |&(metric, names): &(Metric, &[&str])| {
        let mut facts = named(&facts, names);
        facts.truncate(names.len());
        facts.retain(|fact| text_before(fact).is_some());
        // A quarterly schedule's stated length is often wrong.
        let days = (facts.first()?.period_start.is_some() && is_annual).then_some(365);
        Some(Expected { metric, days, facts })
    };
    Some(SCHEDULE_TAGS.iter().filter_map(expected).collect())
}

fn noted_scale(text: &[u8]) -> f64 {
    static NOTE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)(?:in|\()\s*(?:(thousands)|millions)").expect("the pattern is valid"));
    NOTE.captures_iter(text).last().map_or(1.0, |note| if note.get(1).is_some() { 1e3 } else { 1e6 })
}

impl Expected<'_> {
    fn covers(&self, row: &Financial) -> bool {
        let has_length = |wanted: i64| {
            days(row.period_start, Some(row.period_end)).is_some_and(|days| (days - wanted).abs() <= SLACK_IN_LENGTH)
        };
        row.metric == self.metric
            && near(self.facts[0].period_end, Some(row.period_end))
            && self.days.is_none_or(has_length)
    }

    fn judge(&self, evidence: &Evidence, blinded: &Filing, [recall, precision]: [Measure; 2], tally: &mut Tally) {
        let found: Vec<&Financial> = blinded.financials.iter().filter(|row| self.covers(row)).collect();
        let mut values = self.facts.iter().filter_map(|fact| fact.value);
        let is_right = values.any(|value| found.iter().any(|row| close(row.value, value, SAME_AMOUNT)));
        let miss = || {
            let fact = self.facts[0];
            let in_key = evidence.filing.facts.get(fact.fact_id as usize).map(|fact| (fact.document, fact.span));
            let on_page = found.first().and_then(|row| {
                let is_source = |cell: &&Cell| {
                    Some(cell.table_id) == row.table_id && cell.value.map(f64::abs) == Some(row.value.abs())
                };
                blinded.cells.iter().find(is_source).and_then(|cell| cell.document.zip(cell.span))
            });
            let expected = fact.value.map(|value| dated(value, fact.period_start, fact.period_end));
            let actual = found.first().map(|row| dated(row.value, row.period_start, Some(row.period_end)));
            mismatch(self.metric.as_str(), expected, actual, on_page.or(in_key))
        };
        tally.count(recall, is_right, miss);
        if !found.is_empty() {
            tally.count(precision, is_right, miss);
        }
    }
}
