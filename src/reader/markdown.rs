//! Writes the Markdown around a filing's text, and reads that text back as plain blocks.

use std::fmt::Write;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use edgarmill_extract::markdown::{push_heading, push_inline};

/// One long label doesn't widen every row beyond this.
const WIDEST_PADDING: usize = 72;

pub fn heading(out: &mut String, level: usize, title: &str) {
    push_heading(out, title, level);
    out.push_str("\n\n");
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    push_inline(&mut escaped, text);
    escaped
}

/// Says so if a limit has cut a list short.
pub fn write_count(out: &mut String, what: &str, limit: usize, count: usize) {
    if count > limit {
        _ = writeln!(out, "The first {limit} of {count} {what} follow. Raise the limit for more.\n");
    }
}

/// A table that also lines up as plain text. The first row is the header; cells are already Markdown.
/// Columns from `first_number` on are set to the right.
pub fn table(out: &mut String, rows: &[Vec<String>], first_number: usize) {
    let mut columns = Columns { widths: Vec::new(), first_number };
    columns.write(out, rows);
    out.push('\n');
}

/// Writes a [`table`] some rows at a time. A column widens when later rows need it to.
pub struct Columns {
    /// Empty until the header is written.
    pub widths: Vec<usize>,
    pub first_number: usize,
}

impl Columns {
    pub fn write(&mut self, out: &mut String, rows: &[Vec<String>]) {
        let (spaces, first_number, has_header) =
            (" ".repeat(WIDEST_PADDING), self.first_number, self.widths.is_empty());
        let widths = &mut self.widths;
        widths.resize(rows.first().map_or(widths.len(), Vec::len), 3);
        for (at, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths[at] = widths[at].max(cell.chars().count().min(WIDEST_PADDING));
        }
        for (index, row) in rows.iter().enumerate() {
            for (at, (cell, width)) in row.iter().zip(&*widths).enumerate() {
                let padding = &spaces[..width.saturating_sub(cell.chars().count())];
                let [left, right] = if at < first_number { [cell.as_str(), padding] } else { [padding, cell.as_str()] };
                out.extend(["| ", left, right, " "]);
            }
            out.push_str("|\n");
            if index == 0 && has_header {
                for (at, width) in widths.iter().enumerate() {
                    _ = write!(out, "| {}{} ", "-".repeat(width - 1), if at < first_number { '-' } else { ':' });
                }
                out.push_str("|\n");
            }
        }
    }
}

/// The decimals that show a value in full: none, or from two to six.
pub fn decimals(value: f64) -> usize {
    let fits = |places: &usize| {
        let shifted = value * 10f64.powi(*places as i32);
        (shifted - shifted.round()).abs() < 1e-4
    };
    [0, 2, 3, 4, 5].into_iter().find(fits).unwrap_or(6)
}

pub fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

/// The visible text of each paragraph, list item and table cell. A table's first row is left out: in typed text
/// it is put together from several lines.
pub fn plain_blocks(markdown: &str) -> Vec<String> {
    blocks(markdown).into_iter().filter(|(_, in_header)| !in_header).map(|(block, _)| block).collect()
}

/// Every block, with whether it is in a table's first row.
pub fn blocks(markdown: &str) -> Vec<(String, bool)> {
    let (mut blocks, mut block, mut in_header) = (Vec::new(), String::new(), false);
    for event in parse(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) => block.push_str(&text),
            Event::Start(Tag::TableHead) => in_header = true,
            Event::End(TagEnd::TableHead) => in_header = false,
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            _ if block.trim().is_empty() => block.clear(),
            _ => blocks.push((std::mem::take(&mut block), in_header)),
        }
    }
    blocks
}

/// All the visible text, with a line for each paragraph, list item and table row.
pub fn plain_text(markdown: &str) -> String {
    let mut plain = String::new();
    for event in parse(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) => plain.push_str(&text),
            Event::End(TagEnd::TableCell) if !plain.is_empty() && !plain.ends_with([' ', '\n']) => {
                plain.push_str(" | ")
            }
            Event::End(TagEnd::TableCell | TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::End(_) | Event::SoftBreak | Event::HardBreak => {
                plain.truncate(plain.trim_end_matches(" | ").len());
                plain.push('\n');
            }
            _ => {}
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figures::figure;

    #[test]
    fn figures_read_as_printed() {
        let show = |value| figure(value, decimals(value));
        assert_eq!([show(1234567.0), show(-565.0), show(6.1), show(0.0001)], ["1,234,567", "(565)", "6.10", "0.0001"]);
    }

    #[test]
    fn blocks_lose_their_markup() {
        let blocks = plain_blocks("A **bold** \\*word\n\n- one\n- two\n\n| | 2024 |\n|---|---|\n| Sales | 5 |\n");
        assert_eq!(blocks, ["A bold *word", "one", "two", "Sales", "5"]);
    }
}
