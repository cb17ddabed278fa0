//! Reads metrics from tagged statements: projected ones, or else printed ones, or else the bare facts.

mod statement_lines;
mod vocabulary;

use statement_lines::StatementLines;
use vocabulary::{COVER_SHARES, MEANINGS, UNIVERSAL};

use crate::rows::{Confidence, Fact, Financial, Method, Metric, Origin, TableKind};
use crate::statements::Statements;
use crate::tables::{TableSet, TableView};
use crate::xbrl::Facts;

/// Empty when the filing tags no statements.
pub fn read(facts: &Facts, tables: &TableSet, statements: &Statements) -> Vec<Financial> {
    if facts.facts.iter().all(|fact| fact.origin == Origin::Ex27) {
        return Vec::new();
    }
    let kinds = statements.findings.iter().map(|finding| finding.kind);
    let projected: Vec<TableKind> = kinds.clone().skip(tables.len()).collect();
    let is_wanted = |&(kind, view): &(TableKind, TableView)| {
        MEANINGS.iter().any(|meaning| meaning.statements.contains(&kind))
            && (view.table.method == Method::Linkbase || !projected.contains(&kind))
    };
    let wanted = kinds.zip(tables.iter().chain(statements.projections.iter())).filter(is_wanted);
    let tagged: Vec<_> = wanted.filter_map(|(kind, view)| StatementLines::of_statement(kind, view, facts)).collect();

    let (mut readings, mut bare) = (Vec::new(), None);
    for meaning in MEANINGS {
        let of_kind = |kind: TableKind| tagged.iter().filter(move |lines| lines.kind == kind);
        let by_kind =
            meaning.statements.iter().map(|&kind| of_kind(kind).flat_map(|lines| lines.read(meaning)).collect());
        let mut found: Vec<Financial> =
            by_kind.into_iter().find(|found: &Vec<Financial>| !found.is_empty()).unwrap_or_default();
        let lacks_statement = of_kind(meaning.statements[0]).next().is_none();
        if found.is_empty() && (lacks_statement || UNIVERSAL.contains(&meaning.metric)) {
            found = bare.get_or_insert_with(|| StatementLines::of_facts(&facts.facts)).read(meaning);
        }
        readings.append(&mut found);
    }
    readings
}

/// The count of shares on the cover. A filer with several classes gives no consolidated count.
pub fn shares_outstanding(facts: &[Fact]) -> impl Iterator<Item = Financial> {
    let counts = facts.iter().filter(|fact| &*fact.concept == COVER_SHARES && fact.dimensions.is_empty());
    counts.filter_map(|fact| statement_lines::reading(Metric::SharesOutstanding, fact, Confidence::High))
}
