//! Answers questions about a dataset.

pub mod calendar;
pub mod query;
pub mod status;
