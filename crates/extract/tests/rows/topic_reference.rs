//! Writes the reference page of topics from their list, and keeps it from drifting from it.

use std::fs;
use std::path::Path;

use edgarmill_extract::sections::registry::{Entry, ItemList, part_name};
use edgarmill_extract::sections::topics::{ALL, Genre, Place, Rank, Topic};
use edgarmill_extract::submission::Form;

const INTRODUCTION: &str = "\
# Topics

These are the values of `sections.topic` and `items.topic`. [sections.md](sections.md#topics) explains how a node gets
its topic. This page is generated from `crates/extract/src/sections/topics/list.rs`, and a test fails when it differs from
that list. To renew it, run `EDGARMILL_UPDATE=1 cargo test -p edgarmill-extract topic_reference`.

The years beside an Item are filing years. The last column gives the titles that have the topic, after the places where
they do:

| Place | Means |
|---|---|
| 10-K | A heading in a 10-K, a 10-Q or a Form 10 |
| 20-F | A heading in a 20-F |
| annual report | A heading in an EX-13, an ARS, an 11-K, a 40-F or its EX-1 to EX-3, a 20-F's EX-15, or a periodic report's EX-99 |
| prospectus | A heading in a 424B or a registration such as S-1, S-3, S-4 or F-1, or in a Form 10's EX-99 |
| proxy | A heading in a proxy or information statement |
| release | A heading in a 6-K, or in an EX-99 of an 8-K or 6-K |
| note | The heading of a note to the statements, in any document |

Letter case, punctuation and a title's number count for nothing. `…` stands for any further words, and `*` for the rest
of a word. A title in italics counts only outside other topics' chapters.

| Topic | Holds | Items | Titles |
|---|---|---|---|
";

fn item_name(entry: &Entry, restarts: bool) -> String {
    let part = part_name(entry.part).filter(|_| restarts).map(|part| format!("{part}.")).unwrap_or_default();
    let years = match (*entry.years.start(), *entry.years.end()) {
        (0, i32::MAX) => String::new(),
        (0, last) => format!(" (to {last})"),
        (first, i32::MAX) => format!(" (from {first})"),
        (first, last) if first == last => format!(" (in {first})"),
        (first, last) => format!(" ({first} to {last})"),
    };
    format!("{part}{}{years}", entry.number)
}

fn items(topic: &Topic) -> String {
    let of_form = |form: &str| {
        let list = ItemList::of(Form::of(form).family).unwrap();
        let entries = list.entries.iter().filter(|entry| entry.topic == topic);
        let names: Vec<_> = entries.map(|entry| item_name(entry, list.restarts)).collect();
        (!names.is_empty()).then(|| format!("**{form}:** {}", names.join(", ")))
    };
    ["10-K", "10-KSB", "10-Q", "10-QSB", "20-F", "8-K"].into_iter().filter_map(of_form).collect::<Vec<_>>().join("<br>")
}

fn place_name(place: &Place) -> &'static str {
    match place {
        Place::Note => "note",
        Place::In(Genre::Report) => "10-K",
        Place::In(Genre::ForeignReport) => "20-F",
        Place::In(Genre::AnnualReport) => "annual report",
        Place::In(Genre::Prospectus) => "prospectus",
        Place::In(Genre::Proxy) => "proxy",
        Place::In(Genre::Release) => "release",
        Place::Item | Place::In(Genre::Other) => unreachable!("no heading is read there"),
    }
}

fn titles(topic: &Topic) -> String {
    let title = |phrase: &str| {
        let (before, after) = (!phrase.starts_with('^'), !phrase.ends_with('$'));
        let more = |is_open| if is_open { "…" } else { "" };
        format!("{}{}{}", more(before), phrase.trim_matches(['^', '$']).replace('*', "\\*"), more(after))
    };
    let line = |&(rank, places, phrases): &(Rank, &[Place], &str)| {
        let places: Vec<_> = places.iter().map(place_name).collect();
        let titles: Vec<_> = phrases.split(',').map(str::trim).map(title).collect();
        let italics = if rank == Rank::Loose { "_" } else { "" };
        format!("**{}:** {italics}{}{italics}", places.join(", "), titles.join("; "))
    };
    topic.titles.iter().filter(|(_, places, _)| *places != [Place::Item]).map(line).collect::<Vec<_>>().join("<br>")
}

#[test]
fn the_topic_reference_is_current() {
    let row =
        |topic: &&Topic| format!("| `{}` | {} | {} | {} |\n", topic.name, topic.about, items(topic), titles(topic));
    let page = INTRODUCTION.to_owned() + &ALL.iter().map(row).collect::<String>();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/topics.md");
    if std::env::var_os("EDGARMILL_UPDATE").is_some() {
        fs::write(&path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(page.lines());
    assert!(is_current, "docs/topics.md is out of date; run this test with EDGARMILL_UPDATE=1");
}

#[test]
fn no_two_topics_share_a_name_or_a_title() {
    let mut seen = std::collections::HashSet::new();
    for topic in ALL {
        assert!(seen.insert(topic.name.to_owned()), "{}", topic.name);
        for (_, places, phrases) in topic.titles {
            for place in places.iter().filter(|place| **place != Place::Item) {
                let mut titles = phrases.split(',').map(|phrase| format!("{place:?} {}", phrase.trim()));
                assert_eq!(titles.find(|title| !seen.insert(title.clone())), None);
            }
        }
    }
}
