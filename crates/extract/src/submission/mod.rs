//! Splits a filing into its header and its documents, and tells what kind each is.

mod cover_page;
mod current_items;
mod document;
mod encoding;
mod envelope;
mod fields;
mod files;
mod form;
mod format;
mod header;
mod holes;
mod listing;
mod path;
mod repair;
mod stored;
mod tags;
#[cfg(test)]
mod tests;

pub use current_items::CURRENT_ITEMS;
pub use document::{Document, Wrapper};
pub use encoding::{StoredFile, is_wide, start_of};
pub use envelope::{PEM_PREAMBLE, PEM_START, has_capital_tags, has_document, is_complete_submission, is_envelope};
pub use files::is_report;
pub use form::{Exhibit, Family, Form};
pub use format::reason_to_skip;
pub use header::{Action, Dialect, Header};
pub use listing::{Listing, is_metadata};
pub use path::{accession_in, as_filed, file_name, has_ending, path_text, without_compression};
pub use repair::{Body, BodyOffsets, Transport};
pub use stored::{Stored, StoredAs, Submission};
pub use tags::{find_accession, without_preamble};
