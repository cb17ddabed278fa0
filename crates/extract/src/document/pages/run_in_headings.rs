//! Where to cut a paragraph so that a heading that shares it with other text stands alone:
//! "Item 2. Properties. We lease our offices." becomes two passages.

use smallvec::SmallVec;

use super::emphasis::Styles;
use crate::document::content::{Content, Paragraph};
use crate::document::style::Run;
use crate::english::label::{self, Series};
use crate::english::lines::{DASHES, after, is_capitals, is_company, looks_like_title, says_nothing, starts_lower};
use crate::english::phrases;
use crate::english::sentences::{ends_open, ends_sentence};
use crate::span::Span;

/// The longest title of an Item, with room for a heading that joins two.
const LONGEST_TITLE: usize = 260;
/// The longest emphasised opening that can be a heading. A risk factor's runs to several lines.
const LONGEST_LEAD: usize = 700;
/// The longest title of a clause or a note: about one line.
const LONGEST_CAPTION: usize = 110;
/// The longest paragraph that can be the lines above a statement: company, title, period and scale.
const LONGEST_TITLE_BLOCK: usize = 260;
/// A typed line that is shorter than the next by this much had room for another word, so it did not wrap.
const SHORT_BY: usize = 18;
/// Text that is parted only by line breaks is cut into paragraphs of about this length, half of a text leaf.
const LONGEST_PARAGRAPH: usize = 2000;
/// A Part, an Item and a sub-heading can share one paragraph.
const MOST_HEADINGS: usize = 3;
/// How far past `PART II` an Item's label is looked for: the length of a Part's title.
const PART_TITLE_BYTES: usize = 60;
/// Emphasis that ends this close to a label covers its punctuation, and no title.
const LABEL_PUNCTUATION: usize = 3;
/// One typed line, which is enough to tell prose from more of a title.
const LINE_BYTES: usize = 80;
/// No more capitals than this before a word are an acronym, as in "EBITDA Margin".
const LONGEST_ACRONYM: usize = 6;

/// Offsets into the paragraph's text, ascending.
pub type Cuts = SmallVec<[usize; 4]>;

pub struct Cutter<'a> {
    text: &'a str,
    paragraph: &'a Paragraph,
    runs: &'a [Run],
    styles: Styles<'a>,
    /// Whether it is all in one style.
    is_uniform: bool,
}

impl<'a> Cutter<'a> {
    pub fn new(content: &'a Content, paragraph: &'a Paragraph, styles: Styles<'a>) -> Self {
        let runs = content.runs_of(&paragraph.runs);
        let is_uniform = runs.iter().all(|run| run.style == runs[0].style);
        Self { text: content.text_of(paragraph.text), paragraph, runs, styles, is_uniform }
    }

    pub fn cuts(&self) -> Cuts {
        let mut cuts = Cuts::new();
        let (mut start, mut previous) = (0, 0);
        let mut line_starts = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1).peekable();
        while let Some(line) = line_starts.next() {
            let end = line_starts.peek().map_or(self.text.len(), |next| next - 1);
            if self.line_opens_passage(start, previous, line, end) {
                self.cut_headings(start, line, &mut cuts);
                cuts.push(line);
                start = line;
            }
            previous = line;
        }
        self.cut_headings(start, self.text.len(), &mut cuts);
        cuts
    }

    /// Whether the line from `line` to `end` starts afresh. The passage so far began at `start`.
    fn line_opens_passage(&self, start: usize, previous: usize, line: usize, end: usize) -> bool {
        let (above, text) = (&self.text[previous..line - 1], &self.text[line..end]);
        if starts_lower(text) && label::item(text).is_none() || text.is_empty() {
            return false;
        }
        let opens_item = label::item(text).is_some_and(|label| !starts_lower(label.rest));
        if opens_item || label::part(text).is_some() {
            return !self.paragraph.typed || !ends_open(above) && (ends_sentence(above) || looks_like_title(above));
        }
        if above.is_empty() || line - start > LONGEST_PARAGRAPH && !self.paragraph.typed && ends_sentence(above) {
            return true;
        }
        if self.text.len() <= LONGEST_TITLE_BLOCK && parts_title_block(above, text) {
            return true;
        }
        if self.is_uniform {
            return false;
        }
        let (upper, lower) = (self.emphasised(previous, line), self.emphasised(line, end));
        match self.paragraph.typed {
            true => upper && !lower && !ends_open(above) && !is_capitals(text),
            false => upper != lower && (upper || ends_sentence(above)),
        }
    }

    /// Cuts off the headings that the passage opens with.
    fn cut_headings(&self, mut start: usize, end: usize, cuts: &mut Cuts) {
        for _ in 0..MOST_HEADINGS {
            let text = self.text[start..end].trim_end();
            let Some(length) = self.heading_length(start, text).filter(|length| *length > 0) else { return };
            let rest = label::without_punctuation(&text[length..]);
            if rest.is_empty() {
                return;
            }
            // Punctuation stays with the heading, unless it opens the next line or is a number's sign or point.
            let gap = &text[length..text.len() - rest.len()];
            let kept = gap.find('\n').or(gap.rfind(' ')).map_or(gap.len(), |at| at + 1);
            start += length + kept;
            cuts.push(start);
        }
    }

    fn heading_length(&self, start: usize, text: &str) -> Option<usize> {
        let lead = || {
            let runs = Some(self.runs).filter(|_| !self.is_uniform)?;
            let end = self.styles.end_of_lead(runs, self.span(start, start + text.len()))?;
            Some((end - self.paragraph.text.start) as usize - start).filter(|length| *length <= LONGEST_LEAD)
        };
        let titled = |rest: &str, longest: usize| {
            let label = text.len() - rest.len();
            let styled = lead().filter(|length| *length > label + LABEL_PUNCTUATION);
            styled.or_else(|| Some(label + title_length(rest, longest)?))
        };
        if let Some(item) = label::item(text) {
            let length = titled(item.rest, LONGEST_TITLE);
            return length.or((item.rest.len() > LONGEST_TITLE).then_some(text.len() - item.rest.len()));
        }
        if let Some((_, rest)) = label::part(text) {
            let item = rest.bytes().take(PART_TITLE_BYTES).enumerate().find(|(at, byte)| {
                *byte == b'I' && label::item(&rest[*at..]).is_some_and(|item| !starts_lower(item.rest))
            });
            return item.map(|(at, _)| text.len() - rest.len() + at).or_else(|| titled(rest, LONGEST_CAPTION));
        }
        match label::series(text) {
            Some((Series::Article, _)) if text.len() <= LONGEST_CAPTION => None,
            // A note may have a number and no title.
            Some((Series::Note, rest)) if rest.len() > LONGEST_TITLE => {
                titled(rest, LONGEST_CAPTION).or(Some(text.len() - rest.len()))
            }
            Some((_, rest)) => titled(rest, LONGEST_CAPTION),
            None if self.paragraph.typed => lead().or_else(|| heading_line(text)),
            None => lead(),
        }
    }

    fn emphasised(&self, start: usize, end: usize) -> bool {
        self.styles.emphasis(self.runs, self.span(start, end)).any()
    }

    fn span(&self, start: usize, end: usize) -> Span {
        let base = self.paragraph.text.start as usize;
        Span::new(base + start, base + end)
    }
}

/// The length of a typed heading that has no blank line below it.
fn heading_line(text: &str) -> Option<usize> {
    let (first, rest) = text.split_once('\n')?;
    let second = rest.split('\n').next()?;
    let stands_alone = first.len() + SHORT_BY <= second.len() && !ends_sentence(first) && !ends_open(first);
    (stands_alone && !starts_lower(second) && looks_like_title(first) && !looks_like_title(second))
        .then_some(first.len())
}

/// Where a title gives way to prose, by its punctuation, lines and letter case.
fn title_length(text: &str, longest: usize) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(longest + LINE_BYTES)];
    let mut at = 0;
    for word in text.split_inclusive([' ', '\n']) {
        at += word.len();
        let (title, rest) = (text[..at].trim_end(), &text[at..]);
        if title.len() > longest || rest.is_empty() {
            return None;
        }
        let bare = word.trim_end();
        let next_is_prose = || !looks_like_title(rest.split('\n').next().unwrap_or_default()) || says_nothing(rest);
        // The dot of "J.", "U.S." or "Inc." ends no title.
        let is_initial = || {
            bare.len() <= 2
                || bare[..bare.floor_char_boundary(bare.len() - 1)].contains('.')
                || ["Mr.", "Ms.", "Mrs.", "Dr.", "No.", "Inc.", "Co.", "Corp.", "St.", "vs."].contains(&bare)
        };
        let full_stop = bare.ends_with(['.', ':']) && !is_initial() && !rest.starts_with(|c: char| c.is_ascii_digit());
        let dash = bare.chars().all(|c| DASHES.contains(&c)) && next_is_prose();
        let line_end = word.ends_with('\n') && !ends_open(title) && next_is_prose();
        let leaves_capitals =
            title.len() > LONGEST_ACRONYM && opens_sentence(rest) && is_capitals(title) && !ends_open(title);
        if (full_stop || dash || line_end || leaves_capitals) && !starts_lower(rest) && !rest.starts_with(['.', '(']) {
            return Some(title.len());
        }
    }
    None
}

fn opens_sentence(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..])
}

/// Whether two lines of a title block say different things: the company, the title, the period, the scale.
fn parts_title_block(above: &str, line: &str) -> bool {
    let is_detail = line.starts_with('(') || phrases!("for the, year ended, years ended, as of").open(line);
    let is_name = |line| is_company(line) && looks_like_title(line) && after(line, "and ").is_none();
    !ends_open(above)
        && (is_detail && looks_like_title(above) || is_name(line) || is_name(above) && looks_like_title(line))
}
