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
    ($($variant:ident = $name:literal, $field:ident: $row:ty, spans = [$($span:ident)?];)*) => {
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
// list, so the order must not change.
filing_tables! {
    Parties = "parties", parties: filings::Party, spans = [];
    Documents = "documents", documents: filings::DocumentRow, spans = [];
    Facts = "facts", facts: facts::Fact, spans = [span];
    Tables = "tables", tables: tables::Table, spans = [span];
    Cells = "cells", cells: tables::Cell, spans = [span];
    Sections = "sections", sections: sections::Section, spans = [span];
    Items = "items", items: sections::Item, spans = [span];
    Financials = "financials", financials: financials::Financial, spans = [];
    Problems = "problems", problems: problems::Problem, spans = [];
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
