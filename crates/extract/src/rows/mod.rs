//! The rows of every table, as plain structs. Each is declared once, with `row!`: its columns, its Parquet
//! reader and writer, and its entry in the table reference all follow from that declaration.

#[macro_use]
mod declare;
mod columns;
mod companies;
mod corrections;
mod facts;
mod filings;
mod financials;
mod problems;
mod sections;
mod tables;
mod values;

pub use columns::*;
pub use companies::*;
pub use corrections::*;
pub use facts::*;
pub use filings::*;
pub use financials::*;
pub use problems::*;
pub use sections::*;
pub use tables::*;
pub use values::*;

/// All that was extracted from one filing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filing {
    pub key: Key,
    pub about: FilingRow,
    pub parties: Vec<Party>,
    pub documents: Vec<DocumentRow>,
    pub facts: Vec<Fact>,
    pub tables: Vec<Table>,
    pub cells: Vec<Cell>,
    pub sections: Vec<Section>,
    pub items: Vec<Item>,
    pub financials: Vec<Financial>,
    pub problems: Vec<Problem>,
}

names! {
    /// The tables of a dataset that filings fill.
    pub enum TableName {
        Filings = "filings",
        Parties = "parties",
        Documents = "documents",
        Facts = "facts",
        Tables = "tables",
        Cells = "cells",
        Sections = "sections",
        Items = "items",
        Financials = "financials",
        Problems = "problems",
    }
}
