//! Groups a line's words into phrases, which are what a table's cells are made of, and judges the line's shape.

use super::tokens::{self, Word, Words};
use crate::english::date;
use crate::english::sentences::ends_sentence;
use crate::span::Span;

/// A gap that parts columns. Two spaces also end a sentence, or pad a justified line.
pub const WIDE_GAP: u32 = 3;
/// A gap this wide parts columns even after a full stop.
const WIDEST_SENTENCE_GAP: u32 = 5;
/// Justifying spreads spaces evenly, so a line with this many padded gaps between lower-case words is prose.
const PADDED_GAPS: u32 = 3;
/// Up to three dashes may stand for a zero.
const RULE_LENGTH: usize = 4;
/// Prose never ends in this many amounts with no word between them, so they make a row however close they stand.
const TIGHT_AMOUNTS: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Words,
    /// Words or years, set apart in columns.
    Columns,
    /// It has a figure set apart in a column.
    Figures,
}

/// Words with single spaces between them, or a figure with its signs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Phrase {
    pub span: Span,
    pub left: u32,
    pub right: u32,
    pub is_figure: bool,
    pub after_leader: bool,
}

impl Phrase {
    pub fn of(word: Word) -> Self {
        let is_figure = tokens::is_figure(word.text);
        Self { span: word.span, left: word.left, right: word.right, is_figure, after_leader: false }
    }

    pub fn extend(&mut self, next: Phrase, is_figure: bool) {
        (self.span.end, self.right, self.is_figure) = (next.span.end, next.right, is_figure);
    }

    pub fn overlaps(&self, other: &Phrase) -> bool {
        self.left < other.right && other.left < self.right
    }

    /// Twice its middle column.
    pub fn middle(&self) -> u32 {
        self.left + self.right
    }
}

pub struct Cut {
    /// From the first visible character to the last, decoration included.
    pub whole: Phrase,
    pub is_rule: bool,
    pub shape: Shape,
}

/// Appends the line's phrases, or a rule's segments. `None` when nothing on it is visible.
pub fn cut(line: Words, marked: bool, phrases: &mut Vec<Phrase>) -> Option<Cut> {
    let from = phrases.len();
    let (found, run) = cut_before(&[], line.clone(), marked, phrases)?;
    if found.shape != Shape::Words || run.amounts < TIGHT_AMOUNTS {
        return Some(found);
    }
    phrases.truncate(from);
    cut_before(&[run.start], line, marked, phrases);
    Some(Cut { shape: Shape::Figures, ..found })
}

/// As [`cut`], with a new phrase at each of the offsets in `breaks`.
pub fn cut_before(breaks: &[u32], line: Words, marked: bool, phrases: &mut Vec<Phrase>) -> Option<(Cut, FigureRun)> {
    let from = phrases.len();
    let first = line.clone().next()?;
    let mut whole = Phrase { span: first.span, left: first.left, right: first.right, ..Phrase::default() };
    if tokens::is_dashes(first.text) && is_rule(line.clone()) {
        phrases.extend(line.map(Phrase::of));
        whole.extend(phrases[phrases.len() - 1], false);
        return Some((Cut { whole, is_rule: true, shape: Shape::Words }, FigureRun::default()));
    }
    let (mut previous, mut after_leader) = (first, false);
    let (mut gaps, mut run) = (Gaps::default(), FigureRun::default());
    for word in line {
        (whole.span.end, whole.right) = (word.span.end, word.right);
        if is_decoration(word.text) && (phrases.len() > from || word.text[0] != b'.') {
            after_leader = true;
            continue;
        }
        let mut next = Phrase { after_leader, ..Phrase::of(word) };
        if tokens::is_sign(previous.text) {
            next.is_figure |= previous.text != b"$" && tokens::closes_figure(word.text);
            gaps.wide +=
                u32::from(next.is_figure && word.left >= previous.right + WIDE_GAP && phrases.len() > from + 1);
        }
        run.note(word, next.is_figure);
        let is_second = phrases.len() == from + 1;
        match phrases[from..].last_mut() {
            None => phrases.push(next),
            Some(last) => match joins(last, previous, word, next).filter(|_| !breaks.contains(&word.span.start)) {
                Some(is_figure) => last.extend(next, is_figure),
                None => {
                    gaps.note(last, previous, word, next, is_second, marked);
                    phrases.push(next);
                }
            },
        }
        (previous, after_leader) = (word, false);
    }
    Some((Cut { whole, is_rule: false, shape: gaps.shape(&phrases[from..]) }, run))
}

/// The figures and signs that end a line.
#[derive(Default)]
pub struct FigureRun {
    /// The offset of its first amount, or of that amount's sign.
    start: u32,
    amounts: u32,
    is_open: bool,
}

impl FigureRun {
    fn note(&mut self, word: Word, is_figure: bool) {
        let is_amount = is_figure && tokens::is_amount(word.text);
        if is_amount || tokens::is_sign(word.text) {
            self.start = if self.is_open { self.start } else { word.span.start };
            (self.is_open, self.amounts) = (true, self.amounts + u32::from(is_amount));
        } else if !is_figure {
            *self = Self::default();
        }
    }
}

fn is_rule(mut line: Words) -> bool {
    let (mut longest, mut close_pairs, mut right) = (0, 0, 0);
    let all_dashes = line.all(|word| {
        longest = longest.max(word.text.len());
        close_pairs += usize::from(word.left == right + 1);
        right = word.right;
        tokens::is_dashes(word.text)
    });
    all_dashes && (longest >= 3 || close_pairs >= RULE_LENGTH)
}

fn is_decoration(word: &[u8]) -> bool {
    match word[0] {
        b'.' => word.len() == 1 || tokens::is_leader(word),
        b'-' | b'=' | b'_' => word.len() >= RULE_LENGTH && tokens::is_dashes(word),
        _ => false,
    }
}

/// If the word carries on the phrase, whether the two are a figure.
#[inline]
fn joins(last: &Phrase, previous: Word, word: Word, next: Phrase) -> Option<bool> {
    let gap = word.left - last.right;
    let is_sign = tokens::is_sign(previous.text) && previous.left == last.left;
    if (is_sign || matches!(previous.text, b"(") && last.is_figure) && (next.is_figure || word.text == b"(") {
        return Some(true);
    }
    if next.after_leader {
        return None;
    }
    if !last.is_figure {
        return (gap <= 1 && !tokens::is_sign(word.text)).then_some(false);
    }
    match word.text {
        b"%" | b")" | b")%" | b"%)" if gap <= 2 => Some(true),
        _ if gap > 1 => None,
        b"*" | b"**" | [b'(', _, b')'] | [b'0'..=b'9', b'/', ..] | [b'1', b'0'..=b'9', b'/', _, _] => Some(true),
        _ if word.is_footnote_mark() => Some(true),
        b"-" => Some(false),
        // A range of prices: `$25.00 -$16.00`.
        [b'-', b'$', ..] if previous.text[0] == b'$' => Some(false),
        _ if tokens::is_sign(word.text) => None,
        _ => (!next.is_figure).then_some(false),
    }
}

/// What the gaps between a line's phrases say about it.
#[derive(Default)]
struct Gaps {
    padded: u32,
    wide: u32,
    widest: u32,
    /// Figures that follow a gap, apart from years and dates.
    amounts: u32,
    years: u32,
}

impl Gaps {
    fn note(&mut self, last: &Phrase, previous: Word, word: Word, next: Phrase, is_second: bool, marked: bool) {
        let gap = next.left - last.right;
        let opens_list = is_second && previous.left == last.left && tokens::is_list_mark(previous.text);
        let numbers_entry = is_second && last.is_figure && !marked;
        let is_amount = next.is_figure || tokens::is_sign(word.text);
        if !is_amount && (opens_list || numbers_entry) {
            return;
        }
        let is_date = date::is_year(word.text) || date::in_figures(word.text).is_some();
        self.years += u32::from(is_amount && is_date);
        self.amounts += u32::from(is_amount && !is_date);
        self.padded += u32::from(word.text[0].is_ascii_lowercase() && !is_amount && gap <= WIDEST_SENTENCE_GAP);
        let ends_clause =
            !is_amount && (ends_sentence(previous.text) || matches!(previous.text, [.., b'a'..=b'z', b',']));
        let needed = if ends_clause { WIDEST_SENTENCE_GAP + 1 } else { WIDE_GAP };
        if gap >= needed || is_amount && (next.after_leader || last.is_figure && gap > 1) {
            self.wide += 1;
            self.widest = self.widest.max(if next.after_leader { u32::MAX } else { gap });
        }
    }

    fn shape(&self, phrases: &[Phrase]) -> Shape {
        let trailing = phrases.iter().rev().take_while(|phrase| phrase.is_figure).count();
        let is_tight_row = trailing >= 2 && self.amounts >= 2;
        let is_prose = self.padded >= PADDED_GAPS || self.padded > 0 && trailing == 0;
        if !is_tight_row && (self.wide == 0 || is_prose && self.widest <= WIDEST_SENTENCE_GAP) {
            return Shape::Words;
        }
        let figures = phrases.iter().skip(1).filter(|phrase| phrase.is_figure).count() as u32;
        if self.amounts > 0 && figures > self.years { Shape::Figures } else { Shape::Columns }
    }
}
