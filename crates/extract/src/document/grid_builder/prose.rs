//! Tells tables of data from tables that only lay out text.

use crate::document::grid::RawCell;
use crate::english::figure::Figure;
use crate::english::label::is_heading_word;

/// A bare number below this, in a table of one row, is a page number or a note's number.
const MAX_PAGE_NUMBER: u64 = 1000;
/// In bytes: `(a)(1)(iv)`, or three symbols such as tick boxes.
const LONGEST_NUMBERING: usize = 10;
const LONGEST_SYMBOLS: usize = 9;

/// Whether the cells, in reading order, only lay out text, such as a bullet, a footnote or a heading.
pub fn only_lays_out_text(cells: &[RawCell], text: &str) -> bool {
    let text_of = |cell: &RawCell| &text[cell.text.range()];
    let one_row = cells.first().map(|cell| cell.row) == cells.last().map(|cell| cell.row);
    let is_amount = |cell: &RawCell| {
        Figure::parse(text_of(cell)).is_some_and(|figure| {
            !(figure.dash || figure.is_year() || figure.is_bare() && figure.digits < MAX_PAGE_NUMBER)
        })
    };
    cells.chunk_by(|a, b| a.row == b.row).all(|row| {
        let markers = row[..row.len() - 1].iter().take(2).take_while(|cell| is_marker(text_of(cell))).count();
        let rest = &row[markers..];
        let has_sign = row.len() > 1 && row[..row.len() - 1].iter().any(|cell| text_of(cell) == "$");
        (one_row || rest.len() == 1) && !has_sign && !rest.iter().any(is_amount)
    })
}

/// A bullet, a tick box, a footnote mark, or the number of a paragraph or heading.
fn is_marker(text: &str) -> bool {
    let numbering = |text: &str| {
        let mut parts = text.split(['(', ')', '[', ']', '.', ':', ' ', '-']);
        let is_roman = |part: &str| part.bytes().all(|byte| b"ivxIVX".contains(&byte));
        let is_number = |part: &str| part.len() <= 2 || (part.len() == 3 && part.as_bytes()[0].is_ascii_digit());
        text.len() <= LONGEST_NUMBERING && parts.all(|part| is_number(part) || is_roman(part))
    };
    match text.split_once(' ') {
        Some((word, rest)) if is_heading_word(word) => numbering(rest),
        _ => numbering(text) || (text.len() <= LONGEST_SYMBOLS && !text.contains(char::is_alphanumeric)),
    }
}
