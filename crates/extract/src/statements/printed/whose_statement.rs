//! Tells the filer's own statements from those of a business that it bought or part owns.

use crate::document::Parsed;
use crate::english::{Phrases, phrases};
use crate::submission::{Exhibit, Family, Header};

/// How far into an exhibit the filer's name is looked for: about its first page.
const OPENING_LENGTH: usize = 3000;

/// `title` is the statement's caption.
pub fn is_filers(header: &Header, document: &Parsed, title: &str) -> bool {
    let form = header.form();
    let is_report = document.exhibit().is_none_or(|exhibit| exhibit == Exhibit::ANNUAL_REPORT);
    let is_release = form.is_current() && header.announces_results();
    if form.family == Family::Unknown || form.has_own_statements() && is_report || is_release {
        return true;
    }
    // An 8-K is amended to add the statements of a business that was bought.
    let is_acquisition = header.announces_acquisition() || form.family == Family::Current && form.is_amendment;
    let may_be = form.has_own_statements() || form.is_current() && !is_acquisition;
    let text = &document.content.text;
    let names_company = phrases!("inc, incorporated, corp*, ltd, limited, llc, l p, subsidiar*").occur_in(title);
    let names_owner = if names_company { title } else { &text[..text.floor_char_boundary(OPENING_LENGTH)] };
    may_be && names_filer(header, names_owner)
}

/// By the first word of its name, since the rest is abbreviated in many ways.
fn names_filer(header: &Header, text: &str) -> bool {
    let name = header.company.as_deref().unwrap_or_default().to_ascii_lowercase();
    let word = name.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| word.len() > 1 && *word != "the");
    word.is_none_or(|word| Phrases::new([((), &*format!("{word}*"))]).occur_in(text))
}
