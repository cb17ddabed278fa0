//! Makes a submission of a filing's separate files, or of a lone report.

use std::cmp::Reverse;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cover_page::{self, CoverPage};
use super::header::{Dialect, Header};
use super::path::{accession_in, has_ending};
use super::{Document, Exhibit, Listing, StoredFile, envelope, holes, tags};
use crate::rows::{Format, Problem, Stage};

const EXTRACTED_INSTANCE: &str = "_htm.xml";
/// The comments and scripts that follow a page's last tag are shorter than this.
const TRAILER: usize = 16 << 10;
/// Those before its root are shorter than this.
const ROOT_WITHIN: usize = 4 << 10;
const TEXT_ENDINGS: [&str; 5] = [".htm", ".html", ".txt", ".xml", ".xsd"];
const DOCUMENT_TYPE: &str = "dei:DocumentType";
/// The types that EDGAR gives XBRL files, by the ending of their names.
const XBRL_TYPES: [(&str, &str); 5] = [
    (".xsd", "EX-101.SCH"),
    ("_cal.xml", "EX-101.CAL"),
    ("_def.xml", "EX-101.DEF"),
    ("_lab.xml", "EX-101.LAB"),
    ("_pre.xml", "EX-101.PRE"),
];
/// How filers name the annual report that a 10-K's Items point to.
const ANNUAL_REPORT_NAMES: [&str; 6] = ["ex13", "ex-13", "ex_13.", "exv13", "exhibit13", "exhibit-13"];

/// The header lacks an accession unless the files give one.
pub fn assemble<'a>(files: &[(&str, &'a StoredFile)], problems: &mut Vec<Problem>) -> (Header, Vec<Document<'a>>) {
    let mut listings = Vec::new();
    let mut documents = Vec::new();
    let mut unclosed = FxHashSet::default();
    for &(name, file) in files {
        let (bytes, first) = (file.markup(), documents.len());
        let listing = Listing::read(name, bytes);
        if listing.is_none() && envelope::is_envelope(bytes) {
            // EDGAR serves a single document inside its `<DOCUMENT>` tags.
            let named = |document: Document<'a>| Document { file_name: Some(name.into()), ..document };
            documents.extend(envelope::documents(file, problems).into_iter().map(named));
        } else if listing.is_none() || Document::whole(name, bytes).format() == Format::IndexPage {
            let document = Document::of_file(name, file);
            unclosed.extend(is_unclosed(&document).then_some(name));
            documents.push(document);
        }
        // A binary file of an unknown kind may well hold zeros.
        if documents[first..].first().is_some_and(|it| it.format() != Format::Binary) || has_ending(name, &TEXT_ENDINGS)
        {
            problems.extend(holes::problem(name, bytes, &documents[first..]));
        }
        listings.extend(listing);
    }
    listings.iter().for_each(|listing| describe(listing, &mut documents, problems));
    let fullest = listings.into_iter().map(|listing| listing.header).min_by_key(|header| header.dialect);
    let mut header = fullest.unwrap_or_default();

    guess_types(&mut documents);
    documents.sort_by_cached_key(|document| (document.sequence == 0, document.sequence, Reverse(rank(document))));
    envelope::make_sequences_unique(&mut documents);
    let is_listed = |document: &&Document| document.file_name.as_deref().is_some_and(|name| unclosed.contains(name));
    problems.extend(documents.iter().filter(is_listed).map(unclosed_problem));
    fill_from_report(&mut header, &mut documents);
    if header.key.accession.is_empty() {
        let zip = files.iter().find(|(name, _)| has_ending(name, &["-xbrl.zip"]));
        header.key.accession = zip.and_then(|(name, _)| accession_in(name)).unwrap_or_default();
    }
    let has_text = documents.iter().any(|document| document.format() != Format::IndexPage);
    header.dialect = if has_text { Dialect::Absent } else { Dialect::HeaderOnly };
    (header, documents)
}

/// Whether a file that stands alone is a filing, or a part of one worth reading by itself.
pub fn is_report(name: &str, bytes: &[u8]) -> bool {
    match Document::whole(name, bytes).format() {
        Format::InlineXbrl | Format::XbrlInstance | Format::IndexPage => true,
        Format::Generated => has_ending(name, &[EXTRACTED_INSTANCE]),
        Format::Html | Format::Text => {
            (has_ending(name, &[".htm", ".html"]) && accession_in(name).is_some()) || CoverPage::of(bytes).is_report()
        }
        _ => false,
    }
}

/// Whether a page opens its root and never closes it. A fragment with no root gives no sign either way.
fn is_unclosed(document: &Document) -> bool {
    let closes_root = |at: usize| {
        let tag = &document.stored[at + "</".len()..];
        let name = tag.split(|&byte| byte == b'>').next().unwrap_or(tag);
        let local = name.rsplit(|&byte| byte == b':').next().unwrap_or(name);
        local.trim_ascii_end().eq_ignore_ascii_case(b"html")
    };
    let tail = document.stored.len().saturating_sub(TRAILER);
    if memmem::rfind_iter(&document.stored[tail..], "</").any(|at| closes_root(tail + at)) {
        return false;
    }
    match document.format() {
        Format::InlineXbrl => true,
        Format::Html => tags::find(&document.head(ROOT_WITHIN), b"<html").is_some(),
        _ => false,
    }
}

/// An inline report is XHTML, so a whole one closes its root. Other pages may not, as in 0001477932-23-002626, but
/// they do end with a tag.
fn unclosed_problem(document: &Document) -> Problem {
    let name = document.file_name.as_deref().unwrap_or_default();
    let problem = if document.format() == Format::Html && document.stored.trim_ascii_end().ends_with(b">") {
        let message = format!("{name} ends without </html>: it may be cut short");
        Problem::warning(Stage::Submission, "unclosed_page", message)
    } else {
        Problem::error(Stage::Submission, "truncated_report", format!("{name} ends without </html>: get it again"))
    };
    problem.in_document(document.sequence)
}

/// Gives each document that the listing names its number, type and description.
fn describe(listing: &Listing, documents: &mut [Document], problems: &mut Vec<Problem>) {
    let mut missing: FxHashMap<_, _> = listing.documents.iter().map(|listed| (&listed.file_name, listed)).collect();
    for document in documents {
        if let Some(listed) = missing.remove(&document.file_name) {
            let Document { sequence, r#type, description, .. } = Document::clone(listed);
            (document.sequence, document.r#type, document.description) = (sequence, r#type, description);
        }
    }
    if let Some(primary) = listing.documents.first().filter(|primary| missing.contains_key(&primary.file_name)) {
        let name = primary.file_name.as_deref().unwrap_or("which has no name");
        let message = format!("the primary document, {name}, is not beside the file that lists it");
        problems.push(Problem::warning(Stage::Submission, "primary_document_missing", message));
    }
}

fn guess_types(documents: &mut [Document]) {
    let has_inline = documents.iter().any(|document| document.format() == Format::InlineXbrl);
    for document in documents.iter_mut().filter(|document| document.r#type.is_none()) {
        let name = document.file_name.as_deref().unwrap_or_default().to_ascii_lowercase();
        // With no inline report beside it, the SEC's extracted instance is the only copy of the facts.
        let is_instance =
            document.format() == Format::XbrlInstance || (!has_inline && name.ends_with(EXTRACTED_INSTANCE));
        let r#type = match XBRL_TYPES.iter().find(|(ending, _)| name.ends_with(ending)) {
            Some((_, r#type)) => Some(*r#type),
            None if is_instance => Some("EX-101.INS"),
            None => ANNUAL_REPORT_NAMES.iter().any(|part| name.contains(part)).then_some("EX-13"),
        };
        document.r#type = r#type.map(String::from);
    }
}

/// Orders documents that nothing numbers: the report, then the other pages, then the rest.
fn rank(document: &Document) -> u8 {
    match document.format() {
        _ if document.sequence > 0 => 0,
        Format::InlineXbrl if cover_page::fact(document.stored, DOCUMENT_TYPE).is_some() => 5,
        Format::Html | Format::Text if CoverPage::of(document.stored).is_report() => 4,
        Format::InlineXbrl => 3,
        Format::Html | Format::Text => 2,
        Format::XbrlInstance | Format::Linkbase | Format::Xml => 1,
        _ => 0,
    }
}

/// Filters need the form and the CIK before anything is extracted.
fn fill_from_report(header: &mut Header, documents: &mut [Document]) {
    let is_tagged = |document: &&Document| matches!(document.format(), Format::InlineXbrl | Format::XbrlInstance);
    let fact =
        |concept: &str| documents.iter().filter(is_tagged).find_map(|tagged| cover_page::fact(tagged.stored, concept));
    header.key.cik = header.key.cik.or_else(|| fact("dei:EntityCentralIndexKey")?.parse().ok());
    header.key.form = header.key.form.take().or_else(|| fact(DOCUMENT_TYPE));

    let Some(first) = documents.first_mut() else { return };
    if matches!(first.format(), Format::Html | Format::Text | Format::InlineXbrl) {
        first.r#type = first.r#type.take().or(header.key.form.clone()).or_else(|| CoverPage::of(first.stored).form());
        let form = first.r#type.as_deref().map(str::to_ascii_uppercase).filter(|r#type| Exhibit::of(r#type).is_none());
        header.key.form = header.key.form.take().or(form);
    }
}
