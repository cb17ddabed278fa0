//! The unit, scale and currency of figures that have no tags.

use edgarmill_extract::rows::{Filing, Metric};
use proptest::prelude::*;

use crate::common::seeded;
use crate::layout::{annual, captioned, figures, table, values};

const PROSE: &str =
    "<p>The company sells kites and string through its own shops, and through those of other traders.</p>";
const YEARS: &str = "|Year ended December 31, 2023|Year ended December 31, 2022";

fn units<'a>(filing: &'a Filing, label: &'a str) -> Vec<&'a str> {
    figures(filing, label).map(|cell| cell.unit.as_deref().unwrap_or("none")).collect()
}

/// An income statement that states no scale, with more rows after its net income.
fn statement(more: &str) -> String {
    let rows = "Net sales|$941,327|$812,463\nCost of sales|520,118|495,271\nGross profit|421,209|317,192
        Selling expenses|208,741|190,356\nIncome taxes|53,117|31,709\nNet income|$159,351|$95,127";
    format!("<p>Consolidated Statements of Income</p>{}", table(&format!("{YEARS}\n{rows}{more}")))
}

fn cover(shares: &str) -> String {
    format!("<p>On March 1, 2024 the registrant had {shares} shares of common stock outstanding, all of one class.</p>")
}

#[test]
fn a_scale_may_be_written_in_zeros_or_letters() {
    let rows = format!("{YEARS}\nSales|$12,345|$11,234");
    for (note, scale) in [
        ("(000 omitted)", 1e3),
        ("For 2022 and 2023 (000's omitted)", 1e3),
        ("($000s)", 1e3),
        ("(x $1,000)", 1e3),
        ("(000,000 omitted)", 1e6),
        ("($M)", 1e6),
        ("($ in MM)", 1e6),
        ("Highlights ($B)", 1e9),
        ("Loans over $1,000", 1.0),
        ("Class B", 1.0),
    ] {
        assert_eq!(values(&captioned(note, &rows), "Sales")[0], 12_345.0 * scale, "{note}");
    }
    let filing = captioned("(In thousands)", &format!("{YEARS}\nSales|$3.4B|$950M\nCosts|1,200|1,100"));
    assert_eq!(values(&filing, "Sales"), [3.4e9, 950e6]);
}

#[test]
fn a_stated_scale_holds_however_large_the_result() {
    let swaps = captioned("Notional amounts (in billions)", "|2023|2022\nSwaps|$31,611|$29,102");
    assert_eq!(values(&swaps, "Swaps")[0], 31_611e9);
    let rows = format!("{YEARS}\nWeighted average shares|181,021,001|176,770,002");
    assert_eq!(values(&captioned("(In thousands)", &rows), "Weighted average shares")[0], 181_021_001e3);
}

#[test]
fn earnings_per_share_say_whether_a_note_covers_the_shares() {
    for (income, each, shares, right) in [
        ("$9,410", "$2.11", "4,459,716", 4_459_716.0),
        ("$9,410", "$2.11", "4,460", 4_460e3),
        ("$38,010,500", "$0.21", "181,021,001", 181_021_001e3),
    ] {
        let rows = format!("|2023\nNet income|{income}\nEarnings per share|{each}\nWeighted average shares|{shares}");
        let filing = captioned("(In thousands, except per share data)", &rows);
        assert_eq!(values(&filing, "Weighted average shares"), [right]);
    }
}

#[test]
fn a_running_header_gives_the_scale_of_its_page() {
    let header = table("|Financial Statements|(In thousands of U.S. dollars)\nKite Co. Form 10-K|Annual report|F-5");
    let filing = annual(&format!("{PROSE}<hr style='page-break-after:always'>{header}{}", statement("")));
    assert_eq!(values(&filing, "Net sales")[0], 941_327e3);
}

#[test]
fn the_prose_settles_the_scale_of_a_table_and_of_those_that_repeat_it() {
    let costs = table(&format!("{YEARS}\nKites|$520,118|$495,271\nShops|208,741|190,356"));
    let scaled = table("(In thousands)|2023|2022\nLoans|$77,412|$71,903");
    for (sales, income, profit, scale) in
        [("$941.3 million", "$159.4 million", "$421.2 million", 1e3), ("$941,327", "$159,351", "$421,209", 1.0)]
    {
        let quotes =
            format!("<p>Sales rose to {sales} in the year, gross profit to {profit}, and income to {income}.</p>");
        let filing = annual(&format!("{quotes}{scaled}{PROSE}{}{PROSE}{costs}", statement("")));
        assert_eq!(
            [values(&filing, "Net sales")[0], values(&filing, "Shops")[0]],
            [941_327.0 * scale, 208_741.0 * scale]
        );
    }
}

#[test]
fn earnings_per_share_and_the_cover_settle_the_scale_of_a_statement() {
    let more = "\nBasic earnings per share|$3.19|$1.90\nWeighted average shares|49,953|50,067";
    let filing = annual(&format!("{}{}", cover("49,871,204"), statement(more)));
    assert_eq!([values(&filing, "Net sales")[0], values(&filing, "Weighted average shares")[0]], [941_327e3, 49_953e3]);
}

#[test]
fn a_note_in_the_discussion_does_not_scale_statements_in_dollars() {
    let note = "<p>Item 7. Discussion</p><p>Dollars in tabular format are presented in thousands, unless noted.</p>";
    let more = "\nBasic earnings per share|$0.08|$0.05\nWeighted average shares|1,991,887|1,902,540";
    let page = format!("{}{note}{PROSE}<p>Item 8. Financial Statements</p>{}", cover("2,004,310"), statement(more));
    assert_eq!(values(&annual(&page), "Net sales")[0], 941_327.0);
}

#[test]
fn counts_of_goods_and_prices_for_each_have_their_own_scale() {
    let rows = format!(
        "{YEARS}\nNet sales|$9,365|$7,622\nKite unit sales|2,840|2,519\nNet sales per kite unit sold|$3,298|$3,026"
    );
    let filing = captioned("(in millions, except unit sales in thousands and per unit amounts)", &rows);
    let first = |label| (values(&filing, label)[0], units(&filing, label)[0]);
    assert_eq!(first("Net sales"), (9_365e6, "USD"));
    assert_eq!(first("Kite unit sales"), (2_840e3, "none"));
    assert_eq!(first("Net sales per kite unit sold"), (3_298.0, "USD"));
}

#[test]
fn terms_and_percentages_are_not_scaled_as_money() {
    let rows = "|Amount|% of total|Life (in years)\nPatents|$4,210|60.1|12\nBrands|2,795|39.9|7";
    let filing = captioned("At December 31, 2023 (in thousands):", rows);
    assert_eq!(
        (values(&filing, "Brands"), units(&filing, "Brands")),
        (vec![2_795e3, 0.399, 7.0], vec!["USD", "pure", "none"])
    );
}

#[test]
fn one_column_keeps_its_scale_to_itself() {
    let rows = "Issuer|Market value (in thousands)|Sole\nKite Co|11,200|200,000\nString Inc|98,000|1,750,000";
    assert_eq!(values(&captioned("Holdings", rows), "String Inc"), [98_000e3, 1_750_000.0]);
}

#[test]
fn a_column_of_note_numbers_holds_no_amounts() {
    for header in ["Note", "Notes", "Note Reference Number", "Note(s)"] {
        let rows = format!("|{header}|2023|2022\nSales||$9,000|$8,000\nIncome taxes|14|800|600");
        let filing = captioned("(In millions)", &rows);
        assert_eq!(values(&filing, "Income taxes"), [800e6, 600e6], "{header}");
        assert!(filing.cells.iter().any(|cell| cell.text == "14"));
    }
    let debt = captioned("(In millions)", "|Senior Notes|Loans\nIssued|14|$800\nRepaid|9|600");
    assert_eq!(values(&debt, "Issued"), [14e6, 800e6]);
}

#[test]
fn one_table_keeps_its_currency_to_itself() {
    let canadian = "<p>(In thousands of Canadian dollars)</p><p>(Unaudited)</p>";
    let rent = table(&format!("{YEARS}\nRent|$411|$377"));
    for page in
        [format!("{}{PROSE}{canadian}{rent}", statement("")), format!("{canadian}{rent}{PROSE}{}", statement(""))]
    {
        let filing = annual(&page);
        assert_eq!([units(&filing, "Net sales")[0], units(&filing, "Rent")[0]], ["USD", "CAD"]);
    }
    let stated = statement("").replace("Income</p>", &format!("Income</p>{canadian}"));
    assert_eq!(units(&annual(&format!("{stated}{PROSE}{rent}")), "Rent"), ["CAD"; 2], "the statements speak for all");
}

#[test]
fn a_convenience_translation_keeps_its_own_currency() {
    let rows = "|3>Year ended December 31,\n|2022|2023|2023\n|RMB|RMB|US$\nRevenue|5,000|7,100|1,000
        Cost of revenue|3,000|4,260|600\nGross profit|2,000|2,840|400\nOperating expenses|1,500|2,130|300
        Income tax expense|100|142|20\nNet income|400|568|80";
    let filing = captioned("Consolidated Statements of Operations (in thousands)", rows);
    assert_eq!(units(&filing, "Revenue"), ["CNY", "CNY", "USD"]);
    let revenues = filing.financials.iter().filter(|row| row.metric == Metric::Revenue);
    assert_eq!(
        revenues.map(|row| (row.value, row.unit.as_deref())).max_by(|a, b| a.0.total_cmp(&b.0)),
        Some((7_100e3, Some("CNY")))
    );
}

proptest! {
    #![proptest_config(seeded(100))]
    #[test]
    fn nothing_in_the_document_overrules_the_scale_that_money_is_stated_in(
        amount in 1u64..10_000_000_000,
        (word, scale) in prop::sample::select(vec![("thousands", 1e3), ("millions", 1e6), ("billions", 1e9)]),
        quoted in prop::sample::select(vec!["", " thousand", " million"]),
    ) {
        let prose = format!("<p>Amounts in tables are in millions. The company sold kites for ${amount}{quoted} in all.</p>");
        let sales = table(&format!("(In {word})|2023\nSales|${amount}\nCosts|$7"));
        prop_assert_eq!(values(&annual(&format!("{prose}{sales}")), "Sales"), [amount as f64 * scale]);
    }
}

#[test]
fn bare_numbers_take_no_scale_from_the_tables_around_them() {
    let sales = table("(In millions)|2023|2022\nSales|$4,121|$3,957\nAverage number of employees|30,709|29,114");
    let officers = table("Name|Age|Exhibit number\nAnn Lee|57|10.1\nBo Ray|61|10.2");
    let filing = annual(&format!("{sales}{PROSE}{sales}{PROSE}{officers}"));
    assert_eq!(values(&filing, "Bo Ray"), [61.0, 10.2]);
    assert_eq!(values(&filing, "Average number of employees")[0], 30_709.0);
}

#[test]
fn the_scale_of_one_section_does_not_reach_the_next() {
    let rows = format!(
        "{YEARS}\nAssets under management (in billions):\nFunds|$412|$398\nTotal under management|$412|$398
        Income statement data:\nFees|$2,315|$2,107"
    );
    let filing = captioned("(In millions)", &rows);
    assert_eq!((values(&filing, "Funds")[0], values(&filing, "Fees")[0]), (412e9, 2_315e6));
}

#[test]
fn a_note_holds_for_trillions_of_yen() {
    let rows = "Net sales|¥31,941,327|¥29,812,463\nCost of sales|20,520,118|19,495,271
        Gross profit|11,421,209|10,317,192\nIncome taxes|2,053,117|1,931,709\nNet income|¥4,159,351|¥3,095,127";
    let note = "<p>All amounts are stated in millions of yen, unless noted.</p>";
    let page = format!("{note}{PROSE}<p>Consolidated Statements of Income</p>{}", table(&format!("{YEARS}\n{rows}")));
    assert_eq!(values(&annual(&page), "Net sales")[0], 31_941_327e6);
}
