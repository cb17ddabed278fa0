//! A filing's statements, printed or projected: which tables they are, and whether their arithmetic holds.

pub mod checks;
mod kind;
pub mod printed;
mod printed_match;
mod projected;

pub use projected::{currency, main_currency};

use crate::context::Context;
use crate::rating::Evidence;
use crate::rows::{Problem, TableKind};
use crate::tables::TableSet;
use crate::xbrl::Facts;

/// What this stage adds to the printed tables.
#[derive(Default)]
pub struct Statements {
    /// Numbered on from the printed tables.
    pub projections: TableSet,
    /// One for each printed table, and then one for each projection.
    pub findings: Vec<Finding>,
}

/// What one table is among the statements.
#[derive(Clone, Copy)]
pub struct Finding {
    pub kind: TableKind,
    /// The projection that holds the same numbers.
    pub covered_by: Option<u32>,
    /// The table's own evidence, with that of the checks between its lines and with other statements.
    pub evidence: Evidence,
}

/// Also returns the printed statements with their lines, which borrow from the arguments.
pub fn read<'a>(
    context: &'a Context,
    facts: &Facts,
    tables: &'a TableSet,
    problems: &mut Vec<Problem>,
) -> (Statements, printed::Found<'a>) {
    let found = printed::find(context, tables);
    let mut evidence = tables.evidence.clone();
    printed::check(&found, &mut evidence);

    let mut projections = projected::read(context.documents, facts, tables.len(), problems);
    let kinds = kind::OwnKinds::of(tables, &found, &projections);
    let covered_by = printed_match::compare(&mut projections, tables, &kinds, &facts.facts);
    let kinds = kinds.decide(tables, &covered_by);

    let evidence = evidence.into_iter().chain(projections.evidence.iter().copied());
    let covered_by = covered_by.into_iter().chain(std::iter::repeat(None));
    let findings = kinds.into_iter().zip(covered_by).zip(evidence);
    let findings = findings.map(|((kind, covered_by), evidence)| Finding { kind, covered_by, evidence }).collect();
    (Statements { projections, findings }, found)
}
