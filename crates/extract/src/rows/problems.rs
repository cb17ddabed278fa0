//! The `problems` table.

row! {
    table = "problems", key = [];
    /// One row per problem.
    #[derive(serde::Deserialize)]
    pub struct Problem {
        /// The input that holds it.
        pub source: String,
        /// The document's sequence number; null when no one document is at fault.
        pub document: Option<u32>,
        /// The stage that met it.
        pub stage: Stage,
        /// An `error` means that something was lost, and makes a run exit with 1. A `warning` does neither.
        pub severity: Severity,
        /// A stable name for its kind, such as `truncated_submission`.
        pub code: super::values::CompactString,
        /// What went wrong, in words.
        pub message: String,
    }
}

names! {
    pub enum Stage {
        Source = "source",
        Submission = "submission",
        Route = "route",
        Document = "document",
        Xbrl = "xbrl",
        Tables = "tables",
        Statements = "statements",
        Sections = "sections",
        Financials = "financials",
        Audit = "audit",
    }
}

names! {
    pub enum Severity {
        Error = "error",
        Warning = "warning",
    }
}

impl Problem {
    /// Something in the input could not be read.
    pub fn error(stage: Stage, code: &'static str, message: impl Into<String>) -> Self {
        Self { stage, code: super::values::CompactString::const_new(code), message: message.into(), ..Self::default() }
    }

    /// All was read, but something is missing or odd.
    pub fn warning(stage: Stage, code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(stage, code, message) }
    }

    pub fn in_document(self, document: u32) -> Self {
        Self { document: Some(document), ..self }
    }
}
