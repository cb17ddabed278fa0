//! Job files: fetch, extract and audit in one command.

mod batch;
mod measure;
mod settings;
mod steps;

pub use settings::{Audit, Fetch, Job};
