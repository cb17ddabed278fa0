//! Lists the files under the inputs, and makes sources of them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::Xxh3;

use super::filing_folders;
use super::limits::load;
use super::read::Source;
use crate::dataset::storage::{Bucket, Object, PRIVATE, after_scheme};
use crate::submission::Listing;

/// Every source under the inputs, once each, in order of location.
pub fn discover(inputs: &[String]) -> anyhow::Result<Vec<Source>> {
    let mut objects = Vec::new();
    for input in inputs {
        let listed = match input.split_once("://") {
            _ if after_scheme(input).is_some() => Bucket::connect(input).and_then(|bucket| bucket.objects()),
            Some(("http" | "https", _)) => bail!("cannot read {input}: download it first, with `edgarmill fetch`"),
            _ => list_disk(Path::new(input)),
        };
        objects.extend(listed.with_context(|| format!("cannot read the input {input}"))?);
    }
    objects.sort_unstable_by(|a, b| (a.folder(), a.name()).cmp(&(b.folder(), b.name())));
    objects.dedup_by(|a, b| a.location == b.location);

    let mut sources = Vec::with_capacity(objects.len());
    for (_, folder) in &objects.into_iter().chunk_by(|object| object.folder().to_owned()) {
        add_folder(folder.collect(), &mut sources);
    }
    sources.sort_by(|a, b| a.location.cmp(&b.location));
    Ok(sources)
}

fn list_disk(input: &Path) -> anyhow::Result<Vec<Object>> {
    let metadata = fs::metadata(input)?;
    ensure!(metadata.is_dir() || metadata.is_file(), "it is neither a file nor a folder");
    if let (true, Some(folder), Some(name)) =
        (metadata.is_file(), std::path::absolute(input)?.parent(), input.file_name())
    {
        // A link keeps its own name, as it does when its folder is the input.
        return Ok(with_listed_files(&folder.canonicalize()?.join(name)));
    }
    let walk = WalkDir::new(input.canonicalize()?).follow_links(true).into_iter();
    let files =
        walk.filter_entry(|entry| entry.depth() == 0 || !is_passed_over(entry)).filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
            Err(error) if error.loop_ancestor().is_some() => None,
            Err(error) => error.path().map(PathBuf::from),
        });
    // A large folder lists its files in the order of a hash. Names are nearer to the order on disk.
    let mut paths: Vec<PathBuf> = files.collect();
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths.into_iter().map(Object::on_disk).collect())
}

/// Hidden files include unfinished downloads. A dataset may lie inside its own input.
fn is_passed_over(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
        || (entry.file_type().is_dir() && entry.path().join(PRIVATE).is_dir())
}

/// The file and, if it is an index page, the files beside it that it lists.
fn with_listed_files(path: &Path) -> Vec<Object> {
    let file = Object::on_disk(path.into());
    let page = filing_folders::may_be_index_page(file.name())
        .then(|| Listing::read(file.name(), &file.load().ok()?))
        .flatten();
    let listed = page.iter().flat_map(Listing::file_names).map(|name| path.with_file_name(name));
    listed.filter(|path| path.is_file()).map(Object::on_disk).chain([file]).collect()
}

/// One source for each filing that is kept as separate files, and one for each other file.
fn add_folder(objects: Vec<Object>, sources: &mut Vec<Source>) {
    let folder = objects[0].folder().trim_end_matches(['/', '\\']);
    let names: Vec<&str> = objects.iter().map(Object::name).collect();
    let mut is_alone = vec![true; objects.len()];
    let groups = filing_folders::filings(crate::submission::file_name(folder), &names, &|at| load(&objects[at]).ok());
    for group in groups.into_iter().filter(|group| group.files.len() > 1) {
        let mut version = Xxh3::new();
        for &at in &group.files {
            is_alone[at] = false;
            version.update([names[at], &objects[at].version].join("\n").as_bytes());
        }
        sources.push(Source {
            location: group.known_by.map_or(folder, |at| &objects[at].location).into(),
            size: group.files.iter().map(|&at| objects[at].size).sum(),
            version: format!("{:016x}", version.digest()),
            objects: group.files.iter().map(|&at| objects[at].clone()).collect(),
        });
    }
    for (object, _) in objects.into_iter().zip(is_alone).filter(|(_, is_alone)| *is_alone) {
        let (location, version) = (object.location.clone(), object.version.clone());
        sources.push(Source { location, size: object.size, version, objects: vec![object] });
    }
}
