//! Turns SEC EDGAR submissions into rows: facts, statements, tables and section trees.

pub mod audit;
pub mod dataset;
pub mod document;
pub mod extract;
pub mod fetch;
pub mod financials;
pub mod job;
mod lexicon;
pub mod reader;
pub mod route;
pub mod rows;
mod scan;
pub mod sections;
pub mod source;
pub mod span;
pub mod statements;
pub mod submission;
pub mod tables;
pub mod xbrl;
