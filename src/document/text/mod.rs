//! Reads plain text into blocks.

use super::Content;
use crate::span::OffsetMap;

/// Appends the blocks of `bytes`, which are a whole document or the text of a `<pre>`.
/// Every span and offset that it records goes through `offsets`.
pub fn read(_bytes: &[u8], _offsets: &OffsetMap, _content: &mut Content) {}
