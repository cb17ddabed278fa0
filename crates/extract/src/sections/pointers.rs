//! Items that only point elsewhere, and the text that they point to.

use std::ops::Range;

use super::Outline;
use super::pages;
use super::registry::{EXHIBITS, MARKET_RISK, MDA, SELECTED_DATA, STATEMENTS, Topic};
use super::units::Role;
use super::words::{Plain, says_nothing};
use crate::rows::SectionKind;

/// An Item with more prose than this says something itself.
const LONGEST_POINTER: usize = 1500;
/// A pointer to the statements often lists them.
const LONGEST_POINTER_WITH_INDEX: usize = 6000;
/// Sentences that point nowhere may make up this much of a pointer.
const MOST_OWN_BYTES: usize = 400;
const MOST_CAPTIONS: usize = 16;

const INCORPORATES: &[&str] = &["by reference", "by this reference"];
/// A sentence points if it holds one of these and one of [`PLACES`].
const POINTS: &[&str] = &[
    "reported on",
    "reported in",
    "are in ",
    "is in ",
    "reference is made",
    "refer to",
    "see ",
    "set forth",
    "appear",
    "included in",
    "included on",
    "included as",
    "included under",
    "included herein",
    "included elsewhere",
    "contained in",
    "found in",
    "found on",
    "found under",
    "begin",
    "commenc",
    "listed in",
    "listed under",
    "presented in",
    "presented on",
    "provided in",
    "located in",
    "submitted",
    "attached",
    "follow the signature",
    "filed as part",
    "filed with this",
    "filed herewith",
];
const PLACES: &[&str] = &[
    "page",
    "annual report",
    "exhibit",
    "proxy",
    "item ",
    "items ",
    "note ",
    "part i",
    "index",
    "caption",
    "heading",
    "section",
    "f 1 ",
    "information statement",
    "this report",
    "discussion and analysis",
    "form 10",
];
const IN_EXHIBIT: &[&str] =
    &["exhibit ", "financial report ", "report to share", "report to stock", "report to security"];
const THIS_REPORT: &[&str] = &["this annual report", "annual report on form"];
const PROXY: &[&str] = &["proxy", "information statement"];
const EARLIER_REPORT: &[&str] = &["10 k", "annual report"];
/// Where the named exhibit is missing, less than this in the report itself is only a schedule.
const SHORTEST_SUBSTITUTE: usize = 30_000;

pub struct Pointer {
    text: String,
    plain: Plain,
    /// The Item's own units.
    own: Range<usize>,
    topic: Option<&'static Topic>,
    /// Whether its own words point elsewhere.
    pub says_so: bool,
}

impl Pointer {
    /// `Some` if the Item with these units does little but point.
    pub fn of(outline: &Outline, own: Range<usize>, topic: Option<&'static Topic>) -> Option<Self> {
        let is_statements = topic == Some(&STATEMENTS);
        let longest = if is_statements { LONGEST_POINTER_WITH_INDEX } else { LONGEST_POINTER };
        if topic == Some(&EXHIBITS) || outline.units.text_length(own.clone()) > longest {
            return None;
        }
        let body =
            || outline.units.list[own.clone()].iter().filter(|unit| matches!(unit.role, Role::Body | Role::Contents));
        if body().any(|unit| unit.has_amounts() || unit.is_table() && !is_statements) {
            return None;
        }
        let text = body().map(|unit| &*unit.text).collect::<Vec<_>>().join(" ");
        let points = |sentence: &&str| {
            let plain = Plain::new(sentence);
            plain.has(INCORPORATES) || plain.has(POINTS) && plain.has(PLACES)
        };
        let (pointing, other): (Vec<&str>, Vec<&str>) = sentences(&text).partition(points);
        let says_little = is_statements || other.concat().len() <= pointing.concat().len().min(MOST_OWN_BYTES);
        let says_so = !pointing.is_empty() && says_little;
        // Statements with no figures are somewhere else, whatever the Item says.
        if !says_so && (!is_statements || says_nothing(&text)) {
            return None;
        }
        // Captions and pages of other filings must not be looked for in this one.
        let is_quarterly = outline.report.as_ref().is_some_and(|report| report.form.restarts);
        let stays_here = |sentence: &&str| {
            let plain = Plain::new(sentence);
            !(plain.has(PROXY) || is_quarterly && plain.has(EARLIER_REPORT))
        };
        let text: String = sentences(&text).filter(stays_here).collect();
        Some(Self { plain: Plain::new(&text), text, own, topic, says_so })
    }

    /// The text pointed to, from the report itself or one of its exhibits.
    pub fn follow(&self, report: &Outline, exhibits: &[&Outline]) -> Option<String> {
        if self.says_so && self.text.is_empty() {
            return None;
        }
        let names_exhibit =
            self.plain.has(IN_EXHIBIT) || self.plain.has(&["annual report"]) && !self.plain.has(THIS_REPORT);
        let in_exhibits = || exhibits.iter().find_map(|exhibit| exhibit.text_of(&self.find(exhibit, true)));
        let in_report = |by_page| {
            let mut stretches = self.find(report, by_page);
            stretches.retain(|stretch| stretch.end <= self.own.start || stretch.start >= self.own.end);
            report.text_of(&stretches)
        };
        match names_exhibit {
            // Another document's page numbers mean nothing in this one.
            true => in_exhibits().or_else(|| {
                in_report(false).filter(|text| {
                    self.is_chapter() && (self.topic != Some(&STATEMENTS) || text.len() >= SHORTEST_SUBSTITUTE)
                })
            }),
            false => in_report(true).or_else(|| in_exhibits().filter(|_| self.is_chapter())),
        }
    }

    fn is_chapter(&self) -> bool {
        self.topic.is_some_and(|topic| [&MDA, &STATEMENTS, &SELECTED_DATA].contains(&topic))
    }

    /// Tries the topic's usual titles, then the captions that the pointer quotes, then its page numbers.
    fn find(&self, target: &Outline, by_page: bool) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if let Some(topic) = self.topic.filter(|_| self.is_chapter()) {
            found = target.divisions().on(topic, &target.units);
        }
        if found.is_empty() && self.topic != Some(&STATEMENTS) {
            found = self.captioned(target);
        }
        // An exhibit's pages are often renumbered, so a caption that was not found rules them out.
        if found.is_empty() && by_page && !self.text.contains(['"', '“']) {
            found.extend(
                pages::named_in(&self.text).into_iter().filter_map(|pages| pages::units_on(&target.units, pages)),
            );
        }
        pages::in_order(found)
    }

    fn captioned(&self, target: &Outline) -> Vec<Range<usize>> {
        let quoted = self.text.split(['"', '“', '”']).skip(1).step_by(2).take(MOST_CAPTIONS);
        // In "Management's Discussion - Market Risk" the last caption is the one meant.
        let last_parts =
            quoted.filter_map(|caption| caption.rsplit(['—', '–']).next()?.rsplit(" - ").next()?.rsplit("--").next());
        let mut captions: Vec<Plain> = last_parts.map(Plain::title).collect();
        captions.retain(|caption| !caption.as_str().is_empty());
        if self.topic != Some(&MDA) && captions.len() > 1 {
            captions.retain(|caption| !MDA.fits(caption));
        }
        let is_named = |title: &Plain| match captions.is_empty() {
            true => self.topic == Some(&MARKET_RISK) && title.has(&["market risk"]),
            false => captions.iter().any(|caption| {
                title.as_str().ends_with(caption.as_str())
                    && title.as_str().len() <= caption.as_str().len() + "note 00 ".len()
            }),
        };
        if captions.is_empty() && self.topic != Some(&MARKET_RISK) {
            return Vec::new();
        }
        let nodes =
            target.tree.sections.iter().zip(&target.tree.units).filter(|(node, _)| node.kind == SectionKind::Heading);
        let named = nodes.filter(|(node, _)| node.title.as_ref().is_some_and(|title| is_named(&Plain::title(title))));
        named.map(|(_, units)| units.clone()).filter(|units| units.len() > 1).collect()
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let is_end = |at: &usize| {
        let word = text[..*at].rsplit([' ', '\n']).next().unwrap_or_default();
        word.len() > 3 && text[at + 1..].starts_with([' ', '\n'])
    };
    let ends = text.match_indices('.').map(|(at, _)| at).filter(is_end).map(|at| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}
