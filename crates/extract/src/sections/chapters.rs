//! The titles that divide an annual report: management's discussion, the statements, selected data.

use std::ops::Range;

use super::passages::{Passage, Passages, Role};
use super::topics::Topic;
use super::topics::list::{MDA, SELECTED_DATA, STATEMENTS};
use crate::document::pages::numbers::names_page;
use crate::english::lines::{is_title_case, title_start};
use crate::english::sentences::ends_sentence;
use crate::english::{statement_title, word_classes};

/// About two printed lines. Longer text is prose.
const LONGEST_TITLE: usize = 220;
/// A line in lower case that is longer than this is a sentence's start.
const LONGEST_PLAIN_TITLE: usize = LONGEST_TITLE / 3;
/// How many passages below a statement's title its table starts, past the period, the scale and "unaudited".
const TABLE_DISTANCE: usize = 5;
/// The most prose between two titles of a set of statements: a few footnotes.
const PROSE_AMONG_STATEMENTS: usize = 1500;
/// A shorter stretch is a mention, not the thing itself.
const SHORTEST_STRETCH: usize = 600;

word_classes! {
    struct Wording: u16 {
        DISCUSSION = "managements discussion*, management s discussion*, management discussion*, \
            managements analysis, financial review";
        REPORT = "^report of independent, ^reports of independent, ^independent auditor*, ^independent accountant*, \
            ^independent registered, ^auditors report*, ^report of management*, ^managements responsibility for, \
            ^managements report*, ^responsibility for financial, ^management and auditor*";
        /// "Report of Ernst & Young LLP, Independent Auditors" has both.
        REPORT_OF = "^report of";
        AUDITOR = "independent auditor*, independent accountant*, independent registered, independent public, \
            independent certified";
        /// A proxy's "Independent Auditor's Fees" is no report.
        FEES = "fees";
        INDEX = "^index to financial statements, ^index to consolidated, ^index to the financial statements, \
            ^index to the consolidated";
        SELECTED = "selected financial*, selected consolidated, year financial summary, year summary, \
            year comparison*, summary of selected";
        ATTACHMENT = "^exhibit, ^exhibits, ^annex, ^appendix";
        BACK_MATTER = "^board of directors$, ^directors and officers$, ^corporate information$, ^corporate officers$, \
            ^shareholder information$, ^shareholders information$, ^stockholder information$, \
            ^investor information$, ^exhibit index$, ^index to exhibits$, ^signatures$";
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Chapter {
    Discussion,
    Statement,
    Notes,
    /// An auditor's or management's report.
    Report,
    Selected,
    /// An index to the statements.
    Index,
    /// Back matter, an attachment, or the heading of an Item.
    Other,
}

impl Chapter {
    pub fn is_financial(self) -> bool {
        matches!(self, Self::Statement | Self::Notes | Self::Report)
    }

    /// Whether it closes any open note or clause. Notes hold statements and summaries of their own.
    pub fn ends_notes(self) -> bool {
        !matches!(self, Self::Statement | Self::Selected)
    }
}

pub fn chapter_title(passages: &Passages, at: usize) -> Option<Chapter> {
    let passage = &passages[at];
    match passage.role {
        Role::Item | Role::Part(_) | Role::Signatures | Role::Signed => return Some(Chapter::Other),
        Role::Heading(_) => {}
        Role::Body | Role::FirstHeader if passage.is_table() || could_be_title(&passage.text) => {}
        _ => return None,
    }
    // A statement's title is often the first line of its table.
    let text = if passage.is_table() { passage.text.lines().next()? } else { &passage.text };
    if text.len() > LONGEST_TITLE || names_page(text) && !text.contains(',') {
        return None;
    }
    let title = title_start(text);
    let wording = Wording::of(title);
    let has_table = || passages[at..].iter().take(TABLE_DISTANCE).take_while(|it| !is_prose(it)).any(Passage::is_table);
    Some(match () {
        () if wording.contains(Wording::INDEX) => Chapter::Index,
        () if statement_title::opens_notes(title) => Chapter::Notes,
        () if wording.contains(Wording::DISCUSSION) && !ends_sentence(text) => Chapter::Discussion,
        () if wording.contains(Wording::REPORT) && !wording.contains(Wording::FEES) => Chapter::Report,
        () if wording.contains(Wording::REPORT_OF | Wording::AUDITOR) => Chapter::Report,
        () if wording.contains(Wording::SELECTED) => Chapter::Selected,
        () if statement_title::names_one_statement(title) && has_table() => Chapter::Statement,
        () if wording.contains(Wording::BACK_MATTER) && !passage.is_table() => Chapter::Other,
        () if wording.contains(Wording::ATTACHMENT) && matches!(passage.role, Role::Heading(_)) => Chapter::Other,
        () => return None,
    })
}

fn could_be_title(text: &str) -> bool {
    let is_short_phrase = text.len() <= LONGEST_PLAIN_TITLE && !ends_sentence(text);
    text.len() <= LONGEST_TITLE && !text.starts_with('(') && (is_short_phrase || is_title_case(text))
}

fn prose_length(passages: &[Passage]) -> usize {
    passages.iter().filter(|it| is_prose(it)).map(|it| it.text.len()).sum()
}

fn is_prose(passage: &Passage) -> bool {
    !passage.is_table() && passage.text.len() > LONGEST_TITLE
}

/// The stretches of a document that hold each topic.
pub struct Chapters(Vec<(&'static Topic, Range<usize>)>);

impl Chapters {
    pub fn of(passages: &Passages) -> Self {
        let marks: Vec<(usize, Chapter)> =
            (0..passages.len()).filter_map(|at| Some((at, chapter_title(passages, at)?))).collect();
        let mut starts: Vec<(Option<&'static Topic>, usize)> = Vec::new();
        for (index, &(at, mark)) in marks.iter().enumerate() {
            let open = starts.last().and_then(|(topic, _)| *topic);
            let next = marks.get(index + 1);
            let prose = || prose_length(&passages[at..next.map_or(passages.len(), |(next, _)| *next)]);
            let leads_on = matches!(next, Some((_, Chapter::Statement | Chapter::Notes)));
            let topic = match mark {
                Chapter::Discussion => Some(&MDA),
                // A discussion has lone statements. One of a set soon leads on to another, or to the notes.
                Chapter::Statement if !leads_on || prose() > PROSE_AMONG_STATEMENTS => continue,
                // A title with no text below it is an entry in a list.
                Chapter::Notes | Chapter::Report if prose() < SHORTEST_STRETCH => continue,
                Chapter::Statement | Chapter::Notes | Chapter::Report | Chapter::Index => Some(&STATEMENTS),
                // Discussions and notes have summaries of their own, under lesser headings.
                Chapter::Selected if open.is_some() && is_lesser(passages, at, starts[starts.len() - 1].1) => {
                    continue;
                }
                Chapter::Selected => Some(&SELECTED_DATA),
                Chapter::Other => None,
            };
            if topic != open {
                starts.push((topic, at));
            }
        }
        let ends = starts.iter().skip(1).map(|(_, at)| *at).chain([passages.len()]);
        Self(starts.iter().zip(ends).filter_map(|(&(topic, start), end)| Some((topic?, start..end))).collect())
    }

    /// Every sizeable stretch on a topic.
    pub fn on(&self, topic: &Topic, passages: &Passages) -> Vec<Range<usize>> {
        let stretches = self.0.iter().filter(|(other, _)| *other == topic).map(|(_, range)| range.clone());
        let mut stretches: Vec<_> =
            stretches.filter(|range| passages.text_length(range.clone()) >= SHORTEST_STRETCH).collect();
        if topic == &STATEMENTS {
            let is_core = |at: usize| matches!(chapter_title(passages, at), Some(Chapter::Statement | Chapter::Notes));
            stretches
                .retain(|range| range.clone().any(is_core) && passages[range.clone()].iter().any(Passage::has_amounts));
        }
        stretches
    }
}

fn is_lesser(passages: &Passages, at: usize, opener: usize) -> bool {
    match (passages[at].role, passages[opener].role) {
        (Role::Heading(level), Role::Heading(opener)) => level.prominence < opener.prominence,
        (role, _) => !matches!(role, Role::Heading(_)),
    }
}
