//! Finds the topic of a title.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::list::ALL;
use super::topic::{Genre, Place, Rank, Topic};
use crate::english::lines::title_start;
use crate::english::{Lexicon, Match, label};

/// A title's topic, and how much the title says.
pub type Meaning = (&'static Topic, Rank);

impl Genre {
    /// The topic of a title that opens one of the main divisions of such a document.
    pub fn chapter(self, title: &str) -> Option<&'static Topic> {
        Place::In(self).meaning_of(title).filter(|(_, rank)| *rank == Rank::Chapter).map(|(topic, _)| topic)
    }
}

impl Place {
    fn lexicon(self) -> &'static Lexicon<Meaning> {
        const GENRES: usize = Genre::Other as usize + 1;
        static LEXICONS: [OnceLock<Lexicon<Meaning>>; GENRES + 2] = [const { OnceLock::new() }; _];
        let index = match self {
            Self::In(genre) => genre as usize,
            Self::Item => GENRES,
            Self::Note => GENRES + 1,
        };
        LEXICONS[index].get_or_init(|| {
            let titles = ALL.iter().flat_map(|&topic| topic.titles.iter().map(move |titles| (topic, titles)));
            let here = titles.filter(|(_, (_, places, _))| places.contains(&self));
            Lexicon::new(here.map(|(topic, &(rank, _, phrases))| ((topic, rank), phrases)))
        })
    }

    /// Of the phrases in a title the first decides, then the longest, then the one that says most.
    pub fn meaning_of(self, title: &str) -> Option<Meaning> {
        let order = |it: &Match<Meaning>| (it.range.start, Reverse(it.range.end), it.meaning.1);
        let mut best: Option<Match<Meaning>> = None;
        self.lexicon().each(without_mark(title_start(title)), |found| {
            best = best.take().into_iter().chain([found]).min_by_key(order);
        });
        best.map(|found| found.meaning)
    }
}

/// "Item 3. Risk Factors", "D. Risk Factors", "3.D Risk Factors" and "IV. Risk Factors" are all "Risk Factors".
fn without_mark(title: &str) -> &str {
    /// "10.B." or "VIII."
    const LONGEST_MARK: usize = 5;
    let title = label::without_number(title);
    let is_mark = |mark: &str| {
        let is_closed = mark.contains(['.', ')']) && !mark.starts_with("U.S");
        mark.len() <= LONGEST_MARK && is_closed && mark.bytes().filter(u8::is_ascii_lowercase).count() <= 1
    };
    title.split_once([' ', '\n']).filter(|(mark, _)| is_mark(mark)).map_or(title, |(_, rest)| rest)
}

impl Topic {
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().copied().find(|topic| topic.name == name)
    }

    /// Whether an Item on this topic could have this title.
    pub fn fits(&self, title: &str) -> bool {
        Place::Item.lexicon().find_map(title_start(title), |found| (found.meaning.0 == self).then_some(())).is_some()
    }
}
