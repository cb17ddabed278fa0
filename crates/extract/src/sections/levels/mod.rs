//! What a document itself says of its headings' levels: in its contents, by its numbering, and by being a kind of
//! document whose chapters are known. Where it says nothing, the tree goes by type styles.

mod chain;
mod entries;
mod known;
mod listed;
mod numbering;
mod risks;
mod table_titles;
pub mod title;

use std::ops::Range;

use self::title::Title;
use super::passages::{Passages, Role};
use super::topics::Genre;

/// A longer opening than about eight pages is more than a cover, a notice and a letter.
const LONGEST_FRONT: usize = 30_000;

/// Every heading, in reading order. `untitled` are the stretches that look like contents but aren't called so.
pub fn read(passages: &mut Passages, untitled: &[Range<usize>], genre: Genre, has_items: bool) -> Vec<Title> {
    let listed = listed::find(passages, untitled, has_items);
    let mut titles: Vec<Title> = (0..passages.len()).filter_map(|at| Title::of(passages, at)).collect();
    numbering::unnumber_citations(&mut titles);
    listed::rank(&listed, &mut titles, has_items);
    numbering::read(passages, &mut titles, has_items);
    if !has_items {
        known::rank(passages, &mut titles, genre);
    }
    if matches!(genre, Genre::Prospectus | Genre::Proxy) {
        clear_front(passages, &mut titles, genre);
    }
    risks::hold_risks(passages, &mut titles);
    risks::end_summaries(passages, &mut titles);
    table_titles::add(passages, &mut titles, genre);
    match genre {
        Genre::AnnualReport if !has_items => known::rank_annual_chapters(passages, &mut titles),
        Genre::Release => known::rank_statements(&mut titles),
        _ => {}
    }
    titles
}

/// What comes before the contents or the first chapter is a cover: full of emphasis that heads nothing.
fn clear_front(passages: &mut Passages, titles: &mut Vec<Title>, genre: Genre) {
    let Some(first) = titles.iter().find(|title| title.rank == Some(0)) else { return };
    // With no contents to show otherwise, a proxy's first chapters may just have titles of their own.
    let first_page = passages.pages.list[0].passages.end.min(first.at);
    let otherwise = if genre == Genre::Proxy { first_page } else { first.at };
    let end = passages[..first.at].iter().position(|it| it.role == Role::Contents).unwrap_or(otherwise);
    if passages.text_length(0..end) <= LONGEST_FRONT {
        let count = titles.partition_point(|title| title.at < end);
        titles.drain(..count).for_each(|title| passages[title.at].role = Role::Body);
    }
}
