//! A filing with nothing hidden, for reading its answer keys.

use crate::document::Parsed;
use crate::rows::{Filing, Format};
use crate::span::Span;
use crate::submission::{Body, Document, Submission};
use crate::xbrl::Facts;

pub struct Evidence<'a> {
    pub submission: &'a Submission<'a>,
    pub filing: &'a Filing,
    /// The documents that extractors read, each with its body at the same index.
    pub documents: &'a [Parsed<'a>],
    pub bodies: &'a [(&'a Document<'a>, Body<'a>)],
    pub facts: &'a Facts,
}

impl Evidence<'_> {
    /// The documents that a person reads, with their bodies.
    pub fn pages(&self) -> impl Iterator<Item = (&Parsed<'_>, &(&Document<'_>, Body<'_>))> {
        self.documents
            .iter()
            .zip(self.bodies)
            .filter(|(page, _)| page.format != Format::XbrlInstance && !page.is_schedule())
    }

    /// The document of the filing's own form, if it can be read.
    pub fn report(&self) -> Option<(u32, Span)> {
        let form = self.filing.key.form.as_deref()?;
        let is_report = |page: &Parsed| page.r#type.is_empty() || page.r#type.eq_ignore_ascii_case(form);
        self.pages()
            .find(|(page, _)| is_report(page))
            .map(|(page, (document, _))| (page.sequence, document.stored_span()))
    }
}
