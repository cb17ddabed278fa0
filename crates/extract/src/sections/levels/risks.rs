//! Where the risk factors end, and where their summary does. The styles of both headings often mislead.

use rustc_hash::FxHashSet;

use super::title::{Subject, Title};
use crate::english::lines::{after_bullet, is_bullet, letters_hash};
use crate::sections::passages::{Passages, Role};

/// A summary gives each risk a sentence. A longer paragraph is the risk in full.
const LONGEST_SUMMARY_POINT: usize = 600;
/// A group of risks has at most this many paragraphs before its first risk.
const MOST_INTRODUCTORY: usize = 2;

/// "Risk Factors" holds the risks and groups of risks that follow it, even if they are set as it is.
pub fn hold_risks(passages: &Passages, titles: &mut [Title]) {
    let is_stopped = |title: &Title| passages[title.at].text.ends_with('.');
    for index in 0..titles.len() {
        let own = &titles[index];
        let is_risk = |title: &&Title| {
            let is_named = matches!(title.subject, Some(Subject::RiskGroup | Subject::RiskSummary));
            let is_worded = is_named || is_stopped(title) && !is_stopped(own);
            (is_worded || title.prominence < own.prominence)
                && !title.is(Subject::Risks)
                && title.rank.is_none()
                && title.chapter.is_none()
        };
        if own.is(Subject::Risks)
            && let Some(last) = titles[index + 1..].iter().take_while(is_risk).last()
        {
            titles[index].holds_to = own.holds_to.max(last.at + 1);
        }
    }
}

pub fn end_summaries(passages: &Passages, titles: &mut [Title]) {
    let mut index = 0;
    while let Some(start) = titles[index..].iter().position(|title| title.is(Subject::RiskSummary)) {
        let summary = index + start;
        index = first_after(passages, titles, summary);
        titles[summary].holds_to = titles.get(index).map_or(passages.len(), |next| next.at);
    }
}

/// The first title that is no longer in the summary.
fn first_after(passages: &Passages, titles: &[Title], summary: usize) -> usize {
    let mut seen = FxHashSet::default();
    for (index, title) in titles.iter().enumerate().skip(summary + 1) {
        let is_group = title.is(Subject::RiskGroup);
        let is_beside = !is_group && title.prominence >= titles[summary].prominence || title.rank.is_some();
        let is_repeated = !seen.insert(letters_hash([&*passages[title.at].text]));
        if is_beside || is_repeated || matches!(title.subject, Some(Subject::Risks | Subject::RiskSummary)) {
            return index;
        }
        let end = titles.get(index + 1).map_or(passages.len(), |next| next.at);
        let mut prose = (title.at + 1..end).filter(|at| is_paragraph(passages, *at));
        let is_in_full = match title.prominence.is_title {
            true => prose.any(|at| passages[at].text.len() > LONGEST_SUMMARY_POINT),
            false => prose.next().is_some(),
        };
        if is_in_full {
            // The headings just above the first risk are its groups.
            let opens = |above: &usize| {
                let mut between = (titles[*above].at + 1..titles[above + 1].at).filter(|at| passages[*at].is_shown());
                titles[*above].prominence.is_title
                    && between.clone().count() <= MOST_INTRODUCTORY
                    && between.all(|at| is_paragraph(passages, at))
            };
            return (summary + 1..index).rev().take_while(opens).last().unwrap_or(index);
        }
    }
    titles.len()
}

/// Whether it is prose, and no point of a list.
fn is_paragraph(passages: &Passages, at: usize) -> bool {
    let passage = &passages[at];
    matches!(passage.role, Role::Body | Role::FirstHeader)
        && passage.paragraph().is_some_and(|paragraph| !paragraph.list_item)
        && after_bullet(&passage.text).is_none()
        && !passages[at - 1..=at].iter().any(|it| is_bullet(&it.text))
}
