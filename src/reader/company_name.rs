//! Tells which of the companies whose names hold some text is meant.

use itertools::Itertools;

/// Words that people leave off the end of a name.
const LEGAL_FORMS: &[&str] = &[
    "inc",
    "incorporated",
    "corp",
    "corporation",
    "co",
    "company",
    "ltd",
    "limited",
    "llc",
    "lp",
    "plc",
    "sa",
    "nv",
    "ag",
];

/// From best to worst, for "Apple".
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// "Apple"
    Exact,
    /// "Apple Inc."
    Name,
    /// "Apple Hospitality REIT"
    Words,
    /// "Pineapple Inc."
    Part,
}

/// The companies whose names fit best, each once.
pub fn best_named<C: Clone + Eq + std::hash::Hash>(
    wanted: &str,
    named: impl Iterator<Item = (impl AsRef<str>, C)>,
) -> Vec<C> {
    let wanted = words(wanted);
    let fits = named.map(|(name, company)| (fit(&wanted, &words(name.as_ref())), company));
    fits.min_set_by(|a, b| a.0.cmp(&b.0)).into_iter().map(|(_, company)| company).unique().collect()
}

fn fit(wanted: &[String], name: &[String]) -> Fit {
    match name.strip_prefix(wanted) {
        Some([]) => Fit::Exact,
        Some(rest) if rest.iter().all(|word| LEGAL_FORMS.contains(&word.as_str())) => Fit::Name,
        _ if name.windows(wanted.len().max(1)).any(|words| words == wanted) => Fit::Words,
        _ => Fit::Part,
    }
}

/// Without the state that EDGAR adds to some names: `ACME CORP /DE/`.
fn words(name: &str) -> Vec<String> {
    let name = name.split_once(" /").map_or(name, |(name, _)| name).replace('.', "").to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_name_beats_a_word_and_a_word_beats_part_of_one() {
        let names = ["PINEAPPLE INC", "Big Apple Bagels", "Apple Hotels, L.P.", "APPLE INC /CA/"];
        let best = |count: usize| best_named("Apple", names[..count].iter().zip(0..));
        assert_eq!([best(4), best(3), best(2), best(1)], [vec![3], vec![1, 2], vec![1], vec![0]]);
    }
}
