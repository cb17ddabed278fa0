//! Typed tables whose columns are tight or ragged, and tables that are typeset here and read back.

use edgarmill_extract::rows::Filing;
use proptest::prelude::*;

use crate::common::{rows_of, seeded, submission};

fn read(text: &str) -> Filing {
    rows_of(submission("0009900099-98-000001", "10-K", "19980301", &[("10-K", text)]))
}

/// Each row's cells, parted by `|`.
fn rows(text: &str) -> Vec<String> {
    let filing = read(text);
    let rows = filing.cells.chunk_by(|a, b| (a.table_id, a.row_index) == (b.table_id, b.row_index));
    rows.map(|row| row.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join("|")).collect()
}

/// The header over each figure of the last row.
fn headers(text: &str) -> Vec<String> {
    let cells = read(text).cells;
    let last = cells.chunk_by(|a, b| a.row_index == b.row_index).next_back().unwrap();
    last[1..].iter().map(|cell| cell.col_label.as_deref().unwrap_or_default().into()).collect()
}

#[test]
fn a_bracket_may_open_apart_from_its_figure() {
    let text = "
Sales              4,100,000      3,900,000
Operating loss  $( 9,188,902)  $(   713,209)
Other             (      400)   (     6,174)
Net loss         ($ 9,189,302)  ($  719,383)
";
    let values: Vec<f64> = read(text).cells.iter().filter_map(|cell| cell.value).collect();
    assert_eq!(values[2..], [-9_188_902.0, -713_209.0, -400.0, -6_174.0, -9_189_302.0, -719_383.0]);
}

#[test]
fn figures_that_touch_their_neighbours_are_parted() {
    let text = "
Cash                        1,552      756
Loans, less $91($87 in 1995)1,496    1,931
Land                          213      841
Net income(loss)          $(1,295)$    674
Change                       (816)(29,200)
";
    let rows = rows(text);
    assert_eq!(rows[1], "Loans, less $91($87 in 1995)|1,496|1,931");
    assert_eq!(rows[3..], ["Net income(loss)|$(1,295)|$ 674", "Change|(816)|(29,200)"]);
}

#[test]
fn the_longest_labels_may_open_and_close_a_table() {
    let text = "
                             1997
Raw materials and goods $12,285.2
Work in process             135.0
Parts                       107.9
Total of all our stocks $12,528.1
";
    let rows = rows(text);
    assert_eq!([&rows[1], &rows[4]], ["Raw materials and goods|$12,285.2", "Total of all our stocks|$12,528.1"]);
}

#[test]
fn a_labels_own_figures_stay_in_it() {
    let text = "
Cash                              1,552      756
Stock, at a stated value in all of $100
  for each share                    213      841
Shares issued: 2,470                980      975
";
    assert_eq!(
        rows(text)[1..],
        ["Stock, at a stated value in all of $100 for each share|213|841", "Shares issued: 2,470|980|975"]
    );
}

#[test]
fn a_figure_ends_where_a_column_of_words_begins() {
    let text = "
ASTERLOOM CORP       COM      11,200     200,000 Shared 4        200,000
BRINDLEWAY CO        COM       4,500   1,750,000 Shared 4, 7   1,750,000
CORVANTIS INC        COM         640         900 Sole                900
DUNMORROW MILLS INC  COM          75      12,000 Sole             12,000
";
    let rows = rows(text);
    assert_eq!(rows[1], "BRINDLEWAY CO|COM|4,500|1,750,000|Shared 4, 7|1,750,000");
    assert_eq!(rows[2..], ["CORVANTIS INC|COM|640|900|Sole|900", "DUNMORROW MILLS INC|COM|75|12,000|Sole|12,000"]);
}

#[test]
fn a_figure_keeps_its_unit_and_a_range_its_end() {
    let text = "
Options          1,544,000    7.7 Years    $25.00 -$16.00     900
Warrants           155,000    1.9 Years    $28.88 -$19.63     800
";
    assert_eq!(rows(text)[0], "Options|1,544,000|7.7 Years|$25.00 -$16.00|900");
}

#[test]
fn a_sparse_column_under_its_own_header_is_no_part_of_the_labels() {
    let text = "
                      Maturity      1997      1996
Short-term debt                     $112      $887
Current portion                       43        45
Bank loans                            10        20
Long-term debt        1998-2043    7,103     7,084
Total debt                        $7,268    $8,036
";
    assert_eq!(rows(text)[4], "Long-term debt|1998-2043|7,103|7,084");
}

#[test]
fn headers_that_fill_their_columns_are_parted() {
    let text = "
                Retained Comprehensive Stockholders'
                Earnings          Loss        Equity
Opening           $1,200         $(100)       $1,100
Closing           $1,500         $(200)       $1,300
";
    assert_eq!(headers(text), ["Retained Earnings", "Comprehensive Loss", "Stockholders' Equity"]);
}

#[test]
fn a_spanning_header_stays_whole_where_a_word_ends_with_a_column() {
    let text = "
                          1997     1996
                      (Amounts Millions)
Opening                  1,200    1,100
Closing                  1,500    1,300
";
    assert_eq!(headers(text), ["1997 (Amounts Millions)", "1996 (Amounts Millions)"]);
}

#[test]
fn the_dash_of_a_range_is_no_zero() {
    let text = "
Granted         $33.44 - $39.50     2,497
Exercised                 $8.10     1,100
Cancelled                 $9.20       240
";
    assert_eq!(rows(text)[0], "Granted|$33.44 - $39.50|2,497");
}

#[test]
fn a_wrapped_header_reaches_as_far_as_its_last_line() {
    let text = "
                                                  Other
                                              Postretirement
                             Pension             Benefits
                        ------------------  ------------------
                          1997      1996      1997      1996
Opening                 $55,117   $75,635   $ 2,978   $ 4,092
Closing                 $56,117   $76,635   $ 3,978   $ 5,092
";
    assert_eq!(headers(text)[1..3], ["Pension 1996", "Other Postretirement Benefits 1997"]);
}

#[test]
fn a_year_spans_the_columns_that_it_is_centred_over() {
    let text = "
                    1997                    1996
           Gross     Tax     Net   Gross     Tax     Net
Hedges       110      10     100     220      20     200
Pensions     330      30     300     440      40     400
";
    assert_eq!(headers(text), ["1997 Gross", "1997 Tax", "1997 Net", "1996 Gross", "1996 Tax", "1996 Net"]);
}

#[derive(Clone, Debug)]
struct Typist {
    gap: usize,
    leader: &'static str,
    /// What stands at the left of a column, and what just before the digits, in a negative figure.
    signs: (&'static str, &'static str),
    has_rule: bool,
    has_tags: bool,
}

/// Each label, as it is wrapped.
const LABELS: [&[&str]; 5] = [
    &["Net sales"],
    &["Selling, general and", "  administrative"],
    &["Amortization of other goodwill"],
    &["Interest on notes due 2004"],
    &["Provision for the cost of", "  Plant Closings"],
];
const LABEL_WIDTH: usize = 30;
const COLUMN_WIDTH: usize = 10;

impl Typist {
    fn figure(&self, value: i32) -> String {
        let digits = format!("{},{:03}", value.abs() / 1000, value.abs() % 1000);
        let ((left, near), end) =
            if value < 0 { (self.signs, ")") } else { ((self.signs.0.trim_matches('('), ""), " ") };
        format!("{left}{:>width$}", format!("{near}{digits}{end}"), width = COLUMN_WIDTH - left.len())
    }

    fn line(&self, label: &str, cells: impl Iterator<Item = String>) -> String {
        let cells: String = cells.map(|cell| format!("{cell:>width$}", width = COLUMN_WIDTH + self.gap)).collect();
        format!("{label:LABEL_WIDTH$}{cells}\n")
    }

    fn set(&self, rows: &[(&[&str], Vec<i32>)]) -> String {
        let columns = || 0..rows[0].1.len();
        let mut text = self.line("", columns().map(|column| format!("{}  ", 1997 - column)));
        if self.has_rule {
            text += &self.line("", columns().map(|_| "-".repeat(COLUMN_WIDTH)));
        }
        if self.has_tags {
            text = format!("<TABLE>\n<CAPTION>\n{text}{}", self.line("<S>", columns().map(|_| "<C>     ".into())));
        }
        for (label, values) in rows {
            let (last, above) = label.split_last().unwrap();
            text.extend(above.iter().flat_map(|line| [line, "\n"]));
            let led = format!("{last}{}", &self.leader.repeat(LABEL_WIDTH)[last.len()..LABEL_WIDTH]);
            text += &self.line(&led, values.iter().map(|value| self.figure(*value)));
        }
        text + if self.has_tags { "</TABLE>\n" } else { "" }
    }
}

fn typist() -> impl Strategy<Value = Typist> {
    let signs = prop::sample::select(vec![("", "("), ("$", "("), ("", "$("), ("(", ""), ("$(", "")]);
    (1..6usize, prop::sample::select(vec![" ", "."]), signs, any::<bool>(), any::<bool>())
        .prop_map(|(gap, leader, signs, has_rule, has_tags)| Typist { gap, leader, signs, has_rule, has_tags })
}

fn table() -> impl Strategy<Value = Vec<(&'static [&'static str], Vec<i32>)>> {
    (2..5usize).prop_flat_map(|width| {
        let values = prop::collection::vec(prop_oneof![1000..999_999, -999_999..-1000], width);
        prop::collection::vec((prop::sample::select(LABELS.to_vec()), values), 3..7)
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_typeset_table_is_read_back(typist in typist(), rows in table()) {
        let text = typist.set(&rows);
        let mut expected = Vec::new();
        for (label, values) in &rows {
            let label = label.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
            expected.extend(values.iter().zip(0..).map(|(value, column)| format!("{label}|{}|{value}", 1997 - column)));
        }
        let read: Vec<String> = read(&text).cells.iter().filter_map(|cell| {
            Some(format!("{}|{}|{}", cell.row_label.as_deref()?, cell.col_label.as_deref()?, cell.value?))
        }).collect();
        prop_assert_eq!(read, expected, "\n{}", text);
    }
}

#[test]
fn a_tall_header_keeps_off_the_columns_of_its_neighbour() {
    let text = "<TABLE>
<CAPTION>
                                                             Inception
                                                             (March 3,
                                   For the Three Months        1991)
                                     Ended April 30,          Through
                                 -------------------------   April 30,
                                    1996          1997          1997
                                 -----------   -----------   -----------
<S>                              <C>           <C>           <C>
Grant revenue................    $   211,400   $   305,900   $ 1,480,700
Research costs...............        904,100     1,120,300     9,335,800
Net loss.....................    $  (692,700)  $  (814,400)  $(7,855,100)
</TABLE>";
    let filing = read(text);
    let header = |value| filing.cells.iter().find(|cell| cell.value == Some(value)).unwrap().col_label.clone().unwrap();
    assert!(header(305_900.0).contains("Three Months") && !header(305_900.0).contains("Inception"));
    assert!(header(1_480_700.0).contains("Inception"));
}
