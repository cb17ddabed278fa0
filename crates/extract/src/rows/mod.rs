//! The rows of every table, as plain structs. Each is declared once, with `row!`: its columns, its Parquet
//! reader and writer, and its entry in the table reference all follow from that declaration.

#[macro_use]
mod declare;
mod columns;
mod companies;
mod corrections;
mod facts;
mod filing_tables;
mod filings;
mod filter;
mod financials;
mod problems;
mod sections;
mod tables;
mod values;

pub use columns::*;
pub use companies::*;
pub use corrections::*;
pub use facts::*;
pub use filing_tables::*;
pub use filings::*;
pub use filter::*;
pub use financials::*;
pub use problems::*;
pub use sections::*;
pub use tables::*;
pub use values::*;
