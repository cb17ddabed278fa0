//! Streams filings out of compressed files and runs of submissions. A fault costs only the member that it is in.

use std::io::{self, BufReader, Cursor, Read};
use std::ops::ControlFlow;

use bytes::Bytes;

use super::decompress::Decompressor;
use super::file_type::{self, FileType};
use super::limits::{
    Budget, DEEPEST_NESTING, LARGEST_SUBMISSION, MOST_LAYERS, Meter, Metered, Refusal, check_size, refuse,
};
use super::split::{Splitter, control_block};
use crate::dataset::storage::is_bucket_error;
use crate::rows::{Problem, Stage};
use crate::submission::{self, Stored, StoredAs, StoredFile, accession_in, file_name, has_ending, without_compression};

/// Decoders slow down when they are asked for little at a time.
const BUFFER: usize = 128 << 10;
/// How much of a run of submissions is read between scans.
const CHUNK: u64 = 1 << 20;

/// How much of a loose file tells a report from a stray: a cover page lies within half of this, even in UTF-16.
const LOOSE_HEAD: usize = 512 << 10;

/// A larger binary file is no filing's image or PDF, so it is not held in memory.
const LARGEST_BINARY: u64 = 256 << 20;

/// What reading a source yields.
pub enum Event {
    Filing(Stored),
    /// A file or member that is no filing.
    Stray,
    /// An error if the source is damaged or past a limit; a warning if it is only odd.
    Problem(Problem),
    /// This many more of the source's stored bytes have been read.
    Progress(u64),
}

/// Why reading a file or member stopped early.
pub enum Stop {
    /// The sink wants no more.
    Cancelled,
    Failed(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Stop::Failed(error)
    }
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// Where in the source a file lies.
#[derive(Clone, Default)]
pub struct Place {
    /// `None` for the source itself.
    pub member: Option<String>,
    pub archives: usize,
    layers: usize,
}

impl Place {
    pub fn join(&self, name: &str) -> Place {
        let member = match (&self.member, name) {
            (member, "") => member.clone(),
            (Some(outer), name) => Some([outer, name].join("/")),
            (None, name) => Some(name.into()),
        };
        Place { member, archives: self.archives, layers: 0 }
    }

    /// The root of the archive that lies here.
    pub fn inside(&self) -> io::Result<Place> {
        if self.archives == DEEPEST_NESTING {
            return Err(refuse("nested_too_deep", format!("it is an archive inside {DEEPEST_NESTING} others")));
        }
        Ok(Place { member: self.member.clone(), archives: self.archives + 1, layers: 0 })
    }
}

pub struct Unpacker<'a> {
    pub source: &'a str,
    pub size: u64,
    pub sink: &'a mut dyn FnMut(Event) -> ControlFlow<()>,
    pub budget: &'a Budget,
    /// Counts the source's stored bytes as they are read.
    pub stored: &'a Meter,
    pub reported: u64,
}

impl Unpacker<'_> {
    pub fn emit(&mut self, event: Event) -> Outcome {
        let read = self.stored.count.get().min(self.size);
        let progress = (read > self.reported).then(|| Event::Progress(read - self.reported));
        self.reported = read;
        let flow = [event].into_iter().chain(progress).try_for_each(&mut *self.sink);
        if flow.is_break() { Err(Stop::Cancelled) } else { Ok(()) }
    }

    pub fn filing(&mut self, place: &Place, form: StoredAs) -> Outcome {
        let stored = Stored { source: self.source.into(), member: place.member.clone(), form };
        let size = stored.size() as u64;
        if let Err(error) = check_size(size) {
            return self.report(place, Err(error.into()));
        }
        self.budget.reward(size);
        self.emit(Event::Filing(stored))
    }

    fn one(&mut self, place: &Place, file: StoredFile) -> Outcome {
        let block = control_block(file.bytes());
        self.filing(place, StoredAs::One(if block > 0 { file.bytes().slice(block..).into() } else { file }))
    }

    /// Turns a failure into a problem, so that reading goes on.
    pub fn report(&mut self, place: &Place, outcome: Outcome) -> Outcome {
        let Err(Stop::Failed(error)) = outcome else { return outcome };
        let code = match error.get_ref().and_then(|inner| inner.downcast_ref::<Refusal>()) {
            Some(refusal) => refusal.code,
            None if error.kind() == io::ErrorKind::UnexpectedEof => "truncated_archive",
            None if error.kind() == io::ErrorKind::OutOfMemory => "out_of_memory",
            None if error.raw_os_error().is_some() || is_bucket_error(&error) => "unreadable",
            None => "damaged_archive",
        };
        let cause = if code == "truncated_archive" { "it ends early: get it again".into() } else { error.to_string() };
        self.problem(place, Problem::error(Stage::Source, code, cause))
    }

    pub fn problem(&mut self, place: &Place, mut problem: Problem) -> Outcome {
        if let Some(member) = &place.member {
            problem.message = format!("{member}: {}", problem.message);
        }
        self.emit(Event::Problem(Problem { source: self.source.into(), ..problem }))
    }

    pub fn name(&self, place: &Place) -> String {
        file_name(place.member.as_deref().unwrap_or(self.source)).into()
    }

    /// Emits the filings in a stream. If it is a loose file, it is returned, for the caller to group.
    pub fn stream(&mut self, place: &Place, input: &mut dyn Read, size: Option<u64>) -> Outcome<Option<Bytes>> {
        let mut head = Vec::with_capacity(file_type::HEAD);
        input.take(file_type::HEAD as u64).read_to_end(&mut head)?;
        let name = self.name(place);
        let file_type = file_type::of(&head, &name);
        if file_type == FileType::Loose && size > Some(LARGEST_BINARY) && file_type::is_binary(&head) {
            // Its start is enough to tell a stray from a bad download.
            return self.bytes(place, head.into())?.map_or(Ok(()), |head| self.alone(place, head)).map(|()| None);
        }
        let input = &mut head.as_slice().chain(input);
        match file_type {
            FileType::Gzip | FileType::Zstd => return self.inflate(place, file_type, input),
            FileType::Tar => self.tar(place, input)?,
            FileType::Submissions if accession_in(&name).is_some() => self.submission(place, input, size)?,
            FileType::Submissions if !submission::is_wide(&head) => self.submissions(place, input)?,
            FileType::Submissions | FileType::Zip | FileType::Loose => {
                let mut bytes = Vec::new();
                read_all(input, size, &mut bytes)?;
                return self.bytes(place, bytes.into());
            }
        }
        Ok(None)
    }

    /// As [`Self::stream`], without copying what is not compressed.
    pub fn bytes(&mut self, place: &Place, bytes: Bytes) -> Outcome<Option<Bytes>> {
        let name = self.name(place);
        match file_type::of(&bytes, &name) {
            FileType::Gzip | FileType::Zstd | FileType::Tar => return self.stream(place, &mut &bytes[..], None),
            // It may be one of a filing's files, and is opened if it turns out to stand alone.
            FileType::Zip if has_ending(&name, &["-xbrl.zip"]) => return Ok(Some(bytes)),
            FileType::Zip => self.zip(place, Cursor::new(bytes))?,
            FileType::Submissions if accession_in(&name).is_some() => self.one(place, bytes.into())?,
            FileType::Submissions => {
                let mut count = 0;
                let last = self.leading_submissions(place, bytes.into(), Splitter::default(), true, &mut count)?;
                self.one(&numbered(place, count, true), last)?;
            }
            FileType::Loose if file_type::is_named_as_archive(&name) || is_bad_download(place, &name, &bytes) => {
                return Err(file_type::not_as_named("not_an_archive", "an archive", &bytes).into());
            }
            FileType::Loose => return Ok(file_type::check_loose(&name, &bytes).map(|()| Some(bytes))?),
        }
        Ok(None)
    }

    /// Emits a loose file that belongs to no group: a report, or a stray.
    pub fn alone(&mut self, place: &Place, bytes: Bytes) -> Outcome {
        let name = self.name(place);
        let is_filing =
            |head: &[u8]| submission::is_envelope(head) || submission::is_report(without_compression(&name), head);
        if file_type::of(&bytes, &name) == FileType::Zip {
            self.zip(place, Cursor::new(bytes))
        } else if is_filing(&submission::start_of(&bytes, LOOSE_HEAD)) {
            self.one(place, bytes.into())
        } else if !file_type::is_named_as_submission(&name) {
            self.emit(Event::Stray)
        } else if bytes.is_empty() {
            let problem = Problem::warning(Stage::Source, "empty_file", "it is named as a submission but is empty");
            self.problem(place, problem)
        } else {
            Err(file_type::not_as_named("not_a_submission", "a submission", &bytes).into())
        }
    }

    fn inflate(&mut self, place: &Place, file_type: FileType, input: &mut dyn Read) -> Outcome<Option<Bytes>> {
        if place.layers == MOST_LAYERS {
            return Err(
                refuse("nested_too_deep", format!("it is compressed more than {MOST_LAYERS} times over")).into()
            );
        }
        let meter = Meter::default();
        let input = BufReader::with_capacity(BUFFER, Metered(input, &meter));
        let decoder = if file_type == FileType::Gzip { Decompressor::gzip(input) } else { Decompressor::zstd(input)? };
        // Every kind is read to its end, which is where the decoder verifies its checksum.
        let output = &mut BufReader::with_capacity(BUFFER, self.budget.guard(decoder, &meter));
        self.stream(&Place { layers: place.layers + 1, ..place.clone() }, output, None)
    }

    fn submission(&mut self, place: &Place, input: &mut dyn Read, size: Option<u64>) -> Outcome {
        let mut bytes = Vec::new();
        let read = read_all(input, size, &mut bytes);
        self.last_submission(place, bytes, read)
    }

    /// What was read before a fault is still worth having, if it goes past the header.
    fn last_submission(&mut self, place: &Place, bytes: Vec<u8>, read: io::Result<()>) -> Outcome {
        let is_cut = |error: &io::Error| error.kind() == io::ErrorKind::UnexpectedEof;
        if read.as_ref().err().is_none_or(|error| is_cut(error) && submission::has_document(&bytes)) {
            self.one(place, bytes.into())?;
        }
        Ok(read?)
    }

    fn submissions(&mut self, place: &Place, input: &mut dyn Read) -> Outcome {
        let (mut buffer, mut splitter, mut count) = (Vec::new(), Splitter::default(), 0);
        loop {
            let read = input.take(CHUNK).read_to_end(&mut buffer);
            let is_all = !matches!(read, Ok(length) if length as u64 == CHUNK);
            if splitter.next_start(&buffer, is_all).is_some() {
                let splitter = std::mem::take(&mut splitter);
                buffer = self.leading_submissions(place, buffer.into(), splitter, is_all, &mut count)?.bytes().to_vec();
            }
            if is_all {
                return self.last_submission(&numbered(place, count, true), buffer, read.map(drop));
            }
            check_size(buffer.len() as u64)?;
        }
    }

    /// Emits each submission that another follows, and returns the last.
    fn leading_submissions(
        &mut self,
        place: &Place,
        file: StoredFile,
        mut splitter: Splitter,
        is_all: bool,
        count: &mut usize,
    ) -> Outcome<StoredFile> {
        let (markup, mut start) = (file.markup(), 0);
        while let Some(length) = std::mem::take(&mut splitter).next_start(&markup[start..], is_all) {
            self.one(&numbered(place, *count, false), file.part(start..start + length))?;
            (start, *count) = (start + length, *count + 1);
        }
        Ok(if start == 0 { file } else { file.part(start..markup.len()) })
    }
}

/// Whether a file named as compressed is not, or is named as a day's submissions and holds none.
fn is_bad_download(place: &Place, name: &str, bytes: &[u8]) -> bool {
    let stem = without_compression(name);
    let is_named_as_day = || chrono::NaiveDate::parse_from_str(stem, "%Y%m%d").is_ok();
    stem != name && (place.layers == 0 || is_named_as_day()) && !submission::is_envelope(bytes)
}

/// The submissions in a run are named `#1`, `#2` and so on. An only one is the file itself.
fn numbered(place: &Place, before: usize, is_last: bool) -> Place {
    if before == 0 && is_last { place.clone() } else { place.join(&format!("#{}", before + 1)) }
}

fn read_all(input: &mut dyn Read, size: Option<u64>, bytes: &mut Vec<u8>) -> io::Result<()> {
    let expected = size.unwrap_or(0);
    check_size(expected)?;
    bytes.try_reserve_exact(expected as usize)?;
    let length = input.take(LARGEST_SUBMISSION + 1).read_to_end(bytes)? as u64;
    if length < expected {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    check_size(length)
}
