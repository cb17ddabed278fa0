use proptest::prelude::*;

use super::*;
use crate::document::{Align, Block, Paragraph};

fn content(text: impl AsRef<[u8]>) -> Content {
    let mut content = Content::default();
    read(text.as_ref(), &OffsetMap::default(), &mut content);
    content
}

/// A line per paragraph and table row. A cell is written after its columns.
fn outline(text: &str) -> Vec<String> {
    let content = content(text);
    let mut lines = Vec::new();
    for block in &content.blocks {
        match block {
            Block::Paragraph(paragraph) => lines.push(content.text_of(paragraph.text).replace('\n', " / ")),
            Block::Table(grid) => lines.extend(grid.rows().map(|row| {
                let cell = |cell: &crate::document::grid::GridCell| {
                    let columns: String = cell.columns.clone().map(|column| column.to_string()).collect();
                    format!("[{columns}]{}", grid.text_of(cell).replace("$ ", "$"))
                };
                row.iter().map(cell).collect::<String>()
            })),
            Block::PageBreak(_) => lines.push("(page)".into()),
            Block::Rule(_) => lines.push("(rule)".into()),
        }
    }
    lines
}

fn paragraphs(content: &Content) -> Vec<&Paragraph> {
    content.blocks.iter().filter_map(|block| if let Block::Paragraph(p) = block { Some(p) } else { None }).collect()
}

const STATEMENT: &str = "
                          STATEMENTS OF INCOME
                             (In thousands)

                               Three Months Ended      Six Months Ended
                                    June 30,               June 30,
                                1997       1996        1997       1996
                              --------   --------    --------   --------
Net sales...................  $ 12,400   $ 11,050    $ 24,100   $ 21,900
Costs:
  Selling, general and
    administrative..........     9,000      8,000      18,000     16,000
  Restructuring . . . . . . .       --        (50)                   (50)
                              --------   --------    --------   --------
Income before taxes and other $  3,400   $  3,100    $  6,100   $  5,950
                              ========   ========    ========   ========

See the notes.
";

#[test]
fn reads_a_statement_with_or_without_tags() {
    let expected = [
        "STATEMENTS OF INCOME",
        "(In thousands)",
        "[12]Three Months Ended[34]Six Months Ended",
        "[12]June 30,[34]June 30,",
        "[1]1997[2]1996[3]1997[4]1996",
        "[0]Net sales[1]$12,400[2]$11,050[3]$24,100[4]$21,900",
        "[0]Costs:",
        "[0]Selling, general and administrative[1]9,000[2]8,000[3]18,000[4]16,000",
        "[0]Restructuring[1]--[2](50)[4](50)",
        "[0]Income before taxes and other[1]$3,400[2]$3,100[3]$6,100[4]$5,950",
        "See the notes.",
    ];
    assert_eq!(outline(STATEMENT), expected);
    let marked = STATEMENT.replace("Net sales", "<s>   <C>  <C>\nNet sales").replace("See", "</Table>\nSee");
    assert_eq!(outline(&format!("<TABLE>\n<CAPTION>{marked}")), expected);
}

#[test]
fn months_part_headers_however_they_are_shortened() {
    let text = "
                        Jan. 2001 Febr. 2001
High                        10.50      11.50
Low                          9.50      10.25
";
    assert_eq!(outline(text)[0], "[1]Jan. 2001[2]Febr. 2001");
}

#[test]
fn line_ends_change_nothing() {
    for end in ["\r", "\r\n"] {
        assert_eq!(outline(&STATEMENT.replace('\n', end)), outline(STATEMENT));
    }
}

#[test]
fn tabs_and_tight_labels_keep_figures_in_their_columns() {
    let text = "\t\t\t1997\t1996\nCash\t\t\t  10\t  20\nLoans\t\t\t\t  30\nAll the other assets 1,2  40     50\n";
    assert_eq!(outline(text)[..3], ["[1]1997[2]1996", "[0]Cash[1]10[2]20", "[0]Loans[2]30"]);
    let tight = "Cash             1,000    2,000\nLoans            3,000    4,000\nDue from brokers 5,000    6,000\n";
    assert_eq!(outline(tight)[2], "[0]Due from brokers[1]5,000[2]6,000");
}

#[test]
fn headings_and_justified_prose_stay_paragraphs() {
    let text = "\
ITEM 2.     PROPERTIES
ITEM 3.     LEGAL PROCEEDINGS

The  Company  owns  two  plants  and   leases  a  third,  which  in   1996
made  some   12,000   units  of  each   kind,  or  about  as  many  as  40
others.   It has no other property.

(a)     Exhibits
(b)     Reports on Form 8-K
";
    assert_eq!(content(text).grids().count(), 0);
    assert_eq!(outline(text).len(), 5);
    assert_eq!(content(format!("<TABLE>\n{text}</TABLE>")).grids().count(), 0);
}

#[test]
fn a_line_that_stops_short_ends_its_paragraph() {
    let text = "Competition\nThe Company competes with many larger makers of valves, among them\nAcme and others.\n";
    assert_eq!(
        outline(text),
        ["Competition", "The Company competes with many larger makers of valves, among them / Acme and others."]
    );
}

#[test]
fn double_spaced_lines_are_one_paragraph() {
    let line = "The Company competes with many larger makers of valves, among them";
    assert_eq!(
        outline(&format!("{line}\n\nsome in Ohio.  It is small.")),
        [format!("{line} / some in Ohio. It is small.")]
    );
}

#[test]
fn a_ragged_figure_stays_in_its_column() {
    let text =
        "Cash         100       200\nLoans           30\nLand                    40\nTotal        130       240\n";
    assert_eq!(outline(text)[1..3], ["[0]Loans[1]30", "[0]Land[2]40"]);
}

#[test]
fn a_very_wide_line_is_text() {
    let line = "1,234   ".repeat(100);
    assert_eq!(content(format!("{line}\n{line}\n{line}")).grids().count(), 0);
}

#[test]
fn records_centring_indents_and_underlines() {
    let content = content(format!("{:^80}\n\n    Employees\n    ---------\n    We have ten.\n\n------\n", "PART I"));
    let found = paragraphs(&content);
    let underlined: Vec<bool> = found.iter().map(|p| content.runs_of(&p.runs)[0].style.underline).collect();
    assert_eq!(underlined, [false, true, false]);
    assert_eq!((found[0].align, found[1].align, found[1].indent), (Align::Center, Align::Left, 24));
    assert!(matches!(content.blocks.last(), Some(Block::Rule(_))));
}

#[test]
fn only_edgars_own_tags_are_markup() {
    let text = "If a<b and <name> agree<F1>\n<PAGE>   2\nOne\x0cTwo\n<page>Three";
    assert_eq!(outline(text), ["If a<b and <name> agree(1)", "(page)", "One", "(page)", "Two", "(page)", "Three"]);
}

#[test]
fn wrapped_cells_of_words_are_rejoined() {
    let text = "\
Name            Age    Position
----            ---    --------
Ann Reed         51    President and Chief
                       Executive Officer
Bo Lund          47    Treasurer
";
    assert_eq!(outline(text)[1], "[0]Ann Reed[1]51[2]President and Chief Executive Officer");
}

#[test]
fn spans_go_through_the_offset_map() {
    let (mut offsets, mut content) = (OffsetMap::default(), Content::default());
    offsets.mark(0, 100);
    read(b"  Hello", &offsets, &mut content);
    assert_eq!((content.blocks[0].span().range(), content.runs[0].offset), (102..107, 102));
}

fn typed_text() -> impl Strategy<Value = String> {
    let spaces = [" ", "  ", "     ", "                ", "\t", "\n", "\n", "\n", "\n\n", "\r", "\x0c", "\u{a0}"];
    let words = ["Net sales", "and", "Item 1.", "é", "June 30,", "Ended"];
    let figures = ["1997", "1,234", "(56)", "$", "%", "--", "-------", "......", ".", ":"];
    let tags = ["<TABLE>", "</TABLE>", "<S>", "<C>", "<FN>", "<PAGE>x"];
    let pieces = [&spaces[..], &words, &figures, &tags].concat();
    prop::collection::vec(prop::sample::select(pieces), 0..120).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(5), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_letter_and_digit_lands_in_one_block(text in typed_text()) {
        let sorted = |text: &str| {
            let mut kept: Vec<char> = text.chars().filter(|c| c.is_alphanumeric()).collect();
            kept.sort_unstable();
            kept
        };
        let tags = ["<TABLE>", "</TABLE>", "<S>", "<C>", "<FN>", "<PAGE>"];
        let visible = tags.iter().fold(text.clone(), |text, tag| text.replace(tag, ""));
        let content = content(&text);
        let mut read: String = paragraphs(&content).iter().map(|p| content.text_of(p.text)).collect();
        read.extend(content.grids().flat_map(|grid| grid.cells.iter().map(|cell| grid.text_of(cell))));
        prop_assert_eq!(sorted(&read), sorted(&visible));
        prop_assert!(content.blocks.is_sorted_by(|a, b| a.span().end <= b.span().start));
    }

    #[test]
    fn any_bytes_give_runs_inside_the_text(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        let content = content(&bytes);
        let is_inside = |run: &crate::document::Run| (run.text as usize) < content.text.len() && (run.offset as usize) < bytes.len();
        prop_assert!(content.runs.iter().all(is_inside));
    }
}
