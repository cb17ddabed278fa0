//! Exact decimal numbers, kept as text.

use crate::rows::CompactString;
use crate::scan::split_digits;

/// A larger power of ten is a mistake, and would be written out in full.
const LARGEST_EXPONENT: u32 = 100;

pub struct Number {
    /// No exponent, no plus sign and no needless zeros.
    pub text: CompactString,
    pub value: Option<f64>,
}

/// `text`, an XML Schema decimal or double, times ten to the `scale`.
pub fn parse(text: &str, scale: i32, negate: bool) -> Option<Number> {
    let text = text.trim_ascii();
    let (minus, unsigned) =
        text.strip_prefix('-').map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest));
    let mut exact = CompactString::const_new(if minus == negate { "" } else { "-" });
    let (whole, rest) = split_digits(unsigned);
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
    let exponent: i32 = match (unsigned, rest.as_bytes()) {
        ("NaN", _) => return Some(Number { text: "NaN".into(), value: None }),
        ("INF", _) => return Some(number(exact + "INF")),
        _ if whole.is_empty() && fraction.is_empty() => return None,
        (_, []) => scale,
        (_, [b'e' | b'E', ..]) => scale.checked_add(rest[1..].parse().ok()?)?,
        _ => return None,
    };
    if exponent.unsigned_abs() > LARGEST_EXPONENT {
        return None;
    }
    let digits = CompactString::from(whole) + fraction;
    let significant = digits.trim_start_matches('0');
    let point = (significant.len() as isize - fraction.len() as isize) + exponent as isize;
    let significant = significant.trim_end_matches('0');
    if significant.is_empty() {
        return Some(Number { text: CompactString::const_new("0"), value: Some(0.0) });
    }
    let zeros = |count: usize| std::iter::repeat_n('0', count);
    if point <= 0 {
        exact.push_str("0.");
        exact.extend(zeros(point.unsigned_abs()));
        exact.push_str(significant);
    } else if let Some(count) = point.unsigned_abs().checked_sub(significant.len()) {
        exact.push_str(significant);
        exact.extend(zeros(count));
    } else {
        let (before, after) = significant.split_at(point.unsigned_abs());
        exact.extend([before, ".", after]);
    }
    Some(number(exact))
}

fn number(text: CompactString) -> Number {
    Number { value: text.parse().ok(), text }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn writes_the_shortest_exact_form() {
        let cases = [
            ("0012.50", 0, false, "12.5"),
            ("12.5", 6, true, "-12500000"),
            ("-.035", -2, false, "-0.00035"),
            ("0.00", 3, true, "0"),
            ("+1.5E3", 0, false, "1500"),
            ("12345678901234567890.1", 1, false, "123456789012345678901"),
            ("-INF", 0, false, "-INF"),
        ];
        for (text, scale, negate, expected) in cases {
            assert_eq!(parse(text, scale, negate).unwrap().text, expected);
        }
    }

    #[test]
    fn refuses_what_is_no_number() {
        for text in ["", ".", "1,000", "1e", "1e999", "--1", "1 2", "e5"] {
            assert!(parse(text, 0, false).is_none(), "{text}");
        }
        assert!(parse("1", i32::MIN, false).is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_scientific_notation(digits in "[0-9]{1,12}(\\.[0-9]{0,8})?", scale in -12..12) {
            prop_assert_eq!(parse(&digits, scale, false).unwrap().value, format!("{digits}e{scale}").parse().ok());
        }
    }
}
