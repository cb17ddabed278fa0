//! The words and phrases of a query: where they stand in a text, and how well that text answers them.

use std::ops::Range;

use anyhow::{Result, ensure};
use itertools::Itertools;
use regex::{Regex, RegexBuilder};

/// Longer than any sentence worth looking for, and short enough to compile at once.
const LONGEST_QUERY: usize = 1_000;
/// BM25's usual constants: how soon repeats of a term stop counting, and how much a long text is marked down.
const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.75;
/// About two paragraphs. It is fixed, so that a passage's score doesn't depend on what else is searched.
const USUAL_BYTES: f32 = 1_200.0;
/// A shorter word that ends in "s" is seldom a plural: "gas", "its".
const SHORTEST_PLURAL: usize = 4;
const DASHES: [char; 5] = ['-', '‐', '‑', '–', '—'];
/// Between the words of a phrase: spaces, dashes or a line break, but not the blank line that ends a paragraph.
const GAP: &str = r"(?-i:(?:[^\S\n]|[-‐‑–—])+|\n)";

/// What a passage must hold.
pub struct Terms {
    /// The longest first, since it is likely the rarest.
    each: Vec<Term>,
    /// All of them side by side, where there are several.
    together: Option<Term>,
}

struct Term(Regex);

impl Terms {
    pub fn parse(query: &str) -> Result<Self> {
        ensure!(query.len() <= LONGEST_QUERY, "a query may have at most {LONGEST_QUERY} bytes");
        let pieces = query.split(['"', '“', '”']).collect_vec();
        ensure!(pieces.len() % 2 == 1, "a quoted phrase is not closed: {query}");
        let mut patterns = Vec::new();
        for (at, piece) in pieces.into_iter().enumerate() {
            let is_quoted = at % 2 == 1;
            let terms = if is_quoted { vec![piece] } else { piece.split_whitespace().collect() };
            let terms = terms.into_iter().filter(|term| term.contains(char::is_alphanumeric));
            patterns.extend(terms.map(|term| (term.len(), if is_quoted { phrase(term) } else { word(term) })));
        }
        ensure!(!patterns.is_empty(), "the query has no word to look for");
        let together = (patterns.len() > 1).then(|| Term::new(&patterns.iter().map(|(_, it)| it).join(GAP)));
        let longest_first = patterns.iter().unique().sorted_by_key(|(length, _)| std::cmp::Reverse(*length));
        let each = longest_first.map(|(_, pattern)| Term::new(pattern)).collect::<Result<_>>()?;
        Ok(Self { each, together: together.transpose()? })
    }

    /// None unless the text holds every term.
    pub fn score(&self, text: &str) -> Option<f32> {
        let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * text.len() as f32 / USUAL_BYTES);
        let weight = |term: &Term| {
            let count = term.places(text).count() as f32;
            (count > 0.0).then(|| count * (SATURATION + 1.0) / (count + damping))
        };
        let apart: f32 = self.each.iter().map(weight).sum::<Option<_>>()?;
        Some(apart + self.together.as_ref().and_then(weight).unwrap_or(0.0) * self.each.len() as f32)
    }

    /// Each match in order, with the number of its term.
    pub fn places(&self, text: &str) -> Vec<(Range<usize>, usize)> {
        let all = self.each.iter().enumerate().flat_map(|(at, term)| term.places(text).map(move |place| (place, at)));
        all.sorted_by_key(|(place, _)| place.start).collect()
    }
}

impl Term {
    fn new(pattern: &str) -> Result<Self> {
        Ok(Self(RegexBuilder::new(pattern).case_insensitive(true).build()?))
    }

    /// The ends of words are checked here, since `\b` would put the search on its slow path in all but ASCII text.
    fn places(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let is_in_word =
            |at: usize| text[..at].ends_with(char::is_alphanumeric) && text[at..].starts_with(char::is_alphanumeric);
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let found = self.0.find_at(text, from)?.range();
                if !is_in_word(found.start) && !is_in_word(found.end) {
                    from = found.end;
                    return Some(found);
                }
                // No other match can start inside this word.
                from = (found.start + 1..=text.len()).find(|at| text.is_char_boundary(*at) && !is_in_word(*at))?;
            }
        })
    }
}

/// An unquoted word also matches its regular plural or singular, and with a closing `*` any ending.
fn word(word: &str) -> String {
    let word = word.trim_matches([',', ';', ':', '?', '!', '.', '(', ')']).to_lowercase();
    if let Some(stem) = word.strip_suffix('*') {
        return phrase(stem) + r"(?-i:[\p{L}\p{N}]*)";
    }
    if word.len() < SHORTEST_PLURAL - 1 || !word.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return phrase(&word);
    }
    let hisses = |stem: &&str| ["ss", "x", "ch", "sh"].iter().any(|end| stem.ends_with(end));
    let after_consonant = |stem: &&str| stem.len() > 1 && !stem.ends_with(['a', 'e', 'o', 'u']);
    let (stem, endings) =
        if let Some(stem) = word.strip_suffix("ies").or(word.strip_suffix('y')).filter(after_consonant) {
            (stem, "(?:ies?|y)")
        } else if let Some(stem) = word.strip_suffix("es").or(Some(&word)).filter(hisses) {
            (stem, "(?:es)?")
        } else {
            (word.strip_suffix('s').filter(|_| word.len() >= SHORTEST_PLURAL).unwrap_or(&word), "s?")
        };
    phrase(stem) + endings
}

/// The stored text is Markdown, so a backslash may stand before any punctuation.
fn phrase(words: &str) -> String {
    let letter = |c: char| match c {
        '\'' | '‘' | '’' => "['‘’]".into(),
        _ if c.is_ascii_punctuation() => format!(r"\\?{}", regex::escape(&c.to_string())),
        _ => c.to_string(),
    };
    let words = words.split(|c: char| c.is_whitespace() || DASHES.contains(&c)).filter(|word| !word.is_empty());
    words.map(|word| word.chars().map(letter).collect::<String>()).join(GAP)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn score(query: &str, text: &str) -> Option<f32> {
        Terms::parse(query).unwrap().score(text)
    }

    #[test]
    fn words_match_whole_in_any_case_and_number() {
        for (query, text, matches) in [
            ("tariff", "New TARIFFS.", true),
            ("taxes subsidiary", "Our subsidiaries pay tax.", true),
            ("\"tariff\"", "New tariffs.", false),
            ("apple", "A pineapple.", false),
            ("caf", "A café.", false),
            ("cyber*", "Cybersecurity risks", true),
            ("NESTLÉ", "Nestlé’s plant", true),
            ("\"Moody's rating\"", "Moody’s rating", true),
            ("\"supply chain\"", "our supply-chain", true),
            ("\"supply chain\"", "short supply\n\nChain stores", false),
            ("a_b R&D", r"a\_b and R&D", true),
            ("1.5", "105", false),
            ("buoy anchor", "A buoy.", false),
        ] {
            assert_eq!(score(query, text).is_some(), matches, "{query} in {text}");
        }
    }

    #[test]
    fn repeats_brevity_and_neighbours_rank_higher() {
        assert!(score("buoy", "buoy buoy") > score("buoy", "buoy pier"));
        assert!(score("buoy", "buoy") > score("buoy", "buoy and pier"));
        assert!(score("red buoy", "a red buoy") > score("red buoy", "buoy a red"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]
        #[test]
        fn a_phrase_matches_just_where_its_words_follow_each_other(
            phrase in "[aé]{1,2}( [aé]{1,2}){0,2}",
            text in "[aé]{1,2}( [aé]{1,2}){0,12}",
        ) {
            let found = score(&format!("\"{phrase}\""), &text).is_some();
            prop_assert_eq!(found, format!(" {text} ").contains(&format!(" {phrase} ")));
        }

        #[test]
        fn any_query_is_refused_or_finds_only_text(query in r#"[a-c*.()\\\["é -]{0,8}"#, text in r"[a-cé*.\\ -]{0,20}") {
            let places = Terms::parse(&query).map(|terms| terms.places(&text)).unwrap_or_default();
            prop_assert!(places.into_iter().all(|(place, _)| text[place].contains(char::is_alphanumeric)));
        }
    }
}
