//! Reads printed tables as numbers: from their tags where they have them, and from layout.
//!
//! The context gives each grid's caption, headers and labels. Its figures get a unit, a scale and a period from what
//! the table states; what it leaves open is borrowed from the rest of the document.

mod agreement;
mod chances;
mod contradictions;
mod currencies;
mod draft;
mod fact_links;
mod periods;
mod repeated_figures;
mod row_paths;
mod scale;
mod sums;
mod table_set;
mod units;
mod writer;

use draft::Draft;
use fact_links::Tags;
pub use row_paths::RowPaths;
use scale::Surroundings;
pub use table_set::{TableSet, TableView};
use writer::Writer;

use crate::context::outline::Outline;
use crate::context::{Context, DocumentGrids};
use crate::rows::{Problem, Stage};
use crate::xbrl::Facts;

/// One table for each grid of each document, in order, so that a table's index is its `table_id`.
pub fn read(context: &Context, facts: &Facts, problems: &mut Vec<Problem>) -> TableSet {
    // Projections are added later, and seldom have more cells than there are facts.
    let cell_count =
        context.outlines().iter().map(|outline| outline.grid.cells.len()).sum::<usize>() + facts.facts.len();
    let mut tables = TableSet::with_capacity(context.outlines().len(), cell_count);
    for grids in context.grids_by_document() {
        let DocumentGrids { document, outlines, .. } = grids;
        let mut drafts: Vec<Draft> = outlines.iter().map(read_stated).collect();
        periods::assign(&mut drafts, context.calendar());
        let tags = Tags::of(facts, document.sequence);
        borrow_unstated(&mut drafts, &grids, &tags);
        let mut writer = Writer::new(document.sequence, tags);
        for draft in &drafts {
            let grid = draft.outline.grid;
            if let Some(why) = grid.unreadable {
                let message = format!("table {} is kept as text: its columns could not be found", grid.id);
                problems.push(Problem::warning(Stage::Tables, why.as_str(), message).in_document(document.sequence));
            }
            tables.add(|cells| writer.write(draft, cells));
        }
        tables.disputed.extend(writer.disputed(problems));
    }
    tables
}

/// Reads what one table and its caption state.
fn read_stated<'a>(outline: &'a Outline<'a>) -> Draft<'a> {
    let mut draft = Draft::new(outline);
    if !draft.entries.is_empty() {
        units::assign(&mut draft);
        sums::check(&mut draft);
        units::follow_sums(&mut draft);
        scale::assign_stated(&mut draft);
    }
    draft
}

/// Fills what a document's tables leave open from each other, and from its notes on scale.
fn borrow_unstated(drafts: &mut [Draft], grids: &DocumentGrids, tags: &Tags) {
    scale::assign_unstated(drafts, &Surroundings::of(grids), tags);
    currencies::assign(drafts, &grids.notes);
    for draft in drafts.iter_mut().filter(|draft| !draft.entries.is_empty()) {
        draft.add_last_reasons();
    }
    agreement::mark(drafts);
}
