//! The dataset: Parquet tables.

mod build;
mod schema;

pub use build::{Rows, TableBuilder};
pub use schema::{Layout, TableSchema};
