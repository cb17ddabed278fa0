//! Finds the tables among the lines. `<TABLE>` tags bound a table and lower the bar for one, but do not make one:
//! typists wrapped titles, headings and whole pages of prose in them.

use std::ops::Range;

use super::lines::{LineKind, TypedLine, TypedText};
use super::phrases::{Shape, WIDE_GAP};
use super::tokens;
use crate::english::label::opens_item;
use crate::english::{date, phrases, statement_title};

/// Lines of labels between two rows of one table.
const MAX_LABEL_LINES: usize = 14;
/// Lines from the top of a header to the first row.
const MAX_HEADER_LINES: usize = 16;
/// More blank lines end a table that has no tags.
const MAX_BLANKS: u8 = 3;
/// The two sides of a balance sheet can stand far apart.
const MAX_BLANKS_AMONG_FIGURES: u8 = 12;
/// A line at least this long that runs under the figures reads as prose.
const PROSE_WIDTH: u32 = 50;
/// Lines that read as prose between two rows, with and without tags.
const MAX_LONG_LABELS: (usize, usize) = (5, 2);
/// How far a header may start to the left of its column's figures.
const HEADER_OVERHANG: u32 = 8;
/// Rows with figures that show a table to be one of figures, and not a stray line or two.
const FEWEST_FIGURE_ROWS: usize = 3;
/// A shorter phrase is a sign or a footnote mark, and heads no column.
const SHORTEST_HEADER: u32 = 4;
/// A list of officers has at most a name, an age, a post and a year.
const MOST_WORDED_COLUMNS: usize = 4;

pub struct Region {
    pub lines: Range<usize>,
    /// The first line under the column headers.
    pub body: usize,
    /// Whether it is mostly figures, rather than columns of words.
    pub is_numeric: bool,
}

/// The first table that starts at or after the line `from`.
pub fn next(source: &TypedText, from: usize) -> Option<Region> {
    let mut at = from;
    loop {
        let first = at + source.lines[at..].iter().position(|line| is_row(source, line))?;
        let rows = first..last_row(source, first) + 1;
        if let Some(region) = region(source, rows.clone(), from) {
            return Some(region);
        }
        at = rows.end;
    }
}

/// An Item's heading is a row only in a table of contents, where it has a page number.
fn is_row(source: &TypedText, line: &TypedLine) -> bool {
    line.shape == Shape::Figures || line.shape == Shape::Columns && !opens_item(source.text(line.span))
}

/// Where the first column after the labels starts.
fn column_edge(source: &TypedText, line: &TypedLine) -> u32 {
    let phrases = source.known_phrases(line);
    let figure = phrases.iter().skip(1).find(|phrase| phrase.is_figure).filter(|_| line.shape == Shape::Figures);
    figure.or(phrases.get(1)).map_or(line.left, |phrase| phrase.left)
}

fn last_row(source: &TypedText, first: usize) -> usize {
    let mut rows = Rows { last: first, edge: column_edge(source, &source.lines[first]), ..Rows::default() };
    for (at, line) in source.lines.iter().enumerate().skip(first) {
        let max_blanks = if rows.with_figures >= FEWEST_FIGURE_ROWS { MAX_BLANKS_AMONG_FIGURES } else { MAX_BLANKS };
        let is_far = line.blanks_before > max_blanks && !line.marked || at - rows.last > MAX_LABEL_LINES;
        if at > first && (is_far || line.after_boundary || !line.fits_a_table()) {
            break;
        }
        let goes_on = match is_row(source, line) {
            true => rows.take_row(source, at),
            false => line.kind == LineKind::Rule || rows.take_label(source, at),
        };
        if !goes_on {
            break;
        }
    }
    // Words in columns under a table of figures are its footnotes, or the next table's header.
    if rows.with_figures > rows.trailing { rows.last_with_figures } else { rows.last }
}

/// The rows of a table, so far.
#[derive(Default)]
struct Rows {
    last: usize,
    last_with_figures: usize,
    with_figures: usize,
    /// Rows since the last one with figures.
    trailing: usize,
    /// Lines since the last row that read as prose.
    long_labels: usize,
    edge: u32,
}

impl Rows {
    /// False if the line heads another table.
    fn take_row(&mut self, source: &TypedText, at: usize) -> bool {
        let line = &source.lines[at];
        let is_set_off = || source.lines[self.last + 1..=at].iter().any(|line| line.blanks_before > 0);
        if self.with_figures > 0 && !line.marked && is_header(source, line, self.edge) && is_set_off() {
            return false;
        }
        (self.last, self.long_labels, self.trailing) = (at, 0, self.trailing + 1);
        // Figures may come with words: "24 days".
        let cells = source.known_phrases(line).iter().skip(1);
        let has_quantities = self.with_figures > 0
            && cells.filter(|cell| matches!(source.text(cell.span)[0], b'0'..=b'9' | b'$')).count() > 1;
        if line.shape == Shape::Figures || has_quantities {
            (self.last_with_figures, self.with_figures, self.trailing) = (at, self.with_figures + 1, 0);
        }
        if line.shape == Shape::Figures || self.with_figures == 0 {
            self.edge = column_edge(source, line);
        }
        true
    }

    /// False if the line is prose or a heading.
    fn take_label(&mut self, source: &TypedText, at: usize) -> bool {
        let line = &source.lines[at];
        let text = source.text(line.span);
        let fills_line =
            self.with_figures == 0 && line.left < self.edge && line.width() > PROSE_WIDTH + HEADER_OVERHANG;
        self.long_labels += usize::from(is_prose(line, self.edge) || fills_line);
        let under_figures = source.known_phrases(&source.lines[self.last]).iter().any(|phrase| phrase.is_figure);
        let limit = if line.marked { MAX_LONG_LABELS.0 } else { MAX_LONG_LABELS.1 * usize::from(under_figures) };
        let is_sentence = text.ends_with(b".") && (self.long_labels > 0 || text.starts_with(b"See "));
        let is_heading = opens_item(text) && !is_contents_entry(source, at);
        let is_outside = !line.marked && (is_sentence || self.with_figures > 0 && is_title(line, text));
        self.long_labels <= limit && !is_outside && !is_heading && !introduces_table(text)
    }
}

/// Whether the line, which has no figures, heads columns that start at `edge`.
fn is_header(source: &TypedText, line: &TypedLine, edge: u32) -> bool {
    let phrases = source.known_phrases(line);
    let in_columns =
        phrases.iter().filter(|phrase| phrase.right > edge && phrase.right - phrase.left >= SHORTEST_HEADER);
    let ends_in_year = phrases.last().is_some_and(|last| date::is_year(source.text(last.span)));
    line.shape == Shape::Columns && (ends_in_year || in_columns.count() >= 2)
}

fn is_prose(line: &TypedLine, edge: u32) -> bool {
    line.width() >= PROSE_WIDTH && line.right > edge + HEADER_OVERHANG && line.left + WIDE_GAP < edge
}

fn is_title(line: &TypedLine, text: &[u8]) -> bool {
    let is_label = text.ends_with(b":") || phrases!("data").occur_in(text);
    line.blanks_before > 0 && statement_title::is_formal(text) && !is_label
}

fn introduces_table(text: &[u8]) -> bool {
    text.ends_with(b"follows:") || text.ends_with(b"following:") || text.ends_with(b"below:")
}

/// Whether a heading wraps onto a line that ends in a page number, as it does in a table of contents.
fn is_contents_entry(source: &TypedText, at: usize) -> bool {
    let mut rest = source.lines[at + 1..].iter().take(2).take_while(|line| line.blanks_before == 0);
    rest.any(|line| {
        line.shape == Shape::Figures && source.known_phrases(line).iter().filter(|p| p.is_figure).count() == 1
    })
}

fn region(source: &TypedText, rows: Range<usize>, floor: usize) -> Option<Region> {
    let lines = &source.lines[rows.clone()];
    let count = |shape| lines.iter().filter(|line| line.shape == shape).count();
    let first_figures = lines.iter().position(|line| line.shape == Shape::Figures);
    let worded_rows = lines[first_figures.unwrap_or(0)..].iter().filter(|line| line.shape == Shape::Columns).count();
    let is_numeric = count(Shape::Figures) > worded_rows && ends_in_figures(source, lines);
    let edges = lines.iter().filter(|line| line.shape == if is_numeric { Shape::Figures } else { Shape::Columns });
    let edge = edges.map(|line| column_edge(source, line)).min().unwrap_or(column_edge(source, &lines[0]));
    let start = top(source, rows.start, floor, edge);
    let end = bottom(source, rows.end, edge, is_numeric);
    let body = match first_figures.filter(|_| is_numeric) {
        Some(first) => under_header(source, start..rows.start + first, edge),
        None => under_first_rule(source, start..end),
    };
    let row_count = count(Shape::Figures) + count(Shape::Columns);
    let is_table = match (lines[0].marked, is_numeric) {
        (true, _) => end - start >= 2,
        (false, true) => count(Shape::Figures) >= 2 || body > start,
        (false, false) => row_count >= 2 && body > start || aligned_rows(source, lines) >= 2,
    };
    is_table.then_some(Region { lines: start..end, body, is_numeric })
}

/// A list of officers has figures too, their ages, but its rows end in words.
fn ends_in_figures(source: &TypedText, lines: &[TypedLine]) -> bool {
    let rows = lines.iter().filter(|line| line.shape == Shape::Figures).map(|line| source.known_phrases(line));
    let votes = rows.map(|row| row.last().is_some_and(|last| last.is_figure) || row.len() > MOST_WORDED_COLUMNS);
    votes.map(|vote| if vote { 1 } else { -1 }).sum::<isize>() >= 0
}

/// How many rows have a column that starts where one of the row before does.
fn aligned_rows(source: &TypedText, lines: &[TypedLine]) -> usize {
    let rows = || lines.iter().filter(|line| line.shape != Shape::Words).map(|line| source.known_phrases(line));
    let aligned = rows().zip(rows().skip(1));
    aligned.filter(|(a, b)| a.len() == b.len() && a.iter().zip(*b).skip(1).any(|(a, b)| a.left == b.left)).count()
}

/// Takes in the headers and labels above the first line that has columns.
fn top(source: &TypedText, first: usize, floor: usize, edge: u32) -> usize {
    let (mut start, mut in_header) = (first, source.lines[first].shape == Shape::Columns);
    let mut set_off = false;
    for at in (floor.max(first.saturating_sub(MAX_HEADER_LINES))..first).rev() {
        let (line, below) = (&source.lines[at], &source.lines[at + 1]);
        let text = source.text(line.span);
        if below.after_boundary || below.blanks_before > MAX_BLANKS || !line.fits_a_table() || opens_item(text) {
            break;
        }
        set_off |= below.blanks_before > 0;
        if line.kind == LineKind::Rule {
            continue;
        }
        if !in_header && ends_in_column(source, line, &source.lines[first]) {
            (start, set_off) = (at, false);
            continue;
        }
        let is_title = statement_title::is_formal(text) || phrases!("schedule, subsidiaries, inc").occur_in(text);
        if is_title || text.ends_with(b".") || introduces_table(text) {
            break;
        }
        let is_over_columns = line.left + HEADER_OVERHANG >= edge
            || line.left + line.right >= 2 * edge + HEADER_OVERHANG && line.left > edge / 2;
        let names_period = tokens::has_period_word(text) || tokens::split(text).any(date::is_month);
        if is_over_columns && edge > 2 * HEADER_OVERHANG && (!in_header || !set_off || names_period) {
            (start, in_header, set_off) = (at, true, false);
        } else if in_header || line.right > edge + HEADER_OVERHANG {
            break;
        } else if !set_off && start == at + 1 {
            start = at;
        }
    }
    start
}

/// Takes in the rules, the bare total and the wrapped cells under the last row.
fn bottom(source: &TypedText, end: usize, edge: u32, is_numeric: bool) -> usize {
    let belongs = |line: &&TypedLine| {
        let text = source.text(line.span);
        let is_total = line.left >= edge.saturating_sub(HEADER_OVERHANG) && is_lone_figure(source, line)
            || ends_in_column(source, line, &source.lines[end - 1]);
        let wraps = match is_numeric {
            true => text[0].is_ascii_lowercase() && line.right <= edge,
            false => !is_prose(line, edge) && !opens_item(text),
        };
        let is_next = line.blanks_before == 0 && !line.after_boundary && line.fits_a_table();
        is_next && (line.kind == LineKind::Rule || line.shape == Shape::Words && (is_total || wraps))
    };
    end + source.lines[end..].iter().take(MAX_LABEL_LINES).take_while(belongs).count()
}

/// Whether the line ends in an amount just where `row` ends: its label is so long that it leaves no gap.
fn ends_in_column(source: &TypedText, line: &TypedLine, row: &TypedLine) -> bool {
    let mut words = tokens::split(source.text(line.span)).rev();
    row.shape == Shape::Figures
        && line.right.abs_diff(row.right) <= 1
        && words.next().is_some_and(|last| tokens::is_figure(last) && tokens::is_amount(last))
        && words.next().is_some_and(|before| !tokens::runs_on(before))
}

pub fn is_lone_figure(source: &TypedText, line: &TypedLine) -> bool {
    matches!(source.known_phrases(line), [only] if only.is_figure && !date::is_year(source.text(only.span)))
}

/// The line after the last one above the first figures that has something over the columns.
fn under_header(source: &TypedText, above: Range<usize>, edge: u32) -> usize {
    let heads = |line: &TypedLine| {
        line.kind == LineKind::Text && (line.shape == Shape::Columns || line.left + HEADER_OVERHANG >= edge)
    };
    above.start + source.lines[above].iter().rposition(heads).map_or(0, |last| last + 1)
}

fn under_first_rule(source: &TypedText, lines: Range<usize>) -> usize {
    let is_ruled = |line: &TypedLine| line.kind == LineKind::Rule && source.known_phrases(line).len() > 1;
    let rule = source.lines[lines.clone()].iter().take(MAX_HEADER_LINES / 2).position(is_ruled);
    lines.start + rule.filter(|rule| rule + 1 < lines.len()).unwrap_or(0)
}
