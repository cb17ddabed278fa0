//! The dataset: `<table>/year=YYYY/*.parquet` in a folder or an object store, and the records that keep it whole.
//!
//! Runs publish batches of files and never talk to each other. `finish` then removes duplicates, applies corrections,
//! and brings the index up to date.
//!
//! Each module uses only those before it: `storage`, `columns`, `files`, `records`, `views`, `dataset`, `read`, `write`.

mod columns;
mod dataset;
mod files;
mod read;
mod records;
pub mod storage;
mod views;
mod write;

pub use columns::schema::TableSchema;
pub use columns::table_builder::Rows;
pub use dataset::{Dataset, Session};
pub use read::query::{Listing, Query};
pub use read::reference::reference;
pub use read::status::{Status, TableSize};
pub use records::index::{Damage, Entry, year_bucket};
pub use records::layout::{FORMAT_VERSION, Layout};
pub use records::ledger::{Ledger, Reading, Receipt, RunSettings, State};
pub use records::table_set::TableSet;
pub use views::VIEWS;
pub use write::batch::{Batch, Chunk, Writer};
