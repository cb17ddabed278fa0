//! Tests through the command line and the public library, in one binary so that it links once.

mod audit;
mod common;
mod dataset;
#[allow(dead_code, reason = "the extractors' own tests use the rest")]
#[path = "../../crates/extract/tests/rows/common.rs"]
mod filings;
mod inputs;
mod job_files;
mod reading;
mod reference;
mod search;
