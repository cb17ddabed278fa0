//! A text's terms: its words, and their pairs. They are looked up once, in the vocabulary of all models together.

use std::cell::RefCell;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::weights::{self, halves, split};
use crate::english::stems::{Stem, stems};

/// A longer text is prose, whose end says little more.
const MAX_WORDS: usize = 48;
/// How many texts a thread remembers. A report has about a thousand distinct labels and headers.
const REMEMBERED: usize = 2048;
/// These pair with the first and the last word.
const START: Stem = Stem::named(b"^");
const END: Stem = Stem::named(b"$end");

/// A term's place in the vocabulary.
pub(super) type Term = u16;
type Terms = SmallVec<[Term; 20]>;

#[derive(Default)]
pub(super) struct Vocabulary {
    words: FxHashMap<Stem, Term>,
    /// By [`pair`].
    pairs: FxHashMap<u32, Term>,
}

pub(super) static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut vocabulary = Vocabulary::default();
    let lines = weights::files().iter().flat_map(|(_, file)| split(file, b'\n'));
    lines.filter_map(|line| halves(halves(line, b'\t')?.0, b':')).for_each(|(_, name)| vocabulary.add(name));
    vocabulary
});

thread_local! {
    /// The terms of recent texts, by each text's hash.
    static RECENT: RefCell<Vec<(u64, Terms)>> = RefCell::new(vec![Default::default(); REMEMBERED]);
}

fn pair(first: Term, second: Term) -> u32 {
    u32::from(first) << Term::BITS | u32::from(second)
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.words.len() + self.pairs.len()
    }

    fn next_term(&self) -> Term {
        self.len().try_into().expect("the models are small")
    }

    fn add(&mut self, name: &str) {
        let mut add_word = |word: &str| {
            let next = self.next_term();
            *self.words.entry(Stem::named(word.as_bytes())).or_insert(next)
        };
        if let Some((first, second)) = halves(name, b' ') {
            let (key, next) = (pair(add_word(first), add_word(second)), self.next_term());
            self.pairs.entry(key).or_insert(next);
        } else {
            add_word(name);
        }
    }

    /// The term that the weights call `name`.
    pub fn named(&self, name: &str) -> Option<Term> {
        let word = |word: &str| self.words.get(&Stem::named(word.as_bytes())).copied();
        match halves(name, b' ') {
            Some((first, second)) => self.pairs.get(&pair(word(first)?, word(second)?)).copied(),
            None => word(name),
        }
    }

    fn look_up(&self, text: &str, terms: &mut Terms) {
        let word = |stem: Stem| self.words.get(&stem).copied();
        let joined = |first: Option<Term>, second: Option<Term>| self.pairs.get(&pair(first?, second?)).copied();
        let mut before = word(START);
        for found in stems(text).take(MAX_WORDS).map(word) {
            if let Some(term) = found {
                terms.push(term);
            }
            if let Some(term) = joined(before, found) {
                terms.push(term);
            }
            before = found;
        }
        if let Some(term) = joined(before, word(END)) {
            terms.push(term);
        }
    }
}

/// Shows `read` the terms of a text that any model knows.
#[inline]
pub(super) fn with_terms<R>(text: &str, read: impl FnOnce(&[Term]) -> R) -> R {
    let hash = xxh3_64(text.as_bytes());
    RECENT.with_borrow_mut(|recent| {
        let (known, terms) = &mut recent[hash as usize % REMEMBERED];
        if *known != hash {
            *known = hash;
            terms.clear();
            VOCABULARY.look_up(text, terms);
        }
        read(terms)
    })
}

/// The names of all of a text's terms, known or not.
pub fn term_names(text: &str) -> Vec<String> {
    let words: Vec<Stem> = [START].into_iter().chain(stems(text).take(MAX_WORDS)).chain([END]).collect();
    let pairs = words.windows(2).map(|pair| format!("{} {}", pair[0], pair[1]));
    words[1..words.len() - 1].iter().map(Stem::to_string).chain(pairs).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_text_has_the_same_terms_in_training_as_in_use(text in "((Net|net|income|LIABILITIES|2023|1,5|%|é)[ ,-]?){0,60}") {
            let mut vocabulary = Vocabulary::default();
            term_names(&text).iter().for_each(|name| vocabulary.add(name));
            let mut named: Terms = term_names(&text).iter().map(|name| vocabulary.named(name).unwrap()).collect();
            let mut found = Terms::new();
            vocabulary.look_up(&text, &mut found);
            named.sort();
            found.sort();
            prop_assert_eq!(found, named);
        }
    }
}
