//! Measures a dataset against EDGAR's own lists of filings.
//!
//! A job that fetches stores each quarter's list in the dataset, with the outcome of comparing the two. The outcome
//! stands until the list changes, or a part of the dataset's index that holds one of its accessions.

mod calendar;
mod compare;
mod lists;
mod quarter;
mod report;
mod scope;

pub use compare::{ListedFiling, Missing};
pub use lists::{List, Lists};
pub use quarter::Quarter;
pub use report::Completeness;
pub use scope::Scope;
