//! The dashes and digits that the registries allow.

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{58a}' | '\u{5be}' | '\u{2010}'..='\u{2015}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}')
}

/// The value of an ASCII, full-width or Devanagari digit.
pub fn digit(c: char) -> Option<u32> {
    ['0', '０', '०'].iter().find_map(|&zero| u32::from(c).checked_sub(zero.into()).filter(|value| *value < 10))
}

/// The number that a few digits spell.
pub fn integer(digits: &str) -> u32 {
    digits.chars().filter_map(digit).fold(0, |number, digit| number * 10 + digit)
}
