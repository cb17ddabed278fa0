//! A source, and the choice between loading, streaming and seeking in it.

use std::io::{Read, Seek};
use std::ops::ControlFlow;

use bytes::Bytes;

use super::file_type::{self, FileType};
use super::limits::{Budget, Meter, Metered};
use super::unpack::{Event, Outcome, Place, Unpacker};
use crate::dataset::storage::Object;

/// One input that is read, and later skipped, as a whole: a file, or the folder of one filing.
#[derive(Clone, Debug)]
pub struct Source {
    /// Its absolute path or URL.
    pub location: String,
    /// Its size as stored.
    pub size: u64,
    /// Changes whenever its content may have.
    pub version: String,
    pub(super) objects: Vec<Object>,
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
    let (place, mut input, mut head) = (Place::default(), object.open()?, Vec::with_capacity(file_type::HEAD));
    input.by_ref().take(file_type::HEAD as u64).read_to_end(&mut head)?;
    match file_type::of(&head, object.name()) {
        FileType::Zip => {
            input.rewind()?;
            unpacker.zip(&place, Metered(input, unpacker.stored)).map(|()| None)
        }
        FileType::Submissions | FileType::Loose if object.is_on_disk() => unpacker.bytes(&place, object.load()?),
        _ => unpacker.stream(&place, &mut Metered(head.chain(input), unpacker.stored), Some(object.size)),
    }
}
