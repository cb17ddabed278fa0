//! The fitted weights, in log odds: a file for each model, with a line for each feature and a column for each class.

use std::sync::OnceLock;

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!($name, ".tsv")))),*] };
}

/// In the order of fitting: a model comes after those whose decisions are among its features.
#[rustfmt::skip]
const SHIPPED: &[(&str, &str)] = files![
    // Units and scales.

    // Periods.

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
    let mut lines = file.lines();
    let header = lines.next().unwrap_or_default().split('\t').skip(1);
    let columns: Vec<Option<usize>> = header.map(|name| classes.iter().position(|class| *class == name)).collect();
    lines.filter_map(move |line| {
        let (mut fields, mut weights) = (line.split('\t'), [0.0; N]);
        let name = fields.next()?;
        for (class, field) in columns.iter().zip(fields).filter_map(|(class, field)| Some(((*class)?, field))) {
            weights[class] = field.parse().expect("a weight is a number");
        }
        Some((name, weights))
    })
}
