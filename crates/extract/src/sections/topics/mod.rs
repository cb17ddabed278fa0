//! What a part of a document is about. [`list`] is the data, and [`nodes`] applies it to a tree.

pub mod list;
pub(super) mod nodes;

use std::cmp::Reverse;
use std::sync::OnceLock;

pub use self::list::ALL;
use crate::english::lines::title_start;
use crate::english::{Lexicon, Match, label};
use crate::submission::{Exhibit, Family, Form};

pub struct Topic {
    pub name: &'static str,
    /// A few words for the reference page.
    pub about: &'static str,
    /// Phrases, as [`Lexicon`] takes them, and where a title that holds one has this topic.
    pub titles: &'static [(Rank, &'static [Place], &'static str)],
}

/// How much a title says, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// It opens one of the document's main divisions.
    Chapter,
    /// It stands within a chapter, or beside one: "Summary Compensation Table".
    Part,
    /// It is common under other topics, so it counts only outside them: MD&A has a "Balance Sheet" too.
    Loose,
}

/// Where a title stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// After an Item's number, which has already narrowed the choice.
    Item,
    /// Over a note to the statements.
    Note,
    In(Genre),
}

/// Documents that have the same chapters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Genre {
    /// A 10-K, a 10-Q or a Form 10.
    Report,
    /// A 20-F.
    ForeignReport,
    /// A report without Items: an EX-13, or a 40-F and its exhibits.
    AnnualReport,
    Prospectus,
    Proxy,
    /// An EX-99 of an 8-K, or a 6-K.
    Release,
    Other,
}

/// A title's topic, and how much the title says.
type Meaning = (&'static Topic, Rank);

impl Genre {
    /// That of a document of this type, in a filing of this form. A document with no type is the main one.
    pub fn of(r#type: &str, filing: &str) -> Self {
        let Some(exhibit) = Exhibit::of(r#type) else {
            return Self::of_form(if r#type.is_empty() { filing } else { r#type });
        };
        match (Form::of(filing).family, exhibit) {
            (_, Exhibit::ANNUAL_REPORT) => Self::AnnualReport,
            (Family::Current | Family::ForeignCurrent, Exhibit::ADDITIONAL) => Self::Release,
            // A 40-F's exhibits follow no list: its annual information form is often EX-1.
            (Family::CanadianAnnual, Exhibit(1..=3)) => Self::AnnualReport,
            (Family::ForeignAnnual, Exhibit::FOREIGN_ADDITIONAL) => Self::AnnualReport,
            (_, Exhibit::ADDITIONAL) if Form::of(filing).is_periodic() => Self::AnnualReport,
            (Family::Registration, Exhibit::ADDITIONAL) => Self::Prospectus,
            _ => Self::Other,
        }
    }

    fn of_form(name: &str) -> Self {
        use Family::*;
        match Form::of(name).family {
            Annual | SmallAnnual | Quarterly | SmallQuarterly | Registration => Self::Report,
            ForeignAnnual => Self::ForeignReport,
            CanadianAnnual | PlanAnnual | ToShareholders => Self::AnnualReport,
            ForeignCurrent => Self::Release,
            Offering | Prospectus => Self::Prospectus,
            Proxy => Self::Proxy,
            Current | Other | Unknown => Self::Other,
        }
    }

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
    fn meaning_of(self, title: &str) -> Option<Meaning> {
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

impl PartialEq for Topic {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
