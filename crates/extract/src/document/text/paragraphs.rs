//! Joins lines into paragraphs. A blank line ends one; so does a line that stops short, since a typist fills each line.

use std::ops::Range;

use super::lines::{LineKind, TypedLine, TypedText};
use super::run_writer::{RunWriter, points};
use super::tokens::{self, Words};
use crate::document::{Align, Block, Paragraph, Style};
use crate::english::label::opens_item;
use crate::english::phrases;
use crate::english::sentences::ends_sentence;
use crate::span::Span;

/// Text is taken to be at least this wide, so that a list of short lines is not one paragraph.
const NARROWEST_TEXT: u32 = 60;
/// How much room a typist may leave after a line without meaning to end it.
const RAGGED_MARGIN: u32 = 8;
/// Twice the middle column of a centred line, on pages of 70 to 86 characters and of about 132.
const CENTRES: [Range<u32>; 2] = [68..89, 124..138];
/// A line that ends further right is on a wide page.
const NARROW_PAGE: u32 = 80;
/// A line with less room on its left only fills the page.
const LEAST_CENTRED_INDENT: u32 = 8;
/// The longest titles of Items take three typed lines.
const MAX_HEADING_LINES: usize = 3;
/// Past the middle of a narrow page, where dates and signatures stand.
const LEAST_RIGHT_INDENT: u32 = 45;
/// How far an underline may miss the ends of its words.
const UNDERLINE_SLACK: u32 = 3;

/// A line of text, and how much of it is underlined.
#[derive(Clone, Copy)]
struct Underlined<'a> {
    line: &'a TypedLine,
    /// The column where the underline stops; 0 for none.
    underlined_to: u32,
}

impl Underlined<'_> {
    fn is_underlined(&self) -> bool {
        self.underlined_to >= self.line.right
    }
}

pub fn write(source: &TypedText, lines: Range<usize>, writer: &mut RunWriter) {
    let mut paragraph: Vec<Underlined> = Vec::new();
    for stretch in source.lines[lines].chunk_by(|line, next| follows(source, line, next)) {
        let width = stretch.iter().filter(|line| line.kind == LineKind::Text).map(|line| line.right).max();
        let width = width.unwrap_or(0).max(NARROWEST_TEXT);
        let mut lines = stretch.iter().peekable();
        while let Some(line) = lines.next() {
            if line.kind != LineKind::Text {
                flush(&mut paragraph, writer);
                let span = writer.offsets.span(line.span);
                let mark = if line.kind == LineKind::Rule { Block::Rule } else { Block::PageBreak };
                writer.content.blocks.push(mark(span));
                continue;
            }
            let rule = lines.next_if(|rule| rule.kind == LineKind::Rule && is_underline(line, rule, &paragraph));
            let typed = Underlined { line, underlined_to: rule.map_or(0, |rule| underlined_to(line, rule)) };
            if !paragraph.is_empty() && starts_paragraph(source, &paragraph, typed, width) {
                flush(&mut paragraph, writer);
            }
            paragraph.push(typed);
        }
        flush(&mut paragraph, writer);
    }
}

/// A rule across the page under the last line of some prose only closes it.
fn is_underline(line: &TypedLine, rule: &TypedLine, above: &[Underlined]) -> bool {
    let overlaps = rule.left < line.right && line.left < rule.right;
    let fits = rule.left + UNDERLINE_SLACK >= line.left && rule.right <= line.right + UNDERLINE_SLACK;
    overlaps && (fits || above.len() < 2 && rule.left + UNDERLINE_SLACK >= line.left)
}

fn underlined_to(line: &TypedLine, rule: &TypedLine) -> u32 {
    let is_most = rule.width() * 2 >= line.width() || line.width() < NARROWEST_TEXT / 2;
    match (rule.left <= line.left + UNDERLINE_SLACK, rule.right + UNDERLINE_SLACK >= line.right) {
        (true, true) => line.right,
        (false, true) if is_most => line.right,
        (true, false) => rule.right,
        _ => 0,
    }
}

fn starts_paragraph(source: &TypedText, paragraph: &[Underlined], next: Underlined, width: u32) -> bool {
    let last = paragraph[paragraph.len() - 1];
    let (before, text) = (source.text(last.line.span), source.text(next.line.span));
    if text[0].is_ascii_lowercase() && text.get(1) != Some(&b' ') {
        return false;
    }
    let first_word = tokens::split(text).next().unwrap_or(text);
    let changes_indent = paragraph.len() > 1 && next.line.left.abs_diff(last.line.left) > 1;
    if ends_sentence(before)
        && (changes_indent || next.underlined_to > 0 || tokens::is_list_mark(first_word) || opens_item(text))
    {
        return true;
    }
    let ends = ends_heading(source, paragraph, next)
        || stops_short(last.line, next.line, first_word, width) && !hangs(source, paragraph, next.line);
    ends && !tokens::runs_on(before) && phrases!("and, of").whole(first_word).is_none()
}

fn is_item_heading(source: &TypedText, paragraph: &[Underlined]) -> bool {
    paragraph.len() <= MAX_HEADING_LINES && opens_item(source.text(paragraph[0].line.span))
}

/// A heading that fills its line still ends where its capitals or its underline do, or at the next Item.
fn ends_heading(source: &TypedText, paragraph: &[Underlined], next: Underlined) -> bool {
    let (last, text) = (paragraph[paragraph.len() - 1], source.text(next.line.span));
    let is_capitals = || !source.text(last.line.span).iter().any(u8::is_ascii_lowercase);
    let ends_capitals =
        paragraph.len() < MAX_HEADING_LINES && text.get(1).is_some_and(u8::is_ascii_lowercase) && is_capitals();
    let ends_underline = paragraph.len() <= MAX_HEADING_LINES && last.is_underlined() && !next.is_underlined();
    ends_capitals || ends_underline || is_item_heading(source, paragraph) && opens_item(text)
}

/// Whether the next line's first word would easily have fitted.
fn stops_short(line: &TypedLine, next: &TypedLine, first_word: &[u8], width: u32) -> bool {
    let room = match is_centred(line) && is_centred(next) && line.left != next.left {
        true => NARROWEST_TEXT.saturating_sub(line.width()),
        false => width - line.right,
    };
    room > first_word.len() as u32 + RAGGED_MARGIN
}

/// A long title of an Item hangs under its own first word, in a narrower measure than the text.
fn hangs(source: &TypedText, paragraph: &[Underlined], next: &TypedLine) -> bool {
    let (first, last) = (paragraph[0].line, paragraph[paragraph.len() - 1].line);
    let is_under_title = next.left > first.left + "Item ".len() as u32 && next.right <= last.right + RAGGED_MARGIN;
    is_under_title
        && last.width() > NARROWEST_TEXT * 2 / 3
        && is_item_heading(source, paragraph)
        && !ends_sentence(source.text(last.span))
}

/// Whether `next` follows at once, or goes on with a sentence in double-spaced text.
fn follows(source: &TypedText, line: &TypedLine, next: &TypedLine) -> bool {
    let goes_on = || {
        let is_full =
            line.kind == LineKind::Text && line.width() >= NARROWEST_TEXT && !ends_sentence(source.text(line.span));
        is_full && matches!(source.text(next.span), [b'a'..=b'z', b'a'..=b'z', ..])
    };
    !next.after_boundary && (next.blanks_before == 0 || next.blanks_before == 1 && goes_on())
}

fn is_centred(line: &TypedLine) -> bool {
    let middle = line.left.saturating_add(line.right);
    line.left >= LEAST_CENTRED_INDENT
        && (CENTRES[0].contains(&middle) || CENTRES[1].contains(&middle) && line.right > NARROW_PAGE)
}

fn alignment(paragraph: &[Underlined]) -> Align {
    let first = paragraph[0].line;
    let is_block = paragraph.len() > 2 && paragraph[1..].iter().all(|typed| typed.line.left == paragraph[1].line.left);
    if !is_block && paragraph.iter().all(|typed| is_centred(typed.line)) {
        Align::Center
    } else if first.left >= LEAST_RIGHT_INDENT {
        Align::Right
    } else {
        Align::Left
    }
}

fn flush(paragraph: &mut Vec<Underlined>, writer: &mut RunWriter) {
    let (Some(first), Some(last)) = (paragraph.first(), paragraph.last()) else { return };
    let (text_start, runs_start) = (writer.content.text.len(), writer.content.runs.len() as u32);
    // One underline under its last line serves a heading of two.
    let is_heading = paragraph.len() == 2 && last.is_underlined();
    for typed in paragraph.iter() {
        write_line(if is_heading { Underlined { underlined_to: u32::MAX, ..*typed } } else { *typed }, writer);
        writer.content.text.push('\n');
    }
    writer.content.blocks.push(Block::Paragraph(Paragraph {
        text: Span::new(text_start, writer.content.text.len() - 1),
        span: writer.offsets.span(first.line.span.to(last.line.span)),
        runs: runs_start..writer.content.runs.len() as u32,
        align: alignment(paragraph),
        indent: points(first.line.left),
        typed: true,
        ..Paragraph::default()
    }));
    paragraph.clear();
}

fn write_line(typed: Underlined, writer: &mut RunWriter) {
    let (line, underlined) = (typed.line, Style { underline: true, ..Style::default() });
    if typed.underlined_to == 0 || typed.is_underlined() {
        let style = Style { underline: typed.underlined_to > 0, ..underlined };
        return writer.textured_run(line.span, line.texture, style);
    }
    let mut words = Words::new(writer.bytes, line.span, line.left);
    let rest = words.find(|word| word.left >= typed.underlined_to).map_or(line.span.end, |word| word.span.start);
    writer.run(Span { end: rest, ..line.span }, underlined);
    if rest < line.span.end {
        writer.content.text.push(' ');
        writer.run(Span { start: rest, ..line.span }, Style::default());
    }
}
