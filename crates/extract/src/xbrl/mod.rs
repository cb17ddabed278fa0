//! Facts from inline XBRL, classic instances and EX-27 schedules.

mod collector;
mod contexts;
mod cover;
mod duplicates;
mod inline;
mod inline_text;
mod instance;
mod names;
mod number;
mod schedule;
pub mod transforms;
pub mod xml;

pub use cover::Cover;
pub use schedule::Schedule;

use crate::document::Parsed;
use crate::rows::{Fact, Format, Problem};
use collector::Collector;

#[derive(Default)]
pub struct Facts {
    /// A fact's `fact_id` is its index.
    pub facts: Vec<Fact>,
    /// Every place where an inline number is printed, duplicates too, ordered by document and offset.
    pub printed: Vec<Printed>,
    /// One for each column of each EX-27, in the order filed.
    pub schedules: Vec<Schedule>,
}

#[derive(Clone, Copy, Debug)]
pub struct Printed {
    pub document: u32,
    /// Where its element starts.
    pub offset: u32,
    pub fact_id: u32,
    /// The value as filed here, which may be rounder than the fact that it collapsed into.
    pub value: Option<f64>,
    /// The power of ten that the printed digits stand for.
    pub scale: i32,
}

/// The distinct facts of a filing's documents.
pub fn read(documents: &[Parsed], problems: &mut Vec<Problem>) -> Facts {
    let mut collector = Collector::new(documents.iter().map(|document| document.bytes.len()).sum(), problems);
    inline::read(documents.iter().filter(|document| !document.content.tags.is_empty()), &mut collector);
    for document in documents {
        if document.format == Format::XbrlInstance {
            instance::read(document, &mut collector);
        } else if document.is_schedule() {
            schedule::read(document, &mut collector);
        }
    }
    collector.finish()
}
