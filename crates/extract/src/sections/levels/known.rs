//! Chapters that a kind of document is known to have, such as a prospectus's "Use of Proceeds".

use std::collections::BTreeMap;

use super::title::Title;
use crate::english::lines::title_start;
use crate::sections::passages::Passages;
use crate::sections::topics::Genre;

/// Fewer known titles than this in one style may be sub-headings.
const FEWEST_ALIKE: usize = 2;

/// Makes chapters of the known titles that the contents don't place, if they are set as the other chapters are.
/// "Use of proceeds" is also a line of the summary, in a lesser style.
pub fn rank(passages: &Passages, titles: &mut [Title], genre: Genre) {
    if !matches!(genre, Genre::Prospectus | Genre::Proxy | Genre::AnnualReport) {
        return;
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
