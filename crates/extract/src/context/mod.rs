//! What every later stage needs to know about a filing, worked out once from its header and its documents.
//!
//! Captions, headers and labels belong here because the fiscal calendar and the currency are read from them.

mod calendar;
mod caption;
mod fiscal_year;
pub mod outline;
mod scale_notes;
mod statement_caption;

use std::cell::OnceCell;

pub use calendar::{Calendar, same_end};
use outline::{LineKind, Outline};
pub use scale_notes::StandingNote;
pub use statement_caption::StatementCaption;

use crate::document::Parsed;
use crate::document::pages::Pages;
use crate::english::currency::Currency;
use crate::submission::Header;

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
    /// That of the amounts in a table that shows none.
    pub currency: Option<Currency>,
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
            Some(DocumentGrids { document, outlines, currency: usual_currency(outlines, &notes), notes })
        })
    }
}

/// The first currency that a document states, or else the first sign that it shows. A bare `$` is the US dollar
/// unless the document states another dollar.
fn usual_currency(outlines: &[Outline], notes: &[StandingNote]) -> Option<Currency> {
    let outlines = || outlines.iter().filter(|outline| outline.has_figures());
    let stated = outlines().find_map(Outline::stated_currency).or(notes.iter().find_map(|note| note.currency));
    let lines = outlines().flat_map(|outline| &outline.lines).filter(|line| line.kind == LineKind::Data);
    match lines.flat_map(|line| line.cells).find_map(|cell| cell.figure?.currency) {
        Some(Currency::DOLLAR) => stated.filter(|currency| currency.is_dollar()).or(Some(Currency::USD)),
        shown => stated.or(shown),
    }
}
