//! HTML tables whose rows are not what they seem, and how a table looks in Markdown.

use edgarmill_extract::extract::extract;
use edgarmill_extract::rows::{Filing, TableKind, TableName};

use crate::common::{rows_of, stored, submission};

fn page(body: &str) -> String {
    submission("0009900099-24-000001", "10-K", "20240301", &[("10-K", &format!("<html><body>{body}</body></html>"))])
}

fn leaves(filing: &Filing) -> Vec<String> {
    let tables = filing.sections.iter().filter(|node| node.table_id.is_some());
    tables.filter_map(|node| Some(node.text.as_ref()?.replace('\u{a0}', "~"))).collect()
}

const COSTS: &str = "<table>
    <tr><td>(In millions)<td colspan=2>Years ended June 30,
    <tr><td><td>2023<sup>(a)</sup><td>2022
    <tr><td>Costs:
    <tr><td>Selling, general and
    <tr><td>administrative<td>$1,210<td>$1,105
    <tr><td>Rent | power<td><td>95
    <tr><td>Total costs<td>1,210<td>1,200
    </table>";

#[test]
fn markdown_has_stacked_headers_whole_labels_indents_and_totals() {
    let page = page(&format!("<p><b>Item 7. Management's Discussion and Analysis</b><p>Costs rose.{COSTS}"));
    let expected = "\
| (In millions) Years ended | June 30, 2023(a) | June 30, 2022 |
| --- | ---: | ---: |
| Costs: | | |
| ~~Selling, general and administrative | $1,210 | $1,105 |
| ~~Rent \\| power | | 95 |
| ~~**Total costs** | 1,210 | 1,200 |";
    let filing = rows_of(page.clone());
    assert_eq!(leaves(&filing), [expected]);
    assert!(filing.items.iter().any(|item| item.text.as_ref().unwrap().replace('\u{a0}', "~").contains(expected)));
    assert_eq!(leaves(&extract(&stored(page), &[TableName::Sections])), [expected]);
}

#[test]
fn a_continued_table_repeats_its_headers_in_markdown() {
    let rest = "<table><tr><td>Taxes<td>$410<td>$395<tr><td>Fees<td>12<td>11</table>";
    let filing = rows_of(page(&format!("{COSTS}<hr style='page-break-after:always'>{rest}")));
    assert!(
        leaves(&filing)[1].starts_with("| Years ended | June 30, 2023 | June 30, 2022 |\n"),
        "{:?}",
        leaves(&filing)
    );
}

#[test]
fn a_cell_with_two_lines_of_figures_makes_two_rows() {
    let page = page(
        "<table><tr><td><td>2023<td>2022
        <tr><td>Accounts payable<br>Book overdraft<td>$ 776<br>(714)<td><p>766</p><p>&#8212;</p>
        <tr><td>Patients<td>151<br>(70.6%)<td>140<br>(2)</table>",
    );
    let filing = rows_of(page.clone());
    let rows = filing.cells.chunk_by(|a, b| a.row_index == b.row_index);
    let rows: Vec<Vec<&str>> = rows.map(|row| row.iter().map(|cell| &*cell.text).collect()).collect();
    let expected = [
        ["Accounts payable", "$ 776", "766"],
        ["Book overdraft", "(714)", "—"],
        ["Patients", "151 (70.6%)", "140 (2)"],
    ];
    assert_eq!(rows[1..], expected);
    let overdraft = filing.cells.iter().find(|cell| cell.value == Some(-714.0)).unwrap();
    assert!(page[overdraft.span.unwrap().range()].starts_with("(714)"));
}

#[test]
fn a_title_may_share_its_row_with_the_headers() {
    let filing = rows_of(page(
        "<table><tr><td>Consolidated Statements of Operations<td>Year ended<td>Year ended
        <tr><td>(In thousands)<td>December 31, 2023<td>December 31, 2022
        <tr><td>Revenues<td>$9,400<td>$8,100<tr><td>Expenses<td>7,000<td>6,500
        <tr><td>Net income<td>$2,400<td>$1,600</table>",
    ));
    assert_eq!(filing.tables[0].kind, TableKind::Income);
}
