//! How features are named in the weights: `SaysAsOf`, `Years=3`, `LabelCues=TOTAL` or `Label:net income`.

use crate::english::phrase::cues::Cues;
use crate::rows::Kind;

/// How many values a feature can take: one for each cue.
pub(super) const VALUES: usize = 8 * size_of::<Cues>();

/// The features of one model. [`model!`](super::model) implements it.
pub trait Features: Copy + 'static {
    /// Each one's name, and the names of its values if they have any.
    const NAMES: &'static [(&'static str, &'static [&'static str])];

    fn index(self) -> usize;
}

/// The names of a `names!` enum, if one is given.
pub const fn value_names(kind: &[Kind]) -> &'static [&'static str] {
    if let [Kind::Name(names)] = kind { names } else { &[] }
}

/// The name of one value of a feature.
pub(super) fn name_of<F: Features>(feature: F, value: usize) -> String {
    let (name, values) = F::NAMES[feature.index()];
    values.get(value).map_or_else(|| format!("{name}={value}"), |value| format!("{name}={value}"))
}

pub(super) fn index_of<F: Features>(name: &str) -> Option<usize> {
    F::NAMES.iter().position(|(known, _)| *known == name)
}

/// Where the weights of a flag or a value lie, among [`VALUES`] places for each feature.
pub(super) fn position_of<F: Features>(name: &str) -> Option<usize> {
    let (name, value) = name.split_once('=').unwrap_or((name, "0"));
    let index = index_of::<F>(name)?;
    let named = F::NAMES[index].1.iter().position(|known| *known == value);
    let cue = || Cues::from_name(value).map(|cue| cue.bits().trailing_zeros() as usize);
    let value = named.or_else(|| value.parse().ok()).or_else(cue)?;
    (value < VALUES).then_some(index * VALUES + value)
}
