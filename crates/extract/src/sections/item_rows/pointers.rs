//! Items that only point elsewhere, and the text that they point to.

use std::ops::Range;

use crate::english::lines::{says_nothing, title_start};
use crate::english::sentences::sentences;
use crate::english::{phrases, word_classes, words};
use crate::rows::SectionKind;
use crate::sections::items::page_references::{self, in_order, passages_on};
use crate::sections::outline::Outline;
use crate::sections::passages::Role;
use crate::sections::topics::Topic;
use crate::sections::topics::list::{EXHIBITS, MARKET_RISK, MDA, RISK_FACTORS, SELECTED_DATA, STATEMENTS};

/// An Item with more prose than this, a few sentences, says something itself.
const LONGEST_POINTER: usize = 1500;
/// A pointer to the statements often lists them, and one to MD&A may add a page of warnings.
const LONGEST_POINTER_WITH_INDEX: usize = 6000;
/// Sentences that point nowhere may make up this much of a pointer.
const MOST_OWN_BYTES: usize = 400;
/// Each quoted caption is compared with every heading, so this keeps the work linear.
const MOST_CAPTIONS: usize = 16;
/// Where the named exhibit is missing, less than this in the report itself is only a schedule.
const SHORTEST_SUBSTITUTE: usize = 30_000;

word_classes! {
    /// A sentence points if it incorporates, or holds both a verb and a place.
    struct Wording: u16 {
        INCORPORATES = "by reference*, by this reference";
        VERB = "reported on, reported in, are in, is in, reference is made, refer to, see, set forth, appear*, \
            included in, included on, included as, included under, included herein, included elsewhere, contained in, \
            found in, found on, found under, begin*, commenc*, listed in, listed under, presented in, presented on, \
            provided in, located in, submitted, attached, follow the signature*, filed as part, filed with this, \
            filed herewith, previously disclosed in, those disclosed, that disclosed, factors disclosed, was disclosed in, \
            as disclosed in, are disclosed in, is disclosed in, discussed in, discussed under, described in, described under";
        PLACE = "page*, annual report*, exhibit*, proxy, item, items, note, part i, part ii, part iii, part iv, index, \
            caption*, heading*, section*, f 1, information statement, this report, discussion and analysis, form 10";
        EXHIBIT = "exhibit, financial report, report to share*, report to stock*, report to security*";
        ANNUAL_REPORT = "annual report*";
        THIS_REPORT = "this annual report, annual report on form";
        PROXY = "proxy, information statement";
        FORM_10K = "10 k*";
        ADDS = "except, other than, following, below, supplement*";
    }
}

pub struct Pointer {
    text: String,
    /// The Item's own passages.
    own: Range<usize>,
    topic: Option<&'static Topic>,
    /// Whether its own words point elsewhere.
    pub says_so: bool,
}

impl Pointer {
    /// `Some` if the Item with these passages does little but point.
    pub fn of(outline: &Outline, own: Range<usize>, topic: Option<&'static Topic>) -> Option<Self> {
        let is_statements = topic == Some(&STATEMENTS);
        let longest = if is_statements || topic == Some(&MDA) { LONGEST_POINTER_WITH_INDEX } else { LONGEST_POINTER };
        if topic == Some(&EXHIBITS) || outline.passages.text_length(own.clone()) > longest {
            return None;
        }
        let body = || outline.passages[own.clone()].iter().filter(|it| matches!(it.role, Role::Body | Role::Contents));
        if body().any(|it| it.has_amounts() || it.is_table() && !is_statements) {
            return None;
        }
        let text = body().map(|it| &*it.text).collect::<Vec<_>>().join(" ");
        let points = |sentence: &&str| {
            let wording = Wording::of(sentence);
            wording.contains(Wording::INCORPORATES) || wording.contains(Wording::VERB | Wording::PLACE)
        };
        let (pointing, other): (Vec<&str>, Vec<&str>) = sentences(&text).partition(points);
        let is_quarterly = outline.report.as_ref().is_some_and(|report| report.form.restarts);
        let earlier = if is_quarterly { Wording::FORM_10K | Wording::ANNUAL_REPORT } else { Wording::empty() };
        // Stock warnings pad out a 10-Q's "see our 10-K" and an MD&A's "incorporated by reference".
        let is_padded = if topic == Some(&RISK_FACTORS) {
            let has_headings = outline.passages[own.clone()].iter().any(|it| matches!(it.role, Role::Heading(_)));
            let refers = pointing.iter().any(|sentence| Wording::of(sentence).intersects(earlier));
            refers && !has_headings && !Wording::of(&text).contains(Wording::ADDS)
        } else {
            let opening = sentences(&text).next().map(Wording::of).unwrap_or_default();
            topic == Some(&MDA) && opening.contains(Wording::INCORPORATES)
        };
        let says_little =
            is_statements || is_padded || other.concat().len() <= pointing.concat().len().min(MOST_OWN_BYTES);
        let says_so = !pointing.is_empty() && says_little;
        // Statements with no figures are somewhere else, whatever the Item says.
        if !says_so && (!is_statements || says_nothing(&text)) {
            return None;
        }
        // Captions and pages of other filings must not be looked for in this one.
        let here = sentences(&text).filter(|sentence| !Wording::of(sentence).intersects(Wording::PROXY | earlier));
        let text = here.collect::<Vec<_>>().join(" ");
        Some(Self { text, own, topic, says_so })
    }

    /// The text pointed to, from the report itself or one of its exhibits.
    pub fn follow(&self, report: &Outline, exhibits: &[&Outline]) -> Option<String> {
        if self.says_so && self.text.is_empty() {
            return None;
        }
        let wording = Wording::of(&self.text);
        let names_exhibit = wording.contains(Wording::EXHIBIT)
            || wording.contains(Wording::ANNUAL_REPORT) && !wording.contains(Wording::THIS_REPORT);
        let in_exhibits = || exhibits.iter().find_map(|exhibit| exhibit.text_of(&self.find(exhibit, true)));
        let in_report = |by_page| {
            let mut stretches = self.find(report, by_page);
            stretches.retain(|stretch| stretch.end <= self.own.start || stretch.start >= self.own.end);
            report.text_of(&stretches)
        };
        let is_whole = |text: &String| self.topic != Some(&STATEMENTS) || text.len() >= SHORTEST_SUBSTITUTE;
        match names_exhibit {
            // Another document's page numbers mean nothing in this one.
            true => in_exhibits().or_else(|| in_report(false).filter(|text| self.is_chapter() && is_whole(text))),
            false => in_report(true).or_else(|| in_exhibits().filter(|_| self.is_chapter())),
        }
    }

    fn is_chapter(&self) -> bool {
        self.topic.is_some_and(|topic| [&MDA, &STATEMENTS, &SELECTED_DATA].contains(&topic))
    }

    /// Tries the topic's usual titles, then the captions that the pointer quotes, then its page numbers.
    fn find(&self, target: &Outline, by_page: bool) -> Vec<Range<usize>> {
        let chapter = self.topic.filter(|_| self.is_chapter());
        let mut found = chapter.map_or_else(Vec::new, |topic| target.chapters().on(topic, &target.passages));
        if found.is_empty() && self.topic != Some(&STATEMENTS) {
            found = self.captioned(target);
        }
        // An exhibit's pages are often renumbered, so a caption that was not found rules them out.
        if found.is_empty() && by_page && !self.text.contains(['"', '“']) {
            found = passages_on(&target.passages, &page_references::named_in(&self.text));
        }
        in_order(found)
    }

    fn captioned(&self, target: &Outline) -> Vec<Range<usize>> {
        let quoted = self.text.split(['"', '“', '”']).skip(1).step_by(2).take(MOST_CAPTIONS);
        // In "Management's Discussion - Market Risk" the last caption is the one meant.
        let last_parts =
            quoted.filter_map(|caption| caption.rsplit(['—', '–']).next()?.rsplit(" - ").next()?.rsplit("--").next());
        let mut captions: Vec<String> = last_parts.map(comparable).collect();
        captions.retain(|caption| !caption.is_empty());
        if self.topic != Some(&MDA) && captions.len() > 1 {
            captions.retain(|caption| !MDA.fits(caption));
        }
        if captions.is_empty() && self.topic != Some(&MARKET_RISK) {
            return Vec::new();
        }
        // The heading may have a number that the quotation leaves out.
        let quotes = |title: &str, caption| title.strip_suffix(caption).is_some_and(|it| it.len() <= "note 00 ".len());
        let is_named = |title: String| match captions.is_empty() {
            true => phrases!("market risk*").occur_in(&title),
            false => captions.iter().any(|caption| quotes(&title, caption)),
        };
        let nodes = target.tree.sections.iter().zip(&target.tree.passages);
        let headings = nodes.filter(|(node, passages)| node.kind == SectionKind::Heading && passages.len() > 1);
        let named = headings.filter(|(node, _)| node.title.as_deref().map(comparable).is_some_and(is_named));
        named.map(|(_, passages)| passages.clone()).collect()
    }
}

/// A title's words in lower case, with one space between them.
fn comparable(title: &str) -> String {
    let title = title_start(title);
    let bare = |word: Range<usize>| title[word].replace(['\'', '’', '`'], "").to_ascii_lowercase();
    words(title.as_bytes()).map(bare).collect::<Vec<_>>().join(" ")
}
