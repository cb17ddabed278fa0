//! Rows to Arrow columns, and back.

pub mod column_builder;
pub mod decode;
pub mod schema;
pub mod string_columns;
pub mod table_builder;
