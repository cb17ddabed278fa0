//! The words of a text as the fitted models see them.

use std::fmt;

use super::date::{YEARS, integer};
use crate::scan::letter_count;

const MAX_LETTERS: usize = 8;

/// A word in lower case, cut to eight letters, so that "liability" and "Liabilities" are both `liabilit`.
/// Every year is `0000` and every other number `0`. The signs `$`, `%` and `#` are words too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stem(u64);

impl Stem {
    /// The stem that is displayed as `name`.
    pub const fn named(name: &[u8]) -> Self {
        let (mut packed, mut at) = (0, 0);
        while at < name.len() && at < MAX_LETTERS {
            packed |= (name[at] as u64) << (8 * at);
            at += 1;
        }
        Self(packed)
    }

    /// Of the `length` letters that the text opens with.
    fn of_letters(text: &[u8], length: usize) -> Self {
        let packed = text.first_chunk().map_or_else(|| Self::named(text).0, |bytes| u64::from_le_bytes(*bytes));
        let in_lower_case = packed | u64::from_le_bytes([0x20; MAX_LETTERS]);
        Self(in_lower_case & (u64::MAX >> (8 * MAX_LETTERS.saturating_sub(length))))
    }
}

impl fmt::Display for Stem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(String::from_utf8_lossy(&self.0.to_le_bytes()).trim_end_matches('\0'))
    }
}

pub fn stems(text: &str) -> impl Iterator<Item = Stem> {
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        let opens_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'%' | b'#');
        rest = &rest[rest.iter().position(opens_word)?..];
        let (stem, length) = match rest[0] {
            b'$' | b'%' | b'#' => (Stem(rest[0].into()), 1),
            b'0'..=b'9' => match integer(rest) {
                (year, 4) if YEARS.contains(&year) => (Stem::named(b"0000"), 4),
                _ => (
                    Stem::named(b"0"),
                    rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b'.')).count(),
                ),
            },
            _ => {
                let length = letter_count(rest);
                (Stem::of_letters(rest, length), length)
            }
        };
        rest = &rest[length..];
        Some(stem)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_lose_their_case_their_endings_and_their_digits() {
        let found: Vec<String> =
            stems("Long-term LIABILITIES, 4.25% due 2031 (€ or $1,000) Net").map(|stem| stem.to_string()).collect();
        assert_eq!(found.join(" "), "long term liabilit 0 % due 0000 or $ 0 net");
    }
}
