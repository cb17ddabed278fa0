//! What a path says about a filing.

use std::sync::LazyLock;

use regex::Regex;

static ACCESSION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?:^|[^0-9])([0-9]{10})(?:-([0-9]{2})-|([0-9]{2}))([0-9]{6})(?:[^0-9]|$)").expect("a valid pattern")
});

/// The first accession in a name, written with or without its dashes. It is returned with them.
pub fn accession_in(name: &str) -> Option<String> {
    let (_, [submitter, year, serial]) = ACCESSION.captures(name)?.extract();
    Some([submitter, year, serial].join("-"))
}

/// The last part of a path, URL or member name.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a name ends in one of these ways, in any letter case.
pub fn has_ending(name: &str, endings: &[&str]) -> bool {
    let tail = |length: usize| name.len().checked_sub(length).map(|start| &name.as_bytes()[start..]);
    endings.iter().any(|ending| tail(ending.len()).is_some_and(|tail| tail.eq_ignore_ascii_case(ending.as_bytes())))
}

/// The accession that a file, or the folder that holds it, is named after.
pub fn accession(path: &str) -> Option<String> {
    path.rsplit(['/', '\\']).take(2).find_map(accession_in)
}

/// The CIK in a path laid out as EDGAR's are: `edgar/data/320193/...`.
pub fn cik(path: &str) -> Option<i64> {
    path.rsplit_once("edgar/data/")?.1.split_once('/')?.0.parse().ok()
}

/// A file's name without the ending that compressing it added.
pub fn without_compression(name: &str) -> &str {
    let ending = [".gz", ".zst"].into_iter().find(|ending| has_ending(name, &[ending]));
    &name[..name.len() - ending.map_or(0, str::len)]
}
