//! Which of the open headings a new heading goes under.

use crate::english::label::Series;
use crate::sections::chapters::Chapter;
use crate::sections::levels::title::{Subject, Title};

/// A proxy's summary compensation table has at most this many headings above it.
const DEEPEST_PAY_TABLE: usize = 2;

/// How many of the `open` headings, the outermost first, stay open above a new one.
pub fn depth(open: &[&Title], new: &Title) -> usize {
    let depth = by_evidence(open, new);
    if new.is(Subject::PayTable) { depth.min(DEEPEST_PAY_TABLE) } else { depth }
}

fn by_evidence(open: &[&Title], new: &Title) -> usize {
    if let Some(rank) = new.rank {
        return through_last(open, |it| it.rank.is_some_and(|other| other < rank));
    }
    if new.is_note()
        && let Some(depth) = open.iter().rposition(|it| it.is_note() || it.opens_notes())
    {
        return depth + usize::from(open[depth].opens_notes());
    }
    let (held, free) = open.split_at(through_last(open, |it| it.holds_to > new.at));
    let free = &free[..free.iter().position(|it| ends(it, new)).unwrap_or(free.len())];
    held.len() + by_series(free, new).unwrap_or_else(|| through_last(free, |it| stays(it, new)))
}

/// How many headings there are, up to and with the last that fits.
fn through_last(open: &[&Title], fits: impl Fn(&Title) -> bool) -> usize {
    open.iter().rposition(|it| fits(it)).map_or(0, |depth| depth + 1)
}

/// Whether an open heading cannot hold the new one, however the two are set.
fn ends(open: &Title, new: &Title) -> bool {
    let follows_chapters = new.chapter == Some(Chapter::Index)
        || matches!(new.subject, Some(Subject::Appendix | Subject::Attachment))
        || new.is(Subject::AuditReport) && !open.is(Subject::Statements);
    match open.subject {
        _ if open.rank.is_some() && follows_chapters => true,
        _ if open.chapter == Some(Chapter::Index) => new.is_financial() || new.is_note(),
        Some(Subject::RiskSummary) => true,
        Some(Subject::Appendix) => new.is(Subject::Appendix),
        Some(Subject::Boilerplate) => new.is(Subject::Statement),
        Some(Subject::Preamble) => new.series.is_some(),
        Some(Subject::Statement) => {
            new.tops_page && !new.is_financial() && !new.is_note() && !new.is(Subject::StatementPart)
        }
        _ => false,
    }
}

/// The depth of a heading's sibling: the one before it in its series, or another part of the statements.
fn by_series(open: &[&Title], new: &Title) -> Option<usize> {
    let is_sibling = |it: &&Title| {
        let is_next = it.number.zip(new.number).is_some_and(|(last, number)| last.0 + 1 == number.0);
        it.series == new.series && (new.series != Some(Series::Numbered) || it.prominence == new.prominence || is_next)
    };
    if let Some(sibling) = open.iter().rposition(is_sibling).filter(|_| new.series.is_some()) {
        return Some(sibling);
    }
    match open.iter().position(|it| is_firm(it, new)) {
        Some(outermost) => new.chapter.is_some_and(Chapter::ends_notes).then_some(outermost),
        // The statements, their notes and the auditor's report are siblings, however each is styled.
        None if new.is_financial() || new.is_note() => open.iter().position(|it| it.is_financial()),
        None => None,
    }
}

/// Whether a heading lasts until the next of its series: a note, an Article, a Section.
fn is_firm(open: &Title, new: &Title) -> bool {
    let is_outranked = match new.series {
        Some(Series::Part) => true,
        Some(Series::Item) => open.series != Some(Series::Part),
        Some(Series::Article) => !matches!(open.series, Some(Series::Part | Series::Item)),
        _ => false,
    };
    open.series.is_some_and(|series| series != Series::Numbered) && !is_outranked || open.opens_notes()
}

fn stays(open: &Title, new: &Title) -> bool {
    // Clause 22 holds 22.1.
    let numbers_it = open.number.zip(new.number).is_some_and(|(own, its)| own == (its.0, 0) && its.1 > 0);
    open.prominence > new.prominence
        || is_firm(open, new)
        || numbers_it
        || open.is(Subject::Appendix) && new.series.is_some()
}
