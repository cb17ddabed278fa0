//! The measures that need no key: sums, expected Items and text coverage.

use std::collections::BTreeSet;

use chrono::Datelike;
use rustc_hash::FxHashMap;

use super::evidence::Evidence;
use super::tally::{Tally, mismatch};
use crate::audit::measures::Measure;
use crate::rows::{Filing, Item};
use crate::span::Span;
use crate::submission::{Family, Form};

/// Forms (without dashes), the first year that the list holds, and the Items that no filer may leave out.
/// An amendment may hold any part of its report, so it is not listed.
const EXPECTED: &[(&[&str], i32, &[&str])] = &[
    (&["10K", "10K405", "10KT"], 0, &["1", "2", "3", "5", "7", "8"]),
    (&["10KSB", "10KSB40"], 0, &["1", "2", "3", "5", "6", "7"]),
    (&["10Q", "10QSB"], 0, &["I.1", "I.2"]),
    (&["20F"], 2002, &["3", "4", "5", "6", "7", "8"]),
];
/// Issuers of asset-backed securities have Items of their own.
const ASSET_BACKED: i32 = 6189;
/// Page numbers and running headers are dropped on purpose. A document that loses more is a mismatch.
const LEAST_COVERAGE: f64 = 0.95;
const FEWEST_LOST: usize = 500;

pub fn check(evidence: &Evidence, tally: &mut Tally) {
    sums(evidence.filing, tally);
    coverage(evidence, tally);
    if let Some(report) = evidence.report() {
        let items = evidence.filing.items.iter().filter(|item| item.document == report.0 && item.item != "cover");
        let items: Vec<&Item> = items.collect();
        expected_items(evidence.filing, &items, report, tally);
        header_items(evidence.filing, &items, report, tally);
    }
}

fn sums(filing: &Filing, tally: &mut Tally) {
    for table in filing.tables.iter().filter(|table| table.covered_by.is_none()) {
        let (passed, all) = (table.checks_passed as usize, (table.checks_passed + table.checks_failed) as usize);
        tally.add(Measure::Sums, passed, all);
        if passed < all {
            let subject = table.title.clone().unwrap_or_else(|| format!("table {}", table.table_id));
            let [expected, actual] = [all, passed].map(|count| Some(format!("{count} of {all} hold")));
            tally.miss(Measure::Sums, mismatch(&subject, expected, actual, table.document.zip(table.span)));
        }
    }
}

fn expected_items(filing: &Filing, items: &[&Item], report: (u32, Span), tally: &mut Tally) {
    let form = filing.key.form.as_deref().unwrap_or_default().replace('-', "");
    let year = filing.key.filed.map_or(i32::MAX, |filed| filed.year());
    let lists = EXPECTED.iter().filter(|(forms, since, _)| forms.contains(&form.as_str()) && year >= *since);
    for name in lists.flat_map(|(.., names)| *names).filter(|_| filing.about.sic != Some(ASSET_BACKED)) {
        let (part, number) = name.split_once('.').map_or((None, *name), |(part, number)| (Some(part), number));
        let found = items.iter().any(|item| item.item == number && (part.is_none() || item.part.as_deref() == part));
        tally.count(Measure::ItemsExpected, found, || {
            mismatch(&format!("Item {name}"), Some("in the report".into()), None, Some(report))
        });
    }
}

fn header_items(filing: &Filing, items: &[&Item], report: (u32, Span), tally: &mut Tally) {
    if !filing.key.form.as_deref().is_some_and(|form| Form::of(form).family == Family::Current)
        || filing.about.items.is_empty()
    {
        return;
    }
    let listed: BTreeSet<&str> = filing.about.items.iter().map(String::as_str).collect();
    let found: FxHashMap<&str, Span> = items.iter().map(|item| (item.item.as_str(), item.span)).collect();
    for number in listed.iter().chain(found.keys()).collect::<BTreeSet<_>>() {
        let (is_listed, span) = (listed.contains(number), found.get(number));
        tally.count(Measure::Items8k, is_listed && span.is_some(), || {
            let (expected, actual) = (is_listed.then(|| "in the header".into()), span.map(|_| "in the text".into()));
            mismatch(&format!("Item {number}"), expected, actual, Some((report.0, *span.unwrap_or(&report.1))))
        });
    }
}

/// How often each byte occurs. Counting each letter on its own keeps added text from making up for lost text.
struct Letters([usize; 256]);

impl Letters {
    const NONE: Self = Self([0; 256]);

    fn add(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.0[usize::from(byte)] += 1);
    }

    fn counts(&self) -> impl Iterator<Item = usize> {
        (0..=u8::MAX).zip(self.0).filter(|(byte, _)| byte.is_ascii_alphanumeric()).map(|(_, count)| count)
    }
}

fn coverage(evidence: &Evidence, tally: &mut Tally) {
    let mut in_sections: FxHashMap<u32, Letters> = FxHashMap::default();
    for section in &evidence.filing.sections {
        let letters = in_sections.entry(section.document).or_insert(Letters::NONE);
        [section.title.as_deref(), section.text.as_deref()].into_iter().flatten().for_each(|text| letters.add(text));
    }
    for (page, (document, _)) in evidence.pages() {
        let mut visible = Letters::NONE;
        visible.add(&page.content.text);
        let found = in_sections.remove(&page.sequence).unwrap_or(Letters::NONE);
        let kept: usize = visible.counts().zip(found.counts()).map(|(visible, found)| visible.min(found)).sum();
        let all: usize = visible.counts().sum();
        tally.add(Measure::TextCoverage, kept, all);
        if all - kept >= FEWEST_LOST && (kept as f64) < LEAST_COVERAGE * all as f64 {
            let [expected, actual] = [all, kept].map(|count| Some(format!("{count} characters")));
            let subject = format!("text of {}", page.file_name.unwrap_or(&page.r#type));
            let place = Some((page.sequence, document.stored_span()));
            tally.miss(Measure::TextCoverage, mismatch(&subject, expected, actual, place));
        }
    }
}
