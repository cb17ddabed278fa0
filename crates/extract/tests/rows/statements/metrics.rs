//! Which line becomes each metric, and where its period lies in the fiscal year.

use edgarmill_extract::rows::{Confidence, Filing, FinancialMethod, Metric, TableKind};

use super::report::*;

/// An income statement from lines of a tree, each with its value.
fn income(lines: &[(&str, i64)]) -> Report {
    let tree: Vec<&str> = lines.iter().map(|(line, _)| *line).collect();
    let report = Report::default().statement("Statements of Income", &tree.join("\n"));
    lines
        .iter()
        .fold(report, |report, (line, value)| report.facts(line.split([' ', '@']).next().unwrap(), &[(FY24, *value)]))
}

fn thousands(filing: &Filing, metric: Metric) -> Vec<f64> {
    filing.financials.iter().filter(|row| row.metric == metric).map(|row| row.value / 1000.0).collect()
}

const CONTRACTS: &str = "RevenueFromContractWithCustomerExcludingAssessedTax Sales";

#[test]
fn of_rival_lines_the_total_is_taken_and_named() {
    let filing =
        income(&[(CONTRACTS, 90), ("works:Fees Fees", 10), ("works:AllIn@totalLabel Total revenues", 100)]).read();
    let [row] = &filing.financials[..] else { panic!("{:?}", filing.financials) };
    assert_eq!((row.metric, row.value, row.method), (Metric::Revenue, 100_000.0, FinancialMethod::Xbrl));
    assert_eq!((row.concept.as_deref(), row.label.as_deref()), (Some("works:AllIn"), Some("Total revenues")));
    assert_eq!((row.table_id, row.fact_id), (Some(projections(&filing)[0].table_id), Some(2)));
}

#[test]
fn rivals_with_no_total_give_no_row() {
    let filing = income(&[("SalesRevenueGoodsNet Goods", 90), ("SalesRevenueServicesNet Services", 10)]).read();
    assert_eq!(filing.financials, []);
}

#[test]
fn a_banks_fees_are_not_its_revenue() {
    let lines = [
        ("InterestIncomeExpenseAfterProvisionForLoanLoss", 70),
        (CONTRACTS, 30),
        ("RevenuesNetOfInterestExpense", 100),
    ];
    assert_eq!(thousands(&income(&lines[..2]).read(), Metric::Revenue), [0.0; 0]);
    assert_eq!(thousands(&income(&lines).read(), Metric::Revenue), [100.0]);
}

#[test]
fn net_income_is_the_parents_share() {
    let lines = [("ProfitLoss", 12), ("NetIncomeLossAttributableToNoncontrollingInterest", 2), ("NetIncomeLoss", 10)];
    let net_income = |count: usize| thousands(&income(&lines[..count]).read(), Metric::NetIncome);
    assert_eq!([net_income(1), net_income(2), net_income(3)], [vec![12.0], vec![], vec![10.0]]);
}

#[test]
fn a_metric_has_its_filed_sign_and_never_comes_from_a_note() {
    let report = income(&[("IncomeTaxExpenseBenefit@negatedLabel Taxes", 4)]).facts("GrossProfit", &[(FY24, 50)]);
    let filing = report.role("Disclosure", "Segments (Details)", "GrossProfit").read();
    assert_eq!((thousands(&filing, Metric::IncomeTax), filing.financials.len()), (vec![4.0], 1));
}

#[test]
fn with_no_linkbases_the_printed_statement_is_read() {
    let rows = "|Year ended December 31, 2024\nSales|90#0\nFees|10#1\nTotal revenues|100#2\nCosts|93#3\nNet income|7#4";
    let lines =
        [(CONTRACTS, 90), ("works:Fees", 10), ("Revenues", 100), ("CostsAndExpenses", 93), ("NetIncomeLoss", 7)];
    let filing = income(&lines).print("Statements of Income", rows).read_edited(|documents| documents.truncate(1));
    assert_eq!((thousands(&filing, Metric::Revenue), filing.financials[0].table_id), (vec![100.0], Some(0)));
}

#[test]
fn a_tagged_statement_with_no_title_is_known_by_its_concepts() {
    let names = ["Revenues", "works:A", "works:B", "works:C", "works:D", "works:E", "works:F", "NetIncomeLoss"];
    let rows: String = (0..8).map(|at| format!("\nLine {at}|7#{at}")).collect();
    let report = income(&names.map(|name| (name, 7))).print("Our year", &format!("|2024{rows}"));
    assert_eq!(report.read_edited(|documents| documents.truncate(1)).tables[0].kind, TableKind::Income);
}

#[test]
fn with_no_statements_only_unrivalled_facts_are_read() {
    let filing = income(&[(CONTRACTS, 90), ("Revenues", 100), ("NetIncomeLoss", 7)]).read_without(&["EX-101.PRE"]);
    let [row] = &filing.financials[..] else { panic!("{:?}", filing.financials) };
    assert_eq!((row.metric, row.table_id, row.confidence), (Metric::NetIncome, None, Confidence::Medium));
}

#[test]
fn quarters_of_twelve_weeks_find_their_place_in_the_year() {
    let periods = ["2024-02-19/2024-05-12", "2023-09-04/2024-05-12", "2023-02-13/2023-05-07", "2023-05-08/2024-05-12"];
    let filing = Report::default()
        .form("10-Q")
        .facts("NetIncomeLoss", &periods.map(|period| (period, 1)))
        .facts("Assets", &[("2024-05-12", 9), ("2023-09-03", 8)])
        .facts("dei:EntityCommonStockSharesOutstanding shares", &[("2024-05-29", 4)])
        .read();
    let places: Vec<_> = filing
        .financials
        .iter()
        .map(|row| (row.fiscal_year.unwrap(), row.fiscal_period.as_deref(), row.is_current))
        .collect();
    let expected = [
        (2024, Some("Q3"), true),
        (2024, Some("9M"), true),
        (2024, None, true),
        (2023, Some("Q3"), false),
        (2024, Some("Q3"), true),
        (2023, Some("FY"), false),
        (2024, Some("Q3"), true),
    ];
    assert_eq!(places, expected);
}

#[test]
fn a_year_that_ends_in_early_january_keeps_its_name() {
    let filing =
        Report::default().facts("NetIncomeLoss", &[("2019-12-29/2021-01-02", 1), ("2018-12-30/2019-12-28", 1)]).read();
    let years: Vec<_> = filing.financials.iter().map(|row| (row.fiscal_year, row.fiscal_period.as_deref())).collect();
    assert_eq!(years, [(Some(2020), Some("FY")), (Some(2019), Some("FY"))]);
}
