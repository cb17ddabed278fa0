//! Finds the company's own statements among all the printed tables.
//!
//! A table is a candidate if its rows are those of a statement. Candidates of one kind then compete on their
//! caption, their completeness and their neighbours, since notes and MD&A repeat the rows and often the title.

mod candidates;
mod identities;
pub mod labels;
pub mod lines;
mod statement;
pub mod totals;
mod whose_statement;
mod words;

use std::cmp::Reverse;

use candidates::Candidate;
pub use identities::check;
pub use statement::{Found, Statement};
use statement::{LEAST_UNTITLED_LINES, MAIN_KINDS};
pub use words::{Rule, Words};
pub(crate) use words::{any_of, fits, rule};

use crate::context::Context;
use crate::document::Parsed;
use crate::english::statement_title;
use crate::rows::TableKind;
use crate::submission::Exhibit;
use crate::tables::{TableSet, TableView};

/// Points for each of the two statements next to a candidate, if that is a titled one of another kind.
const NEIGHBOUR: i32 = 2;
/// A statement this close to the best of its kind is one too, such as the year to date after the quarter.
const MARGIN: i32 = 2;

/// Most reports title their statements, so the rows of other tables are read only if one is missing.
pub fn find<'a>(context: &'a Context, tables: &'a TableSet) -> Found<'a> {
    let Context { header, documents, .. } = context;
    let candidates: Vec<Vec<Candidate>> =
        documents.iter().map(|document| Candidate::all(&document.content, context, tables)).collect();
    let is_titled = |view: TableView| view.table.title.as_deref().is_some_and(statement_title::is_formal);
    let titled = find_among(documents, &candidates, is_titled);
    let is_whole = |kind| titled.best(kind).is_some_and(|best| best.is_titled() && best.is_complete(kind));
    let mut found =
        if MAIN_KINDS.into_iter().all(is_whole) { titled } else { find_among(documents, &candidates, |_| true) };
    for statement in found.statements.iter_mut().chain(&mut found.summaries) {
        let title = tables.get(statement.table_ids[0] as usize).table.title.as_deref().unwrap_or_default();
        statement.is_filers = whose_statement::is_filers(header, &documents[statement.document], title);
    }
    found
}

fn find_among<'a>(
    documents: &[Parsed],
    candidates: &[Vec<Candidate<'a>>],
    is_wanted: fn(TableView) -> bool,
) -> Found<'a> {
    let mut rivals = Vec::new();
    for (at, (document, candidates)) in documents.iter().zip(candidates).enumerate() {
        collect((at, document), candidates, is_wanted, &mut rivals);
    }
    rivals.retain(|candidate| !candidate.caption.is_foreign);
    rivals.iter_mut().for_each(|candidate| candidate.kind = candidate.confirmed_kind());
    let is_summary = |candidate: &Statement| {
        candidate.caption.is_summary && (candidate.caption.kind == TableKind::Other || candidate.caption.is_extract)
    };
    let (summaries, mut statements): (Vec<_>, Vec<_>) = rivals.into_iter().partition(is_summary);
    statements.retain(|statement| statement.kind != TableKind::Other);
    for at in 0..statements.len() {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| statements.get(at?));
        let count = neighbours.filter(|other| statements[at].adjoins(other)).count() as i32;
        statements[at].score = statements[at].own_score() + count * NEIGHBOUR;
    }
    statements.sort_by_key(|statement| Reverse(statement.score));
    let mut found = Found { statements: Vec::new(), summaries };
    for statement in statements {
        let is_peer = |best: &Statement| {
            statement.is_titled()
                && statement.score + MARGIN >= best.score
                && statement.caption.is_consolidated == best.caption.is_consolidated
        };
        if found.best(statement.kind).is_none_or(is_peer) {
            found.statements.push(statement);
        }
    }
    found
}

/// Adds each table of figures, joined to the one before where it carries on from it.
fn collect<'a>(
    (at, document): (usize, &Parsed),
    candidates: &[Candidate<'a>],
    is_wanted: fn(TableView) -> bool,
    rivals: &mut Vec<Statement<'a>>,
) {
    let in_report = document.sequence <= 1 || document.exhibit() == Some(Exhibit::ANNUAL_REPORT);
    // Whether the last table was taken for a statement, which the next may carry on.
    let mut is_open = false;
    for candidate in candidates {
        if !is_open && !is_wanted(candidate.view) {
            continue;
        }
        let caption = candidate.caption();
        let is_nameless = !is_open && caption.kind == TableKind::Other;
        if is_nameless && (caption.is_foreign || !caption.is_summary && !candidate.has_lines(LEAST_UNTITLED_LINES)) {
            continue;
        }
        let lines = if is_nameless && caption.is_summary { Vec::new() } else { candidate.lines().to_vec() };
        let (kind, table_ids) = (caption.kind, vec![candidate.view.table.table_id]);
        let next = Statement { kind, table_ids, lines, is_filers: false, document: at, in_report, caption, score: 0 };
        match rivals.last_mut() {
            Some(last) if is_open && last.goes_on_in(&next) => {
                last.table_ids.extend(next.table_ids);
                last.lines.extend(next.lines);
            }
            _ => rivals.push(next),
        }
        is_open = rivals.last().is_some_and(|last| last.kind != TableKind::Other);
    }
}
