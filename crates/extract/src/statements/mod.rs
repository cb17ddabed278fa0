//! Projects facts through the presentation linkbase into statements, by the rules that the SEC renders them with.
//!
//! A role's arcs become a `tree`; its facts are `place`d on lines and in periods; incidental `columns` go; the rest
//! get a `layout`, have their `sums` checked, and are written as `cells`; the printed page decides `confidence`.

mod cells;
mod columns;
mod concepts;
mod confidence;
mod cover;
pub mod kind;
mod layout;
mod linkbase;
mod place;
mod statement;
mod sums;
mod tree;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use columns::Usages;
use concepts::{Concept, Concepts};
use linkbase::{LinkKind, Linkbases};
use place::Budget;
pub use place::{currency, main_currency};
use statement::Statement;

use crate::document::{Parsed, text_of};
use crate::rows::{Format, Problem, Stage};
use crate::tables::Sheets;
use crate::xbrl::Facts;

/// The most facts that a filing's statements may try and place, all together. Large filings need about 10,000.
const MAX_PLACEMENTS: usize = 1_000_000;

/// Appends a sheet for each statement, and marks the printed sheets that it covers.
pub fn project(documents: &[Parsed], facts: &Facts, sheets: &mut Sheets, problems: &mut Vec<Problem>) {
    let texts: Vec<(u32, Cow<str>)> = documents
        .iter()
        .filter(|document| document.format == Format::Linkbase)
        .map(|document| (document.sequence, text_of(document.bytes)))
        .collect();
    let mut linkbases = Linkbases::new(&texts);
    let mut projections = projections(&mut linkbases, facts, problems);
    let is_presented = linkbases.has(LinkKind::Presentation);
    problems.extend(linkbases.problems());
    if !projections.tables.is_empty() {
        projections.tables.iter_mut().zip(sheets.tables.len() as u32..).for_each(|(table, id)| table.table_id = id);
        confidence::rate(&mut projections, sheets, &facts.facts);
        sheets.append(projections);
        return;
    }
    if !facts.printed.is_empty() {
        kind::find_untitled(sheets);
    }
    if kind::has_statements(&facts.facts) {
        let (code, cause) = match is_presented {
            true => ("no_statement_roles", "no role that presents them is declared as a statement"),
            false => ("no_presentation_linkbase", "there is no presentation linkbase to project them through"),
        };
        problems.push(Problem::warning(Stage::Statements, code, format!("the facts include statements, but {cause}")));
    }
}

fn projections<'a>(linkbases: &mut Linkbases<'a>, facts: &'a Facts, problems: &mut Vec<Problem>) -> Sheets {
    let roles = linkbases.statements();
    if roles.is_empty() {
        return Sheets::default();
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
        usages.add(&statement.entries, &concepts);
    }
    statements.retain(|statement| !statement.entries.is_empty());
    statements.iter_mut().for_each(|statement| statement.drop_incidental_columns(&mut usages, &concepts));

    let gaps = statement::Gaps::of(linkbases);
    let cell_count = statements.iter().map(|statement| statement.entries.len() + 2 * statement.tree.lines.len()).sum();
    let mut sheets = Sheets::with_capacity(statements.len(), cell_count);
    for statement in statements {
        sheets.add(|cells| statement.write(&gaps, &labels, &concepts, cells));
    }
    kind::settle(&mut sheets);
    sheets
}
