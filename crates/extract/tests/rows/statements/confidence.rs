//! What raises and lowers a projection's confidence.

use edgarmill_extract::rows::{Confidence, Filing, Severity, Stage};
use proptest::prelude::*;

use super::report::*;
use crate::common::seeded;

const TITLE: &str = "Balance Sheets";

fn balance_sheet(assets: i64, claims: i64) -> Report {
    Report::default()
        .facts("Cash", &[(END24, 411)])
        .facts("InventoryNet", &[(END24, 512)])
        .facts("Assets", &[(END24, assets)])
        .facts("LiabilitiesAndStockholdersEquity", &[(END24, claims)])
        .statement(TITLE, "Cash Cash\nInventoryNet Stock\nAssets Total assets\nLiabilitiesAndStockholdersEquity Claims")
        .sum(TITLE, "Assets", &["Cash", "InventoryNet"])
}

fn rating(filing: &Filing) -> (Confidence, Vec<&str>) {
    let table = projections(filing)[0];
    (table.confidence, table.reasons.iter().map(|reason| reason.as_str()).collect())
}

fn codes(filing: &Filing) -> Vec<(&str, Severity)> {
    let own = filing.problems.iter().filter(|problem| problem.stage == Stage::Statements);
    own.map(|problem| (problem.code.as_str(), problem.severity)).collect()
}

#[test]
fn sums_allow_for_rounding_and_no_more() {
    assert_eq!(rating(&balance_sheet(924, 924).read()), (Confidence::High, vec![]));
    assert_eq!(rating(&balance_sheet(925, 925).read()), (Confidence::Low, vec!["sum_fails"]));
    assert_eq!(rating(&balance_sheet(923, 930).read()), (Confidence::Low, vec!["unbalanced"]));
}

#[test]
fn a_faulty_arc_is_no_failure_where_the_rows_add_up() {
    let report = balance_sheet(923, 923).sum(TITLE, "LiabilitiesAndStockholdersEquity", &["-Cash"]);
    assert_eq!(rating(&report.read()), (Confidence::High, vec![]));
}

#[test]
fn the_printed_page_makes_up_for_missing_calculations() {
    let rows = "|December 31, 2024\nCash|411#0\nStock|512#1\nTotal assets|923#2\nClaims|923#3";
    let report = balance_sheet(923, 923).print(TITLE, rows);
    let (whole, without) = (report.read(), report.read_without(&["EX-101.CAL"]));
    assert_eq!(rating(&without), (Confidence::High, vec!["no_calculation_linkbase"]));
    assert!(projections(&without)[0].confidence_score < projections(&whole)[0].confidence_score);
}

#[test]
fn a_projection_covers_its_printed_table_and_not_a_note_that_quotes_it() {
    let tagged = "|December 31, 2024\nCash|411#0\nStock|512#1\nTotal assets|923#2\nClaims|923#3";
    let untagged = "|December 31, 2024\nCash|411\nStock|512\nTotal assets|923\nClaims|923";
    for rows in [tagged, untagged] {
        let note = "|December 31, 2024\nGrain|200\nFlour|312\nStock|512";
        let filing = balance_sheet(923, 923).print(TITLE, rows).print("Inventory", note).read();
        let projection = projections(&filing)[0];
        assert_eq!(rating(&filing), (Confidence::High, vec![]));
        assert_eq!((projection.cell_resolved_rate, projection.span), (Some(1.0), filing.tables[0].span));
        assert_eq!((filing.tables[0].covered_by, filing.tables[1].covered_by), (Some(projection.table_id), None));
        assert!(filing.cells.iter().all(|cell| cell.is_primary == (cell.table_id != 0)));
    }
}

#[test]
fn an_untagged_printed_figure_lowers_confidence() {
    let rows = "|December 31, 2024\nCash|411#0\nStock|512#1\nTotal assets|923#2\nDebt|377\nClaims|923#3";
    let filing = balance_sheet(923, 923).print(TITLE, rows).read();
    let table = projections(&filing)[0];
    assert_eq!(rating(&filing), (Confidence::Low, vec!["rows_unmatched", "cells_unresolved"]));
    assert_eq!(
        (table.row_match_rate, table.cell_resolved_rate, table.untagged_cell_count),
        (Some(0.8), Some(0.8), Some(1))
    );
}

#[test]
fn a_fact_that_differs_from_an_untagged_page_is_low() {
    let more: String = (0..20).map(|_| "Cash|411\n").collect();
    let rows = format!("|December 31, 2024\n{more}Stock|521\nTotal assets|923");
    let filing = balance_sheet(923, 923).print(TITLE, &rows).read();
    let low = filing.cells.iter().filter(|cell| cell.is_primary && cell.confidence == Confidence::Low);
    assert_eq!(low.map(|cell| cell.value).collect::<Vec<_>>(), [Some(512_000.0)]);
}

#[test]
fn a_missing_linkbase_is_named_and_loses_no_fact() {
    let report = balance_sheet(923, 923);
    for (missing, reason) in
        [("EX-101.LAB", "no_label_linkbase"), ("EX-101.CAL", "no_calculation_linkbase"), ("EX-101.SCH", "no_schema")]
    {
        let filing = report.read_without(&[missing]);
        assert_eq!(rating(&filing), (Confidence::Low, vec![reason]));
        assert_eq!(filing.cells.iter().filter(|cell| cell.fact_id.is_some()).count(), 4);
    }
    assert_eq!(shown(&report.read_without(&["EX-101.LAB"]), 0)[2], "Inventory Net|512");
    let filing = report.read_without(&["EX-101.PRE"]);
    assert_eq!((filing.facts.len(), codes(&filing)), (4, vec![("no_presentation_linkbase", Severity::Warning)]));
}

#[test]
fn with_no_schema_a_role_in_capitals_is_still_told_from_a_note() {
    let report = balance_sheet(923, 923).statement("CONDENSED BALANCE SHEETS", "Assets");
    let filing = report.role("Disclosure", "BALANCE SHEETS DETAILS", "Cash").read_without(&["EX-101.SCH"]);
    let titles: Vec<_> = projections(&filing).iter().flat_map(|table| table.title.as_deref()).collect();
    assert_eq!(titles, ["Balance Sheets", "CONDENSED BALANCE SHEETS"]);
}

#[test]
fn a_cut_linkbase_is_an_error_and_the_rest_is_read() {
    let filing = balance_sheet(923, 923).read_edited(|documents| {
        let labels = &mut documents[3].1;
        labels.truncate(labels.find("Total assets").unwrap());
    });
    assert_eq!(rating(&filing), (Confidence::Low, vec!["broken_linkbase"]));
    assert_eq!(codes(&filing), [("broken_linkbase", Severity::Error)]);
    assert!(filing.problems.iter().any(|problem| problem.code == "broken_linkbase" && problem.document == Some(4)));
    assert_eq!(shown(&filing, 0)[2..4], ["Stock|512", "Assets|923"]);
}

#[test]
fn a_cycle_is_reported_and_every_line_is_still_shown() {
    let report = || balance_sheet(923, 923);
    let cyclic = [
        report().arc(TITLE, "Assets", "Assets", ""),
        report().arc(TITLE, "Assets", "works:RootAbstract", ""),
        report().sum(TITLE, "works:A", &["works:B"]).sum(TITLE, "works:B", &["works:A"]),
    ];
    for filing in cyclic.map(|report| report.read()) {
        assert_eq!(rating(&filing), (Confidence::Low, vec!["arc_cycle"]));
        assert_eq!(codes(&filing), [("arc_cycle", Severity::Warning)]);
        assert_eq!(filing.cells.iter().filter(|cell| cell.fact_id.is_some()).count(), 4);
    }
}

#[test]
fn deep_and_shared_branches_take_linear_work() {
    let mut report = balance_sheet(923, 923);
    for level in 0..5000 {
        let (from, to) = (format!("works:N{level}"), format!("works:N{}", level + 1));
        report = report.arc(TITLE, &from, &to, r#"order="1""#).arc(TITLE, &from, &to, r#"order="2""#);
    }
    let filing = report.arc(TITLE, "works:N5000", "Cash", "").read();
    assert_eq!(filing.cells.iter().filter(|cell| cell.fact_id.is_some()).count(), 5);
}

#[test]
fn thousands_of_roles_on_one_page_take_linear_work() {
    const ROLES: usize = 20_000;
    let (mut report, mut rows) = (Report::default(), String::new());
    for number in 0..ROLES {
        let concept = format!("works:Line{number}");
        report = report.facts(&concept, &[("2023-12-31", 5000)]).statement(&format!("{TITLE} {number}"), &concept);
        rows += &format!("Line|5#{number}\n");
    }
    let filing = report.print("Balance Sheets", &rows).read();
    assert_eq!(filing.tables.iter().filter(|table| table.cell_resolved_rate == Some(1.0)).count(), ROLES + 1);
}

#[test]
fn a_statement_past_the_limit_is_refused_and_the_facts_are_kept() {
    let dates: Vec<String> = (2000..3001).map(|year| format!("{year}-12-31")).collect();
    let values: Vec<(&str, i64)> = dates.iter().map(|date| (date.as_str(), 1)).collect();
    let filing = Report::default().facts("Cash", &values).statement(TITLE, &"Cash\n".repeat(1000)).read();
    assert_eq!((filing.facts.len(), codes(&filing)), (1001, vec![("statement_too_large", Severity::Error)]));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damage_to_a_linkbase_never_panics_or_changes_a_figure(document in 1..6usize, at: prop::sample::Index, length in 1..40usize) {
        let filing = balance_sheet(923, 923).read_edited(|documents| {
            let text = &mut documents[document].1;
            let start = at.index(text.len());
            text.replace_range(start..text.len().min(start + length), "");
        });
        prop_assert_eq!(filing.facts.len(), 4);
        prop_assert!(filing.problems.iter().all(|problem| problem.code != "panic"));
        for cell in &filing.cells {
            prop_assert!(cell.fact_id.is_none_or(|id| filing.facts[id as usize].value == cell.value));
        }
    }
}
