//! A topic, and the kinds of documents and places in which its titles apply.

use crate::submission::{Exhibit, Family, Form};

pub struct Topic {
    pub name: &'static str,
    /// A few words for the reference page.
    pub about: &'static str,
    /// Phrases, as [`crate::english::Lexicon`] takes them, and where a title that holds one has this topic.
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
}

impl PartialEq for Topic {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
