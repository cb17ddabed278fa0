//! The one list of the tables that a filing fills. [`Filing`], [`TableName`], the dataset's layout, and the code
//! that writes and loads a filing all follow from it.

use super::columns::Row;
use super::values::Key;
use super::{facts, filings, financials, problems, sections, tables};
use crate::span::Span;

/// Does the same to each table of a filing, whatever the type of its rows.
pub trait TableVisitor {
    fn table<R: Row + Send>(&mut self, rows: &mut Vec<R>);
}

macro_rules! filing_tables {
    (
        Filings, version = $filings:literal;
        $($variant:ident = $name:literal, version = $version:literal, $field:ident: $row:ty, spans = [$($span:ident)?];)*
    ) => {
        /// All that was extracted from one filing.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Filing {
            pub key: Key,
            /// Its one row of `filings`.
            pub about: filings::FilingRow,
            $(pub $field: Vec<$row>,)*
        }

        names! {
            /// The tables of a dataset that filings fill.
            pub enum TableName {
                Filings = "filings",
                $($variant = $name,)*
            }
        }

        impl TableName {
            /// The version of the extractors in which the same input last began to give this table different rows.
            pub fn version(self) -> u32 {
                match self {
                    Self::Filings => $filings,
                    $(Self::$variant => $version,)*
                }
            }

            /// The version of the extractors as a whole.
            pub fn latest_version() -> u32 {
                Self::ALL.iter().map(|table| table.version()).max().unwrap_or_default()
            }
        }

        impl Filing {
            /// Shows the visitor each table, in the order of [`TableName::ALL`]. It may take or replace the rows.
            pub fn visit_tables(&mut self, visitor: &mut impl TableVisitor) {
                let mut about = vec![std::mem::take(&mut self.about)];
                visitor.table(&mut about);
                self.about = about.pop().unwrap_or_default();
                $(visitor.table(&mut self.$field);)*
            }

            /// Replaces each span that counts in a document's bytes. `map` also gets the document's sequence number.
            pub fn map_spans(&mut self, map: impl Fn(u32, Span) -> Span) {
                $($(for row in &mut self.$field {
                    let span: Option<&mut Span> = (&mut row.$span).into();
                    if let (Some(document), Some(span)) = (Option::<u32>::from(row.document), span) {
                        *span = map(document, *span);
                    }
                })?)*
            }
        }
    };
}

// `spans` names the field that an extractor fills with offsets into the row's `document`. The span of a row of
// `documents` is not one: it counts in the stored submission from the start. Datasets store a table's place in this
// list, so a new table goes last.
//
// A filing records only the highest version that read it. So a table that is new, or whose rows change, takes one more
// than the highest version in this list.
filing_tables! {
    Filings, version = 3;
    Parties = "parties", version = 2, parties: filings::Party, spans = [];
    Documents = "documents", version = 3, documents: filings::DocumentRow, spans = [];
    Facts = "facts", version = 3, facts: facts::Fact, spans = [span];
    Tables = "tables", version = 3, tables: tables::Table, spans = [span];
    Cells = "cells", version = 3, cells: tables::Cell, spans = [span];
    Sections = "sections", version = 3, sections: sections::Section, spans = [span];
    Items = "items", version = 3, items: sections::Item, spans = [span];
    Financials = "financials", version = 3, financials: financials::Financial, spans = [];
    Problems = "problems", version = 3, problems: problems::Problem, spans = [];
}

#[cfg(test)]
mod tests {
    use super::*;

    impl TableVisitor for Vec<&'static str> {
        fn table<R: Row>(&mut self, _: &mut Vec<R>) {
            self.push(R::TABLE);
        }
    }

    #[test]
    fn each_table_is_listed_under_the_name_that_its_row_declares() {
        let mut declared = Vec::new();
        Filing::default().visit_tables(&mut declared);
        assert_eq!(declared, TableName::ALL.iter().map(|name| name.as_str()).collect::<Vec<_>>());
    }
}
