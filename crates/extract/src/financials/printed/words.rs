//! A label as the set of known words in it, and patterns over such sets.

use std::ops::BitOr;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::lexicon::{Word, bits};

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

const UNKNOWN: Words = Words(1 << 127);

static VOCABULARY: LazyLock<FxHashMap<Word, Words>> = LazyLock::new(|| {
    let known = SYNONYMS.iter().zip(0..).flat_map(|(words, bit)| words.split(' ').map(move |word| (word, 1 << bit)));
    let known = known.chain(FILLER.split(' ').map(|word| (word, 0)));
    let mut words: FxHashMap<Word, Words> = known.map(|(word, bit)| (Word::of(word), Words(bit))).collect();
    for word in STEMMED.split(' ') {
        words.insert(Word::of(&word[..STEM_LENGTH]), words[&Word::of(word)]);
    }
    words
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Words(u128);

impl Words {
    pub fn of(label: &str) -> Words {
        static ASIDE: LazyLock<Words> = LazyLock::new(|| Words::named(KEPT_IN_PARENTHESES.split(' ')));
        static STEMS: LazyLock<Words> = LazyLock::new(|| Words::named(STEMMED.split(' ')));
        let (vocabulary, non) = (&*VOCABULARY, Word::of("non"));
        let (mut words, mut depth, mut rest) = (Words::default(), 0u32, label.as_bytes());
        // "Non-controlling" and "non-current" are read as one word.
        let mut follows_non = false;
        while !rest.is_empty() {
            let (prefix, prefix_length) = if follows_non { (non, "non".len()) } else { (Word::default(), 0) };
            let (word, added) = prefix.followed_by(rest);
            let length = prefix_length + added;
            follows_non = word == non;
            if length > 0 && !follows_non {
                let by_stem = || {
                    let stem = rest.get(..STEM_LENGTH - prefix_length).filter(|_| length > STEM_LENGTH + 2)?;
                    vocabulary.get(&prefix.followed_by(stem).0).filter(|found| found.meets(*STEMS))
                };
                let found = vocabulary.get(&word).or_else(by_stem);
                let found = found.copied().unwrap_or(if length > 1 { UNKNOWN } else { Words(0) });
                words.0 |= if depth > 0 { found.0 & ASIDE.0 } else { found.0 };
            }
            let Some((&separator, after)) = rest[added..].split_first() else { break };
            depth = (depth + u32::from(separator == b'(')).saturating_sub(u32::from(separator == b')'));
            rest = after;
        }
        words
    }

    fn named<'a>(names: impl Iterator<Item = &'a str>) -> Words {
        names.map(|name| if name == "*" { UNKNOWN } else { VOCABULARY[&Word::of(name)] }).fold(Words(0), Words::bitor)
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

/// Up to 64 patterns, indexed by word so that few of them need to be tried.
pub struct Patterns {
    patterns: Vec<Pattern>,
    /// For each word, a bit for each pattern that has it in its first needed term, and for each that bans it.
    by_word: [(u64, u64); 128],
}

impl Patterns {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let (patterns, mut by_word): (Vec<_>, _) = (texts.map(Pattern::new).collect(), [(0, 0); 128]);
        assert!(patterns.len() <= 64);
        for (at, pattern) in patterns.iter().enumerate() {
            bits(pattern.needed[0].0).for_each(|word| by_word[word].0 |= 1 << at);
            bits(pattern.banned.0).for_each(|word| by_word[word].1 |= 1 << at);
        }
        Self { patterns, by_word }
    }

    /// The index of the first that fits.
    pub fn find(&self, words: Words) -> Option<usize> {
        let marks = bits(words.0).map(|word| self.by_word[word]);
        let (called, banned) = marks.fold((0, 0), |all, word| (all.0 | word.0, all.1 | word.1));
        bits((called & !banned).into()).find(|&at| self.patterns[at].fits(words))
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
