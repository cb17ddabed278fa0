//! A label as the set of known words in it, and patterns over such sets.

use std::ops::BitOr;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Words that mean the same to a pattern, which names them by the first.
const SYNONYMS: &[&str] = &[
    "net",
    "total totals",
    "consolidated group",
    "revenue revenues turnover",
    "sales",
    "income earnings profit profits earning",
    "loss losses",
    "gross",
    "margin",
    "cost costs",
    "expense expenses expenditure charge",
    "goods products product merchandise services service sold",
    "operating operations operation",
    "continuing",
    "discontinued discontinuing",
    "before pretax pre",
    "after",
    "tax taxes taxation",
    "provision provisions benefit benefits credit recovery",
    "federal state foreign",
    "deferred",
    "interest interests",
    "other",
    "attributable attributed applicable available allocable allocated",
    "noncontrolling minority minorities",
    "controlling parent company corporation inc",
    "including includes",
    "excluding",
    "common ordinary",
    "preferred preference",
    "holders stockholders shareholders shareowners stockholder shareholder owners stockowners unitholders partners members",
    "per eps",
    "share unit ads",
    "shares units number",
    "average weighted outstanding used",
    "basic primary",
    "diluted dilution",
    "class",
    "dividends dividend distributions",
    "comprehensive",
    "extraordinary cumulative",
    "adjusted forma adjustments adjustment reconcile supplemental",
    "cash",
    "equivalents equivalent",
    "restricted",
    "investments marketable securities",
    "banks",
    "assets",
    "liabilities",
    "current",
    "noncurrent long",
    "equity deficit deficiency",
    "capital investment",
    "redeemable temporary mezzanine",
    "commitments contingencies",
    "flow flows provided generated provide inflow inflows outflow outflows",
    "activities activity",
    "investing",
    "financing",
    "increase decrease change changes",
    "beginning start",
    "end ending",
    "balance balances",
    "purchases purchase additions payments acquisition acquisitions expenditures spending",
    "property plant equipment fixed premises properties",
    "proceeds sale disposal disposals accrued unpaid payable",
    "less",
    "period year quarter",
    "financial fiscal",
    "percent percentage",
    "resulting",
];
/// Long words that are often misspelt, and so are known by their first letters.
const STEMMED: &str =
    "liabilities stockholders shareholders attributable activities equivalents noncontrolling comprehensive";
const STEM_LENGTH: usize = 6;
/// Words that tell nothing.
const FILLER: &str = "a and as at by for from in of on or s the to with note notes see unaudited us u fully assuming";
/// In parentheses, only these count: the rest is an aside.
const KEPT_IN_PARENTHESES: &str = "income loss basic diluted equity per share shares provision";
/// "Non-controlling" and "non-current" are read as one word.
const LONGEST_WORD: usize = 16;

const UNKNOWN: Words = Words(1 << 127);

static VOCABULARY: LazyLock<FxHashMap<&[u8], Words>> = LazyLock::new(|| {
    let known = SYNONYMS.iter().zip(0..).flat_map(|(words, bit)| words.split(' ').map(move |word| (word, 1 << bit)));
    let known = known.chain(FILLER.split(' ').map(|word| (word, 0)));
    let mut words: FxHashMap<&[u8], Words> = known.map(|(word, bit)| (word.as_bytes(), Words(bit))).collect();
    for word in STEMMED.split(' ').map(str::as_bytes) {
        words.insert(&word[..STEM_LENGTH], words[word]);
    }
    words
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Words(u128);

impl Words {
    pub fn of(label: &str) -> Words {
        static ASIDE: LazyLock<Words> = LazyLock::new(|| Words::named(KEPT_IN_PARENTHESES.split(' ')));
        static STEMS: LazyLock<Words> = LazyLock::new(|| Words::named(STEMMED.split(' ')));
        let vocabulary = &*VOCABULARY;
        let (mut words, mut word, mut length, mut depth) = (Words::default(), [0; LONGEST_WORD], 0, 0u32);
        for byte in label.bytes().chain([b' ']) {
            if byte.is_ascii_alphabetic() {
                word[length.min(LONGEST_WORD - 1)] = byte.to_ascii_lowercase();
                length += 1;
                continue;
            }
            let text = &word[..length.min(LONGEST_WORD)];
            if !text.is_empty() && text != b"non" {
                let found = vocabulary.get(text).or_else(|| {
                    vocabulary
                        .get(text.get(..STEM_LENGTH).filter(|_| length > STEM_LENGTH + 2)?)
                        .filter(|found| found.meets(*STEMS))
                });
                let found = found.copied().unwrap_or(if length > 1 { UNKNOWN } else { Words(0) });
                words.0 |= if depth > 0 { found.0 & ASIDE.0 } else { found.0 };
                length = 0;
            }
            depth = (depth + u32::from(byte == b'(')).saturating_sub(u32::from(byte == b')'));
        }
        words
    }

    fn named<'a>(names: impl Iterator<Item = &'a str>) -> Words {
        names.map(|name| if name == "*" { UNKNOWN } else { VOCABULARY[name.as_bytes()] }).fold(Words(0), Words::bitor)
    }

    fn meets(self, other: Words) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Words {
    type Output = Words;

    fn bitor(self, other: Words) -> Words {
        Words(self.0 | other.0)
    }
}

/// Terms parted by spaces. `a|b` must occur and `!a|b` must not. With `?a|b`, no other word may occur but these,
/// "net", "total" and "consolidated". `*` stands for any word that is not in the vocabulary.
pub struct Pattern {
    needed: Vec<Words>,
    banned: Words,
}

impl Pattern {
    pub fn new(text: &str) -> Self {
        let (mut needed, mut banned, mut allowed) = (Vec::new(), Words(0), None);
        for term in text.split_whitespace() {
            let words = Words::named(term.trim_start_matches(['!', '?']).split('|'));
            match term.as_bytes()[0] {
                b'!' => banned = banned | words,
                b'?' => allowed = Some(words | Words::named(["net", "total", "consolidated"].into_iter())),
                _ => needed.push(words),
            }
        }
        let others = allowed.map_or(0, |allowed| !needed.iter().copied().fold(allowed, Words::bitor).0);
        Self { needed, banned: banned | Words(others) }
    }

    #[inline]
    pub fn fits(&self, words: Words) -> bool {
        !words.meets(self.banned) && self.needed.iter().all(|&needed| words.meets(needed))
    }
}

/// Whether some [`Words`] fit a [`Pattern`], which is compiled once.
macro_rules! fits {
    ($words:expr, $pattern:literal) => {{
        use $crate::financials::printed::words::Pattern;
        static PATTERN: std::sync::LazyLock<Pattern> = std::sync::LazyLock::new(|| Pattern::new($pattern));
        PATTERN.fits($words)
    }};
}
pub(super) use fits;
