//! Earnings per share are never scaled, so they tie the scale of a table's income to that of its shares.

use smallvec::SmallVec;

use crate::english::figure::power_of_ten;
use crate::english::phrase::cues::{BASIC, FLOW};
use crate::tables::draft::{Draft, Entry, Unit};

/// Less than five cents a share has too few digits to prove anything.
const MIN_DIGITS: u64 = 5;
/// Preferred dividends and rounded counts put the product off by up to this share.
const TOLERANCE: f64 = 0.03;
/// A column is searched for so many counts, and so many amounts per share: basic and diluted, of a few kinds.
const MAX_LINES: usize = 6;
/// A count is the cover's, a year or two earlier, if it is within this factor of it.
const COVER_FACTOR: f64 = 8.0;

/// The exponent of a table's shares less that of its money, and a count of shares as printed, where some income is
/// that count times an amount per share.
pub fn shares_over_money(draft: &Draft) -> Option<(i8, f64)> {
    let is_earnings = |entry: &&Entry| {
        let line = draft.line_of(entry);
        entry.unit == Unit::PerShare
            && entry.figure.digits >= MIN_DIGITS
            && std::iter::once(line).chain(draft.outline.sections(line)).any(|line| line.phrase.has(BASIC | FLOW))
    };
    let column = draft.entries.iter().find(is_earnings)?.column();
    let entries = draft.entries.iter().filter(|entry| entry.column() == column && entry.figure.digits != 0);
    let size = |entry: &Entry| entry.figure.value().abs();
    let counts: SmallVec<[f64; 8]> = entries.clone().filter(|entry| entry.unit == Unit::Shares).map(size).collect();
    // The smaller counts are options, and other parts of the whole.
    let most = counts.iter().copied().reduce(f64::max)?;
    let incomes = entries.clone().filter(|entry| entry.unit == Unit::Money && draft.line_of(entry).phrase.has(FLOW));
    for each in entries.filter(is_earnings).take(MAX_LINES) {
        let slack = TOLERANCE + 0.5 / each.figure.digits as f64;
        for &count in counts.iter().filter(|count| **count > most / 2.0).take(MAX_LINES) {
            let is_income = |gap: &i8| {
                let product = size(each) * count * power_of_ten((*gap).into());
                incomes.clone().any(|income| (size(income) - product).abs() <= slack * product)
            };
            if let Some(gap) = [0, -3, -6, 3].into_iter().find(is_income) {
                return Some((gap, count));
            }
        }
    }
    None
}

/// The exponent that makes a printed count about the cover's.
pub fn exponent_by_cover(count: f64, cover: f64) -> Option<i8> {
    let ratio = |exponent: &i8| count * power_of_ten((*exponent).into()) / cover;
    [0, 3, 6].into_iter().find(|exponent| (1.0 / COVER_FACTOR..COVER_FACTOR).contains(&ratio(exponent)))
}
