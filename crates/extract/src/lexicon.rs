//! Finds known words and phrases in labels and captions, in any case and without copying the text.

use crate::scan::starts_in_any_case;

/// A word as a number to look it up by. It is exact for twelve letters, and a hash of more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Word(u64);

impl Word {
    /// The word that starts the text.
    pub fn of(text: &str) -> Word {
        Word::default().followed_by(text.as_bytes()).0
    }

    /// This word with the ASCII letters that start `text` added, and how many those are.
    #[inline]
    pub fn followed_by(self, text: &[u8]) -> (Word, usize) {
        let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic());
        letters.fold((self, 0), |(word, length), &byte| (Word(word.0.rotate_left(5) ^ class(byte) as u64), length + 1))
    }
}

/// One of 32 classes. Each letter has its own, which both its cases share.
const fn class(byte: u8) -> usize {
    byte as usize & 31
}

/// Up to 64 phrases, indexed by their first two bytes.
pub struct Phrases<'a> {
    phrases: &'a [&'a str],
    /// For a first and a second byte, by [`class`], a bit for each phrase that it allows.
    allowed: [[u64; 32]; 2],
}

impl<'a> Phrases<'a> {
    pub const fn new(phrases: &'a [&'a str]) -> Self {
        assert!(phrases.len() <= 64);
        let (mut allowed, mut at) = ([[0; 32]; 2], 0);
        while at < phrases.len() {
            let bytes = phrases[at].as_bytes();
            allowed[0][class(bytes[0])] |= 1 << at;
            let mut second = 0;
            while second < 32 {
                allowed[1][second] |= ((bytes.len() < 2 || class(bytes[1]) == second) as u64) << at;
                second += 1;
            }
            at += 1;
        }
        Self { phrases, allowed }
    }

    /// The index of the first phrase that the text starts with.
    #[inline]
    pub fn starting(&self, text: &[u8]) -> Option<usize> {
        let allowed = self.allowed[0][class(*text.first()?)] & self.allowed[1][class(*text.get(1).unwrap_or(&0))];
        bits(allowed.into()).find(|&at| starts_in_any_case(text, self.phrases[at].as_bytes()))
    }

    /// Where the first of them stands in the text. None may start within a word.
    pub fn find(&self, text: &str) -> Option<usize> {
        let text = text.as_bytes();
        let is_within_word = |at: usize| at > 0 && text[at - 1].is_ascii_alphabetic() && text[at].is_ascii_alphabetic();
        (0..text.len()).find(|&at| self.starting(&text[at..]).is_some() && !is_within_word(at))
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.find(text).is_some()
    }
}

/// The places of the bits that are set, lowest first.
#[inline]
pub fn bits(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_its_last_letter_and_has_no_case() {
        assert_eq!(Word::default().followed_by(b"TOTAL assets"), (Word::of("total"), 5));
        assert_eq!(Word::of("non").followed_by(b"current").0, Word::of("noncurrent"));
        assert_ne!(Word::of("total"), Word::of("totals"));
    }

    #[test]
    fn phrases_start_words() {
        let phrases = Phrases::new(&["pro forma", "adjust", "%"]);
        assert_eq!(phrases.find("Unadjusted, and As Adjusted"), Some(19));
        assert_eq!(phrases.find("PRO FORMA"), Some(0));
        assert_eq!(phrases.find("Up 5%"), Some(4));
        assert_eq!(phrases.find("pro form"), None);
        assert_eq!(phrases.starting(b"Adjustments"), Some(1));
    }
}
