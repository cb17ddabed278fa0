//! Projects facts through the presentation linkbase into statements.

pub mod kind;

use crate::document::Parsed;
use crate::rows::Problem;
use crate::tables::Sheet;
use crate::xbrl::Facts;

/// Appends a sheet for each statement, and marks the printed sheets that it covers.
pub fn project(_documents: &[Parsed], _facts: &Facts, _sheets: &mut Vec<Sheet>, _problems: &mut Vec<Problem>) {}
