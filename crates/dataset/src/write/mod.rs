//! The commit protocol: runs publish batches, `finish` removes duplicates and applies corrections, `compact` copies.
//! A new release grows a dataset before it writes to it, and `repair` puts right what happened to it from outside.

pub mod batch;
pub mod compact;
pub mod deduplicate;
pub mod finish;
mod grow;
mod rebuild;
pub mod repair;
mod sort_table;
