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
