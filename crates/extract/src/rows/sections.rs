//! The `sections` and `items` tables.

use super::values::{ArcStr, CompactString};
use crate::span::Span;

row! {
    table = "sections", key = ["document", "node_id"];
    /// One row per node of a document's tree, in reading order.
    pub struct Section {
        /// The document.
        pub document: u32,
        /// A stable dotted path: in a usual 10-K, Part I is `1` and Item 1 is `1.1`.
        pub node_id: CompactString,
        /// Null at the top.
        pub parent_id: Option<CompactString>,
        /// Its place in the document's reading order, from 0.
        pub ordinal: u32,
        /// What it is.
        pub kind: SectionKind,
        /// The Part it lies in: `II`.
        pub part: Option<CompactString>,
        /// The Item it lies in: `1A`.
        pub item: Option<CompactString>,
        /// Its heading; null on leaves.
        pub title: Option<ArcStr>,
        /// The titles above it.
        pub path: Vec<ArcStr>,
        /// A leaf's content, as Markdown.
        pub text: Option<String>,
        /// About how many tokens it holds, with all below it.
        pub tokens: u32,
        /// A table leaf's row in `tables`.
        pub table_id: Option<u32>,
        /// The node with all below it.
        pub span: Span,
        /// What it is about, from the nearest Item or title at or above it: `risk_factors`, `income_taxes`.
        pub topic: Option<CompactString>,
        /// The number printed on the page where it starts: `12`, `F-3`, `iv`.
        pub page: Option<CompactString>,
    }
}

names! {
    pub enum SectionKind {
        Text = "text",
        Cover = "cover",
        Toc = "toc",
        Part = "part",
        Item = "item",
        Heading = "heading",
        Table = "table",
        Signatures = "signatures",
    }
}

row! {
    table = "items", key = ["document", "part", "item"];
    /// One row per Item. A combined heading gives a row for each of its Items.
    pub struct Item {
        /// The document.
        pub document: u32,
        /// `II`; null in forms with no Parts.
        pub part: Option<CompactString>,
        /// `1A`, `2.02` or `cover`.
        pub item: CompactString,
        /// Its subject, the same across forms and eras: `risk_factors`, `mda`.
        pub topic: Option<CompactString>,
        /// Its heading as printed.
        pub title: Option<ArcStr>,
        /// Its node in `sections`.
        pub node_id: Option<CompactString>,
        /// The whole Item as Markdown, tables included.
        pub text: Option<String>,
        /// Whether it only points to an exhibit or to other pages.
        pub is_pointer: bool,
        /// The text pointed to, if the submission has it.
        pub incorporated_text: Option<String>,
        /// From 0 to 1: the weight of evidence that the Item starts here.
        pub confidence: f64,
        /// The whole Item.
        pub span: Span,
    }
}
