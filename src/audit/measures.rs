//! What an audit measures.

use edgarmill_extract::names;

names! {
    pub enum Measure {
        FactsRecall = "facts_recall",
        FactsPrecision = "facts_precision",
        FactsText = "facts_text",
        StatementRecall = "statement_recall",
        StatementPrecision = "statement_precision",
        StatementPrecisionHigh = "statement_precision_high",
        StatementRowOrder = "statement_row_order",
        LayoutFound = "layout_found",
        LayoutValue = "layout_value",
        Layout = "layout",
        LayoutHigh = "layout_high",
        LayoutMedium = "layout_medium",
        LayoutLow = "layout_low",
        LayoutUnit = "layout_unit",
        LayoutCurrency = "layout_currency",
        LayoutInstance = "layout_instance",
        FinancialsRecall = "financials_recall",
        FinancialsPrecision = "financials_precision",
        ScheduleRecall = "financials_ex27_recall",
        SchedulePrecision = "financials_ex27_precision",
        Repeats = "repeats",
        Sums = "sums",
        ItemsExpected = "items_expected",
        Items8k = "items_8k",
        OutlineContents = "outline_contents",
        OutlineSiblings = "outline_siblings",
        OutlineNotes = "outline_notes",
        OutlineNoteSiblings = "outline_note_siblings",
        TextCoverage = "text_coverage",
    }
}

names! {
    /// A group of measures that test one extractor.
    pub enum Area {
        Facts = "Facts",
        Statements = "Statements",
        Layout = "Layout",
        Financials = "Financials",
        Repeats = "Repeats",
        Sums = "Sums",
        Items = "Items",
        Outlines = "Outlines",
        Text = "Text",
    }
}

impl Measure {
    /// Its area, what it counts, and what a reader should understand by it.
    fn about(self) -> (Area, &'static str, &'static str) {
        use Area::{Facts, Financials, Items, Layout, Outlines, Repeats, Statements, Sums, Text};
        match self {
            Self::FactsRecall => (Facts, "numbers", "Numbers in the SEC's extraction that were read from the report"),
            Self::FactsPrecision => (Facts, "numbers", "Numbers read from the report that the SEC's extraction has"),
            Self::FactsText => (Facts, "facts", "Non-numeric facts whose text equals the SEC's"),
            Self::StatementRecall => {
                (Statements, "cells", "Cells of the SEC's rendered statements that were projected")
            }
            Self::StatementPrecision => (Statements, "cells", "Projected cells that the SEC's rendering has"),
            Self::StatementPrecisionHigh => (Statements, "cells", "The same, in statements rated high"),
            Self::StatementRowOrder => (Statements, "rows", "Neighbouring rows in the SEC's order"),
            Self::LayoutFound => (Layout, "figures", "Tagged figures found as numeric cells, with the tags hidden"),
            Self::LayoutValue => (Layout, "figures", "Those read with the right scale and sign"),
            Self::Layout => (Layout, "figures", "Those read with the right value and period"),
            Self::LayoutHigh => (Layout, "figures", "The same, in cells rated high when the tags are not hidden"),
            Self::LayoutMedium => (Layout, "figures", "The same, in cells rated medium"),
            Self::LayoutLow => (Layout, "figures", "The same, in cells rated low"),
            Self::LayoutUnit => (Layout, "figures", "Figures rightly read as money, shares, per share or none of them"),
            Self::LayoutCurrency => (Layout, "figures", "Amounts of money read in the right currency"),
            Self::LayoutInstance => (Layout, "figures", "Right value and period, against a separate instance"),
            Self::FinancialsRecall => (Financials, "metrics", "Tagged metrics read rightly from the printed page"),
            Self::FinancialsPrecision => (Financials, "metrics", "Metrics read from the page that equal their tags"),
            Self::ScheduleRecall => (Financials, "metrics", "EX-27 metrics read rightly from the printed page"),
            Self::SchedulePrecision => (Financials, "metrics", "Metrics read from the page that equal the EX-27"),
            Self::Repeats => (Repeats, "metrics", "Printed metrics with the scale and sign that other filings give"),
            Self::Sums => (Sums, "sums", "Sums and identities in tables that hold"),
            Self::ItemsExpected => (Items, "Items", "Items that a periodic report must have, found"),
            Self::Items8k => (Items, "Items", "8-K Items on which the text and the header agree"),
            Self::OutlineContents => (Outlines, "entries", "Entries of a report's contents that have a heading"),
            Self::OutlineSiblings => (Outlines, "pairs", "Entries listed side by side whose headings are siblings"),
            Self::OutlineNotes => (Outlines, "notes", "Numbers of notes, up to the highest, that have a heading"),
            Self::OutlineNoteSiblings => (Outlines, "pairs", "Neighbouring notes that are siblings"),
            Self::TextCoverage => (Text, "characters", "Visible letters and digits that reach a section"),
        }
    }

    pub fn area(self) -> Area {
        self.about().0
    }

    pub fn unit(self) -> &'static str {
        self.about().1
    }

    pub fn meaning(self) -> &'static str {
        self.about().2
    }

    /// Whether it looks again at what another measure counts. Such a measure is left out of its area's rate.
    pub fn is_detail(self) -> bool {
        use Measure::*;
        matches!(
            self,
            StatementPrecisionHigh
                | LayoutFound
                | LayoutValue
                | LayoutHigh
                | LayoutMedium
                | LayoutLow
                | LayoutUnit
                | LayoutCurrency
                | FinancialsPrecision
                | SchedulePrecision
        )
    }
}

impl Area {
    /// What it is held against.
    pub fn key(self) -> &'static str {
        match self {
            Self::Facts => "against the SEC's extraction",
            Self::Statements => "against the SEC's rendering",
            Self::Layout => "against hidden tags",
            Self::Financials => "against hidden tags and EX-27",
            Self::Repeats => "against the company's other filings",
            Self::Sums => "that hold in tables",
            Self::Items => "against the form and the header",
            Self::Outlines => "against contents and note numbers",
            Self::Text => "that reaches a section",
        }
    }
}
