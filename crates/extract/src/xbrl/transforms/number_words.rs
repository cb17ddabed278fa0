//! Numbers and durations that are written in English words.

use compact_str::{ToCompactString, format_compact};

use super::characters::is_dash;
use crate::rows::CompactString;

const ZERO: &[&str] = &["zero", "no", "none", "nil"];
const SMALL: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const POWERS: &str = "thousand million billion trillion quadrillion quintillion";
const UNITS: [(&str, char); 3] = [("year", 'Y'), ("month", 'M'), ("day", 'D')];

fn words(text: &str) -> Vec<CompactString> {
    let words =
        text.split(|c: char| c.is_whitespace() || c == ',' || is_dash(c)).map(CompactString::from_str_to_lowercase);
    words.filter(|word| !word.is_empty() && word != "and").collect()
}

fn value(words: &[CompactString]) -> Option<u128> {
    if matches!(words, [word] if ZERO.contains(&word.as_str())) {
        return Some(0);
    }
    let (mut total, mut group, mut last_power) = (0, 0u128, u128::MAX);
    for word in words {
        let place = |list: &str| list.split(' ').zip(1u32..).find(|(name, _)| name == word).map(|(_, place)| place);
        if let Some(small) = place(SMALL).filter(|small| group % 100 == 0 || (*small < 10 && ends_in_tens(group))) {
            group += u128::from(small);
        } else if let Some(tens) = place(TENS).filter(|_| group % 100 == 0) {
            group += u128::from(tens + 1) * 10;
        } else if word == "hundred" && (1..100).contains(&group) {
            group *= 100;
        } else {
            last_power =
                place(POWERS).map(|place| 1000u128.pow(place)).filter(|power| *power < last_power && group > 0)?;
            total += std::mem::take(&mut group) * last_power;
        }
    }
    Some(total + group).filter(|number| *number > 0)
}

fn ends_in_tens(number: u128) -> bool {
    number % 100 >= 20 && number.is_multiple_of(10)
}

pub fn number(text: &str) -> Option<CompactString> {
    value(&words(text)).map(|number| number.to_compact_string())
}

/// "Twelve years, six months and 4 days" as an ISO 8601 duration.
pub fn duration(text: &str) -> Option<CompactString> {
    let words = words(text);
    let (mut rest, mut written) = (&words[..], CompactString::default());
    for (unit, letter) in UNITS {
        let Some(at) = rest.iter().position(|word| word.strip_suffix('s').unwrap_or(word) == unit) else { continue };
        match &rest[..at] {
            [digits] if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                written += &format_compact!("{digits}{letter}")
            }
            count => {
                written.extend(Some(value(count)?).filter(|count| *count > 0).map(|count| format!("{count}{letter}")))
            }
        }
        rest = &rest[at + 1..];
    }
    let is_whole = rest.is_empty() && !words.is_empty();
    is_whole.then(|| format_compact!("P{}", if written.is_empty() { "0D" } else { &written }))
}
