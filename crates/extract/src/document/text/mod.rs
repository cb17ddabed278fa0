//! Reads plain text into blocks.
//!
//! The text is cut into [`lines`]. [`regions`] finds the tables among them, [`stops`], [`columns`] and [`cells`] cut
//! those up, and the remaining lines become [`paragraphs`].
//! Only decoration is dropped: markup, rules and a table's dot leaders.

mod cells;
mod columns;
mod headers;
mod lines;
mod paragraphs;
mod phrases;
mod regions;
mod run_writer;
mod stops;
#[cfg(test)]
mod tests;
mod tokens;

use self::lines::TypedText;
use self::run_writer::RunWriter;
use super::content::Content;
use crate::span::OffsetMap;

/// Appends the blocks of `bytes`, which are a whole document or the text of a `<pre>`.
/// Every span and offset that it records goes through `offsets`.
pub fn read(bytes: &[u8], offsets: &OffsetMap, content: &mut Content) {
    content.text.reserve(bytes.len());
    let source = TypedText::new(bytes);
    let mut writer = RunWriter { bytes, offsets, content };
    let mut done = 0;
    while let Some(region) = regions::next(&source, done) {
        paragraphs::write(&source, done..region.lines.start, &mut writer);
        cells::write(&source, &region, &mut writer);
        done = region.lines.end;
    }
    paragraphs::write(&source, done..source.lines.len(), &mut writer);
}
