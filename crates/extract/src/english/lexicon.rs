//! The one word matcher: finds known phrases in a text, in any letter case and without copying it.
//!
//! A word is a run of ASCII letters, or of digits. An apostrophe within a word counts for nothing, and all else only
//! parts words, so `stockholders equity` matches "STOCKHOLDER'S (Equity)" and `401 k` matches "401(k)".
//!
//! Phrases are listed with commas between them. A final `*` lets the last word go on: `amortiz*`. A leading `^` ties
//! a phrase to the start of the text, and a final `$` to its end.

use std::ops::Range;

use crate::scan::letter_count;

/// What a byte is to the matcher: a letter or digit is its own symbol, from [`FIRST_LETTER`] on.
type Symbol = u8;
const GAP: Symbol = 0;
const FIRST_LETTER: Symbol = 1;
const FIRST_DIGIT: Symbol = FIRST_LETTER + 26;
const SYMBOLS: usize = FIRST_DIGIT as usize + 10;

const SYMBOL_OF: [Symbol; 256] = {
    let (mut symbols, mut byte) = ([GAP; 256], 0u8);
    while byte < 128 {
        symbols[byte as usize] = match byte.to_ascii_lowercase() {
            letter @ b'a'..=b'z' => FIRST_LETTER + (letter - b'a'),
            digit @ b'0'..=b'9' => FIRST_DIGIT + (digit - b'0'),
            _ => GAP,
        };
        byte += 1;
    }
    symbols
};

/// A phrase that stands in a text.
#[derive(Clone, Debug, PartialEq)]
pub struct Match<T> {
    pub meaning: T,
    /// Its bytes, to the end of its last word.
    pub range: Range<usize>,
}

/// Phrases and what each means, as a trie of symbols.
pub struct Lexicon<T> {
    /// The first is the root.
    nodes: Vec<Node>,
    /// The phrases that end at one node. The first list is empty, and serves every node where none does.
    endings: Vec<Vec<Ending<T>>>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The node that each symbol leads to, or zero for none.
    next: [u16; SYMBOLS],
    /// Its place in [`Lexicon::endings`].
    endings: u16,
}

const LEAF: Node = Node { next: [0; SYMBOLS], endings: 0 };

/// Phrases that all mean the same.
pub type Phrases = Lexicon<()>;

struct Ending<T> {
    meaning: T,
    is_stem: bool,
    opens_text: bool,
    closes_text: bool,
}

impl<T: Copy> Lexicon<T> {
    /// Takes each meaning with its list of phrases.
    pub fn new<'a>(entries: impl IntoIterator<Item = (T, &'a str)>) -> Self {
        let mut lexicon = Self { nodes: vec![LEAF], endings: vec![Vec::new()] };
        for (meaning, list) in entries {
            list.split(',').map(str::trim).filter(|phrase| !phrase.is_empty()).for_each(|p| lexicon.add(meaning, p));
        }
        lexicon
    }

    fn add(&mut self, meaning: T, phrase: &str) {
        let (mut node, mut at) = (0, 0);
        while let Some(word) = next_word(phrase.as_bytes(), at) {
            let gap = (at > 0).then_some(GAP);
            for symbol in gap.into_iter().chain(symbols(&phrase.as_bytes()[word.clone()])) {
                node = self.step(node, symbol).unwrap_or_else(|| {
                    self.nodes[node].next[symbol as usize] = self.nodes.len().try_into().expect("a lexicon is small");
                    self.nodes.push(LEAF);
                    self.nodes.len() - 1
                });
            }
            at = word.end;
        }
        assert!(node != 0, "the phrase `{phrase}` has no word");
        let is_stem = phrase.trim_end_matches('$').ends_with('*');
        let (opens_text, closes_text) = (phrase.starts_with('^'), phrase.ends_with('$'));
        if self.nodes[node].endings == 0 {
            self.nodes[node].endings = self.endings.len() as u16;
            self.endings.push(Vec::new());
        }
        self.endings[self.nodes[node].endings as usize].push(Ending { meaning, is_stem, opens_text, closes_text });
    }

    /// Shows `visit` each phrase that starts with the word, shortest first, until it returns something.
    #[inline]
    fn walk<R>(
        &self,
        text: &[u8],
        mut word: Range<usize>,
        is_first: bool,
        visit: &mut impl FnMut(Match<T>) -> Option<R>,
    ) -> Option<R> {
        let (start, mut node) = (word.start, 0);
        loop {
            for at in word.clone() {
                let symbol = SYMBOL_OF[text[at] as usize];
                if symbol == GAP {
                    continue;
                }
                node = self.step(node, symbol)?;
                let endings = self.nodes[node].endings as usize;
                if endings == 0 {
                    continue;
                }
                for ending in &self.endings[endings] {
                    if (ending.is_stem || at + 1 == word.end)
                        && (is_first || !ending.opens_text)
                        && !(ending.closes_text && next_word(text, word.end).is_some())
                        && let Some(result) = visit(Match { meaning: ending.meaning, range: start..word.end })
                    {
                        return Some(result);
                    }
                }
            }
            node = self.step(node, GAP)?;
            word = next_word(text, word.end)?;
        }
    }

    #[inline]
    fn step(&self, node: usize, symbol: Symbol) -> Option<usize> {
        Some(self.nodes[node].next[symbol as usize] as usize).filter(|&next| next != 0)
    }

    /// Shows `visit` each phrase in the text, by its start and then shortest first, until it returns something.
    #[inline]
    pub fn find_map<R>(
        &self,
        text: &(impl AsRef<[u8]> + ?Sized),
        mut visit: impl FnMut(Match<T>) -> Option<R>,
    ) -> Option<R> {
        let text = text.as_ref();
        words(text).enumerate().find_map(|(index, word)| self.walk(text, word, index == 0, &mut visit))
    }

    /// Shows `visit` every phrase in the text, those that overlap too.
    #[inline]
    pub fn each(&self, text: &(impl AsRef<[u8]> + ?Sized), mut visit: impl FnMut(Match<T>)) {
        self.find_map(text, |found| {
            visit(found);
            None::<()>
        });
    }

    pub fn find(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Option<Match<T>> {
        self.find_map(text, Some)
    }

    pub fn occur_in(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> bool {
        self.find(text).is_some()
    }

    /// The longest phrase that the text opens with. The rest of the text is not read.
    pub fn opening(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Option<Match<T>> {
        let (text, mut longest) = (text.as_ref(), None);
        // Most texts are ruled out by their first letter, before the end of the word is looked for.
        self.step(0, symbols(text).next()?)?;
        self.walk(text, next_word(text, 0)?, true, &mut |found| longest.replace(found).and(None::<()>));
        longest
    }

    /// Shows `visit` each phrase that the text opens with, for a caller that has found its first word to be `length` long.
    #[inline]
    pub fn each_opening(&self, text: &[u8], length: usize, mut visit: impl FnMut(Match<T>)) {
        self.walk(text, 0..length, true, &mut |found| {
            visit(found);
            None::<()>
        });
    }

    pub fn open(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> bool {
        self.opening(text).is_some()
    }

    /// The meaning of the phrase that is all of the text.
    pub fn whole(&self, text: &(impl AsRef<[u8]> + ?Sized)) -> Option<T> {
        self.opening(text)
            .filter(|found| next_word(text.as_ref(), found.range.end).is_none())
            .map(|found| found.meaning)
    }
}

/// Where each word of a text stands.
pub fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || next_word(text, at).inspect(|word| at = word.end))
}

#[inline(always)]
fn next_word(text: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].iter().position(|&byte| SYMBOL_OF[byte as usize] != GAP)?;
    if text[start].is_ascii_digit() {
        return Some(start..start + text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count());
    }
    let mut end = start;
    loop {
        end += letter_count(&text[end..]);
        // A capital after a plural's apostrophe starts a word whose space was left out: "Shareholders'Equity".
        let goes_on =
            |next: u8| next.is_ascii_lowercase() || next.is_ascii_uppercase() && !matches!(text[end - 1], b's' | b'S');
        end += match text[end..] {
            [b'\'' | b'`', next, ..] if goes_on(next) => 1,
            [0xe2, 0x80, 0x99, next, ..] if goes_on(next) => "’".len(),
            _ => return Some(start..end),
        };
    }
}

fn symbols(word: &[u8]) -> impl Iterator<Item = Symbol> {
    word.iter().map(|&byte| SYMBOL_OF[byte as usize]).filter(|&symbol| symbol != GAP)
}

/// [`Phrases`] that are built once, on first use: `phrases!("pro forma, adjust*").occur_in(label)`.
macro_rules! phrases {
    ($list:expr) => {{
        static PHRASES: std::sync::LazyLock<$crate::english::Phrases> =
            std::sync::LazyLock::new(|| $crate::english::Phrases::new([((), $list)]));
        &*PHRASES
    }};
}

/// Declares a set of flags, each with the phrases that raise it. `of(text)` gives those that a text raises.
/// A class too many for the integer, or a mistyped name, fails to compile.
macro_rules! word_classes {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident: $integer:ty { $($(#[doc = $doc:literal])* $class:ident = $list:expr;)* }
    ) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $(#[$meta])*
        $visibility struct $name($integer);

        const _: () = {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Bit { $($class),* }

            bitflags::bitflags! {
                impl $name: $integer { $($(#[doc = $doc])* const $class = 1 << Bit::$class as u32;)* }
            }
        };

        #[allow(dead_code, reason = "a set may be read whole, or phrase by phrase")]
        impl $name {
            /// Each class with its phrases.
            pub const PHRASES: &[(Self, &str)] = &[$((Self::$class, $list)),*];

            pub fn lexicon() -> &'static $crate::english::Lexicon<Self> {
                static LEXICON: std::sync::LazyLock<$crate::english::Lexicon<$name>> =
                    std::sync::LazyLock::new(|| $crate::english::Lexicon::new($name::PHRASES.iter().copied()));
                &LEXICON
            }

            pub fn of(text: &str) -> Self {
                let mut classes = Self::empty();
                Self::lexicon().each(text, |found| classes |= found.meaning);
                classes
            }
        }
    };
}

pub(crate) use {phrases, word_classes};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_match_whole_words_in_any_case_and_punctuation() {
        let known = phrases!("stockholders equity, 401 k, note");
        assert_eq!(known.find("Total STOCKHOLDER’S (Equity)").unwrap().range, 6..29);
        assert!(known.occur_in("Stockholders'Equity"));
        assert!(known.occur_in("The 401(k) plan") && known.occur_in("See Note12"));
        assert!(!known.occur_in("Notes") && !known.occur_in("Footnote") && !known.occur_in("1401 k"));
    }

    #[test]
    fn stems_and_anchors() {
        let known = phrases!("adjust*, ^total, net of$");
        assert_eq!(known.find("Unadjusted, and As Adjusted").unwrap().range, 19..27);
        assert!(known.occur_in("  Total assets") && !known.occur_in("Grand total"));
        assert!(known.occur_in("Loans, net of:") && !known.occur_in("Loans, net of allowance"));
    }

    #[test]
    fn the_longest_phrase_opens_a_text() {
        let known = Lexicon::new([(1, "net"), (2, "net income")]);
        assert_eq!(known.opening("Net income per share"), Some(Match { meaning: 2, range: 0..10 }));
        assert_eq!((known.whole("Net income:"), known.whole("Net sales")), (Some(2), None));
        assert!(!known.open("Total net income"));
    }

    #[test]
    fn classes_gather_phrases_that_overlap() {
        word_classes! {
            struct Cues: u8 {
                NET = "net";
                RESULT = "net income, net loss";
                TOTAL = "total";
            }
        }
        assert_eq!(Cues::of("Net loss"), Cues::NET | Cues::RESULT);
    }
}
