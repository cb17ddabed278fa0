//! Finds the inputs and streams the filings out of them, whatever they are packed in.

mod archive;
mod discover;
mod frames;
mod group;
mod kind;
mod limits;
mod object;
mod split;
mod unpack;

use std::io::{Read, Seek};
use std::ops::ControlFlow;

use bytes::Bytes;
pub use discover::discover;
pub(crate) use frames::Frames;
use kind::Kind;
pub(crate) use kind::{ABSENT, BLOCKED, HEAD, UNDECLARED, is_tar};
pub use limits::LARGEST_SUBMISSION;
use limits::{Budget, Meter, Metered};
use object::Object;
use unpack::{Outcome, Place, Unpacker};

use crate::rows::Problem;
use crate::submission::Stored;

/// One input that is read, and later skipped, as a whole: a file, or the folder of one filing.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its absolute path or URL.
    pub location: String,
    /// Its size as stored.
    pub size: u64,
    /// Changes whenever its content may have.
    pub version: String,
    objects: Vec<Object>,
}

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

impl Source {
    /// Streams the source's filings, in order, until `sink` breaks.
    pub fn read(&self, sink: &mut dyn FnMut(Event) -> ControlFlow<()>) {
        let (budget, stored) = (&Budget::new(self.size), &Meter::default());
        let mut unpacker = Unpacker { source: &self.location, size: self.size, sink, budget, stored, reported: 0 };
        let outcome = match &self.objects[..] {
            [object] => read_object(&mut unpacker, object),
            objects => unpacker.separate_files(objects),
        };
        if unpacker.report(&Place::default(), outcome).is_ok() && unpacker.reported < self.size {
            let _ = (unpacker.sink)(Event::Progress(self.size - unpacker.reported));
        }
    }
}

fn read_object(unpacker: &mut Unpacker, object: &Object) -> Outcome {
    let place = Place::default();
    let loose = if object.is_small() { unpacker.bytes(&place, object.load()?)? } else { read_large(unpacker, object)? };
    loose.map_or(Ok(()), |bytes| unpacker.alone(&place, bytes))
}

/// Looks at its first bytes before choosing between loading, streaming and seeking.
fn read_large(unpacker: &mut Unpacker, object: &Object) -> Outcome<Option<Bytes>> {
    let (place, mut input, mut head) = (Place::default(), object.open()?, Vec::with_capacity(kind::HEAD));
    input.by_ref().take(kind::HEAD as u64).read_to_end(&mut head)?;
    match kind::of(&head, object.name()) {
        Kind::Zip => {
            input.rewind()?;
            unpacker.zip(&place, Metered(input, unpacker.stored)).map(|()| None)
        }
        Kind::Submissions | Kind::Loose if object.is_on_disk() => unpacker.bytes(&place, object.load()?),
        _ => unpacker.stream(&place, &mut Metered(head.chain(input), unpacker.stored), Some(object.size)),
    }
}
