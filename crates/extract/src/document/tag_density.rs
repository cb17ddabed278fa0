//! How much of a document's tables is tagged with inline XBRL.

use super::content::{Content, InlineKind};
use crate::english::figure::Figure;

/// Smaller integers are mostly page, note and day numbers.
const SMALLEST_INTEGER: u64 = 100;

/// The share of financial figures in table cells that are tagged; `None` if there are none.
pub fn tag_density(content: &Content) -> Option<f64> {
    let numbers = content.tags.iter().filter(|tag| tag.kind == InlineKind::NonFraction && !tag.hidden);
    let starts: Vec<u32> = numbers.map(|tag| tag.span.start).collect();
    let (mut figures, mut tagged) = (0u32, 0u32);
    for cell in content.grids().flat_map(|grid| &grid.cells).filter(|cell| cell.amount().is_some_and(is_financial)) {
        let first = starts.partition_point(|&start| start < cell.span.start);
        figures += 1;
        tagged += u32::from(starts.get(first).is_some_and(|&start| start < cell.span.end));
    }
    (figures > 0).then(|| f64::from(tagged) / f64::from(figures))
}

fn is_financial(figure: Figure) -> bool {
    figure.decimals > 0 || figure.digits >= SMALLEST_INTEGER
}
