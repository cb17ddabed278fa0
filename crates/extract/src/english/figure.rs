//! A printed number: `$(1,234.5)`, `12.5%`, `€3.2 million`, or a dash for nothing.

use compact_str::format_compact;

use super::currency::Currency;

/// More digits than this is an identifier, and would not fit a double.
const MAX_DIGITS: u32 = 17;
/// A longer line of dashes is a rule, and not a zero.
const MAX_DASHES: usize = 4;
const YEARS: std::ops::RangeInclusive<u64> = 1900..=2100;

const SUFFIXES: &[(&str, Suffix)] = &[
    ("%", Suffix::Percent),
    ("percent", Suffix::Percent),
    ("basis points", Suffix::BasisPoints),
    ("bps", Suffix::BasisPoints),
    ("bp", Suffix::BasisPoints),
    ("pts", Suffix::Percent),
    ("thousand", Suffix::Power(3)),
    ("million", Suffix::Power(6)),
    ("billion", Suffix::Power(9)),
    ("trillion", Suffix::Power(12)),
    ("¢", Suffix::Cents),
    ("cents", Suffix::Cents),
    ("times", Suffix::Times),
    ("x", Suffix::Times),
];

/// What follows the digits and says what they count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    Percent,
    BasisPoints,
    Cents,
    Times,
    /// "million" is 6.
    Power(i8),
}

impl Suffix {
    /// The scale that letters stand for beside a currency sign: "$B", "$3.2M". Without one, "10.5B" is an exhibit.
    pub fn power_of_letters(letters: &[u8]) -> Option<i8> {
        match letters {
            b"K" | b"k" => Some(3),
            b"M" | b"m" | b"MM" | b"mm" | b"Mn" | b"mn" => Some(6),
            b"B" | b"Bn" | b"bn" | b"BN" => Some(9),
            _ => None,
        }
    }

    pub fn strip(text: &str) -> Option<(Self, &str)> {
        let first = text.bytes().next().filter(|first| !first.is_ascii_digit())?.to_ascii_lowercase();
        SUFFIXES.iter().filter(|(word, _)| word.as_bytes()[0] == first).find_map(|(word, suffix)| {
            let (head, rest) = text.split_at_checked(word.len())?;
            head.eq_ignore_ascii_case(word).then_some((*suffix, rest))
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figure {
    /// The digits without separators: 12345 for `1,234.5`.
    pub digits: u64,
    /// How many of them follow the decimal point.
    pub decimals: u8,
    /// In parentheses, or after a minus.
    pub negative: bool,
    /// Whether it has thousands separators.
    pub grouped: bool,
    /// A dash, which stands for zero.
    pub dash: bool,
    pub currency: Option<Currency>,
    pub suffix: Option<Suffix>,
}

#[inline]
pub fn power_of_ten(exponent: i32) -> f64 {
    const COMMON: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    COMMON.get(exponent as usize).copied().unwrap_or_else(|| 10f64.powi(exponent))
}

impl Figure {
    /// Reads text that is one figure and nothing more, apart from footnote marks after it.
    pub fn parse(text: &str) -> Option<Figure> {
        let mut figure = Figure::default();
        let rest = figure.read_signs(text)?;
        let rest = if starts_number(rest) { figure.read_digits(rest)? } else { figure.read_dash(rest)? };
        figure.read_ending(rest).then_some(figure)
    }

    /// Whether a text opens with a number in parentheses or after a minus, whatever its separators: `(1.234,5)`.
    pub fn opens_negative(text: &str) -> bool {
        let mut figure = Figure::default();
        figure.read_signs(text).is_some_and(starts_number) && figure.negative
    }

    /// Reads the digits that a text opens with, and any word of scale after them: "2.67 billion, up from".
    pub fn opening(text: &str) -> Option<Figure> {
        let (mut figure, text) = (Figure::default(), text.trim_ascii_start());
        let rest = starts_number(text).then(|| figure.read_digits(text))??;
        figure.suffix = Suffix::strip(rest.trim_ascii_start()).map(|(suffix, _)| suffix);
        Some(figure)
    }

    /// The signed number, times ten to the power of `exponent`. The suffix is not applied.
    #[inline]
    pub fn scaled(self, exponent: i32) -> f64 {
        // Dividing by an exact power of ten rounds correctly; multiplying by 0.01 does not.
        let (digits, shift) = (self.digits as f64, exponent - i32::from(self.decimals));
        let size = if shift < 0 { digits / power_of_ten(-shift) } else { digits * power_of_ten(shift) };
        if self.negative && self.digits != 0 { -size } else { size }
    }

    /// The signed number as printed.
    pub fn value(self) -> f64 {
        self.scaled(0)
    }

    /// Whether it is digits alone, as a year or a page number is.
    pub fn is_bare(self) -> bool {
        self == Figure { digits: self.digits, ..Figure::default() }
    }

    pub fn is_year(self) -> bool {
        YEARS.contains(&self.digits) && self.is_bare()
    }

    fn read_signs<'a>(&mut self, mut text: &'a str) -> Option<&'a str> {
        loop {
            text = text.trim_ascii_start();
            if starts_number(text) {
                return Some(text);
            } else if let Some(rest) = text.strip_prefix('(').filter(|_| !self.negative) {
                (self.negative, text) = (true, rest);
            } else if let Some(rest) = text.strip_prefix('+') {
                text = rest;
            } else if let Some(rest) = text.strip_prefix(is_dash) {
                let signed = rest.trim_ascii_start();
                if rest.starts_with("0-") || !(starts_number(signed) || signed.starts_with('$')) {
                    return Some(text);
                }
                (self.negative, text) = (true, rest);
            } else {
                let (currency, rest) = Currency::strip(text)?;
                (self.currency, text) = (self.currency.or(Some(currency)), rest);
            }
        }
    }

    fn read_dash<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let rest = text.strip_prefix("-0-").unwrap_or_else(|| text.trim_start_matches(is_dash));
        self.dash = text[..text.len() - rest.len()].chars().count() <= MAX_DASHES;
        self.dash.then_some(rest)
    }

    fn read_digits<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let bytes = text.as_bytes();
        let digits_at = |at: usize| bytes[at..].iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
        let (mut at, mut count, mut fraction) = (0, 0, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'0'..=b'9' if count == MAX_DIGITS => return None,
                b'0'..=b'9' => {
                    self.digits = self.digits * 10 + u64::from(byte - b'0');
                    self.decimals += u8::from(fraction);
                    count += 1;
                }
                b',' if !fraction && digits_at(at + 1) == 3 => self.grouped = true,
                b'.' if !fraction && digits_at(at + 1) > 0 => fraction = true,
                _ => break,
            }
            at += 1;
        }
        Some(&text[at..])
    }

    fn read_ending(&mut self, mut text: &str) -> bool {
        loop {
            text = text.trim_ascii_start();
            if text.is_empty() {
                return true;
            } else if let Some(rest) = text.strip_prefix(')').filter(|_| self.negative) {
                text = rest;
            } else if let Some((suffix, rest)) = Suffix::strip(text).filter(|_| self.suffix.is_none()) {
                (self.suffix, text) = (Some(suffix), rest);
            } else if self.currency.is_some()
                && self.suffix.is_none()
                && let Some(power) = Suffix::power_of_letters(text.trim_end_matches(')').as_bytes())
            {
                self.suffix = Some(Suffix::Power(power));
                return true;
            } else if let Some(rest) = strip_mark(text) {
                text = rest;
            } else {
                // The sign of the next column, typed into this one.
                return text == "$";
            }
        }
    }
}

fn starts_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{2500}')
}

/// The text after the footnote mark that starts it: `*`, `(a)`, `[2]` or `<F1>`.
pub fn strip_mark(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix(['*', '†', '‡', '#', '^']) {
        return Some(rest);
    }
    let inner = text.strip_prefix(['(', '[', '<'])?;
    let length = inner.bytes().take(5).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b',').count();
    let short =
        (1..=2).contains(&length) || matches!(inner.as_bytes(), [b'F', b'0'..=b'9', ..] | [_, b',', _, b')', ..]);
    let rest = inner[length..].strip_prefix([')', ']', '>']).filter(|_| short)?;
    Some(rest.strip_prefix(',').unwrap_or(rest))
}

/// How many digits to print after the point.
#[derive(Clone, Copy)]
pub enum Decimals {
    Exactly(usize),
    /// As many as the value has, padded with zeros to this many.
    AtLeast(usize),
}

/// Appends a number as statements print it: `1,234.50`, or `(5)` when negative.
pub fn push_figure(text: &mut String, value: f64, decimals: Decimals) {
    let (digits, places) = match decimals {
        Decimals::Exactly(places) => (format_compact!("{:.places$}", value.abs()), places),
        Decimals::AtLeast(places) => (format_compact!("{}", value.abs()), places),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    text.extend((value < 0.0).then_some('('));
    for (at, digit) in whole.char_indices() {
        text.extend((at > 0 && (whole.len() - at) % 3 == 0).then_some(','));
        text.push(digit);
    }
    if fraction.len().max(places) > 0 {
        text.extend([".", fraction]);
        text.extend((fraction.len()..places).map(|_| '0'));
    }
    text.extend((value < 0.0).then_some(')'));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_signs_separators_and_marks() {
        let cases = [
            ("1,234", 1234.0),
            ("$ (1,234.50)", -1234.5),
            ("($.07)", -0.07),
            ("(12", -12.0),
            ("\u{2212}3", -3.0),
            ("-$3", -3.0),
            ("(4.5)%", -4.5),
            ("1,234(a)", 1234.0),
            ("(56) (1)(2)", -56.0),
            ("78<F1>", 78.0),
            ("$ —", 0.0),
            ("-0-", 0.0),
        ];
        for (text, value) in cases {
            assert_eq!(Figure::parse(text).map(Figure::value), Some(value), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_not_one_figure() {
        for text in ["", "$", "1.", "1)", "10-K", "1,23", "12/31/97", "2 - 5", "3 years", "(a)", "------", "1.2.3"] {
            assert_eq!(Figure::parse(text), None, "{text}");
        }
    }

    #[test]
    fn keeps_currency_and_suffix() {
        let figure = Figure::parse("€3.2 million").unwrap();
        assert_eq!((figure.currency, figure.suffix), (Some(Currency(*b"EUR")), Some(Suffix::Power(6))));
        assert!(Figure::parse("1997").unwrap().is_year());
        assert!(!Figure::parse("1,997").unwrap().is_year());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn agrees_with_the_standard_parser(whole in 0u64..1_000_000_000, cents in 0u8..100) {
            let text = format!("{whole}.{cents:02}");
            prop_assert_eq!(Figure::parse(&format!("$({text})")).unwrap().value(), -text.parse::<f64>().unwrap());
            let (value, mut printed) = (-text.parse::<f64>().unwrap(), String::new());
            push_figure(&mut printed, value, Decimals::AtLeast(2));
            let figure = Figure::parse(&printed).unwrap();
            prop_assert_eq!((figure.value(), figure.decimals, figure.grouped), (value, 2, whole >= 1000));
        }
    }
}
