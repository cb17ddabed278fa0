//! Writes and reads single Parquet files.

mod inspect;
mod merge_sort;
mod parquet_file;
mod row_group;
mod seal;
mod spill;
mod staged_file;
mod staging;

pub use inspect::{Depth, Found, inspect, open_intact, unless_damaged};
pub use merge_sort::MergeSort;
pub use parquet_file::{BATCH_ROWS, ParquetFile, Run, slice};
pub use row_group::RowGroupEncoder;
pub use spill::{Deposit, Spill};
pub use staged_file::{Encoded, Piece, Runs, StagedFile};
pub use staging::Staging;
