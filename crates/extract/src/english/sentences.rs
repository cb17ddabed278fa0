//! Where sentences end, and whether a line runs on into the next.

use super::phrases;

/// A full stop after a shorter word may close an abbreviation, as in "Dec. 31" or "Mr. Smith".
const SHORTEST_LAST_WORD: usize = 4;

/// The sentences of a text, without the space between them.
pub fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let stop = memchr::memchr_iter(b'.', text.as_bytes()).find(|at| is_full_stop(text, *at));
        let (sentence, rest) = stop.map_or((text, ""), |stop| (&text[..=stop], &text[stop + 2..]));
        text = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// As [`sentences`], from the last to the first.
pub fn sentences_backward(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let stop = memchr::memrchr_iter(b'.', text.as_bytes()).find(|at| is_full_stop(text, *at));
        let (rest, sentence) = stop.map_or(("", text), |stop| (&text[..=stop], &text[stop + 2..]));
        text = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// Whether the dot at `at` parts two sentences. Those of "U.S. Treasury" and "Corp. and" don't; "acme.com. We" does.
fn is_full_stop(text: &str, at: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(at);
    matches!(after, [b'.', b' ' | b'\n', b'A'..=b'Z', ..])
        && before
            .last_chunk::<SHORTEST_LAST_WORD>()
            .is_some_and(|word| !word.contains(&b' ') && !word[1..].contains(&b'.'))
}

/// Whether it ends as a sentence or a clause does, perhaps within quotes or brackets.
pub fn ends_sentence(text: &(impl AsRef<[u8]> + ?Sized)) -> bool {
    let mut text = text.as_ref();
    // The three bytes are a curly closing quote.
    while let [rest @ .., b'"' | b')'] | [rest @ .., 0xe2, 0x80, 0x99 | 0x9d] = text {
        text = rest;
    }
    matches!(text, [.., b'.' | b'!' | b'?' | b':' | b';'])
}

/// Whether it stops where no title, label or sentence can: "Results of", "Property, plant &".
pub fn ends_open(text: &(impl AsRef<[u8]> + ?Sized)) -> bool {
    let last = text.as_ref().rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    // The letter of "Class A" is no article.
    matches!(last, [.., b',' | b'&']) || last != b"A" && is_connective(last)
}

/// Whether a typed line breaks within a word: "long-", "and/".
pub fn ends_mid_word(text: &[u8]) -> bool {
    matches!(text, [.., b'/'] | [.., b'a'..=b'z', b'-'])
}

/// Whether it is one of the words that stay in lower case in a title, and that no title ends with.
pub fn is_connective(word: &(impl AsRef<[u8]> + ?Sized)) -> bool {
    let connectives = phrases!(
        "a, about, after, an, and, as, at, before, by, for, from, in, including, into, of, on, or, our, per, the, to, \
         under, upon, versus, vs, with, within"
    );
    connectives.whole(word).is_some() && word.as_ref().iter().all(u8::is_ascii_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_end_no_sentence() {
        let expected =
            ["Acme Corp. and Mr. Lee hold U.S. Treasury notes.", "They are listed at acme.com.", "See below:"];
        let text = expected.join(" ");
        assert!(sentences(&text).eq(expected));
        assert!(sentences_backward(&text).eq(expected.into_iter().rev()));
    }

    #[test]
    fn how_lines_end() {
        assert!(["Why?", "(see “Debt.”)", "as follows:"].iter().all(ends_sentence) && !ends_sentence("(Unaudited)"));
        assert!(["RESULTS OF", "Income before", "Plant &", "Land,"].iter().all(ends_open));
        assert!(!["Class A", "Paragraph (a)", "What it is for.", "Roof"].iter().any(ends_open));
    }
}
