//! Writes and reads single Parquet files.

pub mod parquet_file;
pub mod row_group;
pub mod staged_file;
pub mod staging;
