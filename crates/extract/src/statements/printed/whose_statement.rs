//! Tells the filer's own statements from those of a business that it bought or part owns.

use crate::document::Parsed;
use crate::english::{Phrases, phrases};
use crate::submission::Header;

/// The beginnings of forms whose statements are the filer's own. A proxy's may be a target's, and an 11-K's a plan's.
const REPORTS: &[&str] = &["10-K", "10K", "10-Q", "10Q", "20-F", "40-F", "ARS", "10-12", "S-1", "F-1", "SB-2"];
/// Forms that carry earnings releases.
const RELEASES: &[&str] = &["8-K", "6-K"];
/// The 8-K Items for results and for an acquisition, by number and by title.
const RESULTS_ITEMS: &[&str] = &["2.02", "12", "Results of Operations"];
const ACQUISITION_ITEMS: &[&str] = &["2.01", "2", "Acquisition or Disposition", "Completion of Acquisition"];
/// How far into an exhibit the filer's name is looked for.
const OPENING_LENGTH: usize = 3000;

/// `title` is the statement's caption.
pub fn is_filers(header: &Header, document: &Parsed, title: &str) -> bool {
    let Some(form) = header.key.form.as_deref() else { return true };
    let is_form = |forms: &[&str]| forms.iter().any(|known| form.starts_with(known));
    let is_exhibit = document.r#type.starts_with("EX-");
    if is_form(REPORTS) && (!is_exhibit || document.r#type.starts_with("EX-13")) {
        return true;
    }
    if is_form(RELEASES) && has_item(header, RESULTS_ITEMS) {
        return true;
    }
    let may_be = is_form(REPORTS) || is_form(RELEASES) && !has_item(header, ACQUISITION_ITEMS) && form != "8-K/A";
    let text = &document.content.text;
    let names_company = phrases!("inc, incorporated, corp*, ltd, limited, llc, l p, subsidiar*").occur_in(title);
    let names_owner = if names_company { title } else { &text[..text.floor_char_boundary(OPENING_LENGTH)] };
    may_be && names_filer(header, names_owner)
}

/// A header gives an Item by its number or by its whole title.
fn has_item(header: &Header, items: &[&str]) -> bool {
    let is = |item: &str, known: &str| item == known || known.contains(' ') && item.starts_with(known);
    header.items.iter().any(|item| items.iter().any(|known| is(item, known)))
}

/// By the first word of its name, since the rest is abbreviated in many ways.
fn names_filer(header: &Header, text: &str) -> bool {
    let name = header.company.as_deref().unwrap_or_default().to_ascii_lowercase();
    let word = name.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| word.len() > 1 && *word != "the");
    word.is_none_or(|word| Phrases::new([((), &*format!("{word}*"))]).occur_in(text))
}
