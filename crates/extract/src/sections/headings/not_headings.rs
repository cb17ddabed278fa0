//! Lines that stand out and are still no headings: dates, scale notes, a company's name, salutations, disclaimers,
//! addresses, signatures and legends.

use crate::english::date::is_month;
use crate::english::lines::{is_capitals, is_company, is_signature, says_continued, title_start};
use crate::english::{label, phrases, statement_title, words};
use crate::scan::split_digits;

/// "Salt Lake City, Utah".
const MOST_PLACE_WORDS: usize = 4;
/// One printed line.
const LONGEST_ADDRESS: usize = 90;

/// A period or a company's name is a heading only where it `heads_prose`.
pub fn is_no_heading(text: &str, heads_prose: bool) -> bool {
    let has_word = text.bytes().filter(u8::is_ascii_alphabetic).nth(1).is_some();
    // "(a) Loans (Unaudited)" is no aside.
    let has_mark = text.bytes().take(5).any(|byte| byte == b')') && text.rfind('(') > Some(0);
    let is_aside = text.starts_with(['(', '[']) && text.ends_with([')', ']']) && !has_mark;
    if !has_word
        || is_aside
        || is_signature(text)
        || text.starts_with(['*', '$', '_', '†', '☐', '☒', '<'])
        || says_continued(text)
    {
        return true;
    }
    let title = title_start(text);
    let is_name = is_company(text) && !statement_title::is_formal(title);
    is_name && (!heads_prose || is_capitals(text) && text.ends_with('.'))
        || !heads_prose && is_period(title)
        || is_stock_phrase(title)
        || is_legend(title)
        || ["@", "/s/", ".htm"].iter().any(|sign| title.contains(sign))
        || !heads_prose && phrases!("index$, form 10 k$, form 10 q$, annual report on form 10 k$").open(title)
        || is_address(title) && (!heads_prose || !title.starts_with(|c: char| c.is_ascii_digit()))
}

/// "NM: Not Meaningful", "N/A", "bps = basis points".
fn is_legend(text: &str) -> bool {
    phrases!("not meaningful, ^n a$, ^n m$, ^na not, ^n a not, ^nm not, ^n m not").occur_in(text)
        || text.contains(" = ")
}

/// Whether it is a line of an address: a street, a town with its ZIP code, a telephone number.
pub fn is_address(text: &str) -> bool {
    if text.len() > LONGEST_ADDRESS || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let streets = phrases!(
        "street, st, avenue, ave, boulevard, blvd, road, drive, way, plaza, parkway, lane, place, broadway, floor, \
         highway, square, circle, suite"
    );
    let (house, street) = split_digits(text);
    let is_street = !house.is_empty() && street.starts_with(' ') && streets.occur_in(street);
    let is_zip_code =
        |word: &str| matches!(split_digits(word), (zip, rest) if zip.len() == 5 && matches!(rest.len(), 0 | 1 | 5));
    let is_town = text.rsplit_once([' ', '\n']).is_some_and(|(town, zip)| {
        town.contains(',') && is_zip_code(zip) && !phrases!("no, order, section").occur_in(town)
    });
    let is_telephone = matches!(text.as_bytes(), [b'(', b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b')', ..]);
    is_street
        || is_town
        || is_telephone
        || phrases!("suite, p o box, po box, telephone, tel, fax, facsimile, phone").open(text)
}

/// Whether it could be a line of a signature: a name with an initial, or an officer's title.
pub fn is_signer(text: &str) -> bool {
    if text.len() > LONGEST_ADDRESS {
        return false;
    }
    let is_initial = |word: &str| matches!(word.as_bytes(), [b'A'..=b'Z', b'.']);
    let mut names = text.split(' ');
    let is_name = names.nth(1).is_some_and(is_initial) && (1..=2).contains(&names.count());
    let offices = phrases!("officer$, president$, secretary$, chairman$, treasurer$, counsel$, chairman of the board$");
    let ranks = phrases!(
        "chief, president, vice, senior, executive vice, assistant, secretary, chairman, treasurer, corporate secretary, general counsel, principal"
    );
    is_name
        && !label::is_heading_word(text.split(' ').next().unwrap_or_default())
        && !phrases!("class, series, exhibit, appendix, annex, schedule").open(text)
        || ranks.open(text) && offices.occur_in(text)
}

/// Whether a line and the next are the place and the date below a letter: "Mystic, Connecticut" and "March 1, 2024".
pub fn is_place_and_date(text: &str, next: &str) -> bool {
    let is_date =
        || next.len() <= LONGEST_ADDRESS && next.split(' ').next().is_some_and(|word| is_month(word.as_bytes()));
    text.contains(", ") && text.split(' ').nth(MOST_PLACE_WORDS).is_none() && is_date()
}

/// Whether a signature follows it, or is in it.
pub fn closes_letter(text: &str) -> bool {
    text.len() <= LONGEST_ADDRESS
        && (text.contains("/s/") || phrases!("sincerely, very truly, yours, respectfully, by order of").open(text))
}

/// Whether a heading opens a filing's list of its exhibits.
pub fn opens_exhibit_list(text: &str) -> bool {
    phrases!("exhibits, exhibit index, exhibit list, exhibit and financial").occur_in(title_start(text))
}

/// "For the Years Ended December 31, 2003 and 2002".
fn is_period(text: &str) -> bool {
    let period_words = phrases!(
        "as, of, at, for, the, year, years, fiscal, three, six, nine, twelve, quarter, quarters, period, periods, \
         month, months, weeks, ended, ending, and, unaudited, from, through, to, inception, monday, tuesday, \
         wednesday, thursday, friday, a, p, m"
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
         in addition to the other, unless otherwise, unless the context, the following summary of, \
         this performance graph, neither the securities and exchange, neither the sec"
    );
    // A filing agent's software ends the documents of all its clients with a list of "QuickLinks".
    let others = phrases!(
        "in conjunction with, http*, www, ^quicklinks, ^unaudited$, ^none$, ^not applicable$, ^table of contents$, \
         ^page$, ^or$, ^and$, ^between$, ^by and between$, ^among$, ^copies to$, recommends a vote, \
         recommends that you vote"
    );
    [notes, salutations, disclaimers].iter().any(|phrases| phrases.open(text)) || others.occur_in(text)
}
