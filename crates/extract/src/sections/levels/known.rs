//! Chapters that a kind of document is known to have, such as a prospectus's "Use of Proceeds".

use std::collections::BTreeMap;

use super::title::{Subject, Title};
use crate::english::label::Series;
use crate::english::lines::title_start;
use crate::sections::chapters::{Chapter, Chapters};
use crate::sections::passages::Passages;
use crate::sections::topics::Genre;
use crate::sections::topics::list::{MDA, STATEMENTS};

/// Fewer known titles than this in one style may be sub-headings.
const FEWEST_ALIKE: usize = 2;

/// Makes chapters of the known titles that the contents don't place, if they are set as the other chapters are.
/// "Use of proceeds" is also a line of the summary, in a lesser style.
pub fn rank(passages: &Passages, titles: &mut [Title], genre: Genre) {
    if !matches!(genre, Genre::Prospectus | Genre::Proxy | Genre::AnnualReport) {
        return;
    }
    // What a registration statement has after its prospectus is no part of that one's back cover.
    let follows_prospectus = |title: &&mut Title| {
        title.series == Some(Series::Part) || title.is(Subject::Attachment) && title.chapter == Some(Chapter::Other)
    };
    if genre == Genre::Prospectus {
        let last_listed = titles.iter().filter(|title| title.rank.is_some()).map(|title| title.at).max().unwrap_or(0);
        titles
            .iter_mut()
            .filter(|title| title.at > last_listed)
            .filter(follows_prospectus)
            .for_each(|title| title.rank = Some(0));
    }
    let (mut known, mut counts) = (Vec::new(), BTreeMap::new());
    let (mut held_to, mut in_notes) = (0, false);
    for (index, title) in titles.iter().enumerate() {
        in_notes = title.is_in_notes(in_notes && title.rank.is_none());
        let is_free = title.rank.is_none() && title.at >= held_to && !in_notes && !title.is_financial();
        let is_title = title.prominence.is_title && title.prominence.stands_alone;
        let is_known = is_free && is_title && genre.chapter(title_start(&passages[title.at].text)).is_some();
        known.extend(is_known.then_some(index));
        if is_known || title.rank == Some(0) {
            *counts.entry(title.prominence).or_insert(0) += 1;
        }
        held_to = held_to.max(title.holds_to);
    }
    // Sub-headings with known titles can outnumber the chapters, but not by much.
    let most = counts.values().copied().max().unwrap_or(0);
    let usual = counts.into_iter().rfind(|(_, count)| *count >= FEWEST_ALIKE && 2 * count >= most);
    let Some((usual, _)) = usual else { return };
    for index in known {
        titles[index].rank = (titles[index].prominence >= usual).then_some(0);
    }
}

/// An annual report's discussion lasts until its next chapter, and its statements are a chapter, whatever their style.
pub fn rank_annual_chapters(passages: &Passages, titles: &mut [Title]) {
    let chapters = Chapters::of(passages);
    let held_to = titles.iter().filter(|title| title.rank.is_some()).map(|title| title.holds_to).max().unwrap_or(0);
    for topic in [&STATEMENTS, &MDA] {
        for stretch in chapters.on(topic, passages).into_iter().filter(|stretch| stretch.start >= held_to) {
            let Ok(index) = titles.binary_search_by_key(&stretch.start, |title| title.at) else { continue };
            titles[index].rank.get_or_insert(0);
            if topic == &MDA {
                let next = titles[index + 1..].iter().find(|title| title.rank == Some(0) || title.at >= stretch.end);
                titles[index].holds_to = next.map_or(stretch.end, |next| next.at.min(stretch.end));
            }
        }
    }
}

/// The statements that follow a release are no part of its last paragraph, or of its sub-headline.
pub fn rank_statements(titles: &mut [Title]) {
    let (mut held_to, mut in_notes) = (0, false);
    for title in titles {
        in_notes = title.is_in_notes(in_notes);
        if title.is(Subject::Statement) && title.tops_page && !in_notes && title.at >= held_to {
            title.rank.get_or_insert(0);
        }
        held_to = held_to.max(title.holds_to);
    }
}
