//! Works out which columns each phrase of a header line stands over.

use std::ops::Range;

use super::columns::Columns;
use super::lines::TypedText;
use super::phrases::Phrase;
use super::tokens::{self, Word, Words};
use crate::english::{date, phrases};

/// Cuts headers that have only one space between them: `March 31, June 30,`.
pub fn part(source: &TypedText, phrase: Phrase, rule: &[Phrase], columns: &Columns, into: &mut Vec<Phrase>) {
    if columns.touched_by(&phrase, 0).len() < 2 {
        return into.push(phrase);
    }
    let mut previous: Option<Word> = None;
    let mut has_month = false;
    for word in Words::new(source.bytes, phrase.span, phrase.left) {
        let is_month = date::is_month(word.text);
        let starts_header = |previous: Word| {
            let breaks_here = |pair: &[Phrase]| previous.right <= pair[0].right && pair[1].left <= word.left;
            let rule_breaks = rule.windows(2).any(breaks_here);
            let follows_date = has_month && is_month && (previous.text.ends_with(b",") || date::is_year(previous.text));
            let follows_period = tokens::has_period_word(previous.text)
                && phrases!("three, six, nine, twelve").whole(word.text).is_some();
            rule_breaks || follows_date || follows_period
        };
        match into.last_mut() {
            Some(last) if previous.is_some_and(|previous| !starts_header(previous)) => {
                last.extend(Phrase::of(word), false)
            }
            _ => into.push(Phrase::of(word)),
        }
        (previous, has_month) = (Some(word), has_month || is_month);
    }
}

/// The columns under each phrase. `rule` underlines them, and `below` is the next line of the header.
pub fn spans(
    source: &TypedText,
    row: &[Phrase],
    rule: &[Phrase],
    below: &[Phrase],
    columns: &Columns,
) -> Vec<Range<usize>> {
    if row.len() >= columns.len() {
        return columns.place(row).map(|column| column..column + 1).collect();
    }
    let over_years =
        below.len() > row.len() && below.iter().rev().take(2).all(|phrase| date::is_year(source.text(phrase.span)));
    let reaches_out = |phrase: &Phrase| {
        let text = source.text(phrase.span);
        let touched = columns.touched_by(phrase, 0);
        let is_between = touched.is_empty() && touched.start > 0 && touched.start < columns.len();
        let is_period = tokens::has_period_word(text) && tokens::split(text).nth(1).is_some();
        let is_date = tokens::split(text).next().is_some_and(date::is_month);
        touched.len() > 1 || below.len() > row.len() && (is_between || is_period || is_date && over_years)
    };
    let share = columns.len() / row.len().max(1);
    let in_share = |(nth, phrase): (usize, &Phrase)| columns.nearest(phrase) / share == nth;
    let is_even =
        share * row.len() == columns.len() && row.iter().enumerate().all(in_share) && row.iter().any(reaches_out);
    let span = |(nth, phrase): (usize, &Phrase)| match underlined(phrase, row, rule, columns) {
        Some(span) => span,
        None if is_even => nth * share..(nth + 1) * share,
        None if reaches_out(phrase) => centred(nth, row, columns),
        None => columns.nearest(phrase)..columns.nearest(phrase) + 1,
    };
    row.iter().enumerate().map(span).collect()
}

/// The columns under the stretch of rule that underlines this phrase and no other.
fn underlined(phrase: &Phrase, row: &[Phrase], rule: &[Phrase], columns: &Columns) -> Option<Range<usize>> {
    let overlaps = |a: &Phrase, b: &Phrase| a.left < b.right && b.left < a.right;
    let segment = rule.iter().find(|segment| overlaps(segment, phrase))?;
    let is_own = row.iter().filter(|other| overlaps(segment, other)).count() == 1;
    // A rule no longer than the words is emphasis, and says nothing of their reach.
    let is_telling = segment.right - segment.left > phrase.right - phrase.left + 1;
    let touched = columns.touched_by(segment, 0);
    (is_own && is_telling && !touched.is_empty()).then_some(touched)
}

/// The columns that the phrase is best centred over, among those nearer to it than to its neighbours.
fn centred(nth: usize, row: &[Phrase], columns: &Columns) -> Range<usize> {
    let phrase = &row[nth];
    let distance = |phrase: &Phrase, at: usize| {
        let column = &columns.0[at];
        phrase.left.saturating_sub(column.end).max(column.start.saturating_sub(phrase.right))
    };
    let neighbours = &row[nth.saturating_sub(1)..(nth + 2).min(row.len())];
    let is_mine = |at: &usize| neighbours.iter().all(|other| distance(phrase, *at) <= distance(other, *at));
    let home = columns.nearest(phrase);
    let mut span = home - (0..home).rev().take_while(is_mine).count()
        ..home + 1 + (home + 1..columns.len()).take_while(is_mine).count();
    let touched = columns.touched_by(phrase, 0);
    let offset =
        |span: &Range<usize>| (columns.0[span.start].start + columns.0[span.end - 1].end).abs_diff(phrase.middle());
    while span.len() > 2 {
        let trimmed = [span.start + 1..span.end, span.start..span.end - 1].into_iter();
        let covering = trimmed.filter(|span| span.start <= touched.start && touched.end <= span.end);
        match covering.min_by_key(offset).filter(|trimmed| offset(trimmed) < offset(&span)) {
            Some(trimmed) => span = trimmed,
            None => break,
        }
    }
    span
}
