//! The few lines of a passage that show why it matched.

use itertools::Itertools;

use super::terms::Terms;
use crate::reader::markdown::escape;

/// How much is shown before the first match, and after its start.
const BEFORE_BYTES: usize = 100;
const AFTER_BYTES: usize = 220;
/// Only so many matches are tried as the snippet's first, which keeps the work linear in a huge paragraph.
const TRIED_MATCHES: usize = 200;

/// The stretch of a plain text that holds most of the terms, on one line.
pub fn cut(text: &str, terms: &Terms) -> String {
    let places = terms.places(text);
    let variety = |first: &usize| {
        let near = places[*first..].iter().take_while(|(place, _)| place.start < places[*first].0.start + AFTER_BYTES);
        near.map(|(_, term)| term).unique().count()
    };
    let first = (0..places.len().min(TRIED_MATCHES)).rev().max_by_key(variety).map_or(0..0, |at| places[at].0.clone());
    let from = text.floor_char_boundary(first.start.saturating_sub(BEFORE_BYTES));
    let to = text.floor_char_boundary(first.end.max(first.start + AFTER_BYTES));
    let (before, after) = (&text[from..first.start], &text[first.end..to]);
    let before = match before.rsplit_once('\n') {
        Some((_, line)) => line.into(),
        None if from == 0 => before.into(),
        None => format!("…{}", before.split_once(' ').map_or("", |(_, words)| words)),
    };
    let after = match after.rsplit_once(char::is_whitespace) {
        _ if to == text.len() => after.into(),
        cut => format!("{}…", cut.map_or("", |(words, _)| words.trim_end())),
    };
    [&before, &text[first], &after].concat().split_whitespace().join(" ")
}

/// A snippet as Markdown, with its matches in bold.
pub fn mark(snippet: &str, terms: &Terms) -> String {
    // Escaped whole, since what is markup depends on the characters that follow it.
    let escaped = escape(snippet);
    let (mut out, mut done) = (String::new(), 0);
    for (place, _) in terms.places(&escaped) {
        if place.start >= done {
            out.extend([&escaped[done..place.start], "**", &escaped[place.clone()], "**"]);
            done = place.end;
        }
    }
    out + &escaped[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_whole_words_where_the_terms_meet() {
        let filler = "the tide turns ".repeat(40);
        let terms = Terms::parse("buoy anchor").unwrap();
        let snippet = cut(&format!("A buoy. {filler}<b>Each buoy has an anchor. {filler}"), &terms);
        let is_whole = |word: Option<&str>| word.is_some_and(|word| filler.split(' ').contains(&word));
        let mut words = snippet.strip_prefix('…').and_then(|rest| rest.strip_suffix('…')).unwrap().split(' ');
        assert!(is_whole(words.next()) && is_whole(words.next_back()), "{snippet}");
        assert!(mark(&snippet, &terms).contains(r"\<b>Each **buoy** has an **anchor**."));
    }
}
