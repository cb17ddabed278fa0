//! Joins lines into paragraphs. A blank line ends one; so does a line that stops short, since a typist fills each line.

use std::ops::Range;

use super::lines::{Kind, Line, Page};
use super::words::{self, Words};
use super::writer::{Writer, points};
use crate::document::{Align, Block, Paragraph, Style};
use crate::span::Span;

/// Text is taken to be at least this wide, so that a list of short lines is not one paragraph.
const NARROWEST_TEXT: u32 = 60;
/// How much room a typist may leave after a line without meaning to end it.
const RAGGED_MARGIN: u32 = 8;
/// Twice the middle column of a centred line, on pages of 70 to 86 characters and of about 132.
const CENTRES: [Range<u32>; 2] = [68..89, 124..138];
const LEAST_CENTRED_INDENT: u32 = 8;
const LEAST_RIGHT_INDENT: u32 = 45;
/// How far an underline may miss the ends of its words.
const UNDERLINE_SLACK: u32 = 3;

/// A line of text, and how much of it is underlined.
#[derive(Clone, Copy)]
struct Typed<'a> {
    line: &'a Line,
    /// The column where the underline stops; 0 for none.
    underlined_to: u32,
}

impl Typed<'_> {
    fn is_underlined(&self) -> bool {
        self.underlined_to >= self.line.right
    }
}

pub fn write(page: &Page, lines: Range<usize>, writer: &mut Writer) {
    let mut paragraph: Vec<Typed> = Vec::new();
    for stretch in page.lines[lines].chunk_by(|_, next| next.blanks_before == 0 && !next.after_boundary) {
        let width = stretch.iter().filter(|line| line.kind == Kind::Text).map(|line| line.right).max();
        let width = width.unwrap_or(0).max(NARROWEST_TEXT);
        let mut lines = stretch.iter().peekable();
        while let Some(line) = lines.next() {
            if line.kind != Kind::Text {
                flush(&mut paragraph, writer);
                let span = writer.offsets.span(line.span);
                writer.content.blocks.push(if line.kind == Kind::Rule {
                    Block::Rule(span)
                } else {
                    Block::PageBreak(span)
                });
                continue;
            }
            let rule = lines.next_if(|rule| rule.kind == Kind::Rule && is_underline(line, rule, &paragraph));
            let typed = Typed { line, underlined_to: rule.map_or(0, |rule| underlined_to(line, rule)) };
            if !paragraph.is_empty() && starts_paragraph(page, &paragraph, typed, width) {
                flush(&mut paragraph, writer);
            }
            paragraph.push(typed);
        }
        flush(&mut paragraph, writer);
    }
}

/// A rule across the page under the last line of some prose only closes it.
fn is_underline(line: &Line, rule: &Line, above: &[Typed]) -> bool {
    let overlaps = rule.left < line.right && line.left < rule.right;
    let fits = rule.left + UNDERLINE_SLACK >= line.left && rule.right <= line.right + UNDERLINE_SLACK;
    overlaps && (fits || above.len() < 2 && rule.left + UNDERLINE_SLACK >= line.left)
}

fn underlined_to(line: &Line, rule: &Line) -> u32 {
    let is_most = rule.width() * 2 >= line.width() || line.width() < NARROWEST_TEXT / 2;
    match (rule.left <= line.left + UNDERLINE_SLACK, rule.right + UNDERLINE_SLACK >= line.right) {
        (true, true) => line.right,
        (false, true) if is_most => line.right,
        (true, false) => rule.right,
        _ => 0,
    }
}

fn starts_paragraph(page: &Page, paragraph: &[Typed], next: Typed, width: u32) -> bool {
    let (first, last) = (paragraph[0], paragraph[paragraph.len() - 1]);
    let (before, text) = (page.text(last.line.span), page.text(next.line.span));
    if text[0].is_ascii_lowercase() && text.get(1) != Some(&b' ') {
        return false;
    }
    let first_word = words::split(text).next().unwrap_or(text);
    let ends_sentence = matches!(before, [.., b'.' | b':' | b';'] | [.., b'.', b'"' | b')']);
    let is_heading = paragraph.len() <= 3 && words::opens_item(page.text(first.line.span));
    if words::opens_item(text) && (ends_sentence || is_heading) && !words::ends_open(before) {
        return true;
    }
    if next.underlined_to > 0 && ends_sentence
        || last.is_underlined() && !next.is_underlined() && paragraph.len() <= 3 && !words::ends_open(before)
    {
        return true;
    }
    let is_indented = next.line.left > last.line.left + 1 && paragraph.len() > 1;
    let is_outdented = next.line.left + 1 < last.line.left && paragraph.len() > 1;
    if ends_sentence && (is_indented || is_outdented || words::is_list_mark(first_word)) {
        return true;
    }
    let room = match is_centred(last.line) && is_centred(next.line) && last.line.left != next.line.left {
        true => NARROWEST_TEXT.saturating_sub(last.line.width()),
        false => width - last.line.right,
    };
    let stops_short = room > first_word.len() as u32 + RAGGED_MARGIN;
    let is_capitals = |text: &[u8]| !text.iter().any(u8::is_ascii_lowercase);
    let ends_capitals = paragraph.len() <= 2 && is_capitals(before) && text.get(1).is_some_and(u8::is_ascii_lowercase);
    // A long title hangs under its own first word.
    let hangs = is_heading
        && !ends_sentence
        && next.line.left > first.line.left + 5
        && last.line.width() > NARROWEST_TEXT * 2 / 3
        && next.line.right <= last.line.right + RAGGED_MARGIN;
    (stops_short && !hangs || ends_capitals)
        && !words::ends_open(before)
        && !words::is_one_of(first_word, &["and", "of"])
}

fn is_centred(line: &Line) -> bool {
    let middle = line.left.saturating_add(line.right);
    line.left >= LEAST_CENTRED_INDENT
        && (CENTRES[0].contains(&middle) || CENTRES[1].contains(&middle) && line.right > 80)
}

fn alignment(paragraph: &[Typed]) -> Align {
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

fn flush(paragraph: &mut Vec<Typed>, writer: &mut Writer) {
    let (Some(first), Some(last)) = (paragraph.first(), paragraph.last()) else { return };
    let (text_start, runs_start) = (writer.content.text.len(), writer.content.runs.len() as u32);
    // One underline under its last line serves a heading of two.
    let is_heading = paragraph.len() == 2 && last.is_underlined();
    for typed in paragraph.iter() {
        write_line(if is_heading { Typed { underlined_to: u32::MAX, ..*typed } } else { *typed }, writer);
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

fn write_line(typed: Typed, writer: &mut Writer) {
    let (line, underlined) = (typed.line, Style { underline: true, ..Style::default() });
    if typed.underlined_to == 0 || typed.is_underlined() {
        return writer.run(line.span, line.plain, if typed.underlined_to == 0 { Style::default() } else { underlined });
    }
    let mut words = Words::new(writer.bytes, line.span, line.left);
    let rest = words.find(|word| word.left >= typed.underlined_to).map_or(line.span.end, |word| word.span.start);
    writer.run(Span { end: rest, ..line.span }, false, underlined);
    if rest < line.span.end {
        writer.content.text.push(' ');
        writer.run(Span { start: rest, ..line.span }, false, Style::default());
    }
}
