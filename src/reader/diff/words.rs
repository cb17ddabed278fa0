//! Compares two paragraphs word by word, and measures how alike two texts are.

use std::hash::{Hash, Hasher};

use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::pairs::Change;

/// A number after one of these only says where something is, so that a new number is no change.
const POINTERS: &[&str] = &["note", "notes", "page", "pages"];
/// Between two changes, this many unchanged words or fewer are easier to read as part of one change.
const SHORT_GAP: usize = 1;

/// Words that stayed, were added or were removed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Piece {
    pub change: Change,
    pub text: String,
}

/// A paragraph or title.
#[derive(Default)]
pub struct Words {
    pub text: String,
    /// One per word, equal where words differ only in case, a closing comma or stop, the shape of quotes and dashes,
    /// or by renumbering.
    pub keys: Vec<u64>,
}

impl Words {
    pub fn new(text: String) -> Self {
        let mut after_pointer = false;
        let keys = text.split_whitespace().map(|word| {
            let is_place = after_pointer && word.trim_start_matches("F-").starts_with(|c: char| c.is_ascii_digit());
            after_pointer = POINTERS.iter().any(|pointer| word.trim_start_matches('(').eq_ignore_ascii_case(pointer));
            if is_place { 0 } else { key(word) }
        });
        Self { keys: keys.collect(), text }
    }

    pub fn whole(&self, change: Change) -> Vec<Piece> {
        vec![Piece { change, text: self.text.clone() }]
    }

    pub fn compare(&self, new: &Words) -> Vec<Piece> {
        let [old_words, new_words] = [self, new].map(|words| words.text.split_whitespace().collect::<Vec<_>>());
        let operations = similar::capture_diff_slices(Algorithm::Myers, &self.keys, &new.keys);
        let mut pieces = Vec::new();
        let mut push = |change, words: &[&str]| {
            pieces.extend((!words.is_empty()).then(|| Piece { change, text: words.join(" ") }));
        };
        let (mut old_at, mut new_at) = (0, 0);
        for (at, operation) in operations.iter().enumerate() {
            let (tag, old, new) = operation.as_tag_tuple();
            if tag == DiffTag::Equal && (new.len() > SHORT_GAP || at == 0 || at + 1 == operations.len()) {
                push(Change::Removed, &old_words[old_at..old.start]);
                push(Change::Added, &new_words[new_at..new.start]);
                (old_at, new_at) = (old.end, new.end);
                push(Change::Same, &new_words[new]);
            }
        }
        push(Change::Removed, &old_words[old_at..]);
        push(Change::Added, &new_words[new_at..]);
        pieces
    }
}

fn key(word: &str) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    for c in word.trim_end_matches([',', ';', '.']).chars() {
        match c {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '–' | '—' | '‑' => '-',
            c => c.to_ascii_lowercase(),
        }
        .hash(&mut hasher);
    }
    hasher.finish()
}

/// The pairs of neighbouring words in some text, sorted. Unrelated prose shares many words but few pairs.
pub struct WordPairs(Vec<u64>);

impl WordPairs {
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a Words>) -> Self {
        let pairs = texts.into_iter().flat_map(|words| words.keys.windows(2));
        let mut pairs: Vec<u64> = pairs.map(|pair| pair[0].rotate_left(21) ^ pair[1]).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    /// From 0 to 1: the share of their pairs that both have.
    pub fn likeness(&self, other: &Self) -> f32 {
        let (mut a, mut b, mut shared) = (0, 0, 0);
        while let (Some(x), Some(y)) = (self.0.get(a), other.0.get(b)) {
            shared += usize::from(x == y);
            a += usize::from(x <= y);
            b += usize::from(y <= x);
        }
        2.0 * shared as f32 / (self.0.len() + other.0.len()).max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn renumbering_and_typography_are_no_change() {
        let keys = |text: &str| Words::new(text.into()).keys;
        assert_eq!(keys("See the Company's Note 12 on page F-7."), keys("See the company’s Note 13, on page F-9."));
        assert_ne!(keys("We have 12 plants."), keys("We have 13 plants."));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn pieces_rebuild_both_texts(old in "[a-d]( [a-d]){0,12}", new in "[a-d]( [a-d]){0,12}") {
            let pieces = Words::new(old.clone()).compare(&Words::new(new.clone()));
            let without = |change| {
                let kept: Vec<&str> = pieces.iter().filter(|piece| piece.change != change).map(|piece| &*piece.text).collect();
                kept.join(" ")
            };
            prop_assert_eq!((without(Change::Added), without(Change::Removed)), (old, new));
        }
    }
}
