//! Suggests what a mistyped name may have meant.

use itertools::Itertools;

/// As many as a person takes in at a glance.
const SUGGESTIONS: usize = 5;

/// The descriptions of the names that are most like `wanted`, as the end of an error message.
pub fn nearest<N: AsRef<str>>(wanted: &str, candidates: impl IntoIterator<Item = (N, String)>) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: N| strsim::jaro_winkler(&wanted, &name.as_ref().to_lowercase());
    let scored = candidates.into_iter().map(|(name, shown)| (likeness(name), shown));
    let best_first = scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, shown)| shown);
    let shown = best_first.unique().take(SUGGESTIONS).collect_vec();
    if shown.is_empty() { String::new() } else { format!(". The nearest are:\n  {}", shown.join("\n  ")) }
}
