//! The issuer's own headings, known by how they differ from body text, and how prominent each is.

mod not_headings;

use self::not_headings::{closes_letter, is_address, is_no_heading, is_place_and_date, is_signer, opens_exhibit_list};
use super::chapters::{Chapter, chapter_title};
use super::passages::{Level, Passage, Passages, Prominence, Role};
use crate::document::pages::numbers::names_page;
use crate::document::pages::{Emphasis, Source};
use crate::english::label::{self, Series};
use crate::english::lines::{
    DASHES, after_bullet, is_bullet, is_capitals, is_title_case, looks_like_title, says_continued, starts_lower,
};
use crate::english::phrases;
use crate::english::sentences::{ends_open, ends_sentence};

/// About two printed lines.
const LONGEST_TITLE: usize = 200;
/// An emphasised sentence, such as a risk factor, can be longer than a title.
const LONGEST_SENTENCE: usize = 900;
/// A heading that nothing but its wording sets apart fits on one line.
const LONGEST_PLAIN_TITLE: usize = 90;
/// A longer emphasised opening is a stressed phrase, unless it is a whole sentence.
const LONGEST_RUN_IN: usize = 110;
/// A paragraph that fills a line is prose.
const PROSE_BYTES: usize = 100;
/// More headings in a row than this are a list or a title page.
const MOST_IN_A_ROW: usize = 5;
/// How many passages below a heading its prose may start, past a sub-heading or two.
const PROSE_DISTANCE: usize = 3;
/// Around this many words, a line with a full stop turns from a title ("Use of Estimates.") into a sentence.
const SENTENCE_WORDS: usize = 8;
/// A line in lower case with a full stop is a sentence from this many words: "We face competition."
const LOWER_CASE_SENTENCE_WORDS: usize = 3;
/// A line with this many words is a sentence, even with no full stop.
const UNSTOPPED_SENTENCE_WORDS: usize = 20;
/// A word in capitals that is no longer is more often an acronym, such as "LIBOR", than a style.
const LONGEST_ACRONYM: usize = 5;

/// The lines of a signature: the company, the signer's name, and a title or two.
const SIGNER_LINES: usize = 4;

/// What each style adds to [`Prominence::weight`]. Bold capitals come first, and italics alone last.
mod weight {
    pub const BOLD: i8 = 4;
    pub const CAPITALS: i8 = 3;
    pub const CENTRED: i8 = 2;
    /// Italics or an underline, without bold.
    pub const LIGHT: i8 = 2;
    pub const ITALIC: i8 = -1;
}

/// Marks the headings from passage `start` on.
pub fn mark(passages: &mut Passages, start: usize) {
    let mut signed_page = None;
    let mut row: Vec<usize> = Vec::new();
    let is_exhibit = passages.pages.document.exhibit().is_some();
    let mut lists_exhibits = false;
    for at in start..passages.len() {
        let passage = &passages[at];
        if !passage.is_shown() {
            continue;
        }
        signed_page =
            if matches!(passage.role, Role::Signatures | Role::Signed) { Some(passage.page) } else { signed_page };
        let is_signed = signed_page == Some(passage.page) && passages.pages.list.len() > 1;
        // "10.4 Lease" is an entry of the list of exhibits, not a clause.
        let is_entry = |level: &Level| {
            let is_numbered =
                passage.text.starts_with(|c: char| c.is_ascii_digit()) && level.series != Some(Series::Numbered);
            lists_exhibits && (is_numbered || phrases!("by reference, exhibit 10, filed as").occur_in(&*passage.text))
        };
        let level = level(passages, at).filter(|level| !is_signed && !is_entry(level));
        if passage.role == Role::Item || level.is_some() {
            let goes_on = lists_exhibits && passage.role != Role::Item && chapter_title(passages, at).is_none();
            lists_exhibits = !is_exhibit && (goes_on || opens_exhibit_list(&passage.text));
        }
        match level {
            Some(level) => {
                passages[at].role = Role::Heading(level);
                row.push(at);
            }
            None => judge_row(passages, &mut row, Some(at)),
        }
    }
    judge_row(passages, &mut row, None);
}

/// Judges headings that follow one another, now that what they lead to is known, and rejoins those that wrap.
fn judge_row(passages: &mut Passages, row: &mut Vec<usize>, next: Option<usize>) {
    let leads_to_text = next.is_some_and(|next| passages[next].is_free() || passages[next].role == Role::Contents);
    // The name above an address is set as the address is.
    if let Some(address) = next.filter(|next| !row.is_empty() && is_address(&passages[*next].text)) {
        while let Some(name) = row
            .pop_if(|at| passages.emphasis(*at) == passages.emphasis(address) && is_name_above(passages, *at, address))
        {
            passages[name].role = Role::Body;
        }
    }
    let kept = if leads_to_text { MOST_IN_A_ROW } else { 0 };
    let surplus = if row.len() > kept { row.len() - kept.min(1) } else { 0 };
    for at in row.drain(..surplus) {
        // A clause such as `Section 4.2 [Reserved]` has no text.
        if !matches!(passages[at].role, Role::Heading(Level { series: Some(Series::Article | Series::Section), .. })) {
            passages[at].role = Role::Body;
        }
    }
    for index in (1..row.len()).rev() {
        let (upper, lower) = (&passages[row[index - 1]], &passages[row[index]]);
        let opens_with_connective =
            || lower.text.split(' ').next().is_some_and(|word| ["OF", "AND", "Of", "And"].contains(&word));
        let wraps = upper.role == lower.role
            && (ends_open(&*upper.text) || starts_lower(&lower.text) || opens_with_connective());
        let is_label =
            |text| label::series(text).is_some() || label::item(text).is_some() || label::part(text).is_some();
        if wraps || label::is_bare(&upper.text) && !is_label(&lower.text) {
            passages.extend_title(row[index - 1], row[index]);
        }
    }
    row.clear();
}

/// Whether a line belongs to the address below it: it is centred with it, or all of them are in an unusual style.
fn is_name_above(passages: &Passages, at: usize, address: usize) -> bool {
    let is_alike = passages[at].is_centred() == passages[address].is_centred();
    is_alike && (passages.emphasis(at).any() || is_capitals(&passages[address].text))
}

/// The level of a line that other evidence shows to be a heading.
pub fn level_by_style(passages: &Passages, at: usize) -> Level {
    let passage = &passages[at];
    let first_line = if passage.is_table() { passage.text.lines().next().unwrap_or_default() } else { &passage.text };
    let series = label::series(first_line);
    let title = series.map_or(first_line, |(_, title)| title);
    let line = Line { passages, at, passage, next: passage, emphasis: passages.emphasis(at), title };
    Level { prominence: line.prominence(runs_on(passages, at)), series: series.map(|(series, _)| series) }
}

fn level(passages: &Passages, at: usize) -> Option<Level> {
    let passage = &passages[at];
    let paragraph = passage.paragraph().filter(|_| passage.is_free() && passage.text.len() <= LONGEST_SENTENCE)?;
    let (text, next) = (&*passage.text, passages.after(at)?);
    let bulleted = after_bullet(text).or(text.strip_prefix("* ")).or(paragraph.list_item.then_some(text));
    let emphasis = passages.emphasis(at);
    if !emphasis.any() && (text.len() > LONGEST_TITLE || passage.is_tail && runs_on(passages, at - 1)) {
        return None;
    }
    let series = label::series(text);
    let title = bulleted.or(series.map(|(_, title)| title)).unwrap_or(text);
    let line = Line { passages, at, passage, next: &passages[next], emphasis, title };
    let runs_in = runs_on(passages, at);
    let is_heading = match series {
        _ if bulleted.is_some() => !runs_in && line.is_bulleted_risk_factor(),
        Some((series, _)) => line.is_numbered_heading(series, runs_in),
        None if runs_in => line.is_run_in_heading(),
        None if emphasis.any() => line.is_emphasised_heading(),
        None => line.is_plain_heading() || line.is_report_title(),
    };
    if !is_heading || line.previous().is_some_and(|it| is_bullet(&it.text)) {
        return None;
    }
    let heads_prose = !line.next.is_table() && line.next.text.len() >= PROSE_BYTES || runs_in || series.is_some();
    let level = Level { prominence: line.prominence(runs_in), series: series.map(|(series, _)| series) };
    let follows_label = || line.previous().is_some_and(|it| label::is_bare(&it.text));
    let is_ruled_out = match series {
        Some((Series::Note, _)) => says_continued(text),
        _ => {
            is_no_heading(line.title, heads_prose)
                || is_place_and_date(line.title, &line.next.text)
                || is_signer(line.title) && (!heads_prose && !follows_label() || line.follows_closing())
        }
    };
    (line.title.is_empty() || !is_ruled_out).then_some(level)
}

/// Whether the next passage goes on in the same line.
fn runs_on(passages: &Passages, at: usize) -> bool {
    match (&passages[at].source, passages.get(at + 1).filter(|next| next.is_tail).map(|next| &next.source)) {
        (Source::Text(_, head), Some(Source::Text(_, tail))) => {
            !passages.pages.document.content.text[head.end as usize..tail.start as usize].contains('\n')
        }
        _ => false,
    }
}

/// A line that may be a heading, with its neighbours.
struct Line<'a, 'd> {
    passages: &'a Passages<'d>,
    at: usize,
    passage: &'a Passage<'a>,
    next: &'a Passage<'a>,
    emphasis: Emphasis,
    /// Its text without a leading number.
    title: &'a str,
}

impl Line<'_, '_> {
    fn is_numbered_heading(&self, series: Series, runs_in: bool) -> bool {
        let title = self.title.trim_end_matches(['.', ':']);
        let is_title = title.len() <= LONGEST_TITLE && looks_like_title(title);
        let is_named = !self.passage.text.starts_with(|c: char| c.is_ascii_digit() || c == '(');
        let is_listed = !is_named && series == Series::Numbered && !runs_in && !self.leads_to_prose();
        // Under a table: "(1) Restated. See Note 4.", or "1. Amounts exclude taxes." with no prose to head.
        let is_note =
            self.passage.text.starts_with('(') && runs_in || is_listed && !is_title && self.title.ends_with('.');
        // "(2) Denotes the chair." need not run in.
        let is_note = is_note || self.passage.text.starts_with('(') && !is_title && self.title.ends_with('.');
        let is_table_or_note = |it: &Passage| {
            it.is_table() || it.is_free() && matches!(it.text.as_bytes(), [b'(', b'1'..=b'9', ..]) && !it.is_tail
        };
        let follows_table = is_note && self.previous().is_some_and(is_table_or_note);
        let is_footnote = (self.emphasis.smaller || follows_table) && !self.emphasis.bold;
        let is_entry = names_page(title) && !self.leads_to_prose();
        // Only its place among the notes can show that "Note 3 -" before prose is no footnote.
        let is_untitled = runs_in && title.is_empty();
        !is_entry
            && !is_footnote
            && !is_untitled
            && (self.emphasis.any() || is_title && !is_listed && !ends_open(title))
    }

    fn is_run_in_heading(&self) -> bool {
        let is_closed = ends_sentence(self.title) || self.title.ends_with(DASHES);
        let is_risk_factor = self.title.ends_with('.') && (self.emphasis.bold || self.emphasis.italic);
        let fits = self.title.len() <= LONGEST_RUN_IN || is_risk_factor;
        let is_footnote = self.emphasis.smaller || self.title.starts_with(['(', '*', '“', '"']);
        self.emphasis.any() && is_closed && fits && !is_footnote && !starts_lower(self.title) && self.leads_to_prose()
    }

    fn is_emphasised_heading(&self) -> bool {
        let Emphasis { bold, italic, underline, larger, smaller, .. } = self.emphasis;
        if self.is_sentence() {
            // A whole paragraph in one emphasis heads the plain text below it, as a risk factor does.
            let heads_text =
                self.leads_to_prose() && !self.passages.after(self.at).is_some_and(|next| self.shares_style(next));
            return (bold || italic || underline)
                && !smaller
                && heads_text
                && !self.title.ends_with(':')
                && !self.goes_on();
        }
        let is_faint = !bold && !underline && !larger;
        !(self.goes_on() || smaller && is_faint && !self.leads_to_prose())
    }

    fn is_plain_heading(&self) -> bool {
        let (title, capitals) = (self.title, is_capitals(self.title));
        let longest = if capitals { LONGEST_TITLE } else { LONGEST_PLAIN_TITLE };
        let words = title.split_ascii_whitespace().count();
        let is_closed =
            title.ends_with([':', ';', ',']) || title.ends_with('.') && !(capitals && words <= SENTENCE_WORDS);
        if title.len() > longest || is_closed || self.emphasis.smaller && !capitals || self.goes_on() {
            return false;
        }
        let is_row = self.passage.paragraph().is_some_and(|paragraph| paragraph.from_table) && has_figure(title);
        let is_title = capitals || is_title_case(title);
        let after_full_stop =
            self.previous().is_none_or(|it| !it.is_free() || it.is_table() || !it.text.ends_with(':'));
        let leads_to_heading = || self.next.text.len() <= LONGEST_PLAIN_TITLE && self.prose_within(PROSE_DISTANCE);
        let stands_out = capitals || self.passage.is_centred();
        match is_title {
            _ if is_row || ends_open(title) && !capitals => false,
            true if stands_out => self.next.is_table() || self.prose_within(PROSE_DISTANCE + 1),
            true => self.leads_to_prose() || after_full_stop && leads_to_heading(),
            false => words <= SENTENCE_WORDS && after_full_stop && self.leads_to_prose() && !has_figure(title),
        }
    }

    /// An emphasised sentence between plain paragraphs is no list, even with a bullet.
    fn is_bulleted_risk_factor(&self) -> bool {
        let is_prose = |passage: &Passage| {
            passage.paragraph().is_some_and(|paragraph| !paragraph.list_item) && after_bullet(&passage.text).is_none()
        };
        let stands_alone =
            self.previous().is_some_and(is_prose) && is_prose(self.next) && self.next.text.len() > LONGEST_TITLE;
        self.emphasis.any() && self.is_sentence() && stands_alone && self.is_emphasised_heading()
    }

    /// The titles of the statements and of MD&A are headings even in a document with no styles.
    fn is_report_title(&self) -> bool {
        self.title.len() <= LONGEST_PLAIN_TITLE
            && is_title_case(self.title)
            && !ends_sentence(self.title)
            && matches!(
                chapter_title(self.passages, self.at),
                Some(Chapter::Statement | Chapter::Discussion | Chapter::Selected)
            )
    }

    fn is_sentence(&self) -> bool {
        let is_long = self.title.split_ascii_whitespace().nth(SENTENCE_WORDS - 1).is_some();
        self.title.len() > LONGEST_TITLE || is_long && ends_sentence(self.title) && !self.title.ends_with(')')
    }

    /// Whether it is a part of a sentence that began above or ends below.
    fn goes_on(&self) -> bool {
        let opens_lower =
            |text: &str| text.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
        let follows_text =
            self.previous().is_some_and(|it| it.is_free() && !it.is_table() && !ends_sentence(&*it.text));
        opens_lower(self.title) && follows_text
            || opens_lower(&self.next.text) && !self.next.is_table() && ends_open(self.title)
    }

    /// Whether it is one of the lines below "Sincerely" or a signature.
    fn follows_closing(&self) -> bool {
        let above = std::iter::successors(self.passages.before(self.at), |at| self.passages.before(*at));
        above.take(SIGNER_LINES).any(|at| closes_letter(&self.passages[at].text))
    }

    fn previous(&self) -> Option<&Passage<'_>> {
        self.passages.before(self.at).map(|at| &self.passages[at])
    }

    fn shares_style(&self, other: usize) -> bool {
        self.passages.emphasis(other) == self.emphasis && ends_sentence(self.title)
    }

    fn leads_to_prose(&self) -> bool {
        self.prose_within(1)
    }

    fn prose_within(&self, count: usize) -> bool {
        let below = std::iter::successors(self.passages.after(self.at), |at| self.passages.after(*at)).take(count);
        below.take_while(|at| self.passages[*at].is_free()).any(|at| {
            let passage = &self.passages[at];
            let is_sentence = ends_sentence(&*passage.text) && !is_title_case(&passage.text);
            !passage.is_table() && (passage.text.len() >= PROSE_BYTES || is_sentence || runs_on(self.passages, at))
        })
    }

    fn prominence(&self, runs_in: bool) -> Prominence {
        let Emphasis { bold, italic, underline, coloured, size, .. } = self.emphasis;
        let capitals = self.emphasis.capitals || is_capitals(self.title) && self.title.len() > LONGEST_ACRONYM;
        let words = self.title.split_ascii_whitespace().count();
        let is_closed = self.title.ends_with(['.', '"', '”'])
            && (words >= SENTENCE_WORDS
                || words >= LOWER_CASE_SENTENCE_WORDS && !runs_in && !is_title_case(self.title));
        let is_statement =
            is_closed && !(capitals && runs_in) || words >= UNSTOPPED_SENTENCE_WORDS && !is_title_case(self.title);
        Prominence {
            stands_alone: !runs_in || capitals,
            is_title: !is_statement,
            size: size.saturating_add(5) / 10,
            weight: weight::BOLD * i8::from(bold)
                + weight::CAPITALS * i8::from(capitals)
                + weight::CENTRED * i8::from(self.passage.is_centred())
                + weight::LIGHT * i8::from(!bold && (italic || underline))
                + weight::ITALIC * i8::from(italic),
            underline,
            coloured,
        }
    }
}

fn has_figure(text: &str) -> bool {
    text.contains(['$', '%']) || text.ends_with(|c: char| c.is_ascii_digit())
}
