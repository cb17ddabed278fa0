//! The amounts that a document's prose quotes, such as "$2.67 billion". They carry their own scale.

use rustc_hash::FxHashMap;

use crate::document::{Block, Content};
use crate::english::figure::{Figure, Suffix};
use crate::english::phrases;

/// Prose rounds an amount to between so many digits, or gives all of them.
const ROUNDED_DIGITS: std::ops::RangeInclusive<u32> = 2..=4;
/// Amounts with more digits are as rare as those with this many.
const MAX_DIGITS: usize = 7;
/// The last digit of a quoted amount stands for less than ten to this power.
const POWERS: usize = 16;
/// About this share of a table's figures is quoted in the prose.
const QUOTED_SHARE: f32 = 0.1;
/// The cover lies within this much text: about three pages.
const COVER_LENGTH: usize = 12_000;
/// The count of shares stands within so many bytes of the word "outstanding".
const COUNT_REACH: usize = 500;
/// A smaller number on a cover is a count of holders, or a file number.
const MIN_COVER_SHARES: u64 = 100_000;

#[derive(Default)]
pub struct QuotedAmounts {
    /// For the digits of each amount, a bit for each power of ten that the last of them stands for.
    powers: FxHashMap<u64, u16>,
    /// How many amounts there are, by their number of digits and that power.
    counts: [[u16; POWERS]; MAX_DIGITS + 1],
    /// On a report's cover this may be the float.
    pub largest: Option<f64>,
}

/// How far the prose bears out a table's figures, in log odds against chance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// From amounts with a word of scale, if the table is in units, thousands, millions or billions.
    pub worded: [f32; 4],
    /// From amounts that are written out as the table prints them.
    pub written_out: f32,
}

impl QuotedAmounts {
    pub fn read(content: &Content) -> Self {
        let mut quoted = Self::default();
        for block in &content.blocks {
            let Block::Paragraph(paragraph) = block else { continue };
            let text = content.text_of(paragraph.text);
            for sign in memchr::memchr_iter(b'$', text.as_bytes()) {
                if let Some(figure) = Figure::opening(&text[sign + 1..]) {
                    quoted.add(figure);
                }
            }
        }
        quoted
    }

    fn add(&mut self, figure: Figure) {
        let exponent = match figure.suffix {
            Some(Suffix::Power(power)) => i32::from(power),
            None if figure.grouped => 0,
            _ => return,
        };
        self.largest = Some(figure.scaled(exponent).max(self.largest.unwrap_or(1.0)));
        let Ok(power @ 0..POWERS) = usize::try_from(exponent - i32::from(figure.decimals)) else { return };
        let known = self.powers.entry(figure.digits).or_default();
        let count = &mut self.counts[(digit_count(figure.digits) as usize).min(MAX_DIGITS)][power];
        *count = count.saturating_add(u16::from(*known >> power & 1 == 0));
        *known |= 1 << power;
    }

    pub fn support(&self, figures: impl Iterator<Item = Figure>) -> Support {
        let mut support = Support::default();
        // Round figures match by chance.
        for figure in figures.filter(|figure| figure.digits >= 10 && !figure.digits.is_multiple_of(100)) {
            let (length, mut best) = (digit_count(figure.digits), [0f32; 4]);
            for kept in ROUNDED_DIGITS.filter(|kept| *kept < length).chain([length]) {
                let dropped = 10u64.pow(length - kept);
                let Some(&powers) = self.powers.get(&((figure.digits + dropped / 2) / dropped)) else { continue };
                for (thousands, best) in (0..).zip(&mut best) {
                    match usize::try_from((length - kept + 3 * thousands) as i32 - i32::from(figure.decimals)) {
                        Ok(0) if powers & 1 == 1 => support.written_out += self.surprise(kept, 0),
                        Ok(power @ 1..POWERS) if powers >> power & 1 == 1 => {
                            *best = best.max(self.surprise(kept, power))
                        }
                        _ => {}
                    }
                }
            }
            support.worded.iter_mut().zip(best).for_each(|(sum, best)| *sum += best - QUOTED_SHARE);
        }
        support
    }

    /// The log odds that a match is no accident. Where the prose has many amounts like "$1.2 million", one is cheap.
    fn surprise(&self, digits: u32, power: usize) -> f32 {
        let digits = (digits as usize).min(MAX_DIGITS);
        let chance = f32::from(self.counts[digits][power]) / (0.9 * 10f32.powi(digits as i32));
        (QUOTED_SHARE / chance).ln_1p()
    }
}

fn digit_count(digits: u64) -> u32 {
    digits.checked_ilog10().map_or(1, |log| log + 1)
}

/// Roughly how many shares a report's company has: the largest count on its cover.
pub fn shares_on_cover(content: &Content) -> Option<f64> {
    let cover = &content.text[..content.text.floor_char_boundary(COVER_LENGTH)];
    let count_around = |comma: usize| {
        let before = cover[..comma].trim_end_matches(|c: char| c.is_ascii_digit());
        let is_first = before.len() < comma && !before.trim_end().ends_with('$') && !before.ends_with(',');
        let figure = is_first.then(|| Figure::opening(&cover[before.len()..]))??;
        (figure.digits >= MIN_COVER_SHARES && figure.decimals == 0).then_some((figure.digits, comma))
    };
    let (count, at) = memchr::memchr_iter(b',', cover.as_bytes()).filter_map(count_around).max()?;
    let from = cover.floor_char_boundary(at.saturating_sub(COUNT_REACH));
    let around = &cover[from..cover.floor_char_boundary(at + COUNT_REACH)];
    phrases!("outstanding").occur_in(around).then_some(count as f64)
}
