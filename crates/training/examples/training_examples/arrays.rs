//! Writes one model's examples as lists of names, and as tables of little-endian 32-bit numbers.

use std::fs;
use std::io::Result;
use std::path::Path;

use edgarmill_extract::model::Examples;

pub fn write(examples: &Examples, stem: &Path) -> Result<()> {
    let mut features: Vec<_> = examples.features.iter().collect();
    features.sort_by_key(|(_, number)| **number);
    let names: Vec<&str> = features.iter().map(|(name, _)| name.as_str()).collect();
    fs::write(stem.with_extension("features"), names.join("\n"))?;
    fs::write(stem.with_extension("classes"), examples.classes.join("\n"))?;

    let parts = examples
        .parts
        .iter()
        .flat_map(|(features, &part)| features.iter().map(move |&(feature, times)| [part, feature, times]));
    table(&stem.with_extension("parts"), parts)?;
    let scores = examples.scores.iter().flat_map(|(parts, &score)| parts.iter().map(move |&part| [score, part]));
    table(&stem.with_extension("scores"), scores)?;
    let counts = examples.counts.iter().map(|((filer, options), &count)| [*filer, count, options.len() as u32]);
    table(&stem.with_extension("examples"), counts)?;
    let options = examples.counts.keys().flat_map(|(_, options)| options);
    table(&stem.with_extension("options"), options.map(|option| [option.score, option.class, option.is_right.into()]))
}

fn table<const N: usize>(path: &Path, rows: impl Iterator<Item = [u32; N]>) -> Result<()> {
    fs::write(path, rows.flatten().flat_map(u32::to_le_bytes).collect::<Vec<u8>>())
}
