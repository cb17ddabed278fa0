//! The dataset: `<table>/year=YYYY/*.parquet` in a folder or an object store, and the records that keep it whole.
//!
//! Runs publish batches of files and never talk to each other. `finish` then removes duplicates, applies corrections,
//! and brings the index up to date.
//!
//! Each module uses only those before it: `storage`, `columns`, `files`, `records`, `views`, `dataset`,
//! `completeness`, `read`, `write`.

mod columns;
mod completeness;
mod dataset;
mod files;
mod read;
mod records;
pub mod storage;
mod views;
mod write;

pub use columns::{Column, KEY_COLUMNS, Rows, TableSchema};
pub use completeness::{Completeness, List, ListedFiling, Lists, Missing, Quarter, Scope};
pub use dataset::{Dataset, Session};
pub use files::MergeSort;
pub use read::query::{Listing, Query};
pub use read::status::{Status, TableSize};
pub use read::text_scan::{Coverage, NodeText, TextScope};
pub use records::{
    Awaited, Damage, Entry, FORMAT_VERSION, Layout, Ledger, Reading, Receipt, RunSettings, State, TableSet, year_bucket,
};
pub use views::VIEWS;
pub use write::batch::{Batch, Chunk, Writer};
pub use write::repair::Repairs;
