//! Rates each projection, and marks the printed tables that it covers.

use super::cover::Pages;
use crate::rows::{Confidence, Fact, Origin, Short, Table};
use crate::tables::Sheet;

/// The share of printed rows and figures that a `high` projection must reproduce.
const MIN_AGREEMENT: f64 = 0.95;
/// The share of projected figures that the page prints, measured beside classic instances, where the two are typed
/// apart: with no reason for doubt (4,328 of 4,333), and with one (316 of 321).
const SOUND_SCORE: f64 = 0.998;
const DOUBTED_SCORE: f64 = 0.98;

/// These linkbases only check a projection. Where they are missing, the printed page can check it in their place.
pub const NO_CALCULATIONS: &str = "no_calculation_linkbase";
pub const NO_DEFINITIONS: &str = "no_definition_linkbase";

/// Takes projections whose `reasons` hold what is wrong with their linkbases and sums.
pub fn rate(projections: &mut [Sheet], printed: &mut [Sheet], facts: &[Fact]) {
    let shown = projections.iter().flat_map(|sheet| &sheet.cells).filter_map(|cell| cell.fact_id);
    let is_inline = shown.map(|id| &facts[id as usize]).any(|fact| fact.origin == Origin::Inline);
    let pages = Pages::new(printed, projections, is_inline);
    for projection in projections {
        let found = pages.find(projection, printed);
        compare(&mut projection.table, &found, printed, &pages);
        found.iter().for_each(|&at| cover(&mut printed[at], &projection.table));

        let table = &mut projection.table;
        let is_made_up_for =
            |reason: &Short| !found.is_empty() && [NO_CALCULATIONS, NO_DEFINITIONS].contains(&&**reason);
        table.confidence = if table.reasons.iter().all(is_made_up_for) { Confidence::High } else { Confidence::Low };
        table.confidence_score = if table.reasons.is_empty() { SOUND_SCORE } else { DOUBTED_SCORE };
        for cell in &mut projection.cells {
            let is_mistyped = table.untagged_cell_count > Some(0) && pages.lacks(&found, cell);
            let is_disputed = is_mistyped || cell.fact_id.is_some_and(|id| facts[id as usize].is_inconsistent);
            cell.table_id = table.table_id;
            cell.confidence = if is_disputed { Confidence::Low } else { table.confidence };
        }
    }
}

fn compare(table: &mut Table, found: &[usize], printed: &[Sheet], pages: &Pages) {
    let Some(first) = found.first().map(|&at| &printed[at].table) else { return };
    let in_document = found.iter().map(|&at| &printed[at].table).filter(|page| page.document == first.document);
    table.document = first.document;
    table.span = in_document.filter_map(|page| page.span).reduce(|span, page| span.to(page));

    let agreement = pages.measure(found.iter().map(|&at| &printed[at]));
    table.row_match_rate = agreement.row_match_rate;
    table.cell_resolved_rate = Some(agreement.cell_resolved_rate);
    table.untagged_cell_count = Some(agreement.untagged_cell_count);
    let rates = [(table.row_match_rate, "rows_unmatched"), (table.cell_resolved_rate, "cells_unresolved")];
    table.reasons.extend(
        rates.iter().filter(|(rate, _)| rate.is_some_and(|rate| rate < MIN_AGREEMENT)).map(|(_, why)| Short::new(why)),
    );
}

/// The first of two statements that share a page keeps it.
fn cover(printed: &mut Sheet, projection: &Table) {
    if printed.table.covered_by.is_none() {
        printed.table.covered_by = Some(projection.table_id);
        printed.table.kind = projection.kind;
    }
    printed.cells.iter_mut().for_each(|cell| cell.is_primary = false);
}
