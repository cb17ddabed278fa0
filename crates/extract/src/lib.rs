//! Turns the bytes of an SEC EDGAR submission into rows. It knows nothing of files, Arrow or the network.

pub mod context;
pub mod document;
pub mod english;
pub mod extract;
pub mod financials;
pub mod markdown;
pub mod markup;
pub mod model;
pub mod period;
pub mod rating;
pub mod rows;
mod scan;
pub mod sections;
pub mod span;
pub mod statements;
pub mod submission;
pub mod tables;
pub mod xbrl;
