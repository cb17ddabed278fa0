//! The data behind the report's table of filers.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::audit::checks::shorten;
use crate::audit::measures::{Area, Measure};
use crate::audit::rows::Mismatch;
use crate::audit::totals::{Filer, Totals};
use crate::rows::Key;

/// The page lists about this many mismatches, shared out between the filers that have any.
const EXAMPLES_IN_PAGE: usize = 40_000;
const EXAMPLES_OF_FILER: std::ops::RangeInclusive<usize> = 2..=40;
const LONGEST_TEXT: usize = 120;

/// A mismatch as the page's script reads it. The smallest are kept: the first of each filing and measure.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Example(
    /// Ordinal, measure and accession.
    u32,
    Measure,
    String,
    /// Subject, expected and actual.
    String,
    Option<String>,
    Option<String>,
    /// Document, first byte and end.
    Option<(u32, u32, u32)>,
);

/// How many mismatches each filer has, and a few of them.
pub struct Examples {
    by_filer: FxHashMap<Option<i64>, (u64, Vec<Example>)>,
    most: usize,
}

impl Examples {
    pub fn new(totals: &Totals) -> Self {
        let has_misses = |filer: &&Filer| filer.group.counts.iter().any(|count| count.correct < count.total);
        let share = EXAMPLES_IN_PAGE / totals.filers.values().filter(has_misses).count().max(1);
        Self { by_filer: FxHashMap::default(), most: share.clamp(*EXAMPLES_OF_FILER.start(), *EXAMPLES_OF_FILER.end()) }
    }

    pub fn add(&mut self, key: &Key, row: Mismatch) {
        if row.measure.is_detail() {
            return;
        }
        let (count, examples) = self.by_filer.entry(key.cik).or_default();
        *count += 1;
        if examples.get(self.most - 1).is_some_and(|last| last.0 < row.ordinal) {
            return;
        }
        let short = |text: String| shorten(&text, LONGEST_TEXT);
        let place = row.document.zip(row.span).map(|(document, span)| (document, span.start, span.end));
        let (expected, actual) = (row.expected.map(short), row.actual.map(short));
        let example =
            Example(row.ordinal, row.measure, key.accession.clone(), short(row.subject), expected, actual, place);
        examples.insert(examples.partition_point(|other| *other < example), example);
        examples.truncate(self.most);
    }
}

/// A JSON array with an array for each filer: name, CIK, filings, each area's counts, mismatches and examples.
/// No `<` is left in it, so it can stand inside a `script` element.
pub fn json(totals: &Totals, examples: &Examples) -> serde_json::Result<String> {
    let filers = totals.filers.iter().map(|(cik, filer)| {
        let areas = Area::ALL.iter().map(|area| filer.group.area(*area)).flat_map(|count| [count.correct, count.total]);
        let (count, listed) = examples.by_filer.get(cik).map_or((0, &[][..]), |(count, listed)| (*count, listed));
        (totals.name_of(*cik), cik, filer.group.filings, areas.collect::<Vec<_>>(), count, listed)
    });
    Ok(serde_json::to_string(&filers.collect::<Vec<_>>())?.replace('<', "\\u003c"))
}
