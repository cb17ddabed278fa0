//! The titles that divide an annual report: management's discussion, the statements, selected data.

use std::ops::Range;

use super::registry::{MDA, SELECTED_DATA, STATEMENTS, Topic};
use super::units::{Role, Unit, Units};
use super::words::{Plain, ends_sentence, is_title_case};

const LONGEST_TITLE: usize = 220;
/// How many units below a statement's title its table starts.
const TABLE_DISTANCE: usize = 5;
/// The most prose between two titles of a set of statements.
const PROSE_AMONG_STATEMENTS: usize = 1500;
/// A shorter stretch is a mention, not the thing itself.
const SHORTEST_STRETCH: usize = 600;

const DISCUSSION: &[&str] = &[
    "managements discussion",
    "management s discussion",
    "management discussion",
    "managements analysis",
    "managements financial review",
    "financial review",
    "operating and financial review",
];
const STATEMENT: &[&str] =
    &["statement of", "statements of", "balance sheet", "income statement", "cash flow statement"];
const AROUND_STATEMENTS: &[&str] = &[
    "report of independent",
    "reports of independent",
    "independent auditor",
    "independent accountant",
    "independent registered",
    "auditors report",
    "report of management",
    "managements responsibility for",
    "managements report",
    "responsibility for financial",
];
const INDEX: &[&str] = &["index to financial statements", "index to consolidated"];
const ATTACHMENTS: &[&str] = &["exhibit ", "exhibits ", "annex ", "appendix "];
/// Every title above holds one of these; few other headings do.
const CLUES: &[&str] = &[
    "statement",
    "sheet",
    "management",
    "review",
    "report",
    "independent",
    "responsib",
    "select",
    "year",
    "director",
    "corporate",
    "information",
    "exhibit",
    "annex",
    "appendix",
];
const SELECTED: &[&str] = &[
    "selected financial",
    "selected consolidated",
    "year financial summary",
    "year summary",
    "year comparison",
    "summary of selected",
];
const BACK_MATTER: &[&str] = &[
    "board of directors",
    "directors and officers",
    "corporate information",
    "corporate officers",
    "shareholder information",
    "shareholders information",
    "stockholder information",
    "investor information",
    "exhibit index",
    "index to exhibits",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Landmark {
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

impl Landmark {
    pub fn is_financial(self) -> bool {
        matches!(self, Self::Statement | Self::Notes | Self::Report)
    }

    /// Whether it closes any open note or clause. Notes hold statements and summaries of their own.
    pub fn ends_notes(self) -> bool {
        !matches!(self, Self::Statement | Self::Selected)
    }
}

pub fn landmark(units: &Units, at: usize) -> Option<Landmark> {
    let unit = &units.list[at];
    match unit.role {
        Role::Item(_) | Role::Part(_) | Role::Signatures => return Some(Landmark::Other),
        Role::Heading(_) => {}
        Role::Body | Role::FirstHeader if unit.is_table() => {}
        Role::Body | Role::FirstHeader
            if unit.text.len() <= LONGEST_TITLE
                && (!ends_sentence(&unit.text) || is_title_case(&unit.text))
                && !unit.text.starts_with('(')
                && (unit.text.len() <= LONGEST_TITLE / 3 || is_title_case(&unit.text)) => {}
        _ => return None,
    }
    // A statement's title is often the first line of its table.
    let text = if unit.is_table() { unit.text.lines().next()? } else { &unit.text };
    if text.len() > LONGEST_TITLE || super::candidates::names_page(text) && !text.contains(',') {
        return None;
    }
    let title = Plain::title(text);
    let has_table =
        || units.list[at..].iter().take(TABLE_DISTANCE).take_while(|unit| !is_prose(unit)).any(|unit| unit.is_table());
    Some(match () {
        () if !title.has(CLUES) => return None,
        () if title.opens_with(INDEX) => Landmark::Index,
        () if is_notes_title(&title) => Landmark::Notes,
        () if title.has(DISCUSSION) && !ends_sentence(text) => Landmark::Discussion,
        () if title.opens_with(AROUND_STATEMENTS) && !title.has(&["fees"]) => Landmark::Report,
        () if title.has(SELECTED) => Landmark::Selected,
        () if title.has(STATEMENT) && !title.has(&["off balance"]) && has_table() => Landmark::Statement,
        () if (title.is(BACK_MATTER) || title.opens_with(ATTACHMENTS) && matches!(unit.role, Role::Heading(_)))
            && !unit.is_table() =>
        {
            Landmark::Other
        }
        () => return None,
    })
}

fn is_prose(unit: &Unit) -> bool {
    !unit.is_table() && unit.text.len() > LONGEST_TITLE
}

fn is_notes_title(title: &Plain) -> bool {
    title.has(&["notes to"]) && title.has(&["statements"]) && !title.has(&["see ", "accompanying"])
}

pub fn is_statement_title(units: &Units, at: usize) -> bool {
    landmark(units, at) == Some(Landmark::Statement)
}

/// The stretches of a document that hold each topic.
pub struct Divisions(Vec<(&'static Topic, Range<usize>)>);

impl Divisions {
    pub fn of(units: &Units) -> Self {
        let marks: Vec<(usize, Landmark)> =
            (0..units.list.len()).filter_map(|at| Some((at, landmark(units, at)?))).collect();
        let mut starts: Vec<(Option<&'static Topic>, usize)> = Vec::new();
        for (index, &(at, mark)) in marks.iter().enumerate() {
            let open = starts.last().and_then(|(topic, _)| *topic);
            let topic = match mark {
                Landmark::Discussion => Some(&MDA),
                Landmark::Statement if !opens_set(units, at, marks.get(index + 1)) => continue,
                // A title with no text below it is an entry in a list.
                Landmark::Notes | Landmark::Report if !heads_prose(units, at, marks.get(index + 1)) => continue,
                Landmark::Statement | Landmark::Notes | Landmark::Report | Landmark::Index => Some(&STATEMENTS),
                // Discussions and notes have summaries of their own, under lesser headings.
                Landmark::Selected if open.is_some() && is_lesser(units, at, starts[starts.len() - 1].1) => continue,
                Landmark::Selected => Some(&SELECTED_DATA),
                Landmark::Other => None,
            };
            if topic != open {
                starts.push((topic, at));
            }
        }
        let ends = starts.iter().skip(1).map(|(_, at)| *at).chain([units.list.len()]);
        Self(starts.iter().zip(ends).filter_map(|(&(topic, start), end)| Some((topic?, start..end))).collect())
    }

    /// Every sizeable stretch on a topic.
    pub fn on(&self, topic: &Topic, units: &Units) -> Vec<Range<usize>> {
        let stretches = self.0.iter().filter(|(other, _)| *other == topic).map(|(_, range)| range.clone());
        let mut stretches: Vec<_> =
            stretches.filter(|range| units.text_length(range.clone()) >= SHORTEST_STRETCH).collect();
        if topic == &STATEMENTS {
            let is_core = |at: usize| matches!(landmark(units, at), Some(Landmark::Statement | Landmark::Notes));
            stretches
                .retain(|range| range.clone().any(is_core) && units.list[range.clone()].iter().any(Unit::has_amounts));
        }
        stretches
    }
}

/// Whether another statement, or the notes, follow with little prose between. A discussion has lone statements.
fn opens_set(units: &Units, at: usize, next: Option<&(usize, Landmark)>) -> bool {
    next.is_some_and(|&(next, mark)| {
        let prose = units.list[at..next].iter().filter(|unit| is_prose(unit)).map(|unit| unit.text.len());
        matches!(mark, Landmark::Statement | Landmark::Notes) && prose.sum::<usize>() <= PROSE_AMONG_STATEMENTS
    })
}

fn heads_prose(units: &Units, at: usize, next: Option<&(usize, Landmark)>) -> bool {
    let below = &units.list[at..next.map_or(units.list.len(), |(next, _)| *next)];
    below.iter().filter(|unit| is_prose(unit)).map(|unit| unit.text.len()).sum::<usize>() >= SHORTEST_STRETCH
}

fn is_lesser(units: &Units, at: usize, opener: usize) -> bool {
    match (units.list[at].role, units.list[opener].role) {
        (Role::Heading(level), Role::Heading(opener)) => level.prominence < opener.prominence,
        (role, _) => !matches!(role, Role::Heading(_)),
    }
}
