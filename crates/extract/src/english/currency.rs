//! Currencies: the signs before a figure, and the words in a caption.

use std::sync::LazyLock;

use super::lexicon::Lexicon;

/// The ISO 4217 code; the signs that stand before a figure; the phrases that name it anywhere; and those that name it
/// only in answer to "which currency?", as "Canadian" does. No sign starts with another.
const CURRENCIES: &[(&[u8; 3], &[&str], &str, &str)] = &[
    (b"$$$", &["$"], "", ""),
    (b"USD", &["US$", "U.S.$", "USD"], "usd", ""),
    (b"EUR", &["€", "EUR"], "euro, euros, eur", "euro*"),
    (b"GBP", &["£", "GBP"], "sterling, gbp", "british"),
    (b"JPY", &["¥", "JPY"], "yen, jpy", "japan*"),
    (b"CNY", &["RMB"], "rmb, renminbi, yuan", ""),
    (b"CAD", &["C$", "Cdn$", "CAD"], "canadian dollars, cdn", "canad*, cdn*"),
    (b"AUD", &["A$", "AUD"], "australian dollars", "austral*"),
    (b"HKD", &["HK$"], "kong dollars", "hong kong, hongkong*"),
    (b"SGD", &["S$"], "singapore dollars", "singapore*"),
    (b"TWD", &["NT$"], "taiwan dollars", "taiwan*"),
    (b"NZD", &[], "zealand dollars", "zealand*"),
    (b"CHF", &["CHF"], "swiss francs, chf", ""),
    (b"INR", &["₹", "Rs."], "rupees", ""),
    (b"BRL", &["R$"], "reais", ""),
    (b"MXN", &["Ps."], "mexican pesos", ""),
    (b"KRW", &["₩"], "korean won", ""),
    (b"ILS", &["NIS"], "nis, shekels", ""),
];

/// For each byte, the first row of [`CURRENCIES`] with a sign that starts with it. Every cell's text is tried for a
/// sign, and this turns most away at once.
static FIRST_ROW: LazyLock<[usize; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let starts = |sign: &&str| usize::from(sign.as_bytes()[0]) == byte;
        CURRENCIES.iter().take_while(|(_, signs, ..)| !signs.iter().any(starts)).count()
    })
});

/// An ISO 4217 code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Currency(pub [u8; 3]);

impl Currency {
    pub const USD: Self = Self(*b"USD");
    /// A bare `$`, which is whatever dollar the table is stated in.
    pub const DOLLAR: Self = Self(*b"$$$");

    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    /// Whether it is written with a `$`.
    pub fn is_dollar(self) -> bool {
        matches!(&self.0, b"USD" | b"CAD" | b"AUD" | b"HKD" | b"SGD" | b"TWD" | b"NZD" | b"MXN")
    }

    /// Whether the unit of a fact has the form of a currency's code, as `EUR` has and `bbl` has not.
    pub fn is_code(unit: &str) -> bool {
        unit.len() == 3 && unit.bytes().all(|byte| byte.is_ascii_uppercase())
    }

    /// The currency whose sign starts the text, and the text after it.
    pub fn strip(text: &str) -> Option<(Self, &str)> {
        let first = text.bytes().next()?;
        CURRENCIES[FIRST_ROW[usize::from(first)]..].iter().find_map(|(code, signs, ..)| {
            let mut signs = signs.iter().filter(|sign| sign.as_bytes()[0] == first);
            Some((Self(**code), signs.find_map(|sign| text.strip_prefix(sign))?))
        })
    }

    /// Each currency with the phrases that name it in a caption, to build a [`Lexicon`] with.
    pub fn names() -> impl Iterator<Item = (Self, &'static str)> {
        CURRENCIES.iter().map(|&(code, _, names, _)| (Self(*code), names))
    }

    /// The first currency in a field that holds nothing else, such as `CANADIAN $`.
    pub fn in_field(text: &str) -> Option<Self> {
        static ANSWERS: LazyLock<Lexicon<Currency>> = LazyLock::new(|| {
            let countries = CURRENCIES.iter().map(|&(code, .., countries)| (Currency(*code), countries));
            Lexicon::new(Currency::names().chain(countries))
        });
        ANSWERS.find(text).map(|found| found.meaning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sign_gives_its_own_currency() {
        for (code, signs, ..) in CURRENCIES {
            signs.iter().for_each(|sign| assert_eq!(Currency::strip(sign), Some((Currency(**code), ""))));
        }
    }
}
