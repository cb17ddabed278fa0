//! Writes and reads single Parquet files.

mod inspect;
mod parquet_file;
mod row_group;
mod seal;
mod staged_file;
mod staging;

pub use inspect::{Depth, Found, inspect, open_intact, unless_damaged};
pub use parquet_file::{BATCH_ROWS, ParquetFile, Run, slice};
pub use row_group::RowGroupEncoder;
pub use staged_file::{Encoded, Piece, Runs, StagedFile};
pub use staging::Staging;
