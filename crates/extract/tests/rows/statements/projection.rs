//! Which rows and columns a statement gets.

use edgarmill_extract::rows::{Cell, Filing, RowType, TableKind};

use super::report::*;

fn figures<'a>(filing: &'a Filing, label: &str) -> Vec<&'a Cell> {
    filing.cells.iter().filter(|cell| cell.value.is_some() && cell.row_label.as_deref() == Some(label)).collect()
}

fn cash_flows() -> Report {
    let tree = "
        works:InvestingAbstract Investing activities: [Abstract]
        .PaymentsToAcquirePropertyPlantAndEquipment@negatedLabel Plant &amp; equipment
        .ProceedsFromSaleOfBuildings Buildings sold
        .PaymentsToAcquireLand Land bought
        .NetCashProvidedByUsedInInvestingActivities@totalLabel Cash used
        Cash@periodStartLabel Opening cash
        Cash@periodEndLabel Closing cash";
    let items = ["-PaymentsToAcquirePropertyPlantAndEquipment", "ProceedsFromSaleOfBuildings"];
    Report::default()
        .facts("PaymentsToAcquirePropertyPlantAndEquipment", &[(FY23, 20), (FY24, 1500)])
        .facts("ProceedsFromSaleOfBuildings", &[(FY23, 5)])
        .facts("NetCashProvidedByUsedInInvestingActivities", &[(FY23, -15), (FY24, -1500)])
        .facts("Cash", &[(END22, 2015), (END23, 2000), (END24, 500)])
        .statement("Statements of Cash Flows", tree)
        .sum("Statements of Cash Flows", "NetCashProvidedByUsedInInvestingActivities", &items)
}

#[test]
fn rows_have_the_filers_order_labels_and_signs() {
    let filing = cash_flows().read();
    let expected = [
        "_|12 months ended December 31, 2024|12 months ended December 31, 2023",
        "Investing activities:",
        " Plant & equipment|(1,500)|(20)",
        " Buildings sold|_|5",
        " Cash used|(1,500)|(15)",
        "Opening cash|2,000|2,015",
        "Closing cash|500|2,000",
    ];
    assert_eq!(shown(&filing, 0), expected);
    let table = projections(&filing)[0];
    assert_eq!((table.kind, table.scale, table.checks_passed), (TableKind::CashFlow, Some(1000.0), 2));

    let plant = figures(&filing, "Plant & equipment")[0];
    assert_eq!((plant.value, plant.row_type), (Some(-1_500_000.0), RowType::Data));
    assert_eq!(filing.facts[plant.fact_id.unwrap() as usize].value, Some(1_500_000.0));
    assert_eq!(figures(&filing, "Cash used")[0].row_type, RowType::Total);
    let opening = figures(&filing, "Opening cash")[0];
    assert_eq!((opening.period_start, opening.period_end), (None, END23.parse().ok()));
}

#[test]
fn linkbases_may_lie_in_the_schema() {
    assert_eq!(shown(&cash_flows().read_embedded(), 0), shown(&cash_flows().read(), 0));
}

#[test]
fn a_prohibition_removes_an_arc() {
    let attributes = r#"order="2" use="prohibited" preferredLabel="http://www.xbrl.org/2003/role/label""#;
    let report = cash_flows().arc(
        "Statements of Cash Flows",
        "works:InvestingAbstract",
        "ProceedsFromSaleOfBuildings",
        attributes,
    );
    assert!(figures(&report.read(), "Buildings sold").is_empty());
}

#[test]
fn only_listed_members_are_rows() {
    let tree = "
        StatementTable
        .ProductOrServiceAxis
        ..ProductsAndServicesDomain
        ...ProductMember Products [Member]
        ...ServiceMember Services
        .dei:LegalEntityAxis
        ..dei:EntityDomain
        ...works:MillMember The Mill
        .StatementLineItems
        ..Revenues Sales
        ..OperatingExpenses Expenses
        ..NetIncomeLoss Net income";
    let filing = Report::default()
        .facts("Revenues", &[(FY24, 100)])
        .facts("Revenues ProductOrServiceAxis=ServiceMember", &[(FY24, 30)])
        .facts("Revenues ProductOrServiceAxis=ProductMember", &[(FY24, 70)])
        .facts("Revenues ProductOrServiceAxis=works:FlourMember", &[(FY24, 41)])
        .facts("Revenues StatementGeographicalAxis=works:NorthMember", &[(FY24, 42)])
        .facts("Revenues dei:LegalEntityAxis=works:MillMember", &[(FY24, 60)])
        .facts("OperatingExpenses", &[(FY24, 90)])
        .facts("NetIncomeLoss", &[(FY24, 10)])
        .statement("Statements of Income", tree)
        .read();
    let expected = [
        "Sales: Products|70",
        "Sales: Services|30",
        "Sales|100",
        "Expenses|90",
        "Net income|10",
        "The Mill",
        " Sales|60",
    ];
    assert_eq!(shown(&filing, 0)[1..], expected);
    assert_eq!(figures(&filing, "Sales")[0].row_type, RowType::Subtotal);
}

#[test]
fn a_tree_without_the_default_member_admits_no_consolidated_fact() {
    let filing = Report::default()
        .facts("Revenues", &[(FY24, 100)])
        .facts("Revenues dei:LegalEntityAxis=works:MillMember", &[(FY24, 60)])
        .statement("Income Statements of the Mill", "dei:LegalEntityAxis\n.works:MillMember The Mill\nRevenues Sales")
        .default_member("dei:LegalEntityAxis", "dei:EntityDomain")
        .read();
    assert_eq!(shown(&filing, 0)[1..], ["The Mill", " Sales|60"]);
}

#[test]
fn equity_has_members_as_columns_and_only_whole_movements() {
    let tree = "
        StatementEquityComponentsAxis
        .EquityComponentDomain
        ..RetainedEarningsMember Retained
        StockholdersEquity@periodStartLabel Opening
        NetIncomeLoss Net income
        StockholdersEquity@periodEndLabel Closing";
    let filing = Report::default()
        .facts("StockholdersEquity", &[(END22, 50), (END23, 57), (END24, 66)])
        .facts(
            "StockholdersEquity StatementEquityComponentsAxis=RetainedEarningsMember",
            &[(END22, 10), (END23, 17), (END24, 26)],
        )
        .facts("NetIncomeLoss", &[(FY23, 7), (FY24, 9), ("2024-10-01/2024-12-31", 2)])
        .facts("NetIncomeLoss StatementEquityComponentsAxis=RetainedEarningsMember", &[(FY23, 7), (FY24, 9)])
        .statement("Statements of Stockholders' Equity", tree)
        .read();
    let expected = [
        "_|Retained|Total",
        "Opening at December 31, 2022|10|50",
        "Net income|7|7",
        "Closing at December 31, 2023|17|57",
        "Net income|9|9",
        "Closing at December 31, 2024|26|66",
    ];
    assert_eq!(shown(&filing, 0), expected);
}

#[test]
fn periods_of_the_notes_go_while_stubs_and_long_years_stay() {
    let (long_year, stub, quarter) = ("2023-09-24/2024-09-28", "2023-08-10/2023-09-23", "2024-06-30/2024-09-28");
    let filing = Report::default()
        .facts("Revenues", &[(long_year, 100), (stub, 9), (quarter, 30)])
        .facts("OperatingExpenses", &[(long_year, 90), (stub, 8)])
        .facts("NetIncomeLoss", &[(long_year, 10), (stub, 1), (quarter, 3)])
        .statement("Statements of Operations", "Revenues Sales\nOperatingExpenses Expenses\nNetIncomeLoss Net income")
        .role("Disclosure", "Quarterly Income Statements (Details)", "Revenues\nNetIncomeLoss")
        .read();
    assert_eq!(projections(&filing).len(), 1);
    assert_eq!(
        shown(&filing, 0)[..2],
        ["_|1 month ended September 23, 2023|12 months ended September 28, 2024", "Sales|9|100"]
    );
}

#[test]
fn with_no_notes_to_go_by_a_sparse_column_goes_unless_it_has_totals() {
    let tree =
        "Revenues\nCostOfRevenue\nLaborAndRelatedExpense\nOperatingExpenses@totalLabel\nNetIncomeLoss@totalLabel";
    let filing = Report::default()
        .facts("Revenues", &[(FY24, 100), ("2024-10-01/2024-12-31", 30)])
        .facts("CostOfRevenue", &[(FY24, 50)])
        .facts("LaborAndRelatedExpense", &[(FY24, 40)])
        .facts("OperatingExpenses", &[(FY24, 90), (FY23, 1)])
        .facts("NetIncomeLoss", &[(FY24, 10), (FY23, -1)])
        .statement("Statements of Operations", tree)
        .read();
    assert_eq!(shown(&filing, 0)[0], "_|12 months ended December 31, 2024|12 months ended December 31, 2023");
}

#[test]
fn a_second_currency_gets_its_own_column() {
    let filing = Report::default()
        .facts("Assets EUR", &[(END23, 80), (END24, 90)])
        .facts("Assets USD", &[(END24, 99)])
        .statement("Balance Sheets", "Assets Total assets")
        .read();
    assert_eq!(
        shown(&filing, 0),
        ["_|December 31, 2024|December 31, 2024 (USD)|December 31, 2023", "Total assets|90|99|80"]
    );
    assert!(filing.financials.iter().all(|row| row.unit.as_deref() == Some("EUR")));
}

#[test]
fn kinds_follow_titles_and_then_concepts() {
    let filing = Report::default()
        .facts("ifrs-full:Assets", &[(END24, 9)])
        .facts("ifrs-full:EquityAndLiabilities", &[(END24, 9)])
        .facts("ifrs-full:Revenue", &[(FY24, 5)])
        .facts("ifrs-full:ProfitLoss", &[(FY24, 2)])
        .facts("works:DoubtfulDebts", &[(END24, 1)])
        .statement("Statement of Financial Position (Parenthetical)", "works:DoubtfulDebts")
        .statement("Balance Sheet, Further Figures", "works:DoubtfulDebts")
        .statement("Bilan", "ifrs-full:Assets\nifrs-full:EquityAndLiabilities")
        .statement("Income Taxes (Details)", "ifrs-full:Revenue\nifrs-full:ProfitLoss")
        .statement("Statement of Comprehensive Income", "ifrs-full:Revenue\nifrs-full:ProfitLoss")
        .read();
    let kinds: Vec<TableKind> = projections(&filing).iter().map(|table| table.kind).collect();
    use TableKind::*;
    assert_eq!(kinds, [Parenthetical, Parenthetical, Balance, Other, Income]);
}
