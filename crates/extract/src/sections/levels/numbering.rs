//! What the sequence of headings' numbers shows: which are notes, which notes were missed, and which only cite a law.

use std::ops::Range;

use super::chain::{self, Link};
use super::title::{Subject, Title};
use crate::document::pages::numbers::names_page;
use crate::english::label::{self, NoteMark, Series};
use crate::english::lines::{letters_hash, looks_like_title, starts_lower};
use crate::sections::chapters::Chapter;
use crate::sections::headings;
use crate::sections::passages::{Passages, Role};

/// The next note's number is at most this much higher. A filer may skip one, and a few may be missed.
const LONGEST_STEP: u16 = 4;
/// The first note is among this many headings below the notes' title. Numbers that start later are a list in a note,
/// unless there are [`FEWEST_LATE_NOTES`] of them.
const FIRST_NOTE_DISTANCE: usize = 3;
const FEWEST_LATE_NOTES: usize = 7;
/// How many Sections away the next in the sequence is looked for, past those that cite a law.
const NEIGHBOURS: usize = 3;
/// About two printed lines.
const LONGEST_TITLE: usize = 200;

pub fn read(passages: &mut Passages, titles: &mut Vec<Title>, has_items: bool) {
    if !has_items && passages.pages.document.exhibit().is_none() {
        number_items(passages, titles);
    }
    let mut missed = Vec::new();
    for set in sets_of_notes(passages, titles) {
        let end = titles.get(set.end).map_or(passages.len(), |next| next.at);
        let set = &mut titles[set];
        if !set[0].is_note() && set.iter().filter(|title| title.is_note()).nth(1).is_none() {
            choose_unnamed(passages, set);
        }
        missed.extend(find_missed(passages, set, end));
        drop_repeats(passages, set);
    }
    titles.retain(|title| matches!(passages[title.at].role, Role::Heading(_)));
    for (at, number) in missed {
        let level = headings::level_by_style(passages, at);
        passages[at].role = Role::Heading(level);
        titles.push(Title {
            series: Some(Series::Note),
            number: Some((number, 0)),
            ..Title::plain(passages, at, level)
        });
    }
    titles.sort_by_key(|title| title.at);
    hold_to_next_note(titles);
}

/// "Section 16(a) Reporting" is in no sequence, and must not hold all that follows it.
pub fn unnumber_citations(titles: &mut [Title]) {
    let is_section = |title: &Title| title.series == Some(Series::Section);
    let sections =
        titles.iter().enumerate().filter_map(|(index, it)| Some((index, it.number.filter(|_| is_section(it))?)));
    let sections: Vec<(usize, (u16, u16))> = sections.collect();
    let follows = |a: (u16, u16), b: (u16, u16)| {
        a.0 == b.0 && a.1 < b.1 && b.1 - a.1 <= LONGEST_STEP || b.0 == a.0 + 1 && b.1 <= 1
    };
    for (place, &(index, number)) in sections.iter().enumerate() {
        let has_previous = sections[..place].iter().rev().take(NEIGHBOURS).any(|(_, other)| follows(*other, number));
        if !has_previous && !sections[place + 1..].iter().take(NEIGHBOURS).any(|(_, other)| follows(number, *other)) {
            titles[index].series = None;
        }
    }
}

/// Forms whose Items aren't listed, such as an S-1 in its Part II, still have them side by side.
fn number_items(passages: &Passages, titles: &mut [Title]) {
    for title in titles.iter_mut().filter(|title| title.series.is_none()) {
        if label::part(&passages[title.at].text).is_some() {
            title.series = Some(Series::Part);
        } else if label::item(&passages[title.at].text).is_some() {
            title.series = Some(Series::Item);
        }
    }
}

/// The titles of each set of notes, from the notes' own title or else the first note. That title is no heading where
/// it only comes again at the top of a later page.
fn sets_of_notes(passages: &mut Passages, titles: &[Title]) -> Vec<Range<usize>> {
    let mut sets: Vec<Range<usize>> = Vec::new();
    let (mut is_open, mut has_statement) = (false, false);
    for (index, title) in titles.iter().enumerate() {
        let between = index.checked_sub(1).map_or(0, |previous| titles[previous].at)..title.at;
        is_open = is_open && !passages[between].iter().any(|it| matches!(it.role, Role::Item | Role::Signatures));
        // The notes' own title is sometimes missing, or lost among the running headers.
        let follows_statement = || {
            titles[..index].iter().rev().take(FIRST_NOTE_DISTANCE).any(|it| it.is(Subject::Statement))
                && label::note_mark(&passages[title.at].text).is_some_and(|(_, number, _)| number == 1)
        };
        let mut starts = !is_open && (title.is_note() || follows_statement());
        if title.opens_notes() {
            let later = titles[index + 1..].iter().take_while(|it| !it.opens_notes());
            let next = later.filter_map(|it| label::note_mark(&passages[it.at].text)).next();
            let goes_on = next.map_or(!has_statement, |(_, number, _)| number > 1);
            starts = !(is_open && goes_on && titles[sets[sets.len() - 1].start].opens_notes());
            if !starts {
                passages[title.at].role = Role::Body;
            }
        }
        has_statement = !starts && has_statement || title.chapter == Some(Chapter::Statement);
        if starts {
            sets.push(index..index);
        }
        is_open |= starts;
        if let Some(set) = sets.last_mut().filter(|_| is_open) {
            set.end = index + 1;
        }
    }
    sets
}

/// Finds notes that are numbered `4.`, `(4)` or `D.`, among the lists within them: the best sequence of those that are
/// marked as the first is, and mostly set as it is.
fn choose_unnamed(passages: &Passages, set: &mut [Title]) {
    let mark = |(index, title): (usize, &Title)| {
        label::note_mark(&passages[title.at].text).map(|(mark, number, _)| (index, mark, number))
    };
    let marked: Vec<(usize, NoteMark, u16)> = set.iter().enumerate().filter_map(mark).collect();
    let Some(&(first, mark, _)) = marked.iter().find(|(_, _, number)| *number <= LONGEST_STEP) else { return };
    let link = |&(index, _, number): &(usize, NoteMark, u16)| {
        let score = if set[index].prominence == set[first].prominence { 2.0 } else { 1.0 };
        Link { turn: index, place: number.into(), score }
    };
    let links: Vec<Link> = marked.iter().filter(|(_, other, _)| *other == mark).map(link).collect();
    let mut last = 0;
    let notes = chain::best(&links).into_iter().map(|index| links[index]);
    let notes: Vec<Link> =
        notes.take_while(|it| it.place - std::mem::replace(&mut last, it.place) <= LONGEST_STEP.into()).collect();
    if set[0].opens_notes() && first <= FIRST_NOTE_DISTANCE && notes.len() > 1 || notes.len() >= FEWEST_LATE_NOTES {
        for note in notes {
            let title = &mut set[note.turn];
            (title.series, title.number, title.chapter) = (Some(Series::Note), Some((note.place as u16, 0)), None);
        }
    }
}

/// A note's title is no heading where it comes again at the top of the note's later pages.
fn drop_repeats(passages: &mut Passages, set: &[Title]) {
    let mut note = None;
    for title in set.iter().filter(|title| title.series.is_some()) {
        let letters = Some(letters_hash([&*passages[title.at].text]));
        if letters == note {
            passages[title.at].role = Role::Body;
        } else if title.is_note() {
            note = letters;
        }
    }
}

/// The lines that bear the numbers missing from a set of notes, with those numbers. The set ends before passage `end`.
fn find_missed(passages: &Passages, set: &[Title], end: usize) -> Vec<(usize, u16)> {
    let notes = set.iter().filter(|title| title.is_note()).filter_map(|title| Some((title.at, title.number?.0)));
    let Some((mark, ..)) = notes.clone().next().and_then(|(at, _)| label::note_mark(&passages[at].text)) else {
        return Vec::new();
    };
    let last = notes.clone().next_back().map_or(0, |(at, _)| at);
    let closing = set.iter().find(|title| title.at > last && title.chapter.is_some_and(Chapter::ends_notes));
    let (mut missed, mut previous) = (Vec::new(), (set[0].at, 0));
    for (at, number) in notes.chain([(closing.map_or(end, |title| title.at), u16::MAX)]) {
        let between = if number > previous.1 + 1 { previous.0..at } else { at..at };
        for line in
            between.take_while(|line| passages[*line].role != Role::Item).filter(|line| passages[*line].is_free())
        {
            let wanted = previous.1 + 1;
            if wanted < number && is_note_title(passages, line, (mark, wanted)) {
                missed.push((line, wanted));
                previous.1 = wanted;
            }
        }
        previous = (at, number);
    }
    missed
}

fn is_note_title(passages: &Passages, at: usize, wanted: (NoteMark, u16)) -> bool {
    let passage = &passages[at];
    let Some((mark, number, title)) = label::note_mark(&passage.text) else { return false };
    let is_line = title.len() <= LONGEST_TITLE && (!passage.is_table() || !passage.text.contains('\n'));
    let stands_out = || looks_like_title(title) || passages.emphasis(at).any() || mark == NoteMark::Named;
    (mark, number) == wanted
        && is_line
        && !starts_lower(title)
        && !names_page(title)
        && !passage.has_amounts()
        && stands_out()
}

/// Whatever stands between two notes belongs to the first, and the notes' title holds them all.
fn hold_to_next_note(titles: &mut [Title]) {
    let (mut opener, mut previous) = (None, None::<usize>);
    for index in 0..titles.len() {
        if titles[index].opens_notes() {
            (opener, previous) = (Some(index), None);
        }
        let Some((number, _)) = titles[index].number.filter(|_| titles[index].is_note()) else { continue };
        (titles[index].rank, titles[index].holds_to) = (None, 0);
        let is_next = |(last, _): (u16, u16)| last < number && number - last <= LONGEST_STEP;
        match previous.replace(index) {
            Some(previous) if titles[previous].number.is_some_and(is_next) => {
                titles[previous].holds_to = titles[index].at;
                titles[previous + 1..index].iter_mut().for_each(|title| (title.rank, title.holds_to) = (None, 0));
            }
            Some(_) => opener = None,
            None => {}
        }
        if let Some(opener) = opener {
            titles[opener].holds_to = titles[opener].holds_to.max(titles[index].at);
        }
    }
}
