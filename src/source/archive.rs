//! Walks the members of tars and zips, and gathers the loose ones by folder. Nothing is written to disk.

use std::io::{self, Read, Seek};

use bytes::Bytes;
use zip::ZipArchive;
use zip::result::ZipError;

use super::file_type::{is_named_as_archive, is_named_as_submission};
use super::filing_folders;
use super::limits::{LARGEST_SUBMISSION, Meter, Metered, load, refuse};
use super::unpack::{Event, Outcome, Place, Stop, Unpacker};
use crate::dataset::storage::Object;
use crate::rows::{Problem, Stage};
use crate::submission::{StoredAs, accession_in, file_name, path_text};

const TAR_BLOCK: u64 = 512;
/// How much of a folder is held back in case it turns out to be one filing, while nothing says that it is.
const MOST_UNSURE_BYTES: u64 = 256 << 20;
/// What holding a file back costs beyond its bytes.
const BYTES_PER_FILE: u64 = 1024;

/// The loose files of one folder, which wait until all of them have been seen.
#[derive(Default)]
struct Folder {
    path: String,
    files: Vec<(String, Bytes)>,
    size: u64,
    may_be_filing: bool,
    may_lack_some: bool,
}

impl Unpacker<'_> {
    pub fn tar(&mut self, place: &Place, input: &mut dyn Read) -> Outcome {
        self.archive(place, |this, root, folders| {
            let meter = Meter::default();
            let mut archive = tar::Archive::new(Metered(input, &meter));
            // This reads tars that were joined end to end, and reaches the checksum of a compressed one.
            archive.set_ignore_zeros(true);
            let mut end = 0;
            for entry in archive.entries()? {
                // The tar crate gives an early end no error kind of its own.
                let mut entry = entry
                    .map_err(|error| if meter.ended.get() { io::ErrorKind::UnexpectedEof.into() } else { error })?;
                let size = entry.size();
                end = entry.raw_file_position().saturating_add(size);
                this.budget.expect(size);
                if entry.header().entry_type().is_file() {
                    let path = path_text(&entry.path_bytes());
                    this.member(root, folders, &path, &mut entry, size, &meter)?;
                }
            }
            // A tar that is cut between two members lacks only its closing blocks.
            if meter.count.get() < end.saturating_add(TAR_BLOCK) {
                return Err(Stop::Failed(io::ErrorKind::UnexpectedEof.into()));
            }
            Ok(())
        })
    }

    pub fn zip(&mut self, place: &Place, input: impl Read + Seek) -> Outcome {
        self.archive(place, |this, root, folders| {
            let mut archive = ZipArchive::new(input).map_err(unreadable_zip)?;
            let mut paths: Vec<(String, usize)> = archive.file_names_raw().map(path_text).zip(0..).collect();
            paths.sort();
            for (path, index) in paths.into_iter().filter(|(path, _)| !path.ends_with('/')) {
                match archive.by_index(index) {
                    Ok(entry) => {
                        let (size, meter) = (entry.size(), Meter::default());
                        meter.count.set(entry.compressed_size());
                        this.member(root, folders, &path, &mut this.budget.guard(entry, &meter), size, &meter)?;
                    }
                    Err(error) => this.lose(root, folders, &path, io::Error::other(error).into())?,
                }
            }
            Ok(())
        })
    }

    /// The files of one filing that lie loose on disk or in a bucket.
    pub fn separate_files(&mut self, objects: &[Object]) -> Outcome {
        let (root, mut folder) = (Place::default(), Folder::default());
        for object in objects {
            let (place, bytes) = (root.join(object.name()), load(object));
            self.stored.count.update(|count| count + object.size);
            match bytes.map_err(Stop::from).and_then(|bytes| self.bytes(&place, bytes)) {
                Ok(bytes) => folder.files.extend(bytes.map(|bytes| (object.name().into(), bytes))),
                Err(stop) => {
                    folder.may_lack_some = true;
                    self.report(&place, Err(stop))?;
                }
            }
        }
        self.emit_folder(&root, folder)
    }

    /// Runs `walk`, then emits the folders that still wait, even after a fault.
    fn archive(&mut self, place: &Place, walk: impl FnOnce(&mut Self, &Place, &mut Vec<Folder>) -> Outcome) -> Outcome {
        let (root, mut folders) = (place.inside()?, Vec::new());
        let outcome = walk(self, &root, &mut folders);
        if !matches!(outcome, Err(Stop::Cancelled)) {
            folders.iter_mut().for_each(|folder| folder.may_lack_some |= outcome.is_err());
            folders.into_iter().rev().try_for_each(|folder| self.emit_folder(&root, folder))?;
        }
        outcome
    }

    /// `archive` tells a fault of the whole archive, which ends it, from a fault of this member.
    fn member(
        &mut self,
        root: &Place,
        folders: &mut Vec<Folder>,
        path: &str,
        input: &mut dyn Read,
        size: u64,
        archive: &Meter,
    ) -> Outcome {
        let path = path.trim_start_matches("./");
        let place = root.join(path);
        if path.starts_with('/') || path.split(['/', '\\']).any(|part| part == "..") {
            let message = "its name points outside the archive; it was read in memory and nothing was written there";
            self.problem(&place, Problem::warning(Stage::Source, "unsafe_member_name", message))?;
        }
        if file_name(path).starts_with('.') {
            return self.emit(Event::Stray);
        }
        match self.stream(&place, input, Some(size)) {
            Ok(Some(bytes)) => self.hold(root, folders, path, bytes),
            Err(stop) if archive.failed.get() || self.budget.is_spent() => Err(stop),
            Err(stop) => self.lose(root, folders, path, stop),
            Ok(None) => Ok(()),
        }
    }

    /// Reports a member that cannot be read, and marks the folder whose filing it may have been a part of.
    fn lose(&mut self, root: &Place, folders: &mut Vec<Folder>, path: &str, stop: Stop) -> Outcome {
        self.report(&root.join(path), Err(stop))?;
        if !is_named_as_submission(file_name(path)) && !is_named_as_archive(path) {
            let folder = self.take_folder(root, folders, path)?;
            folders.push(Folder { may_lack_some: true, ..folder });
        }
        Ok(())
    }

    /// `folders` is the way from the root to the last file's folder, since a folder's files may surround a subfolder.
    fn take_folder(&mut self, root: &Place, folders: &mut Vec<Folder>, path: &str) -> Outcome<Folder> {
        let folder_path = &path[..path.len() - file_name(path).len()];
        while let Some(left) = folders.pop_if(|folder| !folder_path.starts_with(&folder.path)) {
            self.emit_folder(root, left)?;
        }
        Ok(folders.pop_if(|folder| folder.path == folder_path).unwrap_or_else(|| {
            let may_be_filing = accession_in(&self.name(&folder_place(root, folder_path))).is_some();
            Folder { path: folder_path.into(), may_be_filing, ..Folder::default() }
        }))
    }

    fn hold(&mut self, root: &Place, folders: &mut Vec<Folder>, path: &str, bytes: Bytes) -> Outcome {
        let (name, mut folder) = (file_name(path), self.take_folder(root, folders, path)?);
        folder.may_be_filing |= filing_folders::is_sign_of_filing(name);
        folder.size += bytes.len() as u64 + BYTES_PER_FILE;
        folder.files.push((name.into(), bytes));
        let held = folder.size + folders.iter().map(|outer| outer.size).sum::<u64>();
        if held > if folder.may_be_filing { LARGEST_SUBMISSION } else { MOST_UNSURE_BYTES } {
            return self.emit_folder(root, folder);
        }
        folders.push(folder);
        Ok(())
    }

    /// Emits a folder's filings, then the files that belong to none.
    fn emit_folder(&mut self, root: &Place, Folder { path, mut files, may_lack_some, .. }: Folder) -> Outcome {
        let place = folder_place(root, &path);
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        let mut is_alone = vec![true; files.len()];
        for group in filing_folders::filings(&self.name(&place), &names, &|at| Some(files[at].1.clone())) {
            group.files.iter().for_each(|&at| is_alone[at] = false);
            let place = place.join(group.known_by.map_or("", |at| names[at]));
            let files = group.files.iter().map(|&at| (files[at].0.clone(), files[at].1.clone().into())).collect();
            self.filing(&place, StoredAs::Files { files, may_lack_some })?;
        }
        for ((name, bytes), _) in files.into_iter().zip(is_alone).filter(|(_, is_alone)| *is_alone) {
            let place = place.join(&name);
            let outcome = self.alone(&place, bytes);
            self.report(&place, outcome)?;
        }
        Ok(())
    }
}

fn folder_place(root: &Place, path: &str) -> Place {
    root.join(path.trim_end_matches(['/', '\\']))
}

fn unreadable_zip(error: ZipError) -> io::Error {
    match error {
        ZipError::Io(error) => error,
        other => {
            refuse("damaged_archive", format!("the list of members that ends a zip is missing or damaged ({other})"))
        }
    }
}
