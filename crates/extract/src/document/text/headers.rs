//! Works out which columns each phrase of a header line stands over.

use std::ops::Range;

use super::columns::Columns;
use super::lines::TypedText;
use super::phrases::Phrase;
use super::tokens::{self, Word, Words};
use crate::english::{date, phrases};

/// How far a header that is centred over some columns may miss their middle, in half characters.
const CENTRING_SLACK: u32 = 12;
/// The same for two lines of one header.
const WRAP_SLACK: u32 = 2;

/// A phrase of a header line, and the columns that it stands over.
pub struct Heading {
    pub phrase: Phrase,
    pub columns: Range<usize>,
}

/// Cuts headers that have only one space between them: `March 31, June 30,`. `rule` is just under the line, and
/// `next` is the header's line just under it. It is `None` for the last line, and empty where a gap parts the two.
pub fn part(
    source: &TypedText,
    phrase: Phrase,
    rule: &[Phrase],
    next: Option<&[Heading]>,
    columns: &Columns,
    into: &mut Vec<Phrase>,
) {
    if columns.touched_by(&phrase, 0).len() < 2 && rule.iter().filter(|it| it.overlaps(&phrase)).count() < 2 {
        return into.push(phrase);
    }
    // Headers come this close only where each fills its column. The words of one that spans two end just anywhere.
    let fills_column = |word: Word| match next {
        _ if !word.text[0].is_ascii_uppercase() => false,
        Some(next) => next.iter().any(|below| lines_up(&Phrase::of(word), &below.phrase, 1)),
        None => columns.0.iter().any(|column| column.end.abs_diff(word.right) <= 1),
    };
    let text = source.text(phrase.span);
    let may_fill = rule.len() < 2 && text[0] != b'(' && !names_time(text);
    let mut previous: Option<Word> = None;
    let mut has_month = false;
    for word in Words::new(source.bytes, phrase.span, phrase.left) {
        let is_month = date::is_month(word.text);
        let starts_header = |previous: Word| {
            let breaks_here = |pair: &[Phrase]| previous.right <= pair[0].right && pair[1].left <= word.left;
            let rule_breaks = rule.windows(2).any(breaks_here);
            let ends_date =
                previous.text.ends_with(b",") || date::is_year(previous.text) || date::is_month(previous.text);
            let follows_period = tokens::has_period_word(previous.text)
                && phrases!("three, six, nine, twelve").whole(word.text).is_some();
            let fills = may_fill && fills_column(previous) && fills_column(word);
            rule_breaks || has_month && is_month && ends_date || follows_period || fills || previous.text == word.text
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

/// Finds the columns under each phrase. `rule` underlines them, `next` is the line just under them, and `below` is the
/// fuller of the header's next two lines.
pub fn place(
    source: &TypedText,
    row: &[Phrase],
    rule: &[Phrase],
    next: &[Heading],
    below: &[Heading],
    columns: &Columns,
) -> Vec<Heading> {
    let heading = |(&phrase, columns): (&Phrase, Range<usize>)| Heading { phrase, columns };
    if row.len() >= columns.len() {
        return row.iter().zip(columns.place(row).map(|column| column..column + 1)).map(heading).collect();
    }
    let is_year = |phrase: &Phrase| date::is_year(source.text(phrase.span));
    let is_sparser = below.len() > row.len();
    let over_years = is_sparser && below.iter().rev().take(2).all(|below| is_year(&below.phrase));
    let reaches_out = |phrase: &Phrase| {
        let text = source.text(phrase.span);
        let touched = columns.touched_by(phrase, 0);
        let is_between = touched.is_empty() && touched.start > 0 && touched.start < columns.len();
        let is_period = tokens::has_period_word(text) && tokens::split(text).nth(1).is_some();
        let is_date = tokens::split(text).next().is_some_and(date::is_month);
        touched.len() > 1 || is_sparser && (is_between || is_period || is_date && over_years)
    };
    let share = columns.len() / row.len().max(1);
    let is_centred = |nth: usize| offset(&row[nth], &(nth * share..(nth + 1) * share), columns) <= CENTRING_SLACK;
    // Typists set a period anywhere over its columns.
    let in_share = |(nth, phrase): (usize, &Phrase)| {
        columns.nearest(phrase) / share == nth
            && (row.len() > 1 || is_centred(nth) || names_time(source.text(phrase.span)))
    };
    let are_years = is_sparser && row.iter().all(is_year) && (0..row.len()).all(is_centred);
    let is_even = share * row.len() == columns.len()
        && row.iter().enumerate().all(in_share)
        && (are_years || row.iter().any(reaches_out));
    let span = |(nth, phrase): (usize, &Phrase)| {
        let may_wrap = !(is_sparser && (are_years || names_time(source.text(phrase.span))));
        match underlined(phrase, row, rule, columns).or_else(|| wrapped(phrase, next, columns).filter(|_| may_wrap)) {
            Some(span) => span,
            None if is_even => nth * share..(nth + 1) * share,
            None if reaches_out(phrase) => centred(nth, row, columns),
            None => columns.nearest(phrase)..columns.nearest(phrase) + 1,
        }
    };
    let mut headings: Vec<Heading> = row.iter().zip(row.iter().enumerate().map(span)).map(heading).collect();
    part_overlaps(source, &mut headings, columns);
    headings
}

/// A period keeps its columns from the next header, if that only reaches for them and does not stand over them.
fn part_overlaps(source: &TypedText, headings: &mut [Heading], columns: &Columns) {
    for at in 1..headings.len() {
        let [left, right] = &mut headings[at - 1..=at] else { continue };
        let is_beyond = |phrase: &Phrase| columns.touched_by(phrase, 0).start >= left.columns.end;
        let overlaps = right.columns.start < left.columns.end && left.columns.end < right.columns.end;
        if overlaps && is_beyond(&right.phrase) && names_time(source.text(left.phrase.span)) {
            right.columns.start = left.columns.end;
        }
    }
}

fn names_time(text: &[u8]) -> bool {
    tokens::has_period_word(text) || tokens::split(text).any(|word| date::is_month(word) || date::is_year(word))
}

/// The columns of the header that the phrase is the start of: it stands over that one alone, and lines up with it.
fn wrapped(phrase: &Phrase, next: &[Heading], columns: &Columns) -> Option<Range<usize>> {
    let mut under = next.iter().filter(|below| below.phrase.overlaps(phrase));
    let (below, None) = (under.next()?, under.next()) else { return None };
    let is_aligned = lines_up(phrase, &below.phrase, WRAP_SLACK);
    (is_aligned && columns.touched_by(phrase, 0).len() <= below.columns.len()).then(|| below.columns.clone())
}

/// Whether two phrases end together, or share their middle to within `slack` half characters.
fn lines_up(phrase: &Phrase, below: &Phrase, slack: u32) -> bool {
    below.right == phrase.right || below.middle().abs_diff(phrase.middle()) <= slack
}

/// How far the phrase is from the middle of some columns, in half characters.
fn offset(phrase: &Phrase, span: &Range<usize>, columns: &Columns) -> u32 {
    (columns.0[span.start].start + columns.0[span.end - 1].end).abs_diff(phrase.middle())
}

/// The columns under the stretch of rule that underlines this phrase and no other.
fn underlined(phrase: &Phrase, row: &[Phrase], rule: &[Phrase], columns: &Columns) -> Option<Range<usize>> {
    let segment = rule.iter().find(|segment| segment.overlaps(phrase))?;
    let is_own = row.iter().filter(|other| segment.overlaps(other)).count() == 1;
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
    let offset = |span: &Range<usize>| offset(phrase, span, columns);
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
