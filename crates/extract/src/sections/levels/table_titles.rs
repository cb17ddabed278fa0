//! Headings for the statements and schedules that have their title in their table's first rows.

use super::title::{Subject, Title, is_formal_title};
use crate::document::pages::Source;
use crate::english::lines::{is_company, letters_hash, looks_like_title, says_continued};
use crate::english::phrases;
use crate::sections::chapters::Chapter;
use crate::sections::headings;
use crate::sections::passages::{Passages, Role};
use crate::sections::topics::Genre;

/// A title is in one of this many first rows, below the company's name and an exhibit's number.
const TITLE_ROWS: usize = 3;
/// About two printed lines.
const LONGEST_TITLE: usize = 160;
/// A longer line is prose, and no part of the block above a table.
const LONGEST_CAPTION: usize = 120;

/// A table with no title, or with the same again, stays under the heading of the one that it continues.
pub fn add(passages: &Passages, titles: &mut Vec<Title>, genre: Genre) {
    let mut added = Vec::new();
    let mut printed = titles.iter().peekable();
    // Elsewhere in a report, the prose after such a table would wrongly fall under its title.
    let (mut among_statements, mut in_notes, mut is_headed, mut last) = (false, false, false, 0);
    let mut opener = None;
    for (at, passage) in passages.iter().enumerate().filter(|(_, it)| it.is_shown()) {
        if let Some(title) = printed.next_if(|title| title.at == at) {
            in_notes = title.is_in_notes(in_notes);
            let opens_statements = title.is_financial()
                && (title.chapter != Some(Chapter::Statement) || title.is(Subject::Statement))
                || title.chapter == Some(Chapter::Index)
                || title.is(Subject::Statements);
            opener = if opens_statements { Some(title.prominence) } else { opener };
            let is_within = title.is(Subject::StatementPart) || Some(title.prominence) < opener;
            among_statements = opens_statements || among_statements && is_within;
            is_headed = title.chapter == Some(Chapter::Statement) || !opens_statements;
            last = if is_headed { letters_hash([&*passage.text]) } else { 0 };
        } else if passage.role == Role::Item {
            (among_statements, in_notes, is_headed) =
                (phrases!("financial statements").occur_in(&*passage.text), false, false);
        } else if passage.is_table() {
            let may_open =
                (among_statements || genre == Genre::Release) && !in_notes && !is_headed && passage.is_free();
            let text = may_open.then(|| title_row(passages, at, genre)).flatten();
            if let Some(text) = text.filter(|text| !says_continued(text) && letters_hash([*text]) != last) {
                last = letters_hash([text]);
                let (chapter, subject) = (Some(Chapter::Statement), Some(Subject::Statement));
                let plain = Title::plain(passages, at, headings::level_by_style(passages, at));
                added.push(Title { series: None, chapter, subject, supplied: Some(text.into()), ..plain });
            }
            is_headed = false;
        } else if passage.text.len() > LONGEST_CAPTION {
            is_headed = passage.text.ends_with(':');
        }
    }
    if !added.is_empty() {
        titles.extend(added);
        titles.sort_by_key(|title| title.at);
    }
}

fn title_row<'a>(passages: &Passages<'a>, at: usize, genre: Genre) -> Option<&'a str> {
    let Source::Rows(grid, cells) = &passages[at].source else { return None };
    let rows = grid.cells[cells.clone()].chunk_by(|a, b| a.row == b.row).take(TITLE_ROWS);
    let schedules = phrases!("reconciliation*, supplement*, selected, segment information, financial highlights");
    let mut follows_name = false;
    rows.take_while(|row| row.len() == 1).map(|row| grid.words_of(&row[0])).find(|text| {
        let is_schedule =
            (follows_name || schedules.open(*text)) && Subject::of(text, None) != Some(Subject::StatementPart);
        let is_title =
            text.len() <= LONGEST_TITLE && looks_like_title(text) && !text.starts_with('(') && !text.ends_with(':');
        follows_name = is_company(text);
        is_title && (is_formal_title(text) || genre == Genre::Release && is_schedule && !follows_name)
    })
}
