//! Decides which files of one folder, on disk or in an archive, are the separate files of a filing.

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::file_type::{is_named_as_archive, is_named_as_submission};
use crate::submission::{Listing, accession_in, as_filed, has_ending, is_metadata};

const PAGE_ENDINGS: [&str; 3] = [".htm", ".html", ".xhtml"];
const DOCUMENT_ENDINGS: [&str; 6] = [".htm", ".html", ".xhtml", ".txt", ".xml", ".pdf"];

/// One filing's files, as indexes into the folder's names.
pub struct Group {
    pub files: Vec<usize>,
    /// The file that it is known by; `None` if it is known by the folder.
    pub known_by: Option<usize>,
}

/// Whether a file of this name suggests that its folder holds a filing's separate files.
pub fn is_sign_of_filing(name: &str) -> bool {
    let name = as_filed(name);
    is_metadata(name) || is_summary(name) || has_ending(name, &[".xsd"]) || may_be_index_page(name)
}

fn is_summary(name: &str) -> bool {
    name.eq_ignore_ascii_case("FilingSummary.xml")
}

pub fn may_be_index_page(name: &str) -> bool {
    has_ending(name, &PAGE_ENDINGS) && name.to_ascii_lowercase().contains("index")
}

/// The filings among a folder's files, whose `names` are sorted. Files in no group stand alone.
/// `read` is called only for files that may list others.
pub fn filings(folder_name: &str, names: &[&str], read: &dyn Fn(usize) -> Option<Bytes>) -> Vec<Group> {
    let is_named_for_filing = accession_in(folder_name).is_some();
    if !is_named_for_filing && !names.iter().any(|name| is_sign_of_filing(name)) {
        return Vec::new();
    }
    let names: Vec<&str> = names.iter().map(|name| as_filed(name)).collect();
    let all = |test: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&at| test(names[at])).collect::<Vec<_>>();
    let listing = |at: usize| Some((at, Listing::read(names[at], &read(at)?)?));
    let schemas = all(&|name| has_ending(name, &[".xsd"]));
    let has_metadata = all(&is_metadata).into_iter().any(|at| listing(at).is_some());
    let is_rendered = has_metadata || (names.iter().any(|name| is_summary(name)) && schemas.len() <= 1);
    // A rendered filing has a zip of its own XBRL. Any other archive is another filing, or many.
    let has_own_zip = is_rendered && all(&|name| has_ending(name, &["-xbrl.zip"])).len() == 1;
    let is_part = |name: &str| {
        !is_named_as_submission(name)
            && (!is_named_as_archive(name) || (has_own_zip && has_ending(name, &["-xbrl.zip"])))
    };
    let mut free: Vec<bool> = names.iter().map(|name| is_part(name)).collect();

    let mut groups = Vec::new();
    if is_named_for_filing || is_rendered {
        groups.push(Group { files: all(&is_part), known_by: None });
    } else {
        let pages = all(&may_be_index_page).into_iter().filter_map(listing);
        groups.extend(by_index_page(&names, pages, &mut free));
        groups.extend(by_schema(&names, &schemas, &mut free));
    }
    groups.retain(|group| group.files.iter().any(|&at| has_ending(names[at], &DOCUMENT_ENDINGS)));
    groups
}

/// Each index page takes the files that it lists. It is one step: a listed page's own list is not followed.
fn by_index_page(names: &[&str], pages: impl Iterator<Item = (usize, Listing)>, free: &mut [bool]) -> Vec<Group> {
    let pages: Vec<_> = pages.collect();
    pages.iter().for_each(|(page, _)| free[*page] = false);
    let places: FxHashMap<&str, usize> = names.iter().copied().zip(0..).collect();
    let group = |(page, listing): &(usize, Listing)| {
        let listed = listing.file_names().filter_map(|name| places.get(name).copied());
        let files = listed.filter(|&at| std::mem::take(&mut free[at])).chain([*page]).collect();
        Group { files, known_by: Some(*page) }
    };
    pages.iter().map(group).collect()
}

/// An XBRL filing has one schema. Where a folder has several, each takes the files that share its name.
fn by_schema(names: &[&str], schemas: &[usize], free: &mut [bool]) -> Vec<Group> {
    let schemas: Vec<usize> = schemas.iter().copied().filter(|&at| free[at]).collect();
    let stem = |at: usize| &names[at][..names[at].len() - ".xsd".len()];
    if let [schema] = schemas[..] {
        let is_namesake = |name: &str| name.starts_with(stem(schema));
        // Any project may hold a schema. An XBRL one has a linkbase, an instance or a report named after it.
        let has_namesake = names.iter().any(|name| is_namesake(name) && has_ending(name, &DOCUMENT_ENDINGS));
        if !has_namesake && !is_named_by_date(names[schema]) {
            return Vec::new();
        }
        let has_own_report = names.iter().any(|name| is_namesake(name) && has_ending(name, &PAGE_ENDINGS));
        let is_foreign = |name: &str| has_own_report && !is_namesake(name) && is_named_by_date(name);
        let files = (0..names.len()).filter(|&at| free[at] && !is_foreign(names[at])).collect();
        return vec![Group { files, known_by: None }];
    }
    let group = |&schema: &usize| {
        let first = names.partition_point(|name| *name < stem(schema));
        let namesakes = (first..names.len()).take_while(|&at| names[at].starts_with(stem(schema)));
        Group { files: namesakes.filter(|&at| std::mem::take(&mut free[at])).collect(), known_by: Some(schema) }
    };
    schemas.iter().map(group).collect()
}

/// `acme-20241231.htm`, as XBRL software names a report and its schema.
fn is_named_by_date(name: &str) -> bool {
    let parts = name.split_once('.').and_then(|(stem, _)| stem.split_once('-'));
    parts.is_some_and(|(_, date)| date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()))
}
