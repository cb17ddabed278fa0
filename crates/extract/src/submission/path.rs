//! What a path says about a filing.

use crate::scan::strip_end_in_any_case;

/// The first accession in a name, written with or without its dashes. It is returned with them.
pub fn accession_in(name: &str) -> Option<String> {
    let is_digit = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let written_as = |at: usize, shape: &str| {
        let text = name.get(at..at + shape.len()).filter(|_| !is_digit(at + shape.len()))?;
        let fits = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(shape.bytes());
        fits.then_some(text)
    };
    (0..name.len()).filter(|&at| is_digit(at) && (at == 0 || !is_digit(at - 1))).find_map(|at| {
        let bare = || written_as(at, "000000000000000000").map(|it| [&it[..10], &it[10..12], &it[12..]].join("-"));
        written_as(at, "0000000000-00-000000").map(String::from).or_else(bare)
    })
}

/// The last part of a path, URL or member name.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a name ends in one of these ways, in any letter case.
pub fn has_ending(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| strip_end_in_any_case(name.as_bytes(), ending.as_bytes()).is_some())
}

/// The accession that a file, or the folder that holds it, is named after.
pub fn accession(path: &str) -> Option<String> {
    path.rsplit(['/', '\\']).take(2).find_map(accession_in)
}

/// The CIK in a path laid out as EDGAR's are: `edgar/data/320193/...`.
pub fn cik(path: &str) -> Option<i64> {
    path.rsplit_once("edgar/data/")?.1.split_once('/')?.0.parse().ok()
}

/// A path or a member's name as text. A byte that is not UTF-8 is written as in a URL, so that names stay distinct.
pub fn path_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// A file's name without what keeping it added: compression, or the ending that a browser gives a schema.
pub fn as_filed(name: &str) -> &str {
    let name = without_compression(name);
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| has_ending(stem, &[".xsd"])).unwrap_or(name)
}

/// A file's name without the ending that compressing it added.
pub fn without_compression(name: &str) -> &str {
    let ending = [".gz", ".zst"].into_iter().find(|ending| has_ending(name, &[ending]));
    &name[..name.len() - ending.map_or(0, str::len)]
}
