//! The issuer's own headings, known by how they differ from body text, and how prominent each is.

use super::captions::is_caption;
use super::label::{self, Series};
use super::landmarks::{Landmark, landmark};
use super::style::Emphasis;
use super::units::{Role, Unit, Units};
use super::words::{self, DASHES, Plain, ends_open, ends_sentence, is_capitals, is_title_case, starts_lower};

const LONGEST_TITLE: usize = 200;
/// An emphasised sentence, such as a risk factor, can be longer than a title.
const LONGEST_SENTENCE: usize = 900;
/// The longest heading that nothing but its wording sets apart.
const LONGEST_PLAIN_TITLE: usize = 90;
const LONGEST_RUN_IN: usize = 110;
/// A paragraph this long is prose.
const PROSE_BYTES: usize = 100;
/// More headings in a row than this are a list or a title page.
const MOST_IN_A_ROW: usize = 5;
/// A line with this many words is a sentence, even with no full stop.
const FEWEST_SENTENCE_WORDS: usize = 20;
/// These rank above other headings in the same style.
const LEADING_TITLES: &[&str] =
    &["risk factors", "summary of risk factors", "summary risk factors", "risk factor summary"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub prominence: Prominence,
    pub series: Option<Series>,
}

/// A heading nests under those that are more prominent. The earlier a field, the more it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prominence {
    /// False for a sentence, such as a risk factor.
    is_title: bool,
    /// In points.
    size: u16,
    /// Run-in headings in capitals head whole chapters of some reports, so they count as standing alone.
    stands_alone: bool,
    /// Capitals, weight and centring, less italics.
    weight: i8,
    underline: bool,
    coloured: bool,
    leads: bool,
}

/// Marks the headings from unit `start` on.
pub fn mark(units: &mut Units, start: usize) {
    let mut signed_page = None;
    let mut row: Vec<usize> = Vec::new();
    for at in start..units.list.len() {
        let unit = &units.list[at];
        if !unit.is_shown() {
            continue;
        }
        signed_page = if unit.role == Role::Signatures { Some(unit.page) } else { signed_page };
        let is_signed = signed_page == Some(unit.page) && units.pages.len() > 1;
        match level(units, at).filter(|_| !is_signed) {
            Some(level) => {
                units.list[at].role = Role::Heading(level);
                row.push(at);
            }
            None => settle_row(units, &mut row, Some(at)),
        }
    }
    settle_row(units, &mut row, None);
}

/// Judges headings that follow one another, now that what they lead to is known, and rejoins those that wrap.
fn settle_row(units: &mut Units, row: &mut Vec<usize>, next: Option<usize>) {
    let leads_to_text = next.is_some_and(|next| units.list[next].is_free() || units.list[next].role == Role::Contents);
    let kept = if leads_to_text { MOST_IN_A_ROW } else { 0 };
    let surplus = if row.len() > kept { row.len() - kept.min(1) } else { 0 };
    for at in row.drain(..surplus) {
        // A clause such as `Section 4.2 [Reserved]` has no text.
        if !matches!(units.list[at].role, Role::Heading(Level { series: Some(Series::Article | Series::Section), .. }))
        {
            units.list[at].role = Role::Body;
        }
    }
    for index in (1..row.len()).rev() {
        let (upper, lower) = (&units.list[row[index - 1]], &units.list[row[index]]);
        let is_bare = label::series(&upper.text).is_some_and(|(_, title)| title.is_empty());
        let wraps = upper.role == lower.role && (ends_open(&upper.text) || starts_lower(&lower.text));
        if wraps || is_bare && label::series(&lower.text).is_none() {
            units.extend_title(row[index - 1], row[index]);
        }
    }
    row.clear();
}

fn level(units: &Units, at: usize) -> Option<Level> {
    let unit = &units.list[at];
    let paragraph = unit.paragraph().filter(|_| unit.is_free() && unit.text.len() <= LONGEST_SENTENCE)?;
    let (text, next) = (&*unit.text, units.after(at)?);
    let bulleted = words::after_bullet(text).or(text.strip_prefix("* ")).or(paragraph.list_item.then_some(text));
    let emphasis = units.emphasis(at);
    if text.len() > LONGEST_TITLE && !emphasis.any() || unit.is_tail && runs_on(units, at - 1) && !emphasis.any() {
        return None;
    }
    let series = label::series(text);
    let line = Line {
        units,
        at,
        unit,
        next: &units.list[next],
        emphasis,
        title: bulleted.or(series.map(|(_, title)| title)).unwrap_or(text),
    };
    let runs_in = runs_on(units, at);
    let is_heading = match series {
        _ if bulleted.is_some() => !runs_in && line.is_bulleted_risk_factor(),
        Some((series, _)) => line.is_numbered_heading(series, runs_in),
        None if runs_in => line.is_run_in_heading(),
        None if emphasis.any() => line.is_emphasised_heading(),
        None => line.is_plain_heading() || line.is_report_title(),
    };
    let plain = is_heading.then(|| Plain::title(line.title))?;
    let heads_prose = !line.next.is_table() && line.next.text.len() >= PROSE_BYTES || runs_in;
    let is_bulleted = line.previous().is_some_and(|unit| words::is_bullet(&unit.text));
    let level = Level { prominence: line.prominence(&plain, runs_in), series: series.map(|(series, _)| series) };
    (!is_bulleted && (line.title.is_empty() || !is_caption(line.title, &plain, heads_prose || series.is_some())))
        .then_some(level)
}

/// Whether the next unit goes on in the same line.
fn runs_on(units: &Units, at: usize) -> bool {
    use super::units::Source::Text;
    match (&units.list[at].source, units.list.get(at + 1).filter(|next| next.is_tail).map(|next| &next.source)) {
        (Text(_, head), Some(Text(_, tail))) => {
            !units.content.text[head.end as usize..tail.start as usize].contains('\n')
        }
        _ => false,
    }
}

struct Line<'a, 'd> {
    units: &'a Units<'d>,
    at: usize,
    unit: &'a Unit<'a>,
    next: &'a Unit<'a>,
    emphasis: Emphasis,
    /// Its text without a leading number.
    title: &'a str,
}

impl Line<'_, '_> {
    fn is_numbered_heading(&self, series: Series, runs_in: bool) -> bool {
        let title = self.title.trim_end_matches(['.', ':']);
        let is_title = title.len() <= LONGEST_TITLE && (is_capitals(title) || is_title_case(title));
        let is_named = !self.unit.text.starts_with(|c: char| c.is_ascii_digit() || c == '(');
        let is_listed = !is_named && series == Series::Numbered && !runs_in && !self.leads_to_prose();
        let follows_table = self.unit.text.starts_with('(') && self.previous().is_some_and(Unit::is_table) && runs_in;
        let is_footnote = (self.emphasis.smaller || follows_table) && !self.emphasis.bold;
        let is_entry = super::candidates::names_page(title) && !self.leads_to_prose();
        !is_entry && !is_footnote && (self.emphasis.any() || is_title && !is_listed && !ends_open(title))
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
                self.leads_to_prose() && !self.units.after(self.at).is_some_and(|next| self.shares_style(next));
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
        let is_closed = title.ends_with([':', ';', ',']) || title.ends_with('.') && !(capitals && words <= 8);
        if title.len() > longest || is_closed || self.emphasis.smaller && !capitals || self.goes_on() {
            return false;
        }
        let is_row = self.unit.paragraph().is_some_and(|paragraph| paragraph.from_table) && has_figure(title);
        let is_title = capitals || is_title_case(title);
        let after_full_stop =
            self.previous().is_none_or(|unit| !unit.is_free() || unit.is_table() || !unit.text.ends_with(':'));
        let leads_to_heading = || self.next.text.len() <= LONGEST_PLAIN_TITLE && self.prose_within(3);
        match is_title {
            _ if is_row || ends_open(title) && !capitals => false,
            true if capitals || self.unit.is_centred() => self.next.is_table() || self.prose_within(4),
            true => self.leads_to_prose() || after_full_stop && leads_to_heading(),
            false => words <= 8 && after_full_stop && self.leads_to_prose() && !has_figure(title),
        }
    }

    /// An emphasised sentence between plain paragraphs is no list, even with a bullet.
    fn is_bulleted_risk_factor(&self) -> bool {
        let is_prose = |unit: &Unit| {
            unit.paragraph().is_some_and(|paragraph| !paragraph.list_item) && words::after_bullet(&unit.text).is_none()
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
                landmark(self.units, self.at),
                Some(Landmark::Statement | Landmark::Discussion | Landmark::Selected)
            )
    }

    fn is_sentence(&self) -> bool {
        let is_long = self.title.split_ascii_whitespace().nth(7).is_some();
        self.title.len() > LONGEST_TITLE || is_long && ends_sentence(self.title) && !self.title.ends_with(')')
    }

    /// Whether it is a piece of a sentence that began above or ends below.
    fn goes_on(&self) -> bool {
        let opens_lower =
            |text: &str| text.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
        let follows_text =
            self.previous().is_some_and(|unit| unit.is_free() && !unit.is_table() && !ends_sentence(&unit.text));
        opens_lower(self.title) && follows_text
            || opens_lower(&self.next.text) && !self.next.is_table() && ends_open(self.title)
    }

    fn previous(&self) -> Option<&Unit<'_>> {
        self.units.before(self.at).map(|at| &self.units.list[at])
    }

    fn shares_style(&self, other: usize) -> bool {
        self.units.emphasis(other) == self.emphasis && ends_sentence(self.title)
    }

    fn leads_to_prose(&self) -> bool {
        self.prose_within(1)
    }

    fn prose_within(&self, count: usize) -> bool {
        let below = std::iter::successors(self.units.after(self.at), |at| self.units.after(*at)).take(count);
        below.take_while(|at| self.units.list[*at].is_free()).any(|at| {
            let unit = &self.units.list[at];
            let is_sentence = ends_sentence(&unit.text) && !is_title_case(&unit.text);
            !unit.is_table() && (unit.text.len() >= PROSE_BYTES || is_sentence || runs_on(self.units, at))
        })
    }

    fn prominence(&self, plain: &Plain, runs_in: bool) -> Prominence {
        let Emphasis { bold, italic, underline, coloured, size, .. } = self.emphasis;
        // A short word in capitals is more often an acronym than a style.
        let capitals = self.emphasis.capitals || is_capitals(self.title) && self.title.len() > 5;
        let words = self.title.split_ascii_whitespace().count();
        let is_closed = self.title.ends_with(['.', '"', '”'])
            && (words >= 8 || words >= 3 && !runs_in && !is_title_case(self.title));
        let is_statement =
            is_closed && !(capitals && runs_in) || words >= FEWEST_SENTENCE_WORDS && !is_title_case(self.title);
        Prominence {
            stands_alone: !runs_in || capitals,
            is_title: !is_statement,
            size: size.saturating_add(5) / 10,
            weight: 3 * i8::from(capitals) + 4 * i8::from(bold) + 2 * i8::from(self.unit.is_centred())
                - i8::from(italic)
                + 2 * i8::from(!bold && (italic || underline)),
            underline,
            coloured,
            leads: plain.opens_with(LEADING_TITLES),
        }
    }
}

fn has_figure(text: &str) -> bool {
    text.contains(['$', '%']) || text.ends_with(|c: char| c.is_ascii_digit())
}
