//! Projects facts through the presentation linkbase into statements, by the rules that the SEC renders them with.
//!
//! A role's arcs become a `tree`; its facts are placed on lines and in periods; incidental `columns` go; the rest
//! get a `layout`, have their `sums` checked, and are written as `cells`.

mod cells;
mod columns;
mod concepts;
mod fact_placement;
mod layout;
mod linkbase;
mod statement;
mod sums;
mod tree;

use rustc_hash::FxHashSet;

use columns::Usages;
use concepts::{Concept, Concepts};
use fact_placement::Budget;
pub use fact_placement::{currency, main_currency};
use linkbase::{LinkKind, Linkbases};
use statement::Statement;

use crate::document::Parsed;
use crate::rows::{Format, Problem, Stage};
use crate::tables::TableSet;
use crate::xbrl::Facts;

/// The most facts that a filing's statements may try and place, all together. Large filings need about 10,000.
const MAX_PLACEMENTS: usize = 1_000_000;

/// One table for each statement, numbered from `first_id`.
pub fn read(documents: &[Parsed], facts: &Facts, first_id: usize, problems: &mut Vec<Problem>) -> TableSet {
    let texts: Vec<(u32, &str)> = documents
        .iter()
        .filter(|document| document.format == Format::Linkbase)
        .map(|document| (document.sequence, document.source))
        .collect();
    let mut linkbases = Linkbases::new(&texts);
    let projections = projections(&mut linkbases, facts, first_id, problems);
    let is_presented = linkbases.has(LinkKind::Presentation);
    problems.extend(linkbases.problems());
    // Facts with no balance sheet are only a cover or a table of fees.
    if projections.is_empty() && facts.facts.iter().any(|fact| fact.concept.ends_with(":Assets")) {
        let (code, cause) = match is_presented {
            true => ("no_statement_roles", "no role that presents them is declared as a statement"),
            false => ("no_presentation_linkbase", "there is no presentation linkbase to project them through"),
        };
        problems.push(Problem::warning(Stage::Statements, code, format!("the facts include statements, but {cause}")));
    }
    projections
}

fn projections<'a>(
    linkbases: &mut Linkbases<'a>,
    facts: &'a Facts,
    first_id: usize,
    problems: &mut Vec<Problem>,
) -> TableSet {
    let roles = linkbases.statements();
    if roles.is_empty() {
        return TableSet::default();
    }
    let mut concepts = Concepts::new(&facts.facts);
    let mut statements: Vec<Statement> =
        roles.into_iter().map(|role| Statement::read(role, linkbases, &mut concepts, problems)).collect();
    let axes = statements.iter().flat_map(|statement| statement.tree.axes()).collect();
    let defaults = linkbases.defaults(&axes, &mut concepts);
    let presented: FxHashSet<Concept> = statements.iter().flat_map(|statement| statement.tree.concepts()).collect();
    let labels = linkbases.labels(&presented, &concepts);
    let uris = statements.iter().map(|statement| statement.role.uri).collect();
    let mut usages = Usages::in_notes(&linkbases.notes_by_concept(&uris, &concepts), &presented, &concepts);

    let mut budget = Budget(MAX_PLACEMENTS);
    for statement in &mut statements {
        statement.tree.apply_defaults(&defaults);
        if statement.place(&concepts, &mut budget).is_none() {
            let message =
                format!("`{}` and any later statements need over {MAX_PLACEMENTS} cells", statement.role.title);
            problems.push(Problem::error(Stage::Statements, "statement_too_large", message));
            break;
        }
        usages.add(&statement.placements, &concepts);
    }
    statements.retain(|statement| !statement.placements.is_empty());
    statements.iter_mut().for_each(|statement| statement.drop_incidental_columns(&mut usages, &concepts));

    let cell_count =
        statements.iter().map(|statement| statement.placements.len() + 2 * statement.tree.lines.len()).sum();
    let mut tables = TableSet::with_capacity(statements.len(), cell_count);
    for (statement, table_id) in statements.into_iter().zip(first_id as u32..) {
        tables.add(|cells| statement.write(table_id, linkbases, &labels, &concepts, cells));
    }
    tables
}
