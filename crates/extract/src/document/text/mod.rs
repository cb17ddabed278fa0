//! Reads plain text into blocks.
//!
//! The text is cut into [`lines`]. [`regions`] finds the tables among them, [`columns`] and [`cells`] cut those up,
//! and the remaining lines become [`paragraphs`]. Only decoration is dropped: markup, rules and a table's dot leaders.

mod cells;
mod columns;
mod headers;
mod lines;
mod paragraphs;
mod phrases;
mod regions;
#[cfg(test)]
mod tests;
mod words;
mod writer;

use self::lines::Page;
use self::writer::Writer;
use super::Content;
use crate::span::OffsetMap;

/// Appends the blocks of `bytes`, which are a whole document or the text of a `<pre>`.
/// Every span and offset that it records goes through `offsets`.
pub fn read(bytes: &[u8], offsets: &OffsetMap, content: &mut Content) {
    content.text.reserve(bytes.len());
    let page = Page::new(bytes);
    let mut writer = Writer { bytes, offsets, content };
    let mut done = 0;
    while let Some(region) = regions::next(&page, done) {
        paragraphs::write(&page, done..region.lines.start, &mut writer);
        cells::write(&page, &region, &mut writer);
        done = region.lines.end;
    }
    paragraphs::write(&page, done..page.lines.len(), &mut writer);
}
