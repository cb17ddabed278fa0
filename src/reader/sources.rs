//! Numbers the citations of an answer that has many.

use std::fmt::Write;

use super::citation::Citation;
use super::view::FilingView;
use crate::span::Span;

/// Each place is cited once, however many figures or sentences come from it.
#[derive(Default)]
pub struct Sources {
    places: Vec<(String, u32, Span)>,
    list: String,
}

impl Sources {
    /// The mark, such as `[2]`, of a span of a document. With no place, it is that of the report as a whole.
    pub fn mark(&mut self, view: &FilingView, place: Option<(u32, Span)>) -> String {
        let report = view.filing.documents.first();
        let (document, span) = place.or(report.map(|row| (row.document, row.span))).unwrap_or_default();
        let key = (view.about.accession.clone(), document, span);
        let known = self.places.iter().position(|other| *other == key);
        let mark = format!("[{}]", known.unwrap_or(self.places.len()) + 1);
        if known.is_none() {
            self.places.push(key);
            _ = write!(self.list, "{mark} ");
            let citation = match place {
                Some(_) => view.cite(document, span),
                // An empty span has no words to link to.
                None => Citation { byte_start: span.start, byte_end: span.end, ..view.cite(document, Span::default()) },
            };
            citation.write(&mut self.list, &view.about);
        }
        mark
    }

    /// Every citation, after its mark.
    pub fn list(&self) -> &str {
        &self.list
    }
}
