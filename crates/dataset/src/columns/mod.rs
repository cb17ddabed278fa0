//! Rows to Arrow columns, and back.

mod column_builder;
mod decode;
mod schema;
mod string_columns;
mod table_builder;

pub use decode::decode;
pub use schema::{Column, KEY_COLUMNS, SELDOM_REPEATED, TableSchema};
pub use table_builder::{Rows, TableBuilder};
