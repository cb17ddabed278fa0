//! Lines that stand out and are still no headings: dates, scale notes, a company's name, salutations, disclaimers.

use crate::english::date::is_month;
use crate::english::lines::{is_capitals, is_company, is_signature, says_continued, title_start};
use crate::english::{phrases, statement_title, words};

/// A period or a company's name is a heading only where it `heads_prose`.
pub fn is_no_heading(text: &str, heads_prose: bool) -> bool {
    let has_word = text.bytes().filter(u8::is_ascii_alphabetic).nth(1).is_some();
    let is_aside = text.starts_with(['(', '[']) && text.ends_with([')', ']']) && !text[1..].contains('(');
    if !has_word || is_aside || is_signature(text) || text.starts_with(['*', '$', '_']) || says_continued(text) {
        return true;
    }
    let title = title_start(text);
    let is_name = is_company(text) && !statement_title::is_formal(title);
    is_name && (!heads_prose || is_capitals(text) && text.ends_with('.'))
        || !heads_prose && is_period(title)
        || is_stock_phrase(title)
}

/// "For the Years Ended December 31, 2003 and 2002".
fn is_period(text: &str) -> bool {
    let period_words = phrases!(
        "as, of, at, for, the, year, years, fiscal, three, six, nine, twelve, quarter, quarters, period, periods, \
         month, months, weeks, ended, ending, and, unaudited"
    );
    let fits = |word: &[u8]| word[0].is_ascii_digit() || period_words.whole(word).is_some() || is_month(word);
    words(text.as_bytes()).all(|word| fits(&text.as_bytes()[word]))
}

fn is_stock_phrase(text: &str) -> bool {
    let notes = phrases!(
        "in millions, in thousands, in billions, dollars in, amounts in, dollar amounts, see accompanying, see note*, \
         the accompanying"
    );
    let salutations =
        phrases!("dear, to the board of, to the shareh*, to the shareown*, to the stockh*, to the securit*");
    // Often in italics, at the head of a chapter.
    let disclaimers = phrases!(
        "you should, the following discussion*, the following risk*, the following table*, the following is, \
         this discussion, this annual report, this quarterly report, this report, certain statements, \
         in addition to the other, unless otherwise, unless the context"
    );
    // A filing agent's software ends the documents of all its clients with a list of "QuickLinks".
    let others = phrases!(
        "in conjunction with, http*, www, ^quicklinks, ^unaudited$, ^none$, ^not applicable$, ^table of contents$, \
         ^page$, ^or$, ^and$"
    );
    [notes, salutations, disclaimers].iter().any(|phrases| phrases.open(text)) || others.occur_in(text)
}
