//! Kinds and metrics of statements that have no tags.

use edgarmill_extract::rows::{Confidence, Filing, FinancialMethod, Metric, TableKind};

use crate::common::{corpus, rows_of, submission};

const COVER: &str = "\
                               TEST WORKS INC.
                 For the fiscal year ended December 31, 1997

The market value of the 1,100,000 shares held by non-affiliates was $9,900,000.

As of March 2, 1998, there were 2,050,000 shares of common stock outstanding.
";

const INCOME: &str = "
CONSOLIDATED STATEMENTS OF INCOME
(In thousands, except per share amounts)

                                                  Year Ended December 31,
                                                     1997        1996
Revenues:
  Products                                          $9,000      $8,000
  Services                                           1,000         500
                                                    10,000       8,500
Cost of sales                                       (6,000)     (5,000)
Selling expenses                                    (2,000)     (2,000)
Operating income                                     2,000       1,500
Interest expense                                      (200)       (100)
Income before income taxes                           1,800       1,400
Income taxes                                          (700)       (500)
Net income                                           1,100         900
Less net income of noncontrolling interests            100          50
Net income attributable to Test Works               $1,000      $  850
Earnings per share:
  Basic                                             $  .50      $  .43
  Diluted                                           $  .48      $  .41
Weighted average shares:
  Basic                                              2,000       1,980
  Diluted                                            2,080       2,070
";

const BALANCE: &str = "
CONSOLIDATED BALANCE SHEETS
(In thousands)

                                                       December 31,
                                                     1997        1996
Current assets:
  Cash and cash equivalents                         $1,200      $  700
  Receivables                                        1,800       1,300
                                                     3,000       2,000
Property, net                                        5,000       4,500
                                                    $8,000      $6,500
<PAGE>
                                                       December 31,
                                                     1997        1996
Current liabilities:
  Accounts payable                                  $1,500      $1,100
  Accrued expenses                                     500         500
    Total current liabilities                        2,000       1,600
Equity:
  Common stock                                       2,000       2,000
  Retained earnings                                  3,700       2,700
  Noncontrolling interests                             300         200
    Total equity                                     6,000       4,900
Total liabilities and equity                        $8,000      $6,500
";

const CASH_FLOW: &str = "
CONSOLIDATED STATEMENTS OF CASH FLOWS
(In thousands)

                                                  Year Ended December 31,
                                                     1997        1996
Net income                                          $1,100      $  900
Depreciation                                           400         300
Net cash provided by operating activities            1,500       1,200
Purchases of property and equipment                   (900)       (800)
Net cash used in investing activities                 (900)       (800)
Repayment of debt                                     (100)       (100)
Net cash used in financing activities                 (100)       (100)
Net increase in cash                                $  500      $  300
";

fn report(parts: &[&str]) -> Filing {
    rows_of(submission("0009900099-98-000001", "10-K", "19980320", &[("10-K", &parts.join("\n<PAGE>\n"))]))
}

fn value(filing: &Filing, metric: Metric) -> Option<f64> {
    filing.financials.iter().find(|row| row.metric == metric && row.is_current).map(|row| row.value)
}

fn kinds(filing: &Filing) -> Vec<TableKind> {
    filing.tables.iter().map(|table| table.kind).collect()
}

#[test]
fn reads_each_metric_from_its_line() {
    let filing = report(&[COVER, INCOME, BALANCE, CASH_FLOW]);
    let thousands = [
        (Metric::Revenue, 10_000),
        (Metric::CostOfRevenue, 6_000),
        (Metric::OperatingIncome, 2_000),
        (Metric::PretaxIncome, 1_800),
        (Metric::IncomeTax, 700),
        (Metric::NetIncome, 1_000),
        (Metric::Cash, 1_200),
        (Metric::CurrentAssets, 3_000),
        (Metric::TotalAssets, 8_000),
        (Metric::CurrentLiabilities, 2_000),
        (Metric::Equity, 5_700),
        (Metric::OperatingCashFlow, 1_500),
        (Metric::InvestingCashFlow, -900),
        (Metric::FinancingCashFlow, -100),
        (Metric::CapitalExpenditure, 900),
        (Metric::SharesOutstanding, 2_050),
    ];
    for (metric, expected) in thousands {
        assert_eq!(value(&filing, metric), Some(f64::from(expected) * 1e3), "{metric:?}");
    }
    assert_eq!((value(&filing, Metric::EpsBasic), value(&filing, Metric::EpsDiluted)), (Some(0.5), Some(0.48)));
    assert_eq!(value(&filing, Metric::TotalLiabilities), None);
    assert_eq!(kinds(&filing), [TableKind::Income, TableKind::Balance, TableKind::Balance, TableKind::CashFlow]);
    assert!(filing.tables.iter().all(|table| table.checks_failed == 0));
}

#[test]
fn look_alikes_lose_to_the_statement() {
    for title in [
        "SELECTED FINANCIAL DATA",
        "PRO FORMA STATEMENTS OF INCOME",
        "STATEMENTS OF INCOME (PARENT COMPANY ONLY)",
        "RESULTS BY SEGMENT",
        "STATEMENTS OF INCOME",
    ] {
        let other = INCOME.replace("CONSOLIDATED STATEMENTS OF INCOME", title).replace("$1,000", "$7,777");
        let filing = report(&[COVER, &other, INCOME, BALANCE]);
        assert_eq!(value(&filing, Metric::NetIncome), Some(1e6), "{title}");
        assert_eq!(kinds(&filing)[..2], [TableKind::Other, TableKind::Income], "{title}");
    }
}

#[test]
fn selected_data_stands_in_for_a_missing_statement() {
    let filing = report(&[COVER, &INCOME.replace("CONSOLIDATED STATEMENTS OF INCOME", "SELECTED FINANCIAL DATA")]);
    let revenue = filing.financials.iter().find(|row| row.metric == Metric::Revenue).unwrap();
    assert_eq!((revenue.value, revenue.confidence), (1e7, Confidence::Low));
}

#[test]
fn statements_that_disagree_say_so() {
    let balance = BALANCE.replace("equity                        $8,000", "equity                        $8,900");
    let balance = balance.replace(&format!("{:52}$8,000", ""), &format!("{:52}$8,000", "Total assets"));
    let filing = report(&[COVER, INCOME, &balance, &CASH_FLOW.replace("$1,100", "$1,700")]);
    let gives = |at: usize, reason: &str| filing.tables[at].reasons.iter().any(|given| given == reason);
    assert!(gives(0, "net_income_differs") && gives(1, "unbalanced") && gives(3, "net_income_differs"));
    assert!(filing.tables.iter().all(|table| table.confidence == Confidence::Low));
}

#[test]
fn a_schedule_fills_gaps_at_the_printed_scale_and_date() {
    let schedule = "<ARTICLE> 5\n<PERIOD-TYPE> YEAR\n<PERIOD-END> DEC-31-1998\n<TOTAL-ASSETS> 8,000\n\
                    <NET-INCOME> 1,000\n<CGS> 0\n";
    let documents = [("10-K", &*format!("{COVER}{BALANCE}")), ("EX-27", schedule)];
    let filing = rows_of(submission("0009900099-98-000001", "10-K", "19980320", &documents));
    let row = |metric| filing.financials.iter().find(|row| row.metric == metric).unwrap();
    assert_eq!((row(Metric::TotalAssets).value, row(Metric::TotalAssets).method), (8e6, FinancialMethod::Layout));
    let income = row(Metric::NetIncome);
    assert_eq!((income.value, income.method), (1e6, FinancialMethod::Ex27));
    assert_eq!(format!("{} {}", income.period_start.unwrap(), income.period_end), "1997-01-01 1997-12-31");
    assert_eq!(value(&filing, Metric::CostOfRevenue), None);
    assert!(filing.problems.iter().any(|problem| problem.code == "schedule_differs"));
}

#[test]
fn only_the_filers_own_statements_give_metrics() {
    let revenue = |form, owner: &str| {
        let documents = [
            (form, "See the exhibit."),
            ("EX-99", &*format!("{owner}\n{}", INCOME.replace("Test Works", "the parent"))),
        ];
        value(&rows_of(submission("0009900099-98-000001", form, "19980120", &documents)), Metric::Revenue)
    };
    assert_eq!(revenue("8-K", "Test Works reports its results"), Some(1e7));
    assert_eq!(revenue("8-K", "Bought Corp."), None);
    assert_eq!(
        revenue(
            "8-K",
            "Test Works has agreed to buy the company whose statements are set out on this page and the next.\n\nBOUGHT CORP."
        ),
        None
    );
    assert_eq!(revenue("DEFM14A", "Test Works"), None);
}

#[test]
fn a_sectors_column_is_not_the_companys() {
    let sectors = CASH_FLOW.replace("Year Ended December 31,", "Year Ended December 31, 1997");
    let sectors = sectors.replace("1997        1996", "Mills       Bank");
    assert_eq!(value(&report(&[COVER, &sectors]), Metric::OperatingCashFlow), None);
    let with_total = sectors.replace("Mills       Bank", "Mills      Total");
    assert_eq!(value(&report(&[COVER, &with_total]), Metric::OperatingCashFlow), Some(1.2e6));
}

#[test]
fn a_loss_printed_without_parentheses_is_negative() {
    let filing = report(&[COVER, &INCOME.replace("Net income attributable", "Net loss   attributable")]);
    assert_eq!(value(&filing, Metric::NetIncome), Some(-1e6));
}

#[test]
#[ignore = "needs the corpus"]
fn wal_marts_total_assets_come_from_its_exhibit_13() {
    let filing = rows_of(std::fs::read(corpus().join("submissions/0000104169-98-000003.txt")).unwrap());
    let row = filing.financials.iter().find(|row| row.metric == Metric::TotalAssets && row.is_current).unwrap();
    assert_eq!((row.value, row.method), (45_384_000_000.0, FinancialMethod::Layout));
    let table = &filing.tables[row.table_id.unwrap() as usize];
    let document = filing.documents.iter().find(|document| Some(document.document) == table.document).unwrap();
    assert_eq!(document.r#type.as_deref(), Some("EX-13"));
}
