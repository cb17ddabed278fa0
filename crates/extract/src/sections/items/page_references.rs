//! References to printed pages, such as `4-6, 78` and `pages 22 through 25`.

use std::ops::Range;

use crate::document::pages::numbers::{PageNumber, page_number};
use crate::english::lines::{DASHES, after};
use crate::sections::passages::Passages;

/// The first and last page.
pub type PageRange = (PageNumber, PageNumber);

/// No reference lists more ranges.
const MOST_RANGES: usize = 32;

/// The list of pages and ranges that the text opens with.
pub fn list(mut text: &str) -> Vec<PageRange> {
    let whole_number = |text| page_number(text).filter(|(_, rest)| !rest.starts_with(|c: char| c.is_alphanumeric()));
    let mut ranges = Vec::new();
    while let Some((first, rest)) = whole_number(text.trim_start()).filter(|_| ranges.len() < MOST_RANGES) {
        let rest = rest.trim_start();
        let joined =
            rest.strip_prefix(DASHES).or_else(|| ["through", "thru", "to "].iter().find_map(|word| after(rest, word)));
        let (last, rest) = match joined.map(|rest| whole_number(rest.trim_start())) {
            Some(Some(last)) => last,
            // A form's name, such as 10-K.
            Some(None) if rest.starts_with(DASHES) => break,
            _ => (first, rest),
        };
        ranges.push((first, PageNumber { series: first.series, ..last }));
        let rest = rest.trim_start_matches([',', ';', ' ', '\n']);
        text = after(rest, "and").unwrap_or(rest);
    }
    ranges
}

/// The pages that prose names after the word "page".
pub fn named_in(text: &str) -> Vec<PageRange> {
    let starts = text.match_indices(['p', 'P']).filter_map(|(at, _)| after(&text[at..], "page"));
    starts.flat_map(|rest| list(rest.trim_start_matches(['s', 'S']))).take(MOST_RANGES).collect()
}

/// The passages on each range of pages whose two ends the document numbers.
pub fn passages_on(passages: &Passages, ranges: Vec<PageRange>) -> Vec<Range<usize>> {
    let pages = passages.pages.printed();
    let find = |number, from: usize| Some(from + pages[from..].iter().position(|page| page.number == Some(number))?);
    let starts = ranges.into_iter().filter_map(|(first, last)| Some((find(first, 0)?, last)));
    starts.filter_map(|(at, last)| Some(pages[at].passages.start..pages[find(last, at)?].passages.end)).collect()
}

/// Sorts stretches and joins those that overlap.
pub fn in_order(mut stretches: Vec<Range<usize>>) -> Vec<Range<usize>> {
    stretches.sort_by_key(|stretch| stretch.start);
    stretches.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    stretches
}
