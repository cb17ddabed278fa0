//! Names that stand for codes: places, exchanges, filer categories and tick boxes.
//!
//! Each table has a column for every kind of code, `-` where there is none, and then the names with `|` between
//! them. A part of a name in braces may be left out.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rows::CompactString;

/// ISO 3166 code, EDGAR code.
static COUNTRIES: LazyLock<Table> = LazyLock::new(|| table(include_str!("countries.tsv"), initials));
/// Postal code, EDGAR code.
static STATES: LazyLock<Table> = LazyLock::new(|| table(include_str!("states.tsv"), letters));
static EXCHANGES: LazyLock<Table> = LazyLock::new(|| table(include_str!("exchanges.tsv"), letters));

const FILER_CATEGORIES: &[&str] = &["Large Accelerated Filer", "Accelerated Filer", "Non-accelerated Filer"];

type Table = FxHashMap<String, Vec<&'static str>>;

fn table(rows: &'static str, key: fn(&str) -> String) -> Table {
    let mut table = Table::default();
    for (codes, names) in rows.lines().filter_map(|row| row.rsplit_once('\t')) {
        table.extend(names.split('|').flat_map(spellings).map(|name| (key(&name), codes.split('\t').collect())));
    }
    table
}

fn spellings(name: &str) -> Vec<String> {
    let mut spellings = vec![String::new()];
    for (at, part) in name.split(['{', '}']).enumerate() {
        let without = if at % 2 == 1 { spellings.clone() } else { Vec::new() };
        spellings.iter_mut().for_each(|spelling| spelling.push_str(part));
        spellings.extend(without);
    }
    spellings
}

/// Only the first letter of each word of a country's name may be in either case.
fn initials(name: &str) -> String {
    let mut key = String::new();
    for c in name.split_whitespace().flat_map(|word| word.chars().chain([' '])) {
        let c = if c == '’' { '\'' } else { c };
        if key.ends_with(char::is_alphabetic) { key.push(c) } else { key.extend(c.to_lowercase()) }
    }
    key
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn code(table: &Table, key: &str, column: usize) -> Option<CompactString> {
    table.get(key).map(|codes| codes[column]).filter(|code| *code != "-").map(CompactString::const_new)
}

pub fn country(text: &str) -> Option<CompactString> {
    code(&COUNTRIES, &initials(text), 0)
}

pub fn state(text: &str) -> Option<CompactString> {
    code(&STATES, &letters(text), 0)
}

/// EDGAR's own list names a province with its country: "British Columbia, Canada".
pub fn edgar_place(text: &str) -> Option<CompactString> {
    let name = letters(text);
    code(&COUNTRIES, &initials(text), 1).or_else(|| code(&STATES, name.strip_suffix("canada").unwrap_or(&name), 1))
}

pub fn exchange(text: &str) -> Option<CompactString> {
    let name = letters(text);
    let name = name.strip_prefix("the").unwrap_or(&name);
    code(&EXCHANGES, name.strip_suffix("llc").or(name.strip_suffix("inc")).unwrap_or(name), 0)
}

pub fn filer_category(text: &str) -> Option<CompactString> {
    FILER_CATEGORIES.iter().copied().find(|category| letters(category) == letters(text)).map(CompactString::const_new)
}

pub fn ballot(text: &str, empty: &'static str, ticked: &'static str) -> Option<CompactString> {
    match text {
        "☐" => Some(CompactString::const_new(empty)),
        "☑" | "☒" => Some(CompactString::const_new(ticked)),
        _ => None,
    }
}
