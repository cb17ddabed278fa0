//! The periods of untagged figures.

use edgarmill_extract::rows::{Confidence, Filing};

use crate::layout::{annual, captioned, periods, report, table};

const PROSE: &str =
    "<p>The company sells kites and string through its own shops, and through those of other traders.</p>";

fn has_reason(filing: &Filing, table: usize, reason: &str) -> bool {
    filing.tables[table].reasons.iter().any(|found| found == reason)
}

#[test]
fn each_column_under_three_years_has_its_own() {
    let rows = "|3>Three years ended September 30, 2022\n|2022|2021|2020\nSales|$5,328|$4,704|$4,318";
    let filing = report("10-K", "20220930", &format!("<html>{}</html>", table(rows)));
    assert_eq!(
        periods(&filing, "Sales"),
        ["2021-10-01..2022-09-30", "2020-10-01..2021-09-30", "2019-10-01..2020-09-30"]
    );
}

#[test]
fn a_date_in_passing_does_not_redate_the_columns() {
    let rows = "|2>As of November\n|2007|2006
        Securities borrowed (includes $8,327 at fair value as of November 2007)|27,741|21,934
        Other assets|2,406|2,187\nTotal assets|$30,147|$24,121
        Deposits (includes $463 as of November 2007)|1,537|1,069";
    let filing = report("10-K", "20071130", &format!("<html>{}</html>", table(rows)));
    for label in ["Other assets", "Total assets", "Deposits (includes $463 as of November 2007)"] {
        assert_eq!(periods(&filing, label), ["2007-11-30", "2006-11-30"], "{label}");
    }
}

#[test]
fn a_release_dates_its_first_quarter_from_its_title_or_its_balance_sheet() {
    let income = table("|2>First Quarter\n|2020|2019\nRevenue|$4,463|$4,105\nNet income|281|222");
    let balances = table("|March 31, 2020|December 31, 2019\nTotal assets|$9,410|$9,120");
    for above in ["<p>For the Quarters Ended March 31, 2020 and 2019</p>".into(), format!("{balances}{PROSE}")] {
        let filing = report("8-K", "20200429", &format!("<html>{above}{income}</html>"));
        assert_eq!(periods(&filing, "Net income"), ["2020-01-01..2020-03-31", "2019-01-01..2019-03-31"], "{above}");
    }
}

#[test]
fn a_header_that_gives_the_day_of_filing_does_not_make_quarters_of_weeks() {
    let rows = "|2>Three months ended September 30,\n|2024|2023\nRevenues|$5,127|$6,421";
    let filing = report("10-Q", "20241115", &format!("<html>{}</html>", table(rows)));
    assert_eq!(periods(&filing, "Revenues"), ["2024-07-01..2024-09-30", "2023-07-01..2023-09-30"]);
}

#[test]
fn a_count_covers_all_the_months_below_it() {
    let rows = "||For the Three||For the Six\n|2>Months Ended June 30,|2>Months Ended June 30,
        |1998|1997|1998|1997\nNet sales|$410|$395|$810|$750";
    let filing = report("10-Q", "19980630", &format!("<html>{}</html>", table(rows)));
    let right =
        ["1998-04-01..1998-06-30", "1997-04-01..1997-06-30", "1998-01-01..1998-06-30", "1997-01-01..1997-06-30"];
    assert_eq!(periods(&filing, "Net sales"), right);
}

#[test]
fn a_typed_count_above_its_months_is_read_with_them() {
    let page = "<TABLE>\n<CAPTION>
                                      For the Three
                                  Months Ended June 30,
                                     1998        1997
                                   -------     -------
<S>                                <C>         <C>
Net sales .....................    $ 1,210     $   905
Net income ....................        340         212
</TABLE>";
    assert_eq!(
        periods(&report("10-Q", "19980630", page), "Net sales"),
        ["1998-04-01..1998-06-30", "1997-04-01..1997-06-30"]
    );
}

#[test]
fn only_a_month_in_the_singular_needs_no_count() {
    let under = |header: &str| periods(&captioned("(In millions)", &format!("|{header}\nNet sales|$395")), "Net sales");
    assert_eq!(under("Month ended December 31, 2023"), ["2023-12-01..2023-12-31"]);
    assert_eq!(under("Months ended December 31, 2023"), ["2023-01-01..2023-12-31"]);
}

#[test]
fn labels_tell_balances_from_flows_under_any_header() {
    let rows = "|3>Year ended December 31,\n|2023|2022|2021\nNet sales|$9,410|$8,120|$7,015
        Capital expenditures|410|395|380\nTotal assets|6,210|5,905|5,410";
    let filing = captioned("Information on our segments follows (in millions):", rows);
    assert_eq!(periods(&filing, "Capital expenditures")[0], "2023-01-01..2023-12-31");
    assert_eq!(periods(&filing, "Total assets")[0], "2023-12-31");

    let rows =
        "|2>December 31,\n|2023|2022\nService cost|$41|$39\nInterest cost|95|90\nNet periodic benefit cost|$136|$129";
    assert_eq!(periods(&captioned("(In millions)", rows), "Service cost")[1], "2022-01-01..2022-12-31");
}

#[test]
fn rows_take_their_year_from_the_balances_around_them() {
    let rows = "|Shares|Amount\nNet income|0|4,120\nDividends paid|0|(310)\nBalance at December 31, 2022|9,000|$8,410
        Net loss|0|(1,205)\nStock issued|150|95\nBalance at December 31, 2023|9,150|$7,300";
    let filing = captioned("Statements of equity (continued)", rows);
    assert_eq!(periods(&filing, "Net income")[1], "2022-01-01..2022-12-31");
    assert_eq!(periods(&filing, "Net loss")[1], "2023-01-01..2023-12-31");

    let rows =
        "|Options\nOutstanding at December 31, 2022|9,000\nGranted|1,150\nOutstanding at December 31, 2023|10,150
        Vested and expected to vest|8,120";
    assert_eq!(periods(&captioned("Option activity", rows), "Vested and expected to vest"), ["2023-12-31"]);
}

#[test]
fn a_schedule_of_accounts_has_its_balances_in_columns() {
    let rows = "|Balance at beginning of period|Charged to costs and expenses|Balance at end of period
        December 31, 2023|$2,186|$790|$2,976\nDecember 31, 2022|1,850|336|2,186";
    let filing = captioned("Valuation and qualifying accounts", rows);
    assert_eq!(periods(&filing, "December 31, 2023"), ["2022-12-31", "2023-01-01..2023-12-31", "2023-12-31"]);
}

#[test]
fn later_headers_that_give_only_a_length_keep_the_dates() {
    let rows =
        "|2>Three months ended\n|June 30, 2023|June 30, 2022\nSales|$410|$395\n|2>Six months ended\nRevenues|$810|$750";
    let filing = report("10-Q", "20230630", &format!("<html>{}</html>", table(rows)));
    assert_eq!(periods(&filing, "Revenues"), ["2023-01-01..2023-06-30", "2022-01-01..2022-06-30"]);
}

const PURCHASE: &str = "<p>On March 14, 2023, the Company completed the acquisition of a maker of string for cash.</p>
    <p>The following table summarizes the fair values of the assets acquired as of the acquisition date:</p>";
const ASSETS: &str = "Accounts receivable|$410\nInventories|1,205\nGoodwill|95\nNet assets acquired|$1,710";

#[test]
fn an_undated_table_of_a_report_may_take_the_date_of_an_event_above_it() {
    let filing = annual(&format!("{PURCHASE}{}", table(ASSETS)));
    assert_eq!(periods(&filing, "Goodwill"), ["2023-03-14"]);
    assert!(has_reason(&filing, 0, "period_from_prose"));
}

#[test]
fn an_undated_table_of_a_report_may_take_the_reports_date() {
    let filing = captioned("Our subsidiaries are as follows:", "|Percentage owned\nKite Co.|100%\nString Co.|80%");
    assert!(periods(&filing, "Kite Co.")[0].ends_with("2023-12-31"));
    assert!(has_reason(&filing, 0, "period_from_report"));
}

#[test]
fn outside_a_report_an_unknown_period_is_null() {
    let filing = report("S-1", "20231231", &format!("<html>{PURCHASE}{}</html>", table(ASSETS)));
    assert_eq!(periods(&filing, "Goodwill"), ["?"]);
    assert_eq!(filing.tables[0].confidence, Confidence::Low);
    assert!(has_reason(&filing, 0, "period_unknown"));
}

#[test]
fn the_same_figures_elsewhere_date_their_own_column_and_no_other() {
    let dated = table("|Year ended June 30, 2021\nNet sales|$41,213\nNet income|12,957");
    let open = table("|Actual|Target\nKites|$41,213|$45,118\nString|12,957|14,322");
    let filing = report("S-1", "20231231", &format!("<html>{dated}{PROSE}{open}</html>"));
    assert_eq!(periods(&filing, "Kites"), ["2020-07-01..2021-06-30", "?"]);
    assert!(has_reason(&filing, 1, "period_from_other_tables"));
}

#[test]
fn a_report_lends_its_date_to_no_column_that_names_another_time_and_to_no_list() {
    let quarters = captioned("Quarterly data", "|First quarter|Second quarter\nRevenues|$4,120|$3,957");
    assert_eq!(periods(&quarters, "Revenues"), ["?"; 2]);
    let pay = captioned("Pay", "Name|Year|Salary\nA. Weaver|2022|$410,000\nB. Turner|2021|395,000");
    assert_eq!(periods(&pay, "A. Weaver"), ["?"; 2]);
}

#[test]
fn rows_that_are_dates_keep_their_own_lengths() {
    let rows = "|Shares purchased\nOctober 2023|1,200\nNovember 2023|3,400\nDecember 2023|5,600";
    let filing = captioned("Shares that we repurchased during the quarter:", rows);
    assert_eq!(periods(&filing, "November 2023"), ["2023-11-01..2023-11-30"]);

    let rows = "|Fiscal 2023\nMarch 31|$410\nJune 30|395\nSeptember 30|380\nDecember 31|405";
    assert_eq!(periods(&captioned("Net sales and revenues", rows), "June 30"), ["2023-04-01..2023-06-30"]);
}
