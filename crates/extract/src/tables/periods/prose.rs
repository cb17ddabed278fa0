//! The events that the paragraphs above a table date: "On March 1, 2021, we acquired ...".

use smallvec::SmallVec;

use crate::context::Calendar;
use crate::context::outline::Outline;
use crate::english::phrase::Phrase;
use crate::english::{date, phrases};
use crate::rows::Date;

/// A note on an acquisition dates it about a page above its table.
const MAX_BYTES_ABOVE: usize = 7000;
/// Paragraphs and tables, so that many short ones cost no more than a few long ones.
const MAX_BLOCKS_ABOVE: usize = 20;
const MAX_EVENTS: usize = 6;
/// "September 30, 2023".
const MAX_DATE_BYTES: usize = 19;
/// Enough for the date, the subject and the verb.
const CLAUSE_BYTES: usize = 160;

pub struct Event<'a> {
    pub date: Date,
    /// From the word before its date.
    pub clause: &'a str,
    /// How many paragraphs and tables stand between it and the table.
    pub distance: usize,
    /// How many of those are tables.
    pub tables_between: usize,
    pub opens_paragraph: bool,
}

/// The nearest paragraph's first. Each date stands once.
pub fn events<'a>(outline: &Outline<'a>, calendar: &Calendar) -> SmallVec<[Event<'a>; MAX_EVENTS]> {
    let (mut events, mut budget, mut tables_between) = (SmallVec::<[Event; MAX_EVENTS]>::new(), MAX_BYTES_ABOVE, 0);
    for (distance, paragraph) in outline.paragraphs_above().take(MAX_BLOCKS_ABOVE).enumerate() {
        let Some(text) = paragraph.map(|text| head(text, budget)) else {
            tables_between += 1;
            continue;
        };
        budget -= text.len();
        phrases!("on, in, effective").each(text, |word| {
            let rest = text[word.range.end..].trim_start();
            let opens_date = date::is_month(rest.split([' ', '\n']).next().unwrap_or_default().as_bytes());
            let read = || calendar.date(*Phrase::read(head(rest, MAX_DATE_BYTES)).when.dates().first()?);
            if let Some(date) = (opens_date && events.len() < MAX_EVENTS).then(read).flatten()
                && events.iter().all(|event| event.date != date)
            {
                let (clause, opens_paragraph) = (head(&text[word.range.start..], CLAUSE_BYTES), word.range.start == 0);
                events.push(Event { date, clause, distance, tables_between, opens_paragraph });
            }
        });
    }
    events
}

/// Whether a text speaks of buying or selling a business.
pub fn names_deal(text: &str) -> bool {
    phrases!("acquired, acquisition, purchased, purchase price, consideration, completed, closed, merger, divest*")
        .occur_in(text)
}

fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
