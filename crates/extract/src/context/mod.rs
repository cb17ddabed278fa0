//! What every later stage needs to know about a filing, worked out once from its header and its documents.
//!
//! Captions, headers and labels belong here because the fiscal calendar and the currency are read from them.

mod calendar;
mod caption;
mod fiscal_year;
pub mod outline;
mod quoted_amounts;
mod scale_notes;
mod statement_caption;

use std::cell::OnceCell;

pub use calendar::{Calendar, same_end};
use outline::Outline;
pub use quoted_amounts::{QuotedAmounts, Support, shares_on_cover};
pub use scale_notes::{NoteKind, StandingNote, part_starts};
pub use statement_caption::StatementCaption;

use crate::document::Parsed;
use crate::document::pages::Pages;
use crate::submission::{Exhibit, Header};

/// Each part is worked out when it is first asked for, so a run that wants only sections doesn't pay for the grids.
/// The form is `header.form()`, and a document's kind of exhibit is `document.exhibit()`.
pub struct Context<'a> {
    pub header: &'a Header,
    pub documents: &'a [Parsed<'a>],
    pages: OnceCell<Vec<Pages<'a>>>,
    outlines: OnceCell<Vec<Outline<'a>>>,
    calendar: OnceCell<Calendar<'a>>,
}

/// The grids of one document, and what the document says of them all.
pub struct DocumentGrids<'a> {
    pub document: &'a Parsed<'a>,
    pub outlines: &'a [Outline<'a>],
    /// In order.
    pub notes: Vec<StandingNote>,
    /// The report whose cover speaks for it. Other exhibits may be about other companies.
    pub report: Option<&'a Parsed<'a>>,
}

impl<'a> Context<'a> {
    /// `header` has been completed from the cover facts, and the grids of `documents` are numbered.
    pub fn new(header: &'a Header, documents: &'a [Parsed<'a>]) -> Self {
        Context { header, documents, pages: OnceCell::new(), outlines: OnceCell::new(), calendar: OnceCell::new() }
    }

    /// In step with `documents`.
    pub fn pages(&self) -> &[Pages<'a>] {
        self.pages.get_or_init(|| self.documents.iter().map(Pages::of).collect())
    }

    /// Each grid's caption, headers and labels, by `table_id`.
    pub fn outlines(&self) -> &[Outline<'a>] {
        self.outlines.get_or_init(|| outline::read_all(self.pages()))
    }

    pub fn calendar(&self) -> &Calendar<'a> {
        self.calendar.get_or_init(|| Calendar::new(self.header, self.outlines()))
    }

    /// The documents that have grids, in order.
    pub fn grids_by_document(&self) -> impl Iterator<Item = DocumentGrids<'_>> {
        self.documents.iter().filter_map(|document| {
            let first = document.content.grids().next()?.id as usize;
            let outlines: &[Outline] = &self.outlines()[first..first + document.content.grids().count()];
            let has_figures = outlines.iter().any(Outline::has_figures);
            let notes = if has_figures { scale_notes::read(&document.content) } else { Vec::new() };
            let is_report = document.exhibit().is_none_or(|exhibit| exhibit == Exhibit::ANNUAL_REPORT);
            Some(DocumentGrids { document, outlines, notes, report: self.documents.first().filter(|_| is_report) })
        })
    }
}
