//! The number of shares outstanding, from the cover of a periodic report.

use crate::document::{Block, Content};
use crate::english::figure::Figure;
use crate::english::phrase::dates_in;
use crate::english::sentences::sentences;
use crate::english::{phrases, word_classes};
use crate::rows::{Confidence, Date, Financial, FinancialMethod, Metric};

/// The cover lies within this much text: about three pages.
const COVER_LENGTH: u32 = 12_000;
/// The count may stand a few blocks after the words that announce it.
const REACH: usize = 4;
/// A date more days than this from the filing is not the count's: even a late report gives a recent one.
const MAX_AGE: i64 = 400;

word_classes! {
    struct Cues: u8 {
        OUTSTANDING = "outstanding";
        /// The market value of the float comes with a count and a date of its own.
        FLOAT = "affiliate*, nonaffiliate*, market value";
    }
}

/// `None` unless the cover gives one count with one date. Classes of stock are not added up.
pub fn read(content: &Content, filed: Option<Date>) -> Option<Financial> {
    let spans = content.blocks.iter().filter_map(|block| match block {
        Block::Paragraph(paragraph) => Some(paragraph.text),
        Block::Table(grid) => Some(grid.text),
        _ => None,
    });
    let blocks = spans.take_while(|text| text.end <= COVER_LENGTH).map(|text| content.text_of(text));
    let sentences = blocks.flat_map(|text| text.split("\t\n")).flat_map(sentences);
    let sentences = sentences.skip_while(|text| Cues::of(text) != Cues::OUTSTANDING);
    let sentences: Vec<&str> = sentences.filter(|text| !Cues::of(text).contains(Cues::FLOAT)).take(REACH + 1).collect();
    let near = &sentences[..sentences.len().min(REACH)];
    let counted = near.iter().position(|text| counts(text).next().is_some())?;
    let mut found = sentences[counted..].iter().take(2).flat_map(|text| counts(text));
    let value = found.next().filter(|first| found.all(|other| other == *first))?;
    let is_recent = |date: &Date| filed.is_none_or(|filed| (filed - *date).num_days().abs() <= MAX_AGE);
    let period_end = near.iter().take(counted + 2).find_map(|text| dates_in(text).filter(is_recent).max())?;
    let (metric, method, confidence) = (Metric::SharesOutstanding, FinancialMethod::Layout, Confidence::Medium);
    Some(Financial {
        metric,
        period_end,
        value,
        unit: Some("shares".into()),
        method,
        confidence,
        ..Financial::default()
    })
}

/// Whole numbers with separators and no currency. A count stated in millions or thousands is rounded, and passed over.
fn counts(text: &str) -> impl Iterator<Item = f64> {
    // What follows these is another count: treasury shares, or a part of the whole.
    let aside = phrases!("after deducting, excluding, exclusive*, net of, not including, which includes, of which");
    let text = &text[..aside.find(text).map_or(text.len(), |found| found.range.start)];
    let is_rounded = phrases!("million*, thousand*").occur_in(text);
    let figures = text.split_whitespace().filter_map(|word| Figure::parse(word.trim_end_matches(['.', ',', ';'])));
    figures
        .filter(move |figure| figure.grouped && figure.decimals == 0 && figure.currency.is_none() && !is_rounded)
        .map(|figure| figure.value().abs())
}
