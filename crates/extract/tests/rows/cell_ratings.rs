//! Each cell's own score and path, and tags that contradict their page.

use edgarmill_extract::rows::{Cell, Confidence, Filing, Metric};

use crate::layout::{captioned, figures, report, table};

const BALANCE_SHEET: &str = "|December 31, 2023|December 31, 2022
    Assets
    Current assets:
    Cash|$1,250|$1,100
    Receivables|2,300|2,150
    Total current assets|3,550|3,250
    Equipment|4,125|4,010
    Total assets|$7,675|$7,260";

fn first<'a>(filing: &'a Filing, label: &'a str) -> &'a Cell {
    figures(filing, label).next().unwrap()
}

#[test]
fn a_cell_names_the_headings_and_the_parent_row_above_it() {
    let filing = captioned("Balance sheets", BALANCE_SHEET);
    let paths = ["Cash", "Total current assets", "Equipment"].map(|label| first(&filing, label).row_path.as_deref());
    assert_eq!(paths, [Some("Assets > Current assets"), Some("Assets > Current assets"), Some("Assets")]);

    let filing = captioned("Sales", "|2023\nEurope|$1,250\n&#160;&#160;&#160;&#160;France|410\nAsia|980");
    let paths = ["Europe", "France", "Asia"].map(|label| first(&filing, label).row_path.as_deref());
    assert_eq!(paths, [None, Some("Europe"), None]);
}

#[test]
fn a_table_scores_the_mean_of_its_cells_and_a_failed_sum_lowers_them() {
    let sound = captioned("Balance sheets (in thousands)", BALANCE_SHEET);
    let scores: Vec<f64> = sound.cells.iter().filter_map(|cell| cell.confidence_score).collect();
    assert_eq!(scores.len(), 10);
    assert!((scores.iter().sum::<f64>() / 10.0 - sound.tables[0].confidence_score).abs() < 0.001);
    assert_eq!(first(&sound, "Cash").confidence, Confidence::Medium);

    let failing = captioned("Balance sheets (in thousands)", &BALANCE_SHEET.replace("2,300", "2,410"));
    let cash = first(&failing, "Cash");
    assert!(failing.tables[0].confidence_score < 0.9 && cash.confidence_score < Some(0.9));
    assert_eq!(cash.confidence, Confidence::Low);
}

/// An income statement in thousands. Each row is its label, its concept, its text and more attributes of its tag.
fn tagged(rows: &[(&str, &str, &str, &str)]) -> Filing {
    let row = |&(label, concept, text, more): &(&str, &str, &str, &str)| {
        let digits = text.trim_matches(['(', ')']);
        let format = if more.contains("format") { "" } else { "format='ixt:num-dot-decimal'" };
        let scale = if more.contains("scale") { "" } else { "scale='3'" };
        let tag = format!(
            "<ix:nonFraction name='us-gaap:{concept}' contextRef='c' unitRef='u' decimals='-3' {format} {scale} {more}>\
             {digits}</ix:nonFraction>"
        );
        format!("\n{label}|{}", text.replace(digits, &tag))
    };
    let rows = table(&format!("|Year ended December 31, 2023{}", rows.iter().map(row).collect::<String>()));
    let body = format!(
        "<html xmlns:ix='http://www.xbrl.org/2013/inlineXBRL' xmlns:xbrli='http://www.xbrl.org/2003/instance' \
         xmlns:ixt='http://www.xbrl.org/inlineXBRL/transformation/2020-02-12' xmlns:us-gaap='http://fasb.org/us-gaap/2023'>\
         <ix:header><ix:resources><xbrli:context id='c'><xbrli:period><xbrli:startDate>2023-01-01</xbrli:startDate>\
         <xbrli:endDate>2023-12-31</xbrli:endDate></xbrli:period></xbrli:context><xbrli:unit id='u'>\
         <xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources></ix:header>\
         <p>Statements of Operations (in thousands)</p>{rows}</html>"
    );
    report("10-K", "20231231", &body)
}

fn loss(revenue_attributes: &str, loss_attributes: &str) -> Filing {
    tagged(&[
        ("Revenue", "Revenues", "4,210", revenue_attributes),
        ("Expenses", "CostsAndExpenses", "(5,935)", ""),
        ("Net loss", "NetIncomeLoss", "(1,725)", loss_attributes),
    ])
}

fn contradictions(filing: &Filing) -> Vec<&str> {
    let problems = filing.problems.iter().filter(|problem| problem.code == "tag_contradicts_page");
    problems.map(|problem| problem.message.split_once(") ").unwrap().1).collect()
}

fn net_income(filing: &Filing) -> Confidence {
    filing.financials.iter().find(|row| row.metric == Metric::NetIncome).unwrap().confidence
}

#[test]
fn an_expense_in_parentheses_contradicts_nothing() {
    let filing = loss("", "sign='-'");
    assert_eq!(contradictions(&filing), [""; 0]);
    assert_eq!(first(&filing, "Expenses").confidence, Confidence::High);
    assert_ne!(net_income(&filing), Confidence::Low);
}

#[test]
fn a_loss_that_is_tagged_as_a_profit_is_a_problem_and_low() {
    let filing = loss("", "");
    assert_eq!(contradictions(&filing), ["has another sign than is printed"]);
    let cell = first(&filing, "Net loss");
    assert_eq!((cell.value, cell.confidence, net_income(&filing)), (Some(-1_725e3), Confidence::Low, Confidence::Low));
    assert_eq!(first(&filing, "Revenue").confidence, Confidence::High);
}

#[test]
fn a_tag_with_another_scale_or_other_digits_is_a_problem_and_low() {
    let filing = loss("scale='0'", "sign='-'");
    assert_eq!(contradictions(&filing), ["has another scale than the table states"]);
    assert_eq!(first(&filing, "Revenue").confidence, Confidence::Low);

    let filing = loss("format='ixt:fixed-zero'", "sign='-'");
    assert_eq!(contradictions(&filing), ["has other digits than are printed"]);
}

#[test]
fn net_income_must_be_the_parents_share() {
    let with = |group, parent| {
        tagged(&[
            ("Net income", group, "4,210", ""),
            ("Less: noncontrolling interests", "NetIncomeLossAttributableToNoncontrollingInterest", "(315)", ""),
            ("Net income attributable to Test Works", parent, "3,895", ""),
        ])
    };
    assert_eq!(contradictions(&with("ProfitLoss", "NetIncomeLoss")), [""; 0]);
    let filing = with("NetIncomeLoss", "NetIncomeLossAvailableToCommonStockholdersBasic");
    assert_eq!(contradictions(&filing), ["is not the parent's share that the table prints"]);
    assert_eq!(net_income(&filing), Confidence::Low);
}

#[test]
fn parentheses_make_a_tagged_figure_negative_whatever_its_separators() {
    let filing = tagged(&[("Net loss", "NetIncomeLoss", "(1.234,5)", "sign='-' format='ixt:num-comma-decimal'")]);
    assert_eq!(first(&filing, "Net loss").value, Some(-1_234_500.0));
}
