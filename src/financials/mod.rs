//! Headline metrics from the face of the statements.

use crate::document::Parsed;
use crate::rows::{Financial, Problem};
use crate::submission::Header;
use crate::tables::Sheet;
use crate::xbrl::Facts;

/// Gives each printed statement its `kind`, and reports the checks across statements on their tables.
pub fn recognise(_header: &Header, _documents: &[Parsed], _sheets: &mut [Sheet]) {}

pub fn read(
    _header: &Header,
    _documents: &[Parsed],
    _facts: &Facts,
    _sheets: &[Sheet],
    _problems: &mut Vec<Problem>,
) -> Vec<Financial> {
    Vec::new()
}
