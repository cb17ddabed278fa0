//! The fitted weights, in log odds: a file for each model, with a line for each feature and a column for each class.

use std::sync::OnceLock;

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!($name, ".tsv")))),*] };
}

/// In the order of fitting: a model comes after those whose decisions are among its features.
#[rustfmt::skip]
const SHIPPED: &[(&str, &str)] = files![
    // Units and scales.
    "unit",
    "checked_scale",
    "money_scale",
    "share_scale",

    // Periods.
    "period_date",
    "period_kind",
    "period_repeats",

    // Ratings.
    "confidence",
];

static IN_USE: OnceLock<Vec<(&str, &str)>> = OnceLock::new();

pub fn model_names() -> impl Iterator<Item = &'static str> {
    SHIPPED.iter().map(|(name, _)| *name)
}

/// Replaces the shipped weights for the whole process, so that a fit can be tried without a build. `read` gives the
/// file of a model.
///
/// # Panics
///
/// If a model has already been used.
pub fn use_weights<E>(read: impl Fn(&str) -> Result<String, E>) -> Result<(), E> {
    let files = model_names().map(|name| Ok((name, &*read(name)?.leak()))).collect::<Result<_, E>>()?;
    IN_USE.set(files).expect("weights are replaced before any model is used");
    Ok(())
}

/// Each model's name and file.
pub(super) fn files() -> &'static [(&'static str, &'static str)] {
    IN_USE.get_or_init(|| SHIPPED.to_vec())
}

/// Each feature's name in a file, with its weight for each of `classes`.
pub(super) fn read<'a, const N: usize>(file: &'a str, classes: [&str; N]) -> impl Iterator<Item = (&'a str, [f32; N])> {
    let mut lines = split(file, b'\n');
    let header = lines.next().unwrap_or_default().split_whitespace().skip(1);
    let columns: Vec<Option<usize>> = header.map(|name| classes.iter().position(|class| *class == name)).collect();
    lines.filter_map(move |line| {
        let (mut fields, mut weights) = (split(line, b'\t'), [0.0; N]);
        let name = fields.next()?;
        for (class, field) in columns.iter().zip(fields).filter_map(|(class, field)| Some(((*class)?, field))) {
            weights[class] = field.trim_ascii_end().parse().expect("a weight is a number");
        }
        Some((name, weights))
    })
}

/// As `str::split`, which takes several times as long over such short parts. Every process reads the weights.
pub(super) fn split(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = crate::scan::find(separator, text.as_bytes()).unwrap_or(text.len());
        rest = text.get(end + 1..);
        Some(&text[..end])
    })
}

/// The two parts of `Label:net income`, or of `net income`.
pub(super) fn halves(text: &str, separator: u8) -> Option<(&str, &str)> {
    crate::scan::find(separator, text.as_bytes()).map(|at| (&text[..at], &text[at + 1..]))
}
