//! Finds a report's Items: by their headings, or else through its cross-reference index.

pub mod candidates;
pub mod choice;
pub mod contents;
pub mod cross_reference;
pub mod index;
pub mod page_references;
