//! Cuts the phrases that run from one column into the next, by where a table's other rows line up.

use super::lines::{TypedLine, TypedText};
use super::phrases::{self, Phrase, Shape, WIDE_GAP};
use super::tokens::{self, Word, Words};
use crate::english::{date, phrases};

/// A column of words shows in no fewer rows.
const FEWEST_STARTS: u32 = 3;

/// By character column, how many rows with figures have a cell that stops or starts there.
pub struct Stops {
    /// A figure alone counts twice, and one that words follow once, so that it takes two of those to make a column.
    figure_ends: Vec<u32>,
    word_starts: Vec<u32>,
    rows: u32,
}

impl Stops {
    pub fn of(source: &TypedText, body: &[TypedLine]) -> Self {
        let width = body.iter().map(|line| line.right as usize).max().unwrap_or(0) + 2;
        let mut stops = Stops { figure_ends: vec![0; width], word_starts: vec![0; width], rows: 0 };
        for line in body.iter().filter(|line| line.shape == Shape::Figures) {
            stops.rows += 1;
            for pair in source.known_phrases(line).windows(2) {
                let phrase = pair[1];
                if phrase.is_figure {
                    stops.figure_ends[phrase.right as usize] += 2;
                } else if let Some(right) = end_of_leading_amount(source, phrase) {
                    stops.figure_ends[right as usize] += 1;
                } else if phrase.left >= pair[0].right + WIDE_GAP && source.text(phrase.span)[0].is_ascii_alphabetic() {
                    stops.word_starts[phrase.left as usize] += 1;
                }
            }
        }
        stops
    }

    /// Whether words start here in half of the rows.
    pub fn starts_words(&self, column: u32) -> bool {
        self.word_starts.get(column as usize).is_some_and(|&count| count >= FEWEST_STARTS.max(self.rows / 2))
    }

    /// Whether figures end here in a third of the rows, give or take a bracket.
    fn ends_figures(&self, column: u32) -> bool {
        let near = &self.figure_ends[column as usize - 1..=column as usize + 1];
        near.iter().sum::<u32>() >= (2 * self.rows / 3).max(2)
    }

    /// Appends the phrases of a line of the body, and says whether it parted any.
    pub fn phrases_of(&self, source: &TypedText, line: &TypedLine, into: &mut Vec<Phrase>) -> bool {
        let mut breaks = Vec::new();
        for phrase in source.known_phrases(line).iter().filter(|phrase| !phrase.is_figure) {
            let has_figures = line.shape == Shape::Figures;
            let crosses = |column| self.figure_ends[column as usize] > 0 || has_figures && self.starts_words(column);
            if (phrase.left + 1..=phrase.right + 1).any(crosses) {
                self.find_breaks(source, line, phrase, &mut breaks);
            }
        }
        if breaks.is_empty() {
            source.phrases_of(line, into);
        } else {
            phrases::cut_before(&breaks, Words::new(source.bytes, line.span, line.left), line.marked, into);
        }
        !breaks.is_empty()
    }

    fn find_breaks(&self, source: &TypedText, line: &TypedLine, phrase: &Phrase, breaks: &mut Vec<u32>) {
        let mut words = Words::new(source.bytes, phrase.span, phrase.left).peekable();
        let mut before: Option<Word> = None;
        while let Some(word) = words.next() {
            let is_first = word.span.start == line.span.start;
            let is_placed = self.ends_figures(word.right) && tokens::is_figure(word.text) && !date::is_year(word.text);
            // A line of prose across the table may have a number anywhere.
            let is_in_row = line.shape != Shape::Words || word.span.end == line.span.end;
            let is_range =
                matches!(word.text, b"-" | [b'-', b'$', ..]) || before.is_some_and(|before| before.text == b"-");
            let is_own = !is_range
                && before.is_none_or(|before| !tokens::runs_on(before.text))
                && words.peek().is_none_or(|next| starts_cell(next.text));
            if is_placed && is_in_row && is_own && !is_first {
                breaks.extend(before.filter(|before| !tokens::is_sign(before.text)).map(|_| word.span.start));
                breaks.extend(words.peek().map(|next| next.span.start));
            } else if before.is_some() && line.shape == Shape::Figures && self.starts_words(word.left) {
                // A word in lower case belongs to a long label that runs through the column.
                breaks.extend(word.text[0].is_ascii_uppercase().then_some(word.span.start));
            }
            before = Some(word);
        }
    }
}

/// Where the figure of `200,000 Shared` or `9750 SH` ends. That of `200 West Street` is no amount.
fn end_of_leading_amount(source: &TypedText, phrase: Phrase) -> Option<u32> {
    source.text(phrase.span).first().filter(|first| first.is_ascii_digit() || **first == b'$')?;
    let mut words = Words::new(source.bytes, phrase.span, phrase.left).filter(|word| !tokens::is_sign(word.text));
    let (figure, next) = (words.next()?, words.next()?);
    let is_amount = tokens::is_amount(figure.text) || matches!(next.text, b"SH" | b"PRN");
    (is_amount && tokens::is_figure(figure.text) && starts_cell(next.text)).then_some(figure.right)
}

/// Whether the word after a figure opens another cell, as the unit of `7.7 Years` or the rest of `5 to 9` does not.
fn starts_cell(word: &[u8]) -> bool {
    let units = phrases!("billion, day*, million, month*, percent, share, shares, thousand, to, week*, year*, yrs");
    word[0].is_ascii_uppercase() && !units.occur_in(word) || word[0] != b'-' && tokens::is_figure(word)
}
