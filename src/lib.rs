//! Turns SEC EDGAR submissions into rows: facts, statements, tables and section trees.

pub mod audit;
pub mod company_list;
pub mod fetch;
mod figures;
pub mod job;
pub mod job_file;
pub mod progress;
pub mod reader;
pub mod source;

pub use edgarmill_dataset as dataset;
pub use edgarmill_extract::{
    document, english, extract, financials, markup, rows, sections, span, statements, submission, tables, xbrl,
};
