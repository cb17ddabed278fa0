//! The `facts` table.

use super::values::{ArcStr, CompactString, Date, Dimensions};
use crate::span::Span;

row! {
    table = "facts", key = ["fact_id"];
    /// One row per distinct fact. Duplicates collapse to the most precise; inconsistent ones all stay.
    pub struct Fact {
        /// Its number within the filing, from 0.
        pub fact_id: u32,
        /// The concept with its prefix: `us-gaap:Revenues`.
        pub concept: ArcStr,
        /// Null for an instant.
        pub period_start: Option<Date>,
        /// The date as the filing writes it.
        pub period_end: Option<Date>,
        /// Axes and their members; empty when consolidated.
        pub dimensions: Dimensions,
        /// Without prefixes: `USD`, `shares`, `USD/shares`. Null for a non-numeric fact.
        pub unit: Option<ArcStr>,
        /// The stated accuracy; null when exact (`INF`) or not stated.
        pub decimals: Option<i32>,
        /// The filed value. Parentheses around a tagged number change nothing. Null when nil or non-numeric.
        pub value: Option<f64>,
        /// The exact number, or the content of a non-numeric fact as readable text. Null when nil.
        pub text: Option<CompactString>,
        /// Where it was read.
        pub origin: Origin,
        /// Whether a duplicate disagrees with it.
        pub is_inconsistent: bool,
        /// The text of its footnotes.
        pub footnotes: Vec<String>,
        /// The document that holds it.
        pub document: u32,
        /// Its element.
        pub span: Span,
    }
}

names! {
    pub enum Origin {
        Inline = "inline",
        Instance = "instance",
        Ex27 = "ex27",
    }
}
