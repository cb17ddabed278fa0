//! Answers questions about a dataset.

pub mod query;
pub mod status;
pub mod survey;
pub mod text_scan;
