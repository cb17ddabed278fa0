//! Statements and metrics from printed tables and EX-27 schedules.

use super::Reading;
use crate::document::Parsed;
use crate::rows::Problem;
use crate::submission::Header;
use crate::tables::Sheet;
use crate::xbrl::Facts;

pub fn recognise(_header: &Header, _documents: &[Parsed], _sheets: &mut [Sheet]) {}

pub fn read(
    _header: &Header,
    _documents: &[Parsed],
    _facts: &Facts,
    _sheets: &[Sheet],
    _problems: &mut Vec<Problem>,
) -> Vec<Reading> {
    Vec::new()
}
