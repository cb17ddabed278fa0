//! The commit protocol: runs publish batches, `finish` removes duplicates and applies corrections, `compact` copies.

pub mod batch;
pub mod compact;
pub mod deduplicate;
pub mod finish;
