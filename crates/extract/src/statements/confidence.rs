//! Rates each projection, and marks the printed tables that it covers.

use super::cover::Pages;
use crate::rows::{Cell, CompactString, Confidence, Fact, Origin, Table};
use crate::tables::Sheets;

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
pub fn rate(projections: &mut Sheets, printed: &mut Sheets, facts: &[Fact]) {
    let shown = projections.cells.iter().filter_map(|cell| cell.fact_id);
    let is_inline = shown.map(|id| &facts[id as usize]).any(|fact| fact.origin == Origin::Inline);
    let pages = Pages::new(printed, projections, is_inline);
    for at in 0..projections.tables.len() {
        let found = pages.find(projections.get(at), printed);
        let (table, cells) = projections.get_mut(at);
        compare(table, &found, printed, &pages);
        found.iter().for_each(|&page| cover(printed.get_mut(page), table));

        let is_made_up_for =
            |reason: &CompactString| !found.is_empty() && [NO_CALCULATIONS, NO_DEFINITIONS].contains(&&**reason);
        table.confidence = if table.reasons.iter().all(is_made_up_for) { Confidence::High } else { Confidence::Low };
        table.confidence_score = if table.reasons.is_empty() { SOUND_SCORE } else { DOUBTED_SCORE };
        for cell in cells {
            let is_mistyped = table.untagged_cell_count > Some(0) && pages.lacks(&found, cell);
            let is_disputed = is_mistyped || cell.fact_id.is_some_and(|id| facts[id as usize].is_inconsistent);
            cell.table_id = table.table_id;
            cell.confidence = if is_disputed { Confidence::Low } else { table.confidence };
        }
    }
}

fn compare(table: &mut Table, found: &[usize], printed: &Sheets, pages: &Pages) {
    let Some(first) = found.first().map(|&at| &printed.tables[at]) else { return };
    let in_document = found.iter().map(|&at| &printed.tables[at]).filter(|page| page.document == first.document);
    table.document = first.document;
    table.span = in_document.filter_map(|page| page.span).reduce(|span, page| span.to(page));

    let agreement = pages.measure(found.iter().map(|&at| printed.get(at)));
    table.row_match_rate = agreement.row_match_rate;
    table.cell_resolved_rate = Some(agreement.cell_resolved_rate);
    table.untagged_cell_count = Some(agreement.untagged_cell_count);
    let rates = [(table.row_match_rate, "rows_unmatched"), (table.cell_resolved_rate, "cells_unresolved")];
    table.reasons.extend(
        rates
            .iter()
            .filter(|(rate, _)| rate.is_some_and(|rate| rate < MIN_AGREEMENT))
            .map(|(_, why)| CompactString::new(why)),
    );
}

/// The first of two statements that share a page keeps it.
fn cover((table, cells): (&mut Table, &mut [Cell]), projection: &Table) {
    if table.covered_by.is_none() {
        table.covered_by = Some(projection.table_id);
        table.kind = projection.kind;
    }
    cells.iter_mut().for_each(|cell| cell.is_primary = false);
}
