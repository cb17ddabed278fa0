//! Printed tables, read from their layout and their tags.

use edgarmill_extract::rows::{Cell, Confidence, Filing, RowType};
use proptest::prelude::*;

use crate::common::{rows_of, seeded, submission};

/// Rows are lines, and cells are parted by `|`. A cell that starts with `2>` spans two columns.
pub fn table(rows: &str) -> String {
    let cell = |text: &str| match text.trim().split_once('>').filter(|(span, _)| span.parse::<u32>().is_ok()) {
        Some((span, text)) => format!("<td colspan={span}>{text}</td>"),
        None => format!("<td>{}</td>", text.trim()),
    };
    let row = |line: &str| format!("<tr>{}</tr>\n", line.split('|').map(cell).collect::<String>());
    format!("<table>{}</table>", rows.lines().map(row).collect::<String>())
}

pub fn report(form: &str, period: &str, body: &str) -> Filing {
    let text = submission("0009900099-24-000001", form, "20241115", &[(form, body)]);
    rows_of(text.replace("FILED AS OF", &format!("CONFORMED PERIOD OF REPORT:\t{period}\nFILED AS OF")))
}

pub fn annual(body: &str) -> Filing {
    report("10-K", "20231231", &format!("<html><body>{body}</body></html>"))
}

pub fn captioned(caption: &str, rows: &str) -> Filing {
    annual(&format!("<p>{caption}</p>{}", table(rows)))
}

pub fn figures<'a>(filing: &'a Filing, label: &'a str) -> impl Iterator<Item = &'a Cell> {
    filing.cells.iter().filter(move |cell| cell.row_label.as_deref() == Some(label) && cell.value.is_some())
}

pub fn values(filing: &Filing, label: &str) -> Vec<f64> {
    figures(filing, label).filter_map(|cell| cell.value).collect()
}

/// `start..end` for a duration, `end` for an instant, and `?` when unknown.
pub fn periods(filing: &Filing, label: &str) -> Vec<String> {
    let show = |cell: &Cell| match (cell.period_start, cell.period_end) {
        (Some(start), Some(end)) => format!("{start}..{end}"),
        (_, end) => end.map_or("?".into(), |end| end.to_string()),
    };
    figures(filing, label).map(show).collect()
}

const INCOME: &str = "|7>Year ended December 31,
    |3>2023||3>2022
    Net sales|$|9,410|||$|8,120|
    Cost of sales||(5,200|)|||(4,950|)
    Gross profit||4,210||||3,170|
    Restructuring||&#8212;||||(75<sup>1</sup>|)
    Other income||||||15|
    Net income|$|4,210|||$|3,110|
    Gross margin||44.7|%|||39.0|%
    Net income per share|$|2.11|||$|1.56|
    Weighted average shares||1,995||||1,990|";

#[test]
fn fragments_are_rejoined_and_the_scale_spares_its_exceptions() {
    let filing = captioned("(In thousands, except per share amounts)", INCOME);
    assert_eq!(values(&filing, "Net sales"), [9_410_000.0, 8_120_000.0]);
    assert_eq!(values(&filing, "Cost of sales"), [-5_200_000.0, -4_950_000.0]);
    assert_eq!(values(&filing, "Restructuring"), [0.0, -75_000.0]);
    assert_eq!(values(&filing, "Other income"), [15_000.0], "a blank is absent, not 0");
    assert_eq!(values(&filing, "Gross margin"), [0.447, 0.39]);
    assert_eq!(values(&filing, "Net income per share"), [2.11, 1.56]);
    assert_eq!(values(&filing, "Weighted average shares"), [1_995_000.0, 1_990_000.0]);
    assert_eq!(periods(&filing, "Net sales"), ["2023-01-01..2023-12-31", "2022-01-01..2022-12-31"]);

    let labels = ["Net sales", "Gross margin", "Net income per share", "Weighted average shares"];
    let units = labels.map(|label| figures(&filing, label).next().unwrap().unit.as_deref());
    assert_eq!(units, [Some("USD"), Some("pure"), Some("USD/shares"), Some("shares")]);
    let cost = figures(&filing, "Cost of sales").last().unwrap();
    assert_eq!((cost.col_index, cost.text.as_str()), (2, "(4,950)"));
    assert_eq!(cost.col_label.as_deref(), Some("Year ended December 31, 2022"));
    let types =
        ["Net sales", "Gross profit", "Net income"].map(|label| figures(&filing, label).next().unwrap().row_type);
    assert_eq!(types, [RowType::Data, RowType::Subtotal, RowType::Total]);
    let table = &filing.tables[0];
    assert_eq!((table.confidence, table.scale, table.checks_failed), (Confidence::Medium, Some(1000.0), 0));
}

#[test]
fn shares_follow_their_own_note() {
    for (caption, shares) in [
        ("(In thousands, except share and per share data)", 1_995.0),
        ("(Dollars in millions, shares in thousands)", 1_995_000.0),
    ] {
        assert_eq!(values(&captioned(caption, INCOME), "Weighted average shares")[0], shares, "{caption}");
    }
}

#[test]
fn a_wrong_total_makes_the_table_low() {
    let two_columns = "|2023|2022\nEast sales|$1,210|$1,105\nWest sales|2,340|2,212\nTotal sales|3,550|3,817";
    let one_column = "|2023\nEast sales|$1,210\nWest sales|2,340\nTotal sales|3,850";
    for rows in [two_columns, one_column] {
        let table = &captioned("(In millions)", rows).tables[0];
        assert_eq!((table.confidence, table.checks_failed), (Confidence::Low, 1), "{rows}");
        assert!(table.reasons.iter().any(|reason| reason == "sum_fails"));
    }
    let rounded = &captioned("(In millions)", &two_columns.replace("3,817", "3,318")).tables[0];
    assert_eq!((rounded.checks_passed, rounded.checks_failed), (2, 0));
}

#[test]
fn a_sum_overrules_a_misleading_label() {
    let rows =
        "|December 31, 2023\nCommon stock, 500 shares outstanding|125\nRetained earnings|4,210\nTotal equity|$4,335";
    assert_eq!(values(&captioned("(Dollars in thousands)", rows), "Common stock, 500 shares outstanding"), [125_000.0]);
}

#[test]
fn balances_have_their_own_instants() {
    let rows = "|2023|2022\nBalance, beginning of year|$410|$300\nCharges|95|110\nBalance, end of year|$505|$410";
    let filing = captioned("(In millions)", rows);
    assert_eq!(periods(&filing, "Balance, beginning of year"), ["2022-12-31", "2021-12-31"]);
    assert_eq!(periods(&filing, "Charges"), ["2023-01-01..2023-12-31", "2022-01-01..2022-12-31"]);
    assert_eq!(periods(&filing, "Balance, end of year"), ["2023-12-31", "2022-12-31"]);

    let rows = "|Shares|Amount\nBalance at January 1, 2023|900,000|$410\nStock issued|1,000|95\nBalance at June 30, 2023|901,000|$505";
    let filing = captioned("(Dollars in thousands)", rows);
    assert_eq!(periods(&filing, "Balance at January 1, 2023"), ["2022-12-31"; 2]);
    assert_eq!(periods(&filing, "Stock issued"), ["2023-01-01..2023-06-30"; 2]);
    assert_eq!(values(&filing, "Stock issued"), [1_000.0, 95_000.0]);
}

#[test]
fn years_of_maturity_and_of_origination_are_not_periods() {
    let filing = captioned("Payments due (in millions):", "2024|$120\n2025|135\nThereafter|410\nTotal|$665");
    assert_eq!([periods(&filing, "2025"), periods(&filing, "Total")], [["2023-12-31"]; 2]);
    let filing =
        captioned("Loans at December 31, 2023 (in millions):", "|2023|2022|2021|Prior\nPass|$120|$95|$80|$210");
    assert_eq!(periods(&filing, "Pass"), ["2023-12-31"; 4]);
}

#[test]
fn weeks_and_parts_of_years_keep_their_lengths() {
    let rows = "|2>Sixteen weeks ended|2>Nine months ended
        |October 7, 2023|October 8, 2022|September 30, 2023|September 30, 2022\nSales|$410|$395|$1,210|$1,150";
    let filing = report("10-Q", "20230930", &format!("<html>{}</html>", table(rows)));
    assert_eq!(periods(&filing, "Sales")[..2], ["2023-06-18..2023-10-07", "2022-06-19..2022-10-08"]);
    let rows =
        "|2>Three months ended June 30,|2>Six months ended June 30,\n|2023|2022|2023|2022\nSales|$410|$395|$810|$750";
    let filing = report("10-Q", "20230630", &format!("<html>{}</html>", table(rows)));
    assert_eq!(periods(&filing, "Sales")[1..3], ["2022-04-01..2022-06-30", "2023-01-01..2023-06-30"]);
}

#[test]
fn a_retailer_names_its_year_for_the_one_before() {
    let sales = table("(In millions)|Fiscal 2023|Fiscal 2022\nNet sales|$410|$395");
    let cash = table("|February 3, 2024|January 28, 2023\nCash|$41|$39");
    let filing = report("10-K", "20240203", &format!("<html>{sales}<p>And again.</p>{sales}<p>Cash:</p>{cash}</html>"));
    assert_eq!(periods(&filing, "Net sales")[0], "2023-01-29..2024-02-03");
}

#[test]
fn a_scale_comes_from_the_document_or_from_the_same_figures_elsewhere() {
    let prose = "<p>The company sells kites and string through its own shops, and through those of other traders.</p>";
    let sales = table("|2023|2022\nKites|$4,121|$3,957");
    let noted = annual(&format!("<p>Dollar amounts in tables are in millions, unless noted.</p>{prose}{sales}"));
    assert_eq!(values(&noted, "Kites")[0], 4_121e6);
    let echoed = annual(&format!("{sales}{prose}{}", table("(In thousands)|2023|2022\nSales|$4,121|$3,957")));
    assert_eq!(values(&echoed, "Kites")[0], 4_121e3);
    assert!(echoed.tables[0].reasons.iter().any(|reason| reason == "scale_from_other_tables"));
}

#[test]
fn a_statement_keeps_its_headers_over_a_page_break() {
    let first = table("|Year ended June 30, 2023|Year ended June 30, 2022\nNet income|$410|$395");
    let second = table("Dividends paid|(120)|(110)\nDebt repaid|(31)|(44)");
    let filing =
        annual(&format!("<p>(In euros, in thousands)</p>{first}<p>12</p><hr style='page-break-after:always'>{second}"));
    assert_eq!(values(&filing, "Dividends paid"), [-120_000.0, -110_000.0]);
    assert_eq!(periods(&filing, "Dividends paid")[1], "2021-07-01..2022-06-30");
    assert_eq!(figures(&filing, "Dividends paid").next().unwrap().unit.as_deref(), Some("EUR"));
}

#[test]
fn a_typed_table_reads_like_an_html_one() {
    let page = "                     BALANCE SHEETS\n                     (In thousands)\n\n<TABLE>\n<CAPTION>
                                       December 31,
                                     1997        1996
                                   -------     -------
<S>                                <C>         <C>
Current assets:
  Cash ........................    $ 1,210     $   905
  Receivables .................      2,340       2,212
                                   -------     -------
    Total current assets ......    $ 3,550     $ 3,117
</TABLE>";
    let filing = report("10-K", "19971231", page);
    assert_eq!(values(&filing, "Cash"), [1_210_000.0, 905_000.0]);
    assert_eq!(periods(&filing, "Cash"), ["1997-12-31", "1996-12-31"]);
    assert_eq!((figures(&filing, "Cash").next().unwrap().depth, filing.tables[0].checks_passed), (1, 2));
}

#[test]
fn bullets_footnotes_and_headings_are_not_tables() {
    for rows in
        ["&#8226;|We sell kites.\n&#8226;|We sell string.", "(1)|Includes string.", "Item 1.|Business", "Kite Co.|23"]
    {
        assert!(annual(&table(rows)).tables.is_empty(), "{rows}");
    }
    assert_eq!(values(&annual(&table("Goodwill|$|95")), "Goodwill"), [95.0]);
}

#[test]
fn tagged_cells_link_to_their_facts() {
    let tag = |name: &str, text: &str| {
        format!(
            "<ix:nonFraction name='us-gaap:{name}' contextRef='c' unitRef='u' decimals='-6' scale='6'>{text}</ix:nonFraction>"
        )
    };
    let page = |last: &str| {
        let rows = format!(
            "|2023\nSales|${}\nCosts|({})\nGross profit|{last}",
            tag("Revenues", "410"),
            tag("CostOfRevenue", "95")
        );
        let body = format!(
            "<html xmlns:ix='http://www.xbrl.org/2013/inlineXBRL' xmlns:xbrli='http://www.xbrl.org/2003/instance' \
             xmlns:us-gaap='http://fasb.org/us-gaap/2023'><ix:header><ix:resources><xbrli:context id='c'><xbrli:period>\
             <xbrli:startDate>2023-01-02</xbrli:startDate><xbrli:endDate>2023-12-31</xbrli:endDate></xbrli:period>\
             </xbrli:context><xbrli:unit id='u'><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit></ix:resources>\
             </ix:header>{}</html>",
            table(&rows)
        );
        report("10-K", "20231231", &body)
    };
    let whole = page(&tag("GrossProfit", "315"));
    let cost = figures(&whole, "Costs").next().unwrap();
    assert_eq!((cost.value, whole.facts[cost.fact_id.unwrap() as usize].value), (Some(-95e6), Some(95e6)));
    assert_eq!(periods(&whole, "Costs"), ["2023-01-02..2023-12-31"]);
    assert_eq!((whole.tables[0].confidence, whole.tables[0].row_match_rate), (Confidence::High, Some(1.0)));

    let partly = page("315");
    assert_eq!((partly.tables[0].untagged_cell_count, partly.tables[0].cell_resolved_rate), (Some(1), Some(2.0 / 3.0)));
    assert_ne!(partly.tables[0].confidence, Confidence::High);
    assert_eq!(values(&partly, "Gross profit"), [315e6], "the tags beside it give its scale");
}

#[test]
fn a_table_that_cannot_be_read_is_kept_as_text() {
    let wide = format!("Sales{}", "|1,210".repeat(500));
    let spanned = format!("Sales{}", "|1000>1,210".repeat(100));
    let ragged: Vec<String> = (1..200).map(|row| format!("Sales{}1,210|95", "|".repeat(row))).collect();
    for (rows, reason) in [(wide, "too_wide"), (spanned, "too_spanned"), (ragged.join("\n"), "too_ragged")] {
        let filing = annual(&table(&rows));
        assert_eq!(
            (filing.tables[0].confidence, &filing.tables[0].reasons[..]),
            (Confidence::Low, &[reason.into()][..])
        );
        assert!(filing.cells.iter().all(|cell| cell.value.is_none()));
        assert_eq!(filing.cells.iter().filter(|cell| cell.text == "1,210").count(), rows.matches("1,210").count());
        assert!(filing.problems.iter().any(|problem| problem.code == reason));
    }
}

const PIECES: &[&str] = &[
    "",
    "",
    "$",
    "(",
    ")",
    "%",
    "1,210",
    "(95",
    "0.5",
    "&#8212;",
    "2023",
    "2099",
    "3>June 30,",
    "2>Three months ended",
    "Total",
    "Balance at January 1, 2023",
    "Balance at end of year",
    "(in millions)",
    "Change",
    "<sup>(1)</sup>",
    "é",
    "February 30, 1900",
    "Q4",
    "Thereafter",
];

proptest! {
    #![proptest_config(seeded(300))]
    #[test]
    fn any_table_keeps_its_text_in_distinct_cells(
        rows in prop::collection::vec(prop::collection::vec(prop::sample::select(PIECES), 1..7), 1..10)
    ) {
        let rows: Vec<String> = rows.iter().map(|row| row.join("|")).collect();
        let rows = rows.join("\n") + "\nSales|1,210";
        let filing = annual(&table(&rows));
        prop_assert!(filing.problems.iter().all(|problem| problem.code != "panic"), "{:?}", filing.problems);
        prop_assert!(filing.cells.is_sorted_by(|a, b| (a.row_index, a.col_index) < (b.row_index, b.col_index)));
        let kept: String = filing.cells.iter().map(|cell| cell.text.as_str()).collect();
        for piece in ["1,210", "$", "(", ")", "%", "é"] {
            prop_assert_eq!(kept.matches(piece).count(), rows.matches(piece).count());
        }
        prop_assert!(filing.cells.iter().all(|cell| cell.period_start <= cell.period_end));
        prop_assert!(filing.tables[0].confidence < Confidence::High);
    }
}

#[test]
fn remarks_after_the_sentence_that_announces_a_table_are_not_its_caption() {
    let lead_in = "The following table shows our debt as of June 30, 2023.";
    for remark in
        ["The table should be read with the notes for 2021.", "Officers are in the Compensation Table for 2021."]
    {
        let filing = captioned(&format!("{lead_in} {remark}"), "|Amount\nNotes payable|$1,234\nDebentures|5,678");
        assert_eq!(filing.tables[0].title.as_deref(), Some(lead_in));
        assert_eq!(periods(&filing, "Notes payable"), ["2023-06-30"]);
    }
}

#[test]
fn a_label_that_breaks_off_within_brackets_goes_on_in_the_next_row() {
    let filing = captioned("Cash flows", "|2023|2022\nCash provided by (used in)\nOperating activities|$1,234|$567");
    assert_eq!(values(&filing, "Cash provided by (used in) Operating activities"), [1234.0, 567.0]);
}
