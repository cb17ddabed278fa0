//! Facts from inline XBRL, classic instances and EX-27 schedules.

mod collector;
mod dei;
mod duplicates;
mod ex27;
mod facts;
mod inline;
mod inline_text;
mod instance;
mod names;
mod number;
mod resources;
pub mod transforms;
pub mod xml;

pub use dei::Cover;
pub use facts::{Facts, Printed, Schedule};

use crate::document::Parsed;
use crate::rows::{Format, Problem};
use collector::Collector;

/// The distinct facts of a filing's documents.
pub fn read(documents: &[Parsed], problems: &mut Vec<Problem>) -> Facts {
    let mut collector = Collector::new(documents.iter().map(|document| document.source.len()).sum(), problems);
    inline::read(documents.iter().filter(|document| !document.content.tags.is_empty()), &mut collector);
    for document in documents {
        if document.format == Format::XbrlInstance {
            instance::read(document, &mut collector);
        } else if document.is_schedule() {
            ex27::read(document, &mut collector);
        }
    }
    collector.finish()
}
