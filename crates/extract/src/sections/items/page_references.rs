//! References to printed pages, such as `4-6, 78` and `pages 22 through 25`.

use std::ops::Range;

use crate::document::pages::numbers::{PageNumber, is_counted, page_number};
use crate::english::lines::{DASHES, after};
use crate::english::{phrases, words};
use crate::sections::passages::Passages;

/// The first and last page.
pub type PageRange = (PageNumber, PageNumber);

/// No reference lists more ranges.
const MOST_RANGES: usize = 32;
/// The letters beside a page number are its series or a footnote's mark: `III-4`, `82 (a)`.
const LONGEST_MARK: usize = 3;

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

/// The pages that a line of an index names: in cells of their own, or else after its title.
pub fn in_entry(line: &str) -> Vec<PageRange> {
    let joining = phrases!("page, pages, pp, and, through, thru, to");
    let is_reference = |text: &&str| {
        let is_title =
            |word: &[u8]| word.len() > LONGEST_MARK && word[0].is_ascii_alphabetic() && !joining.occur_in(word);
        !words(text.as_bytes()).any(|word| is_title(&text.as_bytes()[word]))
    };
    let listed =
        |text: &str| list(joining.opening(text).map_or(text, |word| &text[word.range.end..]).trim_start_matches('.'));
    let in_cells: Vec<_> = line.split('\t').filter(is_reference).flat_map(listed).take(MOST_RANGES).collect();
    if !in_cells.is_empty() {
        return in_cells;
    }
    let starts = line.match_indices([' ', '.']).map(|(at, _)| at + 1).filter(|at| !is_counted(&line[..*at]));
    starts.map(|at| list(&line[at..])).find(|pages| !pages.is_empty()).unwrap_or_default()
}

/// The passages on each range of pages whose two ends can be found.
pub fn passages_on(passages: &Passages, ranges: &[PageRange]) -> Vec<Range<usize>> {
    let pages = passages.pages.printed();
    // A page that prints no number, as the first of a chapter may not, follows from its neighbours.
    let is_at = |at: usize, wanted: PageNumber| {
        let is = |at: usize, number| pages.get(at).and_then(|it| it.number) == Some(PageNumber { number, ..wanted });
        let follows = || is(at + 1, wanted.number + 1) || is(at.wrapping_sub(1), wanted.number.wrapping_sub(1));
        is(at, wanted.number) || pages[at].number.is_none() && follows()
    };
    let find = |number, from: usize| {
        let printed = (from..pages.len()).find(|at| pages[*at].number == Some(number));
        printed.or_else(|| (from..pages.len()).find(|at| is_at(*at, number)))
    };
    let starts = ranges.iter().take(MOST_RANGES).filter_map(|&(first, last)| Some((find(first, 0)?, last)));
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
