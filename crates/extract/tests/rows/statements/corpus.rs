//! Statements of real filings.

use std::collections::HashMap;

use edgarmill_extract::rows::{Cell, Confidence, Filing, Metric, Table, TableKind};

use super::report::projections;
use crate::common::{corpus, files_in, rows_of};

fn figures<'a>(filing: &'a Filing, table: &Table, concept: &str) -> Vec<&'a Cell> {
    let is_wanted = |cell: &&Cell| cell.table_id == table.table_id && cell.concept.as_deref() == Some(concept);
    filing.cells.iter().filter(is_wanted).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn apples_statements_for_2024_match_the_page() {
    let filing = rows_of(std::fs::read(corpus().join("submissions/9999999999-24-947023.txt")).unwrap());
    let [income, _, cash_flow] = [TableKind::Income, TableKind::Balance, TableKind::CashFlow].map(|kind| {
        let table = projections(&filing).into_iter().find(|table| table.kind == kind).unwrap();
        assert_eq!((table.confidence, table.row_match_rate), (Confidence::High, Some(1.0)), "{kind}");
        table
    });
    let net_income = filing.financials.iter().find(|row| row.metric == Metric::NetIncome && row.is_current).unwrap();
    assert_eq!((net_income.value, net_income.fiscal_year), (93_736_000_000.0, Some(2024)));

    let sales = figures(&filing, income, "us-gaap:RevenueFromContractWithCustomerExcludingAssessedTax");
    let labels: Vec<&str> =
        sales.iter().filter(|cell| cell.col_index == 1).flat_map(|c| c.row_label.as_deref()).collect();
    assert_eq!(labels, ["Net sales: Products", "Net sales: Services", "Net sales"]);

    let cash = figures(&filing, cash_flow, "us-gaap:CashCashEquivalentsRestrictedCashAndRestrictedCashEquivalents");
    let balances: Vec<_> = cash.iter().map(|cell| (cell.period_end, cell.value)).collect();
    let (opening, closing) = balances.split_at(3);
    assert_eq!(opening[..2], closing[1..]);
}

#[test]
#[ignore = "needs the corpus"]
fn every_high_balance_sheet_balances() {
    let mut compared = 0;
    for path in files_in(&corpus().join("submissions")) {
        let filing = rows_of(std::fs::read(&path).unwrap());
        for table in filing.tables.iter().filter(|t| t.kind == TableKind::Balance && t.confidence == Confidence::High) {
            let place = |cell: &Cell| (cell.col_index, cell.period_end, cell.dimensions.clone());
            let assets: HashMap<_, _> =
                figures(&filing, table, "us-gaap:Assets").iter().map(|c| (place(c), c.value)).collect();
            for claims in figures(&filing, table, "us-gaap:LiabilitiesAndStockholdersEquity") {
                let Some(assets) = assets.get(&place(claims)) else { continue };
                let gap = (assets.unwrap() - claims.value.unwrap()).abs();
                assert!(gap <= table.scale.unwrap_or(1.0), "{} table {}: {gap}", path.display(), table.table_id);
                compared += 1;
            }
        }
    }
    assert!(compared >= 80, "only {compared} columns were compared");
}
