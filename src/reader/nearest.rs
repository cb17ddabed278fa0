//! Suggests what a mistyped name may have meant.

/// As many as a person takes in at a glance.
const SUGGESTIONS: usize = 5;

/// The descriptions of the names that are most like `wanted`, as the end of an error message.
pub fn nearest<N: AsRef<str>>(wanted: &str, candidates: impl IntoIterator<Item = (N, String)>) -> String {
    let wanted = wanted.to_lowercase();
    let likeness = |name: N| strsim::jaro_winkler(&wanted, &name.as_ref().to_lowercase());
    let mut scored: Vec<(f64, String)> = candidates.into_iter().map(|(name, shown)| (likeness(name), shown)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut shown: Vec<String> = Vec::new();
    for (_, description) in scored {
        if shown.len() == SUGGESTIONS {
            break;
        }
        if !shown.contains(&description) {
            shown.push(description);
        }
    }
    if shown.is_empty() { String::new() } else { format!(". The nearest are:\n  {}", shown.join("\n  ")) }
}
