//! Inline facts against the instance that the SEC extracted from the same documents.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::tally::{Tally, mismatch};
use crate::audit::measures::Measure;
use crate::audit::rows::Mismatch;
use crate::document::{Content, Parsed};
use crate::extract;
use crate::rows::{Date, Fact, Format, Origin};
use crate::xbrl;

/// How much text comes before the first difference in a mismatch.
const LEAD_IN: usize = 40;

type Aspects<'a> = (&'a str, Option<Date>, Option<Date>, &'a str, Option<&'a str>);

pub fn check(evidence: &Evidence, tally: &mut Tally) {
    let mut key = Vec::new();
    let mut sources = Vec::new();
    for (page, _) in evidence.pages().filter(|(page, _)| page.format == Format::InlineXbrl) {
        if let Some(facts) = page.file_name.and_then(|name| extracted(evidence, name, tally)) {
            key.extend(facts);
            sources.push(page);
        }
    }
    if sources.is_empty() {
        return;
    }
    // An instance covers its whole document set. A fee exhibit is a set of its own, and may come without one.
    let is_fees = |r#type: &str| r#type.starts_with("EX-FILING");
    let has_key = |page: &&Parsed| sources.iter().any(|source| is_fees(&source.r#type) == is_fees(&page.r#type));
    let covered: Vec<u32> = evidence.documents.iter().filter(has_key).map(|page| page.sequence).collect();
    let is_covered = |fact: &&Fact| fact.origin == Origin::Inline && covered.contains(&fact.document);
    let read: Vec<&Fact> = evidence.filing.facts.iter().filter(is_covered).collect();

    let (expected, found) = (Index::new(&key), Index::new(read.iter().copied()));
    for fact in &key {
        let measure = if fact.unit.is_some() { Measure::FactsRecall } else { Measure::FactsText };
        tally.count(measure, found.has(fact), || differs(Some(fact), found.counterpart(fact)));
    }
    for fact in read.into_iter().filter(|fact| fact.unit.is_some()) {
        tally.count(Measure::FactsPrecision, expected.has(fact), || differs(expected.counterpart(fact), Some(fact)));
    }
}

/// The facts of the SEC's instance for the page of this name: `report.htm` gives `report_htm.xml`.
fn extracted(evidence: &Evidence, name: &str, tally: &mut Tally) -> Option<Vec<Fact>> {
    let name = format!("{}_htm.xml", name.strip_suffix(".htm")?);
    let document = evidence.submission.documents.iter().find(|document| document.file_name.as_ref() == Some(&name))?;
    let (body, mut problems) = (document.body(), Vec::new());
    let instance = extract::parse(document, Format::XbrlInstance, &body, Content::read, &mut problems);
    let mut facts = xbrl::read(&[instance], &mut problems).facts;
    if let Some(problem) = problems.first() {
        tally.unusable(document.sequence, &problem.message);
        return None;
    }
    facts.iter_mut().for_each(|fact| fact.span = body.offsets.span(fact.span));
    Some(facts)
}

struct Index<'a> {
    first: FxHashMap<Aspects<'a>, &'a Fact>,
    values: FxHashSet<(Aspects<'a>, Option<String>)>,
}

impl<'a> Index<'a> {
    fn new(facts: impl IntoIterator<Item = &'a Fact>) -> Self {
        let mut index = Self { first: Default::default(), values: Default::default() };
        for fact in facts {
            index.first.entry(aspects(fact)).or_insert(fact);
            index.values.insert((aspects(fact), content(fact)));
        }
        index
    }

    fn has(&self, fact: &'a Fact) -> bool {
        self.values.contains(&(aspects(fact), content(fact)))
    }

    fn counterpart(&self, fact: &'a Fact) -> Option<&'a Fact> {
        self.first.get(&aspects(fact)).copied()
    }
}

fn aspects(fact: &Fact) -> Aspects<'_> {
    (&fact.concept, fact.period_start, fact.period_end, fact.dimensions.key(), fact.unit.as_deref())
}

/// Numbers are written one way only, so their text decides. In prose, white space is a matter of layout.
fn content(fact: &Fact) -> Option<String> {
    fact.text.as_ref().map(|text| text.split_whitespace().collect())
}

fn differs(expected: Option<&Fact>, actual: Option<&Fact>) -> Mismatch {
    let Some(fact) = actual.or(expected) else { return Default::default() };
    let period = [fact.period_start, fact.period_end].into_iter().flatten().map(|date| date.to_string());
    let subject = format!("{} {} {}", fact.concept, period.collect::<Vec<_>>().join(" to "), fact.dimensions.key());
    let [expected, actual] = [expected, actual].map(|fact| fact.map(|fact| fact.text.as_deref().unwrap_or("nil")));
    let visible = |text: Option<&str>| -> Vec<(usize, char)> {
        text.unwrap_or_default().char_indices().filter(|(_, c)| !c.is_whitespace()).collect()
    };
    let (a, b) = (visible(expected), visible(actual));
    let skipped = a.iter().zip(&b).take_while(|(a, b)| a.1 == b.1).count().saturating_sub(LEAD_IN);
    let show = |text: Option<&str>, chars: &[(usize, char)]| {
        text.map(|text| if skipped == 0 { text.into() } else { format!("…{}", &text[chars[skipped].0..]) })
    };
    mismatch(subject.trim_end(), show(expected, &a), show(actual, &b), Some((fact.document, fact.span)))
}
