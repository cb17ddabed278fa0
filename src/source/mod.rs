//! Finds the inputs and streams the filings out of them, whatever they are packed in.

mod archive;
mod decompress;
mod discover;
mod file_type;
mod filing_folders;
mod limits;
mod read;
mod read_ahead;
mod split;
mod unpack;

pub(crate) use decompress::Decompressor;
pub use discover::discover;
pub(crate) use file_type::{ABSENT, BLOCKED, HEAD, UNDECLARED, is_tar};
pub use limits::LARGEST_SUBMISSION;
pub use read::Source;
pub(crate) use read_ahead::read_ahead;
pub use unpack::Event;
