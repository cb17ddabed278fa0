//! Cuts a table's lines into cells: labels and columns are told apart, and wrapped lines are rejoined.
//!
//! A cell's `columns` are those of the whole column or columns that it stands in, so that cells of one column agree
//! exactly, however raggedly they were typed.

use std::ops::Range;

use super::columns::Columns;
use super::headers::{self, Heading};
use super::lines::{LineKind, TypedLine, TypedText};
use super::phrases::{Phrase, Shape, WIDE_GAP};
use super::regions::{self, Region};
use super::run_writer::{RunWriter, points};
use super::stops::Stops;
use super::tokens::{self, Words};
use crate::document::grid::RawCell;
use crate::document::grid_builder::GridBuilder;
use crate::document::{Align, Block, Style};
use crate::english::phrases;
use crate::span::Span;

/// A line of the table that holds text.
struct Row<'a> {
    line: &'a TypedLine,
    label: Option<Phrase>,
    /// Its other phrases, in [`Table::phrases`].
    values: Range<usize>,
    /// For a header, the same phrases over their columns, in [`Table::headings`].
    headings: Range<u32>,
    is_header: bool,
    follows_gap: bool,
    rule_above: &'a [Phrase],
    rule_below: &'a [Phrase],
}

struct Table<'a> {
    source: &'a TypedText<'a>,
    is_numeric: bool,
    rows: Vec<Row<'a>>,
    phrases: Vec<Phrase>,
    columns: Columns,
    headings: Vec<Heading>,
}

/// A phrase in its place. Column 0 holds the labels.
struct Piece {
    phrase: Phrase,
    columns: Range<usize>,
}

pub fn write(source: &TypedText, region: &Region, writer: &mut RunWriter) {
    let mut table = Table::new(source, region);
    table.set_labels_apart();
    let body = table.rows.iter().filter(|row| !row.is_header && row.line.shape != Shape::Words);
    table.columns = Columns::of(body.map(|row| table.values(row)));
    table.free_figures_from_labels();
    table.place_headers();

    let (mut cells, mut pieces) = (Vec::new(), Vec::new());
    let lines = &source.lines[region.lines.clone()];
    let span = lines[0].span.to(lines[lines.len() - 1].span);
    let mut grid = GridBuilder::new(writer.offsets.span(span), true, table.phrases.len(), 0);
    let (mut first, mut number) = (0, 0);
    let label_width =
        table.rows.iter().filter(|row| !row.values.is_empty()).filter_map(|row| Some(row.label?.right)).max();
    while first < table.rows.len() {
        let end = table.end_of_row(first, label_width.unwrap_or(0));
        number += u32::from(first > 0 && table.rows[first].line.blanks_before > 0);
        (first..end).for_each(|at| table.place(at, &mut pieces));
        pieces.sort_by_key(|piece| piece.columns.start);
        table.write_row(first..end, number, &pieces, writer, &mut cells);
        grid.push_row(&cells, writer.content);
        pieces.clear();
        cells.clear();
        (first, number) = (end, number + 1);
    }
    drop(table);
    let grid = grid.finish(writer.content);
    writer.content.blocks.push(Block::Table(Box::new(grid)));
}

impl<'a> Table<'a> {
    fn new(source: &'a TypedText, region: &Region) -> Self {
        let (mut rows, mut phrases) = (Vec::with_capacity(region.lines.len()), Vec::new());
        let stops = Stops::of(source, &source.lines[region.body..region.lines.end]);
        let rule = |at: Option<usize>| {
            let line = at.filter(|at| region.lines.contains(at)).map(|at| &source.lines[at]);
            line.filter(|line| line.kind == LineKind::Rule).map_or(&[][..], |line| source.known_phrases(line))
        };
        for at in region.lines.clone().filter(|&at| source.lines[at].kind == LineKind::Text) {
            let (line, start) = (&source.lines[at], phrases.len());
            let is_parted = at >= region.body && stops.phrases_of(source, line, &mut phrases);
            if at < region.body {
                source.phrases_of(line, &mut phrases);
            }
            let has_figures = line.shape == Shape::Figures || is_parted || regions::is_lone_figure(source, line);
            let is_header = at < region.body || region.is_numeric && !has_figures;
            let (rule_above, rule_below) = (rule(at.checked_sub(1)), rule(Some(at + 1)));
            let follows_gap = line.blanks_before > 0 || !rule_above.is_empty();
            if at >= region.body && (line.shape != Shape::Columns || !region.is_numeric) {
                close_up(&mut phrases, start, line.shape == Shape::Words && !is_parted, &stops);
            }
            rows.push(Row {
                line,
                label: None,
                values: start..phrases.len(),
                headings: 0..0,
                is_header,
                follows_gap,
                rule_above,
                rule_below,
            });
        }
        Table {
            source,
            is_numeric: region.is_numeric,
            rows,
            phrases,
            columns: Columns::default(),
            headings: Vec::new(),
        }
    }

    fn values(&self, row: &Row) -> &[Phrase] {
        &self.phrases[row.values.clone()]
    }

    fn set_labels_apart(&mut self) {
        let last_header = self.rows.iter().take_while(|row| row.is_header).filter(|row| row.values.len() > 1).last();
        let headers = last_header.map_or(&[][..], |row| &self.phrases[row.values.clone()]);
        // Words under a header of their own, such as the years under "Maturity", are no part of the label.
        let more_words = |phrases: &[Phrase]| {
            let is_headed = |before: &Phrase, next: &Phrase| {
                let is_over = |header: &Phrase| header.left > before.right && header.overlaps(next);
                next.left >= before.right + WIDE_GAP && headers.iter().any(is_over)
            };
            phrases.windows(2).take_while(|pair| !pair[1].is_figure && !is_headed(&pair[0], &pair[1])).count()
        };
        let leading_words = |row: &Row| 1 + more_words(self.values(row));
        let body = || self.rows.iter().filter(|row| !row.is_header && row.values.len() > 1);
        // A second column of words is real only if it is common; otherwise it is a stray gap in a label.
        let one_label =
            self.is_numeric && body().filter(|row| !self.values(row)[1].is_figure).count() * 3 < body().count();
        let first_value =
            |row: &Row| self.values(row).get(if one_label { leading_words(row) } else { 1 }).map(|phrase| phrase.left);
        let edge = body().filter_map(first_value).min().unwrap_or(u32::MAX);
        for row in &mut self.rows {
            let phrases = &self.phrases[row.values.clone()];
            let mut label = phrases[0];
            let is_label = match label.is_figure || row.is_header && label.left > edge / 2 {
                true => label.right < edge && (!row.is_header || label.right + WIDE_GAP < edge),
                false => label.left + WIDE_GAP <= edge,
            };
            if !is_label {
                continue;
            }
            let more = match row.is_header {
                true => phrases[1..].iter().take_while(|next| !next.is_figure && next.right < edge).count(),
                false if one_label => more_words(phrases),
                false => 0,
            };
            label.extend(phrases[more], false);
            (row.label, row.values.start) = (Some(label), row.values.start + 1 + more);
        }
    }

    /// A long label can come within one space of its first figure.
    fn free_figures_from_labels(&mut self) {
        for row in self.rows.iter_mut().filter(|row| !row.is_header && row.values.len() < self.columns.len()) {
            let Some(label) = row.label.as_mut().filter(|label| label.right > self.columns.edge()) else { continue };
            let words: Vec<Phrase> = Words::new(self.source.bytes, label.span, label.left).map(Phrase::of).collect();
            let [.., before, last] = words[..] else { continue };
            if last.is_figure && last.right.abs_diff(self.columns.0[0].end) <= WIDE_GAP {
                label.extend(before, false);
                row.values.start -= 1;
                self.phrases[row.values.start] = last;
            }
        }
    }

    /// From the bottom up, since the first line of a wrapped header reaches as far as its last.
    fn place_headers(&mut self) {
        for at in (0..self.rows.len()).rev().filter(|_| self.columns.len() > 0) {
            let row = &self.rows[at];
            if !row.is_header || row.values.is_empty() {
                continue;
            }
            let lower = || self.rows[at + 1..].iter().take(2).take_while(|below| below.is_header);
            let fullest = lower().map(|below| self.headings(below)).max_by_key(|below| below.len()).unwrap_or_default();
            let next = lower().next().filter(|next| !next.values.is_empty());
            let next = next.map(|next| if next.follows_gap { &[] } else { self.headings(next) });
            let mut parts = Vec::new();
            for &phrase in self.values(row) {
                headers::part(self.source, phrase, row.rule_below, next, &self.columns, &mut parts);
            }
            let placed =
                headers::place(self.source, &parts, row.rule_below, next.unwrap_or_default(), fullest, &self.columns);
            self.rows[at].headings = self.headings.len() as u32..(self.headings.len() + placed.len()) as u32;
            self.headings.extend(placed);
        }
    }

    fn headings(&self, row: &Row) -> &[Heading] {
        &self.headings[row.headings.start as usize..row.headings.end as usize]
    }

    /// The line after the last one of the row that starts at `first`.
    fn end_of_row(&self, first: usize, label_width: u32) -> usize {
        let (mut end, mut has_values) = (first + 1, !self.rows[first].values.is_empty());
        let (mut open_brackets, mut has_figures) = (0, false);
        while let Some(next) = self.rows.get(end).filter(|next| !next.follows_gap) {
            let row = &self.rows[end - 1];
            has_figures |= !row.is_header;
            let text = row.label.map_or(&[][..], |label| self.source.text(label.span));
            open_brackets += text.iter().map(|&byte| i32::from(byte == b'(') - i32::from(byte == b')')).sum::<i32>();
            let carries_on = match (self.is_numeric, has_values) {
                (false, _) => !row.is_header && self.wraps_in_columns(&self.rows[first], next),
                _ if next.is_header && !next.values.is_empty() => false,
                (true, false) => self.label_wraps(end, open_brackets > 0, label_width),
                (true, true) => has_figures && self.trails_figures(end),
            };
            if !carries_on {
                break;
            }
            has_values |= !next.values.is_empty();
            end += 1;
        }
        end
    }

    fn wraps_in_columns(&self, first: &Row, next: &Row) -> bool {
        let is_indented = |label: Phrase| {
            first.label.is_some_and(|above| label.left > above.left && next.values.len() < first.values.len())
        };
        next.label.is_none_or(is_indented) && !self.values(next).iter().any(|phrase| phrase.is_figure)
    }

    /// Whether the line `at` goes on with the label above it, which has no figures yet.
    fn label_wraps(&self, at: usize, in_brackets: bool, label_width: u32) -> bool {
        let (Some(above), Some(label)) = (self.rows[at - 1].label, self.rows[at].label) else { return false };
        let (before, text) = (self.source.text(above.span), self.source.text(label.span));
        if before.ends_with(b":") || label.left + WIDE_GAP < above.left && !text[0].is_ascii_lowercase() {
            return false;
        }
        if in_brackets
            || tokens::runs_on(before)
            || before.ends_with(b";")
            || matches!(text, [b'a'..=b'z', ..] | [b'(', b'a'..=b'z', ..] | [b'(', b'N', b'o', b't', b'e', ..])
        {
            return true;
        }
        let first_word = tokens::split(text).next().unwrap_or(text);
        let (last_word, is_phrase) = (tokens::split(before).next_back().unwrap_or(before), before.contains(&b' '));
        let is_full = above.right + first_word.len() as u32 >= label_width && tokens::split(before).nth(2).is_some();
        let has_sibling = self.rows.get(at + 1).and_then(|row| row.label).is_some_and(|next| next.left == label.left);
        let is_first_child = label.left > above.left && has_sibling;
        let same_case = before.iter().any(u8::is_ascii_lowercase) == text.iter().any(u8::is_ascii_lowercase);
        // Words that never start a label, and words that never end one, though typists capitalised them.
        let completing = phrases!("activities, and, before, by, equivalents, from, of, or");
        let unfinished = phrases!(
            "accounting, continuing, discontinued, extraordinary, financing, investing, operating, provided, used"
        );
        completing.whole(first_word).is_some()
            || is_phrase && unfinished.whole(last_word).is_some()
            || phrases!("before").occur_in(before)
            || is_full && !is_first_child && same_case && !phrases!("activities").occur_in(before)
    }

    /// Whether the line `at` ends a label whose figures stand on its first line.
    fn trails_figures(&self, at: usize) -> bool {
        let row = &self.rows[at];
        row.values.is_empty() && row.label.is_some_and(|label| self.source.text(label.span)[0].is_ascii_lowercase())
    }

    fn place(&self, at: usize, pieces: &mut Vec<Piece>) {
        let row = &self.rows[at];
        pieces.extend(row.label.map(|phrase| Piece { phrase, columns: 0..1 }));
        let values = self.values(row);
        let piece =
            |(&phrase, columns): (&Phrase, Range<usize>)| Piece { phrase, columns: columns.start + 1..columns.end + 1 };
        if self.columns.len() == 0 {
            pieces.extend(values.iter().map(|&phrase| Piece { phrase, columns: 0..1 }));
        } else if row.is_header {
            pieces.extend(self.headings(row).iter().map(|heading| piece((&heading.phrase, heading.columns.clone()))));
        } else {
            pieces.extend(values.iter().zip(self.columns.place(values).map(|column| column..column + 1)).map(piece));
        }
    }

    fn write_row(
        &self,
        lines: Range<usize>,
        row: u32,
        pieces: &[Piece],
        writer: &mut RunWriter,
        cells: &mut Vec<RawCell>,
    ) {
        let (above, below) = (self.rows[lines.start].rule_above, self.rows[lines.end - 1].rule_below);
        let mut groups = pieces.chunk_by(|a, b| a.columns.start == b.columns.start).peekable();
        while let Some(group) = groups.next() {
            let (text_start, runs_start) = (writer.content.text.len(), writer.content.runs.len() as u32);
            let (first, mut span) = (group[0].phrase, group[0].phrase.span);
            for (nth, piece) in group.iter().enumerate() {
                if nth > 0 {
                    writer.content.text.push(if piece.phrase.left > group[nth - 1].phrase.right { ' ' } else { '\n' });
                }
                writer.run(piece.phrase.span, Style::default());
                span = span.to(piece.phrase.span);
            }
            let limit = groups.peek().map_or(usize::MAX, |next| next[0].columns.start);
            let columns = self.extent(group[0].columns.start..group[0].columns.end.min(limit));
            let is_ruled = |rule: &[Phrase]| rule.iter().any(|segment| segment.overlaps(&first));
            cells.push(RawCell {
                row,
                columns,
                text: Span::new(text_start, writer.content.text.len()),
                span: writer.offsets.span(span),
                runs: runs_start..writer.content.runs.len() as u32,
                align: if first.is_figure { Align::Right } else { Align::Left },
                indent: points(first.left),
                rule_above: is_ruled(above),
                rule_below: is_ruled(below),
            });
            writer.content.text.push('\t');
        }
        writer.content.text.push('\n');
    }

    /// The character columns of some of the table's columns. One is kept for the labels, even where there are none.
    fn extent(&self, columns: Range<usize>) -> Range<u32> {
        match columns.start.checked_sub(1) {
            None => 0..self.columns.0.first().map_or(1, |first| first.start.max(1)),
            Some(first) => self.columns.0[first].start.max(1)..self.columns.0[columns.end - 2].end.max(2),
        }
    }
}

/// Rejoins the words from `start` on that only a doubled space parts, or all of them.
fn close_up(phrases: &mut Vec<Phrase>, start: usize, all: bool, stops: &Stops) {
    let is_close = |left: &Phrase, right: &Phrase| {
        right.left - left.right < WIDE_GAP && !right.after_leader && !stops.starts_words(right.left)
    };
    let mut last = start;
    for at in start + 1..phrases.len() {
        let next = phrases[at];
        // A justified label can hold a number, such as a year, with more words after it.
        let words_follow = phrases.get(at + 1).is_some_and(|after| !after.is_figure && is_close(&next, after));
        let is_words = !next.is_figure || last == start && words_follow && next.right - next.left > 2;
        if all || is_words && !phrases[last].is_figure && is_close(&phrases[last], &next) {
            phrases[last].extend(next, false);
        } else {
            last += 1;
            phrases[last] = next;
        }
    }
    phrases.truncate(last + 1);
}
